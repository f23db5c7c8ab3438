"""What a channel may see of a player's character."""

from collections.abc import Sequence

from engine.characters import about, effects, fields
from engine.characters.character import Character, Origin, Status
from engine.errors import Refusal
from engine.rules.screens import Section
from engine.text.wording import count, signed
from engine.views.models import ConditionView, IntroductionView, PublicSheetView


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
        origin = f"Moved or handed over. Its maker had rolled {count(character.set_number, 'set')} of attributes"
    retired = "" if character.status is Status.IN_PLAY else f" · {character.status.capitalize()}"
    return f"Played by {character.owner_name} · {character.game.name} · {origin}{retired}"


def condition_view(character: Character) -> ConditionView:
    """Return a character's health, counters, effects, help and absence, for whoever may read its sheet."""
    parts = character.parts
    health: Sequence[Section] = ()
    status = ""
    if parts.is_stand_in:
        status = character.health(in_public=False)
    else:
        health = character.game.display.sections(character.sheet)[:1]
        if character.is_down:
            status = "Dead" if character.status is Status.DEAD else "Down"
    notes = [f"Effect: {effect}" for effect in effects.in_words(character, False)]
    if parts.help:
        notes.append(f"Helped: {signed(sum(parts.help.values()))} on their next check")
    if parts.away:
        notes.append("Away, until they next act")
    counters = [f"{name} {counter}" for name, counter in character.own_counters.items()]
    return ConditionView(health, status, counters, notes)


def story_of(character: Character, texts: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """Return the game's fields and these texts, such as the description, by heading. Empty ones are left out."""
    written = [(name.capitalize(), getattr(character.parts, name)) for name in texts]
    return [*fields.written(character), *((heading, lines) for heading, lines in written if lines)]


def _require_player_character(character: Character) -> None:
    if character.is_npc:
        raise Refusal("An NPC's sheet stays secret. Leave out public to read it yourself.")


def public_sheet_view(character: Character, sets: int) -> PublicSheetView:
    """Return a player's sheet with no bag or notes. Refuses an NPC's."""
    _require_player_character(character)
    return PublicSheetView(
        id=character.id,
        name=character.name,
        provenance=provenance(character, sets),
        condition=condition_view(character),
        sections=character.game.display.sections(character.sheet)[1:],
        story=story_of(character, ("description", "languages")),
        portrait=about.picture(character) if character.parts.portrait else None,
    )


def introduction_view(character: Character, sets: int = 0, is_from_elsewhere: bool = False) -> IntroductionView:
    """Return what the channel is told of a player's character who joins the table. Refuses an NPC."""
    _require_player_character(character)
    sections = character.game.display.introduction(character.sheet)
    remarks = character.remarks if is_from_elsewhere else []
    return IntroductionView(character.name, provenance(character, sets), sections, remarks)
