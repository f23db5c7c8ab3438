"""/dice and /odds with a sheet, with saved rolls, and where the bot has no table."""

import json

import pytest
from simcord import interactions

from tests.playing import Reply
from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    return table


async def test_a_number_comes_from_my_sheet_and_a_repeat_takes_the_tappers_own(table):
    await table.sam.bring(like(MIKA, name="Ren", skills={"touchy stuff": 3}))
    table.dice.load(75, 75)
    own = await table.alex.use("dice", expression="1d100 - touchy stuff")
    assert own.text == "Mika · 1d100 − Touchy Stuff\nTotal 65\n1d100 (75) − Touchy Stuff (10)"
    assert "Total 72" in (await table.sam.tap(own, "Roll again")).text
    assert (await table.admin.tap(own, "Roll again")).refused("no sheet")


async def test_an_npcs_number_stays_secret_when_its_dice_are_revealed(table):
    await table.gm.use("npc add", name="Ogre")
    table.dice.load(31)
    hidden = await table.gm.use("roll", skill="1d100+strength", character="ogre")
    assert "1d100 (31) + Strength (50)" in hidden.text
    await table.gm.tap(hidden, "Reveal")
    assert table.alex.sees()[-1].startswith("Ogre · 1d100 + Strength\nTotal 81\n1d100 + Strength\n")


async def test_a_question_shows_each_spelling_and_keeps_the_other_options(table):
    asked = await table.alex.use("dice", expression="3d6>=5 luck", private=True)
    assert (asked.labels, table.dice.thrown) == (["(3d6)>=5 · the total", "count(3d6>=5) · count the dice"], 0)
    table.dice.load(5, 6, 1)
    rolled = await table.alex.tap(asked, "count")
    assert rolled.private
    assert "*“luck”*\nTotal 2\n3d6t5 (5✓, 6✓, 1)\n*Read as: count 5 or more" in rolled.text


async def test_several_rolls_share_a_card_and_are_all_rolled_again(table):
    table.dice.load(7, 1, 2, 20, 6, 6)
    card = await table.alex.use("dice", expression="1d20+5; 2d6+3")
    assert card.text == "Alex · 1d20 + 5; 2d6 + 3\nTotal 12 · 1d20 (7) + 5\nTotal 6 · 2d6 (1, 2) + 3"
    assert "Total 25 · 1d20 (20) + 5\nTotal 15" in (await table.alex.tap(card, "Roll again")).text


async def test_luck_counts_every_face_that_fell(table):
    table.dice.load(1, 6, 2, 3, 4, 5)
    await table.alex.use("dice", expression="2d6ro1!kh1 + d66")
    assert "d6 · 6 dice" in (await table.alex.use("luck")).text


async def test_past_the_budget_the_roll_happens_and_gives_no_chance(table):
    text = (await table.alex.use("dice", expression="(900d1000)>=5")).text
    assert ("Success" in text, "chance" in text) == (True, False)
    assert (await table.alex.use("odds", skill="900d1000")).refused("exact odds")


async def test_a_saved_roll_is_offered_rolled_extended_exported_and_removed(table):
    alex = table.alex
    assert "saved Longsword as 1d8 + Blade" in (await alex.use("dice", expression="1d8+blade", save="Longsword")).text
    assert await alex.suggestions("dice", "expression", "lo") == ["Longsword · [1d8 + Blade]"]
    await table.gm.use("character set", character="mika", trait="blade", value=20)
    for typed, faces, total in (
        ("longsword", [3], 23),
        ("Longsword · 1d8 + Blade", [3], 23),
        ("longsword-2 adv", [3, 8], 26),
        ("longsword*2", [3], 46),
    ):
        table.dice.load(*faces)
        assert f"*“Longsword”*\nTotal {total}" in (await alex.use("dice", expression=typed)).text
    assert (await alex.use("dice", expression="lognsword")).labels == ["Longsword"]
    assert "Mean 24.5" in (await alex.use("odds", skill="longsword")).text

    await table.sam.bring(json.loads((await (await alex.use("character export")).file())[1]))
    rolls = await table.sam.use("character rolls")
    assert "Total" in (await table.sam.pick(rolls, "Roll one", "Longsword")).text
    assert "None yet" in (await table.sam.pick(rolls, "Remove one", "Longsword")).text
    await table.sam.use("undo")
    assert await table.sam.suggestions("dice", "expression") == ["Longsword · [1d8 + Blade]"]


