import pytest

from engine.characters import effects
from engine.characters.downtime import pass_time
from engine.rules.fighting import Mark
from engine.text.durations import HOUR
from tests.samples import MIKA, character, like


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
        ("bow", {"Katana": 1}, ["Katana"], "Bow", {"Katana": 1}),
    ],
)
def test_dropped_weapons_are_picked_up(weapon, bag, dropped, weapon_after, bag_after):
    mika = character(like(MIKA, weapon=weapon, bag=bag))
    for name in dropped:
        mika = effects.marked(mika, Mark.DROPPED, name)
    rested = pass_time(mika, HOUR)
    assert (rested.sheet.weapon, rested.parts.bag) == (weapon_after, bag_after)
