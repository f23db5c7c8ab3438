"""Starting, stopping, backing up and moving."""

import asyncio
import json
import logging
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from benchmarks import migration, payloads
from benchmarks.process import ROOT, launch, running
from benchmarks.seeding import seed
from benchmarks.stand_in import TOKEN, StandIn
from bot import EXIT_MISCONFIGURED, EXIT_TRY_AGAIN
from cogs.hosting.logs import RedactingFormatter
from storage.addresses import passwords_in, read_url
from storage.maintenance.backup import back_up
from storage.schema import metadata
from tests.process.conftest import GUILD, ask, count, seat_players, until
from tests.test_format_1 import copy_of_database

# Text that names no encoding is read as ASCII, and is reported.
LIKE_WINDOWS = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONWARNDEFAULTENCODING": "1"}


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ({"DISCORD_TOKEN": ""}, EXIT_MISCONFIGURED, "needs a Discord token"),
        ({"DISCORD_TOKEN": "hunter2"}, EXIT_MISCONFIGURED, "Reset Token"),
        ({"SHARD_IDS": "1"}, EXIT_MISCONFIGURED, "SHARD_COUNT"),
        ({"COMMANDS_PER_MINUTE": "many"}, EXIT_MISCONFIGURED, "COMMANDS_PER_MINUTE"),
        ({"DATABASE_URL": "mysql://me:hunter2@127.0.0.1/x"}, EXIT_MISCONFIGURED, "SQLite file"),
        ({"DATABASE_URI": "postgres://me:hunter2@127.0.0.1/x"}, EXIT_MISCONFIGURED, "Set DATABASE_URL instead"),
        ({"DATABASE_URL": "sqlite:///."}, EXIT_TRY_AGAIN, "DATABASE_URL"),
    ],
)
async def test_a_bad_setting_gets_plain_instructions(discord, tmp_path, settings, status, words):
    bot = await launch(discord, tmp_path, **settings)
    assert await bot.exit_status() == status
    assert words in bot.log
    assert not any(word in bot.log for word in ("Traceback", "hunter2", "Unclosed")), bot.log


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_it_starts_from_dot_env_and_stops_cleanly_after_what_is_under_way(discord, tmp_path, how):
    (tmp_path / ".env").write_text(f'DISCORD_TOKEN="{TOKEN}"\r\n', encoding="utf-8-sig")
    async with running(discord, tmp_path, DISCORD_TOKEN="") as bot:
        await ask(discord, "dice", expression="d6")
        with closing(sqlite3.connect(tmp_path / "tablehand.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            under_way = await discord.send("roll", {"skill": "1d1+777000 zyzzyva"}, GUILD, 1, admin=True)
            await ask(discord, "help")
            bot.process.send_signal(how)
            await asyncio.sleep(0.3)
        assert await bot.exit_status() == 0
    assert "Total 777001" in under_way.text
    assert discord.registrations == 1
    assert "oauth2/authorize?client_id=42" in bot.log
    assert not any(word in bot.log for word in ("Traceback", "ERROR", "WARNING", TOKEN, "777001", "zyzzyva"))


@pytest.mark.parametrize(
    ("trouble", "status", "words"),
    [
        ({"endpoint_url": "https://example.invalid/"}, EXIT_MISCONFIGURED, "Clear Interactions Endpoint URL"),
        ({"registration_error": (403, 20012, "Not authorized")}, EXIT_MISCONFIGURED, "commands: Not authorized"),
        ({"registration_error": (400, 30034, "Too many creates")}, EXIT_MISCONFIGURED, "tomorrow"),
        ({"registration_error": (400, 50035, "Invalid Form Body")}, EXIT_MISCONFIGURED, "Upgrade Tablehand"),
        ({"registration_error": (503, 0, "Unavailable")}, EXIT_TRY_AGAIN, "can't reach Discord"),
    ],
)
async def test_an_application_that_cannot_take_commands_is_told_why(discord, tmp_path, trouble, status, words):
    vars(discord).update(trouble)
    bot = await launch(discord, tmp_path)
    assert await refusal(bot) == status
    assert (words in bot.log, "Traceback" in bot.log) == (True, False), bot.log


async def refusal(bot):
    """The exit status of a bot that should not have started."""
    await until(lambda: bot.process.returncode is not None or "connected to Gateway" in bot.log)
    if bot.process.returncode is None:
        bot.process.terminate()
    return await bot.exit_status()


async def test_registering_keeps_an_entry_point_command_and_drops_others(discord, tmp_path):
    entry_point = {"id": "9", "application_id": "42", "type": 4, "name": "launch", "description": "", "handler": 2}
    discord.commands = [entry_point, {**entry_point, "type": 1, "name": "stale"}]
    async with running(discord, tmp_path):
        assert entry_point in discord.commands
        assert {"check", "stale"} & {command["name"] for command in discord.commands} == {"check"}


@pytest.mark.skipif(sys.platform == "win32", reason="makes a symbolic link")
async def test_a_second_process_on_one_sqlite_file_is_refused_until_the_first_is_gone(discord, tmp_path):
    (tmp_path / "alias.db").symlink_to("tablehand.db")
    async with running(discord, tmp_path) as first:
        second = await launch(discord, tmp_path, DATABASE_URL="sqlite:///alias.db")
        assert (await refusal(second), "Another Tablehand" in second.log) == (EXIT_MISCONFIGURED, True)
        first.process.kill()
        await first.exit_status()
    async with running(discord, tmp_path):
        assert "Total" in (await ask(discord, "dice", expression="d6")).text


async def test_copying_to_postgres_is_refused_while_the_bot_runs(discord, tmp_path, postgres_url):
    async with running(discord, tmp_path):
        copying = await launch(discord, tmp_path, "copy-to-postgres", postgres_url)
        assert (await copying.exit_status(), "Another Tablehand" in copying.log) == (EXIT_MISCONFIGURED, True)


async def test_the_host_can_erase_one_server(discord, tmp_path, database_url):
    await seed(database_url, [(GUILD, 2), (GUILD + 1, 3)])
    for status, words in ((0, "Erased"), (EXIT_MISCONFIGURED, "holds no server")):
        erasing = await launch(discord, tmp_path, "erase-server", str(GUILD), DATABASE_URL=database_url)
        assert (await erasing.exit_status(), words in erasing.log) == (status, True)
        assert (
            await count(database_url, "characters") == await count(database_url, "characters WHERE owner_id = 3") == 1
        )


async def test_erasing_a_server_leaves_a_missing_database_or_an_earlier_releases_alone(discord, tmp_path):
    released, file = ROOT / "tests" / "formats" / "2", tmp_path / "tablehand.db"
    server_id = str(json.loads((released / "played.json").read_text("utf-8"))["server"])
    erasing = await launch(discord, tmp_path, "erase-server", server_id)
    assert (await erasing.exit_status(), "no database" in erasing.log) == (EXIT_MISCONFIGURED, True)
    assert not file.exists()

    shutil.copy(released / "tablehand.db", file)
    before = migration.contents(file)
    erasing = await launch(discord, tmp_path, "erase-server", server_id)
    assert (await erasing.exit_status(), "Start the bot once" in erasing.log) == (EXIT_MISCONFIGURED, True)
    assert migration.contents(file) == before


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 100, lambda data: data[:5000]])
async def test_a_damaged_database_is_left_alone_and_not_worth_a_restart(discord, tmp_path, sqlite_url, damage):
    await seat_players(sqlite_url)
    file = tmp_path / "tablehand.db"
    damaged = damage(file.read_bytes())
    file.write_bytes(damaged)
    bot = await launch(discord, tmp_path)
    assert (await refusal(bot), "restore a backup" in bot.log) == (EXIT_MISCONFIGURED, True), bot.log
    assert file.read_bytes() == damaged


