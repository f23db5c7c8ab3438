import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import dice as notation
from engine.errors import Refusal
from tests.samples import Dice


@pytest.mark.parametrize(
    ("typed", "read_as", "faces", "totals"),
    [
        ("d20", "1d20", [7], [7]),
        ("+d20", "1d20", [7], [7]),
        ("1D100", "1d100", [100], [100]),
        ("D6+D4", "1d6 + 1d4", [6, 4], [10]),
        ("2d6 + 3", "2d6 + 3", [1, 2], [6]),
        ("1d20+-2", "1d20 + −2", [7], [5]),
        ("2d6+0", "2d6 + 0", [1, 2], [3]),
        ("(1d6+2)*3", "(1d6 + 2) × 3", [4], [18]),
        ("1d6+2*3", "1d6 + 2 × 3", [4], [10]),
        ("10-1d6-2", "10 − 1d6 − 2", [4], [4]),
        ("d%", "1d100", [100], [100]),
        ("6D", "6d6", [1, 2, 3, 4, 5, 6], [21]),
        ("3d+2", "3d6 + 2", [1, 2, 3], [8]),
        ("1d20−2", "1d20 − 2", [7], [5]),
        ("2d6×10", "2d6 × 10", [1, 2], [30]),
        ("2d6x10", "2d6 × 10", [1, 2], [30]),
        ("２ｄ６＋１", "2d6 + 1", [1, 2], [4]),
        ("2d6/2", "2d6 / 2", [3, 4], [3]),
        ("4d6kh3", "4d6kh3", [3, 1, 6, 3], [12]),
        ("4d6k3", "4d6kh3", [3, 1, 6, 3], [12]),
        ("4d6 k3", "4d6kh3", [3, 1, 6, 3], [12]),
        ("2d20kl1", "2d20kl1", [15, 4], [4]),
        ("2d20kh", "2d20kh1", [15, 4], [15]),
        ("2d20kh+5", "2d20kh1 + 5", [15, 4], [20]),
        ("4d6dl1", "4d6dl1", [3, 1, 6, 3], [12]),
        ("9d100d1", "9d100dl1", [5, 5, *[10] * 7], [75]),
        ("4d6dh1", "4d6dh1", [3, 1, 6, 3], [7]),
        ("3d6!", "3d6!", [6, 6, 1, 2, 3], [18]),
        ("2d6!k1", "2d6!kh1", [5, 6, 1], [7]),
        ("2 2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2#2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2x2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2#d20", "1d20", [1, 2], [1, 2]),
        ("2 d20", "2d20", [1, 2], [3]),
        ("2×2d6", "2 × 2d6", [1, 2], [6]),
        ("2x(+1d6)", "(1d6)", [1, 2], [1, 2]),
        ("2*2d6", "2 × 2d6", [1, 2], [6]),
        ("1d100<45", "1d100 < 45", [45], [45]),
    ],
)
def test_dice_as_players_type_them(typed, read_as, faces, totals):
    dice = Dice(*faces)
    rolls = notation.roll(notation.read(typed), dice)
    assert (rolls[0].what, [roll.total for roll in rolls], dice.thrown) == (read_as, totals, len(faces))
    assert notation.looks_like_dice(typed)


@pytest.mark.parametrize(
    ("typed", "success"), [("2d6>=7", True), ("2d6>7", False), ("2d6<7", False), ("2d6 ≤ 7", True), ("2d6=7", True)]
)
def test_a_comparison_is_of_the_total(typed, success):
    assert notation.roll(notation.read(typed), Dice(3, 4))[0].success is success


