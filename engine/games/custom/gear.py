"""Weapons in a custom game: those under its file's [weapons], an NPC's own attacks, and those that a GM makes up."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from engine.dice.amounts import stored_amount
from engine.dice.display import with_dice
from engine.dice.rolling import Roller
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, has_dice, names_in
from engine.errors import Refusal, Remedy
from engine.games.custom.formulas import middle_face
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.weapon_rules import WeaponRule
from engine.games.gear import BaseGear
from engine.rules.fighting import UNARMED, Weapon
from engine.text.names import Named, exact
from engine.text.wording import number

ALL_ATTACKS = Named("All attacks", "every attack of its own, at once")


class CustomGear(BaseGear[CustomSheet]):
    """Weapons whose damage may be a formula. A listed one's `damage` is 0: `damage_formula` gives the real one."""

    def listed_weapons(self, sheet: CustomSheet) -> Sequence[Weapon]:
        """Return the file's weapons and an NPC's own attacks, less those whose `when` fails on this sheet."""
        return [_as_weapon(rule) for rule in weapon_rules(sheet).values() if sheet.holds(rule.when)]

    def reserved_names(self, sheet: CustomSheet) -> Sequence[Named]:
        """Return the file's weapons and an NPC's own attacks, whose names a made-up weapon may not take."""
        return list(weapon_rules(sheet).values())

    def describe(self, sheet: CustomSheet, weapon: Weapon) -> Named:
        """Return a weapon as a choice to pick, with its usual damage, its skill and its description."""
        listed = weapon_rules(sheet).get(weapon.name, Named(""))
        details = dict.fromkeys((usual_damage(sheet, weapon), weapon.skill or "always hits", listed.about))
        return Named(weapon.name, ", ".join(filter(None, details)), listed.aliases)

    def add_made_up_weapon(self, sheet: CustomSheet, name: str, skill: str, damage: Node) -> CustomSheet:
        """Return the sheet holding a new weapon of a GM's invention, whose damage is a number or dice."""
        if isinstance(damage, int):
            return super().add_made_up_weapon(sheet, name, skill, damage)
        return sheet.with_made_weapon(name, skill, 0, self.reserved_names(sheet), dice=str(damage))

    def weapon_skills(self, sheet: CustomSheet) -> Sequence[Named]:
        """Return the traits that a made-up weapon can use, which are all that can be checked."""
        return sheet.stats.traits

    def weapons(self, sheet: CustomSheet) -> Sequence[Weapon]:
        """Return the file's weapons first, in the order that the GM chose."""
        return sorted(super().weapons(sheet), key=lambda weapon: weapon in sheet.made_weapons)

    def items(self, sheet: CustomSheet) -> Sequence[Named]:
        """Return every weapon that can be equipped, and "All attacks" for an NPC that has its own."""
        return [*super().items(sheet), *([ALL_ATTACKS] if own_attacks(sheet) else [])]

    def equip(self, sheet: CustomSheet, item: str, by_gm: bool) -> CustomSheet:
        return sheet.but(weapon="" if item == ALL_ATTACKS.name and own_attacks(sheet) else item)

    def in_hand(self, sheet: CustomSheet) -> Weapon:
        """Return the equipped weapon, or the first of an NPC's attacks, or refuse if there is none."""
        if weapons := held_weapons(sheet):
            return weapons[0]
        raise Refusal("They have no weapon. A GM can make one up for them.", Remedy.EQUIP)

    def attacks(self, sheet: CustomSheet) -> Sequence[Weapon]:
        """Return an NPC's attacks, less any that it may not use now, unless that would leave none."""
        weapons = held_weapons(sheet)
        if len(weapons) < 2:
            return weapons
        rules = own_attacks(sheet)
        return [weapon for weapon in weapons if sheet.holds(rules[weapon.name].when)] or weapons

    def require_available(self, sheet: CustomSheet, typed: str) -> None:
        """Refuse the typed weapon if the file lists it with a `when` that fails on this sheet."""
        rule = exact(typed, weapon_rules(sheet).values())
        if rule and not sheet.holds(rule.when) and not exact(typed, [Named(made.name) for made in sheet.made_weapons]):
            raise Refusal(f"{rule.name} can be used only when {rule.when}.")

    def in_use(self, sheet: CustomSheet, damaged_too: bool = False) -> Sequence[str]:
        """Return the equipped items that belong in a bag: not the file's first weapon, nor an NPC's attacks."""
        no_objects = [*list(sheet.rules.weapons)[:1], *own_attacks(sheet)]
        return [weapon.name for weapon in held_weapons(sheet) if weapon.name not in (*no_objects, UNARMED)]


def _as_weapon(rule: WeaponRule) -> Weapon:
    return Weapon(name=rule.name, skill=rule.skill, damage=0)


def own_attacks(sheet: CustomSheet) -> Mapping[str, WeaponRule]:
    """Return an NPC's own attacks, by name."""
    attacks = exact(sheet.attacks_of, sheet.rules.npc_attacks) if sheet.attacks_of else None
    return attacks.weapons if attacks else {}


def weapon_rules(sheet: CustomSheet) -> Mapping[str, WeaponRule]:
    """Return an NPC's own attacks, and then the file's weapons that have other names."""
    listed: Mapping[str, WeaponRule] = sheet.rules.weapons
    if not (own := own_attacks(sheet)):
        return listed
    return {**own, **{name: rule for name, rule in listed.items() if not exact(name, own.values())}}


def held_weapons(sheet: CustomSheet) -> list[Weapon]:
    """Return the weapon in hand. If there is none, or it has left the file, return what the sheet would start with."""
    for weapon in sheet.made_weapons:
        if weapon.name == sheet.weapon:
            return [weapon]
    if held := exact(sheet.weapon, weapon_rules(sheet).values()):
        return [_as_weapon(held)]
    rules = own_attacks(sheet).values() or filter(None, [sheet.starting_weapon()])
    return [_as_weapon(rule) for rule in rules]


def damage_formula(sheet: CustomSheet, weapon: Weapon) -> Node:
    """Return a weapon's damage: its number or dice if it is made up, and otherwise the file's formula."""
    if weapon.dice:
        return stored_amount(weapon.dice)
    return weapon.damage if weapon in sheet.made_weapons else weapon_rules(sheet)[weapon.name].damage


def usual_damage(sheet: CustomSheet, weapon: Weapon) -> str:
    """Write a weapon's damage with the sheet's numbers in it, leaving out what only a special roll adds.

    Damage that comes from the roll has no such number, so the weapon's `about` is given if it has one.
    """
    formula = damage_formula(sheet, weapon)
    numbers = sheet.numbers(names_in(formula))
    roller = Roller(middle_face, numbers)

    names_from_the_roll = []

    def write(node: Any) -> str:
        if isinstance(node, Name | Bracketed) and not has_dice(node) and names_in(node) <= numbers.keys():
            with suppress(Refusal):
                return number(roller.value(node).total)
        if isinstance(node, Name):
            names_from_the_roll.append(node.name)
        if isinstance(node, Call) and node.function == "if":
            condition, if_true, branch = node.arguments
            with suppress(Refusal, KeyError):  # a condition that depends on the roll counts as false
                if not has_dice(condition) and roller.value(condition).total:
                    branch = if_true
            return write(Bracketed(branch) if isinstance(branch, Operation) else branch)
        return with_dice(node, roller, 1, write)

    damage = write(formula).replace("+ −", "− ").replace(" + 0", "")
    about = weapon_rules(sheet).get(weapon.name, Named("")).about
    return about if names_from_the_roll and about else f"{damage} damage"


gear = CustomGear()
