"""A player's own skill is renamed while something still uses its old name."""

import pytest

from tests.cogs.table.test_importing_play import restore
from tests.samples import ORRIN


@pytest.fixture
async def table(table):
    await table.alex.bring(ORRIN)
    await table.alex.use("character skill", name="Hack", attributes="Strength, Endurance")
    return table


async def rename(table):
    return await table.alex.use("character skill", name="Hack", rename="Net")


async def test_what_was_added_under_the_new_name_follows_an_undo_and_a_redo(table):
    renamed = await rename(table)
    await table.gm.use("effect add", name="Deck", modifier=2, on="Net", character="orrin")
    await table.alex.use("dice", expression="1d6+net", save="Probe")
    undone = await table.alex.tap(renamed, "Undo")
    assert "Deck" in (await table.alex.use("check", skill="hack")).all_text
    assert "Hack" in (await table.alex.use("dice", expression="Probe")).text
    await table.alex.tap(undone, "Redo")
    assert "Deck" in (await table.alex.use("check", skill="net")).all_text
    assert "Net" in (await table.alex.use("dice", expression="Probe")).text


async def test_a_weapon_that_was_made_under_the_new_name_follows_an_undo(table):
    await table.gm.use("setup", game="hunger")
    await table.sam.use("newchar", name="Ida", quick=True)
    await table.gm.use("npc add", name="Thug")
    await table.sam.use("character skill", name="Hack", attributes="Wits")
    renamed = await table.sam.use("character skill", name="Hack", rename="Net")
    await table.gm.use("character equip", character="Ida", item="Drone", skill="Net", damage=3)
    await table.sam.tap(renamed, "Undo")
    assert "Ida attacks Thug" in (await table.gm.use("attack", character="ida", target="thug")).all_text


@pytest.mark.parametrize("meanwhile", ["nothing", "the name is used again", "the table is restored"])
async def test_a_secret_critical_raises_the_skill_that_was_rolled(table, meanwhile):
    table.dice.load(1, 1, 1)
    await table.gm.use("roll", skill="hack", character="orrin")
    await rename(table)
    if meanwhile == "the name is used again":
        await table.alex.use("character skill", name="Hack", attributes="Strength, Agility")
    if meanwhile == "the table is restored":
        await restore(table.gm)
    assert "+1 die in Net" in (await table.gm.use("reveal", roll="hack")).all_text


async def test_an_open_ask_rolls_the_renamed_skill(table):
    ask = await table.gm.use("ask", skill="hack 4", character="orrin")
    await rename(table)
    assert "Rolled" in (await table.alex.tap(ask, "Roll")).all_text


async def test_a_rename_and_its_undo_are_told_as_renames(table):
    renamed = await rename(table)
    assert "Orrin · Hack becomes Net" in renamed.text
    assert "Orrin · Net becomes Hack" in (await table.alex.tap(renamed, "Undo")).text
