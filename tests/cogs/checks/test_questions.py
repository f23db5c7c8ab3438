"""If the bot understood, it acts. If not, it asks, and drops nothing."""

import pytest

from tests.samples import MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    return table


async def test_a_typed_modifier_rolls_at_once_or_rides_on_the_question(table):
    assert "(Agility 67 − 40 + 10 modifier)" in (await table.alex.use("check", skill="touchy very difficult +10")).text
    asked = await table.alex.tap(await table.alex.use("check", skill="tuchy easy -10", modifier=3), "Touchy")
    assert "(Agility 67 + 40 − 7 modifier)" in (await table.alex.tap(asked, "Very Easy")).text


@pytest.mark.parametrize("typed", ["touchy insane -70 -5", "touchy very d +5", "touchy -70"])
async def test_a_suggestion_keeps_the_modifier_and_its_chance_is_the_rolls(table, typed):
    (label, value), *_ = (await table.alex.choices("check", "skill", typed)).items()
    assert f"{label.rpartition(' ')[2].rstrip(']')} chance" in (await table.alex.use("check", skill=value)).text
    assert "modifier" in table.sam.sees()[-1]


async def test_a_question_is_for_the_character_who_was_asked(table):
    asked = await table.alex.use("check", skill="climb easy")
    await table.alex.bring(like(MIKA, name="Aiko"))
    assert (await table.alex.tap(asked, "Very Easy")).text.startswith("Mika · Climb")


async def test_a_skill_is_offered_by_what_it_is_for(table):
    asked = await table.alex.use("check", skill="pick lock very difficult")
    assert (await table.alex.tap(asked, "Touchy Stuff")).text.startswith("Mika · Touchy Stuff · Very Difficult")
    assert "Touchy Stuff" in (await table.alex.use("rules", topic="lockpicking")).labels


@pytest.mark.parametrize("command", ["roll", "ask"])
async def test_a_modifier_for_a_party_of_both_games_goes_to_one(table, command):
    await table.sam.bring(ORRIN)
    asked = await table.gm.use(command, skill="awareness +10", note="hush")
    assert (asked.labels, table.dice.thrown) == (["The Official Anime RPG", "Chaos RPG"], 0)
    card = await table.gm.tap(asked, "The Official")
    if command == "ask":
        assert (await table.sam.tap(card, "Roll")).refused("not asked")
        await table.alex.tap(card, "Roll")
    assert [words in card.text for words in ("+ 10 modifier", "hush", "Orrin")] == [True, True, False]


async def test_damage_for_a_party_of_both_games_goes_to_one(table):
    await table.sam.bring(ORRIN)
    hurt = await table.gm.tap(await table.gm.use("damage", character="Everyone", amount=3, direct=True), "Chaos")
    assert ("Orrin" in hurt.text, "Mika" in hurt.text) == (True, False)


async def test_a_player_rolls_once_for_an_ask_unless_both_characters_were_asked(table):
    card = await table.alex.tap(await table.gm.use("ask", skill="wit"), "Roll")
    await table.alex.bring(like(MIKA, name="Aiko"))
    assert (await table.alex.tap(card, "Roll")).refused("rolls once")
    card = await table.gm.use("ask", skill="wit", character="mika, aiko")
    for _ in range(2):
        await table.alex.tap(card, "Roll")
    assert card.text.count("Rolled") == 2


async def test_those_left_out_of_an_ask_are_told_the_true_reason(table):
    await table.sam.bring(ORRIN)
    card = await table.gm.use("ask", skill="awareness very easy")
    assert "Orrin is left out. “very easy” is not a difficulty in Chaos RPG" in card.text
    assert (await table.gm.tap(card, "Roll")).refused("pick them in the menu")


async def test_a_refusal_offers_the_way_forward(table):
    screen = await table.sam.tap(await table.sam.use("check", skill="wit"), "Make a character")
    assert "Suggest" in screen.labels


async def test_a_question_outlasts_the_next_one(table):
    await table.sam.bring(like(MIKA, name="Zed"))
    first = await table.sam.use("check", skill="climb easy")
    await table.sam.use("check", skill="swim easy")
    assert "Zed · Climb · Very Easy" in (await table.sam.tap(first, "Very Easy")).text


async def test_an_unknown_skill_of_two_words_is_quoted_whole(table):
    await table.person("Kit").bring(like(MIKA, name="Kit"))
    assert "“first aid”" in (await table.gm.use("check", skill="first aid", character="Kit")).text
    assert "Prowl" in (await table.gm.use("check", skill="sneak hard", character="Kit")).labels
