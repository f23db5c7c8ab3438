"""A check, before any die is thrown."""

from dataclasses import dataclass, replace

from engine.dice.rolls import Difficulty, Modifier
from engine.rules.sheets import Trait
from engine.text.names import Named


@dataclass(frozen=True)
class Level(Named):
    """A difficulty to pick."""

    takes_number: bool = False  # a negative number after it is its own, and no modifier


@dataclass(frozen=True)
class Plan:
    trait: Trait
    difficulty: Difficulty
    modifiers: tuple[Modifier, ...] = ()

    def switching(self, switches: tuple[str, ...]) -> "Plan":
        return replace(self, difficulty=self.difficulty.but(switches=switches)) if switches else self
