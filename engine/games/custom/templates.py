"""The ready-made NPCs under a custom game's [npcs]."""

from collections.abc import Mapping
from typing import Any

from engine import limits
from engine.dice.reading import looks_like_dice
from engine.errors import Refusal
from engine.games.custom.former_names import NPC_KEYS
from engine.games.custom.formulas import at
from engine.games.custom.gear import weapon_rules
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import CLASSES, DERIVED, KINDS, Stat, require_name
from engine.games.custom.weapon_rules import ATTACKS
from engine.rules.sheets import Trait, read_field_text
from engine.text.names import Named, key
from engine.text.parsing import read_number

_OTHER_KEYS = tuple(map(Named, NPC_KEYS))


def template(blank: CustomSheet, name: str, given: dict[str, Any]) -> CustomSheet:
    """Return the sheet for one entry under [npcs]. A number's name wins over a key's, and a key's over a field's."""
    options = [*numbers(blank), *_OTHER_KEYS, *blank.rules.fields]
    options_by_key = {alias: option for option in reversed(options) for alias in option.keys}
    has_attacks = any(attacks.name == name for attacks in blank.rules.npc_attacks)
    sheet = blank.but(attacks_of=key(name) if has_attacks else "")
    for typed, value in given.items():
        if key(typed) == ATTACKS and isinstance(value, dict):
            continue
        with checking("npcs", name, typed[: limits.SKILL_NAME_LENGTH]):
            if key(typed) not in options_by_key:
                require_name(typed, options, "a name on the sheet, or weapon, class or attacks")
            sheet = _with_entry(sheet, options_by_key[key(typed)], str(value))
    if not has_mistakes(("npcs", name), *((kind,) for kind in KINDS)):
        with at("npcs", name):
            _check_counters_fit(sheet)
    return sheet


def numbers(sheet: CustomSheet) -> list[Named]:
    """Return the numbers that a template can give."""
    return [stat.trait for stat in sheet.stats.listed if stat.is_on_sheet or stat.kind == DERIVED]


def with_numbers(sheet: CustomSheet, values: Mapping[str, int]) -> CustomSheet:
    """Return the sheet with these stats set as an entry under [npcs] would set them."""
    for name, value in values.items():
        sheet = _with_stat(sheet, sheet.stats[name], str(value))
    _check_counters_fit(sheet)
    return sheet


def _check_counters_fit(sheet: CustomSheet) -> None:
    """Report each counter that an NPC's template sets above its maximum."""
    for counter in sheet.counters():
        wanted = stored_value(sheet.values, sheet.stats[counter.name]) or 0
        if wanted > counter.value:
            report(f"its max comes to {counter.value}, so it can't be {wanted}.", counter.name)


def _with_entry(sheet: CustomSheet, option: Named, typed: str) -> CustomSheet:
    """Return the sheet with one key of an NPC's template applied: a number, a text field, a weapon or a class."""
    if isinstance(option, Trait):
        stat = sheet.stats[option.name]
        return sheet if has_mistakes((stat.kind, stat.name)) else _with_stat(sheet, stat, typed)
    if option not in _OTHER_KEYS:
        return sheet.with_text(option.name, read_field_text(typed))
    if option.name == "weapon":
        return sheet.but(weapon=require_name(typed, weapon_rules(sheet).values(), "one under [weapons]"))
    if option.name == "class":
        classes = [stat.trait for stat in sheet.stats.of_kind(CLASSES)]
        return sheet.but(class_key=key(require_name(typed, classes, "one under [classes]")))
    return sheet


def _with_stat(sheet: CustomSheet, stat: Stat, typed: str) -> CustomSheet:
    """Set one number. Health is its maximum as well, and a derived number stands in place of its formula."""
    if looks_like_dice(typed):
        raise Refusal("A template takes whole numbers. Leave a counter out, and it starts as anyone's does.")
    value = {stat.name: read_number(typed, stat.name, stat.low, stat.high)}
    if stat.kind != DERIVED:
        sheet = sheet.with_values(value)
    if stat.kind == DERIVED or _is_health(sheet, stat):
        sheet = sheet.with_values(value, "fixed")
    if stat.keeps_top:
        sheet = sheet.with_values(value, "tops")
    return sheet


def _is_health(sheet: CustomSheet, stat: Stat) -> bool:
    """Return whether this is the health counter or, in a game with none, one that starts full and that hits move."""
    if sheet.stats.health or sheet.rules.hit is None:
        return stat is sheet.stats.health
    return stat.starts_full and stat.name in sheet.rules.hit.change
