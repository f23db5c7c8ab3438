"""Finding a server's tables that no channel reaches any more."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import select

from engine.characters.character import Status
from engine.journal.actions import Kind, Visibility
from engine.tables import Table
from storage.queries.base import Execute
from storage.rows import table_from
from storage.schema import actions, channels, characters, tables

_LAST_PUBLIC_PLAY = (
    select(actions.c.at)
    .where(actions.c.table_id == tables.c.id, actions.c.visibility == Visibility.PUBLIC, actions.c.import_id.is_(None))
    .order_by(actions.c.at.desc())
    .limit(1)
    .scalar_subquery()
)
_HAS_BEEN_USED = (
    select(actions.c.id).where(actions.c.table_id == tables.c.id, actions.c.kind.not_in((Kind.CHANNEL, Kind.SETUP)))
).exists() | select(characters.c.id).where(
    characters.c.table_id == tables.c.id, characters.c.status != Status.DELETED
).exists()


class StrandedTable(NamedTuple):
    """A table with no channel left, as an admin who is not its GM may see it."""

    table: Table
    last_played_at: int | None  # in the open


async def stranded_tables(execute: Execute, guild_id: int, exists: Callable[[int], bool]) -> list[StrandedTable]:
    """Return the tables that hold something and have no channel for which `exists` holds, last played first."""
    channel_ids = defaultdict(list)
    for link in await execute(select(channels).join(tables).where(tables.c.guild_id == guild_id)):
        channel_ids[link.table_id].append(link.id)
    query = select(tables, _LAST_PUBLIC_PLAY.label("last_played_at"))
    rows = await execute(query.where(tables.c.guild_id == guild_id, tables.c.home_channel_id != 0, _HAS_BEEN_USED))
    found = [
        StrandedTable(table_from(row), row.last_played_at) for row in rows if not any(map(exists, channel_ids[row.id]))
    ]
    return sorted(found, key=lambda stranded: (stranded.last_played_at or 0, stranded.table.id), reverse=True)
