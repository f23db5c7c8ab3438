"""Parsing JSON as people save or type it, within limits on its size. A refusal names the line or the field."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from engine import limits
from engine.errors import Refusal
from engine.text.file_errors import InvalidFile, Mistake, Path
from engine.text.names import key
from engine.text.wording import quoted

MOST_NESTING = 20
_TOO_DEEP = f"The file is nested more than {MOST_NESTING} levels deep, which is the limit."
MOST_MARKS = 100_000
MOST_FIELDS = 1000
LONGEST_TEXT = 2000
# Any text in quotes, and the bracket, comma or colon after it. It never backtracks, so it needs no memory.
_TO_A_MARK = re.compile(r'[^][{},:"]*+(?:"(?:[^"\\]++|\\.)*+"?)?\s*+([][{},:]?)', re.DOTALL)
MAYBE_THOUSANDS = re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
SURROGATE = re.compile(r"[\ud800-\udfff]")
# What is left of a number, a word or a \u code when the file ends inside it.
_UNFINISHED = re.compile(r"(?:-|\.|[eE][+-]?|t|tru?|f|fa|fals?|n|nul?|\\?u[0-9a-fA-F]{0,4})?\s*")
_CUT_SHORT = "ends too soon, so it was cut short or lacks a closing quote or bracket"
_HALF = "holds a \\u code that is only half a character. Remove it."


def read_json(data: bytes) -> dict[str, Any]:
    """Parse a JSON file that holds one object.

    Its parts are counted before they are built, and its texts are measured before they are normalised.
    """
    with refusing_bad_json():
        text = data.decode(json.detect_encoding(data))
        marks = (found for found in _TO_A_MARK.finditer(text) if found[1])
        if next(islice(marks, MOST_MARKS, None), None):
            raise Refusal(f"The file has over {MOST_MARKS:,} brackets, commas and colons, the limit.")
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_read_float)
    if isinstance(document, dict | list):
        _check_values(document, ())
    if not isinstance(document, dict):
        raise Refusal("The file must be a set of names and values in curly brackets.")
    return document


def _read_float(text: str) -> float | str:
    """Parse a decimal, but keep one such as 1.000 as text, so that it is not silently read as 1."""
    return text if MAYBE_THOUSANDS.fullmatch(text) else float(text)


@contextmanager
def refusing_bad_json(lines_before: int = 0, columns_before: int = 0) -> Iterator[None]:
    """Turn an error from decoding JSON into a refusal. The arguments say how much of the file came earlier."""
    try:
        yield
    except json.JSONDecodeError as error:
        where = f"line {lines_before + error.lineno}, column {error.colno + columns_before * (error.lineno == 1)}"
        raise Refusal(f"The file is not valid JSON at {where}: {_describe_syntax_error(error)}.") from None
    except UnicodeDecodeError as error:
        if error.reason in ("unexpected end of data", "truncated data"):
            raise Refusal(f"The file {_CUT_SHORT}.") from None
        line = lines_before + error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} of the file is not Unicode text. Save it as UTF-8 and try again.") from None
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except ValueError:
        raise Refusal("The file holds a number with thousands of digits.") from None


def _describe_syntax_error(error: json.JSONDecodeError) -> str:
    """Name the usual mistakes in a file that is typed by hand, in plainer words than the parser's."""
    found = error.doc[error.pos : error.pos + 1]
    if not error.doc.strip():
        return "it is empty"
    if _is_cut_short(error):
        return f"it {_CUT_SHORT}"
    if error.msg.startswith("Invalid control character"):
        return "close the quotes, or write a line break as \\n and a tab as \\t"
    if found in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return "remove the comma before this bracket"
    if found.isdigit() and re.search(r"[0-9],$", error.doc[max(0, error.pos - 2) : error.pos]):
        return "write the number with no comma, or put it in quotes"
    if found in ("“", "”", "„", "'"):
        return 'use straight double quotes (")'
    return {"/": "remove the comment", "`": "remove the ``` marks"}.get(found, error.msg)


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    """Return whether a JSON error means that the file ended too soon."""
    if error.msg.startswith("Unterminated"):
        return True
    return error.msg != "Extra data" and _UNFINISHED.fullmatch(error.doc, error.pos) is not None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Build a JSON object from its pairs, and refuse repeated, broken or overlong keys, or too many."""
    if len(pairs) > MOST_FIELDS:
        raise Refusal(f"One pair of curly brackets can hold at most {MOST_FIELDS:,} fields.")
    seen = set()
    for name, _ in pairs:
        if SURROGATE.search(name):
            raise Refusal(f"A field's name {_HALF}")
        if len(name) > limits.NOTE_LENGTH:
            raise Refusal(f"The field name {quoted(name)} is longer than any that I know.")
        if key(name) in seen:
            raise Refusal(f"{quoted(name)} is given twice in the file. Keep one.")
        seen.add(key(name))
    return dict(pairs)


def _check_values(container: dict[str, object] | list[object], path: Path) -> None:
    """Refuse nesting that is too deep, text that is too long or broken, and numbers that are not finite."""
    if len(path) >= MOST_NESTING:
        raise Refusal(_TOO_DEEP)
    for step, value in container.items() if isinstance(container, dict) else enumerate(container, 1):
        if isinstance(value, dict | list):
            _check_values(value, (*path, step))
        elif problem := _problem_with(value):
            raise InvalidFile([Mistake((*path, step), problem)])


def _problem_with(value: object) -> str:
    """Return why a JSON text or number is unusable, or "" if it is fine."""
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"text in a file can have at most {LONGEST_TEXT:,} characters."
    if isinstance(value, str) and SURROGATE.search(value):
        return f"this {_HALF}"
    if isinstance(value, float) and not math.isfinite(value):
        return "this is not a number that I can use."
    return ""
