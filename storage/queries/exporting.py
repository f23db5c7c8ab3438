"""A whole table as it stood at one moment, a page at a time."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import Row, Select, Text, cast, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.files import table_file
from engine.files.records import OF_A_TABLE, OF_AN_ACTION, ActionRecord
from engine.tables import TableSettings
from storage.actor import Queries
from storage.database import Database
from storage.queries.characters import Characters
from storage.queries.games import text_of
from storage.queries.limbo import IN_SIGHT, has_arrived, is_kept, veiled
from storage.queries.reader import JOURNAL
from storage.rows import character_from
from storage.schema import actions, characters, lines, metadata

_AT_ONCE = 200
_MOST_IDS = 1000

Page = tuple[str, Iterable[object]]
"""A list's name, and some of its entries. They are made as they are gone through, which can be done in a thread."""


@asynccontextmanager
async def snapshot(database: Database) -> AsyncIterator[AsyncConnection]:
    """A connection that sees no later commit, and holds none up."""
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
    connection: AsyncConnection, query: Select[*tuple[Any, ...]], few: bool = False
) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    """`few` is for big rows. There is always a first page, though it may be empty."""
    yield []
    async with connection.stream(query) as result:
        async for page in result.partitions(_AT_ONCE // 10 if few else _AT_ONCE):
            yield page


class Export(Queries):
    async def pages(self, settings: TableSettings) -> AsyncIterator[Page]:
        for digest in settings.taught.values():
            yield "games", [await text_of(self._connection, self._table_id, digest)]
        here = select(characters).where(characters.c.table_id == self._table_id, has_arrived(characters))
        here = here.where(characters.c.status != Status.SHARED, is_kept(characters)).order_by(characters.c.place)
        async for page in pages(self._connection, here, few=True):
            yield "characters", self._characters([row._mapping for row in page], settings)
        yield "characters", self._characters(await self._departed(), settings)
        if (party := await self._beside(Characters).shared()).id:
            yield "party", [table_file.write_party(party)]
        for name, kind in OF_A_TABLE.items():
            rows = metadata.tables[name]
            query = select(*veiled(*rows.c)).where(rows.c.table_id == self._table_id, has_arrived(rows))
            async for page in pages(self._connection, query.order_by(rows.c.id)):
                yield name, map(kind.written, (row._mapping for row in page))
        grouped = select(lines.c.action_id, func.aggregate_strings(cast(lines.c.id, Text), ",").label("line_ids"))
        grouped = grouped.where(lines.c.table_id == self._table_id).group_by(lines.c.action_id)
        async for page in pages(self._connection, grouped.order_by(func.min(lines.c.id))):
            line_ids = [each for row in page for each in sorted(map(int, row.line_ids.split(",")))]
            yield "log", await self._actions([row.action_id for row in page], line_ids)

    def _characters(self, rows: Iterable[Mapping[Any, Any]], settings: TableSettings) -> Iterator[object]:
        return (
            table_file.write_character(character_from(row, settings).seen_from(*self._actor.here), row) for row in rows
        )

    async def _departed(self) -> list[Mapping[Any, Any]]:
        """The log names those who moved away. They travel as deleted, and as they left: the rest is another table's."""
        is_elsewhere = characters.c.table_id != self._table_id, self._on_server(characters)
        moves = select(lines.c.id, lines.c.left_as).join(characters).where(self._on_server(lines))
        found = await self._execute(moves.where(lines.c.left_as.is_not(None), *is_elsewhere))
        rows = (json.loads(document) | {"status": Status.DELETED, "active": False} for _, document in sorted(found))
        # A column may be newer than the move.
        blank = {each.name: getattr(each.server_default, "arg", None) for each in characters.c}
        return list({row["id"]: blank | row for row in rows if row["table_id"] == self._table_id}.values())

    async def _actions(self, ids: Sequence[int], line_ids: Sequence[int]) -> Iterator[object]:
        """Lines are fetched by their own ids: by their actions', PostgreSQL may scan them all for every page."""
        found: defaultdict[str, list[Mapping[Any, Any]]] = defaultdict(list)
        for start in range(0, len(line_ids), _MOST_IDS):
            chosen = lines.c.id.in_(line_ids[start : start + _MOST_IDS])
            seen = select().select_from(JOURNAL).where(chosen, IN_SIGHT).order_by(lines.c.id)
            for rows in (actions, lines):
                found[rows.name] += (await self._execute(seen.add_columns(*veiled(*rows.c)))).mappings()
        for rows in (metadata.tables[name] for name in OF_AN_ACTION if name != lines.name):
            found[rows.name] += (await self._execute(select(rows).where(rows.c.action_id.in_(ids)))).mappings()
        return _log(found)


def _log(found: Mapping[str, Sequence[Mapping[Any, Any]]]) -> Iterator[object]:
    theirs: defaultdict[int, defaultdict[str, list[object]]] = defaultdict(lambda: defaultdict(list))
    for name, kind in OF_AN_ACTION.items():
        for row in found[name]:
            theirs[row["action_id"]][name].append(kind.written(row))
    for action_id, row in {row["id"]: row for row in found["actions"]}.items():
        yield ActionRecord.written(row) | theirs[action_id]
