"""Autocomplete, within its deadline and its rate limit."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from discord import app_commands

from cogs.ui.app import Interaction
from cogs.ui.cards import MOST_OPTIONS
from cogs.ui.context import Context, at_table
from engine.errors import Refusal
from engine.text.labels import LONGEST, without_details, write_label
from engine.text.names import Named
from storage.errors import Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")
Suggester = Callable[[Context, str], Awaitable[Sequence[Named]]]

_SUGGESTION_DEADLINE = 2.0


def suggests(**suggesters: Suggester) -> Callable[[T], T]:
    """Give a command's options their suggestions. Each suggester takes a context and the text so far."""
    return app_commands.autocomplete(**{option: _autocomplete(suggester) for option, suggester in suggesters.items()})


def _autocomplete(suggester: Suggester) -> Any:
    """Wrap a suggester as a discord.py autocomplete callback, which returns nothing on any failure."""

    async def suggest(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        app = interaction.client
        if app.suggestion_limit.wait(interaction.user.id, time.monotonic()):
            return []
        typed = without_details(typed)
        if len(typed) > LONGEST:  # a suggestion could hold only part of it
            return []
        try:
            async with asyncio.timeout(_SUGGESTION_DEADLINE):  # autocomplete cannot be deferred
                options = await suggester(await at_table(interaction), typed)
        except (Refusal, Unavailable, TimeoutError):
            return []
        except Exception:
            log.exception("Autocomplete failed")
            return []
        return [
            app_commands.Choice(name=write_label(option.name, option.about), value=option.value)
            for option in options[:MOST_OPTIONS]
            if len(option.value) <= LONGEST
        ]

    # discord.py takes a nested name for a method's, and would expect a self.
    suggest.__qualname__ = "suggest"
    return suggest
