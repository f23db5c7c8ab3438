"""Mistakes in an uploaded file: where each one is, and how they are collected and worded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from pydantic import ValidationError

from engine import limits
from engine.errors import Refusal, explain
from engine.text.wording import clipped

Path = tuple[str | int, ...]
"""The keys that lead to a value, and its positions in lists, counted from 1."""

MOST_MISTAKES = 100  # after which a file is read no further
_MOST_IN_A_MESSAGE = 20
_LONGEST_MESSAGE = 1800  # Discord takes 2,000

UNKNOWN_FIELD = "I don't know this field. Check its spelling, or remove it."
_NOT_AN_OBJECT = "this must be a set of names and values in curly brackets."
_NOT_A_LIST = "this must be a list in square brackets, with commas between."
_NOT_A_FLAG = "this must be true or false."
PROBLEMS: Mapping[str, str] = {
    "missing": "this is missing.",
    "extra_forbidden": UNKNOWN_FIELD,
    "too_short": "this needs at least one entry.",
    "too_long": "this can have at most {max_length:,} entries or letters.",
    "string_too_long": "this can have at most {max_length:,} characters.",
    "string_type": "this must be text in quotes.",
    "bool_parsing": _NOT_A_FLAG,
    "bool_type": _NOT_A_FLAG,
    "dict_type": _NOT_AN_OBJECT,
    "model_type": _NOT_AN_OBJECT,
    "list_type": _NOT_A_LIST,
    "tuple_type": _NOT_A_LIST,
}
"""Our wording for each type of pydantic error."""


@dataclass(frozen=True)
class Mistake:
    """One thing that is wrong in a file, and where it is."""

    path: Path
    problem: str


class InvalidFile(Refusal):
    """A refusal that lists a file's mistakes, one on each line."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        self.mistakes = list(mistakes)
        super().__init__(self._message())

    @staticmethod
    def place(path: Path) -> str:
        """Write a path as the file's author would look for it, such as `awards[2].note`."""
        place = ""
        for step in path:
            if isinstance(step, int):
                place += f"[{step}]"
            else:
                place += ("." if place else "") + clipped(step, limits.NAME_LENGTH)
        return place or "The file"

    @property
    def lines(self) -> list[str]:
        """Every mistake with its place, even if the message has no room for them all."""
        return [f"{self.place(mistake.path)}: {mistake.problem}" for mistake in self.mistakes]

    def _message(self) -> str:
        """Return as many of the mistakes as fit in one Discord message, and say so if there are more."""
        lines: list[str] = []
        for line in self.lines[:_MOST_IN_A_MESSAGE]:
            if lines and len("\n".join([*lines, line])) > _LONGEST_MESSAGE:
                break
            lines.append(line)
        if len(lines) < len(self.mistakes):
            lines.append("There are more. Fix these, and send the file again.")
        return "\n".join(lines)

    @classmethod
    @contextmanager
    def at(cls, *path: str | int) -> Iterator[None]:
        """Raise any refusal from the block again, as a mistake at this place in the file."""
        try:
            yield
        except Refusal as refusal:
            raise cls(mistakes_in(refusal, path)) from None


class Mistakes:
    """Collects mistakes from independent checks, and raises them together when its `with` block ends."""

    def __init__(self, error: type[InvalidFile] = InvalidFile) -> None:
        self._error = error
        self._found: list[Mistake] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        if exception_type is None and self._found:
            raise self._error(self._found)

    def add(self, path: Path, problem: str) -> None:
        self.extend([Mistake(path, problem)])

    def extend(self, mistakes: Iterable[Mistake]) -> None:
        """Record these mistakes. Once there are too many, raise at once, to bound the work."""
        self._found.extend(mistakes)
        if len(self._found) > MOST_MISTAKES:
            raise self._error(self._found) from None

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Record any refusal from the block as a mistake at this place in the file, and carry on after the block."""
        try:
            yield
        except Refusal as refusal:
            self.extend(mistakes_in(refusal, path))


def mistakes_in(refusal: Refusal, path: Path) -> list[Mistake]:
    """Return what a refusal that was raised at this place says is wrong."""
    if isinstance(refusal, InvalidFile):
        return [Mistake((*path, *mistake.path), mistake.problem) for mistake in refusal.mistakes]
    return [Mistake(path, explain(refusal))]


def translate(error: ValidationError, problems: Mapping[str, str] = PROBLEMS) -> list[Mistake]:
    """Turn pydantic's errors into mistakes in our own words.

    A validator gives its own words by raising `ValueError(text)` or `ValueError(refusal)`.
    """
    mistakes: list[Mistake] = []
    for details in error.errors(include_url=False, include_input=False)[: MOST_MISTAKES + 1]:
        path = tuple(step + 1 if isinstance(step, int) else step for step in details["loc"] if step != "[key]")
        context = details.get("ctx", {})
        cause = next(iter(getattr(context.get("error"), "args", ())), None)
        if isinstance(cause, Refusal):
            mistakes += mistakes_in(cause, path)
        elif details["type"] in problems:
            mistakes.append(Mistake(path, problems[details["type"]].format(**context)))
        else:
            problem = details["msg"].removeprefix("Value error, ").replace("Input should", "this must")
            mistakes.append(Mistake(path, problem.removesuffix(".") + "."))
    return mistakes
