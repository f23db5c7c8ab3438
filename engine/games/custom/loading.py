"""Reading a game file in stages, and refusing it with every mistake that any stage found, each by its line."""

from collections.abc import Callable
from itertools import chain
from typing import Any, TypeVar

from engine.games.custom import file_schema, toml
from engine.games.custom.mistakes import Collector, InvalidGameFile, collecting
from engine.games.custom.toml_lines import lines_of_keys
from engine.text.file_errors import InvalidFile, Mistake, Path
from engine.text.names import Named, key, search

T = TypeVar("T")


class RefusedGameFile(InvalidFile):
    """A refusal that lists a game file's mistakes in the order of their lines. Each path is one piece of text."""

    @staticmethod
    def place(path: Path) -> str:
        """Return the text that says where a mistake is, which is the only step of its path."""
        return str(path[0])


def load(text: str, build: Callable[[file_schema.GameFile], T]) -> T:
    """Return what `build` makes of a game file's text, or raise RefusedGameFile.

    Each stage puts something harmless in place of a mistake, so that the next can check the rest.
    """
    parsed = toml.parse(text)
    with collecting() as collector:
        if parsed.document is not None:
            collector.ignore_inside(_paths_with_syntax_errors(parsed))
            file = file_schema.read_game_file(parsed.document)
            collector.ignore_inside(_replaced_places(collector.found, parsed.document))
            built = build(file)
    if collector.found or parsed.errors:
        raise _refusal(parsed, collector)
    return built


def _normalise_key(name: str) -> str:
    return file_schema.GameFile.SPELLINGS.get(key(name), key(name))


def _paths_with_syntax_errors(parsed: toml.Parsed) -> list[Path]:
    """Return the keys whose values were not valid TOML, and so were replaced with placeholders."""
    if not parsed.errors:
        return []
    replaced = {error.first_line for error in parsed.errors}
    last_on_line = {line: path for path, line in lines_of_keys(parsed.text, _normalise_key).items() if line in replaced}
    return list(last_on_line.values())


def _replaced_places(mistakes: list[Mistake], document: dict[str, Any]) -> list[Path]:
    """Return the places of wrong keys and types, and each heading that lacks entries which are under a misspelling."""
    places = [mistake.path for mistake in mistakes if len(mistake.path) > 1]
    headings = set(map(_normalise_key, document))
    for mistake in mistakes:
        typed = str(mistake.path[0]) if len(mistake.path) == 1 else ""
        meant = file_schema.GameFile.meant_by(typed) if typed else None
        if meant and key(meant) != _normalise_key(typed) and key(meant) in headings:
            places.append((meant,))
    return places


def _normalise_path(path: Path) -> Path:
    return tuple(_normalise_key(step) if isinstance(step, str) else step for step in path)


def _line_of(path: Path, lines: dict[Path, int], misspelt: list[Path]) -> int:
    """Return the line of as much of a path as the file has, or 0. A key may be among those that were misspelt."""
    found: Path = ()
    for step in path:
        near = (other for other in misspelt if other[:-1] == found and search(str(other[-1]), [Named(str(step))]))
        written = next((candidate for candidate in chain([(*found, step)], near) if candidate in lines), None)
        if written is None:
            break
        found = written
    return lines.get(found, 0)


def _refusal(parsed: toml.Parsed, collector: Collector) -> RefusedGameFile:
    """Return the refusal that lists all of a file's syntax errors and other mistakes, in the order of their lines."""
    located = [
        (error.line, Mistake((f"Line {error.line}, {error.excerpt}",), error.problem)) for error in parsed.errors
    ]
    replaced = {error.first_line for error in parsed.errors}
    lines = lines_of_keys(parsed.text, _normalise_key) if collector.found else {}
    misspelt = [_normalise_path(mistake.path) for mistake in collector.found if mistake.path]
    for mistake in collector.found:
        line = _line_of(_normalise_path(mistake.path), lines, misspelt)
        place = InvalidGameFile.place(mistake.path)
        if line not in replaced:
            located.append((line, Mistake((f"Line {line}, {place}" if line else place,), mistake.problem)))
    located.sort(key=lambda pair: pair[0])
    return RefusedGameFile([mistake for _, mistake in located])
