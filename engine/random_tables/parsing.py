"""Reading a random table as a book prints it, a spreadsheet saves it or a person types it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile

from engine import limits
from engine.errors import Refusal
from engine.random_tables import ranges
from engine.random_tables.layout import Line, read_lines
from engine.random_tables.ranges import NumberedRow, WhichDice
from engine.random_tables.rows import Rows, read_row, require_room
from engine.text.names import key

MOST_BYTES = 1024 * 1024

_DICE = re.compile(
    r"(?<![\w{])([0-9]{0,2})[dw]([0-9]{1,5}|%)((?: ?[-+−] ?(?:[0-9]*d)?[0-9]+)*)(?![\w}])", re.IGNORECASE
)
_HEADING_WORDS = {
    *("roll", "die", "dice", "range", "no", "number", "table", "result", "name", "text", "entry", "item", "row"),
    *("card", "description", "outcome", "effect", "event", "encounter", "value", "detail", "note", "title"),
}
_MOST_HEADINGS = 5
_FULL_LINE = 35  # a shorter line did not reach a book's margin, and so did not wrap
_AS_TEXT = "If the numbers are part of the text, number every row before them: 1., 2., 3. and so on."


@dataclass(frozen=True)
class ParsedTable:
    """The rows, and each choice that was made in reading them, for the GM to check."""

    rows: Rows
    headings: Sequence[str] = ()  # lines that were left out
    joined: Sequence[int] = ()  # the numbers of lines that were added to the row above
    kept_numbers: bool = False  # some rows start with a number, which was left in their text


def parse_table(text: str, name: str, is_deck: bool, is_spreadsheet: bool = False, roll: str = "") -> ParsedTable:
    """Parse a table, or refuse it by its row. Raises WhichDice if it needs `roll` and has none."""
    lines = read_lines(text, is_spreadsheet)
    if _is_numbered(lines, is_deck):
        return _numbered_table(lines, is_deck, roll)
    return _plain_table(lines, name, is_deck)


def as_text(rows: Rows, name: str, is_deck: bool) -> str:
    """Return text that parses to the same rows. A short list is left with no numbers, unless it needs them."""
    if rows.roll:
        lows = [ranges.totals_of(rows.roll)[1][0], *(high + 1 for high in rows.highs[:-1])]
        spans = [str(low) if low == high else f"{low} to {high}" for low, high in zip(lows, rows.highs, strict=True)]
        return "\n".join([f"Roll {rows.roll}", *map("{}: {}".format, spans, rows.texts)])
    text = "\n".join(rows.texts)
    with suppress(Refusal):
        if len(text) <= limits.TYPED_LENGTH and parse_table(text, name, is_deck).rows == rows:
            return text
    return "\n".join(f"{number}. {row}" for number, row in enumerate(rows.texts, 1))


def _is_numbered(lines: Sequence[Line], is_deck: bool) -> bool:
    """Return whether the numbers that lead lines are for dice, and no part of the text as in `3 wolves`."""
    spans = [line.span for line in lines if line.span]
    unnumbered = sum(not (line.span or line.is_heading) for line in lines)
    marked = sum(line.is_marked for line in lines)
    if marked >= max(2, unnumbered) or marked == len(lines) == 1:
        return True
    if len(spans) < 2:
        return False
    starts_at_one = spans[0].low in (0, 1)
    in_sequence = sum(later.follows(earlier) or earlier.follows(later) for earlier, later in pairwise(spans))
    is_a_run = 2 * in_sequence >= len(spans) - 1
    if is_deck:  # a card may well be called 7
        return starts_at_one and is_a_run
    is_under_dice = lines[0].span is None and bool(_DICE.search(lines[0].whole)) and unnumbered == 1
    return not unnumbered or is_under_dice or (is_a_run and (starts_at_one or len(spans) > unnumbered))


def _row_text(line: Line, text: str) -> str:
    """Clean the text of a random table's row, and name the line in any refusal."""
    try:
        return read_row(text)
    except Refusal as refusal:
        raise Refusal(f"{line.place}: {refusal}") from None


