"""Undoing and redoing recorded changes to any entity.

A count, such as wounds or gold, moves by the recorded amount, so one hit of several can be undone.
Any other value becomes what the changes that still stand would have made it.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from engine.characters.character import Character, Status
from engine.entities import Document, Path
from engine.errors import Refusal
from engine.journal.actions import CHECKS, ChangeMode, Kind
from engine.journal.edits import ACTIVE, OWNER, STATUS, Delta, Edit, Journalled

_ABSOLUTE = (Kind.SET, Kind.SKILL)
"""These set a number, or add or remove a skill. They don't move a count by an amount."""

_HITS = (Kind.DAMAGE, Kind.EXCHANGE, Kind.ATTACK)

CHANGED_SINCE_HANDOVER = "That character has changed since the handover, and the change would be lost."

Switches = Mapping[int, bool]
"""Action ids, each with whether that action is to stand: False undoes it, and True redoes it."""


class RecordedChange(NamedTuple):
    """One change to one entity, read back from the journal."""

    action_id: int
    kind: Kind
    mode: ChangeMode
    delta: Delta
    stands: bool


class Conflict(Refusal):
    """Later actions rest on one that was to be undone. Undoing `action_ids` with it may settle that."""

    def __init__(self, message: str, action_ids: Sequence[int]) -> None:
        super().__init__(message)
        self.action_ids = action_ids


@dataclass(frozen=True)
class _RecordedEdit:
    """One edit in an entity's history."""

    index: int
    change: RecordedChange
    edit: Edit
    path: Path  # where that value is stored now
    count_field: str | None  # None unless the edit only moves a count

    @property
    def stands(self) -> bool:
        return self.change.stands or self.change.mode is ChangeMode.PERMANENT

    @property
    def is_automatic(self) -> bool:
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
        return self.edit.at is not None and not self.edit.before

    @property
    def values(self) -> tuple[Any, Any]:
        return self.edit.before, self.edit.after

    @property
    def amount(self) -> int:
        """How far the edit moved its count."""
        before, after = self.values
        if self.count_field:
            before, after = before[self.count_field], after[self.count_field]
        return (after or 0) - (before or 0)

    def commutes_with(self, other: "_RecordedEdit") -> bool:
        are_counts = self.count_field is not None and other.count_field is not None
        return are_counts or (self.is_insertion and other.is_insertion)


def switched(entity: Journalled, history: Sequence[RecordedChange], switches: Switches) -> Journalled:
    """Return the entity with these actions undone or redone.

    `history` is oldest first. It has those actions' changes, all later ones to the same values or to their
    `hit_dependents`, and some earlier ones. If one of them is a handover, it has all later ones to any value.
    Raises Conflict if later actions would have to go too, and Refusal if nothing would help.
    """
    edits = _recorded_edits(entity, history)
    targets = [edit for edit in edits if edit.change.action_id in switches]
    targets = [edit for edit in targets if edit.change.mode is not ChangeMode.PERMANENT]
    _require_not_swapped_out(edits, targets, switches)
    _require_nothing_left_behind(edits, targets, switches)
    _require_no_conflict(edits, targets, switches)
    _require_no_dependent_hit(entity, edits, targets, switches)
    document = to_jsonable_python(entity.journal_fields())
    try:
        _apply(document, edits, targets, switches)
        if not isinstance(entity, Character):
            return entity.with_journal_fields(document)
        after = entity.with_journal_fields(document, _restored_counts(document, targets))
        _require_no_new_debt(entity, document, targets)
    except (AttributeError, LookupError, TypeError, ValueError, Refusal) as error:
        reason = str(error) if isinstance(error, Refusal) else "A later change rests on that one."
        raise Conflict(reason, _latest_on_the_same_values(edits, targets, switches)) from None
    for target in targets:
        if target.change.kind in (*_HITS, *CHECKS) and not switches[target.change.action_id]:
            _require_not_made_good(entity, document, list(_later_standing(edits, target, switches)), target)
    return after


def _recorded_edits(entity: Journalled, history: Sequence[RecordedChange]) -> list[_RecordedEdit]:
    edits: list[_RecordedEdit] = []
    for change in history:
        for edit in change.delta.edits:
            path = entity.current_path(edit.path)
            count_field = None if change.kind in _ABSOLUTE else entity.count_field(path)
            if count_field and not _differ_only_in(count_field, edit.before, edit.after):
                count_field = None
            edits.append(_RecordedEdit(len(edits), change, edit, path, count_field))
    return edits


def _differ_only_in(field: str, before: Any, after: Any) -> bool:
    return isinstance(before, dict) and isinstance(after, dict) and before | {field: 0} == after | {field: 0}


