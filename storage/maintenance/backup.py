"""Consistent copies of a SQLite database, taken while it is in use."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from storage.errors import Unusable


def back_up(source: Path, target: Path | None = None, label: str = "backup") -> Path:
    """Copies to `target`, which may be a folder, or else beside the source. It never overwrites."""
    if not source.is_file():
        raise Unusable(f"There is no database at {source}. Run this where the bot runs, or set DATABASE_URL.")
    if target is None or target.is_dir():
        stem = (target or source.parent) / f"{source.stem}-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.db") for n in count(1))  # a quick restart may come that second
        target = next(each for each in names if not each.exists())
    if target.exists():
        raise Unusable(f"{target} already exists. Pick another name.")
    # A copy that is cut short must not look like a backup.
    partial = target.with_name(f"{target.name}.partial")
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(partial)) as copy:
            live.backup(copy)
    except sqlite3.Error as error:
        partial.unlink(missing_ok=True)
        raise Unusable(f"The backup to {target} failed: {error}.") from None
    return partial.rename(target)
