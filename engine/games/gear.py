"""The handling of weapons that every game shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from engine.dice.tree import Node
from engine.games import weapon_damage
from engine.rules.fighting import UNARMED, Armed, Weapon
from engine.text.names import Named, key
from engine.text.parsing import within

A = TypeVar("A", bound=Armed)


class BaseGear(ABC, Generic[A]):
    """Implements the `Gear` protocol. A game's subclass says which weapons it lists, and how they are described."""

    @abstractmethod
    def listed_weapons(self, sheet: A) -> Sequence[Weapon]:
        """Return the game's own weapons, with any that house rules add."""

    @abstractmethod
    def reserved_names(self, sheet: A) -> Sequence[Named]:
        """Return the items whose names a made-up weapon may not take."""

    @abstractmethod
    def describe(self, sheet: A, weapon: Weapon) -> Named:
        """Return a weapon as a choice to pick, with its damage and its skill."""

    @abstractmethod
    def weapon_skills(self, sheet: A) -> Sequence[Named]:
        """Return the skills that a made-up weapon can use."""

    def damage_as_number(self, damage: Node) -> int:
        """Return the number that a weapon keeps for the number or dice that were typed."""
        return weapon_damage.as_fixed_number(damage)

    def check_damage(self, damage: int) -> int:
        """Return a made-up weapon's damage, or refuse it if it is out of range."""
        return within(damage, "Damage", 0, 10_000)

    def weapons(self, sheet: A) -> Sequence[Weapon]:
        """Return every weapon that the sheet can use. A made-up one hides a listed one of the same name."""
        made_up = {key(weapon.name) for weapon in sheet.made_weapons}
        listed = [weapon for weapon in self.listed_weapons(sheet) if key(weapon.name) not in made_up]
        return [*sheet.made_weapons, *listed]

    def items(self, sheet: A) -> Sequence[Named]:
        """Return every weapon that the sheet can equip, as choices to pick from."""
        return [self.describe(sheet, weapon) for weapon in self.weapons(sheet)]

    def in_hand(self, sheet: A) -> Weapon:
        """Return the weapon that the sheet has equipped."""
        return next(weapon for weapon in self.weapons(sheet) if weapon.name == sheet.weapon)

    def attacks(self, sheet: A) -> Sequence[Weapon]:
        """Return the weapons that an attack uses unless one is named: by default, only the equipped one."""
        return [self.in_hand(sheet)]

    def require_available(self, sheet: A, typed: str) -> None:
        """Do nothing, since by default a sheet may use any of the game's weapons."""
        return

    def in_use(self, sheet: A, damaged_too: bool = False) -> Sequence[str]:
        """Return the equipped weapon's name in a list, which is empty if the character is unarmed."""
        name = self.in_hand(sheet).name
        return [] if name == UNARMED else [name]

    def equip(self, sheet: A, item: str, by_gm: bool) -> A:
        return sheet.but(weapon=item)

    def add_made_up_weapon(self, sheet: A, name: str, skill: str, damage: Node) -> A:
        """Return the sheet holding a new weapon of a GM's invention, or refuse its name or its damage."""
        number = self.check_damage(self.damage_as_number(damage))
        return sheet.with_made_weapon(name, skill, number, self.reserved_names(sheet))
