"""A session of the percentile starter."""

import json
import re

import pytest

from tests.samples import game_file
from tests.starters.sessions import Session, card, follow_ups

IDA = {
    "attributes": {"body": 48, "reflexes": 50, "reason": 50, "will": 60},
    "skills": {"search": 50},
    "counters": {"luck": 40},
}


@pytest.fixture
async def session(table):
    return await Session.start(table, "percentile", IDA)


@pytest.mark.parametrize(
    ("typed", "faces", "outcome", "line"),
    [
        ("search", [25], "Strong success", "Rolled 25 against 50 · 50% chance"),
        ("search bonus", [74, 4], "Success", "Rolled 34 against 50 · Bonus die: 74 or 34 · 75% chance"),
        ("search bonus", [100, 1], "Superb success", "Rolled 10 against 50 · Bonus die: 100 or 10 · 75% chance"),
        ("search penalty", [30, 10], "Fumble", "Rolled 100 against 50 · Penalty die: 30 or 100 · 25% chance"),
        ("search double bonus", [91, 8, 5], "Success", "Rolled 41 against 50 · Bonus die: 91 or 41 · 88% chance"),
        ("search double penalty", [5, 6, 2], "Failure", "Rolled 55 against 50 · Penalty die: 5 or 55 · 12% chance"),
        ("search bonus penalty", [74], "Failure", "Rolled 74 against 50 · 50% chance"),
    ],
)
async def test_bonus_and_penalty_dice_replace_the_tens(session, typed, faces, outcome, line):
    assert card(await session.check(typed, *faces))[1:3] == [outcome, line]


async def test_a_failure_is_pushed_once_and_then_luck_cannot_mend_it(session):
    pushed = await session.tap(await session.check("search", 70), "Push", 55)
    assert card(pushed)[1:3] == ["Failure", "Push: Rolled 55 against 50 · You pushed, so it goes badly"]
    assert follow_ups(pushed) == []


async def test_a_push_throws_the_bonus_dice_again(session):
    pushed = await session.tap(await session.check("search double bonus", 70, 8, 9), "Push", 92, 7, 3)
    assert card(pushed)[1:3] == ["Strong success", "Push: Rolled 22 against 50 · Bonus die: 92 or 22"]


async def test_luck_buys_the_difference(session):
    spent = await session.tap(await session.check("search", 57), "Spend Luck (7 Luck)")
    assert card(spent)[1:4] == ["Success", "Spend Luck: Rolled 50 against 50", "Luck 40/99 → 33/99"]
    assert follow_ups(await session.check("search", 84)) == ["Push"]


@pytest.mark.parametrize(("typed", "face"), [("search", 100), ("search hard", 96), ("sanity", 61), ("luck", 41)])
async def test_a_fumble_sanity_and_luck_offer_no_second_chance(session, typed, face):
    assert follow_ups(await session.check(typed, face)) == []


async def test_a_sanity_roll_takes_its_loss(session):
    passed = await session.do("sanity roll", 6, 60, amount="1d6")
    assert card(passed) == ["Ida · Sanity Roll · Plain", "Success", "Rolled 60 against 60 · 60% chance"]
    failed = await session.do("sanity roll", 4, 61, amount="1d6")
    assert card(failed)[1:] == ["Failure", "Rolled 61 against 60 · 60% chance", "Sanity 60/99 → 56/99"]
    assert card(await session.do("horror roll", 9, 1, amount="1d10"))[-1] == "Sanity 56/99 → 55/99"
    shattered = card(await session.do("horror roll", 9, 90, amount="1d10"))
    assert (shattered[2].startswith("Check Reason"), shattered[-1]) == (True, "Sanity 55/99 → 46/99")


async def test_a_missed_attack_can_be_bought_with_luck_and_not_pushed(session):
    missed = await session.use(session.ida, "attack", 30, target="ren")
    assert [label for label in missed.labels if label.startswith(("Push", "Spend"))] == ["Spend Luck (5 Luck)"]
    assert "Fight ticked" in (await session.use(session.ida, "attack", 25, 1, target="ren")).text


