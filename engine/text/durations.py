"""Game time, in minutes."""

import re
from fractions import Fraction

from engine.errors import Refusal, Remedy, Unclear
from engine.text.wording import count, quoted

HOUR = 60
DAY = 24 * HOUR
MONTH = 30 * DAY
YEAR = 12 * MONTH
MOST_YEARS = 1000
USUAL_TIMES = ("1 hour", "8 hours", "1 day", "1 week", "1 month", "3 months", "1 year")

_UNITS = {
    **dict.fromkeys(("min", "minute"), 1),
    **dict.fromkeys(("h", "hr", "hour"), HOUR),
    **dict.fromkeys(("d", "day"), DAY),
    **dict.fromkeys(("w", "wk", "week"), 7 * DAY),
    "fortnight": 14 * DAY,
    **dict.fromkeys(("mo", "mth", "month"), MONTH),
    **dict.fromkeys(("y", "yr", "year"), YEAR),
    "decade": 10 * YEAR,
}
_NIGHT = re.compile(r"over ?night|(?:a |one |1 |the |to)?night(?:['’]s (?:rest|sleep))?")
_DICE = re.compile(r"(?<![a-z])d[0-9]+(?![0-9]|h(?![a-z]))")  # but 1d12h is a day and a half
_FILLER = re.compile(r"^(?:for|about) +| +(?:later|pass(?:es)?)$")
_COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_WORDS = {"half an": "0.5", "half a": "0.5", "an": "1", "a": "1"} | {
    word: str(number) for number, word in enumerate(_COUNTING, 1)
}
_PART = re.compile(
    rf"([0-9]{{0,9}}\.?[0-9]{{1,9}}|(?:{'|'.join(_WORDS)})\b)[\s-]*([a-z]+?)s?(?![a-z])\.?[\s,]*(?:and\s+)?"
)


def read(typed: str) -> int:
    """Parse a length of time into minutes: `8 hours`, `1 year and 2 weeks`, `1.5d` or `overnight`."""
    text = _FILLER.sub("", typed.strip().casefold())
    if _DICE.search(text):
        raise Refusal(f"{quoted(typed)} has dice in it, and a time takes a number.", Remedy.ROLL_DICE)
    if _NIGHT.fullmatch(text):
        return 8 * HOUR
    if len(text) > 2 and text in _UNITS:
        return _UNITS[text]
    if bare := re.fullmatch(r"([0-9]{1,9})\s*(m?)", text):
        units = ("minutes", "months") if bare[2] else ("hours", "days", "weeks", "months")
        choices = [f"{bare[1]} {unit}" for unit in units]
        raise Unclear(
            f"{quoted(typed)} needs a clearer unit. Which do you mean?", {choice: choice for choice in choices}
        )
    minutes, position = Fraction(), 0
    while position < len(text):
        part = _PART.match(text, position)
        if not part or part[2] not in _UNITS:
            question = f"I can't read {quoted(typed)} as a time. Pick one, or write it like 8 hours or 2 weeks."
            raise Unclear(question, {time: time for time in USUAL_TIMES})
        minutes += Fraction(_WORDS.get(part[1], part[1])) * _UNITS[part[2]]
        position = part.end()
    if not 1 <= minutes <= MOST_YEARS * YEAR:
        raise Refusal(f"Time passes in steps of 1 minute to {MOST_YEARS:,} years.")
    return int(minutes)


def describe(minutes: int) -> str:
    """Return a length of time in words, such as `1 day 8 hours`."""
    parts = []
    for name, size in (("year", YEAR), ("month", MONTH), ("day", DAY), ("hour", HOUR), ("minute", 1)):
        amount, minutes = divmod(minutes, size)
        if amount:
            parts.append(count(amount, name))
    return " ".join(parts)
