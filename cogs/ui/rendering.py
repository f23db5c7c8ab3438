"""Cards and forms as Discord takes them. What does not fit is carried over, and never cut."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

import discord
from discord import ui

from cogs.ui.addresses import SHOW_WHOLE
from cogs.ui.cards import MOST_OPTIONS, Block, Button, Card, File, Menu, PeopleMenu, Row
from cogs.ui.text import Markup, bold, escape, joined, marked, user_mention
from engine.rules.screens import Form
from engine.text.names import Named
from engine.text.wording import clipped, head, units

Message = dict[str, Any]
"""The keywords for sending one."""

MOST_TYPED = 4000
_EMBED_ROOM, _CONTENT_ROOM, _TITLE_ROOM, _FOOTER_ROOM = 4000, 1800, 256, 1500
_LAYOUT_ROOM, _LAYOUT_PARTS = 3300, 40  # the rest of its 4,000 is for the title and the footer
_MOST_PINGS = 80  # as many as one message has room for


def messages(card: Card, as_layout: bool = False) -> list[Message]:
    """A long card runs on into more messages. One that is kept current has a button for the rest instead.

    A message that was once a layout can only ever be replaced by another.
    """
    if card.blocks or as_layout:
        return _layout(card)
    first, *more = _pages(card)
    rows = card.rows
    if more and card.subject:
        *above, last = rows or [[]]
        whole = Button("Show all", SHOW_WHOLE())
        rows, more = [*above, [*last, whole]] if isinstance(last, Sequence) else [*rows, [whole]], []
        first += "\n*There is more than fits here. Tap Show all.*"
    message = _message(card, first)
    if card.footer and units(card.footer) <= _FOOTER_ROOM:
        message["embed"].set_footer(text=card.footer)
    if view := _view(rows):
        message["view"] = view
    if card.file:
        message["file"] = discord.File(BytesIO(card.file.data), card.file.name)
        if card.file.name.endswith(".png"):
            message["embed"].set_image(url=f"attachment://{card.file.name}")
    if pinged := list(dict.fromkeys(card.ping))[:_MOST_PINGS]:
        message["content"] = " ".join([*map(user_mention, pinged), message.get("content", "")]).strip()
        message["allowed_mentions"] = discord.AllowedMentions(users=list(map(discord.Object, pinged)))
    return [message, *(_message(card, page) for page in more)]


def plain_message(card: Card) -> Message | None:
    """As Discord's JSON, if it is only a few words. That is most replies, and far less work."""
    if card.blocks or card.file or card.ping or card.subject or card.footer or any(card.rows):
        return None
    title, text = escape(card.title), "\n".join(map(escape, card.lines)).strip()
    if 2 * len(title) > _TITLE_ROOM or 2 * len(text) > _CONTENT_ROOM:  # a letter may be two units
        return None
    return {"embeds": [{"title": title, "description": text, "color": card.tone.value}]} if title else {"content": text}


def as_edit(message: Message) -> Message:
    """An edit keeps whatever it does not mention, so this mentions everything."""
    edit = {"content": None, "embed": None, "view": None, **message}
    edit["attachments"] = [edit.pop("file")] if "file" in edit else []
    return edit


def _layout(card: Card) -> list[Message]:
    blocks, rows, more = list(card.blocks or [Block(card.lines)]), card.rows, list[str]()
    pictures = [each.beside for each in blocks if isinstance(each.beside, File)]
    parts = 2 + sum(3 if each.beside else 1 for each in blocks) + sum(len(each) + 1 for each in _controls(rows))
    lines = [line for each in blocks for line in each.lines]
    if parts > _LAYOUT_PARTS or units(joined(lines, "\n")) > _LAYOUT_ROOM:
        first, *more = _pages(Card("", lines), _LAYOUT_ROOM)
        rows = [[each.beside for each in blocks if isinstance(each.beside, Button)], *rows]
        blocks = [Block([Markup(first)], *pictures)]
    box: ui.Container[ui.LayoutView] = ui.Container(accent_colour=card.tone.value)
    for place, block in enumerate(blocks):
        text = joined([marked("### {}", card.title) if card.title and not place else "", *block.lines], "\n")
        if isinstance(block.beside, File):
            box.add_item(ui.Section(text, accessory=ui.Thumbnail(f"attachment://{block.beside.name}")))
        elif text:
            box.add_item(ui.Section(text, accessory=_button(block.beside)) if block.beside else ui.TextDisplay(text))
    if card.footer:
        box.add_item(ui.TextDisplay(marked("-# {}", card.footer)))
    view = ui.LayoutView(timeout=None).add_item(box)
    for items in _controls(rows):
        view.add_item(ui.ActionRow(*items))
    view.stop()
    message: Message = {"view": view}
    if pictures:
        message["file"] = discord.File(BytesIO(pictures[0].data), pictures[0].name)
    return [message, *(_message(replace(card, title=card.title or "More"), page) for page in more)]


