"""/check with 50 in flight: ours, the floor and the usual bot, taking turns in one run. Then memory over a long run."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.players import CHECK, GUILDS, PLAYERS
from benchmarks.process import ROOT, Bot, Timing, load, running
from benchmarks.seeding import seed
from benchmarks.stand_in import Exchange, StandIn

BOTS = {
    "floor": "benchmarks.floor_bot",
    "tuned": "benchmarks.tuned_floor_bot",
    "usual": "benchmarks.usual_bot",
    "ours": "bot",
}
ROUNDS, CHECKS = 7, 3000
LONG_RUN, READINGS = 100_000, 10


async def check(discord: StandIn, number: int) -> Exchange:
    return await discord.send("check", CHECK, *PLAYERS[number % len(PLAYERS)])


async def mixed(discord: StandIn, number: int) -> Exchange:
    """Send one of a mix: of every ten, seven checks, an autocomplete, a log and a change to a sheet."""
    guild, user = PLAYERS[number // 10 % len(PLAYERS)]
    match number % 10:
        case 0:
            return await discord.send("check", {"skill": f"to{number}"}, guild, user, focused="skill")
        case 1:
            return await discord.send("log", {}, guild, user)
        case 2:
            return await discord.send("character rename", {"name": f"Mika {number}"}, guild, user)
    return await discord.send("check", CHECK, guild, user)


async def compare(bots: dict[str, tuple[StandIn, Bot]]) -> None:
    timings: dict[str, list[Timing]] = {name: [] for name in bots}
    for _ in range(ROUNDS + 1):
        for name, (discord, _bot) in bots.items():
            timings[name].append(await load(discord, partial(check, discord), CHECKS, "Rolled"))
    figures = {}
    for name, (_warm_up, *rounds) in timings.items():
        rates = [timing.rate for timing in rounds]
        figures[name] = rate, p99, megabytes = (
            median(rates),
            median(timing.percentile(0.99) for timing in rounds),
            bots[name][1].megabytes,
        )
        spread = f"{min(rates):.0f}–{max(rates):.0f}"
        worst = max(max(timing.latencies) for timing in rounds)
        print(f"{name:6} {rate:6.0f} a second ({spread})  {megabytes:4.0f} MB", end="  ")
        print(f"p99 {p99 * 1000:5.0f} ms  worst {worst * 1000:5.0f} ms")
    rate_ratio, p99_ratio, memory_ratio = (
        our_figure / usual for our_figure, usual in zip(figures["ours"], figures["usual"], strict=True)
    )
    print(f"ours / usual: rate {rate_ratio:.2f}, p99 {p99_ratio:.2f}, memory {memory_ratio:.2f}")
    for name in ("floor", "tuned"):
        print(f"ours / {name}: rate {figures['ours'][0] / figures[name][0]:.2f}")


async def main() -> None:
    # Beside the checkout, since the temporary folder may be in memory, where a commit costs nothing.
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as folder:
        await seed(f"sqlite:///{folder}/tablehand.db", PLAYERS)
        async with AsyncExitStack() as stack:
            bots = {}
            for name, module in BOTS.items():
                # Late answers are timed, not rejected as Discord would.
                discord = await stack.enter_async_context(StandIn(GUILDS, deadline=float("inf")))
                bots[name] = discord, await stack.enter_async_context(running(discord, Path(folder), module=module))
            await compare(bots)
            discord, our_bot = bots["ours"]
            readings, size = [], LONG_RUN // READINGS
            for done in range(0, LONG_RUN, size):
                await load(discord, lambda number, done=done: mixed(discord, done + number), size, "")  # type: ignore[misc]
                readings.append(f"{our_bot.megabytes:.0f}")
            print(f"ours, MB after each {size:,} of {LONG_RUN:,} mixed interactions: {' '.join(readings)}")
            if "WARNING" in our_bot.log or "ERROR" in our_bot.log:
                raise RuntimeError(our_bot.log)


if __name__ == "__main__":
    asyncio.run(main())
