"""A file's weapons, and those that a GM makes up."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from engine.dice.rolling import Roller
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, has_dice, names_in
from engine.dice.working import with_dice
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.sheet import CustomSheet
from engine.rules.fighting import UNARMED, Weapon
from engine.text.names import Named, exact
from engine.text.parsing import within
from engine.text.wording import number


def weapons(sheet: CustomSheet) -> Sequence[Weapon]:
    """A listed one's damage is its formula."""
    made = [Named(each.name) for each in sheet.made_weapons]
    listed = (each for each in sheet.rules.weapons.values() if not exact(each.name, made))
    return (*(Weapon(name=each.name, skill=each.skill, damage=0) for each in listed), *sheet.made_weapons)


def damage_of(sheet: CustomSheet, weapon: Weapon) -> Node:
    return weapon.damage if weapon in sheet.made_weapons else sheet.rules.weapons[weapon.name].damage


def usual_damage(sheet: CustomSheet, weapon: Weapon) -> str:
    """With the sheet's numbers in it, and less whatever only a special roll adds."""
    formula = damage_of(sheet, weapon)
    numbers = sheet.numbers(names_in(formula))
    roller = Roller(middle_face, numbers)

    def instead(node: Any) -> str | None:
        if isinstance(node, Call) and node.function == "if":
            test, yes, no = node.arguments
            with suppress(Refusal, KeyError):
                no = yes if not has_dice(test) and roller.value(test).total else no
            return str(with_dice(Bracketed(no) if isinstance(no, Operation) else no, roller, 1, instead))
        return number(numbers[node.name]) if isinstance(node, Name) and node.name in numbers else None

    return str(with_dice(formula, roller, 1, instead)).replace("+ −", "− ").replace(" + 0", "")


def held(sheet: CustomSheet) -> list[Weapon]:
    """One, in a game that has any: the file's first, if theirs has left the file."""
    if made := [each for each in sheet.made_weapons if each.name == sheet.weapon]:
        return made
    listed = sheet.rules.weapons.values()
    found = exact(sheet.weapon, listed) or next(iter(listed), None)
    return [Weapon(name=found.name, skill=found.skill, damage=0)] if found else []


def in_hand(sheet: CustomSheet) -> Weapon:
    return held(sheet)[0]


def items(sheet: CustomSheet) -> Sequence[Named]:
    def named(weapon: Weapon) -> Named:
        listed = sheet.rules.weapons.get(weapon.name, Named(""))
        details = f"{usual_damage(sheet, weapon)} damage, {weapon.skill or 'always hits'}"
        return Named(weapon.name, ", ".join(filter(None, (details, listed.about))), listed.aliases)

    return list(map(named, weapons(sheet)))


def weapon_skills(sheet: CustomSheet) -> Sequence[Named]:
    return tuple(sheet.rules.traits)


def in_use(sheet: CustomSheet) -> Sequence[str]:
    """The file's first is what everyone has."""
    name = in_hand(sheet).name
    return [] if name in (UNARMED, next(iter(sheet.rules.weapons))) else [name]


def equip(sheet: CustomSheet, item: str, by_gm: bool) -> CustomSheet:
    return sheet.but(weapon=item)


def invent(sheet: CustomSheet, name: str, skill: str, damage: int) -> CustomSheet:
    listed = list(sheet.rules.weapons.values())
    return sheet.holding_made(name, skill, within(damage, "Damage", 0, 10_000), listed)
