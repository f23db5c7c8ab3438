"""Implements the `Editing` protocol for the d100 game: a GM's corrections, and write-in skills."""

from collections.abc import Mapping, Sequence

from engine.errors import Refusal
from engine.games.anime import book
from engine.games.anime.points import with_points
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import rename_key
from engine.rules.sheets import own_skill_name
from engine.text.names import Named
from engine.text.parsing import within


def correctable(sheet: AnimeSheet) -> Sequence[Named]:
    """Return the numbers that a GM can set: skills, attributes, current HP and unspent points."""
    return (*sheet.traits, *book.OTHER_NUMBERS)


def meanings() -> Sequence[Named]:
    """Return nothing, since the d100 game never asks a GM why a number is being set."""
    return ()


def correct(sheet: AnimeSheet, name: str, value: int, meaning: str | None) -> AnimeSheet:
    """Return the sheet with the named number set by a GM. An attribute's skill points follow its score."""
    if name == book.CURRENT_HP.name:
        return sheet.but(wounds=sheet.max_hp - within(value, name, 0, sheet.max_hp))
    if name in book.POOLS:
        pool = book.POOLS[name]
        return with_points(sheet, pool, within(value, name) - sheet.points.get(pool, 0))
    if name in sheet.attributes:
        gained = within(value, name, 1, 100) // 2 - sheet.attributes[name] // 2
        return with_points(sheet.but(attributes={**sheet.attributes, name: value}), name, gained)
    return sheet.with_skills({name: within(value, name)})


def template_numbers(sheet: AnimeSheet) -> Sequence[Named]:
    """Return the traits that a bestiary row can set. HP stands for Hit Points, unless a power scale applies."""
    return [
        Named(trait.name, aliases=(*trait.aliases, *book.CURRENT_HP.aliases))
        if trait.name == "Hit Points" and sheet.rules.scale == 1
        else trait
        for trait in sheet.traits
    ]


def with_template_numbers(sheet: AnimeSheet, numbers: Mapping[str, int]) -> AnimeSheet:
    """Return the sheet with a bestiary row's numbers set, and no skill points left to spend."""
    for name, value in numbers.items():
        sheet = correct(sheet, name, value, None)
    return sheet.but(points={})


def add_skill(sheet: AnimeSheet, name: str, attributes: str | None) -> AnimeSheet:
    """Return the sheet with a new skill of the player's own at 0, or refuse if it is given attributes."""
    if attributes:
        raise Refusal("A write-in is an Other Skill, which has no attribute. Leave out attributes.")
    return sheet.with_skills({own_skill_name(name, correctable(sheet), len(sheet.write_ins)): 0})


def own_skills(sheet: AnimeSheet) -> Sequence[Named]:
    """Return the skills that the player added to the sheet."""
    return sheet.write_ins


def rename_skill(sheet: AnimeSheet, name: str, typed: str) -> AnimeSheet:
    new = own_skill_name(typed, [named for named in correctable(sheet) if named.name != name], 0)
    return sheet.but(skills=rename_key(sheet.skills, name, new))


def remove_skill(sheet: AnimeSheet, name: str, by_gm: bool) -> AnimeSheet:
    """Return the sheet without a player's own skill, refunding its points. Only a GM may remove one with points."""
    if sheet.skill(name) and not by_gm:
        raise Refusal(f"{name} has points in it, so only a GM can remove it and give them back. You can rename it.")
    for weapon in sheet.made_weapons:
        if weapon.skill == name:
            raise Refusal(f"{weapon.name} uses {name}. A GM can give that weapon another skill first.")
    return with_points(sheet.but(skills=rename_key(sheet.skills, name, None)), book.EXTRA, sheet.skill(name))
