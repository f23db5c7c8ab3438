"""A dice expression. Each node prints as notation that reads back as that node."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from engine.text.wording import number

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq, "≠": operator.ne,
}  # fmt: skip


class Die(StrEnum):
    FATE = "F"  # −1, 0 or 1
    TENS_AND_UNITS = "66"


@dataclass(frozen=True)
class Faces:
    """Which faces something applies to."""

    symbol: str
    value: int

    def __contains__(self, face: int) -> bool:
        return COMPARISONS[self.symbol](face, self.value)

    def written(self, bare: str) -> str:
        """`bare` is what a number alone would mean there."""
        return f"{'' if self.symbol == bare and self.value >= 0 else self.symbol}{number(self.value)}"


@dataclass(frozen=True)
class Pool:
    count: "int | Bracketed"
    sides: "int | Bracketed | Die"
    reroll: Faces | None = None
    keeps_rerolling: bool = False
    burst: str = ""  # ! adds a die of its own, and !! adds into the die that burst
    bursts_on: Faces | None = None  # the top face, if not said
    least: int | None = None
    most: int | None = None
    selector: str = ""  # kh, kl, dh or dl
    selected: int = 0

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        text += f"{'rr' if self.keeps_rerolling else 'ro'}{self.reroll.written('=')}" if self.reroll else ""
        text += self.burst + (self.bursts_on.written("=") if self.bursts_on else "")
        text += "".join(
            f"{name}{limit}" for name, limit in (("min", self.least), ("max", self.most)) if limit is not None
        )
        return text + (f"{self.selector}{self.selected}" if self.selector else "")


@dataclass(frozen=True)
class Tally:
    """A pool's dice that hit, less those that miss."""

    pool: Pool
    hit: Faces
    miss: Faces | None = None

    def __str__(self) -> str:
        return f"{self.pool}t{self.hit.written('≥')}" + (f"f{self.miss.written('≤')}" if self.miss else "")

    def score(self, face: int) -> int:
        return (face in self.hit) - (self.miss is not None and face in self.miss)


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


Node = int | Pool | Tally | Count | Name | Operation | Prefixed | Call | Bracketed | Labelled


def children(node: Node) -> list[Node]:
    """Less plain numbers."""
    parts: tuple[Node | Die, ...] = ()
    match node:
        case Operation():
            parts = node.left, node.right
        case Call():
            parts = node.arguments
        case Pool():
            parts = node.count, node.sides
        case Tally():
            parts = (node.pool,)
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
