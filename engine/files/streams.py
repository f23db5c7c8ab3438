"""JSON files too big to hold: an object whose lists are written and read an entry at a time."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import IO, Any, NamedTuple

from engine.errors import Refusal
from engine.text.json_files import read_json, refusing_bad_json
from engine.text.names import key

PART_BYTES = 8 * 2**20
"""With the entry that passes it, this is still under the 10 MB that Discord takes from any server."""

PART_TEXT = 100 * 2**20
MOST_UNPACKED = 128 * 2**20
MOST_ENTRIES = 1_000_000
LONGEST_ENTRY = 2**20

_CHUNK = 2**18
_SPACE = re.compile(r"[ \t\n\r]*")
_DECODER = json.JSONDecoder()
_TOO_LONG = f"An entry in a file can have at most {LONGEST_ENTRY:,} characters."


class PartWriter:
    """Writes compressed parts. Each is a whole JSON object, with the head in it and an entry on each line."""

    def __init__(self, head: Mapping[str, object], new_file: Callable[[], IO[bytes]]) -> None:
        self._head, self._new_file = head, new_file
        self._parts: list[tuple[IO[bytes], gzip.GzipFile]] = []
        self._begin()

    def _begin(self) -> None:
        """Start a new compressed part, and write the head into it."""
        file = self._new_file()
        self._parts.append((file, gzip.GzipFile("", "wb", 4, file, mtime=0)))
        self._section, self._entries = "", 0
        self._write(json.dumps(self._head, indent=1, ensure_ascii=False).removesuffix("\n}"))

    def _write(self, text: str) -> None:
        self._parts[-1][1].write(text.encode())

    def _end_section(self) -> None:
        """Write the bracket that closes the JSON list being written, if there is one."""
        self._write("\n ]" if self._section else "")

    def add(self, section: str, entries: Iterable[object]) -> None:
        """Write entries of a list. One list's must all come before the next one's."""
        self._open(section)
        for entry in entries:
            file, packed = self._parts[-1]
            if file.tell() > PART_BYTES or packed.tell() > PART_TEXT:
                self._end_section()
                self._begin()
                self._open(section)
            self._write(f"{',' if self._entries else ''}\n  {json.dumps(entry, ensure_ascii=False)}")
            self._entries += 1

    def _open(self, section: str) -> None:
        """Start the JSON list of this name, closing the last one, unless it is the one being written."""
        if section != self._section:
            self._end_section()
            self._write(f",\n {json.dumps(section)}: [")
            self._section, self._entries = section, 0

    def finish(self) -> Iterator[tuple[str, str, bytes]]:
        """Yield each part's number in words, extension and bytes. One small part is left as plain JSON."""
        self._end_section()
        total = len(self._parts)
        for place, (file, packed) in enumerate(self._parts, 1):
            packed.write((f',\n "part": {place},\n "parts": {total}\n}}\n' if total > 1 else "\n}\n").encode())
            is_small = total == 1 and packed.tell() <= PART_BYTES // 2
            packed.close()
            file.seek(0)
            number = f"{place} of {total}" if total > 1 else ""
            yield (number, "json", gzip.decompress(file.read())) if is_small else (number, "json.gz", file.read())


class Entry(NamedTuple):
    """One top-level field of a streamed JSON file, or one item in that field's list, with its source text."""

    name: str  # of its field
    place: int  # in that field's list, from 1. 0 is the field itself, and a list counts there as empty
    value: object
    text: str

    @property
    def path(self) -> str:
        """Where the entry is in the file, such as `log[3]`, for a refusal to name."""
        return f"{self.name}[{self.place}]"


@contextmanager
def _unpacked(file: IO[bytes]) -> Iterator[IO[bytes] | gzip.GzipFile]:
    """Yield the file from its start, decompressed if it is gzip, and refuse one that is damaged."""
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    try:
        yield gzip.GzipFile("", "rb", fileobj=file) if is_packed else file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Refusal("That file is damaged or cut short. Download it again.") from None


