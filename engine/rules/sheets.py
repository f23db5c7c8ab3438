"""The data types that every game's sheets and drafts share."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self, cast

from pydantic import Field

from engine import limits
from engine.dice.consequences import NewEffect
from engine.dice.reading import starts_with_dice
from engine.dice.rolls import Dice, Throw
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.text.names import Named, exact, matches
from engine.text.parsing import one_line, read_name
from engine.text.wording import number

HouseRules = Mapping[str, str]
"""A table's choices for one game's settings."""

Answers = dict[str, dict[str, int]]

_LONGEST_REMEMBERED = 2000


@dataclass(frozen=True)
class Count:
    """A stored integer that changes by amounts, such as wounds or XP, with the range that it may have."""

    name: str
    value: int
    low: int = 0
    high: int = limits.LARGEST_NUMBER


class Sheet(FrozenModel):
    """A character's stored facts in one game. Whatever can be worked out from them is not stored."""

    HANDED_OVER: ClassVar[tuple[str, ...]] = ("version",)
    """The fields that go with an NPC to a player. Any other is left behind, since a GM may have written in it."""

    version: int = 1
    rules: Any = Field(default=None, exclude=True)  # its game's rules at its table; never stored

    def from_json(self, document: str) -> Self:
        """Return the sheet that this stored JSON holds, with this sheet's rules."""
        read = _remembered if len(document) < _LONGEST_REMEMBERED else _read
        return cast("Self", read(type(self), document).but(rules=self.rules))

    def with_current_names(self) -> Self:
        """Return the sheet with each value under the name that its game now gives it."""
        return self

    def current_name(self, name: str) -> str:
        """Return a stored number's name now, or nothing if a new version of its game no longer stores it."""
        return name

    def keyed_for(self, other: Self, merges: bool = False) -> Self:
        """Return the sheet with each value under the name that another version of its game gives it.

        With `merges`, a number that has taken another's name as an alias may take its value too.
        """
        return self

    def with_tick_moved(self, skill: str, new_name: str) -> Self:
        """Return the sheet with a skill's tick, the mark that it may improve, moved to the skill's new name."""
        return self

    def with_starting_values(self, dice: Dice) -> Self:
        """Return the sheet with anything that its game rolls once for a new character, if it lacks that."""
        return self

    def with_rules_for_items(self, items: Collection[str], giver: "Sheet") -> Self:
        """Return the sheet with any house rules that it needs to use these items from another sheet's bag."""
        return self

    def with_kept_rules(self, carried: Collection[str]) -> Self:
        """Return the sheet ready to store or export, with the house rules for itself and the `carried` items."""
        return self

    def numbers(self) -> dict[str, int]:
        """Return the numbers that dice notation can name, besides the traits that can be checked."""
        return {}

    def named_numbers(self) -> Sequence[Named]:
        """Return the names of its game's derived numbers and counters, whether or not they can be checked."""
        return ()

    def is_derived(self, name: str) -> bool:
        """Return whether this number comes from a formula, so that an effect can change it."""
        return False

    def with_bonuses(self, bonuses: Sequence[tuple[str, int]]) -> Self:
        """Return the sheet with these effects, and no others, added to the derived numbers that they name."""
        return self

    def with_party(self, values: Mapping[str, int]) -> Self:
        """Return the sheet seeing these values of the party's counters, by key, and with no changes to them."""
        return self

    def party_values(self) -> Mapping[str, int]:
        """Return the stored values of the party's shared counters that this sheet sees, by key."""
        return {}

    def party_counters(self) -> Sequence["SheetValue"]:
        """Return the counters that its game gives the whole party, as this sheet sees them."""
        return ()

    def party_changes(self) -> Mapping[str, int]:
        """Return the amounts by which rules have moved the party's counters on this sheet, by name."""
        return {}

    def starting_effects(self, dice: Dice) -> Sequence[NewEffect]:
        """Return the effects that a new character with this sheet is under."""
        return ()

    def text_fields(self) -> Sequence[tuple[Named, tuple[str, ...]]]:
        """Return each text that its game has a player write, such as an aspect, with the lines that it holds."""
        return ()

    def with_text(self, name: str, lines: tuple[str, ...]) -> Self:
        """Return the sheet with one of its `text_fields` holding these lines."""
        return self

    def without_npc_secrets(self) -> Self:
        """Return the sheet without anything that only an NPC may have."""
        return self

    def hit_dependents(self, path: tuple[str, ...]) -> Collection[tuple[str, ...]]:
        """Return the paths of the other values whose change by a hit depends on the value at this path."""
        return ()

    def count_field(self, path: tuple[str, ...]) -> str | None:
        """Say whether the value stored at `path`, such as ("points", "Extra"), is a count that changes by amounts.

        Return "" if it is, the name of the inner field if it is a record that holds a count, and otherwise None.
        A missing key counts as 0, but its presence can matter too: a write-in skill at 0 is still on the sheet.
        """
        return None

    def is_out_of_range(self, path: tuple[str, ...]) -> bool:
        """Return whether the count at `path` is past a limit that has moved, so that the sheet shows the limit."""
        return False

    def can_be_in_debt(self, path: tuple[str, ...]) -> bool:
        """Return whether the count at `path` may be below 0 by its game's rules, though never by an undo."""
        return False

    def current_path(self, path: tuple[str, ...]) -> tuple[str, ...]:
        """Return the path where the value that was once stored at `path` is stored now."""
        return path

    def counts(self) -> Iterable[Count]:
        """Return every count on the sheet."""
        return ()

    def check_counts(self, before: Self | None = None) -> None:
        """Raise Refusal if a count is out of its range.

        Counts that have the same value in `before` are skipped, since a new game file can narrow a range.
        """
        earlier = {(count.name, count.value) for count in before.counts()} if before else set()
        for count in self.counts():
            if (count.name, count.value) in earlier:
                continue
            if count.value < count.low:
                raise Refusal(f"{count.name} would go below {number(count.low)}.")
            if count.value > count.high:
                raise Refusal(f"{count.name} would go above {number(count.high)}.")

    def with_stored_values(self, other: Self, paths: Collection[tuple[str, ...]]) -> Self:
        """Return the sheet with the other's values at these paths, if its game keeps a value that is out of range."""
        return self

    def normalised(self) -> Self:
        """Return the sheet without the zero entries that it normally leaves out."""
        return self


