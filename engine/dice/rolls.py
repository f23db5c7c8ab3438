"""Dice, and the record of one roll."""

from collections.abc import Callable
from enum import StrEnum

from engine.frozen import Frozen

Dice = Callable[[int], int]
"""Given a number of sides, returns a face from 1 to that number."""


class Throw(Frozen):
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


class Veil(StrEnum):
    """What players may not see of a roll, because it would give away a sheet that is not theirs."""

    NOTHING = "nothing"
    CHANCE = "chance"
    NUMBERS = "numbers"  # all but the totals
    RESULT = "result"


class Roll(Frozen):
    """One character's side of a roll."""

    what: str
    game: str | None = None  # None for free dice, where `what` is the notation
    difficulty: str = ""
    throws: tuple[Throw, ...] = ()
    terms: dict[str, int] = {}  # the game's own numbers, from which it words the working
    total: int | None = None
    rival: int | None = None  # the other side's total
    success: bool | None = None
    chance: float | None = None
    critical: str = ""
    opposed: bool = False
    veil: Veil = Veil.NOTHING

    def in_public(self) -> "Roll":
        if self.veil is Veil.RESULT:
            return self.without_result()
        if self.veil is Veil.NUMBERS:
            return self.but(throws=(), terms={}, chance=None, critical="")
        return self.but(chance=None) if self.veil is Veil.CHANCE else self

    def without_result(self) -> "Roll":
        return Roll(what=self.what, game=self.game, difficulty=self.difficulty, opposed=self.opposed)