class _Cursor:
    """A position in a JSON file. It holds only a little more of the text than the longest entry."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self._file, self._text, self._at, self._ended = file, "", 0, False
        self._lines = self._columns = 0  # in the text that has been discarded
        self._decoder = codecs.getincrementaldecoder(json.detect_encoding(file.read(4)))()
        file.seek(0)

    def _fill(self) -> None:
        """Discard the text that has been consumed, and read on until the longest entry would fit or the file ends."""
        while not self._ended and len(self._text) - self._at <= LONGEST_ENTRY:
            consumed, data = self._text[: self._at], self._file.read(_CHUNK)
            self._columns = len(consumed) - consumed.rfind("\n") - 1 + (0 if "\n" in consumed else self._columns)
            self._lines += consumed.count("\n")
            self._text, self._at, self._ended = self._text[self._at :], 0, not data
            with refusing_bad_json(self._lines + self._text.count("\n")):
                self._text += self._decoder.decode(data, self._ended)

    def peek(self) -> str:
        """Skip white space, and return the next character, or nothing at the end."""
        while True:
            self._fill()
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]  # it can match nothing
            if self._ended or len(self._text) - self._at > LONGEST_ENTRY:
                return self._text[self._at : self._at + 1]

    def expect(self, *marks: str) -> str:
        """Consume and return the next character. Refuses one that is not among these."""
        if (found := self.peek()) not in marks:
            with refusing_bad_json(self._lines, self._columns):
                raise json.JSONDecodeError(f"Expecting {' or '.join(marks) or 'no more'}", self._text, self._at)
        self._at += 1
        return found

    def value(self) -> tuple[object, str]:
        """Consume one JSON value, and return it with its text."""
        self.peek()
        start = self._at
        try:
            value, self._at = _DECODER.raw_decode(self._text, start)
        except (ValueError, RecursionError) as error:
            ran_on = isinstance(error, json.JSONDecodeError) and (
                error.pos - start > LONGEST_ENTRY or error.msg.startswith("Unterminated")
            )
            if ran_on and not self._ended:
                raise Refusal(_TOO_LONG) from None
            with refusing_bad_json(self._lines, self._columns):
                raise
        if self._at - start > LONGEST_ENTRY:
            raise Refusal(_TOO_LONG)
        return value, self._text[start : self._at]

    def members(self, closing: str) -> Iterator[int]:
        """Yield before each member of the list or object that has just been opened, with its position from 1."""
        if self.peek() == closing:
            self.expect(closing)
            return
        for place in count(1):
            yield place
            if self.expect(",", closing) == closing:
                return


def entries(file: IO[bytes]) -> Iterator[Entry]:
    """Yield each field of the file's object, and after a list each of its entries."""
    with _unpacked(file) as unpacked:
        cursor = _Cursor(unpacked)
        cursor.expect("{")
        for _ in cursor.members("}"):
            if cursor.peek() != '"':
                cursor.expect('"')
            name = str(cursor.value()[0])
            cursor.expect(":")
            if cursor.peek() != "[":
                yield Entry(name, 0, *cursor.value())
                continue
            cursor.expect("[")
            yield Entry(name, 0, [], "[]")
            yield from (Entry(name, place, *cursor.value()) for place in cursor.members("]"))
        cursor.expect("")


def section_entries(file: IO[bytes], section: str) -> Iterator[Entry]:
    """Yield the entries of one list, reading no further than its end."""
    is_reached = False
    for entry in entries(file):
        if entry.place and is_reached:
            yield entry
        elif is_reached:
            return
        elif not entry.place:
            is_reached = key(entry.name) == key(section)


def read_head(file: IO[bytes]) -> dict[str, Any]:
    """Return all but the lists' entries, once the whole file is known to be JSON and within the limits."""
    with _unpacked(file) as unpacked:
        while unpacked.read(_CHUNK):
            if unpacked.tell() > MOST_UNPACKED:
                raise Refusal(f"That file unpacks to over {MOST_UNPACKED // 2**20} MB, which is the limit.")
    members, size = [], 0
    for entry_count, entry in enumerate(entries(file), 1):
        if not entry.place:
            members.append(f"{json.dumps(entry.name)}: {entry.text}")
            size += len(members[-1])
        if size > LONGEST_ENTRY:
            raise Refusal(_TOO_LONG)
        if entry_count > MOST_ENTRIES:
            raise Refusal(f"A file can list at most {MOST_ENTRIES:,} entries.")
    return read_json(f"{{{', '.join(members)}}}".encode())
