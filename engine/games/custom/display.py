"""A sheet in a game from a file, as sections to show."""

from collections.abc import Sequence

from engine.dice.tree import has_dice
from engine.games.custom.gear import held_weapon, usual_damage
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import ATTRIBUTES, COUNTERS, DERIVED, SKILLS
from engine.rules.screens import Section
from engine.rules.sheets import Reading, Unit
from engine.text.names import key
from engine.text.wording import number

DAMAGE_TAKEN = "Damage taken"


def health(sheet: CustomSheet) -> Reading:
    stat = sheet.stats.health
    return sheet.counters([stat])[0] if stat else Reading(name=DAMAGE_TAKEN, value=sheet.wounds)


def out_of(reading: Reading) -> str:
    return f"{reading.value:,}" + ("" if reading.most is None else f"/{reading.most:,}")


def numbers_of(sheet: CustomSheet, kind: str) -> Section:
    names = [each.name for each in sheet.stats.of_kind(kind)]
    numbers = sheet.numbers(names)
    rows = tuple((name, number(numbers[name]) if name in numbers else "?") for name in names)
    return Section("Worked out" if kind == DERIVED else kind.capitalize(), rows, is_traits=kind != DERIVED)


def so_far(sheet: CustomSheet) -> list[Section]:
    """What a draft's numbers give. Dice are rolled when it is finished."""
    dice = {each.name: node for each in sheet.stats.of_kind(COUNTERS) for node in each.formulas if has_dice(node)}
    counters = ((each.name, str(dice.get(each.name, out_of(each)))) for each in sheet.counters())
    rows = (*counters, *numbers_of(sheet, DERIVED).rows)
    return [Section("So far", rows)] if rows else []


def _state(sheet: CustomSheet) -> Section:
    now = health(sheet)
    rows = [(each.name, out_of(each)) for each in sheet.counters() if each.name != now.name]
    if weapon := held_weapon(sheet):
        rows.append(("Weapon", f"{weapon.name} ({usual_damage(sheet, weapon)} damage)"))
    rows += [("Skill points to spend", str(sheet.points))] if sheet.points else []
    return Section(now.name, tuple(rows), out_of(now), "down" if sheet.stats.health and not now.value else "")


def sections(sheet: CustomSheet) -> Sequence[Section]:
    numbers = (numbers_of(sheet, kind) for kind in (ATTRIBUTES, SKILLS, DERIVED))
    return [_state(sheet), *(each for each in numbers if each.rows)]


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
    counters = tuple((each.name, out_of(each)) for each in sheet.counters())
    return [numbers_of(sheet, ATTRIBUTES), *([Section("Starts with", counters)] if counters else [])]


def gains(sheet: CustomSheet) -> Sequence[Section]:
    return ()


def chart(sheet: CustomSheet) -> Sequence[Sequence[str]]:
    book = sheet.rules
    levels = ", ".join(f"{name} {number(value)}" for name, value in book.shifts.items())
    skills = sheet.stats.of_kind(SKILLS)
    resting = {
        name: ", ".join(each.name for each in skills if name in each.trait.basis) for name in book.file.attributes
    }
    return [
        ["A check", book.file.about or "is worked out as"],
        *([name, book.file.roll[name].about or str(node)] for name, node in book.lines),
        *([each.outcome.name, "otherwise" if each.when is None else f"if {each.when}"] for each in book.outcome_rules),
        *([["Difficulties", levels]] if levels else []),
        *([f"{name} skills", names] for name, names in resting.items() if names),
    ]


def remarks(sheet: CustomSheet) -> dict[str, list[str]]:
    known_keys = {name for stat in sheet.stats.listed if stat.kind != DERIVED for name in stat.trait.keys}
    hidden = [name for name in sheet.values if name not in known_keys]
    weapon = held_weapon(sheet)
    if sheet.weapon and (weapon is None or key(weapon.name) != key(sheet.weapon)):
        hidden.append(sheet.weapon)
    fixed = {stat.name: stored(sheet.fixed, stat) for stat in sheet.stats.listed}
    return {
        "Kept out of sight, as this game lacks them": hidden,
        "Set in place of the game's formula": [f"{name} {value}" for name, value in fixed.items() if value is not None],
    }
