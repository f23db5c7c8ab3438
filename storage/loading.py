"""Reading a server's channels and a table's state from the database."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import bindparam, case, select, union_all

from engine import limits
from engine.characters.character import Character, Status
from engine.entities import OF_RANDOM_TABLES
from engine.errors import Refusal
from engine.journal.state import TableState
from engine.tables import Table
from storage.queries.base import Execute
from storage.queries.games import with_games
from storage.queries.staging import has_arrived
from storage.rows import character_from, entity_from, table_from
from storage.schema import channels, characters, entities, servers, tables

_VERSIONS = select(servers.c.id, servers.c.version).where(servers.c.id.in_(bindparam("ids", expanding=True)))
_CHANNELS = (
    select(tables.c.id, tables.c.home_channel_id, channels.c.id.label("channel_id"))
    .outerjoin(channels)
    .where(tables.c.guild_id == bindparam("guild_id"))
)
_TABLE = select(tables).where(tables.c.id == bindparam("table_id"), tables.c.guild_id == bindparam("guild_id"))

_IS_NEEDED_IN_FULL = characters.c.owner_id.is_(None) | characters.c.active
_CHARACTERS = (
    select(
        *(column for column in characters.c if column.name not in ("sheet", "parts")),
        case((_IS_NEEDED_IN_FULL, characters.c.sheet)).label("sheet"),
        case((_IS_NEEDED_IN_FULL, characters.c.parts)).label("parts"),
    )
    .where(characters.c.table_id == bindparam("table_id"), characters.c.status != Status.DELETED)
    .order_by(characters.c.place, characters.c.id)
)
_CHARACTERS_BY_ID = select(characters).where(characters.c.id.in_(bindparam("ids", expanding=True)))

_LIVE = select(entities).where(entities.c.table_id == bindparam("table_id"), entities.c.live, has_arrived(entities))
_LATEST_ASKS = _LIVE.where(entities.c.kind == "ask").order_by(entities.c.id.desc()).limit(limits.OPEN_ASKS).subquery()
_ENTITIES = union_all(_LIVE.where(entities.c.kind.not_in(("ask", *OF_RANDOM_TABLES))), select(_LATEST_ASKS))
_ENTITY = select(entities).where(
    entities.c.table_id == bindparam("table_id"),
    entities.c.kind == bindparam("kind"),
    entities.c.id == bindparam("id"),
    has_arrived(entities),
)


async def read_versions(execute: Execute, guild_ids: Sequence[int]) -> list[int | None]:
    """Return each server's version, or None for one that has no row yet."""
    found = {row.id: row.version for row in await execute(_VERSIONS, {"ids": list(set(guild_ids))})}
    return [found.get(guild_id) for guild_id in guild_ids]


async def read_channels(execute: Execute, guild_id: int) -> tuple[int, dict[int, int]]:
    """Return the id of the server's own table, or 0 if it has none, and the table of each channel that has left it."""
    rows = (await execute(_CHANNELS, {"guild_id": guild_id})).all()
    own_table_id = next((row.id for row in rows if not row.home_channel_id), 0)
    return own_table_id, {row.channel_id: row.id for row in rows if row.channel_id}


async def read_settings(execute: Execute, guild_id: int, table_id: int) -> Table:
    """Return a table's own row, with its games loaded."""
    row = (await execute(_TABLE, {"guild_id": guild_id, "table_id": table_id})).first()
    if row is None:
        raise Refusal("This table has just been erased. Nothing was saved.")
    table = table_from(row)
    return table.but(settings=await with_games(execute, table_id, table.settings))


async def read_table(execute: Execute, guild_id: int, table_id: int) -> TableState:
    """Return a table's live state.

    Players' inactive characters can be a thousand, so those that nothing live refers to come without their sheets.
    """
    table, parameters = await read_settings(execute, guild_id, table_id), {"table_id": table_id}
    listed = [character_from(row, table.settings) for row in (await execute(_CHARACTERS, parameters)).mappings()]
    live = [entity_from(row) for row in await execute(_ENTITIES, parameters)]
    state = TableState(table, {character.id: character for character in listed}).including(live)
    referred_to = {character_id for entity in live for character_id in entity.character_ids}
    outlines = [character.id for character in listed if character.id in referred_to and not character.has_sheet_loaded]
    return state.including(await read_characters(execute, table, outlines))


async def read_characters(execute: Execute, table: Table, ids: Collection[int]) -> list[Character]:
    """Return those of these characters that are stored at this table, deleted or not."""
    if not ids:
        return []
    rows = (await execute(_CHARACTERS_BY_ID, {"ids": list(ids)})).mappings()
    return [character_from(row, table.settings) for row in rows if row["table_id"] == table.id]


async def read_entity(execute: Execute, table_id: int, kind: str, entity_id: int) -> Any:
    """Return one entity, live or not, or None."""
    row = (await execute(_ENTITY, {"table_id": table_id, "kind": kind, "id": entity_id})).first()
    return row and entity_from(row)
