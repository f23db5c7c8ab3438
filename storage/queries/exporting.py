"""Reading a whole table as it stood at one moment, a page at a time."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import Row, Select, Text, cast, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.characters.party import Party
from engine.combat.attack import Attack
from engine.entities import EntityKind
from engine.erasure import Erasure
from engine.files import table_file
from engine.files.records import ActionRecord, LineRecord
from engine.tables import Table
from storage import loading
from storage.database import Database
from storage.queries.base import on_server
from storage.queries.forgetting import DELETED_AT_ONCE, pending_erasure
from storage.queries.games import text_of
from storage.queries.reader import JOURNAL
from storage.queries.staging import IN_SIGHT, has_arrived, import_stands, is_kept, redacted
from storage.rows import character_from, entity_from
from storage.schema import actions, characters, entities, game_files, lines

_PAGE_ROWS, _PAGE_BIG_ROWS = 200, 20
_MOST_IDS = 1000

Page = tuple[str, Iterable[object]]
"""A list's name, and some of its entries. They are built as they are iterated, which can be done in a thread."""


@asynccontextmanager
async def snapshot(database: Database) -> AsyncIterator[AsyncConnection]:
    """Yield a connection that sees no later commit, and holds none up."""
    async with database.read() as connection:
        try:
            if database.file:
                await connection.exec_driver_sql("BEGIN")
            else:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection
        finally:
            await connection.invalidate()  # back in the pool, it could go on reading the past


async def pages(
    connection: AsyncConnection, query: Select[*tuple[Any, ...]], big_rows: bool = False
) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Yield a query's rows, a page at a time. The first page is empty, so that even an empty list is written."""
    yield []
    async with connection.stream(query) as result:
        async for page in result.partitions(_PAGE_BIG_ROWS if big_rows else _PAGE_ROWS):
            yield page


