"""PostgreSQL as hosts provide it: far away, behind a pooler, and at an address with options."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import make_url

from benchmarks.process import launch, running
from bot import EXIT_TRY_AGAIN
from storage import database as connections
from storage.database import Database
from storage.errors import Unavailable
from tests.process.conftest import PLAYERS, ask, count, seat_players
from tests.process.test_faults import CHECKS

IDLE = 1.1  # seconds after which a connection is pinged before it is used


class Relay:
    """A relay to PostgreSQL that can be cut, go silent, forget its connections or lose the answer to a commit."""

    def __init__(self, url):
        self.url, self.state, self.writers = make_url(url), "up", []
        self.forgotten = set()

    def forget_connections(self):
        """As a NAT does: those that are open carry nothing more, and neither end is told."""
        self.forgotten.update(self.writers)

    def set(self, state):
        self.state = state
        for writer in self.writers if state == "cut" else ():
            writer.close()

    async def forward(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection(self.url.host, self.url.port)
        self.writers += [writer, server_writer]

        async def pipe(source, sink):
            while (data := await source.read(65536)) and self.state != "cut":
                if self.state == "lose commit" and sink is writer and b"COMMIT" in data:
                    break
                if self.state != "silent" and writer not in self.forgotten:
                    sink.write(data)
            if writer not in self.forgotten or self.state == "cut":
                sink.close()

        await asyncio.gather(pipe(reader, server_writer), pipe(server_reader, writer), return_exceptions=True)

    @asynccontextmanager
    async def open(self):
        server = await asyncio.start_server(self.forward, "127.0.0.1", 0)
        yield self.url.set(port=server.sockets[0].getsockname()[1]).render_as_string(hide_password=False)
        self.set("cut")
        server.close()


async def test_an_unreachable_database(discord, tmp_path, postgres_url):
    relay = Relay(await seat_players(postgres_url))
    async with relay.open() as address, running(discord, tmp_path, DATABASE_URL=address) as bot:
        for state, words in (
            ("cut", "Nothing was saved"),
            ("silent", "Nothing was saved"),
            ("lose commit", "can't tell"),
        ):
            assert "Rolled" in (await ask(discord, "check", skill="wit")).text
            await asyncio.sleep(IDLE)
            relay.set(state)
            assert words in (await ask(discord, "roll", 1, skill="will")).text
            relay.set("up")
        assert "Rolled" in (await ask(discord, "check", skill="wit")).text
    assert await count(postgres_url, CHECKS) == 5
    assert "Unexpected error" not in bot.log


async def fill_pool(database):
    async def hold():
        async with database.read() as connection:
            await connection.exec_driver_sql("SELECT pg_sleep(0.3)")

    await asyncio.gather(*(hold() for _ in range(10)))


async def test_silenced_connections_are_all_replaced_and_nobody_is_refused(postgres_url):
    relay = Relay(postgres_url)
    async with relay.open() as address:
        database = Database(address)
        await fill_pool(database)
        await asyncio.sleep(IDLE)
        relay.forget_connections()
        for place in range(12):
            async with asyncio.timeout(1.5 if place else 5), database.write() as connection:
                assert (await connection.exec_driver_sql("SELECT 7")).scalar() == 7
        await database.close()


async def test_a_transaction_that_is_silenced_lets_go_of_its_locks(postgres_url, monkeypatch):
    monkeypatch.setattr(connections, "TIMEOUT", 0.4)
    relay, other = Relay(postgres_url), Database(postgres_url)
    async with relay.open() as address:
        database = Database(address)

        async def lock_and_fall_silent():
            async with database.write() as connection:
                await connection.exec_driver_sql("SELECT pg_advisory_xact_lock(7)")
                relay.forget_connections()

        with pytest.raises(Unavailable):
            await lock_and_fall_silent()
        async with other.write() as connection:
            await connection.exec_driver_sql("SELECT pg_advisory_xact_lock(7)")
        await database.close()
    await other.close()


@pytest.mark.parametrize("options", ["", "?pgbouncer=true&connection_limit=1&connect_timeout=10"])
async def test_it_plays_behind_pgbouncer_in_transaction_mode(discord, tmp_path, pooled_url, options):
    async with running(discord, tmp_path, DATABASE_URL=pooled_url + options) as bot:
        await seat_players(pooled_url)
        checks = [ask(discord, "check", player, skill="wit") for player in PLAYERS * 6]
        blows = [ask(discord, "damage", 1, character="Mika 1", amount="1", direct=True) for _ in range(20)]
        await asyncio.gather(*checks, *blows)
        assert "HP 999980/" in (await ask(discord, "sheet")).text
    assert await count(pooled_url, CHECKS) == 30
    assert not any(word in bot.log for word in ("WARNING", "ERROR")), bot.log


@pytest.mark.parametrize("option", ["zyzzyva", "statement_timeout"])
async def test_an_option_that_makes_no_sense_is_named(discord, tmp_path, postgres_url, option):
    bot = await launch(discord, tmp_path, DATABASE_URL=f"{postgres_url}?{option}=nonsense")
    assert (await bot.exit_status(), option in bot.log, "Traceback" in bot.log) == (EXIT_TRY_AGAIN, True, False)
