"""The data types that every game's fights share."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Generic, Self, TypeVar

from pydantic import Field

from engine import limits
from engine.dice.consequences import NewEffect
from engine.dice.rolls import FormulaStep, Modifier, Roll
from engine.errors import Refusal, Unclear
from engine.frozen import FrozenModel
from engine.rules.sheets import Sheet, SheetValue
from engine.text.names import Named, exact, key, pick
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
    """How hurt a character is. `numbers` is that in words, such as "HP 7/17"."""

    is_hurt: bool
    numbers: str
    reading: SheetValue
    counters: Sequence[SheetValue] = ()  # those that hits move, in a game with no health counter


class Weapon(FrozenModel):
    """A weapon, with the skill that it is used with and its damage."""

    name: str
    skill: str
    damage: int
    dice: str = Field(default="", exclude_if=lambda dice: not dice)  # in place of a fixed damage, in a custom game


class Armed(Sheet):
    """A sheet that holds a weapon, and can have made-up weapons."""

    HANDED_OVER = (*Sheet.HANDED_OVER, "weapon", "made_weapons")

    weapon: str = UNARMED
    made_weapons: tuple[Weapon, ...] = ()

    def with_made_weapon(self, name: str, skill: str, damage: int, listed: Sequence[Named], dice: str = "") -> Self:
        """Return the sheet holding a new made-up weapon, which replaces any made-up one of the same name."""
        name = read_name(name, "A weapon's name", limits.SKILL_NAME_LENGTH)
        if clash := exact(name, listed):
            raise Refusal(f"{clash.name} is in the game's own list. Give the made-up weapon another name.")
        others = [weapon for weapon in self.made_weapons if key(weapon.name) != key(name)]
        if len(others) >= limits.MADE_WEAPONS:
            raise Refusal(
                f"A sheet has room for {limits.MADE_WEAPONS} made-up weapons. Reuse one's name to replace it."
            )
        return self.but(made_weapons=(*others, Weapon(name=name, skill=skill, damage=damage, dice=dice)), weapon=name)


def find_weapon_skill(typed: str, weapon_skills: Sequence[Named], traits: Sequence[Named]) -> str:
    """Return the weapon skill that was typed. For a skill that no weapon can use, offer those that one can."""
    if not exact(typed, weapon_skills) and (other := exact(typed, traits)):
        choices = {skill.name: skill.name for skill in weapon_skills[:10]}
        raise Unclear(f"This game's weapons use weapon skills, and {other.name} is not one. Which?", choices, "skill")
    return pick(typed, weapon_skills, "weapon skill", option="skill").name


class Strike(FrozenModel):
    """An attack that has been declared and not yet rolled."""

    weapon: Weapon
    modifiers: tuple[Modifier, ...] = ()
    switches: tuple[str, ...] = ()
    is_counter: bool = False


class Side(IntEnum):
    """The attacker or the target of an attack."""

    ATTACKER = 0
    TARGET = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)


class Mark(StrEnum):
    """A condition that a fight can put on a fighter, besides damage."""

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
    """Return no modifiers, as the `Effects` of fighters who have none."""
    return ()


class Verdict(StrEnum):
    """How an attack ended."""

    HIT = auto()
    MISS = auto()
    PARRIED = auto()
    DODGED = auto()
    EVADED = auto()
    ENTANGLED = auto()
    COUNTERED = auto()
    BOTCHED = auto()
    TIED = auto()


def verdict_in_words(verdict: Verdict) -> str:
    return "Tie: nobody is hit" if verdict is Verdict.TIED else verdict.capitalize()


class ExchangeStep(FrozenModel):
    """One step of an exchange, stored as facts, which its game puts into words when it is shown."""

    side: Side
    kind: str
    name: str = ""
    numbers: dict[str, int] = {}
    roll: Roll | None = None
    steps: tuple[FormulaStep, ...] = ()  # working that holds both sides' numbers


@dataclass
class Exchange(Generic[S]):
    """The result of one attack or injury, built up as it is resolved: the new sheets, and each step."""

    sheets: dict[Side, S]
    verdict: Verdict = Verdict.HIT
    outcome: str = ""  # its game's name for how the blow went, if it has one
    victim: Side | None = None  # who was hit
    happenings: list[ExchangeStep] = field(default_factory=list)
    dealt: int = 0  # before anything of the victim's lessens it
    check: Roll | None = None  # the attacker's whole roll, in a game where it has consequences or follow-ups
    offers_counter: bool = False
    effects: Effects = no_effects
    new_effects: list[NewEffect] = field(default_factory=list)  # on the target
    marks: list[tuple[Side, Mark, str]] = field(default_factory=list)  # each with the weapon that it is about, if any

    def note(self, side: Side, kind: str, name: str = "", **numbers: int) -> None:
        """Record a step that has no roll."""
        self.happenings.append(ExchangeStep(side=side, kind=kind, name=name, numbers=numbers))

    def mark(self, side: Side, mark: Mark) -> None:
        """Put a condition on one side, and record that as a step."""
        self.note(side, mark)
        self.marks.append((side, mark, ""))

    def rolled(self, side: Side, roll: Roll) -> int:
        """Record a roll as a step, and return its total."""
        self.happenings.append(ExchangeStep(side=side, kind="roll", roll=roll))
        return roll.total or 0

    @property
    def rolls(self) -> list[tuple[Side, Roll]]:
        """Every roll that was recorded, with the side that made it."""
        return [(happening.side, happening.roll) for happening in self.happenings if happening.roll]
