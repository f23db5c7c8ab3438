"""The entry points for parsing dice: as a player types them, and as they were stored."""

from collections.abc import Sequence
from functools import lru_cache

from engine.dice.notation import looks_like_dice, starts_with_dice
from engine.dice.reader import Numbers
from engine.dice.requests import MOST_ROLLS, Request, RequestReader
from engine.dice.rolls import Roll
from engine.dice.saved import SavedRollReader
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.text.names import Named
from engine.text.parsing import one_line

__all__ = [
    "MOST_CHARACTERS",
    "MOST_ROLLS",
    "Request",
    "looks_like_dice",
    "read",
    "read_back",
    "read_stored",
    "starts_with_dice",
]

MOST_CHARACTERS = 200


def read(typed: str, numbers: Numbers | None = None, saved: Sequence[Named] = (), can_repeat: bool = True) -> Request:
    """Parse dice as a player typed them. Raise `Unclear` if they have two readings.

    Args:
        typed: The text.
        numbers: The value of each name on the sheet, or None if there is no sheet.
        saved: The saved rolls that the text may name, each with its notation as its `about`.
        can_repeat: False where only one roll is wanted, so that 2 d6 needs no question.
    """
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A roll can have at most {MOST_CHARACTERS} characters, and that has {len(typed):,}.")
    if saved:
        return SavedRollReader(one_line(typed), numbers, saved).request()
    return RequestReader(one_line(typed), numbers, can_repeat=can_repeat).request()


def read_stored(notation: str, numbers: Numbers | None) -> Request:
    """Parse notation that was printed from a request. It has spaces added, so no limit on its length applies."""
    return RequestReader(one_line(notation), numbers, is_stored=True).request()


def read_back(roll: Roll) -> Node:
    """Return the tree of a recorded roll, exactly as it was rolled."""
    return _read_recorded(roll.what, tuple(roll.terms.items()))


@lru_cache(maxsize=32)  # a card may show twenty rolls of the same dice
def _read_recorded(notation: str, terms: tuple[tuple[str, int], ...]) -> Node:
    """Parse a recorded roll's notation with the sheet's numbers that it used, leaving its divisions in order."""
    reader = RequestReader(one_line(notation), dict(terms), is_stored=True)
    # A record shows its divisions in the order that gave its total.
    reader.rewrites_fractions = False
    return reader.request().expressions[0]
