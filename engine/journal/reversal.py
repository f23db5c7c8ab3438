"""Undoing and redoing recorded changes to any entity.

A count, such as wounds or gold, moves by the recorded amount, so one hit of several can be undone.
Any other value becomes what the changes that still stand would have made it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pydantic_core import to_jsonable_python

from engine.characters.character import Character
from engine.entities import Document, Path
from engine.errors import Refusal
from engine.journal.actions import CHECKS, ChangeMode
from engine.journal.conflicts import Conflict, latest_on_the_same_values, require_independent
from engine.journal.edits import ACTIVE, Journalled
from engine.journal.history import HITS, RecordedChange, RecordedEdit, Switches, later_standing, recorded_edits


def switched(entity: Journalled, history: Sequence[RecordedChange], switches: Switches) -> Journalled:
    """Return the entity with these actions undone or redone.

    `history` is oldest first. It has those actions' changes, all later ones to the same values or to their
    `hit_dependents`, and some earlier ones. If one of them is a handover, it has all later ones to any value.
    Raises Conflict if later actions would have to go too, and Refusal if nothing would help.
    """
    edits = recorded_edits(entity, history)
    targets = [edit for edit in edits if edit.change.action_id in switches]
    targets = [edit for edit in targets if edit.change.mode is not ChangeMode.PERMANENT]
    require_independent(entity, edits, targets, switches)
    document = to_jsonable_python(entity.journal_fields())
    try:
        _apply(document, edits, targets, switches)
        if not isinstance(entity, Character):
            return entity.with_journal_fields(document)
        # A redo may return a count to any value that it has held, though a new game file has narrowed its range.
        is_redo = all(switches[target.change.action_id] for target in targets)
        paths = {target.path for target in targets}
        recorded = [edit for edit in edits if edit.path in paths] if is_redo else targets
        after = entity.with_journal_fields(document, _restored_counts(document, recorded))
        _require_no_new_debt(entity, document, targets)
    except (AttributeError, LookupError, TypeError, ValueError, Refusal) as error:
        reason = str(error) if isinstance(error, Refusal) else "A later change rests on that one."
        raise Conflict(reason, latest_on_the_same_values(edits, targets, switches)) from None
    for target in targets:
        if target.change.kind in (*HITS, *CHECKS) and not switches[target.change.action_id]:
            later_edits = list(later_standing(edits, target, switches))
            _require_not_healed_since(entity, document, later_edits, target)
            _require_no_excess_returned(entity, later_edits, target)
    return after


def _apply(
    document: Document, edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> None:
    """Undo or redo each target edit in an entity's document, in place."""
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
            start = _value_before(edits, target, standing)
            onwards = [edit for edit in edits[target.index :] if edit.path == target.path]
            if _is_same(holder.get(key), _replayed(start, onwards, standing)):
                _set(holder, target.path, _replayed(start, onwards, afterwards))
            elif not target.is_automatic:
                raise Refusal("That has changed since.")
        standing = afterwards


def _restored_counts(document: Document, edits: Sequence[RecordedEdit]) -> set[Path]:
    """Return the paths of the counts that now hold a value that one of these edits recorded."""
    counts = (edit for edit in edits if edit.count_field == "" or edit.edit.was_out_of_range)
    return {edit.path for edit in counts if _holder(document, edit.path).get(edit.path[-1]) in edit.values}


def _require_no_new_debt(character: Character, document: Document, targets: Sequence[RecordedEdit]) -> None:
    """Refuse to put a count into debt, unless the changes that were switched had it as low."""
    counts = [target for target in targets if target.count_field == "" and target.path[0] == "sheet"]
    for path in {target.path for target in counts if character.sheet.can_be_in_debt(target.path[1:])}:
        recorded = [value or 0 for target in counts if target.path == path for value in target.values]
        if (_holder(document, path).get(path[-1]) or 0) < min(0, *recorded):
            raise Refusal("Some of that has been used since.")


def _require_not_healed_since(
    character: Character, document: Document, later_edits: Sequence[RecordedEdit], target: RecordedEdit
) -> None:
    """Refuse to undo a loss that has since been healed or refilled, since that would cancel a later loss instead.

    Without the loss, the count would have passed its limit at that healing. `document` has the loss undone.
    """
    amount, healing = _lost_since_healing(later_edits, target)
    if healing and not _is_within_limits(character, _with_count_moved(document, target, -amount), target):
        raise Conflict("That has been made good since.", [healing.change.action_id])


def _require_no_excess_returned(
    character: Character, later_edits: Sequence[RecordedEdit], target: RecordedEdit
) -> None:
    """Refuse to undo alone a loss from above today's maximum, since what it returns would cancel a later loss."""
    later_ids = [later.change.action_id for later in later_edits if later.path == target.path]
    if not later_ids or target.count_field != "" or target.path[0] != "sheet" or target.edit.before is None:
        return
    document = to_jsonable_python(character.journal_fields())
    _holder(document, target.path)[target.path[-1]] = target.edit.before
    try:
        character.with_journal_fields(document)
    except (ValueError, Refusal):
        raise Conflict("Its maximum has changed since.", later_ids[-1:]) from None


