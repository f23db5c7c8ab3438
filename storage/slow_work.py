"""Work that is too slow for the event loop: reading a game file, and exact odds."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class SlowWork:
    """One job at a time, which leaves the other cores to answer everyone. Each is short, and tables take turns."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "slow-work")
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def turn(self, table_id: int) -> asyncio.Lock:
        return self._turns.setdefault(table_id, asyncio.Lock())

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """For someone who holds their table's turn."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, job, *arguments)


SLOW_WORK = SlowWork()
