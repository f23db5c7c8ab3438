import pytest

from tests.samples import FIGHTER, like


@pytest.fixture
async def duel(table):
    await table.alex.bring(FIGHTER)
    await table.sam.bring(like(FIGHTER, name="Ren", armour=None))
    return table


@pytest.fixture
async def brawl(duel):
    """Mika has the turn. Then come two rats, of 14 HP and with daggers, and Ren."""
    await duel.gm.use("npc add", name="Rat", count=2, weapon="dagger")
    duel.dice.load(90, 10, 50)
    await duel.gm.tap(await duel.gm.use("fight start", character="everyone, all rat"), "Next")
    return duel
