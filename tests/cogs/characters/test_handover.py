"""Handing an NPC to a player, and making an NPC of a player's character."""

import json

import pytest

from tests.playing import pdf_text
from tests.samples import HARBOUR, MIKA, ORRIN, game_file


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Guide", weapon="katana")
    return table


async def write_secrets(gm):
    await gm.submit(await gm.use("character about", character="guide"), *["Zyzzyva"] * 3, [])
    await gm.use("award", points=3, character="guide", note="Zyzzyva")
    await gm.use("track", name="Zyzzyva", max=3, character="guide")


async def exported(person, name):
    return json.loads((await (await person.use("character export", character=name)).file())[1])


async def all_that_is_shown_to(person):
    sheet = await person.use("sheet")
    assert "Advancement" not in (await person.tap(sheet, "More")).labels
    await person.tap(sheet, "Story")
    await person.use("log")
    await person.use("log", character="guide")
    files = [
        (await (await person.use(command)).file())[1].decode() for command in ("character export", "privacy export")
    ]
    files.append((await (await person.use("log", recap=True)).file())[1].decode())
    files.append(pdf_text((await (await person.use("character print")).file())[1]))
    return "\n".join([*person.sees(), *files, *await person.suggestions("undo", "change")])


async def test_nothing_that_a_gm_wrote_goes_with_an_npc_even_after_an_undo_and_a_redo(table):
    gm = table.gm
    await write_secrets(gm)
    await gm.use("bag add", item="rope", character="guide")
    await gm.use("effect add", name="Limping", modifier=-5, character="guide")
    whole = await exported(gm, "guide")

    given = await gm.use("character give", character="guide", user=table.sam)
    assert "Guide · now played by Sam" in table.sam.newest().text
    received = await exported(table.sam, "guide")
    for field in ("attributes", "skills", "weapon", "bag", "effects", "points"):
        assert received[field] == whole[field]

    undone = await gm.tap(given, "Undo")
    assert "Guide · now an NPC" in undone.all_text
    assert await exported(gm, "guide") == whole
    assert (await table.sam.use("sheet")).refused("no character")

    await gm.tap(undone, "Redo")
    assert await exported(table.sam, "guide") == received
    assert "Guide · is handed to a player" in (await table.sam.use("log")).text
    assert "zyzzyva" not in (await all_that_is_shown_to(table.sam)).lower()


async def test_what_a_gm_writes_between_an_undo_and_a_redo_stays_behind(table):
    undone = await table.gm.tap(await table.gm.use("character give", character="guide", user=table.sam), "Undo")
    await write_secrets(table.gm)
    await table.gm.tap(undone, "Redo")
    assert "Zyzzyva" not in await all_that_is_shown_to(table.sam)


async def test_a_channel_keeps_the_name_that_it_saw_and_cannot_link_it_to_the_new_one(table):
    aside = table.thread(private=True)
    await table.gm.use("check", skill="wit", character="guide")
    await table.gm.use("character rename", character="guide", name="Mayor")
    await table.gm.at(aside).use("character give", character="mayor", user=table.sam)
    await table.gm.at(aside).use("character rename", character="mayor", name="Aldric")
    log = (await table.alex.use("log")).text
    assert ("Guide · Wit" in log, "Mayor" in log, "Aldric" in log) == (True, False, False)
    assert "Guide" not in (await table.alex.use("log", character="aldric")).text


@pytest.mark.parametrize("game", ["anime", "chaos", "harbour"])
async def test_an_npc_of_any_game_keeps_its_numbers_and_wounds(table, game):
    await table.gm.use("game import", file=game_file(HARBOUR))
    await table.gm.use("npc add", name="Ogre", game=game, strength="boss")
    await table.gm.use("damage", character="ogre", amount=2)
    before = await exported(table.gm, "ogre")
    await table.gm.use("character give", character="ogre", user=table.alex)
    assert await exported(table.alex, "ogre") == before
    assert (await table.alex.sheet()).startswith("Mika")


