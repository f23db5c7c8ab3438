"""book.toml, as values. What a table can change is in `Rules`, which every sheet carries."""

from functools import lru_cache

from engine.games.common import load
from engine.games.house_rules import house_weapons
from engine.rules.fighting import UNARMED, Weapon
from engine.rules.house import DIFFICULTY, NO_HOUSE, SKILL, House
from engine.rules.plans import Level
from engine.rules.sheets import Trait
from engine.text.wording import dice_count, listed

GAME_ID, NAME = "chaos", "Chaos RPG"
MOST_DICE = 10  # that growth can reach
MOST_AT_START = 20  # for what is not human
_BOOK = load(__package__, "book.toml")

ATTRIBUTES = tuple(Trait(name, about, basis=(name,), is_attribute=True) for name, about in _BOOK["attributes"].items())
_SKILLS = tuple(
    Trait(name, skill["about"], tuple(skill.get("aliases", ())), tuple(skill["basis"]), goes_by_aliases=True)
    for name, skill in _BOOK["skills"].items()
)
TRAITS = {trait.name: trait for trait in (*_SKILLS, *ATTRIBUTES)}
TRAINING_MONTHS: list[int] = _BOOK["training-months"]
INJURY_STEPS: list[int] = _BOOK["injury-steps"]
BEST_FIRST: list[str] = _BOOK["best-first"]
NPC_DICE: list[int] = _BOOK["npc-dice"]
WEAPON_SKILLS = tuple(TRAITS[skill] for skill in _BOOK["weapons"]["kinds"])
_WEAPONS = (
    Weapon(name=UNARMED, skill="Strike", damage=_BOOK["weapons"]["unarmed"]),
    *(
        Weapon(name=f"{weight} {kind} weapon", skill=skill, damage=dice)
        for skill, kind in _BOOK["weapons"]["kinds"].items()
        for weight, dice in _BOOK["weapons"]["weights"].items()
    ),
)


DIFFICULTIES: list[str] = _BOOK["difficulties"]


class Rules:
    def __init__(self, house: House) -> None:
        self.house, self.weapons = house, house_weapons(_WEAPONS, house)
        added = (
            Trait(each.name, f"a house skill, from {listed(each.uses)}", basis=each.uses) for each in house.of(SKILL)
        )
        self.skills = (*_SKILLS, *added)
        self.traits = (*self.skills, *ATTRIBUTES)
        rows = {name: dice for dice, name in enumerate(DIFFICULTIES, 1)}
        rows |= {each.name: each.amount for each in house.of(DIFFICULTY)}
        self.dice = dict(sorted(rows.items(), key=lambda row: row[1]))
        first = {dice: name for name, dice in reversed(self.dice.items())}  # a bare number means only one of them
        self.levels = [
            Level(
                name,
                dice_count(dice),
                (*[str(dice)] * (first[dice] == name), f"{dice} {short(name)}", f"{short(name)} {dice}"),
            )
            for name, dice in self.dice.items()
        ]

    def under(self, house: House) -> "Rules":
        return rules_under(house)


def short(difficulty: str) -> str:
    return difficulty.rstrip(" 019") if difficulty in DIFFICULTIES else difficulty


rules_under = lru_cache(maxsize=256)(Rules)
BOOK = Rules(NO_HOUSE)
