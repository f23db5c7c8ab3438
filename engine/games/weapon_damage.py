"""A weapon's damage as it was typed, a number or dice, in the form that a game keeps."""

from engine.dice.odds import QUICK, cached_odds
from engine.dice.tree import Node, Pool
from engine.errors import Refusal, Unclear


def as_fixed_number(damage: Node) -> int:
    """Return damage for a game whose weapons roll none. For dice, offer their average."""
    if isinstance(damage, int):
        return damage
    raise _ask_for_number(damage, "In this game a weapon's damage is a fixed number.", per_unit=1, unit="")


def as_number_of_d6(damage: Node) -> int:
    """Return damage for a game whose weapons roll plain d6. For other dice, offer the nearest number of those."""
    if isinstance(damage, int):
        return damage
    if isinstance(damage, Pool) and isinstance(damage.count, int) and damage == Pool(damage.count, 6):
        return damage.count
    raise _ask_for_number(damage, "In this game a weapon's damage is a number of d6.", per_unit=3.5, unit="d6")


def _ask_for_number(damage: Node, rule: str, per_unit: float, unit: str) -> Refusal:
    """Return the refusal for unusable damage dice, which offers the number nearest to their average if it can."""
    odds = cached_odds(damage, {}, QUICK)
    if odds is None:
        return Refusal(f"{rule} Give one in place of {damage}.")
    nearest = f"{max(1, int(odds.mean / per_unit + 0.5))}{unit}"
    return Unclear(f"{rule} The nearest to {damage} is {nearest}.", {f"Use {nearest}": nearest}, "damage")
