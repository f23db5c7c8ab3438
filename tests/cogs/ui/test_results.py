import pytest

from cogs.ui.results import Shown, heading
from engine.dice.rolls import Redaction, Roll

PLAYERS = Roll(what="Will", game="anime")
NPCS = PLAYERS.but(veil=Redaction.NUMBERS)


@pytest.mark.parametrize(
    ("rolls", "title"),
    [
        ({"Mika": PLAYERS, "Ren": PLAYERS}, "Mika and Ren · Will"),
        ({"Ogre": NPCS, "Mika": PLAYERS, "Ren": PLAYERS}, "Ogre, Mika and Ren · Will"),
        ({"Rat 1": NPCS, "Rat 2": NPCS}, "2 NPCs · Will"),
        ({f"Adventurer {number}": PLAYERS for number in range(6)}, "6 characters · Will"),
    ],
)
def test_a_roll_for_several_is_titled_by_who_rolled(rolls, title):
    assert heading([Shown(name, roll) for name, roll in rolls.items()]) == title
