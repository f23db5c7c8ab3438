"""Heavy jobs that anyone can ask for."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from engine.errors import Refusal

T = TypeVar("T")


class OneAtATime:
    """So that a rush of them can't take the cores that answer everyone else."""

    def __init__(self, most_waiting: int, when_full: str) -> None:
        self._places, self._when_full = asyncio.Semaphore(most_waiting), when_full
        self._worker = ThreadPoolExecutor(1)

    async def __call__(self, job: Callable[..., T], *arguments: object) -> T:
        if self._places.locked():
            raise Refusal(self._when_full)
        async with self._places:
            return await asyncio.get_running_loop().run_in_executor(self._worker, job, *arguments)
