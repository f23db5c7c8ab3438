"""Whole evenings at 50 tables at once, with nobody stopping to think. Then the floor answers the same interactions."""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.players import GUILDS
from benchmarks.process import IN_FLIGHT, ROOT, Timing, running
from benchmarks.scenes import TROUPES, Troupe
from benchmarks.stand_in import Exchange
from benchmarks.tables import Table, Venue

ROUNDS, ACTS = 3, 1


async def seated(discord: Venue) -> list[tuple[Table, Troupe]]:
    tables = list(zip((Table(discord, guild) for guild in discord.guild_ids), itertools.cycle(TROUPES)))
    await asyncio.gather(*(troupe.seat(table) for table, troupe in tables))
    return tables


async def _play(tables: Sequence[tuple[Table, Troupe]]) -> Timing:
    for table, _ in tables:
        table.played.clear()
    started = time.perf_counter()
    await asyncio.gather(*(troupe.evening(table, ACTS) for table, troupe in tables))
    return Timing(time.perf_counter() - started, [each.seconds for table, _ in tables for _, each in table.played])


async def _replay(floor: Venue, tables: Sequence[tuple[Table, Troupe]]) -> Timing:
    async def one_after_another(table: Table) -> list[Exchange]:
        return [await (await floor.repeat(each.payload)).answer() for _, each in table.played]

    started = time.perf_counter()
    answers = await asyncio.gather(*(one_after_another(table) for table, _ in tables))
    return Timing(time.perf_counter() - started, [each.seconds for theirs in answers for each in theirs])


async def main() -> None:
    timings, waits, guilds = defaultdict(list), defaultdict(list), GUILDS[:IN_FLIGHT]
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        async with (
            Venue(guilds) as discord,
            Venue(guilds) as floor,
            running(discord, Path(folder)) as bot,
            running(floor, Path(folder), module="benchmarks.answering_bot"),
        ):
            tables = await seated(discord)
            floor.messages = discord.messages  # those that were tapped
            for _ in range(ROUNDS):
                timings["ours"].append(await _play(tables))
                timings["floor"].append(await _replay(floor, tables))
                for name, exchange in (each for table, _ in tables for each in table.played):
                    waits[name].append(exchange.seconds)
            megabytes = bot.megabytes
            bot.require_no_complaints()
    total = sum(map(len, waits.values()))
    print(f"{len(guilds)} tables, {ROUNDS} evenings each, {total:,} interactions. Ours ended at {megabytes:.0f} MB.")
    for name, seconds in sorted(waits.items(), key=lambda each: -len(each[1])):
        print(f"  {name:20} {len(seconds) / total:5.1%}  median {1000 * median(seconds):5.0f} ms")
    rates = {name: sorted(each.rate for each in rounds) for name, rounds in timings.items()}
    for name, rounds in timings.items():
        p99, spread = median(each.percentile(0.99) for each in rounds), f"{rates[name][0]:.0f}–{rates[name][-1]:.0f}"
        print(f"{name:6} {median(rates[name]):6.0f} a second ({spread})  p99 {1000 * p99:5.0f} ms")
    print(f"ours / floor: rate {median(rates['ours']) / median(rates['floor']):.3f}")


if __name__ == "__main__":
    asyncio.run(main())
