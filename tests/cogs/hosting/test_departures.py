import logging

import pytest

from cogs.hosting import departures
from storage.maintenance.retention import DAY
from tests.samples import MIKA


def be_on_no_server(table, monkeypatch):
    monkeypatch.setattr(table.env.bot, "get_guild", lambda _: None)
    monkeypatch.setattr(type(table.env.bot), "guilds", [])


async def days_pass(table, days):
    await table.env.advance_time(days * DAY)
    return len(await table.rows("SELECT id FROM characters"))


async def test_a_server_that_removes_the_bot_is_erased_after_30_days(table, caplog):
    caplog.set_level(logging.INFO)
    await table.alex.bring(MIKA)
    await table.elsewhere(table.alex).bring(MIKA)
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    assert await days_pass(table, 29) == 2
    assert await days_pass(table, 2) == 1
    assert f"Erased server {table.guild.id}" in caplog.text


async def test_an_outage_or_another_processs_server_is_no_removal(table, monkeypatch):
    await table.alex.bring(MIKA)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.env.settle()
    assert await days_pass(table, 32) == 1

    bot = table.env.bot
    async with bot.store.database.write() as connection:
        rows = ", ".join(f"({shard << 22}, true, {bot.application_id})" for shard in (2, 3))
        await connection.exec_driver_sql(f"INSERT INTO servers (id, has_bot, application_id) VALUES {rows}")
    monkeypatch.setattr(bot, "shard_count", 2)
    await departures.sweep(bot)
    assert await table.rows("SELECT id FROM servers WHERE removed_at IS NOT NULL") == [(2 << 22,)]


async def test_coming_back_in_time_keeps_everything(table):
    await table.alex.bring(MIKA)
    await departures.note(table.env.bot, table.guild.id, removed=True)
    assert await days_pass(table, 32) == 1


@pytest.mark.parametrize("was_removed", [False, True])
async def test_a_server_with_only_the_commands_installed_is_kept(table, monkeypatch, was_removed):
    await days_pass(table, 1)
    be_on_no_server(table, monkeypatch)
    player = table.alex if was_removed else table.elsewhere(table.alex)
    await days_pass(table, 1)
    await player.bring(MIKA)
    assert await days_pass(table, 32) == 1


async def test_another_applications_token_erases_nothing(table, monkeypatch):
    await table.alex.bring(MIKA)
    await days_pass(table, 1)
    monkeypatch.setattr(table.env.bot._connection, "application_id", 999)
    be_on_no_server(table, monkeypatch)
    assert await days_pass(table, 32) == 1


async def test_a_server_that_joins_plays_and_leaves_unnoticed_between_two_sweeps_is_erased(table, monkeypatch):
    await table.env.bot.on_guild_join(table.guild)  # a simulated server arrives as if back from an outage
    await table.alex.bring(MIKA)
    be_on_no_server(table, monkeypatch)
    assert await days_pass(table, 32) == 0
