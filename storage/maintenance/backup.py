"""Making one consistent copy of a SQLite database while it is in use."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

from storage import sqlite
from storage.errors import Damaged, Unusable

PARTIAL_SUFFIX = ".partial"
_PAGES_PER_STEP = 1024
_STATEMENT_STEPS_PER_CHECK = 1_000_000
_BYTES_LEFT_FOR_PLAY = 64 * 2**20


def back_up(source: Path, target: Path | None = None, label: str = "backup", cancel: Event | None = None) -> Path:
    """Copy the database, check the copy, and return its path. Nothing is ever overwritten.

    Args:
        source: The live database.
        target: A new file, or a folder. By default, the database's own folder.
        label: Goes in the file's name, with the time, unless `target` names the file.
        cancel: Another thread can set this to abandon the copy.
    """
    if not source.is_file() or source.stat().st_size == 0:
        raise Unusable(f"There is no database at {source}. Run this where the bot runs, or set DATABASE_URL.")
    if target is None or target.is_dir():
        stem = f"{source.stem}-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        target = _unused_path(target or source.parent, stem)
    if target.resolve() in (Path(f"{source.resolve()}-{suffix}") for suffix in ("wal", "shm", "journal", "copied")):
        raise Unusable(f"{target} is a name that the database needs for itself. Pick another name.")
    if target.exists():
        raise Unusable(f"{target} already exists. Pick another name.")

    # A copy that is cut short must not look like a backup.
    partial = target.with_name(target.name + PARTIAL_SUFFIX)
    try:
        partial.unlink(missing_ok=True)
        _copy(source, partial, cancel or Event())
        return partial.rename(target)  # only once it is closed, as Windows requires
    except (sqlite3.Error, OSError, Damaged) as error:
        with suppress(OSError):
            partial.unlink()
        reason = Damaged(str(error)) if sqlite.reports_damage(error) else error
        raise Unusable(f"I can't back up {source} to {target}: {reason}.") from None


def _unused_path(folder: Path, stem: str) -> Path:
    """Return a path for a .db file with this stem, numbered if need be so that it does not exist yet."""
    path, number = folder / f"{stem}.db", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.db"
    return path


def _copy(source: Path, target: Path, cancel: Event) -> None:
    """Copy a snapshot of a live SQLite database to a new file, and check the copy. Setting `cancel` stops it."""
    with closing(sqlite3.connect(source)) as live:
        # One read transaction pins a snapshot. Without it, every commit would restart the copy.
        live.execute("BEGIN")
        [(size,)] = live.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        _require_space(source, target, size)

        with target.open("xb") as file, closing(sqlite3.connect(target)) as copy:

            def after_step(*_: int) -> None:
                if cancel.is_set():
                    raise InterruptedError("it was cancelled")
                os.fsync(file.fileno())  # one large flush at the end would hold up the bot's own commits

            copy.execute("PRAGMA journal_mode=OFF")
            live.backup(copy, pages=_PAGES_PER_STEP, progress=after_step)
            live.rollback()
            _finish(copy, cancel)


def _require_space(source: Path, target: Path, size: int) -> None:
    """Raise unless the copy fits, and leaves room on the database's own disk for play to go on."""
    shares_disk = source.stat().st_dev == target.parent.stat().st_dev
    needed = size + _BYTES_LEFT_FOR_PLAY if shares_disk else size
    free = shutil.disk_usage(target.parent).free
    if free < needed:
        raise OSError(f"it needs {needed / 2**20:,.0f} MB of free disk space, and there is {free / 2**20:,.0f} MB")


def _finish(copy: sqlite3.Connection, cancel: Event) -> None:
    """Make the copy a single file with no write-ahead log, and raise if it is damaged.

    Checking the copy takes no lock on the live database. `sqlite.require_own_log` knows a backup by its journal mode.
    """
    copy.set_progress_handler(cancel.is_set, _STATEMENT_STEPS_PER_CHECK)
    copy.execute("PRAGMA journal_mode=DELETE")
    if not sqlite.is_sound(copy):
        raise Damaged("its copy failed SQLite's integrity check")
