"""A pool of d6s against the world's or a rival's. The higher total wins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from engine.dice.rolls import Dice, Difficulty, Modifier, Roll, Throw, pass_or_fail, sum_of, throw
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
    rules: book.Rules

    def traits(self, sheet: ChaosSheet | None) -> Sequence[Trait]:
        return sheet.traits if sheet else self.rules.traits

    def number(self, sheet: ChaosSheet, trait: Trait) -> int:
        return sheet.dice(trait)

    def value(self, sheet: ChaosSheet, trait: Trait) -> str:
        return dice_count(pool_size(pool_terms(sheet, trait)))

    def difficulties(self) -> Sequence[Level]:
        return self.rules.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        word, dice = typed or "Average", self.rules.dice
        names = [name for name in dice if book.short(name) == name]
        # Names ignore hyphens, but −3 is not 3. Only the names with no number may be cut short.
        if not word.startswith(("-", "−")):
            rows = [row] if (row := exact(word, self.rules.levels)) else matches(word, list(map(Named, names)))
            if len(rows) == 1:
                return Difficulty(name=rows[0].name, value=dice[rows[0].name])
            if found := re.fullmatch(r"([1-9]|10)( di[c]?e)?", word):  # a house rule has moved its name
                return Difficulty(name=dice_count(int(found[1])), value=int(found[1]))
        raise no_such_difficulty(word, book.NAME, names, "the numbers 1 to 10, or ")

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        pool_size({}, modifiers)

    def chance(self, sheet: ChaosSheet, plan: Plan) -> float:
        return odds(pool_size(pool_terms(sheet, plan.trait), plan.modifiers), plan.difficulty.value or 0)

    def roll(self, sheet: ChaosSheet, plan: Plan, dice: Dice) -> Roll:
        roll, world = _roll(sheet, plan, dice), throw(dice, plan.difficulty.value or 0, 6)
        return _against(roll.but(difficulty=plan.difficulty, throws=(*roll.throws, world)), world)

    def oppose(
        self, sheet: ChaosSheet, plan: Plan, rival: ChaosSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        ours, theirs = _roll(sheet, plan, dice), _roll(rival, rival_plan, dice)
        ours = _against(ours, theirs.throws[0])
        return ours, theirs.but(rival=ours.total, outcome=pass_or_fail(not ours.success))

    def working(self, roll: Roll) -> str:
        if not roll.throws:
            return f"Rolled {roll.total} against {roll.rival}"
        ours, *world = roll.throws
        return f"Rolled {ours} against {world[0] if world else roll.rival}{pool_note(roll)}"


def _roll(sheet: ChaosSheet, plan: Plan, dice: Dice) -> Roll:
    return roll_pool(plan.trait.title, pool_terms(sheet, plan.trait), plan.modifiers, dice)


def _against(roll: Roll, theirs: Throw) -> Roll:
    chance = odds(len(roll.throws[0].faces), len(theirs.faces))
    return roll.but(rival=theirs.total, chance=chance, outcome=pass_or_fail(beats(roll, theirs.total)))


def pool_terms(sheet: ChaosSheet, trait: Trait) -> dict[str, int]:
    return {"dice": sheet.dice(trait), "Injury": -sheet.dice_lost}


def pool_size(terms: dict[str, int], modifiers: Sequence[Modifier] = ()) -> int:
    for each in modifiers:
        within(each.amount, "A modifier in dice", -MOST_MODIFIER, MOST_MODIFIER)
    return max(1, min(_LARGEST_POOL, sum(terms.values()) + sum_of(modifiers)))


def lent(sheet: ChaosSheet, plan: Plan) -> int:
    """A helper's dice."""
    return min(MOST_MODIFIER, pool_size(pool_terms(sheet, plan.trait), plan.modifiers))


def roll_pool(what: str, terms: dict[str, int], modifiers: tuple[Modifier, ...], dice: Dice) -> Roll:
    pool = throw(dice, pool_size(terms, modifiers), 6)
    critical = FLUKE if min(pool.faces) == 6 else FUMBLE if max(pool.faces) == 1 else ""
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
    return roll.critical != FUMBLE and roll.throws[0].total > total


@cache
def _ways(dice: int) -> list[int]:
    """To roll each total."""
    fewer = _ways(dice - 1) if dice else []
    return [sum(fewer[max(0, total - 6) : total]) for total in range(6 * dice + 1)] if dice else [1]


@cache
def odds(ours: int, theirs: int) -> float:
    # Only all ones, a Fumble, totals as little as the number of dice.
    wins = sum(ways * sum(_ways(theirs)[:total]) for total, ways in enumerate(_ways(ours)) if total > ours)
    # The longest odds round to 1.0 as a float, and no pool is certain.
    return float(min(wins / 6 ** (ours + theirs), 1 - 1e-12))


def pool_note(roll: Roll) -> str:
    """Why the pool is not the size that the sheet says."""
    changes = [f"{plus(dice)} {name}" for name, dice in roll.terms.items() if dice and name != "dice"]
    changes += map(str, roll.modifiers)
    return f" · {dice_count(roll.terms['dice'])} {' '.join(changes)}" if changes else ""