def _later_standing(
    edits: Sequence[_RecordedEdit], target: _RecordedEdit, switches: Switches
) -> Iterator[_RecordedEdit]:
    """Yield the edits after the target that will still stand, and that would not simply adapt to its going."""
    for later in edits[target.index + 1 :]:
        change = later.change
        if change.action_id in switches or (later.is_automatic and later.count_field is None):
            continue
        if later.stands:
            yield later


def _require_not_swapped_out(
    edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches
) -> None:
    """Refuse to redo a change to a character whose place another has taken, since nobody would see it."""
    if not any(switches[target.change.action_id] and not target.is_automatic for target in targets):
        return
    if any(edit.swaps_out(edit.stands) and edit.change.action_id not in switches for edit in edits):
        raise Conflict("That character has changed hands since.", [])


def _require_nothing_left_behind(
    edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches
) -> None:
    """Refuse to swap a character out while later changes to it stand, since the other of the pair lacks them."""
    conflicting = {
        later.change.action_id: None
        for target in targets
        if target.swaps_out(switches[target.change.action_id])
        for later in _later_standing(edits, target, switches)
        if later.change.mode is not ChangeMode.PERMANENT  # these could not go, and only tidy up after rolls
    }
    if conflicting:
        raise Conflict(CHANGED_SINCE_HANDOVER, list(conflicting))


def _require_no_conflict(edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches) -> None:
    conflicting: dict[int, None] = {}
    for target in targets:
        if target.is_automatic:
            continue
        for later in _later_standing(edits, target, switches):
            # Undoing what was done to an NPC before it was handed over would give its player a secret.
            is_handover = later.path == OWNER and later.edit.before is None
            # The copy that took its place would keep whatever was undone on the original.
            is_handover |= later.is_swap
            if not is_handover and (later.path != target.path or later.commutes_with(target)):
                continue
            if later.change.mode is ChangeMode.PERMANENT:
                raise Refusal("A roll has used that since, and rolls always stand.")
            conflicting[later.change.action_id] = None
    if conflicting:
        raise Conflict("A later change is to the same thing.", list(conflicting))


def hit_dependents(entity: Journalled, path: Path) -> list[Path]:
    """Return the paths of the other values whose change by a hit depends on this one, as health does on a shield."""
    if not (isinstance(entity, Character) and path[0] == "sheet"):
        return []
    return [("sheet", *dependent) for dependent in entity.sheet.hit_dependents(path[1:])]


def _require_no_dependent_hit(
    entity: Journalled, edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches
) -> None:
    """Refuse to change a counter that decided what a later hit did, since an undo works no hit out again."""
    conflicting: dict[int, None] = {}
    for target in (target for target in targets if not target.is_automatic):
        dependents = hit_dependents(entity, target.path)
        for later in _later_standing(edits, target, switches) if dependents else ():
            if later.change.kind in _HITS and later.path in dependents:
                conflicting[later.change.action_id] = None
    if conflicting:
        raise Conflict("What a later hit did depends on that.", list(conflicting))


def _latest_on_the_same_values(
    edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches
) -> list[int]:
    """Return the latest action that moved one of the targets' counts the other way, such as the heal after a hit."""
    opposing = [
        later
        for target in targets
        for later in _later_standing(edits, target, switches)
        if later.path == target.path and later.count_field is not None and later.amount * target.amount < 0
    ]
    if not opposing:
        return []
    return [max(opposing, key=lambda edit: edit.index).change.action_id]


def _apply(
    document: Document, edits: Sequence[_RecordedEdit], targets: Sequence[_RecordedEdit], switches: Switches
) -> None:
    undone = [target for target in reversed(targets) if not switches[target.change.action_id]]
    redone = [target for target in targets if switches[target.change.action_id]]
    standing = {edit.index for edit in edits if edit.stands}
    for target in (*undone, *redone):
        redo = switches[target.change.action_id]
        afterwards = standing | {target.index} if redo else standing - {target.index}
        holder, key = _holder(document, target.path), target.path[-1]
        if target.count_field is not None:
            _move_count(holder, key, target, 1 if redo else -1)
        elif target.edit.at is not None:
            _replace_slice(holder[key], target, redo)
        else:
            linked = _linked_edits(edits, target)
            if _is_same(holder.get(key), _replayed(linked, standing)):
                _set(holder, target.path, _replayed(linked, afterwards))
            elif not target.is_automatic:
                raise Refusal("That has changed since.")
        standing = afterwards


