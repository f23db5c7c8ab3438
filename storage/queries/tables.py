"""Creating and erasing tables, and giving channels to them."""

import json

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.tables import ChannelLink, Table, TableSettings
from storage.ids import new_id
from storage.queries import staging
from storage.schema import channels, characters, lines, servers, tables, upsert

_NO_HOME_CHANNEL = 0  # that of the server's own table


async def open_server(connection: AsyncConnection, guild_id: int, has_bot: bool) -> None:
    """Add the server and its own table, if they are missing."""
    server = {"id": guild_id, "has_bot": has_bot, "version": new_id()}
    await connection.execute(upsert(connection, servers).values(server).on_conflict_do_nothing())
    await open_table(connection, guild_id, _NO_HOME_CHANNEL, TableSettings())
    # The row may have been made without a version, when the bot joined.
    await connection.execute(update(servers).where(servers.c.id == guild_id).values(version=new_id()))


async def open_table(connection: AsyncConnection, guild_id: int, home_channel_id: int, settings: TableSettings) -> int:
    """Return the id of a channel's own table, which is added with these settings unless the channel had one before."""
    home = {"guild_id": guild_id, "home_channel_id": home_channel_id}
    adding = upsert(connection, tables).values(**home, settings=settings.model_dump_json())
    await connection.execute(adding.on_conflict_do_nothing())
    table_id: int = (await connection.execute(select(tables.c.id).filter_by(**home))).scalar_one()
    return table_id


async def advance_version(connection: AsyncConnection, guild_id: int) -> None:
    """Lock a server for this transaction, and make every process read its tables afresh."""
    await connection.execute(update(servers).where(servers.c.id == guild_id).values(version=servers.c.version + 1))


async def link_channel(connection: AsyncConnection, link: ChannelLink) -> None:
    """Give a channel to a table. The server's own table has every channel that no other has."""
    await connection.execute(delete(channels).where(channels.c.id == link.id))
    if await connection.scalar(select(tables.c.home_channel_id).where(tables.c.id == link.table_id)):
        await connection.execute(insert(channels).values(id=link.id, table_id=link.table_id))


async def erase(connection: AsyncConnection, table: Table) -> None:
    """Take a table off its server, to be deleted. An empty one takes its place, with its channels and its GMs."""
    # A character that moved here goes back, deleted and as it was then, so that its old table's log stays whole.
    arrivals = select(lines.c.id, lines.c.left_as).where(lines.c.table_id == table.id, lines.c.left_as.is_not(None))
    for _, document in sorted(await connection.execute(arrivals), reverse=True):
        earlier = json.loads(document) | {"status": Status.DELETED, "active": False}
        still_here = (characters.c.id == earlier.pop("id"), characters.c.table_id == table.id)
        old_table = select(tables.c.id).where(tables.c.id == earlier["table_id"], tables.c.guild_id == table.guild_id)
        await connection.execute(update(characters).where(*still_here, old_table.exists()).values(earlier))
    await staging.begin_deletion(connection, table.id)
    settings = table.settings
    kept = TableSettings(
        gms=settings.gms, gms_changed_at=settings.gms_changed_at, moved_to_channel_id=settings.moved_to_channel_id
    )
    successor_id = await open_table(connection, table.guild_id, table.home_channel_id or _NO_HOME_CHANNEL, kept)
    await connection.execute(update(channels).where(channels.c.table_id == table.id).values(table_id=successor_id))
