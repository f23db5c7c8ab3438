"""The d100 game's names and tables, loaded from book.toml."""

from dataclasses import dataclass
from functools import lru_cache

from engine.games.common import load_toml
from engine.games.house_rules import house_weapons
from engine.rules.fighting import Weapon
from engine.rules.house import ARMOUR, DIFFICULTY, NO_HOUSE, SHIELD, SKILL, House
from engine.rules.plans import Level
from engine.rules.sheets import HouseRules, Option, Setting, Trait
from engine.text.names import Named

GAME_ID, NAME = "anime", "The Official Anime RPG"
EXTRA = "Extra"
_BOOK = load_toml(__package__, "book.toml")


@dataclass(frozen=True)
class Protection(Named):
    """A kind of armour or shield, as the game lists it."""

    hp: int = 0
    parry: int = 0
    covers: range = range(0)


# Each attribute's skills, with the share of its points that Suggest gives to each.
SKILL_WEIGHTS: dict[str, dict[str, int]] = {
    attribute: {name: skill["share"] for name, skill in skills.items()} for attribute, skills in _BOOK["skills"].items()
}
BEST_FIRST: list[str] = _BOOK["best-first"]
FIRST_WEAPONS: dict[str, str] = _BOOK["first-weapons"]
ATTRIBUTES = tuple(Trait(name, _BOOK["attributes"][name], basis=(name,), is_attribute=True) for name in SKILL_WEIGHTS)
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


# The natural rolls that each size of armour stops.
COVER = {size: range(low, high + 1) for size, (low, high) in _BOOK["cover"].items()}


def _make_armour(name: str, size: str, hp: int, aliases: tuple[str, ...] = ()) -> Protection:
    return Protection(
        name, f"{hp} HP, stops strikes of {COVER[size][0]}–{COVER[size][-1]}", aliases, hp, covers=COVER[size]
    )


def _make_shield(name: str, hp: int, parry: int) -> Protection:
    return Protection(name, f"{hp} HP, +{parry} Parry", (), hp, parry)


def _book_armour() -> dict[str, Protection]:
    """Return every armour in the d100 game's book, by name."""
    armour = {}
    for material, sizes in _BOOK["armour"].items():
        for size, hp in sizes.items():
            name = f"{material} {size} armour"
            aliases = (f"{size} {material} armour", f"{size} {material} armor", f"{material} {size} armor")
            armour[name] = _make_armour(name, size, hp, aliases)
    return armour


_ARMOUR = _book_armour()
_SHIELDS = {name: _make_shield(name, **shield) for name, shield in _BOOK["shields"].items()}
FULL_HP = {name: item.hp for name, item in (_ARMOUR | _SHIELDS).items()}
# The damage factor, in halves, by the highest natural roll that gives it.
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
POOLS = {f"{pool} points": pool for pool in (EXTRA, *SKILL_WEIGHTS)}
OTHER_NUMBERS = (CURRENT_HP, *(Named(name, "left to spend") for name in POOLS))


class Rules:
    """The game's skills, difficulties and gear as one table plays them. Every sheet carries one."""

    def __init__(self, method: str, scale: float, house: House) -> None:
        self.method, self.scale, self.house = method, scale, house
        added = [Trait(rule.name, "a house skill", basis=rule.uses) for rule in house.of(SKILL)]
        self.skills = {skill.name: skill for skill in (*_SKILLS, *added)}
        self.traits = (*self.skills.values(), *ATTRIBUTES)
        shifts = _BOOK["difficulties"] | {rule.name: rule.amount for rule in house.of(DIFFICULTY)}
        self.shifts: dict[str, int] = dict(sorted(shifts.items(), key=lambda row: -row[1]))
        self.levels = [Level(name, takes_number=name == "Insane") for name in ("Moronic", *self.shifts)]
        self.weapons = house_weapons(_WEAPONS, house)
        self.armour = dict(_ARMOUR)
        for rule in house.of(ARMOUR):
            aliases = _ARMOUR[rule.name].aliases if rule.name in _ARMOUR else ()
            self.armour[rule.name] = _make_armour(rule.name, rule.uses[0], rule.amount, aliases)
        self.shields = _SHIELDS | {
            rule.name: _make_shield(rule.name, rule.amount, rule.parry) for rule in house.of(SHIELD)
        }

    def under(self, house: House) -> "Rules":
        """Return these rules with another set of house rules."""
        return self if house == self.house else rules_with(self.method, self.scale, house)

    def skills_of(self, attribute: str | None) -> list[Trait]:
        """Return an attribute's skills or, for None, the Other Skills."""
        return [skill for skill in self.skills.values() if skill.basis == ((attribute,) if attribute else ())]


rules_with = lru_cache(maxsize=256)(Rules)
BOOK = Rules(METHOD.default, 1, NO_HOUSE)


def rules_under(choices: HouseRules, house: House) -> Rules:
    """Return the rules for a table's choices and house rules."""
    return rules_with(choices.get(METHOD.key, METHOD.default), float(choices.get(SCALE.key, SCALE.default)), house)
