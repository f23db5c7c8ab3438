"""Working out what a change did to an entity, value by value, so that one part can be undone while another stands."""

import json
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from pydantic_core import to_jsonable_python

from engine.characters.character import Character
from engine.entities import Entity, NestedFields, Path
from engine.frozen import FrozenModel
from engine.rules.sheets import SheetValue, Unit

Journalled = Character | Entity
"""Anything that a change can be made to."""

NAME, STATUS, OWNER, TABLE, ACTIVE = ("name",), ("status",), ("owner",), ("table",), ("active",)
REMOVED = ("removed",)
NOTES = ("parts", "notes")


class Edit(FrozenModel):
    """One value of an entity, before and after a change. None stands for nothing there.

    With `at`, the two are slices of a list, and the new one starts at that index.
    """

    path: Path
    before: Any = None
    after: Any = None
    at: int | None = None
    is_set: bool = False  # a rule set this count to a value, so it does not add up with earlier changes
    was_out_of_range: bool = False  # this count showed another value than it held, so it adds up with no other change


class Delta(FrozenModel):
    """A change as the journal stores it."""

    created: bool = False
    edits: tuple[Edit, ...] = ()
    readings: tuple[tuple[SheetValue | None, SheetValue | None], ...] = ()  # what a sheet showed before and after
    outcome_of: int | None = None  # as on `Change`

    @property
    def is_only_help(self) -> bool:
        """Whether it changes nothing but the help that a character has for their next check."""
        return all(edit.path[:2] == ("parts", "help") for edit in self.edits)

    def edit(self, path: Path) -> Edit | None:
        """Return the edit to this path, if there is one."""
        return next((edit for edit in self.edits if edit.path == path), None)


def merged(deltas: Sequence[Delta]) -> Delta:
    """Return several changes to one entity as one to show, in which each value goes from its first to its last."""
    if len(deltas) == 1:
        return deltas[0]
    readings: dict[tuple[str, Unit], tuple[SheetValue | None, SheetValue | None]] = {}
    edits: dict[tuple[Path, int | None], Edit] = {}
    for delta in deltas:
        for before, after in delta.readings:
            if reading := after or before:
                name = reading.name, reading.unit
                readings[name] = readings.get(name, (before,))[0], after
        for edit in delta.edits:
            earlier = edits.get((edit.path, edit.at))
            edits[edit.path, edit.at] = edit.but(before=earlier.before) if earlier else edit
    return Delta(
        edits=tuple(edit for edit in edits.values() if edit.before != edit.after),
        readings=tuple(pair for pair in readings.values() if pair[0] != pair[1]),
    )


def delta_between(before: Journalled | None, after: Journalled) -> Delta:
    """Compare two versions of one entity. `before` is None for a new one."""
    old = after.before_creation() if before is None else before
    edits = tuple(_edits((), old.journal_fields(), after.journal_fields()))
    if isinstance(before, Character) and isinstance(after, Character) and before.sheet is not after.sheet:
        edits = tuple(_marked_if_out_of_range(edit, before) for edit in edits)
        return Delta(edits=edits, readings=_moved_readings(before, after))
    return Delta(created=before is None, edits=edits)


def _marked_if_out_of_range(edit: Edit, before: Character) -> Edit:
    is_out_of_range = edit.path[0] == "sheet" and before.sheet.is_out_of_range(edit.path[1:])
    return edit.but(was_out_of_range=True) if is_out_of_range else edit


def _moved_readings(before: Character, after: Character) -> tuple[tuple[SheetValue | None, SheetValue | None], ...]:
    """Return a before and after pair for each value shown on a character's sheet that differs."""
    old, new = _readings(before), _readings(after)
    pairs = [(old.get(name), new.get(name)) for name in new | old]
    return tuple([(was, now) for was, now in pairs if was is not now and was != now])


def _readings(character: Character) -> dict[tuple[object, ...], SheetValue]:
    """Return the values that a character's sheet shows, keyed so that two versions can be compared."""
    readings = character.game.display.readings(character.sheet)
    return {(reading.name, reading.unit, bool(reading.item)): reading for reading in readings}


def _edits(prefix: Path, before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[Edit]:
    """Yield an edit for each value that differs between two sets of fields, with `prefix` before its path."""
    for name, old in before.items():
        new = after[name]
        if old is new or old == new:
            continue
        path = (*prefix, name)
        if isinstance(old, NestedFields):
            yield from _edits(path, old, new)
        elif isinstance(old, dict):
            for key in old | new:
                if old.get(key) != new.get(key):
                    yield _edit((*path, str(key)), old.get(key), new.get(key))
        elif isinstance(old, tuple):
            yield from _list_edits(path, to_jsonable_python(old), to_jsonable_python(new))
        else:
            yield _edit(path, old, new)


def _edit(path: Path, before: object, after: object) -> Edit:
    """Return the edit of one value, with both of its versions converted to JSON values."""
    return Edit(path=path, before=to_jsonable_python(before), after=to_jsonable_python(after))


def _list_edits(path: Path, old: list[Any], new: list[Any]) -> Iterator[Edit]:
    """Yield an edit for each slice in which two versions of a list differ."""
    matcher = SequenceMatcher(None, list(map(json.dumps, old)), list(map(json.dumps, new)), autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield Edit(path=path, before=old[old_start:old_end], after=new[new_start:new_end], at=new_start)