async def test_a_leavers_character_becomes_an_npc_that_outlasts_their_data(table):
    await table.alex.submit(await table.alex.use("character about"), "Tall", "", "My diary", [])
    assert (await table.gm.use("character give", character="mika")).refused("npc:True")
    assert (await table.gm.use("character give", character="guide", npc=True)).refused("NPC already")
    assert "Mika · now an NPC" in (await table.gm.use("character give", character="mika", npc=True)).text
    assert (await table.alex.use("sheet")).refused("no character")
    await table.gm.submit(await table.gm.use("character about", character="mika"), "Tall", "", "Zyzzyva", [])

    undone = await table.gm.use("undo", change="handed over")
    assert (await exported(table.alex, "mika"))["notes"] == "My diary"
    await table.gm.tap(undone, "Redo")
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    npc = await exported(table.gm, "mika")
    assert (npc["description"], npc["notes"], npc["attributes"]) == ("Tall", "Zyzzyva", MIKA["attributes"])
    assert "Zyzzyva" not in "".join(table.alex.sees())


async def test_a_fighter_who_changes_hands_neither_gains_nor_loses_a_turn(table):
    gm = table.gm
    await gm.use("fight start")
    await gm.use("fight add", character="guide", initiative=20)
    await gm.use("fight add", character="mika", initiative=10)
    await gm.tap(await gm.use("fight show"), "Next")
    await gm.use("character give", character="guide", user=table.sam)
    assert "Round 1 · Guide" in gm.newest().text
    await table.sam.play("End turn")
    await gm.use("character give", character="guide", npc=True)
    assert "Round 1 · Mika" in (await gm.use("fight show")).text
    await table.alex.play("End turn")
    assert "Round 2 · Guide" in gm.newest().text


@pytest.mark.parametrize(("command", "options"), [("award", {"xp": 5}), ("character equip", {"item": "katana"})])
async def test_an_npc_that_is_left_out_is_named_only_to_the_gm(table, command, options):
    await table.sam.bring(ORRIN)
    await table.gm.use("npc add", name="Zyzzyva", game="chaos")
    reply = await table.gm.use(command, character="mika, zyzzyva, orrin", **options)
    assert "Zyzzyva · left out" in reply.text
    assert "Orrin · left out" in table.alex.newest().text
    assert "Zyzzyva" not in "".join(table.alex.sees())


async def test_undoing_a_handover_takes_back_what_its_player_gave_away(table):
    await table.gm.use("npc add", name="Porter")
    await table.gm.use("bag add", item="30 silver", character="porter")
    handed_over = await table.gm.use("character give", character="porter", user=table.admin)
    await table.admin.use("bag give", item="30 silver", to="party")
    question = await table.gm.tap(handed_over, "Undo")
    assert "Porter: handed over · " in question.text
    await table.gm.tap(question, "Undo both")
    assert "silver ×30" in (await table.gm.use("bag show", character="porter")).text
    assert "silver" not in (await table.gm.use("bag show", character="party")).text


async def test_the_cards_of_an_undone_handover_tell_of_no_deletion(table):
    await table.gm.use("npc add", name="Squire")
    await table.gm.use("character give", character="squire", user=table.alex)
    await table.gm.use("undo")
    struck_out = [text for text in table.gm.sees() if "~~" in text]
    assert set(struck_out) == {"Undone\n~~Squire · is handed to a player~~"}


async def test_the_log_of_an_undone_handover_tells_of_no_deletion(table):
    await table.gm.use("npc add", name="Squire")
    await table.gm.use("character give", character="squire", user=table.alex)
    undone = await table.gm.use("undo")
    assert undone.text == "Undone\nSquire · now an NPC"
    assert "Squire · is handed to a player · undone" in (await table.alex.use("log")).text
    assert (await table.gm.tap(undone, "Redo")).text == "Redone\nSquire · now played by Alex"
    for person in (table.gm, table.alex):
        log = (await person.use("log")).text
        assert [words for words in ("deleted", "back in play", "undone") if words in log] == []
    assert (await table.gm.use("undo")).text == "Undone\nSquire · now an NPC"
