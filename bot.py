"""The command line, and the code that builds the bot from its settings, its storage and its Cogs."""

import argparse
import asyncio
import gc
import logging
import os
import secrets
import socket
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, NoReturn

import aiohttp
import discord
from pydantic import SecretStr

from cogs.characters.bags import Bags
from cogs.characters.cog import Characters
from cogs.characters.counters import Counters
from cogs.characters.growth import Growth
from cogs.characters.offers import Offers
from cogs.characters.sheet.cog import Sheets
from cogs.checks.actions import Actions
from cogs.checks.asks import Asks
from cogs.checks.dice import FreeDice
from cogs.checks.follow_ups import FollowUps
from cogs.checks.odds import Chances
from cogs.checks.reveals import Reveals
from cogs.checks.rolls import Checks
from cogs.combat.attacks import Attacks
from cogs.combat.effects import Effects
from cogs.combat.fights import Fights
from cogs.combat.health import Health
from cogs.combat.npcs import Npcs
from cogs.creation.cog import Creation
from cogs.help.pages import Help
from cogs.help.rules import Rules
from cogs.history.log import Log
from cogs.history.luck import Luck
from cogs.history.notes import Notes
from cogs.history.story import Sessions
from cogs.history.undo import Undo
from cogs.hosting.client import Tablehand
from cogs.hosting.logs import RedactingFormatter, start_logging
from cogs.hosting.memory import limit_spare_memory
from cogs.hosting.signals import on_stop_signal
from cogs.privacy.cog import Privacy
from cogs.table.clocks import Clocks
from cogs.table.draws import Draws
from cogs.table.games import GameFiles
from cogs.table.house import HouseRules
from cogs.table.moving import Moving
from cogs.table.party import Party
from cogs.table.random_tables import RandomTableForms
from cogs.table.setup import Setup
from cogs.table.transfer import Transfer
from cogs.ui.board import Board
from cogs.ui.questions import Questions
from cogs.ui.routing import Router
from engine.dice.rolls import Dice
from settings import Settings, load_settings, read_address
from storage import sqlite
from storage.addresses import describe, passwords_in, read_url
from storage.database import Database
from storage.errors import CopyFailed, Damaged, Unavailable, Unusable
from storage.maintenance import retention
from storage.maintenance.backup import back_up
from storage.maintenance.backup_schedule import BackupSchedule
from storage.maintenance.copying import copy_to_postgres, require_not_copied
from storage.maintenance.upgrading import require_upgraded
from storage.store import Store

log = logging.getLogger("tablehand")

# In the order that the reference lists their commands.
COGS = (
    Creation, Checks, FollowUps, Actions, FreeDice, Draws, Chances, Sheets, Characters, Bags, Counters, Party,
    Attacks, Notes, Log, Undo, Luck, Help, Rules, Privacy,
    Setup, Moving, Asks, Reveals, Npcs, Fights, Effects, Health, Growth, Offers, Clocks, Sessions,
    HouseRules, RandomTableForms, GameFiles, Transfer,
    Board, Questions, Router,
)  # fmt: skip

# The service file does not restart after EXIT_MISCONFIGURED: Discord resets a token that logs in too often.
EXIT_TRY_AGAIN = 75
EXIT_MISCONFIGURED = 78
_MISCONFIGURED_CLOSE_CODES = (4004, 4010, 4011)  # a bad token, a bad shard, and too few shards
_CONNECTION_ERRORS = (
    aiohttp.ClientError,
    discord.HTTPException,
    discord.GatewayNotFound,
    discord.ConnectionClosed,
    TimeoutError,
)
_TOKEN_HELP = """\
  1. Open https://discord.com/developers/applications, and create or pick an application.
  2. On its Bot page, choose Reset Token and copy the token.
  3. Put DISCORD_TOKEN=your-token in a file called .env (not .env.txt) in this folder, and start again.
To try Tablehand with no token, use ./run demo"""


def secure_dice(sides: int) -> int:
    """Roll one die, using the operating system's secure random source."""
    return secrets.randbelow(sides) + 1


