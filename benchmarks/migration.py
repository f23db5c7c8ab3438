"""Upgrading each release's database with a million journal rows in it, and being killed half-way."""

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
    """Return a copy of release 1.0.0's campaign, with its lines repeated."""
    file = Path(shutil.copy(ROOT / "tests/formats/1-campaign/tablehand.db", folder))
    columns = 'action_id, table_id, character_id, owner_id, former_owner_id, roll, "before", "after"'
    with closing(sqlite3.connect(file)) as old:
        old.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=4096; VACUUM")
        while (count := old.execute("SELECT count(*) FROM lines").fetchone()[0]) < rows:
            old.execute(f"INSERT INTO lines ({columns}) SELECT {columns} FROM lines LIMIT {rows - count}")
        old.commit()
    return file


def grown_from_format_2(folder: Path, rows: int) -> Path:
    """Return a copy of release 2.0.0's campaign, with its actions and all their rows repeated."""
    file = Path(shutil.copy(ROOT / "tests/formats/2-campaign/tablehand.db", folder))
    with closing(sqlite3.connect(file)) as old:
        step = 2**42  # doubling it gives every copy an id of its own
        while old.execute("SELECT count(*) FROM lines").fetchone()[0] < rows:
            _repeat(old, "actions", id=f"id + {step}")
            _repeat(old, "lines", id="NULL", action_id=f"action_id + {step}")
            _repeat(old, "reveals", action_id=f"action_id + {step}")
            _repeat(old, "blows", attack_id=f"attack_id + {step}", action_id=f"action_id + {step}", stage="'over'")
            step *= 2
        old.commit()
    return file


def _repeat(database: sqlite3.Connection, table: str, **changed: str) -> None:
    columns = [changed.get(column[1], column[1]) for column in database.execute(f"PRAGMA table_info({table})")]
    database.execute(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM {table}")


def contents(file: Path) -> str:
    digest = hashlib.sha256()
    with closing(sqlite3.connect(file)) as database:
        for statement in database.iterdump():
            digest.update(statement.encode())
    return digest.hexdigest()


def upgrade(file: Path, kill_at: str | None = None) -> list[str]:
    """Run the upgrade in a process, and return what it printed. It is killed once it prints `kill_at`."""
    command = [sys.executable, "-u", "-c", _UPGRADE, f"sqlite:///{file}"]
    printed = []
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            printed.append(line.strip())
            if kill_at and kill_at in line:
                process.kill()
    return printed


if __name__ == "__main__":
    for release, grow in (("2.0.0", grown_from_format_2), ("1.0.0", grown)):
        with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as scratch:
            database_file = grow(Path(scratch), 1_000_000)
            megabytes, started = database_file.stat().st_size // 2**20, time.perf_counter()
            last_printed = upgrade(database_file)[-1]
            seconds = time.perf_counter() - started
        print(f"From {release}: {megabytes} MB in {seconds:.0f} s. {last_printed}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")
