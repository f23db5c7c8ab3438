"""What a cog says, as plain values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import discord

from cogs.ui.text import bold, joined
from engine.rules.screens import Section
from engine.tables import GameMasters
from engine.text.names import Named
from engine.text.wording import labelled
from storage.post_commit import Subject

Style = discord.ButtonStyle
MOST_OPTIONS = 25
_PHONE_WIDTH, LAYOUT_WIDTH = 36, 31  # a layout's text is larger


class Tone(IntEnum):
    """A card's colour. It only ever repeats what the words say."""

    PLAIN = 0x5865F2
    GOOD = 0x3BA55D
    BAD = 0xED4245
    SECRET = 0x9B59B6
    FIGHT = 0xE67E22


@dataclass(frozen=True)
class Button:
    label: str
    address: str
    style: Style = Style.secondary
    disabled: bool = False


@dataclass(frozen=True)
class Menu:
    prompt: str
    address: str
    options: Sequence[Named]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class PeopleMenu:
    prompt: str
    address: str
    chosen: GameMasters


Row = Sequence[Button] | Menu | PeopleMenu


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


@dataclass(frozen=True)
class Block:
    lines: Sequence[str]
    beside: Button | File | None = None  # a file is a picture


@dataclass(frozen=True)
class Card:
    """With blocks, a layout, which has them in place of lines. Or else with a title, an embed; or a plain message."""

    title: str
    lines: Sequence[str] = ()
    rows: Sequence[Row] = ()
    tone: Tone = Tone.PLAIN
    footer: str = ""  # Discord reads no markup there
    file: File | None = None
    ping: Sequence[int] = ()  # the only users whom it may notify
    subject: Subject | None = None  # what it shows, if that can change: it is then redrawn
    blocks: Sequence[Block] = ()


def notice(text: str, *buttons: Button) -> Card:
    return Card("", [text], [buttons])


def section_lines(sections: Iterable[Section], width: int = _PHONE_WIDTH) -> list[str]:
    lines: list[str] = []
    for section in sections:
        lines.append(joined([bold(f"{section.title} {section.value}".strip()), section.note]))
        lines += phone_lines((labelled(label, value) for label, value in section.rows), width)
    return lines


def phone_lines(parts: Iterable[str], width: int = _PHONE_WIDTH) -> list[str]:
    """As many parts to a line as a phone can show, so that it never breaks one in the middle."""
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) + 3 <= width:
            lines[-1] += f" · {part}"
        else:
            lines.append(part)
    return lines
