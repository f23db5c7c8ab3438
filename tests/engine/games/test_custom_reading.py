"""Game files as people save them, slip in them, and abuse them."""

import json
import random
import re
from pathlib import Path

import pytest

from engine.errors import Refusal
from engine.games import starter_texts
from engine.games.custom import load_game
from engine.games.custom.review import Review
from engine.games.custom.toml import text_of
from tests.games.mangling import exercise, mangled
from tests.samples import HARBOUR, WATCH, character, edited
from tests.vigil import WITH_TABLES


def parsed_file(data):
    return load_game(text_of(data)).blank.rules.file


def reviewed(*changes):
    review = Review(load_game(edited(HARBOUR, *changes)))
    list(review.trials())
    return review


@pytest.mark.parametrize(
    "data",
    [
        HARBOUR.encode("utf-8-sig"),
        HARBOUR.replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + HARBOUR.encode("utf-16-be"),
        HARBOUR.replace("\n", "\r").encode(),
        HARBOUR.replace(" = ", "\u00a0=\u00a0").encode(),
        re.sub(r"(?m)^", "\t", HARBOUR).strip().encode(),
        edited(HARBOUR, "[attributes]", "[Attributes]", "skill_points", "Skill-Points", "defence", "defense").encode(),
        edited(
            HARBOUR, '"3"', "3", "max = 2", 'max = "2"', '["Smarts"]', '"Smarts"', '"harbour"', '"Harbour"'
        ).encode(),
        edited(HARBOUR, "Easy = -1", 'Easy = "−1"', "format = 1", "format = 1.0").encode(),
    ],
    ids=range(9),
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(data):
    assert parsed_file(data) == parsed_file(HARBOUR.encode())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"{\\rtf1\\ansi format = 1}", "Make Plain Text"),
        (b"PK\x03\x04", "Save it as plain text"),
        (edited(HARBOUR, "force", "forcé").encode("cp1252"), "Line 7 of the file is not Unicode"),
        (b"", "format: this is missing"),
        (b'{\n"format": 1}', "put = between"),
    ],
    ids=range(5),
)
def test_a_file_that_is_not_plain_text_is_told_how_to_be(data, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        parsed_file(data)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"total >= 7"', '"totl >= 7"', "outcomes, 2, when: I don't know “totl”. Did you mean total?"),
        ('"Harbour Watch"', "“Harbour Watch”", "Line 3, “name = “Harbour Watch””: it has curly quotes"),
        ('"force"', '"force”', "curly quotes"),
        ("Easy = -1", "Easy = –1", "long dash"),
        ('"Small Boats"', "Small Boats", "needs quotes"),
        ("Gossip", "Räuber", "needs quotes"),
        ('"2d6 * 10"', "2d6 * 10", "formulas need quotes"),
        ('"Harbour Watch"', "Harbour's Watch", "formulas need quotes"),
        ('"force"', '"force', "not closed"),
        ("success = true", "success = True", "small letters"),
        ("max = 3 }", "max = 3, }", "remove the comma"),
        ("max = 3 }", "max = 3\n}", "on one line"),
        ("min = -2, max", "min = -2 max", "put a comma"),
        ("Even = 0", "Even: 0", "not a colon"),
        ("format = 1", "```toml\nformat = 1", "remove the ``` marks"),
        ("Even = 0", "Easy = 0", "given twice"),
        ("Even = 0", "easy = 0", "given twice"),
        ("[[outcomes]]", "[outcomes]", "double brackets"),
        ("[skills]", "[skils]", "Did you mean skills?"),
        ("format = 1", "format = 1\narray = [1]", "It goes under [creation]"),
        ("format = 1", "format = 2", "reads format 1"),
        ("min = -2", "mini = -2", "attributes, Nerve, mini: I don't know “mini”. Did you mean min?"),
        ("min = -2", "min = 2.5", "attributes, Nerve, min: This must be a whole number"),
        ("min = -2", "min = 4", "is above its max"),
        ("min = -2", "min = true", "whole number"),
        (
            'attribute = "Muscle"',
            'attribute = "Muscel"',
            "skills, Brawl, attribute: I don't know “Muscel”. Did you mean Muscle?",
        ),
        ('"nerve / 2"', '"guard + 1"', "rests on itself: Guard → Guard"),
        ('"8 + muscle"', '"health + 1"', "rests on itself"),
        ('"nerve / 2"', '"1d6"', "derived, Guard: This can't have dice"),
        ('"nerve / 2"', '"total"', "I don't know “total”"),
        ('"nerve / 2"', '"value"', "value can't be used here"),
        ('"nerve / 2"', '"nerve / (1 - 1)"', "divides by zero"),
        ('"nerve / 2"', '"999999999 * 999999999"', "at most"),
        ('"nerve / 2"', '"small boats"', "Did you mean Small_Boats?"),
        ('"nerve / 2"', f'"{"1+" * 150}1"', "at most 300 characters"),
        ("3d6kh2", "1001d6", "at most 1,000 dice"),
        ("3d6kh2", "(1000 * 2)d6", "at most 1,000 dice"),
        ("3d6kh2", "total", "total can't be used here"),
        ("Edge =", "Wits =", "switches, Wits: Wits is under [attributes] already"),
        ("Edge =", "Smarts =", "Smarts is an alias of Wits, which is under [attributes] already"),
        ("Gossip = {", 'Gossip = { aliases = "Brawl",', "its alias Brawl is the name of an entry under [skills]"),
        ("dice =", "max =", "already means something"),
        ("Gossip", "d6", "already means something"),
        ("Gossip", "Skill", "already means something"),
        ("Hard = 2", "Edge = 2", "has that name already"),
        ('{ start = "1d4" }', "{ max = 3, health = true }", "only one"),
        ('max = "8 + muscle", ', "", "health needs a max"),
        ("Gossip = {", '"Wits Mod" = { start = "wits mod",', "write wits mod as wits_mod"),
        ("nerve = 1,", 'health = "1d6",', "takes whole numbers"),
        ('"1d4"', '"201d4"', "200 dice in all"),
        ("[2, 1, -1]", "[2, 1]", "2 numbers, for 3 attributes"),
        ("[2, 1, -1]", "[9, 1, -1]", "No number is left for Wits"),
        ("array = [2, 1, -1]", 'roll = "1d6"', "can come to 6, and Nerve runs from −2 to 3"),
        ("array = [2, 1, -1]", "points = 16", "room for 0 to 15"),
        ("array = [2, 1, -1]", "points = -1", "room for 0 to 15"),
        ("skill_points", "points = 3\nskill_points", "only one of them"),
        ('default = "Even"', 'default = "Evn"', "Did you mean Even?"),
        ('when = "total >= 7"\n', "", "outcomes, 2, when: This is missing"),
        ('name = "Trouble"', 'name = "Trouble"\nwhen = "1"', "has no when"),
        ('"2d6 * 10"', '"10"', "rolls, Bribe: I found no dice"),
        ('{ skill = "Brawl", damage = "1d3" }', '{ damage = "total" }', "total can't be used here"),
        ("nerve = 1,", "nerv = 1,", "npcs, Smuggler, nerv: I don't know “nerv”. Did you mean Nerve?"),
        ("nerve = 1,", "nerve = 9,", "from −2 to 3"),
        ('weapon = "Boathook"', 'weapon = "Boathok"', "Did you mean Boathook?"),
        ('id = "harbour"', 'id = "a:b"', "plain letters"),
        ("[skills]", "[skills]\n" + "".join(f"s{n} = {{}}\n" for n in range(300)), "at most 300 things"),
        ("[roll]", "[roll]\n" + "".join(f"r{n} = 1\n" for n in range(29)), "at most 30"),
        ("[roll]", "[roll]\n" + "".join(f'r{n} = "{"wits+" * 50}1"\n' for n in range(20)), "a check can take 1,500"),
        ("[derived]", "[derived]\n" + "".join(f'r{n} = "{"wits+" * 50}1"\n' for n in range(60)), "5,000 names"),
        ("[rolls]", '[[outcomes]]\nname = "x"\n' * 18 + "[rolls]", "at most 20"),
        ("format = 1", "a." * 30 + "a = 1", "too long"),
        ("format = 1", "a = " + "[\n" * 50_000, "too deeply"),
        ("format = 1", "format = " + "9" * 4500, "thousands of digits"),
        ("format = 1", "#\n" * 140_000, "256 KB"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_slip_is_refused_by_its_place_and_its_cause(old, new, words):
    with pytest.raises(Refusal) as refusal:
        load_game(edited(HARBOUR, old, new))
    assert words in str(refusal.value)


def test_a_clean_file_raises_no_doubts():
    assert reviewed().doubts == []
    assert reviewed().odds[2] == "Hard: 83% (Clean: 41.7%, At a cost: 41.7%, Trouble: 16.7%)"
    for text in starter_texts().values():
        list((review := Review(load_game(text))).trials())
        assert review.doubts == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("total >= 7", "total >= 11", "At a cost can never happen"),
        ("if(edge, 3d6kh2, 2d6)", "2d6", "No formula uses Edge"),
        (" - difficulty", "", "No formula uses difficulty"),
        ('"guard"', '"1d6 < guard"', "only ever 0 or 1"),
        ("names a price.", "names a price of {totl}.", "“{totl}” is shown as it is written"),
        ("names a price.", "names a price of {totl}.", "Did you mean total?"),
        ("[fight]", '[party]\nDamage = 3\n[fight]\nhit = { change = { Health = "-damage" } }', "its own name damage"),
        ("wits = 0, ", "", "Smuggler leaves out Wits"),
        (" + modifier", "", "No formula uses modifier"),
        ("dice + attribute", "dice + attribute + 0 / (skill - 2)", "Some checks can't be rolled"),
    ],
)
def test_what_is_legal_but_surely_not_meant_is_pointed_out(old, new, words):
    assert words in " ".join(reviewed(old, new).doubts)


