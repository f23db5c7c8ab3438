"""The syntax tree of a dice expression. Each node prints as notation that parses back to the same node."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar, cast

from engine.text.wording import number

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne,
}  # fmt: skip
ROUNDING_FUNCTIONS = ("floor", "ceil", "round")

Write = Callable[[Any], str]
"""Returns the text for one part of a node: another node, a number or a `Die`."""


@dataclass(frozen=True, slots=True)
class _BaseNode:
    """The base class of every node in a dice expression's syntax tree, other than a plain number."""

    has_dice: bool = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        inside = children(cast("Node", self))
        object.__setattr__(self, "has_dice", any(map(has_dice, inside)))

    def notation(self, write: Write) -> str:
        """Return the node as text, with `write` giving the text of each part directly inside it."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.notation(str)


class Die(StrEnum):
    """A die whose faces are not 1 to some number."""

    FATE = "F"  # −1, 0 or 1
    TENS_AND_UNITS = "66"


@dataclass(frozen=True, slots=True)
class Faces:
    """The faces that a suffix applies to, as a comparison with a number, such as the <3 in 2d6ro<3."""

    symbol: str
    value: "Parameter"

    def __contains__(self, face: int) -> bool:
        return COMPARISONS[self.symbol](face, evaluated(self.value))

    def notation(self, default_symbol: str, write: Write) -> str:
        """Return the comparison as text, without its symbol if a number alone would mean the same."""
        if isinstance(self.value, int) and self.value < 0:
            return f"{self.symbol}{number(self.value)}"
        return write(self.value) if self.symbol == default_symbol else self.symbol + write(self.value)


@dataclass(frozen=True, slots=True)
class Pool(_BaseNode):
    """Some dice of one kind, with the suffixes that reroll, burst, limit, keep and sort them, such as 4d6ro1kh3."""

    count: "int | Bracketed"
    sides: "int | Bracketed | Die"
    reroll: Faces | None = None
    keeps_rerolling: bool = False  # until the die shows another face, rather than once
    burst: str = ""  # ! adds another die, !o adds one that can't burst in turn, and !! adds into the die that burst
    bursts_on: Faces | None = None  # None means the top face
    minimum: "Parameter | None" = None
    maximum: "Parameter | None" = None
    selector: str = ""  # kh, kl, dh or dl
    selected: "Parameter" = 0  # how many dice the selector keeps or drops
    sort: str = ""  # s shows the lowest die first, and sd the highest
    is_simple: bool = field(init=False, repr=False, compare=False)  # each die is thrown once, and counts as it falls
    has_formula_suffix: bool = field(init=False, repr=False, compare=False)  # such as kh(keep)
    is_sized_by_numbers: bool = field(init=False, repr=False, compare=False)  # by formulas, none of which has dice

    def __post_init__(self) -> None:
        has_limits = self.minimum is not None or self.maximum is not None
        is_sized_by_formula = isinstance(self.count, Bracketed) or isinstance(self.sides, Bracketed)
        object.__setattr__(self, "has_dice", True)
        object.__setattr__(self, "is_sized_by_numbers", is_sized_by_formula and not any(map(has_dice, children(self))))
        object.__setattr__(self, "is_simple", not (self.reroll or self.burst or has_limits))
        object.__setattr__(self, "has_formula_suffix", bool(formula_parameters(self)))

    @property
    def is_open_ended(self) -> bool:
        """Whether bursts leave the total with no limit."""
        return self.burst == "!!" or (self.burst == "!" and not self.selector.startswith("k"))

    def notation(self, write: Write) -> str:
        return f"{write(self.count)}d{write(self.sides)}{self.suffixes(write)}"

    def suffixes(self, write: Write) -> str:
        """Return the text that follows the number of sides."""
        text = ""
        if self.reroll:
            text += "rr" if self.keeps_rerolling else "ro"
            text += self.reroll.notation("=", write)
        text += self.burst
        if self.bursts_on:
            text += self.bursts_on.notation("=", write)
        if self.minimum is not None:
            text += f"min{write(self.minimum)}"
        if self.maximum is not None:
            text += f"max{write(self.maximum)}"
        if self.selector:
            text += f"{self.selector}{write(self.selected)}"
        return text + self.sort


@dataclass(frozen=True, slots=True)
class SuccessCount(_BaseNode):
    """The number of a pool's dice that hit, less the number that miss, such as 6d10t7f1."""

    pool: Pool
    hit: Faces
    miss: Faces | None = None
    double: Faces | None = None  # the hits that count twice

    def notation(self, write: Write) -> str:
        text = f"{self.pool.notation(write)}t{self.hit.notation('≥', write)}"
        if self.miss:
            text += f"f{self.miss.notation('≤', write)}"
        if self.double:
            text += f"ds{self.double.notation('≥', write)}"
        return text

    def score(self, face: int) -> int:
        """Return what a die that shows this face adds to the count."""
        score = 0
        if face in self.hit:
            score = 2 if self.double and face in self.double else 1
        if self.miss and face in self.miss:
            score -= 1
        return score