def _message(card: Card, text: str) -> Message:
    if not card.title:
        return {"content": text}
    title = clipped(escape(card.title), _TITLE_ROOM)
    return {"embed": discord.Embed(title=title, description=text, colour=card.tone.value)}


def _pages(card: Card, room: int = 0) -> list[str]:
    room = room or (_EMBED_ROOM if card.title else _CONTENT_ROOM)
    lines = [bold(card.title), *card.lines] if units(escape(card.title)) > _TITLE_ROOM else [*card.lines]
    lines += [card.footer] if units(card.footer) > _FOOTER_ROOM else []
    pages, used = [""], 0
    for text in (piece for line in lines for piece in _pieces(escape(line), room - 1)):
        if used + units(text) >= room:
            pages, used = [*pages, ""], 0
        pages[-1] += f"{text}\n"
        used += units(text) + 1
    return [page.strip() for page in pages]


def _pieces(text: str, room: int) -> Iterator[str]:
    while units(text[: room + 1]) > room:
        fitting = head(text, room)
        piece = fitting.rpartition(" ")[0] or fitting
        if (len(piece) - len(piece.rstrip("\\"))) % 2:  # an escape stays with what it escapes
            piece = piece[:-1]
        yield piece
        text = text[len(piece) :]
    yield text


def _controls(rows: Sequence[Row]) -> list[Sequence[ui.Item[Any]]]:
    lines: list[Sequence[ui.Item[Any]]] = []
    for row in rows:
        if isinstance(row, Menu | PeopleMenu):
            lines.append([_menu(row)])
        else:
            lines += [[_button(button) for button in row[start : start + 5]] for start in range(0, len(row), 5)]
    return lines


def _view(rows: Sequence[Row]) -> ui.View | None:
    if not (lines := _controls(rows)):
        return None
    view = ui.View(timeout=None)
    for place, items in enumerate(lines):
        for item in items:
            item.row = place
            view.add_item(item)
    view.stop()  # so that discord.py never stores it: our own router takes every tap
    return view


def _button(button: Button) -> ui.Item[Any]:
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
    return ui.Select(
        custom_id=menu.address,
        placeholder=menu.prompt,
        options=_options(menu.options),
        min_values=menu.least,
        max_values=menu.most,
    )


def _options(options: Sequence[Named]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            label=clipped(each.name, 100), value=each.value, description=clipped(each.about, 100) or None
        )
        for each in options[:MOST_OPTIONS]
    ]


def modal(form: Form, address: str, typed: Sequence[str] = ()) -> ui.Modal:
    """`typed` is what was entered last time, if that was refused."""
    shown = ui.Modal(title=clipped(form.title, 45), custom_id=address, timeout=None)
    for place, pick in enumerate(form.picks):
        options = _options(pick.options)
        options[0].default = pick.least > 0 and (pick.most == 1 or len(options) == 1)
        menu: ui.Select[ui.Modal] = ui.Select(
            custom_id=str(place),
            options=options,
            min_values=pick.least,
            max_values=min(pick.most, len(options)),
            required=pick.least > 0,
        )
        shown.add_item(ui.Label(text=pick.prompt, component=menu))
    for place, blank in enumerate(form.text_fields):
        text: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=str(len(form.picks) + place),
            default=(typed[place] if typed else blank.value) or None,
            style=discord.TextStyle.paragraph if blank.multiline else discord.TextStyle.short,
            required=False,
            max_length=blank.longest or MOST_TYPED,
        )
        shown.add_item(
            ui.Label(text=clipped(blank.label, 45), description=clipped(blank.hint, 100) or None, component=text)
        )
    if form.upload:
        upload: ui.FileUpload[ui.Modal] = ui.FileUpload(custom_id=str(len(shown.children)), required=False)
        shown.add_item(ui.Label(text=form.upload.label, description=form.upload.hint, component=upload))
    shown.stop()
    return shown
