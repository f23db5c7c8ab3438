import asyncio
import re
import sqlite3
import sys
from contextlib import closing

import pytest

from benchmarks.crashes import crash
from benchmarks.players import GUILDS
from benchmarks.process import running
from tests.process.conftest import GUILD, PLAYERS, ask, count, seat_players, tap, until

CHECKS = "actions WHERE kind = 'check'"


async def test_kill_9_loses_nothing_that_was_confirmed(database_url, tmp_path):
    confirmed, cut_off = await crash(database_url, tmp_path, kills=3)
    assert confirmed.total() > 0
    assert cut_off > 0


async def test_trouble_with_discord(discord, tmp_path, database_url):
    async with running(discord, tmp_path, DATABASE_URL=await seat_players(database_url)) as bot:
        for status in (429, 500):
            discord.failures.append(status)
            assert "Rolled" in (await ask(discord, "check", skill="wit")).text

        twice = await discord.send("check", {"skill": "wit"}, GUILD, PLAYERS[0])
        await discord.shards[0].dispatch("INTERACTION_CREATE", twice.payload)
        await twice.answer()

        dropped = discord.shards[0].socket
        await dropped.close(code=4000)
        await until(lambda: discord.shards[0].socket is not dropped)
        assert "Rolled" in (await ask(discord, "check", skill="wit")).text
    # The dice are real, and a natural 1 is followed by a second message, which offers XP.
    assert (twice.text.count("Rolled"), await count(database_url, CHECKS)) == (1, 4)
    assert discord.repeated_answers == 0
    assert "Unexpected error" not in bot.log


async def test_an_interaction_delivered_again_after_a_restart_counts_once(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path):
        blow = await ask(discord, "damage", 1, character="Mika 1", amount="5", direct=True)
    async with running(discord, tmp_path):
        blow.finished.clear()
        blow.acknowledged, blow.sent_at = False, float("inf")
        await discord.shards[0].dispatch("INTERACTION_CREATE", blow.payload)
        assert "counted once" in (await blow.answer()).text
        assert "HP 999995/" in (await ask(discord, "sheet")).text


async def test_simultaneous_taps_and_hits_all_count_and_the_card_ends_up_showing_them(discord, tmp_path, database_url):
    async with running(discord, tmp_path, DATABASE_URL=await seat_players(database_url)):
        asked = await ask(discord, "ask", 1, skill="wit")
        roll = asked.messages[0]["components"][0]["components"][0]["custom_id"]
        taps = [await discord.tap(roll, GUILD, player) for player in PLAYERS * 2]
        await asyncio.gather(*(tap.answer() for tap in taps))
        await until(lambda: str(discord.messages[asked.original_id]).count("Rolled") == 5)
        assert await count(database_url, CHECKS) == 5

        await asyncio.gather(
            *(ask(discord, "damage", 1, character="Mika 1", amount="1", direct=True) for _ in range(20))
        )
        assert "HP 999980/" in (await ask(discord, "sheet")).text


async def test_gifts_at_once_make_and_lose_nothing(discord, tmp_path, database_url):
    async with running(discord, tmp_path, DATABASE_URL=await seat_players(database_url)):
        await ask(discord, "bag add", 1, item="100 gold", character="party")
        gifts = (
            ask(discord, "bag give", n, item="7 gold", to=f"Mika {n % 2 + 1}", character="party") for n in PLAYERS * 4
        )
        answers = [exchange.text for exchange in await asyncio.gather(*gifts)]
        assert sum("Handed over" in exchange for exchange in answers) == 14
        bags = [(await ask(discord, "bag show", 1, character=holder)).text for holder in ("party", "Mika 1", "Mika 2")]
        assert sum(map(int, re.findall(r"gold ×(\d+)", "".join(bags)))) == 100


