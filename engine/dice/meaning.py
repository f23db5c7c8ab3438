"""What the language means. The roller and the odds both stand on this, so that they can't disagree about it."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
_TENS_AND_UNITS = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))


class Value(NamedTuple):
    total: int
    dice: tuple[int, ...] = ()  # the kept dice that it came from


def apply_operator(left: Value, symbol: str, right: Value) -> Value:
    if symbol in COMPARISONS:
        return Value(int(COMPARISONS[symbol](left.total, right.total)))
    if symbol in ("and", "or"):
        return Value(int((all if symbol == "and" else any)((left.total, right.total))))
    if symbol == "/" and right.total == 0:
        raise Refusal(DIVIDES_BY_ZERO)
    if abs(total := _ARITHMETIC[symbol](left.total, right.total)) > MAX_TOTAL:
        raise Refusal(TOTAL_TOO_LARGE)
    return Value(total, left.dice + right.dice)


def apply_prefix(symbol: str, value: Value) -> Value:
    return Value(int(not value.total)) if symbol == "not" else Value(-value.total, value.dice)


def count_matching(of: Value, symbol: str, limit: Value) -> Value:
    return Value(sum(COMPARISONS[symbol](each, limit.total) for each in of.dice))


def apply_function(function: str, values: Sequence[Value]) -> Value:
    """Of equal totals, min and max take the first."""
    if function in ("min", "max"):
        return (min if function == "min" else max)(values, key=lambda each: each.total)
    if function == "abs":
        return Value(abs(values[0].total), values[0].dice)
    return Value((max if function == "highest" else min)(values[0].dice, default=0))


@dataclass(frozen=True)
class SizedPool:
    """A pool once its count, its sides and its parameters are known."""

    pool: Pool
    count: int
    sides: int | Die

    def __post_init__(self) -> None:
        if self.count > MOST_DICE:
            raise Refusal(TOO_MANY_DICE)
        if isinstance(self.sides, int) and not 1 <= self.sides <= MOST_SIDES:
            raise Refusal(f"A die can have 1 to {MOST_SIDES:,} sides.")
        if not (self.pool.reroll or self.pool.burst):
            return
        # Whether a face matches changes only at the numbers that are named, so only those need trying.
        conditions = filter(None, (self.pool.reroll, self.burst_faces))
        named = {evaluated(condition.value) + step for condition in conditions for step in (-1, 0, 1)}
        tried = (
            self.faces
            if len(self.faces) <= 36
            else [self.faces[0], self.faces[-1], *(each for each in named if each in self.faces)]
        )
        final = [face for face in tried if not (self.pool.keeps_rerolling and self.rerolls(face))]
        if not final or (self.pool.burst != "!o" and all(map(self.bursts, final))):
            raise Refusal(f"Every face of {self.pool} would be rolled again, for ever.")

    @property
    def faces(self) -> Sequence[int]:
        if isinstance(self.sides, Die):
            return range(-1, 2) if self.sides is Die.FATE else _TENS_AND_UNITS
        return range(1, self.sides + 1)

    @property
    def burst_faces(self) -> Faces | None:
        return (self.pool.bursts_on or Faces("=", self.faces[-1])) if self.pool.burst else None

    def rerolls(self, face: int) -> bool:
        return self.pool.reroll is not None and face in self.pool.reroll

    def bursts(self, face: int) -> bool:
        return (bursting := self.burst_faces) is not None and face in bursting

    def clamp(self, value: int) -> int:
        value = value if self.pool.minimum is None else max(value, evaluated(self.pool.minimum))
        return value if self.pool.maximum is None else min(value, evaluated(self.pool.maximum))

    @property
    def keeps_highest(self) -> bool:
        return self.pool.selector in ("kh", "dl")

    def kept_count(self, dice: int) -> int:
        selected = min(dice, max(0, evaluated(self.pool.selected)))
        return selected if self.pool.selector.startswith("k") else dice - selected
