"""A game file's [random_tables]."""

import pytest

from engine.errors import Refusal
from engine.games.custom import load_game
from engine.random_tables.rows import Rows
from tests.samples import HARBOUR


def tables_in(text):
    return {table.name: table for table in load_game(f"{HARBOUR}\n[random_tables]\n{text}").random_tables}


def test_a_list_ranges_and_a_deck_are_read():
    tables = tables_in(
        'Road = ["A pedlar", "{1d4 + 1} wolves", "A shrine, in {weather}"]\n'
        'Weather = { roll = "2d6", rows = { "5-9" = "fog", "2-4" = "sleet", "10+" = "moonlight" } }\n'
        'Omens = { deck = true, players = true, rows = ["The Key", 13] }\n'
        'Luck = { rows = { 01-95 = "none", 96-00 = "{Playing cards}" } }'
    )
    assert tables["Road"].references == ("weather",)
    assert tables["Weather"].rows == Rows(texts=("sleet", "fog", "moonlight"), roll="2d6", highs=(4, 9, 12))
    assert tables["Omens"][1:4] == (Rows(texts=("The Key", "13")), True, True)
    assert (tables["Luck"].rows.roll, tables["Luck"].rows.highs) == ("1d100", (95, 100))
    assert not tables["Road"].players_may_draw


DOUBLING = "\n".join(f'T{level} = ["{{T{level + 1}}} {{T{level + 1}}}"]' for level in range(40)) + '\nT40 = ["x"]'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A = []", "random_tables, A: I found no rows"),
        ('A = "rain"', "random_tables, A: this must be in curly brackets"),
        ('A = { rows = "rain" }', "random_tables, A, rows: this must be a list"),
        ('A = ["x", ["y"]]', "random_tables, A, rows, 2: this must be text"),
        ('A = ["x", "{2d6+}"]', "random_tables, A, rows, 2: I can't roll"),
        ('A = ["{Wether}"]\nWeather = ["x"]', "A draws from Wether, which is not under [random_tables]. Did you mean"),
        ('A = ["{B}"]\nB = ["x", "{a}"]', "A draws from itself, by way of B"),
        (DOUBLING, "could lead to over 200 draws"),
        ('A = { roll = "2d6", rows = ["x"] }', "each row needs its totals"),
        ('A = { deck = true, rows = { 1 = "x" } }', "A deck is not rolled"),
        ('A = { roll = "2d6", rows = { 2-5 = "x", 7-12 = "y" } }', "Row 7-12 leaves a gap after row 2-5: no row has 6"),
        ('A = { rows = { 1-3 = "x", 3-6 = "y" } }', "Row 3-6 overlaps row 1-3: both have 3"),
        ('A = { rows = { 2-4 = "x", 5-8 = "y" } }', 'as in roll = "2d6"'),
        ('A = { roll = "1d6!", rows = { 1-6 = "x" } }', "a lowest and a highest total"),
        ('A = { rows = { low = "x" } }', "is not a number or a range"),
        ('2d6 = ["x"]', "can't be dice"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(Refusal) as refusal:
        tables_in(text)
    assert words in str(refusal.value)
