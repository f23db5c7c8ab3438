"""Exports and imports that may be huge. They take turns, and pass through temporary files."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager
from tempfile import TemporaryFile
from typing import IO

from cogs.ui.app import Interaction
from cogs.ui.cards import Card, File
from cogs.ui.context import reply_to
from cogs.ui.files import file_name
from cogs.ui.queues import FairQueue, Requester
from engine.files.streams import PartWriter
from storage.queries.exporting import Page

# An interaction can be answered for 15 minutes, and the work must fit in what is left.
_LONGEST_WAIT_SECONDS = 5 * 60

_QUEUE = FairQueue(
    capacity=20,
    per_user=1,
    busy_message="I am busy with other people's exports and imports. Nothing was done, so try again in a few minutes.",
    user_message="Your last export or import is still under way. Send this one when it has finished.",
)

Writer = Callable[[Mapping[str, object], AsyncIterator[Page]], Awaitable[None]]


def turn(interaction: Interaction) -> AbstractAsyncContextManager[None]:
    """Wait for this interaction's turn to export or import. Only one runs at a time, which bounds the memory."""
    return _QUEUE.turn(Requester.of(interaction), _LONGEST_WAIT_SECONDS)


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
