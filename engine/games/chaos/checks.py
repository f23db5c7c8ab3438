"""A pool of d6s against the world's or a rival's. The higher total wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import icepool

from engine.dice.rolls import Dice, Roll, throw
from engine.games.chaos import book
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import no_such_difficulty
from engine.rules.sheets import Trait
from engine.text.names import Named, exact, matches, without_details
from engine.text.parsing import within
from engine.text.wording import dice_count, plus

FLUKE, FUMBLE = "Fluke", "Fumble"
MOST_MODIFIER = 20


def pool_terms(sheet: ChaosSheet, trait: Trait, modifier: int = 0) -> dict[str, int]:
    within(modifier, "A modifier in dice", -MOST_MODIFIER, MOST_MODIFIER)
    return {"dice": sheet.dice(trait), "Injury": -sheet.dice_lost, "modifier": modifier}


def pool_size(terms: dict[str, int]) -> int:
    return max(1, sum(terms.values()))


def roll_pool(what: str, terms: dict[str, int], dice: Dice) -> Roll:
    pool = throw(dice, pool_size(terms), 6)
    critical = FLUKE if min(pool.faces) == 6 else FUMBLE if max(pool.faces) == 1 else ""
    return Roll(game=book.GAME_ID, what=what, throws=(pool,), terms=terms, total=pool.total, critical=critical)


def beats(roll: Roll, total: int) -> bool:
    return roll.critical != FUMBLE and roll.throws[0].total > total


@cache
def odds(ours: int, theirs: int) -> float:
    # Only all ones, a Fumble, totals as little as the number of dice.
    wins = icepool.map(lambda own, other: own > other and own > ours, ours @ icepool.d6, theirs @ icepool.d6)
    # The longest odds round to 1.0 as a float, and no pool is certain.
    return min(float(wins.probability(True)), 1 - 1e-12)


def pool_note(roll: Roll) -> str:
    """Why the pool is not the size that the sheet says."""
    changes = "".join(f" {plus(dice)} {name}" for name, dice in roll.terms.items() if dice and name != "dice")
    return f" · {dice_count(roll.terms['dice'])}{changes}" if changes else ""


@dataclass(frozen=True)
class Checks:
    rules: book.Rules

    def traits(self, sheet: ChaosSheet | None) -> Sequence[Trait]:
        return sheet.traits if sheet else (*self.rules.skills, *book.ATTRIBUTES)

    def value(self, sheet: ChaosSheet, trait: Trait) -> str:
        return dice_count(pool_size(pool_terms(sheet, trait)))

    def difficulties(self) -> Sequence[Named]:
        return [
            Named(name, dice_count(dice), (str(dice), f"{dice} {name.rstrip(' 019')}", f"{name.rstrip(' 019')} {dice}"))
            for dice, name in enumerate(self.rules.difficulties, 1)
        ]

    def difficulty(self, typed: str | None, trait: Trait | None) -> str:
        if typed is None:
            return "Average"
        word = without_details(typed)
        # Names ignore hyphens, but −3 is not 3. Only the eight names, and no number, may be cut short.
        if not word.startswith(("-", "−")):
            rows = (
                [row]
                if (row := exact(word, self.difficulties()))
                else matches(word, list(map(Named, self.rules.difficulties[:8])))
            )
            if len(rows) == 1:
                return rows[0].name
        raise no_such_difficulty(typed, self.rules.difficulties[:8], "the numbers 1 to 10, or ")

    def chance(self, sheet: ChaosSheet, trait: Trait, difficulty: str, modifier: int) -> float:
        return odds(pool_size(pool_terms(sheet, trait, modifier)), self.rules.difficulties.index(difficulty) + 1)

    def check(self, sheet: ChaosSheet, trait: Trait, difficulty: str, modifier: int, dice: Dice) -> Roll:
        roll = roll_pool(trait.name, pool_terms(sheet, trait, modifier), dice)
        world = throw(dice, self.rules.difficulties.index(difficulty) + 1, 6)
        return roll.but(
            difficulty=difficulty,
            throws=(*roll.throws, world),
            rival=world.total,
            success=beats(roll, world.total),
            chance=odds(pool_size(roll.terms), len(world.faces)),
        )

    def oppose(
        self, sheet: ChaosSheet, trait: Trait, modifier: int, rival: ChaosSheet, rival_trait: Trait, dice: Dice
    ) -> tuple[Roll, Roll]:
        ours = roll_pool(trait.name, pool_terms(sheet, trait, modifier), dice)
        theirs = roll_pool(rival_trait.name, pool_terms(rival, rival_trait), dice)
        won = beats(ours, theirs.throws[0].total)
        chance = odds(pool_size(ours.terms), pool_size(theirs.terms))
        return (
            ours.but(opposed=True, rival=theirs.total, success=won, chance=chance),
            theirs.but(opposed=True, rival=ours.total, success=not won),
        )

    def working(self, roll: Roll) -> str:
        if not roll.throws:
            return f"Rolled {roll.total} against {roll.rival}"
        ours, *world = roll.throws
        return f"Rolled {ours} against {world[0] if world else roll.rival}{pool_note(roll)}"