def _restored_counts(document: Document, targets: Sequence[_RecordedEdit]) -> set[Path]:
    """Return the paths of the counts that now hold a value that one of the switched changes recorded."""
    counts = (target for target in targets if target.count_field == "")
    return {target.path for target in counts if _holder(document, target.path).get(target.path[-1]) in target.values}


def _require_no_new_debt(character: Character, document: Document, targets: Sequence[_RecordedEdit]) -> None:
    """Refuse to put a count into debt, unless the changes that were switched had it as low."""
    counts = [target for target in targets if target.count_field == "" and target.path[0] == "sheet"]
    for path in {target.path for target in counts if character.sheet.can_be_in_debt(target.path[1:])}:
        recorded = [value or 0 for target in counts if target.path == path for value in target.values]
        if (_holder(document, path).get(path[-1]) or 0) < min(0, *recorded):
            raise Refusal("Some of that has been used since.")


def _require_not_made_good(
    character: Character, document: Document, later_edits: Sequence[_RecordedEdit], target: _RecordedEdit
) -> None:
    """Refuse to undo a loss that has since been healed or refilled, since that would cancel a later loss instead.

    Without the loss, the count would have passed its limit at that healing. `document` has the loss undone.
    """
    if target.count_field != "":
        return
    direction = 1 if target.amount < 0 else -1  # in which the undo moves the count
    moved_since, furthest, healing = 0, 0, None
    for later in reversed(later_edits):
        if later.path == target.path and later.count_field == "":
            if later.amount * direction > 0 and -moved_since * direction > furthest:
                furthest, healing = -moved_since * direction, later
            moved_since += later.amount
    if healing is None:
        return
    at_healing = deepcopy(document)
    holder, key = _holder(at_healing, target.path), target.path[-1]
    holder[key] = (holder.get(key) or 0) + furthest * direction
    try:
        character.with_journal_fields(at_healing, _restored_counts(at_healing, [target]))
    except (ValueError, Refusal):
        raise Conflict("That has been made good since.", [healing.change.action_id]) from None


def _holder(document: Document, path: Path) -> Document:
    """Return the part of the document that holds the value at this path."""
    for name in path[:-1]:
        document = document[name]
    return document


def _move_count(holder: Document, key: str, target: _RecordedEdit, sign: int) -> None:
    if target.count_field:
        holder[key][target.count_field] += sign * target.amount
    else:
        holder[key] = (holder.get(key) or 0) + sign * target.amount
        restored = target.edit.after if sign > 0 else target.edit.before
        if holder[key] == 0 and restored is None:
            del holder[key]


def _replace_slice(values: list[Any], target: _RecordedEdit, redo: bool) -> None:
    edit = target.edit
    old, new = (edit.before, edit.after) if redo else (edit.after, edit.before)
    start = min(edit.at or 0, len(values))
    if target.is_insertion and not redo:  # other insertions may have moved it
        start = max(index for index in range(len(values)) if values[index : index + len(old)] == old)
    if values[start : start + len(old)] != old:
        raise ValueError("the list has changed since")
    values[start : start + len(old)] = new


def _set(holder: Document, path: Path, value: Any) -> None:
    if value is None and len(path) > 1:
        holder.pop(path[-1], None)
    else:
        holder[path[-1]] = value


def _linked_edits(edits: Sequence[_RecordedEdit], target: _RecordedEdit) -> list[_RecordedEdit]:
    """Return the edits that decide the target's value.

    They start with the target or, where automatic edits are involved, with the deliberate one that those followed.
    """
    earlier = [edit for edit in edits[: target.index] if edit.path == target.path]
    linked = [edit for edit in edits[target.index :] if edit.path == target.path]
    if target.path == ACTIVE:  # an undo can change this too, so earlier edits don't say what it was
        return linked
    while earlier and earlier[-1].count_field is None and (linked[0].is_automatic or earlier[-1].is_automatic):
        linked.insert(0, earlier.pop())
    return linked


def _replayed(linked: Sequence[_RecordedEdit], standing: set[int]) -> Any:
    """Return the value that the standing edits leave. An automatic one applies only to the value that it found."""
    value = linked[0].edit.before
    for recorded in linked:
        if recorded.index in standing and (not recorded.is_automatic or _is_same(value, recorded.edit.before)):
            value = recorded.edit.after
    return value


def _is_same(first: Any, second: Any) -> bool:
    """Compare two values. A field that was added since one of them was recorded is None in the other."""
    if isinstance(first, dict) and isinstance(second, dict):
        return all(first.get(name) == second.get(name) for name in first.keys() | second.keys())
    return bool(first == second)
