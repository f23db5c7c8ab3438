"""book.toml, as values. What a table can change is in `Rules`, which every sheet carries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.games.common import load
from engine.rules.fighting import Weapon
from engine.rules.plans import Level
from engine.rules.sheets import HouseRules, Option, Setting, Trait
from engine.text.names import Named

GAME_ID, NAME = "anime", "The Official Anime RPG"
EXTRA = "Extra"
_BOOK = load(__package__, "book.toml")


@dataclass(frozen=True)
class Guard(Named):
    """Armour or a shield."""

    hp: int = 0
    parry: int = 0
    covers: range = range(0)


SHARES: dict[str, dict[str, int]] = {
    attribute: {name: skill["share"] for name, skill in skills.items()} for attribute, skills in _BOOK["skills"].items()
}
BEST_FIRST: list[str] = _BOOK["best-first"]
FIRST_WEAPONS: dict[str, str] = _BOOK["first-weapons"]
ATTRIBUTES = tuple(Trait(name, _BOOK["attributes"][name], basis=(name,), is_attribute=True) for name in SHARES)
OTHER_SKILLS = tuple(Trait(name, about) for name, about in _BOOK["other-skills"].items())
_SKILLS = (
    *(
        Trait(name, skill["about"], tuple(_BOOK["aliases"].get(name, ())), basis=(attribute,))
        for attribute, skills in _BOOK["skills"].items()
        for name, skill in skills.items()
    ),
    *OTHER_SKILLS,
)

_WEAPONS = tuple(
    Weapon(name=name, skill=skill, damage=damage)
    for skill, weapons in _BOOK["weapons"].items()
    for name, damage in weapons.items()
)


def _armour(material: str, size: str, hp: int) -> Guard:
    low, high = _BOOK["cover"][size]
    aliases = (f"{size} {material} armour", f"{size} {material} armor", f"{material} {size} armor")
    about = f"{hp} HP, stops strikes of {low}–{high}"
    return Guard(f"{material} {size} armour", about, aliases, hp, covers=range(low, high + 1))


_ARMOUR = [_armour(material, size, hp) for material, sizes in _BOOK["armour"].items() for size, hp in sizes.items()]
SHIELDS = {
    name: Guard(name, f"{shield['hp']} HP, +{shield['parry']} Parry", (), shield["hp"], shield["parry"])
    for name, shield in _BOOK["shields"].items()
}
DAMAGE_HALVES: dict[int, int] = {int(highest): halves for highest, halves in _BOOK["damage-chart"].items()}
NPCS: dict[str, list[int]] = _BOOK["npcs"]

IN_ORDER = Option("In order", "Roll eight attributes and keep them where they fall", id="in-order")
ASSIGN = Option("Assign", "Roll eight attributes and place them freely", id="assign")
DROP_LOWEST = Option("Drop lowest", "Roll nine, drop the lowest, place the rest freely", id="drop-lowest")
METHOD = Setting("method", "Rolling method", (IN_ORDER, ASSIGN, DROP_LOWEST), IN_ORDER.id)
SCALE = Setting(
    "scale",
    "Power scale",
    tuple(Option(f"×{n}", "multiplies HP", (f"x{n}",), id=n) for n in ("0.5", "1", "2", "3", "4", "5", "6", "10")),
    "1",
)

# The numbers on a sheet that are neither attribute nor skill. A write-in may not take their names.
CURRENT_HP = Named("Current HP", "what is left now", ("HP", "Health"))
POOLS = {f"{pool} points": pool for pool in (EXTRA, *SHARES)}
TALLIES = (CURRENT_HP, *(Named(name, "left to spend") for name in POOLS))


@dataclass(frozen=True, eq=False)
class Rules:
    method: str
    scale: float
    skills: Mapping[str, Trait]
    shifts: Mapping[str, int]
    weapons: Sequence[Weapon]
    armour: Mapping[str, Guard]

    @cached_property
    def levels(self) -> Sequence[Level]:
        return [Level(name, takes_number=name == "Insane") for name in ("Moronic", *self.shifts)]


def rules_under(house: HouseRules) -> Rules:
    return Rules(
        method=house.get(METHOD.key, METHOD.default),
        scale=float(house.get(SCALE.key, SCALE.default)),
        skills={skill.name: skill for skill in _SKILLS},
        shifts=_BOOK["difficulties"],
        weapons=_WEAPONS,
        armour={armour.name: armour for armour in _ARMOUR},
    )
