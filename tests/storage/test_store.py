"""Races, which a simulated Discord cannot stage."""

import asyncio
import itertools
import weakref
from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import text

from engine.actors import Actor
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.games.custom import load_game
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility, changing_settings
from storage import loading
from storage.database import Database
from storage.errors import AlreadyDone, StaleState
from storage.maintenance.upgrading import upgrade
from storage.queries.games import MOST_BYTES, GameCache
from storage.store import Store, TableLookup
from tests.samples import HARBOUR, MIKA, Dice, character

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


async def actor(store, guild_id=1):
    state = await store.find_table(TableLookup(guild_id, 2))
    return Actor(next(ids), 1, "Alex", 2, 0, state.table, is_gm=True)


async def write(store, decide, guild_id=1):
    """Commit what `decide` records, and decide again if the other process got there first, as a command does."""
    while True:
        caller = await actor(store, guild_id)
        with suppress(StaleState):
            async with store.write(caller, Dice(), caller.interaction_id) as work:
                return await decide(work)


async def create(store, guild_id=1):
    async def decide(work):
        new = Change(None, character(MIKA, id=0, table_id=work.table.id))
        return await work.record(Action(Kind.IMPORT, Visibility.PUBLIC, changes=[new]))

    return (await write(store, decide, guild_id)).changes[0].after


async def wound(store, character_id, then=lambda work: None, guild_id=1):
    async def decide(work):
        victim = await work.characters.permitted(character_id)
        hurt = victim.but(sheet=victim.sheet.but(wounds=victim.sheet.wounds + 1))
        await work.record(Action(Kind.DAMAGE, Visibility.PUBLIC, changes=[Change(victim, hurt)]))
        then(work)

    await write(store, decide, guild_id)


async def wounds_and_lines(store, guild_id=1):
    async with store.read(await actor(store, guild_id)) as work:
        characters = await work.characters.in_full(await work.characters.readable())
        return [found.sheet.wounds for found in characters], len(await work.history.page(0, 999, None))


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
        await wound(stores[0], mika.id, then=lambda work: 1 / 0)
    assert await wounds_and_lines(stores[0]) == ([0], 1)


async def test_a_repeated_interaction_counts_once_and_spoils_no_other_roll_in_its_batch(stores):
    store = stores[0]
    callers = [await actor(store) for _ in range(30)]
    outcomes = await asyncio.gather(
        *(store.append(caller, A_ROLL, caller.interaction_id) for caller in [*callers, callers[3]]),
        return_exceptions=True,
    )
    assert [type(outcome) for outcome in outcomes if isinstance(outcome, Exception)] == [AlreadyDone]
    assert await wounds_and_lines(stores[1]) == ([], 30)


async def test_reads_do_not_wait_for_a_write_and_do_not_see_it(stores):
    store, mika = stores[0], await create(stores[0])
    async with store.write(await actor(store), Dice(), next(ids)) as work:
        await work.record(Action(Kind.RENAME, Visibility.PUBLIC, changes=[Change(mika, mika.but(name="Mi"))]))
        assert (await store.find_table(TableLookup(1, 2))).characters[mika.id].name == "Mika"
    assert (await store.find_table(TableLookup(1, 2))).characters[mika.id].name == "Mi"


async def test_a_process_never_shows_what_the_other_has_changed_since(stores):
    mika = await create(stores[0])
    for wounds in range(1, 5):
        await wound(stores[wounds % 2], mika.id)
        assert [(await wounds_and_lines(store))[0] for store in stores] == [[wounds], [wounds]]


async def test_a_table_that_the_other_process_changes_while_it_is_being_read_is_read_again(stores, monkeypatch):
    mika, read_table = await create(stores[1]), loading.read_table
    renaming = Action(Kind.RENAME, Visibility.PUBLIC, changes=[Change(mika, mika.but(name="Mi"))])

    async def read_and_be_overtaken(*arguments):
        monkeypatch.setattr(loading, "read_table", read_table)
        state = await read_table(*arguments)
        await write(stores[1], lambda work: work.record(renaming))
        return state

    monkeypatch.setattr(loading, "read_table", read_and_be_overtaken)
    state = await stores[0].find_table(TableLookup(1, 2))
    assert state.characters[mika.id].name == "Mi"


