"""A session of the hunger starter."""

import pytest

from tests.starters.sessions import Session, card

IDA = {
    "attributes": {"strength": 3, "dexterity": 4, "stamina": 3, "charisma": 1, "composure": 2, "wits": 2, "resolve": 2},
    "skills": {"stealth": 2},
    "counters": {"hunger": 2},
}


@pytest.fixture
async def session(table):
    return await Session.start(table, "hunger", IDA)


async def test_any_two_traits_make_a_pool(session):
    assert card(await session.check("wits + stealth", 6, 2, 9, 3)) == [
        "Ida · Wits + Stealth · Simple",
        "Success",
        "2 successes · Dice 6, 2 · Hunger dice 9, 3 · 69% chance",
    ]
    assert "Dice 2, 3, 4 · Hunger dice 5, 5" in (await session.check("strength + resolve", 2, 3, 4, 5, 5)).text
    assert "1 success · Hunger dice 7 · " in (await session.check("charisma", 7)).text


@pytest.mark.parametrize(
    ("faces", "outcome", "successes"),
    [
        ((10, 10, 2, 1), "Critical success", 4),
        ((10, 7, 10, 2), "Messy critical", 5),
        ((6, 7, 10, 1), "Success", 3),
        ((6, 2, 1, 3), "Bestial failure", 1),
        ((1, 1, 6, 3), "Failure", 1),
    ],
)
async def test_hunger_dice_colour_a_critical_and_a_failure(session, faces, outcome, successes):
    roll = await session.check("wits + stealth", *faces)
    assert card(roll)[1] == outcome
    assert f"\n{successes} success" in roll.text


async def test_a_rouse_check_raises_hunger_under_six_and_feeding_slakes_it(session):
    assert card(await session.do("rouse check", 6))[1:] == ["No hungrier", "Rolled 6 · 50% chance"]
    assert card(await session.do("rouse check", 5))[1:] == ["Hungrier", "Rolled 5 · 50% chance", "Hunger 2/5 → 3/5"]
    surged = await session.check("wits surge", 6, 7, 8, 9, 2)
    assert "Dice 6 · Hunger dice 7, 8, 9 · Rouse die 2" in surged.text
    assert card(surged)[-1] == "Hunger 3/5 → 4/5"
    assert card(await session.do("feed", amount=4))[-1] == "Hunger 4/5 → 1/5"
    assert card(await session.do("feed", amount=5))[-1] == "Hunger 1/5 → 0/5"


async def test_willpower_rerolls_three_failed_dice_and_never_a_hunger_die(session):
    roll = await session.check("stealth", 2, 5, 1, 3, 1, 4)
    rerolled = await session.tap(roll, "Reroll Three (1 Willpower)", 6, 7, 2)
    assert card(rerolled)[1:4] == [
        "Success",
        "Reroll Three: 2 successes · Dice 6, 5, 7, 2 · Hunger dice 1, 4",
        "Willpower 4/4 → 3/4",
    ]


async def test_a_rerolled_surge_attack_tells_its_hunger_once(session):
    missed = await session.use(session.ida, "attack", *[2] * 6, target="ren", switches="surge")
    rerolled = await session.tap(missed, "Reroll Three", 2, 2, 2)
    assert rerolled.text.count("Hunger 2 → 3") == 1
    missed = await session.use(session.ida, "attack", *[2] * 6, target="ren", switches="surge")
    rerolled = await session.tap(missed, "Reroll Three", 7, 7)
    assert rerolled.text.count("Hunger 3 → 4") == 1


@pytest.mark.parametrize(
    ("rise", "line", "hunger"),
    [(0, "Hunger 2/5 → 1/5", 1), (2, "Hunger is left alone, as it has changed since the roll", 4)],
)
async def test_a_secret_feeding_overwrites_no_hunger_that_came_later(session, rise, line, hunger):
    await session.gm.use("do", action="feed", amount=1, character="ida", secret=True)
    await session.ida.use("track", name="hunger", change=rise)
    assert line in (await session.gm.use("reveal")).text
    assert f"Hunger {hunger}/5" in await session.ida.sheet()


async def test_an_effect_on_an_attribute_counts_when_a_skill_brings_it(session):
    await session.gm.use("effect add", name="Sore", character="ida", modifier=-2, on="dexterity")
    for typed in ("stealth", "dexterity + stealth"):
        assert "Sore" in (await session.check(typed, 7, 7, 7, 7)).text
    assert "Sore" not in (await session.check("wits + stealth", 7, 7, 7, 7)).text
