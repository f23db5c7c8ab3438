"""Taking up a weapon, armour or a shield. What is put away goes into the bag."""

from collections import Counter

from engine.characters import bag, effects
from engine.characters.character import Character
from engine.errors import Refusal, reading
from engine.rules.fighting import Armed, Mark
from engine.rules.sheets import Sheet
from engine.text.names import pick


def owns(character: Character, item: str) -> bool:
    made = character.sheet.made_weapons if isinstance(character.sheet, Armed) else ()
    theirs = [
        *character.game.need_gear().in_use(character.sheet),
        *effects.dropped(character),
        *(each.name for each in made),
    ]
    return item in theirs or bag.count(character.parts.bag, item) > 0


def may_use(character: Character, item: str) -> bool:
    """At a table where only GMs hand out gear. Bare hands are nobody's to give."""
    gear = character.game.need_gear()
    return owns(character, item) or item not in gear.in_use(gear.equip(character.sheet, item, by_gm=True))


def require_owned(character: Character, item: str) -> None:
    if not may_use(character, item):
        raise Refusal(f"{character.name} has no {item}, and at this table only a GM hands out weapons and armour.")


def equipped(character: Character, typed: str, by_gm: bool, may_take_anything: bool) -> Character:
    gear = character.game.need_gear()
    with reading("item"):
        hint = "Pick one from the list. A GM can make up a weapon by adding skill and damage."
        item = pick(typed, gear.items(character.sheet), "item", hint).name
    if not may_take_anything:
        require_owned(character, item)
    after = _swapped(character, gear.equip(character.sheet, item, by_gm))
    return effects.unmarked(after, Mark.DROPPED, weapon=item)


def with_invented(character: Character, name: str, skill: str, damage: int) -> Character:
    gear = character.game.need_gear()
    chosen = pick(skill, gear.weapon_skills(character.sheet), "weapon skill", option="skill").name
    return _swapped(character, gear.invent(character.sheet, name, chosen, damage))


def _swapped(character: Character, sheet: Sheet) -> Character:
    was, now = (Counter(character.game.need_gear().in_use(each)) for each in (character.sheet, sheet))
    contents = character.parts.bag
    for item in now - was:
        if bag.count(contents, item) and item not in effects.dropped(character):
            contents = bag.changed(contents, item, -1)
    for item in was - now:
        contents = bag.changed(contents, item, 1)
    return character.but(sheet=sheet).with_parts(bag=contents)
