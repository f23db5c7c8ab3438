"""Checking that the tables which rows name lead to an end."""

from collections.abc import Callable, Iterable

from engine import limits
from engine.errors import Refusal
from engine.text.wording import listed

Links = Callable[[str], tuple[Iterable[str], int]]
"""Takes a table's name. Returns the tables that its rows name, and the most times that one row names any."""


def require_bounded(names: Iterable[str], links: Links) -> None:
    """Refuse if a draw from any of these tables could come back to itself, or lead to too many more draws."""
    most_draws: dict[str, int] = {}

    def visit(name: str, path: tuple[str, ...]) -> int:
        if name in path:
            first, *others = path[path.index(name) :]
            way = f", by way of {listed(others)}" if others else ""
            raise Refusal(f"{first} draws from itself{way}, so it might never end.")
        if len(path) >= limits.NESTED_DRAWS:
            raise _too_many_draws_refusal(path[0])
        if name not in most_draws:
            targets, most_in_a_row = links(name)
            costliest = max((visit(target, (*path, name)) for target in targets), default=0)
            most_draws[name] = 1 + most_in_a_row * costliest
        if most_draws[name] > limits.NESTED_DRAWS:
            raise _too_many_draws_refusal(name)
        return most_draws[name]

    for name in names:
        visit(name, ())


def _too_many_draws_refusal(name: str) -> Refusal:
    return Refusal(f"One row of {name} could lead to over {limits.NESTED_DRAWS} draws, which is the limit.")
