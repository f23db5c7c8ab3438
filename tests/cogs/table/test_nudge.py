"""Pinging the players whom a channel is waiting on."""

import pytest

from cogs.ui.gate import ExpiringCache
from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def test_a_nudge_pings_those_who_have_not_rolled_and_not_twice_running(table):
    ask = await table.gm.use("ask", skill="wit")
    await table.alex.tap(ask, "Roll")
    assert (await table.alex.tap(ask, "Nudge")).refused("Only this table's GMs")
    assert (await table.gm.tap(ask, "Nudge")).text == f"<@{table.sam.id}> Still waiting:\nA roll · Ren"
    assert table.pinged() == [table.sam.id]
    party = await table.gm.use("party")
    assert (await table.gm.tap(party, "Nudge")).refused("once in 5 minutes")

    table.env.bot.recent_nudges = ExpiringCache(300)
    assert not (await table.gm.tap(party, "Nudge")).private
    await table.sam.tap(ask, "Roll")
    assert "Nudge (GM)" not in ask.labels
    assert (await table.gm.tap(party, "Nudge")).refused("Nothing in this channel")


async def test_a_nudge_covers_an_attack_and_names_no_npc(table):
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("attack", character="ogre", target="mika")
    await table.gm.use("character rename", character="ogre", name="Zyzzyva")
    assert "Nudge" not in (await table.alex.use("party")).labels
    nudge = await table.gm.tap(await table.gm.use("party"), "Nudge")
    assert ("An attack to answer" in nudge.text, "Zyzzyva" in nudge.text) == (True, False)
    assert table.pinged() == [table.alex.id]


async def test_a_nudge_neither_adds_anyone_to_a_private_thread_nor_tells_the_channel_of_it(table):
    thread = table.thread(private=True)
    aside = table.gm.at(thread)
    ask = await aside.use("ask", skill="wit")
    assert "Nudge" not in (await table.gm.use("party")).labels
    assert (await aside.tap(ask, "Nudge")).refused("would add them")
    table.env.backend.add_thread_member(thread.id, table.sam.id)
    await aside.tap(await aside.use("party"), "Nudge")
    assert table.pinged() == [table.sam.id]
