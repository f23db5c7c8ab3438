"""A d6 sheet in a character file."""

from engine import limits
from engine.errors import Refusal
from engine.games.chaos import book, editing, gear
from engine.games.chaos.house import HouseRuleEditor
from engine.games.chaos.sheet import MOST_TRAINING, ChaosSheet
from engine.games.common import read_attributes, read_weapons, slug, without_zeros, write_weapons
from engine.games.house_rules import with_kept
from engine.text import durations
from engine.text.fields import Fields


def write(sheet: ChaosSheet) -> dict[str, object]:
    return {
        "attributes": {slug(name): dice for name, dice in sheet.attributes.items()},
        "invented": {name: list(map(slug, basis)) for name, basis in sheet.invented.items()},
        "training": {name: durations.describe(minutes) for name, minutes in sheet.training.items()},
        "criticals": sheet.criticals,
        "rulings": sheet.rulings,
        "injury": sheet.injury,
        "minutes-rested": sheet.rested,
        **write_weapons(sheet),
    }


def read(blank: ChaosSheet, fields: Fields) -> ChaosSheet:
    blank = with_kept(blank, fields, HouseRuleEditor)
    sheet = blank.but(rules=book.BOOK, attributes=read_attributes(fields, book.ATTRIBUTES, book.MOST_AT_START))
    invented = fields.section("invented")
    for name in invented.names():
        basis = invented.take(name)
        try:
            sheet = editing.add_skill(sheet, name, " ".join(map(str, basis)) if isinstance(basis, list) else str(basis))
        except Refusal as refusal:
            invented.refuse(name, refusal)
    training, criticals, rulings = fields.section("training"), fields.section("criticals"), fields.section("rulings")
    most = limits.LARGEST_NUMBER
    sheet = sheet.but(rules=blank.rules)
    sheet = sheet.but(
        training={trait.name: _read_time(training, name) for trait, name in training.each(sheet.traits)},
        criticals=without_zeros({skill.name: criticals.number(name) for skill, name in criticals.each(sheet.skills)}),
        rulings=without_zeros({trait.name: rulings.number(name, -most) for trait, name in rulings.each(sheet.traits)}),
        injury=fields.number("injury", default=0),
        rested=fields.number("minutes-rested", high=durations.DAY - 1, default=0),
    )
    # Someone copying a paper sheet writes its skills as they stand.
    skills = fields.section("skills")
    for skill, name in skills.each(sheet.skills):
        sheet = editing.correct(sheet, skill.name, skills.number(name, 1, sheet.ceiling(skill)), None)
    return read_weapons(fields, sheet, gear)


def _read_time(fields: Fields, name: str) -> int:
    typed = fields.text(name)
    try:
        return min(MOST_TRAINING, durations.read(typed))
    except Refusal as refusal:
        fields.refuse(name, refusal)
