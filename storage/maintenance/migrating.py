"""Running the migrations, with Alembic."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from storage.errors import Unusable


def run_migrations(connection: Connection, migrations: Path) -> None:
    """Apply each migration in this folder that the database has not had, within the connection's transaction."""
    config = Config()
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    config.attributes["connection"] = connection
    with _checked_by_hand(connection) if connection.dialect.name == "sqlite" else nullcontext():
        command.upgrade(config, "head")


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
