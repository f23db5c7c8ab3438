"""What a cog says, as plain values; and turning those into Discord messages that fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from io import BytesIO
from typing import Any

import discord
from discord import ui

from cogs.ui.text import bold, escape, joined, user_mention
from engine.rules.screens import Form, Section
from engine.tables import GameMasters
from engine.text.names import Named
from engine.text.wording import clipped, labelled

Style = discord.ButtonStyle
MOST_OPTIONS = 25
MOST_TYPED = 4000
_PHONE_WIDTH = 36
_EMBED_ROOM, _CONTENT_ROOM = 4000, 1900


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
class Card:
    """With a title, an embed. Without one, a plain message."""

    title: str
    lines: Sequence[str] = ()
    rows: Sequence[Row] = ()
    tone: Tone = Tone.PLAIN
    footer: str = ""  # Discord reads no markup there
    file: File | None = None
    ping: int | None = None  # the one user whom it may notify


def notice(text: str, *buttons: Button) -> Card:
    return Card("", [text], [buttons])


def section_lines(sections: Iterable[Section]) -> list[str]:
    lines: list[str] = []
    for section in sections:
        lines.append(joined([bold(f"{section.title} {section.value}".strip()), section.note]))
        lines += phone_lines(labelled(label, value) for label, value in section.rows)
    return lines


def phone_lines(parts: Iterable[str]) -> list[str]:
    """As many parts to a line as a phone can show, so that it never breaks one in the middle."""
    lines: list[str] = []
    for part in parts:
        if lines and len(lines[-1]) + len(part) + 3 <= _PHONE_WIDTH:
            lines[-1] += f" · {part}"
        else:
            lines.append(part)
    return lines


def messages(card: Card) -> list[dict[str, Any]]:
    """The keywords for sending a card. One that is too long runs on into more messages."""
    first, *more = _pages(card)
    message = _message(card, first)
    if card.footer:
        message["embed"].set_footer(text=clipped(card.footer, 500))
    if view := _view(card.rows):
        message["view"] = view
    if card.file:
        message["file"] = discord.File(BytesIO(card.file.data), card.file.name)
        if card.file.name.endswith(".png"):
            message["embed"].set_image(url=f"attachment://{card.file.name}")
    if card.ping:
        message["content"] = f"{user_mention(card.ping)} {message.get('content', '')}".strip()
        message["allowed_mentions"] = discord.AllowedMentions(users=[discord.Object(card.ping)])
    return [message, *(_message(card, page) for page in more)]


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """An edit keeps whatever it does not mention, so this mentions everything."""
    edit = {"content": None, "embed": None, "view": None, **message}
    edit["attachments"] = [edit.pop("file")] if "file" in edit else []
    return edit


def replacement(card: Card) -> dict[str, Any]:
    """The keywords for putting a card in place of one message."""
    first, *more = messages(card)
    if more and "embed" in first:
        first["embed"].set_footer(text="There is more than fits on one card.")
    return as_edit(first)


def _message(card: Card, text: str) -> dict[str, Any]:
    if not card.title:
        return {"content": text}
    return {"embed": discord.Embed(title=clipped(escape(card.title), 256), description=text, colour=card.tone.value)}


def _pages(card: Card) -> list[str]:
    room = _EMBED_ROOM if card.title else _CONTENT_ROOM
    pages = [""]
    for line in card.lines:
        text = clipped(escape(line), room - 1)
        if len(pages[-1]) + len(text) >= room:
            pages.append("")
        pages[-1] += f"{text}\n"
    return [page.strip() for page in pages]


def _view(rows: Sequence[Row]) -> ui.View | None:
    lines: list[Sequence[ui.Item[ui.View]]] = []
    for row in rows:
        if isinstance(row, Menu | PeopleMenu):
            lines.append([_menu(row)])
        else:
            lines += [[_button(button) for button in row[start : start + 5]] for start in range(0, len(row), 5)]
    if not lines:
        return None
    view = ui.View(timeout=None)
    for place, items in enumerate(lines):
        for item in items:
            item.row = place
            view.add_item(item)
    view.stop()  # so that discord.py never stores it: our own router takes every tap
    return view


def _button(button: Button) -> ui.Item[ui.View]:
    return ui.Button(
        label=clipped(button.label, 80), custom_id=button.address, style=button.style, disabled=button.disabled
    )


def _menu(menu: Menu | PeopleMenu) -> ui.Item[ui.View]:
    if isinstance(menu, PeopleMenu):
        chosen = [discord.SelectDefaultValue.from_user(discord.Object(user)) for user in menu.chosen.users]
        chosen += [discord.SelectDefaultValue.from_role(discord.Object(role)) for role in menu.chosen.roles]
        return ui.MentionableSelect(
            custom_id=menu.address, placeholder=menu.prompt, max_values=MOST_OPTIONS, default_values=chosen
        )
    options = [
        discord.SelectOption(
            label=clipped(each.name, 100), value=each.value, description=clipped(each.about, 100) or None
        )
        for each in menu.options[:MOST_OPTIONS]
    ]
    return ui.Select(
        custom_id=menu.address, placeholder=menu.prompt, options=options, min_values=menu.least, max_values=menu.most
    )


def modal(form: Form, address: str, typed: Sequence[str] = ()) -> ui.Modal:
    """`typed` is what was entered last time, if that was refused."""
    shown = ui.Modal(title=clipped(form.title, 45), custom_id=address, timeout=None)
    for place, blank in enumerate(form.blanks):
        text: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=str(place),
            default=(typed[place] if typed else blank.value) or None,
            style=discord.TextStyle.paragraph if blank.multiline else discord.TextStyle.short,
            required=False,
            max_length=MOST_TYPED,
        )
        shown.add_item(
            ui.Label(text=clipped(blank.label, 45), description=clipped(blank.hint, 100) or None, component=text)
        )
    shown.stop()
    return shown
