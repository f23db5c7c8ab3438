"""Exporting, erasing, importing and forgetting a very large table, while another server keeps rolling.

Usage: python -m benchmarks.big_table [an empty database's address]
"""

import asyncio
import gzip
import io
import json
import random
import re
import sys
import time
from collections.abc import Awaitable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from aiohttp import web

from benchmarks import payloads
from benchmarks.payloads import Json
from benchmarks.players import CHECK, GUILDS, SHEET
from benchmarks.process import ROOT, Bot, running
from benchmarks.seeding import seed
from benchmarks.stand_in import Exchange, StandIn
from engine.characters.character import Character, Origin
from engine.checks import rolling
from engine.files import character_file
from engine.files.streams import Parts
from engine.games import games_under
from engine.journal.edits import delta_between
from engine.text.fields import read_json

BIG, OTHER = GUILDS[:2]
GM = 1
CHARACTERS, AWARDS, LINES = 1000, 100, 200_000

Upload = tuple[str, bytes]


class WithFiles(StandIn):
    """Keeps the files that the bot sends, and serves those that are attached to a command."""

    def __init__(self, guild_ids: list[int]) -> None:
        super().__init__(guild_ids)
        self.received: list[Upload] = []
        self._attached = b""

    async def _body(self, request: web.Request, *more: Any) -> Json:
        if request.content_type == "multipart/form-data":
            for each in (await request.post()).values():
                if isinstance(each, web.FileField):
                    self.received.append((each.filename, each.file.read()))
        return await super()._body(request, *more)

    async def _rest(self, request: web.Request) -> web.Response:
        return web.Response(body=self._attached) if request.path == "/api/attached" else await super()._rest(request)

    async def import_table(self, file: Upload, guild: int) -> Exchange:
        name, self._attached = file
        url = f"http://127.0.0.1:{self.port}/api/attached"
        data = payloads.command("table import", {"file": "1"})
        data["options"][0]["options"][0]["type"] = 11
        attachment = {"id": "1", "filename": name, "size": len(self._attached), "url": url, "proxy_url": url}
        data["resolved"] = {"attachments": {"1": attachment}}
        return await self._deliver(payloads.interaction(next(self._ids), 2, data, guild, GM, True), 0)


