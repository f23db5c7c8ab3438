"""The way in. A plain roll is appended; anything conditional is a unit of work."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Action, Line, Visibility
from engine.tables import Table
from storage.actor import Actor, Caller
from storage.batching import Batcher
from storage.database import Database
from storage.errors import Unavailable
from storage.post_commit import PostCommitTasks
from storage.queries import clearing, games, journal, privacy
from storage.queries.asks import Asks
from storage.queries.attacks import Attacks
from storage.queries.cards import Cards, Posted
from storage.queries.characters import Characters
from storage.queries.drafts import Drafts
from storage.queries.exporting import Export, snapshot
from storage.queries.fights import Fights
from storage.queries.history import History
from storage.queries.importing import Imports
from storage.queries.offers import Offers
from storage.queries.retries import Retries
from storage.queries.tables import Place, TableLookup, Tables, find_places, glance_at_place, lock_server, open_server
from storage.rows import character_from, settings_from
from storage.schema import cards, offers, tables

_TABLE = select(tables.c.guild_id, tables.c.settings).where(tables.c.id == bindparam("id"))


class Work:
    """One connection, bound to one actor at one table."""

    def __init__(self, connection: AsyncConnection, actor: Actor) -> None:
        self.actor, self.post_commit = actor, PostCommitTasks()
        bound = connection, actor, self.post_commit
        self.asks = Asks(*bound)
        self.attacks = Attacks(*bound)
        self.cards = Cards(*bound)
        self.characters = Characters(*bound)
        self.drafts = Drafts(*bound)
        self.export = Export(*bound)
        self.fights = Fights(*bound)
        self.games = games.GameFiles(*bound)
        self.history = History(connection, actor)
        self.public_history = History(connection, actor.onlooker())
        self.story = History(connection, actor.onlooker(), with_threads=True)
        self.imports = Imports(*bound)
        self.journal = journal.Journal(*bound)
        self.offers = Offers(*bound)
        self.retries = Retries(connection, actor)
        self.tables = Tables(*bound)
        self.record = self.journal.record


@contextmanager
def _unless_erased() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        if "foreign key" not in str(error.orig).lower():
            raise
        raise Refusal("This table, or a character in that, has just been erased. Nothing was saved.") from None


async def _require_table(connection: AsyncConnection, actor: Actor) -> None:
    row = (await connection.execute(_TABLE, {"id": actor.table.id})).first()
    if row is None or row.guild_id != actor.table.guild_id:
        raise Refusal("This table has just been erased. Nothing was saved.")
    if settings_from(row.settings).rules != actor.table.settings.rules:
        raise Refusal("This table's rules have just changed. Nothing was saved, so try again.")


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._places = Batcher(self._find_places)
        self._appends = Batcher(self._append_all)

    async def place(self, lookup: TableLookup) -> tuple[Table, Character | None]:
        """The table, and the user's active character at it."""
        place = glance_at_place(self.database.glance, lookup) if self.database.glance else None
        while (place := place or await self._places.submit(lookup)) is None:
            async with self.database.write() as connection:
                await open_server(connection, lookup.guild_id, lookup.has_bot)
        table, active = place
        if table.settings.taught:
            table = table.but(settings=await games.loaded(table.id, table.settings, partial(self._game_file, table.id)))
        return table, character_from(active, table.settings) if active else None

    async def _game_file(self, table_id: int, digest: str) -> str:
        async with self.database.read() as connection:
            return await games.text_of(connection, table_id, digest)

    async def append(self, caller: Caller, action: Action) -> PostCommitTasks:
        """Commits rolls that change nothing, along with any others that are waiting."""
        assert not action.changes
        rows, post_commit = journal.rows_of(caller, action), PostCommitTasks()
        is_lucky = action.visibility is Visibility.PUBLIC and any(each.earns_xp for each in action.rolls)
        if is_lucky and isinstance(caller, Actor):
            async with self.read(caller) as work:
                rows[offers], post_commit = (
                    await work.offers.of_xp(action.rolls, caller.interaction_id),
                    work.post_commit,
                )
        with _unless_erased():
            await self._appends.submit(rows)
        return post_commit

    async def remember(self, actor: Actor, posted: Sequence[Posted]) -> None:
        """Store what these messages show, in one commit with any other writes that are waiting."""
        with _unless_erased():
            await self._appends.submit({cards: [each.row(actor.table.id) for each in posted]})

    @asynccontextmanager
    async def read(self, actor: Actor) -> AsyncIterator[Work]:
        async with self.database.read() as connection:
            yield Work(connection, actor)

    @asynccontextmanager
    async def write(self, actor: Actor) -> AsyncIterator[Work]:
        with _unless_erased():
            async with self.database.write() as connection:
                await lock_server(connection, actor.table.guild_id)
                await _require_table(connection, actor)
                yield Work(connection, actor)

    @asynccontextmanager
    async def retries(self, caller: Caller) -> AsyncIterator[Retries]:
        with _unless_erased():
            async with self.database.write() as connection:
                yield Retries(connection, caller)

    async def lines_of(self, caller: Caller, action_id: int) -> list[Line]:
        """One action as the caller may see it, at a table or in a direct message."""
        async with self.database.read() as connection:
            return await History(connection, caller).of_actions([action_id])

    @asynccontextmanager
    async def holdings(self, user_id: int) -> AsyncIterator[privacy.Holdings]:
        async with snapshot(self.database) as connection:
            yield privacy.Holdings(connection, user_id)

    @asynccontextmanager
    async def at_one_moment(self, actor: Actor) -> AsyncIterator[Work]:
        """For a long read, such as an export."""
        async with snapshot(self.database) as connection:
            await _require_table(connection, actor)
            yield Work(connection, actor)

    @asynccontextmanager
    async def importing(self, actor: Actor) -> AsyncIterator[int]:
        """An id for `Work.imports`. Unless the import is finished inside the block, nothing of it stays."""
        async with self.write(actor) as work:
            import_id = await work.imports.begin()
        try:
            yield import_id
        except Exception:
            await self._clear(import_id)
            raise

    async def forget(self, user_id: int) -> None:
        async with self.database.write() as connection:
            limbo_id = await privacy.forget(connection, user_id)
        await self._clear(limbo_id)

    async def erase_table(self, actor: Actor) -> None:
        async with self.write(actor) as work:
            await work.tables.erase()
        await self._clear(actor.table.id)

    async def _clear(self, limbo_id: int) -> None:
        with suppress(Unavailable):  # it is out of sight already, and the next sweep deletes the rest
            await clearing.clear(self.database, limbo_id)

    async def _find_places(self, wanted: Sequence[TableLookup]) -> list[Place | None]:
        async with self.database.read() as connection:
            return await find_places(connection, wanted)

    async def _append_all(self, entries: Sequence[journal.Rows]) -> list[None]:
        rows = journal.gathered(entries)
        if not await self.database.jot(rows):
            async with self.database.write() as connection:
                await journal.add_rows(connection, rows)
        return [None] * len(entries)
