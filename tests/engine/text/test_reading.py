"""Names, skills with a difficulty after them, and game time, as people type them."""

import pytest

from engine.characters.character import character_name
from engine.characters.choosing import find_character, listing
from engine.checks.reading import read_check, split
from engine.errors import Refusal, Unclear
from engine.text import durations
from engine.text.names import Named, pick
from engine.text.wording import fine_percent, percent
from tests.samples import MIKA, ORRIN, character, like

PEOPLE = [Named(name) for name in ("Dan", "Daniel", "Zoë O'Neil (the Red)", "ガイ", "カイ")]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("dan", "Dan"),
        ("DANI", "Daniel"),
        ("zoe_o’neil-(the red)", "Zoë O'Neil (the Red)"),
        ("ガイ", "ガイ"),
        ("カイ", "カイ"),
    ],
)
def test_an_exact_name_wins_and_then_a_unique_prefix(typed, name):
    assert pick(typed, PEOPLE, "person").name == name


@pytest.mark.parametrize("typed", ["da", "Dnaiel", "neil"])
def test_anything_else_offers_the_closest(typed):
    with pytest.raises(Unclear):
        pick(typed, PEOPLE, "person")


@pytest.mark.parametrize(
    ("sample", "typed", "trait", "difficulty"),
    [
        (MIKA, "touchy-stuff very-difficult", "Touchy Stuff", "Very Difficult"),
        (MIKA, "touchy very difficult", "Touchy Stuff", "Very Difficult"),
        (MIKA, "touchy stuff, insane -90", "Touchy Stuff", "Insane −90"),
        (MIKA, "touchy stuff difficulty:very easy", "Touchy Stuff", "Very Easy"),
        (MIKA, "hand to hand difficult", "Hand to Hand", "Difficult"),
        (MIKA, "hand to hand", "Hand to Hand", "Moderate"),
        (like(MIKA, skills={"Going Insane": 1}), "going insane", "Going Insane", "Moderate"),
        (like(MIKA, skills={"Going Insane": 1}), "going insane insane", "Going Insane", "Insane"),
        (ORRIN, "pick lock very high", "Pick Lock", "Very High"),
        (ORRIN, "pick above average", "Pick Lock", "Above Average"),
        (ORRIN, "stealth 10", "Stealth", "Superhuman 10"),
        (MIKA, "very difficult prowl", "Prowl", "Very Difficult"),
        (MIKA, "very-difficult touchy-stuff", "Touchy Stuff", "Very Difficult"),
        (MIKA, "insane -90, touchy stuff", "Touchy Stuff", "Insane −90"),
        (MIKA, "difficult hand to hand", "Hand to Hand", "Difficult"),
        (like(MIKA, skills={"Easy Riding": 1}), "easy riding", "Easy Riding", "Moderate"),
        (ORRIN, "4 stealth", "Stealth", "Above Average"),
        (ORRIN, "very high pick lock", "Pick Lock", "Very High"),
    ],
)
def test_a_difficulty_can_follow_or_lead_the_skill(sample, typed, trait, difficulty):
    roller = character(sample)
    wanted = read_check(roller.game, roller.traits, typed, None)
    assert (wanted.trait.name, str(wanted.difficulty)) == (trait, difficulty)


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("tuchy stuff difficult", "difficult"),
        ("lock very hard", "very hard"),
        ("prowel insane 90", "insane 90"),
        ("tuchy stuff", None),
        ("very difficult prowel", "very difficult"),
    ],
)
def test_a_mistyped_skill_keeps_its_difficulty(typed, rest):
    roller = character(MIKA)
    assert split(roller.game, typed, roller.traits).difficulty == rest


def test_two_different_difficulties_are_not_guessed_between():
    roller = character(MIKA)
    with pytest.raises(Unclear, match="two difficulties"):
        read_check(roller.game, roller.traits, "prowl insane", "moderate")


def test_a_shared_name_is_told_apart_by_its_owner():
    listed = listing(
        [character(MIKA, id=1, owner_name="Alex"), character(MIKA, id=2, owner_id=2, owner_name="Sam")], True
    )
    assert [find_character(typed, listed).id for typed in ("Mika (Sam)", "id:1")] == [2, 1]
    with pytest.raises(Unclear):
        find_character("mika", listed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("x" * 61, "at most 60"), (" - ", "at least one"), ("\u200b", "at least one"), ("everyone", "whole party")],
)
def test_names_that_are_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        character_name(typed)


def test_a_name_is_one_printable_line():
    assert character_name(" Mi\nka\x00\ud800 · \u202ex ") == "Mi ka· x"


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("8 hours", "8 hours"),
        ("8h", "8 hours"),
        ("3 Months", "3 months"),
        ("1.5 days", "1 day 12 hours"),
        ("a week", "7 days"),
        ("half an hour", "30 minutes"),
        ("two years and 1 mo", "2 years 1 month"),
        ("1h30min", "1 hour 30 minutes"),
    ],
)
def test_game_time(typed, read_as):
    assert durations.describe(durations.read(typed)) == read_as


@pytest.mark.parametrize("typed", ["3", "3m", "soon", "-1 day", "0 hours", "1,5 days", "9999 years", ""])
def test_game_time_that_is_unclear_or_impossible(typed):
    with pytest.raises(Refusal):
        durations.read(typed)


def test_percents():
    assert [percent(p) for p in (0, 0.004, 0.01, 0.456, 0.99, 0.996, 1)] == [
        "0%",
        "<1%",
        "1%",
        "46%",
        "99%",
        ">99%",
        "100%",
    ]


def test_a_chance_is_not_misread_for_a_floats_last_digit():
    assert [percent(chance) for chance in (0.99 + 1e-15, 0.01 - 1e-15, 1e-30)] == ["99%", "1%", "<1%"]
    assert [fine_percent(chance) for chance in (0.999 + 1e-15, 0.001 - 1e-15)] == ["99.9%", "0.1%"]


@pytest.mark.parametrize("typed", ["1d6 days", "1D4 hours", "2d6weeks", "1d12hours", "d6 days", "1 week 1d10 days"])
def test_dice_are_not_read_as_days(typed):
    with pytest.raises(Refusal, match="has dice in it"):
        durations.read(typed)


@pytest.mark.parametrize("typed", ["1d12h", "1d 12 hours"])
def test_days_followed_by_hours_are_no_dice(typed):
    assert durations.describe(durations.read(typed)) == "1 day 12 hours"
