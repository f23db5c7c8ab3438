"""Parsing and rolling an amount, such as damage or healing, which is a number or one roll of dice."""

import re

from engine import limits
from engine.dice.reading import read, read_stored
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Roll
from engine.dice.tree import Node, Operation, Prefixed, has_dice, is_comparison, walk
from engine.errors import Refusal, Unclear
from engine.text.parsing import read_number, within
from engine.text.wording import quoted


def read_amount(typed: str, least: int = 1) -> Node:
    """Parse an amount, such as damage, which is a whole number or one roll of dice."""
    if not any(character.isalpha() for character in typed):
        return read_number(typed, "An amount", least, limits.LARGEST_AMOUNT)
    request = read(typed, can_repeat=False)
    if len(request.expressions) > 1 or is_comparison(request.expressions[0]) or request.label:
        raise Refusal("An amount is a number, or one roll with nothing after it, such as 2d6+1.")
    return request.expressions[0]


def read_typed_amount(typed: str, least: int = 1) -> Node:
    """Parse an amount in a command. Refuse one that divides by dice, since some games write two amounts that way."""
    amount = read_amount(typed, least)
    if any(isinstance(node, Operation) and node.symbol == "/" and has_dice(node.right) for node in walk(amount)):
        raise Refusal(
            f"{quoted(typed)} divides by dice. If it means one amount for a success and another for a failure, "
            "give only one of them, such as 1d6."
        )
    return amount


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


def read_weapon_damage(typed: str) -> Node:
    """Parse a weapon's damage: a number, which may be 0, or dice. `3 dice` is 3d6."""
    if not any(letter.isalpha() for letter in typed):
        return read_number(typed, "Damage")
    return read_typed_amount(re.sub(r"(?i)^(\d+) ?dic?e$", r"\1d6", typed))


def read_change(typed: str) -> Node:
    """Parse a change to a counter: a number or dice, with a minus to take it away."""
    if not any(letter.isalpha() for letter in typed):
        return read_number(typed, "A change", -limits.LARGEST_NUMBER)
    if not typed.startswith(("-", "−")):
        return read_typed_amount(typed)
    amount = read_typed_amount(typed[1:])
    if isinstance(amount, Operation) and amount.symbol in "+−":
        choices = {f"Take away all of {amount}": f"-({amount})", f"The sum −{amount}": f"(-{amount})"}
        raise Unclear(f"Does the minus in {quoted(typed)} apply to all of it?", choices)
    return Prefixed("−", amount)


def roll_change(change: Node, dice: Dice) -> tuple[int, Roll | None]:
    """Return a change's total, which may be below 0, and its roll if it has dice."""
    if isinstance(change, int):
        return change, None
    roll = Roller(dice, {}).roll(change)
    return within(roll.total or 0, "What those dice came to", -limits.LARGEST_NUMBER), roll
