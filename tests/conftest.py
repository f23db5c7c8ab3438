import gc
import logging
import os
import shutil
import uuid
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import pytest_asyncio
from hypothesis import HealthCheck, settings
from sqlalchemy import Engine, event, make_url
from sqlalchemy.util import LRUCache

from storage.database import Database
from storage.maintenance.upgrading import upgrade
from tests import discord_schema
from tests.playing import Simulation, Table, new_bot
from tests.samples import Dice

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
"""When it is set, every test that needs a database makes one of its own on this server."""


def pytest_itemcollected(item):
    if item.path.is_relative_to(Path(__file__).parent / "process"):
        item.add_marker("slow")


def pytest_collection_finish():
    # By default the collector keeps rescanning the libraries, which takes an eighth of a command test's time.
    gc.freeze()
    gc.set_threshold(20_000, 3, 3)


class _CompiledStatements:
    """One cache of compiled SQL for every SQLite engine. Each test's own would compile it all again."""

    def __init__(self):
        self._cache = LRUCache(2000)

    def get(self, key):
        return self._cache.get(key[1:])  # its first part is the engine's own dialect

    def __setitem__(self, key, compiled):
        self._cache[key[1:]] = compiled


_COMPILED_STATEMENTS = _CompiledStatements()


@event.listens_for(Engine, "engine_connect")
def _share_compiled_statements(connection):
    if connection.dialect.name == "sqlite":
        connection.execution_options(compiled_cache=_COMPILED_STATEMENTS)


@asynccontextmanager
async def _postgres_database(template="template1"):
    """Yield the URL of a new copy of the template database, and drop it afterwards."""
    import asyncpg

    name = f"test_{uuid.uuid4().hex}"
    server = await asyncpg.connect(POSTGRES)
    await server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
    finally:
        await server.execute(f"DROP DATABASE {name} WITH (FORCE)")
        await server.close()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'tablehand.db'}"


@pytest.fixture
async def postgres_url():
    if not POSTGRES:
        pytest.skip("needs TEST_POSTGRES_URL")
    async with _postgres_database() as url:
        yield url


@pytest.fixture
async def latin1_url(postgres_url):
    async with _postgres_database("template0 ENCODING 'LATIN1' LOCALE 'C'") as url:
        yield url


@pytest.fixture
def pooled_url(postgres_url):
    """The same database, through PgBouncer in transaction mode."""
    if not (port := os.environ.get("TEST_PGBOUNCER_PORT")):
        pytest.skip("needs TEST_PGBOUNCER_PORT")
    return make_url(postgres_url).set(port=int(port)).render_as_string(hide_password=False)


@pytest.fixture
async def database_url(sqlite_url):
    """The URL of an empty database."""
    if POSTGRES:
        async with _postgres_database() as url:
            yield url
    else:
        yield sqlite_url


def memory_folder():
    """Return a folder whose files are held in memory, or None if the system has none with room."""
    folder = Path("/dev/shm")
    has_room = os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > 2**30  # Docker's is only 64 MB
    return folder if has_room else None


async def migrate(url):
    database = Database(url)
    await upgrade(database)
    await database.close()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def sqlite_template():
    """The path of a migrated SQLite file with no rows. Copying it is much faster than migrating."""
    with TemporaryDirectory(prefix="tablehand-tests-", dir=memory_folder()) as folder:
        file = Path(folder) / "tablehand.db"
        await migrate(f"sqlite:///{file}")
        yield file


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def postgres_template():
    """The name of a migrated PostgreSQL database with no rows."""
    async with _postgres_database() as url:
        await migrate(url)
        yield make_url(url).database


@pytest.fixture
def migrated_sqlite_url(sqlite_template):
    with TemporaryDirectory(dir=sqlite_template.parent) as folder:
        yield f"sqlite:///{shutil.copy(sqlite_template, folder)}"


@pytest.fixture
async def migrated_postgres_url(postgres_template):
    async with _postgres_database(postgres_template) as url:
        yield url


@pytest.fixture
def migrated_url(request):
    """The URL of a database that has today's schema and no rows."""
    return request.getfixturevalue("migrated_postgres_url" if POSTGRES else "migrated_sqlite_url")


@pytest.fixture
def logged_errors(caplog):
    """Fails the test on any ERROR log, unless the test takes it out of this list."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    yield errors
    logging.getLogger().removeHandler(handler)
    assert not errors, "\n".join(errors)


@pytest.fixture
async def bare_table(migrated_url, logged_errors):
    """A server that the bot has only just joined."""
    dice = Dice()
    env = Simulation(new_bot(migrated_url, dice))
    await env.start()
    yield Table(env, migrated_url, dice)
    await env.shutdown()
    await env.bot.store.database.close()
    env.raise_errors()
    assert discord_schema.faults(env.http_requests) == []
    assert not dice.loaded, f"{list(dice.loaded)} were never thrown"


@pytest.fixture
async def table(bare_table):
    await bare_table.name_gm(bare_table.gm_role)
    return bare_table
