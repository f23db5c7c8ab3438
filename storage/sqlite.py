"""SQLite's connections, its lock against a second bot, and its write-ahead log."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage.errors import Unavailable, Unusable

_BRIEFLY = 0.1
# With rare checkpoints, a page is copied once for many commits.
PRAGMAS = ("synchronous=FULL", "secure_delete=ON", "wal_autocheckpoint=5000")


def engine(url: URL, timeout: float, writes: bool, foreign_keys: bool = True) -> AsyncEngine:
    """Return an engine with one connection for writing, or else a few for reading."""
    made = create_async_engine(
        url,
        hide_parameters=True,
        pool_size=1 if writes else 4,
        max_overflow=0,
        pool_timeout=timeout,
        connect_args={"timeout": timeout},
        **({} if writes else {"isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True}),
    )

    @event.listens_for(made.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver's own transactions start too late, and lose updates
        cursor = connection.cursor()
        for pragma in (*PRAGMAS, f"foreign_keys={foreign_keys}"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    if writes:

        @event.listens_for(made.sync_engine, "begin")
        def begin(connection: Connection) -> None:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return made


def require_version() -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
        raise Unusable(
            f"Tablehand needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer Python or system, or set DATABASE_URL to a PostgreSQL address."
        )


def require_openable(file: Path) -> None:
    """Raise unless SQLite can open the file. When aiosqlite can't, its thread may print a traceback as we exit."""
    try:
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("SELECT count(*) FROM sqlite_master")
    except sqlite3.OperationalError as error:
        raise Unavailable(str(error)) from error
    except sqlite3.DatabaseError as error:
        raise Unusable(f"I can't read {file}: {error}. Check DATABASE_URL, or restore a backup.") from error


@contextmanager
def process_lock(file: Path) -> Iterator[None]:
    """Hold a lock against a second bot on this file. The system releases it however the process ends."""
    try:
        held = FileLock(f"{file.resolve()}-lock").acquire(blocking=False)
    except Timeout:
        raise Unusable(f"Another Tablehand is using {file}. Stop it first: SQLite serves one process.") from None
    with held:
        yield


def empty_log(file: Path) -> bool:
    """Try to empty the write-ahead log, and return whether that worked.

    Writers wait while this waits for readers, so it gives up almost at once.
    """
    try:
        with closing(sqlite3.connect(file, timeout=_BRIEFLY)) as connection:
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError:
        return False
    return not busy
