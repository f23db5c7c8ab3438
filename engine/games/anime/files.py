"""Writing a d100 sheet to a character file, and reading it back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator

from engine.errors import Refusal, Unclear
from engine.games import sheet_files
from engine.games.anime import book, editing
from engine.games.anime.gear import gear
from engine.games.anime.house import MOST_HP, HouseRuleEditor
from engine.games.anime.points import MOST_AWARDS, skill_named
from engine.games.anime.sheet import MOST_WOUNDS, AnimeSheet, Award, WornItem
from engine.games.common import without_zeros
from engine.games.sheet_files import BuiltInSheetFile, number_for_each, slug
from engine.rules.house import SKILL
from engine.text.amounts import is_plain
from engine.text.file_errors import InvalidFile, Mistakes
from engine.text.file_models import (
    FileModel,
    Natural,
    Signed,
    Text,
    at_most,
    between,
    choose,
    text_parsed_by,
    validate,
)
from engine.text.names import exact
from engine.text.parsing import read_note, within


class _AwardEntry(FileModel):
    """An award of skill points in a character file."""

    points: Signed
    note: Annotated[str, text_parsed_by(read_note)] = ""


class _WornEntry(FileModel):
    """Armour or a shield, which may be given as just its name."""

    name: Text
    hp: Natural | None = None
    most: Annotated[int, between(1, MOST_HP)] | None = None

    @classmethod
    def expand_shorthand(cls, value: object) -> dict[str, object]:
        """Read a bare string as the item's name."""
        return {"name": value} if isinstance(value, str) else super().expand_shorthand(value)

    def to_worn(self, listed: Mapping[str, book.Protection]) -> WornItem:
        """Return the item as this table lists it, with the damage that the entry gives it."""
        with InvalidFile.at("name"):
            item = choose(self.name, list(listed.values()))
        if self.hp is None:
            return WornItem.new(replace(item, hp=self.most or item.hp)).with_listed_hp(listed)
        # HP is out of the book's full HP, unless the entry says otherwise.
        most = self.most or book.FULL_HP.get(item.name, item.hp)
        with InvalidFile.at("hp"):
            hp = within(self.hp, "this", 0, most)
        return WornItem.new(replace(item, hp=most)).but(hp=hp).with_listed_hp(listed)


_Slot = Annotated[_WornEntry | None, BeforeValidator(lambda value: value or None)]


class _SheetFile(BuiltInSheetFile):
    """The fields of a d100 sheet in a character file."""

    SPELLINGS = {"armor": "armour"}

    attributes: Annotated[dict[str, int], number_for_each(book.SKILL_WEIGHTS, Annotated[int, between(1, 100)])]
    skills: dict[str, Natural | None] = {}
    write_ins: dict[str, Natural | None] = {}
    points: Annotated[dict[str, int], number_for_each(book.POOLS.values(), Signed, default=0)] = {}
    awards: Annotated[list[_AwardEntry], at_most(MOST_AWARDS)] = []
    earlier_awards: Natural = 0
    xp: Natural = 0
    wounds: Annotated[int, between(0, MOST_WOUNDS)] = 0
    minutes_rested: Annotated[int, between(0, 119)] = 0
    armour: _Slot = None
    shield: _Slot = None


def write(sheet: AnimeSheet) -> dict[str, object]:
    """Return the sheet's fields in a character file."""
    book_skills = {slug(name): sheet.skill(name) for name in book.BOOK.skills}
    house_skills = {
        name: value
        for name, value in sheet.skills.items()
        if name in sheet.rules.skills and name not in book.BOOK.skills
    }
    return {
        "attributes": {slug(name): score for name, score in sheet.attributes.items()},
        "skills": book_skills | house_skills,
        "write-ins": {skill.name: sheet.skill(skill.name) for skill in sheet.write_ins},
        "points": {slug(pool): left for pool, left in sheet.points.items()},
        "awards": [award.model_dump() for award in sheet.awards],
        "earlier-awards": sheet.earlier_awards,
        "xp": sheet.xp,
        "wounds": sheet.wounds,
        "minutes-rested": sheet.rested,
        **sheet_files.write_weapons(sheet),
        **sheet_files.write_kept_rules(sheet),
        "armour": sheet.armour and sheet.armour.model_dump(),
        "shield": sheet.shield and sheet.shield.model_dump(),
    }


def read(blank: AnimeSheet, document: Mapping[str, object]) -> AnimeSheet:
    """Return the sheet that a character file's fields describe."""
    file = validate(_SheetFile, document)
    sheet = sheet_files.with_kept_rules(blank, file.house_rules, partial(HouseRuleEditor, is_kept=True)).but(
        attributes=file.attributes,
        points=without_zeros(file.points),
        awards=tuple(Award(points=award.points, note=award.note) for award in file.awards),
        earlier_awards=file.earlier_awards,
        xp=file.xp,
        wounds=file.wounds,
        rested=file.minutes_rested,
    )
    with Mistakes() as mistakes:
        with mistakes.at("armour"):
            sheet = sheet.but(armour=file.armour and file.armour.to_worn(sheet.rules.armour))
        with mistakes.at("shield"):
            sheet = sheet.but(shield=file.shield and file.shield.to_worn(sheet.rules.shields))
        sheet = _with_write_ins(sheet, file.write_ins, mistakes)
        sheet = _with_skills(sheet, file.skills, mistakes)
        return sheet_files.with_weapons(sheet, file, gear, mistakes)


def _with_write_ins(sheet: AnimeSheet, write_ins: Mapping[str, int | None], mistakes: Mistakes) -> AnimeSheet:
    """Add the skills under "write-ins", whose names are meant exactly as they stand."""
    house_skills = HouseRuleEditor(sheet.rules).listed(SKILL)
    for typed, value in write_ins.items():
        with mistakes.at("write-ins", typed):
            skill = exact(typed, house_skills)
            if skill is None:
                sheet = editing.add_skill(sheet, typed, None)
                skill = sheet.write_ins[-1]
            sheet = sheet.with_skills({skill.name: value or 0})
    return sheet


def _with_skills(sheet: AnimeSheet, skills: Mapping[str, int | None], mistakes: Mistakes) -> AnimeSheet:
    """Add the skills under "skills", where a name that is close to a real skill's is refused as a likely typo."""
    given = set(sheet.skills)
    for typed, value in skills.items():
        with mistakes.at("skills", typed):
            try:
                name = skill_named(sheet, typed, as_written=not is_plain(typed))
            except Unclear as unclear:
                raise Refusal(f"{unclear} Write it in full, or list it under write-ins.") from None
            if name in given:
                raise Refusal(f"{name} is given twice.")
            given.add(name)
            sheet = sheet.with_skills({name: value or 0})
    return sheet
