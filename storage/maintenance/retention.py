"""Keeping a server's data for a while after the bot is removed, in case that was a slip."""

from collections.abc import Callable

from sqlalchemy import delete, select, update

from storage.database import Database
from storage.schema import actions, retries, servers, tables

DAY = 24 * 60 * 60
KEPT_DAYS = 30


async def set_removed(database: Database, guild_id: int, at: int | None) -> None:
    async with database.write() as connection:
        await connection.execute(update(servers).where(servers.c.id == guild_id).values(removed_at=at, has_bot=True))


async def sweep(database: Database, is_ours: Callable[[int], bool], is_present: Callable[[int], bool], now: int) -> int:
    """Catches up with removals and returns that happened while the bot was off, and erases what has expired.

    `is_ours` says whether a server is on this process's shards. Returns how many servers were erased.
    """
    async with database.read() as connection:
        rows = [row for row in await connection.execute(select(servers)) if is_ours(row.id)]
    erased = 0
    for server in rows:
        if is_present(server.id):
            if server.removed_at is not None or not server.has_bot:
                await set_removed(database, server.id, None)
        elif server.removed_at is None:
            if server.has_bot:
                await set_removed(database, server.id, now)
        elif now - server.removed_at >= KEPT_DAYS * DAY:
            erased += await _erase(database, server.id, server.removed_at)
    async with database.write() as connection:
        await connection.execute(delete(retries).where(retries.c.at < now - DAY))
    await database.scrub()
    return erased


async def _erase(database: Database, guild_id: int, removed_at: int) -> int:
    """Spares a server that has played since, which it can do with the commands alone installed."""
    played = select(actions.c.id).join(tables).where(tables.c.guild_id == guild_id, actions.c.at > removed_at).exists()
    still_removed = (servers.c.id == guild_id, servers.c.removed_at == removed_at)
    async with database.write() as connection:
        await connection.execute(update(servers).where(*still_removed, played).values(removed_at=None, has_bot=False))
        return (await connection.execute(delete(servers).where(*still_removed))).rowcount
