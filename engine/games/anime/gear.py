"""Weapons, armour and shields."""

from collections.abc import Mapping, Sequence

from engine.errors import Refusal
from engine.games.anime import book
from engine.games.anime.sheet import AnimeSheet, Worn
from engine.games.common import held
from engine.games.house_rules import armed_with
from engine.rules.fighting import UNARMED, Weapon
from engine.text.names import Named
from engine.text.parsing import within

_NO_ARMOUR = Named("No armour", "take it off", ("no armor",))
_NO_SHIELD = Named("No shield", "put it down")
BARE = _NO_ARMOUR, _NO_SHIELD


def weapons(sheet: AnimeSheet) -> Sequence[Weapon]:
    return armed_with(sheet, sheet.rules.weapons)


def in_hand(sheet: AnimeSheet) -> Weapon:
    return held(sheet, weapons(sheet))


def items(sheet: AnimeSheet) -> Sequence[Named]:
    arms = (Named(weapon.name, f"{weapon.damage} damage, {weapon.skill}") for weapon in weapons(sheet))
    found = (*arms, *sheet.rules.shields.values(), *sheet.rules.armour.values(), *BARE)
    return list({each.name: each for each in found}.values())  # a kept house rule may share a newer one's name


def weapon_skills(sheet: AnimeSheet) -> Sequence[Named]:
    return (*sheet.rules.skills_of(None), *sheet.write_ins)


def in_use(sheet: AnimeSheet) -> Sequence[str]:
    slots = ((sheet.armour, sheet.rules.armour), (sheet.shield, sheet.rules.shields))
    whole = [worn.name for worn, listed in slots if worn and worn.hp == listed[worn.name].hp]
    return whole if sheet.weapon == UNARMED else [sheet.weapon, *whole]


def equip(sheet: AnimeSheet, item: str, by_gm: bool) -> AnimeSheet:
    if any(each.name == item for each in sheet.made_weapons):
        return sheet.but(weapon=item)
    if item in sheet.rules.armour or item == _NO_ARMOUR.name:
        return sheet.but(armour=_replace(sheet.armour, item, sheet.rules.armour, by_gm))
    if item in sheet.rules.shields or item == _NO_SHIELD.name:
        return sheet.but(shield=_replace(sheet.shield, item, sheet.rules.shields, by_gm))
    return sheet.but(weapon=item)


def _replace(worn: Worn | None, item: str, listed: Mapping[str, book.Guard], by_gm: bool) -> Worn | None:
    if worn and worn.hp < listed[worn.name].hp and not by_gm:
        raise Refusal(f"The {worn.name.lower()} has taken damage, so only a GM can replace or remove it.")
    return Worn.new(listed[item]) if item in listed else None


def invent(sheet: AnimeSheet, name: str, skill: str, damage: int) -> AnimeSheet:
    listed = items(sheet.but(made_weapons=(), rules=book.BOOK))
    return sheet.holding_made(name, skill, within(damage, "Damage", 0, 10_000), listed)
