"""These tests drive the real process. The stand-in, like Discord, rejects a first answer that takes over 3 seconds."""

import pytest

from benchmarks.players import GUILDS
from benchmarks.seeding import seed
from benchmarks.stand_in import StandIn
from storage.database import Database

GUILD = GUILDS[0]
PLAYERS = [GUILD + seat for seat in range(1, 6)]


@pytest.fixture
async def discord():
    async with StandIn(GUILDS[:2]) as stand_in:
        yield stand_in


async def seat_players(address):
    await seed(address, [(GUILD, player) for player in PLAYERS])
    return address


async def ask(discord, command, user=PLAYERS[0], guild=GUILD, shard=0, **options):
    """The finished exchange. User 1 is the GM."""
    return await (await discord.send(command, options, guild, user, admin=user == 1, shard=shard)).answer()


async def count(address, where):
    database = Database(address)
    async with database.read() as connection:
        found = (await connection.exec_driver_sql(f"SELECT count(*) FROM {where}")).scalar()
    await database.close()
    return found
