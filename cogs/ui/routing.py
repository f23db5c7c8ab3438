"""Receives commands and taps on controls, and passes both through `handle`."""

import inspect
from functools import partial
from typing import Any, cast

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui.app import App, Interaction
from cogs.ui.handling import handle
from cogs.ui.questions import run_command
from cogs.ui.responder import FORM_ID_SEPARATOR
from engine.errors import Refusal


class Tree(app_commands.CommandTree[App]):
    """The command tree, which passes every slash command through `handling.handle`."""

    async def _call(self, interaction: Interaction) -> None:
        """Run a command or its autocomplete. discord.py has no public hook that wraps a command."""
        _replace_surrogates(cast("dict[str, Any]", interaction.data).get("options", []))
        if interaction.type is discord.InteractionType.autocomplete:
            await super()._call(interaction)
        else:
            await handle(interaction, partial(_run, interaction))


async def _run(interaction: Interaction) -> None:
    """Run the slash command that an interaction names."""
    command = interaction.command
    if not isinstance(command, app_commands.Command):
        raise app_commands.CommandNotFound(cast("dict[str, Any]", interaction.data)["name"], [])
    await run_command(interaction, command, dict(iter(interaction.namespace)))


def _replace_surrogates(data: Any) -> None:
    """Replace lone surrogates in nested JSON, in place. They can be typed, but neither stored nor sent."""
    for name, value in data.items() if isinstance(data, dict) else enumerate(data):
        if type(value) is str and not value.isascii():
            data[name] = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif type(value) in (dict, list):
            _replace_surrogates(value)


class Router(commands.Cog):
    """Receives every tap and form, because discord.py's stored views and modals don't survive a restart."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Pass a tap or a submitted form to the handler at its address."""
        _replace_surrogates(interaction.data)
        await handle(interaction, partial(_tap, interaction))


async def _tap(interaction: Interaction) -> None:
    """Call the method at a control's address, converting each argument to its annotated type."""
    address = cast("dict[str, Any]", interaction.data)["custom_id"]
    if interaction.type is discord.InteractionType.modal_submit:
        address = address.rsplit(FORM_ID_SEPARATOR, 1)[0]
    name, *texts = address.split(":")
    try:
        method = interaction.client.handlers["control", name]
        signature = inspect.signature(method)
        _, *given = signature.bind(interaction, *texts).arguments.items()
        arguments = [signature.parameters[parameter].annotation(text) for parameter, text in given]
    except (KeyError, TypeError, ValueError):
        raise Refusal("That control is out of date. Send the command again.") from None
    await method(interaction, *arguments)
