"""book.toml, as values. What a table can change is in `Rules`, which every sheet carries."""

from dataclasses import dataclass
from functools import lru_cache

from engine.games.common import load
from engine.games.house_rules import house_weapons
from engine.rules.fighting import Weapon
from engine.rules.house import ARMOUR, DIFFICULTY, NO_HOUSE, SHIELD, SKILL, House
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


COVER = {size: range(low, high + 1) for size, (low, high) in _BOOK["cover"].items()}


def _armour(name: str, size: str, hp: int, aliases: tuple[str, ...] = ()) -> Guard:
    return Guard(name, f"{hp} HP, stops strikes of {COVER[size][0]}–{COVER[size][-1]}", aliases, hp, covers=COVER[size])


def _shield(name: str, hp: int, parry: int) -> Guard:
    return Guard(name, f"{hp} HP, +{parry} Parry", (), hp, parry)


_ARMOUR = {
    f"{kind} {size} armour": _armour(
        f"{kind} {size} armour", size, hp, (f"{size} {kind} armour", f"{size} {kind} armor", f"{kind} {size} armor")
    )
    for kind, sizes in _BOOK["armour"].items()
    for size, hp in sizes.items()
}
_SHIELDS = {name: _shield(name, **shield) for name, shield in _BOOK["shields"].items()}
FULL_HP = {name: each.hp for name, each in (_ARMOUR | _SHIELDS).items()}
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


class Rules:
    def __init__(self, method: str, scale: float, house: House) -> None:
        self.method, self.scale, self.house = method, scale, house
        added = (Trait(each.name, "a house skill", basis=each.uses) for each in house.of(SKILL))
        self.skills = {skill.name: skill for skill in (*_SKILLS, *added)}
        self.traits = (*self.skills.values(), *ATTRIBUTES)
        shifts = _BOOK["difficulties"] | {each.name: each.amount for each in house.of(DIFFICULTY)}
        self.shifts: dict[str, int] = dict(sorted(shifts.items(), key=lambda row: -row[1]))
        self.levels = [Level(name, takes_number=name == "Insane") for name in ("Moronic", *self.shifts)]
        self.weapons = house_weapons(_WEAPONS, house)
        self.armour = _ARMOUR | {
            each.name: _armour(each.name, each.uses[0], each.amount, _ARMOUR.get(each.name, Guard("")).aliases)
            for each in house.of(ARMOUR)
        }
        self.shields = _SHIELDS | {each.name: _shield(each.name, each.amount, each.parry) for each in house.of(SHIELD)}

    def under(self, house: House) -> "Rules":
        return self if house == self.house else rules_with(self.method, self.scale, house)

    def skills_of(self, attribute: str | None) -> list[Trait]:
        """With none, the Other Skills."""
        return [each for each in self.skills.values() if each.basis == ((attribute,) if attribute else ())]


rules_with = lru_cache(maxsize=256)(Rules)
BOOK = Rules(METHOD.default, 1, NO_HOUSE)


def rules_under(choices: HouseRules, house: House) -> Rules:
    return rules_with(choices.get(METHOD.key, METHOD.default), float(choices.get(SCALE.key, SCALE.default)), house)
