"""What belongs to no character has a blank sheet of the table's game, and must work whichever that is."""

import pytest

from engine.games import STARTERS


@pytest.mark.parametrize("game", ["anime", "chaos", *STARTERS])
@pytest.mark.slow
async def test_the_partys_bag_and_clocks_work_in_every_game(table, game):
    gm, alex = table.gm, table.alex
    await gm.use("setup", game=game)
    await alex.use("newchar", name="Ivo", quick=True)
    await gm.use("bag add", item="9 gold", character="party")
    await alex.use("bag give", item="4 gold", to="ivo", character="party")
    await alex.use("bag give", item="1 gold", to="party")
    await gm.use("bag drop", item="2 gold", character="party")
    assert "Undone" in (await gm.use("undo")).all_text
    await gm.tap(await gm.use("clock", name="Alarm", size=6), "+ (GM)")
    assert "Alarm" in (await alex.use("party")).text
    assert "Alarm" in (await alex.use("log")).text
    assert "gold" in (await (await alex.use("log", recap=True)).file())[1].decode()
    assert b"Alarm" in (await (await gm.use("table export")).file())[1]
    await gm.use("setup", game="anime")
    assert "gold ×6" in (await alex.use("bag show", character="party")).text


async def test_the_partys_bag_outlives_the_game_that_it_was_made_under(table):
    gm, starter = table.gm, next(iter(STARTERS))
    await gm.use("setup", game=starter)
    await gm.use("bag add", item="9 gold", character="party")
    await gm.use("setup", game="chaos")
    assert (await (await gm.use("game remove", game=starter)).file())[0] == f"{starter}.toml"
    await gm.use("bag drop", item="2 gold", character="party")
    exported = await (await gm.use("table export")).file()
    await gm.tap(await gm.use("table erase"), "Erase")
    await gm.use("table import", file=exported)
    assert "gold ×7" in (await gm.use("bag show", character="party")).text
