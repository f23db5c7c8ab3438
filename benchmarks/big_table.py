"""Every command at a very large table, and then 100 PDFs, while another server keeps rolling.

Usage: python -m benchmarks.big_table [an empty database's address]
"""

import asyncio
import gzip
import io
import json
import random
import sys
import time
from collections.abc import Awaitable, Iterator
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import tour
from benchmarks.memory import Peak
from benchmarks.payloads import Json
from benchmarks.players import CHECK, GUILDS, SHEET, largest_parts
from benchmarks.process import ROOT, Bot, running
from benchmarks.seeding import seed, seed_deleted
from benchmarks.tables import StandInWithFiles, Table, Upload
from engine.characters.character import Character, Origin
from engine.checks import rolling
from engine.checks.reading import read_check
from engine.files import character_file
from engine.files.streams import PartWriter
from engine.games import games_under
from engine.journal.edits import delta_between
from engine.text.json_files import read_json

BIG, OTHER, HOARD = GUILDS[:3]
GM = 1
CHARACTERS, AWARDS, LINES, DELETED, PDFS = 990, 100, 200_000, 100_000, 100  # the tour fills the table's last places
_AN_EVENING, _WEEK = 400, 7 * 24 * 3600


def _log(chance: random.Random, characters: int, lines: int) -> Iterator[Json]:
    """Yield a log of the GM's actions, a quarter of them changes. Forgetting the GM then touches every line."""
    imported = character_file.read(read_json(json.dumps(SHEET).encode()), games_under({}))
    model = Character(table_id=0, owner_id=1, name="", game=imported.game, sheet=imported.sheet, origin=Origin.IMPORTED)

    @cache
    def line(is_roll: bool, number: int) -> Json:
        if is_roll:
            roll = rolling.roll(
                model, read_check(model.game, model.traits, "touchy stuff"), lambda sides: number % sides + 1
            ).roll
            return {"roll": roll.model_dump(mode="json", exclude_defaults=True)}
        hurt = model.but(sheet=model.sheet.but(wounds=number))
        return {"delta": delta_between(model, hurt).model_dump(mode="json", exclude_defaults=True)}

    for number in range(lines):
        week, minute = divmod(number, _AN_EVENING)
        character, is_roll = chance.randrange(characters if number % 2 else 50), number % 4 > 0
        yield {
            **{"at": 1_400_000_000 + week * _WEEK + 30 * minute, "kind": "check" if is_roll else "damage"},
            **{"visibility": "public", "channel-id": BIG, "actor-id": GM, "actor-name": "Gail"},
            "note": chance.randbytes(30).hex(),
            "lines": [
                {"character-id": character + 1, "owner-id": character // 50 + 1} | line(is_roll, chance.randint(1, 999))
            ],
        }


def _files(**sections: Iterator[Json]) -> list[Upload]:
    parts = PartWriter({"format": 2, "export": 1, "server": BIG, "settings": {"game": "anime"}}, io.BytesIO)
    for name, entries in sections.items():
        parts.add(name, entries)
    return [(f"{number}.{extension}", data) for number, extension, data in parts.finish()]


def campaign(characters: int = CHARACTERS, lines: int = LINES) -> list[Upload]:
    chance = random.Random(0)

    def character(number: int) -> Json:
        awards = [{"points": 1, "note": chance.randbytes(50).hex()} for _ in range(AWARDS)]
        sheet = largest_parts(chance) | {"name": f"Elder {number}", "awards": awards}
        return {"id": number + 1, "owner": number // 50 + 1, "character": sheet}

    return _files(characters=map(character, range(characters)), log=_log(chance, characters, lines))


def _format_1() -> Upload:
    """Return a format 1 table file of nearly 20 MB, with one four-byte letter to make its text large in memory."""
    roll = {"what": "1d2", "throws": [{"sides": 2, "faces": [1]}], "total": 1}
    line = {"at": "2026-01-01T00:00:00+00:00", "who": "Alex", "kind": "dice", "visibility": "public", "roll": roll}
    log = [line | {"note": "🐉"}] + [line] * 115_000
    document = {"format": 1, "settings": {"game": "anime"}, "characters": [], "log": log}
    return "old.json", json.dumps(document, ensure_ascii=False).encode()


async def confirm(table: Table, command: str) -> None:
    await table.use(table.gm, command, "for good")
    control = command.replace(" ", ".")
    await table.tap(table.gm, await table.card(control), control, "is erased")


async def _import(table: Table, files: list[Upload], expected: str = "Table imported") -> None:
    for file in files:
        await table.use(GM, "table import", expected if file is files[-1] else "Send part", file=file)


async def _export(table: Table, command: str) -> None:
    table.discord.received.clear()
    await table.use(GM, command, "Here is")
    await table.all_parts()


async def _print(table: Table) -> None:
    """Have five players print their sheets at once."""

    async def sheets(user: int) -> None:
        first = (user - 1) * 50
        for number in range(first, first + PDFS // 5):
            await table.use(user, "character print", "ready to print", character=f"Elder {number}")

    await asyncio.gather(*map(sheets, range(1, 6)))


async def _measure(other: Table, bot: Bot, name: str, work: Awaitable[object]) -> tuple[float, float]:
    waits, started, task = [], time.perf_counter(), asyncio.ensure_future(work)
    with Peak(bot.process.pid) as peak:
        while not task.done():
            waits.append((await other.use(OTHER + 1, "check", "Rolled", **CHECK)).seconds)
            await asyncio.sleep(0.05)
    task.result()
    print(
        f"{name:28} {time.perf_counter() - started:5.1f} s  peak {peak.megabytes:3.0f} MB  "
        f"/check: median {1000 * median(waits):3.0f} ms, worst {1000 * max(waits):4.0f} ms",
        flush=True,
    )
    return peak.megabytes, max(waits)


def _steps(table: Table, files: list[Upload], old: Upload) -> Iterator[tuple[str, Awaitable[object]]]:
    yield "nothing", asyncio.sleep(3)
    yield "/table import", _import(table, files)
    for part in tour.PARTS:
        yield f"commands: {part.__name__.replace('_', ' ')}", part(table)
    yield "/privacy export", _export(table, "privacy export")
    yield "/table export", _export(table, "table export")
    yield "/table erase", confirm(table, "table erase")
    yield "importing that export", _import(table, list(table.discord.received))
    yield f"{PDFS} PDFs", _print(table)
    yield "/privacy forget", confirm(table, "privacy forget")
    yield f"the same, of {DELETED:,} deleted", confirm(Table(table.discord, HOARD, HOARD + 1, 900), "privacy forget")
    yield "a 20 MB format 1 file", _import(table, [old])
    yield "1 GB of packed spaces", _import(table, [("bomb.json.gz", gzip.compress(b" " * 2**20) * 1024)], "unpacks to")


async def main(address: str = "") -> None:
    files, old = campaign(CHARACTERS, LINES), _format_1()
    print(f"{CHARACTERS:,} characters, {LINES:,} lines: {len(files)} parts, {sum(len(d) for _, d in files):,} bytes")
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        await seed(address := address or f"sqlite:///{folder}/tablehand.db", [(OTHER, OTHER + 1), (HOARD, HOARD + 1)])
        await seed_deleted(address, HOARD + 1, DELETED)
        async with (
            StandInWithFiles([BIG, OTHER, HOARD]) as discord,
            running(discord, Path(folder), DATABASE_URL=address) as bot,
        ):
            table, other = Table(discord, BIG, GM, patience=900), Table(discord, OTHER)
            figures = [await _measure(other, bot, *step) for step in _steps(table, files, old)]
            bot.require_no_complaints()
    if unused := tour.left_out(table):
        raise RuntimeError(f"These commands were never used: {unused}")
    megabytes, seconds = map(max, zip(*figures, strict=True))
    print(f"Every command worked. Peak {megabytes:.0f} MB, of 256. Worst wait {1000 * seconds:.0f} ms, of 500.")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
