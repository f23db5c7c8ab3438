"""A check in a game from a file, beside one in a built-in game. Then memory, with a game at each of 1,000 tables."""

import asyncio
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.players import CHECK, D20, PLAYERS
from benchmarks.process import ROOT, load, running
from benchmarks.seeding import seed
from benchmarks.stand_in import Exchange, StandIn

ROUNDS, CHECKS, TABLES = 7, 3000, 1000
IN_A_FILE = {"skill": "stealth", "difficulty": "hard"}
IN_OWN_GAMES = [(number << 22, (number << 22) + seat) for seat in range(1, 6) for number in range(1001, 1001 + TABLES)]


async def check(discord: StandIn, typed: dict[str, str], players: list[tuple[int, int]], number: int) -> Exchange:
    return await discord.send("check", typed, *players[number % len(players)])


async def main() -> None:
    few = [player for player in IN_OWN_GAMES if player[0] in {guild for guild, _ in IN_OWN_GAMES[:100]}]
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        await seed(address := f"sqlite:///{folder}/tablehand.db", PLAYERS)
        await seed(address, IN_OWN_GAMES, game_file=D20, first_id=100_000)
        guilds = sorted({guild for guild, _ in (*PLAYERS, *IN_OWN_GAMES)})
        async with StandIn(guilds, deadline=float("inf")) as discord, running(discord, Path(folder)) as bot:
            kinds = {
                "built in": partial(check, discord, CHECK, PLAYERS),
                "from a file": partial(check, discord, IN_A_FILE, few),
            }
            rates: dict[str, list[float]] = {name: [] for name in kinds}
            for _ in range(ROUNDS + 1):
                for name, send in kinds.items():
                    rates[name].append((await load(discord, send, CHECKS, "% chance")).rate)
            built_in, from_a_file = (median(rounds[1:]) for rounds in rates.values())
            print(f"built in {built_in:.0f} a second, from a file {from_a_file:.0f}: cost {built_in / from_a_file:.2f}")
            print(f"with 100 games in play: {bot.megabytes:.0f} MB")
            for _ in range(3):
                timing = await load(discord, partial(check, discord, IN_A_FILE, IN_OWN_GAMES), CHECKS, "% chance")
                print(f"{TABLES:,} games, each in turn: {timing.rate:.0f} a second, {bot.megabytes:.0f} MB")
            bot.require_no_complaints()


if __name__ == "__main__":
    asyncio.run(main())
