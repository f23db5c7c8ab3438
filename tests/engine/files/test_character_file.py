import json

import pytest

from engine.errors import Refusal
from engine.files import character_file
from engine.text.file_errors import MOST_MISTAKES, InvalidFile
from engine.text.json_files import read_json
from tests.samples import GAMES, MIKA, ORRIN, like

CLEAN = json.dumps(MIKA, indent=1)


def read(data):
    return character_file.read(read_json(data if isinstance(data, bytes) else json.dumps(data).encode()), GAMES)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.upper().replace("MIKA", "Mika").encode(),
        CLEAN.replace("touchy-stuff", "Touchy Stuff").encode(),
        CLEAN.replace("67", '" 67"').encode(),
        CLEAN.replace("67", "67.0").encode(),
        like(MIKA, skills={**MIKA["skills"], "decieve": 0, "prowl": None}),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_character(data):
    assert read(data) == read(MIKA)


def test_the_least_file_has_no_points_left_and_unknown_skills_are_write_ins():
    imported = read(like(MIKA, skills={"Cooking": 4, "decieve": 2}))
    assert (imported.sheet.points, [skill.name for skill in imported.sheet.write_ins], imported.sheet.skills) == (
        {},
        ["Cooking"],
        {"Cooking": 4, "Deceive": 2},
    )


def test_a_d6_file_may_give_skills_as_they_stand_on_paper():
    assert read(like(ORRIN, skills={"dodge": 5, "stealth": 4})).sheet.rulings == {"Evade": 2}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.replace('"agility": 67,', "").encode(), "attributes.agility: this is missing"),
        (CLEAN.replace("67,", "67").encode(), "line 8"),
        (CLEAN.replace('"Mika"', "“Mika”").encode(), "line 4.*straight double quotes"),
        (CLEAN.replace("Mika", "Zoë").encode("cp1252"), "Line 4.*UTF-8"),
        (CLEAN.replace('"luck"', '"Agility"').encode(), "given twice"),
        (CLEAN.replace("67", "9" * 5000).encode(), "digits"),
        (CLEAN.replace("67", "NaN").encode(), "attributes.agility"),
        (b"[" * 21 + b"]" * 21, "20 levels"),
        (b"[" * 100_000, "20 levels"),
        (b"", "empty"),
        (CLEAN.replace('"blade": 12', '"blade": 12,').encode(), "comma"),
        (f"// mine\n{CLEAN}".encode(), "line 1.*comment"),
        (f"```json\n{CLEAN}\n```".encode(), "line 1.*marks"),
        (b"[]", "curly brackets"),
        (like(MIKA, {"agility": 101}), "attributes.agility: this must be from 1 to 100"),
        (like(MIKA, {"agility": 6.5}), "attributes.agility: this must be a whole number"),
        (like(MIKA, {"agility": True}), "attributes.agility"),
        (like(MIKA, {"agility": "1.000"}), "attributes.agility"),
        (CLEAN.replace('"skills"', '"bag": {"gold": 1.000}, "skills"').encode(), "bag.gold: .*decimals or thousands"),
        (like(MIKA, bag={"gold": "1.200.000"}), "bag.gold: .*such as 1200000"),
        (like(MIKA, bag={"gold": "1,20"}), "bag.gold: this must be a whole number"),
        (CLEAN.replace('"blade": 12', '"blade": 1,200').encode(), "with no comma"),
        (like(MIKA, {"agilty": 5}), "attributes.agilty.*Did you mean agility"),
        (like(MIKA, skills={"touchy-stuf": 1}), "skills.touchy-stuf.*Touchy Stuff"),
        (like(MIKA, skills={"Swimming": 1}), "skills.Swimming.*looks like Swim"),
        (like(MIKA, skills={"luck": 1}), "skills.luck"),
        (like(MIKA, skills={"deceive": 1, "decieve": 2}), "given twice"),
        (like(MIKA, skills={"blade": -1}), "skills.blade"),
        (like(MIKA, skills={f"own {'x' * n}": 1 for n in range(21)}), "room for 20"),
        (like(MIKA, skils={}), "skils"),
        (like(MIKA, weapon="catana"), "weapon.*Katana"),
        (like(MIKA, armour={"name": "plastic half armour", "hp": 21}), "armour.hp"),
        (like(MIKA, game="dnd"), "game"),
        (like(MIKA, format=3), "newer"),
        (like(MIKA, name="x" * 61), "name"),
        (like(MIKA, name=["Mika"]), "name"),
        (like(ORRIN, {"mind": 21}), "attributes.mind"),
        (like(ORRIN, training={"mind": "a while"}), "training.mind"),
        (like(ORRIN, invented={"Smithing": ["mind"]}), "invented.Smithing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_names_the_field_or_the_line(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


def test_commas_may_mark_thousands():
    assert read(like(MIKA, bag={"gold": "1,200", "rice": "1,000,000"})).parts.bag == {"gold": 1200, "rice": 1_000_000}


def test_one_refusal_lists_each_mistake_on_a_line():
    document = like(MIKA, {"luck": 0}, name="", awards=[{"points": 1}, {}], skils={}, bag={"gold": "lots"}, away=3)
    with pytest.raises(InvalidFile) as refusal:
        read(document)
    places = [line.partition(": ")[0] for line in str(refusal.value).splitlines()]
    assert places == ["name", "skils", "attributes.luck", "awards[2].points", "bag.gold", "away"]


def test_very_many_mistakes_make_a_message_that_can_be_sent():
    with pytest.raises(InvalidFile, match="There are more") as refusal:
        read(like(MIKA, **{f"{'x' * 200}{number}": 1 for number in range(900)}))
    assert len(refusal.value.mistakes) == MOST_MISTAKES + 1
    assert len(str(refusal.value)) < 2000
