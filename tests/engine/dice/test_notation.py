"""Dice as players type them: how each form is read, rolled, shown, asked about or refused."""

import pytest

from engine.dice.amounts import read_amount
from engine.dice.display import describe_roll, in_words
from engine.dice.odds import THOROUGH, cached_odds
from engine.dice.reading import looks_like_dice, read, read_stored
from engine.dice.rolling import Roller
from engine.dice.rolls import Roll, Throw
from engine.errors import Refusal, Unclear
from tests.samples import Dice

SHEET = {"Cool": 2, "Touchy Stuff": 10, "Stealth": 4, "Strength": 3, "Area 51 Lore": 1, "Dexterity": -1}


def roll(typed, dice):
    """Parse the text against the sample sheet, and return the record of each roll in it."""
    roller = Roller(dice, SHEET)
    return [roller.roll(expression) for expression in read(typed, SHEET).expressions]


@pytest.mark.parametrize(
    ("typed", "read_as", "faces", "totals"),
    [
        ("d20", "1d20", [7], [7]),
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
        ("2d6!k1", "2d6!kh1", [5, 6, 1], [6]),
        ("2d6!!k1", "2d6!!kh1", [5, 6, 1], [7]),
        ("2W6", "2d6", [1, 2], [3]),
        ("1к20", "1d20", [7], [7]),
        ("2Д6", "2d6", [1, 2], [3]),
        ("d66", "1d66", [3, 5], [35]),
        ("1d(66)", "1d(66)", [7], [7]),
        ("4df", "4dF", [1, 2, 3, 3], [1]),
        ("1d20+5; 2d6+3", "1d20 + 5", [7, 1, 2], [12, 6]),
        ("2d6+cool", "2d6 + Cool", [1, 2], [5]),
        ("2d6+dex-1", "2d6 + Dexterity − 1", [1, 2], [1]),
        ("1d100 - touchy stuff", "1d100 − Touchy Stuff", [75], [65]),
        ("1d6+area 51 lore-cool", "1d6 + Area 51 Lore − Cool", [3], [2]),
        ("(stealth)d6", "(Stealth)d6", [1, 2, 3, 4], [10]),
        ("1d6!=3", "1d6 ≠ 3", [6], [6]),
        ("2 2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2#2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2x2d6", "2d6", [1, 2, 3, 4], [3, 7]),
        ("2#d20", "1d20", [1, 2], [1, 2]),
        ("1 d20", "1d20", [3], [3]),
        ("30 d1", "30d1", [1] * 30, [30]),
        ("100/2d6", "100 / 2d6", [3, 4], [14]),
        ("2d6*(1/2)", "2d6 / 2", [3, 4], [3]),
        ("1/2*2d6", "1 × 2d6 / 2", [3, 4], [3]),
        ("(1/2)*2d6*3", "2d6 × 3 / 2", [3, 4], [10]),
        ("2d6*(1+1/2)", "2d6 × 3 / 2", [3, 4], [10]),
        ("2d6/(1/2)", "2d6 × 2", [3, 4], [14]),
        ("2d6*1.5", "2d6 × 3 / 2", [3, 4], [10]),
        ("2d6x.5", "2d6 / 2", [3, 4], [3]),
        ("2d6*-0.5", "2d6 × −1 / 2", [3, 4], [-4]),
        ("1.5*2d6", "2d6 × 3 / 2", [3, 4], [10]),
        ("2d6*0.5[fire]", "2d6 / 2[fire]", [3, 4], [3]),
        ("1d100*0.29", "1d100 × 29 / 100", [100], [29]),
        ("2d6/2*2", "2d6 / 2 × 2", [3, 4], [6]),
        ("floor(2d6/2)", "floor(2d6 / 2)", [3, 4], [3]),
        ("ceil(2d6/2)", "ceil(2d6 / 2)", [3, 4], [4]),
        ("round(2d6/3)", "round(2d6 / 3)", [3, 4], [2]),
        ("round(1d6/2)", "round(1d6 / 2)", [5], [3]),
        ("ceil(1d6/2+1d6/2)", "ceil(1d6 / 2 + 1d6 / 2)", [3, 5], [4]),
        ("ceil(-(2d6*1.5))", "ceil(−(2d6 × 3 / 2))", [3, 4], [-10]),
        ("3d6!>=stealth", "3d6!≥(Stealth)", [4, 1, 2, 3], [10]),
        ("2d6!>=touchy stuff", "2d6! ≥ Touchy Stuff", [4, 1], [5]),
        ("3d10kh(cool)", "3d10kh(Cool)", [4, 1, 9], [13]),
        ("3d10kh(dex)", "3d10kh(Dexterity)", [4, 1, 9], [0]),
        ("3d6t>=stealth", "3d6t(Stealth)", [4, 1, 6], [2]),
        ("2d6ro<cool", "2d6ro<(Cool)", [1, 5, 2], [7]),
        ("2d6min(strength)", "2d6min(Strength)", [1, 5], [8]),
        ("count(2d6!>=5)", "2d6!t5", [5, 6, 1], [2]),
        ("3d6 t5", "3d6t5", [4, 5, 6], [2]),
        ("3d10 f1 t8", "3d10t8f1", [1, 8, 9], [1]),
        ("2d10t8ie9", "2d10!≥9t8", [9, 8, 1], [2]),
        ("2d10 t8 ie9", "2d10!≥9t8", [9, 8, 1], [2]),
        ("2d6!o", "2d6!o", [6, 6, 1], [13]),
        ("2dFt1s", "2dFst1", [3, 1], [1]),
        ("3d6s", "3d6s", [3, 1, 2], [6]),
        ("(Fire) 2d6", "2d6", [1, 2], [3]),
        ("(1d8,1d6)kh1", "max(1d8, 1d6)", [3, 5], [5]),
        ("3d10t7ds10", "3d10t7ds10", [10, 7, 6], [3]),
        ("2×2d6", "2 × 2d6", [1, 2], [6]),
        ("2x(+1d6)", "(1d6)", [1, 2], [1, 2]),
        ("2*2d6", "2 × 2d6", [1, 2], [6]),
        ("1d100<45", "1d100 < 45", [45], [45]),
    ],
)
def test_dice_as_players_type_them(typed, read_as, faces, totals):
    dice = Dice(*faces)
    rolls = roll(typed, dice)
    assert (rolls[0].what, [roll.total for roll in rolls], dice.thrown) == (read_as, totals, len(faces))
    assert looks_like_dice(typed)


