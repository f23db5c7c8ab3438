"""Tables as people paste and save them."""

import pytest

from engine.errors import Refusal
from engine.random_tables.parsing import parse_table
from engine.random_tables.ranges import WhichDice
from engine.random_tables.rows import Rows
from engine.text.spreadsheets import read_text

TEXTS = ("A pedlar", "Wolves, hungry", "A shrine")
RANGED = Rows(texts=TEXTS, roll="1d100", highs=(5, 95, 100))
NUMBERED = Rows(texts=TEXTS, roll="1d3", highs=(1, 2, 3))
PLAIN = Rows(texts=TEXTS)


def parsed(text, is_deck=False, **options):
    return parse_table(text, "Road", is_deck, **options)


@pytest.mark.parametrize(
    "text",
    [
        "1-5 A pedlar\n6-95 Wolves, hungry\n96-100 A shrine",
        "01–05 A pedlar\r\n06–95 Wolves, hungry\r\n96–00 A shrine\r\n",
        "01—05\u00a0A pedlar\r06 − 95 Wolves, hungry\r96‑00 A shrine",
        "1 to 5: A pedlar\n6 to 95: Wolves, hungry\n96 to 100: A shrine",
        "1-5 - A pedlar\n6-95 – Wolves, hungry\n96-100 — A shrine",
        "(1-5) A pedlar\n(6-95) Wolves, hungry\n(96-100) A shrine",
        "On the road\n\nd100 Encounter\n01–05 A pedlar\n06–95 Wolves,\nhungry\n96–00 A shrine",
        "d% Encounter\n01–05 A pedlar\n06–95 Wolves, hungry\nd% Encounter\n96–00 A shrine",
        "D100\n5 or less A pedlar\n6-95 Wolves, hungry\n96+ A shrine",
        "d100\n01–05\nA pedlar\n06–95\nWolves, hungry\n96–00\nA shrine",
        "d100\tEncounter\n01–05\tA pedlar\n06–95\tWolves, hungry\n96–00\tA shrine",
        "1-5\t\tA pedlar\n6-95\tWolves, hungry\n96-100\tA shrine",
        "## Road\n| d100 | Who |\n|:--:|---|\n| **01–05** | A pedlar |\n|06–95|Wolves, hungry|\n|96–00|A shrine|",
        "```\n1-5 | A pedlar\n6-95 | Wolves, hungry\n96-00 | A shrine\n```",
        "- **1-5** A pedlar\n- **6-95** Wolves, hungry\n- **96-100** A shrine",
        "96-00 A shrine\n06-95 Wolves, hungry\n01-05 A pedlar",
        '1-5,A pedlar\n6-95,"Wolves, hungry"\n96-100,A shrine',
        "1-5, A pedlar\n6-95, Wolves, hungry\n96-100, A shrine",
    ],
)
def test_ranges_read_the_same_however_they_are_pasted(text):
    assert parsed(text).rows == RANGED


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('Roll,Result\n1-5,A pedlar\n6-95,"Wolves, hungry"\n96-100,A shrine\n', RANGED),
        ("sep=;\nW100;Ergebnis\n1-5;A pedlar\n6-95;Wolves, hungry\n96-100;A shrine\n;\n;\n", RANGED),
        ('"1-5","A pedlar"\n"6-95","Wolves,\nhungry"\n"96-100","A shrine"', RANGED),
        (',Road,,\n,,,\n,\'1-5,A pedlar,\n,"=""6-95""","Wolves, hungry",\n,96-100,A shrine,', RANGED),
        ('From,To,Who\n1,5,A pedlar\n6,95,"Wolves, hungry"\n96,100,A shrine', RANGED),
        ('Who,d100\nA pedlar,1-5\n"Wolves, hungry",6-95\nA shrine,96-100', RANGED),
        ('1E+00,A pedlar\n2.00E+00,"Wolves, hungry"\n3.00,A shrine', NUMBERED),
        ("1,00E+00;A pedlar\n2,00E+00;Wolves, hungry\n3,00E+00;A shrine", NUMBERED),
        ("1e+00\tA pedlar\n2e+00\tWolves, hungry\n3e+00\tA shrine", NUMBERED),
        ("1E+00 A pedlar\n2E+00 Wolves, hungry\n3E+00 A shrine", NUMBERED),
        ('1.0,A pedlar\n2.0,"Wolves, hungry"\n3.0,A shrine', NUMBERED),
        ('Result\nA pedlar\n"Wolves, hungry"\nA shrine', PLAIN),
        ("A pedlar\nWolves, hungry\nA shrine", PLAIN),
        ('A pedlar,,\n"Wolves, hungry",,\nA shrine,,', PLAIN),
        ("Monster,HP\nRat,2\nOgre,30", Rows(texts=("Rat · 2", "Ogre · 30"))),
        ("Name,Age\nA,1\n   \nB,2\nC,3\nD,4", Rows(texts=("A · 1", "B · 2", "C · 3", "D · 4"))),
        ('```csv\n１,A pedlar\n２,"Wolves, hungry"\n３,A shrine\n```', NUMBERED),
        ("Price,Item,Roll\n2,Rope,1\n9,Lamp,2", Rows(texts=("2 · Rope", "9 · Lamp"), roll="1d2", highs=(1, 2))),
        ("Name,Value\nRope,2\nLamp,5", Rows(texts=("Rope · 2", "Lamp · 5"))),
        ('"Halt!" he says\nA pedlar', Rows(texts=('"Halt!" he says', "A pedlar"))),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_spreadsheets_file_reads_as_a_clean_one(text, rows, encoding):
    assert parsed(read_text(text.encode(encoding)), is_spreadsheet=True).rows == rows


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("A pedlar\nWolves, hungry\nA shrine", PLAIN),
        ("\n  A pedlar \n\nWolves,  hungry\n\nA shrine\n\n", PLAIN),
        ("Road\nA pedlar\nWolves, hungry\nA shrine", PLAIN),
        ("You meet:\nA pedlar\nWolves, hungry\nA shrine", PLAIN),
        ("Travellers\n\nA pedlar\nWolves, hungry\nA shrine", PLAIN),
        ("Travellers\n----------\nA pedlar\nWolves, hungry\nA shrine", PLAIN),
        ("Travellers\n• A pedlar\n• Wolves,\nhungry\n•A shrine", PLAIN),
        ("# Travellers\n* A pedlar\n* Wolves, hungry\n* A shrine", PLAIN),
        ("| Travellers |\n|---|\n| A pedlar |\n| Wolves, hungry |\n| A shrine |", PLAIN),
        ("d3 Travellers\nA pedlar\nWolves, hungry\nA shrine", NUMBERED),
        ("1. A pedlar\n2. Wolves, hungry\n3. A shrine", NUMBERED),
        ("1) A pedlar\n2)Wolves, hungry\n3) A shrine", NUMBERED),
        ("Travellers\n1 A pedlar\n2 Wolves,\n  hungry\n3 A shrine", NUMBERED),
    ],
)
def test_lists_read_the_same_however_they_are_typed(text, rows):
    assert parsed(text).rows == rows


