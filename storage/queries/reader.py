"""The one rule that decides who may read which lines of the journal, and what is redacted in them.

Its statements take the parameters "reader", "channel" and "earlier", so that each is built only once.
"""

from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Row, Select, bindparam, case, or_, select, true

from engine.dice.rolls import Roll
from engine.entities import ENTITY_NAMES, EntityKey, EntityKind
from engine.games import Games
from engine.journal.actions import CHECKS, ChangeMode, Kind, Visibility
from engine.journal.edits import Delta
from engine.journal.events import EVENTS
from engine.journal.lines import ABOUT_AN_ACTION, Line
from storage.queries.staging import IN_SIGHT, is_kept, redacted
from storage.schema import actions, characters, lines

IS_ROLL = lines.c.roll.is_not(None)
IS_CHANGE = lines.c.delta.is_not(None)
IS_DIRECT_CHANGE = IS_CHANGE & lines.c.mode.is_(None)
IS_OF_AN_NPC = lines.c.character_id.is_not(None) & lines.c.owner_id.is_(None)
JOURNAL = lines.join(actions).outerjoin(characters)

READER = bindparam("reader", type_=BigInteger)
_CHANNEL = bindparam("channel", type_=BigInteger)
_EARLIER = bindparam("earlier", type_=BigInteger, expanding=True)
_NOBODY = -1
_OTHERS = characters.alias("others")
_JOURNAL_WITH_OTHERS = JOURNAL.outerjoin(_OTHERS, (_OTHERS.c.id == lines.c.other_id) & is_kept(_OTHERS))

# The standing actions that are about a line's action, such as its reveals.
_LINKS, _LINKING = lines.alias("links"), actions.alias("linking")
_ABOUT_IT = (
    select()
    .select_from(_LINKS.join(_LINKING, _LINKING.c.id == _LINKS.c.action_id))
    .where(_LINKS.c.entity_id == actions.c.id, _LINKS.c.entity == ABOUT_AN_ACTION, ~_LINKING.c.undone)
    .correlate(actions, lines)
)
# With + 0, SQLite finds a link by its action, and does not go through all of the character's lines.
_IS_OF_THE_CHARACTER = _LINKS.c.character_id + 0 == lines.c.character_id
_IS_OF_THE_OTHER = _LINKS.c.character_id + 0 == lines.c.other_id
_REVEALS = _ABOUT_IT.add_columns(_LINKS.c.public_name).where(_LINKING.c.kind == Kind.REVEAL)
_REVEALS_HERE = _REVEALS.where((_LINKING.c.channel_id == _CHANNEL) | _LINKING.c.channel_id.in_(_EARLIER))
_IS_NOT_PUBLIC = actions.c.visibility != Visibility.PUBLIC
REVEALED_ANYWHERE = _IS_NOT_PUBLIC & _REVEALS.exists()
REVEALED_HERE = _IS_NOT_PUBLIC & _REVEALS_HERE.exists()
_NAME_AS_REVEALED = _REVEALS_HERE.where(_IS_OF_THE_CHARACTER).limit(1).scalar_subquery()
_OTHER_AS_REVEALED = _REVEALS_HERE.where(_IS_OF_THE_OTHER).limit(1).scalar_subquery()

# A whisper has a line for each recipient, and a line that links to each secret that it shares.
_RECIPIENTS = lines.alias("recipients")
_IS_TO_THE_READER = (
    select(_RECIPIENTS.c.id)
    .where(_RECIPIENTS.c.action_id == _LINKING.c.id, _RECIPIENTS.c.entity.is_(None), _RECIPIENTS.c.owner_id == READER)
    .correlate(_LINKING)
    .exists()
)
_WHISPERS = _ABOUT_IT.add_columns(_LINKS.c.public_name).where(
    _LINKING.c.kind == Kind.WHISPER, ~_LINKING.c.sealed, _IS_TO_THE_READER
)
WHISPERED = _IS_NOT_PUBLIC & _WHISPERS.exists()
_NAME_AS_WHISPERED = _WHISPERS.where(_IS_OF_THE_CHARACTER).limit(1).scalar_subquery()

_IS_A_WHISPER = (actions.c.kind == Kind.WHISPER) & lines.c.entity.is_(None) & ~actions.c.undone
_IS_THE_READERS = (actions.c.actor_id == READER) | ((IS_CHANGE | _IS_A_WHISPER) & (lines.c.owner_id == READER))
IS_OWN = _IS_THE_READERS & (actions.c.visibility != Visibility.HIDDEN) & ~actions.c.sealed
"""What a player reads in any channel: what they did, changes to their sheets, and whispers to them."""

