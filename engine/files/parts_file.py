"""The fields of a character file that no game owns, such as the bag, effects and saved rolls."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from engine import limits
from engine.characters import about
from engine.characters.parts import ASK_ME, BEST_DEFENCE, Counter, Effect, Parts
from engine.dice.amounts import read_amount
from engine.errors import Refusal
from engine.rules.fighting import Mark
from engine.rules.game import Game
from engine.text.file_errors import PROBLEMS, Mistakes
from engine.text.file_models import (
    FileModel,
    Flag,
    Natural,
    Positive,
    Text,
    at_most,
    between,
    choose,
    parsed_by,
    text_parsed_by,
    validate,
)
from engine.text.names import Named
from engine.text.parsing import one_line, read_name, within
from engine.text.wording import clipped

_MOST_HELP = 20
_MOST_MARKS = 60  # every weapon could be dropped
_MOST_PORTRAIT_LINES = 100


def _read_notation(typed: str) -> str:
    """Check only a saved roll's length. It is parsed when it is rolled, since a skill in it may have been renamed."""
    notation = one_line(typed)
    if not 0 < len(notation) <= limits.SAVED_ROLL_LENGTH:
        raise Refusal(f"this must be dice, of at most {limits.SAVED_ROLL_LENGTH} characters.")
    return notation


def _read_portrait(lines: object) -> tuple[str, ...]:
    """Parse a portrait from a character file's list of Base64 lines."""
    if not isinstance(lines, list):
        raise Refusal(PROBLEMS["list_type"])
    encoded = "".join(map(str, lines))
    return about.read_portrait(encoded) if encoded else ()


def _read_mark(typed: str) -> Mark:
    """Parse the name of a condition that a fight's rules give, such as cover."""
    return Mark(choose(typed, [Named(mark) for mark in Mark]).name)


class _NamedEntry(FileModel):
    """An entry whose name is enough, so that null stands for all of its defaults."""

    @classmethod
    def expand_shorthand(cls, value: object) -> dict[str, object]:
        return {} if value is None else super().expand_shorthand(value)


class _EffectEntry(_NamedEntry):
    """One effect on a character, as a character file lists it."""

    modifier: Annotated[int, between(-limits.MODIFIER, limits.MODIFIER)] = 0
    on: Annotated[str, text_parsed_by(lambda typed: clipped(one_line(typed), limits.NAME_LENGTH))] = ""
    damage: Annotated[str, text_parsed_by(lambda typed: typed and str(read_amount(typed)))] = ""
    rounds: Natural | None = None
    checks: Positive | None = None
    by_player: Flag = False
    mark: Annotated[Mark, text_parsed_by(_read_mark)] | None = None


class _CounterEntry(_NamedEntry):
    """One counter's value and maximum, as a character file lists them."""

    now: Natural | None = None
    most: Positive | None = None

    def to_counter(self) -> Counter:
        """Return the counter, which is full unless the entry says otherwise."""
        if self.now is None:
            return Counter(now=self.most or 0, most=self.most)
        return Counter(now=within(self.now, "this", 0, self.most or limits.LARGEST_NUMBER), most=self.most)


class _NoSheetEntry(FileModel):
    """The hit points and wounds of a fighter with no sheet, as a character file lists them."""

    hit_points: Positive | None = None
    wounds: Natural = 0


_Name = Annotated[str, text_parsed_by(lambda typed: read_name(typed, "This name"))]
_Notation = Annotated[str, text_parsed_by(_read_notation)]
_Quantity = Annotated[int, between(1, limits.LARGEST_COUNT)]
_Lines = tuple[str, ...]


class _PartsFile(FileModel):
    """The fields of a character file that every game shares, such as the bag, effects and saved rolls."""

    saved_rolls: Annotated[dict[_Name, _Notation], at_most(limits.SAVED_ROLLS)] = {}
    effects: Annotated[dict[_Name, _EffectEntry], at_most(limits.EFFECTS + _MOST_MARKS)] = {}
    bag: Annotated[dict[_Name, _Quantity], at_most(limits.BAG_ITEMS)] = {}
    counters: Annotated[dict[_Name, _CounterEntry], at_most(limits.COUNTERS)] = {}
    description: Annotated[_Lines, text_parsed_by(partial(about.read_text, "description"))] = ()
    languages: Annotated[_Lines, text_parsed_by(partial(about.read_text, "languages"))] = ()
    notes: Annotated[_Lines, text_parsed_by(partial(about.read_text, "notes"))] = ()
    portrait: Annotated[_Lines, parsed_by(_read_portrait), at_most(_MOST_PORTRAIT_LINES)] = ()
    away: Flag = False
    help: Annotated[list[Annotated[int, between(1, _MOST_HELP)]], at_most(limits.PARTY)] = []
    standing_defence: Text | None = None
    no_sheet: _NoSheetEntry | None = None


KEYS = _PartsFile.file_keys()


def write(parts: Parts) -> dict[str, object]:
    """Return a character file's fields for the bag, effects and other shared parts, leaving out any that are empty."""
    effects = {name: effect.model_dump(mode="json", exclude_defaults=True) for name, effect in parts.effects.items()}
    fields = {
        "saved-rolls": parts.rolls,
        "effects": effects,
        "bag": parts.bag,
        "counters": {name: counter.model_dump(exclude_none=True) for name, counter in parts.counters.items()},
        **{name: "\n".join(getattr(parts, name)) for name in about.TEXTS},
        "portrait": list(parts.portrait),
        "away": parts.away,
        "help": list(parts.help.values()),
        "standing-defence": parts.defence,
        "no-sheet": parts.is_stand_in and {"hit-points": parts.hit_points, "wounds": parts.wounds},
    }
    return {name: value for name, value in fields.items() if value}


def read(document: Mapping[str, object], game: Game[Any]) -> Parts:
    """Return the parts that these fields describe, for a character in this game."""
    file = validate(_PartsFile, document)
    counters, defence = {}, ""
    with Mistakes() as mistakes:
        for name, entry in file.counters.items():
            with mistakes.at("counters", name, "now"):
                counters[name] = entry.to_counter()
        if file.standing_defence is not None:
            defences = (ASK_ME, BEST_DEFENCE, *(game.fights.defences(None) if game.fights else ()))
            with mistakes.at("standing-defence"):
                defence = choose(file.standing_defence, [Named(name) for name in defences]).name
        most_helpers = game.helping.most if game.helping else 0
        if len(file.help) > most_helpers:
            mistakes.add(("help",), f"this can list at most {most_helpers}.")
    health = file.no_sheet or _NoSheetEntry()
    return Parts(
        rolls=file.saved_rolls,
        effects={name: Effect(**dict(entry)) for name, entry in file.effects.items()},
        bag=file.bag,
        counters=counters,
        description=file.description,
        languages=file.languages,
        notes=file.notes,
        portrait=file.portrait,
        away=file.away,
        help={str(position): amount for position, amount in enumerate(file.help, 1)},
        defence=defence,
        is_stand_in=file.no_sheet is not None,
        hit_points=health.hit_points,
        wounds=health.wounds,
    )
