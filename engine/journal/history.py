"""One entity's recorded changes, read back from the journal as edits to single values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.characters.character import Status
from engine.entities import Path
from engine.journal.actions import ChangeMode, Kind
from engine.journal.edits import ACTIVE, STATUS, Delta, Edit, Journalled

_ABSOLUTE = (Kind.SET, Kind.SKILL)
"""These set a number, or add or remove a skill. They don't move a count by an amount."""

HITS = (Kind.DAMAGE, Kind.EXCHANGE, Kind.ATTACK)

Switches = Mapping[int, bool]
"""Action ids, each with whether that action is to stand: False undoes it, and True redoes it."""


class RecordedChange(NamedTuple):
    """One change to one entity, read back from the journal."""

    action_id: int
    kind: Kind
    mode: ChangeMode
    delta: Delta
    stands: bool


@dataclass(frozen=True)
class RecordedEdit:
    """One edit in an entity's history."""

    index: int
    change: RecordedChange
    edit: Edit
    path: Path  # where that value is stored now
    count_field: str | None  # None unless the edit only moves a count

    @property
    def stands(self) -> bool:
        """Whether the edit is in effect: it has not been undone, or is one that never is."""
        return self.change.stands or self.change.mode is ChangeMode.PERMANENT

    @property
    def is_automatic(self) -> bool:
        """Whether a rule made the edit, or it only changes which character is active."""
        return self.change.mode is ChangeMode.AUTOMATIC or self.path == ACTIVE

    @property
    def is_swap(self) -> bool:
        """Whether this is how a handover deleted its original, or made the copy that took its place."""
        return self.change.kind is Kind.HANDOVER and self.path == STATUS

    def swaps_out(self, stands: bool) -> bool:
        """Return whether this is a handover that leaves the character deleted, if it stands or if it does not."""
        return self.is_swap and (self.edit.after if stands else self.edit.before) == Status.DELETED

    @property
    def is_insertion(self) -> bool:
        """Whether the edit adds items to a list, and removes none."""
        return self.edit.at is not None and not self.edit.before

    @property
    def values(self) -> tuple[Any, Any]:
        """The value before the edit, and the value after it."""
        return self.edit.before, self.edit.after

    @property
    def amount(self) -> int:
        """How far the edit moved its count."""
        before, after = self.values
        if self.count_field:
            before, after = before[self.count_field], after[self.count_field]
        return (after or 0) - (before or 0)

    def commutes_with(self, earlier: "RecordedEdit") -> bool:
        """Return whether this edit to a value still makes sense once an earlier edit to it is undone or redone."""
        are_counts = self.count_field is not None and earlier.count_field is not None
        return (are_counts and not self.edit.is_set) or (self.is_insertion and earlier.is_insertion)


def recorded_edits(entity: Journalled, history: Sequence[RecordedChange]) -> list[RecordedEdit]:
    """Flatten an entity's recorded changes into edits of single values, noting which of them only move a count."""
    edits: list[RecordedEdit] = []
    for change in history:
        for edit in change.delta.edits:
            path = entity.current_path(edit.path)
            count_field = None if change.kind in _ABSOLUTE or edit.was_out_of_range else entity.count_field(path)
            if count_field and not _differ_only_in(count_field, edit.before, edit.after):
                count_field = None
            edits.append(RecordedEdit(len(edits), change, edit, path, count_field))
    return edits


def _differ_only_in(field: str, before: Any, after: Any) -> bool:
    return isinstance(before, dict) and isinstance(after, dict) and before | {field: 0} == after | {field: 0}


def later_standing(edits: Sequence[RecordedEdit], target: RecordedEdit, switches: Switches) -> Iterator[RecordedEdit]:
    """Yield the edits after the target that will still stand, and that would not simply adapt to its going."""
    for later in edits[target.index + 1 :]:
        change = later.change
        if change.action_id in switches or (later.is_automatic and later.count_field is None):
            continue
        if later.stands:
            yield later


def was_restored_and_lost_again(entity: Journalled, history: Sequence[RecordedChange], action_id: int) -> bool:
    """Return whether a count that an action moved has since been moved back, and then the same way again.

    Reversing that action would then cancel the later change, as when a hit has been healed and another has landed.
    """
    edits = [edit for edit in recorded_edits(entity, history) if edit.count_field is not None and edit.stands]
    for target in (edit for edit in edits if edit.change.action_id == action_id):
        later = (edit for edit in edits if edit.path == target.path and edit.index > target.index)
        same_way = [edit.amount * target.amount > 0 for edit in later if edit.change.action_id != action_id]
        if False in same_way and True in same_way[same_way.index(False) :]:
            return True
    return False