def keeping_later_losses(character: Character, history: Sequence[RecordedChange], action_id: int) -> Character:
    """Return a character who has been refunded an action's losses, less any of the refund that cancelled a later one.

    That happens where the loss had been healed already, and another has come since.
    """
    edits = recorded_edits(character, history)
    for target in (edit for edit in edits if edit.change.action_id == action_id):
        amount, healing = _lost_since_healing(list(later_standing(edits, target, {action_id: False})), target)
        if healing:
            character = _losing_at_least(character, target, amount)
    return character


def _losing_at_least(character: Character, target: RecordedEdit, amount: int) -> Character:
    """Move the target's count by as little as will leave it `amount` away from its limit."""
    document, sign = to_jsonable_python(character.journal_fields()), 1 if amount > 0 else -1

    def is_enough(steps: int) -> bool:
        return _is_within_limits(character, _with_count_moved(document, target, steps * sign - amount), target)

    steps = bisect_left(range(abs(amount)), True, key=is_enough)
    return character.with_journal_fields(_with_count_moved(document, target, steps * sign)) if steps else character


def _lost_since_healing(later_edits: Sequence[RecordedEdit], target: RecordedEdit) -> tuple[int, RecordedEdit | None]:
    """Return how far the target's count has moved the same way again since it was most healed, and that healing."""
    moved_since, furthest, healing = 0, 0, None
    for later in reversed(later_edits) if target.count_field == "" else ():
        if later.path == target.path and later.count_field == "":
            if later.amount * target.amount < 0 and (moved_since - furthest) * target.amount > 0:
                furthest, healing = moved_since, later
            moved_since += later.amount
    return furthest, healing


def _with_count_moved(document: Document, target: RecordedEdit, amount: int) -> Document:
    moved = deepcopy(document)
    holder, key = _holder(moved, target.path), target.path[-1]
    holder[key] = (holder.get(key) or 0) + amount
    return moved


def _is_within_limits(character: Character, document: Document, target: RecordedEdit) -> bool:
    """Return whether the document, in which the target's count has been moved, still makes a valid character."""
    try:
        character.with_journal_fields(document, _restored_counts(document, [target]))
    except (ValueError, Refusal):
        return False
    return True


def _holder(document: Document, path: Path) -> Document:
    """Return the part of the document that holds the value at this path."""
    for name in path[:-1]:
        document = document[name]
    return document


def _move_count(holder: Document, key: str, target: RecordedEdit, sign: int) -> None:
    """Redo (sign 1) or undo (sign −1) an edit to a count in place, by moving it the recorded amount."""
    if target.count_field:
        holder[key][target.count_field] += sign * target.amount
    else:
        holder[key] = (holder.get(key) or 0) + sign * target.amount
        restored = target.edit.after if sign > 0 else target.edit.before
        if holder[key] == 0 and restored is None:
            del holder[key]


def _replace_slice(values: list[Any], target: RecordedEdit, redo: bool) -> None:
    """Undo or redo an edit to part of a list in place, or raise ValueError if that part has changed since."""
    edit = target.edit
    old, new = (edit.before, edit.after) if redo else (edit.after, edit.before)
    start = min(edit.at or 0, len(values))
    if target.is_insertion and not redo:  # other insertions may have moved it
        start = max(index for index in range(len(values)) if values[index : index + len(old)] == old)
    if values[start : start + len(old)] != old:
        raise ValueError("the list has changed since")
    values[start : start + len(old)] = new


def _set(holder: Document, path: Path, value: Any) -> None:
    """Store a value under the path's last key, or remove that key if the value is None and the path is nested."""
    if value is None and len(path) > 1:
        holder.pop(path[-1], None)
    else:
        holder[path[-1]] = value


def _value_before(edits: Sequence[RecordedEdit], target: RecordedEdit, standing: set[int]) -> Any:
    """Return the value that the target found, less the edits that led to that value and have been undone since.

    An edit can be undone under a later one only if either of them is automatic.
    """
    first = target
    if target.path == ACTIVE:  # an undo can change this too, so earlier edits don't say what it was
        return first.edit.before
    for earlier in reversed([edit for edit in edits[: target.index] if edit.path == target.path]):
        if earlier.index in standing or earlier.count_field is not None:
            break
        if (first.is_automatic or earlier.is_automatic) and _is_same(earlier.edit.after, first.edit.before):
            first = earlier
    return first.edit.before


def _replayed(value: Any, edits: Sequence[RecordedEdit], standing: set[int]) -> Any:
    """Return what the standing edits make of a value. An automatic one applies only to the value that it found."""
    for recorded in edits:
        if recorded.index in standing and (not recorded.is_automatic or _is_same(value, recorded.edit.before)):
            value = recorded.edit.after
    return value


def _is_same(first: Any, second: Any) -> bool:
    """Compare two values. A field that was added since one of them was recorded is None in the other."""
    if isinstance(first, dict) and isinstance(second, dict):
        return all(first.get(name) == second.get(name) for name in first.keys() | second.keys())
    return bool(first == second)
