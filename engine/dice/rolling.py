"""Rolling an expression, and recording how each die fell."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.dice import fractions, operations
from engine.dice.operations import SizedPool, Value, apply_operator, plain
from engine.dice.rolls import Dice, Roll, Throw, pass_or_fail
from engine.dice.tree import (
    ROUNDING_FUNCTIONS,
    Bracketed,
    Call,
    Count,
    Faces,
    Labelled,
    Name,
    Node,
    Operation,
    Parameter,
    Pool,
    Prefixed,
    SuccessCount,
    is_comparison,
    names_in,
    replace_parameters,
)
from engine.errors import Refusal


@dataclass(slots=True)
class RolledDie:
    """One die of a pool, after it has been rolled."""

    value: int = 0
    # One list for each throw that adds to the die, which is more than one only with !!.
    # A list has the faces that were rerolled, and then the face that stood.
    throws: list[list[int]] = field(default_factory=list)
    kept: bool = True
    can_burst: bool = True  # false for a die that !o added
    score: int | None = None  # what it adds to a count of successes, if there is one


class Roller:
    """Rolls expressions. Use one for a whole card, so that the limit on dice applies to all of its rolls together."""

    def __init__(self, dice: Dice, numbers: Mapping[str, int], most_dice: int = operations.MOST_DICE) -> None:
        self._dice = dice
        self._dice_left = most_dice
        self.numbers = numbers
        self.held: dict[str, Value] = {}  # named formulas that have been rolled, with their dice
        self.throws: list[Throw] = []
        self.pools: dict[int, tuple[SizedPool, list[RolledDie]]] = {}  # how each pool fell, by the id of its node
        self.taken: dict[int, bool] = {}  # the result of each `if` condition that rolled no dice, by the id of its node

    def roll(self, expression: Node) -> Roll:
        """Roll an expression and return its record. A comparison passes or fails, and its total is its left side."""
        self.throws = []
        outcome = None
        if isinstance(expression, Operation) and is_comparison(expression):
            value = self.value(expression.left)
            result = apply_operator(value, expression.symbol, self.value(expression.right))
            outcome = pass_or_fail(bool(result.total))
        else:
            value = self.value(expression)
        terms = {name: self.numbers[name] for name in sorted(names_in(expression))}
        return Roll(what=str(expression), throws=tuple(self.throws), terms=terms, total=value.total, outcome=outcome)

    def value(self, node: Node) -> Value:
        """Evaluate a node, rolling any dice in it."""
        # The commonest kinds come first. `isinstance` would take longer, and `match` twice as long.
        if type(node) is Name:
            return self.held.get(node.name) or plain(self.numbers[node.name])
        if type(node) is Operation:
            return apply_operator(self.value(node.left), node.symbol, self.value(node.right))
        if type(node) is int:
            return plain(node)
        if type(node) is Call:
            return self._call(node)
        if type(node) is Count:
            return self._count(node)
        if type(node) is Pool:
            kept = tuple([die.value for die in self._roll_pool(node)])
            return Value(sum(kept), kept)
        if isinstance(node, (Bracketed, Labelled)):
            return self.value(node.inner)
        if isinstance(node, Prefixed):
            return operations.apply_prefix(node.symbol, self.value(node.inner))
        assert isinstance(node, SuccessCount)
        return self._count_successes(node)

    def sized(self, pool: Pool) -> SizedPool:
        """Evaluate a pool's count, sides and parameters, without rolling the pool itself."""
        count = max(0, self._total(pool.count))
        sides = self._total(pool.sides) if isinstance(pool.sides, Bracketed) else pool.sides
        return SizedPool(replace_parameters(pool, self._total) if pool.has_formula_suffix else pool, count, sides)

    def _total(self, parameter: Parameter) -> int:
        """Return a pool's parameter as a number, evaluating it if it is a formula."""
        return parameter if isinstance(parameter, int) else self.value(parameter.inner).total

    def _call(self, call: Call) -> Value:
        """Evaluate a function call, such as if, max or floor."""
        if call.function == "if":
            condition, if_true, if_false = call.arguments
            dice_left_before = self._dice_left
            is_true = bool(self.value(condition).total)
            if self._dice_left == dice_left_before:
                self.taken[id(call)] = is_true
            return self.value(if_true if is_true else if_false)
        if call.function in ROUNDING_FUNCTIONS:
            operands = fractions.whole_operands(call.arguments[0])
            return fractions.rounded(call, [self.value(operand) for operand in operands])
        return operations.apply_function(call.function, [self.value(argument) for argument in call.arguments])

    def _count_successes(self, node: SuccessCount) -> Value:
        """Roll a pool, and return its hits less its misses."""
        dice = self._roll_pool(node.pool)
        counting = replace_parameters(node, self._total)
        for die in dice:
            die.score = counting.score(die.value)
        return Value(sum(die.score or 0 for die in dice))

    def _count(self, node: Count) -> Value:
        """Evaluate count(…), and return how many of its dice pass the comparison."""
        value = self.value(node.inner)
        threshold = self.value(node.value)
        if type(node.inner) is Pool:
            _, dice = self.pools[id(node.inner)]
            for die in dice:
                die.score = int(die.kept and die.value in Faces(node.symbol, threshold.total))
        return operations.count_matching(value, node.symbol, threshold)

    def _roll_pool(self, pool: Pool) -> list[RolledDie]:
        """Roll a pool, record it, and return the dice that it keeps."""
        sized = self.sized(pool)
        raw_faces: list[int] = []
        dice = self._roll_dice(pool, sized, raw_faces)
        if raw_faces:
            sides = 6 if sized.numbers_per_throw == 2 else len(sized.faces)
            self.throws.append(Throw(sides=sides, faces=tuple(raw_faces)))
        self.pools[id(pool)] = sized, dice
        if not (pool.selector and dice):
            return dice
        worst_first = sorted(dice, key=lambda die: die.value, reverse=not sized.keeps_highest)
        for die in worst_first[: len(dice) - sized.kept_count(len(dice))]:
            die.kept = False
        return [die for die in dice if die.kept]

    def _roll_dice(self, pool: Pool, sized: SizedPool, raw_faces: list[int]) -> list[RolledDie]:
        """Roll each of a pool's dice, and return them with those that their bursts add."""
        dice: list[RolledDie] = []
        for _ in range(sized.count):
            dice += self._roll_with_bursts(sized, raw_faces)
        return dice

    def _roll_with_bursts(self, sized: SizedPool, raw_faces: list[int]) -> list[RolledDie]:
        """Roll one die, and return it with any dice that its bursts add."""
        if sized.pool.is_simple:
            face = self._throw(sized, raw_faces)
            return [RolledDie(face, [[face]])]
        faces = self._throw_with_rerolls(sized, raw_faces)
        dice = [RolledDie(sized.clamp(faces[-1]), [faces])]
        while dice[-1].can_burst and sized.bursts(faces[-1]):
            faces = self._throw_with_rerolls(sized, raw_faces)
            dice.append(RolledDie(sized.clamp(faces[-1]), [faces], can_burst=sized.pool.burst != "!o"))
        if sized.pool.burst == "!!":
            throws = [die.throws[0] for die in dice]
            return [RolledDie(sized.clamp(sum(faces[-1] for faces in throws)), throws)]
        return dice

    def _throw_with_rerolls(self, sized: SizedPool, raw_faces: list[int]) -> list[int]:
        """Throw one die until it stands, and return every face that it showed."""
        faces = [self._throw(sized, raw_faces)]
        while sized.rerolls(faces[-1]) and (len(faces) == 1 or sized.pool.keeps_rerolling):
            faces.append(self._throw(sized, raw_faces))
        return faces

    def _throw(self, sized: SizedPool, raw_faces: list[int]) -> int:
        """Throw one die and return its face. Add to `raw_faces` the random numbers that gave it."""
        self._dice_left -= 1
        if self._dice_left < 0:
            raise Refusal(operations.TOO_MANY_DICE)
        if sized.numbers_per_throw == 2:
            tens, units = self._dice(6), self._dice(6)
            raw_faces += tens, units
            return 10 * tens + units
        side = self._dice(len(sized.faces))
        raw_faces.append(side)
        return sized.faces[side - 1]
