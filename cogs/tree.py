"""Every command, in the order that the reference lists them."""

import discord
from discord import app_commands

from cogs.characters import (
    editing,  # noqa: F401
    groups,
    growth,
    roster,  # noqa: F401
    sheets,
    spending,  # noqa: F401
)
from cogs.characters import files as character_files  # noqa: F401
from cogs.checks import asks, dice, reveals
from cogs.checks import rolls as checks
from cogs.combat import attacks, fights, health, npcs
from cogs.creation import cog as creation
from cogs.help import cog as help
from cogs.history import log, luck, undo
from cogs.privacy import cog as privacy
from cogs.table import setup
from cogs.table import transfer as campaign
from cogs.ui import controls
from cogs.ui.app import App, Interaction
from cogs.ui.handling import handle
from engine.errors import Refusal

COMMANDS = (
    creation.newchar,
    checks.check,
    dice.dice,
    sheets.sheet,
    sheets.odds,
    groups.character,
    attacks.attack,
    log.log,
    undo.undo,
    luck.luck,
    help.show_help,
    help.rules,
    privacy.privacy,
    setup.setup,
    checks.roll,
    asks.ask,
    reveals.reveal,
    npcs.npc,
    fights.fight,
    health.damage,
    health.heal,
    growth.award,
    growth.downtime,
    campaign.table,
)


async def add_commands(app: App) -> None:
    for command in COMMANDS:
        app.tree.add_command(command)
    app.tree.error(_on_error)
    app.add_listener(controls.route, "on_interaction")


async def _on_error(interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
    """Handlers report their own errors. These arise before one is reached."""

    async def refuse() -> None:
        if isinstance(error, app_commands.TransformerError):
            raise Refusal("I can't use the person, role or channel that you picked. Pick one on this server.")
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            raise Refusal("That command has changed. Reload Discord, and try again.")
        raise error

    if interaction.type is discord.InteractionType.application_command:
        await handle(interaction, refuse)
