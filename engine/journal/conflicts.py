"""Finding the later changes that depend on one which is to be undone or redone."""

from collections.abc import Sequence

from engine.characters.character import Character
from engine.entities import Path
from engine.errors import Refusal
from engine.journal.actions import ChangeMode, Kind
from engine.journal.edits import NOTES, OWNER, Journalled
from engine.journal.history import HITS, RecordedEdit, Switches, later_standing

CHANGED_SINCE_HANDOVER = "That character has changed since the handover, and the change would be lost."


class Conflict(Refusal):
    """Later actions rest on one that was to be undone. Undoing `action_ids` with it may settle that."""

    def __init__(self, message: str, action_ids: Sequence[int]) -> None:
        super().__init__(message)
        self.action_ids = action_ids


def require_independent(
    entity: Journalled, edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> None:
    """Refuse to undo or redo the target edits if later edits that still stand depend on them."""
    _require_not_swapped_out(edits, targets, switches)
    _require_nothing_left_behind(edits, targets, switches)
    _require_no_conflict(edits, targets, switches)
    _require_no_dependent_hit(entity, edits, targets, switches)


def _require_not_swapped_out(
    edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> None:
    """Refuse to redo a change to a character whose place another has taken, since nobody would see it."""
    if not any(switches[target.change.action_id] and not target.is_automatic for target in targets):
        return
    if any(edit.swaps_out(edit.stands) and edit.change.action_id not in switches for edit in edits):
        raise Conflict("That character has changed hands since.", [])


def _require_nothing_left_behind(
    edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> None:
    """Refuse to swap a character out while later changes to it stand, since the other of the pair lacks them."""
    conflicting = {
        later.change.action_id: None
        for target in targets
        if target.swaps_out(switches[target.change.action_id])
        for later in later_standing(edits, target, switches)
        if later.change.mode is not ChangeMode.PERMANENT  # these could not go, and only tidy up after rolls
    }
    if conflicting:
        raise Conflict(CHANGED_SINCE_HANDOVER, list(conflicting))


def _require_no_conflict(edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches) -> None:
    """Refuse to undo or redo the targets if a later edit to the same value, or a handover, rests on them."""
    conflicting: dict[int, None] = {}
    for target in targets:
        if target.is_automatic and target.change.kind is not Kind.TURN:
            continue
        for later in later_standing(edits, target, switches):
            if target.is_automatic and not later.is_swap:  # only a handover keeps what a turn's effects did
                continue
            # Undoing what was done to an NPC before it was handed over would give its player a secret.
            is_handover = later.path == OWNER and later.edit.before is None
            # The copy that took its place would keep whatever was undone on the original.
            is_handover |= later.is_swap
            # Private notes must not go with a character to whoever has it next.
            is_handover |= target.path == OWNER and later.path == NOTES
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
    entity: Journalled, edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> None:
    """Refuse to change a counter that decided what a later hit did, since an undo works no hit out again."""
    conflicting: dict[int, None] = {}
    for target in (target for target in targets if not target.is_automatic):
        dependents = hit_dependents(entity, target.path)
        for later in later_standing(edits, target, switches) if dependents else ():
            if later.change.kind in HITS and later.path in dependents:
                conflicting[later.change.action_id] = None
    if conflicting:
        raise Conflict("What a later hit did depends on that.", list(conflicting))


def latest_on_the_same_values(
    edits: Sequence[RecordedEdit], targets: Sequence[RecordedEdit], switches: Switches
) -> list[int]:
    """Return the latest action that moved one of the targets' counts the other way, such as the heal after a hit."""
    opposing = [
        later
        for target in targets
        for later in later_standing(edits, target, switches)
        if later.path == target.path and later.count_field is not None and later.amount * target.amount < 0
    ]
    if not opposing:
        return []
    return [max(opposing, key=lambda edit: edit.index).change.action_id]
