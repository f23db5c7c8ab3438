"""Evaluating an expression's tree to a probability distribution, as `rolling` evaluates it to one value."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from engine.dice import fractions, operations
from engine.dice.operations import SizedPool, Value
from engine.dice.pool_odds import NEGLIGIBLE, Budget, Distribution, PoolOdds, T, combine_independent, sum_chances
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
)

Definition = tuple[str, Node]
"""A name, and the formula that is rolled once to give its value."""

_Bindings = tuple[tuple[str, Value], ...]
"""One way that the definitions so far could have been rolled."""

# Bit flags for what a formula needs to know about a value. The less it needs, the more outcomes can be merged.
_TOTAL = 1
_DICE = 2

# How far above its threshold a comparison's result changes. That of = or ≠ changes in both places.
_BOUNDARY_OFFSETS = {"≥": (0,), "<": (0,), ">": (1,), "≤": (1,)}


def _children_with_needs(node: Node, needs: int) -> list[tuple[Node, int]]:
    """Return each child of a node with what is needed from it, given what is needed from the node."""
    match node:
        case Count():
            return [(node.inner, _DICE), (node.value, _TOTAL)]
        case Call(function="highest" | "lowest"):
            return [(node.arguments[0], _DICE)]
        case Call(function="if", arguments=(condition, if_true, if_false)):
            return [(condition, _TOTAL), (if_true, needs), (if_false, needs)]
        case Bracketed() | Labelled():
            return [(node.inner, needs)]
        case Pool() | SuccessCount():
            return [(child, _TOTAL) for child in children(node)]
        case _:
            return [(child, needs | _TOTAL) for child in children(node)]


def _add_name_needs(node: Node, needs: int, needs_by_name: dict[str, int]) -> None:
    """Add to `needs_by_name` what the node needs from each name in it."""
    if isinstance(node, Name):
        needs_by_name[node.name] = needs_by_name.get(node.name, 0) | needs
    for child, child_needs in _children_with_needs(node, needs):
        _add_name_needs(child, child_needs, needs_by_name)


def _needs_after_each(definitions: Sequence[Definition], node: Node) -> list[dict[str, int]]:
    """Return, for each definition, what the later ones and the final node need from each name."""
    needs_by_name: dict[str, int] = {}
    _add_name_needs(node, _TOTAL, needs_by_name)
    last_first = []
    for name, formula in reversed(definitions):
        last_first.append(dict(needs_by_name))
        if name in needs_by_name:
            _add_name_needs(formula, needs_by_name[name], needs_by_name)
    return last_first[::-1]


class _DiceSummariser:
    """Reduces a roll's dice to what count, highest and lowest can tell apart, so that similar rolls merge."""

    def __init__(self, all_nodes: Sequence[Node], numbers: Mapping[str, int]) -> None:
        functions = {node.function for node in all_nodes if isinstance(node, Call)}
        self._needs_lowest = "lowest" in functions
        self._needs_highest = "highest" in functions
        counts = [node for node in all_nodes if isinstance(node, Count)]
        thresholds = [count.value for count in counts]
        self._needs_every_face = any(has_dice(node) or not names_in(node) <= numbers.keys() for node in thresholds)
        self._boundaries: list[int] = []  # the faces at which the result of some count changes
        if not self._needs_every_face:
            roller = Roller(lambda _: 1, numbers)
            boundaries = set()
            for count in counts:
                threshold = roller.value(count.value).total
                boundaries |= {threshold + offset for offset in _BOUNDARY_OFFSETS.get(count.symbol, (0, 1))}
            self._boundaries = sorted(boundaries)

    def summarise(self, dice: tuple[int, ...]) -> tuple[int, ...]:
        """Return the dice in order, each lowered to the nearest boundary unless its exact face is needed."""
        ordered = sorted(dice)
        if self._needs_every_face or not ordered:
            return tuple(ordered)
        exact_positions = set()
        if self._needs_lowest:
            exact_positions.add(0)
        if self._needs_highest:
            exact_positions.add(len(ordered) - 1)
        boundaries = self._boundaries
        if not boundaries:
            return tuple(ordered[position] for position in sorted(exact_positions))
        summary = []
        for position, face in enumerate(ordered):
            if position not in exact_positions:
                passed = bisect_right(boundaries, face)
                face = boundaries[passed - 1] if passed else boundaries[0] - 1
                # No die may move past the true lowest or highest.
                if self._needs_lowest:
                    face = max(face, ordered[0])
                if self._needs_highest:
                    face = min(face, ordered[-1])
            summary.append(face)
        return tuple(summary)


