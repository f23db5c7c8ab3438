"""The named texts that a game puts on a sheet for its player to write, such as aspects or bonds."""

from collections.abc import Sequence
from zlib import crc32

from engine import limits
from engine.characters.character import Character
from engine.errors import Refusal
from engine.rules.screens import Form, TextField
from engine.rules.sheets import read_field_text
from engine.text.wording import clipped

_FIELDS_PER_FORM = 5
_LONGEST_LABEL = 30


def written(character: Character) -> list[tuple[str, tuple[str, ...]]]:
    """Return the name and the lines of each free-text field on the character's sheet that is not empty."""
    return [(field.name, lines) for field, lines in character.sheet.text_fields() if lines]


def forms(character: Character) -> list[Form]:
    """Return the forms that edit a character's fields, prefilled."""
    boxes = [
        TextField(field.name, "\n".join(lines), field.about, multiline=True, longest=limits.FIELD_LENGTH)
        for field, lines in (() if character.parts.is_stand_in else character.sheet.text_fields())
    ]
    made = []
    for start in range(0, len(boxes), _FIELDS_PER_FORM):
        group = tuple(boxes[start : start + _FIELDS_PER_FORM])
        names = ", ".join(box.label for box in group)
        # The checksum keeps a form that was opened under one version of the game from being read under another.
        made.append(Form(str(crc32(names.encode())), clipped(f"Edit {names}", _LONGEST_LABEL), character.name, group))
    return made


def form_with(character: Character, key: str) -> Form:
    """Return the form with this key for editing a sheet's text fields, or refuse if the game no longer has it."""
    for form in forms(character):
        if form.key == key:
            return form
    raise Refusal("The game's fields have changed since that sheet was shown. Open the sheet again.")


def filled_in(character: Character, key: str, typed: Sequence[str]) -> Character:
    """Return the character with what was typed into the form with this key."""
    sheet = character.sheet
    for box, text in zip(form_with(character, key).text_fields, typed, strict=True):
        sheet = sheet.with_text(box.label, read_field_text(text))
    return character.but(sheet=sheet)
