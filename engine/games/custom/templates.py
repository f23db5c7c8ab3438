"""A file's [npcs]."""

from typing import Any

from engine import limits
from engine.dice.reading import looks_like_dice
from engine.errors import Refusal
from engine.games.custom.formulas import at
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import DERIVED, one_of
from engine.text.names import Named, key
from engine.text.parsing import read_number

_OTHERS = (Named("weapon"), Named("about"), Named("aliases"))


def template(blank: CustomSheet, name: str, given: dict[str, Any]) -> CustomSheet:
    """Health that it gives is its top as well, and a derived number stands in place of the formula."""
    sheet, names = blank, [*(each.trait for each in blank.stats.listed), *_OTHERS]
    by_key = {each: named.name for named in reversed(names) for each in named.keys}
    for typed, value in given.items():
        with at("npcs", name, typed[: limits.SKILL_NAME_LENGTH]):
            found = by_key.get(key(typed)) or one_of(typed, names, "a name on the sheet, or weapon")
            if stat := blank.stats.get(found):
                if looks_like_dice(str(value)):
                    raise Refusal(
                        "A template takes whole numbers. Leave a counter out, and it starts as anyone's does."
                    )
                amount = read_number(str(value), found, stat.low, stat.high)
                sheet = sheet if stat.kind == DERIVED else sheet.with_values({found: amount})
                is_fixed = stat.kind == DERIVED or stat is blank.stats.health
                sheet = sheet.with_values({found: amount}, "fixed") if is_fixed else sheet
                sheet = sheet.with_values({found: amount}, "tops") if stat.keeps_top else sheet
            elif found == "weapon":
                sheet = sheet.but(weapon=one_of(str(value), blank.rules.weapons.values(), "one under [weapons]"))
    for counter in sheet.counters():
        if (wanted := stored(sheet.values, blank.stats[counter.name]) or 0) > counter.value:
            raise Refusal(f"npcs, {name}, {counter.name}: its max comes to {counter.value}, so it can't be {wanted}.")
    return sheet
