"""The contents of a reply, as plain values that `rendering` turns into Discord's JSON."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import discord

from cogs.ui.text import bold, joined
from engine.rules.screens import Section
from engine.tables import GameMasters
from engine.text.names import Named
from engine.text.wording import labelled
from storage.post_commit import Subject as Subject

Style = discord.ButtonStyle
MOST_OPTIONS = 25
_PHONE_WIDTH = 36  # characters on one line of a phone
LAYOUT_WIDTH = 31  # the same for a layout, whose text is larger


class Tone(IntEnum):
    """A card's colour. It never carries a meaning that the text leaves out."""

    PLAIN = 0x5865F2
    GOOD = 0x3BA55D
    BAD = 0xED4245
    SECRET = 0x9B59B6
    FIGHT = 0xE67E22


@dataclass(frozen=True)
class Button:
    """A button on a message. Its `address` is the custom id that routes a tap to its handler."""

    label: str
    address: str
    style: Style = Style.secondary
    disabled: bool = False


@dataclass(frozen=True)
class Menu:
    """A drop-down list, from which a user picks between `least` and `most` options."""

    prompt: str
    address: str
    options: Sequence[Named]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class PeopleMenu:
    """A drop-down list of the server's members and roles."""

    prompt: str
    address: str
    chosen: GameMasters


Row = Sequence[Button] | Menu | PeopleMenu


@dataclass(frozen=True)
class File:
    """A file to attach to a message."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Block:
    """A paragraph of a layout, with an optional button or picture beside it."""

    lines: Sequence[str]
    beside: Button | File | None = None  # a file is a picture


@dataclass(frozen=True)
class Card:
    """One reply. It is sent as a layout if it has blocks, as an embed if it has a title, and otherwise as text."""

    title: str
    lines: Sequence[str] = ()
    rows: Sequence[Row] = ()
    tone: Tone = Tone.PLAIN
    footer: str = ""  # Discord reads no markup there
    file: File | None = None
    ping: Sequence[int] = ()  # the only users whom it may notify
    subject: Subject | None = None  # what it shows, if that can change: it is then redrawn
    blocks: Sequence[Block] = ()


class PublicCard(ABC):
    """A card that the whole channel may read. Only `cogs.public` can make one."""

    @property
    @abstractmethod
    def card(self) -> Card:
        """The contents to send."""

    @abstractmethod
    def showing(self, subject: Subject) -> "PublicCard":
        """Return a copy that is tied to this subject, so that its message is redrawn when the subject changes."""

    @abstractmethod
    def pinging(self, user_ids: Sequence[int]) -> "PublicCard":
        """Return a copy that notifies these users, and no others."""


def notice(text: str, *buttons: Button) -> Card:
    """Return a card of one line with no title."""
    return Card("", [text], [buttons])


def section_lines(sections: Iterable[Section], width: int = _PHONE_WIDTH) -> list[str]:
    """Return a heading for each section of a sheet, followed by its values."""
    lines: list[str] = []
    for section in sections:
        lines.append(joined([bold(f"{section.title} {section.value}".strip()), section.note]))
        lines += phone_lines((labelled(label, value) for label, value in section.rows), width)
    return lines


def phone_lines(parts: Iterable[str], width: int = _PHONE_WIDTH) -> list[str]:
    """Join parts into lines that fit a phone's screen, so that no part wraps in the middle."""
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) + 3 <= width:
            lines[-1] += f" · {part}"
        else:
            lines.append(part)
    return lines
