"""Forms for a custom game's attributes and skills, however many there are."""

from collections.abc import Mapping, Sequence
from zlib import crc32

from engine import limits
from engine.errors import Refusal
from engine.games.creation_forms import NumberField, number_form, read_number_form, split_evenly
from engine.games.custom.stats import Stat, require_name
from engine.rules.screens import Form, TextField
from engine.text.amounts import read_amounts
from engine.text.names import exact
from engine.text.parsing import within
from engine.text.wording import clipped, number

_MOST_WITH_A_FIELD_EACH = 10
_LINES_PER_FIELD = 60


def list_form(key: str, title: str, stats: Sequence[Stat], numbers: Mapping[str, int]) -> Form:
    """Make one form that lists all of these stats, with a name and a number on each line."""
    text_fields = []
    for group in split_evenly(stats, _LINES_PER_FIELD):
        lines = "\n".join(f"{stat.name} {numbers[stat.name]}" for stat in group)
        text_fields.append(TextField(title, lines, "Change the number after each name.", multiline=True))
    return Form(key, title, title, tuple(text_fields))


def number_forms(kind: str, stats: Sequence[Stat], numbers: Mapping[str, int]) -> tuple[Form, ...]:
    """Make the forms for these stats: a field for each if they are few, and otherwise one list."""
    title = kind.capitalize()
    if len(stats) > _MOST_WITH_A_FIELD_EACH:
        return (list_form(kind, title, stats, numbers),)
    forms = []
    for index, group in enumerate(split_evenly(stats)):
        # The checksum keeps a form that was opened under one version of the file from being read under another.
        checksum = crc32(repr([stat.name for stat in group]).encode())
        label = "Type them in" if len(group) == len(stats) else clipped(f"Edit {group[0].name}…{group[-1].name}", 45)
        forms.append(number_form(f"{kind}.{index}.{checksum}", label, title, map(_number_field_for, group), numbers))
    return tuple(forms)


def _number_field_for(stat: Stat) -> NumberField:
    hints = []
    if stat.trait.is_attribute:
        hints.append(f"{number(stat.low)} to {number(stat.high)}")
    elif stat.high < limits.LARGEST_NUMBER:
        hints.append(f"at most {number(stat.high)}")
    if stat.trait.about:
        hints.append(stat.trait.about)
    return NumberField(stat.name, stat.low, stat.high, " · ".join(hints))


def read_numbers(key: str, stats: Sequence[Stat], values: Sequence[str]) -> dict[str, int]:
    """Return the numbers that were typed into the form with this key, by each stat's name."""
    if "." in key:
        group = split_evenly(stats)[int(key.split(".")[1])]
        return read_number_form(map(_number_field_for, group), values, skip_empty=True)
    traits = [stat.trait for stat in stats]
    numbers = {}
    for entry in read_amounts("\n".join(values), lambda name: bool(exact(name, traits))):
        name = require_name(entry.name, traits, "one of those listed")
        if name in numbers:
            raise Refusal(f"{name} is in the list twice. Give it one line.")
        numbers[name] = entry.amount
    return numbers


def require_within(stat: Stat, value: int, start: int | None = None) -> int:
    """Return the value, or refuse it if it is out of the stat's range or below `start`."""
    return within(value, stat.name, stat.low if start is None else start, stat.high)
