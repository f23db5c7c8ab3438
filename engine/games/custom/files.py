"""Writing a custom game's sheet to a character file, and reading it back."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from engine import limits
from engine.dice.amounts import read_amount
from engine.games import sheet_files
from engine.games.custom.gear import gear
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, CLASSES, COUNTERS, SKILLS, Stats
from engine.games.sheet_files import ArmedSheetFile
from engine.rules.sheets import own_skill_name, read_field_text
from engine.text.durations import DAY
from engine.text.file_errors import PROBLEMS, Mistakes
from engine.text.file_models import (
    Natural,
    Signed,
    at_most,
    between,
    choose,
    choose_keys,
    read_whole_number,
    text_parsed_by,
    validate,
)
from engine.text.names import exact, key
from engine.text.parsing import one_line

_STORED_KINDS = (ATTRIBUTES, SKILLS, COUNTERS)

_StoredNumbers = dict[Annotated[str, text_parsed_by(lambda typed: key(one_line(typed)))], Signed]
_StoredName = Annotated[str, text_parsed_by(lambda typed: one_line(typed)[: limits.NOTE_LENGTH])]
_OwnSkillName = Annotated[str, text_parsed_by(lambda typed: own_skill_name(typed, (), 0))]
_Lines = Annotated[tuple[str, ...], text_parsed_by(read_field_text)]
_MOST_TEXTS = 200  # with those that have left the game


class _SheetFile(ArmedSheetFile):
    """The fields of a custom game's sheet in a character file."""

    # The game's file gives the names and ranges in these three, so they are checked later.
    attributes: dict[str, object] = {}
    skills: dict[str, object] = {}
    counters: dict[str, object] = {}
    class_name: _StoredName = Field("", alias="class")
    fields: Annotated[dict[str, _Lines], at_most(_MOST_TEXTS)] = {}
    own_skills: Annotated[dict[_OwnSkillName, _StoredName], at_most(limits.OWN_SKILLS)] = {}
    ticks: _StoredNumbers = {}
    attacks_of: _StoredName = ""
    kept_class: _StoredName = ""
    kept_fields: Annotated[dict[_StoredName, _Lines], at_most(_MOST_TEXTS)] = {}
    tops: _StoredNumbers = {}
    fixed: _StoredNumbers = {}
    kept: _StoredNumbers = {}
    points: Natural = 0
    wounds: Natural = 0
    minutes_rested: Annotated[int, between(0, DAY - 1)] = 0


def write(sheet: CustomSheet) -> dict[str, object]:
    """Return the sheet's fields in a character file.

    Under "kept" is each stored value that does not show as it is: it has left the game, or is past its range.
    """
    numbers = sheet.with_party({}).numbers()  # as they will be read, at any table
    sections: dict[str, dict[str, int]] = {kind: {} for kind in _STORED_KINDS}
    shown_by_key = {}
    for stat in sheet.stats.listed:
        has_value = stat.kind == ATTRIBUTES or stored_value(sheet.values, stat) is not None
        if has_value and stat.kind in sections:
            sections[stat.kind][stat.name] = shown_by_key[key(stat.name)] = numbers[stat.name]
    chosen = sheet.chosen_class
    texts = {name: "\n".join(lines) for name, lines in sheet.texts.items()}
    kept_texts = {name: text for name, text in texts.items() if not exact(name, sheet.rules.fields)}
    optional = {
        "class": chosen.name if chosen else "",
        "fields": {field.name: "\n".join(lines) for field, lines in sheet.text_fields() if lines},
        "own-skills": sheet.own_skills,
        "ticks": sheet.ticks,
        "attacks-of": sheet.attacks_of,
        "kept-class": "" if chosen else sheet.class_key,
        "kept-fields": kept_texts,
        "tops": sheet.tops,
        "fixed": sheet.fixed,
        "kept": {name: value for name, value in sheet.values.items() if shown_by_key.get(name) != value},
        "points": sheet.points,
        "wounds": sheet.wounds,
        "minutes-rested": sheet.rested,
        **sheet_files.write_weapons(sheet),
    }
    return {**sections, **{name: value for name, value in optional.items() if value}}


