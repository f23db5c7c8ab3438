"""Races, which a simulated Discord cannot stage."""

import asyncio
import itertools
import weakref
from dataclasses import replace

import pytest
from sqlalchemy import text

from engine.actors import Actor
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.games.custom import load_game
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from engine.limits import GAME_BYTES
from storage.database import Database
from storage.errors import AlreadyDone
from storage.maintenance.upgrading import upgrade
from storage.queries.games import GameCache
from storage.store import Store, TableLookup
from tests.samples import HARBOUR, MIKA, character

ids = itertools.count(2**60)
A_ROLL = Action(Kind.DICE, Visibility.PUBLIC, [Rolled(None, Roll(what="1d6", total=1))])


@pytest.fixture
async def stores(database_url):
    """Two, as two processes would have."""
    both = [Store(Database(database_url)) for _ in range(2)]
    await upgrade(both[0].database)
    yield both
    for store in both:
        await store.database.close()


async def actor(store):
    table, _ = await store.place(TableLookup(1, 2, 1))
    return Actor(next(ids), 1, "Alex", 2, 0, table, is_gm=True)


async def create(store):
    who = await actor(store)
    async with store.write(who) as work:
        new = Change(None, character(MIKA, table_id=who.table.id))
        return (await work.journal.record(Action(Kind.IMPORT, Visibility.PUBLIC, changes=[new]))).changes[0].after


async def wound(store, character_id, then=lambda: None):
    async with store.write(await actor(store)) as work:
        victim = await work.characters.permitted(character_id)
        hurt = victim.but(sheet=victim.sheet.but(wounds=victim.sheet.wounds + 1))
        await work.journal.record(Action(Kind.DAMAGE, Visibility.PUBLIC, changes=[Change(victim, hurt)]))
        then()


async def wounds_and_lines(store):
    async with store.read(await actor(store)) as work:
        cast = await work.characters.in_full(await work.characters.readable())
        return [each.sheet.wounds for each in cast], len(await work.history.page(0, 999, None))


async def test_simultaneous_hits_all_count(stores):
    mika = await create(stores[0])
    await asyncio.gather(*(wound(store, mika.id) for store in stores * 20))
    assert await wounds_and_lines(stores[0]) == ([40], 41)


async def test_only_one_of_several_simultaneous_namesakes_is_made(stores):
    outcomes = await asyncio.gather(*(create(store) for store in stores * 4), return_exceptions=True)
    assert sorted(isinstance(outcome, Refusal) for outcome in outcomes) == [False] + [True] * 7


async def test_a_failure_part_way_changes_nothing(stores):
    mika = await create(stores[0])
    with pytest.raises(ZeroDivisionError):
        await wound(stores[0], mika.id, then=lambda: 1 / 0)
    assert await wounds_and_lines(stores[0]) == ([0], 1)


async def test_a_repeated_interaction_counts_once_and_spoils_no_other_roll_in_its_batch(stores):
    store = stores[0]
    callers = [await actor(store) for _ in range(30)]
    outcomes = await asyncio.gather(
        *(store.append(each, A_ROLL) for each in [*callers, callers[3]]), return_exceptions=True
    )
    assert [type(outcome) for outcome in outcomes if isinstance(outcome, Exception)] == [AlreadyDone]
    assert await wounds_and_lines(stores[1]) == ([], 30)


async def test_reads_do_not_wait_for_a_write(stores):
    mika = await create(stores[0])
    async with stores[0].write(await actor(stores[0])) as work:
        await work.characters.activate(mika)
        assert (await stores[0].place(TableLookup(1, 2, 1)))[1] is None
    assert (await stores[0].place(TableLookup(1, 2, 1)))[1].id == mika.id


async def test_an_erased_characters_id_is_never_used_again(stores):
    first = await create(stores[0])
    await stores[0].forget(1)
    assert (await create(stores[0])).id != first.id


async def test_commits_are_durable(stores):
    database = stores[0].database
    query, durable = ("PRAGMA synchronous", 2) if database.file else ("SHOW synchronous_commit", "on")
    async with database.write() as connection:
        assert (await connection.execute(text(query))).scalar() == durable


def test_a_thousand_games_stay_within_the_shelf():
    shelf, game = GameCache(), load_game(HARBOUR)
    kept = [weakref.ref(shelf.put(replace(game, digest=str(n)))) for n in range(1000)]
    assert 100 < sum(each() is not None for each in kept) <= GAME_BYTES // game.weight < 1000
    assert (shelf.get("0"), shelf.get("999").digest) == (None, "999")
