"""Years of weekly play, made by copying the rows of one evening that the bot has really played."""

import time
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from engine.journal.actions import Kind
from storage.database import Database
from storage.schema import actions, cards, entities, lines

_WEEK, _EVENING = 7 * 24 * 3600, 4 * 3600
_ID_STEP = 10**11  # the stand-in's ids count up from its start in nanoseconds
_SHIFTED = {
    actions: ("id", "cause_id", "ask_id"),
    lines: ("action_id", "entity_id"),
    entities: ("id",),
    cards: ("id", "subject_id"),
}


async def repeat_the_evening(address: str, total: int) -> str:
    """Copy the evening until the journal has `total` rows, and describe the result. The last session is left open."""
    database = Database(address)
    async with database.maintenance_transaction() as connection:
        execute = connection.execute
        first = await connection.scalar(
            select(func.min(lines.c.id)).join(actions).where(actions.c.kind == Kind.SESSION)
        )
        is_played = actions.c.id.in_(select(lines.c.action_id).where(lines.c.id >= first))
        chosen = {actions: select(actions).where(is_played), lines: select(lines).where(lines.c.id >= first)}
        chosen[entities] = select(entities).where(~entities.c.live)
        played: dict[Any, list[dict[str, Any]]] = {}
        for rows in _SHIFTED:
            found = await execute(chosen.get(rows, select(rows)).order_by(*rows.primary_key))
            played[rows] = [dict(row) for row in found.mappings()]
        for rows in reversed(_SHIFTED):
            await execute(delete(rows) if rows not in chosen else delete(rows).where(_is_among(rows, played[rows])))
        size = len(played[lines])
        minutes = {row["action_id"]: _EVENING * place // size for place, row in enumerate(played[lines])}
        weeks, now = -(-total // size), int(time.time())
        await execute(update(actions).values(at=now - weeks * _WEEK))
        for ago in range(weeks - 1, -1, -1):
            for rows, ids in _SHIFTED.items():
                copies = [
                    row | {name: row[name] and row[name] - ago * _ID_STEP for name in ids} for row in played[rows]
                ]
                for copy, row in zip(copies, played[rows], strict=True):
                    if rows is actions:
                        copy["at"] = now - ago * _WEEK - _EVENING + minutes[row["id"]]
                    elif "id" not in ids:
                        copy.pop("id", None)
                if copies:
                    await execute(insert(rows), copies)
        last_end = played[lines][-1]["action_id"]
        await execute(delete(lines).where(lines.c.action_id == last_end))
        await execute(delete(actions).where(actions.c.id == last_end))
        made, changes = (await execute(select(func.count(), func.count(lines.c.delta)))).one()
        if not database.file:
            await connection.exec_driver_sql("ANALYZE")  # as autovacuum would have, over the years
    await database.close()
    return f"{made:,} journal rows, {changes / made:.0%} of them changes, in {weeks} sessions"


def _is_among(rows: Any, found: list[dict[str, Any]]) -> Any:
    return rows.c.id.in_([row["id"] for row in found])
