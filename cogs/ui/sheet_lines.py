"""The lines that private and public sheets share."""

from collections.abc import Iterable, Sequence

from cogs.ui.cards import LAYOUT_WIDTH, phone_lines, section_lines
from cogs.ui.text import bold
from engine.views.models import ConditionView


def condition_lines(condition: ConditionView) -> list[str]:
    """Return the lines for health, counters, effects, help and being away."""
    if condition.health:
        health = section_lines(condition.health, LAYOUT_WIDTH)
        health += [bold(condition.status)] if condition.status else []
    else:
        health = [condition.status, "They have no sheet."]
    return [*health, *phone_lines(condition.counters, LAYOUT_WIDTH), *condition.notes]


def story_lines(story: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """Return each text under its heading."""
    return [line for heading, lines in story for line in (bold(heading), *lines)]
