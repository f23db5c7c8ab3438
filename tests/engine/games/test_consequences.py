"""Reading consequences from a game file, and applying them to one sheet."""

import tomllib

import pytest

from engine.errors import Refusal
from engine.games.custom import file_schema, load_game
from engine.games.custom.consequences import apply_consequences, read_consequences
from engine.text.file_models import validate

GAME = """
format = 1
id = "small"
name = "Small"
attributes = { Arm = { min = 1, max = 4 } }
derived = { Reach = "arm + 1" }
counters = { Health = { max = "4 + arm", health = true }, Guard = { max = 3, start = 2 }, XP = { start = 0 } }
roll = { die = "1d6" }
outcomes = [{ name = "Done" }]
"""


def applied(keys):
    blank = load_game(GAME).blank
    entry = validate(file_schema.Consequences, tomllib.loads(keys))
    rule = read_consequences(entry, blank.rules._formulas, blank.stats, blank.stats, "the sheet")
    return apply_consequences(rule, blank.with_starting_values(lambda sides: 1), lambda sides: 3)


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ('change = { xp = "1d6 + arm" }', [("XP", 0, 4, False)]),
        ("change = { Guard = 2 }", [("Guard", 2, 3, True)]),
        ("change = { XP = -1 }", [("XP", 0, 0, True)]),
        ("set = { Guard = 2 }", []),
        ('refill = "Guard"', [("Guard", 2, 3, False)]),
        ('change = { Guard = -2, Health = "-guard" }', [("Guard", 2, 0, False), ("Health", 5, 3, False)]),
        ('set = { Arm = 3 }\nrefill = ["Health"]', [("Arm", 1, 3, False), ("Health", 5, 7, False)]),
    ],
)
def test_numbers_move_within_their_limits_and_see_the_sheet_as_it_was(keys, moves):
    result = applied(keys)
    assert sorted((move.name, move.before, move.after, move.stopped) for move in result.moves) == moves
    assert all(result.sheet.numbers()[name] == after for name, _, after, _ in moves)


def test_an_effect_has_its_formulas_worked_out():
    effect = applied('effect = { name = "Bold", modifier = "arm + 1", on = "reach", checks = 1 }').effect
    assert (effect.name, effect.modifier, effect.on, effect.checks, effect.rounds) == ("Bold", 2, "Reach", 1, None)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("change = { Gaurd = 1 }", "Did you mean Guard"),
        ("change = { Reach = 1 }", "comes from its formula"),
        ("change = { skill = 1 }", "I don't know"),
        ("change = { XP = 1 }\nset = { xp = 2 }", "under change as well"),
        ('refill = ["XP"]', "a counter that has a max"),
    ],
)
def test_a_mistake_is_refused(keys, words):
    with pytest.raises(Refusal, match=words):
        applied(keys)
