"""In a character file, the parts that no game owns."""

from engine import limits
from engine.characters.parts import Parts
from engine.errors import Refusal
from engine.text.fields import Fields
from engine.text.parsing import one_line, read_name


def write(parts: Parts) -> dict[str, object]:
    return {"saved-rolls": parts.rolls}


def read(fields: Fields) -> Parts:
    return Parts(rolls=_read_rolls(fields))


def _read_rolls(fields: Fields) -> dict[str, str]:
    """Each is read as dice when it is rolled, since a skill that it names may have been renamed since it was saved."""
    section, rolls = fields.section("saved-rolls"), {}
    if len(section.names()) > limits.SAVED_ROLLS:
        fields.refuse("saved-rolls", f"a character has room for {limits.SAVED_ROLLS}.")
    for name in section.names():
        notation = one_line(section.text(name))
        try:
            rolls[read_name(name, "A saved roll's name", limits.SKILL_NAME_LENGTH)] = notation
        except Refusal as refusal:
            section.refuse(name, refusal)
        if not 0 < len(notation) <= limits.SAVED_ROLL_LENGTH:
            section.refuse(name, f"this must be dice, of at most {limits.SAVED_ROLL_LENGTH} characters.")
    return rolls
