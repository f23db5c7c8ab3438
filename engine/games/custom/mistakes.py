"""Collecting every mistake in a game file, so that one upload reports them all.

A reader says where it is with `at`. A refusal raised there ends the reading, unless it is inside `checking`, which
records it and carries on. Outside `collecting`, nothing is recorded and every mistake is raised at once.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from engine import limits
from engine.errors import Refusal
from engine.text.file_errors import MOST_MISTAKES, InvalidFile, Mistake, Path, mistakes_in
from engine.text.names import key
from engine.text.wording import clipped


class InvalidGameFile(InvalidFile):
    """A refusal that lists a game file's mistakes."""

    @staticmethod
    def place(path: Path) -> str:
        """Write a path by its headings and names, such as `outcomes, 2, when`."""
        return ", ".join(clipped(str(step), limits.SKILL_NAME_LENGTH) for step in path) or "At the top of the file"


class StopReading(Exception):
    """Ends the reading of a file at once, with the mistakes that have been found."""


@dataclass
class Collector:
    """The mistakes found in one file so far, and the place in it that is being read."""

    found: list[Mistake] = field(default_factory=list)
    path: Path = ()
    _places: set[Path] = field(default_factory=set)
    _replaced: set[Path] = field(default_factory=set)

    def ignore_inside(self, paths: Iterable[Path]) -> None:
        """Record nothing more at these places or within them, since their values have been replaced."""
        self._replaced.update(map(_comparable, paths))

    @property
    def places_with_mistakes(self) -> set[Path]:
        return self._places | self._replaced

    def add(self, mistake: Mistake) -> None:
        """Record a mistake, unless its place has one already, from which it probably follows."""
        path = _comparable(mistake.path)
        is_repeated = len(path) > 1 and path in self._places
        if is_repeated or any(path[:end] in self._replaced for end in range(1, len(path) + 1)):
            return
        self._places.add(path)
        self.found.append(mistake)
        if len(self.found) > MOST_MISTAKES:
            raise StopReading


_collector: ContextVar[Collector | None] = ContextVar("game_file_mistakes", default=None)


def _comparable(path: Path) -> Path:
    """Return a path in a file with its keys normalised, so that different spellings compare equal."""
    return tuple(key(step) if isinstance(step, str) else step for step in path)


@contextmanager
def collecting() -> Iterator[Collector]:
    """Collect the mistakes that the block finds, with any refusal that ends it."""
    collector = Collector()
    token = _collector.set(collector)
    try:
        try:
            yield collector
        except Refusal as refusal:
            for mistake in mistakes_in(refusal, ()):
                collector.add(mistake)
    except StopReading:
        pass
    finally:
        _collector.reset(token)


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    """Say that the block reads this part of the file, within the part that is being read already."""
    collector = _collector.get() or Collector()
    outer = collector.path
    collector.path = (*outer, *path)
    try:
        with InvalidGameFile.at(*path):
            yield
    finally:
        collector.path = outer


def current_path() -> Path:
    """Return the place in the file that is being read."""
    collector = _collector.get()
    return collector.path if collector else ()


@contextmanager
def checking(*path: str | int) -> Iterator[None]:
    """Mark the block as reading this part of a game file, and record a refusal from it and carry on."""
    try:
        with at(*path):
            yield
    except Refusal as refusal:
        if (collector := _collector.get()) is None:
            raise
        for mistake in mistakes_in(refusal, collector.path):
            collector.add(mistake)


def report(problem: str, *path: str | int) -> None:
    """Record a mistake at this place, and carry on."""
    with checking(*path):
        raise Refusal(problem)


def has_mistakes(*paths: Path) -> bool:
    """Return whether a mistake has been found in any of these parts, so that a check that rests on them can wait."""
    collector = _collector.get()
    found = collector.places_with_mistakes if collector else set()
    return any(place[: len(path)] == path for path in map(_comparable, paths) for place in found)