@pytest.mark.parametrize(
    "texts",
    [
        ("3 wolves", "A pedlar", "A shrine"),
        ("A pedlar", "2-8 orcs", "1,000 gold"),
        ("d6 goblins", "2d4 rats", "A shrine"),
        ("Rain, then sun", "Fog, then rain"),
        ('"Run," she says', '"Hide"'),
        ("10 gold",),
    ],
)
def test_numbers_dice_commas_and_quotes_in_a_row_stay(texts):
    assert parsed("\n".join(texts)).rows == Rows(texts=texts)


@pytest.mark.parametrize(
    ("text", "roll", "highs"),
    [
        ("2-6 a\n7-9 b\n10-12 c", "2d6", (6, 9, 12)),
        ("3-10 a\n11-18 b", "3d6", (10, 18)),
        ("2d6 Result\n6 or less a\n7-9 b\n10+ c", "2d6", (6, 9, 12)),
        ("Roll d12 + d8\n2-10 a\n11-20 b", "1d12 + 1d8", (10, 20)),
        ("11-36 a\n41-66 b", "1d66", (36, 66)),
        ("00-49 a\n50-99 b", "1d100 − 1", (49, 99)),
        ("d100\n00-49 a\n50-99 b", "1d100 − 1", (49, 99)),
        ("01-99 a\n00 b", "1d100", (99, 100)),
        ("1-8 a\n9-0 b", "1d10", (8, 10)),
        ("1 - 2d6 wolves\n2 - 1,000 gold", "1d2", (1, 2)),
    ],
)
def test_the_dice_come_from_the_heading_or_the_numbers(text, roll, highs):
    rows = parsed(text).rows
    assert (rows.roll, rows.highs) == (roll, highs)


