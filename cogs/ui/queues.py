"""Queues for heavy jobs that anyone can ask for, in which nobody can crowd out the others."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

from cogs.ui.app import Interaction
from cogs.ui.context import context_of
from engine.errors import Refusal

T = TypeVar("T")


class Requester(NamedTuple):
    """Who asked for a job, and where."""

    server_id: int
    table_id: int | None
    user_id: int

    @classmethod
    def of(cls, interaction: Interaction) -> Self:
        """Return the interaction's requester. Outside a server, each user counts as a server of their own."""
        ctx, user_id = context_of(interaction), interaction.user.id
        return cls(interaction.guild_id or user_id, ctx.actor.table.id if ctx else None, user_id)


class FairQueue:
    """Lets one job run at a time. Servers take turns, as do a server's tables, and a table's users.

    Args:
        capacity: With this many jobs queued, only a server that has none is let in, up to twice as many in all.
        per_user: How many jobs one user may have queued or running.
        busy_message: The refusal when the queue is full, or the wait is too long.
        user_message: The refusal when the user has too many jobs.
    """

    def __init__(self, capacity: int, per_user: int, busy_message: str, user_message: str) -> None:
        self._capacity = capacity
        self._per_user = per_user
        self._busy_message = busy_message
        self._user_message = user_message
        self._requesters: list[Requester] = []
        self._locks: WeakValueDictionary[tuple[int | None, ...], asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, requester: Requester, longest_wait: float | None = None) -> AsyncIterator[None]:
        """Wait for the requester's turn, for at most `longest_wait` seconds, and hold it during the block."""
        self._require_room(requester)
        self._requesters.append(requester)
        # Locks are first come, first served. Taking the user's, the table's, the server's and then everyone's
        # leaves each with only one job in line for the next lock, which makes a round robin.
        lock_keys = (requester, requester[:2], requester[:1], ())
        async with AsyncExitStack() as held:
            held.callback(self._requesters.remove, requester)
            try:
                async with asyncio.timeout(longest_wait):
                    for key in lock_keys:
                        await held.enter_async_context(self._locks.setdefault(key, asyncio.Lock()))
            except TimeoutError:
                raise Refusal(self._busy_message) from None
            yield

    def _require_room(self, requester: Requester) -> None:
        """Refuse if the user has too many jobs already, or the queue is full."""
        if sum(queued.user_id == requester.user_id for queued in self._requesters) >= self._per_user:
            raise Refusal(self._user_message)
        server_is_queued = any(queued.server_id == requester.server_id for queued in self._requesters)
        limit = self._capacity if server_is_queued else 2 * self._capacity
        if len(self._requesters) >= limit:
            raise Refusal(self._busy_message)


class WorkerQueue(FairQueue):
    """A fair queue with one thread, so that a rush of jobs can't take the cores that answer everyone else."""

    def __init__(self, capacity: int, per_user: int, busy_message: str, user_message: str) -> None:
        super().__init__(capacity, per_user, busy_message, user_message)
        self._worker = ThreadPoolExecutor(1)

    async def run(self, requester: Requester, job: Callable[..., T], *arguments: object) -> T:
        """Call `job` in the thread, in the requester's turn, and return its result."""
        async with self.turn(requester):
            return await asyncio.get_running_loop().run_in_executor(self._worker, job, *arguments)