IS_ELSEWHERE = (actions.c.channel_id != _CHANNEL) & actions.c.channel_id.not_in(_EARLIER)
IS_OWN_CHANGE_ELSEWHERE = (
    IS_DIRECT_CHANGE & (lines.c.owner_id == READER) & actions.c.actor_id.is_distinct_from(READER) & IS_ELSEWHERE
)
"""A change that someone else made to the reader's sheet, in a channel other than the reader's."""

_OPEN_TO_PLAYERS = (EntityKind.CHARACTER, EntityKind.PARTY, EntityKind.TABLE)
"""The entities whose deltas hold nothing secret beyond what `may_read` keeps back."""


@cache
def all_lines() -> Select[*tuple[Any, ...]]:
    """Return the statement that selects rows for `Reader.line`. It is not yet narrowed by `may_read`."""
    return (
        select(
            *redacted(*actions.c, lines.c.owner_id),
            lines.c.id.label("line_id"),
            *lines.c["character_id", "roll", "delta", "event", "entity", "entity_id", "mode"],
            *lines.c["public_name", "other_id", "other_public_name"],
            characters.c.name,
            _OTHERS.c.name.label("other_name"),
            REVEALED_HERE.label("revealed_here"),
            REVEALED_ANYWHERE.label("revealed_anywhere"),
            case((_IS_NOT_PUBLIC, _NAME_AS_REVEALED)).label("name_as_revealed"),
            WHISPERED.label("whispered"),
            case((_IS_NOT_PUBLIC, _NAME_AS_WHISPERED)).label("name_as_whispered"),
            case((_IS_NOT_PUBLIC & lines.c.other_id.is_not(None), _OTHER_AS_REVEALED)).label("other_as_revealed"),
        )
        .select_from(_JOURNAL_WITH_OTHERS)
        .where(IN_SIGHT)
    )


@cache
def may_read(is_gm: bool, as_story: bool = False) -> ColumnElement[bool]:
    """Return the condition on the lines that someone may read.

    A GM reads everything. Anyone else reads what is public in their channel or in one whose story it continues,
    what is their own, and what was whispered to them.
    A story takes in the channel's public threads, and has a secret where it was revealed and not where it was made.
    """
    if is_gm:
        return true()
    is_posted = actions.c.visibility.in_((Visibility.PUBLIC, Visibility.BLIND))
    places = (actions.c.channel_id, actions.c.parent_id) if as_story else (actions.c.channel_id,)
    is_here = or_(*(place == _CHANNEL for place in places))
    is_continued_here = or_(*(place.in_(_EARLIER) for place in places))
    is_shown = is_posted & ((is_here & ~actions.c.sealed) | is_continued_here)
    if not as_story:
        is_withdrawn = actions.c.undone & (actions.c.kind != Kind.NOTE)  # a note's line stays, less its words
        is_shown |= REVEALED_HERE | (WHISPERED & ~is_withdrawn)
    # A GM's damage may fall on NPCs that nobody has met, and an effect's dice are an NPC's numbers.
    is_secret_harm = (actions.c.kind == Kind.DAMAGE) | ((actions.c.kind == Kind.TURN) & IS_ROLL)
    is_an_npcs_sheet = IS_OF_AN_NPC & (IS_CHANGE | is_secret_harm)
    return (is_shown | IS_OWN) & ~is_an_npcs_sheet & lines.c.mode.is_(None)


