"""The parts of a table file, kept in temporary files until the last has come."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryFile

import discord

from cogs.ui.files import fetch
from engine.errors import Refusal
from engine.files import table_file
from engine.files.table_file import Part

KEPT_SECONDS = 60 * 60
MOST_KEPT = 2 * table_file.MOST_PARTS


def _belong_together(part: Part, other: Part) -> bool:
    """Return whether these are different parts of one export."""
    return (part.export_id, part.total) == (other.export_id, other.total) and part.number != other.number


class Uploads:
    """Holds the parts of a table file that each table has uploaded, for an hour after the latest came."""

    def __init__(self) -> None:
        self._waiting: dict[int, tuple[list[Part], asyncio.TimerHandle]] = {}  # by table

    @asynccontextmanager
    async def gathering(self, table_id: int, attachment: discord.Attachment) -> AsyncIterator[list[Part]]:
        """Download a part, and yield it with those of the same export that came before it, in order."""
        file = TemporaryFile()  # noqa: SIM115  # it outlives this call, and goes when it is closed or we stop
        try:
            await asyncio.to_thread(file.write, await fetch(attachment, table_file.MOST_BYTES))
            new = await asyncio.to_thread(table_file.read_part, file)
            self._require_room(table_id, new)
        except BaseException:
            file.close()
            raise
        parts = [new]
        for old in self._take(table_id):
            if _belong_together(old, new):
                parts.append(old)
            else:
                old.file.close()
        parts.sort(key=lambda part: part.number)
        self._keep(table_id, parts)
        try:
            yield parts
        except Exception:
            if new.total == 1:  # several stay, so that once a clash is put right, any one of them tries them all again
                self._drop(table_id)
            raise
        if len(parts) == new.total:
            self._drop(table_id)

    def _require_room(self, table_id: int, new: Part) -> None:
        """Refuse a part that would have to wait, if too many are waiting. One that completes its file never waits."""
        own, _ = self._waiting.get(table_id, ([], None))
        gathered = 1 + sum(_belong_together(old, new) for old in own)
        at_other_tables = sum(len(parts) for parts, _ in self._waiting.values()) - len(own)
        if gathered < new.total and gathered + at_other_tables > MOST_KEPT:
            raise Refusal(
                "I am holding too many parts of other tables' files just now. Send this part again in a few minutes."
            )

    def _keep(self, table_id: int, parts: list[Part]) -> None:
        """Hold a table's uploaded parts, and start the timer that discards them."""
        self._waiting[table_id] = parts, asyncio.get_running_loop().call_later(KEPT_SECONDS, self._drop, table_id)

    def _take(self, table_id: int) -> list[Part]:
        """Remove and return a table's uploaded parts, cancelling their timer and leaving their files open."""
        parts, expiry = self._waiting.pop(table_id, ([], None))
        if expiry:
            expiry.cancel()
        return parts

    def _drop(self, table_id: int) -> None:
        """Discard a table's uploaded parts, and close their temporary files."""
        for part in self._take(table_id):
            part.file.close()
