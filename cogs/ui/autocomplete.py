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
    """As `app_commands.autocomplete`, for functions that take a context and return names."""
    return app_commands.autocomplete(**{option: _autocomplete(each) for option, each in suggesters.items()})


def _autocomplete(suggester: Suggester) -> Any:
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
            app_commands.Choice(name=write_label(each.name, each.about), value=each.value)
            for each in options[:MOST_OPTIONS]
            if len(each.value) <= LONGEST
        ]

    # discord.py takes a nested name for a method's, and would expect a self.
    suggest.__qualname__ = "suggest"
    return suggest
