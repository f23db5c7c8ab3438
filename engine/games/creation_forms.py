"""The forms and menus with which every game asks for a new character's numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from engine import limits
from engine.rules.screens import Form, SelectField, TextField
from engine.text.names import Named
from engine.text.parsing import read_number

T = TypeVar("T")

SWAP = "swap"
FIELDS_PER_FORM = 5


@dataclass(frozen=True)
class NumberField:
    """A whole number that a form asks for."""

    name: str
    low: int = 0
    high: int = limits.LARGEST_NUMBER
    hint: str = ""


def split_evenly(items: Sequence[T], most: int = FIELDS_PER_FORM) -> list[Sequence[T]]:
    """Split items into the fewest groups of at most this size. All but the last are the same size."""
    if not items:
        return []
    size = ceil(len(items) / ceil(len(items) / most))
    return [items[start : start + size] for start in range(0, len(items), size)]


def halves(names: Sequence[str]) -> dict[str, Sequence[str]]:
    """Split a built-in game's attributes between its two forms, by each form's key."""
    return dict(zip(("first", "last"), split_evenly(names), strict=True))


def number_form(key: str, label: str, title: str, fields: Iterable[NumberField], values: Mapping[str, int]) -> Form:
    """Make a form with a text field for each number, filled in with its value if it has one."""
    text_fields = tuple(TextField(field.name, str(values.get(field.name, "")), field.hint) for field in fields)
    return Form(key, label, title, text_fields)


def read_number_form(fields: Iterable[NumberField], typed: Sequence[str], skip_empty: bool = False) -> dict[str, int]:
    """Return the numbers that were typed into a `number_form`, or refuse one that is out of its range."""
    return {
        field.name: read_number(text, field.name, field.low, field.high)
        for field, text in zip(fields, typed, strict=True)
        if text.strip() or not skip_empty
    }


def swap_menu(attributes: Iterable[Named]) -> SelectField:
    """Make the menu from which a player picks two attributes to swap."""
    return SelectField(SWAP, "Swap two attributes…", tuple(attributes), least=2, most=2)


def read_swap(scores: Mapping[str, int], picked: Sequence[str]) -> dict[str, int]:
    """Return the new scores of the two attributes that were picked from a `swap_menu`."""
    first, second = picked
    return {first: scores[second], second: scores[first]}


def step_menu(key: str, prompt: str, options: Sequence[Named], most: int) -> tuple[SelectField, ...]:
    """Make a menu that moves each picked number by one. Return no menu if nothing can be picked."""
    most = min(most, len(options))
    return (SelectField(key, prompt, tuple(options), most=most),) if most else ()
