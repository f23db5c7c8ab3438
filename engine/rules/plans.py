"""The data types for a check that has been chosen and not yet rolled."""

from dataclasses import dataclass, replace

from engine.dice.rolls import Difficulty, Modifier
from engine.rules.sheets import Trait
from engine.text.names import Named


@dataclass(frozen=True)
class Level(Named):
    """A named difficulty that a player can pick."""

    takes_number: bool = False  # a negative number after it is its own, and no modifier


@dataclass(frozen=True)
class Plan:
    """A check that is ready to roll: its trait, its difficulty and its modifiers."""

    trait: Trait
    difficulty: Difficulty
    modifiers: tuple[Modifier, ...] = ()

    def switching(self, switches: tuple[str, ...]) -> "Plan":
        """Return the plan with these switches, such as advantage, turned on."""
        return replace(self, difficulty=self.difficulty.but(switches=switches)) if switches else self