@pytest.mark.parametrize(
    ("typed", "success"), [("2d6>=7", True), ("2d6>7", False), ("2d6<7", False), ("2d6 ≤ 7", True), ("2d6=7", True)]
)
def test_a_comparison_is_of_the_total(typed, success):
    assert roll(typed, Dice(3, 4))[0].success is success


@pytest.mark.parametrize(
    ("typed", "read_as", "label"),
    [
        ("1d20+5 dex save", "1d20 + 5", "dex save"),
        ("1d6 !kidneys", "1d6", "kidneys"),
        ("2d6 # fire", "2d6", "fire"),
        ("2d6 [fire]", "2d6[fire]", ""),
        ("d8 keep watch", "1d8", "keep watch"),
        ("1d20+5 stealth adv", "2d20kh1 + 5", "stealth"),
        ("1d20 (adv) to hit", "2d20kh1", "to hit"),
        ("1d20 # with advantage", "1d20", "with advantage"),
        ("1d20 disarm the adversary", "1d20", "disarm the adversary"),
        ("1d20 and pray", "1d20", "and pray"),
        ("1d20 to hit; 1d8 damage # sword; old", "1d20", "to hit, damage sword; old"),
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
        ("5d10t8 ! ambush", "5d10t8", "ambush"),
        ("(Fire) 8d6 ball", "8d6", "Fire, ball"),
        ("[Fire] 3 8d6", "8d6", "Fire"),
        ("1d20+5 DC 15", "1d20 + 5", "DC 15"),
        ("4dF+1 vs 1", "4dF + 1", "vs 1"),
        ("2d6 target 8", "2d6", "target 8"),
        ("8d6 vs 3 goblins", "8d6", "vs 3 goblins"),
        ("2d6 tempt fate", "2d6", "tempt fate"),
        ("1d20 search Room F1", "1d20", "search Room F1"),
        ("2d6 ie fire", "2d6", "ie fire"),
        ("2d6 e-mail", "2d6", "e-mail"),
    ],
)
def test_text_after_the_dice_is_a_label(typed, read_as, label):
    request = read(typed, SHEET)
    assert (str(request.expressions[0]), request.label) == (read_as, label)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1d1!", "for ever"), ("1d0", "sides"), ("0d6", "at least one"), ("1d6/0", "zero"), ("1d6/(1d1-1)", "zero"),
        ("1d6rr<7", "for ever"), ("1d6rr<6!", "for ever"), ("3d6!!!", "but not"),
        ("2d6 !>4", "right after"), ("4d6 best 3", "but not"), ("2d6 plus three", "but not"),
        ("1d20 adv dis", "more than once"), ("2d6 fire halved", "but not"), ("1000d2!", "rerolled or added"),
        ("1d8[fire", "but not"), ("6d10f1", "need a t"), ("1d6<2<3", "but not"), ("{1d6, 1d8}kh2", "kh1"),
        ("1d20 5", "but not"), ("2d6*1.000", "thousands"), ("2d6/0.0", "zero"), ("2d6>=2.5", "multiply"),
        ("ceil(max(1d6/2, 1))", "right around"), ("ceil(1d6/(1d1-1))", "zero"), ("(1d8,1d6)", "kh1"),
        ("(adv) 1d20", "after the dice"), ("(half) 8d6", "after the dice"), ("1d20 T1000", "No face"),
        ("3d6 ! t5", "right after"), ("3d6!(1d6)", "depend on dice"), ("4d10 t8 f1 c", "but not"),
        ("5d10 rote 9 again", "but not"), ("2d6/2 rounded up", "but not"),
        ("1d20 attack +5", "but not"), ("1d20 1d6", "but not"), ("2d6 d8", "but not"),
        ("4d6 drop lowest", "but not"), ("1d20 plus 5", "but not"), ("4d6 reroll 1s", "but not"),
        ("4d6 kh 3", "but not"), ("2d6^2", "but not"), ("1d6+1.5", "multiply"), ("1d20+zzz", "no such number"),
        ("1d20+", "at the end"), ("(1d6", "not closed"), ("hello", "expected"), ("7", "no dice"),
        ("", "expected"), ("2d6k3", "keep 3 of 2"), ("2d6d2", "drop 2 of 2"), ("3d6 !", "right after"),
        ("1d6" + " " * 198, "200 characters"), ("1001d6", "1,000 dice"), ("600d6+401d6", "1,000 dice"),
        ("20 51d6", "1,000 dice"), ("1d1000001", "1,000,000 sides"), ("21 1d6", "20 times"),
        ("(" * 11 + "1d6" + ")" * 11, "10 deep"), ("d6" + "*999999999" * 3, "total can be at most"),
    ],
)  # fmt: skip
def test_refusals_name_their_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        roll(typed, Dice())


