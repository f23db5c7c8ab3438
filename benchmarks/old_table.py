"""Everyday commands at a table of 200,000 journal rows and at one of 2,000, taking turns in one run.

Usage: python -m benchmarks.old_table [the address of a PostgreSQL server on which it may make two databases]
"""

import asyncio
import random
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.players import GUILDS, largest_parts
from benchmarks.process import ROOT, running
from benchmarks.scenes import TABLE_KINDS, exploring, seat_from_files
from benchmarks.seeding import new_database
from benchmarks.stand_in import Exchange
from benchmarks.tables import StandInWithFiles, Table
from benchmarks.years import repeat_the_evening

ROWS = {"small": 2000, "large": 200_000}
ACTS, TRIES, TARGET = 3, 21, 1.5
TROUPE = replace(TABLE_KINDS[0], scenes=(*TABLE_KINDS[0].scenes, exploring, exploring))  # so that a quarter are changes

Steps = AsyncIterator[tuple[str, Exchange]]


async def _with_its_pdf(table: Table, sending: Awaitable[Exchange]) -> Exchange:
    table.discord.received.clear()
    exchange = await sending
    await table.all_parts(after=1)
    exchange.seconds = time.perf_counter() - exchange.sent_at
    return exchange


async def looking_back(table: Table) -> Steps:
    """Run the commands that read past sessions. They come first, and leave the last session as it was."""
    gm, mika = table.gm, table.players[0]
    yield "/log recap, with its PDF", await _with_its_pdf(table, table.use(mika, "log", "Here is", recap=True))
    yield "/session end", await table.use(gm, "session end", "The story")
    yield "/session start", await table.use(gm, "session start", "Previously")
    for _ in range(2):
        await table.use(gm, "undo", "Undone")
    yield "session autocomplete", await table.type(mika, "log", "Session", session="")
    yield "/luck", await table.use(mika, "luck", "passed")
    yield "/luck table", await table.use(mika, "luck", "passed", table=True)
    yield "/undo autocomplete", await table.type(mika, "undo", "gold", change="")
    yield "/undo, searching by word", await table.type(gm, "undo", "Bleeding", change="bleeding")
    yield "/undo, finding nothing", await table.type(gm, "undo", "choices", change="zeppelin")
    yield "/reveal autocomplete", await table.type(gm, "reveal", "Mika", roll="")


async def playing(table: Table) -> Steps:
    gm, mika = table.gm, table.players[0]
    yield "/check", await table.use(mika, "check", "Rolled", skill="wit")
    yield "skill autocomplete", await table.type(mika, "check", "Touchy Stuff", skill="lock")
    yield "character autocomplete", await table.type(gm, "sheet", "Mika", character="mi")
    yield "/sheet", await table.use(mika, "sheet", "Mika")
    yield "/log", await table.use(mika, "log", "Page 1")
    yield "/log, a GM's", await table.use(gm, "log", "Page 1")
    yield "/log character", await table.use(mika, "log", "Page 1", character="Ren")
    yield "/party", await table.use(mika, "party", "Mika")
    yield "/party, a GM's", await table.use(gm, "party", "Mika")
    yield "/bag add", await table.use(mika, "bag add", "gold", item="5 gold")
    yield "/undo", await table.use(mika, "undo", "Undone")
    yield "/bag give", await table.use(mika, "bag give", "gives", item="1 gold", to="Ren")
    yield "/roll", await table.use(gm, "roll", "Mika", skill="wit", character="Mika")
    yield "/reveal", await table.use(gm, "reveal", "Revealed")
    yield "/ask", await table.use(gm, "ask", "ask.roll", skill="wit", damage="1")
    yield "answering it", await table.tap(mika, await table.card("ask.roll"), "ask.roll", "Mika")
    yield "/attack", await table.use(gm, "attack", "attack.answer", character="All Bandit", target="Mika")
    yield "defending", await table.tap(mika, await table.card("attack.answer"), "attack.answer", "Bandit")


async def aged(stack: AsyncExitStack, folder: Path, address: str, rows: int) -> Table:
    table = Table(await stack.enter_async_context(StandInWithFiles(GUILDS[:1])), GUILDS[0])
    async with running(table.discord, folder, DATABASE_URL=address):
        await seat_from_files(table, largest_parts(random.Random(0)))
        await TROUPE.evening(table, ACTS)
    print(await repeat_the_evening(address, rows), flush=True)
    bot = await stack.enter_async_context(running(table.discord, folder, DATABASE_URL=address))
    stack.callback(bot.require_no_complaints)
    return table


async def _compare(tables: dict[str, Table], steps: Callable[[Table], Steps]) -> None:
    times: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(TRIES):
        for size, table in tables.items():
            async for name, exchange in steps(table):
                times[name][size].append(exchange.seconds)
                await asyncio.sleep(0.02)  # for what follows a reply
    for name, by_size in times.items():
        small, large = (1000 * median(by_size[size]) for size in ROWS)
        verdict = f"  over {TARGET}" if large > TARGET * small else ""
        print(
            f"{name:26} small {small:6.1f} ms  large {large:6.1f} ms  ratio {large / small:5.2f}{verdict}", flush=True
        )


async def main(server: str = "") -> None:
    async with AsyncExitStack() as stack:
        folder, tables = Path(stack.enter_context(TemporaryDirectory(dir=ROOT, prefix=".benchmark-"))), {}
        for size, rows in ROWS.items():
            address = await new_database(server, f"old_table_{size}") if server else f"sqlite:///{folder}/{size}.db"
            tables[size] = await aged(stack, folder, address, rows)
        for steps in (looking_back, playing):
            await _compare(tables, steps)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