def test_a_game_in_which_no_check_can_be_rolled_is_refused():
    with pytest.raises(Refusal, match="at most 1,000 dice"):
        reviewed("dice + attribute", "600d6 + 600d6 + attribute")


@pytest.mark.slow
def test_a_mangled_file_is_refused_or_plays():
    rng, played = random.Random(0), 0
    for _ in range(250):
        played += exercise(
            mangled(rng.choice([HARBOUR, WATCH, *[WITH_TABLES] * 3, *starter_texts().values()]), rng), rng
        )
    assert 25 < played < 225


def test_the_game_in_the_docs_is_as_they_say():
    page = (Path(__file__).parents[3] / "docs" / "game-files.md").read_text("utf-8")
    game, pia = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "json"))
    assert character(json.loads(pia), {"couriers": load_game(game)}).health(in_public=False) == "Health 5/8"
    additions = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    for text in (game, game + additions):
        list((review := Review(load_game(text))).trials())
        assert review.doubts == []


def test_one_refusal_lists_every_wrong_key_and_type():
    with pytest.raises(Refusal) as refusal:
        load_game(
            edited(HARBOUR, "min = -2", "min = 2.5", "[skills]", "[skils]", "success = true", 'success = "maybe"')
        )
    places = [line.partition(": ")[0] for line in str(refusal.value).splitlines()]
    assert [place.split(", ", 1)[1] for place in places] == ["attributes, Nerve, min", "skils", "outcomes, 1, success"]