async def test_a_change_that_was_decided_on_stale_state_is_not_saved(stores):
    mika = await create(stores[0])
    caller = await actor(stores[0])
    await wound(stores[1], mika.id)
    renaming = Action(Kind.RENAME, Visibility.PUBLIC, changes=[Change(mika, mika.but(name="Mi"))])
    with pytest.raises(StaleState):
        async with stores[0].write(caller, Dice(), caller.interaction_id) as work:
            await work.record(renaming)
    assert await wounds_and_lines(stores[0]) == ([1], 2)


async def test_one_tables_failed_write_fails_no_other_in_its_batch(stores):
    store, guild_ids = stores[0], range(1, 11)
    characters = [await create(store, guild_id) for guild_id in guild_ids]

    def spoil_the_fifth(work):
        if work.table.guild_id == 5:
            work.on_commit(
                lambda connection: connection.execute(text("INSERT INTO servers (id, has_bot) VALUES (5, true)"))
            )

    hits = [wound(store, hurt.id, spoil_the_fifth, guild_id) for guild_id, hurt in enumerate(characters, 1)]
    outcomes = await asyncio.gather(*hits, return_exceptions=True)
    assert [bool(outcome) for outcome in outcomes] == [guild_id == 5 for guild_id in guild_ids]
    for reader in stores:
        found = [await wounds_and_lines(reader, guild_id) for guild_id in guild_ids]
        assert found == [([0], 1) if guild_id == 5 else ([1], 2) for guild_id in guild_ids]


async def test_the_cache_stays_within_its_size_and_loses_nothing(stores, monkeypatch):
    monkeypatch.setattr("storage.cache.MOST_BYTES", 30_000)
    store = stores[0]
    characters = [await create(store, guild_id) for guild_id in range(1, 11)]
    await asyncio.gather(*(wound(store, hurt.id, guild_id=guild_id) for guild_id, hurt in enumerate(characters, 1)))
    assert 0 < store.cache.size <= 30_000
    assert [await wounds_and_lines(store, guild_id) for guild_id in range(1, 11)] == [([1], 2)] * 10


async def test_the_cache_counts_a_game_once_and_keeps_games_within_their_size(stores, monkeypatch):
    store, weight = stores[0], load_game(HARBOUR).weight
    monkeypatch.setattr("storage.cache.MOST_GAME_BYTES", 2.5 * weight)

    async def add_game(guild_id, file_text):
        async def decide(work):
            game = load_game(file_text)
            work.keep_game_files({game.digest: file_text})
            await work.record(changing_settings(Kind.GAME, work.table, work.table.settings.with_game(game)))

        await write(store, decide, guild_id)
        await actor(store, guild_id)

    def cached():
        return [guild_id for guild_id in range(1, 7) if store.cache.server(guild_id).tables]

    for guild_id in range(1, 5):
        await add_game(guild_id, HARBOUR)
    assert (cached(), store.cache.games_size) == ([1, 2, 3, 4], pytest.approx(weight, rel=0.05))
    for guild_id in (5, 6):
        await add_game(guild_id, f"{HARBOUR}# {guild_id}")
    assert (cached(), store.cache.games_size) == ([5, 6], pytest.approx(2 * weight, rel=0.05))


async def test_an_erased_characters_id_is_never_used_again(stores):
    first = await create(stores[0])
    await stores[0].forget(1)
    assert (await create(stores[0])).id != first.id


async def test_commits_are_durable(stores):
    database = stores[0].database
    query, durable = ("PRAGMA synchronous", 2) if database.file else ("SHOW synchronous_commit", "on")
    async with database.write() as connection:
        assert (await connection.execute(text(query))).scalar() == durable


def test_a_thousand_games_stay_within_the_cache():
    cache, game = GameCache(), load_game(HARBOUR)
    kept = [weakref.ref(cache.put(replace(game, digest=str(n)))) for n in range(1000)]
    assert 10 < sum(reference() is not None for reference in kept) <= MOST_BYTES // game.weight < 1000
    assert (cache.get("0"), cache.get("999").digest) == (None, "999")
