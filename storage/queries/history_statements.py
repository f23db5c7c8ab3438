"""The SELECT statements over the journal.

Building one costs more than running it, so each is cached and takes its values as named parameters.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Integer,
    Select,
    Text,
    TextClause,
    and_,
    bindparam,
    case,
    cast,
    desc,
    func,
    or_,
    select,
    true,
    tuple_,
)

from engine.characters.character import Status
from engine.entities import EntityKind
from engine.journal import undo
from engine.journal.actions import (
    CHECKS,
    CREATIONS,
    DRAWING,
    REVEALABLE,
    TOLD_BY_EVENTS,
    WITHOUT_CHANGES,
    Kind,
    Visibility,
)
from engine.journal.lines import ABOUT_AN_ACTION
from engine.journal.sessions import GAP
from storage.queries.reader import (
    IS_DIRECT_CHANGE,
    IS_ELSEWHERE,
    IS_OF_AN_NPC,
    IS_OWN_CHANGE_ELSEWHERE,
    IS_ROLL,
    JOURNAL,
    READER,
    REVEALED_HERE,
    WHISPERED,
    all_lines,
    may_read,
)
from storage.queries.staging import IN_SIGHT, import_stands, redacted
from storage.schema import IS_NO_ROLL, IS_RARE, IS_SECRET, actions, characters, entities, lines

Condition = ColumnElement[bool] | TextClause
Query = Select[*tuple[Any, ...]]

TAGS = 9973
"""An action's id modulo this is its tag, which tells it from others that read alike."""


def _bigint_parameter(name: str) -> ColumnElement[int]:
    return bindparam(name, type_=BigInteger)


_TABLE, _CHARACTER, _ASK = _bigint_parameter("table"), _bigint_parameter("character"), _bigint_parameter("ask")
_CHARACTERS = bindparam("characters", type_=BigInteger, expanding=True)
_IDS = bindparam("ids", type_=BigInteger, expanding=True)
_LIMIT = bindparam("limit", type_=Integer)
_TIME_ORDER = actions.c.at, lines.c.id
_IS_DIRECT = lines.c.mode.is_(None)
_TELLS_A_SECRET = IS_SECRET, IS_ROLL | actions.c.kind.not_in(CHECKS)
_HAS_EDITS = IS_DIRECT_CHANGE & (lines.c.delta != "{}")  # a change from a format 1 table file is only words
_CAN_BE_UNDONE = (_HAS_EDITS | actions.c.kind.in_(WITHOUT_CHANGES)) & ~actions.c.undone & _IS_DIRECT

# The log leaves out the rolls and changes that an event already describes, and whatever follows by rule.
_IS_DETAIL = actions.c.kind.in_(TOLD_BY_EVENTS) & lines.c.event.is_(None)
_HITS_AND_GIFTS = Kind.EXCHANGE, Kind.TURN, Kind.GIFT
_EVENTS = lines.alias("events")
_HAS_EVENT = select(_EVENTS.c.id).where(_EVENTS.c.action_id == actions.c.id, _EVENTS.c.event.is_not(None)).exists()
_IS_UNTOLD_GIFT = (actions.c.kind == Kind.GIFT) & (IS_OF_AN_NPC | ~_HAS_EVENT)  # its event goes if its giver is erased
_IS_LISTED_ANYWAY = _IS_UNTOLD_GIFT | ((actions.c.kind == Kind.FIGHT) & IS_ROLL)
_IS_IN_THE_LOG = (
    (~_IS_DETAIL | _IS_LISTED_ANYWAY)
    & _IS_DIRECT
    & (lines.c.entity.is_(None) | lines.c.entity.in_((EntityKind.PARTY, EntityKind.TABLE)))
)
# A player can't read the event of a hit or a gift in another channel, so they get the change to their sheet.
IS_IN_A_PLAYERS_LOG = _IS_IN_THE_LOG | (IS_OWN_CHANGE_ELSEWHERE & actions.c.kind.in_(_HITS_AND_GIFTS))


