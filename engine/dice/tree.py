"""A dice expression. Each node prints as notation that reads back as that node."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypeVar

from engine.text.wording import number

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne,
}  # fmt: skip
ROUNDING_FUNCTIONS = ("floor", "ceil", "round")


class Die(StrEnum):
    FATE = "F"  # −1, 0 or 1
    TENS_AND_UNITS = "66"


@dataclass(frozen=True)
class Faces:
    """Which faces something applies to."""

    symbol: str
    value: "Parameter"

    def __contains__(self, face: int) -> bool:
        return COMPARISONS[self.symbol](face, evaluated(self.value))

    def notation(self, bare: str) -> str:
        """`bare` is what a number alone would mean there."""
        if isinstance(self.value, int) and self.value < 0:
            return f"{self.symbol}{number(self.value)}"
        return str(self.value) if self.symbol == bare else f"{self.symbol}{self.value}"


@dataclass(frozen=True)
class Pool:
    count: "int | Bracketed"
    sides: "int | Bracketed | Die"
    reroll: Faces | None = None
    keeps_rerolling: bool = False
    burst: str = ""  # ! adds another die, !o adds one that can't burst in turn, and !! adds into the die that burst
    bursts_on: Faces | None = None  # the top face, if not said
    minimum: "Parameter | None" = None
    maximum: "Parameter | None" = None
    selector: str = ""  # kh, kl, dh or dl
    selected: "Parameter" = 0
    sort: str = ""  # s shows the lowest die first, and sd the highest

    @property
    def is_open_ended(self) -> bool:
        """Whether bursts leave the total with no limit."""
        return self.burst == "!!" or (self.burst == "!" and not self.selector.startswith("k"))

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        text += f"{'rr' if self.keeps_rerolling else 'ro'}{self.reroll.notation('=')}" if self.reroll else ""
        text += self.burst + (self.bursts_on.notation("=") if self.bursts_on else "")
        text += "".join(
            f"{name}{limit}" for name, limit in (("min", self.minimum), ("max", self.maximum)) if limit is not None
        )
        return text + (f"{self.selector}{self.selected}" if self.selector else "") + self.sort


@dataclass(frozen=True)
class SuccessCount:
    """A pool's dice that hit, less those that miss."""

    pool: Pool
    hit: Faces
    miss: Faces | None = None
    double: Faces | None = None  # the hits that count twice

    def __str__(self) -> str:
        text = f"{self.pool}t{self.hit.notation('≥')}"
        if self.miss:
            text += f"f{self.miss.notation('≤')}"
        if self.double:
            text += f"ds{self.double.notation('≥')}"
        return text

    def score(self, face: int) -> int:
        """Return what a die that shows this face adds to the count."""
        score = 0
        if face in self.hit:
            score = 2 if self.double and face in self.double else 1
        if self.miss and face in self.miss:
            score -= 1
        return score


@dataclass(frozen=True)
class Count:
    """How many of the kept dice in `inner` compare so with a number that is worked out."""

    inner: "Node"
    symbol: str
    value: "Node"

    def __str__(self) -> str:
        return f"count({self.inner} {self.symbol} {self.value})"


@dataclass(frozen=True)
class Name:
    name: str
    written: str = field(default="", compare=False)  # in a formula, which allows no spaces

    def __str__(self) -> str:
        return self.written or self.name


@dataclass(frozen=True)
class Operation:
    left: "Node"
    symbol: str  # + − × /, a comparison, and, or
    right: "Node"

    def __str__(self) -> str:
        return f"{self.left} {self.symbol} {self.right}"


@dataclass(frozen=True)
class Prefixed:
    symbol: str  # − or not
    inner: "Node"

    def __str__(self) -> str:
        return f"not {self.inner}" if self.symbol == "not" else f"−{self.inner}"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Node", ...]

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(str, self.arguments))})"


@dataclass(frozen=True)
class Bracketed:
    inner: "Node"

    def __str__(self) -> str:
        return f"({self.inner})"


@dataclass(frozen=True)
class Labelled:
    inner: "Node"
    label: str

    def __str__(self) -> str:
        return f"{self.inner}[{self.label}]"


Node = int | Pool | SuccessCount | Count | Name | Operation | Prefixed | Call | Bracketed | Labelled

Parameter = int | Bracketed
"""The number in a suffix: written out, as in kh3, or a formula, as in kh(keep)."""

PoolOrCount = TypeVar("PoolOrCount", Pool, SuccessCount)


def evaluated(parameter: Parameter) -> int:
    """Return a parameter as a number. Any formula must have been replaced by `replace_parameters` first."""
    assert isinstance(parameter, int)
    return parameter


def _suffixes(node: Pool | SuccessCount) -> dict[str, Faces | Parameter | None]:
    """Return the fields that can hold a parameter, by name."""
    if isinstance(node, SuccessCount):
        return {"hit": node.hit, "miss": node.miss, "double": node.double}
    return {
        "reroll": node.reroll,
        "bursts_on": node.bursts_on,
        "minimum": node.minimum,
        "maximum": node.maximum,
        "selected": node.selected,
    }


def formula_parameters(node: Pool | SuccessCount) -> list[Bracketed]:
    """Return the parameters that are formulas. A tally's do not include those of its pool."""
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
    """Less plain numbers."""
    parts: tuple[Node | Die, ...] = ()
    match node:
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
    return [each for each in parts if not isinstance(each, int | Die)]


def walk(node: Node) -> Iterator[Node]:
    """It and all within it but plain numbers, in the order that they are written."""
    yield node
    for child in children(node):
        yield from walk(child)


def names_in(node: Node) -> set[str]:
    return {each.name for each in walk(node) if isinstance(each, Name)}


def has_dice(node: Node) -> bool:
    return isinstance(node, Pool) or any(map(has_dice, children(node)))


def is_comparison(node: Node) -> bool:
    return isinstance(node, Operation) and node.symbol in COMPARISONS
