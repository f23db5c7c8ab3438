"""What is peculiar to SQLite: its connections, its one process and its write-ahead log."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage.errors import Unusable

_BRIEFLY = 0.1
_FIRST_ROWS = 50
# With rare checkpoints, a page is copied once for many commits.
PRAGMAS = ("synchronous=FULL", "secure_delete=ON", "wal_autocheckpoint=5000")


def engine(url: URL, patience: float, writes: bool, foreign_keys: bool = True) -> AsyncEngine:
    made = create_async_engine(
        url,
        hide_parameters=True,
        pool_size=1 if writes else 4,
        max_overflow=0,
        pool_timeout=patience,
        connect_args={"timeout": patience},
        **({} if writes else {"isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True}),
    )

    @event.listens_for(made.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver's own transactions start too late, and lose updates
        cursor = connection.cursor()
        for pragma in (*PRAGMAS, f"foreign_keys={foreign_keys}"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()
        connection.driver_connection.cursor = partial(_OneHopCursor, connection.driver_connection)

    if writes:

        @event.listens_for(made.sync_engine, "begin")
        def begin(connection: Connection) -> None:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return made


class _OneHopCursor:
    """aiosqlite's own goes to its thread four times for a query, which costs more than most queries do."""

    description, rowcount, lastrowid = None, -1, None

    def __init__(self, connection: Any) -> None:
        self._connection, self._rows, self._rest = connection, deque[Any](), None

    def _run(self, method: str, *arguments: object) -> None:
        cursor = getattr(self._connection._conn, method)(*arguments)
        self._rows.extend(cursor.fetchmany(_FIRST_ROWS))
        self.description, self.rowcount, self.lastrowid = cursor.description, cursor.rowcount, cursor.lastrowid
        self._rest = cursor if len(self._rows) == _FIRST_ROWS else cursor.close()

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, *arguments: object) -> None:
        await self._connection._execute(self._run, "execute", *arguments)

    async def executemany(self, *arguments: object) -> None:
        await self._connection._execute(self._run, "executemany", *arguments)

    async def fetchmany(self, size: int) -> list[Any]:
        if self._rest and len(self._rows) < size:
            self._rows.extend(await self._connection._execute(self._rest.fetchmany, size - len(self._rows)))
        return [self._rows.popleft() for _ in range(min(size, len(self._rows)))]

    async def fetchall(self) -> list[Any]:
        rows, self._rest = await self.fetchmany(2**30), None
        return rows

    async def close(self) -> None:
        if self._rest:
            await self._connection._execute(self._rest.close)


def require_version() -> None:
    if sqlite3.sqlite_version_info < (3, 35):  # for RETURNING
        raise Unusable(
            f"Tablehand needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer Python or system, or set DATABASE_URL to a PostgreSQL address."
        )


@contextmanager
def only_process(file: Path) -> Iterator[None]:
    """The system lets go of the lock however the process ends."""
    try:
        held = FileLock(f"{file.resolve()}-lock").acquire(blocking=False)
    except Timeout:
        raise Unusable(f"Another Tablehand is using {file}. Stop it first: SQLite serves one process.") from None
    with held:
        yield


def empty_log(file: Path) -> bool:
    """Whether it could. Writers wait while this waits for readers, so it gives up almost at once."""
    try:
        with closing(sqlite3.connect(file, timeout=_BRIEFLY)) as connection:
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError:
        return False
    return not busy
