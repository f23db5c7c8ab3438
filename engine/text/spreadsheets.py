"""Reading CSV files as spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator
from io import StringIO
from typing import NamedTuple

from engine.errors import Refusal
from engine.text.names import key

_DELIMITERS = ",;\t|"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods, and .xls
_DELIMITER_HINT = re.compile(r'"?sep=.?"?', re.IGNORECASE)  # Excel reads this first line, and shows no row for it
_MOST_TITLE_ROWS = 20


class Row(NamedTuple):
    """One row of a CSV file that is not empty, with its number."""

    number: int  # as a spreadsheet shows it
    cells: list[str]


def read_text(data: bytes) -> str:
    """Decode an uploaded text file, which may be UTF-8 or UTF-16."""
    if data.startswith(_WORKBOOK_STARTS):
        raise Refusal("That is a spreadsheet's own kind of file. Save it as “CSV UTF-8”, and send that.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} of the file is not Unicode text. Save it as “CSV UTF-8” and try again.") from None


def read_rows(text: str, delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not empty, with each cell stripped."""
    number = 0
    try:
        for cells in csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True):
            if number == 0 and _DELIMITER_HINT.fullmatch(delimiter.join(cells)):
                continue
            number += 1
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(number, stripped)
    except csv.Error:
        raise Refusal(f"Row {number + 1} has a stray quotation mark, or a cell that is too long.") from None


def find_header(text: str, column: str) -> tuple[Row, Iterator[Row]]:
    """Return the row that names this column, and the rows below it. Any title above it is passed over.

    The delimiter is the one that parts that row into the most cells.
    """
    found, problems = [], []
    for delimiter in _DELIMITERS:
        rows = read_rows(text, delimiter)
        try:
            for _, row in zip(range(_MOST_TITLE_ROWS), rows, strict=False):
                if key(column) in map(key, row.cells):
                    found.append((row, rows))
                    break
        except Refusal as refusal:  # another delimiter may make sense of the quotes
            problems.append(refusal)
    if found:
        return max(found, key=lambda header_and_rows: len(header_and_rows[0].cells))
    if len(problems) == len(_DELIMITERS):
        raise problems[0]
    raise Refusal(f"I found no row of headings with a “{column}” column. Add one at the top.")
