"""Writing a d6 sheet to a character file, and reading it back."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from engine.games import sheet_files
from engine.games.chaos import book, editing
from engine.games.chaos.gear import gear
from engine.games.chaos.house import HouseRuleEditor
from engine.games.chaos.sheet import MOST_TRAINING, ChaosSheet
from engine.games.common import without_zeros
from engine.games.sheet_files import BuiltInSheetFile, number_for_each, slug
from engine.rules.sheets import Trait
from engine.text import durations
from engine.text.file_errors import Mistakes
from engine.text.file_models import (
    Natural,
    Positive,
    Signed,
    between,
    choose_keys,
    parsed_by,
    text_parsed_by,
    validate,
)
from engine.text.parsing import within

_ATTRIBUTE_NAMES = [attribute.name for attribute in book.ATTRIBUTES]
_StartingDice = Annotated[int, between(1, book.MOST_AT_START)]


def _join_with_spaces(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _read_training_minutes(typed: str) -> int:
    return min(MOST_TRAINING, durations.read(typed))


class _SheetFile(BuiltInSheetFile):
    """The fields of a d6 sheet in a character file."""

    attributes: Annotated[dict[str, int], number_for_each(_ATTRIBUTE_NAMES, _StartingDice)]
    invented: dict[str, Annotated[str, parsed_by(_join_with_spaces)]] = {}
    training: dict[str, Annotated[int, text_parsed_by(_read_training_minutes)]] = {}
    criticals: dict[str, Natural] = {}
    rulings: dict[str, Signed] = {}
    injury: Natural = 0
    minutes_rested: Annotated[int, between(0, durations.DAY - 1)] = 0
    skills: dict[str, Positive] = {}  # never written; someone copying a paper sheet gives them as they stand


def write(sheet: ChaosSheet) -> dict[str, object]:
    """Return the sheet's fields in a character file."""
    return {
        "attributes": {slug(name): dice for name, dice in sheet.attributes.items()},
        "invented": {name: list(map(slug, basis)) for name, basis in sheet.invented.items()},
        "training": {name: durations.describe(minutes) for name, minutes in sheet.training.items()},
        "criticals": sheet.criticals,
        "rulings": sheet.rulings,
        "injury": sheet.injury,
        "minutes-rested": sheet.rested,
        **sheet_files.write_weapons(sheet),
        **sheet_files.write_kept_rules(sheet),
    }


def read(blank: ChaosSheet, document: Mapping[str, object]) -> ChaosSheet:
    """Return the sheet that a character file's fields describe."""
    file = validate(_SheetFile, document)
    blank = sheet_files.with_kept_rules(blank, file.house_rules, HouseRuleEditor)
    # An invented skill may share a house skill's name, so these are added under the book's rules alone.
    sheet = blank.but(rules=book.BOOK, attributes=file.attributes)
    with Mistakes() as mistakes:
        for name, attributes in file.invented.items():
            with mistakes.at("invented", name):
                sheet = editing.add_skill(sheet, name, attributes)
        sheet = sheet.but(rules=blank.rules)
        sheet = sheet.but(
            training=_by_trait("training", file.training, sheet.traits, mistakes),
            criticals=without_zeros(_by_trait("criticals", file.criticals, sheet.skills, mistakes)),
            rulings=without_zeros(_by_trait("rulings", file.rulings, sheet.traits, mistakes)),
            injury=file.injury,
            rested=file.minutes_rested,
        )
        for typed, skill in choose_keys("skills", file.skills, sheet.skills, mistakes).items():
            with mistakes.at("skills", typed):
                dice = within(file.skills[typed], "this", 1, sheet.ceiling(skill))
                sheet = editing.correct(sheet, skill.name, dice, None)
        return sheet_files.with_weapons(sheet, file, gear, mistakes)


def _by_trait(section: str, numbers: Mapping[str, int], traits: Sequence[Trait], mistakes: Mistakes) -> dict[str, int]:
    """Return a section's numbers under their traits' proper names."""
    return {trait.name: numbers[typed] for typed, trait in choose_keys(section, numbers, traits, mistakes).items()}