def _read(kind: type[Sheet], document: str) -> Sheet:
    """Parse stored JSON as a sheet of this class, which has no rules attached yet."""
    return kind.model_validate_json(document)


_remembered = lru_cache(maxsize=1024)(_read)  # before it has rules, so that it keeps no game in memory


@dataclass(frozen=True)
class Trait(Named):
    """An attribute or skill that can be checked. `basis` names the attributes that it rests on."""

    basis: tuple[str, ...] = ()
    is_attribute: bool = False
    goes_by_aliases: bool = False  # a check shows the name that it was made by
    called: str = ""
    parts: tuple["Trait", ...] = ()  # for two traits that are checked together

    @property
    def names(self) -> tuple[str, ...]:
        """Its own name or, if it is a pair, the names of both."""
        return tuple(part.name for part in self.parts) if self.parts else (self.name,)

    def names_rolled(self, pairs_traits: bool) -> tuple[str, ...]:
        """Return the names whose effects count on its check. Where traits pair, a skill brings its attribute."""
        return (*self.names, *self.basis) if pairs_traits else self.names

    def paired_with(self, other: "Trait") -> "Trait":
        """Return the trait that checks both. It rests on the attributes that are named, or else on the skills' own."""
        parts = (self, other)
        named_attributes = tuple(part.name for part in parts if part.is_attribute)
        return Trait(f"{self.name} + {other.name}", basis=named_attributes or (*self.basis, *other.basis), parts=parts)

    @property
    def title(self) -> str:
        """The name that a check shows: the alias that it was made by, or else its own."""
        return self.called or self.name

    def as_typed(self, typed: str) -> "Trait":
        """Return the trait titled by the alias that was typed, in a game whose checks show that."""
        if not self.goes_by_aliases:
            return self
        found = matches(typed, [Named(name) for name in (self.name, *self.aliases)])
        return replace(self, called=found[0].name) if found and found[0].name != self.name else self


