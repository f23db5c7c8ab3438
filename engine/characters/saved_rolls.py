"""Rolls that a character keeps by name."""

import itertools
from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character
from engine.dice.reading import MOST_CHARACTERS, Request, looks_like_dice, read, starts_with_dice
from engine.dice.saved import UnclearSavedRoll
from engine.errors import Refusal, Unclear
from engine.text.names import Named, exact, key, matches
from engine.text.wording import quoted


def listed(character: Character | None) -> list[Named]:
    """Return the character's saved rolls, and then their game's that they have not replaced."""
    if character is None:
        return []
    own_keys = set(map(key, character.parts.rolls))
    games_rolls = {name: notation for name, notation in character.game.rolls.items() if key(name) not in own_keys}
    return [Named(name, notation) for name, notation in (character.parts.rolls | games_rolls).items()]


def save_roll(character: Character, name: str, request: Request, overwrite: bool = False) -> Character:
    """Save a roll under a name. If another roll has that name, ask first, unless told to overwrite it."""
    if starts_with_dice(name):
        raise Refusal(f"{name} would be read as dice. Give the roll another name.")
    if len(str(request)) > limits.SAVED_ROLL_LENGTH:
        raise Refusal("That is too long to save. Save it with fewer repeats, or a shorter label.")
    if not overwrite and (existing := exact(name, listed(character))) and existing.about != str(request):
        raise _name_in_use(character, existing)
    rolls = {other: notation for other, notation in character.parts.rolls.items() if key(other) != key(name)}
    if len(rolls) >= limits.SAVED_ROLLS:
        raise Refusal(f"A character has room for {limits.SAVED_ROLLS} saved rolls. Remove one, or reuse its name.")
    return character.with_parts(rolls={**rolls, name: str(request)})


def _name_in_use(character: Character, existing: Named) -> Unclear:
    """Return the question whether to replace a saved roll, or to save the new one under a numbered name."""
    saved = listed(character)
    stem = existing.name[: limits.SKILL_NAME_LENGTH - 4].rstrip()
    free_name = next(name for number in itertools.count(2) if not exact(name := f"{stem} {number}", saved))
    question = Unclear(
        f"{character.name} already has {existing.name} saved, as {existing.about}.",
        {"Replace it": existing.name, f"Save as {free_name}": free_name},
        option="save",
    )
    question.others = {"overwrite": True}
    return question


def remove_roll(character: Character, name: str) -> Character:
    """Remove the saved roll with this name."""
    return character.with_parts(
        rolls={other: notation for other, notation in character.parts.rolls.items() if other != name}
    )


def request_for(typed: str, character: Character | None) -> Request:
    """Parse dice, in which the name of one of the character's saved rolls may stand for its dice."""
    numbers = character.numbers if character else None
    saved = listed(character)
    if not saved or looks_like_dice(typed):
        return read(typed, numbers, saved)
    found = matches(typed, saved)
    # The start of a name is enough, if that is all that was typed.
    if found and not leading_name_length(typed, saved):
        if len(found) > 1:
            choices = {roll.name: roll.name for roll in found[:5]}
            raise UnclearSavedRoll(f"Which saved roll is {quoted(typed)}?", choices)
        typed = found[0].name
    return read(typed, numbers, saved)


def leading_name_length(typed: str, options: Sequence[Named]) -> int:
    """Return the length of the longest whole name among the options that the text starts with, or 0."""
    text = typed[:MOST_CHARACTERS]
    starts = {key(text[:end]) for end in range(1, len(text) + 1) if not text[end : end + 1].isalnum()}
    return max((len(name) for option in options for name in option.keys if name in starts), default=0)
