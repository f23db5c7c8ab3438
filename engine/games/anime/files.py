"""A d100 sheet in a character file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from engine import limits
from engine.errors import Refusal, Unclear
from engine.games.anime import book, editing, gear, points
from engine.games.anime.house import MOST_HP, HouseRuleEditor
from engine.games.anime.sheet import MOST_WOUNDS, AnimeSheet, Award, Worn
from engine.games.common import read_attributes, read_weapons, slug, without_zeros, write_weapons
from engine.games.house_rules import with_kept
from engine.rules.house import SKILL
from engine.text.amounts import is_plain
from engine.text.fields import Fields
from engine.text.names import Named, exact
from engine.text.parsing import read_note


def write(sheet: AnimeSheet) -> dict[str, object]:
    return {
        "attributes": {slug(name): score for name, score in sheet.attributes.items()},
        "skills": {slug(name): sheet.skill(name) for name in book.BOOK.skills}
        | {name: n for name, n in sheet.skills.items() if name in sheet.rules.skills and name not in book.BOOK.skills},
        "write-ins": {skill.name: sheet.skill(skill.name) for skill in sheet.write_ins},
        "points": {slug(pool): left for pool, left in sheet.points.items()},
        "awards": [award.model_dump() for award in sheet.awards],
        "earlier-awards": sheet.earlier_awards,
        "xp": sheet.xp,
        "wounds": sheet.wounds,
        "minutes-rested": sheet.rested,
        **write_weapons(sheet),
        "armour": sheet.armour and sheet.armour.model_dump(),
        "shield": sheet.shield and sheet.shield.model_dump(),
    }


def read(blank: AnimeSheet, fields: Fields) -> AnimeSheet:
    blank, pools = with_kept(blank, fields, partial(HouseRuleEditor, is_kept=True)), fields.section("points")
    pool_names = [Named(pool) for pool in book.POOLS.values()]
    left = {pool.name: pools.number(name, -limits.LARGEST_NUMBER) for pool, name in pools.each(pool_names)}
    sheet = blank.but(
        attributes=read_attributes(fields, book.ATTRIBUTES, 100),
        points=without_zeros(left),
        awards=tuple(map(_read_award, fields.sections("awards", points.MOST_AWARDS))),
        earlier_awards=fields.number("earlier-awards", default=0),
        xp=fields.number("xp", default=0),
        wounds=fields.number("wounds", high=MOST_WOUNDS, default=0),
        rested=fields.number("minutes-rested", high=119, default=0),
        armour=_read_worn(fields, "armor" if fields.has("armor") else "armour", blank.rules.armour),
        shield=_read_worn(fields, "shield", blank.rules.shields),
    )
    return read_weapons(fields, _read_skills(fields, sheet), gear)


def _read_skills(fields: Fields, sheet: AnimeSheet) -> AnimeSheet:
    # Names under "write-ins" are meant as they stand. Under "skills", a near miss is more likely a slip.
    write_ins, skills = fields.section("write-ins"), fields.section("skills")
    for typed in write_ins.names():
        try:
            ruled = exact(typed, HouseRuleEditor(sheet.rules).listed(SKILL))
            sheet = sheet if ruled else editing.add_skill(sheet, typed, None)
        except Refusal as refusal:
            write_ins.refuse(typed, refusal)
        sheet = sheet.with_skills({(ruled or sheet.write_ins[-1]).name: write_ins.number(typed, default=0)})
    given = set(sheet.skills)
    for typed in skills.names():
        try:
            name = points.skill_named(sheet, typed, as_written=not is_plain(typed))
        except Unclear as unclear:
            skills.refuse(typed, f"{unclear} Write it in full, or list it under write-ins.")
        except Refusal as refusal:
            skills.refuse(typed, refusal)
        if name in given:
            skills.refuse(typed, f"{name} is given twice.")
        given.add(name)
        sheet = sheet.with_skills({name: skills.number(typed, default=0)})
    return sheet


def _read_award(fields: Fields) -> Award:
    award = Award(points=fields.number("points", -limits.LARGEST_NUMBER), note=read_note(fields.text("note", "")))
    fields.finish()
    return award


def _read_worn(fields: Fields, slot: str, listed: Mapping[str, book.Guard]) -> Worn | None:
    value = fields.take(slot, "")
    if not value:
        return None
    section = Fields({"name": value} if isinstance(value, str) else value, fields.path(slot))
    item = section.choice("name", list(listed.values()))
    is_told = section.has("hp")  # and so is out of the book's HP, unless it says
    most = section.number("most", 1, MOST_HP, default=book.FULL_HP.get(item.name, item.hp) if is_told else item.hp)
    worn = Worn.new(replace(item, hp=most)).but(hp=section.number("hp", 0, most, default=most)).fitted(listed)
    section.finish()
    return worn
