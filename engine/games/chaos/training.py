"""Implements the `Training` protocol for the d6 game: growth by months of training, and by criticals."""

from engine.errors import Refusal
from engine.games.chaos import book
from engine.games.chaos.sheet import MOST_TRAINING, ChaosSheet
from engine.games.common import add_amounts
from engine.rules.sheets import Trait


def train(sheet: ChaosSheet, trait: Trait, minutes: int) -> ChaosSheet:
    """Return the sheet with more time spent training a trait, or refuse if that can raise it no further."""
    so_far = sheet.training.get(trait.name, 0)
    if so_far >= MOST_TRAINING:
        raise Refusal(f"{trait.name} has had all {book.TRAINING_MONTHS[-1]} months of training that count.")
    if sheet.dice(trait) >= book.MOST_DICE:
        raise Refusal(f"{trait.name} is at {sheet.dice(trait)} dice, and growth takes nothing past {book.MOST_DICE}.")
    return sheet.but(training={**sheet.training, trait.name: min(MOST_TRAINING, so_far + minutes)})


def can_raise(sheet: ChaosSheet, skill: str) -> bool:
    """Return whether the sheet has this skill below the most dice, so that a critical can still raise it."""
    return any(trait.name == skill and sheet.dice(trait) < book.MOST_DICE for trait in sheet.skills)


def raise_skill(sheet: ChaosSheet, skill: str) -> ChaosSheet:
    """Return the sheet with a die added to this skill for a critical."""
    return sheet.but(criticals=add_amounts(sheet.criticals, {skill: 1}))
