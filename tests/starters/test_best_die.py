"""A session of the best-die starter."""

import pytest

from tests.samples import game_file
from tests.starters.sessions import Session, card

IDA = {"attributes": {"scrap": 2, "creep": 2, "rig": 1, "talk": 1, "watch": 0}}


@pytest.fixture
async def session(table):
    return await Session.start(table, "best-die", IDA)


async def test_pushing_adds_a_die_for_two_strain_while_there_is_room(session):
    assert card(await session.check("creep push", 2, 3, 6)) == [
        "Ida · Creep · Push",
        "Success",
        "Rolled 2, 3, 6 · 88% chance",
        "Strain 0/9 → 2/9",
    ]
    await session.ida.use("track", name="stress", change=6)
    assert (await session.check("creep push")).refused("Push can't be used now")


async def test_with_no_dice_the_lower_of_two_counts(session):
    assert card(await session.check("watch", 6, 2))[-1] == "Rolled 2 · The lower of two dice · 25% chance"


@pytest.mark.parametrize(
    ("faces", "outcome", "change"),
    [
        ((1, 2), "Resisted", "Strain 5/9 → 9/9"),
        ((5, 3), "Resisted", "Strain 5/9 → 6/9"),
        ((6, 6), "Shrugged off", "Strain 5/9 → 4/9"),
        ((1, 1), "Overwhelmed", "Strain 5/9 → 0/9 · Scars 0/4 → 1/4"),
    ],
)
async def test_resisting_costs_six_less_the_best_die(session, faces, outcome, change):
    await session.ida.use("track", name="strain", change=5)
    lines = card(await session.do("resist", *faces, skill="scrap"))
    assert (lines[1], lines[-1]) == (outcome, change)


async def test_bad_harm_costs_a_die_until_it_is_mended(session):
    assert card(await session.do("take harm", amount=3))[-1] == "Health 4/4 → 1/4"
    assert card(await session.check("creep", 6))[-1] == "Rolled 6 · 50% chance"
    assert "Health 1/4 → 3/4" in (await session.do("recover")).text
    assert card(await session.check("creep", 6, 1))[-1] == "Rolled 6, 1 · 75% chance"


async def test_an_assist_is_a_die_for_a_strain_and_a_vice_clears_it(session):
    assert "Strain 0/9 → 1/9" in (await session.use(session.ren, "do", action="assist", target="ida")).text
    assert "Rolled 1, 6 · with +1 Assisted" in (await session.check("rig", 1, 6)).text
    assert "Strain 1/9 → 0/9" in (await session.use(session.ren, "do", 4, action="unwind")).text


async def test_the_crew_shares_its_counters(session):
    paid = (await session.do("payoff", amount=4)).text
    for change in ("Coin 2 → 6", "Heat 0/9 → 2/9", "Rep 0/12 → 2/12"):
        assert change in paid
    await session.use(session.ren, "do", action="lie low")
    await session.ren.use("track", name="Rep", change=1, character="Party")
    assert "Coin 5 · Heat 0/9 · Rep 3/12" in await session.ida.sheet()


async def test_the_strain_of_pushing_counts_toward_being_overwhelmed(session):
    await session.ida.use("track", name="strain", change=7)
    lines = card(await session.do("resist", 4, 1, 1, skill="scrap push"))
    assert (lines[1], lines[-1]) == ("Overwhelmed", "Strain 7/9 → 0/9 · Scars 0/4 → 1/4")
    assert "Strain 7/9 → 0/9, Scars 0/4 → 1/4" in (await session.gm.suggestions("undo", "change"))[0]


async def test_a_second_assist_says_that_it_adds_nothing(session):
    await session.ren.use("do", action="assist", target="ida")
    assert "Assisted can go no further" in (await session.ren.use("do", action="assist", target="ida")).text


async def _starter_text(session):
    return (await (await session.gm.use("game export", game="best-die")).file())[1].decode()


async def test_a_new_version_says_that_a_field_is_renamed_and_an_action_has_gone(session):
    await session.ida.fill(await session.ida.open_sheet("Story"), "Edit Vice", "cards", "broken rib")
    text = (await _starter_text(session)).replace("[actions.Payoff]", "[actions.Reward]")
    wounds = 'Wounds = { about = "harm", aliases = ["Injuries"] }'
    asked = await session.gm.use("game import", file=game_file(text, 'Injuries = "the harm that you carry"', wounds))
    assert "Injuries “broken rib” becomes Wounds “broken rib”" in asked.text
    assert "It no longer has the action Payoff." in asked.text


async def test_undo_finds_an_old_reveal_by_what_it_revealed(session):
    await session.gm.use("do", action="payoff", amount="4", character="Ida", secret=True)
    await session.gm.use("reveal")
    for _ in range(51):
        await session.gm.use("note", text="Later")
    [found] = await session.gm.suggestions("undo", "change", "payoff revealed")
    assert found.startswith("Ida: Payoff is revealed")


async def test_a_blades_sheet_tells_what_a_six_adds(session):
    await session.ida.use("character equip", item="Blade")
    assert "Blade (1 damage, or 2 on a 6)" in await session.ida.sheet()