def _numbered_table(lines: Sequence[Line], is_deck: bool, roll: str) -> ParsedTable:
    """Parse a random table or a deck whose rows start with numbers or ranges, rejoining wrapped lines."""
    headings = list(takewhile(lambda line: line.span is None, lines))
    if len(headings) > _MOST_HEADINGS:
        raise Refusal(f"{headings[0].place} and those after it have no numbers, but later rows do. Number them all.")
    for line in [heading for heading in headings if len(heading.cells) > 1][1:]:
        if not _names_columns(line, ()):
            raise Refusal(f"{line.place} has no number, but later rows do. Number it, or take it out.")
    body: list[Line] = []
    joined, previous = [], lines[0]
    for line in lines[len(headings) :]:
        if line.span:
            body.append(line)
        elif any(line.whole == heading.whole for heading in headings):  # it is repeated on the next page
            continue
        elif not body[-1].text or _continues(previous, line):
            body[-1] = body[-1]._replace(text=_rejoined(body[-1].text, line))
            joined.append(line.number)
        else:
            raise Refusal(f"{line.place} has no number, but others do. Number it, or join it to the row above.")
        previous = line
    require_room(len(body))
    _require_one_row_a_line(body)
    numbered = [NumberedRow(line.place, line.span, _row_text(line, line.text)) for line in body if line.span]
    try:
        rows = _cards(numbered) if is_deck else ranges.rolled_rows(numbered, roll or _dice_in(headings))
    except WhichDice:
        raise
    except Refusal as refusal:
        if any(line.is_marked for line in body):
            raise
        raise Refusal(f"{refusal} {_AS_TEXT}") from None
    return ParsedTable(rows, [line.whole for line in headings], joined)


def _continues(previous: Line, line: Line) -> bool:
    """Return whether a line with no number is the rest of a numbered row that wrapped."""
    if line.is_heading or line.is_bullet:
        return False
    if line.is_indented and not previous.is_indented:
        return True
    may_wrap = not line.is_in_cells and line.number == previous.number + 1
    return may_wrap and (line.whole[0].islower() or len(previous.whole) >= _FULL_LINE)


def _rejoined(start: str, rest: Line) -> str:
    """Join a wrapped line. A hyphen at the break stays, since it may be the word's own."""
    if len(start) > limits.RANDOM_ROW_LENGTH:
        raise Refusal(f"{rest.place} goes on from a row that has over {limits.RANDOM_ROW_LENGTH:,} characters already.")
    return start + rest.whole if re.fullmatch(r"\w-", start[-2:]) else f"{start} {rest.whole}".strip()


def _require_one_row_a_line(body: Sequence[Line]) -> None:
    """Refuse a table that was printed in two columns, whose second half would be read as text."""
    top = max((line.span.high or 0) for line in body if line.span)
    starts = [re.findall(r"(?<=\S )([0-9]{1,4})(?:[-–][0-9]+)?[.:]? \S", line.text) for line in body]
    further = [next((int(start) for start in found if int(start) > top), 0) for found in starts]
    if len(further) > 2 and not further[-1]:  # the second column may be a row shorter
        further.pop()
    if len(further) > 1 and further[0] == top + 1 and all(earlier < later for earlier, later in pairwise(further)):
        raise Refusal(f"{body[0].place} seems to hold row {top + 1} too, from a second column. Put one on each line.")


def _dice_in(headings: Sequence[Line]) -> str | None:
    """Return the dice in the nearest heading that names any."""
    for line in reversed(headings):
        if re.fullmatch(r"Roll [\d(]+d\S+(?: [-+−×/] \S+)*", line.whole):  # as `as_text` writes any dice
            return line.whole.removeprefix("Roll ")
        if found := _DICE.search(line.whole):
            return f"{found[1]}d{found[2]}{found[3]}"
    return None


def _cards(numbered: Sequence[NumberedRow]) -> Rows:
    """Return a deck with a card for each number."""
    ordered = ranges.in_order(numbered)
    ranges.require_no_gaps(ordered)
    texts: list[str] = []
    for row in ordered:
        if row.span.low is None or row.span.high is None:
            raise Refusal(f"{row.place} has no end, so I can't tell how many cards it is.")
        copies = row.span.high - row.span.low + 1
        require_room(len(texts) + copies)
        texts += [row.text] * copies
    return Rows(texts=tuple(texts)).checked()


