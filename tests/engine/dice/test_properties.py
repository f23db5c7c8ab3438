"""Properties that hold for every expression, and the rules of game-file formulas."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.dice.display import describe_roll, in_words
from engine.dice.grammar import is_reserved, read_formula
from engine.dice.odds import QUICK, THOROUGH, cached_odds, odds_after
from engine.dice.reading import read, read_back, read_stored
from engine.dice.rolling import Roller
from engine.errors import Refusal, Unclear
from engine.text.names import key
from tests.engine.dice.generators import NUMBERS, brute_force, random_formula
from tests.samples import Dice


def parse_formula(typed, names):
    """Parse a formula that may use these names."""
    return read_formula(typed, {key(name): name for name in names})


def compare_with_brute_force(node, lines=()):
    """Assert that the odds match brute force, and return whether both got far enough to be compared."""
    chances, unexplored = brute_force(node, lines, most_rolls=1200)
    odds = odds_after(node, tuple(NUMBERS.items()), THOROUGH, lines)
    if odds is None or unexplored > 0.02:
        return False
    assert sum(odds.chances.values()) == pytest.approx(1)
    assert all(odds.chances.get(total, 0) >= chance - 1e-9 for total, chance in chances.items()), (str(node), lines)
    assert unexplored or odds.chances.keys() == chances.keys()
    return True


@pytest.mark.slow
@pytest.mark.parametrize("start", [0, 150])
def test_the_odds_agree_with_rolling_in_every_possible_way(start):
    compared = 0
    for rng in map(random.Random, range(start, start + 150)):
        with suppress(Refusal):
            compared += compare_with_brute_force(parse_formula(random_formula(rng, rng.choice([0, 1, 1, 2])), NUMBERS))
    assert compared > 90


@pytest.mark.slow
def test_the_odds_of_named_formulas_agree_with_rolling_in_every_possible_way():
    compared = 0
    for rng in map(random.Random, range(150)):
        with suppress(Refusal):
            first = parse_formula(
                rng.choice(["3d4", "3d3kh2", "1d4+2d3", "if(1d2=1, 2d4, 1d3)", "max(2d3, 1d6)"]), NUMBERS
            )
            second = parse_formula(random_formula(rng, 1, ("pool", "pool", "cool")), [*NUMBERS, "pool"])
            limit, end = rng.choice(["2", "3", "other"]), rng.choice(["highest", "lowest", "abs"])
            more = rng.choice(["other", "count(other = 1)", "lowest(other)"])
            last = parse_formula(f"count(pool >= {limit}) + 10 * {end}(pool) + 100 * {more}", ["pool", "other"])
            compared += compare_with_brute_force(last, (("pool", first), ("other", second)))
    assert compared > 80


def test_a_printed_tree_reads_back_as_itself():
    trees = []
    for rng in map(random.Random, range(1500)):
        with suppress(Refusal):
            trees.append(parse_formula(random_formula(rng, rng.randint(0, 3), ("cool",)), NUMBERS))
    assert len(trees) > 1000
    assert [str(tree) for tree in trees if len(str(tree)) <= 300 and parse_formula(str(tree), NUMBERS) != tree] == []


PIECES = [
    *"0123456789dDWкkhlxtfFre!%(){}+-*/<>=#[];,. −×٣²", "d6", "2d20", "3d6",
    "kh", "dl", "ro", "rr", "ie", "min", "max(",
    "count(", "100", " fire", "\n", "cool", " adv", "d66", ">=", "small boats", "if(", " and ",
    " t5", " f1", "ds6", "!o", "s", ".5", "(1/2)", "ceil(", " target 3", "(cool)", "(Fire) ",
]  # fmt: skip
ANY_TEXT = st.text(max_size=220) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def check_any_text(typed):
    """Return whether the text is accepted. If it is, assert that it is read whole and that it prints faithfully."""
    try:
        request = read(typed, NUMBERS)
        roller = Roller(Dice(), NUMBERS)
        rolls = [roller.roll(expression) for expression in request.expressions]
    except Unclear as unclear:
        if typed in unclear.choices.values():
            pytest.fail("an answer would only be asked about again")
        return False
    except Refusal:
        return False
    assert read_stored(str(request), NUMBERS) == request
    for expression, roll in zip(request.expressions, rolls, strict=True):
        assert read_back(roll) == expression
        assert len(describe_roll(roll, 100) + in_words(roll)) < 6000
        assert describe_roll(roll, 100) != roll.what or "if(" in roll.what
    assert_nothing_unread(typed, request)
    odds = cached_odds(request.expressions[0], NUMBERS, QUICK)
    assert odds is None or sum(odds.chances.values()) == pytest.approx(1)
    return True


def assert_nothing_unread(typed, request):
    """Assert that changing any typed number changes what is read, or has it refused."""
    for found in re.finditer(r"[0-9]+", typed):
        with suppress(Refusal):
            assert read(f"{typed[: found.start()]}{int(found[0]) + 1}{typed[found.end() :]}", NUMBERS) != request


@settings(max_examples=800)
@given(ANY_TEXT)
def test_any_text_is_read_whole_or_refused(typed):
    check_any_text(typed)
    check_any_text(f"2d6{typed}")


def test_generated_formulas_are_read_whole_as_dice_too():
    assert sum(check_any_text(random_formula(rng)) for rng in map(random.Random, range(300))) > 100


@given(st.sampled_from(["2d6+1", "4d6!kh3", "6d10t7", "1d20>=5"]), st.sampled_from([" # ", "#", " !x"]), ANY_TEXT)
def test_a_marked_label_never_changes_a_roll(expression, mark, label):
    assert read(expression + mark + label[:100]).expressions == read(expression).expressions


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("-7 / 2", -4), ("small_boats / 2", -1), ("2 + 3 * -COOL", -4), ("not 1 > 2 and 0 or 5", 1), ("not 0 = 1", 1),
        ("(cool - 5)d6", 0), ("if(cool, 1, 1/0)", 1), ("abs(min(3, -4, 2))", 4), ("3d1 >= 3", 1), ("1d1!=1", 0),
        ("highest(2d1) + lowest((0)d6)", 1), ("Сила + dice", 9),
        ("30 * (1/3)", 10), ("1/3 * 30", 10), ("dice * 1.5", 7), ("dice / 2 * 2", 4), ("ceil(dice / 2)", 3),
        ("5d1kh(cool)", 2), ("round + floor(round / 2)", 4),
    ],
)  # fmt: skip
def test_formulas(typed, total):
    numbers = {**NUMBERS, "сила": 4, "dice": 5, "round": 3}
    assert Roller(Dice(), numbers).value(parse_formula(typed, numbers)).total == total


@pytest.mark.parametrize(
    ("typed", "same_as"),
    [
        ("3d10!>=again", "3d10!>=8"),
        ("3d10!>=again + 1", "3d10!>=8 + 1"),
        ("3d10!!>(again - 1)", "3d10!!>7"),
        ("count(3d10!>=again >= 7)", "3d10!>=8t7"),
        ("count(3d10!>=again)", "3d10!t8"),
        ("3d10! >= again", "(3d10!) >= 8"),
        ("3d10!>=(1d10)", "(3d10!) >= 1d10"),
        ("3d10!=again", "(3d10) != 8"),
        ("5d10kh(keep)", "5d10kh2"),
        ("5d10t>=again", "5d10t8"),
    ],
)
def test_a_name_in_a_suffix_means_what_its_number_would(typed, same_as):
    numbers = {"again": 8, "keep": 2}
    named, literal = (cached_odds(parse_formula(text, numbers), numbers, THOROUGH) for text in (typed, same_as))
    assert named.chances == pytest.approx(literal.chances, abs=1e-9)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("coool + 1", "Did you mean Cool"),
        ("2d6 fire", "“fire”"),
        ("2d6[fire]", "operator"),
        ("if(1, 2)", "comma"),
        ("1+" * 151, "300"),
    ],
)
def test_formulas_that_are_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        parse_formula(typed, NUMBERS)


def test_reserved_names():
    assert list(filter(is_reserved, ["d6", "W20", "If", "count", "dice", "die", "wits", "dF", "Defence"])) == [
        "d6",
        "W20",
        "If",
        "count",
        "dF",
    ]


@pytest.mark.parametrize("typed", ["1000d1000", "1d1000000", "500d6kh250", "1d6/(1d2-1)", "1d1000*1d1000*1d1000"])
def test_past_the_budget_there_are_no_odds(typed):
    assert cached_odds(read(typed).expressions[0], {}, QUICK) is None


def test_only_certainty_is_0_or_1():
    chances = [
        cached_odds(read(typed).expressions[0], {}, THOROUGH).chance()
        for typed in ("(2d6)>=2", "2d6>12", "(40d6)>40", "1d6!>=200")
    ]
    assert chances[:2] == [1, 0]
    assert 0 < chances[3] < chances[2] < 1