# What a change came from: the roll that it revealed or that made it, its attacker's name, or its ask.
# Only a GM can search for the last two.
_SIBLINGS, _ATTACKERS = lines.alias("siblings"), characters.alias("attackers")
_OF_THE_ACTION = select().select_from(_SIBLINGS).where(_SIBLINGS.c.action_id == actions.c.id).limit(1)
_ITS_ROLL = _OF_THE_ACTION.add_columns(_SIBLINGS.c.roll).where(_SIBLINGS.c.roll.is_not(None)).order_by(_SIBLINGS.c.id)
_ITS_ATTACKER = _OF_THE_ACTION.add_columns(_ATTACKERS.c.name).join(_ATTACKERS, _ATTACKERS.c.id == _SIBLINGS.c.other_id)
_ITS_ASK = select(entities.c.document).where(
    entities.c.table_id == lines.c.table_id, entities.c.kind == EntityKind.ASK, entities.c.id == lines.c.entity_id
)
_REVEALED_ROLL = select(_SIBLINGS.c.roll).where(_SIBLINGS.c.action_id == lines.c.entity_id).order_by(_SIBLINGS.c.id)
_SOURCE = case(
    ((actions.c.kind == Kind.REVEAL) & (lines.c.entity == ABOUT_AN_ACTION), _REVEALED_ROLL.limit(1).scalar_subquery()),
    (_HAS_EDITS & actions.c.kind.in_(CHECKS), _ITS_ROLL.scalar_subquery()),
    (_HAS_EDITS & (actions.c.kind == Kind.EXCHANGE), _ITS_ATTACKER.scalar_subquery()),
    (_HAS_EDITS & (actions.c.kind == Kind.ASK), _ITS_ASK.scalar_subquery()),
)


class Scope(NamedTuple):
    """Who is reading the journal and how, which decides the shape of the SQL and so keys its cache."""

    is_gm: bool
    as_story: bool
    has_table: bool


class Search(NamedTuple):
    """Words that must all appear in a line, or else the tag of its action."""

    words: tuple[str, ...] = ()
    tag: int | None = None
    by_id: bool = False  # in place of those, it finds every line of the actions and asks in "ids", oldest first


def _readable(scope: Scope, table_id: ColumnElement[Any]) -> Query:
    """Select the lines that the reader may see. `table_id` is the column whose index is to be used."""
    at_table = table_id == _TABLE if scope.has_table else table_id.is_(None)
    return all_lines().where(at_table, may_read(scope.is_gm, scope.as_story))


def _last_written(scope: Scope, *conditions: Condition) -> Query:
    """Select the latest journal lines that the reader may see and that meet the conditions, up to "limit"."""
    return _readable(scope, lines.c.table_id).where(*conditions).order_by(lines.c.id.desc()).limit(_LIMIT)


def _last_secrets(scope: Scope, *conditions: Condition) -> Query:
    """Select the latest blind or hidden journal lines that the reader may see and that meet the conditions."""
    secrets = _readable(scope, actions.c.table_id).where(*_TELLS_A_SECRET, _IS_DIRECT, *conditions)
    return secrets.order_by(*map(desc, _TIME_ORDER)).limit(_LIMIT)


def _by_action(scope: Scope, *conditions: Condition) -> Query:
    """Select the readable lines that meet conditions on their actions, oldest first, less changes made by rule."""
    unindexed = lines.c.table_id + 0  # or SQLite would go through all of the table's lines by that index
    return _readable(scope._replace(as_story=False), unindexed).where(_IS_DIRECT, *conditions).order_by(lines.c.id)


def _names_the_character(rows: FromClause) -> ColumnElement[bool]:
    """Return the condition that a journal line is about one of "characters", as its subject or its other party."""
    return rows.c.character_id.in_(_CHARACTERS) | rows.c.other_id.in_(_CHARACTERS)


@cache
def of_actions(scope: Scope) -> Query:
    """Select the lines of the actions in "ids"."""
    return _by_action(scope, lines.c.action_id.in_(_IDS))


