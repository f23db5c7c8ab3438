import pytest

from engine import limits
from tests.samples import MIKA, ORRIN, like, upload


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    return table


async def test_a_sheet_is_private_unless_asked_and_only_its_owner_and_gms_read_it(table):
    assert (await table.alex.use("sheet")).private
    assert not (await table.alex.use("sheet", public=True)).private
    assert (await table.sam.use("sheet", character="Mika")).refused("Mika is Alex’s character")
    assert "Touchy Stuff 10" in await table.gm.sheet(character="mika")


async def test_similar_names_live_side_by_side_and_deleting_one_leaves_the_active_one(table):
    alex = table.alex
    for name in ("Daniel", "Dan"):
        await alex.bring(like(MIKA, name=name))
    await alex.use("character use", character="mika")
    assert (await alex.use("character delete", character="da")).labels == ["Daniel", "Dan"]
    await alex.tap(await alex.use("character delete", character="daniel"), "Keep")
    await alex.tap(await alex.use("character delete", character="dan"), "Delete")
    assert (await alex.use("character list")).text == "Characters\nMika · HP 1/1 · active\nDaniel · HP 1/1"


async def test_a_rename_cannot_take_another_of_my_names(table):
    await table.alex.bring(ORRIN)
    assert (await table.alex.use("character rename", name="MIKA")).refused("already")
    await table.alex.use("character rename", name="Zoë O’Neil")
    assert (await table.alex.sheet(character="zoe o'neil")).startswith("Zoë O’Neil")


async def test_players_may_share_a_name(table):
    await table.sam.bring(MIKA)
    assert await table.gm.suggestions("sheet", "character") == ["Mika (Alex) · [Alex]", "Mika (Sam) · [Sam]"]
    assert "Played by Sam" in (await table.gm.tap(await table.gm.use("sheet", character="mika"), "Mika (Sam)")).text


async def test_nothing_crosses_between_servers(table):
    abroad = table.elsewhere(table.alex)
    assert (await abroad.use("sheet")).refused("/newchar")
    assert (await abroad.use("character use", character=await table.reference("Mika"))).refused("no longer")
    await abroad.bring(like(ORRIN, name="Mika"))
    assert "Touchy Stuff" in await table.alex.sheet()


async def test_many_characters_page_up_to_the_cap(table):
    for number in range(limits.CHARACTERS_PER_PLAYER - 1):
        await table.alex.bring(like(ORRIN, name=f"Extra {number}"))
    assert (await table.alex.use("character import", file=upload(ORRIN))).refused("room for 50")
    last_page = await table.alex.tap(await table.alex.tap(await table.alex.use("character list"), "Next"), "Next")
    assert "Extra 48" in last_page.text
    assert len(await table.alex.suggestions("sheet", "character")) == 25


async def test_awarded_points_are_spent_on_a_write_in_and_the_sheet_says_where_they_came_from(table):
    alex = table.alex
    await table.sam.bring(ORRIN)
    awarded = await table.gm.use("award", points=5, note="the heist")
    assert "Orrin · left out: Chaos RPG has no skill points" in awarded.text
    await alex.use("character skill", name="Blades")
    refused = await alex.fill(await alex.use("character spend"), "Extra", "Blades 6")
    assert refused.refused("Take off 1")
    form = await alex.tap(refused, "Put it right")
    assert list(form.blanks.values()) == ["Blades 6"]
    assert "No points are left" in (await alex.submit(form, "Blades 5")).text
    assert "Blades · [5 · 44%]" in await alex.suggestions("check", "skill", "blades")
    assert "5 points · the heist" in (await alex.open_sheet("More", "Advancement")).text


@pytest.mark.parametrize("name", ["agility", "Decieve", "current hp"])
async def test_a_write_in_cannot_take_a_name_on_the_sheet(table, name):
    assert (await table.alex.use("character skill", name=name)).refused("already on the sheet")


async def test_a_gm_corrects_a_sheet_and_the_power_scale_multiplies_hp(table):
    assert (
        "Hit Points 0 → 7" in (await table.gm.use("character set", character="mika", trait="hit points", value=7)).text
    )
    await table.gm.pick(await table.gm.use("setup"), "Change the power scale", "×3")
    await table.gm.use("character set", character="mika", trait="hp", value=20)
    assert "HP 20/21" in await table.alex.sheet()
    assert (await table.gm.use("character set", character="mika", trait="luck", value=101)).refused("1 to 100")


