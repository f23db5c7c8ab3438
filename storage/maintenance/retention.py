"""Keeping a server's data for a while after the bot is removed, in case that was a mistake.

To another application's token every server looks removed, so only the application last seen on one can lose it.
"""

import logging
from collections.abc import Callable, Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.queries import staging
from storage.queries.clearing import clear_leftovers
from storage.schema import actions, retries, servers, tables, upsert

log = logging.getLogger(__name__)

DAY = 24 * 60 * 60
KEPT_DAYS = 30
_IDS_PER_LOG_LINE = 40


async def mark(database: Database, application_id: int, guild_ids: Collection[int], removed_at: int | None) -> None:
    """Record that the bot is on these Discord servers, or was until `removed_at`, even if they are yet to play."""
    if not guild_ids:
        return
    facts = {"has_bot": True, "application_id": application_id, "removed_at": removed_at}
    async with database.write() as connection:
        await connection.execute(
            upsert(connection, servers).on_conflict_do_update(index_elements=["id"], set_=facts),
            [{"id": guild_id, **facts} for guild_id in sorted(guild_ids)],
        )


async def sweep(
    database: Database,
    application_id: int,
    is_ours: Callable[[int], bool],
    present: Callable[[], set[int]],
    now: int,
) -> None:
    """Catch up with removals and returns that happened while the bot was off, and erase what has expired.

    `is_ours` says whether a server is on this process's shards.
    """
    async with database.read() as connection:
        rows = [row for row in await connection.execute(select(servers).where(servers.c.has_bot)) if is_ours(row.id)]
    here = present()  # after the read, so that a server that has just joined is not taken for absent
    await _adopt_removals(database, application_id, [row for row in rows if row.application_id is None], here)
    own = [row for row in rows if row.application_id == application_id]
    staying = {row.id for row in own if row.removed_at is None}
    await mark(database, application_id, here - staying, None)
    await mark(database, application_id, staying - here, now)
    for row in own:
        if row.id not in here and row.removed_at is not None and now - row.removed_at >= KEPT_DAYS * DAY:
            await _expire(database, row.id, row.removed_at)
    await _report_other_applications_servers(database, application_id, is_ours)
    async with database.write() as connection:
        await connection.execute(delete(retries).where(retries.c.at < now - DAY))
    await clear_leftovers(database)
    await database.scrub()


async def _adopt_removals(database: Database, application_id: int, rows: Sequence[Row[Any]], here: set[int]) -> None:
    """Take over the removals from format 1, which named no application.

    This application must be on most of those servers, which a test bot is not.
    """
    if 2 * sum(row.id in here for row in rows) > len(rows):
        for row in rows:
            if row.removed_at is not None and row.id not in here:
                await mark(database, application_id, [row.id], row.removed_at)


async def _report_other_applications_servers(
    database: Database, application_id: int, is_ours: Callable[[int], bool]
) -> None:
    """Log a warning that lists the servers whose data is kept because this bot was not the last one seen there."""
    query = select(servers.c.id).where(servers.c.has_bot, servers.c.application_id.is_distinct_from(application_id))
    async with database.read() as connection:
        ids = [str(guild_id) for guild_id in sorted(await connection.scalars(query)) if is_ours(guild_id)]
    for start in range(0, len(ids), _IDS_PER_LOG_LINE):
        listed = ", ".join(ids[start : start + _IDS_PER_LOG_LINE])
        log.warning("Keeping servers that this application was not the last to be seen on: %s", listed)


async def _expire(database: Database, guild_id: int, removed_at: int) -> None:
    """Erase a removed server, unless it has played since, which it can do with the commands alone installed."""
    played = select(actions.c.id).join(tables).where(tables.c.guild_id == guild_id, actions.c.at > removed_at).exists()
    still_removed = (servers.c.id == guild_id, servers.c.removed_at == removed_at)
    async with database.write() as connection:
        await connection.execute(update(servers).where(*still_removed, played).values(removed_at=None, has_bot=False))
        erased = await _begin_deleting(connection, *still_removed)
    if erased:
        log.info("Erased server %s, which removed the bot over %s days ago", guild_id, KEPT_DAYS)


async def _begin_deleting(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> bool:
    """Delete a server and hide its tables, to be deleted a little at a time. Returns whether there was one."""
    if guild_id := await connection.scalar(select(servers.c.id).where(*conditions).with_for_update()):
        for table_id in (await connection.scalars(select(tables.c.id).where(tables.c.guild_id == guild_id))).all():
            await staging.begin_deletion(connection, table_id)
        await connection.execute(delete(servers).where(*conditions))
    return bool(guild_id)


async def erase(database: Database, guild_id: int) -> bool:
    """Erase a server at the host's request. Returns whether there was one."""
    async with database.write() as connection:
        erased = await _begin_deleting(connection, servers.c.id == guild_id)
    await clear_leftovers(database)
    await database.scrub()
    return erased
