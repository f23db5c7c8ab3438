import pytest

from engine.characters import equipping
from tests.samples import MIKA, character, like


@pytest.mark.parametrize(
    ("weapon", "bag", "item", "bag_after"),
    [
        ("unarmed", {"Bow": 2}, "bow", {"Bow": 1}),
        ("bow", {}, "unarmed", {"Bow": 1}),
        ("bow", {"Katana": 1}, "katana", {"Bow": 1}),
    ],
)
def test_what_is_taken_up_leaves_the_bag_and_what_is_put_away_enters_it(weapon, bag, item, bag_after):
    mika = character(like(MIKA, weapon=weapon, bag=bag))
    assert equipping.equip(mika, item, by_gm=False, may_take_anything=False).parts.bag == bag_after
