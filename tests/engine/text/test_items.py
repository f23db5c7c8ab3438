import pytest

from engine.errors import Refusal, Unclear
from engine.text.items import Item, Pile, Sharing, read_items

EACH, SPLIT = Sharing


def read(typed, known=()):
    return read_items(typed, lambda name: name in known)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("200 gold", [Item("gold", 200)]),
        (" rope ", [Item("rope")]),
        ("1,000 gold, 2x torch，arrow ×20", [Item("gold", 1000), Item("torch", 2), Item("arrow", 20)]),
        ("200gp; torch x3", [Item("gp", 200), Item("torch", 3)]),
        ("5 gold · a rope", [Item("gold", 5), Item("rope", 1)]),
        ('6" knife, 3 nails, 12" ruler', [Item('6" knife'), Item("nails", 3), Item('12" ruler')]),
        ("all of the gold", [Item("gold", is_all=True)]),
        ("allspice, 3rd key, box", [Item("allspice"), Item("3rd key"), Item("box")]),
        ("$20, 500¥, € 5, US$1,000", [Item("$", 20), Item("¥", 500), Item("€", 5), Item("US$", 1000)]),
        *((coins, [Item("gp", 10), Item("sp", 5)]) for coins in ("10gp 5sp", "10 gp 5 sp", "10gp5sp")),
        ("two torches, Three gems, one rope", [Item("torches", 2), Item("gems", 3), Item("rope", 1)]),
        ("a dozen eggs, 2 dozen nails, half a dozen pies", [Item("eggs", 12), Item("nails", 24), Item("pies", 6)]),
        ("twenty-five gold, two thousand three hundred and six gp", [Item("gold", 25), Item("gp", 2306)]),
        ("two-handed sword, tent, $20 bill", [Item("two-handed sword"), Item("tent"), Item("$20 bill")]),
        ("2d6 ryo, d4+1 potions", [Item("ryo", dice="2d6"), Item("potions", dice="d4+1")]),
        (
            "3d6 x 1,000gp, $2d6, gem x1d4",
            [Item("gp", dice="3d6 * 1000"), Item("$", dice="2d6"), Item("gem", dice="1d4")],
        ),
        ("Jade charm (+10 Will, once a day), rope", [Item("Jade charm (+10 Will, once a day)"), Item("rope")]),
        ("2 salves [heal 2 wounds and burns]", [Item("salves [heal 2 wounds and burns]", 2)]),
        ("50 gold each", [Item("gold", 50, sharing=EACH)]),
        ("300 gold, split evenly", [Item("gold", 300, sharing=SPLIT)]),
        ("10gp 5sp apiece", [Item("gp", 10, sharing=EACH), Item("sp", 5, sharing=EACH)]),
        (
            "9 gems, $6 split, rope (each)",
            [Item("gems", 9, sharing=SPLIT), Item("$", 6, sharing=SPLIT), Item("rope", sharing=EACH)],
        ),
        ('peach, "banana split"', [Item("peach"), Item("banana split")]),
        ("2 rubies (same pile) each", [Item("rubies", 2, pile=Pile.SAME, sharing=EACH)]),
        ('2 “salt, smelling”, "10 foot pole"', [Item("salt, smelling", 2), Item("10 foot pole")]),
    ],
)
def test_things_and_their_counts(typed, expected):
    assert read(typed) == read(", ".join(map(str, expected))) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10 foot pole", [Item("foot pole", 10)]),
        *((typed, [Item("gold", 5)]) for typed in ("gold 5", "gold: 5", "gold +5", "gold (5)", "+5 gold")),
        ("two handed swords", [Item("handed swords", 2)]),
        ("One Ring", [Item("Ring", 1)]),
        ("six shooter", [Item("shooter", 6)]),
        ("+$5", [Item("$", 5)]),
        ("10 gems 5sp", [Item("gems", 10), Item("sp", 5)]),
        ("200g", [Item("g", 200)]),
        ("50 gold and a rope", [Item("gold", 50), Item("rope", 1)]),
        ("5 gold 3 silver", [Item("gold", 5), Item("silver", 3)]),
    ],
)
def test_what_may_be_one_name_is_asked_about_unless_the_bag_knows(typed, meant):
    with pytest.raises(Unclear) as unclear:
        read(f"torch, {typed}")
    counted, whole = (read(typed)[1:] for typed in unclear.value.choices.values())
    assert (counted, len(whole), typed.endswith(whole[0].name)) == (meant, 1, True)
    assert read(typed, [typed]) == [Item(typed)]


@pytest.mark.parametrize(
    "typed",
    [
        "-5 gold",
        "0 gold",
        "1.5 gold",
        "1.000 gold",
        "1 000 gold",
        "2d6",
        "$1.50",
        "-$5",
        "$2k",
        "$2 million",
        "$0",
        "2k gold",
        "200",
        ",",
        "a," * 21,
    ],
)
def test_what_is_no_count_is_refused(typed):
    with pytest.raises(Refusal):
        read(typed)
