"""Stored rows as a table file lists them. A field here is a column there, and that is all it takes to travel."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, ValidationInfo, field_validator

from engine import limits
from engine.characters import bag, clocks
from engine.characters.character import Character, Origin
from engine.characters.ids import CharacterId, Renumbering, RowId
from engine.characters.parts import Clock
from engine.checks.groups import GroupCheck
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.journal.actions import Kind, Visibility
from engine.journal.edits import Delta
from engine.journal.events import Event
from engine.text.file_errors import InvalidFile
from engine.text.file_models import hyphenated, validate
from engine.text.json_files import LONGEST_TEXT, MOST_NESTING, SURROGATE
from engine.text.names import exact
from engine.text.parsing import one_line

T = TypeVar("T")
Row = dict[str, Any]

_IS_DOCUMENT = object()
Document = Annotated[T, _IS_DOCUMENT]
"""A column that holds JSON."""

DiscordId = Annotated[int, Field(gt=0, lt=2**63)]
Name = Annotated[str, AfterValidator(lambda typed: one_line(typed)[: limits.NAME_LENGTH])]

# What would break a line of the log in two, turn its text around, or fail to be stored.
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Record(FrozenModel):
    model_config = ConfigDict(alias_generator=hyphenated, allow_inf_nan=False)

    @classmethod
    def written(cls, row: Mapping[Any, Any]) -> dict[str, object]:
        """Ids are text, since many JSON tools round numbers that long."""
        return {
            alias: json.loads(value) if is_document else str(value) if name.endswith("_id") or name == "id" else value
            for name, alias, default, is_document in _columns(cls)
            if (value := row[name]) != default and value is not None
        }

    @classmethod
    def read(cls, value: object, path: str, ids: Renumbering) -> Self:
        with InvalidFile.at(path):
            return validate(cls, _plain(value), context=ids)

    def row(self) -> Row:
        return {
            name: _stored(getattr(self, name)) if is_document else getattr(self, name)
            for name, _, _, is_document in _columns(type(self))
        }


@cache
def _columns(kind: type[Record]) -> list[tuple[str, str, object, bool]]:
    return [
        (name, field.alias or name, field.default, _IS_DOCUMENT in field.metadata)
        for name, field in kind.model_fields.items()
        if not field.exclude
    ]


def _stored(document: object) -> str | None:
    if isinstance(document, FrozenModel):
        return document.model_dump_json(exclude_unset=True)
    return json.dumps(document) if document else None


def _plain(value: Any, depth: int = 1) -> Any:
    """With every text on one line, and nothing too long, large or deep."""
    if isinstance(value, str):
        if len(value) > LONGEST_TEXT or SURROGATE.search(value):
            raise Refusal(f"text in a file must be whole characters, and at most {LONGEST_TEXT:,} of them.")
        return _BREAKS.sub(" ", value)
    if depth > MOST_NESTING:
        raise Refusal(f"this is nested more than {MOST_NESTING} levels deep, which is the limit.")
    if isinstance(value, dict):
        return {_plain(name): _plain(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_plain(each, depth + 1) for each in value]
    if value is not None and not abs(value) < 2**63:
        raise Refusal("this holds a number that I can't use.")
    return value


class CharacterRecord(Record):
    """Beside these stand its status and its character file."""

    id: CharacterId
    owner_id: DiscordId | None = Field(None, alias="owner")
    owner_name: Name = ""
    active: bool = False
    known_in: Document[dict[DiscordId, Name]] = {}
    origin: Origin = Origin.IMPORTED
    set_number: int = Field(0, ge=0, le=limits.LARGEST_NUMBER)


class ClockRecord(Clock):
    size: int = Field(ge=1, le=limits.SEGMENTS)
    filled: int = Field(0, ge=0, le=limits.SEGMENTS)
    shown_in: tuple[DiscordId, ...] = Field((), max_length=limits.CLOCKS)


class PartyRecord(Record):
    """What the party shares, which is stored as a character."""

    id: CharacterId
    bag: dict[Name, Annotated[int, Field(ge=1, le=limits.LARGEST_COUNT)]] = Field({}, max_length=limits.BAG_ITEMS)
    clocks: dict[Name, ClockRecord] = Field({}, max_length=limits.CLOCKS)

    def added_to(self, party: Character) -> Character:
        for item, amount in self.bag.items():
            party = party.with_parts(bag=bag.changed(party.parts.bag, item, amount))
        for name, clock in self.clocks.items():
            if exact(name, clocks.listed(party)):
                raise Refusal(f"This table has a clock called {name} already.")
            party = clocks.setting(party, name, Clock(**dict(clock)))
        return party


class AskRecord(Record):
    id: RowId
    asker_id: DiscordId | None = None
    request: Document[GroupCheck]
    note: str = ""
    blind: bool = False
    closed: bool = False

    @field_validator("request")
    @classmethod
    def _renumber(cls, request: GroupCheck, info: ValidationInfo) -> GroupCheck:
        assert isinstance(info.context, Renumbering)
        return request.but(members=request.members and tuple(map(info.context.character, request.members)))


class LineRecord(Record):
    character_id: CharacterId | None = None
    owner_id: DiscordId | None = None
    former_owner_id: DiscordId | None = None
    roll: Document[Roll | None] = None
    delta: Document[Delta | None] = None
    event: Document[Event | None] = None
    other_id: CharacterId | None = None


class RevealRecord(Record):
    channel_id: DiscordId


class AnswerRecord(Record):
    ask_id: RowId
    character_id: CharacterId


class ActionRecord(Record):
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
    # Those of OF_AN_ACTION, which are no columns.
    lines: list[LineRecord] = Field(min_length=1, max_length=2000, exclude=True)
    reveals: list[RevealRecord] = Field([], max_length=500, exclude=True)
    answers: list[AnswerRecord] = Field([], max_length=500, exclude=True)


OF_A_TABLE: dict[str, type[Record]] = {"asks": AskRecord}
"""What a table holds besides its characters and its log, by the name that both the file and the database give it."""

OF_AN_ACTION: dict[str, type[Record]] = {"lines": LineRecord, "reveals": RevealRecord, "answers": AnswerRecord}
