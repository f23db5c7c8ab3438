"""Finding the line on which each key of a valid TOML text is written, which the parser does not say."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable

from engine.text.file_errors import Path

_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\[\s\S]|""?(?!"))*+"{3,5}|\'\'\'(?:[^']|''?(?!'))*+'{3,5}'''
    r"""|"(?:[^"\\]|\\.)*+"|'[^']*+'|#.*|[][{}=,.\n]|[^][{}=,.\s"'#]+"""
)


def lines_of_keys(text: str, normalise: Callable[[str], str]) -> dict[Path, int]:
    """Return the first line of every table, key and list entry, by its path with each key normalised."""
    return _Scanner(text, normalise).scan()


class _Scanner:
    """Walks the tokens of a valid TOML text, noting the line on which each key first appears."""

    def __init__(self, text: str, normalise: Callable[[str], str]) -> None:
        self._normalise = normalise
        self._lines: dict[Path, int] = {}
        self._entries: Counter[Path] = Counter()  # how many each [[list]] has so far
        self._tokens: list[tuple[str, int]] = []  # last first
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append((token, line))
            line += token.count("\n")
        self._tokens.reverse()

    def scan(self) -> dict[Path, int]:
        """Return the first line of every TOML table, key and list entry, by its path."""
        table: Path = ()
        while self._tokens:
            if self._take("\n"):
                continue
            if self._take("["):
                table = self._heading()
            else:
                self._value(self._key(table))
        return self._lines

    def _take(self, token: str) -> bool:
        """Consume the next token if it is this one."""
        is_next = self._tokens[-1][0] == token
        if is_next:
            self._tokens.pop()
        return is_next

    def _heading(self) -> Path:
        """Read a TOML [table] or [[list]] heading after its first bracket, and return its path."""
        is_list, line = self._take("["), self._tokens[-1][1]
        path = self._key(())
        if is_list:
            self._take("]")
            self._entries[path] += 1
            path = (*path, self._entries[path])
            self._lines[path] = line
        return path

    def _key(self, path: Path) -> Path:
        """Read a dotted key, and the = or ] after it."""
        while True:
            if path in self._entries:
                path = (*path, self._entries[path])
            token, line = self._tokens.pop()
            name = next(iter(tomllib.loads(f"{token} = 0"))) if token[0] in "\"'" else token
            path = (*path, self._normalise(name))
            self._lines.setdefault(path, line)
            if self._tokens.pop()[0] != ".":
                return path

    def _value(self, path: Path) -> None:
        """Consume one TOML value, noting the line of each key and list entry inside it."""
        if self._take("{"):
            while not self._take("}"):
                self._value(self._key(path))
                self._take(",")
        elif self._take("["):
            position = 0
            while not self._take("]"):
                if not (self._take("\n") or self._take(",")):
                    position += 1
                    self._lines[(*path, position)] = self._tokens[-1][1]
                    self._value((*path, position))
        else:
            while self._tokens[-1][0] not in ("\n", ",", "]", "}"):
                self._tokens.pop()