async def test_only_a_skill_that_is_passed_unaided_is_ticked(session):
    await session.check("search bonus", 74, 4)
    await session.tap(await session.check("search", 57), "Spend Luck")
    await session.check("body", 1)
    assert "Ticked" not in await session.ida.sheet()
    assert "Search ticked" in (await session.tap(await session.check("search", 70), "Push", 50)).text
    assert card(await session.check("search", 50))[1:] == ["Success", "Rolled 50 against 50 · 50% chance"]
    await session.check("search bonus", 74, 4)
    dodged = await session.check("dodge", 20)
    assert "Ticked: Dodge, Search" in await session.ida.sheet()
    await session.gm.tap(dodged, "Undo")
    exported = json.loads((await (await session.ida.use("character export")).file())[1])
    await session.ren.bring(exported | {"name": "Ivo"})
    assert "Ticked: Search" in await session.ren.sheet(character="ivo")


async def test_a_ticked_skill_improves_on_a_roll_over_it(session):
    assert card(await session.do("improve", 99, skill="search"))[1] == "Not ticked"
    await session.check("search", 50)
    assert card(await session.do("improve", 50, skill="search"))[1] == "No change"
    await session.check("search", 50)
    improved = await session.do("improve", 51, 7, skill="search")
    assert card(improved)[1:3] == ["Improved", "Rolled 51 against 50 · 50% chance"]
    assert " · ".join(card(improved)[3:]) == "Search 50 → 57 · Search unticked"
    assert "Ticked" not in await session.ida.sheet()


async def test_a_skill_of_ones_own_is_checked_and_improves(session):
    assert "Latin: 0" in (await session.ida.use("character skill", name="Latin")).text
    assert card(await session.check("latin easy", 20))[-1] == "Latin ticked"
    assert "Latin 0 → 9" in (await session.do("improve", 40, 9, skill="latin")).text
    assert card(await session.check("latin", 9))[1:3] == ["Success", "Rolled 9 against 9 · 9% chance"]


async def test_first_aid_heals_on_a_success(session):
    await session.gm.use("damage", character="ren", amount=3)
    assert card(await session.do("first aid", 30, target="ren"))[-1] == "Ren · Health 7/10 → 8/10"


async def test_an_opposed_check_is_told_in_the_games_own_words(session):
    opposed = await session.use(session.ida, "check", 30, 70, skill="search", against="ren")
    assert card(opposed)[1:] == ["Success", "Rolled 30 against 50 · Score 21 against 0"]


@pytest.mark.parametrize(("mine", "theirs", "result"), [(55, 90, "Failure"), (50, 90, "Success"), (50, 50, "Failure")])
async def test_only_a_roll_that_passes_wins_an_opposed_check(session, mine, theirs, result):
    assert card(await session.use(session.ida, "check", mine, theirs, skill="search", against="ren"))[1] == result


async def test_a_rival_who_also_failed_is_not_said_to_succeed(session):
    await session.use(session.ida, "check", 60, 95, skill="search", against="ren")
    log = (await session.gm.use("log")).text
    assert ("Ren · Search · opposed · Wins the tie" in log, "Success" in log) == (True, False), log


async def test_an_npcs_side_of_an_opposed_check_is_called_a_score(session):
    await session.gm.use("npc add", name="Ghoul")
    opposed = await session.use(session.gm, "check", 30, 70, skill="search", character="ghoul", against="ren")
    assert card(opposed)[2].startswith("Score ")


@pytest.mark.parametrize(("mine", "theirs"), [(10, 5), (60, 35), (60, 50)])
async def test_luck_is_not_offered_where_it_cannot_win_an_opposed_check(session, mine, theirs):
    assert follow_ups(await session.use(session.ida, "check", mine, theirs, skill="search", against="ren")) == ["Push"]


async def test_luck_wins_an_opposed_check_that_both_failed(session):
    lost = await session.use(session.ida, "check", 60, 55, skill="search", against="ren")
    won = await session.tap(lost, "Spend Luck (10 Luck)")
    assert (card(won)[1], follow_ups(won)) == ("Success", [])


async def test_a_check_that_no_roll_can_pass_is_not_pushed(session):
    assert follow_ups(await session.check("persuade hard", 50)) == []


