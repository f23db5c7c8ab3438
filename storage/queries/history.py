"""Reading one table's journal, as one reader may see it."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Select,
    TextClause,
    and_,
    bindparam,
    cast,
    desc,
    func,
    or_,
    select,
    true,
    tuple_,
)

from engine.actors import Actor, Caller
from engine.characters.character import Status
from engine.dice.rolls import Roll
from engine.entities import EntityKind
from engine.journal import sessions, undo
from engine.journal.actions import CREATIONS, REVEALABLE, REVERSALS, TOLD_BY_EVENTS, WITHOUT_CHANGES, Kind, Visibility
from engine.journal.events import Marked
from engine.journal.lines import Line
from engine.journal.sessions import GAP, Edge, Point, Session
from engine.tables import TableSettings
from storage.queries.base import Execute
from storage.queries.reader import (
    IS_DIRECT_CHANGE,
    IS_OF_AN_NPC,
    IS_ROLL,
    JOURNAL,
    REVEALED_HERE,
    Reader,
    all_lines,
    may_read,
)
from storage.queries.staging import IN_SIGHT, import_stands, redacted
from storage.schema import IS_NO_ROLL, IS_RARE, IS_SECRET, actions, characters, lines

Condition = ColumnElement[bool] | TextClause

TAGS = 9973
"""An action's id modulo this tells it from others that read alike."""

_AT_ONCE = 200
_IN_TIME = actions.c.at, lines.c.id
_TABLE = bindparam("table", type_=BigInteger)
_HAS_EDITS = IS_DIRECT_CHANGE & (lines.c.delta != "{}")  # a change from a format 1 table file is only words
_STANDS = (_HAS_EDITS | actions.c.kind.in_(WITHOUT_CHANGES)) & ~actions.c.undone & lines.c.mode.is_(None)
_MAY_BE_MEANT = actions.c.kind.in_((*REVEALABLE, Kind.CLOCK, Kind.ASK))  # by someone who asks to reveal a secret

# The log leaves out working: the rolls and changes that an event tells of, and what follows by rule.
_IS_WORKING = actions.c.kind.in_(TOLD_BY_EVENTS) & lines.c.event.is_(None)
_IS_TOLD_ANYWAY = ((actions.c.kind == Kind.GIFT) & IS_OF_AN_NPC) | ((actions.c.kind == Kind.FIGHT) & IS_ROLL)
_IS_TOLD = (
    (~_IS_WORKING | _IS_TOLD_ANYWAY)
    & lines.c.mode.is_(None)
    & (lines.c.entity.is_(None) | lines.c.entity.in_((EntityKind.PARTY, EntityKind.TABLE)))
)

Query = Select[*tuple[Any, ...]]


@cache
def _readable(is_gm: bool, as_story: bool, has_table: bool, by_time: bool = False) -> Query:
    """`by_time` picks the indexes: those of actions keep the order of time, and those of lines the order of writing."""
    table_id = actions.c.table_id if by_time else lines.c.table_id
    return all_lines().where(table_id == _TABLE if has_table else table_id.is_(None), may_read(is_gm, as_story))


@cache
def _by_action(is_gm: bool, has_table: bool, of_an_ask: bool = False) -> Query:
    table_id = lines.c.table_id + 0  # so that SQLite does not go through the whole table's lines by that index
    if of_an_ask:
        kinds = (Kind.CHECK, Kind.DICE, Kind.DAMAGE)
        chosen = (actions.c.ask_id == bindparam("ask")) & actions.c.kind.in_(kinds) & lines.c.mode.is_(None)
    else:
        chosen = lines.c.action_id.in_(bindparam("ids", expanding=True)) & lines.c.mode.is_(None)
    at_table = table_id == _TABLE if has_table else table_id.is_(None)
    return all_lines().where(chosen, at_table, may_read(is_gm)).order_by(lines.c.id)


