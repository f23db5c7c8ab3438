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
        """Return the book's weapons, with those that house rules add or change."""
        return sheet.rules.weapons

    def reserved_names(self, sheet: ChaosSheet) -> Sequence[Named]:
        """Return the book's own weapons, whose names a made-up weapon may not take."""
        return [Named(weapon.name) for weapon in book.BOOK.weapons]

    def describe(self, sheet: ChaosSheet, weapon: Weapon) -> Named:
        """Return a weapon as a choice to pick, with its damage dice and its skill."""
        return Named(weapon.name, f"{dice_count(weapon.damage)}, {weapon.skill}")

    def weapon_skills(self, sheet: ChaosSheet) -> Sequence[Named]:
        """Return the skills that a made-up weapon can use."""
        return book.WEAPON_SKILLS

    def damage_as_number(self, damage: Node) -> int:
        """Return typed damage as a number of d6, or refuse other dice by offering the nearest number."""
        return weapon_damage.as_number_of_d6(damage)

    def check_damage(self, damage: int) -> int:
        """Return a weapon's number of damage dice, or refuse it unless it is from 1 to 30."""
        return within(damage, "Damage in dice", 1, 30)


gear = ChaosGear()
