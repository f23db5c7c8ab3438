"""Dice, and the record of one roll."""

from collections.abc import Callable, Iterable
from enum import StrEnum

from pydantic import Field

from engine.frozen import FrozenModel
from engine.text.wording import number, plus

Dice = Callable[[int], int]
"""Given a number of sides, returns a face from 1 to that number."""


class Throw(FrozenModel):
    sides: int
    faces: tuple[int, ...]
    dropped: tuple[int, ...] = ()  # positions in `faces`

    @property
    def total(self) -> int:
        return sum(self.faces) - sum(self.faces[position] for position in self.dropped)

    def __str__(self) -> str:
        return f"{self.total} ({', '.join(map(str, self.faces))})"


def throw(dice: Dice, count: int, sides: int) -> Throw:
    return Throw(sides=sides, faces=tuple(dice(sides) for _ in range(count)))


class Redaction(StrEnum):
    """What players may not see of a roll, because it would give away a sheet that is not theirs."""

    NOTHING = "nothing"
    CHANCE = "chance"
    NUMBERS = "numbers"  # all but the totals
    RESULT = "result"


class Difficulty(FrozenModel):
    name: str
    value: int | None = None  # what it means to its game, if that is a number
    numbered: bool = False  # the number was given as well, as in Insane −90
    switches: tuple[str, ...] = ()

    def __str__(self) -> str:
        name = f"{self.name} {number(self.value or 0)}" if self.numbered else self.name
        return ", ".join(filter(None, (name, *self.switches)))

    def __bool__(self) -> bool:
        """A game may have none to speak of."""
        return bool(self.name or self.switches)


class Modifier(FrozenModel):
    amount: int
    name: str = ""  # none for one that was typed

    def __str__(self) -> str:
        return f"{plus(self.amount)} {self.name or 'modifier'}"


def typed_modifier(amount: int) -> tuple[Modifier, ...]:
    return (Modifier(amount=amount),) if amount else ()


def sum_of(modifiers: Iterable[Modifier]) -> int:
    return sum(each.amount for each in modifiers)


class Outcome(FrozenModel):
    """One of the bands into which a game sorts its rolls."""

    name: str
    success: bool
    text: str = ""  # its file's words for it


SUCCESS, FAILURE = Outcome(name="Success", success=True), Outcome(name="Failure", success=False)


def pass_or_fail(passed: bool) -> Outcome:
    return SUCCESS if passed else FAILURE


class Worked(FrozenModel):
    """A formula with its numbers and dice in it, since its file may change. With no value, it is an outcome's test."""

    name: str
    notation: str = ""
    value: int | None = None
    is_needed: bool = False  # that outcome is a success


class Roll(FrozenModel):
    """One character's side of a roll. It holds every number that it was judged by, so later rules can't change it."""

    what: str = ""  # a trait or a move, by its game's name for it; for free dice, the notation
    game: str | None = None  # None for free dice
    difficulty: Difficulty | None = None
    modifiers: tuple[Modifier, ...] = ()
    throws: tuple[Throw, ...] = ()
    terms: dict[str, int] = Field(default_factory=dict)  # the game's own numbers, from which it words the working
    steps: tuple[Worked, ...] = ()
    total: int | None = None
    rival: int | None = None  # the other side's total
    outcome: Outcome | None = None
    chance: float | None = None
    critical: str = ""
    spent: int = 0  # XP, which the total and the outcome take in. It is stored with the action, and never here
    opposed: bool = False
    is_rivals: bool = False  # and not the side that started it
    telling: bool = False  # with what else is public, even its total would give away the sheet behind it
    veil: Redaction = Redaction.NOTHING

    @property
    def success(self) -> bool | None:
        return self.outcome.success if self.outcome else None

    def in_public(self) -> "Roll":
        if self.veil is Redaction.RESULT:
            return self.without_result()
        if self.veil is Redaction.NUMBERS:
            return self.but(throws=(), terms={}, steps=(), modifiers=(), chance=None, critical="")
        return self.but(chance=None) if self.veil is Redaction.CHANCE else self

    def without_result(self) -> "Roll":
        return Roll(what=self.what, game=self.game, difficulty=self.difficulty, opposed=self.opposed)
