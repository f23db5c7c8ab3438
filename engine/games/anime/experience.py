"""Implements the `Experience` protocol for the d100 game. Each XP that is spent moves one's own roll by 2."""

from engine import limits
from engine.dice.rolls import Roll, pass_or_fail
from engine.games.anime.checks import PER_XP, shortfall
from engine.games.anime.sheet import AnimeSheet
from engine.text.parsing import within

EARNED = 10


def held(sheet: AnimeSheet) -> int:
    return sheet.xp


def add(sheet: AnimeSheet, xp: int) -> AnimeSheet:
    return sheet.but(xp=within(max(0, sheet.xp + xp), "XP", high=limits.LARGEST_NUMBER))


def earns(sheet: AnimeSheet, roll: Roll) -> str:
    die = roll.throws[0].total if roll.throws else None
    is_check = "skill" in roll.terms
    if is_check and die == 1 and roll.what not in sheet.attributes:
        return "natural 1"
    if not is_check and die == 100 and roll.what != "Initiative":
        return "natural 100"
    return ""


def cost(roll: Roll) -> int:
    return shortfall(roll) // PER_XP + 1


def amend(roll: Roll, xp: int) -> Roll:
    if roll.is_rivals:
        return roll.but(rival=(roll.rival or 0) + PER_XP * xp, outcome=pass_or_fail(False))
    total = (roll.total or 0) + PER_XP * (xp if roll.opposed else -xp)
    return roll.but(spent=xp, total=total, outcome=pass_or_fail(True))
