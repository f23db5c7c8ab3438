"""Writing the journal."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import insert, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.journal.actions import Action, Change
from storage.actor import Actor, Caller, Queries
from storage.errors import AlreadyDone
from storage.queries.characters import Characters
from storage.queries.fights import Fights
from storage.rows import snapshot
from storage.schema import actions, lines

_ADD_ACTIONS, _ADD_LINES = insert(actions), insert(lines)


class Journal(Queries):
    async def record(self, action: Action) -> list[Change]:
        """Makes the action's changes and writes it down. Returns the changes that changed anything."""
        characters, fights = Characters(self._connection, self._actor), Fights(self._connection, self._actor)
        changes = []
        for change in action.changes:
            if change.before and change.before.same_state(change.after):
                continue
            changes.append(await characters.apply(change))
        if leaving := [change.after.id for change in changes if change.after.status is not Status.IN_PLAY]:
            for fight in await fights.all():
                await fights.withdraw(fight, leaving)
        if changes or action.rolls:
            await append(self._connection, [(self._actor, replace(action, changes=changes))])
        return changes

    async def mark_undone(self, action_id: int) -> None:
        await self._execute(update(actions).where(actions.c.id == action_id).values(undone=True))

    async def mark_revealed(self, action_ids: Sequence[int]) -> None:
        await self._execute(
            update(actions).where(actions.c.id.in_(action_ids)).values(revealed_in=self._actor.channel_id)
        )


async def append(connection: AsyncConnection, entries: Sequence[tuple[Caller, Action]]) -> None:
    action_rows, line_rows = [], []
    for caller, action in entries:
        table_id = caller.table.id if isinstance(caller, Actor) else None
        action_rows.append(
            {
                "id": caller.interaction_id,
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
            }
        )
        line_rows += _line_rows(caller.interaction_id, table_id, action)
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
        **dict.fromkeys(("former_owner_id", "roll", "before", "after")),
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
    return rolls + [
        {
            **blank,
            "character_id": change.after.id,
            "owner_id": change.after.owner_id,
            "former_owner_id": change.before and change.before.owner_id,
            "before": change.before and snapshot(change.before),
            "after": snapshot(change.after),
        }
        for change in action.changes
    ]
