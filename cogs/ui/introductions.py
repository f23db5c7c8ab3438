"""Whose a character is, and where its numbers came from."""

from collections.abc import Sequence

from cogs.ui.cards import Card, Tone, section_lines
from engine.characters.character import Character, Origin, Status
from engine.text.wording import count
from storage.work import Work


def provenance(character: Character, sets: int) -> str:
    """Say whose a character is and how it was made. `sets` is how often its player has rolled attributes here."""
    if character.is_template:
        return f"Template · {character.game.name}"
    if character.is_npc:
        seen = f"known here as {character.known_as}" if character.known_as else "unknown to players here"
        return f"NPC, {seen} · {character.game.name}"
    if character.origin is not Origin.ROLLED:
        origin = f"{character.origin.capitalize()}, not rolled"
    elif not character.set_number:
        origin = "Made by the rules"
    elif sets >= character.set_number:
        origin = f"Player has rolled {count(sets, 'set')} of attributes at this table"
    else:
        origin = f"Came from elsewhere, after its player rolled {count(character.set_number, 'set')} of attributes"
    retired = "" if character.status is Status.IN_PLAY else f" · {character.status.capitalize()}"
    return f"Played by {character.owner_name} · {character.game.name} · {origin}{retired}"


async def provenance_of(work: Work, character: Character) -> str:
    sets = await work.history.sets_rolled(character.owner_id, character.game.id) if character.owner_id else 0
    if character.owner_id and sets < character.set_number:  # format 1 counted every game's together
        sets = await work.history.sets_rolled(character.owner_id)
    return provenance(character, sets)


def introduction(character: Character, sets: int = 0, more: Sequence[str] = ()) -> Card:
    """A new character's public card."""
    lines = section_lines(character.game.display.introduction(character.sheet))
    return Card(
        f"{character.name} joins the table", [*lines, *more], tone=Tone.GOOD, footer=provenance(character, sets)
    )
