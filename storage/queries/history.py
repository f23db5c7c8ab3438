"""Reading the journal. `Reader` is the one rule that decides who sees what."""

import asyncio
import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, false, func, or_, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.dice.rolls import Roll
from engine.journal.actions import REVEALABLE, Change, Kind, Line, Visibility
from engine.tables import TableSettings
from storage.actor import Actor, Caller
from storage.rows import character_from, known_in
from storage.schema import actions, answers, characters, lines

_IS_ROLL = lines.c.roll.is_not(None)
_WAS_SECRET = actions.c.kind.in_(REVEALABLE) & actions.c.visibility.in_((Visibility.BLIND, Visibility.HIDDEN))
_LINES = select(
    actions,
    lines.c.id.label("line_id"),
    *lines.c["character_id", "owner_id", "roll", "before", "after"],
    *characters.c["name", "known_in"],
    characters.c.owner_id.label("present_owner_id"),
).select_from(lines.join(actions).outerjoin(characters))


@dataclass(frozen=True)
class Reader:
    """A GM reads everything. Anyone else reads what is public in their channel, and what is their own."""

    user_id: int | None
    channel_id: int | None
    is_gm: bool = False

    def may_read(self) -> ColumnElement[bool]:
        if self.is_gm:
            return true()
        shown_here: ColumnElement[bool] = false()
        own: ColumnElement[bool] = false()
        if self.channel_id is not None:
            posted = actions.c.visibility.in_((Visibility.PUBLIC, Visibility.BLIND))
            shown_here = (posted & (actions.c.channel_id == self.channel_id)) | (
                actions.c.revealed_in == self.channel_id
            )
        if self.user_id is not None:
            mine = (actions.c.actor_id == self.user_id) | (~_IS_ROLL & (lines.c.owner_id == self.user_id))
            own = mine & (actions.c.visibility != Visibility.HIDDEN)
        not_an_npcs_sheet = _IS_ROLL | lines.c.owner_id.is_not(None)
        return (shown_here | own) & not_an_npcs_sheet

    def line(self, row: Any, settings: TableSettings) -> Line:
        """A row that `may_read` let through, less what this reader may not see of it."""
        roll = Roll.model_validate_json(row.roll) if row.roll else None
        name, note = row.name or row.actor_name, row.note
        revealed = row.revealed_in is not None
        if not self.is_gm:
            revealed = revealed and row.revealed_in == self.channel_id
            if roll and row.visibility == Visibility.BLIND and not revealed:
                roll = roll.without_result()
            elif roll:
                roll = roll.in_public()
            if row.character_id and row.present_owner_id is None:
                names = known_in(row.known_in)
                name = names.get(self.channel_id or 0) or names.get(row.revealed_in or row.channel_id) or "Someone"
            said_to_me = (
                row.channel_id == self.channel_id or not row.roll or (self.user_id and row.actor_id == self.user_id)
            )
            if row.visibility == Visibility.HIDDEN or not said_to_me:
                note = ""
        before, after = (
            character_from(json.loads(text), settings) if text else None for text in (row.before, row.after)
        )
        return Line(
            action_id=row.id,
            kind=Kind(row.kind),
            visibility=Visibility(row.visibility),
            at=datetime.fromtimestamp(row.at, UTC),
            channel_id=row.channel_id,
            actor_id=row.actor_id,
            by_gm=row.by_gm,
            note=note,
            revealed=revealed,
            undone=row.undone,
            character_id=row.character_id,
            name=name or "Someone",
            roll=roll,
            game=settings.games[roll.game] if roll and roll.game else None,
            change=Change(before, after) if after else None,
        )