async def test_saved_rolls_that_are_refused(table):
    assert (await table.alex.use("dice", expression="d6", save="2d8")).refused("read as dice")
    assert (await table.sam.use("dice", expression="d6", save="Club")).refused("no character")
    for number in range(25):
        await table.alex.use("dice", expression="d6", save=f"Club {number}")
    assert (await table.alex.use("dice", expression="d6", save="Axe")).refused("room for 25")


async def test_the_odds_of_dice(table):
    assert "58.3% chance" in (await table.sam.use("odds", skill="2d6>=7")).text
    assert "76% chance" in (await table.alex.use("odds", skill="1d100 - touchy stuff < agility")).text
    assert "Mean 3.5" in (await table.sam.use("odds", skill="abs(-1d6)")).text
    chart = (await table.sam.use("odds", skill="2d6")).text.splitlines()
    assert chart[1] == "Mean 7 · Least 2 · Most 12"
    assert chart[9].split() == ["7", "█" * 11, "16.7%", "58.3%"]


@pytest.mark.parametrize("typed", ["3d6!", "100d6", "1d1000", "-2d6!", "4dF", "1d6*1000"])
async def test_a_chart_fits_a_phone_and_leaves_no_total_out(table, typed):
    rows = (await table.sam.use("odds", skill=typed)).text.split("```")[1].strip("\n").splitlines()[1:]
    assert (len(rows) <= 21, max(map(len, rows)) <= 32) == (True, True)
    assert sum(float(row.split()[-2].strip("<%")) for row in rows) == pytest.approx(100, abs=1)


async def test_installed_on_a_user_dice_work_on_any_server_and_make_no_table(table, monkeypatch):
    visitor, tables = table.elsewhere(table.alex), await table.rows("SELECT id FROM tables")
    payload = interactions.base_payload

    def installed_on_user(*args, **options):
        record, made = payload(*args, **options)
        return record, {**made, "authorizing_integration_owners": {"1": str(visitor.id)}}

    monkeypatch.setattr(interactions, "base_payload", installed_on_user)
    rolled = await visitor.tap(await visitor.use("dice", expression="4d6r1"), "4d6ro1")
    assert "Total" in (await visitor.tap(rolled, "Roll again")).text
    assert "Mean 3.5" in (await visitor.use("odds", skill="d6")).text
    assert await visitor.suggestions("dice", "expression") == []
    assert (await visitor.use("dice", expression="d6", save="Club")).refused("server that has added me")
    assert await table.rows("SELECT id FROM tables") == tables


async def test_a_question_can_be_answered_in_a_direct_message(table):
    user = table.alex.member.user
    await user.send_dm("hello")
    asked = Reply(await user.slash("dice", expression="+d20"))
    assert "2d20kh1" in Reply(await user.click(asked.messages[0], label="2d20kh1 · advantage")).text


async def test_a_label_is_kept_only_for_whoever_wrote_it(table):
    rolled = await table.alex.use("dice", expression="d6 # my words")
    for person in (table.alex, table.sam):
        assert "my words" in (await person.tap(rolled, "Roll again")).text
    assert [row.actor_name for row in await table.rows("SELECT actor_name FROM actions WHERE note != ''")] == [
        "Alex"
    ] * 2


async def test_the_odds_of_a_check_are_at_the_difficulty_that_was_typed(table):
    lines = (await table.alex.use("odds", skill="touchy insane 70")).text.splitlines()
    assert len(lines) == 2
    assert " 6% Insane" in lines[1]
    assert (await table.alex.use("odds", skill="touchy banana")).refused("banana")


async def test_a_question_about_odds_keeps_the_rest_of_what_was_typed(table):
    asked = await table.alex.use("odds", skill="touchy easy +5")
    answered = await table.alex.tap(asked, "Very Easy")
    assert answered.text == (await table.alex.use("odds", skill="touchy very easy +5")).text
    assert "+ 5 modifier" in answered.text


async def test_the_odds_of_a_saved_roll_with_more_after_it(table):
    await table.alex.use("dice", expression="1d8+10", save="Longsword")
    assert "Mean 16.5" in (await table.alex.use("odds", skill="Longsword+2")).text
    assert "50% chance" in (await table.alex.use("odds", skill="Longsword>=15")).text
    assert "1d8 · Odds" in (await table.alex.use("odds", skill="blade+1d8")).text
