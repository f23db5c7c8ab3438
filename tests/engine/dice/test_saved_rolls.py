"""Saved rolls inside other dice, and /odds reading whatever /dice does."""

import random

import pytest

from engine.characters.saved_rolls import request_for
from engine.checks.odds import read_roll_or_check
from engine.dice.reading import Request
from engine.errors import Refusal, Unclear
from tests.samples import MIKA, character

ROLLS = {
    "Maul": "2d6 + 3",
    "Great Sword": "1d8 + Blade # slashing",
    "Wit": "1d20 + Wit",
    "Save": "1d20 ≥ 11",
    "Flurry": "1d4; 1d6",
    "2 Hander": "1d12",
    "Xbow": "3d6!",
    "5": "1d100",
    "Wild": "5d6!! > 8",
}
HERO = character(MIKA).with_parts(rolls=ROLLS)


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("maul", "2d6 + 3 # Maul"),
        ("maul # to the head", "2d6 + 3 # Maul, to the head"),
        ("mau", "2d6 + 3 # Maul"),
        ("2*Maul", "2 × (2d6 + 3) # Maul"),
        ("Maul x2", "(2d6 + 3) × 2 # Maul"),
        ("maul*1.5", "(2d6 + 3) × 3 / 2 # Maul"),
        ("ceil(maul/2)", "ceil((2d6 + 3) / 2) # Maul"),
        ("20-maul", "20 − (2d6 + 3) # Maul"),
        ("-maul", "−(2d6 + 3) # Maul"),
        ("3 Maul", "3#2d6 + 3 # Maul"),
        ("3x maul+1", "3#2d6 + 3 + 1 # Maul"),
        ("3#maul", "3#2d6 + 3 # Maul"),
        ("2 xbow", "2#3d6! # Xbow"),
        ("xbow>=10", "3d6! ≥ 10 # Xbow"),
        ("1d4+maul crit", "1d4 + 2d6 + 3 # Maul, crit"),
        ("maul+great sword", "2d6 + 3 + 1d8 + Blade # Maul, Great Sword, slashing"),
        ("save; maul", "1d20 ≥ 11; 2d6 + 3 # Save, Maul"),
        ("2 flurry", "1d4; 1d6; 1d4; 1d6 # Flurry"),
        ("2 hander", "1d12 # 2 Hander"),
        ("wit adv", "2d20kh1 + Wit # Wit"),
        ("2*wit", "2 × (1d20 + Wit) # Wit"),
        ("1d6+wit", "1d6 + Wit"),
        ("1d6+5", "1d6 + 5"),
        ("1d6 swing the maul", "1d6 # swing the maul"),
        ("wild again", "5d6!! > 8 # Wild, again"),
    ],
)
def test_a_saved_roll_stands_for_its_dice(typed, read_as):
    assert str(request_for(typed, HERO)) == read_as


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("2*mual", "2*Maul"),
        ("3 mual", "3 Maul"),
        ("mau+2 crit", "Maul+2 crit"),
        ("great swrod+2", "Great Sword+2"),
        ("graet adv", "Great Sword adv"),
    ],
)
def test_a_question_about_a_mistyped_name_keeps_the_rest(typed, answer):
    with pytest.raises(Unclear) as raised:
        request_for(typed, HERO)
    assert next(iter(raised.value.choices.values())) == answer


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("save+2", "can't tell where"),
        ("2*save", "can't tell where"),
        ("flurry+1", "can't tell where"),
        ("11 flurry", "20 rolls"),
        ("maul 3", "but not"),
    ],
)
def test_refusals_name_their_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        request_for(typed, HERO)


def test_saved_rolls_cannot_expand_without_limit():
    hero = HERO.with_parts(rolls={"A": " + ".join(["1d6"] * 100)})
    with pytest.raises(Refusal, match="1,000 characters"):
        request_for("a+a", hero)


def test_odds_reads_whatever_dice_rolls():
    starts = ["", "", "2*", "3 ", "-", "(Fire) ", "1d4+", "blade+", "agility-", "ceil(1d6/2)+"]
    middles = ["maul", "great sword", "mau", "save", "flurry", "2 hander", "1d8", "(blade)d4", "touchy stuff+d6", "wit"]
    ends = ["", "", "+2", ">=15", "*1.5", " adv", " crit", "; maul", "+blade", " # easy"]
    rng = random.Random(0)
    compared = 0
    for _ in range(600):
        typed = rng.choice(starts) + rng.choice(middles) + rng.choice(ends)
        try:
            request = request_for(typed, HERO)
        except Refusal:
            continue
        wanted = read_roll_or_check(typed, HERO)
        if isinstance(wanted, Request):
            assert wanted == request
            compared += 1
        else:
            assert (typed, wanted[0].trait.name) in (("wit", "Wit"), ("wit+2", "Wit"))
    assert compared > 300
