"""Keeping a server's data for a while after the bot is removed, in case that was a slip."""

from collections.abc import Callable

from sqlalchemy import delete, select, update

from storage.database import Database
from storage.schema import retries, servers

DAY = 24 * 60 * 60
KEPT_DAYS = 30


async def set_removed(database: Database, guild_id: int, at: int | None) -> None:
    async with database.write() as connection:
        await connection.execute(update(servers).where(servers.c.id == guild_id).values(removed_at=at))


async def sweep(database: Database, is_ours: Callable[[int], bool], is_present: Callable[[int], bool], now: int) -> int:
    """Catches up with removals and returns that happened while the bot was off, and erases what has expired.

    `is_ours` says whether a server is on this process's shards. Returns how many servers were erased.
    """
    async with database.read() as connection:
        rows = [row for row in await connection.execute(select(servers)) if is_ours(row.id)]
    erased = 0
    for guild_id, removed_at in rows:
        if is_present(guild_id) != (removed_at is None):
            await set_removed(database, guild_id, now if removed_at is None else None)
        elif removed_at is not None and now - removed_at >= KEPT_DAYS * DAY:
            async with database.write() as connection:
                still_removed = servers.c.removed_at == removed_at
                erased += (
                    await connection.execute(delete(servers).where(servers.c.id == guild_id, still_removed))
                ).rowcount
    async with database.write() as connection:
        await connection.execute(delete(retries).where(retries.c.at < now - DAY))
    if erased:
        await database.scrub()
    return erased
