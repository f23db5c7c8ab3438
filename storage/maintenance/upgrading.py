"""Bringing a database up to this release."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from storage import sqlite
from storage.database import Database
from storage.errors import Unusable
from storage.maintenance.backup import back_up

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent.with_name("migrations")
_MIGRATION_LOCK = 0x7AB1E


async def upgrade(database: Database, migrations: Path = MIGRATIONS) -> None:
    """Migrate a database to the latest format, all or nothing. SQLite is backed up first."""
    config = Config()
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)

    def revision(connection: Connection) -> str | None:
        found = MigrationContext.configure(connection).get_current_revision()
        if found and found not in {script.revision for script in scripts.walk_revisions()}:
            raise Unusable(
                f"This database (format {found}) was written by a newer Tablehand, and has been left untouched. "
                "Upgrade Tablehand, or restore a backup."
            )
        return found

    def migrate(connection: Connection) -> None:
        if revision(connection) != scripts.get_current_head():
            config.attributes["connection"] = connection
            with _checked_by_hand(connection) if database.file else nullcontext():
                command.upgrade(config, "head")
            log.info("Migrated the database to format %s", scripts.get_current_head())

    if database.file:
        sqlite.require_version()
        database.file.parent.mkdir(parents=True, exist_ok=True)
        sqlite.require_openable(database.file)
    async with database.read() as connection:
        found = await connection.run_sync(revision)
        if database.file:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    if found == scripts.get_current_head():
        return
    copy = None
    if found and database.file:
        copy = await asyncio.to_thread(back_up, database.file, None, f"before-{scripts.get_current_head()}")
        log.info("Backed up the database to %s", copy)
    is_migrated = False
    try:
        async with database.maintenance_transaction() as connection:
            if not database.file:  # of several processes starting at once, one migrates and the rest wait
                await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            await connection.run_sync(migrate)
            is_migrated = True
    finally:
        if copy and not is_migrated:  # the database is as it was, and a host that restarts us would fill its disk
            copy.unlink()


@contextmanager
def _checked_by_hand(connection: Connection) -> Iterator[None]:
    """Check foreign keys and keep id counters around a migration, since SQLite drops both in a rebuild."""
    execute = connection.exec_driver_sql
    has_counters = execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").first()
    counters = execute("SELECT seq, name FROM sqlite_sequence").all() if has_counters else []
    yield
    for counter in counters:
        execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", tuple(counter))
    if orphan := execute("PRAGMA foreign_key_check").first():
        raise Unusable(
            f"Upgrading would leave rows in {orphan.table} without their {orphan.parent}, so the database has been "
            "left untouched. Go back to the release that you had, and report this."
        )
