"""Templates: loading, seeing, changing and removing them. And a GM's import of one character."""

import pytest

from tests import vigil
from tests.cogs.test_secrets import MARK, Snoop
from tests.samples import HARBOUR, MIKA, game_file, like, upload

ROWS = "name,HP,weapon,notes\nGoblin,6,dagger,Flees\nOgre,40,,\n"


async def load(gm, rows=ROWS):
    return await gm.use("character import", file=("Beasts.CSV", rows.encode()), npc=True)


async def listed(gm):
    return (await gm.use("npc list")).text.splitlines()[1:]


async def test_a_spreadsheet_is_loaded_in_private_and_undone_whole(table):
    assert (await load(table.alex)).refused("Only this table's GMs")
    loaded = await load(table.gm)
    assert loaded.text.startswith("2 templates added\nGoblin, Ogre")
    assert await listed(table.gm) == ["Goblin · HP 6/6", "Ogre · HP 40/40"]
    undone = await table.gm.tap(await table.gm.tap(loaded, "Undo"), "Delete")
    assert "no NPCs" in (await table.gm.use("npc list")).text
    await table.gm.tap(undone, "Redo")
    assert "Weapon: Dagger" in (await table.gm.use("npc add", name="goblin", count=2)).text
    assert "oblin" not in "".join(table.alex.sees())


async def test_a_spreadsheet_is_all_or_nothing_and_can_be_sent_again_with_more_rows(table, monkeypatch):
    assert (await load(table.gm, ROWS + "Troll,lots")).refused("Row 4, Hit Points")
    await load(table.gm)
    await table.restart()
    assert (await load(table.gm)).refused("already")
    assert (await load(table.gm, ROWS.replace("40", "41") + "Troll")).refused("under Ogre")
    assert "passed over 2 rows" in (await load(table.gm, ROWS + "Troll")).text
    monkeypatch.setattr("engine.limits.TEMPLATES", 4)
    assert (await load(table.gm, "name\nImp\nWolf")).refused("room for 4")
    assert len(await listed(table.gm)) == 3


async def test_a_template_is_read_changed_and_removed_but_never_played(table):
    gm = table.gm
    await load(gm)
    await gm.use("character set", character="ogre", trait="hit points", value=50)
    await gm.use("character equip", character="ogre", item="katana")
    await gm.use("character rename", character="ogre", name="Troll")
    sheet = await gm.use("sheet", character="troll")
    assert all(words in sheet.text for words in ("HP 50/50", "Katana", "Template"))
    await gm.fill(sheet, "Numbers", "Strength 99", "")
    assert "Strength 99" in (await gm.tap(sheet, "Overview")).text
    for command, options in (("fight start", {}), ("damage", {"amount": 1}), ("character give", {"user": table.sam})):
        assert (await gm.use(command, character=await table.reference("Troll"), **options)).refused("no longer one")
    assert await gm.suggestions("npc remove", "name") == ["Goblin · [template]", "Troll · [template]"]
    await gm.use("npc remove", name="goblin, troll")
    assert "no NPCs" in (await gm.use("npc list")).text


@pytest.mark.parametrize(("count", "label"), [(1, "Goblin (template)"), (2, "The template")])
async def test_a_name_that_is_both_a_templates_and_its_npcs_is_asked_about(table, count, label):
    await load(table.gm)
    await table.gm.use("npc add", name="Goblin", count=count)
    question = await table.gm.use("character set", character="goblin", trait="hit points", value=9)
    await table.gm.tap(question, label)
    lines = await listed(table.gm)
    assert ("HP 6/6" in lines[0], lines[-2]) == (True, "Goblin · HP 9/9")


async def test_a_game_files_templates_are_listed_too(table):
    await table.gm.use("game import", file=game_file(HARBOUR, "[npcs]", "[npcs]\nEel = { health = 3 }"))
    await table.gm.pick(await table.gm.use("setup"), "Change the game", "Harbour Watch")
    assert "Eel · in the game’s file" in await listed(table.gm)


@pytest.mark.parametrize(("label", "line"), [("An NPC", "unknown to players here"), ("A template", "Templates")])
async def test_a_gm_who_imports_a_boss_is_asked_before_anything_is_posted(table, label, line):
    question = await table.gm.use("character import", file=upload(MIKA), name="Duke")
    assert question.refused("Is Duke an NPC?")
    await table.restart()
    assert (await table.gm.tap(question, label)).private
    assert line in (await table.gm.use("npc list")).text
    assert (await table.gm.tap(question, "My own")).refused("out of date")
    assert "Duke" not in (await table.alex.use("party")).text + (await table.alex.use("log")).text
    assert "Duke" not in "".join(table.alex.sees())


async def test_a_gms_own_character_joins_the_table_and_a_player_is_not_asked(table):
    question = await table.gm.use("character import", file=upload(like(MIKA, name="Ren")))
    assert "Ren joins the table" in (await table.gm.tap(question, "My own")).text
    assert (await table.alex.use("character import", file=upload(MIKA), npc=True)).refused("Only this table's GMs")
    assert "Mika joins the table" in (await table.alex.use("character import", file=upload(MIKA))).text


async def test_no_button_on_a_templates_sheet_tells_the_channel_of_it(table):
    await table.alex.bring(MIKA)
    await load(table.gm, "name,HP\nZyzzyva,7919")
    snoop = Snoop(table, table.gm, [])
    snoop.tapped.update({("secret.reveal:", "Reveal"): 3})  # as if used up: that one is meant to tell
    await snoop.read("/sheet", await table.gm.use("sheet", character="zyzzyva"))
    assert len(snoop.tapped) > 5
    assert not MARK.search("\n".join(table.alex.sees()))


async def test_a_list_of_nothing_but_templates_is_titled_so(table):
    await table.gm.use("npc add", name="Wolf")
    await table.gm.use("npc keep", character="wolf")
    assert (await table.gm.use("npc list")).text == "Templates\nWolf · HP 14/14"


async def test_a_template_starts_unhurt_in_a_game_with_no_health_counter(table):
    await vigil.teach(
        table, ", health = true }", " }", "each_round = true", 'down = "health = 0"', "health = 9", "health = 2"
    )
    await table.gm.use("npc add", name="wight")
    assert "Health 2/2" in await table.gm.sheet(character="wight")
