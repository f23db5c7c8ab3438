"""The two ways in, commands and controls. Each goes through `handle`."""

import inspect
from functools import partial
from typing import Any, cast

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui.app import App, Interaction
from cogs.ui.handling import handle
from cogs.ui.questions import ask_about
from engine.errors import Refusal, Unclear


class Tree(app_commands.CommandTree[App]):
    async def _call(self, interaction: Interaction) -> None:
        """discord.py has hooks before and after a command, but none around one."""
        _mend(cast("dict[str, Any]", interaction.data).get("options", []))
        call = partial(super()._call, interaction)

        async def run() -> None:
            try:
                await call()
            except Unclear as unclear:
                assert interaction.command is not None
                await ask_about(
                    interaction, unclear, interaction.command.qualified_name, dict(iter(interaction.namespace))
                )

        await (call() if interaction.type is discord.InteractionType.autocomplete else handle(interaction, run))

    def add_command(self, command: Any, /, **options: Any) -> None:
        for each in command.walk_commands() if isinstance(command, app_commands.Group) else [command]:
            if isinstance(each, app_commands.Command):
                each.error(_raise_to_handle)
        super().add_command(command, **options)


def _mend(data: Any) -> None:
    """Half of a surrogate pair can be typed, but neither stored nor sent."""
    for name, value in data.items() if isinstance(data, dict) else enumerate(data):
        if type(value) is str and not value.isascii():
            data[name] = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif type(value) in (dict, list):
            _mend(value)


async def _raise_to_handle(_: object, interaction: Interaction, error: app_commands.AppCommandError) -> None:
    raise error.original if isinstance(error, app_commands.CommandInvokeError) else error


class Router(commands.Cog):
    """discord.py's stored views and modals die with the process, so every tap comes here instead."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        _mend(interaction.data)
        await handle(interaction, partial(_tap, interaction))


async def _tap(interaction: Interaction) -> None:
    name, *texts = cast("dict[str, Any]", interaction.data)["custom_id"].split(":")
    try:
        method = interaction.client.handlers["control", name]
        signature = inspect.signature(method)
        _, *given = signature.bind(interaction, *texts).arguments.items()
        arguments = [signature.parameters[parameter].annotation(text) for parameter, text in given]
    except (KeyError, TypeError, ValueError):
        raise Refusal("That control is out of date. Send the command again.") from None
    await method(interaction, *arguments)
