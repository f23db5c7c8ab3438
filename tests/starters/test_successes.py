"""A session of the successes starter."""

import pytest

from tests.starters.sessions import Session, card, follow_ups

IDA = {"attributes": {"brawn": 2, "speed": 3, "brains": 3, "cool": 2}, "skills": {"hack": 2}}


@pytest.fixture
async def session(table):
    return await Session.start(table, "successes", IDA)


async def test_an_edge_rerolls_the_misses_once_and_a_rest_brings_it_back(session):
    roll = await session.check("hack", 5, 1, 4, 2, 3)
    assert card(roll) == ["Ida · Hack · Tricky", "Failure", "1 hit · Rolled 5, 1, 4, 2, 3 · 54% chance"]
    rerolled = await session.tap(roll, "Reroll Misses (1 Edge)", 6, 2, 5, 4)
    assert card(rerolled)[1:4] == ["Success", "Reroll Misses: 3 hits · Rolled 5, 6, 2, 5, 4", "Edge 2/2 → 1/2"]
    assert follow_ups(rerolled) == []
    assert card(await session.do("rest"))[-1] == "Edge 1/2 → 2/2"


async def test_an_edge_spent_before_the_roll_adds_three_dice_and_allows_no_reroll(session):
    roll = await session.check("cool overdrive", 1, 1, 1, 5, 6)
    assert (card(roll)[1], card(roll)[-1]) == ("Success, with a mishap", "Edge 2/2 → 1/2")
    assert follow_ups(roll) == []


async def test_damage_that_comes_from_the_roll_shows_no_formula(session):
    assert "Fists (1 damage a hit)" in await session.ida.sheet()
    assert "Ida · Damage 2" in card(await session.use(session.ida, "attack", 5, 6, target="ren"))


async def test_a_penalty_that_leaves_no_dice_is_no_mishap(session):
    assert card(await session.check("cool -3"))[1] == "Failure"


async def test_a_later_blow_goes_without_a_switch_that_can_no_longer_be_paid_for(session):
    await session.meet("Enforcer")
    await session.gm.use("character set", character="ida", trait="edge", value=1)
    attack = await session.ida.use("attack", target="ren, enforcer", switches="overdrive")
    assert attack.all_text.count("goes without Overdrive") == 1
    assert "Edge 0/" in await session.ida.sheet()


async def test_the_recap_tells_a_blind_rolls_cost_when_it_was_paid(session):
    await session.ida.use("check", skill="hack overdrive", blind=True)
    await session.do("rest")
    for _ in ("before the reveal", "after it"):
        recap = await session.recap()
        assert recap.count("Edge 2/2 → 1/2") == 1
        assert recap.index("Edge 2/2 → 1/2") < recap.index("Edge 1/2 → 2/2")
        await session.gm.use("reveal", roll="hack")
    assert "revealed later" in recap


async def test_rules_give_a_switchs_cost(session):
    assert "1 Edge" in (await session.ida.use("rules", topic="overdrive")).text
