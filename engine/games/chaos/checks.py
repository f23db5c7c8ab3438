"""Checks in the d6 game: a pool of d6s against the world's or a rival's. The higher total wins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from engine.dice.rolls import Dice, Difficulty, Modifier, Roll, Throw, modifier_total, pass_or_fail, throw
from engine.games.chaos import book
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import no_such_difficulty
from engine.rules.plans import Level, Plan
from engine.rules.sheets import Trait
from engine.text.names import Named, exact, matches
from engine.text.parsing import within
from engine.text.wording import dice_count, plus

FLUKE, FUMBLE = "Fluke", "Fumble"
MOST_MODIFIER = 20
_LARGEST_POOL = 60


@dataclass(frozen=True)
class Checks:
    """Implements the `Checks` protocol for the d6 game."""

    rules: book.Rules

    def traits(self, sheet: ChaosSheet | None) -> Sequence[Trait]:
        """Return the skills and attributes that this sheet can check or, with no sheet, that any can."""
        return sheet.traits if sheet else self.rules.traits

    def number(self, sheet: ChaosSheet, trait: Trait) -> int:
        """Return a trait's dice on this sheet, before Injury takes any."""
        return sheet.dice(trait)

    def value(self, sheet: ChaosSheet, trait: Trait) -> str:
        """Describe the pool that a trait would roll now, after Injury, such as "3 dice"."""
        return dice_count(pool_size(pool_terms(sheet, trait)))

    def difficulties(self) -> Sequence[Level]:
        return self.rules.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        """Parse a difficulty typed as a name or a number of dice, which is Average by default."""
        word, dice = typed or "Average", self.rules.dice
        names = [name for name in dice if book.without_number(name) == name]
        # Names ignore hyphens, but −3 is not 3. Only the names with no number may be cut short.
        if not word.startswith(("-", "−")):
            named = exact(word, self.rules.levels)
            matching = [named] if named else matches(word, list(map(Named, names)))
            if len(matching) == 1:
                return Difficulty(name=matching[0].name, value=dice[matching[0].name])
            if found := re.fullmatch(r"([1-9]|10)( di[c]?e)?", word):  # a house rule has moved its name
                return Difficulty(name=dice_count(int(found[1])), value=int(found[1]))
        raise no_such_difficulty(word, book.NAME, names, "the numbers 1 to 10, or ")

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        """Refuse a modifier that adds or removes too many dice."""
        pool_size({}, modifiers)

    def chance(self, sheet: ChaosSheet, plan: Plan) -> float:
        """Return the chance, from 0 to 1, that the planned check's pool beats the difficulty's."""
        return odds(pool_size(pool_terms(sheet, plan.trait), plan.modifiers), plan.difficulty.value or 0)

    def roll(self, sheet: ChaosSheet, plan: Plan, dice: Dice) -> Roll:
        """Roll a check's pool of d6s against the difficulty's pool. The higher total wins, and a tie fails."""
        roll, world = _roll_trait_pool(sheet, plan, dice), throw(dice, plan.difficulty.value or 0, 6)
        return _against(roll.but(difficulty=plan.difficulty, throws=(*roll.throws, world)), world)

    def oppose(
        self, sheet: ChaosSheet, plan: Plan, rival: ChaosSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        """Roll both sides' pools in an opposed check. The higher total wins, and the rival wins a tie."""
        roll, rival_roll = _roll_trait_pool(sheet, plan, dice), _roll_trait_pool(rival, rival_plan, dice)
        roll = _against(roll, rival_roll.throws[0])
        return roll, rival_roll.but(rival=roll.total, outcome=pass_or_fail(not roll.success))

    def describe_roll(self, roll: Roll) -> str:
        if not roll.throws:
            return f"Rolled {roll.total} against {roll.rival}"
        pool, *world = roll.throws
        return f"Rolled {pool} against {world[0] if world else roll.rival}{pool_note(roll)}"


def _roll_trait_pool(sheet: ChaosSheet, plan: Plan, dice: Dice) -> Roll:
    return roll_pool(plan.trait.title, pool_terms(sheet, plan.trait), plan.modifiers, dice)


def _against(roll: Roll, opposing: Throw) -> Roll:
    """Return the roll with its outcome against the opposing pool."""
    chance = odds(len(roll.throws[0].faces), len(opposing.faces))
    return roll.but(rival=opposing.total, chance=chance, outcome=pass_or_fail(beats(roll, opposing.total)))


def pool_terms(sheet: ChaosSheet, trait: Trait) -> dict[str, int]:
    """Return what makes up a trait's pool: its dice, and those that Injury takes."""
    return {"dice": sheet.dice(trait), "Injury": -sheet.dice_lost}


def pool_size(terms: dict[str, int], modifiers: Sequence[Modifier] = ()) -> int:
    """Return how many dice to roll, or refuse a modifier that is too large."""
    for modifier in modifiers:
        within(modifier.amount, "A modifier in dice", -MOST_MODIFIER, MOST_MODIFIER)
    return max(1, min(_LARGEST_POOL, sum(terms.values()) + modifier_total(modifiers)))


def helper_dice(sheet: ChaosSheet, plan: Plan) -> int:
    """Return the dice that a helper adds to another's pool."""
    return min(MOST_MODIFIER, pool_size(pool_terms(sheet, plan.trait), plan.modifiers))


def roll_pool(what: str, terms: dict[str, int], modifiers: tuple[Modifier, ...], dice: Dice) -> Roll:
    """Roll a pool, noting any critical. The roll has no outcome yet."""
    pool = throw(dice, pool_size(terms, modifiers), 6)
    critical = ""
    if min(pool.faces) == 6:
        critical = FLUKE
    elif max(pool.faces) == 1:
        critical = FUMBLE
    return Roll(
        game=book.GAME_ID,
        what=what,
        throws=(pool,),
        terms=terms,
        modifiers=modifiers,
        total=pool.total,
        critical=critical,
    )


def beats(roll: Roll, total: int) -> bool:
    """Return whether a roll beats this total. A Fumble never does."""
    return roll.critical != FUMBLE and roll.throws[0].total > total


@cache
def _ways(dice: int) -> list[int]:
    """Return the number of ways in which this many dice make each total, indexed by the total."""
    if not dice:
        return [1]
    with_one_fewer = _ways(dice - 1)
    return [sum(with_one_fewer[max(0, total - 6) : total]) for total in range(6 * dice + 1)]


@cache
def odds(dice: int, opposing_dice: int) -> float:
    """Return the chance that a pool of this size beats the opposing pool."""
    # Only all ones, a Fumble, totals as little as the number of dice.
    wins = sum(ways * sum(_ways(opposing_dice)[:total]) for total, ways in enumerate(_ways(dice)) if total > dice)
    # The longest odds round to 1.0 as a float, and no pool is certain.
    return float(min(wins / 6 ** (dice + opposing_dice), 1 - 1e-12))


def pool_note(roll: Roll) -> str:
    """Explain why a pool is not the size that the sheet says, or return "" if it is."""
    changes = [f"{plus(dice)} {name}" for name, dice in roll.terms.items() if dice and name != "dice"]
    changes += map(str, roll.modifiers)
    return f" · {dice_count(roll.terms['dice'])} {' '.join(changes)}" if changes else ""
