"""The numbers that lead a printed table's rows, and the dice that they are for."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.dice.amounts import read_amount
from engine.dice.odds import THOROUGH, cached_odds
from engine.errors import Refusal, explain
from engine.random_tables.rows import Rows
from engine.text.wording import number, quoted

_NUMBER = r"[-−]?\d{1,6}"
RANGE = (
    rf"(?:(?P<at_most>≤|<=) ?|(?P<at_least>≥|>=) ?)?(?P<low>{_NUMBER})(?:\.00?)?"
    rf"(?: ?(?:[-‐-―−~]|--|\.\.|to) ?(?P<high>{_NUMBER})(?![0-9]|,[0-9]{{3}}\b|d[0-9%])"
    r"|(?P<or_more>\+| or (?:more|higher|above)\b)|(?P<or_less> or (?:less|fewer|lower|below)\b))?"
)
"""The pattern of a number or a range: 7, 1-3, 04–10, 1 to 3, 10+, 6 or less."""

_D66_TOTALS = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
_USUAL_DICE = {(2, 12): "2d6", (3, 18): "3d6"}
_MOST_SIDES = 10_000


class Span(NamedTuple):
    """The totals that pick one row. None stands for no limit on that side."""

    low: int | None
    high: int | None

    @classmethod
    def of(cls, found: re.Match[str]) -> "Span":
        """Return the span in a match of RANGE. As on dice, 9-0 ends in 10, and 96-00 in 100."""
        low = int(found["low"].replace("−", "-"))
        if found["at_most"] or found["or_less"]:
            return cls(None, low)
        if found["at_least"] or found["or_more"]:
            return cls(low, None)
        if found["high"] is None:
            return cls(low, low)
        high = int(found["high"].replace("−", "-"))
        return cls(low, 10 ** len(found["high"]) if high == 0 < low else high)

    def has_any(self, totals: Sequence[int]) -> bool:
        """Return whether it holds any of these totals, which are in order."""
        start = 0 if self.low is None else bisect_left(totals, self.low)
        return start < len(totals) and (self.high is None or totals[start] <= self.high)

    def follows(self, earlier: "Span") -> bool:
        """Return whether this range starts right after the earlier one ends."""
        return earlier.high is not None and self.low == earlier.high + 1


class NumberedRow(NamedTuple):
    """One row of a random table, with the range of totals that picks it."""

    place: str  # how a message names it, such as "Row 4"
    span: Span
    text: str


class WhichDice(Refusal):
    """The rows' numbers fit more than one roll. `choices` are the likeliest."""

    def __init__(self, message: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.choices = choices


def read_span(typed: str) -> Span:
    """Parse a number or a range that stands alone."""
    if found := re.fullmatch(RANGE, typed.strip(), re.IGNORECASE):
        return Span.of(found)
    raise Refusal(f'{quoted(typed)} is not a number or a range, such as "2-4".')


def rolled_rows(rows: Sequence[NumberedRow], roll: str | None) -> Rows:
    """Return numbered rows with their dice, which are inferred if not given. Every total must pick exactly one row."""
    rows = in_order(rows)
    roll = roll or _inferred_dice(rows)
    roll, totals = totals_of(roll)
    if roll in ("1d10", "1d100", "1d1000") and (rows[0].span.low, rows[-1].span.high) == (0, totals[-1] - 1):
        roll, totals = totals_of(f"{roll}-1")  # the die is read as its faces are printed, from 0
    for row in rows:
        if not row.span.has_any(totals):
            raise Refusal(
                f"{row.place} can never come up on {roll}, which gives {_describe_range(totals[0], totals[-1])}."
            )
    first, last = rows[0], rows[-1]
    if first.span.low is not None and first.span.low > totals[0]:
        missing = _describe_range(totals[0], first.span.low - 1)
        raise Refusal(f"{first.place} is the lowest, and no row has {missing}, which {roll} can give.")
    require_no_gaps(rows, totals)
    if last.span.high is not None and last.span.high < totals[-1]:
        missing = _describe_range(last.span.high + 1, totals[-1])
        raise Refusal(f"{last.place} is the highest, and no row has {missing}, which {roll} can give.")
    for row, end in ((first, first.span.low), (last, last.span.high)):
        if end is not None and not totals[0] <= end <= totals[-1]:
            raise Refusal(f"{row.place} has {number(end)}, but {roll} gives {_describe_range(totals[0], totals[-1])}.")
    highs = [totals[-1] if row.span.high is None else row.span.high for row in rows]
    return Rows(texts=tuple(row.text for row in rows), roll=roll, highs=tuple(highs)).checked()


def one_row_for_each_total(rows: Rows, roll: str, place: str) -> Rows:
    """Return rows that have no numbers as a table for these dice, which the heading at `place` names."""
    roll, totals = totals_of(roll)
    if len(totals) != len(rows.texts):
        raise Refusal(
            f"{place} names {roll}, which needs {len(totals):,} rows, and I found {len(rows.texts):,}. "
            "Number the rows, or take that line out."
        )
    return rows.but(roll=roll, highs=tuple(totals))


def in_order(rows: Sequence[NumberedRow]) -> list[NumberedRow]:
    """Return the rows from lowest to highest. Refuses a range that runs backwards, or two that overlap."""
    *earlier, last = rows
    if earlier and last.span == (0, 0) and earlier[-1].span.high in (9, 99, 999):  # a die's top face shows 0 or 00
        top = (earlier[-1].span.high or 0) + 1
        rows = [*earlier, last._replace(span=Span(top, top))]
    for row in rows:
        low, high = row.span
        if low is not None and high is not None and low > high:
            raise Refusal(f"{row.place} runs backwards, from {number(low)} to {number(high)}.")
    ordered = sorted(rows, key=lambda row: float("-inf") if row.span.low is None else row.span.low)
    for lower, upper in pairwise(ordered):
        if upper.span.low is None or lower.span.high is None or upper.span.low <= lower.span.high:
            shared = "the lowest totals" if upper.span.low is None else number(upper.span.low)
            raise Refusal(f"{upper.place} overlaps {lower.place.lower()}: both have {shared}.")
    return ordered


def require_no_gaps(rows: Sequence[NumberedRow], totals: Sequence[int] | None = None) -> None:
    """Refuse ordered rows that skip a number. With `totals`, only those numbers count."""
    for lower, upper in pairwise(rows):
        skipped = range((lower.span.high or 0) + 1, upper.span.low or 0)
        if skipped and (totals is None or Span(skipped[0], skipped[-1]).has_any(totals)):
            missing = _describe_range(skipped[0], skipped[-1])
            raise Refusal(f"{upper.place} leaves a gap after {lower.place.lower()}: no row has {missing}.")


def _inferred_dice(rows: Sequence[NumberedRow]) -> str:
    """Return the dice that a random table's ordered ranges are for, or raise WhichDice if several could fit."""
    low, high = rows[0].span.low, rows[-1].span.high
    if (low, high) == (11, 66) and all(end in _D66_TOTALS for row in rows for end in row.span):
        return "d66"
    require_no_gaps(rows)
    if low is None or high is None:
        stated = [end for row in rows for end in row.span if end is not None]
        likely = [dice for dice, top in (("2d6", 12), ("3d6", 18), ("1d20", 20), ("1d100", 100)) if top >= max(stated)]
        raise WhichDice("The first or the last row has no end, so I can't tell which dice to roll.", likely)
    sides = high - low + 1
    if sides > _MOST_SIDES:
        raise Refusal(f"{rows[-1].place} ends at {high:,}, and a table's die can have at most {_MOST_SIDES:,} sides.")
    one_die = f"1d({sides})" if sides == 66 else f"1d{sides}"
    one_die += "" if low == 1 else f"{low - 1:+}"
    if low in (0, 1):
        return one_die
    if (low, high) in _USUAL_DICE:
        return _USUAL_DICE[low, high]
    several = [f"{low}d{high // low}"] if low > 1 and high % low == 0 and high > low else []
    question = (
        f"The rows run from {_describe_range(low, high)}. Unless a row is missing, I need to know which dice to roll."
    )
    raise WhichDice(question, [*several, one_die])


def totals_of(typed: str) -> tuple[str, list[int]]:
    """Return a roll's notation, and every total that it can give, lowest first."""
    try:
        node = read_amount(typed)
    except Refusal as refusal:
        raise Refusal(f"I can't roll {quoted(typed)}. {explain(refusal)}") from None
    odds = None if isinstance(node, int) else cached_odds(node, {}, THOROUGH)
    if odds is None or odds.open_ended:
        raise Refusal(f"A table needs dice with a lowest and a highest total, such as 2d6, and not {quoted(typed)}.")
    return str(node), list(odds.chances)


def _describe_range(low: int, high: int) -> str:
    return number(low) if low == high else f"{number(low)} to {number(high)}"