async def test_no_command_replays_a_killed_bots_log_into_a_restored_backup(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    file, log = tmp_path / "tablehand.db", tmp_path / "tablehand.db-wal"
    backup = back_up(file)
    async with running(discord, tmp_path) as killed:
        await ask(discord, "damage", 1, character="everyone", amount="7", direct=True)
        killed.process.kill()
    shutil.copy(backup, file)
    stale = log.read_bytes()
    for arguments in ([], ["backup"], ["erase-server", "1"], ["copy-to-postgres", "postgres://127.0.0.1/name"]):
        bot = await launch(discord, tmp_path, *arguments)
        assert (await refusal(bot), "move tablehand.db-wal" in bot.log) == (EXIT_MISCONFIGURED, True), bot.log
        assert (file.read_bytes(), log.read_bytes()) == (backup.read_bytes(), stale)
    log.rename(tmp_path / "moved")
    async with running(discord, tmp_path):
        assert "HP 1000000/" in (await ask(discord, "sheet")).text


async def test_damage_past_the_first_page_is_not_worth_a_restart_either(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    file = tmp_path / "tablehand.db"
    with closing(sqlite3.connect(file)) as database:
        [(page, size)] = database.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name LIKE '%index_alembic%'"
        )
    with file.open("r+b") as damaged:
        damaged.seek((page - 2) * size)  # the table comes just before its index
        damaged.write(b"\xff" * 2 * size)
    bot = await launch(discord, tmp_path)
    assert (await refusal(bot), "restore a backup" in bot.log) == (EXIT_MISCONFIGURED, True), bot.log


async def test_a_mistake_in_the_address_to_copy_to_is_not_blamed_on_the_setting(
    discord, tmp_path, sqlite_url, postgres_url
):
    await seat_players(sqlite_url)
    for address, status in ((f"{postgres_url}_missing", EXIT_TRY_AGAIN), ("name", EXIT_MISCONFIGURED)):
        copying = await launch(discord, tmp_path, "copy-to-postgres", address)
        assert await copying.exit_status() == status
        assert ("copy-to-postgres" in copying.log, "DATABASE_URL" in copying.log) == (True, False), copying.log


async def test_a_backup_into_a_missing_folder_is_refused(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    backup = await launch(discord, tmp_path, "backup", "missing/")
    assert (await backup.exit_status(), "no such folder" in backup.log) == (2, True)
    assert not (tmp_path / "missing").exists()


async def test_a_backup_taken_under_load_restores(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path):
        await ask(discord, "damage", 1, character="everyone", amount="7", direct=True)
        backup = await launch(discord, tmp_path, "backup", "copy.db")
        while backup.process.returncode is None:
            await ask(discord, "check", skill="wit")
        assert await backup.exit_status() == 0
        await ask(discord, "damage", 1, character="everyone", amount="7", direct=True)
    again = await launch(discord, tmp_path, "backup", "copy.db")
    assert (await again.exit_status(), "already exists" in again.log) == (EXIT_MISCONFIGURED, True)

    for file in tmp_path.glob("tablehand.db*"):
        file.unlink()
    (tmp_path / "copy.db").rename(tmp_path / "tablehand.db")
    async with running(discord, tmp_path):
        assert "HP 999993/" in (await ask(discord, "sheet")).text


async def test_one_command_copies_sqlite_into_postgres(discord, tmp_path, postgres_url):
    source = copy_of_database(tmp_path)
    async with running(discord, tmp_path, DATABASE_URL=source):  # fills what format 1 lacked
        await ask(discord, "newchar", name="Old", quick=True)
        await ask(discord, "fight start", 1, character="Old")
        await ask(discord, "roll", 1, skill="d6")
        await ask(discord, "reveal", 1)
        await ask(discord, "setup", 1, game="d20")
    plain = postgres_url.replace("postgresql://", "postgres://") + "?sslmode=disable"
    copying = await launch(discord, tmp_path, "copy-to-postgres", plain, DATABASE_URL=source)
    assert await copying.exit_status() == 0, copying.log
    assert f"lines: {await count(source, 'lines')} of" in copying.log
    for name in metadata.tables:
        assert await count(postgres_url, name) == await count(source, name) >= (name != "limbo"), name
    async with running(discord, tmp_path, DATABASE_URL=plain):
        assert "joins the table" in (await ask(discord, "newchar", name="New", quick=True)).text
    again = await launch(discord, tmp_path, "copy-to-postgres", plain, DATABASE_URL=source)
    assert (await again.exit_status(), "has been copied" in again.log) == (EXIT_MISCONFIGURED, True)

    left_behind = await launch(discord, tmp_path, DATABASE_URL=source)
    assert (await refusal(left_behind), "has been copied" in left_behind.log) == (EXIT_MISCONFIGURED, True)
    erasing = await launch(discord, tmp_path, "erase-server", "1", DATABASE_URL=source)
    assert (await erasing.exit_status(), "has been copied" in erasing.log) == (EXIT_MISCONFIGURED, True)
    [marker] = tmp_path.glob("*-copied")
    marker.unlink()
    again = await launch(discord, tmp_path, "copy-to-postgres", plain, DATABASE_URL=source)
    assert (await again.exit_status(), "already holds" in again.log) == (EXIT_MISCONFIGURED, True)
    async with running(discord, tmp_path, DATABASE_URL=source):
        assert "Old" in (await ask(discord, "sheet")).text


@pytest.mark.parametrize("address", ["me:hunter@2@127.0.0.1/name", "127.0.0.1/name?password=hunter@2"])
def test_the_log_hides_the_token_and_the_password_whoever_quotes_them(address):
    formatter = RedactingFormatter()
    formatter.hide(["s3cret", "hunter", *passwords_in(read_url(f"postgres://{address}"))])
    record = logging.makeLogRecord({"msg": "failed with s3cret, hunter@2 and hunter%402"})
    assert formatter.format(record).endswith("failed with ***, *** and ***")


@pytest.mark.parametrize(
    "arguments", [["ADDRESS"], ["backup", "ADDRESS"], ["erase-server", "ADDRESS"], ["copy-to-postgres", "x", "ADDRESS"]]
)
async def test_a_misplaced_address_is_not_quoted_back(discord, tmp_path, arguments):
    address = "postgres://me:hunter2@127.0.0.1/name"
    bot = await launch(discord, tmp_path, *(argument.replace("ADDRESS", address) for argument in arguments))
    assert (await bot.exit_status(), "usage:" in bot.log, "hunter2" in bot.log) == (2, True, False)


async def test_a_server_error_that_quotes_the_password_is_redacted(discord, tmp_path, sqlite_url, postgres_url):
    await seat_players(sqlite_url)
    address = postgres_url.replace("@", ":hunter@2@") + "?statement_timeout=hunter%402"
    starting = await launch(discord, tmp_path, DATABASE_URL=address)
    copying = await launch(discord, tmp_path, "copy-to-postgres", address)
    for bot in (starting, copying):
        assert await bot.exit_status() == EXIT_TRY_AGAIN
        assert ('"***"' in bot.log, "hunter" in bot.log) == (True, False), bot.log


def allow_installs(monkeypatch, *kinds):
    """Set the Installation Contexts of the stand-in's application: "0" is a server's install, and "1" a user's."""
    application = payloads.application
    config = {"integration_types_config": {kind: {} for kind in kinds}}
    monkeypatch.setattr(payloads, "application", lambda *arguments: application(*arguments) | config)


@pytest.mark.parametrize(("kinds", "installs", "contexts"), [("0", {0}, {0, 1}), ("01", {0, 1}, {0, 1, 2})])
async def test_it_registers_only_what_the_application_allows(discord, tmp_path, monkeypatch, kinds, installs, contexts):
    allow_installs(monkeypatch, *kinds)
    async with running(discord, tmp_path):
        assert "Total" in (await ask(discord, "dice", expression="d6")).text
    assert {kind for command in discord.commands for kind in command["integration_types"]} == installs
    assert {context for command in discord.commands for context in command["contexts"]} == contexts


async def test_an_application_that_no_server_can_add_is_told_why(discord, tmp_path, monkeypatch):
    allow_installs(monkeypatch, "1")
    bot = await launch(discord, tmp_path)
    assert (await refusal(bot), "Tick Guild Install" in bot.log) == (EXIT_MISCONFIGURED, True)


async def test_the_bot_backs_itself_up_at_start_and_the_backup_restores(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path) as bot:
        await ask(discord, "damage", 1, character="everyone", amount="7", direct=True)
        bot.process.kill()  # so the damage is only in the write-ahead log
        await bot.exit_status()
    async with running(discord, tmp_path, BACKUP_DAYS="") as bot:
        await until(lambda: "Backed up" in bot.log)
        await ask(discord, "damage", 1, character="everyone", amount="7", direct=True)
    [backup] = (tmp_path / "tablehand-backups").iterdir()

    for file in tmp_path.glob("tablehand.db*"):
        file.unlink()
    bot = await launch(discord, tmp_path, BACKUP_DAYS="")
    assert (await refusal(bot), f"copy {backup}" in bot.log) == (EXIT_MISCONFIGURED, True)

    shutil.copy(backup, tmp_path / "tablehand.db")
    async with running(discord, tmp_path):
        assert "HP 999993/" in (await ask(discord, "sheet")).text


async def test_discord_being_out_of_reach_is_said_plainly_and_may_be_retried(tmp_path):
    async with StandIn([]) as closed:
        pass
    bot = await launch(closed, tmp_path)
    assert (await bot.exit_status(), "can't reach Discord" in bot.log, "Traceback" in bot.log) == (
        EXIT_TRY_AGAIN,
        True,
        False,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="lists open files from /proc")
async def test_it_plays_with_only_what_windows_offers(discord, tmp_path):
    """tests/process/like_windows.py lists what is taken away."""
    async with running(discord, tmp_path, module="tests.process.like_windows", BACKUP_DAYS="", **LIKE_WINDOWS) as bot:
        assert "joins the table" in (await ask(discord, "newchar", name="Zoë 桜", quick=True)).text
        assert "ready to print" in (await ask(discord, "character print")).text
        assert "whole table" in (await ask(discord, "table export", 1)).text
        await until(lambda: "Backed up" in bot.log)
        bot.process.send_signal(signal.SIGINT)
        assert await bot.exit_status() == 0
    assert not any(word in bot.log for word in ("WARNING", "ERROR")), bot.log
