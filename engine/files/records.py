"""Stored rows as a table file lists them. Each field here is a column there, so adding one makes it travel."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import AfterValidator, ConfigDict, Field

from engine import limits
from engine.characters import bag
from engine.characters.character import Origin
from engine.characters.ids import RENUMBERED_CHANNELS, CharacterId, CharacterKey, Renumbering, RowId
from engine.characters.parts import Clock, RenamedSkill
from engine.characters.party import Party, PartyCounter
from engine.dice.rolls import Roll
from engine.entities import EntityKind
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.journal.actions import ChangeMode, Kind, Visibility
from engine.journal.edits import Delta
from engine.journal.events import Event
from engine.text.file_errors import InvalidFile
from engine.text.file_models import hyphenated, validate
from engine.text.json_files import LONGEST_TEXT, MOST_NESTING, SURROGATE
from engine.text.names import Named, exact
from engine.text.parsing import one_line

T = TypeVar("T")
Row = dict[str, Any]

_IS_DOCUMENT = object()
Document = Annotated[T, _IS_DOCUMENT]
"""A column that holds JSON."""

DiscordId = Annotated[int, Field(gt=0, lt=2**63)]
Name = Annotated[str, AfterValidator(lambda typed: one_line(typed)[: limits.NAME_LENGTH])]

_MOST_LINES = 5000  # an import has one for each character and each live entity
_MOST_SAFE_DIGITS = 15

# What would break a line of the log in two, turn its text around, or fail to be stored.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Record(FrozenModel):
    """The base class for converting a database row to and from its entry in an exported table file."""

    model_config = ConfigDict(alias_generator=hyphenated, allow_inf_nan=False)

    @classmethod
    def from_row(cls, row: Mapping[Any, Any]) -> dict[str, object]:
        """Return a row as the file lists it. Ids are text, since many JSON tools round numbers that long."""
        entry: dict[str, object] = {}
        for column in _columns(cls):
            value = row[column.name]
            if value is None or value == column.default:
                continue
            if column.is_document:
                entry[column.alias] = parse_document(value)
            elif column.name == "id" or column.name.endswith("_id"):
                entry[column.alias] = str(value)
            else:
                entry[column.alias] = value
        return entry

    @classmethod
    def read(cls, value: object, path: str, ids: Renumbering) -> Self:
        """Validate an entry of the file, and give it its new ids."""
        with InvalidFile.at(path):
            return validate(cls, sanitised(value), context=ids)

    def to_row(self) -> Row:
        """Return the record as a database row, with its documents as JSON text."""
        row = {}
        for column in _columns(type(self)):
            value = getattr(self, column.name)
            row[column.name] = _as_json(value) if column.is_document else value
        return row


class _Column(NamedTuple):
    """One column of an exported row: its name, its key in the file, its default, and whether it holds JSON."""

    name: str
    alias: str
    default: object
    is_document: bool


@cache
def _columns(record_type: type[Record]) -> list[_Column]:
    """Return the database columns that a type of record holds."""
    return [
        _Column(name, field.alias or name, field.default, _IS_DOCUMENT in field.metadata)
        for name, field in record_type.model_fields.items()
        if not field.exclude
    ]


def _safe_number(digits: str) -> int | str:
    """Parse a JSON integer, but keep it as text if it is long enough for other tools to round it."""
    return int(digits) if len(digits) <= _MOST_SAFE_DIGITS else digits


parse_document = json.JSONDecoder(parse_int=_safe_number).decode
"""Parse a stored document for a table file. Long ids become text, which pydantic reads as numbers again."""


def _as_json(document: object) -> str | None:
    """Return a model or a plain value as JSON text, or None for an empty value."""
    if isinstance(document, FrozenModel):
        return document.model_dump_json(exclude_unset=True)
    return json.dumps(document) if document else None


def sanitised(value: Any, multiline: bool = False, depth: int = 1) -> Any:
    """Return a JSON value with spaces for its control characters. Refuses anything too long, large or deep.

    `multiline` is for what was typed into a form, which can be longer and keeps its line breaks.
    """
    if isinstance(value, str):
        longest = limits.TYPED_LENGTH if multiline else LONGEST_TEXT
        if len(value) > longest or SURROGATE.search(value):
            raise Refusal(f"text in a file must be whole characters, and at most {longest:,} of them.")
        if multiline:
            return "\n".join(_CONTROL_CHARACTERS.sub(" ", line) for line in value.split("\n"))
        return _CONTROL_CHARACTERS.sub(" ", value)
    if depth > MOST_NESTING:
        raise Refusal(f"this is nested more than {MOST_NESTING} levels deep, which is the limit.")
    if isinstance(value, dict):
        return {sanitised(name): sanitised(member, multiline, depth + 1) for name, member in value.items()}
    if isinstance(value, list):
        return [sanitised(member, multiline, depth + 1) for member in value]
    if value is not None and not abs(value) < 2**63:
        raise Refusal("this holds a number that I can't use.")
    return value


class CharacterRecord(Record):
    """A character's columns, other than its status and those that its character file holds."""

    id: CharacterId
    owner_id: DiscordId | None = Field(None, alias="owner")
    owner_name: Name = ""
    active: bool = False
    known_in: Document[dict[DiscordId, Name]] = {}
    origin: Origin = Origin.IMPORTED
    set_number: int = Field(0, ge=0, le=limits.LARGEST_NUMBER)
    # These are no columns. They are those of its parts that a character file leaves out.
    former_skills: dict[Name, RenamedSkill] = Field({}, max_length=limits.OWN_SKILLS, exclude=True)
    helpers: list[CharacterKey] = Field([], max_length=limits.PARTY, exclude=True)
    amendable: RowId | None = Field(None, exclude=True)


