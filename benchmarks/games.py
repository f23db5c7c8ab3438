"""Checks in games from files: each starter against a built-in game, and 1,000 tables with a file each against 100."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.players import CHECK, D20, PLAYERS
from benchmarks.process import ROOT, Bot, load, running
from benchmarks.seeding import seed, suggested_sheet
from benchmarks.stand_in import Exchange, StandIn
from engine.games import STARTERS, starter_texts, starters
from engine.rules.game import Game

TABLES = 1000
TEXTS = dict(zip(STARTERS, starter_texts().values(), strict=True))

Players = Sequence[tuple[int, int]]


class Load(NamedTuple):
    """A command that some players use in turn, and some text that each answer must have."""

    players: Players
    options: Mapping[str, Any]
    command: str = "check"
    expected: str = "% chance"
    by_gm: bool = False


class Cost(NamedTuple):
    """The medians of a load's rounds."""

    rate: float
    cpu_seconds: float  # of the bot, for each command


def players_at(first_table: int, tables: int = 100) -> Players:
    """Return five players at each of these tables, ordered so that the tables take turns."""
    numbers = range(first_table, first_table + tables)
    return [(number << 22, (number << 22) + seat) for seat in range(1, 6) for number in numbers]


def edited(text: str, edits: Mapping[str, str]) -> str:
    for old, new in edits.items():
        if old not in text:
            raise ValueError(f"The starter no longer has {old}")
        text = text.replace(old, new, 1)
    return text


def own_game(guild: int) -> str:
    """Return the d20 starter as a GM might edit it: with a name, a skill and four formulas that no other table has."""
    number = guild >> 22
    edits = {
        "Torch and Twenty": f"Campaign {number}",
        "[skills]": f'[skills]\n"Craft {number}" = {{ attribute = "Mind", max = 5 }}',
        '+ modifier"': f'+ modifier + level / {number}"',
        "10 + grace + armour": f"10 + grace + armour + level / {number}",
        "10 + might * 2": f"{number} + might * 2",
        "2d8, 1d8) + might": f"2d8, 1d8) + might + {number}",
    }
    return edited(D20, edits)


def best_skill(game: Game[Any]) -> str:
    """Return the highest skill of the character that the game suggests or, if it has none, the highest attribute."""
    sheet = suggested_sheet(game)
    return max(
        game.checks.traits(None),
        key=lambda trait: (sheet.stats[trait.name].kind == "skills", game.checks.number(sheet, trait)),
    ).name


async def measure(discord: StandIn, bot: Bot, loads: Mapping[str, Load], rounds: int, each: int) -> dict[str, Cost]:
    """Run the loads by turns, after one command from each player that brings its table into memory."""

    def send(kind: Load, number: int) -> Awaitable[Exchange]:
        return discord.send(
            kind.command, dict(kind.options), *kind.players[number % len(kind.players)], admin=kind.by_gm
        )

    for kind in loads.values():
        await load(discord, partial(send, kind), len(kind.players), "")
    costs: dict[str, list[Cost]] = {name: [] for name in loads}
    for _ in range(rounds):
        for name, kind in loads.items():
            before = bot.cpu_seconds
            timing = await load(discord, partial(send, kind), each, kind.expected)
            await discord.quiet(0.05)
            costs[name].append(Cost(timing.rate, (bot.cpu_seconds - before) / each))
    return {name: Cost(*map(median, zip(*found, strict=True))) for name, found in costs.items()}


def report(costs: Mapping[str, Cost]) -> None:
    """Print each cost, and how it compares with the first."""
    first = next(iter(costs.values()))
    for name, cost in costs.items():
        print(
            f"{name:>24}: {cost.rate:5.0f} a second ({cost.rate / first.rate:.2f} of the first), "
            f"{cost.cpu_seconds * 1e6:5.0f} µs of CPU ({cost.cpu_seconds / first.cpu_seconds:.2f} times)"
        )
    print()


async def main(rounds: int) -> None:
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        await seed(address := f"sqlite:///{folder}/tablehand.db", PLAYERS)

        async def seat(first_table: int, tables: int, game_file: Callable[[int], str]) -> Players:
            players = players_at(first_table, tables)
            await seed(address, players, game_file=game_file, first_id=1000 * first_table)
            return players

        in_starters = {"built in": Load(PLAYERS, CHECK)}
        for place, game in enumerate(starters(), 1):
            players = await seat(100 * place + 1, 100, partial(lambda text, _: text, TEXTS[game.id]))
            in_starters[game.id] = Load(players, {"skill": best_skill(game)})
        # A miss in this game marks XP, so its plain check needs a row of its own.
        moves = in_starters["2d6"]
        in_starters["2d6 with no misses"] = moves._replace(options={**moves.options, "modifier": 3})

        endless_counters = edited(TEXTS["successes"], {"1 + cool / 2": "10000", "8 + brawn / 2": "10000"})
        hardy = await seat(1001, 100, lambda _: endless_counters)
        changes = {
            "a check that spends Edge": Load(hardy, {"skill": "hack overdrive"}, expected="Edge"),
            "/damage of 2d6": Load(hardy, {"character": "Mika 1", "amount": "2d6"}, "damage", "Health", by_gm=True),
            "/heal of 1d4": Load(hardy, {"character": "Mika 1", "amount": "1d4"}, "heal", "Health"),
            "/track of 1d4 Edge": Load(hardy, {"name": "Edge", "change": "-1d4"}, "track", "Edge"),
            "/track of 1 Edge": Load(hardy, {"name": "Edge", "change": "-1"}, "track", "Edge"),
            "/bag add of 1 gold": Load(hardy, {"item": "1 gold"}, "bag add", "gold"),
        }

        in_own_games, options = await seat(2001, TABLES, own_game), {"skill": "stealth", "difficulty": "hard"}
        by_tables = {
            "100 tables' own games": Load(players_at(2001), options),
            f"{TABLES:,} tables' own games": Load(in_own_games, options),
        }

        guilds = {
            guild for loads in (in_starters, changes, by_tables) for kind in loads.values() for guild, _ in kind.players
        }
        async with StandIn(sorted(guilds), deadline=float("inf")) as discord, running(discord, Path(folder)) as bot:
            report(await measure(discord, bot, in_starters, rounds, 1000))
            report(await measure(discord, bot, changes, rounds, 1000))
            report(await measure(discord, bot, by_tables, rounds, 2000))
            print(f"with {TABLES:,} games in play: {bot.megabytes:.0f} MB")
            bot.require_no_complaints()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 5))
