import asyncio
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from benchmarks.process import ROOT
from benchmarks.seeding import seed
from storage import database as connections
from storage.database import Database
from storage.errors import Unusable
from storage.maintenance.upgrading import MIGRATIONS, upgrade
from storage.schema import metadata

NEXT_RELEASE = """
import os

import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    op.add_column("servers", sa.Column("added", sa.Integer))
    {then}
"""
REBUILD = """
    with op.batch_alter_table("tables", recreate="always", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.add_column(sa.Column("added", sa.Integer))
    """
UPGRADE = """
import asyncio, pathlib, sys
from storage.database import Database
from storage.maintenance.upgrading import upgrade
asyncio.run(upgrade(Database(sys.argv[1]), pathlib.Path(sys.argv[2])))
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
    head = max(path.name[:4] for path in (folder / "versions").glob("*.py"))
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
        assert copy.execute("SELECT * FROM servers").fetchall() == [(7, True, None, None, 0)]
    assert await servers(database) == [(7, True, None, None, 0, None)]


async def test_a_migration_that_fails_changes_nothing(database, tmp_path):
    with pytest.raises(ZeroDivisionError):
        await upgrade(database, next_release(tmp_path, then="1 / 0"))
    assert await servers(database) == [(7, True, None, None, 0)]
    assert not list(tmp_path.glob("*before-9999*.db")), "a host that restarts the bot would fill its disk with copies"


async def test_a_database_newer_than_the_code_is_refused_untouched(database, tmp_path):
    await upgrade(database, next_release(tmp_path))
    await database.close()
    before = database.file and database.file.read_bytes()
    with pytest.raises(Unusable, match="newer Tablehand"):
        await upgrade(database)
    assert await servers(database) == [(7, True, None, None, 0, None)]
    await database.close()
    assert before == (database.file and database.file.read_bytes())


@pytest.fixture
async def played(sqlite_url):
    await seed(sqlite_url, [(1, 2), (3, 4)], rolls_each=2)
    database = Database(sqlite_url)
    yield database
    await database.close()


def dump(database):
    with closing(sqlite3.connect(database.file)) as connection:
        return list(connection.iterdump())


async def counts(database):
    async with database.read() as connection:
        return {
            name: (await connection.exec_driver_sql(f"SELECT count(*) FROM {name}")).scalar()
            for name in metadata.tables
        }


async def test_rebuilding_a_table_loses_no_row_and_no_counter_and_cascades_work_afterwards(played, tmp_path):
    async with played.write() as connection:
        await connection.exec_driver_sql("DELETE FROM servers WHERE id = 3")
    before = await counts(played)
    await upgrade(played, next_release(tmp_path, then=REBUILD))
    assert (await counts(played), before["characters"]) == (before, 1)
    assert """INSERT INTO "sqlite_sequence" VALUES('tables',2);""" in dump(played)
    async with played.write() as connection:
        await connection.exec_driver_sql("DELETE FROM servers")
    assert (await counts(played))["characters"] == 0


async def test_the_migrations_keep_sqlite_from_reusing_ids(played):
    with closing(sqlite3.connect(played.file)) as connection:
        counting = connection.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'").fetchall()
    wanted = {name for name, table in metadata.tables.items() if table.dialect_options["sqlite"]["autoincrement"]}
    assert {name for (name,) in counting} >= wanted != set()


async def test_a_migration_that_orphans_rows_changes_nothing(played, tmp_path):
    before = dump(played)
    with pytest.raises(Unusable, match="left untouched"):
        await upgrade(played, next_release(tmp_path, then='op.execute("DELETE FROM servers")'))
    assert dump(played) == before


async def test_a_killed_migration_leaves_the_old_database_and_the_next_start_finishes(played, sqlite_url, tmp_path):
    before = dump(played)
    # With so small a cache, its pages reach the disk before it dies.
    dying = f'op.execute("PRAGMA cache_size=1"){REBUILD}os.kill(os.getpid(), 9)'
    folder = next_release(tmp_path / "dying", then=dying)
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", UPGRADE, sqlite_url, folder, cwd=ROOT)
    assert await process.wait() == -signal.SIGKILL
    assert dump(played) == before
    await asyncio.sleep(1)  # backups are named by the second
    await upgrade(played, next_release(tmp_path, then=REBUILD))
    assert (await counts(played))["characters"] == 2


async def test_a_long_migration_and_the_wait_for_it_outlast_every_timeout(postgres_url, tmp_path, monkeypatch):
    first = Database(postgres_url)
    await upgrade(first)
    async with first.write() as connection:  # as some hosts do
        await connection.exec_driver_sql(f"ALTER DATABASE {first.url.database} SET statement_timeout = '2s'")
    monkeypatch.setattr(connections, "TIMEOUT", 0.4)
    both, folder = (
        [Database(postgres_url) for _ in range(2)],
        next_release(tmp_path, 'op.execute("SELECT pg_sleep(3)")'),
    )
    await asyncio.gather(*(upgrade(opened, folder) for opened in both))
    async with first.read() as connection:
        assert (await connection.exec_driver_sql("SELECT * FROM alembic_version")).all() == [("9999",)]
    for opened in (first, *both):
        await opened.close()


async def test_an_old_sqlite_is_refused_at_start(played, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(Unusable, match=r"SQLite 3\.35"):
        await upgrade(played)
