"""A made-up weapon's numbers go with the item."""

import pytest

from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("character equip", character="Mika", item="Sunblade", skill="blade", damage=30)
    await table.alex.use("character equip", item="unarmed")
    return table


async def can_wield(player):
    return "Equipped" in (await player.use("character equip", item="Sunblade")).text


async def test_the_taker_can_wield_it_and_the_giver_no_longer(table):
    await table.alex.use("bag give", item="sunblade", to="Ren")
    assert (await can_wield(table.alex), await can_wield(table.sam)) == (False, True)
    assert "30" in await table.sam.sheet()


async def test_undoing_the_gift_takes_the_numbers_back(table):
    await table.alex.tap(await table.alex.use("bag give", item="sunblade", to="Ren"), "Undo")
    assert (await can_wield(table.alex), await can_wield(table.sam)) == (True, False)


async def test_a_giver_who_has_another_keeps_the_numbers(table):
    await table.alex.use("bag add", item="Sunblade")
    await table.alex.use("bag give", item="1 sunblade", to="Ren")
    assert (await can_wield(table.alex), await can_wield(table.sam)) == (True, True)


async def test_it_can_be_taken_from_the_partys_bag(table):
    await table.alex.use("bag give", item="sunblade", to="Party")
    await table.sam.use("bag give", item="sunblade", to="Ren", character="Party")
    assert await can_wield(table.sam)


async def test_it_can_be_looted(table):
    await table.gm.use("npc add", name="Knight")
    await table.gm.use("character equip", character="Knight", item="Moonblade", skill="blade", damage=25)
    await table.gm.use("character equip", character="Knight", item="unarmed")
    await table.gm.use("bag give", item="everything", to="Ren", character="Knight")
    assert "Equipped" in (await table.sam.use("character equip", item="Moonblade")).text


async def test_an_item_with_no_numbers_is_refused_as_that(table):
    await table.sam.use("bag add", item="Sunblade")
    assert (await table.sam.use("character equip", item="Sunblade")).refused("has no numbers for it")
