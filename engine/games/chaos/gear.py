"""Weapons in the d6 game. The game lists none, so these are house rulings."""

from collections.abc import Sequence

from engine.dice.tree import Node
from engine.games import weapon_damage
from engine.games.chaos import book
from engine.games.chaos.sheet import ChaosSheet
from engine.games.gear import BaseGear
from engine.rules.fighting import Weapon
from engine.text.names import Named
from engine.text.parsing import within
from engine.text.wording import dice_count


class ChaosGear(BaseGear[ChaosSheet]):
    """Weapons whose damage is a number of dice."""

    def listed_weapons(self, sheet: ChaosSheet) -> Sequence[Weapon]:
        return sheet.rules.weapons

    def reserved_names(self, sheet: ChaosSheet) -> Sequence[Named]:
        return [Named(weapon.name) for weapon in book.BOOK.weapons]

    def describe(self, sheet: ChaosSheet, weapon: Weapon) -> Named:
        return Named(weapon.name, f"{dice_count(weapon.damage)}, {weapon.skill}")

    def weapon_skills(self, sheet: ChaosSheet) -> Sequence[Named]:
        return book.WEAPON_SKILLS

    def damage_as_number(self, damage: Node) -> int:
        return weapon_damage.as_number_of_d6(damage)

    def check_damage(self, damage: int) -> int:
        return within(damage, "Damage in dice", 1, 30)


gear = ChaosGear()
