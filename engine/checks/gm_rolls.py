"""Rolls that a GM with no character keeps by name, at one table."""

from engine import limits
from engine.characters import saved_rolls
from engine.dice.reading import Request
from engine.entities import Entity, EntityKind
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.journal.state import Scene, TableState
from engine.text.names import Named, key


class GmRoll(Entity):
    """One saved roll. It is replaced and never edited, so the journal holds no copy of its dice."""

    KIND = EntityKind.GM_ROLL

    user_id: int
    name: str
    notation: str

    @property
    def owner_id(self) -> int | None:
        return self.user_id


def _saved_by(state: TableState, user_id: int) -> list[GmRoll]:
    """Return the rolls that a GM has saved at this table, sorted by name."""
    return sorted((roll for roll in state.live(GmRoll) if roll.user_id == user_id), key=lambda roll: key(roll.name))


def listed(state: TableState, user_id: int) -> list[Named]:
    """Return a user's saved rolls by name, each described by its notation."""
    return [Named(roll.name, roll.notation) for roll in _saved_by(state, user_id)]


def save(scene: Scene, name: str, request: Request, overwrite: bool) -> Action:
    """Return the action that saves a roll for the actor. If another has that name, ask, unless told to overwrite."""
    user_id = scene.actor.user_id
    saved_rolls.require_savable(name, request, listed(scene.state, user_id), scene.actor.name, overwrite)
    removals = _removals(scene, name)
    if len(_saved_by(scene.state, user_id)) - len(removals) >= limits.SAVED_ROLLS:
        raise Refusal(f"A GM has room for {limits.SAVED_ROLLS} saved rolls. Remove one, or reuse its name.")
    addition = Change(None, GmRoll(user_id=user_id, name=name, notation=str(request)))
    return Action(Kind.SAVE, Visibility.PRIVATE, changes=[addition, *removals], note=name)


def remove(scene: Scene, name: str) -> Action:
    """Return the action that removes one of the actor's saved rolls."""
    removals = _removals(scene, name)
    if not removals:
        raise Refusal("You no longer have that roll.")
    return Action(Kind.SAVE, Visibility.PRIVATE, changes=removals, note=name)


def _removals(scene: Scene, name: str) -> list[Change[GmRoll]]:
    """Return the changes that remove the actor's saved rolls of this name."""
    namesakes = [roll for roll in _saved_by(scene.state, scene.actor.user_id) if key(roll.name) == key(name)]
    return [Change(roll, roll.but(removed=True)) for roll in namesakes]


def has_room_for(state: TableState, roll: GmRoll) -> bool:
    """Return whether a roll's name is free among its GM's others, and they are within the cap."""
    others = [other for other in _saved_by(state, roll.user_id) if other.id != roll.id]
    return len(others) < limits.SAVED_ROLLS and all(key(other.name) != key(roll.name) for other in others)


def require_room(state: TableState, action: Action) -> None:
    """Refuse an undo or a redo that has brought back a roll for which there is no room."""
    for change in action.changes:
        roll = change.after
        if isinstance(roll, GmRoll) and roll.is_live and not has_room_for(state, roll):
            raise Refusal(f"Another saved roll has taken the place of {roll.name}. Remove one first.")
