"""What the two games' chapters say of whose skills can be tried, and what they are called."""

import pytest

from tests.samples import MIKA, ORRIN, like


@pytest.mark.parametrize(
    ("sheet", "attributes", "expected"), [(MIKA, {}, "− 0 skill"), (ORRIN, {"attributes": "Mind, Dexterity"}, "Rolled")]
)
async def test_anyone_can_try_a_skill_that_someone_in_the_party_has(table, sheet, attributes, expected):
    await table.alex.bring(sheet)
    await table.sam.bring(like(sheet, name="Ren"))
    await table.gm.use("npc add", name="Spy", game=sheet["game"])
    await table.gm.use("character skill", name="Poisoning", character="spy", **attributes)
    await table.alex.use("character skill", name="Juggling", **attributes)
    text = (await table.sam.use("check", skill="jugg")).text
    assert (text.startswith("Ren · Juggling"), expected in text) == (True, True)
    assert (await table.sam.suggestions("check", "skill", "jugg"))[0].startswith("Juggling")
    assert "Ren · Juggling" in (await table.sam.use("odds", skill="juggling")).text
    assert (
        "left out"
        not in (await table.gm.use("ask", skill="juggling")).text + (await table.gm.use("roll", skill="juggling")).text
    )
    assert "Poisoning" not in (await table.sam.use("check", skill="poisonin")).text


async def test_an_other_skills_row_is_called_difficult(table):
    await table.alex.bring(MIKA)
    for typed in ("blade difficult", "blade very difficult"):
        assert (await table.alex.use("check", skill=typed)).text.startswith("Mika · Blade · Difficult\n")


async def test_a_d6_check_shows_the_name_that_it_was_made_by(table):
    await table.alex.bring(ORRIN)
    [label, *_] = await table.alex.suggestions("check", "skill", "fai")
    table.dice.load(*[6] * 7)
    assert (await table.alex.use("check", skill=label)).text.startswith("Orrin · Faith")
    assert "+1 die in Power" in table.gm.newest().text
    card = await table.gm.use("ask", skill="faith")
    assert "Power" not in (await table.alex.tap(card, "Roll")).text


async def test_what_is_not_human_can_start_past_10_but_not_grow(table):
    await table.alex.bring(like(ORRIN, attributes=dict.fromkeys(ORRIN["attributes"], 15)))
    assert "Strike 15" in await table.alex.sheet()
    assert (await table.gm.use("downtime", time="1 year", train="strength")).refused("nothing past 10")


async def test_an_ask_can_be_for_dice(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    card = await table.gm.use("ask", skill="1d20+touchy stuff>=15 # the ledge")
    for person, face in ((table.alex, 5), (table.sam, 4)):
        table.dice.load(face)
        await person.tap(card, "Roll")
    for words in ("“the ledge”", "Mika · Total 15 · Success", "Ren · Total 14 · Failure", "1 of 2 passed"):
        assert words in card.text
    await table.gm.use("npc add", name="Lurker")
    assert "Lurker · Total" in (await table.gm.use("ask", skill="2d6", character="lurker")).text
    blind = await table.gm.use("ask", skill="d100", blind=True)
    table.dice.load(77, 78)
    for person in (table.alex, table.sam):
        await person.tap(blind, "Roll")
    assert "77" not in blind.text
    assert "Ren · Total 78" in (await table.gm.use("reveal")).text


async def test_an_ambush_is_one_roll_against_each_of_theirs(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("npc add", name="Spy")
    table.dice.load(50, 2, 99)
    text = (
        await table.gm.use("roll", skill="prowl", character="spy", against="everyone", against_skill="awareness")
    ).text
    for words in (
        "Spy · Prowl · against 2 rivals\nBeats 1 of 2\nRolled 50",
        "Mika · Awareness · Success",
        "Ren · Awareness · Failure",
    ):
        assert words in text
    assert table.dice.thrown == 3


async def test_rules_say_where_each_comes_from(table):
    text = (await table.alex.use("rules", topic="what skills give")).text
    assert (
        text.index("From the chapter")
        < text.index("Hit Points")
        < text.index("other pages")
        < text.index("Our rulings")
    )
