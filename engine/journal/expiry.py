"""What ends by itself when a character acts: help, being away, and the chance to spend XP on the last check."""

from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Visibility


def concerned(action: Action) -> set[int]:
    """A hidden roll ends nothing, or its target would know of it."""
    if not action.is_seen or action.kind in (Kind.AWAY, Kind.UNDO):
        return set()
    rollers = {who.id for each in action.rolls if (who := each.character) and (each.xp_cost or who.parts.may_lapse)}
    return rollers | {each.after.id for each in action.changes if each.after.parts.away}


def after(character: Character, action: Action, user_id: int, is_gm: bool) -> Character:
    parts = character.parts
    rolls = [each for each in action.rolls if each.character and each.character.id == character.id]
    is_check = action.kind is Kind.CHECK and bool(rolls) and rolls[0] is action.rolls[0]
    if is_check and (planned := rolls[0].character) and planned.parts.help:
        if planned.parts.help != parts.help:
            raise Refusal(f"The help for {character.public_name} changed just then. Nothing was rolled, so try again.")
        parts = parts.but(help={})
    if rolls:
        can_spend = is_check and action.visibility is Visibility.PUBLIC and rolls[0].xp_cost
        parts = parts.but(amendable=action.id if can_spend else None)
    if character.owner_id == user_id and (rolls or not is_gm):
        parts = parts.but(away=False)
    return character.but(parts=parts)
