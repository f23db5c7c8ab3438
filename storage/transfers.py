"""Exporting, importing and erasing a whole table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from sqlalchemy.exc import IntegrityError

from engine.actors import Actor
from engine.errors import Refusal
from engine.files import arrival
from engine.files.arrival import Arrival
from engine.files.table_file import Part
from engine.files.table_importer import Batch, Destination, TableImporter
from engine.tables import TableSettings
from storage import loading
from storage.commits import refusal_for
from storage.errors import AlreadyDone
from storage.queries import importing
from storage.queries.exporting import Export, snapshot
from storage.random_tables import RandomTables
from storage.store import Store
from storage.work import Work


@asynccontextmanager
async def exporting(store: Store, actor: Actor) -> AsyncIterator[Export]:
    """Yield the actor's table as it is at this moment, however long it takes to read."""
    async with snapshot(store.database) as connection:
        table = await loading.read_settings(connection.execute, actor.table.guild_id, actor.table.id)
        # What a private thread knows must not become known wherever the file is imported.
        audience = actor.in_channel(actor.parent_channel_id) if actor.in_private_thread else actor
        yield Export(connection, table, audience.here)


async def destination(work: Work, head: Part, channel_exists: bool) -> Destination:
    """Return where a file would go, if the actor imported it. `channel_exists` is said of the export's channel."""
    actor, table = work.actor, work.table
    own_table_id, channels = await loading.read_channels(work.execute, table.guild_id)
    is_on_this_server = channel_exists and head.guild_id == table.guild_id
    has_channel = is_on_this_server and channels.get(head.channel_id or 0, own_table_id) == table.id
    return Destination(table.id, table.guild_id, actor.channel_id, has_channel, work.state.last_place(actor), actor.at)


class StagedImport:
    """An import whose rows are out of sight until `finish` is committed."""

    def __init__(self, store: Store, importer: TableImporter, import_id: int) -> None:
        self._store, self._importer, self._id = store, importer, import_id

    async def add(self, batch: Batch) -> None:
        """Store one batch of the file's rows out of sight, in its own transaction. Refuse a repeated id."""
        try:
            async with self._store.database.write() as connection:
                await importing.add(connection, self._importer.destination.table_id, self._id, batch)
        except IntegrityError as error:
            refusal = refusal_for(error)
            if isinstance(refusal, AlreadyDone):
                raise Refusal("Two entries in the file have the same id.") from None
            raise refusal from None

    async def finish(self, work: Work, settings: TableSettings) -> Arrival:
        """Record the import as one action, which gives the table these settings."""
        importer = self._importer
        # A thousand sheets would make a long transaction, so only those that a rule needs are read and saved again.
        needed_ids = arrival.needed_in_full([live.entity for live in importer.live_entities])
        in_full = await loading.read_characters(work.execute, work.table.but(settings=settings), needed_ids)
        outlines = [outline.before_creation() for outline in importer.cast if outline.id not in needed_ids]
        work.include([*in_full, *outlines])
        work.saved_by_a_job.update(outline.key for outline in outlines)

        await RandomTables(work).require_room([live.entity for live in importer.live_entities])
        arrived = arrival.arrival(work.state, importer, settings, self._id)
        await work.record(arrived.action)
        cast = [work.state.characters[outline.id] for outline in outlines]
        work.on_commit(partial(importing.finish, import_id=self._id, cast=cast))
        texts = importer.game_texts
        work.on_commit(partial(importing.add_game_files, table=work.table, texts=texts, now=work.actor.at))
        return arrived


@asynccontextmanager
async def staged_import(store: Store, importer: TableImporter) -> AsyncIterator[StagedImport]:
    """Begin an import. Unless it is finished and committed inside the block, nothing of it stays."""
    async with store.database.write() as connection:
        import_id = await importing.begin(connection)
    try:
        yield StagedImport(store, importer, import_id)
    except Exception:
        await store.clear(import_id)
        raise
