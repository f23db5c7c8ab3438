"""Exact odds, from the same tree that is rolled. Past a budget of work there are none, and never an estimate."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate, product
from math import prod

from engine.dice import fractions, meaning
from engine.dice.meaning import SizedPool, Value
from engine.dice.pool_odds import NEGLIGIBLE, Budget, BudgetExceeded, Distribution, PoolOdds, T, sum_chances
from engine.dice.rolling import Roller
from engine.dice.tree import (
    ROUNDING_FUNCTIONS,
    Bracketed,
    Call,
    Count,
    Die,
    Labelled,
    Name,
    Node,
    Operation,
    Pool,
    PoolOrCount,
    Prefixed,
    SuccessCount,
    children,
    formula_parameters,
    has_dice,
    names_in,
    replace_parameters,
    walk,
)
from engine.errors import Refusal

QUICK, THOROUGH = 40_000, 1_000_000
"""Budgets, in steps of about a microsecond: for a roll that is waiting, and for someone who asks for odds."""

Line = tuple[str, Node]
"""A name, and the formula that is rolled once for it."""

_MOST_OUTCOMES, _MOST_TOTALS = 32, 20_000
_TOTAL, _DICE = 1, 2  # what is wanted of a value, as bits


@dataclass(frozen=True)
class Odds:
    chances: Mapping[int, float]  # of each total, lowest first
    open_ended: bool  # bursts make further totals possible, too rarely to show

    def chance(self, holds: Callable[[int], bool] = bool) -> float:
        """0 and 1 are kept for what is certain."""
        those = [chance for total, chance in self.chances.items() if holds(total)]
        if not self.open_ended and len(those) in (0, len(self.chances)):
            return float(bool(those))
        return min(max(sum(those), 1e-12), 1 - 1e-12)

    def beating(self, other: "Odds") -> float:
        """The chance of a higher total than the other's."""
        totals, below = list(other.chances), [0.0, *accumulate(other.chances.values())]
        chance = sum(p * below[bisect_left(totals, total)] for total, p in self.chances.items())
        is_open = self.open_ended or other.open_ended
        if not is_open and (min(self.chances) > totals[-1] or max(self.chances) <= totals[0]):
            return float(round(chance))
        return min(max(chance, 1e-12), 1 - 1e-12)

    @property
    def mean(self) -> float:
        return sum(total * chance for total, chance in self.chances.items())

    @property
    def ends(self) -> tuple[int | None, int | None]:
        """The least and the most, where there is one."""
        least, most = (
            None if self.open_ended and self.chances[end] < 1e-9 else end
            for end in (min(self.chances), max(self.chances))
        )
        return least, most


def odds_of(node: Node, numbers: Mapping[str, int], budget: int) -> Odds | None:
    """Memoised."""
    used = names_in(node)
    return (_few if budget <= QUICK else _many)(
        node, tuple(each for each in numbers.items() if each[0] in used), budget
    )


def odds_after(
    node: Node, numbers: tuple[tuple[str, int], ...], budget: int, lines: Sequence[Line] = ()
) -> Odds | None:
    """`lines` are rolled first, in order. None if it is too much work, or could fail to roll."""
    everything = [each for formula in (node, *(formula for _, formula in lines)) for each in walk(formula)]
    try:
        chances = _Evaluator(everything, dict(numbers), Budget(budget)).after(lines, node)
    except (BudgetExceeded, Refusal, OverflowError):
        return None
    if len(chances) > (_MOST_OUTCOMES if budget <= QUICK else _MOST_TOTALS):
        return None
    open_ended = any(isinstance(part, Pool) and part.is_open_ended for part in everything)
    return Odds(dict(sorted(chances.items())), open_ended)


# CheckStatistics are small, and many are kept. A chart's totals are not.
_few, _many = lru_cache(maxsize=2048)(odds_after), lru_cache(maxsize=4)(odds_after)


def _wanted(node: Node, want: int) -> Iterator[tuple[Node, int]]:
    """Each part of a node, with what is wanted of it."""
    match node:
        case Count():
            yield from ((node.inner, _DICE), (node.value, _TOTAL))
        case Call(function="highest" | "lowest"):
            yield node.arguments[0], _DICE
        case Call(function="if"):
            yield from zip(node.arguments, (_TOTAL, want, want), strict=True)
        case Bracketed() | Labelled():
            yield node.inner, want
        case Pool() | SuccessCount():
            yield from ((each, _TOTAL) for each in children(node))
        case _:
            yield from ((each, want | _TOTAL) for each in children(node))


