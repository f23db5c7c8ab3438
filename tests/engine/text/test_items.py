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
        ("all of the gold", [Item("gold", is_all=True)]),
        ("allspice, 3rd key, box", [Item("allspice"), Item("3rd key"), Item("box")]),
        ('2 “salt, smelling”, "10 foot pole"', [Item("salt, smelling", 2), Item("10 foot pole")]),
    ],
)
def test_things_and_their_counts(typed, expected):
    assert read(typed) == read(", ".join(map(str, expected))) == expected


def test_a_measure_may_be_a_count_or_a_name_unless_the_bag_knows():
    with pytest.raises(Unclear) as unclear:
        read("torch, 10 foot pole")
    assert [read(each)[1] for each in unclear.value.choices.values()] == [
        Item("10 foot pole", 1),
        Item("foot pole", 10),
    ]
    assert read("10 foot pole", ["10 foot pole"]) == [Item("10 foot pole")]


@pytest.mark.parametrize(
    "typed", ["-5 gold", "0 gold", "1.5 gold", "1.000 gold", "1 000 gold", "2d6 gold", "2k gold", "200", ",", "a," * 21]
)
def test_what_is_no_count_is_refused(typed):
    with pytest.raises(Refusal):
        read(typed)
