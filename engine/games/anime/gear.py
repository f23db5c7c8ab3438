"""Weapons, armour and shields in the d100 game."""

from collections.abc import Mapping, Sequence

from engine.errors import Refusal
from engine.games.anime import book
from engine.games.anime.sheet import AnimeSheet, WornItem
from engine.games.gear import BaseGear
from engine.rules.fighting import Weapon
from engine.text.names import Named

_NO_ARMOUR = Named("No armour", "take it off", ("no armor",))
_NO_SHIELD = Named("No shield", "put it down")
UNEQUIP_CHOICES = _NO_ARMOUR, _NO_SHIELD


class AnimeGear(BaseGear[AnimeSheet]):
    """Weapons, and the two slots for armour and a shield."""

    def listed_weapons(self, sheet: AnimeSheet) -> Sequence[Weapon]:
        """Return the book's weapons, with those that house rules add or change."""
        return sheet.rules.weapons

    def reserved_names(self, sheet: AnimeSheet) -> Sequence[Named]:
        """Return the book's own items, whose names a made-up weapon may not take."""
        return self.items(sheet.but(made_weapons=(), rules=book.BOOK))

    def describe(self, sheet: AnimeSheet, weapon: Weapon) -> Named:
        """Return a weapon as a choice to pick, with its damage and its skill."""
        return Named(weapon.name, f"{weapon.damage} damage, {weapon.skill}")

    def weapon_skills(self, sheet: AnimeSheet) -> Sequence[Named]:
        """Return the skills that a made-up weapon can use: those that rest on no attribute."""
        return (*sheet.rules.skills_of(None), *sheet.write_ins)

    def items(self, sheet: AnimeSheet) -> Sequence[Named]:
        """Return every weapon, shield and armour that can be equipped, and the choices that take one off."""
        items = (*super().items(sheet), *sheet.rules.shields.values(), *sheet.rules.armour.values(), *UNEQUIP_CHOICES)
        return list({item.name: item for item in items}.values())  # a kept house rule may share a newer one's name

    def in_use(self, sheet: AnimeSheet, damaged_too: bool = False) -> Sequence[str]:
        """Return the names of the equipped weapon and of undamaged armour or shield, or any unbroken if asked."""
        slots = ((sheet.armour, sheet.rules.armour), (sheet.shield, sheet.rules.shields))
        names = list(super().in_use(sheet))
        for worn, listed in slots:
            if worn and (worn.hp == listed[worn.name].hp or (damaged_too and worn.hp > 0)):
                names.append(worn.name)
        return names

    def equip(self, sheet: AnimeSheet, item: str, by_gm: bool) -> AnimeSheet:
        """Return the sheet with a weapon, armour or a shield equipped. Only a GM may replace a damaged one."""
        if all(weapon.name != item for weapon in sheet.made_weapons):
            if item in sheet.rules.armour or item == _NO_ARMOUR.name:
                return sheet.but(armour=_equip_in_slot(sheet.armour, item, sheet.rules.armour, by_gm))
            if item in sheet.rules.shields or item == _NO_SHIELD.name:
                return sheet.but(shield=_equip_in_slot(sheet.shield, item, sheet.rules.shields, by_gm))
        return super().equip(sheet, item, by_gm)


def _equip_in_slot(
    worn: WornItem | None, item: str, listed: Mapping[str, book.Protection], by_gm: bool
) -> WornItem | None:
    """Return what a slot holds once this item is equipped in it."""
    if worn and worn.hp < listed[worn.name].hp and not by_gm:
        raise Refusal(f"The {worn.name.lower()} has taken damage, so only a GM can replace or remove it.")
    return WornItem.new(listed[item]) if item in listed else None


gear = AnimeGear()