class Export:
    """Reads one gaming table's lists for its export file. NPCs' `known-as` names come from `channel_ids`."""

    def __init__(self, connection: AsyncConnection, table: Table, channel_ids: Sequence[int]) -> None:
        self.table = table
        self._connection, self._channel_ids = connection, channel_ids
        self._erasure: Erasure | None = None  # users who are forgotten, and whose data is yet to be deleted
        self._erased_attacks: dict[int, Attack] = {}  # those that their characters were in, by id

    async def pages(self) -> AsyncIterator[Page]:
        """Yield every list, a page at a time."""
        self._erasure = await pending_erasure(self._connection)
        for section in (self._games(), self._characters(), self._party(), self._entities(), self._log()):
            async for page in section:
                yield page

    async def _games(self) -> AsyncIterator[Page]:
        """Yield the text of each game file that the table uses, and then of each old one that it keeps."""
        execute, table_id = self._connection.execute, self.table.id
        in_use = list(self.table.settings.game_files.values())
        for digest in in_use:
            yield "games", [await text_of(execute, table_id, digest)]
        old = select(game_files.c.digest).where(game_files.c.table_id == table_id, game_files.c.digest.not_in(in_use))
        for digest in (await execute(old.order_by(game_files.c.used_at, game_files.c.digest))).scalars().all():
            yield "old-games", [await text_of(execute, table_id, digest)]

    async def _characters(self) -> AsyncIterator[Page]:
        """Yield pages of the table's characters as file entries, ending with those who moved to another table."""
        here = characters.c.table_id == self.table.id, has_arrived(characters), is_kept(characters)
        query = select(characters).where(*here).order_by(characters.c.place)
        async for page in pages(self._connection, query, big_rows=True):
            yield "characters", map(self._character_entry, [row._mapping for row in page])
        yield "characters", map(self._character_entry, await self._departed())

    def _character_entry(self, row: Mapping[Any, Any]) -> object:
        """Convert a character's database row to its entry in the table file."""
        character = character_from(row, self.table.settings).seen_from(*self._channel_ids)
        return table_file.write_character(character, row)

    async def _departed(self) -> list[Mapping[Any, Any]]:
        """Return the rows of characters who moved to another table, as they left and as deleted. The log names them."""
        guild_id = self.table.guild_id
        is_elsewhere = characters.c.table_id != self.table.id, on_server(characters, guild_id)
        moves = select(lines.c.id, lines.c.left_as).join(characters).where(on_server(lines, guild_id))
        found = await self._connection.execute(moves.where(lines.c.left_as.is_not(None), *is_elsewhere))
        rows = (json.loads(document) | {"status": Status.DELETED, "active": False} for _, document in sorted(found))
        # A column may be newer than the move.
        defaults = {column.name: getattr(column.server_default, "arg", None) for column in characters.c}
        return list({row["id"]: defaults | row for row in rows if row["table_id"] == self.table.id}.values())

    async def _party(self) -> AsyncIterator[Page]:
        """Yield the party's entry, unless its bag, clocks and counters are all empty."""
        party: Party | None = await loading.read_entity(
            self._connection.execute, self.table.id, EntityKind.PARTY, self.table.id
        )
        if party and (party.bag or party.clocks or party.counters):
            yield "party", [table_file.write_party(party)]

    async def _entities(self) -> AsyncIterator[Page]:
        """Yield every entity but the party. The live ones come last, so that an import keeps them in play."""
        here = entities.c.table_id == self.table.id, entities.c.kind != EntityKind.PARTY, import_stands(entities)
        query = select(*entities.c["kind", "id", "document"]).where(*here)
        query, is_big = query.order_by(*entities.c["live", "kind", "id"]), entities.c.kind == EntityKind.ROWS
        for part, big_rows in ((query.where(is_big), True), (query.where(~is_big), False)):
            async for page in pages(self._connection, part, big_rows):
                yield "entities", map(table_file.write_entity, filter(None, map(self._erased_entity, page)))

    def _erased_entity(self, row: Row[Any]) -> Mapping[Any, Any] | None:
        """Return an entity's row without any users who are being forgotten, or None if it is theirs alone."""
        if self._erasure is None or row.kind in DELETED_AT_ONCE:
            return row._mapping
        entity = self._erasure.entity(entity_from(row))
        if isinstance(entity, Attack) and not self._erasure.character_ids.isdisjoint(entity.character_ids):
            self._erased_attacks[entity.id] = entity
        return {**row._mapping, "document": entity.model_dump_json()} if entity else None

    def _erased_line(self, row: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """Return a journal line's row without any users who are being forgotten."""
        if self._erasure and row["other_id"] in self._erasure.character_ids:
            return {**row, "other_public_name": None}
        if self._erasure and row["entity"] in (EntityKind.TABLE, EntityKind.ENCOUNTER):
            return {**row, "delta": self._erasure.delta(row["delta"])}
        attack = self._erased_attacks.get(row["entity_id"]) if row["entity"] == EntityKind.ATTACK else None
        if self._erasure and attack:
            return {**row, "delta": self._erasure.delta(row["delta"], attack)}
        return row

    async def _log(self) -> AsyncIterator[Page]:
        """Yield pages of the table's journal as file entries, oldest action first."""
        line_ids = func.aggregate_strings(cast(lines.c.id, Text), ",").label("line_ids")
        by_action = select(line_ids).where(lines.c.table_id == self.table.id).group_by(lines.c.action_id)
        async for page in pages(self._connection, by_action.order_by(func.min(lines.c.id))):
            ids = [line_id for row in page for line_id in sorted(map(int, row.line_ids.split(",")))]
            yield "log", await self._actions(ids)

    async def _actions(self, line_ids: Sequence[int]) -> Iterator[object]:
        """Return file entries for the actions with these lines, fetched by line id so that PostgreSQL scans nothing."""
        action_rows: dict[int, Mapping[Any, Any]] = {}
        line_rows: defaultdict[int, list[Mapping[Any, Any]]] = defaultdict(list)
        travels = lines.c.entity.is_distinct_from(EntityKind.CHANNEL)  # a file gives no channel to a table
        for start in range(0, len(line_ids), _MOST_IDS):
            chosen = lines.c.id.in_(line_ids[start : start + _MOST_IDS])
            query = select().select_from(JOURNAL).where(chosen, IN_SIGHT, travels).order_by(lines.c.id)
            for row in (await self._connection.execute(query.add_columns(*redacted(*actions.c)))).mappings():
                action_rows[row["id"]] = row
            for row in (await self._connection.execute(query.add_columns(*redacted(*lines.c)))).mappings():
                line_rows[row["action_id"]].append(self._erased_line(row))
        return (
            ActionRecord.from_row(row) | {"lines": list(map(LineRecord.from_row, line_rows[action_id]))}
            for action_id, row in action_rows.items()
        )
