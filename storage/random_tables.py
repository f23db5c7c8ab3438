"""Reading and saving a table's random tables and decks, which are not part of its cached state."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Text, bindparam, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import limits
from engine.draws import decks, drawing, editing
from engine.draws.catalog import Catalog, Listing, name_hash, require_room
from engine.draws.entities import Deck, RandomTable, StoredRows, Version
from engine.entities import EntityKind
from engine.errors import Refusal
from engine.journal.actions import Action, Change
from engine.journal.edits import Delta
from engine.journal.lines import Line
from engine.random_tables.rows import Rows
from storage import loading
from storage.queries.staging import has_arrived
from storage.rows import entity_row
from storage.schema import entities, lines
from storage.work import Work

_AT_TABLE = entities.c.table_id == bindparam("table_id")
_LIVE = select(entities.c.document).where(_AT_TABLE, entities.c.live, has_arrived(entities)).order_by(entities.c.id)
_TABLES = _LIVE.where(entities.c.kind == EntityKind.RANDOM_TABLE)
_DECKS = _LIVE.where(entities.c.kind == EntityKind.DECK, entities.c.document.contains(bindparam("hash", type_=Text)))
_IDS = select(entities.c.id).where(_AT_TABLE, has_arrived(entities))
_ROWS_IDS = _IDS.where(entities.c.kind == EntityKind.ROWS)
_LATEST_VERSION_CHANGES = (
    select(lines.c.delta)
    .where(lines.c.entity_id.in_(_IDS.where(entities.c.kind == EntityKind.RANDOM_TABLE)))
    .where(lines.c.entity == EntityKind.RANDOM_TABLE, lines.c.delta.contains('"rows_id"'))
    .order_by(lines.c.id.desc())
    .limit(limits.OLD_RANDOM_TABLES)
)


class RandomTables:
    """Random tables for one unit of work. In a write, the commit's version check covers all that is read here."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._parameters = {"table_id": work.table.id}

    async def stored(self) -> list[RandomTable]:
        """Return the random tables that are stored for this group, without their rows."""
        documents = (await self._work.execute(_TABLES, self._parameters)).scalars()
        return [RandomTable.model_validate_json(document) for document in documents]

    async def catalog(self) -> Catalog:
        """Return every random table that this group can draw from: its own, its games' and the playing cards."""
        return Catalog(self._work.table.settings, await self.stored())

    async def rows(self, listing: Listing) -> Rows:
        """Return a random table's rows, reading them from the database if a GM made it."""
        if not isinstance(listing.rows, int):
            return listing.rows
        work = self._work
        stored: StoredRows | None = await loading.read_entity(
            work.execute, work.table.id, EntityKind.ROWS, listing.rows
        )
        if stored is None:
            raise Refusal(f"I no longer have the rows of {listing.name}. Make it again.")
        return stored.rows

    async def decks(self, listing: Listing) -> list[Deck]:
        """Return the records of the cards that are out. There is none until the first draw."""
        parameters = self._parameters | {"hash": name_hash(listing.deck_name)}
        documents = (await self._work.execute(_DECKS, parameters)).scalars()
        return [Deck.model_validate_json(document) for document in documents]

    async def draw(self, catalog: Catalog, listing: Listing, times: int, secret: bool) -> Action:
        """Record a draw, reading only the tables that it comes to."""
        steps = drawing.draw(self._work.scene, catalog, listing, times, secret)
        try:
            needed = next(steps)
            while True:
                contents = drawing.Contents(await self.rows(needed), await self.decks(needed) if needed.is_deck else ())
                needed = steps.send(contents)
        except StopIteration as finished:
            return await self._work.record(finished.value)

    async def revealing(self, secrets: Sequence[Line]) -> list[Change[Any]]:
        """Return the changes to decks that go with revealing these lines."""
        deck_ids = [line.entity.id for line in secrets if line.entity and line.entity.kind is EntityKind.DECK]
        found = [deck for deck_id in deck_ids if (deck := await self._work.load(Deck, deck_id))]
        return decks.revealing(self._work.actor, found, secrets[0].action_id)

    async def save(self, name: str, stored: StoredRows, version: Version, players: bool | None) -> Action:
        """Record a new or replaced table, and delete the rows that are now too old for an undo to bring back."""
        work, catalog = self._work, await self.catalog()
        action = await work.record(editing.saving(work.table.settings, catalog, name, version, players))
        kept = {table.version.rows_id for table in catalog.stored.values() if table.version}
        for document in (await work.execute(_LATEST_VERSION_CHANGES, self._parameters)).scalars():
            for edit in Delta.model_validate_json(document).edits:
                if edit.path == ("version",):
                    kept.update(side["rows_id"] for side in (edit.before, edit.after) if side)
        unused = await self._rows_ids() - kept
        work.on_commit(partial(_store_rows, table_id=work.table.id, stored=stored, unused_ids=unused))
        return action

    async def _rows_ids(self) -> set[int]:
        """Return the id of every stored version of this group's random tables' rows."""
        return set((await self._work.execute(_ROWS_IDS, self._parameters)).scalars())

    async def require_room(self, changed: Collection[object]) -> None:
        """Refuse an import or an undo that leaves these entities, if it would repeat a name or pass the cap."""
        if tables := {table.id: table for table in changed if isinstance(table, RandomTable)}:
            all_tables = {table.id: table for table in await self.stored()} | tables
            require_room([table for table in all_tables.values() if table.is_live])

    async def require_consistent(self, changed: Collection[object]) -> None:
        """Refuse an undo that leaves these entities, if there is no room for them or their rows have been deleted."""
        await self.require_room(changed)
        versions = {table.name: table.version for table in changed if isinstance(table, RandomTable) and table.version}
        rows_ids = await self._rows_ids() if versions else set()
        for name, version in versions.items():
            if version.rows_id not in rows_ids:
                raise Refusal(f"I no longer have those rows of {name}, so that can't be undone.")


async def _store_rows(connection: AsyncConnection, table_id: int, stored: StoredRows, unused_ids: set[int]) -> None:
    """Insert a new version of a random table's rows, and delete the old versions with these ids."""
    await connection.execute(insert(entities).values(entity_row(table_id, stored)))
    if unused_ids:
        of_rows = delete(entities).filter_by(table_id=table_id, kind=EntityKind.ROWS)
        await connection.execute(of_rows.where(entities.c.id.in_(unused_ids)))
