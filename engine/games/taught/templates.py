"""A file's [npcs]."""

from typing import Any

from engine import limits
from engine.games.taught import forms
from engine.games.taught.formulas import at
from engine.games.taught.sheet import TaughtSheet
from engine.games.taught.traits import DERIVED, one_of
from engine.text.names import Named, key
from engine.text.parsing import read_number

_OTHERS = (Named("weapon"), Named("about"), Named("aliases"))


def template(blank: TaughtSheet, name: str, given: dict[str, Any]) -> TaughtSheet:
    """Health that it gives is its top as well, and a derived number stands in place of the formula."""
    sheet, names = blank, [*(each.trait for each in blank.stats.listed), *_OTHERS]
    by_key = {each: named.name for named in reversed(names) for each in named.keys}
    for typed, value in given.items():
        with at("npcs", name, typed[: limits.SKILL_NAME_LENGTH]):
            found = by_key.get(key(typed)) or one_of(typed, names, "a name on the sheet, or weapon")
            if stat := blank.stats.get(found):
                amount = forms.require_within(stat, read_number(str(value), found, -limits.LARGEST_NUMBER))
                sheet = sheet if stat.kind == DERIVED else sheet.with_values({found: amount})
                is_fixed = stat.kind == DERIVED or stat is blank.stats.health
                sheet = sheet.with_values({found: amount}, "fixed") if is_fixed else sheet
            elif found == "weapon":
                sheet = sheet.but(weapon=one_of(str(value), blank.rules.weapons.values(), "one under [weapons]"))
    return sheet
