"""Writing the journal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Table, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.journal import expiry
from engine.journal.actions import Action, Change, Kind, Line, Rolled, Visibility
from storage.actor import Actor, Caller, Queries, new_id
from storage.errors import AlreadyDone
from storage.post_commit import SubjectKind
from storage.queries.attacks import Attacks
from storage.queries.cards import upsert_cards
from storage.queries.characters import Characters
from storage.queries.fights import Fights
from storage.queries.offers import Offers
from storage.queries.staleness import Staleness
from storage.rows import snapshot
from storage.schema import actions, cards, lines, offers, reveals

Rows = dict[Table, list[dict[str, object]]]

_NO_FACTS = dict.fromkeys(("former_owner_id", "roll", "left_as", "delta", "event", "other_id"))


class Journal(Queries):
    _has_recorded = False

    def next_id(self) -> int:
        """An interaction's first action has its id, so that none counts twice."""
        is_first, self._has_recorded = not self._has_recorded, True
        return self._actor.interaction_id if is_first else new_id()

    async def record(self, action: Action) -> Action:
        """Makes the action's changes and writes it down. Returns it as recorded, less changes that changed nothing."""
        characters = self._beside(Characters)
        if action.kind in (Kind.CHECK, Kind.DICE) and action.is_seen:
            rolls = [
                Rolled(each.character and await characters.introduce(each.character), each.roll)
                for each in action.rolls
            ]
            action = replace(action, rolls=rolls)
        changes = await characters.apply([each for each in action.changes if each.delta.created or each.delta.edits])
        action = replace(action, changes=changes)
        if changes or action.rolls or action.events:
            action = replace(action, id=action.id or self.next_id())
            await add_rows(self._connection, rows_of(self._actor, action))
        if action.undoes:
            await self._execute(update(actions).where(actions.c.id.in_(action.undoes)).values(undone=True))
            await self._unamend(action.undoes)
        await self._beside(Fights).follow(action)
        await self._beside(Attacks).follow(action)
        if action.visibility is Visibility.PUBLIC:
            is_on_its_card = action.kind is Kind.EXCHANGE
            await self._beside(Offers).make(action.rolls, action.id, announced=not is_on_its_card)
        await self._lapse(action)
        await self._beside(Staleness).follow(action)
        self._note_who_must_hear(action)
        return action

    async def _lapse(self, action: Action) -> None:
        characters, ids = self._beside(Characters), expiry.concerned(action)
        for was in (await characters.by_ids(ids)).values() if ids else ():
            if (now := expiry.after(was, action, self._actor.user_id, self._actor.is_gm)) != was:
                await characters.apply([Change(was, now)])
                await self._beside(Staleness).check(was.parts.amendable)
                await self._beside(Staleness).changed([Change(was, now)])

    async def amend(self, check_id: int, xp: int | None) -> None:
        await self._execute(update(actions).where(actions.c.id == check_id).values(amount=xp))
        await self._beside(Staleness).check(check_id)

    async def _unamend(self, undone: Sequence[int]) -> None:
        """XP is spent on a character's latest check, so that is the last amended one before it."""
        journal = lines.join(actions)
        spendings = select(lines).select_from(journal).where(actions.c.id.in_(undone), actions.c.kind == Kind.XP)
        checks = select(actions.c.id).select_from(journal).where(actions.c.kind == Kind.CHECK, actions.c.amount > 0)
        first_lines = {row.action_id: row for row in await self._execute(spendings.order_by(lines.c.id.desc()))}
        for spent in first_lines.values():
            theirs = (lines.c.character_id == spent.character_id) & (lines.c.id < spent.id)
            if check_id := await self._connection.scalar(checks.where(theirs).order_by(lines.c.id.desc()).limit(1)):
                await self.amend(check_id, None)

    def _note_who_must_hear(self, action: Action) -> None:
        if action.visibility is Visibility.PRIVATE and action.tells_owners:
            others = (each.after for each in action.changes if each.after.owner_id not in (None, self._actor.user_id))
            self._aftermath.changed_unseen += others

    async def reveal(self, secrets: Sequence[Line]) -> None:
        """Makes rolls public in this channel. Criticals among them make their offers the first time."""
        characters = self._beside(Characters)
        here = {line.action_id for line in secrets if not line.revealed}
        if here:
            await self._execute(
                insert(reveals), [{"action_id": each, "channel_id": self._actor.channel_id} for each in here]
            )
        found = await characters.by_ids([line.character_id for line in secrets if line.character_id], deleted_too=True)
        await characters.introduce_unmet(found.values())
        await self._beside(Offers).make(
            [
                Rolled(found.get(line.character_id or 0), line.roll)
                for line in secrets
                if line.roll and not line.revealed_anywhere
            ]
        )
        for line in secrets:
            self._outdates(*((SubjectKind.ASK, line.ask_id) if line.ask_id else (SubjectKind.ACTION, line.action_id)))


async def add_rows(connection: AsyncConnection, rows: Rows) -> None:
    try:
        for table, its in rows.items():
            await connection.execute(upsert_cards(connection) if table is cards else insert(table), its)
    except IntegrityError as error:
        if "unique" in str(error.orig).lower():
            raise AlreadyDone from None
        raise


def rows_of(caller: Caller, action: Action) -> Rows:
    actor = caller if isinstance(caller, Actor) else None
    action_id, table_id = action.id or caller.interaction_id, actor.table.id if actor else None
    row: dict[str, object] = {
        "id": action_id,
        "table_id": table_id,
        "channel_id": caller.channel_id,
        "parent_id": actor and actor.open_to,
        "actor_id": caller.user_id,
        "actor_name": caller.name,
        "by_gm": bool(actor and actor.is_gm),
        "kind": action.kind.value,
        "visibility": action.visibility.value,
        "note": action.note,
        "at": caller.at,
        "undone": False,
        "amount": action.amount,
        "sealed": False,
    }
    return {actions: [row], lines: list(_line_rows(action_id, table_id, action))}


def gathered(many: Sequence[Rows]) -> Rows:
    """In an order that their foreign keys allow."""
    found = {table: [row for each in many for row in each.get(table, ())] for table in (actions, lines, offers, cards)}
    return {table: rows for table, rows in found.items() if rows}


def _line_rows(action_id: int, table_id: int | None, action: Action) -> Iterator[dict[str, object]]:
    def row(who: Character | None, **facts: object) -> dict[str, object]:
        whose = {"character_id": who and who.id, "owner_id": who and who.owner_id}
        return {"action_id": action_id, "table_id": table_id, **whose, **_NO_FACTS, **facts}

    for rolled in action.rolls:
        yield row(rolled.character, roll=rolled.roll.model_dump_json(exclude_defaults=True))
    for each in action.events:
        yield row(
            each.character, other_id=each.other and each.other.id, event=each.event.model_dump_json(exclude_none=True)
        )
    for change in action.changes:
        yield row(
            change.after,
            former_owner_id=change.before and change.before.owner_id,
            left_as=snapshot(change.before) if change.before and action.kind is Kind.MOVE else None,
            delta=change.delta.model_dump_json(exclude_defaults=True),
        )
