"""Moving a made-up weapon's numbers from sheet to sheet, along with the item."""

from engine import limits
from engine.characters import bag, effects
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.rules.fighting import Armed, Weapon
from engine.text.names import exact


def among(goods: Bag, character: Character) -> list[Weapon]:
    """Return the character's made-up weapons that these goods include."""
    return [weapon for weapon in character.made_weapons if bag.count(goods, weapon.name)]


def copied_to(taker: Character, goods: Bag, source: Character) -> Character:
    """Return the taker with the source's made-up weapons among the goods, less any that their sheet can't take."""
    gear, sheet = taker.game.gear, taker.sheet
    if gear is None or not isinstance(sheet, Armed) or taker.parts.is_stand_in or source.game.id != taker.game.id:
        return taker
    for weapon in among(goods, source):
        is_usable = exact(weapon.skill, gear.weapon_skills(sheet)) and not exact(weapon.name, gear.items(sheet))
        if is_usable and len(sheet.made_weapons) < limits.MADE_WEAPONS:
            sheet = sheet.but(made_weapons=(*sheet.made_weapons, weapon))
    return taker.but(sheet=sheet)


def without_those_given(giver: Character, goods: Bag, taker: Character) -> Character:
    """Return the giver without the made-up weapons that the taker now has, unless the giver still has another."""
    sheet = giver.sheet
    if not isinstance(sheet, Armed):
        return giver
    given = [
        weapon
        for weapon in among(goods, taker)
        if weapon.name not in (sheet.weapon, *effects.dropped(giver)) and not bag.count(giver.bag, weapon.name)
    ]
    return giver.but(sheet=sheet.but(made_weapons=tuple(one for one in sheet.made_weapons if one not in given)))