def make_bot(settings: Settings, dice: Dice = secure_dice) -> Tablehand:
    """Build the bot, without connecting to Discord or to the database."""
    store = Store(Database(settings.database_url.get_secret_value()))
    return Tablehand(COGS, store, dice, settings.commands_per_minute, settings.shard_count, settings.shard_ids)


def make_demo_bot(database_url: str) -> Tablehand:
    """Build a bot for the demo, ignoring the host's settings."""
    # There is no rate limit: the simulated clock stands still, so a minute would never end.
    settings = Settings.model_construct(database_url=SecretStr(database_url), shard_count=1, commands_per_minute=0)
    return make_bot(settings)


async def serve(settings: Settings) -> None:
    """Run the bot until the host stops it."""
    if not settings.token:
        raise Unusable(f"Tablehand needs a Discord token.\n{_TOKEN_HELP}")
    bot = make_bot(settings)
    database = bot.store.database
    log.info("Using the database at %s", describe(database.url))
    backups = BackupSchedule(database.file, settings.backup_days) if database.file else None
    if backups:
        backups.require_database()
    # By default the collector keeps rescanning the libraries and every command in flight, which slows replies.
    gc.freeze()
    gc.set_threshold(20_000, 3, 3)  # with rarer full passes, answered interactions pile up by tens of MB
    try:
        with database.reserved():
            await _run_until_stopped(bot, settings.token, backups)
    except discord.LoginFailure:
        raise Unusable(f"Discord rejected DISCORD_TOKEN.\n{_TOKEN_HELP}") from None
    except discord.ConnectionClosed as error:
        if error.code in _MISCONFIGURED_CLOSE_CODES:
            raise Unusable(f"Discord refused the token or the shard settings (code {error.code}).") from None
        raise
    log.info("Stopped")


async def _run_until_stopped(bot: Tablehand, token: str, backups: BackupSchedule | None) -> None:
    """Connect and wait for a signal. If the connection ends first, raise whatever ended it."""
    stop = asyncio.Event()
    on_stop_signal(stop.set)
    async with bot:
        connection = asyncio.create_task(bot.start(token))
        connection.add_done_callback(lambda _: stop.set())
        backup_task = asyncio.create_task(_back_up_once_ready(bot, backups)) if backups else None
        await stop.wait()
        if backup_task:
            backup_task.cancel()
        if connection.done():
            connection.result()
    connection.cancel()
    await asyncio.gather(connection, return_exceptions=True)


async def _back_up_once_ready(bot: Tablehand, backups: BackupSchedule) -> None:
    await bot.wait_until_ready()  # by then the database has been created or migrated
    await backups.run()


def run_loop(coroutine: Coroutine[Any, Any, None]) -> None:
    """Run the coroutine on uvloop, or on asyncio's own event loop on Windows, which has no uvloop."""
    if sys.platform == "win32":
        asyncio.run(coroutine)
    else:
        import uvloop

        uvloop.run(coroutine)


async def copy_database(settings: Settings, address: str) -> None:
    """Copy the SQLite database into the empty PostgreSQL one at `address`."""

    def print_progress(table_name: str, copied: int, total: int) -> None:
        print(f"{table_name}: {copied:,} of {total:,}")

    source = Database(settings.database_url.get_secret_value())
    target = Database(address)
    try:
        with source.reserved():  # what a running bot stored next would be left behind
            await copy_to_postgres(source, target, print_progress)
    finally:
        await source.close()
        await target.close()
    print("Copied. Set DATABASE_URL to the PostgreSQL address, and start the bot.")
    print("Once it works, delete the SQLite file and its backups: nothing erases or expires them from now on.")


async def erase_server(settings: Settings, guild_id: int) -> None:
    """Erase everything that is stored for one Discord server."""
    database = Database(settings.database_url.get_secret_value())
    try:
        await require_upgraded(database)
        is_valid_id = 0 < guild_id < 2**63
        if not is_valid_id or not await retention.erase(database, guild_id):
            raise Unusable(f"This database holds no server {guild_id}.")
    finally:
        await database.close()
    print(f"Erased server {guild_id}.")


def back_up_database(settings: Settings, target: Path | None) -> None:
    """Copy the SQLite database to a new file, or into a folder."""
    file = Database(settings.database_url.get_secret_value()).file
    if file is None:
        raise Unusable("This backs up SQLite. For PostgreSQL, use pg_dump.")
    print(f"Backed up to {back_up(file, target)}")


