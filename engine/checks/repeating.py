"""Making a recorded check again."""

from typing import NamedTuple

from engine.dice.rolls import Roll, modifier_total


class CheckOptions(NamedTuple):
    """A check as it would be typed."""

    skill: str
    difficulty: str
    modifier: int


def options_of(roll: Roll) -> CheckOptions:
    """Return the options that ask for the same check. Effects and help are left out, since they may have ended."""
    typed_modifiers = [modifier for modifier in roll.modifiers if not modifier.name]
    return CheckOptions(roll.what, str(roll.difficulty or ""), modifier_total(typed_modifiers))