class ClockRecord(Clock):
    """A progress clock in a table file, with the limits that an import checks."""

    size: int = Field(ge=1, le=limits.SEGMENTS)
    filled: int = Field(0, ge=0, le=limits.SEGMENTS)
    shown_in: Annotated[tuple[DiscordId, ...], Field(max_length=limits.CHANNELS_SEEN_IN), RENUMBERED_CHANNELS] = ()


class PartyCounterRecord(PartyCounter):
    """A counter that the party shares, in a table file, with the limits that an import checks."""

    name: Name
    now: int = Field(ge=0, le=limits.LARGEST_NUMBER)
    most: int | None = Field(None, ge=0, le=limits.LARGEST_NUMBER)


class PartyRecord(Record):
    """The party's bag, clocks and counters, as a table file lists them."""

    id: int | None = None  # format 2 kept it as a character, which its log refers to
    bag: dict[Name, Annotated[int, Field(ge=1, le=limits.LARGEST_COUNT)]] = Field({}, max_length=limits.BAG_ITEMS)
    clocks: dict[Name, ClockRecord] = Field({}, max_length=limits.CLOCKS)
    counters: dict[Annotated[str, Field(max_length=limits.NOTE_LENGTH)], PartyCounterRecord] = Field(
        {}, max_length=limits.PARTY_COUNTERS
    )

    def added_to(self, party: Party) -> Party:
        """Return a table's party with these goods, clocks and counters too. Refuses a name that is taken."""
        for item, amount in self.bag.items():
            party = party.with_bag(bag.changed(party.bag, item, amount))
        clocks = dict(party.clocks)
        for name, clock in self.clocks.items():
            if exact(name, [Named(taken) for taken in clocks]):
                raise Refusal(f"This table has a clock called {name} already.")
            clocks[name] = Clock(**dict(clock))
        if len(clocks) > limits.CLOCKS:
            raise Refusal(f"A table has room for {limits.CLOCKS} clocks. Tap Remove on some first.")
        for first_key, record in self.counters.items():
            named = Named(first_key, aliases=(record.name,))
            if (stored := party.counters.get(party.key_of(named))) and stored.now != record.now:
                raise Refusal(
                    f"This table's party has {stored.name} {stored.now:,}, and the file's has {record.now:,}. "
                    "Make them the same first, or import it into a new table."
                )
            party = party.with_counter(named, PartyCounter(**dict(record)))
        return party.but(clocks=clocks)


class EntityRecord(Record):
    """The kind and the id of an entity, which a table file lists beside its document."""

    kind: EntityKind
    id: RowId


class LineRecord(Record):
    """One journal line, which is a roll, a change or an event, as a table file lists it."""

    character_id: CharacterId | None = None
    owner_id: DiscordId | None = None
    former_owner_id: DiscordId | None = None
    public_name: Name | None = None
    roll: Document[Roll | None] = None
    delta: Document[Delta | None] = None
    mode: ChangeMode | None = None
    event: Document[Event | None] = None
    other_id: CharacterId | None = None
    other_public_name: Name | None = None
    entity: EntityKind | Literal["action"] | None = None
    entity_id: int | None = None  # its kind decides how it is renumbered


class ActionRecord(Record):
    """One action in the journal, with its lines, as a table file lists it."""

    id: RowId
    at: int = Field(ge=0)
    kind: Kind
    visibility: Visibility
    channel_id: int = Field(ge=0, lt=2**63)
    parent_id: DiscordId | None = None
    actor_id: DiscordId | None = None
    actor_name: Name = ""
    by_gm: bool = False
    note: str = ""
    amount: int | None = Field(None, gt=-(2**63), lt=2**63)
    undone: bool = False
    sealed: bool = False
    cause_id: RowId | None = None
    ask_id: RowId | None = None
    lines: list[LineRecord] = Field(min_length=1, max_length=_MOST_LINES, exclude=True)
