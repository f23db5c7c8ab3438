import pytest

from cogs import departures
from storage.maintenance.retention import DAY
from tests.samples import MIKA


async def days_pass(table, days):
    await table.env.advance_time(days * DAY)
    return len(await table.rows("SELECT id FROM characters"))


async def test_a_server_that_removes_the_bot_is_erased_after_30_days(table):
    await table.alex.bring(MIKA)
    await table.elsewhere(table.alex).bring(MIKA)
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    assert await days_pass(table, 29) == 2
    assert await days_pass(table, 2) == 1


async def test_an_outage_or_another_processs_server_is_no_removal(table, monkeypatch):
    await table.alex.bring(MIKA)
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.env.settle()
    assert await days_pass(table, 32) == 1

    bot = table.env.bot
    async with bot.store.database.write() as connection:
        await connection.exec_driver_sql(
            f"INSERT INTO servers (id, has_bot) VALUES ({2 << 22}, true), ({3 << 22}, true)"
        )
    monkeypatch.setattr(bot, "shard_count", 2)
    await departures.sweep(bot)
    assert await table.rows("SELECT id FROM servers WHERE removed_at IS NOT NULL") == [(2 << 22,)]


async def test_coming_back_in_time_keeps_everything(table):
    await table.alex.bring(MIKA)
    await departures.note(table.env.bot, table.guild.id, removed=True)
    assert await days_pass(table, 32) == 1


@pytest.mark.parametrize("was_removed", [False, True])
async def test_a_server_with_only_the_commands_installed_is_kept(table, monkeypatch, was_removed):
    monkeypatch.setattr(table.env.bot, "get_guild", lambda _: None)
    player = table.alex if was_removed else table.elsewhere(table.alex)
    await days_pass(table, 1)
    await player.bring(MIKA)
    assert await days_pass(table, 32) == 1
