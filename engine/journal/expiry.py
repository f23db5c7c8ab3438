"""What ends by itself when a character acts: help, being away, and the chance to spend XP on the last check."""

from typing import Any

from engine.characters.character import Character
from engine.errors import StaleRoll
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Kind, Rolled, Visibility
from engine.journal.state import Scene


def used_up_by_rolls(scene: Scene, action: Action) -> list[Change[Any]]:
    """Use up help, and open or close the chance to spend XP. A hidden roll does neither, or its target would know."""
    if not action.is_seen or action.kind is Kind.FOLLOW_UP:
        return []
    first_rolls = {rolled.character.id: rolled for rolled in reversed(action.rolls) if rolled.character}
    changes = []
    for character_id, rolled in first_rolls.items():
        character = scene.state.characters.get(character_id)
        if character and (after := _after_roll(character, rolled, action)) is not character:
            changes.append(Change(character, after, ChangeMode.PERMANENT))
    return changes


def _after_roll(character: Character, rolled: Rolled, action: Action) -> Character:
    """Return the character with help used up by their own check, and the chance to spend XP opened or closed."""
    is_own_check = action.kind is Kind.CHECK and rolled is action.rolls[0]
    if is_own_check and rolled.character and rolled.character.parts.help:
        if rolled.character.parts.help != character.parts.help:
            raise StaleRoll(action.faces)
        character = character.with_parts(help={})
    can_spend_xp = is_own_check and action.visibility is Visibility.PUBLIC and rolled.offers_xp
    amendable = action.id if can_spend_xp else None
    return character if amendable == character.parts.amendable else character.with_parts(amendable=amendable)


def back_from_away(scene: Scene, action: Action) -> list[Change[Any]]:
    """Bring back a character who was away, once their own player acts with them in the open."""
    if not action.is_seen or action.kind in (Kind.AWAY, *REVERSALS):
        return []
    ids = [rolled.character.id for rolled in action.rolls if rolled.character]
    if not scene.actor.is_gm:
        ids += [change.after.id for change in action.character_changes]
    characters = filter(None, map(scene.state.characters.get, dict.fromkeys(ids)))
    return [
        Change(character, character.with_parts(away=False), ChangeMode.AUTOMATIC)
        for character in characters
        if character.parts.away and character.owner_id == scene.actor.user_id
    ]
