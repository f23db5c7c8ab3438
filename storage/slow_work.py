"""A worker thread for jobs that are too slow for the event loop, such as reading a game file or computing odds."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class SlowWork:
    """Runs short jobs one at a time, with tables taking turns. That leaves the other cores to answer everyone."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "slow-work")
        self._table_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def turn(self, table_id: int) -> asyncio.Lock:
        """Return the lock that a table holds around `run`, so that it has only one job in the worker's queue."""
        return self._table_locks.setdefault(table_id, asyncio.Lock())

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """Call `job` in the worker thread, and return its result. The caller must hold its table's turn."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, job, *arguments)


SLOW_WORK = SlowWork()
