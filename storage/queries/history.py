"""Reading one table's journal, as one reader may see it."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    TextClause,
    and_,
    cast,
    desc,
    func,
    or_,
    select,
    true,
    tuple_,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.dice.rolls import Roll
from engine.journal import sessions, undo
from engine.journal.actions import ONLY_WORDS, REVEALABLE, TOLD_BY_EVENTS, Kind, Line, Visibility
from engine.journal.events import Marked
from engine.journal.sessions import GAP, Edge, Point, Session
from engine.tables import TableSettings
from storage.actor import Actor, Caller
from storage.queries.limbo import IN_SIGHT, has_arrived, veiled
from storage.queries.reader import IS_CHANGE, IS_ROLL, JOURNAL, REVEALED_ANYWHERE, Reader, is_npc
from storage.schema import IS_NO_ROLL, IS_RARE, IS_SECRET, actions, answers, characters, lines

Condition = ColumnElement[bool] | TextClause

TAGS = 9973
"""An action's id modulo this tells it from others that read alike."""

_AT_ONCE = 200
_IN_TIME = actions.c.at, lines.c.id
_HAS_EDITS = IS_CHANGE & (lines.c.delta != "{}")  # a change from a format 1 table file is only words
_STANDS = (_HAS_EDITS | actions.c.kind.in_(ONLY_WORDS)) & ~actions.c.undone & (actions.c.kind != Kind.UNDO)
_NPCS_SIDE = (actions.c.kind == Kind.GIFT) & is_npc(characters)  # of a gift, whose event may not name them
_IS_TOLD = actions.c.kind.not_in(TOLD_BY_EVENTS) | lines.c.event.is_not(None) | _NPCS_SIDE
_MAY_BE_MEANT = actions.c.kind.in_((*REVEALABLE, Kind.CLOCK))  # by someone who asks to reveal a secret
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

    def _select(self, *conditions: Condition, by: ColumnElement[int] = lines.c.table_id) -> Select[*tuple[Any, ...]]:
        """`by` picks the indexes: those of lines keep the order of writing, and those of actions the order of time."""
        return self._reader.select().where(by == self._table_id, self._reader.may_read(), *conditions)

    async def _lines(self, query: Select[*tuple[Any, ...]]) -> list[Line]:
        return [self._reader.line(row, self._settings.games) for row in await self._connection.execute(query)]

    async def _entries(self, query: Select[*tuple[Any, ...]], most: int | None) -> list[Line]:
        """The lines of the first so many, of which each is an action or all the answers to an ask."""
        if most is None:
            return await self._lines(query)
        for tried in (query.limit(2 * most + 1), query):  # most have a line or two, but an ask's may lie far apart
            rows = (await self._connection.execute(tried)).all()
            ids = list(dict.fromkeys(row.ask_id or row.id for row in rows))
            if len(rows) <= 2 * most or (len(ids) > most and not any(row.ask_id for row in rows)):
                break
        return [self._reader.line(row, self._settings.games) for row in rows if (row.ask_id or row.id) in ids[:most]]

    def _newest(self, most: int, *conditions: Condition) -> Select[*tuple[Any, ...]]:
        return self._select(*conditions).order_by(lines.c.id.desc()).limit(most)

    async def page(self, skip: int, most: int, character_id: int | None) -> list[Line]:
        theirs = _names(lines, character_id) if character_id else true()
        return await self._lines(self._newest(most, _IS_TOLD, theirs).offset(skip))

    async def after(self, point: Point, before: Point, character_id: int = 0) -> list[Line]:
        """The next lines in time. With a character, only those of actions that may name it."""
        stretch = actions.c.at.between(point.at, before.at), tuple_(*_IN_TIME) > point, tuple_(*_IN_TIME) < before
        its = lines.alias()
        theirs = select(its.c.id).where(its.c.action_id == actions.c.id, _names(its, character_id)).exists()
        found = self._select(*stretch, theirs if character_id else true(), by=actions.c.table_id)
        return await self._lines(found.order_by(*_IN_TIME).limit(_AT_ONCE))

    async def sessions(self, from_last_mark: bool = False) -> list[Session]:
        """Oldest first. It hops from each evening's first moment to its last and on to the next, reading no more."""
        seen = select().select_from(JOURNAL).where(actions.c.table_id == self._table_id, ~actions.c.undone)
        seen = seen.where(self._reader.may_read(), IN_SIGHT)
        marks = seen.add_columns(*_IN_TIME, lines.c.event, *veiled(actions.c.note)).order_by(*map(desc, _IN_TIME))
        marks = marks.where(IS_RARE, actions.c.kind == Kind.SESSION).limit(1 if from_last_mark else None)
        edges = {
            (at, line_id): Edge(Point(at, line_id), Marked.model_validate_json(event), name)
            for at, line_id, event, name in await self._connection.execute(marks)
        }
        times = seen.add_columns(actions.c.at).limit(1)
        earliest, latest = times.order_by(actions.c.at), times.order_by(actions.c.at.desc())
        start = earliest.where(actions.c.at >= (min(edges)[0] if from_last_mark and edges else 0))
        hops = select(start.label("at"), cast(-GAP, BigInteger).label("previous")).cte(recursive=True)
        onward = func.coalesce(
            latest.where(actions.c.at > hops.c.at, actions.c.at < hops.c.at + GAP).correlate(hops).scalar_subquery(),
            earliest.where(actions.c.at >= hops.c.at + GAP).correlate(hops).scalar_subquery(),
        )
        hops = hops.union_all(select(onward, hops.c.at).where(hops.c.at.is_not(None)))
        first = seen.add_columns(func.min(lines.c.id)).where(actions.c.at == hops.c.at).correlate(hops)
        after_gaps = select(hops.c.at, first.scalar_subquery()).where(hops.c.at - hops.c.previous >= GAP)
        for at, line_id in await self._connection.execute(after_gaps):
            edges.setdefault((at, line_id), Edge(Point(at, line_id)))
        return sessions.parted(sorted(edges.values()))

    async def of_actions(self, action_ids: Collection[int] | Select[int]) -> list[Line]:
        by_no_index = lines.c.table_id + 0  # or SQLite goes through the whole table's
        return await self._lines(self._select(lines.c.action_id.in_(action_ids), by=by_no_index).order_by(lines.c.id))

    async def of_ask(self, ask_id: int) -> list[Line]:
        return await self.of_actions(select(answers.c.action_id).where(answers.c.ask_id == ask_id))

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
        found = self._newest(most, IS_ROLL, mine if only_mine else true())
        rows = await self._connection.execute(found.with_only_columns(lines.c.roll, self._reader.is_blind))
        return [self._reader.veiled(Roll.model_validate_json(roll), is_blind) for roll, is_blind in rows]

    def _secrets(self, most: int, *conditions: Condition) -> Select[*tuple[Any, ...]]:
        found = self._select(IS_SECRET, *conditions, by=actions.c.table_id)
        return found.order_by(*map(desc, _IN_TIME)).limit(most)

    async def secrets(self, words: Sequence[str] = (), tag: int | None = None, most: int | None = None) -> list[Line]:
        """The latest that this channel has not been shown. A search reaches back to the start."""
        unseen = actions.c.kind.in_(REVEALABLE), ~actions.c.undone, ~self._reader.revealed_here
        return await self._entries(self._secrets(_AT_ONCE, *unseen, _matching(words, tag)), most)

    async def latest_secret(self) -> Line | None:
        """Even if it has been revealed or undone, so that revealing twice never publishes an older one by surprise."""
        return next(iter(await self._lines(self._secrets(1, _MAY_BE_MEANT))), None)

    async def other_secrets_since(self, ask_id: int) -> bool:
        its_own = actions.c.id.in_(select(answers.c.action_id).where(answers.c.ask_id == ask_id))
        return any(line.action_id > ask_id for line in await self._lines(self._secrets(1, _MAY_BE_MEANT, ~its_own)))

    async def changes(
        self, words: Sequence[str] = (), tag: int | None = None, most: int | None = None, only_mine: bool = False
    ) -> list[Line]:
        """The latest that still stand. A search reaches back to the start."""
        gone = actions.c.kind.in_(_CREATIONS) & (characters.c.status == Status.DELETED)
        mine = (actions.c.actor_id == self._user_id) & ~actions.c.by_gm & actions.c.kind.not_in(undo.ONLY_GMS)
        standing = IS_NO_ROLL, _STANDS, ~gone, ~_is_used_help(), actions.c.kind != Kind.FIGHT
        found = self._newest(_AT_ONCE, *standing, mine if only_mine else true(), _matching(words, tag))
        return await self._entries(found, most)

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
                    if line.delta and later.delta and line.delta.is_built_on_by(later.delta):
                        found[later.action_id] = None
                last = rows[-1].line_id
        return list(found)

    async def fought_since(self, line_id: int) -> bool:
        """Whether a fight has begun, ended or lost someone."""
        return bool(await self._lines(self._newest(1, IS_NO_ROLL, lines.c.id > line_id, actions.c.kind == Kind.FIGHT)))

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

    async def sets_rolled(self, user_id: int, game_id: str = "") -> int:
        """How many sets of attributes a player has rolled at this table, in one game or all. Their sheets say so."""
        theirs = (actions.c.table_id == self._table_id, actions.c.actor_id == user_id, IS_RARE)
        sets = select(func.count()).select_from(lines.join(actions)).where(*theirs, IS_ROLL, has_arrived(actions))
        sets = sets.where(actions.c.kind.in_((Kind.ATTRIBUTES, Kind.CREATE)))
        of_game = lines.c.roll.contains(f'"game":"{game_id}"') if game_id else true()
        return (await self._connection.execute(sets.where(of_game))).scalar_one()


def _names(rows: FromClause, character_id: int) -> ColumnElement[bool]:
    return (rows.c.character_id == character_id) | (rows.c.other_id == character_id)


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
    spellings = ({word} if word.isascii() else {word, word.lower(), word.title(), word.upper()} for word in words)
    return and_(
        true(),
        *(or_(*(text.icontains(each, autoescape=True) for text in texts for each in ways)) for ways in spellings),
    )
