"""Worked values for games from files."""

from itertools import product

import pytest

from engine.checks import rolling
from engine.checks.reading import read_check
from engine.games import games_under, starters
from engine.games.custom import load_game
from tests.samples import GAME_FILES, MIKA, ODA, ORRIN, Dice, character, like, with_odds

GAMES = games_under({}, {}, [*starters(), *map(load_game, GAME_FILES.values())])


def character_in(game, **values):
    sheet = GAMES[game].blank.with_values({name.replace("_", " "): value for name, value in values.items()})
    return character(ODA, GAMES).but(game=GAMES[game], sheet=sheet)


def planned(subject, typed):
    plan = read_check(subject.game, subject.traits, typed)
    with_odds(subject, (subject, plan))
    return plan


def outcome_percents(subject, typed):
    return [
        round(100 * chance, 2) for _, chance in subject.game.slow_odds.outcomes(subject.sheet, planned(subject, typed))
    ]


def chance(subject, typed):
    return subject.game.checks.chance(subject.sheet, planned(subject, typed))


@pytest.mark.parametrize(
    ("typed", "expected", "percent"),
    [
        ("brawl", [58.33, 33.33, 8.33], 92),
        ("brawl hard", [27.78, 44.44, 27.78], 72),
        ("brawl hard edge", [52.31, 37.04, 10.65], 89),
        ("wits", [8.33, 33.33, 58.33], 42),
    ],
)
def test_harbour(typed, expected, percent):
    oda = character(ODA, GAMES)
    assert (outcome_percents(oda, typed), round(100 * chance(oda, typed))) == (expected, percent)
    assert (oda.health(in_public=False), oda.numbers["Guard"]) == ("Health 10/10", -1)


@pytest.mark.parametrize(
    ("game", "values", "typed", "expected"),
    [
        ("2d6", {"Nerve": 1}, "nerve", [27.78, 44.44, 27.78]),
        ("d20", {"Might": 3, "Melee": 2}, "melee 15", [60, 40]),
        ("d20", {"Might": 5}, "might hard advantage", [79.75, 20.25]),
        ("d20", {"Might": 5}, "might hard adv dis", [55, 45]),
        ("percentile", {"Search": 53}, "search", [1, 10, 16, 27, 46]),
        ("ladder", {"Bold": 2}, "bold 2", [6.17, 32.10, 23.46, 38.27]),
        ("best-die", {"Creep": 2}, "creep", [2.78, 27.78, 44.44, 25]),
        ("best-die", {"Creep": 0}, "creep", [0, 2.78, 22.22, 75]),
        ("successes", {"Speed": 3, "Drive": 3}, "drive 2", [0.13, 64.75, 0.74, 34.38]),
        ("successes", {"Speed": 6}, "speed 2", [0.13, 64.75, 0.74, 34.38]),
        ("dustwire", {"Agility": 8, "Shooting": 8}, "shooting", [2.08, 24.65, 56.6, 16.67]),
        ("threesix", {"DX": 12, "Sword": 13}, "sword average", [1.85, 0, 1.85, 81.94, 14.35]),
        ("barrow", {"Strength": 15, "Melee": 1}, "melee hard", [5, 35, 60]),
    ],
)
def test_starters_and_games_of_other_kinds(game, values, typed, expected):
    assert outcome_percents(character_in(game, **values), typed) == expected


@pytest.mark.parametrize(
    ("face", "outcome"),
    [(10, "Superb success"), (11, "Strong success"), (26, "Strong success"), (27, "Success"), (54, "Failure")],
)
def test_the_ends_of_the_percentile_bands(face, outcome):
    subject = character_in("percentile", Search=53)
    assert rolling.roll(subject, planned(subject, "search"), Dice(face)).roll.outcome.name == outcome


@pytest.mark.parametrize(("game", "typed", "dice"), [("harbour", "brawl hard edge", 3), ("best-die", "scrap +2", 2)])
def test_the_odds_are_those_of_every_way_that_the_dice_can_fall(game, typed, dice):
    subject = character_in(game)
    plan, ways = planned(subject, typed), list(product(range(1, 7), repeat=dice))
    rolled = [rolling.roll(subject, plan, Dice(*faces)).roll.outcome for faces in ways]
    for outcome, share in subject.game.slow_odds.outcomes(subject.sheet, plan):
        assert share == pytest.approx(rolled.count(outcome) / len(ways))


def test_a_file_can_say_the_d100_games_checks():
    for agility, skill, modifier in product((1, 40, 67, 100), (0, 10, 75), ("", "+10", "-25")):
        built_in = character(like(MIKA, {"agility": agility}, skills={"touchy stuff": skill, "blade": skill}))
        filed = character_in("d100-file", Agility=agility, Touchy_Stuff=skill, Blade=skill)
        for trait, level in product(("agility", "touchy stuff", "blade"), built_in.game.checks.difficulties()):
            typed = f"{trait} {modifier} {level.name}"
            assert chance(filed, typed) == pytest.approx(chance(built_in, typed)), typed


def test_a_file_can_say_the_d100_games_opposed_checks():
    pairs = [
        (character(MIKA), character(like(MIKA, {"agility": 30}), id=2)),
        (
            character_in("d100-file", Agility=67, Touchy_Stuff=10),
            character_in("d100-file", Agility=30, Touchy_Stuff=10).but(id=2),
        ),
    ]
    chances = []
    for subject, rival in pairs:
        plan = rolling.read_opposed(subject, "touchy", None, 5)
        with_odds(subject, (subject, plan), (rival, rolling.rival_plan(rival, plan.trait)))
        chances.append(rolling.oppose(subject, plan, rival, plan.trait, Dice())[0].roll.chance)
    assert chances[0] == pytest.approx(chances[1])


def test_a_file_can_say_the_d6_games_checks():
    for mind, injury in [(1, 0), (4, 0), (4, 25), (7, 42), (10, 0)]:
        built_in = character(like(ORRIN, {"mind": mind}, injury=injury))
        filed = character_in("d6-file", Mind=mind, Agility=3, Injury=injury)
        for trait, level in product(("mind", "stealth +1"), built_in.game.checks.difficulties()):
            typed = f"{trait} {level.name}"
            assert chance(filed, typed) == pytest.approx(chance(built_in, typed), abs=1e-9), typed
