"""Deleting what is in limbo, in transactions so short that other servers hardly wait."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.queries.limbo import ACTOR_FORGOTTEN, ASKER_FORGOTTEN, LEFT_BEHIND, LINE_FORGOTTEN, OWNER_FORGOTTEN
from storage.queries.reader import JOURNAL
from storage.schema import actions, asks, characters, limbo, lines, metadata, tables

_FEWEST, _MOST = 10, 500
_CHARACTERS_AT_ONCE = 100
_QUICK = 0.05
_SEARCHED_AT_ONCE = 50_000
_TRACES = {"line": LINE_FORGOTTEN, "actor": ACTOR_FORGOTTEN, "owner": OWNER_FORGOTTEN, "asker": ASKER_FORGOTTEN}
_TRACED = (
    select(lines.c.id, lines.c.action_id, *(found.label(name) for name, found in _TRACES.items()))
    .select_from(JOURNAL)
    .where(or_(*_TRACES.values()))
)


async def clear_leftovers(database: Database) -> None:
    """Finishes the erasures, and removes the imports, that a stop or an outage cut short."""
    async with database.read() as connection:
        due = (await connection.execute(select(limbo.c.id).where(limbo.c.kept_until < int(time.time())))).all()
    for row in due:
        await clear(database, row.id)


async def clear(database: Database, limbo_id: int) -> None:
    """It can be cut short and begun again, or run twice at once. An import that has been finished is left alone."""
    async with database.write() as connection:
        claiming = update(limbo).where(limbo.c.id == limbo_id).values(kept_until=0).returning(limbo.c.user_id)
        claimed = (await connection.execute(claiming)).first()
    if claimed is None:
        return
    if claimed.user_id:
        await _clear_user(database, limbo_id, claimed.user_id)
    for rows in reversed(metadata.sorted_tables):
        for name in {"table_id", "import_id"}.intersection(rows.c.keys()):
            await _delete(database, rows, rows.c[name] == limbo_id)
    async with database.write() as connection:
        await connection.execute(delete(tables).where(tables.c.id == limbo_id))
    await database.scrub()


async def _delete(database: Database, rows: Table, condition: ColumnElement[bool]) -> None:
    """Rows differ a hundredfold in size, so each batch is sized by how long the last one took."""
    most, key = _FEWEST, next(iter(rows.primary_key))
    while True:
        async with database.read() as connection:
            ids = (await connection.execute(select(key).where(condition).limit(most))).scalars().all()
        if not ids:
            return
        async with database.write() as connection:
            started = time.monotonic()
            await connection.execute(delete(rows).where(key.in_(ids)))
        if len(ids) < most:
            return
        most = min(_MOST, 2 * most) if time.monotonic() - started < _QUICK else max(_FEWEST, most // 2)


async def _clear_user(database: Database, limbo_id: int, user_id: int) -> None:
    async with database.read() as connection:
        after, last = 0, await connection.scalar(select(func.max(lines.c.id))) or 0
    while after < last:
        stretch = _TRACED.where(lines.c.id.between(after + 1, after + _SEARCHED_AT_ONCE)).order_by(lines.c.id)
        async with database.read() as connection:
            found = (await connection.execute(stretch.limit(_MOST))).all()
        if found:
            async with database.write() as connection:
                await _remove_traces(connection, found)
        after = found[-1].id if len(found) == _MOST else after + _SEARCHED_AT_ONCE
    await _clear_characters(database, characters.c.table_id == limbo_id)
    await _clear_characters(database, (limbo.c.id == limbo_id) & LEFT_BEHIND)
    async with database.write() as connection:
        await connection.execute(update(asks).where(asks.c.asker_id == user_id).values(asker_id=None))


async def _clear_characters(database: Database, condition: ColumnElement[bool]) -> None:
    theirs = select(characters.c.id).where(condition).limit(_CHARACTERS_AT_ONCE).with_for_update(of=characters)
    while True:
        async with database.write() as connection:
            if not (ids := (await connection.execute(theirs)).scalars().all()):
                return
            late = await connection.execute(_TRACED.where(lines.c.character_id.in_(ids)))  # rolls that were under way
            await _remove_traces(connection, late.all())
            await connection.execute(delete(characters).where(characters.c.id.in_(ids)))


async def _remove_traces(connection: AsyncConnection, found: Sequence[Row[Any]]) -> None:
    """Other people's parts of an action stay, with no word of who acted."""
    execute = connection.execute
    acted, asked, emptied = ({row.action_id for row in found if getattr(row, of)} for of in ("actor", "asker", "line"))
    await execute(delete(lines).where(lines.c.id.in_([row.id for row in found if row.line])))
    # The rest of an action's dice may fall in the next batch, when nothing would show whose they were.
    await execute(delete(lines).where(lines.c.action_id.in_(acted), lines.c.character_id.is_(None)))
    has_lines = select(lines.c.id).where(lines.c.action_id == actions.c.id).exists()
    await execute(delete(actions).where(actions.c.id.in_(emptied), ~has_lines))
    await execute(update(lines).where(lines.c.id.in_([row.id for row in found if row.owner])).values(owner_id=None))
    await execute(update(actions).where(actions.c.id.in_(acted)).values(actor_id=None, actor_name="", note=""))
    await execute(update(actions).where(actions.c.id.in_(asked)).values(note=""))
