"""The Discord client, which also holds the state that Cogs share."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui.gate import ExpiringCache, InteractionClock, RateLimit
from cogs.ui.redraws import RedrawQueue
from cogs.ui.tracking import RecentChanges, TrackedCard
from engine import limits
from engine.dice.rolls import Dice
from storage.post_commit import Subject
from storage.store import Store

_SUGGESTIONS_PER_COMMAND = 10
_REDRAW_GRACE = 2.0
_CLEANUP_GRACE = 1.5  # for cancelled commands to tell their users, and cancelled redraws to mark their cards
_LOST_ANSWER_SECONDS = 6 * 60 * 60
_IGNORED_EVENTS = ("socket_event_type", "app_command_completion")
_TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_TOKEN_SECONDS = 14 * 60

F = TypeVar("F")


def serves(role: Hashable) -> Callable[[F], F]:
    """Mark a Cog's method, so that adding the Cog puts it in `App.handlers` under this key."""

    def mark(method: F) -> F:
        method.serves = role  # type: ignore[attr-defined]
        return method

    return mark


class App(commands.AutoShardedBot):
    """The bot, with the store, the dice and the in-memory state that every command shares."""

    tree_type: type[app_commands.CommandTree[Any]] = app_commands.CommandTree

    def __init__(
        self,
        cog_types: Sequence[type[commands.Cog]],
        store: Store,
        dice: Dice,
        per_minute: int,
        shard_count: int | None,
        shard_ids: list[int] | None,
    ) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=self.tree_type,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            shard_ids=shard_ids,  # type: ignore[arg-type]  # None is discord.py's own default
        )
        self.cog_types = cog_types
        self.store = store
        self.handlers: dict[Hashable, Callable[..., Awaitable[Any]]] = {}
        self.dice = dice
        self.command_ids: dict[str, int] = {}  # Discord's, by name
        self.command_limit = RateLimit(per_minute)
        self.suggestion_limit = RateLimit(per_minute * _SUGGESTIONS_PER_COMMAND)
        self.recent_interactions: ExpiringCache[int, bool] = ExpiringCache(_TOKEN_SECONDS, 10_000)
        self.recent_cards: ExpiringCache[int, TrackedCard] = ExpiringCache(_TOKEN_SECONDS)  # by message id
        self.recent_changes = RecentChanges()
        self.redraws = RedrawQueue()
        self.being_restored: set[Subject] = set()  # live cards that a tap is posting again
        self.lost_answers: ExpiringCache[tuple[int, int], bool] = ExpiringCache(
            _LOST_ANSWER_SECONDS
        )  # by channel and user
        self.recent_nudges: ExpiringCache[tuple[int, int], bool] = ExpiringCache(
            60 * limits.NUDGE_MINUTES
        )  # by table and user
        self.clock = InteractionClock()
        self.in_flight: dict[asyncio.Task[object], Interaction] = {}
        self.stopping = False

    def dispatch(self, event: str, /, *arguments: Any, **more: Any) -> None:
        """Dispatch an event, unless nothing needs it. Each listener costs a task, and the router wants only taps."""
        if event not in _IGNORED_EVENTS and (event != "interaction" or arguments[0].type in _TAPS):
            super().dispatch(event, *arguments, **more)

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        """Add a Cog, and register in `handlers` each of its methods that is marked with `serves`."""
        for name, method in inspect.getmembers(type(cog), lambda member: hasattr(member, "serves")):
            if method.serves in self.handlers:
                raise ValueError(f"{method.serves} is served twice")
            self.handlers[method.serves] = getattr(cog, name)
        await super().add_cog(cog, **options)

    async def finish_work(self, seconds: float) -> None:
        """Turn new commands away, and wait this long for commands and redraws. Then cancel any that are left."""
        self.stopping = True
        deadline = time.monotonic() + seconds
        if self.in_flight:
            await asyncio.wait(self.in_flight, timeout=seconds)
        for task in self.in_flight:
            task.cancel()
        await self.redraws.close(min(_REDRAW_GRACE, deadline - time.monotonic()))
        if cancelled := {*self.in_flight, *self.redraws.tasks}:
            await asyncio.wait(cancelled, timeout=_CLEANUP_GRACE)


Interaction = discord.Interaction[App]
