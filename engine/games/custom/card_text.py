"""A game file's `text` and `show`: words for a card, with formulas in curly brackets."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.dice.tree import Name, Node, names_in
from engine.games.custom.formulas import Formulas
from engine.games.custom.sharing import shared
from engine.text.wording import clipped

_IN_BRACES = re.compile(r"(\{[^{}]*\})")
_AFTER_A_CLAUSE = re.compile(r"(?<=[.!?;·] )")
_CONDITION, _SIGNED = "when ", "+"
_LONGEST = 1500


@dataclass(frozen=True)
class Placeholder:
    """A formula in curly brackets: a value to show, with or without its sign, or a condition for its clause."""

    formula: Node
    is_signed: bool
    is_condition: bool


_Part = str | Placeholder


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

    def write(self, value_of: Callable[[Placeholder], str | None], secret: Collection[str] = ()) -> str:
        """Return the text with its values, leaving out each clause that uses a `secret` name or has a value of None."""
        shown = []
        for clause in self.clauses:
            if secret and not _names_in(clause).isdisjoint(secret):
                continue
            if (written := _write_clause(clause, value_of)) is not None:
                shown.append(written)
        text = "".join(shown)
        return clipped(text if len(shown) == len(self.clauses) else text.rstrip(" ;·"), _LONGEST)


def _write_clause(clause: tuple[_Part, ...], value_of: Callable[[Placeholder], str | None]) -> str | None:
    """Return a clause with its values, or None if any of them is None."""
    text = ""
    for part in clause:
        piece = part if isinstance(part, str) else value_of(part)
        if piece is None:
            return None
        text += piece
    return text


def _names_in(clause: tuple[_Part, ...]) -> set[str]:
    """Return every name that the formulas in one clause of a card's text use."""
    return {name for part in clause if not isinstance(part, str) for name in names_in(part.formula)}


def with_lines(text: CardText, names: Sequence[str]) -> CardText:
    """Return a text with a clause for each of these lines of a roll, such as "Omen 3". One alone is "Rolled 3"."""
    clauses = list(text.clauses)
    for name in names:
        if clauses:
            clauses[-1] += (" · ",)
        label = name[:1].upper() + name[1:] if text or len(names) > 1 else "Rolled"
        clauses.append((f"{label} ", Placeholder(Name(name), is_signed=False, is_condition=False)))
    return CardText(tuple(clauses)) if names else text


def read_card_text(typed: str, formulas: Formulas, usable: Collection[str], lines: Mapping[str, str]) -> CardText:
    """Parse a text. Curly brackets that hold anything but a formula with no dice stay as they are written."""
    clauses: list[list[_Part]] = [[]]
    for index, piece in enumerate(_IN_BRACES.split(typed)):
        placeholder = _read_placeholder(piece[1:-1], formulas, usable, lines) if index % 2 else None
        if placeholder:
            clauses[-1].append(placeholder)
        elif piece:
            first, *others = _AFTER_A_CLAUSE.split(piece)
            clauses[-1].append(first)
            clauses += [[words] for words in others]
    return shared(CardText(tuple(tuple(clause) for clause in clauses if clause)))


def _read_placeholder(
    typed: str, formulas: Formulas, usable: Collection[str], lines: Mapping[str, str]
) -> Placeholder | None:
    """Parse what a card's text has in curly brackets, or return None if it is no usable formula."""
    prefix = next((prefix for prefix in (_CONDITION, _SIGNED) if typed.startswith(prefix)), "")
    formula = formulas.read_in_text(typed.removeprefix(prefix), usable, lines)
    return None if formula is None else Placeholder(formula, prefix == _SIGNED, prefix == _CONDITION)
