"""Implements the `Display` protocol for a custom game."""

from collections.abc import Sequence

from engine.dice.tree import has_dice
from engine.games.custom.formulas import middle_face
from engine.games.custom.gear import held_weapons, own_attacks, usual_damage
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, COUNTERS, DERIVED, SKILLS
from engine.games.custom.traits import on_the_sheet
from engine.rules.screens import Section
from engine.rules.sheets import SheetValue, Unit, sheet_value
from engine.text.names import exact, key
from engine.text.wording import clipped, grouped, number

DAMAGE_TAKEN, CLASS = "Damage taken", "Class"
_TEXT_IN_THE_LOG = 60


def health(sheet: CustomSheet) -> SheetValue:
    """Return the health counter or, in a game with none, the damage taken."""
    stat = sheet.stats.health
    return sheet.counters([stat])[0] if stat else sheet_value(DAMAGE_TAKEN, sheet.wounds)


def is_down(sheet: CustomSheet) -> bool:
    """Return whether the file's `down` holds or, if it has none, whether health is at 0."""
    if (condition := sheet.rules.fight["down"]) is not None:
        return sheet.holds(condition)
    stat = sheet.stats.health
    if stat is None:
        return False
    value = stored_value(sheet.values, stat)  # its top is at least 1, so this settles it with no formula
    return (health(sheet).value if value is None else value) <= 0


def describe_reading(reading: SheetValue) -> str:
    """Write a value with its maximum, such as "7/12"."""
    return grouped(reading.value) + ("" if reading.most is None else f"/{reading.most:,}")


def stats_section(sheet: CustomSheet, kind: str) -> Section:
    """Return the section for the stats under one heading."""
    names = [stat.name for stat in sheet.stats.of_kind(kind)]
    numbers = sheet.numbers(names)
    rows = tuple((name, number(numbers[name]) if name in numbers else "?") for name in names)
    if sheet.rules.listed is not None and kind != DERIVED:
        rows = tuple((stat.name, on_the_sheet(sheet, stat.trait)) for stat in sheet.stats.of_kind(kind))
    return Section("Worked out" if kind == DERIVED else kind.capitalize(), rows, is_traits=kind != DERIVED)


def draft_summary(sheet: CustomSheet) -> list[Section]:
    """Return the counters and derived numbers that a draft gives. Dice are shown unrolled until it is finished."""
    counters = sheet.stats.of_kind(COUNTERS)
    dice = {stat.name: str(formula) for stat in counters for formula in stat.formulas if has_dice(formula)}
    if chosen := sheet.chosen_class:
        rule = sheet.rules.classes[chosen.name].consequences
        dice |= {name: str(formula) for name, formula in rule.set.items() if has_dice(formula)}
        dice |= {name: "to be rolled" for name, formula in rule.change.items() if has_dice(formula)}
        sheet = sheet.with_class_applied([stat.name for stat in counters], middle_face)
    in_use = [counter for counter in sheet.counters() if counter.most != 0 or counter.name in dice]
    rows = [(counter.name, dice.get(counter.name, describe_reading(counter))) for counter in in_use]
    rows += stats_section(sheet, DERIVED).rows
    return [Section("So far", tuple(rows))] if rows else []


def _counter_rows(sheet: CustomSheet) -> list[tuple[str, str]]:
    """Return a row for each counter but those whose maximum is 0, such as another class's spell slots."""
    return [(counter.name, describe_reading(counter)) for counter in sheet.counters() if counter.most != 0]


def _status_section(sheet: CustomSheet) -> Section:
    """Return the section at the top of a sheet: health, the other counters, the weapon and unspent points."""
    reading = health(sheet)
    rows = [(name, value) for name, value in _counter_rows(sheet) if name != reading.name]
    if chosen := sheet.chosen_class:
        rows.insert(0, (CLASS, chosen.name))
    for weapon in held_weapons(sheet):
        label = "Attack" if weapon.name in own_attacks(sheet) else "Weapon"
        rows.append((label, f"{weapon.name} ({usual_damage(sheet, weapon)})"))
    if ticked := sheet.ticked_skills:
        rows.append(("Ticked", ", ".join(ticked)))
    if sheet.points:
        rows.append(("Skill points to spend", str(sheet.points)))
    note = "down" if is_down(sheet) else ""
    if sheet.rules.hit is not None and not sheet.stats.health and not sheet.wounds:  # no damage is tallied
        return Section("Condition", tuple(rows), note=note)
    return Section(reading.name, tuple(rows), describe_reading(reading), note)


