"""A random table's rows, and the dice and other tables that a row names in curly brackets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engine import limits
from engine.dice.amounts import read_amount
from engine.dice.notation import contains_dice
from engine.dice.tree import Node
from engine.errors import Refusal, explain
from engine.frozen import FrozenModel
from engine.text.names import key
from engine.text.parsing import one_line, read_name
from engine.text.wording import quoted

_BRACKETS = re.compile(r"(\{\{|\}\}|\{[^{}]*\}|[{}])")
_WORD = re.compile(r"[^\W\d]{3}")


class Reference(NamedTuple):
    """The name of another random table to draw from, written in curly brackets in a row."""

    name: str


class Formula(NamedTuple):
    """Dice to roll, written in curly brackets in a random table's row."""

    node: Node


class Rows(FrozenModel):
    """The rows of a table, or the cards of a deck. With no `roll`, they are equally likely."""

    texts: tuple[str, ...]
    roll: str = ""
    highs: tuple[int, ...] = ()  # for each row, the highest total that picks it. They rise

    def references(self) -> tuple[tuple[str, ...], int]:
        """Return the tables that the rows name, and the most times that any one row names one."""
        names: dict[str, str] = {}
        most_in_a_row = 0
        for text in self.texts:
            in_row = [part.name for part in parts_of(text) if isinstance(part, Reference)]
            names |= {key(name): name for name in in_row}
            most_in_a_row = max(most_in_a_row, len(in_row))
        return tuple(names.values()), most_in_a_row

    def checked(self) -> "Rows":
        """Return these rows, unless they pass a limit on a whole table."""
        if not self.texts:
            raise Refusal("I found no rows. Put one on each line.")
        require_room(len(self.texts))
        if sum(map(len, self.texts)) > limits.RANDOM_TABLE_TEXT:
            raise Refusal(f"A random table can have at most {limits.RANDOM_TABLE_TEXT:,} characters in all.")
        if len(self.references()[0]) > limits.RANDOM_TABLES:
            raise Refusal(f"A random table can name at most {limits.RANDOM_TABLES} others.")
        return self


class FixedTable(NamedTuple):
    """A random table that comes with a game, or with the bot."""

    name: str
    rows: Rows
    is_deck: bool
    players_may_draw: bool
    references: tuple[str, ...] = ()
    most_references: int = 0  # in one row


def require_room(row_count: int) -> None:
    """Refuse more rows than one table can have."""
    if row_count > limits.RANDOM_ROWS:
        raise Refusal(f"A random table can have at most {limits.RANDOM_ROWS:,} rows, and that has {row_count:,}.")


def read_row(typed: str) -> str:
    """Clean one row's text. Refuses one that is empty or too long, or whose curly brackets can't be read."""
    text = one_line(typed)
    if not text:
        raise Refusal("It has no text.")
    if len(text) > limits.RANDOM_ROW_LENGTH:
        raise Refusal(f"A row can have at most {limits.RANDOM_ROW_LENGTH:,} characters, and that has {len(text):,}.")
    if sum(not isinstance(part, str) for part in parts_of(text)) > limits.BRACKETS_IN_A_ROW:
        raise Refusal(f"A row can have at most {limits.BRACKETS_IN_A_ROW} pairs of curly brackets.")
    return text


def read_table_name(typed: str) -> str:
    """Clean a new table's name. Refuses one that a row could not name."""
    name = read_name(typed, "A random table's name", limits.SKILL_NAME_LENGTH)
    if _BRACKETS.search(name) or _is_dice(name):
        raise Refusal("A random table's name can't be dice, or have curly brackets. Give it another.")
    return name


def parts_of(text: str) -> Iterator[str | Formula | Reference]:
    """Yield a row's plain text, its dice and its references, in order. A doubled bracket is a plain one."""
    for piece in _BRACKETS.split(text):
        if piece in ("{", "}"):
            raise Refusal(f"It has a {piece} with no partner. For a plain bracket, write {piece * 2}.")
        if piece in ("{{", "}}"):
            yield piece[0]
        elif piece.startswith("{"):
            yield _read_brackets(piece[1:-1].strip())
        elif piece:
            yield piece


def _is_dice(text: str) -> bool:
    """Return whether this is meant as dice. `d20 Trinkets` is a name."""
    return contains_dice(text) and not _WORD.search(re.sub(r"(?i)\b(?:max|min|adv|dis)\b", "", text))


@lru_cache(maxsize=512)
def _read_brackets(inside: str) -> Formula | Reference:
    """Parse the text in a row's curly brackets as dice, or else as another random table's name."""
    if not _is_dice(inside):
        return Reference(read_name(inside, "A name in curly brackets", limits.NAME_LENGTH))
    try:
        return Formula(read_amount(inside))
    except Refusal as refusal:
        raise Refusal(f"I can't roll {quoted(inside)}. {explain(refusal)}") from None