@dataclass(frozen=True, slots=True)
class Count(_BaseNode):
    """The number of kept dice in any expression that pass a comparison, such as count(2d6 + 1d8 ≥ Skill)."""

    inner: "Node"
    symbol: str
    value: "Node"

    def notation(self, write: Write) -> str:
        return f"count({write(self.inner)} {self.symbol} {write(self.value)})"


@dataclass(frozen=True, slots=True)
class Name(_BaseNode):
    """A reference to a number on a sheet, or to a named formula in a game file."""

    name: str
    written: str = field(default="", compare=False)  # its spelling in a formula, which allows no spaces

    def notation(self, write: Write) -> str:
        return self.written or self.name


@dataclass(frozen=True, slots=True)
class Operation(_BaseNode):
    """A binary operator with its two operands."""

    left: "Node"
    symbol: str  # + − × /, a comparison, and, or
    right: "Node"

    def notation(self, write: Write) -> str:
        return f"{write(self.left)} {self.symbol} {write(self.right)}"


@dataclass(frozen=True, slots=True)
class Prefixed(_BaseNode):
    """A minus sign or `not`, with its operand."""

    symbol: str  # − or not
    inner: "Node"

    def notation(self, write: Write) -> str:
        return ("not " if self.symbol == "not" else "−") + write(self.inner)


@dataclass(frozen=True, slots=True)
class Call(_BaseNode):
    """A function with its arguments, such as max(1d8, 1d6)."""

    function: str
    arguments: tuple["Node", ...]

    def notation(self, write: Write) -> str:
        return f"{self.function}({', '.join(map(write, self.arguments))})"


@dataclass(frozen=True, slots=True)
class Bracketed(_BaseNode):
    """An expression in brackets."""

    inner: "Node"

    def notation(self, write: Write) -> str:
        return f"({write(self.inner)})"


@dataclass(frozen=True, slots=True)
class Labelled(_BaseNode):
    """An expression with a label, such as 3d6[fire]."""

    inner: "Node"
    label: str

    def notation(self, write: Write) -> str:
        return f"{write(self.inner)}[{self.label}]"


Node = int | Pool | SuccessCount | Count | Name | Operation | Prefixed | Call | Bracketed | Labelled

Parameter = int | Bracketed
"""The number in a suffix: written out, as in kh3, or a formula, as in kh(keep)."""

PoolOrCount = TypeVar("PoolOrCount", Pool, SuccessCount)


def evaluated(parameter: Parameter) -> int:
    """Return a parameter as a number. Any formula must have been replaced by `replace_parameters` first."""
    assert isinstance(parameter, int)
    return parameter


def _suffixes(node: Pool | SuccessCount) -> dict[str, Faces | Parameter]:
    """Return the fields that hold a parameter, by name."""
    if isinstance(node, SuccessCount):
        names: tuple[str, ...] = ("hit", "miss", "double")
    else:
        names = ("reroll", "bursts_on", "minimum", "maximum", "selected")
    return {name: suffix for name in names if (suffix := getattr(node, name))}


def formula_parameters(node: Pool | SuccessCount) -> list[Bracketed]:
    """Return the parameters that are formulas. A success count's do not include its pool's."""
    parameters = (suffix.value if isinstance(suffix, Faces) else suffix for suffix in _suffixes(node).values())
    return [parameter for parameter in parameters if isinstance(parameter, Bracketed)]


def replace_parameters(node: PoolOrCount, convert: Callable[[Bracketed], Any]) -> PoolOrCount:
    """Return the node with `convert` applied to each of its `formula_parameters`, in order."""
    changes = {}
    for name, suffix in _suffixes(node).items():
        if isinstance(suffix, Bracketed):
            changes[name] = convert(suffix)
        elif isinstance(suffix, Faces) and isinstance(suffix.value, Bracketed):
            changes[name] = Faces(suffix.symbol, convert(suffix.value))
    return replace(node, **changes) if changes else node


def children(node: Node) -> list[Node]:
    """Return the nodes directly inside this one, leaving out plain numbers."""
    parts: tuple[Node | Die, ...]
    match node:
        case int() | Name():
            return []
        case Operation():
            parts = node.left, node.right
        case Call():
            parts = node.arguments
        case Pool():
            parts = node.count, node.sides, *formula_parameters(node)
        case SuccessCount():
            parts = node.pool, *formula_parameters(node)
        case Count():
            parts = node.inner, node.value
        case Prefixed() | Bracketed() | Labelled():
            parts = (node.inner,)
    return [part for part in parts if not isinstance(part, (int, Die))]


def walk(node: Node) -> Iterator[Node]:
    """Yield the node and then every node inside it, from left to right, leaving out plain numbers."""
    yield node
    for child in children(node):
        yield from walk(child)


def names_in(node: Node) -> set[str]:
    """Return every name that the expression uses."""
    return {part.name for part in walk(node) if isinstance(part, Name)}


def has_dice(node: Node) -> bool:
    """Return whether the expression has any dice in it."""
    return not isinstance(node, int) and node.has_dice


def is_comparison(node: Node) -> bool:
    """Return whether the expression as a whole is a comparison, so that it passes or fails."""
    return isinstance(node, Operation) and node.symbol in COMPARISONS
