"""The labels of autocomplete suggestions: a name, then details in brackets, as in `Awareness · [11 · 33%]`.

Discord sends a suggestion's label in place of its value when the user types on after picking it, or pastes it.
No name contains a spaced dot, so the details can be removed exactly, whatever they said when they were written.
"""

import re

from engine.text.wording import clipped

SEPARATOR = " ·"
LONGEST = 100  # Discord's limit

_DETAILS = re.compile(r" · \[[^\[\]]*\]( ?,)?")
_ROUND_BRACKETS = str.maketrans("[]", "()")
_LEAST_ROOM = 4
_VALUE_AND_CHANCE = re.compile(r"(?:[^·,]{1,12} · )?[<>]?\d{1,3}%")


def write_label(name: str, details: str) -> str:
    """Return a suggestion's label, with the details shortened or left out so that it fits."""
    room = LONGEST - len(f"{name} · []")
    if not details or room < _LEAST_ROOM:
        return clipped(name, LONGEST)
    return f"{name} · [{clipped(details.translate(_ROUND_BRACKETS), room)}]"


def without_details(text: str) -> str:
    """Return the text with the bracketed details of every label in it removed."""
    if SEPARATOR not in text:
        return text
    return _DETAILS.sub(lambda found: "," if found[1] else " ", text).strip()


def after_bare_details(text: str, details: str) -> str | None:
    """Return what follows a label's details when they have no brackets, or None if their end can't be told.

    Args:
        text: All that follows the label's name and dot.
        details: What that suggestion's details are now.
    """
    if found := _VALUE_AND_CHANCE.match(text):
        return text[found.end() :]
    rest = text.translate(_ROUND_BRACKETS).removeprefix(details)
    if not rest or (len(rest) < len(text) and rest.startswith(",")):
        return text[len(text) - len(rest) :]
    return None
