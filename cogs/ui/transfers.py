"""Exports and imports that may be huge. They take turns, and pass through temporary files."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager
from tempfile import TemporaryFile
from typing import IO
from weakref import WeakKeyDictionary

from cogs.ui.app import App, Interaction
from cogs.ui.cards import Card, File
from cogs.ui.context import reply_to
from cogs.ui.files import file_name
from engine.errors import Refusal
from engine.files.streams import PartWriter
from storage.queries.exporting import Page

MOST_WAITING = 20
LONGEST_WAIT = 5 * 60
"""Seconds. An interaction can be answered for 15 minutes, and the work must fit in what is left."""

_BUSY = "I am busy with other people's exports and imports. Nothing was done, so try again in a few minutes."
_queues: WeakKeyDictionary[App, tuple[asyncio.Lock, set[int]]] = WeakKeyDictionary()

Writer = Callable[[Mapping[str, object], AsyncIterator[Page]], Awaitable[None]]


@asynccontextmanager
async def turn(interaction: Interaction) -> AsyncIterator[None]:
    """One at a time, which bounds the memory. Each user can hold one place in the queue."""
    lock, users = _queues.setdefault(interaction.client, (asyncio.Lock(), set()))
    if interaction.user.id in users:
        raise Refusal("Your last export or import is still under way. Send this one when it has finished.")
    if len(users) > MOST_WAITING:
        raise Refusal(_BUSY)
    with ExitStack() as leaving:
        users.add(interaction.user.id)
        leaving.callback(users.remove, interaction.user.id)
        try:
            async with asyncio.timeout(LONGEST_WAIT):
                await lock.acquire()
        except TimeoutError:
            raise Refusal(_BUSY) from None
        leaving.callback(lock.release)
        yield


@asynccontextmanager
async def exporting(interaction: Interaction, name: str, words: str) -> AsyncIterator[Writer]:
    """What is written in the block is sent after it, so that no upload keeps the database waiting."""
    written = []

    def new_file() -> IO[bytes]:
        return files.enter_context(TemporaryFile())

    async def write(head: Mapping[str, object], pages: AsyncIterator[Page]) -> None:
        written.append(parts := PartWriter(head, new_file))
        async for section, entries in pages:
            await asyncio.to_thread(parts.add, section, entries)

    async with turn(interaction):
        with ExitStack() as files:
            yield write
            for number, extension, data in written[0].finish():
                lines = [words, f"This is part {number}. Keep them all."] if number else [words]
                file = File(file_name(f"{name} {number}", extension), data)
                await reply_to(interaction).private(Card("", lines, file=file))