@pytest.mark.parametrize("amount", ["1/1d6", "0/1d6", "1d6/1d20", "1 / (1d4+1)"])
async def test_an_amount_that_divides_by_dice_is_refused(session, amount):
    form = await session.ida.use("do", action="horror roll")
    for reply in (
        await session.ida.submit(form, amount),
        await session.do("horror roll", amount=amount),
        await session.use(session.gm, "damage", character="ida", amount=amount),
        await session.use(session.gm, "ask", skill="sanity", damage=amount),
        await session.use(session.ida, "track", name="sanity", change=f"-{amount}"),
    ):
        assert reply.refused("divides by dice")
    assert "Sanity 60/99 → 57/99" in (await session.do("sanity roll", 6, 90, amount="1d6/2")).text


async def test_rules_gives_both_a_skill_and_the_action_of_its_name(session):
    text = (await session.ida.use("rules", topic="first aid")).text
    assert "A skill" in text
    assert "Someone regains 1 Health" in text


async def test_a_reveal_ticks_a_skill_that_has_been_renamed(session):
    await session.ida.use("character skill", name="Latn")
    await session.gm.use("character set", character="ida", trait="latn", value=40)
    blind = await session.use(session.ida, "check", 10, skill="latn", blind=True)
    await session.ida.use("character skill", name="Latn", rename="Latin")
    assert "Latin ticked" in (await session.gm.tap(await session.gm.tap(blind, "Read"), "Reveal")).text


async def test_a_tick_follows_the_undo_of_a_rename(session):
    await session.ida.use("character skill", name="Occult")
    await session.gm.use("character set", character="ida", trait="occult", value=60)
    renamed = await session.ida.use("character skill", name="Occult", rename="Mythos")
    await session.check("mythos", 40)
    await session.ida.tap(renamed, "Undo")
    assert "Ticked: Occult" in await session.ida.sheet()


async def test_an_ask_rolls_a_renamed_skill_though_someone_else_has_its_old_name(session):
    for player in (session.ida, session.ren):
        await player.use("character skill", name="Occult")
    await session.gm.use("character set", character="ida", trait="occult", value=60)
    ask = await session.gm.use("ask", skill="occult", character="ida")
    await session.ida.use("character skill", name="Occult", rename="Mythos")
    assert "Rolled 40 against 60" in (await session.tap(ask, "Roll", 40)).all_text


async def test_a_recap_has_what_a_secret_action_did_when_it_was_revealed(session):
    await session.use(session.gm, "do", 99, action="horror roll", character="ida", amount=5, secret=True)
    [loss] = re.findall(r"Sanity \d+/99 → \d+/99", (await session.gm.use("reveal")).text)
    _, recap = await (await session.ren.use("log", recap=True)).file()
    assert recap.decode().count(loss) == 1


async def test_a_new_version_says_that_a_renamed_skill_keeps_its_number_and_its_tick(session):
    await session.check("search", 25)
    text = (await (await session.gm.use("game export", game="percentile")).file())[1].decode()
    asked = await session.gm.use("game import", file=game_file(text, "Search = {", 'Spot = { aliases = ["Search"],'))
    assert "Search 50 becomes Spot 50" in asked.text
    assert "out of sight" not in asked.text


async def test_a_skill_of_0_can_be_pushed(session):
    await session.ida.use("character skill", name="Occult")
    assert follow_ups(await session.check("occult easy", 21)) == ["Push", "Spend Luck (1 Luck)"]


async def test_a_bare_reveal_asks_which_of_a_shared_secret_action_is_meant(session):
    await session.use(session.gm, "do", 95, 95, action="sanity roll", character="Everyone", amount=3, secret=True)
    assert (await session.gm.use("reveal")).labels == ["Reveal 1", "Reveal 2"]


async def test_asking_for_an_action_points_to_the_command_for_actions(session):
    assert (await session.gm.use("ask", skill="horror roll")).refused("/do performs it")


@pytest.mark.parametrize(
    ("face", "told"), [(5, "/ 5 for Superb success"), (100, "Fumble: at least"), (45, "most target\n")]
)
async def test_details_names_the_outcome_of_any_threshold_but_that_of_success(session, face, told):
    assert told in (await session.tap(await session.check("search", face), "Details")).text


async def test_a_failed_push_against_a_rival_goes_badly_too(session):
    opposed = await session.use(session.ida, "check", 80, 10, skill="search", against="ren")
    assert "goes badly" in (await session.tap(opposed, "Push", 90)).text
