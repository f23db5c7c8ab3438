"""Writing a table file's rows out of sight, and then showing them all at once."""

import time
from collections.abc import Sequence

from sqlalchemy import Delete, Update, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from engine.characters.character import Character, Status
from engine.errors import Refusal
from engine.files.records import PartyRecord
from engine.files.table_importer import Batch
from engine.journal.actions import Action, Change, Kind, Visibility
from storage.actor import Queries
from storage.queries import journal
from storage.queries.characters import Characters
from storage.queries.limbo import enter
from storage.queries.tables import TableLookup, find_places
from storage.schema import characters, limbo, metadata, tables

KEPT_SECONDS = 5 * 60
"""An import that has written nothing for this long is taken to have died."""


class Imports(Queries):
    async def begin(self) -> int:
        return await enter(self._connection, kept_until=int(time.time()) + KEPT_SECONDS)

    async def has_channel(self, channel_id: int) -> bool:
        [place] = await find_places(self._connection, [TableLookup(self._actor.table.guild_id, channel_id, 0)])
        return place is not None and place[0].id == self._table_id

    async def _while_wanted(self, import_id: int, statement: Update | Delete) -> None:
        if not (await self._execute(statement.where(limbo.c.id == import_id, limbo.c.kept_until > 0))).rowcount:
            raise Refusal("Someone in that file has just had their data erased, or I stalled. Nothing was imported.")

    async def add(self, import_id: int, batch: Batch) -> None:
        await self._while_wanted(import_id, update(limbo).values(kept_until=int(time.time()) + KEPT_SECONDS))
        for rows in (each for each in metadata.sorted_tables if each.name in batch):
            ours = {"table_id": self._table_id, "import_id": import_id}
            ours = {name: value for name, value in ours.items() if name in rows.c}
            new = [row | ours for row in batch[rows.name]]
            if rows is characters:  # nothing lists the deleted, so only the others need wait elsewhere
                new = [row if row["status"] is Status.DELETED else row | {"table_id": import_id} for row in new]
            try:
                await self._execute(insert(rows), new)
            except IntegrityError:
                raise Refusal(f"The file's {rows.name} repeat or contradict each other.") from None

    async def finish(self, import_id: int, cast: Sequence[Character], party: PartyRecord | None = None) -> None:
        await self._while_wanted(import_id, delete(limbo))
        seated = self._beside(Characters)
        if party:
            shared = await seated.stored_shared()
            await seated.apply([Change(shared, party.added_to(shared))])
        if cast:
            await seated.require_room(cast)
            playing = select(characters.c.owner_id).where(characters.c.table_id == self._table_id, characters.c.active)
            busy = set((await self._execute(playing)).scalars())
            active = {each.owner_id: each.id for each in cast if each.active and each.owner_id not in busy}
            await self._execute(
                update(characters)
                .where(characters.c.table_id == import_id)
                .values(
                    table_id=self._table_id,
                    active=characters.c.id.in_(active.values()),
                    place=characters.c.place + await seated.last_place(),
                )
            )
            joining = Action(Kind.TABLE, Visibility.HIDDEN, changes=[Change(None, each) for each in cast])
            await journal.add_rows(self._connection, journal.rows_of(self._actor, joining))
        await self._execute(delete(tables).where(tables.c.id == import_id))
