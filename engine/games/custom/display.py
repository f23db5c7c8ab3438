"""Implements the `Display` protocol for a custom game."""

from collections.abc import Sequence

from engine.dice.tree import has_dice
from engine.games.custom.gear import held_weapon, usual_damage
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, COUNTERS, DERIVED, SKILLS
from engine.rules.screens import Section
from engine.rules.sheets import Reading, Unit
from engine.text.names import key
from engine.text.wording import number

DAMAGE_TAKEN = "Damage taken"


def health(sheet: CustomSheet) -> Reading:
    """Return the health counter or, in a game with none, the damage taken."""
    stat = sheet.stats.health
    return sheet.counters([stat])[0] if stat else Reading(name=DAMAGE_TAKEN, value=sheet.wounds)


def describe_reading(reading: Reading) -> str:
    """Write a value with its maximum, such as "7/12"."""
    return f"{reading.value:,}" + ("" if reading.most is None else f"/{reading.most:,}")


def stats_section(sheet: CustomSheet, kind: str) -> Section:
    """Return the section for the stats under one heading."""
    names = [stat.name for stat in sheet.stats.of_kind(kind)]
    numbers = sheet.numbers(names)
    rows = tuple((name, number(numbers[name]) if name in numbers else "?") for name in names)
    return Section("Worked out" if kind == DERIVED else kind.capitalize(), rows, is_traits=kind != DERIVED)


def draft_summary(sheet: CustomSheet) -> list[Section]:
    """Return the counters and derived numbers that a draft gives. Dice are shown unrolled until it is finished."""
    counters = sheet.stats.of_kind(COUNTERS)
    dice = {stat.name: str(formula) for stat in counters for formula in stat.formulas if has_dice(formula)}
    rows = [(counter.name, dice.get(counter.name, describe_reading(counter))) for counter in sheet.counters()]
    rows += stats_section(sheet, DERIVED).rows
    return [Section("So far", tuple(rows))] if rows else []


def _status_section(sheet: CustomSheet) -> Section:
    """Return the section at the top of a sheet: health, the other counters, the weapon and unspent points."""
    reading = health(sheet)
    rows = [(counter.name, describe_reading(counter)) for counter in sheet.counters() if counter.name != reading.name]
    if weapon := held_weapon(sheet):
        rows.append(("Weapon", f"{weapon.name} ({usual_damage(sheet, weapon)} damage)"))
    if sheet.points:
        rows.append(("Skill points to spend", str(sheet.points)))
    return Section(
        reading.name, tuple(rows), describe_reading(reading), "down" if sheet.stats.health and not reading.value else ""
    )


def sections(sheet: CustomSheet) -> Sequence[Section]:
    stat_sections = [stats_section(sheet, kind) for kind in (ATTRIBUTES, SKILLS, DERIVED)]
    party = Section("The party", tuple((counter.name, describe_reading(counter)) for counter in sheet.party_counters()))
    return [_status_section(sheet), *(section for section in (*stat_sections, party) if section.rows)]


def readings(sheet: CustomSheet) -> Sequence[Reading]:
    readings = sheet.counters()
    if not sheet.stats.health:
        readings.insert(0, health(sheet))
    names = [stat.name for stat in sheet.stats.listed if stat.kind in (ATTRIBUTES, SKILLS)]
    numbers = sheet.numbers(names)
    readings += [Reading(name=name, value=numbers[name]) for name in names]
    if weapon := held_weapon(sheet):
        readings.append(Reading(name="Weapon", item=weapon.name, value=0, unit=Unit.ITEM))
    return [*readings, Reading(name="Skill points", value=sheet.points)]


def introduction(sheet: CustomSheet) -> Sequence[Section]:
    shown = [stats_section(sheet, ATTRIBUTES)]
    if counters := tuple((counter.name, describe_reading(counter)) for counter in sheet.counters()):
        shown.append(Section("Starts with", counters))
    return shown


def gains(sheet: CustomSheet) -> Sequence[Section]:
    return ()


def chart(sheet: CustomSheet) -> Sequence[Sequence[str]]:
    book: Rulebook = sheet.rules
    rows = [["A check", book.file.about or "is worked out as"]]
    rows += [[name, book.file.roll[name].about or str(formula)] for name, formula in book.check.lines]
    rows += [[rule.outcome.name, rule.condition_in_words] for rule in book.check.outcome_rules]
    if book.difficulty_values:
        rows.append(
            ["Difficulties", ", ".join(f"{name} {number(value)}" for name, value in book.difficulty_values.items())]
        )
    for attribute in book.file.attributes:
        if skills := [skill.name for skill in sheet.stats.of_kind(SKILLS) if attribute in skill.trait.basis]:
            rows.append([f"{attribute} skills", ", ".join(skills)])
    return rows


def remarks(sheet: CustomSheet) -> dict[str, list[str]]:
    known_keys = {name for stat in sheet.stats.listed if stat.is_on_sheet for name in stat.trait.keys}
    hidden = [name for name in sheet.values if name not in known_keys]
    weapon = held_weapon(sheet)
    if sheet.weapon and (weapon is None or key(weapon.name) != key(sheet.weapon)):
        hidden.append(sheet.weapon)
    fixed = {stat.name: stored_value(sheet.fixed, stat) for stat in sheet.stats.listed}
    return {
        "Kept out of sight, as this game lacks them": hidden,
        "Set in place of the game's formula": [f"{name} {value}" for name, value in fixed.items() if value is not None],
    }
