"""Reading names and numbers as people type them."""

import re
import unicodedata

from engine import limits
from engine.errors import Refusal
from engine.text.names import key
from engine.text.wording import number, quoted

# Control characters, lone surrogates, and the marks that reverse the text after them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_WHOLE = re.compile(r"([+-]?)\s*([0-9]{1,12})(?:\.0{1,2})?")


def one_line(text: str) -> str:
    """Return the text on one line, with single spaces and no control characters."""
    if len(text) > limits.TYPED_LENGTH:  # before normalising, which takes time by the square of a run of marks
        raise Refusal(f"That text has {len(text):,} characters, and I read at most {limits.TYPED_LENGTH:,}.")
    return unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub(" ", text).split()))


def read_name(typed: str, what: str = "A name", longest: int = limits.NAME_LENGTH) -> str:
    """Clean a new name, and refuse one that is empty or too long. `what` starts the refusal."""
    # A spaced dot would be read as the start of a suggestion's details.
    name = one_line(typed).replace(" ·", "·")
    if len(name) > longest:
        raise Refusal(f"{what} can have at most {longest} characters, and that has {len(name):,}.")
    if not key(name):
        raise Refusal(f"{what} needs at least one letter, digit or symbol.")
    return name


def read_note(typed: str | None, longest: int = limits.NOTE_LENGTH) -> str:
    """Clean a note, and refuse one that is too long."""
    note = one_line(typed or "")
    if len(note) > longest:
        raise Refusal(f"A note can have at most {longest:,} characters, and that has {len(note):,}.")
    return note


def _describe_range(low: int, high: int) -> str:
    return f"{low:,} to {high:,}".replace("-", "−")


def within(value: int, what: str, low: int = 0, high: int = limits.LARGEST_NUMBER) -> int:
    """Return the value, or refuse it if it is out of range. `what` starts the refusal."""
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {_describe_range(low, high)}, not {number(value)}.")
    return value


def read_number(typed: str, what: str, low: int = 0, high: int = limits.LARGEST_NUMBER) -> int:
    """Parse a whole number within a range. `what` starts the refusal."""
    found = _WHOLE.fullmatch(unicodedata.normalize("NFKC", typed).replace("−", "-").strip())
    if not found:
        given = quoted(typed) if typed.strip() else "empty"
        raise Refusal(f"{what} must be a whole number from {_describe_range(low, high)}, not {given}.")
    return within(int(found[1] + found[2]), what, low, high)
