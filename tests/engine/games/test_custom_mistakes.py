"""One upload of a game file reports all of its mistakes, each by its line, and none that only follows from another."""

import re

import pytest

from engine.games.custom import load_game
from engine.games.custom.loading import RefusedGameFile
from engine.games.custom.toml_lines import lines_of_keys
from tests.samples import WATCH, edited
from tests.vigil import WITH_TABLES

# What to break, what to put there, and words that its mistake must have.
MISTAKES = [
    ('name = "Night Watch"', "name = “Night Watch”", "curly quotes"),
    ("Arm = { min = 1, max = 4 }", "Arm = { min = 1 max = 4 }", "put a comma"),
    ("Eye = { min = 1,", "Eye = { mini = 1,", "Did you mean min?"),
    ("Soul = { min = 1, max = 4 }", 'Soul = { min = 1, max = "four" }', "whole number"),
    ("[skills]", "[skils]", "Did you mean skills?"),
    ('attribute = "Soul"', 'attribute = "Sole"', "Did you mean Soul?"),
    ("set = { Blades = 1 }", "set = { Blade = 1 }", "Did you mean Blades?"),
    ("set = { Wards = 1 }", 'set = { Wards = "1d4" }', "only for a counter"),
    ('Oath = { about = "what you swore" }', "Oath = [1]", "curly brackets"),
    ('"4 + arm"', '"4 + amr"', "Did you mean Arm?"),
    ("max = 3, start = 0 }", "max = 3, check = ture }", "write true or false"),
    ("Strain = { max = 6,", 'Strain = { max = "strain",', "rests on itself"),
    ("XP = { start = 0 }", "XP: 0", "not a colon"),
    ("Renown = { max = 10,", 'Renown = { max = "arm",', "only the party's other counters"),
    ("own_skills = true", "own_skills = True", "small letters"),
    ('listed = "attribute + skill"', 'listed = "1d6"', "can't have dice"),
    ("Hard = 2", "Effort = 2", "has that name already"),
    ("effort + modifier)d6", "efort + modifier)d6", "Did you mean Effort?"),
    ("count(pool = 6)", "cuont(pool = 6)", "Did you mean count?"),
    ('"hits >= difficulty"', '"hit >= difficulty"', "Did you mean hits?"),
    ('"1d6 + eye"', '"1d6 +"', ""),
    ("each_round = true", 'each_round = "often"', "true or false"),
    ("-min(guard, damage)", "-min(guard, damge)", "Did you mean damage?"),
    ('Sword = { skill = "Blades"', 'Sword = { skill = "Bladse"', "Did you mean Blades?"),
    ('"oil > 0"', '"oyl > 0"', "Did you mean Oil?"),
    ("blades = 2", "blade = 2", "Did you mean Blades?"),
    ('{ damage = "1d2" }', '{ damag = "1d2" }', "Did you mean damage?"),
]


def refusal_of(text):
    with pytest.raises(RefusedGameFile) as refusal:
        load_game(text)
    return refusal.value.lines


def line_of(text):
    return WATCH[: WATCH.index(text)].count("\n") + 1


@pytest.mark.parametrize(("old", "new", "words"), MISTAKES)
def test_one_mistake_is_reported_on_its_line_alone(old, new, words):
    lines = refusal_of(edited(WATCH, old, new))
    assert all(line.startswith(f"Line {line_of(old)}, ") for line in lines), lines
    assert words in lines[0]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_all_of_them_are_reported_at_once_in_order(line_end):
    text = edited(WATCH, *(part for old, new, _ in MISTAKES for part in (old, new)))
    lines = refusal_of(text.replace("\n", line_end))
    assert [int(re.match(r"Line (\d+)", line)[1]) for line in lines] == [line_of(old) for old, _, _ in MISTAKES]
    assert all(words in line for line, (_, _, words) in zip(lines, MISTAKES, strict=True))


def test_mistakes_in_consequences_follow_ups_actions_and_tables_are_all_reported():
    text = WITH_TABLES
    typos = {
        "change = { Strain = 1 }": ("Strain", "Stain"),
        "change = { XP = 1 }": ("change", "chnage"),
        'when = "not success"': ("success", "sucess"),
        "reroll = { pool": ("pool", "pol"),
        "cost = { Renown": ("Renown", "Renoun"),
        "add = { hits": ("hits", "hit"),
        '"1d4 + soul"': ("soul", "suol"),
        'refill = ["Health"': ("Health", "Helth"),
        'save = "Eye"': ("Eye", "Eey"),
        'check = ["Soul", "Wards"]': ("Wards", "Ward"),
        "modifier = 1, checks = 1": ("checks", "chekcs"),
        '{ Strain = "amount" }': ("amount", "amuont"),
        '"die = 6"': ("die", "dei"),
        "in {Weather}": ("Weather", "Wether"),
        "deck = true": ("deck", "dekc"),
    }
    lines = refusal_of(edited(text, *(part for old, typo in typos.items() for part in (old, old.replace(*typo)))))
    found = [re.fullmatch(r"Line (\d+), .* Did you mean (\w+)\?", line).groups() for line in lines]
    assert [(int(number), name.lower()) for number, name in found] == [
        (text[: text.index(old)].count("\n") + 1, right.lower()) for old, (right, _) in typos.items()
    ]


def test_a_value_that_is_broken_over_several_lines_is_one_mistake():
    text = edited(
        WATCH, "Arm = { min = 1, ", "Arm = {\n min = 1,\n ", "[3, 2, 1]", "[\n 3,\n 2\n 1,\n]", "+ eye", "+ ey"
    )
    assert [line.split(",")[0] for line in refusal_of(text)] == ["Line 6", "Line 37", f"Line {line_of('+ eye') + 6}"]


def test_a_formula_that_lists_work_out_again_and_again_must_be_short():
    long = f'[derived]\nLong = "{"arm+" * 70}arm"\nLonger = "{"long+" * 10}1"\n[counters]'
    changes = ('"oil > 0"', '"longer"', "defence = 1", 'down = "longer"', '"attribute + skill"', '"longer"')
    lines = refusal_of(edited(WATCH, "[counters]", long, *changes))
    assert [line.split(", ", 1)[1].split(":")[0] for line in lines] == [
        "check, listed",
        "fight, down",
        "weapons, Flame, when",
    ]


def test_a_file_with_hundreds_of_mistakes_is_read_only_so_far():
    derived = "".join(f'Spare{index} = "nothing"\n' for index in range(250))
    assert len(refusal_of(edited(WATCH, "[counters]", f"[derived]\n{derived}[counters]"))) == 101


def test_the_line_of_a_key_however_it_is_written():
    text = """a = '''one [x]
two # = ''' # b = 1
[[list]]
"c.d" . e = 1.5
[[list]]
[list.inner]
f = [
  { g = "]" }, # }
  1979-05-27 07:32:00,
]"""
    assert lines_of_keys(text, str) == {
        ("a",): 1,
        ("list",): 3,
        ("list", 1): 3,
        ("list", 1, "c.d"): 4,
        ("list", 1, "c.d", "e"): 4,
        ("list", 2): 5,
        ("list", 2, "inner"): 6,
        ("list", 2, "inner", "f"): 7,
        ("list", 2, "inner", "f", 1): 8,
        ("list", 2, "inner", "f", 1, "g"): 8,
        ("list", 2, "inner", "f", 2): 9,
    }