@dataclass(frozen=True)
class Reader:
    """Someone who reads the journal, in one channel."""

    user_id: int | None
    channel_id: int | None
    is_gm: bool = False
    as_story: bool = False
    earlier_channel_ids: tuple[int, ...] = ()  # those whose story this one continues

    @property
    def parameters(self) -> dict[str, object]:
        """The values for the "reader", "channel" and "earlier" parameters of the journal's SQL statements."""
        earlier = self.earlier_channel_ids or (_NOBODY,)
        return {"reader": self.user_id or _NOBODY, "channel": self.channel_id or _NOBODY, "earlier": earlier}

    def redacted(self, roll: Roll, visibility: str, is_revealed: bool) -> Roll:
        """Return as much of a roll as this reader may see."""
        if self.is_gm:
            return roll
        return roll.without_result() if visibility == Visibility.BLIND and not is_revealed else roll.in_public()

    def lines(self, rows: Sequence[Row[Any]], games: Games) -> list[Line]:
        """Return rows that `may_read` let through, less what this reader may not see of them."""
        if not rows:
            return []
        as_tuple = _tuple_type(rows[0]._fields)._make  # a Row's attributes are several times slower to read
        return [self._line(as_tuple(row), games) for row in rows]

    def _line(self, row: Any, games: Games) -> Line:
        """Convert one row to a journal line, with whatever this reader may not see taken out."""
        roll = Roll.model_validate_json(row.roll) if row.roll else None
        game = games[roll.game] if roll and roll.game else None
        entity = _entity_of(row)
        return Line(
            id=row.line_id,
            action_id=row.id,
            table_id=row.table_id,
            cause_id=row.cause_id,
            ask_id=row.ask_id,
            kind=Kind(row.kind),
            visibility=Visibility(row.visibility),
            at=datetime.fromtimestamp(row.at, UTC),
            channel_id=row.channel_id,
            actor_id=row.actor_id,
            actor_name=row.actor_name,
            by_gm=row.by_gm,
            note=row.note if row.note and self._may_read_note(row) else "",
            amount=row.amount,
            revealed=bool(row.revealed_here),
            revealed_anywhere=bool(row.revealed_anywhere if self.is_gm else row.revealed_here),
            whispered=bool(row.whispered) and not self.is_gm,
            undone=row.undone,
            imported=row.import_id is not None,
            character_id=row.character_id,
            owner_id=row.owner_id,
            is_npc=bool(row.character_id and not row.owner_id),
            name=self._name(row, entity),
            other_id=row.other_id,
            other_name=self._other_name(row),
            roll=roll and self.redacted(roll, row.visibility, row.revealed_here or row.whispered),
            game=game,
            event=EVENTS.validate_json(row.event) if row.event else None,
            about_action=row.entity_id if row.entity == ABOUT_AN_ACTION else None,
            delta=self._delta(row, entity),
            mode=ChangeMode(row.mode or ChangeMode.DIRECT),
            entity=entity,
        )

    def _may_read_note(self, row: Any) -> bool:
        """Return whether this reader may see the note on a row's action."""
        if self.is_gm:
            return True
        if row.visibility == Visibility.HIDDEN:  # a hidden roll's note stays hidden when the roll is revealed
            return row.kind == Kind.NOTE and not row.undone
        here = (self.channel_id or _NOBODY, *self.earlier_channel_ids)
        was_said_here = row.channel_id in here or (self.as_story and row.parent_id in here)
        is_on_a_roll = row.roll or row.kind in CHECKS
        return bool(was_said_here or not is_on_a_roll or (self.user_id and row.actor_id == self.user_id))

    def _name(self, row: Any, entity: EntityKey | None) -> str:
        """Return the name on a line: for a player the one that its audience saw, and for a GM the present one."""
        if not row.character_id:
            return ENTITY_NAMES.get(entity.kind, "Someone") if entity else row.actor_name or "Someone"
        name: str | None = row.name
        if not self.is_gm:
            name = row.name_as_whispered if row.whispered else row.public_name
            name = row.name_as_revealed if row.revealed_here else name
        return name or "Someone"

    def _other_name(self, row: Any) -> str:
        """Return the name of a line's second character as this reader knows it, or else "Someone"."""
        if row.other_name is None:  # there is none, or they have been erased
            return "Someone"
        name = row.other_name if self.is_gm else row.other_as_revealed or row.other_public_name
        return str(name or "Someone")

    def _delta(self, row: Any, entity: EntityKey | None) -> Delta | None:
        """Return a row's change, if it has one. It is empty if it is to an entity that this reader may not see."""
        if not row.delta:
            return None
        if self.is_gm or entity is None or entity.kind in _OPEN_TO_PLAYERS:
            return Delta.model_validate_json(row.delta)
        return Delta()


@cache
def _tuple_type(fields: tuple[str, ...]) -> Any:
    """Return a named tuple class with these fields, using a cache."""
    return namedtuple("JournalRow", fields)


def _entity_of(row: Any) -> EntityKey | None:
    """Return the key of the character or other entity that a journal row changed, or None if it is no change."""
    if not row.delta:
        return None
    if row.entity:
        return EntityKey(EntityKind(row.entity), row.entity_id)
    return EntityKey(EntityKind.CHARACTER, row.character_id) if row.character_id else None