def exact_trait(name: str, traits: Sequence[Trait], in_pairs: bool) -> Trait | None:
    """Return the trait with this whole name. With `in_pairs`, it may be two names with a plus between them."""
    if (trait := exact(name, traits)) or not in_pairs:
        return trait
    for plus in re.finditer(r"\+", name):
        first, second = exact(name[: plus.start()], traits), exact(name[plus.end() :], traits)
        if first and second:
            return first.paired_with(second)
    return None


@dataclass(frozen=True)
class Option(Named):
    """A choice whose `id` is stored, so that its name is free to change."""

    id: str = ""

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The normalised forms of its name, aliases and id, which typed text is matched against."""
        return Named(self.name, aliases=(*self.aliases, self.id)).keys


@dataclass(frozen=True)
class Setting:
    """A choice that a table makes for one game, such as its rolling method."""

    key: str
    name: str
    options: tuple[Option, ...]
    default: str


FREE_ENTRY = Option("Free entry", "Type in a character that already exists", ("entered",), id="free")


class Draft(FrozenModel):
    """A character being made. Its screens and its sheet are functions of the dice and the answers."""

    game: str
    method: str
    name: str = ""
    dice: dict[str, tuple[Throw, ...]] = {}  # by method, so that switching away and back rolls nothing
    answers: Answers = {}
    shelved: dict[str, Answers] = {}  # the answers given under other methods
    refused: dict[str, tuple[str, ...]] = {}  # what was typed into a form that was refused, to be offered again
    place: int = 0  # how many came before it at its table, so that suggestions can differ
    by_gm: bool = False
    step: int = 0
    revision: int = 0

    @property
    def throws(self) -> tuple[Throw, ...]:
        """The dice that were rolled for the current method."""
        return self.dice[self.method]

    def with_refused_input(self, key: str, typed: Sequence[str] | None) -> "Draft":
        """Return the draft remembering what was typed into a refused form or, for None, forgetting it."""
        others = {form: values for form, values in self.refused.items() if form != key}
        return self.but(refused=others if typed is None else {**others, key: tuple(typed)})

    def switched_to(self, method: str) -> "Draft":
        """Return the draft under another method, with the answers that were given under that method before."""
        shelved = {**self.shelved, self.method: self.answers}
        return self.but(method=method, answers=shelved.pop(method, {}), shelved=shelved, refused={}, step=0)


def own_skill_name(typed: str, taken: Sequence[Named], own_so_far: int) -> str:
    """Return the name for a skill that a player adds, or refuse one that is taken or that the sheet has no room for."""
    name = read_name(typed, "A skill's name", limits.SKILL_NAME_LENGTH)
    if starts_with_dice(name):
        raise Refusal(f"{name} would be read as dice. Give the skill another name.")
    if clash := exact(name, taken):
        raise Refusal(f"{clash.name} is already on the sheet. Give the new skill another name.")
    if own_so_far >= limits.OWN_SKILLS:
        raise Refusal(f"A sheet has room for {limits.OWN_SKILLS} skills of its own, and this one is full.")
    return name


def read_field_text(typed: str) -> tuple[str, ...]:
    """Split the text for one of a game's fields into clean lines, or refuse it if it is too long."""
    lines = tuple(filter(None, map(one_line, typed.splitlines())))
    if (length := len("\n".join(lines))) > limits.FIELD_LENGTH:
        raise Refusal(f"A field can have at most {limits.FIELD_LENGTH} characters, and that has {length:,}.")
    return lines


class Unit(StrEnum):
    """What the number in a `SheetValue` counts, such as damage or minutes."""

    NONE = ""
    DAMAGE = "damage"
    DICE = "dice"
    EXPERIENCE = "xp"
    MINUTES = "minutes"  # of training
    TICK = "tick"  # beside a skill, which has no such reading while it is unticked
    ITEM = "item"  # it has no number


class SheetValue(FrozenModel):
    """One value that a sheet shows, such as HP. The journal keeps those that a change moved."""

    name: str
    value: int
    least: int = Field(default=0, exclude=True)  # a counter's minimum, which the journal has no use for
    most: int | None = None
    item: str = ""  # what is held or worn
    unit: Unit = Unit.NONE


@lru_cache(maxsize=4096)
def sheet_value(name: str, value: int, least: int = 0, most: int | None = None) -> SheetValue:
    """Return a plain number's `SheetValue`. Sharing equal ones makes two sheets quick to compare."""
    return SheetValue(name=name, value=value, least=least, most=most)
