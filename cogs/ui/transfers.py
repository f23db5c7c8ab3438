"""The queue for exports and imports, and the writing of large exports through temporary files."""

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
async def exporting(interaction: Interaction, name: str, message: str) -> AsyncIterator[Writer]:
    """Yield a function that writes an export, and send its files to the user after the block.

    They are sent afterwards so that no upload keeps the database waiting.
    """
    writers: list[PartWriter] = []
    temporary_files = ExitStack()

    def new_file() -> IO[bytes]:
        return temporary_files.enter_context(TemporaryFile())

    async def write(header: Mapping[str, object], pages: AsyncIterator[Page]) -> None:
        writer = PartWriter(header, new_file)
        writers.append(writer)
        async for section, entries in pages:
            await asyncio.to_thread(writer.add, section, entries)

    async with turn(interaction):
        with temporary_files:
            yield write
            for part_label, extension, data in writers[0].finish():
                lines = [message]
                if part_label:
                    lines.append(f"This is part {part_label}. Keep them all.")
                file = File(file_name(f"{name} {part_label}", extension), data)
                await reply_to(interaction).private(Card("", lines, file=file))
