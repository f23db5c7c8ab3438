"""book.toml, as values. What a table can change is in `Rules`, which every sheet carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.games.common import load
from engine.rules.fighting import UNARMED, Weapon
from engine.rules.plans import Level
from engine.rules.sheets import Trait
from engine.text.wording import dice_count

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


@dataclass(frozen=True, eq=False)
class Rules:
    skills: Sequence[Trait] = _SKILLS
    difficulties: Sequence[str] = tuple(_BOOK["difficulties"])
    weapons: Sequence[Weapon] = _WEAPONS

    @cached_property
    def levels(self) -> Sequence[Level]:
        return [
            Level(name, dice_count(dice), (str(dice), f"{dice} {name.rstrip(' 019')}", f"{name.rstrip(' 019')} {dice}"))
            for dice, name in enumerate(self.difficulties, 1)
        ]
