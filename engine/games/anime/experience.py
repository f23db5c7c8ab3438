"""Implements the `Experience` and `ConsequenceRules` protocols for the d100 game, whose one follow-up is to spend XP.

Each XP that is spent moves one's own roll by 2.
"""

from collections.abc import Mapping, Sequence

from engine import limits
from engine.dice.consequences import Amounts, Consequences
from engine.dice.rolls import Dice, Roll, pass_or_fail
from engine.games.anime.checks import PER_XP, shortfall
from engine.games.anime.sheet import AnimeSheet
from engine.rules.consequences import FollowUp, Move
from engine.text.parsing import within

EARNED = 10
_XP, _SPEND = "XP", "Spend XP"


def held(sheet: AnimeSheet) -> int:
    """Return the XP that the character has left to spend."""
    return sheet.xp


def add(sheet: AnimeSheet, xp: int) -> AnimeSheet:
    """Return the sheet with this XP added. A negative amount takes it away, down to 0."""
    return sheet.but(xp=within(max(0, sheet.xp + xp), "XP", high=limits.LARGEST_NUMBER))


def earns(sheet: AnimeSheet, roll: Roll) -> str:
    """Return why a roll earns XP, "natural 1" on a skill check or "natural 100" in combat, or "" if it does not."""
    die = roll.throws[0].total if roll.throws else None
    is_check = "skill" in roll.terms
    if is_check and die == 1 and roll.what not in sheet.attributes:
        return "natural 1"
    if not is_check and die == 100 and roll.what != "Initiative":
        return "natural 100"
    return ""


def _xp_needed_to_succeed(roll: Roll) -> int:
    return shortfall(roll) // PER_XP + 1


def _with_xp_spent(roll: Roll, xp: int) -> Roll:
    """Return one side's roll after XP is spent to win the check: a success, or for the rival a failure."""
    if roll.is_rivals:
        return roll.but(rival=(roll.rival or 0) + PER_XP * xp, outcome=pass_or_fail(False))
    total = (roll.total or 0) + PER_XP * (xp if roll.opposed else -xp)
    return roll.but(spent=xp, total=total, outcome=pass_or_fail(True))


def apply(sheet: AnimeSheet, amounts: Amounts) -> tuple[AnimeSheet, Sequence[Move]]:
    """Return the sheet with a roll's change to XP applied, and how its XP moved."""
    after = add(sheet, amounts.change.get(_XP, 0))
    return after, [Move(_XP, sheet.xp, after.xp)]


def follow_ups(sheet: AnimeSheet, roll: Roll, is_npc: bool, used_up: Mapping[str, int]) -> Sequence[FollowUp]:
    """Return the offer to spend XP on a failed check, if a player's character has enough to make it succeed."""
    if is_npc or not sheet.xp or roll.success is not False or (cost := _xp_needed_to_succeed(roll)) > sheet.xp:
        return ()
    return [FollowUp(_SPEND, f"Spend {cost:,} XP")]


def follow_up(
    name: str, rolls: Sequence[Roll], sheet: AnimeSheet, without_outcome: AnimeSheet, dice: Dice
) -> Sequence[Roll]:
    """Return the rolls after XP is spent to make the first succeed, with that cost recorded on it."""
    cost = _xp_needed_to_succeed(rolls[0])
    own, *rivals = (_with_xp_spent(roll, cost) for roll in rolls)
    return [own.but(consequences=Consequences(cost={_XP: cost})), *rivals]
