"""Statistical tests of whether recorded rolls look like fair dice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from engine.dice.rolls import Roll

MAX_BARS = 12
MAX_HISTOGRAMS = 3
# Below this expected count, or this variance, the tests' approximations can't be trusted.
MIN_SAMPLE = 5


@dataclass(frozen=True)
class Bar:
    """How often a face, or a range of faces, came up, and how often it would with fair dice."""

    label: str
    seen: int
    expected: float


@dataclass(frozen=True)
class Histogram:
    """How often each face of one kind of die came up."""

    sides: int
    bars: tuple[Bar, ...]

    @property
    def thrown(self) -> int:
        """The number of dice that were thrown."""
        return sum(bar.seen for bar in self.bars)

    @property
    def likelihood(self) -> float | None:
        """The chance that fair dice are at least this uneven, or None if there are too few to tell.

        This is a chi-squared test, by the Wilson–Hilferty approximation.
        """
        if min(bar.expected for bar in self.bars) < MIN_SAMPLE:
            return None
        degrees_of_freedom = len(self.bars) - 1
        statistic = sum((bar.seen - bar.expected) ** 2 / bar.expected for bar in self.bars)
        variance = 2 / (9 * degrees_of_freedom)
        cube_root = (statistic / degrees_of_freedom) ** (1 / 3)
        return 1 - NormalDist(1 - variance, sqrt(variance)).cdf(cube_root)


@dataclass(frozen=True)
class CheckStatistics:
    """How many checks were passed, against how many their chances predict."""

    checks: int
    passed: int
    expected: float
    variance: float

    @property
    def likelihood(self) -> float | None:
        """The chance that fair dice stray at least this far from the prediction, or None with too few checks."""
        if self.variance < MIN_SAMPLE:
            return None
        distance = max(0, abs(self.passed - self.expected) - 0.5)  # with a continuity correction
        return 2 * NormalDist().cdf(-distance / sqrt(self.variance))


def faces(rolls: Sequence[Roll]) -> list[Histogram]:
    """Return a histogram for each of the most often thrown kinds of die."""
    seen: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for roll in rolls:
        for thrown in roll.throws:
            if thrown.sides > 1:
                seen[thrown.sides].update(thrown.faces)
    commonest = sorted(seen, key=lambda sides: -seen[sides].total())[:MAX_HISTOGRAMS]
    return [Histogram(sides, _bars(sides, seen[sides])) for sides in commonest]


def _bars(sides: int, seen: Counter[int]) -> tuple[Bar, ...]:
    """Return a histogram's bars of seen and expected counts: one for each face, or ten ranges for a large die."""
    bar_count = sides if sides <= MAX_BARS else 10
    bars = []
    for index in range(bar_count):
        low = sides * index // bar_count + 1
        high = sides * (index + 1) // bar_count
        label = str(low) if low == high else f"{low}–{high}"
        count = sum(times for face, times in seen.items() if low <= face <= high)
        bars.append(Bar(label, count, expected=seen.total() * (high - low + 1) / sides))
    return tuple(bars)


def outcomes(rolls: Sequence[Roll]) -> CheckStatistics:
    """Return statistics for the rolls that had a known chance."""
    checks = [(bool(roll.success), roll.chance) for roll in rolls if roll.throws and roll.chance is not None]
    return CheckStatistics(
        checks=len(checks),
        passed=sum(passed for passed, _ in checks),
        expected=sum(chance for _, chance in checks),
        variance=sum(chance * (1 - chance) for _, chance in checks),
    )


def verdict(likelihood: float | None) -> str:
    """Return a sentence or two that tell a player what a likelihood means."""
    if likelihood is None:
        return "Too few to tell. Fair dice look streaky over so short a run."
    if likelihood >= 0.05:
        return "Nothing unusual. Fair dice often fall like this."
    if likelihood >= 0.001:
        return f"A little unusual. Fair dice stray this far about 1 time in {1 / likelihood:.0f}, so it does happen."
    return "Very unusual. Fair dice stray this far less than 1 time in 1,000."
