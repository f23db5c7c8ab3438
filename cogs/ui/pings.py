"""Pinging people without adding them to a private thread, and finding whom a ping would miss."""

import asyncio
from collections.abc import Iterable
from itertools import compress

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


async def able_to_view(ctx: Context, user_ids: Iterable[int]) -> list[int]:
    """Return the users who have View Channel here, leaving out any who can't be looked up.

    Discord is asked only if the channel is hidden from somebody.
    """
    wanted = list(user_ids)
    channel = ctx.interaction.channel
    channel = channel.parent if isinstance(channel, discord.Thread) else channel
    if not isinstance(channel, discord.abc.GuildChannel) or not ctx.app.get_guild(channel.guild.id):
        return []  # a server that has only the commands shows the bot no permissions
    has_denial = any(overwrite.view_channel is False for overwrite in channel.overwrites.values())
    if channel.guild.default_role.permissions.view_channel and not has_denial:
        return wanted
    can_view = await asyncio.gather(*(_can_view(channel, user_id) for user_id in wanted[:_MOST_LOOKUPS]))
    return list(compress(wanted, can_view))


async def _can_view(channel: discord.abc.GuildChannel, user_id: int) -> bool:
    try:
        member = await channel.guild.fetch_member(user_id)  # members are not cached without a privileged intent
    except DISCORD_FAILURES:
        return False
    return channel.permissions_for(member).view_channel


async def _member_id(thread: discord.Thread, user_id: int) -> int | None:
    """Return the user's id if they are a member of the thread, or None if they are not or Discord can't say."""
    try:
        await thread.fetch_member(user_id)
    except DISCORD_FAILURES:
        return None
    return user_id