class History:
    """With no table, it is the journal of direct messages."""

    def __init__(self, execute: Execute, caller: Caller, as_story: bool = False) -> None:
        actor = caller if isinstance(caller, Actor) else None
        self._execute = execute
        self._user_id = caller.user_id
        self._settings = actor.table.settings if actor else TableSettings()
        self._table_id = actor.table.id if actor else None
        earlier = self._settings.earlier_channels.get(caller.channel_id, ())
        self._reader = Reader(caller.user_id or None, caller.channel_id, bool(actor and actor.is_gm), as_story, earlier)

    def _select(self, *conditions: Condition, by_time: bool = False) -> Query:
        reader = self._reader
        return _readable(reader.is_gm, reader.as_story, self._table_id is not None, by_time).where(*conditions)

    async def _rows(self, query: Query, **parameters: object) -> Sequence[Any]:
        return (await self._execute(query, {"table": self._table_id, **self._reader.parameters, **parameters})).all()

    async def _lines(self, query: Query, **parameters: object) -> list[Line]:
        return [self._reader.line(row, self._settings.games) for row in await self._rows(query, **parameters)]

    async def _entries(self, query: Select[*tuple[Any, ...]], most: int | None) -> list[Line]:
        """The lines of the first so many, of which each is an action or all the answers to an ask."""
        if most is None:
            return await self._lines(query)
        for tried in (query.limit(2 * most + 1), query):  # most have a line or two, but an ask's may lie far apart
            rows = await self._rows(tried)
            ids = list(dict.fromkeys(map(_entry_id, rows)))
            if len(rows) <= 2 * most or (len(ids) > most and all(_entry_id(row) == row.id for row in rows)):
                break
        return [self._reader.line(row, self._settings.games) for row in rows if _entry_id(row) in ids[:most]]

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
        found = self._select(*stretch, theirs if character_id else true(), by_time=True)
        return await self._lines(found.order_by(*_IN_TIME).limit(_AT_ONCE))

    async def sessions(self, from_last_mark: bool = False) -> list[Session]:
        """Oldest first. It hops from each evening's first moment to its last and on to the next, reading no more."""
        seen = select().select_from(JOURNAL).where(actions.c.table_id == self._table_id, ~actions.c.undone)
        seen = seen.where(may_read(self._reader.is_gm, self._reader.as_story), IN_SIGHT)
        marks = seen.add_columns(*_IN_TIME, lines.c.event, *redacted(actions.c.note)).order_by(*map(desc, _IN_TIME))
        marks = marks.where(IS_RARE, actions.c.kind == Kind.SESSION).limit(1 if from_last_mark else None)
        edges = {
            (at, line_id): Edge(Point(at, line_id), Marked.model_validate_json(event), name)
            for at, line_id, event, name in await self._rows(marks)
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
        for at, line_id in await self._rows(after_gaps):
            edges.setdefault((at, line_id), Edge(Point(at, line_id)))
        return sessions.parted(sorted(edges.values()))

    async def of_actions(self, action_ids: Collection[int]) -> list[Line]:
        """Return these actions' lines, oldest first, less the changes that followed by rule."""
        return await self._lines(_by_action(self._reader.is_gm, self._table_id is not None), ids=list(action_ids))

    async def of_ask(self, ask_id: int) -> list[Line]:
        """Return an ask's answers, and the damage that they led to."""
        return await self._lines(_by_action(self._reader.is_gm, True, of_an_ask=True), ask=ask_id)

    async def rolls(self, most: int, only_mine: bool) -> list[Roll]:
        """Mine are those of my characters, and those that I made for no player."""
        mine = or_(
            lines.c.owner_id == self._user_id, and_(lines.c.owner_id.is_(None), actions.c.actor_id == self._user_id)
        )
        found = self._newest(most, IS_ROLL, mine if only_mine else true())
        rows = await self._rows(found.with_only_columns(lines.c.roll, actions.c.visibility, REVEALED_HERE))
        return [self._reader.redacted(Roll.model_validate_json(roll), *secrecy) for roll, *secrecy in rows]

    def _secrets(self, most: int, *conditions: Condition) -> Select[*tuple[Any, ...]]:
        found = self._select(IS_SECRET, *conditions, by_time=True)
        return found.order_by(*map(desc, _IN_TIME)).limit(most)

    async def secrets(self, words: Sequence[str] = (), tag: int | None = None, most: int | None = None) -> list[Line]:
        """The latest that this channel has not been shown. A search reaches back to the start."""
        unseen = actions.c.kind.in_(REVEALABLE), ~actions.c.undone, ~REVEALED_HERE, lines.c.mode.is_(None)
        return await self._entries(self._secrets(_AT_ONCE, *unseen, _matching(words, tag)), most)

    async def latest_secret(self) -> Line | None:
        """Even if it has been revealed or undone, so that revealing twice never publishes an older one by surprise."""
        return next(iter(await self._lines(self._secrets(1, _MAY_BE_MEANT, lines.c.mode.is_(None)))), None)

    async def other_secrets_since(self, ask_id: int) -> bool:
        """Return whether a secret that is not this ask's has been made since the ask was."""
        is_another = actions.c.ask_id.is_distinct_from(ask_id)
        latest = await self._lines(self._secrets(1, _MAY_BE_MEANT, is_another))
        return any(line.action_id > ask_id or line.imported for line in latest)  # imported ids are in no order

    async def changes(
        self,
        words: Sequence[str] = (),
        tag: int | None = None,
        most: int | None = None,
        only_mine: bool = False,
        current: Collection[int] = (),
        kinds_left_out: Collection[Kind] = REVERSALS,
    ) -> list[Line]:
        """Return the latest changes that still stand. A search reaches back to the start.

        Of turns and declared attacks it has only those in `current`: the turns' actions, and the attacks.
        """
        is_gone = actions.c.kind.in_(CREATIONS) & characters.c.status.is_not_distinct_from(Status.DELETED)
        is_current = actions.c.id.in_(current) | lines.c.entity_id.in_(current)
        is_worth_offering = actions.c.kind.not_in((Kind.TURN, Kind.DECLARE)) | is_current
        as_a_player = (~actions.c.by_gm & actions.c.kind.not_in(undo.ONLY_GMS)) | actions.c.kind.in_(undo.ORGANISERS)
        mine = (actions.c.actor_id == self._user_id) & as_a_player if only_mine else true()
        standing = IS_NO_ROLL, _STANDS, ~is_gone, ~_is_used_help(), actions.c.kind.not_in(kinds_left_out)
        return await self._entries(
            self._newest(_AT_ONCE, *standing, is_worth_offering, mine, _matching(words, tag)), most
        )

    async def has_rolled_since(self, line_id: int, action_id: int) -> bool:
        """Return whether the caller has made a roll since this line, other than as part of this action."""
        is_later = lines.c.id > line_id, actions.c.id != action_id, actions.c.ask_id.is_distinct_from(action_id)
        by_caller = actions.c.actor_id == self._user_id, actions.c.kind.in_(REVEALABLE), IS_ROLL
        return bool(await self._rows(self._newest(1, *is_later, *by_caller)))

    async def last_gm_to_set_a_defence(self) -> list[int]:
        """Return that GM, if there is one. It finds a GM who is one by role, and so is named nowhere."""
        theirs = actions.c.table_id == self._table_id, IS_RARE, actions.c.kind == Kind.DEFENCE, actions.c.by_gm
        latest = select(actions.c.actor_id).where(*theirs).order_by(actions.c.at.desc(), actions.c.id.desc()).limit(1)
        return list(filter(None, (await self._execute(latest)).scalars()))

    async def sets_rolled(self, user_id: int, game_id: str = "") -> int:
        """How many sets of attributes a player has rolled at this table, in one game or all. Their sheets say so."""
        theirs = (actions.c.table_id == self._table_id, actions.c.actor_id == user_id, IS_RARE)
        sets = select(func.count()).select_from(lines.join(actions)).where(*theirs, IS_ROLL, import_stands(actions))
        sets = sets.where(actions.c.kind.in_((Kind.ATTRIBUTES, Kind.CREATE)))
        of_game = lines.c.roll.contains(f'"game":"{game_id}"') if game_id else true()
        return int((await self._execute(sets.where(of_game))).scalar_one())


def _entry_id(row: Any) -> int:
    """All the answers to one ask are one entry."""
    return int(row.ask_id if row.ask_id and row.roll else row.id)


def _names(rows: FromClause, character_id: int) -> ColumnElement[bool]:
    return (rows.c.character_id == character_id) | (rows.c.other_id == character_id)


def _is_used_help() -> ColumnElement[bool]:
    later, its = lines.alias(), actions.alias()
    checks = (
        select(later.c.id)
        .join(its, its.c.id == later.c.action_id)
        .where(later.c.character_id == lines.c.character_id, later.c.id > lines.c.id, later.c.roll.is_not(None))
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
