"""Undoing the layout of a pasted or saved table, so that each line is a number, if it has one, and its text."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from engine import limits
from engine.errors import Refusal
from engine.random_tables.ranges import RANGE, Span
from engine.text import spreadsheets
from engine.text.names import key
from engine.text.parsing import one_line
from engine.text.wording import quoted

_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
_LINE_END = re.compile("\r\n|[\r\n\x0b\x0c\u2028\u2029]")
_RULE = re.compile(r"(?=.*[-=_─—*])[-=_─—|:+* \t]{3,}")
_BULLET = re.compile(r"[-*+–—·] +|[•◦▪●○■‣⁃\uf0b7\uf0a7] *")
_MARKDOWN_HEADING = re.compile(r"#{1,6} +(.*)")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_LEAD = re.compile(rf"[(\[#]?{RANGE}(?:(?P<mark> ?[.):\]]+(?![0-9])| [-–—] |[,;](?![0-9]{{3}}\b))|(?= |$))", re.I)
_CELL = re.compile(rf"""(?:'|=")?{RANGE}[."):]?""", re.IGNORECASE)  # 'x and ="x" keep a spreadsheet from seeing a date
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]|mrz|f[ée]v|avr|jui|ao[uû]|déc|ene|abr|ago|dic)"
_DATE = re.compile(
    rf"[0-9]{{1,2}}(?:[-/]|\. ?){_MONTH}[a-z]{{0,2}}\.?(?:[-/][0-9]{{2,4}})?|{_MONTH}[a-z]?\.?[-/ ][0-9]{{2}}"
    r"|[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2,4}(?:[ T][0-9:]+)?",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"^[0-9](?:[.,][0-9]{1,15})?[Ee]\+0[0-5](?![0-9A-Za-z])")
_CELL_JOINER = " · "
_NO_DELIMITER = "\x1f"
_MOST_COLUMNS = 50
_MOST_LINES = 10 * limits.RANDOM_ROWS
_MOST_TITLE_ROWS = 3


class Line(NamedTuple):
    """One line of a pasted random table, with the number or range that leads it and clues from its layout."""

    number: int
    whole: str  # with any number that leads it
    span: Span | None = None
    text: str = ""  # what follows the span
    is_marked: bool = False  # its span is plainly no part of its text: it is a range, or has a cell or a mark
    is_heading: bool = False  # by its markup
    is_bullet: bool = False
    is_indented: bool = False
    is_in_cells: bool = False
    cells: Sequence[str] = ()  # those that are filled, if there are several and no span

    @property
    def place(self) -> str:
        """How a refusal names the line, such as "Row 4"."""
        return f"Row {self.number}"


def read_lines(text: str, is_spreadsheet: bool) -> list[Line]:
    """Return the lines that have something in them. `is_spreadsheet` says that the text was saved as CSV."""
    lines = ["" if line.startswith("```") else line for line in _LINE_END.split(_INVISIBLE.sub("", text))]
    while lines and not lines[-1].strip(" \t,;"):
        lines.pop()
    if len(lines) > _MOST_LINES:
        raise Refusal(f"A random table can have at most {limits.RANDOM_ROWS:,} rows, and that has far more.")
    if rows := _markdown_cells(lines) or _spreadsheet_cells("\n".join(lines), is_spreadsheet):
        found = _lines_of_cells(rows)
    else:
        found = [_line(number, line) for number, line in enumerate(lines, 1) if not _RULE.fullmatch(line)]
    # A rule under the first lines marks a heading, in Markdown and in plain text alike.
    underlined = {number for number, line in enumerate(lines) if _RULE.fullmatch(line)}
    found = [line for line in found if line.whole]
    first_underlined = next((line for line in found[:_MOST_TITLE_ROWS] if line.number in underlined), None)
    if first_underlined and not first_underlined.span and len(underlined) <= _MOST_TITLE_ROWS:
        return [line._replace(is_heading=True) if line.number <= first_underlined.number else line for line in found]
    return found


def _clean(number: int, text: str) -> str:
    """Return a row's text on one line and without bold marks, or refuse it by its number if it is too long."""
    try:
        return _BOLD.sub(r"\1", one_line(text))
    except Refusal:
        raise Refusal(f"Row {number} is too long. A row can have {limits.RANDOM_ROW_LENGTH:,} characters.") from None


def _with_plain_number(text: str) -> str:
    """Rewrite a number that leads the text in a spreadsheet's scientific format, so that 1.2E+01 is 12."""
    return _SCIENTIFIC.sub(lambda found: f"{Decimal(found[0].replace(',', '.')).normalize():f}", text)


def _line(number: int, typed: str) -> Line:
    """Parse one line of a pasted random table into its bullet or heading mark, its leading range and its text."""
    whole = _with_plain_number(_clean(number, typed))
    if heading := _MARKDOWN_HEADING.fullmatch(whole):
        return Line(number, heading[1], is_heading=True)
    bullet = _BULLET.match(whole)
    whole = whole[bullet.end() :] if bullet else whole
    line = Line(number, whole, is_bullet=bool(bullet), is_indented=typed[:1].isspace())
    date = _DATE.match(whole)
    if date and whole[date.end() : date.end() + 1] in (",", ";"):
        raise _date_refusal(number, date[0])
    lead = _LEAD.match(whole)
    if lead is None or whole[lead.end() :].startswith(" of "):  # 2 of Clubs
        return line
    is_marked = bool(lead["mark"] or lead["high"] or re.match("0[0-9]", lead["low"]) or "\t" in typed.strip())
    return line._replace(span=Span.of(lead), text=whole[lead.end() :].strip(), is_marked=is_marked)


