import logging
import os
import uuid
from contextlib import asynccontextmanager

import pytest
import simcord
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url

from tests import discord_schema
from tests.playing import Table, new_bot
from tests.samples import Dice

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
"""When it is set, every test that needs a database makes one of its own on this server."""


@asynccontextmanager
async def _postgres_database():
    import asyncpg

    name = f"test_{uuid.uuid4().hex}"
    server = await asyncpg.connect(POSTGRES)
    await server.execute(f"CREATE DATABASE {name}")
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
def pooled_url(postgres_url):
    """The same database, through PgBouncer in transaction mode."""
    if not (port := os.environ.get("TEST_PGBOUNCER_PORT")):
        pytest.skip("needs TEST_PGBOUNCER_PORT")
    return make_url(postgres_url).set(port=int(port)).render_as_string(hide_password=False)


@pytest.fixture
async def database_url(sqlite_url):
    if POSTGRES:
        async with _postgres_database() as url:
            yield url
    else:
        yield sqlite_url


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
async def bare_table(database_url, logged_errors):
    """A server that the bot has only just joined."""
    dice = Dice()
    env = simcord.Env(new_bot(database_url, dice), settle_timeout=60)
    await env.start()
    yield Table(env, database_url, dice)
    await env.shutdown()
    await env.bot.store.database.close()
    env.raise_errors()
    assert discord_schema.faults(env.http_requests) == []
    assert not dice.loaded, f"{list(dice.loaded)} were never thrown"


@pytest.fixture
async def table(bare_table):
    await bare_table.admin.use("setup", gm=bare_table.gm_role)
    return bare_table
