"""These tests drive the real process. The stand-in, like Discord, rejects a first answer that takes over 3 seconds."""

import asyncio

import pytest

from benchmarks.payloads import controls
from benchmarks.players import GUILDS
from benchmarks.seeding import seed
from benchmarks.stand_in import StandIn
from storage.database import Database

GUILD = GUILDS[0]
PLAYERS = [GUILD + seat for seat in range(1, 6)]
PLACEHOLDERS = ("My answer is below.", "I have answered in private.")


@pytest.fixture
async def discord():
    async with StandIn(GUILDS[:2]) as stand_in:
        yield stand_in


async def seat_players(address):
    await seed(address, [(GUILD, player) for player in PLAYERS])
    return address


async def ask(discord, command, user=PLAYERS[0], guild=GUILD, shard=0, **options):
    """The finished exchange. User 1 is the GM."""
    exchange = await (await discord.send(command, options, guild, user, admin=user == 1, shard=shard)).answer()
    # On a slow machine the bot defers, and may then have to answer in a follow-up.
    await until(lambda: exchange.messages[-1].get("content") not in PLACEHOLDERS)
    return exchange


def newest_with(discord, label):
    """The newest message that has a button whose label starts so, and that button; or two Nones."""
    found = (
        (message, button)
        for message in reversed(discord.messages.values())
        for button in controls(message)
        if button.get("label", "").startswith(label) and not button.get("disabled")
    )
    return next(found, (None, None))


async def tap(discord, label, user):
    """Waits for the button to appear, as a player would."""
    await until(lambda: newest_with(discord, label)[1])
    return await (await discord.tap(newest_with(discord, label)[1]["custom_id"], GUILD, user, user == 1)).answer()


async def until(it_is_so, patience=30):
    async with asyncio.timeout(patience):
        while not it_is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def count(address, where):
    database = Database(address)
    async with database.read() as connection:
        found = (await connection.exec_driver_sql(f"SELECT count(*) FROM {where}")).scalar()
    await database.close()
    return found
