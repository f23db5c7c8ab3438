"""Exact arithmetic, for literal fractions and for the arguments of floor, ceil and round.

Everywhere else each division rounds down, so that every value in a roll is a whole number.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from engine.dice.notation import bounded
from engine.dice.operations import DIVIDES_BY_ZERO, MAX_TOTAL, TOTAL_TOO_LARGE, Value
from engine.dice.tree import ROUNDING_FUNCTIONS, Bracketed, Call, Labelled, Node, Operation, Prefixed, children, walk
from engine.errors import Refusal

Factor = tuple[str, Node]
"""A part of a product, with the × or / before it. The first part has ×."""

_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": operator.truediv,
}
_ROUNDING: dict[str, Callable[[Fraction], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
}


class DecimalLiteral(Bracketed):
    """A decimal such as 1.5, held as (3 / 2) until the product around it is built."""


def decimal_literal(digits: str) -> DecimalLiteral:
    """Parse a decimal. Refuse one such as 1.000, where the point may separate thousands."""
    whole, _, decimals = digits.partition(".")
    if int(whole or 0) and len(decimals) == 3 and decimals.endswith("0"):
        raise Refusal(f"{digits} could be a decimal or thousands. Write {float(digits):g} or {whole}{decimals}.")
    value = Fraction(int(whole + decimals), 10 ** len(decimals))
    return DecimalLiteral(Operation(bounded(value.numerator), "/", bounded(value.denominator)))


def require_no_decimals(node: Node) -> None:
    """Refuse a parsed expression that still has a decimal, which is one that was not part of a product."""
    if any(isinstance(part, DecimalLiteral) for part in walk(node)):
        raise Refusal("A decimal can only multiply or divide, as in 6d6*1.5. Use a whole number anywhere else.")


def build_product(factors: Sequence[Factor]) -> Node:
    """Return the tree that multiplies and divides the factors from left to right."""
    product = factors[0][1]
    for symbol, factor in factors[1:]:
        product = Operation(product, symbol, factor)
    return product


def divide_last(factors: Sequence[Factor]) -> Sequence[Factor]:
    """Rewrite a product that has a literal fraction so that it rounds only once: 6d6 × 1.5 becomes 6d6 × 3 / 2.

    Any other product is returned as it is.
    """
    fractions = [_literal_fraction(factor) for _, factor in factors]
    if all(fraction is None for fraction in fractions) and not _starts_with_fraction(factors):
        return factors
    multipliers: list[Node] = []
    divisors: list[Node] = []
    numerators: list[Node] = []
    denominators: list[Node] = []
    for (symbol, factor), fraction in zip(factors, fractions, strict=True):
        if fraction is None:
            (multipliers if symbol == "×" else divisors).append(factor)
            continue
        if symbol == "/":
            fraction = _calculate(Fraction(1), "/", fraction)
        numerator = bounded(abs(fraction.numerator))
        numerators.append(Prefixed("−", numerator) if fraction < 0 else numerator)
        denominator = bounded(fraction.denominator)
        labels = [part.label for part in walk(factor) if isinstance(part, Labelled)]
        denominators.append(Labelled(denominator, ", ".join(labels)) if labels else denominator)
    multipliers += [numerator for numerator in numerators if numerator != 1]
    divisors += [denominator for denominator in denominators if denominator != 1]
    return [("×", factor) for factor in multipliers or [1]] + [("/", divisor) for divisor in divisors]


def _starts_with_fraction(factors: Sequence[Factor]) -> bool:
    """Return whether a product starts with a fraction that has no brackets and is then multiplied, as in 1/2*2d6."""
    value = Fraction(1)
    for position, (symbol, factor) in enumerate(factors):
        constant = _constant_value(factor)
        if not constant:
            return False
        value = _ARITHMETIC[symbol](value, constant)
        if value.denominator != 1:
            return any(later_symbol == "×" for later_symbol, _ in factors[position + 1 :])
    return False


def _literal_fraction(node: Node) -> Fraction | None:
    """Return the exact value of a node that has only numbers, among them a decimal or a division with a remainder."""
    value = None if isinstance(node, int) else _constant_value(node)
    if value is None:
        return None
    for part in walk(node):
        if isinstance(part, DecimalLiteral) or (_constant_value(part) or 0).denominator != 1:
            return value
    return None


def _constant_value(node: Node) -> Fraction | None:
    """Return the exact value of arithmetic on plain numbers. Return None for anything else, or a division by zero."""
    match node:
        case int():
            return Fraction(node)
        case Bracketed() | Labelled():
            return _constant_value(node.inner)
        case Prefixed(symbol="−"):
            value = _constant_value(node.inner)
            return None if value is None else -value
        case Operation() if node.symbol in _ARITHMETIC:
            left, right = _constant_value(node.left), _constant_value(node.right)
            if left is not None and right is not None and (right or node.symbol != "/"):
                return _ARITHMETIC[node.symbol](left, right)
    return None


def _arithmetic_parts(node: Node) -> tuple[Node, ...]:
    """Return the parts of a sum, a product, a sign or a bracket. Any other node has none."""
    match node:
        case Operation() if node.symbol in _ARITHMETIC:
            return node.left, node.right
        case Bracketed() | Labelled() | Prefixed(symbol="−"):
            return (node.inner,)
    return ()


def _may_be_fractional(node: Node) -> bool:
    """Return whether the node's own arithmetic has a division."""
    if isinstance(node, Operation) and node.symbol == "/":
        return True
    return any(map(_may_be_fractional, _arithmetic_parts(node)))


def whole_operands(node: Node) -> list[Node]:
    """Return the largest parts of a rounding function's argument that are whole numbers, from left to right."""
    if not _may_be_fractional(node):
        return [node]
    return [operand for part in _arithmetic_parts(node) for operand in whole_operands(part)]


def require_direct_division(call: Call) -> None:
    """Refuse ceil(max(1d6/2, 1)), where the division would be rounded down before ceil saw it."""

    def hides_division(node: Node) -> bool:
        if isinstance(node, Call) and node.function in ROUNDING_FUNCTIONS:
            return False
        return _may_be_fractional(node) or any(map(hides_division, children(node)))

    if any(map(hides_division, whole_operands(call.arguments[0]))):
        raise Refusal(f"Put {call.function} right around the division, as in max({call.function}(1d6/2), 2).")


def rounded(call: Call, operands: Sequence[Value]) -> Value:
    """Return the value of floor, ceil or round, given the value of each of its `whole_operands`."""
    exact = _exact_value(call.arguments[0], iter(operands))
    dice = tuple(die for operand in operands for die in operand.dice)
    return Value(_ROUNDING[call.function](exact), dice)


def _exact_value(node: Node, operands: Iterator[Value]) -> Fraction:
    """Evaluate arithmetic with no rounding, taking the value of each whole part from `operands` in order."""
    if not _may_be_fractional(node):
        return Fraction(next(operands).total)
    values = [_exact_value(part, operands) for part in _arithmetic_parts(node)]
    if isinstance(node, Operation):
        return _calculate(values[0], node.symbol, values[1])
    return -values[0] if isinstance(node, Prefixed) else values[0]


def _calculate(left: Fraction, symbol: str, right: Fraction) -> Fraction:
    """Apply an arithmetic operator to two fractions, and refuse a division by zero or too large a result."""
    if symbol == "/" and not right:
        raise Refusal(DIVIDES_BY_ZERO)
    result = _ARITHMETIC[symbol](left, right)
    if abs(result) > MAX_TOTAL:
        raise Refusal(TOTAL_TOO_LARGE)
    return result