class History:
    """One table's journal, or a direct message's, as one reader may see it."""

    def __init__(self, connection: AsyncConnection, caller: Caller, as_onlooker: bool = False) -> None:
        self._connection = connection
        self._user_id = caller.user_id
        actor = caller if isinstance(caller, Actor) else None
        self._settings = actor.table.settings if actor else TableSettings()
        self._table_id = actor.table.id if actor else None
        self._reader = (
            Reader(None, caller.channel_id)
            if as_onlooker
            else Reader(caller.user_id, caller.channel_id, bool(actor and actor.is_gm))
        )

    def _select(self, *conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
        return _LINES.where(lines.c.table_id == self._table_id, self._reader.may_read(), *conditions)

    async def _lines(self, query: Select[*tuple[Any, ...]]) -> list[Line]:
        return [self._reader.line(row, self._settings) for row in await self._connection.execute(query)]

    async def _newest(self, most: int, *conditions: ColumnElement[bool], skip: int = 0) -> list[Line]:
        return await self._lines(self._select(*conditions).order_by(lines.c.id.desc()).limit(most).offset(skip))

    async def page(self, skip: int, most: int, character_id: int | None) -> list[Line]:
        chosen = (lines.c.character_id == character_id,) if character_id else ()
        return await self._newest(most, *chosen, skip=skip)

    async def after(self, line_id: int, most: int) -> tuple[list[Line], int]:
        """The next lines, oldest first, and the id to go on from."""
        query = self._select(lines.c.id > line_id).order_by(lines.c.id).limit(most)
        rows = (await self._connection.execute(query)).all()
        return [self._reader.line(row, self._settings) for row in rows], rows[-1].line_id if rows else line_id

    async def of_actions(self, action_ids: Collection[int]) -> list[Line]:
        return await self._lines(self._select(lines.c.action_id.in_(action_ids)).order_by(lines.c.id))

    async def of_ask(self, ask_id: int) -> list[Line]:
        answered = lines.c.action_id.in_(select(answers.c.action_id).where(answers.c.ask_id == ask_id))
        return await self._lines(self._select(answered).order_by(lines.c.id))

    async def rolls(self, most: int, only_mine: bool) -> list[Roll]:
        mine = or_(
            lines.c.owner_id == self._user_id,
            and_(lines.c.character_id.is_(None), actions.c.actor_id == self._user_id),
        )
        return [line.roll for line in await self._newest(most, _IS_ROLL, mine if only_mine else true()) if line.roll]

    async def unrevealed(self, most: int) -> list[Line]:
        return await self._newest(most, _WAS_SECRET, actions.c.revealed_in.is_(None))

    async def my_latest_secret(self) -> Line | None:
        """Even if it has been revealed, so that a second /reveal never publishes an older one by surprise."""
        return next(iter(await self._newest(1, _WAS_SECRET, actions.c.actor_id == self._user_id)), None)

    async def changes(self, most: int, only_mine: bool) -> list[Line]:
        """The latest changes that still stand."""
        mine = actions.c.actor_id == self._user_id if only_mine else true()
        if self._reader.is_gm:  # an NPC's attack is the GM's doing, though the target's player taps the answer
            sides = lines.alias()
            by_npc = select(sides.c.id).where(sides.c.action_id == actions.c.id, sides.c.owner_id.is_(None))
            mine |= (actions.c.kind == Kind.ATTACK) & by_npc.exists()
        return await self._newest(most, ~_IS_ROLL, ~actions.c.undone, actions.c.kind != Kind.UNDO, mine)

    async def rolled_since(self, action_id: int) -> bool:
        """Whether any character that the action changed has rolled since, in any channel."""
        changed = lines.alias()
        later = (lines.c.character_id == changed.c.character_id) & (lines.c.id > changed.c.id)
        # Hidden rolls don't count, or a refusal would give them away.
        known = (actions.c.visibility != Visibility.HIDDEN) | actions.c.revealed_in.is_not(None)
        rolls = select(lines.c.id).select_from(
            changed.join(lines, later).join(actions, actions.c.id == lines.c.action_id)
        )
        first = rolls.where(changed.c.action_id == action_id, _IS_ROLL, known).limit(1)
        return await self._connection.scalar(first) is not None

    async def sets_rolled(self, user_id: int) -> int:
        """How many sets of attributes a player has rolled at this table. Every sheet of theirs says so."""
        theirs = (actions.c.table_id == self._table_id, actions.c.actor_id == user_id)
        sets = select(func.count()).select_from(lines.join(actions)).where(*theirs, _IS_ROLL)
        return (
            await self._connection.execute(sets.where(actions.c.kind.in_((Kind.ATTRIBUTES, Kind.CREATE))))
        ).scalar_one()


async def own_lines(connection: AsyncConnection, user_id: int) -> list[Line]:
    """A user's own lines at every table, read as a player, since their rights there are not known here."""
    reader = Reader(user_id, None)
    theirs = lines.c.action_id.in_(select(actions.c.id).where(actions.c.actor_id == user_id))
    their_sheets = lines.c.character_id.in_(select(characters.c.id).where(characters.c.owner_id == user_id))
    rolled_for_them = (lines.c.owner_id == user_id) & (actions.c.visibility == Visibility.PUBLIC)
    rows = await connection.execute(
        _LINES.where(theirs | their_sheets, reader.may_read() | rolled_for_them).order_by(lines.c.id)
    )
    return await asyncio.to_thread(lambda: [reader.line(row, TableSettings()) for row in rows])
