"""The way in to storage. A command reads a table's cached state, decides in the engine, and commits once."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from engine.actors import Actor, Caller
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action
from engine.journal.lines import Line
from engine.journal.state import TableState
from engine.tables import TableSettings
from storage import loading
from storage.batching import Batcher
from storage.cache import CachedServer, StateCache, trimmed
from storage.commits import Commit, Write, commit_together
from storage.database import TIMEOUT, Database
from storage.errors import StaleState, Unavailable
from storage.post_commit import Subject
from storage.queries import clearing, forgetting, journal, privacy, tables
from storage.queries.cards import CardSearch, Posted, delete_cards, find_cards, read_card
from storage.queries.exporting import snapshot
from storage.queries.history import History
from storage.queries.retries import Retries
from storage.work import Work


@dataclass(frozen=True, slots=True)
class TableLookup:
    """The Discord server and channel that an interaction came from, by which its gaming table is found."""

    guild_id: int
    channel_id: int  # a thread's parent
    has_bot: bool = True


class Store:
    """The bot's way into the database: it finds tables, hands out units of work, and commits them."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.cache = StateCache()
        self._versions = Batcher(partial(loading.read_versions, database.execute))
        self._card_searches = Batcher(partial(find_cards, database.execute))
        self._commits = Batcher(partial(commit_together, database))

    async def find_table(self, lookup: TableLookup) -> TableState:
        """Return the current state of a channel's table, whichever process wrote to it last."""
        server = self.cache.server(lookup.guild_id)
        cached_version = server.version
        version = await self._versions.submit(lookup.guild_id)
        # One of our own commits may have landed while the version was being read.
        is_current = version is not None and version in (cached_version, server.version)
        if is_current and (state := self.cache.get(server, server.table_id_of(lookup.channel_id))):
            return state
        async with _locked(server):
            if not is_current and version != server.version:
                await self._forget_if_stale(server)
            return await self._load(server, lookup)

    async def _forget_if_stale(self, server: CachedServer) -> None:
        """Drop a server's cached tables if its version in the database has changed."""
        if server.version is not None and await self._versions.submit(server.guild_id) != server.version:
            server.forget()

    async def _load(self, server: CachedServer, wanted: TableLookup | int) -> TableState:
        """Return a table's state, by channel or by id, reading it if it is not cached. The caller holds the lock."""
        while True:
            if server.version is None:
                await self._load_server(server, wanted if isinstance(wanted, TableLookup) else None)
            table_id = server.table_id_of(wanted.channel_id) if isinstance(wanted, TableLookup) else wanted
            if state := self.cache.get(server, table_id):
                return state
            try:
                state = await loading.read_table(self.database.execute, server.guild_id, table_id)
            except Refusal:
                await self._forget_if_stale(server)
                if server.version is None:
                    continue
                raise
            await self._forget_if_stale(server)  # another process may have committed between those reads
            if server.version is not None:
                self.cache.put(server, state)
                return state

    async def _load_server(self, server: CachedServer, lookup: TableLookup | None) -> None:
        """Read a server's version and channels into the cache, first adding a new server if `lookup` is given."""
        while True:
            version = await self._versions.submit(server.guild_id)
            own_table_id, channels = await loading.read_channels(self.database.execute, server.guild_id)
            if version is not None and own_table_id:
                server.version, server.own_table_id, server.channels = version, own_table_id, channels
                return
            if lookup is None:
                raise Refusal("This table has just been erased. Nothing was saved.")
            async with self.database.write() as connection:
                await tables.open_server(connection, server.guild_id, lookup.has_bot)

    async def state_of(self, guild_id: int, table_id: int) -> TableState:
        """Return a table's state, without checking the version again."""
        server = self.cache.server(guild_id)
        if state := self.cache.get(server, table_id):
            return state
        async with _locked(server):
            return await self._load(server, table_id)

    @asynccontextmanager
    async def read(self, actor: Actor) -> AsyncIterator[Work]:
        """Yield a unit of work that only reads. It must not be opened inside `write`."""
        state = await self.state_of(actor.table.guild_id, actor.table.id)
        yield Work(self.database, self.database.execute, state, actor)

    @asynccontextmanager
    async def write(self, actor: Actor, dice: Dice, first_id: int) -> AsyncIterator[Work]:
        """Yield a unit of work, and commit it when the block ends. A server has one at a time.

        `first_id` is for its first action. Raises StaleState if another process has changed the server meanwhile.
        """
        server = self.cache.server(actor.table.guild_id)
        async with _locked(server):
            state = await self._load(server, actor.table.id)
            if state.table.settings.rules != actor.table.settings.rules:
                raise Refusal("This table's rules have just changed. Nothing was saved, so try again.")
            work = Work(self.database, self.database.execute, state, actor, dice, first_id)
            yield work
            await self._commit(server, work)

    async def _commit(self, server: CachedServer, work: Work) -> None:
        """Save a unit of work's changes and update the cache. Raise StaleState if another process wrote first."""
        commit, version = await work.to_commit(), server.version
        if not (commit.rows or commit.jobs):
            return
        assert version is not None
        commit.decided_on = server.guild_id, version
        is_saved = False
        try:
            is_saved = await self._commits.submit(commit)
        finally:
            if is_saved and not work.outdates_cache:
                server.version = version + 1
                self.cache.put(server, trimmed(work.state))
            else:  # after an error, nobody can say whether it was saved
                server.forget()
        if not is_saved:
            raise StaleState

    async def append(self, caller: Caller, action: Action, action_id: int) -> Action:
        """Commit an action that changes nothing, which needs neither the server's lock nor its version."""
        assert action.is_plain
        action, commit = replace(action, id=action_id), Commit()
        journal.add_action(commit, caller, action)
        await self._commits.submit(commit)
        return action

    async def remember(self, actor: Actor, posted: Sequence[Posted]) -> None:
        """Store what each of these posted messages shows, so that it can be redrawn when that changes."""
        await self._commits.submit(Commit({Write.SAVE_CARD: [card.row(actor.table.id) for card in posted]}))

    async def forget_cards(self, actor: Actor, posted: Sequence[Posted]) -> None:
        """Stop redrawing these messages."""
        async with self.database.write() as connection:
            await delete_cards(connection.execute, actor.table.id, [card.message_id for card in posted])

    async def card_in(self, actor: Actor, message_id: int) -> Posted | None:
        """Return what one of the table's messages shows, if it has a subject."""
        return await read_card(self.database.execute, actor.table.id, message_id)

    async def cards_showing(self, actor: Actor, subjects: Collection[Subject]) -> list[Posted]:
        """Return the table's messages that show these subjects."""
        return await self._card_searches.submit(CardSearch(actor.table.id, subjects))

    def retries(self, caller: Caller) -> Retries:
        """Return the store of this caller's refused commands, which a button can run again."""
        return Retries(self.database, caller)

    async def lines_of(self, caller: Caller, action_id: int) -> list[Line]:
        """Return one action as the caller may see it, at a table or in a direct message."""
        return await History[Line](self.database.execute, caller).of_actions([action_id])

    async def open_table(self, guild_id: int, home_channel_id: int, settings: TableSettings) -> TableState:
        """Return a channel's own table: a new one with these settings, unless the channel had one before."""
        async with self.database.write() as connection:
            table_id = await tables.open_table(connection, guild_id, home_channel_id, settings)
        return await self.state_of(guild_id, table_id)

    @asynccontextmanager
    async def holdings(self, user_id: int) -> AsyncIterator[privacy.Holdings]:
        """Yield everything that is held about a user, as it is at one moment."""
        async with snapshot(self.database) as connection:
            yield privacy.Holdings(connection, user_id)

    async def forget(self, user_id: int) -> list[forgetting.InterruptedTable]:
        """Erase everything that is held about a user, and return the tables where they played."""
        async with self.database.write() as connection:
            deletion_id, guild_ids, interrupted = await forgetting.forget(connection, user_id)
        for server in map(self.cache.server, guild_ids):
            with suppress(Unavailable):  # its version has moved on, so the next interaction drops it instead
                async with _locked(server):
                    server.forget()
        await self.clear(deletion_id)
        return interrupted

    async def clear(self, deletion_id: int) -> None:
        """Delete an erased table, a forgotten user's rows, or an import that failed."""
        with suppress(Unavailable):  # it is out of sight already, and the next sweep deletes the rest
            await clearing.clear(self.database, deletion_id)


@asynccontextmanager
async def _locked(server: CachedServer) -> AsyncIterator[None]:
    """Hold a server's lock for the block, or raise Unavailable if the wait for it is too long."""
    try:
        async with asyncio.timeout(2 * TIMEOUT if server.lock.locked() else None):
            await server.lock.acquire()
    except TimeoutError:
        raise Unavailable("an earlier write at this server is taking too long") from None
    try:
        yield
    finally:
        server.lock.release()
