"""Rights and rules in a game from a file, at their edges."""

import pytest

from storage.queries import games
from tests import vigil
from tests.cogs.table.test_games import teach
from tests.samples import HARBOUR, ODA, game_file


@pytest.fixture
async def table(table):
    await table.gm.tap(await teach(table.gm), "Make it")
    await table.alex.bring(ODA)
    return table


async def tap_as(person, reply, label):
    carrier = (await person.use("help")).messages[0]
    return await person.send_control(carrier, reply.find(label)[1]["custom_id"])


async def test_only_a_gm_replaces_a_game(table):
    asked = await table.gm.use("game import", file=game_file(HARBOUR, "Hard = 2", "Hard = 3"))
    assert (await tap_as(table.alex, asked, "Replace")).refused("Only this table's GMs")
    assert "− 2 Hard" in (await table.alex.use("check", skill="brawl hard")).text


async def test_only_a_gm_makes_a_game_the_tables(table):
    ready = await teach(table.gm, '"harbour"', '"docks"', "Harbour Watch", "Docks")
    assert (await tap_as(table.alex, ready, "Make it")).refused("Only this table's GMs")
    assert "id harbour · this table’s game" in (await table.alex.use("game list")).text


async def test_teaching_a_game_leaves_other_tables_files(table, monkeypatch):
    await teach(table.elsewhere(table.sam), "Hard = 2", "Hard = 9")
    monkeypatch.setattr(games, "GAME_CACHE", games.GameCache())
    assert "− 2 Hard" in (await table.alex.use("check", skill="brawl hard")).text


async def test_removing_a_game_leaves_other_tables_drafts(table):
    await table.sam.use("newchar", name="Ivo")
    away = table.elsewhere(table.alex)
    await teach(away)
    assert "is removed" in (await away.use("game remove", game="harbour")).text
    assert "under way" in (await table.sam.use("newchar")).text


async def test_a_table_import_replaces_no_version_of_a_game(table):
    away = table.elsewhere(table.alex)
    await teach(away, "Hard = 2", "Hard = 9")
    exported = await (await table.gm.use("table export")).file()
    assert (await away.use("table import", file=exported)).refused("another version of Harbour Watch")


async def test_armour_never_heals_and_direct_damage_passes_it(table):
    await teach(table.gm, "[fight]", '[fight]\narmour = "3"')
    await table.gm.use("damage", character="oda", amount=5, direct=True)
    assert "Health 5/10" in await table.alex.sheet()
    await table.gm.use("damage", character="oda", amount=1)
    assert "Health 5/10" in await table.alex.sheet()


async def test_parts_of_a_days_rest_add_up(table):
    await teach(table.gm, "[fight]", '[fight]\nrecovery = "muscle"')
    await table.gm.use("damage", character="oda", amount=7)
    assert "Health 3/10 → 5/10" in (await table.gm.use("downtime", time="36 hours")).text
    assert "Health 5/10 → 7/10" in (await table.gm.use("downtime", time="12 hours")).text


async def test_attribute_points_must_all_be_placed(table):
    await teach(table.gm, "array = [2, 1, -1]", "points = 6")
    draft = await table.sam.tap(await table.sam.use("newchar", name="Ivo"), "Next")
    assert "6 points left for attributes" in (await table.sam.tap(draft, "Finish")).all_text


async def test_lowering_an_attribute_leaves_no_skill_points_overspent(table):
    await teach(table.gm, 'skill_points = "3"', 'skill_points = "muscle + 1"')
    draft = await table.sam.tap(await table.sam.use("newchar", name="Ivo"), "Next")
    draft = await table.sam.tap(await table.sam.fill(draft, "Type them in", 2, 1, 0), "Back")
    draft = await table.sam.tap(await table.sam.pick(draft, "Swap", "Nerve", "Muscle"), "Next")
    assert "Your skills have 3 points too many" in (await table.sam.tap(draft, "Finish")).all_text


async def test_skill_points_are_spent_once(table):
    await table.gm.use("award", points=2, character="oda")
    await table.alex.fill(await table.alex.use("character spend"), "Skills ", "Brawl 2")
    assert "Skill points to spend 1" in await table.alex.sheet()


async def test_growing_stronger_heals_no_wound(table):
    await table.gm.use("damage", character="oda", amount=4)
    await table.gm.use("character set", character="oda", trait="muscle", value=3)
    assert "Health 6/11" in await table.alex.sheet()


@pytest.mark.parametrize("new_entry", ['Oil = { max = "lampwright * soul + 2"', 'Fuel = { aliases = ["Oil"], max = 5'])
async def test_a_new_maximum_and_its_undo_move_no_counter(table, new_entry):
    await vigil.seat(table)
    await table.sam.use("track", name="oil", change=-1)
    name = new_entry.split()[0]
    asked = await table.gm.use(
        "game import", file=game_file(vigil.VIGIL, 'Oil = { max = "lampwright * soul"', new_entry)
    )
    assert "3/5" in asked.text
    replaced = await table.gm.tap(asked, "Replace")
    assert [await vigil.numbers(table, who, name) for who in ("Ida", "Ren")] == [(3,), (2,)]
    await table.gm.tap(replaced, "Undo")
    assert [await vigil.numbers(table, who, "Oil") for who in ("Ida", "Ren")] == [(3,), (2,)]


async def test_a_fighter_with_no_sheet_is_not_among_what_a_new_version_would_change(table):
    await table.gm.use("fight start", character="Everyone")
    await table.gm.use("fight add", character="Door", initiative=3, hit_points=5)
    asked = await table.gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "9 + muscle"))
    assert ("Oda" in asked.text, "Door" in asked.text) == (True, False)
