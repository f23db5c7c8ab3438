import pytest

from engine.characters import effects
from engine.characters.downtime import pass_time
from engine.rules.fighting import Mark
from engine.text.durations import DAY, HOUR
from tests.samples import MIKA, ORRIN, character, like


@pytest.mark.parametrize("mark", Mark)
def test_rest_ends_what_a_fight_put_there_and_what_is_counted_in_rounds(mark):
    mika = effects.marked(character(MIKA), mark, "Katana" if mark is Mark.DROPPED else "")
    mika = effects.adding(effects.adding(mika, "Dazed", True, rounds=1), "Cursed", True, modifier=-10)
    rested = pass_time(mika, HOUR)
    assert (list(rested.parts.effects), rested.is_down) == (["Cursed"], False)


@pytest.mark.parametrize(
    ("weapon", "bag", "dropped", "weapon_after", "bag_after"),
    [
        ("unarmed", {}, ["Katana"], "Katana", {}),
        ("unarmed", {}, ["Bow", "Katana"], "Katana", {"Bow": 1}),
        ("bow", {}, ["Katana"], "Bow", {"Katana": 1}),
        ("bow", {"Katana": 1}, ["Katana"], "Bow", {"Katana": 2}),
    ],
)
def test_dropped_weapons_are_picked_up(weapon, bag, dropped, weapon_after, bag_after):
    mika = character(like(MIKA, weapon=weapon, bag=bag))
    for name in dropped:
        mika = effects.marked(mika, Mark.DROPPED, name)
    rested = pass_time(mika, HOUR)
    assert (rested.sheet.weapon, rested.parts.bag) == (weapon_after, bag_after)


WOUNDED = character(like(MIKA, skills={"hit points": 10}, wounds=5))


@pytest.mark.parametrize(("hours", "hp"), [([3], 6), ([3, 1], 7), ([1, 1], 6)])
def test_a_d100_character_heals_and_odd_hours_are_carried_over(hours, hp):
    mika = WOUNDED
    for length in hours:
        mika = pass_time(mika, length * HOUR)
    assert mika.sheet.hp == hp


@pytest.mark.parametrize(("days", "strength", "strike"), [([14], 3, 3), ([14, 16], 4, 3), ([14, 16, 60], 5, 4)])
def test_a_d6_character_trains_and_part_months_are_carried_over(days, strength, strike):
    orrin = character(ORRIN)
    for length in days:
        orrin = pass_time(orrin, length * DAY, train="strength")
    assert (orrin.numbers["Strength"], orrin.numbers["Strike"]) == (strength, strike)
    assert orrin.sheet.training == {"Strength": sum(days) * DAY}