def run_demo(port: int | None) -> None:
    """Serve the browser demo until it is stopped."""
    try:
        import demo
    except ModuleNotFoundError:
        raise Unusable('The demo needs more packages. Use ./run demo, or pip install ".[demo]"') from None
    try:
        socket.create_server(("127.0.0.1", port or 0)).close()
    except (OSError, OverflowError):
        raise Unusable(f"Port {port} is in use, or can't be opened. Give another, or leave out --port.") from None
    asyncio.run(demo.play(make_demo_bot, port))


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Exit with the usage. argparse quotes the arguments that it refuses, and one may be a database address."""
        if any(map(_may_hold_password, sys.argv[1:])):
            message = (
                "these arguments are not right. A database address goes in quotes, and only after copy-to-postgres"
            )
        super().error(message)


def _may_hold_password(argument: str) -> bool:
    return "://" in argument or "password=" in argument


def _backup_target(argument: str) -> Path:
    """Parse the backup command's target path, refusing a database address or a folder that does not exist."""
    if _may_hold_password(argument):
        raise argparse.ArgumentTypeError("not a file or a folder")
    if argument.endswith(("/", os.sep)) and not Path(argument).is_dir():  # Path drops the slash
        raise argparse.ArgumentTypeError("there is no such folder")
    return Path(argument)


def _parse_arguments() -> argparse.Namespace:
    parser = _ArgumentParser(prog="tablehand", description="With no command, runs the bot.")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("demo", help="play in a browser, with no token").add_argument("--port", type=int)
    backup = commands.add_parser("backup", help="copy the SQLite database, even while the bot runs")
    backup.add_argument("target", nargs="?", type=_backup_target, help="a new file or a folder; by default, beside it")
    copy = commands.add_parser("copy-to-postgres", help="copy the SQLite database into an empty PostgreSQL one")
    copy.add_argument("address", help="such as postgres://user:password@host/database")
    erase = commands.add_parser("erase-server", help="erase all that is held for one Discord server, for good")
    erase.add_argument("id", type=int, help="the server's id")
    return parser.parse_args()


def _run_command(arguments: argparse.Namespace, formatter: RedactingFormatter) -> None:
    """Do what the command line asks: run the bot or the demo, or back up, copy or erase stored data."""
    if arguments.command == "demo":
        run_demo(arguments.port)
        return
    settings = load_settings()
    url = read_url(settings.database_url.get_secret_value())
    formatter.hide([settings.token, *passwords_in(url)])
    start_logging(formatter)
    if url.get_backend_name() == "sqlite":
        sqlite.require_own_log(Path(str(url.database)))
        require_not_copied(Path(str(url.database)))
    if arguments.command == "backup":
        back_up_database(settings, arguments.target)
    elif arguments.command == "erase-server":
        asyncio.run(erase_server(settings, arguments.id))
    elif arguments.command == "copy-to-postgres":
        formatter.hide(passwords_in(read_address(arguments.address, "The address after copy-to-postgres")))
        run_loop(copy_database(settings, arguments.address))
    else:
        run_loop(serve(settings))


def main() -> None:
    """Run the command line, and turn each expected failure into a message and an exit status."""
    limit_spare_memory()
    os.umask(0o077)  # the database and its backups hold people's data
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    formatter = RedactingFormatter()
    try:
        _run_command(_parse_arguments(), formatter)
    except (Unusable, PermissionError) as error:
        _exit_with_message(EXIT_MISCONFIGURED, formatter.redact(str(error)))
    except Damaged as error:
        _exit_with_message(EXIT_MISCONFIGURED, formatter.redact(f"I can't use the database: {error}."))
    except CopyFailed as error:
        _exit_with_message(EXIT_TRY_AGAIN, formatter.redact(str(error)))
    except Unavailable as error:
        _exit_with_message(EXIT_TRY_AGAIN, formatter.redact(f"I can't use the database: {error}. Check DATABASE_URL."))
    except _CONNECTION_ERRORS as error:
        _exit_with_message(EXIT_TRY_AGAIN, formatter.redact(f"I can't reach Discord: {error}"))


def _exit_with_message(status: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main()
