"""The source of random faces, and the stored record of a roll."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from engine.dice.consequences import Consequences, RollState
from engine.frozen import FrozenModel
from engine.text.wording import number, plus, signed

Dice = Callable[[int], int]
"""Given a number of sides, returns a face from 1 to that number."""


class Throw(FrozenModel):
    """The faces of some dice of one kind that were thrown together."""

    sides: int
    faces: tuple[int, ...]
    dropped: tuple[int, ...] = ()  # positions in `faces`

    @property
    def total(self) -> int:
        """The sum of the faces that were not dropped."""
        return sum(self.faces) - sum(self.faces[position] for position in self.dropped)

    def __str__(self) -> str:
        return f"{self.total} ({', '.join(map(str, self.faces))})"


def throw(dice: Dice, count: int, sides: int) -> Throw:
    """Throw `count` dice with this many sides."""
    return Throw(sides=sides, faces=tuple(dice(sides) for _ in range(count)))


class Redaction(StrEnum):
    """The part of a roll that is hidden from players, because it would give away a sheet that is not theirs."""

    NOTHING = "nothing"
    CHANCE = "chance"
    NUMBERS = "numbers"  # everything but the totals
    RESULT = "result"


class Difficulty(FrozenModel):
    """How hard a check is, with any of the game's switches that were turned on for it."""

    name: str
    value: int | None = None  # what it means to its game, if that is a number
    numbered: bool = False  # the number was given as well, as in Insane −90
    switches: tuple[str, ...] = ()

    def __str__(self) -> str:
        name = f"{self.name} {number(self.value or 0)}" if self.numbered else self.name
        return ", ".join(filter(None, (name, *self.switches)))

    def __bool__(self) -> bool:
        """Return whether there is anything to show, since some games have no difficulties."""
        return bool(self.name or self.switches)


class Modifier(FrozenModel):
    """A bonus or a penalty to a check."""

    amount: int
    name: str = ""  # empty for one that a player typed

    def __str__(self) -> str:
        return f"{plus(self.amount)} {self.name or 'modifier'}"


def typed_modifier(amount: int) -> tuple[Modifier, ...]:
    """Return the modifiers for a number that a player typed: one with no name, or none for 0."""
    return (Modifier(amount=amount),) if amount else ()


def modifier_total(modifiers: Iterable[Modifier]) -> int:
    """Return the total of the modifiers."""
    return sum(modifier.amount for modifier in modifiers)


def describe_modifiers(modifiers: Iterable[Modifier]) -> str:
    """Return a phrase such as "with −2 Poison, +1", or "" for no modifiers."""
    phrases = ", ".join(f"{signed(modifier.amount)} {modifier.name}".strip() for modifier in modifiers)
    return phrases and f"with {phrases}"


class Outcome(FrozenModel):
    """A kind of result that a game gives to a roll, such as Success or At a cost."""

    name: str
    success: bool
    text: str = ""  # its description in the game file


SUCCESS, FAILURE = Outcome(name="Success", success=True), Outcome(name="Failure", success=False)


def pass_or_fail(passed: bool) -> Outcome:
    """Return the plain Success or Failure outcome."""
    return SUCCESS if passed else FAILURE


class FormulaStep(NamedTuple):
    """One formula of a roll, written out with its numbers and dice, so that it survives changes to the game file.

    One with no value is the condition of an outcome.
    """

    name: str
    notation: str = ""
    value: int | None = None
    is_needed: bool = False  # it is the condition of a successful outcome
    is_better: bool = False  # than the least success, so the roll's chance is not the chance of it


class Roll(FrozenModel):
    """The record of one character's roll. It holds every number that decided it, so later rules can't change it."""

    what: str = ""  # a trait or a move, by its game's name for it; for free dice, the notation
    game: str | None = None  # None for free dice
    difficulty: Difficulty | None = None
    modifiers: tuple[Modifier, ...] = ()
    throws: tuple[Throw, ...] = ()
    terms: dict[str, int] = Field(default_factory=dict)  # the numbers that its description is built from
    steps: tuple[FormulaStep, ...] = ()
    total: int | None = None
    rival: int | None = None  # the other side's total
    outcome: Outcome | None = None
    chance: float | None = None
    critical: str = ""
    spent: int = 0  # XP included in the total and the outcome
    opposed: bool = False
    is_rivals: bool = False  # this is the rival's side of an opposed check
    telling: bool = False  # even its total would give away a secret sheet, given what else is public
    total_is_copied: bool = False  # from the sheet, with no dice, so it is as secret as the sheet
    rival_is_secret: bool = False  # the other side is an NPC, whose total is copied
    veil: Redaction = Redaction.NOTHING
    action: str = ""  # the name of the game's action that it is part of
    total_name: str = ""  # what the total is, if it is not what was rolled, such as a margin
    shown: str = ""  # the game file's words for it, in place of its working
    public_text: str | None = None  # its outcome's text with no numbers, if that has any
    consequences: Consequences | None = None
    state: RollState | None = None  # if it can be followed up
    follow_up: str = ""  # the one that made it of an earlier roll
    discarded: "Roll | None" = None  # what that follow-up rolled, if the earlier roll was better and stands

    @property
    def title(self) -> str:
        """What was attempted: the action, the trait, or both. An action such as Sanity Roll names its own trait."""
        if self.action and self.what and not f"{self.action} ".startswith(f"{self.what} "):
            return f"{self.action} · {self.what}"
        return self.action or self.what

    @property
    def success(self) -> bool | None:
        """Whether the roll succeeded, or None if it has no outcome."""
        return self.outcome.success if self.outcome else None

    def in_public(self) -> "Roll":
        """Return the roll without whatever is hidden from players."""
        if self.veil is Redaction.RESULT:
            return self.without_result()
        roll = self.but(rival=None) if self.rival_is_secret else self
        if self.veil is Redaction.NUMBERS:
            return roll.without_numbers()
        return roll.but(chance=None) if self.veil is Redaction.CHANCE else roll

    def without_numbers(self) -> "Roll":
        """Return the roll with its total and its outcome, and nothing that they were worked out from."""
        outcome = self.outcome
        if outcome and self.public_text is not None:
            outcome = outcome.but(text=self.public_text)
        return self.but(
            total=None if self.total_is_copied else self.total,
            throws=(),
            terms={},
            steps=(),
            modifiers=(),
            chance=None,
            critical="",
            outcome=outcome,
            shown="",
            consequences=None,
            state=None,
            discarded=self.discarded and self.discarded.without_numbers(),
        )

    def without_result(self) -> "Roll":
        """Return only what was attempted, with no dice, total or outcome."""
        return Roll(
            what=self.what, game=self.game, difficulty=self.difficulty, opposed=self.opposed, action=self.action
        )