def test_dice_that_cannot_be_inferred_are_asked_for():
    with pytest.raises(WhichDice) as question:
        parsed("2-10 a\n11-20 b")
    assert question.value.choices == ["2d10", "1d19+1"]
    assert [parsed("2-10 a\n11-20 b", roll=roll).rows.highs for roll in question.value.choices] == [(10, 20)] * 2


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Ace of Cups\n2 of Cups\n3 of Cups", ("Ace of Cups", "2 of Cups", "3 of Cups")),
        ("1 of Cups\n2 of Cups", ("1 of Cups", "2 of Cups")),
        ("0 The Fool\n1 The Magician", ("The Fool", "The Magician")),
        ("7 Swords\n8 Swords", ("7 Swords", "8 Swords")),
        ("1-2 Blank\n3 Crown", ("Blank", "Blank", "Crown")),
    ],
)
def test_a_deck_has_a_card_for_each_row_or_number(text, cards):
    assert parsed(text, is_deck=True).rows == Rows(texts=cards)


def test_every_choice_is_reported():
    table = parsed("Travellers\n1 A pedlar with a cart of pots, on the way to\nYork\n2 A half-\nelf")
    assert table.rows.texts == ("A pedlar with a cart of pots, on the way to York", "A half-elf")
    assert (table.headings, table.joined) == (["Travellers"], [3, 5])
    assert parsed("3 wolves\nA pedlar").kept_numbers


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "I found no rows"),
        ("d20 Encounter", "I found no rows"),
        ("Roll\tItem\n#N/A\tRope\n2\tLamp\n3\tMap", "Row 2 has no number"),
        ("1-3 a\n5-6 b", "Row 2 leaves a gap after row 1: no row has 4"),
        ("d6\n\n1-3 a\n3-6 b", "Row 4 overlaps row 3: both have 3"),
        ("1-3 a\n6-4 b", "Row 2 runs backwards"),
        ("d8\n1-3 a\n4-6 b", "Row 3 is the highest, and no row has 7 to 8"),
        ("d6\n2-3 a\n4-6 b", "Row 2 is the lowest, and no row has 1"),
        ("d6\n1-6 a\n7 b", "Row 3 can never come up on 1d6"),
        ("d6\n1-3 a\n4-8 b", "Row 3 has 8, but 1d6 gives 1 to 6"),
        ("d6\nRain\nFog", "Row 1 names 1d6, which needs 6 rows, and I found 2"),
        ("1. Rain\nFog\n2. Sun", "Row 2 has no number"),
        ("1. Rain\n2. Sun\n47", "Row 3: It has no text"),
        ("10 gold\n50 gold", "If the numbers are part of the text"),
        ("1 You find a chest that is filled with\n20 gold pieces\n2 Rain\n3 Fog", "Row 2 leaves a gap"),
        ("A pedlar with a cart of pots, who is on\nhis way home\nFog", "Row 2 may be the rest of the row above"),
        ("1 Rain 4 Hail\n2 Fog 5 Snow\n3 Sun 6 Wind", "Row 1 seems to hold row 4 too"),
        ("1\tRain\t3\tHail\n2\tFog\t4\tSnow", "Row 1 seems to hold row 3 too"),
        ("Result\tWeight\nRain\t3\nFog\t1", "Row 1 names a column of weights"),
        ("Rain\n{2d4 wolves", "Row 2: It has a { with no partner"),
        ("Rain\n{2d4+} wolves", "Row 2: I can't roll"),
        ("x" * 1001, "Row 1: A row can have at most 1,000 characters"),
        ("- a\n- b\n" + "more\n" * 9000, "goes on from a row that has over 1,000 characters"),
        ("a|" * 60 + "\nb|c", "at most 50 columns"),
        ("x" * 7000, "Row 1 is too long"),
        ("x\n" * 1001, "at most 1,000 rows"),
        (f"{'x' * 900}\n" * 300, "250,000 characters in all"),
        ("{1d4}" * 21, "at most 20 pairs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_by_its_row(text, words):
    with pytest.raises(Refusal) as refusal:
        parsed(text)
    assert words in str(refusal.value)


@pytest.mark.parametrize("date", ["3-Feb", "02-Mar", "Feb-03", "2/3/2027", "2027-02-03", "02.03.2027", "02. Mrz"])
@pytest.mark.parametrize(("delimiter", "is_spreadsheet"), [(",", True), (";", True), ("\t", False), (",", False)])
def test_a_range_that_became_a_date_is_named(date, delimiter, is_spreadsheet):
    with pytest.raises(Refusal, match=f"Row 2 starts with “{date}”, which is what a spreadsheet makes of a range"):
        parsed(f"1,Rain\n{date},Fog\n4,Sun".replace(",", delimiter), is_spreadsheet=is_spreadsheet)
