import pytest

from engine.characters.choosing import find_many
from engine.errors import Unclear
from tests.samples import MIKA, character

NAMES = ["Mika", "Bob", "Bob, the Bold", "Miko"]
CAST = [
    *(character(MIKA, id=n, name=name, active=n < 2) for n, name in enumerate(NAMES)),
    *(character(MIKA, id=10 + n, name=f"Rat {n}", owner_id=None) for n in (1, 2)),
]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("bob, mika", ["Bob", "Mika"]),
        ("Bob, the Bold", ["Bob, the Bold"]),
        ("mika，bob, the bold、bob,", ["Mika", "Bob, the Bold", "Bob"]),
        ("all rat, everyone, mika", ["Rat 1", "Rat 2", "Mika", "Bob"]),
    ],
)
def test_a_list_holds_names_bands_and_everyone_and_a_whole_name_wins(typed, names):
    assert [found.name for found in find_many(typed, CAST)] == names


def test_a_question_about_one_name_keeps_the_others():
    with pytest.raises(Unclear) as raised:
        find_many("bob, mik, rat 2", CAST)
    assert [found.name for found in find_many(raised.value.choices["Miko"], CAST)] == ["Bob", "Miko", "Rat 2"]
