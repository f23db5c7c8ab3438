"""Equipping a weapon, armour or a shield. What is put away goes into the bag."""

from collections import Counter

from engine.characters import bag, effects
from engine.characters.character import Character
from engine.dice.tree import Node
from engine.errors import Refusal, reading
from engine.rules.fighting import Mark, find_weapon_skill
from engine.rules.sheets import Sheet
from engine.text.names import matches, pick


def owns(character: Character, item: str) -> bool:
    """Return whether the character is using an item, carries it, has dropped it, or had it made up for them."""
    return (
        item in character.game.require_gear().in_use(character.sheet)
        or item in effects.dropped(character)
        or any(weapon.name == item for weapon in character.made_weapons)
        or bag.count(character.parts.bag, item) > 0
    )


def may_use(character: Character, item: str) -> bool:
    """Return whether the character may equip an item at a table where only GMs hand out gear.

    That is so if they own it, or if it is no object at all, such as bare hands.
    """
    gear = character.game.require_gear()
    return owns(character, item) or item not in gear.in_use(gear.equip(character.sheet, item, by_gm=True))


def require_owned(character: Character, item: str) -> None:
    """Refuse to let a character use gear that they don't own, at a table where only GMs hand it out."""
    if not may_use(character, item):
        raise Refusal(f"{character.name} has no {item}, and at this table only a GM hands out weapons and armour.")


def equip(character: Character, typed: str, by_gm: bool, may_take_anything: bool) -> Character:
    """Equip the named item. Unless `may_take_anything`, the character must own it."""
    gear = character.game.require_gear()
    gear.require_available(character.sheet, typed)
    if bag.count(character.parts.bag, typed) and not matches(typed, gear.items(character.sheet)):
        problem = f"{character.name} carries that, but has no numbers for it."
        raise Refusal(f"{problem} A GM can make it a weapon by adding skill and damage.")
    with reading("item"):
        hint = "Pick one from the list. A GM can make up a weapon by adding skill and damage."
        item = pick(typed, gear.items(character.sheet), "item", hint).name
    if not may_take_anything:
        require_owned(character, item)
    after = _with_gear_changed(character, gear.equip(character.sheet, item, by_gm))
    return effects.unmarked(after, Mark.DROPPED, weapon=item)


def after_dropping(before: Character, after: Character, weapon: str) -> Character:
    """Return a fighter with a weapon on the ground, and no longer in their hand or their bag.

    `before` is the fighter as the blow began. A weapon that was only named for one attack leaves nothing to pick up.
    """
    if weapon in (*before.game.require_gear().in_use(before.sheet), *effects.dropped(before)):
        return effects.marked(after, Mark.DROPPED, weapon)
    if not bag.count(after.parts.bag, weapon):
        return after
    return effects.marked(after.with_bag(bag.changed(after.parts.bag, weapon, -1)), Mark.DROPPED, weapon)


def equip_made_up_weapon(character: Character, name: str, skill: str, damage: Node) -> Character:
    """Equip a weapon that a GM makes up, with the skill that it uses and its damage."""
    gear = character.game.require_gear()
    chosen = find_weapon_skill(skill, gear.weapon_skills(character.sheet), character.traits)
    return _with_gear_changed(character, gear.add_made_up_weapon(character.sheet, name, chosen, damage))


def _with_gear_changed(character: Character, sheet: Sheet) -> Character:
    """Give the character a new sheet. Gear that it equips leaves the bag, and gear that it unequips goes in."""
    gear = character.game.require_gear()
    before, after = Counter(gear.in_use(character.sheet)), Counter(gear.in_use(sheet))
    contents = character.parts.bag
    for item in after - before:
        if bag.count(contents, item) and item not in effects.dropped(character):
            contents = bag.changed(contents, item, -1)
    for item in before - after:
        contents = bag.changed(contents, item, 1)
    return character.but(sheet=sheet).with_parts(bag=contents)