def read(blank: CustomSheet, document: Mapping[str, object]) -> CustomSheet:
    """Return the sheet that a character file's fields describe."""
    file = validate(_SheetFile, document)
    own_skills = {key(name): (name, key(attribute)) for name, attribute in file.own_skills.items()}
    blank = blank.but(own_skills=dict(own_skills.values()), attacks_of=key(file.attacks_of), ticks=file.ticks)
    with Mistakes() as mistakes:
        with mistakes.at():
            blank = _with_class_and_texts(blank, file)
        with mistakes.at():
            given = _read_values(file, blank.stats)
    sheet = blank.but(
        tops=file.tops, fixed=file.fixed, points=file.points, wounds=file.wounds, rested=file.minutes_rested
    ).with_values(given)
    # A counter whose rolled top the file leaves out is taken to be full.
    for stat in sheet.stats.of_kind(COUNTERS):
        if stat.keeps_top and stat.name in given and stored_value(sheet.tops, stat) is None:
            sheet = sheet.with_values({stat.name: given[stat.name]}, "tops")
    with Mistakes() as mistakes:
        for counter in sheet.counters():
            if given.get(counter.name, 0) > counter.value:
                mistakes.add((COUNTERS,), f"{counter.name} can be at most {counter.most}, not {given[counter.name]}.")
        shown = sheet.numbers(given)
        sheet = sheet.but(values=sheet.values | file.kept)
        for name, value in sheet.numbers(given).items():
            if name in given and value not in (given[name], shown[name]):
                mistakes.add(("kept",), f"this has another value for {name}. Remove it from here.")
        return _with_weapons(sheet, file, mistakes)


def _with_class_and_texts(sheet: CustomSheet, file: _SheetFile) -> CustomSheet:
    """Return the sheet with the class and the text fields that a character file gives it."""
    class_name = file.kept_class
    texts = {key(name): lines for name, lines in file.kept_fields.items() if lines}
    with Mistakes() as mistakes:
        if file.class_name:
            with mistakes.at("class"):
                class_name = choose(file.class_name, [stat.trait for stat in sheet.stats.of_kind(CLASSES)]).name
        for typed, field in choose_keys("fields", file.fields, sheet.rules.fields, mistakes).items():
            if file.fields[typed]:
                texts[key(field.name)] = file.fields[typed]
    return sheet.but(class_key=key(class_name), texts=texts)


def _read_values(file: _SheetFile, stats: Stats) -> dict[str, int]:
    """Return the file's attributes, skills and counters, under the game's names for them."""
    values = {}
    with Mistakes() as mistakes:
        for kind in _STORED_KINDS:
            section = getattr(file, kind)
            traits = [stat.trait for stat in stats.of_kind(kind)]
            chosen = choose_keys(kind, section, traits, mistakes)
            for typed, trait in chosen.items():
                stat = stats[trait.name]
                with mistakes.at(kind, typed):
                    values[stat.name] = read_whole_number(section[typed], stat.low, stat.high)
            for trait in traits:
                if kind == ATTRIBUTES and trait not in chosen.values():
                    mistakes.add((kind, trait.name), PROBLEMS["missing"])
    return values


def _with_weapons(sheet: CustomSheet, file: _SheetFile, mistakes: Mistakes) -> CustomSheet:
    """Add the file's weapons. Their names and skills are not checked, since they may have left the game since."""
    for position, entry in enumerate(file.made_weapons, 1):
        with mistakes.at("made-weapons", position):
            damage = gear.check_damage(entry.damage)
            dice = str(read_amount(entry.dice)) if entry.dice else ""
            sheet = sheet.with_made_weapon(entry.name, _as_name(entry.skill), damage, (), dice)
    name = _as_name(file.weapon)
    is_made_up = any(weapon.name == name for weapon in sheet.made_weapons)
    listed = exact(name, sheet.rules.weapons.values())
    return sheet.but(weapon=listed.name if listed and not is_made_up else name)


def _as_name(typed: str) -> str:
    """Return typed text on one line, cut to the length of a skill's name."""
    return one_line(typed)[: limits.SKILL_NAME_LENGTH]
