"""Changing a sheet in a game from a file: a GM's corrections, counters, and skill points."""

from collections.abc import Sequence
from typing import Any, NoReturn

from engine.errors import Refusal
from engine.games.custom import forms
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import COUNTERS, DERIVED, SKILLS, Stat
from engine.rules.screens import Form
from engine.text.names import Named
from engine.text.parsing import within
from engine.text.wording import count


def _tops(sheet: CustomSheet) -> dict[str, Stat]:
    """Those that are stored, and don't follow a formula."""
    counters = sheet.stats.of_kind(COUNTERS)
    return {f"{each.name} max": each for each in counters if each.keeps_top or stored(sheet.fixed, each) is not None}


def correctable(sheet: CustomSheet) -> Sequence[Named]:
    own = (each for each in sheet.stats.listed if each.kind != DERIVED or stored(sheet.fixed, each) is not None)
    return [*(each.trait for each in own), *map(Named, _tops(sheet))]


def meanings() -> Sequence[Named]:
    return ()


def correct(sheet: CustomSheet, name: str, value: int, meaning: str | None) -> CustomSheet:
    if name not in sheet.stats:
        stat = _tops(sheet)[name]
        part = "tops" if stored(sheet.fixed, stat) is None else "fixed"
        return _still_full(sheet, sheet.with_values({stat.name: within(value, name, 1)}, part))
    stat = sheet.stats[name]
    if stat.kind == COUNTERS:
        most = sheet.counters([stat])[0].most
        if most is not None and value > most and f"{name} max" in _tops(sheet):
            raise Refusal(f"{name} has a top of {most:,}. Set {name} max first.")
        return sheet.with_values({name: within(value, name, 0, stat.high if most is None else most)})
    part = "fixed" if stat.kind == DERIVED else "values"
    return _still_full(sheet, sheet.with_values({name: forms.require_within(stat, value)}, part))


def _still_full(before: CustomSheet, after: CustomSheet) -> CustomSheet:
    """A counter that starts at its top, and was there, rises with it. Or growing stronger would be a wound."""
    pairs = zip(before.counters(), after.counters(), strict=True)
    full = (now for was, now in pairs if was.value == was.most != now.most and after.stats[now.name].starts_full)
    return after.with_values({each.name: each.most or 0 for each in full})


def own_skills(sheet: CustomSheet) -> Sequence[Named]:
    return ()


def add_skill(sheet: CustomSheet, *args: Any, **kwargs: Any) -> NoReturn:
    raise Refusal(f"The skills of {sheet.rules.file.name} are those in its file. A GM can add one there, for everyone.")


rename_skill = remove_skill = add_skill


def pools(sheet: CustomSheet) -> Sequence[Form]:
    numbers = sheet.numbers()
    skills = [each for each in sheet.stats.of_kind(SKILLS) if numbers[each.name] < each.high]
    return [forms.list_form(SKILLS, f"Skills · {sheet.points}", skills, numbers)] if sheet.points and skills else []


def spend(sheet: CustomSheet, key: str, values: Sequence[str]) -> CustomSheet:
    numbers, wanted = sheet.numbers(), forms.read_numbers(SKILLS, sheet.stats.of_kind(SKILLS), values)
    cost = sum(forms.require_within(sheet.stats[n], value, numbers[n]) - numbers[n] for n, value in wanted.items())
    if cost > sheet.points:
        raise Refusal(f"That comes to {count(cost, 'point')}, and you have {sheet.points}.")
    raised = {name: value for name, value in wanted.items() if value != numbers[name]}
    return _still_full(sheet, sheet.with_values(raised)).but(points=sheet.points - cost)


def award(sheet: CustomSheet, points: int, note: str) -> CustomSheet:
    if points < 0 and not sheet.points:
        raise Refusal("They have no points left to take back.")
    return sheet.but(points=within(max(0, sheet.points + points), "Skill points"))


def unspent_awards(sheet: CustomSheet) -> int:
    return sheet.points