@pytest.mark.parametrize(
    ("typed", "read_as", "label"),
    [
        ("1d20+5 dex save", "1d20 + 5", "dex save"),
        ("1d6 !kidneys", "1d6", "kidneys"),
        ("2d6 # fire", "2d6", "fire"),
        ("2d6 [fire]", "2d6", "fire"),
        ("2d6 # +3 and 1d4", "2d6", "+3 and 1d4"),
        ("2d20 Kick the door", "2d20", "Kick the door"),
        ("1d20 2nd attack", "1d20", "2nd attack"),
        ("1d20 (stealth)", "1d20", "(stealth)"),
        ("2d6 x-ray", "2d6", "x-ray"),
        ("1d20 hit goblin 2", "1d20", "hit goblin 2"),
        ("2d6+1 dégâts", "2d6 + 1", "dégâts"),
        ("2d20 kämpfen", "2d20", "kämpfen"),
        ("1d20+5 d'Artagnan", "1d20 + 5", "d'Artagnan"),
        ("3d damage", "3d6", "damage"),
    ],
)
def test_text_after_the_dice_is_a_label(typed, read_as, label):
    request = notation.read(typed)
    assert (request.notation, request.label) == (read_as, label)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1d1!", "for ever"), ("1d0", "sides"), ("0d6", "at least one"), ("1d6/0", "zero"), ("1d6/(1d1-1)", "zero"),
        ("2d6r1", "but not “r1”"), ("2d6 r1", "but not"), ("3d6!!", "but not"), ("1d20 5", "but not"),
        ("1d20 attack +5", "but not"), ("1d20 1d6", "but not"), ("2d6 d8", "but not"), ("1d20 adv", "2d20kh1"),
        ("4d6 drop lowest", "but not"), ("1d20 plus 5", "but not"), ("4d6 reroll 1s", "but not"),
        ("4d6 kh 3", "but not"), ("2d6^2", "but not"), ("1d6*1.5", "but not"), ("1d20+dex", "expected"),
        ("1d20+", "at the end"), ("(1d6", "not closed"), ("4dF", "no dice"), ("hello", "expected"), ("7", "no dice"),
        ("", "expected"), ("2d6k3", "keep 3 of 2"), ("2d6d2", "drop 2 of 2"), ("3d6 !", "right after"),
        ("1d6" + " " * 198, "200 characters"), ("1001d6", "1,000 dice"), ("600d6+401d6", "1,000 dice"),
        ("20 51d6", "1,000 dice"), ("1d1000001", "1,000,000 sides"), ("21 1d6", "20 times"),
        ("(" * 11 + "1d6" + ")" * 11, "10 deep"), ("d6" + "*999999999" * 3, "total can be at most"),
    ],
)  # fmt: skip
def test_refusals_name_their_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        notation.roll(notation.read(typed), Dice())


@pytest.mark.parametrize("typed", ["1000d6", "20 50d6", "1d1000000", "(" * 10 + "1d6" + ")" * 10, "1d6" + " " * 197])
def test_the_limits_themselves_are_allowed(typed):
    assert notation.roll(notation.read(typed), Dice())[0].total >= 1


def test_a_product_is_rolled_again_as_a_product():
    assert check_any_text("7*2d20")


def test_the_working_shows_each_face_and_shortens_a_great_many():
    [roll] = notation.roll(notation.read("4d6k3+1d4"), Dice(3, 1, 6, 3, 2))
    assert notation.working(roll, 100) == "4d6kh3 (3, 6, 3; dropped 1) + 1d4 (2)"
    [roll] = notation.roll(notation.read("500d100"), Dice())
    assert notation.working(roll, 100).endswith(" and 400 more)")


PIECES = [*"0123456789dDkhlx!%()+-*/<>=#[] .,−×٣²", "d6", "2d20", "kh", "dl", "100", " fire", "\n"]
ANY_TEXT = st.text(max_size=220) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
POOLS = st.builds(
    "{}d{}{}".format,
    st.sampled_from(["2", "4", "10"]),
    st.sampled_from(["", "6", "20", "%"]),
    st.sampled_from(["", "!", "kh", "k2", "dl1"]),
)
EXPRESSIONS = st.recursive(
    POOLS,
    lambda inner: st.builds("({}){}{}".format, inner, st.sampled_from("+-*"), inner | st.integers(0, 9)),
    max_leaves=4,
)


def check_any_text(typed):
    """A result that reads back as itself, or a refusal, after a bounded number of dice."""
    dice = Dice()
    try:
        request = notation.read(typed)
        rolls = notation.roll(request, dice)
    except Refusal:
        return False
    assert dice.thrown < 3000
    assert notation.read_back(rolls[0]).notation == request.notation
    assert notation.roll(notation.read_back(rolls[0]), Dice())[0] == rolls[0]
    assert len(notation.working(rolls[0], 100)) < 3000
    return True


@settings(max_examples=600)
@given(ANY_TEXT)
def test_any_text_gives_a_result_or_a_refusal(typed):
    check_any_text(typed)


@given(
    EXPRESSIONS,
    st.sampled_from([" # ", "#", " [", " !x"]),
    st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join),
)
def test_a_marked_label_never_changes_a_roll(expression, mark, label):
    assert notation.roll(notation.read(expression + mark + label), Dice()) == notation.roll(
        notation.read(expression), Dice()
    )


@given(
    EXPRESSIONS,
    st.from_regex(r"[a-z]{3,8}( [a-z]{1,8}){0,2}", fullmatch=True).filter(
        lambda words: not words.startswith(("adv", "dis", "reroll", "explod", "keep", "drop"))
    ),
)
def test_plain_words_never_change_a_roll(expression, label):
    labelled = notation.read(f"{expression} {label}")
    assert (labelled.notation, labelled.label) == (notation.read(expression).notation, label)
