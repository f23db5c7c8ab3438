"""Implements the `Editing` and `Points` protocols for a custom game: a GM's corrections, counters and skill points."""

from collections.abc import Mapping, Sequence

from engine import limits
from engine.errors import Refusal, Unclear
from engine.games.custom import forms, templates
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, CLASSES, COUNTERS, DERIVED, SKILLS, Stat
from engine.rules.screens import Form
from engine.rules.sheets import own_skill_name
from engine.text.names import Named, exact, key, pick
from engine.text.parsing import within
from engine.text.wording import count

_MOST_OFFERED = 20


def _stored_maximums(sheet: CustomSheet) -> dict[str, Stat]:
    """Return the counters whose maximum is stored, and follows no formula, by the name under which a GM sets it."""
    counters = sheet.stats.of_kind(COUNTERS)
    return {
        f"{stat.name} max": stat for stat in counters if stat.keeps_top or stored_value(sheet.fixed, stat) is not None
    }


def correctable(sheet: CustomSheet) -> Sequence[Named]:
    """Return what a GM can set: attributes, skills, counters, classes, and any fixed number or stored maximum."""
    fixed = [stat for stat in sheet.stats.of_kind(DERIVED) if stored_value(sheet.fixed, stat) is not None]
    stats = [stat for stat in sheet.stats.listed if stat.is_on_sheet or stat.kind == CLASSES or stat in fixed]
    return [*(stat.trait for stat in stats), *map(Named, _stored_maximums(sheet))]


def meanings() -> Sequence[Named]:
    """Return nothing, since a custom game never asks a GM why a number is being set."""
    return ()


def correct(sheet: CustomSheet, name: str, value: int, meaning: str | None) -> CustomSheet:
    """Return the sheet with the named stat, class or maximum set by a GM, and its counters refitted."""
    if name not in sheet.stats:
        stat = _stored_maximums(sheet)[name]
        part = "tops" if stored_value(sheet.fixed, stat) is None else "fixed"
        return with_new_maximums(sheet, sheet.with_values({stat.name: within(value, name, 1)}, part))
    stat = sheet.stats[name]
    if stat.kind == CLASSES:
        other_class = "" if stat is sheet.chosen_class else sheet.class_key
        class_key = key(name) if forms.require_within(stat, value) else other_class
        return with_new_maximums(sheet, sheet.but(class_key=class_key))
    if stat.kind == COUNTERS:
        most = sheet.counters([stat])[0].most
        if most is not None and value > most and f"{name} max" in _stored_maximums(sheet):
            raise Refusal(f"{name} has a top of {most:,}. Set {name} max first.")
        return with_counters(sheet, {name: within(value, name, stat.low, stat.high if most is None else most)})
    part = "fixed" if stat.kind == DERIVED else "values"
    return with_new_maximums(sheet, sheet.with_values({name: forms.require_within(stat, value)}, part))


def with_new_maximums(before: CustomSheet, after: CustomSheet) -> CustomSheet:
    """Return the changed sheet with each counter fitted to its maximum, if that has moved.

    A full counter stays full, or growing stronger would look like a wound. Any other loses what no longer fits.
    """
    values = {}
    for old, new in zip(before.counters(), after.counters(), strict=True):
        if new.most is None or new.most == old.most:
            continue
        stat, kept = after.stats[new.name], min(old.value, new.most)
        if old.value == old.most and stat.starts_full:
            values[new.name] = new.most
        elif (stored_value(after.values, stat) or 0) > kept:
            values[new.name] = kept
    return after.with_values(values)


def with_counters(sheet: CustomSheet, values: Mapping[str, int]) -> CustomSheet:
    """Return the sheet with these counters set, and any whose maximum rests on them fitted to it."""
    after = sheet.with_values(values)
    return with_new_maximums(sheet, after) if sheet.stats.any_depend_on(values) else after


def template_numbers(sheet: CustomSheet) -> Sequence[Named]:
    """Return the numbers that a bestiary row can set: attributes, skills, counters and derived numbers."""
    return templates.numbers(sheet)


def with_template_numbers(sheet: CustomSheet, numbers: Mapping[str, int]) -> CustomSheet:
    """Return the sheet with a bestiary row's numbers set, as an entry under [npcs] would set them."""
    return templates.with_numbers(sheet, numbers)


def own_skills(sheet: CustomSheet) -> Sequence[Named]:
    """Return the skills that the player added to the sheet."""
    return [stat.trait for stat in sheet.stats.of_kind(SKILLS) if stat.name not in sheet.rules.stats]


