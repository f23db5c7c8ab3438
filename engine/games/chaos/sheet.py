"""A d6 character: the attributes that it started with, and each gain since."""

from math import ceil, trunc
from typing import cast

from pydantic import Field, InstanceOf

from engine.games.chaos import book
from engine.rules.fighting import Armed
from engine.rules.sheets import Trait
from engine.text.durations import MONTH
from engine.text.wording import listed


class ChaosSheet(Armed):
    rules: InstanceOf[book.Rules] = Field(default=cast("book.Rules", None), exclude=True)
    attributes: dict[str, int]  # as at creation
    invented: dict[str, tuple[str, ...]] = {}
    training: dict[str, int] = {}  # minutes, over the character's life
    criticals: dict[str, int] = {}
    rulings: dict[str, int] = {}  # dice that a GM gave or took
    injury: int = 0
    rested: int = 0  # minutes toward the next day of healing

    @property
    def skills(self) -> list[Trait]:
        own = (Trait(name, f"invented, from {listed(basis)}", basis=basis) for name, basis in self.invented.items())
        return [*self.rules.skills, *own]

    @property
    def traits(self) -> list[Trait]:
        return [*self.skills, *book.ATTRIBUTES]

    def start(self, trait: Trait) -> int:
        return ceil(sum(self.attributes[name] for name in trait.basis) / len(trait.basis))

    def gains(self, trait: Trait) -> dict[str, int]:
        """Dice gained or lost since creation, by source."""
        months = self.training.get(trait.name, 0) / MONTH
        gains = {
            "training": sum(months >= step for step in book.TRAINING_MONTHS),
            "criticals": self.criticals.get(trait.name, 0),
            "GM": self.rulings.get(trait.name, 0),
        }
        if not trait.is_attribute:
            # The mean is never worked out again: a skill follows each attribute at 1 for every 2.
            for name in trait.basis:
                gains[name] = trunc((self.dice(book.TRAITS[name]) - self.attributes[name]) / 2)
        return gains

    def uncapped(self, trait: Trait) -> int:
        return self.start(trait) + sum(self.gains(trait).values())

    def ceiling(self, trait: Trait) -> int:
        return max(book.MOST_DICE, self.start(trait))

    def dice(self, trait: Trait) -> int:
        return min(self.ceiling(trait), max(1, self.uncapped(trait)))

    @property
    def dice_lost(self) -> int:
        return sum(self.injury >= step for step in book.INJURY_STEPS) + max(0, self.injury - book.INJURY_STEPS[-1])

    @property
    def is_down(self) -> bool:
        return any(self.dice(attribute) <= self.dice_lost for attribute in book.ATTRIBUTES)
