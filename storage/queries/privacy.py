"""Reading everything that is held about one user, on every server."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from sqlalchemy import ColumnElement, func, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.characters.drafts import SavedDraft
from engine.checks.asks import Ask
from engine.checks.gm_rolls import GmRoll
from engine.entities import Entity, EntityKind
from engine.journal.actions import Kind, Visibility
from engine.journal.edits import NOTES, Delta
from engine.journal.lines import Line
from engine.rules.sheets import Draft
from engine.tables import Table, TableSettings
from storage.queries.exporting import pages
from storage.queries.forgetting import tables_run_by
from storage.queries.games import with_games
from storage.queries.history_statements import IS_IN_A_PLAYERS_LOG
from storage.queries.reader import IS_CHANGE, IS_OWN, JOURNAL, WHISPERED, Reader, all_lines, may_read
from storage.queries.retries import NEWEST_FIRST, Retry
from storage.queries.staging import ACTOR_FORGOTTEN, IN_SIGHT, at_a_table, has_arrived, is_kept
from storage.rows import character_from, settings_from
from storage.schema import actions, characters, entities, lines, pending_deletions, retries, tables

E = TypeVar("E", bound=Entity)


@dataclass(frozen=True)
class Holdings:
    """One user's data. Each list is read a page at a time, and a page's values are built as it is iterated."""

    connection: AsyncConnection
    user_id: int

    async def gm_of(self) -> list[Table]:
        """Return the gaming tables that name the user as a GM."""
        return await tables_run_by(self.connection, self.user_id)

    async def has_secrets(self) -> bool:
        """Return whether they have done anything that only GMs can read, which their own export leaves out."""
        is_secret = actions.c.visibility.in_((Visibility.HIDDEN, Visibility.BLIND)) | actions.c.sealed
        secrets = select(actions.c.id).where(actions.c.actor_id == self.user_id, is_secret, at_a_table(actions))
        return (await self.connection.execute(secrets.limit(1))).first() is not None

    async def characters(self) -> AsyncIterator[Iterable[tuple[int, Character]]]:
        """Yield pages of their characters, each with its server's id."""
        is_owned = characters.c.owner_id == self.user_id, is_kept(characters), has_arrived(characters)
        query = select(characters, *tables.c["guild_id", "settings"]).join(tables).where(*is_owned)
        async for page in pages(self.connection, query.order_by(*characters.c["table_id", "place"]), big_rows=True):
            for _, rows in groupby(page, lambda row: row.table_id):
                first, *others = rows
                settings = await with_games(self.connection.execute, first.table_id, settings_from(first.settings))
                yield [(row.guild_id, character_from(row._mapping, settings)) for row in (first, *others)]
            yield ()

    async def drafts(self) -> AsyncIterator[Iterable[Draft]]:
        """Yield pages of the user's unfinished characters."""
        async for page in self._entities(SavedDraft):
            yield (saved.draft for saved in page)

    async def gm_rolls(self) -> AsyncIterator[Iterable[GmRoll]]:
        """Yield pages of the rolls that the user has saved as a GM."""
        async for page in self._entities(GmRoll):
            yield page

    async def request_notes(self) -> AsyncIterator[Iterable[str]]:
        """Yield pages of the notes that the user wrote when asking players for rolls."""
        is_forgotten = select(pending_deletions.c.id).where(pending_deletions.c.user_id == self.user_id).exists()
        async for page in self._entities(Ask, ~is_forgotten):
            yield (ask.note for ask in page if ask.note)

    async def notes_left_behind(self) -> AsyncIterator[Iterable[list[str]]]:
        """Yield pages of their private notes that a handover or an undo has taken off a character."""
        was_taken_off = (actions.c.kind == Kind.GIVE) | (actions.c.undone & lines.c.delta.contains('"notes"]'))
        was_theirs = lines.c.owner_id == self.user_id, actions.c.visibility != Visibility.HIDDEN
        query = select(lines.c.delta, actions.c.kind).select_from(JOURNAL).order_by(lines.c.id)
        query = query.where(*was_theirs, was_taken_off, IS_CHANGE, at_a_table(lines), IN_SIGHT)
        async for page in pages(self.connection, query):
            edits = [(row.kind, edit) for row in page for edit in Delta.model_validate_json(row.delta).edits]
            notes = (edit.before if kind == Kind.GIVE else edit.after for kind, edit in edits if edit.path == NOTES)
            yield filter(None, notes)

    async def _entities(self, entity_type: type[E], *conditions: ColumnElement[bool]) -> AsyncIterator[Iterable[E]]:
        """Yield pages of the user's entities of one type that meet the conditions."""
        is_owned = entities.c.owner_id == self.user_id, entities.c.kind == entity_type.KIND
        query = select(entities.c.document).where(*is_owned, at_a_table(entities), has_arrived(entities), *conditions)
        async for page in pages(self.connection, query):
            yield (entity_type.model_validate_json(row.document) for row in page)

    async def retries(self) -> AsyncIterator[Iterable[Retry]]:
        """Yield pages of the user's refused commands and forms that are kept to be tried again, newest first."""
        query = select(retries.c.retry).where(retries.c.user_id == self.user_id, at_a_table(retries))
        async for page in pages(self.connection, query.order_by(*NEWEST_FIRST)):
            yield (Retry.model_validate_json(row.retry) for row in page)

    @property
    def _was_there(self) -> ColumnElement[bool]:
        """The condition on actions that show that they could see a channel. A turn can be passed from another."""
        return (actions.c.actor_id == self.user_id) & (actions.c.kind != Kind.TURN)

    async def _continued_stories(self) -> list[tuple[int, int]]:
        """Return each table and channel where a GM has opened to players an imported log that this user is in."""
        imported = select(*actions.c["table_id", "channel_id"]).where(self._was_there, actions.c.sealed).distinct()
        places = {(row.table_id, row.channel_id) for row in await self.connection.execute(imported)}
        table_ids = {table_id for table_id, _ in places}
        rows = await self.connection.execute(select(*tables.c["id", "settings"]).where(tables.c.id.in_(table_ids)))
        stories = [(row.id, story) for row in rows for story in settings_from(row.settings).earlier_channels.values()]
        return list(places & {(table_id, channel_id) for table_id, story in stories for channel_id in story})

    async def lines(self, asked_in: int | None = None) -> AsyncIterator[Iterable[Line]]:
        """Yield pages of their log, read as a player, since their rights at each table are not known here.

        They are taken to have seen the channel `asked_in`, and any other up to the last thing that they did there.
        Of the rest, they get only what the log shows them anywhere.
        """
        continued = await self._continued_stories()
        channel_ids = tuple({channel_id for _, channel_id in continued})
        reader, games = Reader(self.user_id, None, earlier_channel_ids=channel_ids), TableSettings().games
        acted = lines.c.action_id.in_(select(actions.c.id).where(actions.c.actor_id == self.user_id))
        their_sheets = lines.c.character_id.in_(select(characters.c.id).where(characters.c.owner_id == self.user_id))
        is_public = (actions.c.visibility == Visibility.PUBLIC) & ~actions.c.sealed
        readable = may_read(is_gm=False) | ((lines.c.owner_id == self.user_id) & is_public & lines.c.mode.is_(None))
        # The same file may have been imported at another table, where its story has not been continued.
        is_continued = tuple_(actions.c.table_id, actions.c.channel_id).in_(continued)
        readable &= ~(actions.c.sealed & actions.c.channel_id.in_(channel_ids)) | is_continued
        still_theirs = (acted & ~ACTOR_FORGOTTEN) | their_sheets
        is_told = lines.c.entity.is_(None) | lines.c.entity.in_((EntityKind.PARTY, EntityKind.TABLE))
        visits = select(actions.c.channel_id, func.max(lines.c.id).label("last_line_id")).join_from(actions, lines)
        seen = visits.where(self._was_there).group_by(actions.c.channel_id).subquery()
        is_seen = acted | (actions.c.channel_id == asked_in) | (lines.c.id <= seen.c.last_line_id)
        is_known = is_seen | ((IS_OWN | WHISPERED) & IS_IN_A_PLAYERS_LOG)
        query = all_lines().outerjoin(seen, seen.c.channel_id == actions.c.channel_id)
        query = query.where(still_theirs, readable, is_known, is_told, at_a_table(lines)).order_by(lines.c.id)
        async for page in pages(self.connection, query.params(reader.parameters)):
            yield reader.lines(page, games)