def _new_skill_name(sheet: CustomSheet, typed: str, own_so_far: int) -> str:
    """Return the name for a skill of the player's own, or refuse one that a check could read as something else."""
    book = sheet.rules
    if not book.file.creation.own_skills:
        raise Refusal(f"The skills of {book.file.name} are those in its file. A GM can add one there, for everyone.")
    name = own_skill_name(typed, [stat.trait for stat in sheet.stats.listed], own_so_far)
    if book.has_name(name) or exact(name, book.levels) or "+" in name:
        raise Refusal(f"{name} means something else in a check. Give the skill another name.")
    if key(name) in sheet.values:
        raise Refusal(f"The sheet keeps a value for {name} from before the game changed. Give the skill another name.")
    return name


def add_skill(sheet: CustomSheet, name: str, attributes: str | None) -> CustomSheet:
    """Return the sheet with a new skill of the player's own at 0, asking for its attribute if it needs one."""
    name = _new_skill_name(sheet, name, len(sheet.own_skills))
    options = [stat.trait for stat in sheet.stats.of_kind(ATTRIBUTES)]
    skills = sheet.rules.stats.of_kind(SKILLS)
    if not attributes and skills and all(skill.trait.basis for skill in skills):
        choices = {option.name: option.name for option in options[:_MOST_OFFERED]}
        raise Unclear(f"Which attribute does {name} rest on?", choices, "attributes")
    attribute = pick(attributes, options, "attribute", "Name one.", "attributes").name if attributes else ""
    return sheet.but(own_skills=sheet.own_skills | {name: key(attribute)}).with_values({name: 0})


def _without_skill(sheet: CustomSheet, name: str) -> CustomSheet:
    return sheet.but(
        own_skills={other: attribute for other, attribute in sheet.own_skills.items() if other != name},
        values={other: value for other, value in sheet.values.items() if other != key(name)},
        ticks={other: 1 for other in sheet.ticks if other != key(name)},
    )


def rename_skill(sheet: CustomSheet, name: str, typed: str) -> CustomSheet:
    without = _without_skill(sheet, name)
    new_name = _new_skill_name(without, typed, 0)
    renamed = without.but(own_skills=without.own_skills | {new_name: sheet.own_skills[name]})
    renamed = renamed.with_ticks({new_name: sheet.has_tick([name])})
    return renamed.with_values({new_name: sheet.values.get(key(name), 0)})


def remove_skill(sheet: CustomSheet, name: str, by_gm: bool) -> CustomSheet:
    """Return the sheet without a player's own skill, refunding its points. Only a GM may remove one with points."""
    value = sheet.numbers([name])[name]
    if value and not by_gm:
        raise Refusal(f"{name} has points in it, so only a GM can remove it and give them back. You can rename it.")
    for weapon in sheet.made_weapons:
        if weapon.skill == name:
            raise Refusal(f"{weapon.name} uses {name}. A GM can give that weapon another skill first.")
    return _without_skill(sheet, name).but(points=min(limits.LARGEST_NUMBER, sheet.points + value))


def pools(sheet: CustomSheet) -> Sequence[Form]:
    """Return the form for spending skill points, or none if there are no points or no skill can rise."""
    numbers = sheet.numbers()
    skills = [stat for stat in sheet.stats.of_kind(SKILLS) if numbers[stat.name] < stat.high]
    return [forms.list_form(SKILLS, f"Skills · {sheet.points}", skills, numbers)] if sheet.points and skills else []


def spend(sheet: CustomSheet, key: str, values: Sequence[str]) -> CustomSheet:
    """Return the sheet with skills raised to the values typed into the form, paid for with skill points."""
    numbers = sheet.numbers()
    wanted = forms.read_numbers(SKILLS, sheet.stats.of_kind(SKILLS), values)
    cost = 0
    for name, value in wanted.items():
        cost += forms.require_within(sheet.stats[name], value, numbers[name]) - numbers[name]
    if cost > sheet.points:
        raise Refusal(f"That comes to {count(cost, 'point')}, and you have {sheet.points}.")
    raised = {name: value for name, value in wanted.items() if value != numbers[name]}
    return with_new_maximums(sheet, sheet.with_values(raised)).but(points=sheet.points - cost)


def award(sheet: CustomSheet, points: int, note: str) -> CustomSheet:
    """Return the sheet with skill points added. A negative number takes back unspent ones, down to 0."""
    if points < 0 and not sheet.points:
        raise Refusal("They have no points left to take back.")
    return sheet.but(points=within(max(0, sheet.points + points), "Skill points"))


def unspent_awards(sheet: CustomSheet) -> int:
    """Return the skill points that are left to spend."""
    return sheet.points
