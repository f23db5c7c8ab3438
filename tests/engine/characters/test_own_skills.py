import pytest

from engine.characters import effects, saved_rolls
from engine.characters.own_skills import remove_skill, rename_skill
from engine.errors import Refusal, Unclear
from tests.samples import MIKA, character, like

COOK = character(like(MIKA, skills={"Cooking": 4, "Cooking Oil": 2}))


def with_roll(typed, holder=COOK):
    return saved_rolls.save_roll(holder, "Stew", saved_rolls.request_for(typed, holder))


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("d6+cooking", "1d6 + Fine Baking"),
        ("2#(cooking)d6 + cooking oil # Cooking", "2#(Fine Baking)d6 + Cooking Oil # Cooking"),
        ("d20 <= max(cooking, 3)*2; d4", "1d20 ≤ max(Fine Baking, 3) × 2; 1d4"),
        ("d6+blade", "1d6 + Blade"),
    ],
)
def test_saved_rolls_and_effects_follow_a_rename(typed, saved):
    inspired = effects.adding(with_roll(typed), "Inspired", True, modifier=5, on="cooking")
    parts = rename_skill(inspired, "cooking", "Fine Baking", at=0).parts
    assert (parts.rolls, parts.effects["Inspired"].on) == ({"Stew": saved}, "Fine Baking")


def test_a_name_that_dice_cannot_hold_is_refused_while_a_roll_uses_the_skill():
    assert "50 Soups" in rename_skill(COOK, "cooking", "50 Soups", at=0).numbers
    with pytest.raises(Refusal, match="The saved roll Stew uses Cooking"):
        rename_skill(with_roll("d6+cooking"), "cooking", "50 Soups", at=0)


def test_a_skill_that_is_in_use_is_not_removed():
    inspired = effects.adding(with_roll("d6+cooking"), "Inspired", True, modifier=5, on="cooking")
    with pytest.raises(Refusal, match="used by the saved roll Stew and the effect Inspired"):
        remove_skill(inspired, "cooking", by_gm=True)
    assert "Cooking Oil" not in remove_skill(inspired, "cooking oil", by_gm=True).numbers


def test_saving_under_a_name_in_use_asks_first():
    cook = with_roll("d6")
    with pytest.raises(Unclear, match="already has Stew saved, as 1d6") as raised:
        with_roll("d8", cook)
    assert list(raised.value.choices.values()) == ["Stew", "Stew 2"]
    request = saved_rolls.request_for("d8", cook)
    assert saved_rolls.save_roll(cook, "stew", request, overwrite=True).parts.rolls == {"stew": "1d8"}