def _date_refusal(number: int, date: str) -> Refusal:
    """Return the refusal for a row whose range, such as 1-3, a spreadsheet has turned into a date."""
    return Refusal(
        f"Row {number} starts with {quoted(date)}, which is what a spreadsheet makes of a range such as 1-3. "
        "Format that column as text and type its ranges again, or write them as 1 to 3. "
        "If the date is meant, number every row in a column before it."
    )


def _markdown_cells(lines: Sequence[str]) -> list[spreadsheets.Row]:
    """Return the cells of each row if the lines are a Markdown table, and otherwise an empty list."""
    filled = [line for line in lines if line.strip()]
    if sum("|" in line for line in filled) < max(2, len(filled) - _MOST_TITLE_ROWS, len(filled) / 2):
        return []
    rows = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not _RULE.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
            rows.append(spreadsheets.Row(number, [cell.replace("\\|", "|").strip() for cell in cells]))
    return rows


def _spreadsheet_cells(text: str, is_spreadsheet: bool) -> list[spreadsheets.Row]:
    """Return the text's cells if it is in columns. In pasted text, a comma parts cells only after a number."""
    for delimiter in "\t;,":
        with suppress(Refusal):  # its quotes make no sense with this delimiter
            rows = list(spreadsheets.read_rows(text, delimiter))
            width, row_count = next(iter(Counter(len(row.cells) for row in rows[::-1]).most_common(1)), (0, 0))
            body = rows[len(rows) - row_count :]
            has_columns = width > 1 and all(len(row.cells) == width for row in body)
            if not has_columns or len(rows) - row_count > min(_MOST_TITLE_ROWS, row_count - 1):
                continue
            if is_spreadsheet or delimiter == "\t" or (width == 2 and all(_span_in(row.cells[0]) for row in body[1:])):
                return rows
    if is_spreadsheet:
        with suppress(Refusal):  # it was typed by hand, and its quotes are part of its text
            return list(spreadsheets.read_rows(text, _NO_DELIMITER))
    return []


def _span_in(cell: str) -> Span | None:
    """Return the number or range that is a cell's whole content, or None."""
    found = _CELL.fullmatch(_with_plain_number(" ".join(cell.strip("*").split())))
    return Span.of(found) if found else None


def _lines_of_cells(rows: Sequence[spreadsheets.Row]) -> list[Line]:
    """Convert spreadsheet rows to a random table's lines, each with any range and its other cells joined."""
    used = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})
    grid = [[_with_plain_number(row.cells[index]) if index < len(row.cells) else "" for index in used] for row in rows]
    if not used:
        return []
    if len(used) > _MOST_COLUMNS:
        raise Refusal(f"A random table can have at most {_MOST_COLUMNS} columns. Put one row on each line.")
    if len(used) == 1:
        return [_line(row.number, cells[0])._replace(is_in_cells=True) for row, cells in zip(rows, grid, strict=True)]
    grid = _with_ranges_first(grid)
    lines: list[Line] = []
    for row, cells in zip(rows, grid, strict=True):
        cells = [_clean(row.number, cell) for cell in cells]
        if _DATE.fullmatch(cells[0]):
            raise _date_refusal(row.number, cells[0])
        if not lines and any(key(cell) in ("weight", "chance", "probability", "copies") for cell in cells):
            raise Refusal(f"Row {row.number} names a column of weights. Give each row a range instead, such as 1-3.")
        whole, text = (_CELL_JOINER.join(filter(None, part)) for part in (cells, cells[1:]))
        if span := _span_in(cells[0]):
            lines.append(Line(row.number, whole, span, text, is_marked=True, is_in_cells=True))
        elif text:
            filled = [cell for cell in cells if cell]
            lines.append(Line(row.number, whole, is_indented=not cells[0], is_in_cells=True, cells=filled))
        else:
            lines.append(_line(row.number, whole)._replace(is_in_cells=True))
    return lines


def _with_ranges_first(grid: list[list[str]]) -> list[list[str]]:
    """Make one first column of the ranges, where they are in two columns or in the last."""

    def follow_on(cells: Sequence[str]) -> bool:
        spans = [_span_in(cell) for cell in cells]
        headings = next((index for index, span in enumerate(spans) if span), len(spans))
        body = spans[headings:]
        pairs = list(pairwise(body))
        return headings <= _MOST_TITLE_ROWS and bool(pairs) and all(a and b and b.follows(a) for a, b in pairs)

    joined = [f"{low}-{high}" if _span_in(low) and high else low for low, high, *_ in grid]
    if len(grid[0]) > 2 and follow_on(joined):
        return [[both, *cells[2:]] for both, cells in zip(joined, grid, strict=True)]
    is_named = re.fullmatch(r"(?i)roll|[0-9]*d[0-9%]+", grid[0][-1])
    has_ranges = any(span.low != span.high for cells in grid if (span := _span_in(cells[-1])))
    if (is_named or (has_ranges and not any(_span_in(cells[0]) for cells in grid))) and follow_on(
        [cells[-1] for cells in grid]
    ):
        return [[cells[-1], *cells[:-1]] for cells in grid]
    return grid
