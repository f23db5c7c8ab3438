"""The way in. A plain roll is appended; anything conditional is a unit of work."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection

from engine.journal.actions import Action, Line
from storage.actor import Actor, Caller
from storage.batching import Batcher
from storage.database import Database
from storage.queries import journal, privacy
from storage.queries.asks import Asks
from storage.queries.attacks import Attacks
from storage.queries.characters import Characters
from storage.queries.drafts import Drafts
from storage.queries.fights import Fights
from storage.queries.history import History
from storage.queries.offers import Offers
from storage.queries.retries import Retries
from storage.queries.tables import Place, Tables, Whereabouts, find_places, lock_server, open_server


class Work:
    """One connection, bound to one actor at one table."""

    def __init__(self, connection: AsyncConnection, actor: Actor) -> None:
        self.asks = Asks(connection, actor)
        self.attacks = Attacks(connection, actor)
        self.characters = Characters(connection, actor)
        self.drafts = Drafts(connection, actor)
        self.fights = Fights(connection, actor)
        self.history = History(connection, actor)
        self.public_history = History(connection, actor, as_onlooker=True)
        self.journal = journal.Journal(connection, actor)
        self.offers = Offers(connection, actor)
        self.retries = Retries(connection, actor)
        self.tables = Tables(connection, actor)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._places = Batcher(self._find_places)
        self._appends = Batcher(self._append_all)

    async def place(self, whereabouts: Whereabouts) -> Place:
        while (place := await self._places.submit(whereabouts)) is None:
            async with self.database.write() as connection:
                await open_server(connection, whereabouts.guild_id, whereabouts.has_bot)
        return place

    async def append(self, caller: Caller, action: Action) -> None:
        """Commits rolls that change nothing, along with any others that are waiting."""
        assert not action.changes
        await self._appends.submit((caller, action))

    @asynccontextmanager
    async def read(self, actor: Actor) -> AsyncIterator[Work]:
        async with self.database.read() as connection:
            yield Work(connection, actor)

    @asynccontextmanager
    async def write(self, actor: Actor) -> AsyncIterator[Work]:
        async with self.database.write() as connection:
            await lock_server(connection, actor.table.guild_id)
            yield Work(connection, actor)

    async def lines_of(self, caller: Caller, action_id: int) -> list[Line]:
        """One action as the caller may see it, at a table or in a direct message."""
        async with self.database.read() as connection:
            return await History(connection, caller).of_actions([action_id])

    async def holdings(self, user_id: int) -> privacy.Holdings:
        async with self.database.read() as connection:
            return await privacy.holdings(connection, user_id)

    async def forget(self, user_id: int) -> None:
        async with self.database.write() as connection:
            await privacy.forget(connection, user_id)
        await self.database.scrub()

    async def erase_table(self, actor: Actor) -> None:
        async with self.write(actor) as work:
            await work.tables.erase()
        await self.database.scrub()

    async def _find_places(self, wanted: Sequence[Whereabouts]) -> list[Place | None]:
        async with self.database.read() as connection:
            return await find_places(connection, wanted)

    async def _append_all(self, entries: Sequence[tuple[Caller, Action]]) -> list[None]:
        async with self.database.write() as connection:
            await journal.append(connection, entries)
        return [None] * len(entries)
