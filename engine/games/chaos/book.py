"""The d6 game's names and tables, loaded from book.toml."""

from functools import lru_cache

from engine.games.common import load_toml
from engine.games.house_rules import house_weapons
from engine.rules.fighting import UNARMED, Weapon
from engine.rules.house import DIFFICULTY, NO_HOUSE, SKILL, House
from engine.rules.plans import Level
from engine.rules.sheets import Trait
from engine.text.wording import dice_count, listed

GAME_ID, NAME = "chaos", "Chaos RPG"
MOST_DICE = 10  # that growth can reach
MOST_AT_START = 20  # for what is not human
_BOOK = load_toml(__package__, "book.toml")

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
    """The game's skills, difficulties and weapons as one table plays them. Every sheet carries one."""

    def __init__(self, house: House) -> None:
        self.house = house
        self.weapons = house_weapons(_WEAPONS, house)
        added = [
            Trait(rule.name, f"a house skill, from {listed(rule.uses)}", basis=rule.uses) for rule in house.of(SKILL)
        ]
        self.skills = (*_SKILLS, *added)
        self.traits = (*self.skills, *ATTRIBUTES)
        difficulties = {name: dice for dice, name in enumerate(DIFFICULTIES, 1)}
        difficulties |= {rule.name: rule.amount for rule in house.of(DIFFICULTY)}
        self.dice = dict(sorted(difficulties.items(), key=lambda row: row[1]))
        self.levels = _levels(self.dice)

    def under(self, house: House) -> "Rules":
        """Return the rules with another set of house rules."""
        return rules_under(house)


def _levels(difficulties: dict[str, int]) -> list[Level]:
    """Return each difficulty as a choice, which its number of dice picks too."""
    levels = []
    numbers_taken = set()
    for name, dice in difficulties.items():
        aliases = [f"{dice} {without_number(name)}", f"{without_number(name)} {dice}"]
        if dice not in numbers_taken:  # a bare number means only the first that has it
            aliases.insert(0, str(dice))
        numbers_taken.add(dice)
        levels.append(Level(name, dice_count(dice), tuple(aliases)))
    return levels


def without_number(difficulty: str) -> str:
    """Return a book difficulty's name without its number, so that Superhuman 9 is Superhuman."""
    return difficulty.rstrip(" 019") if difficulty in DIFFICULTIES else difficulty


rules_under = lru_cache(maxsize=256)(Rules)
BOOK = Rules(NO_HOUSE)
