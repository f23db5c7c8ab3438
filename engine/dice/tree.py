"""A dice expression. Each node prints as the notation that it was read as."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    explodes: bool = False
    selector: str = ""  # kh, kl, dh or dl
    selected: int = 0

    def __str__(self) -> str:
        selection = f"{self.selector}{self.selected}" if self.selector else ""
        return f"{self.count}d{self.sides}{'!' if self.explodes else ''}{selection}"


@dataclass(frozen=True)
class Operation:
    left: "Node"
    operator: str  # + − × or /
    right: "Node"

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"


@dataclass(frozen=True)
class Negated:
    inner: "Node"

    def __str__(self) -> str:
        return f"−{self.inner}"


@dataclass(frozen=True)
class Bracketed:
    inner: "Node"

    def __str__(self) -> str:
        return f"({self.inner})"


Node = int | Pool | Operation | Negated | Bracketed
