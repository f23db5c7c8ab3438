"""Writing a table file's rows out of sight, and then bringing them into view at once."""

import time
from collections.abc import Mapping, Sequence

from sqlalchemy import Delete, Update, bindparam, delete, insert, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.errors import Refusal
from engine.files.table_importer import Batch
from engine.tables import Table
from storage.queries import games, staging
from storage.rows import entity_row
from storage.schema import actions, characters, entities, game_files, lines, staged_imports, tables, upsert

KEPT_SECONDS = 5 * 60
"""An import that has written nothing for this long is taken to have died."""


async def begin(connection: AsyncConnection) -> int:
    """Start a staged import, and return its id."""
    return await staging.stage_import(connection, int(time.time()) + KEPT_SECONDS)


async def _while_wanted(connection: AsyncConnection, import_id: int, statement: Update | Delete) -> None:
    """Run a statement on the import's own row. Refuses if the import has been given up."""
    is_wanted = staged_imports.c.id == import_id, staged_imports.c.kept_until > 0
    if not (await connection.execute(statement.where(*is_wanted))).rowcount:
        raise Refusal("Someone in that file has just had their data erased, or I stalled. Nothing was imported.")


async def add(connection: AsyncConnection, table_id: int, import_id: int, batch: Batch) -> None:
    """Store a batch, where nothing reads it until the import is finished."""
    kept_until = int(time.time()) + KEPT_SECONDS
    await _while_wanted(connection, import_id, update(staged_imports).values(kept_until=kept_until))
    staged = {"table_id": table_id, "import_id": import_id}
    rows_by_table = {
        characters: [row | staged for row in batch.characters],
        entities: [entity_row(table_id, entity) | staged | {"live": False} for entity in batch.entities],
        actions: [row | staged for row in batch.actions],
        lines: [row | {"table_id": table_id} for row in batch.lines],
    }
    for table, rows in rows_by_table.items():
        if rows:
            await connection.execute(insert(table), rows)


async def finish(connection: AsyncConnection, import_id: int, cast: Sequence[Character]) -> None:
    """Bring an import's rows into view, and give these characters, which waited as deleted, their statuses."""
    await _while_wanted(connection, import_id, delete(staged_imports))
    if cast:
        rows = [{"row_id": member.id, "status": member.status.value, "active": member.active} for member in cast]
        await connection.execute(update(characters).where(characters.c.id == bindparam("row_id")), rows)
    await connection.execute(delete(tables).where(tables.c.id == import_id))


async def add_game_files(connection: AsyncConnection, table: Table, texts: Mapping[str, str], now: int) -> None:
    """Store a file's games, by digest and oldest first. Its old ones give way to those that the table had."""
    for position, (digest, text) in enumerate(texts.items()):
        row = {"table_id": table.id, "digest": digest, "text": text, "used_at": position}
        await connection.execute(upsert(connection, game_files).values(row).on_conflict_do_nothing())
    await games.prune_files(connection, table, table.settings, now)
