"""Rolls that a character keeps by name."""

import itertools
import re

from engine import limits
from engine.characters.character import Character
from engine.dice.reading import MOST_CHARACTERS, Request, looks_like_dice, read, read_stored
from engine.dice.tree import Bracketed, is_comparison
from engine.errors import Refusal, Unclear
from engine.text.names import Named, exact, key, matches, search
from engine.text.wording import quoted


def listed(character: Character | None) -> list[Named]:
    """Their own, and then those of their game that they have not replaced."""
    own, given = (character.parts.rolls, character.game.rolls) if character else ({}, {})
    names = set(map(key, own))
    return [Named(*each) for each in (*own.items(), *(each for each in given.items() if key(each[0]) not in names))]


def saving(character: Character, name: str, request: Request, overwrite: bool = False) -> Character:
    """Save a roll under a name. If another roll has that name, ask first, unless told to overwrite it."""
    if looks_like_dice(name):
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


def without(character: Character, name: str) -> Character:
    return character.with_parts(rolls={other: each for other, each in character.parts.rolls.items() if other != name})


def request_for(typed: str, character: Character | None) -> Request:
    """Dice; or the name of a saved roll, with anything more after it, as in `Longsword +2 adv`."""
    numbers, saved = character.numbers if character else None, listed(character)
    if looks_like_dice(typed) or not saved or len(typed) > MOST_CHARACTERS:
        return read(typed, numbers)
    for end in reversed([found.end() for found in re.finditer(r"[^\s-](?!\w)", typed)]):
        if roll := exact(typed[:end], saved):
            return _with_more(roll, typed[end:].strip(), numbers)
    if len(found := matches(typed, saved)) == 1:
        return _with_more(found[0], "", numbers)
    try:
        return read(typed, numbers)
    except Refusal:
        if close := (found or search(typed, saved))[:5]:
            raise Unclear(f"Which saved roll is {quoted(typed)}?", {each.name: each.name for each in close}) from None
        raise


def _with_more(roll: Named, more: str, numbers: dict[str, int] | None) -> Request:
    request = read_stored(roll.about, numbers)
    name = f"{roll.name}, {request.label}" if request.label else roll.name
    if more:
        (first, *others), does_sums = request.expressions, more[0] in "+-−*×/<>=≤≥"
        if others or (does_sums and is_comparison(first)):
            raise Refusal(
                f"I can't tell where {quoted(more)} goes in {roll.name}, which is {roll.about}. Type it in full."
            )
        request = read_stored(f"{Bracketed(first) if more[0] in '*×/x' else first} {more}", numbers)
        name = f"{name}, {request.label}" if request.label else name
    return Request(request.expressions, name)
