"""Each release's database is converted the same on both databases, and all at once or not at all."""

import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from benchmarks import migration
from storage.database import Database
from storage.maintenance.copying import copy_to_postgres
from storage.maintenance.upgrading import MIGRATIONS, upgrade
from storage.schema import lines, metadata, servers

pytestmark = pytest.mark.slow

FIXTURES = Path(__file__).parent


def released_database(folder, tmp_path):
    return Database(f"sqlite:///{shutil.copy(FIXTURES / folder / 'tablehand.db', tmp_path)}")


async def contents(database):
    """Return every row, without the servers' random versions."""
    found = {}
    async with database.read() as connection:
        for table in metadata.sorted_tables:
            columns = [column for column in table.c if column is not servers.c.version]
            found[table.name] = (await connection.execute(sa.select(*columns).order_by(*table.primary_key))).all()
    return found


async def assert_a_new_line_comes_last(database):
    async with database.write() as connection:
        last = (await connection.execute(sa.select(lines).order_by(lines.c.id.desc()).limit(1))).one()
        added = await connection.scalar(sa.insert(lines).values(action_id=last.action_id).returning(lines.c.id))
    assert added > last.id


@pytest.mark.parametrize(("folder", "revision"), [("1-campaign", "0001"), ("2", "0002"), ("2-campaign", "0002")])
async def test_postgresql_converts_it_to_the_same_rows(postgres_url, tmp_path, folder, revision):
    old, new = released_database(folder, tmp_path), Database(postgres_url)

    def as_released(connection):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, revision)
        released = sa.MetaData()
        released.reflect(connection)
        return [table for table in released.sorted_tables if table.name != "alembic_version"]

    async with old.read() as source, new.write() as target:
        for table in await target.run_sync(as_released):
            if rows := [dict(row) for row in (await source.execute(table.select())).mappings()]:
                await target.execute(table.insert(), rows)
    for database in (old, new):
        await upgrade(database)
    assert await contents(old) == await contents(new)
    for database in (old, new):
        await assert_a_new_line_comes_last(database)
        await database.close()


async def test_a_released_database_can_be_copied_to_postgresql(postgres_url, tmp_path):
    old, new = released_database("2-campaign", tmp_path), Database(postgres_url)
    await copy_to_postgres(old, new, lambda table, copied, total: None)
    assert await contents(old) == await contents(new)
    await assert_a_new_line_comes_last(new)
    for database in (old, new):
        await database.close()


@pytest.mark.parametrize(
    ("grow", "step"),
    [(migration.grown, "Converting lines: 200 of"), (migration.grown_from_format_2, "Converting changes")],
)
def test_an_upgrade_that_is_killed_half_way_leaves_the_old_database_as_it_was(tmp_path, grow, step):
    file = grow(tmp_path, 20_000)
    before = migration.contents(file)
    assert step in migration.upgrade(file, kill_at=step)[-1]
    assert migration.contents(file) == before
    assert "Migrated the database" in migration.upgrade(file)[-1]
