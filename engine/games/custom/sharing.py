"""Sharing parsed parts between a game and the starters, and weighing what is left.

Most files are edited copies of a starter. A reader passes each part that it makes through `shared`, and so a game holds
in memory only what its file changed. Nothing is shared between two tables' own files, so a game's weight stays true
whichever other games come and go.
"""

import gc
import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from engine.games.custom.mistakes import current_path
from engine.text.file_errors import Path

T = TypeVar("T")

_CODE = (type, ModuleType, FunctionType)
_OVERHEAD = 32  # bytes for each object that `getsizeof` leaves out, such as its attributes' table and a dict's keys
_FOR_USE = 3000  # bytes for what a game works out and keeps as it is played

_starter_parts: dict[Path, dict[bytes, Any]] = {}  # by their place in a file, and then by a hash of their repr
_starter_part_ids: set[int] = set()
_is_reading_starters = ContextVar("is_reading_starters", default=False)


@contextmanager
def reading_starters() -> Iterator[None]:
    """Keep for good every part that the block passes to `shared`."""
    token = _is_reading_starters.set(True)
    try:
        yield
    finally:
        _is_reading_starters.reset(token)


def shared(part: T, *path: str | int) -> T:
    """Return the identical part that a starter has at this place in its file, or else this one.

    The part must not change afterwards, and its repr must show all of it. The place counts because a roller tells
    pools apart by identity, so two lines that both say 1d6 must not be one object.
    """
    place = (*current_path(), *path)
    if _is_reading_starters.get():
        part = _starter_parts.setdefault(place, {}).setdefault(_fingerprint(part), part)
        _starter_part_ids.update(_unshared_parts(part))
    elif place in _starter_parts:
        with suppress(RecursionError):  # no starter has a part that is nested so deeply
            part = _starter_parts[place].get(_fingerprint(part), part)
    return part


def _fingerprint(part: object) -> bytes:
    """Return a hash of an object's type and repr."""
    # Equality would not do, since it ignores the order of a dict and how a formula spells a name.
    return hashlib.blake2b(ascii((type(part), part)).encode(), digest_size=16).digest()


def weight_of(game: object) -> int:
    """Return about how many bytes a game holds, apart from what it shares with the starters."""
    return _FOR_USE + sum(sys.getsizeof(part) + _OVERHEAD for part in _unshared_parts(game).values())


def _unshared_parts(root: object) -> dict[int, object]:
    """Return by id the objects that can be reached from this one, other than code and the starters' parts."""
    found: dict[int, object] = {}
    waiting = [root]
    while waiting:
        part = waiting.pop()
        if not (id(part) in found or id(part) in _starter_part_ids or isinstance(part, _CODE)):
            found[id(part)] = part
            waiting += gc.get_referents(part)
    return found
