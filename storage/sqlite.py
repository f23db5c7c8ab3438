"""SQLite's connections, its lock against a second bot, and its write-ahead log."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage.errors import Unavailable, Unusable

_BRIEFLY = 0.1
_FORMAT_VERSIONS = slice(18, 20)  # in the file's header
_WAL_FORMAT = b"\x02\x02"
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # the size of a page, and the salt of the frames that count
_FRAME_HEADER = struct.Struct(">4xI8s8x")  # the database's pages if this frame commits, and its salt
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
    """Raise Unusable if this Python's SQLite is older than 3.35."""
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


def reports_damage(error: BaseException) -> bool:
    """Return whether this is SQLite's error for a corrupt file."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_sound(connection: sqlite3.Connection) -> bool:
    """Read the whole database, and return whether it is undamaged."""
    try:
        # quick_check would not compare the indexes with the rows.
        return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if reports_damage(error):
            return False
        raise


def require_own_log(file: Path) -> None:
    """Raise if the write-ahead log beside the file was left by another database. Neither is changed.

    SQLite replays any log that it finds into a restored backup, and deletes one whose database is missing.
    Call this before the process connects, because closing the file drops the process's locks on it.
    """
    file = file.resolve()
    log = file.with_name(f"{file.name}-wal")
    if not log.is_file() or log.stat().st_size == 0:
        return
    move_log = f"move {log.name} and {file.name}-shm to another folder, and try again"
    if not file.is_file() or file.stat().st_size == 0:
        raise Unusable(
            f"{file} is missing or empty, but {log.name} is there and may hold its latest changes. "
            f"If you moved the database, put it back. To restore a backup or start afresh, {move_log}."
        )
    if not _fits_log(file, log):
        raise Unusable(
            f"{file} does not match the {log.name} beside it, so I have changed neither. If you have just restored "
            f"a backup, that log is the old database's and would damage it: {move_log}. "
            "Otherwise the database is damaged, so restore a backup, as docs/hosting.md describes."
        )


def _fits_log(file: Path, log: Path) -> bool:
    """Return whether the log can be this file's own."""
    with file.open("rb") as opened:
        if opened.read(_FORMAT_VERSIONS.stop)[_FORMAT_VERSIONS] != _WAL_FORMAT:
            return False  # our backups are not in WAL mode, and such a file never writes a log
    status = file.stat()
    if max(status.st_mtime, status.st_ctime) <= log.stat().st_mtime:
        return True
    # A checkpoint came last, or a copy in WAL mode was put here, such as a backup by release 2.0.0.
    fewest_pages = min(_committed_sizes(log), default=0)
    try:
        # A read-only connection sees the log's changes without applying them.
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as connection:
            [(pages,)] = connection.execute("PRAGMA page_count")
            return pages >= fewest_pages and is_sound(connection)
    except sqlite3.DatabaseError as error:
        if reports_damage(error):
            return False
        raise Unavailable(str(error)) from error


def _committed_sizes(log: Path) -> Iterator[int]:
    """Yield how many pages the log's database had after each commit in it."""
    with log.open("rb") as opened, suppress(struct.error):  # raised at the end of the file
        page_size, log_salt = _LOG_HEADER.unpack(opened.read(_LOG_HEADER.size))
        while True:
            pages, salt = _FRAME_HEADER.unpack(opened.read(_FRAME_HEADER.size))
            is_whole = len(opened.read(page_size)) == page_size  # a power cut can tear the last frame
            if salt != log_salt or not is_whole:
                return
            if pages:
                yield pages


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
