"""Counts that are spelled out in English, such as `two`, `twenty-five` or `a dozen`."""

import re

_BELOW_TWENTY = (
    "one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_BELOW_TWENTY.split(), start=1)}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}

_DIGIT = "|".join(_BELOW_TWENTY.split()[:9])
_BELOW_HUNDRED = rf"(?:(?:{'|'.join(_TENS.split())})[ -](?:{_DIGIT})|{'|'.join(_VALUES)})\b"
_MULTIPLE = rf"(?:(?:{_BELOW_HUNDRED}|a|\d{{1,3}}) )?(?:{'|'.join(_MULTIPLIERS)})\b"

PATTERN = (
    rf"(?:half a dozen|{_MULTIPLE}(?: (?:and )?{_MULTIPLE}){{0,3}}(?: (?:and )?{_BELOW_HUNDRED})?|{_BELOW_HUNDRED})"
)
"""A regular expression for the text that `parse` takes."""


def parse(text: str) -> int:
    """Return the number that text matching `PATTERN` spells out."""
    words = re.split("[ -]", text.casefold())
    if words[0] == "half":
        return 6
    total = group = 0
    for word in words:
        if word in ("thousand", "million"):
            total += (group or 1) * _MULTIPLIERS[word]
            group = 0
        elif word in _MULTIPLIERS:
            group = (group or 1) * _MULTIPLIERS[word]
        else:
            group += int(word) if word.isdecimal() else _VALUES.get(word, 0)
    return total + group