@pytest.mark.parametrize("typed", ["1000d6", "20 50d6", "1d1000000", "(" * 10 + "1d6" + ")" * 10, "1d6" + " " * 197])
def test_the_limits_themselves_are_allowed(typed):
    assert roll(typed, Dice())[0].total >= 1


@pytest.mark.parametrize(
    ("spellings", "least", "most", "mean"),
    [
        (["3d6[fire] + 1d4[cold]"], 4, 22, 13),
        (["1d8 [slashing] +3", "1d8[slashing]+3"], 4, 11, 7.5),
        (["1d20+5 adv", "1d20+5 with advantage", "1d20+5 stealth adv"], 6, 25, 18.825),
        (["1d20+5 dis", "1d20+5 at disadvantage"], 6, 25, 12.175),
        (["4dF", "4df"], -4, 4, 0),
        (["d66"], 11, 66, 38.5),
        (["6d10t7", "count(6d10>=7)"], 0, 6, 2.4),
        (["6d10t7f1"], -6, 6, 1.8),
        (["10d10>=8"], 0, 10, 3),
        (["6d6>4"], 0, 6, 2),
        (["2d6ro<3"], 2, 12, 8.33),
        (["2d6ro1", "2d6ro=1"], 2, 12, 7.83),
        (["4d6rr1", "4d6ir1"], 8, 24, 16),
        (["3d6!", "3d6ie", "3d6!6"], 3, None, 12.6),
        (["3d6!>=5", "3d6!>4", "3d6ie5"], 3, None, 15.75),
        (["4d6!kh3"], 3, 18, None),
        (["4d6!!kh3"], 3, None, None),
        (["8d6min2", "8d6mi2"], 16, 48, 29.33),
        (["8d6max5", "8d6ma5"], 8, 40, 26.67),
        (["max(1d8, 1d6)", "{1d8, 1d6}kh1", "(1d8,1d6)kh1"], 1, 8, 5.23),
        (["2d6*(1/2)", "2d6*0.5", "1/2*2d6", "floor(2d6/2)"], 1, 6, 3.25),
        (["ceil(2d6/2)", "round(2d6*.5)"], 1, 6, 3.75),
        (["6d6*1.5"], 9, 54, 31.25),
        (["3d6!o", "3d6!o6"], 3, 36, 12.25),
        (["8d10t7ds10", "8d10 ds10 t7"], 0, 16, 4),
        (["5d10t8ie9"], 0, None, 1.875),
    ],
)
def test_each_spelling_has_the_known_range_and_mean(spellings, least, most, mean):
    for typed in spellings:
        odds = cached_odds(read(typed).expressions[0], {}, THOROUGH)
        assert odds.ends == (least, most)
        assert mean is None or odds.mean == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize(
    "typed", ["2d6>=7", "2d6!>=8", "1d100<45", "2d20kh1>=15", "3d6+1>=5", "(3d6)>=5", "2d6>6", "1d100<=touchy"]
)
def test_comparisons_that_are_of_the_total(typed):
    [rolled] = roll(typed, Dice())
    assert rolled.outcome is not None


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("3d6>=5", ["(3d6) ≥ 5", "3d6t5"]),
        ("2 3d6<=4 luck", ["2#(3d6) ≤ 4 # luck", "2#3d6t≤4 # luck"]),
        ("3d6! >= 5", ["(3d6!) ≥ 5", "3d6!t5"]),
        ("4d6r1+2", ["4d6ro1 + 2", "4d6rr1 + 2"]),
        ("+d20", ["2d20kh1", "1d20"]),
        ("-d20+3", ["2d20kl1 + 3", "−1d20 + 3"]),
        ("2d6+1 adv", ["3d6kh2 + 1", "max(2d6, 2d6) + 1", "2d6 + 1 # adv"]),
        ("1d20 take advantage of him", ["2d20kh1 # take of him", "1d20 # take advantage of him"]),
        ("5d10 target 8", ["5d10t8", "(5d10) ≥ 8", "5d10 # target 8"]),
        ("6d10+1 hack at diff 7", ["6d10t7 + 1 # hack", "(6d10 + 1) ≥ 7 # hack", "6d10 + 1 # hack at diff 7"]),
        ("4d10 c f1 t8", ["4d10t8f1[c]", "4d10 # c f1 t8"]),
        ("5d10 ambush t8", ["5d10t8 # ambush", "5d10 # ambush t8"]),
        ("3d3 fudge", ["3dF", "3d3 # fudge"]),
        ("2 d20+3", ["2d20 + 3", "2#1d20 + 3"]),
        ("-d%", ["2d100kl1", "2d100kh1", "−1d100"]),
        ("5d6!!>8", ["(5d6!!) > 8", "5d6!!t>8"]),
        ("3d6e6", ["3d6!o6", "3d6!6"]),
        ("6d6 e", ["6d6!o", "6d6!"]),
        ("5d10 t8 e9", ["5d10!o≥9t8", "5d10!≥9t8", "5d10!9t8"]),
        ("1/2d6", ["ceil(1d6 / 2)", "1d6 / 2", "2d6 / 2", "1 / (2d6)"]),
        (
            "2d6 + 1/2 d6 fire",
            [f"2d6 + {half} # fire" for half in ("ceil(1d6 / 2)", "1d6 / 2", "2d6 / 2", "1 / (2d6)")],
        ),
        ("2/3d10", ["ceil(1d10 × 2 / 3)", "1d10 × 2 / 3", "3d10 × 2 / 3", "2 / (3d10)"]),
        ("2d6 r1", ["2d6ro1", "2d6rr1"]),
        ("(stealth) d6", ["(Stealth)d6", "1d6 # stealth"]),
        ("2d6+st", ["2d6 + Stealth", "2d6 + Strength"]),
    ],
)
def test_what_rollers_disagree_about_is_asked_and_each_answer_needs_no_question(typed, readings):
    with pytest.raises(Unclear) as raised:
        read(typed, SHEET)
    assert [str(read(answer, SHEET)) for answer in raised.value.choices.values()] == readings


