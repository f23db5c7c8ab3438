"""The bot's CPU time for passing a turn among eight fighters, counted in checks."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.evening import seated
from benchmarks.players import GUILDS
from benchmarks.process import IN_FLIGHT, ROOT, Bot, running
from benchmarks.scenes import TableKind
from benchmarks.tables import StandInWithFiles, Table

ROUNDS, REPEATS = 5, 24

Play = Callable[[Table, TableKind], Awaitable[None]]


async def start_fight(table: Table, kind: TableKind) -> None:
    await table.use(table.gm, "fight start", "fight.next", character="Everyone, All Bandit")


async def pass_turns(table: Table, kind: TableKind) -> None:
    card = await table.card("fight.next")
    for _ in range(REPEATS):
        await table.tap(table.gm, card, "fight.next", "")
        card = await table.card("fight.next", after=card)


async def make_checks(table: Table, kind: TableKind) -> None:
    for number in range(REPEATS):
        await table.use(table.players[number % len(table.players)], "check", "% chance", skill=kind.skill)


async def cpu_for_one(play: Play, bot: Bot, tables: Sequence[tuple[Table, TableKind]]) -> float:
    """Play at every table at once, and return the bot's CPU seconds for each repeat, its follow-ups included."""
    before = bot.cpu_seconds
    await asyncio.gather(*(play(table, kind) for table, kind in tables))
    await tables[0][0].discord.quiet(0.1)
    return (bot.cpu_seconds - before) / (REPEATS * len(tables))


async def main() -> None:
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        async with StandInWithFiles(GUILDS[:IN_FLIGHT]) as discord, running(discord, Path(folder)) as bot:
            tables = await seated(discord)
            await asyncio.gather(*(start_fight(table, kind) for table, kind in tables))
            checks, turns = [], []
            for _ in range(ROUNDS):
                checks.append(await cpu_for_one(make_checks, bot, tables))
                await asyncio.gather(*(table.use(table.gm, "fight show", "fight.next") for table, _ in tables))
                turns.append(await cpu_for_one(pass_turns, bot, tables))
            bot.require_no_complaints()
    check, turn = median(checks), median(turns)
    print(f"a check {1000 * check:.2f} ms, a turn {1000 * turn:.2f} ms: a turn costs {turn / check:.1f} checks")


if __name__ == "__main__":
    asyncio.run(main())
