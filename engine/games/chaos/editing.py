"""Implements the `Editing` protocol for the d6 game: a GM's changes to a sheet, and invented skills."""

import re
from collections.abc import Mapping, Sequence

from engine import limits
from engine.errors import Refusal, Unclear, explain
from engine.games.chaos import book
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import add_amounts, rename_key, without_zeros
from engine.rules.sheets import own_skill_name
from engine.text.names import Named, matches, pick
from engine.text.parsing import within
from engine.text.wording import listed

INJURY = Named("Injury", "the total so far")
_CHANGE = Named("Change", "it grew or shrank in play", ("growth", "experience", "age", "illness"))
_CORRECTION = Named("Correction", "its starting value was mistyped", ("typo", "starting value"))


def correctable(sheet: ChaosSheet) -> Sequence[Named]:
    """Return the numbers that a GM can set: skills, attributes and Injury."""
    return (*sheet.traits, INJURY)


def meanings() -> Sequence[Named]:
    """Return the two reasons that a GM can give for setting an attribute: it changed in play, or was mistyped."""
    return _CHANGE, _CORRECTION


def correct(sheet: ChaosSheet, name: str, value: int, meaning: str | None) -> ChaosSheet:
    """Return the sheet with the named number set by a GM. For an attribute, ask why unless `meaning` says."""
    if name == INJURY.name:
        return sheet.but(injury=within(value, name))
    within(value, name, 1, book.MOST_AT_START)
    if name in sheet.attributes:
        meant = matches(meaning or "", meanings())
        if len(meant) != 1:
            raise Unclear(
                f"Has {name} changed in play, so that skills follow at 1 for every 2 dice from its start? "
                f"Or should it have started at {value}? Then skills are worked out again, and gains since are kept.",
                {"It changed in play": _CHANGE.name, "It was mistyped": _CORRECTION.name},
            )
        if meant == [_CORRECTION]:
            return sheet.but(attributes={**sheet.attributes, name: value})
    trait = next(trait for trait in sheet.traits if trait.name == name)
    if within(value, name, 1, sheet.ceiling(trait)) == sheet.dice(trait):
        return sheet
    return sheet.but(rulings=without_zeros(add_amounts(sheet.rulings, {name: value - sheet.uncapped(trait)})))


def template_numbers(sheet: ChaosSheet) -> Sequence[Named]:
    """Return the numbers that a bestiary row can set: the skills and attributes."""
    return sheet.traits


def with_template_numbers(sheet: ChaosSheet, numbers: Mapping[str, int]) -> ChaosSheet:
    """Return the sheet with a bestiary row's numbers set, taking its attributes as starting values."""
    attributes_first = sorted(numbers, key=lambda name: name not in sheet.attributes)  # skills follow from them
    for name in attributes_first:
        sheet = correct(sheet, name, numbers[name], _CORRECTION.name)
    return sheet


def read_basis(attributes: str | None) -> tuple[str, ...]:
    """Parse a typed list of attributes, such as "mind and dex", into their names."""
    if len(attributes or "") > limits.NOTE_LENGTH:
        raise Refusal(f"A list of attributes can have at most {limits.NOTE_LENGTH} characters.")
    words = [word for word in re.split(r"[\W_]+", attributes or "") if word.casefold() not in ("", "and")]
    hint = f"They are {listed(attribute.name for attribute in book.ATTRIBUTES)}."
    try:
        return tuple(pick(word, book.ATTRIBUTES, "attribute", hint).name for word in words)
    except Unclear as unclear:
        raise Refusal(explain(unclear)) from None  # one tap would replace the whole list


def add_skill(sheet: ChaosSheet, name: str, attributes: str | None) -> ChaosSheet:
    """Return the sheet with a newly invented skill, which must rest on two or more different attributes."""
    name = own_skill_name(name, correctable(sheet), len(sheet.invented))
    basis = read_basis(attributes)
    if len(basis) < 2 or len(set(basis)) < len(basis):
        raise Refusal("An invented skill needs two or more different attributes, such as attributes: Mind, Dexterity.")
    return sheet.but(invented={**sheet.invented, name: basis})


def own_skills(sheet: ChaosSheet) -> Sequence[Named]:
    """Return the skills that the player invented."""
    return [skill for skill in sheet.skills if skill.name in sheet.invented]


def rename_skill(sheet: ChaosSheet, name: str, typed: str) -> ChaosSheet:
    return _with_name(
        sheet, name, own_skill_name(typed, [named for named in correctable(sheet) if named.name != name], 0)
    )


def remove_skill(sheet: ChaosSheet, name: str, by_gm: bool) -> ChaosSheet:
    """Return the sheet without an invented skill. Only a GM may remove one that has changed in play."""
    if not by_gm and name in sheet.training | sheet.criticals | sheet.rulings:
        raise Refusal(f"{name} has changed in play, so only a GM can remove it. You can rename it.")
    return _with_name(sheet, name, None)


def _with_name(sheet: ChaosSheet, name: str, new: str | None) -> ChaosSheet:
    """Return the sheet with an invented skill renamed everywhere or, if `new` is None, removed."""
    parts = ("invented", "training", "criticals", "rulings")
    return sheet.but(**{part: rename_key(getattr(sheet, part), name, new) for part in parts})
