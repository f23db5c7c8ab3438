"""What everyday commands read must not grow with the journal. SQLite counts its steps, so nothing here is timed."""

import dataclasses

import pytest

from engine.journal.actions import Action, Kind, Rolled, Visibility
from storage.database import Database
from storage.maintenance.upgrading import upgrade
from storage.queries import journal
from storage.store import Store
from storage.work import Work
from tests.storage.test_store import A_ROLL, actor, create, ids

READS = {
    "sessions": lambda work: work.story.sessions(),
    "secrets": lambda work: work.history.secrets(),
    "latest secret": lambda work: work.history.latest_secret(),
    "changes": lambda work: work.history.changes(),
    "sets rolled": lambda work: work.history.sets_rolled(1),
    "an ask's answers": lambda work: work.history.of_ask(1),
    "some actions": lambda work: work.history.of_actions([1, 2, 3]),
    "a page": lambda work: work.history.page(0, 10, None),
    "the GM who defends": lambda work: work.attacks.gm_who_defends(),
}


@pytest.fixture
async def store(sqlite_url):
    store = Store(Database(sqlite_url))
    await upgrade(store.database)
    yield store
    await store.database.close()


async def steps_of_each(store):
    steps = dict.fromkeys(READS, 0)

    def step():
        steps[name] += 1

    who = await actor(store)
    async with store.database.read() as connection:
        driver = (await connection.get_raw_connection()).driver_connection
        await driver.set_progress_handler(step, 1)
        for name in READS:
            await READS[name](Work(connection, who))
        await driver.set_progress_handler(None, 1)
    return steps


async def test_more_rolls_in_an_evening_add_nothing_to_read(store):
    check = Action(Kind.CHECK, Visibility.PUBLIC, [Rolled(await create(store), A_ROLL.rolls[0].roll)])
    who, steps = await actor(store), []
    for seconds in (range(1, 50), range(50, 5000)):
        entries = [(dataclasses.replace(who, interaction_id=next(ids), at=at), check) for at in seconds]
        async with store.database.write() as connection:
            await journal.add_rows(connection, journal.gathered([journal.rows_of(*each) for each in entries]))
        steps.append(await steps_of_each(store))
    few, many = steps
    assert [name for name in READS if not 0 < many[name] < 2 * few[name]] == []
