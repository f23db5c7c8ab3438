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
from benchmarks.scenes import TABLE_KINDS, TableKind
from benchmarks.stand_in import Exchange
from benchmarks.tables import StandInWithFiles, Table

ROUNDS, ACTS = 3, 1


async def seated(discord: StandInWithFiles) -> list[tuple[Table, TableKind]]:
    tables = list(zip((Table(discord, guild) for guild in discord.guild_ids), itertools.cycle(TABLE_KINDS)))
    await asyncio.gather(*(table_kind.seat(table) for table, table_kind in tables))
    return tables


async def _play(tables: Sequence[tuple[Table, TableKind]]) -> Timing:
    for table, _ in tables:
        table.played.clear()
    started = time.perf_counter()
    await asyncio.gather(*(table_kind.evening(table, ACTS) for table, table_kind in tables))
    return Timing(
        time.perf_counter() - started, [exchange.seconds for table, _ in tables for _, exchange in table.played]
    )


async def _replay(floor: StandInWithFiles, tables: Sequence[tuple[Table, TableKind]]) -> Timing:
    async def one_after_another(table: Table) -> list[Exchange]:
        return [await (await floor.repeat(exchange.payload)).answer() for _, exchange in table.played]

    started = time.perf_counter()
    answers = await asyncio.gather(*(one_after_another(table) for table, _ in tables))
    return Timing(time.perf_counter() - started, [exchange.seconds for exchanges in answers for exchange in exchanges])


async def main() -> None:
    timings, waits, guilds = defaultdict(list), defaultdict(list), GUILDS[:IN_FLIGHT]
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        async with (
            StandInWithFiles(guilds) as discord,
            StandInWithFiles(guilds) as floor,
            running(discord, Path(folder)) as bot,
            running(floor, Path(folder), module="benchmarks.answering_bot"),
        ):
            tables = await seated(discord)
            floor.messages = discord.messages  # those that were tapped
            for _ in range(ROUNDS):
                timings["ours"].append(await _play(tables))
                timings["floor"].append(await _replay(floor, tables))
                for name, exchange in (step for table, _ in tables for step in table.played):
                    waits[name].append(exchange.seconds)
            megabytes = bot.megabytes
            bot.require_no_complaints()
    total = sum(map(len, waits.values()))
    print(f"{len(guilds)} tables, {ROUNDS} evenings each, {total:,} interactions. Ours ended at {megabytes:.0f} MB.")
    for name, seconds in sorted(waits.items(), key=lambda item: -len(item[1])):
        print(f"  {name:20} {len(seconds) / total:5.1%}  median {1000 * median(seconds):5.0f} ms")
    rates = {name: sorted(timing.rate for timing in rounds) for name, rounds in timings.items()}
    for name, rounds in timings.items():
        p99, spread = (
            median(timing.percentile(0.99) for timing in rounds),
            f"{rates[name][0]:.0f}–{rates[name][-1]:.0f}",
        )
        print(f"{name:6} {median(rates[name]):6.0f} a second ({spread})  p99 {1000 * p99:5.0f} ms")
    print(f"ours / floor: rate {median(rates['ours']) / median(rates['floor']):.3f}")


if __name__ == "__main__":
    asyncio.run(main())
