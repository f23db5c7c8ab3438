"""Whispers: a note or a secret that some players alone may read, or a player's note to the GMs."""

from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Action, Happened, Kind, Visibility
from engine.journal.events import Revealed, Whispered
from engine.journal.lines import Line
from engine.journal.state import Scene


def note_to_gms(text: str) -> Action:
    """Return the action that gives a player's note to the table's GMs."""
    return Action(Kind.WHISPER, Visibility.PRIVATE, note=text, events=[Happened(Whispered())])


def note_to_players(text: str, recipients: Sequence[Character]) -> Action:
    """Return the action that gives a note to these characters' present players."""
    return Action(Kind.WHISPER, Visibility.PRIVATE, note=text, events=_addressed_to(recipients))


def secret_to_players(scene: Scene, secrets: Sequence[Line], recipients: Sequence[Character], are_here: bool) -> Action:
    """Return the action that lets these characters' present players read secret rolls or a secret note.

    It introduces nobody: an NPC is named as this channel already knows it. Unless the readers `are_here` to read this
    channel, even that name may be a secret from them, so it has none.
    """
    events = _addressed_to(recipients)
    for action_id, character_id in dict.fromkeys((line.action_id, line.character_id) for line in secrets):
        roller = scene.state.characters.get(character_id or 0)
        if roller:
            roller = roller.seen_from(*scene.actor.here) if are_here else roller.but(known_as=None)
        events.append(Happened(Revealed(), roller, about_action=action_id))
    return Action(Kind.WHISPER, Visibility.PRIVATE, events=events)


def _addressed_to(recipients: Sequence[Character]) -> list[Happened]:
    """Return a whisper's event for each recipient, and refuse an NPC or too many recipients."""
    if len(recipients) > limits.PARTY:
        raise Refusal(f"A whisper can go to at most {limits.PARTY} characters.")
    for recipient in recipients:
        if recipient.is_npc:
            raise Refusal(f"{recipient.name} is an NPC, and has no player to read it.")
    return [Happened(Whispered(), recipient) for recipient in recipients]
