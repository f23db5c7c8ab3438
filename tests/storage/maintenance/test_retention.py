"""Whose a server is to lose. A row with no application is what format 1 left."""

import pytest
from sqlalchemy import insert, select

from storage.database import Database
from storage.maintenance import retention
from storage.maintenance.retention import DAY
from storage.maintenance.upgrading import upgrade
from storage.schema import servers

OURS, OTHER = 41, 42


@pytest.fixture
async def database(database_url):
    database = Database(database_url)
    await upgrade(database)
    yield database
    await database.close()


async def migrated(database, staying, removed=()):
    rows = [
        {"id": guild_id, "has_bot": True, "removed_at": 0 if guild_id in removed else None}
        for guild_id in (*staying, *removed)
    ]
    async with database.write() as connection:
        await connection.execute(insert(servers), rows)


async def left_after(database, application_id, on, days=(1, 32, 63)):
    for day in days:
        await retention.sweep(database, application_id, lambda _: True, lambda: set(on), day * DAY)
    async with database.read() as connection:
        return set((await connection.execute(select(servers.c.id).where(servers.c.has_bot))).scalars())


@pytest.mark.parametrize("shared", [(), (1,)])
@pytest.mark.parametrize("ours_ran_first", [False, True])
async def test_another_application_loses_no_server_even_if_it_shares_one(database, caplog, shared, ours_ran_first):
    await migrated(database, [1, 2, 3], removed=[4])
    if ours_ran_first:
        await left_after(database, OURS, on=[1, 2, 3], days=[0])
    assert await left_after(database, OTHER, on=shared) == {1, 2, 3, 4}
    assert "2, 3, 4" in caplog.text


async def test_many_kept_servers_are_all_logged_on_short_lines(database, caplog):
    guild_ids = range(10**18, 10**18 + 501)
    await migrated(database, guild_ids)
    await left_after(database, OTHER, on=[], days=[1])
    warnings = [message for message in caplog.messages if message.startswith("Keeping servers")]
    assert max(map(len, warnings)) < 1000
    listed = [int(guild_id) for warning in warnings for guild_id in warning.partition(": ")[2].split(", ")]
    assert listed == list(guild_ids)


async def test_a_removal_from_before_the_upgrade_keeps_its_date(database):
    await migrated(database, [1, 2], removed=[3])
    assert await left_after(database, OURS, on=[1, 2], days=[1, 29]) == {1, 2, 3}
    assert await left_after(database, OURS, on=[1, 2], days=[30]) == {1, 2}


async def test_a_migrated_server_is_lost_only_once_it_has_been_seen(database):
    await migrated(database, [1, 2, 3])
    await left_after(database, OURS, on=[1, 2], days=[0])
    assert await left_after(database, OURS, on=[1]) == {1, 3}


async def test_a_new_application_takes_over_the_servers_that_it_joins(database):
    await left_after(database, OURS, on=[1, 2], days=[0])
    await left_after(database, OTHER, on=[1], days=[0])
    assert await left_after(database, OTHER, on=[]) == {2}
