"""A game file's `text` and `show`: words for a card, with formulas in curly brackets."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.dice.tree import Node, names_in
from engine.games.custom.formulas import Formulas
from engine.text.wording import clipped

_IN_BRACES = re.compile(r"(\{[^{}]*\})")
_AFTER_A_CLAUSE = re.compile(r"(?<=[.!?;·] )")
_LONGEST = 1500

_Part = str | Node


@dataclass(frozen=True)
class CardText:
    """A text, cut into clauses at each full stop, semicolon and middle dot, so that a secret one can be left out."""

    clauses: tuple[tuple[_Part, ...], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.clauses)

    @cached_property
    def has_formulas(self) -> bool:
        return any(not isinstance(part, str) for clause in self.clauses for part in clause)

    @cached_property
    def uses(self) -> frozenset[str]:
        """Every name in its formulas."""
        return frozenset(name for clause in self.clauses for name in _names_in(clause))

    @property
    def braces_as_written(self) -> list[str]:
        """Whatever it has in curly brackets that is no formula."""
        return _IN_BRACES.findall("".join(part for clause in self.clauses for part in clause if isinstance(part, str)))

    def write(self, value_of: Callable[[Node], str], secret: Collection[str] = ()) -> str:
        """Return the text with its formulas' values, and without any clause that uses a `secret` name."""
        shown = [clause for clause in self.clauses if _names_in(clause).isdisjoint(secret)] if secret else self.clauses
        text = "".join(part if isinstance(part, str) else value_of(part) for clause in shown for part in clause)
        return clipped(text if len(shown) == len(self.clauses) else text.rstrip(" ;·"), _LONGEST)


def _names_in(clause: tuple[_Part, ...]) -> set[str]:
    return {name for part in clause if not isinstance(part, str) for name in names_in(part)}


def read_card_text(typed: str, formulas: Formulas, usable: Collection[str], lines: Mapping[str, str]) -> CardText:
    """Parse a text. Curly brackets that hold anything but a formula with no dice stay as they are written."""
    clauses: list[list[_Part]] = [[]]
    for index, piece in enumerate(_IN_BRACES.split(typed)):
        formula = formulas.read_in_text(piece[1:-1], usable, lines) if index % 2 else None
        if formula is not None:
            clauses[-1].append(formula)
        elif piece:
            first, *others = _AFTER_A_CLAUSE.split(piece)
            clauses[-1].append(first)
            clauses += [[words] for words in others]
    return CardText(tuple(tuple(clause) for clause in clauses if clause))
