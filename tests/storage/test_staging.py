"""Staged imports and pending deletions, stopped half-way and raced."""

import asyncio
import dataclasses
import io
import itertools
import json
import time
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from engine.actors import Actor
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.files import records, table_file
from engine.files.table_importer import Destination, TableImporter
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility, deleting
from storage import transfers
from storage.database import Database
from storage.maintenance import retention
from storage.maintenance.upgrading import upgrade
from storage.queries import clearing, importing, tables
from storage.schema import metadata
from storage.store import Store, TableLookup
from tests.samples import MIKA, Dice, character, like

ids = itertools.count(2**60)
A_ROLL = Action(Kind.DICE, Visibility.PUBLIC, [Rolled(None, Roll(what="1d6", total=1))])
DIE = {"what": "1d6", "throws": [{"sides": 6, "faces": [3]}], "total": 3}
ROLLED = {"at": 0, "kind": "dice", "visibility": "public", "channel-id": 2, "actor-id": 8, "lines": [{"roll": DIE}]}
FILE = {
    "format": 2,
    "server": 1,
    "settings": {"game": "anime"},
    "characters": [
        {"id": 1, "owner": 7, "character": like(MIKA, name="Ren")},
        {"id": 2, "owner": 7, "deleted": True, "character": like(MIKA, name="Ghost")},
    ],
    "asks": [{"id": 1, "asker-id": 7, "note": "hush", "request": {"skill": "Wit", "difficulty": {"name": "Insane"}}}],
    "log": [ROLLED] * 1500,
}


@pytest.fixture
async def store(database_url):
    store = Store(Database(database_url))
    await upgrade(store.database)
    yield store
    await store.database.close()


async def actor(store):
    state = await store.find_table(TableLookup(1, 2))
    return Actor(next(ids), 1, "Alex", 2, 0, state.table, is_gm=True)


def write(store, caller):
    return store.write(caller, Dice(), caller.interaction_id)


async def record(store, action):
    async with write(store, await actor(store)) as work:
        return await work.record(action)


async def create(store):
    new = Change(None, character(MIKA, table_id=(await actor(store)).table.id).but(id=0))
    return (await record(store, Action(Kind.IMPORT, Visibility.PUBLIC, changes=[new]))).changes[0].after


async def wound(store, victim):
    hurt = victim.but(sheet=victim.sheet.but(wounds=1))
    await record(store, Action(Kind.DAMAGE, Visibility.PUBLIC, changes=[Change(victim, hurt)]))


async def append(store, caller, action):
    await store.append(caller, action, caller.interaction_id)


async def erase_table(store, caller):
    async with write(store, caller) as work:
        work.on_commit(partial(tables.erase, table=work.table))
    await store.clear(caller.table.id)


async def wounds_and_lines(store):
    async with store.read(await actor(store)) as work:
        cast = await work.characters.in_full(await work.characters.readable())
        return [member.sheet.wounds for member in cast], len(await work.history.page(0, 999, None))


async def bring_in(store, meanwhile):
    caller = await actor(store)
    part = table_file.read_part(io.BytesIO(json.dumps(FILE).encode()))
    importer = TableImporter([part], Destination(caller.table.id, 1, 2, True, 0, 0), b"key")
    async with transfers.staged_import(store, importer) as staged:
        for batch in [*importer.characters(), *importer.log(), *importer.entities()]:
            await staged.add(batch)
        await meanwhile()
        async with write(store, caller) as work:
            await staged.finish(work, work.table.settings)


async def held(store, user_id):
    async with store.holdings(user_id) as holdings:
        lists = holdings.characters(), holdings.request_notes(), holdings.lines()
        return [sum([len(list(page)) async for page in pages]) for pages in lists]


async def entries_of(export):
    return [entry async for _, page in export.pages() for entry in page]


async def exported(store):
    async with transfers.exporting(store, await actor(store)) as export:
        return await entries_of(export)


