"""Which table a channel belongs to, and changing tables."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    bindparam,
    delete,
    insert,
    literal,
    select,
    union_all,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.errors import Refusal
from engine.tables import Table, TableSettings
from storage.actor import Queries
from storage.queries import limbo
from storage.queries.games import keep_files, with_games
from storage.queries.staleness import Staleness
from storage.rows import table_from, table_of
from storage.schema import blows, channels, characters, fights, lines, servers, tables, upsert
from storage.shortcut import Shortcut

_OWN_TABLE = 0


_TABLES = union_all(
    select(tables, literal(_OWN_TABLE, BigInteger).label("channel_id")).where(
        tables.c.guild_id.in_(bindparam("guilds", expanding=True)), tables.c.home_channel_id == _OWN_TABLE
    ),
    select(tables, channels.c.id).join(channels).where(channels.c.id.in_(bindparam("channels", expanding=True))),
).subquery()
_PLACES = select(
    _TABLES.c.id.label("place_id"), *_TABLES.c["guild_id", "home_channel_id", "settings", "channel_id"], characters
).outerjoin(
    characters,
    (characters.c.table_id == _TABLES.c.id)
    & characters.c.owner_id.in_(bindparam("users", expanding=True))
    & characters.c.active,
)
_ONE_PLACE = f"""
    SELECT tables.id AS place_id, guild_id, home_channel_id, settings, characters.*
    FROM tables LEFT JOIN characters ON table_id = tables.id AND owner_id = :user AND active
    WHERE guild_id = :guild AND tables.id = coalesce(
        (SELECT table_id FROM channels WHERE id = :channel),
        (SELECT id FROM tables WHERE guild_id = :guild AND home_channel_id = {_OWN_TABLE})
    )"""


@dataclass(frozen=True, slots=True)
class TableLookup:
    guild_id: int
    channel_id: int  # a thread's parent
    user_id: int
    has_bot: bool = True


Place = tuple[Table, Mapping[Any, Any] | None]
"""A table, as yet without its games from files, and the row of a user's active character at it."""


async def find_places(connection: AsyncConnection, wanted: Sequence[TableLookup]) -> list[Place | None]:
    """One query, however many are asking. None for a server that has no table yet."""
    ids = {
        "guilds": list({each.guild_id for each in wanted}),
        "channels": list({each.channel_id for each in wanted}),
        "users": list({each.user_id for each in wanted}),
    }
    rows = (await connection.execute(_PLACES, ids)).mappings().all()
    found = {(row["guild_id"], row["channel_id"]): row for row in rows}
    active = {(row["place_id"], row["owner_id"]): row for row in rows}
    seats = ((of, found.get((of.guild_id, of.channel_id)) or found.get((of.guild_id, _OWN_TABLE))) for of in wanted)
    return [(_table_in(row), active.get((row["place_id"], of.user_id))) if row else None for of, row in seats]


def glance_at_place(glance: Shortcut, of: TableLookup) -> Place | None:
    for row in glance.rows(_ONE_PLACE, {"guild": of.guild_id, "channel": of.channel_id, "user": of.user_id}) or ():
        return _table_in(row), row if row["id"] else None
    return None


def _table_in(row: Mapping[Any, Any]) -> Table:
    return table_of(row["place_id"], row["guild_id"], row["home_channel_id"], row["settings"])


async def open_server(connection: AsyncConnection, guild_id: int, has_bot: bool) -> None:
    await connection.execute(upsert(connection, servers).values(id=guild_id, has_bot=has_bot).on_conflict_do_nothing())
    row = {"guild_id": guild_id, "home_channel_id": _OWN_TABLE, "settings": TableSettings().model_dump_json()}
    await connection.execute(upsert(connection, tables).values(row).on_conflict_do_nothing())


async def lock_server(connection: AsyncConnection, guild_id: int) -> None:
    """One lock for a whole server guards its caps and names too, and cannot deadlock. SQLite has locked already."""
    if connection.dialect.name != "sqlite":
        await connection.execute(select(servers.c.id).where(servers.c.id == guild_id).with_for_update())