async def test_retiring_and_giving(table):
    assert not (await table.gm.use("character retire", character="mika")).private
    assert (await table.gm.use("roll", skill="wit")).refused("Nobody")
    assert "out of retirement" in (await table.alex.use("character use", character="mika")).text
    await table.gm.use("character give", character="mika", user=table.sam)
    assert "Played by Sam" in await table.sam.sheet()
    assert (await table.alex.use("sheet")).refused("/newchar")


async def test_giving_leaves_the_receivers_active_character_alone(table):
    await table.sam.bring(ORRIN)
    await table.gm.use("character give", character="mika", user=table.sam)
    assert (await table.sam.sheet()).startswith("Orrin")


async def test_moving_takes_the_new_gms_tap_and_waits_for_fights_and_attacks(table):
    channel, other_gm = await table.other_table()
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("fight start", character="mika")
    request = await table.alex.at(channel).use("character use", character="mika")
    assert (await table.gm.at(channel).tap(request, "Let them in")).refused("Only this table's GMs")
    assert (await other_gm.tap(request, "Let them in")).refused("in a fight")
    await table.gm.use("fight end")
    attack = await table.sam.use("attack", target="mika")
    assert (await other_gm.tap(request, "Let them in")).refused("in a fight or an attack")
    await table.sam.tap(attack, "Call off")
    await other_gm.tap(request, "Let them in")
    assert "Touchy Stuff" in await table.alex.at(channel).sheet()
    assert (await table.gm.use("sheet", character="mika")).refused("no character")


async def test_gear_is_announced_and_only_gms_invent_it_or_replace_it_damaged(table):
    alex, gm = table.alex, table.gm
    await alex.use("character equip", item="katana")
    assert "Katana (10 damage)" in table.sam.sees()[-1]
    assert (await alex.use("character equip", item="Doom", skill="blade", damage=99)).refused("Only this table's GMs")
    await gm.use("character equip", item="Moonblade", skill="blade", damage=14, character="mika")
    await alex.use("character equip", item="bow")
    assert "Moonblade (14 damage)" in (await alex.use("character equip", item="moon")).text
    await alex.bring(like(MIKA, name="Dented", armour={"name": "plastic full armor", "hp": 0}))
    for item in ("plastic full armour", "no armour"):
        assert (await alex.use("character equip", item=item)).refused("only a GM can replace")
    assert "20/20" in (await gm.use("character equip", item="plastic full", character="dented")).text


async def test_a_write_in_can_be_renamed_or_removed(table):
    alex, gm = table.alex, table.gm
    await alex.use("character skill", name="Cokking")
    await gm.use("character set", character="mika", trait="cokking", value=4)
    await gm.use("character equip", item="Pan", skill="cokking", damage=2, character="mika")
    await alex.use("character skill", name="cok", rename="Cooking")
    assert "Strike +4" in await alex.sheet()
    assert (await alex.use("character skill", name="cooking", remove=True)).refused("only a GM")
    await gm.use("character equip", item="Pan", skill="blade", damage=2, character="mika")
    assert "Extra points 0 → 4" in (await gm.use("character skill", name="cooking", remove=True, character="mika")).text
    await table.sam.bring(like(ORRIN, invented={"Forgry": ["mind", "dexterity"]}, criticals={"Forgry": 1}))
    await table.sam.use("character skill", name="forgry", rename="Forgery")
    assert "Forgery 6" in await table.sam.sheet()


async def test_words_that_used_to_puzzle(table):
    await table.alex.use("check", skill="wit")
    await table.gm.use("damage", character="mika", amount=1)
    await table.gm.use("award", points=1)
    assert "Damage taken: in full" in await table.alex.sheet()
    assert (await table.alex.use("sheet", public=True)).labels == ["Refresh"]
    assert "Mika · still down" in (await table.gm.use("downtime", time="1 hour")).text
    assert (await table.gm.use("luck")).text.startswith("The table’s luck")
    assert (await table.alex.use("help", topic="sheet")).text.startswith("Tablehand · /sheet")
    assert "An attribute: raw physical power." in (await table.alex.use("rules", topic="strength")).text


async def test_an_ask_stops_waiting_for_a_character_who_moves_to_another_table(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    ask = await table.gm.use("ask", skill="wit")
    channel, other_gm = await table.other_table()
    await other_gm.tap(await table.sam.at(channel).use("character use", character="Ren"), "Let them in")
    assert ask.text.endswith("Yet to roll: Mika")
    await other_gm.use("undo")
    assert ask.text.endswith("Yet to roll: Mika, Ren")
