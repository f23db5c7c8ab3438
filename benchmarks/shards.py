"""Two and then four processes on one PostgreSQL, each with its own shard: the database's work for each interaction.

Usage: python -m benchmarks.shards [the address of a server on this machine; by default, TEST_POSTGRES_URL]

Each process has only two tables, so that few commands share a query or a commit, as at the pace of real play.
"""

import asyncio
import os
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import make_url

from benchmarks.evening import seated
from benchmarks.players import GUILDS
from benchmarks.process import ROOT, running
from benchmarks.scenes import Scene, TableKind
from benchmarks.seeding import new_database
from benchmarks.tables import StandInWithFiles, Table
from storage.database import Database

PROCESSES, TABLES_EACH, REPEATS = (2, 4), 2, 3


class Meter:
    """A proxy that counts the statements that bots send to PostgreSQL. Pings, BEGIN and COMMIT count too."""

    def __init__(self, port: int) -> None:
        self.port, self.counts = port, Counter[str]()

    async def serve(self, asked: asyncio.StreamReader, answer: asyncio.StreamWriter) -> None:
        answered, ask = await asyncio.open_connection("127.0.0.1", self.port)
        answering, in_block = asyncio.create_task(self._pass_on(answered, answer)), False
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            ask.write((size := await asked.readexactly(4)) + await asked.readexactly(int.from_bytes(size) - 4))
            while head := await asked.readexactly(5):
                ask.write(head + (body := await asked.readexactly(int.from_bytes(head[1:]) - 4)))
                if head[:1] in b"QE":  # a simple query, or the running of a prepared one
                    word = body.partition(b";")[0].split()[0] if head[:1] == b"Q" else b""
                    self.counts.update(statements=1, transactions=int(not in_block), commits=int(word == b"COMMIT"))
                    in_block = word == b"BEGIN" or (in_block and word not in (b"COMMIT", b"ROLLBACK"))
        answering.cancel()
        ask.close()
        answer.close()

    async def _pass_on(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError):
            while data := await source.read(2**16):
                sink.write(data)


def _status(pid: object) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


async def _postmaster(server: str) -> str:
    database = Database(server)
    async with database.read() as connection:
        parent = _status((await connection.exec_driver_sql("SELECT pg_backend_pid()")).scalar())[1]
    await database.close()
    return parent


def _cpu_seconds(postmaster: str) -> float:
    """Return the CPU time of all the server's processes, including those that have ended."""
    ticks = 0
    for pid in (postmaster, *Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split()):
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, _status(pid)[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


async def only_checks(table: Table, skill: str) -> None:
    for player in table.players * 5:
        await table.use(player, "check", "", skill=skill)


async def _repeat(scene: Scene, table: Table, table_kind: TableKind) -> None:
    for _ in range(REPEATS):
        await scene(table, table_kind.skill)


async def _report(
    name: str,
    play: Callable[[Table, TableKind], Awaitable[None]],
    tables: Sequence[tuple[Table, TableKind]],
    meter: Meter,
    postmaster: str,
) -> None:
    meter.counts.clear()
    for table, _ in tables:
        table.played.clear()
    started, cpu = time.perf_counter(), _cpu_seconds(postmaster)
    await asyncio.gather(*(play(*seated_table) for seated_table in tables))
    seconds = time.perf_counter() - started
    await asyncio.sleep(0.3)  # for what follows the last replies
    cpu, total = _cpu_seconds(postmaster) - cpu, sum(len(table.played) for table, _ in tables)
    counts = "  ".join(f"{number / total:4.1f} {what}" for what, number in meter.counts.items())
    print(f"  {name:18} {total:5} at {total / seconds:3.0f} a second: {counts}  {1000 * cpu / total:5.2f} ms of CPU")


async def _measure(server: str, processes: int) -> None:
    url, postmaster = make_url(await new_database(server, f"shards_{processes}")), await _postmaster(server)
    meter = Meter(url.port or 5432)
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=ROOT, prefix=".benchmark-")))
        metered = await stack.enter_async_context(await asyncio.start_server(meter.serve, "127.0.0.1", 0))
        url = url.set(host="127.0.0.1", port=metered.sockets[0].getsockname()[1], query={"sslmode": "disable"})
        settings = {"DATABASE_URL": url.render_as_string(hide_password=False), "SHARD_COUNT": str(processes)}
        discord = await stack.enter_async_context(StandInWithFiles(GUILDS[: processes * TABLES_EACH], processes))
        for shard in range(processes):
            bot = await stack.enter_async_context(running(discord, folder, shard, SHARD_IDS=str(shard), **settings))
            stack.callback(bot.require_no_complaints)
        tables = await seated(discord)
        await asyncio.gather(*(table_kind.evening(table, 1) for table, table_kind in tables))  # to warm up
        print(f"{processes} processes and {len(tables)} tables. For each interaction:", flush=True)
        for scene in (only_checks, *tables[0][1].scenes):
            await _report(scene.__name__.replace("_", " "), partial(_repeat, scene), tables, meter, postmaster)
        await _report(
            "whole evenings", lambda table, table_kind: table_kind.evening(table, REPEATS), tables, meter, postmaster
        )


async def main(server: str) -> None:
    for processes in PROCESSES:
        await _measure(server, processes)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if sys.argv[1:] else os.environ["TEST_POSTGRES_URL"]))
