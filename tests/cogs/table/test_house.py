import json

import pytest

from tests.playing import pdf_text
from tests.samples import FIGHTER, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(FIGHTER)
    await table.sam.bring(ORRIN)
    return table


async def exported(player):
    return json.loads((await (await player.use("character export")).file())[1])


async def test_a_skill_is_everyones_and_its_points_outlive_it(table):
    assert "a skill of Logic" in (await table.gm.use("house skill", name="Sailing", attribute="log")).text
    assert "87% chance" in (await table.alex.use("check", skill="sailing")).text
    await table.gm.use("award", points=5, character="mika")
    await table.alex.fill(await table.alex.use("character spend"), "Extra", "sailing 5")
    assert "keeps it" in (await table.gm.use("house remove", name="sail")).text
    assert "92% chance" in (await table.alex.use("check", skill="sailing")).text
    assert "Sailing" not in (await table.alex.use("house list")).text
    away = table.elsewhere(table.alex)
    assert "House rules from elsewhere: Sailing" in (await away.bring(await exported(table.alex))).text
    assert "92% chance" in (await away.use("check", skill="sailing")).text


async def test_a_write_in_becomes_the_house_skill_however_it_is_spelt(table):
    await table.alex.bring(like(FIGHTER, name="Ren", **{"write-ins": {"sea lore": 7}}))
    await table.gm.use("house skill", name="Sea-Lore", attribute="logic")
    assert "94% chance" in (await table.alex.use("check", skill="sea lore")).text
    assert (await table.alex.sheet()).lower().count("lore 7") == 2  # in the list, and in the menu


async def test_a_d6_skill_rests_on_attributes_and_keeps_its_training(table):
    assert (await table.gm.use("house skill", name="Sailing", game="chaos")).refused("rests on attributes")
    await table.gm.use("house skill", name="Sailing", attribute="mind, dex", game="chaos")
    await table.gm.use("downtime", time="1 month", character="orrin", train="sailing")
    await table.gm.use("house remove", name="sailing")
    assert "Sailing 6 dice" in await table.sam.sheet()


async def test_a_weapon_is_added_or_changed_and_stays_with_whoever_has_it(table):
    assert (await table.gm.use("house weapon", name="Harpoon", damage=9)).refused("both a skill and a damage")
    await table.gm.use("house weapon", name="katana", damage=14)
    await table.gm.use("house weapon", name="Harpoon", skill="pole", damage=9)
    assert "Katana (14 damage)" in await table.alex.sheet()
    await table.alex.use("character equip", item="harpoon")
    await table.gm.use("house weapon", name="harpoon", damage=12)
    await table.alex.use("character equip", item="katana")
    await table.gm.use("house weapon", name="harpoon", damage=13)
    for name in ("harpoon", "katana"):
        await table.gm.use("house remove", name=name)
    assert "Katana (10 damage) → Harpoon (13 damage)" in (await table.alex.use("character equip", item="harpoon")).text


async def test_armour_that_is_changed_keeps_its_damage(table):
    await table.alex.bring(like(FIGHTER, name="Ren", armour={"name": "plastic half armour", "hp": 15}))
    await table.gm.use("house armour", name="half plastic armor", hp=30)
    await table.gm.use("house armour", name="Buckler", hp=5, parry=15)
    await table.alex.use("character equip", item="buckler")
    await table.sam.bring(await exported(table.alex))
    for player in (table.alex, table.sam):
        assert "(25/30 HP)" in await player.sheet()
    for name in ("plastic", "buckler"):
        await table.gm.use("house remove", name=name)
    sheet = await table.alex.sheet()
    assert all(words in sheet for words in ("(15/20 HP)", "Buckler (5/5 HP)", "Parry +35"))
    assert (await table.gm.use("house armour", name="Mail", hp=5, cover="full", game="chaos")).refused("no armour")


async def test_a_difficulty_is_added_or_changed_and_old_rolls_stand(table):
    await table.gm.use("house difficulty", name="Easy", value=10)
    await table.gm.use("house difficulty", name="High", value=6, game="chaos")
    assert "Touchy Stuff · Easy" in (rolled := await table.alex.use("check", skill="touchy easy")).text
    assert "76% chance" in rolled.text
    for typed, title, dice in (("high", "High", 6), ("5", "5 dice", 5)):
        thrown = table.dice.thrown
        assert f"Mind · {title}" in (await table.sam.use("check", skill=f"mind {typed}")).text
        assert table.dice.thrown - thrown == 4 + dice
    await table.gm.use("house remove", name="easy")
    assert "Touchy Stuff · Easy" in (await table.alex.use("log")).text
    assert (await table.gm.use("house difficulty", name="moronic", value=1)).refused("needs no roll")


