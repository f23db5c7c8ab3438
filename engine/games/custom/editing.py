"""Implements the `Editing` and `Points` protocols for a custom game: a GM's corrections, counters and skill points."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from engine.errors import Refusal
from engine.games.custom import forms, templates
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import COUNTERS, DERIVED, SKILLS, Stat
from engine.rules.screens import Form
from engine.text.names import Named
from engine.text.parsing import within
from engine.text.wording import count


def _stored_maximums(sheet: CustomSheet) -> dict[str, Stat]:
    """Return the counters whose maximum is stored, and follows no formula, by the name under which a GM sets it."""
    counters = sheet.stats.of_kind(COUNTERS)
    return {
        f"{stat.name} max": stat for stat in counters if stat.keeps_top or stored_value(sheet.fixed, stat) is not None
    }


def correctable(sheet: CustomSheet) -> Sequence[Named]:
    fixed = [stat for stat in sheet.stats.of_kind(DERIVED) if stored_value(sheet.fixed, stat) is not None]
    stats = [stat for stat in sheet.stats.listed if stat.is_on_sheet or stat in fixed]
    return [*(stat.trait for stat in stats), *map(Named, _stored_maximums(sheet))]


def meanings() -> Sequence[Named]:
    return ()


def correct(sheet: CustomSheet, name: str, value: int, meaning: str | None) -> CustomSheet:
    if name not in sheet.stats:
        stat = _stored_maximums(sheet)[name]
        part = "tops" if stored_value(sheet.fixed, stat) is None else "fixed"
        return refill_full_counters(sheet, sheet.with_values({stat.name: within(value, name, 1)}, part))
    stat = sheet.stats[name]
    if stat.kind == COUNTERS:
        most = sheet.counters([stat])[0].most
        if most is not None and value > most and f"{name} max" in _stored_maximums(sheet):
            raise Refusal(f"{name} has a top of {most:,}. Set {name} max first.")
        return sheet.with_values({name: within(value, name, 0, stat.high if most is None else most)})
    part = "fixed" if stat.kind == DERIVED else "values"
    return refill_full_counters(sheet, sheet.with_values({name: forms.require_within(stat, value)}, part))


def refill_full_counters(before: CustomSheet, after: CustomSheet) -> CustomSheet:
    """Keep each full counter full when its maximum changes. Otherwise growing stronger would look like a wound."""
    refilled = {}
    for old, new in zip(before.counters(), after.counters(), strict=True):
        if old.value == old.most and new.most != old.most and after.stats[new.name].starts_full:
            refilled[new.name] = new.most or 0
    return after.with_values(refilled)


def template_numbers(sheet: CustomSheet) -> Sequence[Named]:
    return templates.numbers(sheet)


def with_template_numbers(sheet: CustomSheet, numbers: Mapping[str, int]) -> CustomSheet:
    return templates.with_numbers(sheet, numbers)


def own_skills(sheet: CustomSheet) -> Sequence[Named]:
    return ()


def add_skill(sheet: CustomSheet, *args: Any, **kwargs: Any) -> NoReturn:
    raise Refusal(f"The skills of {sheet.rules.file.name} are those in its file. A GM can add one there, for everyone.")


rename_skill = remove_skill = add_skill


def pools(sheet: CustomSheet) -> Sequence[Form]:
    numbers = sheet.numbers()
    skills = [stat for stat in sheet.stats.of_kind(SKILLS) if numbers[stat.name] < stat.high]
    return [forms.list_form(SKILLS, f"Skills · {sheet.points}", skills, numbers)] if sheet.points and skills else []


def spend(sheet: CustomSheet, key: str, values: Sequence[str]) -> CustomSheet:
    numbers = sheet.numbers()
    wanted = forms.read_numbers(SKILLS, sheet.stats.of_kind(SKILLS), values)
    cost = 0
    for name, value in wanted.items():
        cost += forms.require_within(sheet.stats[name], value, numbers[name]) - numbers[name]
    if cost > sheet.points:
        raise Refusal(f"That comes to {count(cost, 'point')}, and you have {sheet.points}.")
    raised = {name: value for name, value in wanted.items() if value != numbers[name]}
    return refill_full_counters(sheet, sheet.with_values(raised)).but(points=sheet.points - cost)


def award(sheet: CustomSheet, points: int, note: str) -> CustomSheet:
    if points < 0 and not sheet.points:
        raise Refusal("They have no points left to take back.")
    return sheet.but(points=within(max(0, sheet.points + points), "Skill points"))


def unspent_awards(sheet: CustomSheet) -> int:
    return sheet.points