@pytest.mark.parametrize(
    ("typed", "faces", "shown", "words"),
    [
        ("4d6k3+1d4", [3, 1, 6, 3, 2], "4d6kh3 (3, 6, 3; dropped 1) + 1d4 (2)", "keep the highest 3"),
        ("3d10t7f1", [8, 1, 4], "3d10t7f1 (8✓, 1✗, 4)", "count 7 or more, less each 1"),
        ("2d6ro<3", [1, 2, 5], "2d6ro<3 (1→2, 5)", "reroll 1–2 once"),
        ("2d6!", [6, 2, 3], "2d6! (6!, 2, 3)", "the top face adds another die"),
        ("2d6!!>4", [5, 2, 3], "2d6!!>4 (5!+2, 3)", "5 or more rolls again and adds to that die"),
        ("2d6min2", [1, 3], "2d6min2 (1 as 2, 3)", "each die is at least 2"),
        ("2d6!o", [6, 6, 3], "2d6!o (6!, 6, 3)", "the top face adds another die, once"),
        ("3d6s", [5, 1, 3], "3d6s (1, 3, 5)", ""),
        ("3d6sd", [5, 1, 3], "3d6sd (5, 3, 1)", ""),
        ("2d10t7ds10", [10, 7], "2d10t7ds10 (10✓✓, 7✓)", "count 7 or more, 10 or more counts twice"),
        ("2d6t(stealth)", [4, 3], "2d6t(Stealth (4)) (4✓, 3)", "count Stealth or more"),
        ("4dF", [1, 2, 3, 3], "4dF (− ▢ + +)", "Fate dice"),
        ("1d8[fire]+cool>=7", [4], "1d8 (4)[fire] + Cool (2) ≥ 7", "compare the total"),
    ],
)
def test_the_card_shows_each_die_and_says_how_it_was_read(typed, faces, shown, words):
    [rolled] = roll(typed, Dice(*faces))
    assert (describe_roll(rolled, 100), in_words(rolled)) == (shown, words)
    assert [face for throw in rolled.throws for face in throw.faces] == faces


@pytest.mark.parametrize("notation", ["5d6!! > 8", "2d6! ≥ Touchy Stuff", "2d6!≥(Touchy Stuff)", "2d6 # target 5"])
def test_stored_notation_keeps_its_meaning_without_a_question(notation):
    assert str(read_stored(notation, SHEET)) == notation


def test_a_recorded_roll_is_shown_as_it_was_worked_out():
    recorded = Roll(what="2d6 × (1 / 2)", throws=(Throw(sides=6, faces=(3, 4)),), total=0)
    assert describe_roll(recorded, 100) == "2d6 (3, 4) × (1 / 2)"


def test_an_amount_is_never_repeated_so_a_space_in_it_needs_no_question():
    assert str(read_amount("2 d6")) == "2d6"


def test_a_great_many_dice_are_shortened():
    assert describe_roll(roll("500d100", Dice())[0], 100).endswith(" and 400 more)")


def test_a_saved_division_by_dice_is_not_asked_about():
    assert str(read_stored("1 / 2d6", SHEET)) == "1 / 2d6"
