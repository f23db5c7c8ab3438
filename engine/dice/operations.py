"""What each operator, function and suffix does. Rolling and odds both use this, so they can't disagree."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from engine.dice.tree import COMPARISONS, Die, Faces, Pool, evaluated
from engine.errors import Refusal

MOST_DICE = 1000
MOST_SIDES = 1_000_000
MAX_TOTAL = 10**15
TOO_MANY_DICE = f"A roll can have at most {MOST_DICE:,} dice in all, counting those that are rerolled or added."
TOTAL_TOO_LARGE = f"A total can be at most {MAX_TOTAL:,}."
DIVIDES_BY_ZERO = "That divides by zero. Change the number after the /."

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": operator.floordiv,
}
_CONDITIONS: dict[str, Callable[[int, int], int]] = {
    **COMPARISONS,
    "and": lambda left, right: left and right,
    "or": lambda left, right: left or right,
}
_TOTAL = operator.attrgetter("total")
_D66_FACES = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


class Value(NamedTuple):
    """The result of an expression: its total, and the kept dice that went into it."""

    total: int
    dice: tuple[int, ...] = ()


plain = lru_cache(maxsize=1024)(Value)
"""Returns the value of a number with no dice. Formulas need many, and making one takes longer than finding it."""

_FALSE, _TRUE = Value(0), Value(1)


def apply_operator(left: Value, symbol: str, right: Value) -> Value:
    """Return the result of a binary operator. True is 1, false is 0, and division rounds down."""
    if condition := _CONDITIONS.get(symbol):
        return _TRUE if condition(left.total, right.total) else _FALSE
    if symbol == "/" and right.total == 0:
        raise Refusal(DIVIDES_BY_ZERO)
    total = _ARITHMETIC[symbol](left.total, right.total)
    if abs(total) > MAX_TOTAL:
        raise Refusal(TOTAL_TOO_LARGE)
    return Value(total, left.dice + right.dice) if left.dice or right.dice else plain(total)


def apply_prefix(symbol: str, value: Value) -> Value:
    """Return the result of `not`, or of a minus sign."""
    if symbol == "not":
        return _FALSE if value.total else _TRUE
    return Value(-value.total, value.dice)


def count_matching(value: Value, symbol: str, threshold: Value) -> Value:
    """Return how many of a value's dice pass the comparison with the threshold."""
    return plain(sum(map(COMPARISONS[symbol], value.dice, repeat(threshold.total))))


def apply_function(function: str, arguments: Sequence[Value]) -> Value:
    """Return the result of min, max, abs, highest or lowest. Of equal totals, min and max take the first."""
    first = arguments[0]
    match function:
        case "min":
            return min(arguments, key=_TOTAL)
        case "max":
            return max(arguments, key=_TOTAL)
        case "abs":
            return Value(abs(first.total), first.dice)
        case "highest":
            return plain(max(first.dice, default=0))
        case _:
            return plain(min(first.dice, default=0))


@dataclass(slots=True, unsafe_hash=True)
class SizedPool:
    """A pool whose count, sides and parameters are known numbers. Creating one refuses a pool that can't be rolled."""

    pool: Pool
    count: int
    sides: int | Die
    faces: Sequence[int] = field(init=False, compare=False)  # of one die, from lowest to highest
    burst_faces: Faces | None = field(init=False, compare=False)  # None if the pool does not burst
    numbers_per_throw: int = field(init=False, compare=False)  # the random numbers that one face takes

    def __post_init__(self) -> None:
        if self.count > MOST_DICE:
            raise Refusal(TOO_MANY_DICE)
        self.numbers_per_throw = 1
        if isinstance(self.sides, int):
            if not 1 <= self.sides <= MOST_SIDES:
                raise Refusal(f"A die can have 1 to {MOST_SIDES:,} sides.")
            self.faces = range(1, self.sides + 1)
        elif self.sides is Die.FATE:
            self.faces = range(-1, 2)
        else:
            self.faces, self.numbers_per_throw = _D66_FACES, 2
        self.burst_faces = (self.pool.bursts_on or Faces("=", self.faces[-1])) if self.pool.burst else None
        if (self.pool.reroll or self.pool.burst) and self._never_stops():
            raise Refusal(f"Every face of {self.pool} would be rolled again, for ever.")

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}{self.pool.suffixes(str)}"

    def _never_stops(self) -> bool:
        """Return whether every face is rerolled or bursts, without end."""
        faces = self._representative_faces()
        if self.pool.keeps_rerolling:
            faces = [face for face in faces if not self.rerolls(face)]
        if self.pool.burst == "!o":
            return not faces
        return all(map(self.bursts, faces))

    def _representative_faces(self) -> Sequence[int]:
        """Return a few faces that between them meet and miss the pool's conditions in every possible way."""
        if len(self.faces) <= len(_D66_FACES):
            return self.faces
        # Whether a face meets a condition changes only next to the number in that condition.
        conditions = filter(None, (self.pool.reroll, self.burst_faces))
        nearby = {evaluated(condition.value) + step for condition in conditions for step in (-1, 0, 1)}
        return [self.faces[0], self.faces[-1], *(face for face in nearby if face in self.faces)]

    def rerolls(self, face: int) -> bool:
        """Return whether a die that shows this face is rerolled."""
        return self.pool.reroll is not None and face in self.pool.reroll

    def bursts(self, face: int) -> bool:
        """Return whether a die that shows this face bursts."""
        return self.burst_faces is not None and face in self.burst_faces

    def clamp(self, value: int) -> int:
        """Return a die's value, held within the pool's minimum and maximum."""
        if self.pool.minimum is not None:
            value = max(value, evaluated(self.pool.minimum))
        if self.pool.maximum is not None:
            value = min(value, evaluated(self.pool.maximum))
        return value

    @property
    def keeps_highest(self) -> bool:
        """Whether the dice that are kept are the highest ones."""
        return self.pool.selector in ("kh", "dl")

    def kept_count(self, rolled: int) -> int:
        """Return how many dice are kept, out of this many."""
        selected = min(rolled, max(0, evaluated(self.pool.selected)))
        return selected if self.pool.selector.startswith("k") else rolled - selected
