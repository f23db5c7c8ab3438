"""Reading a spreadsheet of templates."""

import pytest

from engine.combat import npcs
from engine.errors import Refusal
from engine.files import bestiary
from engine.games.custom import load_game
from tests.samples import GAMES, HARBOUR

CLEAN = "name,Strength,HP,weapon,notes\nGoblin,25,6,dagger,\nOgré,90,1200,,Big; slow\n"


def read(text, game=GAMES["anime"]):
    data = text if isinstance(text, bytes) else text.encode()
    return bestiary.read(data, npcs.ready_made(1, game, None))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n") + ",,,,,,\n\n",
        "My monsters,,,,\n\n" + CLEAN,
        CLEAN.replace("name,Strength,HP", "NAME,str,hit_points"),
        CLEAN.replace("1200", '"1,200"').replace("25", "25.0").replace("90", "+90").replace(",,", ",-,"),
        CLEAN.replace("1200", "1\xa0200"),
        'sep=;\nname;Strength;HP;weapon;notes\nGoblin;25;6;dagger\nOgré;90;1200;none;"Big; slow"',
        "notes,weapon,HP,Strength,name\n,dagger,6,25,Goblin\nnotes,weapon,HP,Strength,name\nBig; slow,,1200,90,Ogré",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    found = [
        (npc.name, npc.numbers["Strength"], npc.numbers["Luck"], npc.sheet.hp, npc.sheet.weapon, npc.parts.notes)
        for npc in read(saved)
    ]
    assert found == [("Goblin", 25, 50, 6, "Dagger", ()), ("Ogré", 90, 50, 1200, "Unarmed", ("Big; slow",))]


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("", "no row of headings"),
        ("Goblin,25", "no row of headings"),
        ("name,HP\n", "no templates"),
        (CLEAN.encode("cp1252"), "Line 3 .*“CSV UTF-8”"),
        (b"PK\x03\x04 and so on", "Save it as"),
        ("name,Strenght\nGoblin,3", "Row 1: .* Did you mean Strength"),
        ("name,CR\nGoblin,3", "Row 1: .* no “CR”"),
        ("name,HP,Hit Points\nGoblin,3,3", "two columns are for Hit Points"),
        ("name,HP\n\nGoblin,2d6\nOgre,many", "Row 3, Hit Points: .* dice.\nRow 4, Hit Points: .*“many”"),
        ("name,HP\nGoblin,1.200", "decimals or thousands"),
        ("name,HP\nGoblin,1,200", "Row 2: “200” is in column 3"),
        ("name,Strength\nGoblin,101", "Row 2: Strength must be from 1 to 100"),
        ("name,HP\n,3", "Row 2: this row has no name"),
        ("name\nGoblin\ngoblin", "Row 3: an earlier row"),
        ("name,weapon\nGoblin,dager", "Row 2, weapon: .* Did you mean Dagger"),
        ('name,notes\nGoblin,"Small\nOgre,Big', "Row 2 has a stray quotation mark"),
        ("name\n" + "\n".join(f"Rat {number}" for number in range(101)), "over 100 templates"),
    ],
)
def test_a_mistake_is_named_by_its_row(saved, words):
    with pytest.raises(Refusal, match=words):
        read(saved)


def test_a_d6_skill_is_as_given_wherever_its_column_stands():
    [thief] = read("name,Stealth,Agility\nThief,5,6", GAMES["chaos"])
    assert (thief.numbers["Stealth"], thief.numbers["Agility"]) == (5, 6)


def test_in_a_custom_game_health_is_its_maximum_too_and_a_derived_number_can_be_given():
    [eel] = read("name,health,guard,muscle\nEel,40,9,-1", load_game(HARBOUR))
    assert "40/40" in eel.health(in_public=False)
    assert (eel.numbers["Guard"], eel.numbers["Muscle"]) == (9, -1)


def test_a_heading_that_starts_several_names_is_told_them_all():
    with pytest.raises(Refusal, match=r"“STR” could be .*Strength") as refusal:
        read("name,STR\nOgre,6", GAMES["chaos"])
    assert "Strike" in str(refusal.value)