async def test_they_hold_at_one_table_show_everywhere_and_travel(table):
    await table.gm.use("house skill", name="Slings")
    await table.gm.use("house weapon", name="Sling", skill="slings", damage=4)
    await table.gm.use("house armour", name="Silk", hp=5, cover="full")
    await table.gm.use("house difficulty", name="Tricky", value=-10)
    assert (await table.gm.use("house remove", name="slings")).refused("Sling uses Slings")
    await table.alex.use("character equip", item="sling")
    words = "Sling: a weapon of 4 damage, used with Slings"
    assert words in (await table.alex.use("rules", topic="house")).text
    assert words in pdf_text((await (await table.alex.use("character print")).file())[1])
    away = table.elsewhere(table.alex)
    assert "None yet" in (await away.use("house list")).text
    await away.use("table import", file=await (await table.gm.use("table export")).file())
    assert (await away.use("house list")).text == (await table.alex.use("house list")).text
    assert "Sling (4 damage)" in await away.sheet()


async def test_a_game_from_a_file_is_changed_in_its_file(table):
    await table.gm.use("setup", game="d20")
    assert (await table.gm.use("house skill", name="Sailing")).refused("/game export")


@pytest.mark.parametrize("default_game", ["anime", "chaos"])
async def test_a_removed_item_can_be_handed_on_and_changes_undone(table, default_game):
    await table.gm.use("setup", game=default_game)
    await table.sam.bring(like(FIGHTER, name="Ren"))
    await table.gm.use("house weapon", name="Harpoon", skill="pole", damage=9, game="anime")
    await table.alex.use("character equip", item="harpoon")
    assert "Undone" in (await table.gm.tap(await table.gm.use("damage", character="mika", amount=5), "Undo")).all_text
    await table.alex.use("character equip", item="katana")
    await table.gm.use("house remove", name="harpoon")
    await table.alex.use("bag give", item="harpoon", to="party")
    await table.sam.use("bag give", item="harpoon", to="ren", character="party")
    assert "Harpoon (9 damage)" in (await table.sam.use("character equip", item="harpoon")).text


async def test_an_export_imports_after_removed_names_are_used_again(table):
    await table.gm.use("house armour", name="Buckler", hp=5, cover="quarter")
    await table.gm.use("house skill", name="Slings")
    await table.gm.use("house weapon", name="Sling", skill="slings", damage=4)
    for item in ("buckler", "sling"):
        await table.alex.use("character equip", item=item)
        await table.gm.use("house remove", name=item)
    await table.gm.use("house armour", name="Buckler", hp=5, parry=10)
    await table.gm.use("house armour", name="Sling", hp=5, parry=10)
    await table.gm.use("house skill", name="Slings", attribute="agility")
    away = table.elsewhere(table.alex)
    await away.use("table import", file=await (await table.gm.use("table export")).file())
    assert "Sling (4 damage)\nArmour: Buckler (5/5 HP)" in await away.sheet()


async def test_a_write_in_is_as_it_was_once_a_house_skill_of_its_name_is_undone(table):
    await table.person("Kit").bring(like(FIGHTER, name="Tess", skills={"Sewing": 3}))
    before = (await table.gm.use("odds", skill="sewing", character="tess")).text
    rule = await table.gm.use("house skill", name="Sewing", attribute="Charisma")
    await table.gm.use("bag add", item="needle", character="tess")
    assert (await table.gm.use("odds", skill="sewing", character="tess")).text != before
    await table.gm.tap(rule, "Undo")
    assert (await table.gm.use("odds", skill="sewing", character="tess")).text == before


async def test_armour_whose_hp_was_lowered_remembers_all_its_damage(table):
    await table.gm.use("house armour", name="Kevlar", hp=30, cover="half")
    kit = table.person("Kit")
    await kit.bring(like(FIGHTER, name="Tess", skills={"hit points": 25}))
    await kit.use("character equip", item="Kevlar")
    await kit.use("defend", defence="No defence")
    await table.gm.use("npc add", name="Imp", weapon="bow")
    table.dice.load(50, 50)
    hits = [await table.gm.use("attack", target="Tess", character="Imp") for _ in range(2)]
    await table.gm.use("house armour", name="Kevlar", hp=15)
    assert "Kevlar (1/15" in await kit.sheet()
    for hit, left in zip(reversed(hits), ("Kevlar (4/15", "Kevlar (15/15"), strict=True):
        await table.gm.tap(hit, "Undo")
        assert left in await kit.sheet()