def sections(sheet: CustomSheet) -> Sequence[Section]:
    """Return the whole sheet as sections to draw: status, attributes, skills, derived numbers and the party."""
    stat_sections = [stats_section(sheet, kind) for kind in (ATTRIBUTES, SKILLS, DERIVED)]
    party = Section("The party", tuple((counter.name, describe_reading(counter)) for counter in sheet.party_counters()))
    return [_status_section(sheet), *(section for section in (*stat_sections, party) if section.rows)]


def readings(sheet: CustomSheet) -> Sequence[SheetValue]:
    """Return every value on the sheet that the log should mention if it changes."""
    readings = sheet.counters()
    if not sheet.stats.health:
        readings.insert(0, health(sheet))
    names = [stat.name for stat in sheet.stats.listed if stat.kind in (ATTRIBUTES, SKILLS)]
    numbers = sheet.numbers(names)
    readings += [sheet_value(name, numbers[name]) for name in names]
    for stat in sheet.stats.of_kind(DERIVED) if sheet.fixed else ():
        if (fixed := stored_value(sheet.fixed, stat)) is not None:
            readings.append(sheet_value(stat.name, fixed))
    readings += [SheetValue(name=name, value=1, unit=Unit.TICK) for name in sheet.ticked_skills]
    if weapons := held_weapons(sheet):
        readings.append(_text_sheet_value("Weapon", ", ".join(weapon.name for weapon in weapons)))
    if chosen := sheet.chosen_class:
        readings.append(_text_sheet_value(CLASS, chosen.name))
    for field, lines in sheet.text_fields():
        if lines:
            readings.append(_text_sheet_value(field.name, f"“{clipped(' '.join(lines), _TEXT_IN_THE_LOG)}”"))
    return [*readings, sheet_value("Skill points", sheet.points)]


def _text_sheet_value(name: str, item: str) -> SheetValue:
    return SheetValue(name=name, item=item, value=0, unit=Unit.ITEM)


def introduction(sheet: CustomSheet) -> Sequence[Section]:
    """Return what the table is shown of a new character: any class, the attributes and the counters."""
    shown = [stats_section(sheet, ATTRIBUTES)]
    if chosen := sheet.chosen_class:
        shown.insert(0, Section(CLASS, value=chosen.name))
    if counters := tuple(_counter_rows(sheet)):
        shown.append(Section("Starts with", counters))
    return shown


def gains(sheet: CustomSheet) -> Sequence[Section]:
    """Return no sections, since a custom game does not record where a character's growth came from."""
    return ()


def chart(sheet: CustomSheet) -> Sequence[Sequence[str]]:
    """Return the rows of a printed sheet's chart: the check's formulas, outcomes, difficulties and skills."""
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
    """Return what a GM should know about an imported sheet: values that the game lacks, or that replace formulas."""
    known_keys = {name for stat in sheet.stats.listed if stat.is_on_sheet for name in stat.trait.keys}
    hidden = [name for name in sheet.values if name not in known_keys]
    hidden += [name for name in sheet.texts if not exact(name, sheet.rules.fields)]
    if sheet.class_key and not sheet.chosen_class:
        hidden.append(sheet.class_key)
    if sheet.weapon and all(key(weapon.name) != key(sheet.weapon) for weapon in held_weapons(sheet)):
        hidden.append(sheet.weapon)
    fixed = {stat.name: stored_value(sheet.fixed, stat) for stat in sheet.stats.listed}
    return {
        "Kept out of sight, as this game lacks them": hidden,
        "Set in place of the game's formula": [f"{name} {value}" for name, value in fixed.items() if value is not None],
    }
