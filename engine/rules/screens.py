"""Neutral descriptions of what a game wants shown or asked. Cogs draw them without knowing the game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from engine.text.names import Named


@dataclass(frozen=True)
class Section:
    title: str
    rows: tuple[tuple[str, str], ...] = ()
    value: str = ""
    note: str = ""
    is_traits: bool = False  # its rows can be checked
    form: str = ""  # the key of the form that fills it in


@dataclass(frozen=True)
class TextField:
    label: str
    value: str = ""
    hint: str = ""
    multiline: bool = False
    longest: int | None = None


@dataclass(frozen=True)
class Form:
    """Up to five picks and blanks, behind a button."""

    key: str
    label: str
    title: str
    text_fields: tuple[TextField, ...]
    picks: tuple["SelectField", ...] = ()  # these come first
    upload: TextField | None = None  # a file, which comes last


@dataclass(frozen=True)
class SelectField:
    """A list from which the player picks between `least` and `most`."""

    key: str
    prompt: str
    options: tuple[Named, ...]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class Step:
    title: str
    prompt: str
    sections: tuple[Section, ...]
    forms: tuple[Form, ...] = ()
    picks: tuple[SelectField, ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class Topic(Named):
    """A rule to look up: lines, under headings that say where they come from."""

    parts: tuple[tuple[str, tuple[str, ...]], ...] = ()
    for_gms: bool = False

    @classmethod
    def of(
        cls, name: str, parts: Mapping[str, Iterable[str]], aliases: Iterable[str] = (), for_gms: bool = False
    ) -> Self:
        filled = tuple((heading, lines) for heading, given in parts.items() if (lines := tuple(filter(None, given))))
        return cls(name, " ".join(filled[0][1]) if filled else "", tuple(aliases), filled, for_gms)
