"""Noticing that the bot was removed from a server, and erasing its data once the grace period is over."""

import logging

from cogs.ui.app import App
from cogs.ui.context import now
from storage.errors import Unavailable
from storage.maintenance import retention

log = logging.getLogger(__name__)


async def note(app: App, guild_id: int, removed: bool) -> None:
    """Record that the bot has joined a server, or has been removed from it."""
    removed_at = now() if removed else None
    try:
        await retention.mark(app.store.database, app.application_id or 0, [guild_id], removed_at)
    except Unavailable as error:
        log.warning("The database is unavailable, so the next sweep will catch up on a server: %s", error)


async def sweep(app: App) -> None:
    """Record the joins and removals that were missed, and erase the servers whose grace period is over.

    discord.py still lists a server that is in an outage, so an outage is never taken for a removal.
    """

    def is_on_our_shards(guild_id: int) -> bool:
        shard = app.get_shard((guild_id >> 22) % (app.shard_count or 1))
        return shard is not None and not shard.is_closed()

    def current_guild_ids() -> set[int]:
        return {guild.id for guild in app.guilds}

    try:
        await retention.sweep(app.store.database, app.application_id or 0, is_on_our_shards, current_guild_ids, now())
    except Unavailable as error:
        log.warning("The database is unavailable, so this sweep is skipped: %s", error)
