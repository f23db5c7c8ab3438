"""Files to and from Discord."""

import asyncio
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import discord

from cogs.ui.cards import Card, File
from cogs.ui.responder import Responder
from engine.errors import Refusal
from engine.files.streams import PART_BYTES
from engine.text.json_files import read_json


async def fetch(attachment: discord.Attachment, most_bytes: int) -> bytes:
    """Download an attachment's bytes, or refuse if it is over `most_bytes` or Discord will not give it."""
    if attachment.size > most_bytes:
        limit = f"{most_bytes // 2**20} MB" if most_bytes >= 2**20 else f"{most_bytes // 1024} KB"
        raise Refusal(f"That file has {attachment.size:,} bytes, and the limit is {limit}.")
    try:
        return await attachment.read()
    except discord.HTTPException:
        raise Refusal("Discord would not give me that file. Attach it again.") from None


async def download(attachment: discord.Attachment, most_bytes: int) -> dict[str, Any]:
    """Download an attachment of at most `most_bytes`, and parse it as a JSON object."""
    return await asyncio.to_thread(read_json, await fetch(attachment, most_bytes))


def file_name(name: str, extension: str) -> str:
    """Return a safe file name: the words of `name` in lower case, joined by hyphens, and then the extension."""
    stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:60] or "character"
    return f"{stem}.{extension}"


def json_file(name: str, document: object) -> File:
    return File(file_name(name, "json"), json.dumps(document, indent=1, ensure_ascii=False).encode())


def text_files(name: str, extension: str, lines: Iterable[str]) -> Iterator[File]:
    """Return these lines as text files, as many as Discord's size limit needs."""
    parts = [bytearray()]
    for line in lines:
        encoded = f"{line}\n".encode()
        if len(parts[-1]) + len(encoded) > PART_BYTES:
            parts.append(bytearray())
        parts[-1] += encoded
    for place, part in enumerate(parts, 1):
        yield File(file_name(f"{name} {place}" if len(parts) > 1 else name, extension), bytes(part))


async def send_files(reply: Responder, text: str, files: Iterable[File]) -> None:
    """Send each file in a private message of its own, with `text` on the first."""
    for place, file in enumerate(files):
        await reply.private(Card("", ["It goes on in this file." if place else text], file=file))
