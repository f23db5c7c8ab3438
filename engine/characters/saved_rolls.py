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


def listed(character: Character | None, gm_rolls: Sequence[Named] = ()) -> list[Named]:
    """Return the character's saved rolls, then a GM's own, and then the game's. Of two namesakes, the first is kept."""
    if character is None:
        return list(gm_rolls)
    rolls = [Named(name, notation) for name, notation in character.parts.rolls.items()]
    others = (*gm_rolls, *(Named(name, notation) for name, notation in character.game.rolls.items()))
    by_key: dict[str, Named] = {}
    for roll in (*rolls, *others):
        by_key.setdefault(key(roll.name), roll)
    return list(by_key.values())


def save_roll(character: Character, name: str, request: Request, overwrite: bool = False) -> Character:
    """Save a roll under a name. If another roll has that name, ask first, unless told to overwrite it."""
    require_savable(name, request, listed(character), character.name, overwrite)
    rolls = {other: notation for other, notation in character.parts.rolls.items() if key(other) != key(name)}
    if len(rolls) >= limits.SAVED_ROLLS:
        raise Refusal(f"A character has room for {limits.SAVED_ROLLS} saved rolls. Remove one, or reuse its name.")
    return character.with_parts(rolls={**rolls, name: str(request)})


def require_savable(name: str, request: Request, saved: Sequence[Named], holder: str, overwrite: bool) -> None:
    """Refuse a name or a roll that can't be saved. If the name is in use, ask whether to replace or to number it."""
    if starts_with_dice(name):
        raise Refusal(f"{name} would be read as dice. Give the roll another name.")
    if len(str(request)) > limits.SAVED_ROLL_LENGTH:
        raise Refusal("That is too long to save. Save it with fewer repeats, or a shorter label.")
    existing = exact(name, saved)
    if overwrite or existing is None or existing.about == str(request):
        return
    stem = existing.name[: limits.SKILL_NAME_LENGTH - 4].rstrip()
    free_name = next(name for number in itertools.count(2) if not exact(name := f"{stem} {number}", saved))
    question = Unclear(
        f"{holder} already has {existing.name} saved, as {existing.about}.",
        {"Replace it": existing.name, f"Save as {free_name}": free_name},
        option="save",
    )
    question.others = {"overwrite": True}
    raise question


def remove_roll(character: Character, name: str) -> Character:
    """Remove the saved roll with this name."""
    return character.with_parts(
        rolls={other: notation for other, notation in character.parts.rolls.items() if other != name}
    )


def request_for(typed: str, character: Character | None, gm_rolls: Sequence[Named] = ()) -> Request:
    """Parse dice, in which the name of a character's or a GM's saved roll may stand for its dice."""
    numbers = character.numbers if character else None
    saved = listed(character, gm_rolls)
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
