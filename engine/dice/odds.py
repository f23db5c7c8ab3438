"""The exact odds of an expression. Past a budget of work there are no odds, and never an estimate."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from engine.dice.evaluator import Definition, OddsEvaluator
from engine.dice.pool_odds import Budget, BudgetExceeded
from engine.dice.tree import Node, Pool, names_in, walk
from engine.errors import Refusal

QUICK = 40_000
"""The budget, in steps of about a microsecond, while a roll is waiting to be shown."""
THOROUGH = 1_000_000
"""The budget for someone who asks for odds."""

_MAX_QUICK_TOTALS = 32
_MAX_THOROUGH_TOTALS = 20_000


@dataclass(frozen=True)
class Odds:
    """The chance of each total of an expression."""

    chances: Mapping[int, float]  # lowest total first
    open_ended: bool  # bursts make further totals possible, but too rarely to list

    def chance(self, condition: Callable[[int], bool] = bool) -> float:
        """Return the chance that the total meets the condition. It is exactly 0 or 1 only if that is certain."""
        matching = [chance for total, chance in self.chances.items() if condition(total)]
        if not self.open_ended and len(matching) in (0, len(self.chances)):
            return 1.0 if matching else 0.0
        return _short_of_certain(sum(matching))

    def beating(self, other: "Odds") -> float:
        """Return the chance that this total is higher than the other's."""
        other_totals = list(other.chances)
        if not (self.open_ended or other.open_ended):
            if min(self.chances) > other_totals[-1]:
                return 1.0
            if max(self.chances) <= other_totals[0]:
                return 0.0
        chance_below = [0.0, *accumulate(other.chances.values())]
        return _short_of_certain(
            sum(chance * chance_below[bisect_left(other_totals, total)] for total, chance in self.chances.items())
        )

    @property
    def mean(self) -> float:
        """The average total."""
        return sum(total * chance for total, chance in self.chances.items())

    @property
    def ends(self) -> tuple[int | None, int | None]:
        """The lowest and the highest total. Each is None if bursts leave no limit on that side."""
        return self._limit(min(self.chances)), self._limit(max(self.chances))

    def _limit(self, total: int) -> int | None:
        """Return the lowest or highest total as given, or None if it is only where endless bursts were cut off."""
        is_cut_off = self.open_ended and self.chances[total] < 1e-9
        return None if is_cut_off else total


def _short_of_certain(chance: float) -> float:
    """Clamp a probability so that it is never exactly 0 or 1."""
    return min(max(chance, 1e-12), 1 - 1e-12)


def cached_odds(node: Node, numbers: Mapping[str, int], budget: int) -> Odds | None:
    """Return the odds of each total of a dice expression, or None if they can't be found in budget, using a cache."""
    names = names_in(node)
    used_numbers = tuple((name, number) for name, number in numbers.items() if name in names)
    cached = _cached_quick_odds if budget <= QUICK else _cached_thorough_odds
    return cached(node, used_numbers, budget)


def odds_after(
    node: Node, numbers: tuple[tuple[str, int], ...], budget: int, lines: Sequence[Definition] = ()
) -> Odds | None:
    """Return the odds of an expression, or None if that is too much work or rolling it could fail.

    Args:
        node: The expression.
        numbers: Each name from the sheet, with its value.
        budget: The steps of work that are allowed.
        lines: Named formulas that are rolled once each, in order, before the expression that uses them.
    """
    formulas = [node, *(formula for _, formula in lines)]
    all_nodes = [part for formula in formulas for part in walk(formula)]
    try:
        chances = OddsEvaluator(all_nodes, dict(numbers), Budget(budget)).total_chances(lines, node)
    except (BudgetExceeded, Refusal, OverflowError):
        return None
    max_totals = _MAX_QUICK_TOTALS if budget <= QUICK else _MAX_THOROUGH_TOTALS
    if len(chances) > max_totals:
        return None
    open_ended = any(isinstance(part, Pool) and part.is_open_ended for part in all_nodes)
    return Odds(dict(sorted(chances.items())), open_ended)


# Quick odds have few totals, so many can be kept. Thorough ones may be large.
_cached_quick_odds = lru_cache(maxsize=2048)(odds_after)
_cached_thorough_odds = lru_cache(maxsize=4)(odds_after)
