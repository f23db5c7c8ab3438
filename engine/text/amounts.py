"""Lists of names with numbers, as people type them into a form: `Blade 12`, `blade: 12` or `12 blade`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine import limits
from engine.errors import Refusal
from engine.text.parsing import one_line, read_number
from engine.text.wording import quoted

_NUMBER = r"(?P<amount>[+＋−-]? ?\d[\d.,]{0,15}?)\.?"
_BETWEEN = r"[ :：=＝]"
_NAME_FIRST = re.compile(rf"(?P<name>.*?\S){_BETWEEN}+{_NUMBER}")
_RUN_TOGETHER = re.compile(rf"(?P<name>.*?[^\d\s]){_NUMBER}")
_NUMBER_FIRST = re.compile(rf"{_NUMBER}{_BETWEEN}+(?P<name>.+)")
_IN_QUOTES = re.compile(rf"""["“„](?P<name>(?:(?!["“”]{_BETWEEN}*\d).)+)["“”]{_BETWEEN}*{_NUMBER}""")
_SEPARATOR = re.compile(r"[;；、，]|,(?!\d{3}\b)|(?<=\d) ?[/／.。|&](?= ?[^\W\d]| ?[\"“])")
_PLAIN_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ '’-])*(?<! x)(?<![ -])[+#]{0,2}")
_LONGEST_LINE = 1000


class Amount(NamedTuple):
    """One entry that was typed into a form, such as `Blade 12`: a skill or other name, and its points."""

    name: str
    amount: int
    as_written: bool = False  # it was in quotes, so it is not a typo

    def __str__(self) -> str:
        return f'"{self.name}" {self.amount}' if self.as_written else f"{self.name} {self.amount}"


def is_plain(name: str) -> bool:
    """Return whether a name is free of digits and odd marks, which may mean that two entries ran together."""
    return bool(_PLAIN_NAME.fullmatch(name))


def read_amounts(typed: str, is_known: Callable[[str], bool]) -> Iterator[Amount]:
    """Parse a form's lines, with one or several entries on each."""
    for line in filter(None, map(one_line, typed.splitlines())):
        if len(line) > _LONGEST_LINE:
            raise Refusal(f"A line can have at most {_LONGEST_LINE:,} characters. Write one skill on each.")
        if whole := _read_if_certain(line, is_known):  # its name may hold a comma
            yield whole
        else:
            yield from (
                _read_if_certain(part, is_known) or _read_any_name(part)
                for part in map(str.strip, _SEPARATOR.split(line))
                if part
            )


def _read_if_certain(text: str, is_known: Callable[[str], bool]) -> Amount | None:
    """Parse one entry if its name is known or in quotes, and otherwise return None."""
    for pattern in (_NAME_FIRST, _RUN_TOGETHER, _NUMBER_FIRST):
        if (found := pattern.fullmatch(text)) and is_known(found["name"]):
            return _amount(found)
    return _amount(found)._replace(as_written=True) if (found := _IN_QUOTES.fullmatch(text)) else None


def _read_any_name(text: str) -> Amount:
    """Parse one entry such as `Blade 12`, whatever its name, or refuse it if it is not a name and a number."""
    if found := _NUMBER_FIRST.fullmatch(text) or _NAME_FIRST.fullmatch(text) or _RUN_TOGETHER.fullmatch(text):
        return _amount(found)
    raise Refusal(f"I can't read {quoted(text)}. Write one skill and its points on each line, like Blade 12.")


def _amount(found: re.Match[str]) -> Amount:
    """Return the name and the number that a pattern matched, and refuse a number that is not whole or in range."""
    what = found["name"][: limits.SKILL_NAME_LENGTH]
    return Amount(found["name"], read_number(found["amount"], what, -limits.LARGEST_NUMBER))
