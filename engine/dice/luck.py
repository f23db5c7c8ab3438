"""Whether the dice have fallen as fair dice do."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from engine.dice.rolls import Roll

MAX_BARS = 12
MAX_HISTOGRAMS = 3
# The usual floor below which these two tests' approximations can't be trusted.
MIN_SAMPLE = 5


@dataclass(frozen=True)
class Bar:
    label: str
    seen: int
    expected: float


@dataclass(frozen=True)
class Histogram:
    sides: int
    bars: tuple[Bar, ...]

    @property
    def thrown(self) -> int:
        return sum(bar.seen for bar in self.bars)

    @property
    def likelihood(self) -> float | None:
        """How often fair dice are at least this uneven: chi-squared, by the Wilson–Hilferty approximation."""
        if min(bar.expected for bar in self.bars) < MIN_SAMPLE:
            return None
        freedom = len(self.bars) - 1
        statistic = sum((bar.seen - bar.expected) ** 2 / bar.expected for bar in self.bars)
        spread = 2 / (9 * freedom)
        return 1 - NormalDist(1 - spread, sqrt(spread)).cdf((statistic / freedom) ** (1 / 3))


@dataclass(frozen=True)
class CheckStatistics:
    checks: int
    passed: int
    expected: float
    variance: float

    @property
    def likelihood(self) -> float | None:
        """How often fair dice land at least this far from the sum of the chances."""
        if self.variance < MIN_SAMPLE:
            return None
        return 2 * NormalDist().cdf(-max(0, abs(self.passed - self.expected) - 0.5) / sqrt(self.variance))


def faces(rolls: Sequence[Roll]) -> list[Histogram]:
    """The most thrown kinds of die."""
    seen: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for roll in rolls:
        for thrown in roll.throws:
            if thrown.sides > 1:
                seen[thrown.sides].update(thrown.faces)
    commonest = sorted(seen, key=lambda sides: -seen[sides].total())[:MAX_HISTOGRAMS]
    return [Histogram(sides, _bars(sides, seen[sides])) for sides in commonest]


def _bars(sides: int, seen: Counter[int]) -> tuple[Bar, ...]:
    bars = sides if sides <= MAX_BARS else 10
    edges = [(sides * bar // bars + 1, sides * (bar + 1) // bars) for bar in range(bars)]
    return tuple(
        Bar(
            str(low) if low == high else f"{low}–{high}",
            sum(times for face, times in seen.items() if low <= face <= high),
            seen.total() * (high - low + 1) / sides,
        )
        for low, high in edges
    )


def outcomes(rolls: Sequence[Roll]) -> CheckStatistics:
    checks = [
        (bool(roll.success) and not roll.spent, roll.chance)
        for roll in rolls
        if roll.throws and roll.chance is not None
    ]
    return CheckStatistics(
        checks=len(checks),
        passed=sum(passed for passed, _ in checks),
        expected=sum(chance for _, chance in checks),
        variance=sum(chance * (1 - chance) for _, chance in checks),
    )


def verdict(likelihood: float | None) -> str:
    if likelihood is None:
        return "Too few to tell. Fair dice look streaky over so short a run."
    if likelihood >= 0.05:
        return "Nothing unusual. Fair dice often fall like this."
    if likelihood >= 0.001:
        return f"A little unusual. Fair dice stray this far about 1 time in {1 / likelihood:.0f}, so it does happen."
    return "Very unusual. Fair dice stray this far less than 1 time in 1,000."
