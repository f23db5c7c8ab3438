"""Implements the `Display` protocol for the d6 game."""

from collections.abc import Sequence

from engine.games.chaos import book, checks
from engine.games.chaos.gear import gear
from engine.games.chaos.sheet import ChaosSheet
from engine.rules.screens import Section
from engine.rules.sheets import SheetValue, Unit
from engine.text.durations import describe
from engine.text.wording import dice_count, percent, signed


def dice_sections(sheet: ChaosSheet) -> tuple[Section, ...]:
    """Return a section for the attributes and one for the skills, with the dice of each."""
    return tuple(
        Section(title, tuple((trait.name, str(sheet.dice(trait))) for trait in traits), is_traits=True)
        for title, traits in (("Attributes", book.ATTRIBUTES), ("Skills", sheet.skills))
    )


def sections(sheet: ChaosSheet) -> Sequence[Section]:
    """Return the whole d6 sheet as sections to draw: Injury and weapon, attributes, skills and any training."""
    weapon = gear.in_hand(sheet)
    effect = f"every pool loses {dice_count(sheet.dice_lost)}" if sheet.dice_lost else ""
    effect = "down" if sheet.is_down else effect
    in_hand = (("Weapon", f"{weapon.name} ({weapon.skill}, {dice_count(weapon.damage)} of damage)"),)
    trained = tuple((f"{name} training", describe(minutes)) for name, minutes in sheet.training.items())
    shown = [Section("Injury", in_hand, str(sheet.injury), effect), *dice_sections(sheet)]
    return [*shown, Section("Training", trained)] if trained else shown


def readings(sheet: ChaosSheet) -> Sequence[SheetValue]:
    """Return every value on the sheet that the log should mention if it changes."""
    weapon = gear.in_hand(sheet)
    return [
        SheetValue(name="Injury", value=sheet.injury),
        SheetValue(name="Weapon", item=weapon.name, value=weapon.damage, unit=Unit.DICE),
        *(SheetValue(name=trait.name, value=sheet.dice(trait)) for trait in (*book.ATTRIBUTES, *sheet.skills)),
        *(SheetValue(name=name, value=minutes, unit=Unit.MINUTES) for name, minutes in sheet.training.items()),
    ]


def introduction(sheet: ChaosSheet) -> Sequence[Section]:
    """Return what the table is shown of a new character: the attributes."""
    return dice_sections(sheet)[:1]


def gains(sheet: ChaosSheet) -> Sequence[Section]:
    """Return a section for each trait that has changed since creation, with the dice from each source."""
    sections = []
    for trait in (*book.ATTRIBUTES, *sheet.skills):
        sources = [(source, signed(dice)) for source, dice in sheet.gains(trait).items() if dice]
        if sources:
            sections.append(Section(trait.name, (("start", str(sheet.start(trait))), *sources), str(sheet.dice(trait))))
    return sections


def chart(sheet: ChaosSheet) -> Sequence[Sequence[str]]:
    """Return the rows of a printed sheet's chart: each pool's chance against each difficulty, under headings."""
    difficulties = sheet.rules.dice
    rows = [["Chance against", *(f"{dice} {book.without_number(name)}" for name, dice in difficulties.items())]]
    for dice in range(1, 11):
        chances = [percent(checks.odds(dice, opposing_dice)) for opposing_dice in difficulties.values()]
        rows.append([dice_count(dice), *chances])
    return rows


def remarks(sheet: ChaosSheet) -> dict[str, list[str]]:
    """Return what a GM should know about an imported sheet: the skills that its player invented."""
    return {"Skills of their own": list(sheet.invented)}
