"""Settling an unclear command with a tap."""

from collections.abc import Mapping
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.ui.addresses import CANCEL, TAKE_REMEDY, Address
from cogs.ui.app import Interaction
from cogs.ui.arguments import Command, parse_arguments
from cogs.ui.cards import Button, notice
from cogs.ui.context import caller_of, context_of, reply_to, retrying_if_stale
from cogs.ui.controls import control_anywhere
from cogs.ui.remedies import REMEDY_TEXTS
from engine.errors import Remedy, Unclear
from storage.queries.retries import Options, Retry

RETRY = Address[int, int]("retry")


async def ask_about(interaction: Interaction, unclear: Unclear, command: str, options: Options) -> None:
    """Ask a question, with a button for each answer that runs the command again with all its other options."""
    can_be_stored = all(isinstance(value, str | int | None) for value in options.values())
    if not (unclear.option and can_be_stored):
        raise unclear
    ctx = context_of(interaction)
    understood = (ctx.settled if ctx else {}) | unclear.others
    option_names = {parameter.display_name for parameter in find_command(interaction, command).parameters}
    others = {option: value for option, value in understood.items() if option in option_names}
    choices = {label: options | others | {unclear.option: text} for label, text in unclear.choices.items()}
    await offer_commands(interaction, str(unclear), command, choices)


async def offer_commands(interaction: Interaction, question: str, name: str, choices: Mapping[str, Options]) -> None:
    """Ask in private, with a button for each way of running the named command."""
    retries = interaction.client.store.retries(await caller_of(interaction))
    retry_id = await retries.add(Retry(command=name, choices=tuple(choices.values())))
    buttons = [Button(label, RETRY(retry_id, index)) for index, label in enumerate(choices)]
    await reply_to(interaction).private(notice(question, *buttons))


def find_command(interaction: Interaction, name: str) -> Command:
    """Return the command with this full name, such as "bag add"."""
    for command in interaction.client.tree.walk_commands():
        if isinstance(command, app_commands.Command) and command.qualified_name == name:
            return command
    raise app_commands.CommandNotFound(name, [])


async def run_command(interaction: Interaction, command: Command, options: Options) -> None:
    """Parse a command's options and run it, whether it was typed or tapped. If anything is unclear, ask."""
    try:
        arguments = await parse_arguments(interaction, command, options)
        await command.callback(command.binding, interaction, **arguments)  # type: ignore[arg-type]  # it is a method
    except Unclear as unclear:
        await ask_about(interaction, unclear, command.qualified_name, options)


class Questions(commands.Cog):
    @control_anywhere(RETRY)
    async def retry(self, interaction: Interaction, retry_id: int, choice: int) -> None:
        """Run a stored command again with the options of the answer that was tapped."""
        retries = interaction.client.store.retries(await caller_of(interaction))
        kept = await retries.take(retry_id)
        command = find_command(interaction, kept.command)
        await retrying_if_stale(interaction, partial(run_command, interaction, command, kept.choices[choice]))

    @control_anywhere(TAKE_REMEDY)
    async def take_remedy(self, interaction: Interaction, remedy: str) -> None:
        """Run the command that a refusal's button offered as the way forward."""
        await run_command(interaction, find_command(interaction, REMEDY_TEXTS[Remedy(remedy)].command), {})

    @control_anywhere(CANCEL)
    async def cancel(self, interaction: Interaction) -> None:
        """Replace a question with a notice that nothing was changed."""
        await reply_to(interaction).update(notice("Nothing was changed."))
