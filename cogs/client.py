"""The running bot: its commands, Discord's events, and starting and stopping."""

import asyncio
import contextlib
import logging

import discord
from discord import app_commands
from discord.ext import tasks

from cogs import departures
from cogs.tree import COMMANDS
from cogs.ui import controls
from cogs.ui.app import App, Interaction
from cogs.ui.handling import handle
from engine.dice.rolls import Dice
from engine.errors import Refusal
from storage.maintenance.upgrading import upgrade
from storage.store import Store

log = logging.getLogger(__name__)

_STOPPING_GRACE = 8.0
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)


class CommandTree(app_commands.CommandTree[App]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Handlers report their own errors. These arise before one is reached."""

        async def refuse() -> None:
            if isinstance(error, app_commands.TransformerError):
                raise Refusal("I can't use the person, role or channel that you picked. Pick one on this server.")
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                raise Refusal("That command has changed. Reload Discord, and try again.")
            raise error

        if interaction.type is discord.InteractionType.application_command:
            await handle(interaction, refuse)


class Tablehand(App):
    def __init__(
        self, store: Store, dice: Dice, per_minute: int, shard_count: int | None, shard_ids: list[int] | None
    ) -> None:
        super().__init__(store, dice, per_minute, shard_count, shard_ids)
        self.tree = CommandTree(self, allowed_installs=app_commands.AppInstallationType(guild=True, user=False))
        for command in COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await upgrade(self.store.database)
        if not self.shard_ids or 0 in self.shard_ids:  # commands are global, so one process registers them
            await self.tree.sync()
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=_PERMISSIONS)
        log.info("Invite the bot to a server with %s", invite)

    async def on_ready(self) -> None:
        log.info("Ready, on %s servers", len(self.guilds))
        if not self.sweeping.is_running():
            self.sweeping.start()

    async def on_interaction(self, interaction: Interaction) -> None:
        await controls.route(interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await departures.note(self, guild.id, removed=False)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await departures.note(self, guild.id, removed=True)

    @tasks.loop(hours=12)
    async def sweeping(self) -> None:
        await departures.sweep(self)

    async def close(self) -> None:
        """Lets the commands that are under way finish first."""
        self.stopping = True
        self.sweeping.cancel()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_STOPPING_GRACE):
                while self.in_flight:  # noqa: ASYNC110  (an event would cost every interaction for this one wait)
                    await asyncio.sleep(0.05)
        await super().close()
        await self.store.database.close()