async def stored(store):
    async with store.database.read() as connection:
        counts = (f"SELECT count(*) FROM {name}" for name in ("characters", "actions", "lines", "entities", "limbo"))
        return [(await connection.exec_driver_sql(sql)).scalar() for sql in counts]


async def killed(*_):
    raise asyncio.CancelledError


async def test_nobody_sees_any_of_an_import_until_they_see_it_all(store):
    async def look():
        assert await stored(store) == [2, 1500, 1500, 1, 1]
        await clearing.clear_leftovers(store.database)
        assert await wounds_and_lines(store) == ([], 0)
        assert (await held(store, 7), await held(store, 8), await exported(store)) == ([0, 0, 0], [0, 0, 0], [])

    await bring_in(store, look)
    assert await wounds_and_lines(store) == ([0], 999)
    assert (await held(store, 7), await held(store, 8)) == ([2, 1, 0], [0, 0, 1500])
    assert len(await exported(store)) == 2 + 1 + 1501


async def test_a_sweep_removes_an_import_that_was_killed(store, monkeypatch):
    await create(store)
    with suppress(asyncio.CancelledError):
        await bring_in(store, killed)
    assert await wounds_and_lines(store) == ([0], 1)
    later = time.time() + importing.KEPT_SECONDS + 2
    monkeypatch.setattr(time, "time", lambda: later)
    await retention.sweep(store.database, 42, lambda _: True, lambda: {1}, int(later))
    assert await stored(store) == [1, 1, 1, 0, 0]


@pytest.mark.parametrize(("user_id", "cause"), [(None, "table has just been erased"), (7, "erased"), (8, "erased")])
async def test_an_import_that_races_an_erasure_says_so_and_leaves_nothing(store, user_id, cause):
    async def erase():
        await (store.forget(user_id) if user_id else erase_table(store, await actor(store)))

    with pytest.raises(Refusal, match=cause):
        await bring_in(store, erase)
    assert await stored(store) == [0] * 5


@pytest.mark.parametrize("is_cleared", [False, True])
async def test_a_command_that_was_under_way_at_an_erased_table_is_told(store, monkeypatch, is_cleared):
    await create(store)
    late = await actor(store)
    if not is_cleared:
        monkeypatch.setattr(clearing, "clear", killed)
    with suppress(asyncio.CancelledError):
        await erase_table(store, await actor(store))
    assert (await wounds_and_lines(store), await held(store, 1)) == (([], 0), [0, 0, 0])
    for begin in (write, transfers.exporting):
        with pytest.raises(Refusal, match="just been erased"):
            async with begin(store, late):
                pass
    await create(store)  # its name is free
    monkeypatch.undo()
    await clearing.clear_leftovers(store.database)
    with pytest.raises(Refusal, match="just been erased"):
        await append(store, late, A_ROLL)
    assert await stored(store) == [1, 1, 1, 0, 0]


@pytest.mark.parametrize("erasing", ["table", "user"])
async def test_rolls_that_race_an_erasure_are_erased_with_it_or_refused(store, erasing):
    mika, caller = await create(store), await actor(store)
    check = Action(Kind.CHECK, Visibility.PUBLIC, [Rolled(mika, A_ROLL.rolls[0].roll)])

    async def keep_rolling(first_id):
        with pytest.raises(Refusal, match="just been erased"):  # noqa: PT012
            for step in range(10_000):
                await append(store, dataclasses.replace(caller, interaction_id=first_id + step), check)

    erasure = erase_table(store, caller) if erasing == "table" else store.forget(1)
    await asyncio.gather(keep_rolling(10**6), keep_rolling(10**7), erasure)
    assert await stored(store) == [0] * 5


async def test_what_a_user_does_after_being_forgotten_stays(store, monkeypatch):
    await wound(store, await create(store))
    await append(store, await actor(store), A_ROLL)
    with monkeypatch.context() as patch, suppress(asyncio.CancelledError):
        patch.setattr(clearing, "clear", killed)
        await store.forget(1)
    await create(store)
    await append(store, await actor(store), A_ROLL)
    assert await held(store, 1) == [1, 0, 2]
    await clearing.clear_leftovers(store.database)
    assert (await held(store, 1), await stored(store)) == ([1, 0, 2], [1, 2, 2, 0, 0])