class Tables(Queries):
    async def current(self) -> Table:
        row = (await self._execute(select(tables).where(tables.c.id == self._table_id))).first()
        if row is None:
            raise Refusal("This table has just been erased.")
        return await self._with_games(table_from(row))

    async def _with_games(self, table: Table) -> Table:
        return table.but(settings=await with_games(self._connection, table.id, table.settings))

    async def save(self, table: Table, settings: TableSettings, texts: Mapping[str, str] | None = None) -> Table:
        """`texts` has the file of each game that is new to it, by digest."""
        if settings.taught != table.settings.taught:
            await keep_files(self._connection, table.id, settings, texts or {})
        if settings.rules != table.settings.rules:  # what was asked for may have gone
            self._aftermath.has_new_rules = True
            await self._beside(Staleness).open_asks()
        changed_at = self._actor.at if settings.gms != table.settings.gms else table.settings.gms_changed_at
        table = table.but(settings=settings.but(gms_changed_at=changed_at))
        await self._execute(
            update(tables).where(tables.c.id == table.id).values(settings=table.settings.model_dump_json())
        )
        return table

    async def channel_ids(self, table: Table) -> list[int]:
        return list((await self._execute(select(channels.c.id).where(channels.c.table_id == table.id))).scalars())

    async def of_channel(self, channel_id: int) -> Table:
        guild_id = self._actor.table.guild_id
        await open_server(self._connection, guild_id, has_bot=True)  # its own table may have been erased
        [place] = await find_places(self._connection, [TableLookup(guild_id, channel_id, self._actor.user_id)])
        assert place is not None
        return await self._with_games(place[0])

    async def own_table_for(self, channel_id: int, settings: TableSettings) -> Table:
        """The channel's own table: a new one with these settings, unless it had one before."""
        home = {"guild_id": self._actor.table.guild_id, "home_channel_id": channel_id}
        row = (await self._execute(select(tables).filter_by(**home))).first()
        adding = insert(tables).values(**home, settings=settings.model_dump_json()).returning(tables)
        return table_from(row or (await self._execute(adding)).one())

    async def seat_channel(self, channel_id: int, table: Table | None) -> None:
        """Moves a channel from the actor's table to this one, or to the server's own."""
        await self._execute(delete(channels).where(channels.c.id == channel_id))
        if table and table.home_channel_id:
            await self._execute(insert(channels).values(id=channel_id, table_id=table.id))
        left = self._actor.table
        if left.home_channel_id and not await self.channel_ids(left):
            # Nobody can reach these now, and they would stop its characters from moving.
            await self._execute(delete(fights).where(fights.c.table_id == left.id))
            await self._execute(delete(blows).where(blows.c.table_id == left.id))

    async def erase(self) -> None:
        """Sends it to limbo. An empty table takes its place, with its channels and its GMs but a new id."""
        old = await self.current()
        # A character that moved here goes back, deleted and as it was then, so that its old table's log stays whole.
        arrivals = select(lines.c.id, lines.c.left_as).where(lines.c.table_id == old.id, lines.c.left_as.is_not(None))
        for _, document in sorted(await self._execute(arrivals), reverse=True):
            earlier = json.loads(document) | {"status": Status.DELETED, "active": False}
            still_here = (characters.c.id == earlier.pop("id"), characters.c.table_id == old.id)
            old_table = select(tables.c.id).where(tables.c.id == earlier["table_id"], tables.c.guild_id == old.guild_id)
            await self._execute(update(characters).where(*still_here, old_table.exists()).values(earlier))
        await limbo.enter(self._connection, old.id)
        kept = TableSettings(gms=old.settings.gms, gms_changed_at=old.settings.gms_changed_at)
        new = await self.own_table_for(old.home_channel_id or _OWN_TABLE, kept)
        await self._execute(update(channels).where(channels.c.table_id == old.id).values(table_id=new.id))
