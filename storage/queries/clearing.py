"""Carrying out pending deletions and removing failed imports, in transactions so short that play hardly waits."""

import math
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, delete, func, or_, select, tuple_, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.combat.attack import Attack
from engine.entities import EntityKind
from engine.erasure import Erasure
from storage.database import Database
from storage.queries import forgetting
from storage.queries.reader import JOURNAL
from storage.queries.staging import ACTOR_FORGOTTEN, IS_FREE_ROLL_OR_NOTE, LEFT_BEHIND, LINE_FORGOTTEN, OWNER_FORGOTTEN
from storage.rows import entity_from
from storage.schema import actions, characters, entities, lines, metadata, pending_deletions, tables

_FEWEST_ROWS, _MOST_ROWS = 10, 500
_DOCUMENTS_AT_ONCE = 100
_QUICK_SECONDS = 0.05
_LINES_SEARCHED_AT_ONCE = 50_000

_TRACES = {"line": LINE_FORGOTTEN, "actor": ACTOR_FORGOTTEN, "owner": OWNER_FORGOTTEN}
_LINES_WITH_TRACES = (
    select(lines.c.id, lines.c.action_id, *(condition.label(name) for name, condition in _TRACES.items()))
    .select_from(JOURNAL)
    .where(or_(*_TRACES.values()))
)


async def clear_leftovers(database: Database) -> None:
    """Finish the deletions, and remove the imports, that a stop or an outage cut short."""
    due = select(pending_deletions.c.id).where(pending_deletions.c.kept_until < int(time.time()))
    for row in await database.execute(due):
        await clear(database, row.id)


async def clear(database: Database, deletion_id: int) -> None:
    """Delete all that a pending deletion or a staged import stands for. An import that has finished is left alone.

    It can be cut short and begun again, or run twice at once.
    """
    claiming = update(pending_deletions).where(pending_deletions.c.id == deletion_id).values(kept_until=0)
    async with database.write() as connection:
        claimed = (await connection.execute(claiming.returning(pending_deletions.c.user_id))).first()
    if claimed is None:
        return
    if claimed.user_id:
        await _clear_user(database, deletion_id, claimed.user_id)
    for table in reversed(metadata.sorted_tables):
        for column_name in {"table_id", "import_id"}.intersection(table.c.keys()):
            await _delete(database, table, table.c[column_name] == deletion_id)
    async with database.write() as connection:
        await connection.execute(delete(tables).where(tables.c.id == deletion_id))
    await database.scrub()


