"""Bringing a database up to this release."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import sqlite
from storage.database import Database
from storage.errors import Unusable
from storage.maintenance.backup import back_up

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent.with_name("migrations")
_MIGRATION_LOCK = 0x7AB1E


async def upgrade(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Migrate a database to the latest format, all or nothing. SQLite is backed up first."""
    formats = _known_formats(migrations)
    if database.file:
        sqlite.require_version()
        database.file.parent.mkdir(parents=True, exist_ok=True)
        sqlite.require_openable(database.file)
    async with database.read() as connection:
        found = await connection.run_sync(_stored_format, formats)
        if database.file:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        elif found is None:
            await _require_unicode(connection)
    if found == formats[-1]:
        return
    if found is None and database.file:
        log.info("The database is new. If you expected your data in it, check DATABASE_URL")
    copy = None
    if found and database.file:
        copy = await asyncio.to_thread(back_up, database.file, None, f"before-{formats[-1]}")
        log.info("Backed up the database to %s", copy)
    is_migrated = False
    try:
        async with database.maintenance_transaction() as connection:
            if not database.file:  # of several processes starting at once, one migrates and the rest wait
                await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            await connection.run_sync(_migrate, migrations, formats)
            is_migrated = True
    finally:
        if copy and not is_migrated:  # the database is as it was, and a host that restarts us would fill its disk
            copy.unlink()


async def require_upgraded(database: Database) -> None:
    """Refuse unless the database has this release's format. An earlier release may still be running on it."""
    if database.file and not database.file.exists():
        raise Unusable(f"There is no database at {database.file}.")
    formats = _known_formats(MIGRATIONS)
    async with database.read() as connection:
        if await connection.run_sync(_stored_format, formats) != formats[-1]:
            raise Unusable("This release has not used that database yet. Start the bot once, and then try again.")


async def _require_unicode(connection: AsyncConnection) -> None:
    """Refuse a PostgreSQL database whose encoding can't hold all text. SQL_ASCII stores any bytes, so it can."""
    encoding = await connection.scalar(select(func.current_setting("server_encoding")))
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise Unusable(f"That database's encoding is {encoding}. Create one with: createdb -E UTF8 -T template0 NAME")


def _known_formats(migrations: Path) -> list[str]:
    """Return the migrations' revisions, oldest first. Each is the start of its file's name."""
    return sorted(script.name.partition("_")[0] for script in migrations.glob("versions/[0-9]*.py"))


def _stored_format(connection: Connection, formats: Sequence[str]) -> str | None:
    """Return the database's format, or None if it is new. Raise if that is not one of `formats`."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if found and found not in formats:
        raise Unusable(
            f"This database (format {found}) was written by a newer Tablehand, and has been left untouched. "
            "Upgrade Tablehand, or restore a backup."
        )
    return found


def _migrate(connection: Connection, migrations: Path, formats: Sequence[str]) -> None:
    """Run the migrations, unless the database has reached the latest format meanwhile."""
    from storage.maintenance.migrating import run_migrations  # Alembic takes 9 MB, and few starts need it

    if _stored_format(connection, formats) != formats[-1]:
        run_migrations(connection, migrations)
        log.info("Migrated the database to format %s", formats[-1])
