"""Declaring slash commands, and settling an unclear one with a tap."""

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from discord import app_commands

from cogs.ui.app import Interaction
from cogs.ui.cards import MOST_OPTIONS, Button, notice
from cogs.ui.controls import control
from cogs.ui.handling import handle
from cogs.ui.seat import Seat, reply_to, sit
from engine.errors import Refusal, Unclear
from engine.text.names import Named
from engine.text.wording import clipped
from storage.errors import Unavailable
from storage.queries.retries import Options, Retry

log = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[None]]
Suggester = Callable[[Seat, str], Awaitable[Sequence[Named]]]
Command = app_commands.Command[Any, ..., None]

_SUGGESTION_DEADLINE = 2.0
_HANDLERS: dict[str, Handler] = {}


def group(name: str, description: str, in_dms: bool = False) -> app_commands.Group:
    return app_commands.Group(name=name, description=description, allowed_contexts=_contexts(in_dms))


def command(
    name: str, parent: app_commands.Group | None = None, /, *, in_dms: bool = False, **suggesters: Suggester
) -> Callable[[Handler], Command]:
    """The handler's docstring describes the command and its options. Each keyword gives an option autocomplete."""

    def declare(handler: Handler) -> Command:
        @functools.wraps(handler)
        async def callback(interaction: Interaction, **options: Any) -> None:
            await handle(interaction, lambda: _run(interaction, declared.qualified_name, options))

        if parent:
            declared: Command = parent.command(name=name)(callback)
        else:
            declared = app_commands.command(name=name)(callback)
            declared.allowed_contexts = _contexts(in_dms)
        for option, suggester in suggesters.items():
            declared.autocomplete(option)(_autocomplete(suggester))
        _HANDLERS[declared.qualified_name] = handler
        return declared

    return declare


def _contexts(in_dms: bool) -> app_commands.AppCommandContext:
    return app_commands.AppCommandContext(guild=True, dm_channel=in_dms, private_channel=False)


async def _run(interaction: Interaction, name: str, options: dict[str, Any]) -> None:
    try:
        await _HANDLERS[name](interaction, **options)
    except Unclear as unclear:
        storable = all(isinstance(value, str | int | None) for value in options.values())
        if not (unclear.option and storable and interaction.guild_id):
            raise
        others = {option: value for option, value in unclear.others.items() if option in options}
        choices = {label: options | others | {unclear.option: text} for label, text in unclear.choices.items()}
        await offer_commands(await sit(interaction), str(unclear), name, choices)


async def offer_commands(seat: Seat, question: str, name: str, choices: Mapping[str, Options]) -> None:
    """Asks in private, with a button for each way of running the named command."""
    async with seat.interaction.client.store.write(seat.actor) as work:
        retry_id = await work.retries.add(Retry(command=name, choices=tuple(choices.values())))
    buttons = [Button(label, retry.at(retry_id, place)) for place, label in enumerate(choices)]
    await seat.reply.private(notice(question, *buttons))


@control("retry")
async def retry(interaction: Interaction, retry_id: int, choice: int) -> None:
    seat = await sit(interaction)
    async with interaction.client.store.write(seat.actor) as work:
        kept = await work.retries.take(retry_id)
    await _run(interaction, kept.command, kept.choices[choice])


@control("cancel")
async def cancel(interaction: Interaction) -> None:
    await reply_to(interaction).update(notice("Nothing was changed."))


def _autocomplete(suggester: Suggester) -> Any:
    async def suggest(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        app = interaction.client
        if app.suggestion_limit.wait(interaction.user.id, time.monotonic()):
            return []
        try:
            async with asyncio.timeout(_SUGGESTION_DEADLINE):  # autocomplete cannot be deferred
                options = await suggester(await sit(interaction), typed[:100])
        except (Refusal, Unavailable, TimeoutError):
            return []
        except Exception:
            log.exception("Autocomplete failed")
            return []
        return [
            app_commands.Choice(
                name=clipped(f"{each.name} · {each.about}" if each.about else each.name, 100), value=each.value
            )
            for each in options[:MOST_OPTIONS]
        ]

    # discord.py takes a nested name for a method's, and would expect a self.
    suggest.__qualname__ = "suggest"
    return suggest
