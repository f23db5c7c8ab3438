"""Runs edits of cards in the background, so that play never waits for one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

log = logging.getLogger(__name__)

Redraw = Callable[[], Awaitable[None]]
"""Draws a card as it is now, and edits its message."""


@dataclass
class _MessageState:
    """How many edits of one message are under way, and the redraw that waits for them to end."""

    writers: int = 0  # how many drawings are being made or sent
    waiting: Redraw | None = None


class RedrawQueue:
    """Keeps at most one redraw running and one waiting for each message, so the newest drawing lands last."""

    def __init__(self, capacity: int = 500) -> None:
        self._capacity = capacity
        self._messages: dict[int, _MessageState] = {}
        self._closed = False
        self.tasks: set[asyncio.Task[None]] = set()

    def request(self, message_id: int, redraw: Redraw) -> bool:
        """Run a redraw once nothing else is writing to the message. Return False if the queue is full or closed."""
        if self._closed or (message_id not in self._messages and len(self._messages) >= self._capacity):
            return False
        self._messages.setdefault(message_id, _MessageState()).waiting = redraw
        self._start_next(message_id)
        return True

    @contextmanager
    def writing(self, message_id: int, redraw: Redraw) -> Iterator[None]:
        """Wrap a drawing that can't wait. If it overlaps another, either may land last, so `redraw` follows."""
        state = self._messages.setdefault(message_id, _MessageState())
        if state.writers:
            state.waiting = redraw
        state.writers += 1
        try:
            yield
        finally:
            state.writers -= 1
            self._start_next(message_id)

    async def close(self, seconds: float) -> None:
        """Wait this long for the queue to empty. Then cancel what is running, and start nothing more."""
        deadline = asyncio.get_running_loop().time() + seconds
        while self.tasks and (remaining := deadline - asyncio.get_running_loop().time()) > 0:
            await asyncio.wait(self.tasks, timeout=remaining)
        self._closed = True
        for task in self.tasks:
            task.cancel()

    def _start_next(self, message_id: int) -> None:
        """Start a message's waiting redraw if nothing is writing to it, or forget the message if none is to run."""
        state = self._messages[message_id]
        if state.writers:
            return
        if state.waiting is None or self._closed:
            del self._messages[message_id]
            return
        task = asyncio.create_task(self._run(message_id, state.waiting))
        state.writers, state.waiting = 1, None
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def _run(self, message_id: int, redraw: Redraw) -> None:
        """Run one redraw, logging any failure, and then start the message's next."""
        try:
            await redraw()
        except Exception:
            log.exception("Could not redraw a card")
        finally:
            self._messages[message_id].writers -= 1
            self._start_next(message_id)
