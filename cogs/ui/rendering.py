"""Turns cards into Discord's JSON. Text that does not fit goes into further messages, and is never cut."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cogs.ui.addresses import SHOW_WHOLE
from cogs.ui.cards import MOST_OPTIONS, Block, Button, Card, File, Menu, PeopleMenu, Row
from cogs.ui.text import Markup, bold, escape, joined, marked, user_mention
from engine.rules.screens import Form
from engine.text.names import Named
from engine.text.wording import clipped, head, units

Json = dict[str, Any]

EPHEMERAL_FLAG = 1 << 6
_LAYOUT_FLAG = 1 << 15

# Discord's numbers for the types of component.
_ACTION_ROW, _BUTTON, _SELECT, _TEXT_INPUT, _MENTIONABLE_SELECT = 1, 2, 3, 4, 7
_SECTION, _TEXT_DISPLAY, _THUMBNAIL, _CONTAINER, _LABEL, _FILE_UPLOAD = 9, 10, 11, 17, 18, 19
_SHORT_INPUT, _PARAGRAPH_INPUT = 1, 2

_MAX_CONTENT = 2000
_CONTENT_PAGE = 1800
_EMBED_PAGE = 4000
_LAYOUT_PAGE = 3300  # the rest of a layout's 4,000 is for the title and the footer
_MAX_TITLE = 256
_MAX_FOOTER = 1500
_MAX_TEXT_INPUT = 4000
_MAX_LAYOUT_COMPONENTS = 40
_BUTTONS_PER_ROW = 5
_MENTION_LENGTH = 24  # with the longest id, and a space


class Message(NamedTuple):
    """One message's JSON, and the file to upload with it."""

    body: Json
    file: File | None = None

    @property
    def pings(self) -> bool:
        """Whether the message may notify any user."""
        return "users" in self.body["allowed_mentions"]

    def ephemeral(self) -> "Message":
        """Return a copy that only the interaction's user will see."""
        return Message({**self.body, "flags": self.body.get("flags", 0) | EPHEMERAL_FLAG}, self.file)

    def as_edit(self) -> "Message":
        """Return a copy that clears every part it lacks, since an edit keeps whatever it does not mention."""
        return Message({"content": None, "embeds": [], "components": [], "attachments": [], **self.body}, self.file)


def text_message(text: str) -> Message:
    """Return a message of text that is already escaped."""
    return Message({"content": text, "allowed_mentions": {"parse": []}})


def messages(card: Card) -> list[Message]:
    """Return the new messages that show a card, and that ping everyone it names."""
    if not card.ping:
        return _render(card, as_layout=False)
    first, *rest = _render(card, as_layout=False)
    user_ids = _add_pings(first, list(dict.fromkeys(card.ping)))
    while user_ids:
        rest.append(text_message(""))
        user_ids = _add_pings(rest[-1], user_ids)
    return [first, *rest]


def replacement(card: Card, as_layout: bool) -> list[Message]:
    """Return the message that takes an existing one's place, and then any further pages.

    Discord lets only a layout replace a layout. An edit notifies nobody, so pings that don't fit are left out.
    """
    rendered = _render(card, as_layout)
    _add_pings(rendered[0], list(dict.fromkeys(card.ping)))
    return rendered


