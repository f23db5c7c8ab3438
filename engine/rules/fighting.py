"""The values that every game's fights are made of."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Generic, Self, TypeVar

from engine import limits
from engine.dice.rolls import Modifier, Roll, Worked
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.rules.sheets import Reading, Sheet
from engine.text.names import Named, exact, key
from engine.text.parsing import read_name

S = TypeVar("S", bound=Sheet)

STRENGTHS = (
    Named("Weak", "a minion"),
    Named("Average", "a match for a new character"),
    Named("Tough", "a veteran", ("strong",)),
    Named("Boss", "takes a party"),
)
UNARMED = "Unarmed"


@dataclass(frozen=True)
class Health:
    is_hurt: bool
    numbers: str
    reading: Reading


class Weapon(FrozenModel):
    name: str
    skill: str
    damage: int


class Armed(Sheet):
    weapon: str = UNARMED
    made_weapons: tuple[Weapon, ...] = ()

    def holding_made(self, name: str, skill: str, damage: int, listed: Sequence[Named]) -> Self:
        """A made-up weapon, in place of any of the same name."""
        name = read_name(name, "A weapon's name", limits.SKILL_NAME_LENGTH)
        if clash := exact(name, listed):
            raise Refusal(f"{clash.name} is in the game's own list. Give the made-up weapon another name.")
        others = [each for each in self.made_weapons if key(each.name) != key(name)]
        if len(others) >= limits.MADE_WEAPONS:
            raise Refusal(
                f"A sheet has room for {limits.MADE_WEAPONS} made-up weapons. Reuse one's name to replace it."
            )
        return self.but(made_weapons=(*others, Weapon(name=name, skill=skill, damage=damage)), weapon=name)


class Strike(FrozenModel):
    weapon: Weapon
    modifiers: tuple[Modifier, ...] = ()
    switches: tuple[str, ...] = ()
    is_counter: bool = False


class Side(IntEnum):
    ATTACKER = 0
    TARGET = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)


class Mark(StrEnum):
    """What a fight can do to a fighter, besides harm."""

    SPENT = auto()  # their next turn is passed over
    LOCKED = auto()
    QUICK = auto()
    DROPPED = auto()
    COVER = auto()
    DOWN = auto()


DEFENCE = "(defence)"
"""Stands among the traits of every defence roll, for cover to apply to."""

Effects = Callable[[Side, Collection[str]], tuple[Modifier, ...]]
"""What that side's effects add to a roll that uses these traits."""


def no_effects(side: Side, traits: Collection[str]) -> tuple[Modifier, ...]:
    return ()


class Verdict(StrEnum):
    HIT = auto()
    MISS = auto()
    PARRIED = auto()
    DODGED = auto()
    EVADED = auto()
    ENTANGLED = auto()
    COUNTERED = auto()
    BOTCHED = auto()
    TIED = auto()


class Happening(FrozenModel):
    """One step of an exchange, which its game words when it is shown."""

    side: Side
    kind: str
    name: str = ""
    numbers: dict[str, int] = {}
    roll: Roll | None = None
    steps: tuple[Worked, ...] = ()  # working that holds both sides' numbers


@dataclass
class Exchange(Generic[S]):
    """A blow or an injury, as it is worked out."""

    sheets: dict[Side, S]
    verdict: Verdict = Verdict.HIT
    outcome: str = ""  # its game's name for how the blow went, if it has one
    victim: Side | None = None  # who was hit
    happenings: list[Happening] = field(default_factory=list)
    dealt: int = 0  # before anything of the victim's lessens it
    offers_counter: bool = False
    effects: Effects = no_effects
    marks: list[tuple[Side, Mark, str]] = field(default_factory=list)  # each with the weapon that it is about, if any

    def note(self, side: Side, kind: str, name: str = "", **numbers: int) -> None:
        self.happenings.append(Happening(side=side, kind=kind, name=name, numbers=numbers))

    def mark(self, side: Side, mark: Mark) -> None:
        self.note(side, mark)
        self.marks.append((side, mark, ""))

    def rolled(self, side: Side, roll: Roll) -> int:
        self.happenings.append(Happening(side=side, kind="roll", roll=roll))
        return roll.total or 0

    @property
    def rolls(self) -> list[tuple[Side, Roll]]:
        return [(each.side, each.roll) for each in self.happenings if each.roll]
