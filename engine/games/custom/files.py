"""A sheet in a character file, for a game from a file."""

from engine import limits
from engine.errors import Refusal
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import ATTRIBUTES, COUNTERS, SKILLS
from engine.text.durations import DAY
from engine.text.fields import Fields
from engine.text.names import exact, key
from engine.text.parsing import one_line

_KINDS = (ATTRIBUTES, SKILLS, COUNTERS)


def write(sheet: CustomSheet) -> dict[str, object]:
    """Under "kept" is each stored value that does not show as it is: it has left the file, or is past its range."""
    numbers = sheet.numbers()
    given = [each for each in sheet.stats.listed if each.kind == ATTRIBUTES or stored(sheet.values, each) is not None]
    shown = {each.trait.keys[0]: numbers[each.name] for each in given if each.kind in _KINDS}
    extras = {
        "tops": sheet.tops,
        "fixed": sheet.fixed,
        "kept": {name: value for name, value in sheet.values.items() if shown.get(name) != value},
        "points": sheet.points,
        "wounds": sheet.wounds,
        "minutes-rested": sheet.rested,
        "weapon": sheet.weapon,
        "made-weapons": [weapon.model_dump() for weapon in sheet.made_weapons],
    }
    return {
        **{kind: {each.name: numbers[each.name] for each in given if each.kind == kind} for kind in _KINDS},
        **{name: value for name, value in extras.items() if value},
    }


def _numbers(fields: Fields, name: str) -> dict[str, int]:
    section = fields.section(name)
    return {key(one_line(typed)): section.number(typed, -limits.LARGEST_NUMBER) for typed in section.names()}


def read(blank: CustomSheet, fields: Fields) -> CustomSheet:
    stats, given = blank.stats, {}
    for kind in _KINDS:
        options = [each.trait for each in stats.of_kind(kind)]
        section = fields.section(kind, required=kind == ATTRIBUTES and bool(options))
        # A counter with its own now and most is one that the player made, which no game owns.
        for typed in [each for each in section.names() if kind != COUNTERS or not section.holds_fields(each)]:
            stat = stats[section.known(typed, typed, options).name]
            if stat.name in given:
                section.refuse(typed, f"{stat.name} is given twice.")
            given[stat.name] = section.number(typed, stat.low, stat.high)
    for stat in (each for each in stats.of_kind(ATTRIBUTES) if each.name not in given):
        raise Refusal(f"{fields.path(ATTRIBUTES)}.{stat.name} is missing.")
    sheet = blank.but(
        tops=_numbers(fields, "tops"),
        fixed=_numbers(fields, "fixed"),
        points=fields.number("points", default=0),
        wounds=fields.number("wounds", default=0),
        rested=fields.number("minutes-rested", high=DAY - 1, default=0),
    ).with_values(given)
    unrolled = [each for each in stats.of_kind(COUNTERS) if each.keeps_top and stored(sheet.tops, each) is None]
    sheet = sheet.with_values({each.name: given[each.name] for each in unrolled if each.name in given}, "tops")
    for counter in (each for each in sheet.counters() if given.get(each.name, 0) > each.value):
        fields.refuse(COUNTERS, f"{counter.name} can be at most {counter.most}, not {given[counter.name]}.")
    whole = sheet.but(values=sheet.values | _numbers(fields, "kept"))
    if changed := [name for name, value in whole.numbers(given).items() if given.get(name, value) != value]:
        fields.refuse("kept", f"this has another value for {changed[0]}. Remove it from here.")
    return _with_weapons(whole, fields)


def _with_weapons(sheet: CustomSheet, fields: Fields) -> CustomSheet:
    """A weapon or its skill may have left the file since, so a file that we wrote is taken at its word."""
    for made in fields.sections("made-weapons", limits.MADE_WEAPONS):
        skill = one_line(made.text("skill"))[: limits.SKILL_NAME_LENGTH]
        sheet = sheet.holding_made(made.text("name"), skill, made.number("damage", high=10_000), ())
        made.finish()
    typed = one_line(fields.text("weapon", ""))[: limits.SKILL_NAME_LENGTH]
    found = exact(typed, sheet.rules.weapons.values())
    return sheet.but(weapon=found.name if found and all(each.name != typed for each in sheet.made_weapons) else typed)