def _needs(node: Node, want: int, found: dict[str, int]) -> dict[str, int]:
    if isinstance(node, Name):
        found[node.name] = found.get(node.name, 0) | want
    for part, wanted in _wanted(node, want):
        _needs(part, wanted, found)
    return found


class _Evaluator:
    def __init__(self, everything: Sequence[Node], numbers: Mapping[str, int], budget: Budget) -> None:
        self._fixed, self._budget = {name: Value(number) for name, number in numbers.items()}, budget
        self._world: dict[str, Value] = {}
        self._least = NEGLIGIBLE * any(isinstance(each, Pool) and each.burst in ("!", "!!") for each in everything)
        self._roller, self._sizes = Roller(lambda _: 1, numbers), dict[int, int]()
        self._with_dice: set[int] = set()
        for each in reversed(everything):  # parts before wholes
            parts = [id(part) for part in children(each)]
            self._sizes[id(each)] = 2 + sum(self._sizes[part] for part in parts)
            if isinstance(each, Pool) or not self._with_dice.isdisjoint(parts):
                self._with_dice.add(id(each))
        self._pools: dict[tuple[SizedPool, SuccessCount | None, int], Distribution] = {}
        self._ends = {each.function for each in everything if isinstance(each, Call)} & {"highest", "lowest"}
        limits = [each.value for each in everything if isinstance(each, Count)]
        self._every_face_matters = any(has_dice(each) or not names_in(each) <= numbers.keys() for each in limits)
        known = () if self._every_face_matters else (Roller(lambda _: 1, numbers).value(each).total for each in limits)
        self._edges = sorted({limit + step for limit in known for step in (0, 1)})

    def _remember(self, dice: tuple[int, ...]) -> tuple[int, ...]:
        """Dice that no count could tell apart become the same, so that there are few kinds of roll to follow."""
        ranked = sorted(dice)
        if self._every_face_matters or not ranked:
            return tuple(ranked)
        edges, last = self._edges, len(ranked) - 1
        exact = {place for end, place in (("lowest", 0), ("highest", last)) if end in self._ends}
        if not edges:
            return tuple(ranked[place] for place in sorted(exact))
        floor = ranked[0] if "lowest" in self._ends else min(edges[0] - 1, ranked[0])
        rounded = (edges[below - 1] if (below := bisect_right(edges, face)) else edges[0] - 1 for face in ranked)
        # Rounding must not move a die past the true ends.
        ceiling = ranked[-1] if "highest" in self._ends else max(edges[-1], ranked[-1])
        return tuple(
            ranked[place] if place in exact else min(ceiling, max(floor, face)) for place, face in enumerate(rounded)
        )

    def after(self, lines: Sequence[Line], node: Node) -> dict[int, float]:
        needs = [_needs(node, _TOTAL, {})]  # from each line on
        for name, formula in reversed(lines):
            needs.insert(0, _needs(formula, needs[0][name], dict(needs[0])) if name in needs[0] else needs[0])
        worlds: dict[tuple[tuple[str, Value], ...], float] = {(): 1.0}
        for (name, formula), later in zip(lines, needs[1:], strict=True):
            if name in later:
                worlds = sum_chances(
                    ((*(each for each in world if each[0] in later), (name, value)), p * q)
                    for world, p in worlds.items()
                    for value, q in self._in(world, formula, later[name]).items()
                    if p * q > self._least
                )
        return sum_chances(
            (value.total, p * q) for world, p in worlds.items() for value, q in self._in(world, node, _TOTAL).items()
        )

    def _in(self, world: tuple[tuple[str, Value], ...], node: Node, want: int) -> Distribution:
        self._world = dict(world)
        return self._spread(node, want)

    def _mapped(self, spread: Mapping[T, float], then: Callable[[T], Distribution]) -> Distribution:
        def each() -> Iterator[tuple[Value, float]]:
            for value, p in spread.items():
                following = then(value)
                self._budget.spend(2 + len(following))
                yield from ((other, p * q) for other, q in following.items())

        return sum_chances(each())

    def _paired(self, first: Distribution, second: Distribution, join: Callable[[Value, Value], Value]) -> Distribution:
        self._budget.spend(4 + 2 * len(first) * len(second))
        return sum_chances((join(one, other), p * q) for one, p in first.items() for other, q in second.items())

    def _spread(self, node: Node, want: int) -> Distribution:
        if want == _TOTAL and id(node) not in self._with_dice:
            return {Value(self._plain(node)): 1.0}
        self._budget.spend(4)
        found = self._whole(node, want)
        self._budget.spend(len(found))
        return sum_chances(
            (Value(value.total if want & _TOTAL else 0, self._remember(value.dice) if want & _DICE else ()), chance)
            for value, chance in found.items()
        )

    def _plain(self, node: Node) -> int:
        """With no dice of its own, it has one value in each world, which is far quicker to find."""
        self._budget.spend(self._sizes.get(id(node), 1))
        self._roller.held = self._world
        return self._roller.value(node).total

    def _whole(self, node: Node, want: int) -> Distribution:
        both = want | _TOTAL
        match node:
            case int():
                return {Value(node): 1.0}
            case Name():
                return {self._world.get(node.name) or self._fixed[node.name]: 1.0}
            case Bracketed() | Labelled():
                return self._whole(node.inner, want)
            case Prefixed():
                return self._mapped(
                    self._spread(node.inner, both), lambda each: {meaning.apply_prefix(node.symbol, each): 1.0}
                )
            case Operation():
                sides = self._spread(node.left, both), self._spread(node.right, both)
                return self._paired(*sides, lambda left, right: meaning.apply_operator(left, node.symbol, right))
            case Call(function="if"):
                tests = sum_chances(
                    (Value(bool(each.total)), p) for each, p in self._spread(node.arguments[0], _TOTAL).items()
                )
                return self._mapped(tests, lambda test: self._spread(node.arguments[1 if test.total else 2], want))
            case Call() if node.function in ROUNDING_FUNCTIONS:
                operands = [self._spread(operand, both) for operand in fractions.whole_operands(node.arguments[0])]
                combinations = self._combinations(operands, cost=3 * self._sizes[id(node)])
                return sum_chances((fractions.rounded(node, values), chance) for values, chance in combinations)
            case Call():
                parts = (
                    [self._spread(*each) for each in _wanted(node, want)]
                    if node.function in self._ends
                    else [self._spread(each, both) for each in node.arguments]
                )
                joined = reduce(
                    lambda a, b: self._paired(a, b, lambda *two: meaning.apply_function(node.function, two)), parts
                )
                return self._mapped(joined, lambda each: {meaning.apply_function(node.function, [each]): 1.0})
            case Count():
                dice, limits = (self._spread(*each) for each in _wanted(node, want))
                return self._paired(dice, limits, lambda of, limit: meaning.count_matching(of, node.symbol, limit))
            case SuccessCount() if not formula_parameters(node):
                return self._any_pool(node.pool, node, _TOTAL)
            case SuccessCount():
                return self._mapped(self._variants(node), lambda tally: self._any_pool(node.pool, tally, _TOTAL))
            case Pool():
                return self._any_pool(node, None, want)

    def _combinations(self, spreads: Sequence[Distribution], cost: int) -> Iterator[tuple[list[Value], float]]:
        """Yield every way to take one value from each spread, with its chance. Each way uses `cost` steps."""
        self._budget.spend(cost * prod(map(len, spreads)))
        for combination in product(*(spread.items() for spread in spreads)):
            yield [value for value, _ in combination], prod(chance for _, chance in combination)

    def _variants(self, node: PoolOrCount) -> Mapping[PoolOrCount, float]:
        """Return the chance of each form that the node can take once its parameters are evaluated."""
        spreads = [self._spread(parameter, _TOTAL) for parameter in formula_parameters(node)]

        def with_values(values: list[Value]) -> PoolOrCount:
            return replace_parameters(node, lambda _: values.pop(0).total)

        return sum_chances((with_values(values), chance) for values, chance in self._combinations(spreads, cost=10))

    def _any_pool(self, pool: Pool, tally: SuccessCount | None, want: int) -> Distribution:
        if not formula_parameters(pool):
            return self._pool(pool, tally, want)
        return self._mapped(self._variants(pool), lambda variant: self._pool(variant, tally, want))

    def _pool(self, pool: Pool, tally: SuccessCount | None, want: int) -> Distribution:
        def of(count: int, sides: int | Die) -> Distribution:
            key = SizedPool(pool, max(0, count), sides), tally, want
            if key not in self._pools:
                score = tally.score if tally else int if want & _TOTAL else lambda _: 0
                self._pools[key] = PoolOdds(
                    key[0], score, self._remember if want & _DICE else None, self._budget
                ).spread()
            return self._pools[key]

        def with_count(count: Value) -> Distribution:
            if isinstance(pool.sides, Die):
                return of(count.total, pool.sides)
            return self._mapped(self._spread(pool.sides, _TOTAL), lambda sides: of(count.total, sides.total))

        return self._mapped(self._spread(pool.count, _TOTAL), with_count)