async def test_a_slow_or_locked_database(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path) as bot:
        with closing(sqlite3.connect(tmp_path / "tablehand.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            public = await discord.send("check", {"skill": "wit"}, GUILD, PLAYERS[0])
            hidden = await discord.send("roll", {"skill": "wit", "note": "zyzzyva"}, GUILD, 1, admin=True)
            assert "Agility" in (await ask(discord, "sheet")).text
            await asyncio.sleep(3.2)
            other.rollback()
            for exchange, private in ((public, False), (hidden, True)):
                assert "Rolled" in (await exchange.answer()).text
                assert (exchange.deferred, exchange.private) == (True, private)

            other.execute("BEGIN IMMEDIATE")
            assert "Nothing was saved" in (await ask(discord, "roll", 1, skill="wit", note="zyzzyva")).text
        assert "Rolled" in (await ask(discord, "check", skill="wit")).text
    assert await count(sqlite_url, CHECKS) == 3
    assert "database is locked" in bot.log
    assert "zyzzyva" not in bot.log


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process with prlimit")
async def test_a_full_disk(discord, tmp_path, sqlite_url):
    import resource

    await seat_players(sqlite_url)
    async with running(discord, tmp_path) as bot:
        await ask(discord, "check", skill="wit")
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        assert "Nothing was saved" in (await ask(discord, "damage", 1, character="everyone", amount="9")).text
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert "Rolled" in (await ask(discord, "check", skill="wit")).text
        assert "HP 1000000/" in (await ask(discord, "sheet")).text


async def test_one_flooder_is_slowed_by_default_and_other_tables_are_not(discord, tmp_path):
    async with running(discord, tmp_path, COMMANDS_PER_MINUTE=""):
        flood = [await discord.send("dice", {"expression": "d6"}, GUILD, PLAYERS[0]) for _ in range(200)]
        assert "Total" in (await ask(discord, "dice", 7, GUILDS[1], expression="d6")).text
        answers = [(await exchange.answer()).text for exchange in flood]
    assert (sum("Total" in exchange for exchange in answers), sum("Slow down" in exchange for exchange in answers)) == (
        120,
        80,
    )


async def test_a_dropped_gateway_then_a_503_then_a_close_before_hello(discord, tmp_path):
    async with running(discord, tmp_path) as bot:
        discord.mishaps.extend(["unavailable", "no hello"])
        dropped = discord.shards[0].socket
        await dropped.close(code=4000)
        await until(lambda: discord.shards[0].socket is not dropped or bot.process.returncode is not None)
        assert (bot.process.returncode, list(discord.mishaps)) == (None, []), bot.log
        assert "Total" in (await ask(discord, "dice", expression="d6")).text


async def test_forgetting_during_a_slow_backup_holds_nobody_up_and_is_scrubbed_once_that_ends(
    discord, tmp_path, sqlite_url
):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path):
        await ask(discord, "dice", expression="d6 zyzzyva")
        await ask(discord, "privacy forget")
        with closing(sqlite3.connect(tmp_path / "tablehand.db")) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT * FROM servers").fetchall()
            forgetting, others = asyncio.create_task(tap(discord, "Erase", PLAYERS[0])), []
            while not forgetting.done() or len(others) < 20:
                others.append(await ask(discord, "dice", 7, GUILDS[1], expression="d6"))
            assert not any(exchange.deferred for exchange in [*others, await forgetting])
        await until(lambda: not any(b"zyzzyva" in path.read_bytes() for path in tmp_path.glob("tablehand.db*")))


async def test_a_file_that_takes_over_3_seconds_to_upload_arrives(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path):
        discord.uplink = (await ask(discord, "table export", 1)).uploaded / 3.5
        export = await (await discord.send("table export", {}, GUILD, 1, admin=True)).answer(patience=20)
    assert (export.deferred, export.private) == (True, True)
    assert export.messages[0]["attachments"]


async def test_a_stop_during_an_export_says_to_try_again(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    discord.uplink = 1
    async with running(discord, tmp_path) as bot:
        export = await discord.send("table export", {}, GUILD, 1, admin=True)
        await until(discord.uploading.is_set)
        bot.process.terminate()
        assert await bot.exit_status() == 0
    assert "Try that again" in export.text
    assert "Try that again" in str(discord.messages[export.original_id])
    assert "Traceback" not in bot.log
