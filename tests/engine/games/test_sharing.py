"""An edited starter shares the starter's parsed parts, and still plays by its own file."""

import gc
import tracemalloc

import pytest

from engine.errors import Refusal
from engine.games import STARTERS, starter_texts, starters
from engine.games.custom import load_game
from engine.rules.plans import Plan
from tests.samples import HARBOUR, Dice, edited

TEXTS = dict(zip(STARTERS, starter_texts().values(), strict=True))
D20 = TEXTS["d20"]


def check(game, *faces):
    trait = game.checks.traits(None)[0]
    return game.checks.roll(game.blank, Plan(trait, game.checks.difficulty(None, trait)), Dice(*faces))


def test_an_edit_changes_only_its_own_game():
    ours, starter = load_game(edited(D20, '+ modifier"', '+ modifier + 3"')), starters()[1]
    assert (check(ours, 10).total, check(starter, 10).total) == (11, 8)
    assert ours.blank.rules.check.outcome_rules[0] is starter.blank.rules.check.outcome_rules[0]


def test_a_formula_keeps_its_own_spelling():
    ours = load_game(edited(D20, "10 + grace + armour", "10 + Dexterity + armour"))
    assert str(ours.blank.stats["Defence"].formula) == "10 + Dexterity + armour"


def test_two_lines_with_the_same_dice_are_rolled_apart():
    ours = load_game(edited(TEXTS["percentile"], 'first = "1d100"', 'first = "1d100"\nspare = "1d100"'))
    assert check(ours, 30, 70).state.dice["first:0:100"] == ((30,),)


def test_whether_a_total_is_secret_goes_by_its_own_games_stats():
    text = edited(D20, 'roll = { die = "1d4" }', 'roll = { die = "level" }')
    as_party = edited(text, "Level = { start = 1 }\n", "", "[creation]", "[party]\nLevel = { start = 1 }\n[creation]")
    books = [load_game(version).blank.rules for version in (text, as_party)]
    rules = books[0].play.actions["Bless"].rules
    assert [book.sources(rules).copies_sheet(rules.lines[0][1]) for book in books] == [True, False]


def test_the_longest_formula_can_be_compared_with_a_starters():
    ours = load_game(edited(D20, "10 + grace + armour", "+".join("1" * 150), 'defence = "defence"\n', ""))
    assert ours.blank.numbers()["Defence"] == 150


@pytest.mark.parametrize("value", ["0x" + "f" * 4000, "[" * 300 + "]" * 300], ids=["huge", "deep"])
def test_a_value_that_can_hardly_be_printed_is_refused(value):
    with pytest.raises(Refusal):
        load_game(edited(D20, "Goblin = { might = -1", f"Goblin = {{ might = {value}"))


@pytest.mark.parametrize("text", [HARBOUR, *TEXTS.values()], ids=["harbour", *TEXTS])
def test_a_games_weight_is_near_the_memory_that_it_takes(text):
    text = text.replace("+ modifier", "+ modifier + 1")
    load_game(text)
    gc.collect()
    tracemalloc.start()
    try:
        game = load_game(text)
        gc.collect()
        taken, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0.9 * taken < game.weight < 2 * taken
    assert text == HARBOUR.replace("+ modifier", "+ modifier + 1") or game.weight < 55_000