def _log(chance: random.Random, lines: int) -> Iterator[Json]:
    """All by the GM, so that forgetting them touches every line. A quarter are changes."""
    imported = character_file.read(read_json(json.dumps(SHEET).encode()), games_under({}))
    who = Character(table_id=0, owner_id=1, name="", game=imported.game, sheet=imported.sheet, origin=Origin.IMPORTED)
    for number in range(lines):
        if number % 4:
            roll = rolling.check(who, "touchy stuff", None, 0, lambda sides: chance.randint(1, sides)).roll
            kind, line = "check", {"roll": roll.model_dump(mode="json", exclude_defaults=True)}
        else:
            hurt = who.but(sheet=who.sheet.but(wounds=chance.randint(1, 999)))
            kind, line = "damage", {"delta": delta_between(who, hurt).model_dump(mode="json", exclude_defaults=True)}
        character = chance.randrange(CHARACTERS if number % 2 else 50)
        yield {
            **{"at": 1_700_000_000 + 60 * number, "kind": kind, "visibility": "public", "channel-id": BIG},
            **{"actor-id": GM, "actor-name": "Gail", "note": chance.randbytes(30).hex()},
            "lines": [{"character-id": character + 1, "owner-id": character // 50 + 1, **line}],
        }


def campaign(characters: int = CHARACTERS, lines: int = LINES) -> list[Upload]:
    chance = random.Random(0)
    parts = Parts({"format": 2, "export": 1, "server": BIG, "settings": {"game": "anime"}}, io.BytesIO)
    for number in range(characters):
        awards = [{"points": 1, "note": chance.randbytes(50).hex()} for _ in range(AWARDS)]
        sheet = SHEET | {"name": f"Mika {number}", "awards": awards}
        parts.add("characters", [{"id": number + 1, "owner": number // 50 + 1, "character": sheet}])
    parts.add("log", _log(chance, lines))
    return [(f"{number}.{extension}", data) for number, extension, data in parts.finish()]


def _format_1() -> Upload:
    """Nearly 20 MB of the densest log, with one character that takes four bytes."""
    roll = {"what": "1d2", "throws": [{"sides": 2, "faces": [1]}], "total": 1}
    line = {"at": "2026-01-01T00:00:00+00:00", "who": "Alex", "kind": "dice", "visibility": "public", "roll": roll}
    log = [line | {"note": "🐉"}] + [line] * 115_000
    document = {"format": 1, "settings": {"game": "anime"}, "characters": [], "log": log}
    return "old.json", json.dumps(document, ensure_ascii=False).encode()


async def answered(sending: Awaitable[Exchange], expected: str) -> Exchange:
    exchange = await (await sending).answer(patience=900)
    if expected not in exchange.text:
        raise RuntimeError(f"Expected {expected!r}, and got {exchange.text}")
    return exchange


async def confirm(discord: StandIn, command: str) -> None:
    question = await answered(discord.send(command, {}, BIG, GM, admin=True), "for good")
    [address] = re.findall(rf'"({command.replace(" ", ".")}[:\d]*)"', question.text)
    await answered(discord.tap(address, BIG, GM, admin=True), "is erased")


async def _import(discord: WithFiles, files: list[Upload], expected: str = "Table imported") -> None:
    for file in files:
        await answered(discord.import_table(file, BIG), expected if file is files[-1] else "Send part")


async def _export(discord: WithFiles, command: str) -> None:
    discord.received.clear()
    await answered(discord.send(command, {}, BIG, GM, admin=True), "Here is")
    total = re.search(r"of-(\d+)", discord.received[0][0])
    while total and len(discord.received) < int(total[1]):  # noqa: ASYNC110
        await asyncio.sleep(0.1)


async def _measure(discord: StandIn, bot: Bot, name: str, work: Awaitable[object]) -> None:
    waits, started, task = [], time.perf_counter(), asyncio.ensure_future(work)
    while not task.done():
        waits.append((await answered(discord.send("check", CHECK, OTHER, OTHER + 1), "Rolled")).seconds)
        await asyncio.sleep(0.05)
    task.result()
    status = await asyncio.to_thread(Path(f"/proc/{bot.process.pid}/status").read_text)
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    print(
        f"{name:24} {time.perf_counter() - started:5.1f} s  peak so far {peak:3.0f} MB  "
        f"/check: median {1000 * median(waits):3.0f} ms, worst {1000 * max(waits):4.0f} ms",
        flush=True,
    )


async def main(address: str = "") -> None:
    files, old, bomb = campaign(), _format_1(), ("bomb.json.gz", gzip.compress(b" " * 2**30, 1))
    print(f"{CHARACTERS:,} characters, {LINES:,} lines: {len(files)} parts, {sum(len(d) for _, d in files):,} bytes")
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        await seed(address := address or f"sqlite:///{folder}/tablehand.db", [(OTHER, OTHER + 1)])
        async with WithFiles([BIG, OTHER]) as discord, running(discord, Path(folder), DATABASE_URL=address) as bot:
            await _measure(discord, bot, "nothing", asyncio.sleep(5))
            await _measure(discord, bot, "/table import", _import(discord, files))
            await _measure(discord, bot, "/privacy export", _export(discord, "privacy export"))
            await _measure(discord, bot, "/table export", _export(discord, "table export"))
            await _measure(discord, bot, "/table erase", confirm(discord, "table erase"))
            await _measure(discord, bot, "importing that export", _import(discord, list(discord.received)))
            await _measure(discord, bot, "/privacy forget", confirm(discord, "privacy forget"))
            await _measure(discord, bot, "a 20 MB format 1 file", _import(discord, [old]))
            await _measure(discord, bot, "1 GB of packed spaces", _import(discord, [bomb], "unpacks to"))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
