"""The values that every game's fights are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Generic, TypeVar

from engine import limits
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.frozen import Frozen
from engine.rules.sheets import Sheet
from engine.text.names import Named, exact
from engine.text.parsing import read_name

S = TypeVar("S", bound=Sheet)

STRENGTHS = (
    Named("Weak", "a minion"),
    Named("Average", "a match for a new character"),
    Named("Tough", "a veteran", ("strong",)),
    Named("Boss", "takes a party"),
)
UNARMED = "Unarmed"


class HealthState(StrEnum):
    UNHURT = "unhurt"
    HURT = "hurt"
    DOWN = "down"


@dataclass(frozen=True)
class Health:
    state: HealthState
    numbers: str


class Weapon(Frozen):
    name: str
    skill: str
    damage: int


class Armed(Sheet):
    weapon: str = UNARMED
    made_weapons: tuple[Weapon, ...] = ()


def with_made_weapon(made: Sequence[Weapon], weapon: Weapon, listed: Sequence[Named]) -> tuple[Weapon, ...]:
    """`made` with this weapon added, in place of any of the same name."""
    name = read_name(weapon.name, "A weapon's name", limits.SKILL_NAME_LENGTH)
    if clash := exact(name, listed):
        raise Refusal(f"{clash.name} is in the game's own list. Give the made-up weapon another name.")
    others = [other for other in made if not exact(name, [Named(other.name)])]
    if len(others) >= limits.MADE_WEAPONS:
        raise Refusal(f"A sheet has room for {limits.MADE_WEAPONS} made-up weapons. Reuse one's name to replace it.")
    return (*others, weapon.but(name=name))


class Attack(Frozen):
    weapon: Weapon
    modifier: int = 0
    is_counter: bool = False


class Side(IntEnum):
    ATTACKER = 0
    TARGET = 1

    @property
    def other(self) -> "Side":
        return Side(1 - self)


class Beat(Frozen):
    """One line of working, to follow a name. `veiled` stands in for it where that name is an NPC's."""

    side: Side
    text: str
    veiled: str


@dataclass
class Exchange(Generic[S]):
    """An attack or an injury, as it is worked out."""

    sheets: dict[Side, S]
    outcome: str = ""
    victim: Side | None = None  # who was hit
    beats: list[Beat] = field(default_factory=list)
    rolls: list[tuple[Side, Roll]] = field(default_factory=list)
    offers_counter: bool = False

    def tell(self, side: Side, text: str, veiled: str) -> None:
        self.beats.append(Beat(side=side, text=text, veiled=veiled))

    def tell_all(self, side: Side, text: str) -> None:
        self.tell(side, text, text)

    def rolled(self, side: Side, roll: Roll, working: str) -> None:
        self.rolls.append((side, roll))
        self.tell(side, f"{roll.what} {working}", f"{roll.what} {roll.total}")
