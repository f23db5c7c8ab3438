"""The data types for a check that has been chosen and not yet rolled."""

from dataclasses import dataclass, replace

from engine.dice.rolls import Difficulty, Modifier, Roll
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
    action: str = ""  # the name of the game's action, if it is one. Its trait then may have no name
    amount: Roll | int | None = None  # that the action was given
    is_secret: bool = False  # its difficulty comes from an NPC's numbers
    is_attack: bool = False

    @property
    def amount_total(self) -> int:
        """The rolled or typed amount that the action was given, or 0 if it is missing or negative."""
        return max(0, (self.amount.total if isinstance(self.amount, Roll) else self.amount) or 0)

    def switching(self, switches: tuple[str, ...]) -> "Plan":
        """Return the plan with these switches, such as advantage, turned on."""
        return replace(self, difficulty=self.difficulty.but(switches=switches)) if switches else self
