"""One player's skill has the name that another's had before it was renamed."""

import pytest

from tests.samples import ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(ORRIN)
    await table.sam.bring(like(ORRIN, name="Dorn"))
    await table.alex.use("character skill", name="Fast Talk", attributes="Mind, Awareness")
    await table.alex.use("character skill", name="Fast Talk", rename="Patter")
    await table.sam.use("character skill", name="Fast Talk", attributes="Strength, Endurance")
    return table


@pytest.mark.parametrize("skill", ["Patter", "Fast Talk"])
async def test_either_can_be_tried_by_anyone_under_its_own_name(table, skill):
    kim = table.person("Kim")
    await kim.bring(like(ORRIN, name="Ila"))
    for player in (table.sam, kim):
        assert f" · {skill} · " in (await player.use("check", skill=skill)).text


@pytest.mark.parametrize("skill", ["Patter", "Fast Talk"])
async def test_either_can_be_asked_of_everyone(table, skill):
    asked = (await table.gm.use("ask", skill=skill)).text
    assert (f"Everyone roll {skill}" in asked, "left out" in asked) == (True, False)
