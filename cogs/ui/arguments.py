"""Turning the options that were sent into a command's arguments."""

from collections.abc import Mapping
from typing import Any

import discord
from discord import app_commands
from discord.app_commands.transformers import CommandParameter

from cogs.ui.app import Interaction
from cogs.ui.context import reply_to
from cogs.ui.options import CharactersOption, secrecy_of
from engine.errors import Refusal, Unclear
from engine.text import labels
from engine.text.names import key
from engine.text.wording import quoted

Command = app_commands.Command[Any, ..., None]

_MOST_BARE_LABELS = 10


async def parse_arguments(interaction: Interaction, command: Command, options: Mapping[str, Any]) -> dict[str, Any]:
    """Pass each option through its transformer, and tell the responder how secret the options are."""
    reply = reply_to(interaction)
    options_are_shown = interaction.type is discord.InteractionType.application_command
    arguments = {}
    for parameter in command._params.values():  # the public `parameters` leave out the transformers
        value = options.get(parameter.display_name)
        if value is None or (value == "" and not parameter.required):
            if parameter.required:
                raise app_commands.CommandSignatureMismatch(command)
            continue
        if options_are_shown:
            reply.secrecy = max(reply.secrecy, secrecy_of(parameter._annotation, value))
            reply.may_name_an_npc |= isinstance(parameter._annotation, CharactersOption)
        try:
            arguments[parameter.name] = await _parse(interaction, parameter, value)
        except Unclear as unclear:
            unclear.option = parameter.display_name
            raise
    return arguments


async def _parse(interaction: Interaction, parameter: CommandParameter, value: Any) -> Any:
    """Convert one option's value with its transformer, first removing any details that a suggestion's label added."""
    if parameter.autocomplete and isinstance(value, str) and labels.SEPARATOR in value:
        value = await _without_bare_details(interaction, parameter, labels.without_details(value))
    try:
        return await parameter.transform(interaction, value)
    except app_commands.TransformerError as error:
        if isinstance(error.__cause__, Refusal):
            raise error.__cause__ from None
        raise


async def _without_bare_details(interaction: Interaction, parameter: CommandParameter, text: str) -> str:
    """Remove the details of labels that lack their brackets, or ask where they might run into the user's own text."""
    if text.count(labels.SEPARATOR) > _MOST_BARE_LABELS:
        raise Refusal("That holds too many spaced dots for me to read. Type the names alone.")
    while labels.SEPARATOR in text:
        name, _, after_name = text.partition(labels.SEPARATOR)
        details = await _suggested_details(interaction, parameter, name)
        rest = None if details is None else labels.after_bare_details(after_name.strip(), details)
        if rest is None and not details:  # the dot is the user's own
            break
        if rest is None:
            question = (
                f"I can't tell which part of {quoted(after_name.strip())} is yours, and which came from my list. "
                "Go on without it, or send the command again without the dot and my details."
            )
            raise Unclear(question, {name: name})
        text = name + rest
    return text


async def _suggested_details(interaction: Interaction, parameter: CommandParameter, name: str) -> str | None:
    """Return the details with which this option now suggests this name, or None if it does not."""
    suggest: Any = parameter.autocomplete
    for choice in await suggest(interaction, name):
        suggested_name, _, details = choice.name.partition(" · [")
        if key(suggested_name) == key(name):
            return str(details.removesuffix("]"))
    return None