@cache
def sources(scope: Scope) -> Query:
    """Select the rolls of the checks and free dice in "ids", and the blows of the exchanges."""
    is_source = case((actions.c.kind.in_((*CHECKS, Kind.DICE)), IS_ROLL), else_=lines.c.other_id.is_not(None))
    return of_actions(scope).where(is_source)


@cache
def of_ask(scope: Scope) -> Query:
    """Select the answers to "ask", their follow-ups, and the damage that they led to."""
    kinds = Kind.CHECK, Kind.DICE, Kind.FOLLOW_UP, Kind.DAMAGE
    return _by_action(scope, actions.c.ask_id == _ASK, actions.c.kind.in_(kinds))


@cache
def with_follow_ups(scope: Scope) -> Query:
    """Select the lines of "action", and of each follow-up that is about it."""
    action_id, links = _bigint_parameter("action"), lines.alias()
    linking = select(links.c.action_id).where(links.c.entity_id == action_id, links.c.entity == ABOUT_AN_ACTION)
    is_wanted = (actions.c.id == action_id) | (actions.c.kind == Kind.FOLLOW_UP)
    return _by_action(scope, lines.c.action_id.in_(linking.union(select(action_id))), is_wanted)


@cache
def log_page(scope: Scope, of_a_character: bool) -> Query:
    """Select the log's lines, newest first, after skipping "offset"."""
    chosen = _names_the_character(lines) if of_a_character else true()
    is_listed = _IS_IN_THE_LOG if scope.is_gm else IS_IN_A_PLAYERS_LOG
    return _last_written(scope, is_listed, chosen).offset(bindparam("offset", type_=Integer))


@cache
def between(scope: Scope, of_a_character: bool) -> Query:
    """Select the lines between two points, oldest first. For a character, only those of actions that name it."""
    start, end = (
        (_bigint_parameter("start_at"), _bigint_parameter("start_line")),
        (_bigint_parameter("end_at"), _bigint_parameter("end_line")),
    )
    query = _readable(scope, actions.c.table_id).where(
        actions.c.at.between(start[0], end[0]),
        tuple_(*_TIME_ORDER) > tuple_(*start),
        tuple_(*_TIME_ORDER) < tuple_(*end),
    )
    if of_a_character:
        siblings = lines.alias()
        naming = select(siblings.c.id).where(siblings.c.action_id == actions.c.id, _names_the_character(siblings))
        query = query.where(naming.exists())
    return query.order_by(*_TIME_ORDER).limit(_LIMIT)


@cache
def rolls(scope: Scope, only_own: bool) -> Query:
    """Select the latest rolls. The reader's own are their characters', and those that they made for no player."""
    is_own = (lines.c.owner_id == READER) | (lines.c.owner_id.is_(None) & (actions.c.actor_id == READER))
    query = _last_written(scope, IS_ROLL, actions.c.kind != Kind.FOLLOW_UP, is_own if only_own else true())
    return query.with_only_columns(lines.c.roll, actions.c.visibility, REVEALED_HERE | WHISPERED)


@cache
def own_rolls_since(scope: Scope) -> Query:
    """Select the reader's rolls after "line", and damage that had no effect, less those that belong to "action"."""
    action_id = _bigint_parameter("action")
    is_later = (
        lines.c.id > _bigint_parameter("line"),
        actions.c.id != action_id,
        actions.c.ask_id.is_distinct_from(action_id),
    )
    is_taken_back = (actions.c.kind == Kind.ACTION) & actions.c.undone  # it had no dice, so nothing of it stands
    is_roll = actions.c.kind.in_(REVEALABLE) & IS_ROLL & ~is_taken_back
    is_damage = (actions.c.kind == Kind.DAMAGE) & ~actions.c.undone & actions.c.cause_id.is_(None)
    return _last_written(scope, *is_later, actions.c.actor_id == READER, is_roll | is_damage)