async def delete(store, victim):
    await record(store, deleting([victim]))


async def test_deleted_characters_are_forgotten_where_they_lie_and_one_deleted_since_stays(store, monkeypatch):
    await delete(store, old := await create(store))
    by_a_gm = dataclasses.replace(await actor(store), user_id=5)
    await append(store, by_a_gm, Action(Kind.CHECK, Visibility.PUBLIC, [Rolled(old, A_ROLL.rolls[0].roll)]))
    with monkeypatch.context() as patch, suppress(asyncio.CancelledError):
        patch.setattr(clearing, "clear", killed)
        await store.forget(1)
    assert await stored(store) == [1, 3, 3, 0, 1]
    assert (await held(store, 1), await exported(store), await wounds_and_lines(store)) == ([0, 0, 0], [], ([], 0))
    await delete(store, await create(store))
    await clearing.clear_leftovers(store.database)
    assert (await held(store, 1), await stored(store)) == ([1, 0, 2], [1, 2, 2, 0, 0])


@pytest.mark.parametrize("by_the_host", [False, True])
async def test_a_server_is_out_of_sight_at_once_and_deleted_afterwards(store, monkeypatch, by_the_host):
    await create(store)
    await retention.mark(store.database, 42, [1], removed_at=0)
    with monkeypatch.context() as patch, suppress(asyncio.CancelledError):
        patch.setattr(clearing, "clear", killed)
        expiry = retention.KEPT_DAYS * retention.DAY
        await (
            retention.erase(store.database, 1)
            if by_the_host
            else retention.sweep(store.database, 42, bool, set, expiry)
        )
    assert (await stored(store), await held(store, 1)) == ([1, 1, 1, 0, 1], [0, 0, 0])
    assert await wounds_and_lines(store) == ([], 0)
    await clearing.clear_leftovers(store.database)
    assert await stored(store) == [0] * 5


async def test_an_export_is_of_one_moment_though_the_table_is_erased_under_it(store, monkeypatch):
    monkeypatch.setattr(store.database, "scrub", lambda: asyncio.sleep(0))
    await wound(store, await create(store))
    whole, caller = await exported(store), await actor(store)
    async with transfers.exporting(store, caller) as export:
        await erase_table(store, caller)
        assert await entries_of(export) == whole != []
    assert [await wounds_and_lines(store) for _ in range(12)] == [([], 0)] * 12


def test_whatever_is_stored_either_travels_or_is_meant_to_stay_behind():
    travels = {"characters": records.CharacterRecord, "actions": records.ActionRecord, "lines": records.LineRecord}
    stays = {"servers", "tables", "channels", "limbo", "retries", "cards"}
    assert set(metadata.tables) == set(travels) | stays | {"entities", "game_files"}  # which travel as their text
    made_afresh = {"id", "table_id", "action_id", "import_id", "place", "left_as"}
    in_the_character_file = {"name", "game", "sheet", "parts", "status"}
    for name, record in travels.items():
        left = set(metadata.tables[name].c.keys()) - set(record.model_fields) - made_afresh
        assert left == (in_the_character_file if name == "characters" else set())


async def test_erasing_on_a_slow_disk_still_deletes_many_rows_in_each_commit(store, monkeypatch):
    await bring_in(store, partial(asyncio.sleep, 0))
    readings = itertools.count(step=0.25)  # every commit seems to take this long
    monkeypatch.setattr(clearing, "time", SimpleNamespace(monotonic=partial(next, readings)))
    with patch.object(store.database, "write", wraps=store.database.write) as transactions:
        await erase_table(store, await actor(store))
    assert await wounds_and_lines(store) == ([], 0)
    assert transactions.call_count < 30  # for 3,000 rows
