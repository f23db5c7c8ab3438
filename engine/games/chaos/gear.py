"""Weapons. The game lists none, so these are house rulings."""

from collections.abc import Sequence

from engine.games.chaos import book
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import held
from engine.games.house_rules import armed_with
from engine.rules.fighting import UNARMED, Weapon
from engine.text.names import Named
from engine.text.parsing import within
from engine.text.wording import dice_count


def weapons(sheet: ChaosSheet) -> Sequence[Weapon]:
    return armed_with(sheet, sheet.rules.weapons)


def in_hand(sheet: ChaosSheet) -> Weapon:
    return held(sheet, weapons(sheet))


def items(sheet: ChaosSheet) -> Sequence[Named]:
    return [Named(weapon.name, f"{dice_count(weapon.damage)}, {weapon.skill}") for weapon in weapons(sheet)]


def weapon_skills(sheet: ChaosSheet) -> Sequence[Named]:
    return book.WEAPON_SKILLS


def in_use(sheet: ChaosSheet) -> Sequence[str]:
    return [] if sheet.weapon == UNARMED else [sheet.weapon]


def equip(sheet: ChaosSheet, item: str, by_gm: bool) -> ChaosSheet:
    return sheet.but(weapon=item)


def invent(sheet: ChaosSheet, name: str, skill: str, damage: int) -> ChaosSheet:
    listed = items(sheet.but(made_weapons=(), rules=book.BOOK))
    return sheet.holding_made(name, skill, within(damage, "Damage in dice", 1, 30), listed)
