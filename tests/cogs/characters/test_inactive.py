"""Lists leave an inactive character's sheet unread, so whatever picks one must then read it."""

import pytest

from tests.samples import FIGHTER, MIKA, like


@pytest.mark.parametrize(
    ("command", "options", "expected"),
    [
        ("sheet", {"character": "Mika"}, "Agility"),
        ("character list", {}, "HP"),
        ("check", {"skill": "wit", "character": "Ren", "against": "Mika"}, "Mika"),
        ("check", {"skill": "wit", "character": "Ren", "helping": "Mika"}, "Mika"),
        ("heal", {"character": "Mika", "amount": "1"}, "→"),
        ("bag add", {"character": "Mika", "item": "rope"}, "rope"),
        ("bag give", {"character": "Ren", "item": "2 gold", "to": "Mika"}, "gives"),
        ("npc add", {"name": "Twin", "like": "Mika"}, "Twin"),
        ("fight remove", {"character": "Mika"}, "Mika"),
    ],
)
async def test_a_gm_can_name_one(table, command, options, expected):
    await table.alex.bring(FIGHTER)
    await table.alex.bring(like(MIKA, name="Ren", bag={"gold": 5}))
    await table.gm.use("damage", character="Mika", amount="2", direct=True)
    await table.gm.use("fight start", character="Mika, Ren")
    assert expected in (await table.gm.use(command, **options)).all_text
