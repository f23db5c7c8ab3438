"""What everyday commands read must not grow with the journal. SQLite counts its steps, so nothing here is timed."""

import dataclasses

import pytest

from engine.journal.actions import Action, Kind, Rolled, Visibility
from storage.commits import Commit, commit_together
from storage.database import Database
from storage.maintenance.upgrading import upgrade
from storage.queries import journal
from storage.store import Store, TableLookup
from storage.work import Work
from tests.storage.test_store import A_ROLL, actor, create, ids

READS = {
    "sessions": lambda work: work.story.sessions(),
    "secrets": lambda work: work.history.secrets(),
    "latest secret": lambda work: work.history.latest_secret(),
    "changes": lambda work: work.history.changes(),
    "a secret that is searched for": lambda work: work.history.secrets(["e"]),
    "sets rolled": lambda work: work.history.sets_rolled(1),
    "an ask's answers": lambda work: work.history.of_ask(1),
    "some actions": lambda work: work.history.of_actions([1, 2, 3]),
    "a page": lambda work: work.history.page(0, 10, None),
    "the GM who defends": lambda work: work.history.last_gm_to_set_a_defence(),
}


@pytest.fixture
async def store(sqlite_url):
    store = Store(Database(sqlite_url))
    await upgrade(store.database)
    yield store
    await store.database.close()


async def steps_of_each_read(store):
    steps = dict.fromkeys(READS, 0)

    def step():
        steps[name] += 1

    caller, state = await actor(store), await store.find_table(TableLookup(1, 2))
    async with store.database.read() as connection:
        driver = (await connection.get_raw_connection()).driver_connection
        await driver.set_progress_handler(step, 1)
        for name in READS:
            await READS[name](Work(store.database, connection.execute, state, caller))
        await driver.set_progress_handler(None, 1)
    return steps


async def test_more_rolls_in_an_evening_add_nothing_to_read(store):
    check = Action(Kind.CHECK, Visibility.PUBLIC, [Rolled(await create(store), A_ROLL.rolls[0].roll)])
    caller, steps = await actor(store), []
    await store.append(caller, dataclasses.replace(check, visibility=Visibility.HIDDEN), next(ids))
    for seconds in (range(1, 50), range(50, 5000)):
        commit = Commit()
        for at in seconds:
            journal.add_action(commit, dataclasses.replace(caller, at=at), dataclasses.replace(check, id=next(ids)))
        await commit_together(store.database, [commit])
        steps.append(await steps_of_each_read(store))
    few, many = steps
    assert [name for name in READS if not 0 < many[name] < 2 * few[name]] == []
