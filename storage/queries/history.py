"""Reading one table's journal, as one reader may see it."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, or_, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.dice.rolls import Roll
from engine.journal import sessions
from engine.journal.actions import ONLY_WORDS, REVEALABLE, TOLD_BY_EVENTS, Kind, Line, Visibility
from engine.journal.events import Marked
from engine.journal.sessions import Edge, Session
from engine.tables import TableSettings
from storage.actor import Actor, Caller
from storage.queries.limbo import IN_SIGHT, has_arrived, veiled
from storage.queries.reader import IS_CHANGE, IS_ROLL, REVEALED_ANYWHERE, Reader
from storage.schema import actions, answers, characters, lines

TAGS = 9973
"""An action's id modulo this tells it from others that read alike."""

_AT_ONCE = 200
_WAS_SECRET = (
    actions.c.kind.in_(REVEALABLE) & actions.c.visibility.in_((Visibility.BLIND, Visibility.HIDDEN)) & ~actions.c.undone
)
_HAS_EDITS = IS_CHANGE & (lines.c.delta != "{}")  # a change from a format 1 table file is only words
_STANDS = (_HAS_EDITS | actions.c.kind.in_(ONLY_WORDS)) & ~actions.c.undone & (actions.c.kind != Kind.UNDO)
IS_TOLD = actions.c.kind.not_in(TOLD_BY_EVENTS) | lines.c.event.is_not(None)
_CREATIONS = (Kind.CREATE, Kind.IMPORT, Kind.TABLE, Kind.NPC)


