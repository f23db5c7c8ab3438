"""Parsing and rolling an amount, such as damage or healing, which is a number or one roll of dice."""

from engine import limits
from engine.dice.reading import read, read_stored
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Roll
from engine.dice.tree import Node, is_comparison
from engine.errors import Refusal
from engine.text.parsing import read_number, within


def read_amount(typed: str) -> Node:
    """Parse an amount as someone typed it."""
    if not any(character.isalpha() for character in typed):
        return read_number(typed, "An amount", 1, limits.LARGEST_AMOUNT)
    request = read(typed, can_repeat=False)
    if len(request.expressions) > 1 or is_comparison(request.expressions[0]) or request.label:
        raise Refusal("An amount is a number, or one roll with nothing after it, such as 2d6+1.")
    return request.expressions[0]


def stored_amount(notation: str) -> Node:
    """Parse an amount that was printed from the result of `read_amount`."""
    if notation.isdecimal():
        return int(notation)
    return read_stored(notation, None).expressions[0]


def roll_amount(amount: Node, dice: Dice, most: int = limits.LARGEST_AMOUNT) -> tuple[int, Roll | None]:
    """Return an amount's value, which is never below 0, and its roll if it has dice. Refuse a roll above `most`."""
    if isinstance(amount, int):
        return amount, None
    roll = Roller(dice, {}).roll(amount)
    return within(max(0, roll.total or 0), "What those dice came to", high=most), roll