class OddsEvaluator:
    """Finds the distribution of an expression, within a budget of work."""

    def __init__(self, all_nodes: Sequence[Node], numbers: Mapping[str, int], budget: Budget) -> None:
        """`all_nodes` has every node of every formula that will be evaluated, each before its children."""
        self._budget = budget
        self._sheet_values = {name: Value(number) for name, number in numbers.items()}
        self._bindings: dict[str, Value] = {}
        self._roller = Roller(lambda _: 1, numbers)  # for the parts that have no dice
        self._summariser = _DiceSummariser(all_nodes, numbers)
        self._pool_cache: dict[tuple[SizedPool, SuccessCount | None, int], Distribution] = {}
        has_endless_bursts = any(isinstance(node, Pool) and node.burst in ("!", "!!") for node in all_nodes)
        self._ignored_chance = NEGLIGIBLE if has_endless_bursts else 0.0
        self._costs: dict[int, int] = {}  # the steps to evaluate a node once, by its id
        for node in reversed(all_nodes):
            self._costs[id(node)] = 2 + sum(self._costs[id(child)] for child in children(node))

    def total_chances(self, definitions: Sequence[Definition], node: Node) -> dict[int, float]:
        """Return the chance of each total of the node, once the definitions have been rolled in order."""
        cases: dict[_Bindings, float] = {(): 1.0}
        for definition, later_needs in zip(definitions, _needs_after_each(definitions, node), strict=True):
            if definition[0] in later_needs:
                cases = sum_chances(self._bind(cases, definition, later_needs))
        return sum_chances(
            (value.total, case_chance * chance)
            for bindings, case_chance in cases.items()
            for value, chance in self._evaluate_with(bindings, node, _TOTAL).items()
        )

    def _bind(
        self, cases: Mapping[_Bindings, float], definition: Definition, later_needs: Mapping[str, int]
    ) -> Iterator[tuple[_Bindings, float]]:
        """Yield each case with each value of one more definition, less the names that are no longer needed."""
        name, formula = definition
        for bindings, case_chance in cases.items():
            still_needed = [binding for binding in bindings if binding[0] in later_needs]
            for value, chance in self._evaluate_with(bindings, formula, later_needs[name]).items():
                if case_chance * chance > self._ignored_chance:
                    yield (*still_needed, (name, value)), case_chance * chance

    def _evaluate_with(self, bindings: _Bindings, node: Node, needs: int) -> Distribution:
        """Return the distribution of a node, given these values for the named formulas before it."""
        self._bindings = dict(bindings)
        return self._evaluate(node, needs)

    def _evaluate(self, node: Node, needs: int) -> Distribution:
        """Return the distribution of a node, with values merged where they differ only in what is not needed."""
        if needs == _TOTAL and not has_dice(node):
            self._budget.spend(self._costs.get(id(node), 1))
            self._roller.held = self._bindings
            return {Value(self._roller.value(node).total): 1.0}
        self._budget.spend(4)
        distribution = self._evaluate_unmerged(node, needs)
        self._budget.spend(len(distribution))
        return sum_chances((self._needed_part(value, needs), chance) for value, chance in distribution.items())

    def _needed_part(self, value: Value, needs: int) -> Value:
        """Return a value with its total or its dice blanked if they are not needed, so that outcomes can merge."""
        total = value.total if needs & _TOTAL else 0
        dice = self._summariser.summarise(value.dice) if needs & _DICE else ()
        return Value(total, dice)

    def _evaluate_unmerged(self, node: Node, needs: int) -> Distribution:
        """Return the distribution of a node, before values that differ only in what is not needed are merged."""
        match node:
            case int():
                return {Value(node): 1.0}
            case Name():
                return {self._bindings.get(node.name) or self._sheet_values[node.name]: 1.0}
            case Bracketed() | Labelled():
                return self._evaluate_unmerged(node.inner, needs)
            case Prefixed():
                inner = self._evaluate(node.inner, needs | _TOTAL)
                return self._flat_map(inner, lambda value: {operations.apply_prefix(node.symbol, value): 1.0})
            case Operation():
                lefts = self._evaluate(node.left, needs | _TOTAL)
                rights = self._evaluate(node.right, needs | _TOTAL)
                return self._combine(
                    lefts, rights, lambda left, right: operations.apply_operator(left, node.symbol, right)
                )
            case Call():
                return self._call(node, needs)
            case Count():
                values = self._evaluate(node.inner, _DICE)
                thresholds = self._evaluate(node.value, _TOTAL)
                return self._combine(
                    values,
                    thresholds,
                    lambda value, threshold: operations.count_matching(value, node.symbol, threshold),
                )
            case SuccessCount() if formula_parameters(node):
                return self._flat_map(self._variants(node), lambda variant: self._pool(node.pool, variant, _TOTAL))
            case SuccessCount():
                return self._pool(node.pool, node, _TOTAL)
            case Pool():
                return self._pool(node, None, needs)

    def _call(self, call: Call, needs: int) -> Distribution:
        """Return the distribution of a function call, such as if, max or floor."""
        if call.function == "if":
            condition, if_true, if_false = call.arguments
            results = self._evaluate(condition, _TOTAL)
            truths = sum_chances((bool(value.total), chance) for value, chance in results.items())
            return self._flat_map(truths, lambda is_true: self._evaluate(if_true if is_true else if_false, needs))
        if call.function in ROUNDING_FUNCTIONS:
            operands = [self._evaluate(node, needs | _TOTAL) for node in fractions.whole_operands(call.arguments[0])]
            combinations = self._combinations(operands, cost=3 * self._costs[id(call)])
            return sum_chances((fractions.rounded(call, values), chance) for values, chance in combinations)
        argument_needs = _DICE if call.function in ("highest", "lowest") else needs | _TOTAL
        result, *others = [self._evaluate(argument, argument_needs) for argument in call.arguments]
        for other in others:
            result = self._combine(result, other, lambda *pair: operations.apply_function(call.function, pair))
        return self._flat_map(result, lambda value: {operations.apply_function(call.function, [value]): 1.0})

    def _pool(self, pool: Pool, counting: SuccessCount | None, needs: int) -> Distribution:
        """Return the distribution of a pool, over every value that its parameters, count and sides can have."""
        if formula_parameters(pool):
            return self._flat_map(self._variants(pool), lambda variant: self._pool(variant, counting, needs))

        def with_size(count: Value, sides: int | Die) -> Distribution:
            return self._sized_pool(SizedPool(pool, max(0, count.total), sides), counting, needs)

        def with_count(count: Value) -> Distribution:
            if isinstance(pool.sides, Die):
                return with_size(count, pool.sides)
            return self._flat_map(self._evaluate(pool.sides, _TOTAL), lambda sides: with_size(count, sides.total))

        return self._flat_map(self._evaluate(pool.count, _TOTAL), with_count)

    def _sized_pool(self, sized: SizedPool, counting: SuccessCount | None, needs: int) -> Distribution:
        """Return the distribution of a pool whose count and sides are known, using a cache."""

        def score(face: int) -> int:
            if counting:
                return counting.score(face)
            return face if needs & _TOTAL else 0

        key = sized, counting, needs
        if key not in self._pool_cache:
            summarise = self._summariser.summarise if needs & _DICE else None
            self._pool_cache[key] = PoolOdds(sized, score, summarise, self._budget).distribution()
        return self._pool_cache[key]

    def _variants(self, node: PoolOrCount) -> Mapping[PoolOrCount, float]:
        """Return the chance of each form that the node can take once its parameters are evaluated."""
        parameters = [self._evaluate(parameter, _TOTAL) for parameter in formula_parameters(node)]

        def with_values(values: list[Value]) -> PoolOrCount:
            return replace_parameters(node, lambda _: values.pop(0).total)

        return sum_chances((with_values(values), chance) for values, chance in self._combinations(parameters, cost=10))

    def _flat_map(self, chances: Mapping[T, float], follow: Callable[[T], Distribution]) -> Distribution:
        """Return the overall distribution, where `follow` gives the distribution after each first outcome."""

        def weighted() -> Iterator[tuple[Value, float]]:
            for outcome, outcome_chance in chances.items():
                following = follow(outcome)
                self._budget.spend(2 + len(following))
                for value, chance in following.items():
                    yield value, outcome_chance * chance

        return sum_chances(weighted())

    def _combine(
        self, first: Distribution, second: Distribution, combine: Callable[[Value, Value], Value]
    ) -> Distribution:
        """Return the distribution of `combine` applied to two independent values, and charge the budget for it."""
        self._budget.spend(4 + 2 * len(first) * len(second))
        return combine_independent(first, second, combine)

    def _combinations(self, distributions: Sequence[Distribution], cost: int) -> Iterator[tuple[list[Value], float]]:
        """Yield every way to take one value from each distribution, with its chance. Each way uses `cost` steps."""
        self._budget.spend(cost * prod(map(len, distributions)))
        for combination in product(*(distribution.items() for distribution in distributions)):
            yield [value for value, _ in combination], prod(chance for _, chance in combination)