class History:
    """With no table, it is the journal of direct messages."""

    def __init__(self, connection: AsyncConnection, caller: Caller, with_threads: bool = False) -> None:
        self._connection = connection
        self._user_id = caller.user_id
        actor = caller if isinstance(caller, Actor) else None
        self._settings = actor.table.settings if actor else TableSettings()
        self._table_id = actor.table.id if actor else None
        self._reader = Reader(caller.user_id or None, caller.channel_id, bool(actor and actor.is_gm), with_threads)

    def _select(self, *conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
        return self._reader.select().where(lines.c.table_id == self._table_id, self._reader.may_read(), *conditions)

    async def _lines(self, query: Select[*tuple[Any, ...]]) -> list[Line]:
        games = self._settings.games
        return [self._reader.line(row, games) for row in await self._connection.execute(query)]

    async def _newest(self, most: int, *conditions: ColumnElement[bool], skip: int = 0) -> list[Line]:
        return await self._lines(self._select(*conditions).order_by(lines.c.id.desc()).limit(most).offset(skip))

    async def page(self, skip: int, most: int, character_id: int | None) -> list[Line]:
        theirs = (lines.c.character_id == character_id) | (lines.c.other_id == character_id) if character_id else true()
        return await self._newest(most, IS_TOLD, theirs, skip=skip)

    async def after(self, line_id: int, through: int) -> list[Line]:
        """The next lines, oldest first."""
        return await self._lines(
            self._select(lines.c.id.between(line_id + 1, through)).order_by(lines.c.id).limit(_AT_ONCE)
        )

    async def sessions(self) -> list[Session]:
        """Oldest first. The database picks out the few lines at which one may begin or end."""
        seen = (
            select(
                lines.c.id,
                *veiled(*actions.c["at", "kind", "note"]),
                lines.c.event,
                func.lag(actions.c.at).over(order_by=lines.c.id).label("previous"),
                func.lead(lines.c.id).over(order_by=lines.c.id).label("next"),
            )
            .select_from(lines.join(actions).outerjoin(characters))
            .where(lines.c.table_id == self._table_id, self._reader.may_read(), ~actions.c.undone, IN_SIGHT)
            .subquery()
        )
        is_edge = seen.c.previous.is_(None) | seen.c.next.is_(None) | (seen.c.at - seen.c.previous >= sessions.GAP)
        rows = await self._connection.execute(
            select(seen).where(is_edge | (seen.c.kind == Kind.SESSION)).order_by(seen.c.id)
        )
        return sessions.parted(
            Edge(
                row.id,
                row.at,
                row.previous,
                Marked.model_validate_json(row.event) if row.kind == Kind.SESSION else None,
                row.note,
            )
            for row in rows
        )

    async def of_actions(self, action_ids: Collection[int]) -> list[Line]:
        return await self._lines(self._select(lines.c.action_id.in_(action_ids)).order_by(lines.c.id))

    async def of_ask(self, ask_id: int) -> list[Line]:
        answered = lines.c.action_id.in_(select(answers.c.action_id).where(answers.c.ask_id == ask_id))
        return await self._lines(self._select(answered).order_by(lines.c.id))

    async def damage_from(self, answers: Sequence[Line]) -> list[Line]:
        """What an ask dealt, which was written down just after each answer."""
        theirs = lines.c.character_id.in_([each.character_id for each in answers]), lines.c.id > answers[0].id
        at_once = actions.c.at.in_([int(each.at.timestamp()) for each in answers])
        found = await self._lines(
            self._select(actions.c.kind == Kind.DAMAGE, ~IS_ROLL, at_once, *theirs).order_by(lines.c.id).limit(_AT_ONCE)
        )
        return [
            line
            for each in answers
            for line in [x for x in found if x.character_id == each.character_id and x.id > each.id][:1]
        ]

    async def rolls(self, most: int, only_mine: bool) -> list[Roll]:
        """Mine are those of my characters, and those that I made for no player."""
        mine = or_(
            lines.c.owner_id == self._user_id, and_(lines.c.owner_id.is_(None), actions.c.actor_id == self._user_id)
        )
        return [line.roll for line in await self._newest(most, IS_ROLL, mine if only_mine else true()) if line.roll]

    async def secrets(self, words: Sequence[str] = (), tag: int | None = None) -> list[Line]:
        """The latest that this channel has not been shown. A search reaches back to the start."""
        return await self._newest(_AT_ONCE, _WAS_SECRET, ~self._reader.revealed_here, _matching(words, tag))

    async def latest_secret(self) -> Line | None:
        """Even if it has been revealed, so that revealing twice never publishes an older one by surprise."""
        return next(iter(await self._newest(1, _WAS_SECRET)), None)

    async def other_secrets_since(self, ask_id: int) -> bool:
        its_own = actions.c.id.in_(select(answers.c.action_id).where(answers.c.ask_id == ask_id))
        return any(line.action_id > ask_id for line in await self._newest(1, _WAS_SECRET, ~its_own))

    async def changes(self, words: Sequence[str] = (), tag: int | None = None, only_mine: bool = False) -> list[Line]:
        """The latest that still stand. A search reaches back to the start."""
        gone = actions.c.kind.in_(_CREATIONS) & (characters.c.status == Status.DELETED)
        mine = actions.c.actor_id == self._user_id if only_mine else true()
        return await self._newest(
            _AT_ONCE, _STANDS, ~gone, ~_is_used_help(), actions.c.kind != Kind.FIGHT, mine, _matching(words, tag)
        )

    async def later_overlaps(self, earlier: Sequence[Line], most: int) -> list[int]:
        """The later actions that changed the same parts of the same characters. It stops at one over `most`."""
        found: dict[int, None] = {}
        everything = Reader(None, None, is_gm=True)  # what the actor can't read must not be lost either
        for line in (line for line in earlier if line.delta):
            last = line.id
            stands = _STANDS & (actions.c.kind != Kind.TURN)  # ticks are many fighters' at once, and are left be
            theirs = everything.select().where(stands, lines.c.character_id == line.character_id).order_by(lines.c.id)
            while len(found) <= most and (
                rows := (await self._connection.execute(theirs.where(lines.c.id > last).limit(_AT_ONCE))).all()
            ):
                for later in (everything.line(row, self._settings.games) for row in rows):
                    if line.delta and later.delta and line.delta.overlaps(later.delta):
                        found[later.action_id] = None
                last = rows[-1].line_id
        return list(found)

    async def rolled_since(self, action_id: int) -> bool:
        """Whether any character that the action changed has rolled or been struck since, in any channel."""
        changed = lines.alias()
        later = (lines.c.character_id == changed.c.character_id) & (lines.c.id > changed.c.id)
        # Hidden rolls don't count, or a refusal would give them away.
        known = (actions.c.visibility != Visibility.HIDDEN) | REVEALED_ANYWHERE
        rolls = select(lines.c.id).select_from(
            changed.join(lines, later).join(actions, actions.c.id == lines.c.action_id)
        )
        first = rolls.where(
            changed.c.action_id == action_id, ~IS_CHANGE | (actions.c.kind == Kind.DAMAGE), known
        ).limit(1)
        return await self._connection.scalar(first) is not None

    async def sets_rolled(self, user_id: int) -> int:
        """How many sets of attributes a player has rolled at this table. Every sheet of theirs says so."""
        theirs = (actions.c.table_id == self._table_id, actions.c.actor_id == user_id)
        sets = select(func.count()).select_from(lines.join(actions)).where(*theirs, IS_ROLL, has_arrived(actions))
        return (
            await self._connection.execute(sets.where(actions.c.kind.in_((Kind.ATTRIBUTES, Kind.CREATE))))
        ).scalar_one()


def _is_used_help() -> ColumnElement[bool]:
    later, its = lines.alias(), actions.alias()
    checks = (
        select(later.c.id)
        .join(its, its.c.id == later.c.action_id)
        .where(later.c.character_id == lines.c.character_id, later.c.id > lines.c.id)
    )
    return (actions.c.kind == Kind.HELP) & checks.where(
        its.c.kind == Kind.CHECK, its.c.visibility != Visibility.HIDDEN
    ).exists()


def _matching(words: Sequence[str], tag: int | None) -> ColumnElement[bool]:
    if tag is not None:
        return actions.c.id % TAGS == tag
    texts = (actions.c.note, actions.c.actor_name, actions.c.kind, characters.c.name, lines.c.roll, lines.c.delta)
    # SQLite ignores case only in ASCII.
    spellings = ({word, word.lower(), word.title(), word.upper()} for word in words)
    return and_(
        true(),
        *(or_(*(text.icontains(each, autoescape=True) for text in texts for each in ways)) for ways in spellings),
    )
