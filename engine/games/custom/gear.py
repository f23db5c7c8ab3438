"""Weapons in a custom game: those under its file's [weapons], and those that a GM makes up."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from engine.dice.amounts import stored_amount
from engine.dice.display import with_dice
from engine.dice.rolling import Roller
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, has_dice, names_in
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.sheet import CustomSheet
from engine.games.gear import BaseGear
from engine.rules.fighting import Weapon
from engine.text.names import Named, exact
from engine.text.wording import number


class CustomGear(BaseGear[CustomSheet]):
    """Weapons whose damage may be a formula. A listed one's `damage` is 0: `damage_formula` gives the real one."""

    def listed_weapons(self, sheet: CustomSheet) -> Sequence[Weapon]:
        return [Weapon(name=rule.name, skill=rule.skill, damage=0) for rule in sheet.rules.weapons.values()]

    def reserved_names(self, sheet: CustomSheet) -> Sequence[Named]:
        return list(sheet.rules.weapons.values())

    def describe(self, sheet: CustomSheet, weapon: Weapon) -> Named:
        listed = sheet.rules.weapons.get(weapon.name, Named(""))
        details = f"{usual_damage(sheet, weapon)} damage, {weapon.skill or 'always hits'}"
        return Named(weapon.name, f"{details}, {listed.about}" if listed.about else details, listed.aliases)

    def add_made_up_weapon(self, sheet: CustomSheet, name: str, skill: str, damage: Node) -> CustomSheet:
        if isinstance(damage, int):
            return super().add_made_up_weapon(sheet, name, skill, damage)
        return sheet.with_made_weapon(name, skill, 0, self.reserved_names(sheet), dice=str(damage))

    def weapon_skills(self, sheet: CustomSheet) -> Sequence[Named]:
        return tuple(sheet.rules.traits)

    def weapons(self, sheet: CustomSheet) -> Sequence[Weapon]:
        """Return the file's weapons first, in the order that the GM chose."""
        return sorted(super().weapons(sheet), key=lambda weapon: weapon in sheet.made_weapons)

    def in_hand(self, sheet: CustomSheet) -> Weapon:
        weapon = held_weapon(sheet)
        assert weapon is not None  # a game with no weapons has no gear
        return weapon

    def in_use(self, sheet: CustomSheet) -> Sequence[str]:
        starting_weapon = next(iter(sheet.rules.weapons))
        return [name for name in super().in_use(sheet) if name != starting_weapon]


def held_weapon(sheet: CustomSheet) -> Weapon | None:
    """Return the weapon in hand, or the file's first if that one has left the file, or None if there is neither."""
    for weapon in sheet.made_weapons:
        if weapon.name == sheet.weapon:
            return weapon
    listed = sheet.rules.weapons.values()
    rule = exact(sheet.weapon, listed) or next(iter(listed), None)
    return Weapon(name=rule.name, skill=rule.skill, damage=0) if rule else None


def damage_formula(sheet: CustomSheet, weapon: Weapon) -> Node:
    """Return a weapon's damage: its number or dice if it is made up, and otherwise the file's formula."""
    if weapon.dice:
        return stored_amount(weapon.dice)
    return weapon.damage if weapon in sheet.made_weapons else sheet.rules.weapons[weapon.name].damage


def usual_damage(sheet: CustomSheet, weapon: Weapon) -> str:
    """Write a weapon's damage with the sheet's numbers in it, leaving out what only a special roll adds."""
    formula = damage_formula(sheet, weapon)
    numbers = sheet.numbers(names_in(formula))
    roller = Roller(middle_face, numbers)

    def substitute(node: Any) -> str | None:
        if isinstance(node, Name) and node.name in numbers:
            return number(numbers[node.name])
        if isinstance(node, Call) and node.function == "if":
            condition, if_true, branch = node.arguments
            with suppress(Refusal, KeyError):  # a condition that depends on the roll counts as false
                if not has_dice(condition) and roller.value(condition).total:
                    branch = if_true
            return write(Bracketed(branch) if isinstance(branch, Operation) else branch)
        return None

    def write(node: Node) -> str:
        return str(with_dice(node, roller, 1, substitute))

    return write(formula).replace("+ −", "− ").replace(" + 0", "")


gear = CustomGear()
