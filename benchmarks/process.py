"""Starting a bot as a real process, and putting load on it."""

import asyncio
import os
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.stand_in import TOKEN, Exchange, StandIn

ROOT = Path(__file__).parent.parent
IN_FLIGHT = 50


@dataclass
class Bot:
    """A bot's process, and what it has printed."""

    process: asyncio.subprocess.Process
    output: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._reading = asyncio.create_task(self._read())

    async def _read(self) -> None:
        assert self.process.stdout is not None
        async for line in self.process.stdout:
            self.output.append(line.decode())

    @property
    def log(self) -> str:
        return "".join(self.output)

    @property
    def megabytes(self) -> float:
        """Resident memory. This needs Linux."""
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    @property
    def cpu_seconds(self) -> float:
        """The CPU time of all its threads. This needs Linux."""
        status = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(status[11]) + int(status[12])) / os.sysconf("SC_CLK_TCK")

    def require_no_complaints(self) -> None:
        if "WARNING" in self.log or "ERROR" in self.log:
            raise RuntimeError(self.log)

    async def exit_status(self) -> int:
        await self._reading
        return await self.process.wait()


async def launch(
    discord: StandIn, folder: Path, *arguments: str, module: str = "bot", python: str | None = None, **settings: str
) -> Bot:
    """Start a bot's process. With `python` it is the Tablehand that is installed there, and otherwise this checkout."""
    defaults = {
        "DISCORD_TOKEN": TOKEN,
        "COMMANDS_PER_MINUTE": "0",
        "BACKUP_DAYS": "0",
        "DATABASE_URL": "",
        "SHARD_COUNT": "",
        "SHARD_IDS": "",
    }
    environment = {**os.environ, **defaults, "PYTHONPATH": "" if python else str(ROOT), **settings}
    command = (
        python or sys.executable,
        "-P",
        str(ROOT / "benchmarks/launch.py"),
        str(discord.port),
        module,
        *arguments,
    )
    pipe, merged = asyncio.subprocess.PIPE, asyncio.subprocess.STDOUT
    return Bot(await asyncio.create_subprocess_exec(*command, cwd=folder, env=environment, stdout=pipe, stderr=merged))


@asynccontextmanager
async def running(
    discord: StandIn, folder: Path, shard: int = 0, module: str = "bot", python: str | None = None, **settings: str
) -> AsyncIterator[Bot]:
    """Start a bot, yield it once it has connected, and stop it afterwards."""
    discord.shards[shard].connected.clear()
    bot = await launch(discord, folder, module=module, python=python, **settings)
    try:
        waits = [asyncio.create_task(discord.shards[shard].connected.wait()), asyncio.create_task(bot.process.wait())]
        await asyncio.wait(waits, timeout=120, return_when=asyncio.FIRST_COMPLETED)
        for wait in waits:
            wait.cancel()
        if not discord.shards[shard].connected.is_set():
            raise RuntimeError(f"The bot did not connect:\n{bot.log}")
        yield bot
    finally:
        if bot.process.returncode is None:
            bot.process.terminate()
        await bot.exit_status()


@dataclass(frozen=True)
class Timing:
    """How long a run took, and how long each of its interactions waited."""

    seconds: float
    latencies: list[float]

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def percentile(self, fraction: float) -> float:
        return sorted(self.latencies)[int(fraction * len(self.latencies))]


async def load(discord: StandIn, send: Callable[[int], Awaitable[Exchange]], total: int, expected: str) -> Timing:
    """Send `total` interactions, IN_FLIGHT at a time, and time them. Each answer must hold the expected text."""
    numbers, latencies, answered = iter(range(total)), [], deque[str]()

    async def one_after_another() -> None:
        for number in numbers:
            exchange = await (await send(number)).answer()
            if expected not in exchange.text:
                raise RuntimeError(f"Expected {expected!r}, and got {exchange.text}")
            latencies.append(exchange.seconds)
            answered.append(exchange.payload["token"])
            if len(answered) > 20 * IN_FLIGHT:  # not at once, since a follow-up may be on its way
                del discord.exchanges[answered.popleft()]

    started = time.perf_counter()
    await asyncio.gather(*(one_after_another() for _ in range(IN_FLIGHT)))
    return Timing(time.perf_counter() - started, latencies)