def _add_pings(message: Message, user_ids: list[int]) -> list[int]:
    """Put as many mentions as fit before a message's text, and return the users who are left."""
    if not user_ids or message.body.get("flags", 0) & _LAYOUT_FLAG:
        return user_ids
    content = message.body.get("content", "")
    fitting = user_ids[: (_MAX_CONTENT - units(content)) // _MENTION_LENGTH]
    message.body["content"] = " ".join([*map(user_mention, fitting), content]).strip()
    message.body["allowed_mentions"] = {"parse": [], "users": fitting}
    return user_ids[len(fitting) :]


def _render(card: Card, as_layout: bool) -> list[Message]:
    """Return a message for each page. A card that gets redrawn must stay one message, so it has a Show all button."""
    if card.blocks or as_layout:
        return _layout(card)
    first_page, *more_pages = _pages(card, _EMBED_PAGE if card.title else _CONTENT_PAGE)
    rows = card.rows
    if more_pages and card.subject:
        rows = _with_button(rows, Button("Show all", SHOW_WHOLE()))
        first_page += "\n*There is more than fits here. Tap Show all.*"
        more_pages = []
    body = _page_message(card, first_page).body
    if card.footer and units(card.footer) <= _MAX_FOOTER:
        body["embeds"][0]["footer"] = {"text": card.footer}
    if card.file and card.file.name.endswith(".png"):
        body["embeds"][0]["image"] = {"url": f"attachment://{card.file.name}"}
    if any(rows):
        body["components"] = _action_rows(rows)
    return [Message(body, card.file), *(_page_message(card, page) for page in more_pages)]


def _with_button(rows: Sequence[Row], button: Button) -> list[Row]:
    """Return the rows with a button added to the last one, or in a new row if the last is a menu or there is none."""
    if rows and isinstance(rows[-1], Sequence):
        return [*rows[:-1], [*rows[-1], button]]
    return [*rows, [button]]


def _page_message(card: Card, text: str) -> Message:
    """Return the message for one page of a card's text: an embed if the card has a title, or else plain text."""
    if not card.title:
        return text_message(text)
    embed = {"title": clipped(escape(card.title), _MAX_TITLE), "description": text, "color": card.tone.value}
    return Message({"embeds": [embed], "allowed_mentions": {"parse": []}})


def _layout(card: Card) -> list[Message]:
    """Render a card as a layout message. If its blocks don't fit, they are merged and their buttons go below."""
    blocks = card.blocks or [Block(card.lines)]
    pictures = [block.beside for block in blocks if isinstance(block.beside, File)]
    lines = [line for block in blocks for line in block.lines]
    action_rows = _action_rows(card.rows)
    component_count = 2 + sum(3 if block.beside else 1 for block in blocks)
    component_count += sum(1 + len(row["components"]) for row in action_rows)
    more_pages: list[str] = []
    if component_count > _MAX_LAYOUT_COMPONENTS or units(joined(lines, "\n")) > _LAYOUT_PAGE:
        first_page, *more_pages = _pages(Card("", lines), _LAYOUT_PAGE)
        buttons = [block.beside for block in blocks if isinstance(block.beside, Button)]
        action_rows = _action_rows([buttons]) + action_rows
        blocks = [Block([Markup(first_page)], *pictures)]
    body = {
        "components": [_container(card, blocks), *action_rows],
        "flags": _LAYOUT_FLAG,
        "allowed_mentions": {"parse": []},
    }
    first = Message(body, pictures[0] if pictures else None)
    return [first, *(_page_message(replace(card, title=card.title or "More"), page) for page in more_pages)]


def _container(card: Card, blocks: Sequence[Block]) -> Json:
    """Return the JSON of Discord's container component, holding a card's title, blocks and footer."""
    components: list[Json] = []
    for index, block in enumerate(blocks):
        heading = marked("### {}", card.title) if card.title and index == 0 else ""
        text = {"type": _TEXT_DISPLAY, "content": joined([heading, *block.lines], "\n")}
        if isinstance(block.beside, File):
            thumbnail = {"type": _THUMBNAIL, "media": {"url": f"attachment://{block.beside.name}"}}
            components.append({"type": _SECTION, "components": [text], "accessory": thumbnail})
        elif text["content"] and block.beside:
            components.append({"type": _SECTION, "components": [text], "accessory": _button_json(block.beside)})
        elif text["content"]:
            components.append(text)
    if card.footer:
        components.append({"type": _TEXT_DISPLAY, "content": marked("-# {}", card.footer)})
    return {"type": _CONTAINER, "accent_color": card.tone.value, "components": components}


def _pages(card: Card, page_size: int) -> list[str]:
    """Escape a card's lines and split them into pages. A title or footer that is too long joins the lines."""
    lines = [escape(line) for line in card.lines]
    if units(escape(card.title)) > _MAX_TITLE:
        lines.insert(0, bold(card.title))
    if card.footer and units(card.footer) > _MAX_FOOTER:
        lines.append(escape(card.footer))
    whole = "\n".join(lines)
    if units(whole) < page_size:
        return [whole.strip()]
    pages, used = [""], 0
    for line in lines:
        for piece in _split_line(line, page_size - 1):
            if used + units(piece) >= page_size:
                pages.append("")
                used = 0
            pages[-1] += f"{piece}\n"
            used += units(piece) + 1
    return [page.strip() for page in pages]


def _split_line(text: str, size: int) -> Iterator[str]:
    """Yield pieces of at most `size`, broken at spaces where there are any."""
    while units(text[: size + 1]) > size:
        fitting = head(text, size)
        piece = fitting.rpartition(" ")[0] or fitting
        if (len(piece) - len(piece.rstrip("\\"))) % 2:  # a backslash stays with what it escapes
            piece = piece[:-1]
        yield piece
        text = text[len(piece) :]
    yield text


def _action_rows(rows: Sequence[Row]) -> list[Json]:
    """Return the JSON of Discord's action rows for these controls, wrapping buttons at five to a row."""
    groups: list[list[Json]] = []
    for row in rows:
        if isinstance(row, Menu):
            groups.append([_menu_json(row)])
        elif isinstance(row, PeopleMenu):
            groups.append([_people_menu_json(row)])
        else:
            for start in range(0, len(row), _BUTTONS_PER_ROW):
                groups.append([_button_json(button) for button in row[start : start + _BUTTONS_PER_ROW]])
    return [{"type": _ACTION_ROW, "components": group} for group in groups]


def _button_json(button: Button) -> Json:
    return {
        "type": _BUTTON,
        "label": clipped(button.label, 80),
        "custom_id": button.address,
        "style": button.style.value,
        "disabled": button.disabled,
    }


def _menu_json(menu: Menu) -> Json:
    return {
        "type": _SELECT,
        "custom_id": menu.address,
        "placeholder": menu.prompt,
        "options": _menu_options_json(menu.options),
        "min_values": menu.least,
        "max_values": menu.most,
    }


def _people_menu_json(menu: PeopleMenu) -> Json:
    chosen = [{"id": user_id, "type": "user"} for user_id in menu.chosen.users]
    chosen += [{"id": role_id, "type": "role"} for role_id in menu.chosen.roles]
    return {
        "type": _MENTIONABLE_SELECT,
        "custom_id": menu.address,
        "placeholder": menu.prompt,
        "min_values": 1,
        "max_values": MOST_OPTIONS,
        "default_values": chosen,
    }


def _menu_options_json(options: Sequence[Named]) -> list[Json]:
    return [
        {"label": clipped(option.name, 100), "value": option.value, **_description(option.about)}
        for option in options[:MOST_OPTIONS]
    ]


def _description(text: str) -> Json:
    """Return a component's "description" field, cut to Discord's limit, or an empty dict if there is no text."""
    return {"description": clipped(text, 100)} if text else {}


def modal(form: Form, custom_id: str, typed: Sequence[str] = ()) -> Json:
    """Return a form's JSON. `typed` refills its text fields, after what was entered has been refused."""
    fields: list[tuple[str, str, Json]] = []  # each has a label, a hint and a component
    for select in form.picks:
        options = _menu_options_json(select.options)
        options[0]["default"] = select.least > 0 and (select.most == 1 or len(options) == 1)
        limits = {"min_values": select.least, "max_values": min(select.most, len(options))}
        fields.append(
            (select.prompt, "", {"type": _SELECT, "options": options, "required": select.least > 0, **limits})
        )
    for index, text_field in enumerate(form.text_fields):
        text_input: Json = {
            "type": _TEXT_INPUT,
            "style": _PARAGRAPH_INPUT if text_field.multiline else _SHORT_INPUT,
            "required": False,
            "max_length": text_field.longest or _MAX_TEXT_INPUT,
        }
        if value := typed[index] if typed else text_field.value:
            text_input["value"] = head(value, _MAX_TEXT_INPUT)  # an option can hold more than a form can
            text_input["max_length"] = max(text_input["max_length"], units(text_input["value"]))
        fields.append((text_field.label, text_field.hint, text_input))
    if form.upload:
        upload = {"type": _FILE_UPLOAD, "required": False, "min_values": 0, "max_values": 1}
        fields.append((form.upload.label, form.upload.hint, upload))
    components = [
        {
            "type": _LABEL,
            "label": clipped(label, 45),
            "component": {**component, "custom_id": str(index)},
            **_description(hint),
        }
        for index, (label, hint, component) in enumerate(fields)
    ]
    return {"title": clipped(form.title, 45), "custom_id": custom_id, "components": components}
