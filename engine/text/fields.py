"""Reading a JSON file as people save or type it. Every refusal names the field or the line."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import NoReturn

from engine import limits
from engine.errors import Refusal, explain
from engine.text.names import N, exact, key, search
from engine.text.parsing import read_number
from engine.text.wording import clipped, quoted

MOST_NESTING = 20
_TOO_DEEP = f"The file is nested more than {MOST_NESTING} levels deep, which is the limit."
MOST_MARKS = 100_000
MOST_FIELDS = 1000
LONGEST_TEXT = 2000
# Any text in quotes, and the bracket, comma or colon after it. It never backtracks, so it needs no memory.
_TO_A_MARK = re.compile(r'[^][{},:"]*+(?:"(?:[^"\\]++|\\.)*+"?)?\s*+([][{},:]?)', re.DOTALL)
SURROGATE = re.compile(r"[\ud800-\udfff]")
_HALF = "holds a \\u code that is only half a character. Remove it."


class Fields:
    """A JSON object whose keys match as names do. `finish` refuses whatever was not asked for."""

    def __init__(self, value: object, path: str = "") -> None:
        if not isinstance(value, dict):
            raise Refusal(f"{path or 'The file'} must be a set of names and values in curly brackets.")
        self._path = path
        self._values: dict[str, object] = value
        self._sections: dict[str, Fields] = {}

    @cached_property
    def _unread(self) -> dict[str, str]:
        """Made late, so that a list's first bad section is refused before the rest take up memory."""
        return {key(name): name for name in self._values}

    def path(self, name: str) -> str:
        return _path_to(self._path, name)

    def refuse(self, name: str, problem: str | Refusal) -> NoReturn:
        raise Refusal(f"{self.path(name)}: {problem if isinstance(problem, str) else explain(problem)}")

    def names(self) -> list[str]:
        return list(self._unread.values())

    def has(self, name: str) -> bool:
        return key(name) in self._unread and self._values[self._unread[key(name)]] is not None

    def take(self, name: str, default: object = None) -> object:
        """The value, where null counts as left out. Without a default the field is required."""
        written = self._unread.pop(key(name), None)
        value = default if written is None or self._values[written] is None else self._values[written]
        if value is None:
            raise Refusal(f"{self.path(name)} is missing.")
        return value

    def text(self, name: str, default: str | None = None) -> str:
        value = self.take(name, default)
        if isinstance(value, bool) or not isinstance(value, str | int):
            self.refuse(name, "this must be text in quotes.")
        return str(value)

    def number(self, name: str, low: int = 0, high: int = limits.LARGEST_NUMBER, default: int | None = None) -> int:
        value = self.take(name, default)
        if isinstance(value, dict | list):
            self.refuse(name, "this must be a whole number.")
        return read_number(value if isinstance(value, str) else json.dumps(value), self.path(name), low, high)

    def flag(self, name: str) -> bool:
        value = self.take(name, False)
        word = key(str(value)) if isinstance(value, str | bool) else ""
        if word not in ("true", "false"):
            self.refuse(name, "this must be true or false.")
        return word == "true"

    def choice(self, name: str, options: Sequence[N], default: str | None = None) -> N:
        return self.known(name, self.text(name, default), options)

    def known(self, name: str, typed: str, options: Sequence[N]) -> N:
        """The option with exactly this name: a file has nobody to ask, so a prefix will not do."""
        if found := exact(typed, options):
            return found
        hints = search(typed, options)[:3] or options[:20]
        self.refuse(name, f"I don't know {quoted(typed)}. Try {', '.join(option.name for option in hints)}.")

    def each(self, options: Sequence[N]) -> Iterator[tuple[N, str]]:
        """Each key as one of the options, with its spelling in the file."""
        seen = set()
        for name in self.names():
            option = self.known(name, name, options)
            if option.name in seen:
                self.refuse(name, f"{option.name} is given twice.")
            seen.add(option.name)
            yield option, name

    def section(self, name: str, required: bool = False) -> "Fields":
        """The same one each time, so that two readers can share it."""
        if key(name) not in self._sections:
            self._sections[key(name)] = Fields(self.take(name, None if required else {}), self.path(name))
        return self._sections[key(name)]

    def holds_fields(self, name: str) -> bool:
        return isinstance(self._values[name], dict)

    def items(self, name: str, most: int) -> list[object]:
        value = self.take(name, [])
        if not isinstance(value, list):
            self.refuse(name, "this must be a list in square brackets.")
        if len(value) > most:
            self.refuse(name, f"this can list at most {most:,}.")
        return value

    def sections(self, name: str, most: int) -> list["Fields"]:
        return [Fields(item, f"{self.path(name)}[{place}]") for place, item in enumerate(self.items(name, most), 1)]

    def finish(self) -> None:
        for name in filter(self.has, self.names()):
            self.refuse(name, "I don't know this field. Check its spelling, or remove it.")


def _path_to(path: str, step: str | int) -> str:
    if isinstance(step, int):
        return f"{path}[{step}]"
    name = clipped(step, limits.NAME_LENGTH)
    return f"{path}.{name}" if path else name


def read_json(data: bytes, path: str = "") -> Fields:
    """Its parts are counted before they are built, and its texts measured before they are normalised."""
    with refusing_bad_json():
        text = data.decode(json.detect_encoding(data))
        if next(islice((found for found in _TO_A_MARK.finditer(text) if found[1]), MOST_MARKS, None), None):
            raise Refusal(f"{path or 'The file'} has over {MOST_MARKS:,} brackets, commas and colons, the limit.")
        document = json.loads(text, object_pairs_hook=_without_repeats)
    if isinstance(document, dict | list):
        _limit_values(document, path)
    return Fields(document, path)


@contextmanager
def refusing_bad_json(lines_before: int = 0, columns_before: int = 0) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        where = f"line {lines_before + error.lineno}, column {error.colno + columns_before * (error.lineno == 1)}"
        raise Refusal(f"The file is not valid JSON at {where}: {_slip(error)}.") from None
    except UnicodeDecodeError as error:
        line = lines_before + error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} of the file is not Unicode text. Save it as UTF-8 and try again.") from None
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except ValueError:
        raise Refusal("The file holds a number with thousands of digits.") from None


def _slip(error: json.JSONDecodeError) -> str:
    """The usual mistakes in a file that is typed by hand, in plainer words than the parser's."""
    found = error.doc[error.pos : error.pos + 1]
    if not error.doc.strip():
        return "it is empty"
    if found in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return "remove the comma before this bracket"
    if found in ("“", "”", "„", "'"):
        return 'use straight double quotes (")'
    return {"/": "remove the comment", "`": "remove the ``` marks"}.get(found, error.msg)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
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


def _limit_values(values: dict[str, object] | list[object], path: str = "", depth: int = 1) -> None:
    if depth > MOST_NESTING:
        raise Refusal(_TOO_DEEP)
    for step, value in values.items() if isinstance(values, dict) else enumerate(values, 1):
        if isinstance(value, dict | list):
            _limit_values(value, _path_to(path, step), depth + 1)
        elif isinstance(value, str) and len(value) > LONGEST_TEXT:
            raise Refusal(f"{_path_to(path, step)}: text in a file can have at most {LONGEST_TEXT:,} characters.")
        elif isinstance(value, str) and SURROGATE.search(value):
            raise Refusal(f"{_path_to(path, step)}: this {_HALF}")
        elif isinstance(value, float) and not math.isfinite(value):
            raise Refusal(f"{_path_to(path, step)}: this is not a number that I can use.")
