"""Everything held about one user, on every server; and erasing it."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character, Status
from engine.journal.actions import Line, Visibility
from engine.rules.sheets import Draft
from engine.tables import GameMasters, Table, TableSettings
from storage.queries.exporting import pages
from storage.queries.fights import fights_at, withdraw
from storage.queries.games import with_games
from storage.queries.limbo import ACTOR_FORGOTTEN, NO_SERVER, at_a_table, enter, has_arrived, is_kept
from storage.queries.reader import Reader
from storage.queries.retries import NEWEST_FIRST, Retry
from storage.queries.tables import lock_server
from storage.rows import character_from, settings_from, table_from
from storage.schema import actions, asks, blows, characters, drafts, fights, limbo, lines, retries, tables


@dataclass(frozen=True)
class Holdings:
    """Each list is read a page at a time, and a page's values are made as it is gone through."""

    connection: AsyncConnection
    user_id: int

    async def gm_of(self) -> list[Table]:
        return await _tables_run_by(self.connection, self.user_id)

    async def characters(self) -> AsyncIterator[Iterable[tuple[int, Character]]]:
        """Each with its server's id."""
        theirs = characters.c.owner_id == self.user_id, is_kept(characters), has_arrived(characters)
        query = select(characters, *tables.c["guild_id", "settings"]).join(tables).where(*theirs)
        async for page in pages(self.connection, query.order_by(*characters.c["table_id", "place"]), few=True):
            for _, rows in groupby(page, lambda row: row.table_id):
                first, *others = rows
                settings = await with_games(self.connection, first.table_id, settings_from(first.settings))
                yield [(row.guild_id, character_from(row._mapping, settings)) for row in (first, *others)]
            yield ()

    async def drafts(self) -> AsyncIterator[Iterable[Draft]]:
        query = select(drafts.c.draft).where(drafts.c.user_id == self.user_id, at_a_table(drafts))
        async for page in pages(self.connection, query):
            yield (Draft.model_validate_json(row.draft) for row in page)

    async def request_notes(self) -> AsyncIterator[Iterable[str]]:
        theirs = asks.c.asker_id == self.user_id, asks.c.note != "", at_a_table(asks), has_arrived(asks)
        async for page in pages(self.connection, select(asks.c.note).where(*theirs)):
            yield (row.note for row in page)

    async def retries(self) -> AsyncIterator[Iterable[Retry]]:
        query = select(retries.c.retry).where(retries.c.user_id == self.user_id, at_a_table(retries))
        async for page in pages(self.connection, query.order_by(*NEWEST_FIRST)):
            yield (Retry.model_validate_json(row.retry) for row in page)

    async def lines(self) -> AsyncIterator[Iterable[Line]]:
        """Read as a player, since their rights at each table are not known here."""
        reader, games = Reader(self.user_id, None), TableSettings().games
        acted = lines.c.action_id.in_(select(actions.c.id).where(actions.c.actor_id == self.user_id))
        their_sheets = lines.c.character_id.in_(select(characters.c.id).where(characters.c.owner_id == self.user_id))
        is_public = (actions.c.visibility == Visibility.PUBLIC) & ~actions.c.sealed
        readable = reader.may_read() | ((lines.c.owner_id == self.user_id) & is_public)
        still_theirs = (acted & ~ACTOR_FORGOTTEN) | their_sheets
        query = reader.select().where(still_theirs, readable, at_a_table(lines)).order_by(lines.c.id)
        async for page in pages(self.connection, query):
            yield (reader.line(row, games) for row in page)


async def _tables_run_by(connection: AsyncConnection, user_id: int) -> list[Table]:
    rows = await connection.execute(select(tables).where(tables.c.settings.contains(str(user_id))))
    return [table for table in map(table_from, rows) if table.settings.gms and user_id in table.settings.gms.users]


async def forget(connection: AsyncConnection, user_id: int) -> int:
    """Deletes what is small, and sends their characters and their part of the journal to limbo. Returns its id."""
    execute, ever_theirs = connection.execute, characters.c.owner_id == user_id
    is_theirs = ever_theirs & (characters.c.status != Status.DELETED)
    seats = select(characters.c.table_id).where(is_theirs)
    guilds = select(tables.c.guild_id).where(tables.c.id.in_(seats) | tables.c.settings.contains(str(user_id)))
    for guild_id in sorted(set((await execute(guilds)).scalars()) - {NO_SERVER}):
        await lock_server(connection, guild_id)

    # An unfinished import that holds them would arrive with half of their part gone.
    acted = select(actions.c.id).where(actions.c.import_id == limbo.c.id, actions.c.actor_id == user_id).exists()
    holds_them = limbo.c.id.in_(select(characters.c.import_id).where(ever_theirs)) | acted
    await execute(update(limbo).where(limbo.c.kept_until > 0, holds_them).values(kept_until=0))

    their_ids = select(characters.c.id).where(is_theirs)
    await execute(delete(blows).where(blows.c.attacker_id.in_(their_ids) | blows.c.target_id.in_(their_ids)))
    for table_id in set((await execute(seats)).scalars()):
        for fight in await fights_at(connection, table_id):
            if fighting := (await execute(their_ids.where(characters.c.id.in_(fight.order.ids)))).scalars().all():
                await withdraw(connection, fight, fighting)
    for table in await _tables_run_by(connection, user_id):
        # An empty list stays a list: falling back to the admins would show them the secrets unannounced.
        gms = (table.settings.gms or GameMasters()).minus(GameMasters(users=(user_id,)))
        settings = table.settings.but(gms=gms).model_dump_json()
        await execute(update(tables).where(tables.c.id == table.id).values(settings=settings))

    await execute(update(fights).where(fights.c.gm_id == user_id).values(gm_id=None))
    await execute(delete(drafts).where(drafts.c.user_id == user_id))
    await execute(delete(retries).where(retries.c.user_id == user_id))
    await execute(update(asks).where(asks.c.asker_id == user_id, asks.c.note != "").values(note=""))
    last_line_id = await connection.scalar(select(func.max(lines.c.id))) or 0
    limbo_id = await enter(connection, user_id=user_id, last_line_id=last_line_id)
    await execute(update(characters).where(is_theirs).values(table_id=limbo_id))
    return limbo_id
