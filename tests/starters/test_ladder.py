"""A session of the ladder starter. A die that is loaded with 1, 2 or 3 shows minus, blank or plus."""

import re

import pytest

from tests.starters.sessions import Session, card, follow_ups

IDA = {"attributes": {"bold": 2, "swift": 3, "sly": 2, "sharp": 1, "warm": 1}}


@pytest.fixture
async def session(table):
    return await Session.start(table, "ladder", IDA)


async def test_aspects_are_written_on_the_sheet(session):
    story = await session.ida.open_sheet("Story")
    written = await session.ida.fill(story, "Edit Concept", "Disgraced cartographer", "Owes everyone", "", "")
    assert "Concept\nDisgraced cartographer\nTrouble\nOwes everyone" in written.text


async def test_each_invoke_adds_two_for_a_twist(session):
    roll = await session.check("bold", 1, 1, 2, 3)
    assert card(roll) == ["Ida · Bold · Tricky", "Failure", "4dF (−1, −1, 0, +1) +2 = +1 · 38% chance"]
    once = await session.tap(roll, "Invoke for 2 (1 Twist)")
    assert card(once)[1:4] == ["Success", "Invoke for 2: 4dF (−1, −1, 0, +1) +4 = +3 · 1 shift", "Twists 3 → 2"]
    twice = await session.tap(once, "Invoke for 2")
    assert card(twice)[1] == "Flourish"
    assert "+6 = +5 · 3 shifts" in twice.text


async def test_an_invoke_rerolls_all_four_dice_and_an_earlier_bonus_stands(session):
    invoked = await session.tap(await session.check("bold", 1, 1, 1, 1), "Invoke for 2")
    rerolled = await session.tap(invoked, "Invoke to Reroll", 2, 2, 1, 2)
    assert card(rerolled)[1:4] == ["Success", "Invoke to Reroll: 4dF (0, 0, −1, 0) +4 = +3 · 1 shift", "Twists 2 → 1"]


async def test_an_opening_is_a_free_invoke_for_anyone(session):
    made = await session.use(session.ren, "do", 2, 2, 2, 2, action="make an opening", skill="sly")
    assert "Openings 0 → 1" in made.text
    invoked = await session.tap(await session.check("bold", 2, 2, 2, 2), "Free Invoke")
    assert card(invoked)[1] == "Success"
    assert "Openings 1 → 0" in invoked.text
    assert "Twists 3" in await session.ida.sheet()


async def test_a_refresh_raises_twists_to_three_and_never_lowers_them(session):
    await session.ida.use("track", name="fate points", change=-3)
    assert follow_ups(await session.check("bold", 1, 1, 1, 1)) == []
    assert card(await session.do("refresh"))[-1] == "Twists 0 → 3"
    assert card(await session.do("accept a compel"))[-1] == "Twists 3 → 4"
    await session.gm.use("damage", character="ida", amount=2)
    assert card(await session.do("refresh"))[1:] == ["Stress 3/5 → 5/5"]


async def test_an_opening_that_pays_for_its_own_invoke_is_not_had_twice(session):
    made = await session.use(session.ida, "do", 2, 2, 2, 3, action="make an opening", skill="sly")
    assert (card(made)[1], "Openings 0 → 1" in made.text) == ("Success", True)
    invoked = await session.tap(made, "Free Invoke")
    assert (card(invoked)[1], "→ 2" in invoked.text) == ("Flourish", False)
    assert "Openings 1" in (await session.ida.use("party")).text
    assert [entry for entry in await session.gm.suggestions("undo", "change") if "more" in entry] == []


async def test_a_fight_can_be_ended_once_a_follow_up_fells_the_foe_who_is_up(session):
    gm = session.gm
    await gm.use("npc add", name="Thug", like="Lackey")
    await gm.use("fight start", character="Ida, Thug")
    await gm.use("fight set", character="Ida", initiative=20)
    await gm.use("fight show")
    await gm.play("Next")
    session.table.dice.load(1, 2, 2, 2)
    await session.tap(await session.ida.play("Thug"), "Invoke for 2")
    assert ("▶ Thug · down" in gm.newest().text, "End the fight (GM)" in gm.newest().labels) == (True, True)
    await gm.play("End the fight")
    _, recap = await (await gm.use("log", recap=True)).file()
    assert "Invoke for 2" in recap.decode()


async def test_an_action_with_no_dice_has_no_empty_parts_in_a_recap(session):
    await session.do("accept a compel")
    _, recap = await (await session.gm.use("log", recap=True)).file()
    lines = recap.decode().splitlines()
    assert lines[lines.index("- `0:00` **Ida · Accept a Compel**") + 1].startswith("- `0:00` **Ida**")


async def test_an_actions_form_takes_a_difficulty(session):
    form = await session.ida.use("do", action="make an opening")
    assert card(await session.ida.submit(form, ["Sly"], "4"))[0].endswith("vs 4")


async def test_an_action_on_someone_elses_turn_is_refused_as_that(session):
    await session.gm.use("fight start", character="Everyone")
    await session.gm.use("fight set", character="Ida", initiative=99)
    await session.gm.play("Next")
    assert "Accept a Compel" not in session.ida.newest().labels
    assert (await session.ren.play("Make an Opening")).refused("whose turn it is")


async def test_the_log_tells_each_invokes_net_change_to_a_saves_damage(session):
    ask = await session.gm.use("ask", skill="swift daunting", damage=3, half=True, character="ida")
    await session.tap(ask, "Roll", 2, 2, 1, 1)
    for _ in range(2):
        await session.tap(ask, "Invoke for 2")
    assert re.findall(r"Stress (\d)/\d → (\d)", (await session.ida.use("log")).text) == [("2", "4"), ("5", "2")]


async def test_the_question_before_an_undo_lists_the_follow_ups_that_would_go_too(session):
    opening = await session.do("make an opening", 3, 3, 2, 2, skill="bold", difficulty="daunting")
    await session.tap(opening, "Invoke for 2")
    await session.tap(
        await session.use(session.ren, "check", 1, 1, 1, 1, skill="bold"), "Free Invoke", person=session.ren
    )
    choices = await session.gm.choices("undo", "change")
    [picked] = [value for label, value in choices.items() if "Make an Opening" in label and "Invoke" not in label]
    question = await session.gm.use("undo", change=picked)
    assert "Undo all 3" in question.labels
    assert all(words in question.text for words in ("Ida: Invoke for 2 on", "Ren: Free Invoke on Bold"))


async def test_an_attacks_card_says_that_a_shared_counter_is_the_partys(session):
    await session.gm.use("track", name="openings", change=2, character="Party")
    session.table.dice.load(1, 1, 1, 1)
    missed = await session.ida.use("attack", target="ren")
    assert "Party · Openings 2 → 1" in (await session.ida.tap(missed, "Free Invoke")).text


async def test_the_rules_give_a_cost_of_one_in_the_singular(session):
    assert "costs 1 Twist;" in f"{(await session.gm.use('rules', topic='invoke for 2')).text};".replace("\n", ";")