@lru_cache(maxsize=16)
def unrevealed_secrets(scope: Scope, search: Search) -> Query:
    """Select the latest secrets that this channel has not been shown."""
    is_unseen = actions.c.kind.in_(REVEALABLE), ~actions.c.undone, ~REVEALED_HERE
    if search.by_id:
        is_wanted = actions.c.id.in_(_IDS) | (actions.c.ask_id.in_(_IDS) & IS_ROLL)
        return _by_action(scope, is_wanted, *_TELLS_A_SECRET, *is_unseen)
    return _last_secrets(scope, *is_unseen, _matching(search))


@cache
def any_secrets(scope: Scope, outside_an_ask: bool) -> Query:
    """Select the latest of whatever someone who asks to reveal a secret may mean, perhaps leaving out "ask"."""
    is_chosen = actions.c.ask_id.is_distinct_from(_ASK) if outside_an_ask else true()
    return _last_secrets(scope, actions.c.kind.in_((*REVEALABLE, Kind.CLOCK, Kind.ASK)), is_chosen)


@lru_cache(maxsize=16)
def standing_changes(scope: Scope, search: Search, only_own: bool, kinds_left_out: tuple[Kind, ...]) -> Query:
    """Select the latest changes that can be undone. Of turns and declared attacks, only those in "current"."""
    current = bindparam("current", type_=BigInteger, expanding=True)
    is_current = actions.c.id.in_(current) | lines.c.entity_id.in_(current)
    is_deleted_since = actions.c.kind.in_(CREATIONS) & characters.c.status.is_not_distinct_from(Status.DELETED)
    as_a_player = (~actions.c.by_gm & actions.c.kind.not_in(undo.ONLY_GMS)) | actions.c.kind.in_(undo.ORGANISERS)
    conditions = (
        IS_NO_ROLL,
        _CAN_BE_UNDONE,
        ~is_deleted_since,
        ~_is_used_help(),
        ~_is_call_off_on_a_past_turn(),
        actions.c.kind.not_in(kinds_left_out),
        actions.c.kind.not_in((Kind.TURN, Kind.DECLARE)) | is_current,
        (actions.c.actor_id == READER) & as_a_player if only_own else true(),
    )
    if search.by_id:
        return _by_action(scope, lines.c.action_id.in_(_IDS), *conditions)
    return _last_written(scope, _matching(search), *conditions)


def _later_lines() -> tuple[Query, FromClause, FromClause]:
    """Return a subquery for the lines after the outer query's, and the aliases of its lines and their actions."""
    later_lines, later_actions = lines.alias(), actions.alias()
    query = select(later_lines.c.id).join(later_actions, later_actions.c.id == later_lines.c.action_id)
    return query.where(later_lines.c.id > lines.c.id), later_lines, later_actions


def _is_used_help() -> ColumnElement[bool]:
    """Return the condition that a line is help for a character who has since used it up on a check."""
    later, later_lines, later_actions = _later_lines()
    checks = later.where(
        later_lines.c.character_id == lines.c.character_id,
        later_lines.c.roll.is_not(None),
        later_actions.c.kind == Kind.CHECK,
        later_actions.c.visibility != Visibility.HIDDEN,
    )
    return (actions.c.kind == Kind.HELP) & checks.exists()


def _is_call_off_on_a_past_turn() -> ColumnElement[bool]:
    """Return the condition that a line calls off an attack, and that its channel's turn has changed since."""
    later, later_lines, later_actions = _later_lines()
    turns = later.where(
        later_lines.c.table_id == lines.c.table_id,
        later_lines.c.entity == EntityKind.ENCOUNTER,
        later_lines.c.delta.contains('["turn"]'),
        later_actions.c.channel_id == actions.c.channel_id,
        later_actions.c.cause_id.is_distinct_from(actions.c.id),
    )
    return (actions.c.kind == Kind.CALL_OFF) & turns.exists()


def _matching(search: Search) -> ColumnElement[bool]:
    """Return the condition that a journal line has the search's tag or, with no tag, all of its words."""
    if search.tag is not None:
        return actions.c.id % TAGS == search.tag
    return and_(true(), *(_contains_any(_spellings(word)) for word in search.words))


