"""Neutral descriptions of what a game wants shown or asked. Cogs draw them without knowing the game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from engine.text.names import Named


@dataclass(frozen=True)
class Section:
    """A titled block of labelled values on a sheet or a card."""

    title: str
    rows: tuple[tuple[str, str], ...] = ()
    value: str = ""
    note: str = ""
    is_traits: bool = False  # its rows can be checked
    form: str = ""  # the key of the form that fills it in


@dataclass(frozen=True)
class TextField:
    """One box to type in, on a form."""

    label: str
    value: str = ""
    hint: str = ""
    multiline: bool = False
    longest: int | None = None


@dataclass(frozen=True)
class Form:
    """A pop-up form of up to five menus and text fields. A button with its `label` opens it."""

    key: str
    label: str
    title: str
    text_fields: tuple[TextField, ...]
    picks: tuple["SelectField", ...] = ()  # these come first
    upload: TextField | None = None  # a file, which comes last


@dataclass(frozen=True)
class SelectField:
    """A menu from which the player picks between `least` and `most` options."""

    key: str
    prompt: str
    options: tuple[Named, ...]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class Step:
    """One screen of character creation."""

    title: str
    prompt: str
    sections: tuple[Section, ...]
    forms: tuple[Form, ...] = ()
    picks: tuple[SelectField, ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class Topic(Named):
    """A page of rules to look up, as lines under headings."""

    parts: tuple[tuple[str, tuple[str, ...]], ...] = ()
    for_gms: bool = False
    in_menu: bool = True  # or else it is found only by its name

    @classmethod
    def of(
        cls, name: str, parts: Mapping[str, Iterable[str]], aliases: Iterable[str] = (), for_gms: bool = False
    ) -> Self:
        """Make a topic from the lines under each heading, leaving out empty lines and headings."""
        filled = []
        for heading, given in parts.items():
            if lines := tuple(filter(None, given)):
                filled.append((heading, lines))
        about = " ".join(filled[0][1]) if filled else ""
        return cls(name, about, tuple(aliases), tuple(filled), for_gms)
