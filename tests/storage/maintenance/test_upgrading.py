import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from storage.database import Database, read_url
from storage.errors import Unusable
from storage.maintenance.upgrading import MIGRATIONS, upgrade
from storage.schema import metadata

NEXT_RELEASE = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("servers", sa.Column("added", sa.Integer))
    {then}
"""


@pytest.fixture
async def database(database_url):
    database = Database(database_url)
    await upgrade(database)
    async with database.write() as connection:
        await connection.exec_driver_sql("INSERT INTO servers (id, has_bot) VALUES (7, true)")
    yield database
    await database.close()


def next_release(tmp_path, then="pass"):
    folder = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    head = max(each.name[:4] for each in (folder / "versions").glob("*.py"))
    (folder / "versions" / "9999_next.py").write_text(NEXT_RELEASE.format(head=head, then=then))
    return folder


async def servers(database):
    async with database.read() as connection:
        return (await connection.exec_driver_sql("SELECT * FROM servers")).all()


async def test_the_migrations_build_the_schema(database):
    async with database.read() as connection:
        assert await connection.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), metadata)) == []


async def test_sqlite_is_backed_up_before_a_migration_and_only_then(database, tmp_path):
    if not database.file:
        pytest.skip("PostgreSQL has its own backups")
    await upgrade(database)
    assert list(tmp_path.glob("*before*")) == []
    await upgrade(database, next_release(tmp_path))
    [backup] = tmp_path.glob("*before-9999*.db")
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT * FROM servers").fetchall() == [(7, True, None, None)]
    assert await servers(database) == [(7, True, None, None, None)]


async def test_a_migration_that_fails_changes_nothing(database, tmp_path):
    with pytest.raises(ZeroDivisionError):
        await upgrade(database, next_release(tmp_path, then="1 / 0"))
    assert await servers(database) == [(7, True, None, None)]


async def test_a_database_newer_than_the_code_is_refused_untouched(database, tmp_path):
    await upgrade(database, next_release(tmp_path))
    await database.close()
    before = database.file and database.file.read_bytes()
    with pytest.raises(Unusable, match="newer Tablehand"):
        await upgrade(database)
    assert await servers(database) == [(7, True, None, None, None)]
    await database.close()
    assert before == (database.file and database.file.read_bytes())


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_the_addresses_that_hosts_hand_out(scheme):
    assert read_url(f"{scheme}://user:pass@host/name?sslmode=require").drivername == "postgresql+asyncpg"


@pytest.mark.parametrize(
    "address", ["tablehand.db", "sqlite://", "sqlite:///:memory:", "mysql://user:hunter2@host/name"]
)
def test_addresses_that_would_lose_data_or_cannot_work(address):
    with pytest.raises(Unusable) as raised:
        read_url(address)
    assert "hunter2" not in str(raised.value)
