"""Upgrading release 1.0.0's database with a million journal rows in it, and being killed half-way."""

import hashlib
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.process import ROOT

_UPGRADE = """
import asyncio, logging, sys
from storage.database import Database
from storage.maintenance.upgrading import upgrade
async def main():
    logging.basicConfig(level=logging.INFO, format="%(message)s", stream=sys.stdout)
    database = Database(sys.argv[1])
    await upgrade(database)
    await database.close()
asyncio.run(main())
"""


def grown(folder: Path, rows: int) -> Path:
    """The released campaign, with its lines repeated."""
    file = Path(shutil.copy(ROOT / "tests/formats/1-campaign/tablehand.db", folder))
    columns = 'action_id, table_id, character_id, owner_id, former_owner_id, roll, "before", "after"'
    with closing(sqlite3.connect(file)) as old:
        old.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=4096; VACUUM")
        while (count := old.execute("SELECT count(*) FROM lines").fetchone()[0]) < rows:
            old.execute(f"INSERT INTO lines ({columns}) SELECT {columns} FROM lines LIMIT {rows - count}")
        old.commit()
    return file


def contents(file: Path) -> str:
    digest = hashlib.sha256()
    with closing(sqlite3.connect(file)) as database:
        for statement in database.iterdump():
            digest.update(statement.encode())
    return digest.hexdigest()


def upgrade(file: Path, kill_at: str | None = None) -> list[str]:
    """What it printed. It is killed once it prints `kill_at`."""
    command = [sys.executable, "-u", "-c", _UPGRADE, f"sqlite:///{file}"]
    printed = []
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            printed.append(line.strip())
            if kill_at and kill_at in line:
                process.kill()
    return printed


if __name__ == "__main__":
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as scratch:
        database_file = grown(Path(scratch), 1_000_000)
        megabytes, started = database_file.stat().st_size // 2**20, time.perf_counter()
        print(*upgrade(database_file)[-4:], sep="\n")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(f"{megabytes} MB upgraded in {time.perf_counter() - started:.0f} s, with {peak} MB of memory at most")
