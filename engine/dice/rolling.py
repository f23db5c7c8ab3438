"""Rolling an expression, and keeping how each die fell."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.dice import fractions, meaning
from engine.dice.meaning import SizedPool, Value
from engine.dice.rolls import Dice, Roll, Throw, pass_or_fail
from engine.dice.tree import (
    ROUNDING_FUNCTIONS,
    Bracketed,
    Call,
    Count,
    Die,
    Faces,
    Labelled,
    Name,
    Node,
    Operation,
    Pool,
    Prefixed,
    SuccessCount,
    is_comparison,
    names_in,
    replace_parameters,
)
from engine.errors import Refusal


@dataclass
class RolledDie:
    """One die of a pool."""

    value: int = 0
    runs: list[list[int]] = field(default_factory=list)  # each face that it adds up, after those that were rerolled
    kept: bool = True
    can_burst: bool = True  # false for a die that !o added
    score: int | None = None  # if the dice are counted


class Roller:
    """One of these rolls a whole card, so that the limit on dice is for all of it."""

    def __init__(self, dice: Dice, numbers: Mapping[str, int], most_dice: int = meaning.MOST_DICE) -> None:
        self._dice, self._left = dice, most_dice
        self.numbers = numbers
        self.held: dict[str, Value] = {}  # names that have been rolled, and remember their dice
        self.throws: list[Throw] = []
        self.pools: dict[int, tuple[SizedPool, list[RolledDie]]] = {}  # by the identity of the node
        self.taken: dict[int, bool] = {}  # likewise, which way each `if` went that no die decided

    def value(self, node: Node) -> Value:
        match node:
            case int():
                return Value(node)
            case Name():
                return self.held.get(node.name) or Value(self.numbers[node.name])
            case Bracketed() | Labelled():
                return self.value(node.inner)
            case Prefixed():
                return meaning.apply_prefix(node.symbol, self.value(node.inner))
            case Operation():
                return meaning.apply_operator(self.value(node.left), node.symbol, self.value(node.right))
            case Call(function="if"):
                dice_left, holds = self._left, bool(self.value(node.arguments[0]).total)
                if self._left == dice_left:
                    self.taken[id(node)] = holds
                return self.value(node.arguments[1 if holds else 2])
            case Call() if node.function in ROUNDING_FUNCTIONS:
                operands = fractions.whole_operands(node.arguments[0])
                return fractions.rounded(node, [self.value(operand) for operand in operands])
            case Call():
                return meaning.apply_function(node.function, [self.value(each) for each in node.arguments])
            case Pool():
                kept = tuple(each.value for each in self._pool(node))
                return Value(sum(kept), kept)
            case SuccessCount():
                dice = self._pool(node.pool)
                tally = replace_parameters(node, self._total)
                for each in dice:
                    each.score = tally.score(each.value)
                return Value(sum(each.score or 0 for each in dice))
            case Count():
                of, limit = self.value(node.inner), self.value(node.value)
                for each in self.pools[id(node.inner)][1] if isinstance(node.inner, Pool) else ():
                    each.score = int(each.kept and each.value in Faces(node.symbol, limit.total))
                return meaning.count_matching(of, node.symbol, limit)

    def _total(self, node: Node) -> int:
        return self.value(node).total

    def sized(self, pool: Pool) -> SizedPool:
        count = max(0, self.value(pool.count).total)
        sides = pool.sides if isinstance(pool.sides, Die) else self._total(pool.sides)
        return SizedPool(replace_parameters(pool, self._total), count, sides)

    def _pool(self, pool: Pool) -> list[RolledDie]:
        """Its kept dice."""
        sized, thrown, dice = self.sized(pool), list[int](), list[RolledDie]()
        for _ in range(sized.count):
            runs = [self._run(sized, thrown)]
            while sized.bursts(runs[-1][-1]):
                runs.append(self._run(sized, thrown))
                if pool.burst == "!o":
                    break
            for each in [runs] if pool.burst == "!!" else ([run] for run in runs):
                dice.append(RolledDie(sized.clamp(sum(run[-1] for run in each)), each))
            if pool.burst == "!o" and len(runs) > 1:
                dice[-1].can_burst = False
        if pool.selector:
            worst_first = sorted(dice, key=lambda each: each.value, reverse=not sized.keeps_highest)
            for dropped in worst_first[: len(dice) - sized.kept_count(len(dice))]:
                dropped.kept = False
        if thrown:
            self.throws.append(
                Throw(sides=6 if sized.sides is Die.TENS_AND_UNITS else len(sized.faces), faces=tuple(thrown))
            )
        self.pools[id(pool)] = sized, dice
        return [each for each in dice if each.kept]

    def _run(self, sized: SizedPool, thrown: list[int]) -> list[int]:
        run = [self._face(sized, thrown)]
        while sized.rerolls(run[-1]) and (len(run) == 1 or sized.pool.keeps_rerolling):
            run.append(self._face(sized, thrown))
        return run

    def _face(self, sized: SizedPool, thrown: list[int]) -> int:
        self._left -= 1
        if self._left < 0:
            raise Refusal(meaning.TOO_MANY_DICE)
        if sized.sides is Die.TENS_AND_UNITS:
            thrown += self._dice(6), self._dice(6)
            return 10 * thrown[-2] + thrown[-1]
        thrown.append(self._dice(len(sized.faces)))
        return sized.faces[thrown[-1] - 1]

    def roll(self, expression: Node) -> Roll:
        """A comparison is a pass or a fail, and its total is what was compared."""
        self.throws, outcome = [], None
        if isinstance(expression, Operation) and is_comparison(expression):
            value = self.value(expression.left)
            outcome = pass_or_fail(
                bool(meaning.apply_operator(value, expression.symbol, self.value(expression.right)).total)
            )
        else:
            value = self.value(expression)
        terms = {name: self.numbers[name] for name in sorted(names_in(expression))}
        return Roll(what=str(expression), throws=tuple(self.throws), terms=terms, total=value.total, outcome=outcome)
