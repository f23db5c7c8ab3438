"""The running bot: its commands, Discord's events, and starting and stopping."""

import logging

import discord
import yarl
from discord.ext import tasks
from discord.gateway import ReconnectWebSocket

from cogs.hosting import departures, registration
from cogs.ui.app import App
from cogs.ui.routing import Tree
from engine.text.wording import count
from storage.maintenance.upgrading import upgrade

log = logging.getLogger(__name__)

_SHUTDOWN_GRACE_SECONDS = 8.0
_INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)


class Tablehand(App):
    """The Discord client: it sets itself up on login, tracks the servers that it is on, and shuts down cleanly."""

    tree_type = Tree

    async def setup_hook(self) -> None:
        """Migrate the database, load the Cogs and register their commands."""
        registration.require_gateway_delivery(self)
        await upgrade(self.store.database)
        for cog_type in self.cog_types:
            await self.add_cog(cog_type())
        await registration.register(self)
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=_INVITE_PERMISSIONS)
        log.info("Invite the bot to a server with %s", invite)

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        """Connect a shard, and have it retry if Discord closes the connection early in a reconnect."""
        await super().launch_shard(gateway, shard_id, initial=initial)
        # To discord.py, a close before HELLO is fatal during a reconnect. This has it pause and try again.
        self.shards[shard_id]._parent._handled_exceptions += (ReconnectWebSocket,)

    async def on_ready(self) -> None:
        log.info("Ready, on %s", count(len(self.guilds), "server"))
        if not self.sweep_servers.is_running():
            self.sweep_servers.start()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        log.info("Added to the server %s", guild.id)
        await departures.note(self, guild.id, removed=False)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from the server %s", guild.id)
        await departures.note(self, guild.id, removed=True)

    @tasks.loop(hours=12)
    async def sweep_servers(self) -> None:
        """Catch up on servers that added or removed the bot unnoticed, and erase those whose grace period is over."""
        await departures.sweep(self)

    async def close(self) -> None:
        """Let the commands that are under way finish, and then disconnect from Discord and the database."""
        self.sweep_servers.cancel()
        await self.finish_work(_SHUTDOWN_GRACE_SECONDS)
        await super().close()
        await self.store.database.close()