async def _delete(database: Database, table: Table, condition: ColumnElement[bool]) -> None:
    """Delete rows in batches. They differ a hundredfold in size, so each batch is sized by how long the last took."""
    batch_size, quickest = _FEWEST_ROWS, math.inf
    key = tuple_(*table.primary_key) if len(table.primary_key) > 1 else table.primary_key.columns[0]
    while True:
        rows = (await database.execute(select(*table.primary_key).where(condition).limit(batch_size))).all()
        if not rows:
            return
        keys = [tuple(row) if len(row) > 1 else row[0] for row in rows]
        async with database.write() as connection:
            started = time.monotonic()
            await connection.execute(delete(table).where(condition, key.in_(keys)))
        if len(rows) < batch_size:
            return
        seconds = time.monotonic() - started
        quickest = min(quickest, seconds)  # about what a commit costs however few its rows, which a slow disk raises
        was_quick = seconds - quickest < _QUICK_SECONDS
        batch_size = min(_MOST_ROWS, 2 * batch_size) if was_quick else max(_FEWEST_ROWS, batch_size // 2)


async def _clear_user(database: Database, deletion_id: int, user_id: int) -> None:
    """Delete a forgotten user's journal lines and characters, and take them out of what they shared with others."""
    await _clear_shared_documents(database, user_id)  # first, since it finds their tables by their lines
    await _clear_lines(database)
    await _clear_characters(database, characters.c.table_id == deletion_id)
    await _clear_characters(database, (pending_deletions.c.id == deletion_id) & LEFT_BEHIND)


async def _clear_shared_documents(database: Database, user_id: int) -> None:
    """Take the user out of finished fights, attacks and asks, and out of past changes to fights and to GMs."""
    async with database.read() as connection:
        erasure = await forgetting.pending_erasure(connection)
    if erasure is None:  # another process has finished it
        return
    their_tables = union(
        select(lines.c.table_id).join(characters).where(characters.c.owner_id == user_id),
        select(entities.c.table_id).where(entities.c.owner_id == user_id),
    )
    for table_id in filter(None, (await database.execute(their_tables)).scalars().all()):
        await _clear_entities(database, erasure, table_id)
        has_ticks = (lines.c.entity == EntityKind.ENCOUNTER) & lines.c.delta.contains('"event"')
        await _clear_deltas(database, erasure, (lines.c.table_id == table_id) & has_ticks)
    is_to_a_table = lines.c.entity_id.in_(select(tables.c.id)) & (lines.c.entity == EntityKind.TABLE)
    await _clear_deltas(database, erasure, is_to_a_table & lines.c.delta.contains(str(user_id)))


async def _clear_entities(database: Database, erasure: Erasure, table_id: int) -> None:
    """Take forgotten users out of one table's stored fights, attacks and other entities, a page at a time."""
    key = tuple_(entities.c.kind, entities.c.id)
    at_table = select(entities).where(entities.c.table_id == table_id, entities.c.kind != EntityKind.ROWS)
    page = at_table.order_by(entities.c.kind, entities.c.id).limit(_DOCUMENTS_AT_ONCE)
    last: tuple[str, int] = ("", 0)
    while rows := (await database.execute(page.where(key > last))).all():
        last = rows[-1].kind, rows[-1].id
        found = [entity_from(row) for row in rows if row.kind not in forgetting.DELETED_AT_ONCE]
        await _clear_follow_ups(database, erasure, table_id, [one for one in found if isinstance(one, Attack)])
        if keys := [(entity.KIND.value, entity.id) for entity in found if erasure.entity(entity) != entity]:
            async with database.write() as connection:
                await forgetting.lock_servers(connection, tables.c.id == table_id)
                current = await connection.execute(at_table.where(key.in_(keys)))
                await forgetting.erase_from_entities(connection, erasure, current.all())


async def _clear_follow_ups(database: Database, erasure: Erasure, table_id: int, attacks: Sequence[Attack]) -> None:
    """Take erased characters' rolls and health out of the stored changes by which these attacks were followed up."""
    theirs = {attack.id: attack for attack in attacks if not erasure.character_ids.isdisjoint(attack.character_ids)}
    if not theirs:
        return
    is_of_an_attack = (lines.c.entity == EntityKind.ATTACK) & (lines.c.table_id + 0 == table_id)
    is_follow_up = is_of_an_attack & lines.c.delta.contains('"followed_up"')
    followed_up = select(lines.c.entity_id).where(lines.c.entity_id.in_(theirs), is_follow_up).distinct()
    for attack_id in (await database.execute(followed_up)).scalars().all():
        await _clear_deltas(database, erasure, (lines.c.entity_id == attack_id) & is_follow_up, theirs[attack_id])


async def _clear_deltas(
    database: Database, erasure: Erasure, condition: ColumnElement[bool], attack: Attack | None = None
) -> None:
    """Take forgotten users out of the stored changes in the journal lines that meet the condition."""
    line_ids = (await database.execute(select(lines.c.id).where(condition))).scalars().all()
    for start in range(0, len(line_ids), _DOCUMENTS_AT_ONCE):
        batch = select(lines.c.id, lines.c.delta).where(lines.c.id.in_(line_ids[start : start + _DOCUMENTS_AT_ONCE]))
        async with database.write() as connection:
            for line_id, delta in (await connection.execute(batch.with_for_update())).all():
                if (erased := erasure.delta(delta, attack)) != delta:
                    await connection.execute(update(lines).where(lines.c.id == line_id).values(delta=erased))


async def _clear_lines(database: Database) -> None:
    """Search the whole journal, a stretch at a time, for lines that hold anything of a forgotten user's."""
    searched_to, last_id = 0, (await database.execute(select(func.max(lines.c.id)))).scalar() or 0
    while searched_to < last_id:
        stretch = _LINES_WITH_TRACES.where(lines.c.id.between(searched_to + 1, searched_to + _LINES_SEARCHED_AT_ONCE))
        found = (await database.execute(stretch.order_by(lines.c.id).limit(_MOST_ROWS))).all()
        if found:
            async with database.write() as connection:
                await _remove_traces(connection, found)
        searched_to = found[-1].id if len(found) == _MOST_ROWS else searched_to + _LINES_SEARCHED_AT_ONCE


async def _clear_characters(database: Database, condition: ColumnElement[bool]) -> None:
    """Delete the characters that meet the condition in batches, and blank their names in others' journal lines."""
    batch = select(characters.c.id).where(condition).limit(_DOCUMENTS_AT_ONCE)
    while ids := (await database.execute(batch)).scalars().all():
        names_them = lines.c.other_id.in_(ids) & lines.c.other_public_name.is_not(None)
        while line_ids := (await database.execute(select(lines.c.id).where(names_them).limit(_MOST_ROWS))).all():
            async with database.write() as connection:
                chosen = lines.c.id.in_([row.id for row in line_ids])
                await connection.execute(update(lines).where(chosen).values(other_public_name=None))
        async with database.write() as connection:
            locking = batch.where(characters.c.id.in_(ids)).with_for_update(of=characters)
            ids = (await connection.execute(locking)).scalars().all()
            under_way = await connection.execute(_LINES_WITH_TRACES.where(lines.c.character_id.in_(ids)))
            await _remove_traces(connection, under_way.all())  # rolls that were being saved as the user was hidden
            await connection.execute(delete(characters).where(characters.c.id.in_(ids)))


async def _remove_traces(connection: AsyncConnection, found: Sequence[Row[Any]]) -> None:
    """Delete the users' own lines. Other people's parts of an action stay, with no word of who acted."""
    execute = connection.execute
    their_actions = {row.action_id for row in found if row.actor}
    shortened_actions = {row.action_id for row in found if row.line}
    await execute(delete(lines).where(lines.c.id.in_([row.id for row in found if row.line])))
    # The rest of an action's dice may fall in the next batch, when nothing would show whose they were.
    await execute(delete(lines).where(lines.c.action_id.in_(their_actions), IS_FREE_ROLL_OR_NOTE))
    has_lines = select(lines.c.id).where(lines.c.action_id == actions.c.id).exists()
    await execute(delete(actions).where(actions.c.id.in_(shortened_actions), ~has_lines))
    await execute(update(lines).where(lines.c.id.in_([row.id for row in found if row.owner])).values(owner_id=None))
    await execute(update(actions).where(actions.c.id.in_(their_actions)).values(actor_id=None, actor_name="", note=""))
