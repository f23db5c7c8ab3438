"""A d6 character: the attributes that it started with, and each gain since."""

from collections.abc import Iterator, Sequence
from math import ceil, trunc
from typing import Self, cast

from pydantic import Field, InstanceOf

from engine.games.chaos import book
from engine.games.common import without_zeros
from engine.rules.house import SheetWithHouseRules
from engine.rules.sheets import Count, Trait
from engine.text.durations import MONTH
from engine.text.names import key
from engine.text.wording import listed

MOST_TRAINING = book.TRAINING_MONTHS[-1] * MONTH


class ChaosSheet(SheetWithHouseRules):
    """A character's sheet in the d6 game."""

    HANDED_OVER = (
        *SheetWithHouseRules.HANDED_OVER,
        *("attributes", "invented", "training", "criticals", "rulings", "injury", "rested"),
    )

    rules: InstanceOf[book.Rules] = Field(default=cast("book.Rules", None), exclude=True)
    attributes: dict[str, int]  # as at creation
    invented: dict[str, tuple[str, ...]] = {}
    training: dict[str, int] = {}  # minutes, over the character's life
    criticals: dict[str, int] = {}
    rulings: dict[str, int] = {}  # dice that a GM gave or took
    injury: int = 0
    rested: int = 0  # minutes toward the next day of healing

    def names(self) -> set[str]:
        """Return the names that could be a house rule's: its weapon, made-up weapons' skills and changed traits."""
        return {*super().names(), *self.training, *self.criticals, *self.rulings}

    def count_field(self, path: tuple[str, ...]) -> str | None:
        """Return "" if `path` holds a number that changes by amounts, such as Injury, and otherwise None."""
        match path:
            case ("injury",) | ("training" | "criticals", _):
                return ""
        return None

    def counts(self) -> Iterator[Count]:
        """Yield each stored number that changes by amounts, such as Injury, with its allowed range."""
        yield Count("Injury", self.injury)
        for trait, minutes in self.training.items():
            yield Count(f"Minutes of training in {trait}", minutes, high=MOST_TRAINING)
        for skill, dice in self.criticals.items():
            yield Count(f"Dice from criticals in {skill}", dice)

    def normalised(self) -> Self:
        """Return the sheet without its zero entries for training and criticals."""
        return self.but(training=without_zeros(self.training), criticals=without_zeros(self.criticals))

    @property
    def skills(self) -> Sequence[Trait]:
        """The game's skills and the invented ones. An invented skill hides a house skill of the same name."""
        if not self.invented:
            return self.rules.skills
        names = set(map(key, self.invented))
        own = (Trait(name, f"invented, from {listed(basis)}", basis=basis) for name, basis in self.invented.items())
        return [*(skill for skill in self.rules.skills if skill.keys[0] not in names), *own]

    @property
    def traits(self) -> Sequence[Trait]:
        """Everything that this character can check."""
        return (*self.skills, *book.ATTRIBUTES) if self.invented else self.rules.traits

    def start(self, trait: Trait) -> int:
        """Return a trait's dice at creation: the mean of its attributes, rounded up."""
        return ceil(sum(self.attributes[name] for name in trait.basis) / len(trait.basis))

    def gains(self, trait: Trait) -> dict[str, int]:
        """Return the dice that a trait has gained or lost since creation, by source."""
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
        """Return a trait's dice with all of its gains, before any limit is applied."""
        return self.start(trait) + sum(self.gains(trait).values())

    def ceiling(self, trait: Trait) -> int:
        """Return the most dice that a trait can have."""
        return max(book.MOST_DICE, self.start(trait))

    def dice(self, trait: Trait) -> int:
        """Return a trait's dice, before Injury takes any."""
        return min(self.ceiling(trait), max(1, self.uncapped(trait)))

    @property
    def dice_lost(self) -> int:
        """The dice that Injury takes from every pool."""
        return sum(self.injury >= step for step in book.INJURY_STEPS) + max(0, self.injury - book.INJURY_STEPS[-1])

    @property
    def is_down(self) -> bool:
        """Whether Injury has brought any attribute to 0 dice."""
        return any(self.dice(attribute) <= self.dice_lost for attribute in book.ATTRIBUTES)