def _plain_table(lines: Sequence[Line], name: str, is_deck: bool) -> ParsedTable:
    """Parse a random table or a deck whose rows have no numbers, leaving out its headings."""
    heading_count = _heading_count(lines, name)
    headings = [*lines[:heading_count], *(line for line in lines[heading_count:] if line.is_heading)]
    unmarked = [line for line in lines[heading_count:] if not line.is_heading]
    has_bullets = bool(unmarked) and unmarked[0].is_bullet and sum(line.is_bullet for line in unmarked) > 1
    body: list[Line] = []
    joined = []
    for line in unmarked:
        if has_bullets and not line.is_bullet:
            body[-1] = body[-1]._replace(whole=_rejoined(body[-1].whole, line))
            joined.append(line.number)
        else:
            body.append(line)
    require_room(len(body))
    _require_no_wrapped_lines(body)
    if is_deck:
        _require_no_ranges(body)
    rows = Rows(texts=tuple(_row_text(line, line.whole) for line in body)).checked()
    if not is_deck and (dice := _dice_in(lines[:heading_count])):
        rows = ranges.one_row_for_each_total(rows, dice, lines[heading_count - 1].place)
    return ParsedTable(rows, [line.whole for line in headings], joined, any(line.span for line in body))


def _require_no_ranges(body: Sequence[Line]) -> None:
    """Refuse a card that starts with a range in a deck that is not numbered, since it may or may not mean copies."""
    for line in body:
        if line.span and line.span.high is not None and line.span.low not in (None, line.span.high):
            copies = "For copies, repeat its line, or number all of the cards from 1."
            raise Refusal(f"{line.place} starts with a range, but the deck is not numbered. {copies} {_AS_TEXT}")


def _require_no_wrapped_lines(body: Sequence[Line]) -> None:
    """Refuse what looks like a wrapped line in a list with no numbers or bullets, which can't be told from a row."""
    if not body or not body[0].whole[0].isupper() or body[0].is_in_cells or body[0].is_bullet:
        return
    for previous, line in pairwise(body):
        if line.whole[0].islower() and len(previous.whole) >= _FULL_LINE and previous.whole[-1] not in '.!?”"':
            raise Refusal(
                f"{line.place} may be the rest of the row above. Join them, or start it with a capital if it is a row."
            )


def _heading_count(lines: Sequence[Line], name: str) -> int:
    """Return how many lines at the top of a list with no numbers are headings."""
    for index, line in enumerate(lines[:-1]):
        rest = lines[index + 1 :]
        is_above_bullets = not line.is_bullet and rest[0].is_bullet and sum(other.is_bullet for other in rest) > 1
        is_set_apart = index == 0 and not line.cells and rest[0].number > line.number + 1 and _is_one_block(rest)
        is_by_words = not line.is_bullet and (
            _reads_as_a_heading(line.whole, name, len(rest)) or _names_columns(line, rest)
        )
        if index == _MOST_HEADINGS or not (line.is_heading or is_above_bullets or is_set_apart or is_by_words):
            return index
    is_last_a_heading = lines and (_reads_as_a_heading(lines[-1].whole, "", 0) or _names_columns(lines[-1], ()))
    return len(lines) if is_last_a_heading else max(0, len(lines) - 1)


def _names_columns(line: Line, rest: Sequence[Line]) -> bool:
    """Return whether these cells have columns' usual names, or stand above a column of numbers."""
    usual = sum(_reads_as_a_heading(cell, "", 0) and not _DICE.search(cell) for cell in line.cells)
    if usual and (2 * usual > len(line.cells) or key(line.cells[0]) in _HEADING_WORDS):
        return True
    has_no_number = len(line.cells) > 1 and not re.search(r"\d", line.whole)
    return has_no_number and len(rest) > 1 and all(any(map(str.isdecimal, other.cells)) for other in rest)


def _is_one_block(lines: Sequence[Line]) -> bool:
    """Return whether these are at least three lines, with no blank line between them."""
    return len(lines) > 2 and lines[-1].number - lines[0].number == len(lines) - 1


def _reads_as_a_heading(text: str, name: str, rows_below: int) -> bool:
    """Return whether this is the table's name, a column's name, or dice that fit the rows. `d6 goblins` is a row."""
    dice = _DICE.search(text)
    if text.endswith(":") or (dice and not dice[3] and dice[1] in ("", "1") and dice[2] == str(rows_below)):
        return True
    words = re.findall(r"[^\W_]+", _DICE.sub(" ", text).casefold())
    others = [word for word in words if word not in _HEADING_WORDS and word.removesuffix("s") not in _HEADING_WORDS]
    return bool(words or dice) and (key(text) == key(name) or key("".join(others)) in ("", key(name)))
