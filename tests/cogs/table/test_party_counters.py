"""The counters that a game file gives the whole party."""

import pytest

from tests.samples import HARBOUR, ODA, edited, game_file, like

CREW = edited(
    HARBOUR,
    "[creation]",
    '[party]\nRenown = { max = 10, start = 2 }\nHold = "renown * 2"\n\n[creation]',
    "dice + attribute",
    "dice + renown + attribute",
)


async def teach(gm, *changes):
    reply = await gm.use("game import", file=game_file(CREW, *changes))
    return await gm.tap(reply, "Replace") if "Replace" in reply.labels else reply


@pytest.fixture
async def table(table):
    await table.gm.tap(await teach(table.gm), "Make it")
    await table.alex.bring(ODA)
    await table.sam.bring(like(ODA, name="Ren"))
    return table


async def test_one_player_moves_it_and_every_sheet_and_check_follows(table):
    moved = await table.alex.use("track", name="renown", change=3, character="Party")
    assert not moved.private
    assert "Party · Renown 2/10 → 5/10" in moved.text
    for _ in range(2):
        assert "Renown 5/10" in (await table.sam.use("party")).text
        assert "Renown 5/10" in await table.sam.sheet()
        assert "Hold 10/10" in await table.sam.sheet()
        table.dice.load(1, 1)
        assert "+ 5 Renown" in (await table.sam.use("check", skill="wits")).text
        await table.restart()


async def test_its_name_is_enough_and_it_stays_within_its_range(table):
    assert "Party · Renown 2/10 → 10/10" in (await table.alex.use("track", name="Renown", change=20)).text
    assert "Party · Renown 10/10 → 9/10" in (await table.gm.use("track", name="ren", change=-1)).text
    assert (await table.alex.use("track", name="Renown", change=-10)).refused("is at 9")
    assert (await table.alex.use("track", name="Renown", remove=True)).refused("can't be removed")
    assert (await table.alex.use("track", name="Xyz", change=1, character="Party")).refused("has Renown and Hold")
    asked = await table.alex.use("track", name="Gold", change=1)
    assert "Oda · Gold 1" in (await table.alex.tap(asked, "A new one")).text
    assert (await table.person("Kit").use("track", name="Renown", change=1)).refused("no character")
    assert await table.alex.suggestions("track", "name", character="Party") == ["Renown", "Hold"]


async def test_an_earlier_move_is_undone_by_its_amount(table):
    first = await table.alex.use("track", name="Renown", change=-1)
    await table.sam.use("track", name="Renown", change=3)
    await table.alex.tap(first, "Undo")
    assert "Renown 5/10" in await table.sam.sheet()


async def test_a_new_version_of_the_game_loses_none(table):
    await table.alex.use("track", name="Renown", change=3)
    renamed = ("Renown = {", 'Fame = { aliases = "Renown",', "renown * 2", "fame * 2", "+ renown", "+ fame")
    offer = await table.gm.use("game import", file=game_file(CREW, *renamed))
    assert "Party · Renown 5/10 becomes Fame 5/10" in offer.text
    await table.gm.tap(offer, "Replace")
    await teach(table.gm, *renamed, 'aliases = "Renown",', "")
    assert "Fame 5/10" in await table.sam.sheet()
    offer = await table.gm.use("game import", file=game_file(HARBOUR))
    assert "Fame 5/10 goes out of sight" in offer.text
    dropped = await table.gm.tap(offer, "Replace")
    assert "Fame" not in await table.sam.sheet()
    await table.gm.tap(dropped, "Undo")
    assert "Fame 5/10" in await table.sam.sheet()


async def test_the_table_file_carries_them(table):
    await table.alex.use("track", name="Renown", change=3)
    exported = await (await table.gm.use("table export")).file()
    gm = table.elsewhere(table.gm)
    reply = await gm.use("table import", file=exported)
    if "Import" in " ".join(reply.labels):
        await gm.tap(reply, "Import")
    assert "Renown 5/10 → 6/10" in (await gm.use("track", name="Renown", change=1)).text


async def test_an_undo_brings_back_a_value_that_was_past_a_lowered_maximum(table):
    await table.alex.use("track", name="renown", change=5)
    await teach(table.gm, "max = 10", "max = 3")
    moved = await table.alex.use("track", name="renown", change=-1)
    assert "Renown 3/3 → 2/3" in moved.text
    later = await table.alex.use("track", name="renown", change=-1)
    assert "They can only be undone together" in (await table.gm.tap(moved, "Undo")).text
    await table.gm.tap(later, "Undo")
    assert "Renown 2/3 → 3/3" in (await table.gm.tap(moved, "Undo")).text
    await teach(table.gm)
    assert "Renown 7/10" in (await table.sam.use("party")).text


async def test_a_hit_from_past_a_lowered_maximum_is_not_redone_on_top_of_another(table):
    await teach(table.gm, "8 + muscle", "6")
    first = await table.gm.use("damage", character="ren", amount=1, direct=True)
    first_undone = await table.gm.tap(first, "Undo")
    second = await table.gm.use("damage", character="ren", amount=3, direct=True)
    assert (await table.gm.tap(first_undone, "Redo")).refused("can't be redone")
    second_undone = await table.gm.tap(second, "Undo")
    assert "Health 6/6 → 5/6" in (await table.gm.tap(first_undone, "Redo")).text
    assert (await table.gm.tap(second_undone, "Redo")).refused("has changed since")
    assert "Health 5/6" in await table.sam.sheet()


async def test_an_undo_calls_a_counter_by_the_name_that_has_come_back(table):
    first = await table.alex.use("track", name="renown", change=3)
    await teach(table.gm, "Renown = {", 'Fame = { aliases = ["Renown"],')
    await table.alex.use("track", name="fame", change=1)
    await table.gm.use("undo", change="replaced")
    assert "Renown 6/10 → 3/10" in (await table.gm.tap(first, "Undo")).text
