"""A signed number beside a skill is a modifier, and is never dropped."""

import pytest

from engine.checks.reading import read_check
from engine.dice.rolls import modifier_total
from engine.errors import Refusal, Unclear
from tests.samples import MIKA, ORRIN, character, like

SOLDIER = like(MIKA, write_ins={"Catch-22": 1, "Area 51 Lore": 1, "Sector -7": 1})


def read(sample, skill, difficulty=None, modifier=0):
    roller = character(sample)
    plan = read_check(roller.game, roller.traits, skill, difficulty, modifier)
    return plan.trait.name, str(plan.difficulty), modifier_total(plan.modifiers)


@pytest.mark.parametrize(
    ("sample", "options", "expected"),
    [
        (MIKA, ["touchy very difficult +10"], ("Touchy Stuff", "Very Difficult", 10)),
        (MIKA, ["touchy -10"], ("Touchy Stuff", "Moderate", -10)),
        (MIKA, ["touchy+10"], ("Touchy Stuff", "Moderate", 10)),
        (MIKA, ["touchy-10"], ("Touchy Stuff", "Moderate", -10)),
        (MIKA, ["+ 10 touchy, very easy"], ("Touchy Stuff", "Very Easy", 10)),
        (MIKA, ["touchy (−5) very easy"], ("Touchy Stuff", "Very Easy", -5)),
        (MIKA, ["touchy ＋１０"], ("Touchy Stuff", "Moderate", 10)),
        (MIKA, ["touchy", "very easy +10"], ("Touchy Stuff", "Very Easy", 10)),
        (MIKA, ["touchy +1 -3", "+10", 100], ("Touchy Stuff", "Moderate", 108)),
        (MIKA, ["touchy insane -90"], ("Touchy Stuff", "Insane −90", 0)),
        (MIKA, ["touchy insane -90 -5"], ("Touchy Stuff", "Insane −90", -5)),
        (MIKA, ["touchy insane modifier −70"], ("Touchy Stuff", "Insane", -70)),
        (SOLDIER, ["catch-22 very easy"], ("Catch-22", "Very Easy", 0)),
        (SOLDIER, ["catch-22 -22"], ("Catch-22", "Moderate", -22)),
        (SOLDIER, ["sector -7"], ("Sector -7", "Moderate", 0)),
        (SOLDIER, ["area -5"], ("Area 51 Lore", "Moderate", -5)),
        (ORRIN, ["stealth -3"], ("Stealth", "Average", -3)),
        (ORRIN, ["stealth 4 +2"], ("Stealth", "Above Average", 2)),
    ],
)
def test_a_modifier_anywhere(sample, options, expected):
    assert read(sample, *options) == expected


@pytest.mark.parametrize("typed", ["stealth-4", "stealth - 4"])
def test_a_dash_that_could_part_a_difficulty_asks(typed):
    with pytest.raises(Unclear) as raised:
        read(ORRIN, typed)
    assert [read(ORRIN, choice)[1:] for choice in raised.value.choices.values()] == [
        ("Above Average", 0),
        ("Average", -4),
    ]


@pytest.mark.parametrize("typed", ["touchy +1.5", "touchy +1d4", "touchy +5000", "touchy +10%x"])
def test_what_is_no_whole_modifier_is_never_read_as_one(typed):
    with pytest.raises(Refusal):
        read(MIKA, typed)


@pytest.mark.parametrize("typed", ["pick lock very difficult", "lockpicking very difficult", "picking locks very d"])
def test_a_skill_is_offered_by_what_it_is_for_and_keeps_the_rest(typed):
    with pytest.raises(Unclear) as raised:
        read(MIKA, f"{typed} +5")
    assert read(MIKA, raised.value.choices["Touchy Stuff"], **raised.value.others) == (
        "Touchy Stuff",
        "Very Difficult",
        5,
    )
