import pytest

from engine.errors import Refusal, Unclear
from engine.text.items import Item, read_items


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
        ('2 “salt, smelling”, "10 foot pole"', [Item("salt, smelling", 2), Item("10 foot pole")]),
    ],
)
def test_things_and_their_counts(typed, expected):
    assert read(typed) == read(", ".join(map(str, expected))) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("10 foot pole", [Item("foot pole", 10)]),
        *((each, [Item("gold", 5)]) for each in ("gold 5", "gold: 5", "gold +5", "gold (5)", "+5 gold")),
        ("200g", [Item("g", 200)]),
        ("50 gold and a rope", [Item("gold", 50), Item("rope", 1)]),
        ("5 gold 3 silver", [Item("gold", 5), Item("silver", 3)]),
    ],
)
def test_what_may_be_one_name_is_asked_about_unless_the_bag_knows(typed, meant):
    with pytest.raises(Unclear) as unclear:
        read(f"torch, {typed}")
    counted, whole = (read(each)[1:] for each in unclear.value.choices.values())
    assert (counted, len(whole), typed.endswith(whole[0].name)) == (meant, 1, True)
    assert read(typed, [typed]) == [Item(typed)]


@pytest.mark.parametrize(
    "typed", ["-5 gold", "0 gold", "1.5 gold", "1.000 gold", "1 000 gold", "2d6 gold", "2k gold", "200", ",", "a," * 21]
)
def test_what_is_no_count_is_refused(typed):
    with pytest.raises(Refusal):
        read(typed)
