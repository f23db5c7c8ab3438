"""Showing a channel secret rolls and notes."""

from collections.abc import Sequence

from engine.characters.character import Character
from engine.checks import offers
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action, ChangeMode, Happened, Kind, Rolled, Visibility
from engine.journal.events import Revealed
from engine.journal.lines import Line
from engine.journal.state import Scene


def first_shown_rolls(scene: Scene, secrets: Sequence[Line]) -> list[Rolled]:
    """Return the rolls in these secret journal lines that have not been revealed in any channel before."""
    unseen = (line for line in secrets if not line.revealed_anywhere)
    rolls = []
    for line in unseen:
        character, roll = scene.state.characters.get(line.character_id or 0), line.roll
        if roll and character and character.has_sheet_loaded:
            roll = roll.but(what=character.current_skill_name(roll.what, int(line.at.timestamp())))
        rolls += [Rolled(character, roll)] if roll else []
    return rolls


def is_one_of_several(secret: Line, unrevealed: Sequence[Line]) -> bool:
    """Return whether another character's secret is of the same game action, performed at the same moment."""
    action = secret.roll.action if secret.roll else ""
    others = (line for line in unrevealed if line.action_id != secret.action_id and line.at == secret.at)
    return any(line.roll and line.roll.action == action and line.character_id != secret.character_id for line in others)


def lines_of_unmet_npcs(scene: Scene, secrets: Sequence[Line]) -> list[Line]:
    """Return the first of these lines for each NPC whom revealing them would introduce."""
    first_lines = {line.character_id or 0: line for line in reversed(secrets) if line.is_npc}
    npcs = filter(None, map(scene.state.characters.get, first_lines))
    return [first_lines[npc.id] for npc in npcs if npc.seen_from(*scene.actor.here).may_be_introduced]


def require_same_name(npc: Character, name_when_rolled: str) -> None:
    """Refuse a reveal that would introduce an NPC by another name than the one on the secret's card."""
    if name_when_rolled != npc.name:
        raise Refusal(
            f"{name_when_rolled} is now {npc.name}, and revealing this would tell players the new name.",
            Remedy.PICK_TO_REVEAL,
        )


def reveal(scene: Scene, secrets: Sequence[Line]) -> Action:
    """Reveal these lines' actions in this channel. Criticals among them make their offers the first time."""
    events = []
    unmet = []
    for action_id, character_id in dict.fromkeys(
        (line.action_id, line.character_id) for line in secrets if not line.delta
    ):
        character = scene.state.characters.get(character_id or 0)
        character = character and character.seen_from(*scene.actor.here)
        events.append(Happened(Revealed(), character, about_action=action_id))
        if character and character.may_be_introduced:
            unmet.append(character.id)
    return Action(
        Kind.REVEAL,
        Visibility.PUBLIC,
        changes=offers.earned_by(scene, first_shown_rolls(scene, secrets), ChangeMode.AUTOMATIC),
        events=events,
        ask_id=secrets[0].ask_id,
        introduces=unmet,
    )
