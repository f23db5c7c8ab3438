"""The first step of making a character in a game with classes."""

from collections.abc import Sequence

from engine.errors import Refusal
from engine.games.creation_forms import split_evenly
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import CLASSES, Stat
from engine.rules.screens import Section, SelectField, Step
from engine.rules.sheets import Answers, Draft
from engine.text.names import key

_MOST_IN_A_MENU = 25


def with_chosen_class(blank: CustomSheet, draft: Draft) -> CustomSheet:
    """Return the blank sheet with the draft's class, if it has one."""
    return blank.but(class_key=next(iter(draft.answers.get(CLASSES, {})), ""))


def step(sheet: CustomSheet) -> Step:
    """Return the screen on which a class is picked."""
    groups = split_evenly([stat.trait for stat in sheet.stats.of_kind(CLASSES)], _MOST_IN_A_MENU)
    menus = []
    for index, group in enumerate(groups):
        prompt = f"Pick a class, {group[0].name} to {group[-1].name}…" if len(groups) > 1 else "Pick a class…"
        menus.append(SelectField(f"{CLASSES}.{index}", prompt, tuple(group)))
    chosen = sheet.chosen_class
    sections = (Section(chosen.name, note=chosen.trait.about),) if chosen else ()
    return Step("Class", "Tap Next, or pick another." if chosen else "Pick a class.", sections, picks=tuple(menus))


def answer(blank: CustomSheet, draft: Draft, picked: Sequence[str]) -> Answers:
    """Return the draft's answers with the class that was picked."""
    chosen = blank.but(class_key=key(picked[0])).chosen_class
    if chosen is None:
        raise Refusal("That class has left the game. Pick another.")
    return draft.answers | {CLASSES: {key(chosen.name): 1}}


def suggest(blank: CustomSheet, draft: Draft) -> Answers:
    """Return the draft's answers with a class. Each draft at a table is offered the next one."""
    classes = blank.stats.of_kind(CLASSES)
    if not classes or with_chosen_class(blank, draft).chosen_class:
        return draft.answers
    return answer(blank, draft, [classes[draft.place % len(classes)].name])


def favoured_first(sheet: CustomSheet, attributes: Sequence[Stat]) -> list[Stat]:
    """Return the attributes, starting with those that the sheet's class raises, or whose skills it does."""
    if (chosen := sheet.chosen_class) is None:
        return list(attributes)
    rule = sheet.rules.classes[chosen.name].consequences
    favoured = [name for stat in (*rule.set, *rule.change) for name in sheet.stats[stat].trait.basis]
    return sorted(attributes, key=lambda stat: favoured.index(stat.name) if stat.name in favoured else len(favoured))