def _spellings(word: str) -> Sequence[str]:
    """Return the ways to write a word that must be tried, since SQLite ignores case only in ASCII."""
    return [word] if word.isascii() else sorted({word, word.lower(), word.title(), word.upper()})


def _contains_any(spellings: Sequence[str]) -> ColumnElement[bool]:
    """Return the condition that any searchable text of a journal line contains one of these spellings."""
    drawn = case((actions.c.kind.in_(DRAWING), lines.c.event))
    texts = (
        actions.c.note,
        actions.c.actor_name,
        actions.c.kind,
        characters.c.name,
        lines.c.roll,
        lines.c.delta,
        drawn,
        _SOURCE,
    )
    return or_(*(text.icontains(spelling, autoescape=True) for text in texts for spelling in spellings))


def _seen(scope: Scope) -> Query:
    """Select no columns yet, from the lines that the reader has seen and that still stand."""
    standing = select().select_from(JOURNAL).where(actions.c.table_id == _TABLE, ~actions.c.undone)
    return standing.where(may_read(scope.is_gm, scope.as_story), IN_SIGHT)


@cache
def session_marks(scope: Scope, only_the_last: bool) -> Query:
    """Select the time, line id, event and name of each start or end of a session, newest first."""
    marks = _seen(scope).add_columns(*_TIME_ORDER, lines.c.event, *redacted(actions.c.note))
    # A thread's play is in its parent's story, but its sessions are its own.
    marks = marks.where(IS_RARE, actions.c.kind == Kind.SESSION, ~IS_ELSEWHERE).order_by(*map(desc, _TIME_ORDER))
    return marks.limit(1) if only_the_last else marks


@cache
def lines_after_gaps(scope: Scope) -> Query:
    """Select the time and id of each line from "start_at" on that follows a long silence.

    It hops from each evening's first moment to its last, and on to the next evening, so it reads few lines.
    """
    times = _seen(scope).add_columns(actions.c.at).limit(1)
    earliest, latest = times.order_by(actions.c.at), times.order_by(actions.c.at.desc())
    start = earliest.where(actions.c.at >= _bigint_parameter("start_at"))
    hops = select(start.label("at"), cast(-GAP, BigInteger).label("previous")).cte(recursive=True)
    next_time = func.coalesce(
        latest.where(actions.c.at > hops.c.at, actions.c.at < hops.c.at + GAP).correlate(hops).scalar_subquery(),
        earliest.where(actions.c.at >= hops.c.at + GAP).correlate(hops).scalar_subquery(),
    )
    hops = hops.union_all(select(next_time, hops.c.at).where(hops.c.at.is_not(None)))
    first_line = _seen(scope).add_columns(func.min(lines.c.id)).where(actions.c.at == hops.c.at).correlate(hops)
    return select(hops.c.at, first_line.scalar_subquery()).where(hops.c.at - hops.c.previous >= GAP)


_FIRST_ACTION = select(lines.c.action_id).where(lines.c.character_id == _CHARACTER).order_by(lines.c.id).limit(1)
HANDOVER_THAT_MADE = select(lines.c.character_id, lines.c.event).where(
    lines.c.action_id == _FIRST_ACTION.correlate(None).scalar_subquery(), lines.c.event.is_not(None)
)

UNDONE_AMONG = select(actions.c.id).where(actions.c.id.in_(_IDS), actions.c.undone)

LAST_GM_TO_SET_A_DEFENCE = (
    select(actions.c.actor_id)
    .where(actions.c.table_id == _TABLE, IS_RARE, actions.c.kind == Kind.DEFENCE, actions.c.by_gm)
    .order_by(actions.c.at.desc(), actions.c.id.desc())
    .limit(1)
)

SETS_ROLLED = (
    select(func.count())
    .select_from(lines.join(actions))
    .where(
        actions.c.table_id == _TABLE, actions.c.actor_id == _bigint_parameter("user"), IS_RARE, import_stands(actions)
    )
    .where(actions.c.kind.in_((Kind.ATTRIBUTES, Kind.CREATE)), lines.c.roll.contains(bindparam("game", type_=Text)))
)
