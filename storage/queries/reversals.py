"""What an undo reads from the journal. Nothing here is redacted, since what a player can't read must not be lost."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, bindparam, select

from engine.entities import EntityKey, EntityKind, Path
from engine.journal.actions import REVERSALS, ChangeMode, Kind, Visibility
from engine.journal.edits import NAME, OWNER, STATUS, Delta, Journalled
from engine.journal.history import RecordedChange
from engine.journal.lines import ABOUT_AN_ACTION, Line
from storage.queries.base import Queries, on_server
from storage.queries.reader import IS_CHANGE, IS_ROLL, JOURNAL, REVEALED_ANYWHERE, Reader, all_lines
from storage.queries.staging import IN_SIGHT
from storage.schema import actions, lines

_AT_ONCE = 200
_EARLIER_CHANGES = 50
"""How far back an undo looks for the change that an automatic one followed from."""

_IDS = bindparam("ids", expanding=True, type_=BigInteger)
_OF_ACTIONS = all_lines().where(lines.c.action_id.in_(_IDS)).order_by(lines.c.id)
_CAUSED_BY = all_lines().where(actions.c.cause_id.in_(_IDS), ~actions.c.undone).order_by(lines.c.id)
_LINKS = lines.alias("linked")
_LINKING = select(_LINKS.c.action_id).where(_LINKS.c.entity_id.in_(_IDS), _LINKS.c.entity == ABOUT_AN_ACTION)
_AFTER_ANSWERS = (
    all_lines()
    .where(actions.c.ask_id.in_(_IDS), actions.c.kind.in_((Kind.DAMAGE, Kind.FOLLOW_UP)))
    .order_by(lines.c.id)
)
_LINKED_TO = all_lines().where(lines.c.action_id.in_(_LINKING)).order_by(lines.c.id)
# A sheet that is saved again under a new version of its game has the same values, if under other names.
_IS_REFIT = (actions.c.kind == Kind.GAME) & lines.c.character_id.is_not(None)
_CHANGES = (
    select(lines.c.id, lines.c.action_id, lines.c.delta, lines.c.mode, actions.c.kind, actions.c.undone)
    .select_from(JOURNAL)
    .where(IS_CHANGE, actions.c.kind.not_in(REVERSALS), ~_IS_REFIT, IN_SIGHT)
)


class Reversals(Queries):
    """The queries that planning an undo needs."""

    async def _lines(self, query: Any, ids: Collection[int]) -> list[Line]:
        """Run a query for these ids, and return its journal lines with nothing redacted."""
        reader = Reader(None, self._actor.channel_id, is_gm=True)
        rows = await self._execute(query, {"ids": list(ids), **reader.parameters})
        return reader.lines(rows.all(), self._actor.table.settings.games)

    async def lines_of(self, action_ids: Collection[int]) -> list[Line]:
        """Return every line of these actions, if they were made on this server."""
        return await self._lines(_OF_ACTIONS.where(on_server(actions, self._actor.table.guild_id)), action_ids)

    async def lines_caused_by(self, action_ids: Collection[int]) -> list[Line]:
        """Return the lines of the standing actions at this table that followed from these."""
        found = await self._lines(_CAUSED_BY, action_ids)
        return [line for line in found if line.table_id == self._table_id and line.kind not in REVERSALS]

    async def lines_linked_to(self, action_ids: Collection[int], kind: Kind) -> list[Line]:
        """Return the lines of this table's actions of one kind that are about any of these, standing or not."""
        found = await self._lines(_LINKED_TO, action_ids)
        return [line for line in found if line.table_id == self._table_id and line.kind is kind]

    async def damage_and_follow_ups(self, ask_id: int) -> list[Line]:
        """Return the lines of what an ask has done and of its answers' follow-ups, standing or not."""
        return [line for line in await self._lines(_AFTER_ANSWERS, [ask_id]) if line.table_id == self._table_id]

    async def history_of(self, entity: Journalled, first: Line, paths: Collection[Path] | None) -> list[RecordedChange]:
        """Return an entity's changes to these values, or to any: all from this line on, and a few before it."""
        # An import's own changes restate what its log led to, so a history has one or the other.
        without_repeats = actions.c.kind != Kind.TABLE if first.imported else actions.c.import_id.is_(None)
        changes, first_line_id = _CHANGES.where(self._is_about(entity.key), without_repeats), first.id
        earlier = changes.where(lines.c.id < first_line_id).order_by(lines.c.id.desc()).limit(_EARLIER_CHANGES)
        rows = (await self._execute(earlier)).all()[::-1]
        history, next_id = self._touching(rows, entity, paths), first_line_id
        while True:
            rows = (
                await self._execute(changes.where(lines.c.id >= next_id).order_by(lines.c.id).limit(_AT_ONCE))
            ).all()
            history += self._touching(rows, entity, paths)
            if len(rows) < _AT_ONCE:
                return history
            next_id = rows[-1].id + 1

    def _is_about(self, key: EntityKey) -> ColumnElement[bool]:
        """Return the condition that a journal line is about this character or other entity."""
        if key.kind is EntityKind.CHARACTER:
            return lines.c.character_id == key.id
        is_this_entity = (lines.c.entity_id == key.id) & (lines.c.entity == key.kind)
        return (
            is_this_entity
            if key.kind is EntityKind.CHANNEL
            else is_this_entity & (lines.c.table_id + 0 == self._table_id)
        )

    @staticmethod
    def _touching(rows: Any, entity: Journalled, paths: Collection[Path] | None) -> list[RecordedChange]:
        """Return the rows' changes, cut down to the edits of these paths, the owner and the status. None keeps all."""
        wanted = {OWNER, STATUS, *map(entity.current_path, paths or ())}
        found = []
        for row in rows:
            edits = Delta.model_validate_json(row.delta).edits
            if paths is not None:
                edits = tuple(edit for edit in edits if entity.current_path(edit.path) in wanted)
            if edits:
                mode = ChangeMode(row.mode or ChangeMode.DIRECT)
                found.append(RecordedChange(row.action_id, Kind(row.kind), mode, Delta(edits=edits), not row.undone))
        return found

    async def switched_since(self, line: Line) -> list[Line]:
        """Return the lines of the undos and redos, since this line, of earlier actions that changed its character."""
        earlier = select(lines.c.action_id).where(lines.c.character_id == line.character_id, lines.c.id < line.id)
        is_link = _LINKS.c.entity == ABOUT_AN_ACTION, _LINKS.c.entity_id.in_(earlier), _LINKS.c.id > line.id
        later = select(_LINKS.c.action_id).join(actions, actions.c.id == _LINKS.c.action_id)
        found = await self._execute(later.where(*is_link, actions.c.kind.in_(REVERSALS)))
        return await self.lines_of(set(found.scalars()))

    async def name_at(self, line: Line) -> str:
        """Return the name that a line's character had when the line was written."""
        later = select(lines.c.delta).where(lines.c.character_id == line.character_id, lines.c.id > line.id)
        for row in await self._execute(later.where(lines.c.delta.contains('["name"]')).order_by(lines.c.id)):
            if (rename := Delta.model_validate_json(row.delta).edit(NAME)) and rename.before:
                return str(rename.before)
        return line.name

    async def has_played_since(self, action_id: int) -> bool:
        """Return whether any character that the action changed has rolled or been struck since, in any channel."""
        changed = lines.alias()
        is_later = (lines.c.character_id == changed.c.character_id) & (lines.c.id > changed.c.id)
        is_later &= lines.c.action_id != action_id
        is_play = IS_ROLL | (lines.c.event.is_not(None) & lines.c.entity.is_(None)) | (actions.c.kind == Kind.DAMAGE)
        is_play &= ~(actions.c.undone & actions.c.kind.in_((Kind.ACTION, Kind.FOLLOW_UP)))
        # Hidden rolls don't count, or a refusal would give them away.
        is_known = (actions.c.visibility != Visibility.HIDDEN) | REVEALED_ANYWHERE
        since = changed.join(lines, is_later).join(actions, actions.c.id == lines.c.action_id)
        query = select(lines.c.id).select_from(since).where(changed.c.action_id == action_id, is_play, is_known)
        return (await self._execute(query.limit(1))).first() is not None

    async def was_move_undone(self, character_id: int) -> bool:
        """Return whether this character's latest move between tables was an undo at this table."""
        moves = select(actions.c.table_id, actions.c.kind).join(lines).where(lines.c.character_id == character_id)
        latest = moves.where(lines.c.left_as.is_not(None)).order_by(lines.c.id.desc()).limit(1)
        return tuple((await self._execute(latest)).first() or ()) == (self._table_id, Kind.UNDO)

    async def sessions_since(self, line_id: int, most: int) -> list[int]:
        """Return the actions that began or ended a session, from this line on."""
        marks = select(actions.c.id).join(lines).where(lines.c.table_id == self._table_id, lines.c.id >= line_id)
        query = marks.where(actions.c.kind == Kind.SESSION).order_by(lines.c.id).limit(most)
        return list((await self._execute(query)).scalars())
