"""Copying a SQLite installation into PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import func, insert, select, text

from storage.database import Database
from storage.errors import CopyFailed, Damaged, Unavailable, Unusable
from storage.maintenance.upgrading import upgrade
from storage.schema import metadata

_ROWS_AT_ONCE = 5000


async def copy_to_postgres(source: Database, target: Database, progress: Callable[[str, int, int], None]) -> None:
    """Copy a SQLite database into an empty PostgreSQL one, all or nothing.

    `progress` is told a table's name, the rows copied and the rows in all.
    """
    if not source.file or not source.file.is_file():
        raise Unusable("DATABASE_URL must name the existing SQLite file.")
    if target.file:
        raise Unusable("The address after copy-to-postgres must be PostgreSQL's (postgres://…).")
    await upgrade(source)
    with _advising("Check the address after copy-to-postgres, and that you have created that database."):
        await upgrade(target)
    with _advising("The SQLite file still holds everything, so you can try again."):
        await _copy_rows(source, target, progress)
    _marker(source.file).write_text(f"{source.file.name} has been copied to PostgreSQL.\n", encoding="utf-8")


def require_not_copied(file: Path) -> None:
    """Raise if this SQLite file has been copied to PostgreSQL, since play would otherwise be split between the two."""
    if _marker(file).exists():
        raise Unusable(
            f"{file} has been copied to PostgreSQL, so set DATABASE_URL to that address. "
            f"To go back to SQLite, without anything that was played since the copy, delete {_marker(file)}."
        )


def _marker(file: Path) -> Path:
    """Return the path of the file that marks a SQLite database as having been copied to PostgreSQL."""
    return Path(f"{file.resolve()}-copied")


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    """Raise an outage as CopyFailed, with this advice."""
    try:
        yield
    except Damaged:
        raise
    except Unavailable as error:
        raise CopyFailed(f"I can't copy to PostgreSQL: {error}. {advice}") from error


async def _copy_rows(source: Database, target: Database, progress: Callable[[str, int, int], None]) -> None:
    """Copy every row and id counter from SQLite to PostgreSQL in one transaction. Refuse a target that has data."""
    # Holding the source's write lock keeps the copy consistent.
    async with source.write() as old, target.maintenance_transaction() as new:
        for table in metadata.sorted_tables:
            if (await new.execute(select(table).limit(1))).first():
                raise Unusable("That PostgreSQL database already holds Tablehand data. Copy into an empty one.")
        for table in metadata.sorted_tables:
            copied, total = 0, (await old.execute(select(func.count()).select_from(table))).scalar_one()
            async for rows in (await old.stream(select(table))).mappings().partitions(_ROWS_AT_ONCE):
                await new.execute(insert(table), [dict(row) for row in rows])
                copied += len(rows)
                progress(table.name, copied, total)
        # Go on from SQLite's counters, not from the highest id left, so that no id is ever used twice.
        for name, last in await old.execute(text("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")):
            await new.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), last)))
