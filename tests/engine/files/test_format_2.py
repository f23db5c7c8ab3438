"""XP that was spent in format 2 becomes what spending it stores today."""

import json

import pytest

from engine.dice.rolls import FAILURE, SUCCESS, Roll
from engine.files import format_2
from engine.games.anime import experience
from tests.samples import MIKA, Dice, character, check

OPPOSED = [
    Roll(what="Wit", game="anime", total=30, rival=41, opposed=True, outcome=FAILURE),
    Roll(what="Wit", game="anime", total=41, rival=30, opposed=True, is_rivals=True, outcome=SUCCESS),
]


@pytest.mark.parametrize("rolls", [[check(character(MIKA), "touchy", "very difficult", 0, Dice(75)).roll], OPPOSED])
def test_the_rolls_are_those_of_a_follow_up(rolls):
    sheet = character(MIKA).sheet
    expected = experience.follow_up("Spend XP", rolls, sheet, sheet, Dice())
    old_lines = [{"roll": json.loads(roll.model_dump_json(exclude_defaults=True))} for roll in rolls]

    columns, (*roll_lines, link) = format_2.spent_xp(expected[0].spent, {"id": 7, "ask_id": 3}, old_lines)

    assert [Roll.model_validate(line["roll"]) for line in roll_lines] == expected
    assert (columns["kind"], columns["ask_id"], link["entity_id"]) == ("follow-up", 3, 7)


def test_a_spending_whose_check_has_been_erased_is_a_plain_change():
    assert format_2.spent_xp(5, None, []) == ({"kind": "spend", "amount": None, "ask_id": None}, [])
