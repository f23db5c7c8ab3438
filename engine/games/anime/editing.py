"""A GM's corrections to a d100 sheet, and write-in skills."""

from collections.abc import Sequence

from engine.errors import Refusal
from engine.games.anime import book
from engine.games.anime.points import with_points
from engine.games.anime.sheet import AnimeSheet
from engine.rules.sheets import own_skill_name
from engine.text.names import Named
from engine.text.parsing import within


def correctable(sheet: AnimeSheet) -> Sequence[Named]:
    return (*sheet.traits, *book.TALLIES)


def meanings() -> Sequence[Named]:
    return ()


def correct(sheet: AnimeSheet, name: str, value: int, meaning: str | None) -> AnimeSheet:
    if name == book.CURRENT_HP.name:
        return sheet.but(wounds=sheet.max_hp - within(value, name, 0, sheet.max_hp))
    if name in book.POOLS:
        return with_points(sheet, book.POOLS[name], within(value, name) - sheet.points.get(book.POOLS[name], 0))
    if name in sheet.attributes:
        gained = within(value, name, 1, 100) // 2 - sheet.attributes[name] // 2
        return with_points(sheet.but(attributes={**sheet.attributes, name: value}), name, gained)
    return sheet.with_skills({name: within(value, name)})


def add_skill(sheet: AnimeSheet, name: str, attributes: str | None) -> AnimeSheet:
    if attributes:
        raise Refusal("A write-in is an Other Skill, which has no attribute. Leave out attributes.")
    return sheet.with_skills({own_skill_name(name, correctable(sheet), len(sheet.write_ins)): 0})
