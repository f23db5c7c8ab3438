"""The same table's commands on a small database and on a large one, taking turns in one run."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.payloads import Json
from benchmarks.players import CHECK, GUILDS
from benchmarks.process import ROOT, running
from benchmarks.seeding import seed
from benchmarks.stand_in import StandIn

SERVERS = {"small": len(GUILDS), "large": 20_000}  # of five characters, each with nine rolls and its arrival
TRIES = 300

# A command, its options, the option being typed if it is an autocomplete, and what the answer must hold.
STEPS: dict[str, tuple[str, Json, str | None, str]] = {
    "/check": ("check", CHECK, None, "Rolled"),
    "autocomplete": ("check", {"skill": "lock"}, "skill", "Touchy Stuff"),
    "/log": ("log", {}, None, "Touchy Stuff"),
    "/character rename": ("character rename", {"name": "Renamed"}, None, "Renamed"),
    "/undo": ("undo", {}, None, "Undone"),
    "/luck": ("luck", {"table": True}, None, "passed"),
}


async def main() -> None:
    times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=ROOT, prefix=".benchmark-")))
        stand_ins = {}
        for size, servers in SERVERS.items():
            players = [
                (number << 22, (number << 22) + seat) for number in range(1, servers + 1) for seat in range(1, 6)
            ]
            print(
                f"Filling the {size} database: {len(players):,} characters, {10 * len(players):,} journal rows",
                flush=True,
            )
            await seed(address := f"sqlite:///{folder}/{size}.db", players, rolls_each=9)
            stand_ins[size] = await stack.enter_async_context(StandIn(sorted({guild for guild, _ in players})))
            await stack.enter_async_context(running(stand_ins[size], folder, DATABASE_URL=address))
        await asyncio.sleep(15)  # until the servers have loaded, and the first sweep is over
        for attempt in range(TRIES):
            for name, (command, options, focused, expected) in STEPS.items():
                for size, discord in stand_ins.items():
                    guild = discord.guild_ids[attempt % len(GUILDS) * SERVERS[size] // len(GUILDS)]
                    exchange = await (await discord.send(command, options, guild, guild + 1, focused=focused)).answer()
                    if expected not in exchange.text:
                        raise RuntimeError(f"{name} answered {exchange.text}")
                    times[name, size].append(exchange.seconds)
    for name in STEPS:
        small, large = (1000 * median(times[name, size]) for size in SERVERS)
        print(f"{name:18} small {small:5.1f} ms  large {large:5.1f} ms  ratio {large / small:.2f}")


if __name__ == "__main__":
    asyncio.run(main())
