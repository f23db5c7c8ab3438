"""The Discord client, with what cogs need to reach through it."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui.gate import RateLimit, Recent
from cogs.ui.responder import Sent
from engine.dice.rolls import Dice
from storage.actor import Actor
from storage.store import Store

_SUGGESTIONS_PER_COMMAND = 10
_LAST_WORDS = 1.5
_UNHEARD = ("socket_event_type", "app_command_completion")
_TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_TOKEN_SECONDS = 14 * 60

F = TypeVar("F")


def serves(role: Hashable) -> Callable[[F], F]:
    """Marks a Cog's method, which `App.handlers` holds under this key once the Cog is added."""

    def mark(method: F) -> F:
        method.serves = role  # type: ignore[attr-defined]
        return method

    return mark


class App(commands.AutoShardedBot):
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
        self.recent_interactions: Recent[int, bool] = Recent(_TOKEN_SECONDS, 10_000)
        self.recent_cards: Recent[int, tuple[Sent, Actor]] = Recent(_TOKEN_SECONDS)
        self.in_flight: set[asyncio.Task[object]] = set()
        self.stopping = False
        self._card_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def dispatch(self, event: str, /, *arguments: Any, **more: Any) -> None:
        """Each listener costs a task, and the one for interactions wants only taps."""
        if event not in _UNHEARD and (event != "interaction" or arguments[0].type in _TAPS):
            super().dispatch(event, *arguments, **more)

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        for name, method in inspect.getmembers(type(cog), lambda each: hasattr(each, "serves")):
            if method.serves in self.handlers:
                raise ValueError(f"{method.serves} is served twice")
            self.handlers[method.serves] = getattr(cog, name)
        await super().add_cog(cog, **options)

    async def finish_work(self, seconds: float) -> None:
        """Turns new commands away, and waits for those under way. Any that outlast the wait tell their users so."""
        self.stopping = True
        if self.in_flight:
            _, unfinished = await asyncio.wait(self.in_flight, timeout=seconds)
            for task in unfinished:
                task.cancel()
            if unfinished:
                await asyncio.wait(unfinished, timeout=_LAST_WORDS)

    def card_lock(self, message_id: int) -> asyncio.Lock:
        """Held from reading what a shared card shows until it is sent, so that the newest drawing lands last."""
        return self._card_locks.setdefault(message_id, asyncio.Lock())


Interaction = discord.Interaction[App]
