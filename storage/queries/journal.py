"""Writing the journal."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import insert, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.journal.actions import Action, Kind, Line, Rolled, Visibility
from storage.actor import Actor, Caller, Queries, new_id
from storage.aftermath import About
from storage.errors import AlreadyDone
from storage.queries.attacks import Attacks
from storage.queries.characters import Characters
from storage.queries.fights import Fights
from storage.queries.offers import Offers
from storage.rows import snapshot
from storage.schema import actions, lines, reveals

_ADD_ACTIONS, _ADD_LINES = insert(actions), insert(lines)


class Journal(Queries):
    _has_recorded = False

    def next_id(self) -> int:
        """An interaction's first action has its id, so that none counts twice."""
        is_first, self._has_recorded = not self._has_recorded, True
        return self._actor.interaction_id if is_first else new_id()

    async def record(self, action: Action) -> Action:
        """Makes the action's changes and writes it down. Returns it as recorded, less changes that changed nothing."""
        characters = self._beside(Characters)
        if action.kind in (Kind.CHECK, Kind.INITIATIVE) and action.visibility in (Visibility.PUBLIC, Visibility.BLIND):
            rolls = [
                Rolled(each.character and await characters.introduce(each.character), each.roll)
                for each in action.rolls
            ]
            action = replace(action, rolls=rolls)
        changes = await characters.apply([each for each in action.changes if each.delta.created or each.delta.edits])
        action = replace(action, changes=changes)
        if changes or action.rolls or action.events:
            action = replace(action, id=action.id or self.next_id())
            await append(self._connection, [(self._actor, action)])
        if action.undoes:
            await self._execute(update(actions).where(actions.c.id.in_(action.undoes)).values(undone=True))
        await self._beside(Fights).follow(action)
        await self._beside(Attacks).follow(action)
        if action.visibility is Visibility.PUBLIC:
            await self._beside(Offers).make(
                action.rolls, announced=action.kind is not Kind.EXCHANGE
            )  # or else it is on the result
        self._note_who_must_hear(action)
        return action

    def _note_who_must_hear(self, action: Action) -> None:
        for action_id in action.undoes:
            self._outdates(About.ACTION, action_id)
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
        for character in found.values():
            await characters.introduce(character)
        await self._beside(Offers).make(
            Rolled(found.get(line.character_id or 0), line.roll)
            for line in secrets
            if line.roll and not line.revealed_anywhere
        )
        for line in secrets:
            self._outdates(*((About.ASK, line.ask_id) if line.ask_id else (About.ACTION, line.action_id)))


async def append(connection: AsyncConnection, entries: Sequence[tuple[Caller, Action]]) -> None:
    action_rows, line_rows = [], []
    for caller, action in entries:
        table_id = caller.table.id if isinstance(caller, Actor) else None
        action_rows.append(
            {
                "id": action.id or caller.interaction_id,
                "table_id": table_id,
                "channel_id": caller.channel_id,
                "actor_id": caller.user_id,
                "actor_name": caller.name,
                "by_gm": isinstance(caller, Actor) and caller.is_gm,
                "kind": action.kind.value,
                "visibility": action.visibility.value,
                "note": action.note,
                "at": caller.at,
                "undone": False,
                "amount": action.amount,
                "sealed": False,
            }
        )
        line_rows += _line_rows(action.id or caller.interaction_id, table_id, action)
    try:
        await connection.execute(_ADD_ACTIONS, action_rows)
    except IntegrityError as error:
        if "unique" in str(error.orig).lower():
            raise AlreadyDone from None
        raise
    await connection.execute(_ADD_LINES, line_rows)


def _line_rows(action_id: int, table_id: int | None, action: Action) -> list[dict[str, object]]:
    blank = {
        "action_id": action_id,
        "table_id": table_id,
        **dict.fromkeys(("former_owner_id", "roll", "left_as", "delta", "event", "other_id")),
    }
    rolls: list[dict[str, object]] = [
        {
            **blank,
            "character_id": rolled.character and rolled.character.id,
            "owner_id": rolled.character and rolled.character.owner_id,
            "roll": rolled.roll.model_dump_json(exclude_defaults=True),
        }
        for rolled in action.rolls
    ]
    events: list[dict[str, object]] = [
        {
            **blank,
            "character_id": each.character and each.character.id,
            "owner_id": each.character and each.character.owner_id,
            "other_id": each.other and each.other.id,
            "event": each.event.model_dump_json(exclude_none=True),
        }
        for each in action.events
    ]
    return (
        rolls
        + events
        + [
            {
                **blank,
                "character_id": change.after.id,
                "owner_id": change.after.owner_id,
                "former_owner_id": change.before and change.before.owner_id,
                "left_as": snapshot(change.before) if change.before and action.kind is Kind.MOVE else None,
                "delta": change.delta.model_dump_json(exclude_defaults=True),
            }
            for change in action.changes
        ]
    )
