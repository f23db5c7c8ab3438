"""Pinging people without adding them to a private thread."""

import asyncio
from collections.abc import Iterable

import discord

from cogs.ui.context import Context
from cogs.ui.transport import DISCORD_FAILURES

_MOST_LOOKUPS = 20


async def already_here(ctx: Context, user_ids: Iterable[int | None]) -> list[int]:
    """Return the users whom a ping would not add to this channel. Only in a private thread is Discord asked."""
    wanted = list(dict.fromkeys(filter(None, user_ids)))
    thread = ctx.interaction.channel
    if not (ctx.actor.in_private_thread and isinstance(thread, discord.Thread)):
        return wanted
    members = await asyncio.gather(*(_member_id(thread, user_id) for user_id in wanted[:_MOST_LOOKUPS]))
    return list(filter(None, members))


async def _member_id(thread: discord.Thread, user_id: int) -> int | None:
    try:
        await thread.fetch_member(user_id)
    except DISCORD_FAILURES:
        return None
    return user_id
