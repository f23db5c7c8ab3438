"""Reading a check as people type it: a skill, a difficulty and a modifier, in any order and in any option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine import limits
from engine.dice.reading import looks_like_dice
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal, Remedy, Unclear, reading
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import closeness, key, matches, pick, without_details
from engine.text.parsing import one_line, within
from engine.text.wording import quoted

_MOST_DIFFICULTY_WORDS = 3
_SIGNED = re.compile(r"(?:\bmod(?:ifier)?:? ?)?([+＋]|[-−–－]) ?(\d{1,9})(?![\w.,]\d|\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Parts:
    skill: str
    difficulty: str | None
    modifier: int


def split(game: Game[Any], typed: str, traits: Sequence[Trait]) -> Parts:
    """Clients may send all that was typed in the first option."""
    text = re.sub(r"(?i)\bdifficulty:", " ", _short(typed))
    text, modifier = _without_modifiers(game, text, traits)
    if matches(text, traits):
        return Parts(text, None, modifier)
    words = text.split()
    cuts = [(" ".join(words[:cut]).rstrip(","), " ".join(words[cut:])) for cut in range(1, len(words))]
    readings = [(text, None), *reversed(cuts[-_MOST_DIFFICULTY_WORDS:])]
    if cuts and _is_difficulty_word(game, first := cuts[0][0]):
        # Or the "very" of "very easy" would pass for a piece of Recovery.
        readings = [each for each in readings if each[0] != first or matches(first, traits)]
        readings += [(skill, difficulty) for difficulty, skill in cuts[:_MOST_DIFFICULTY_WORDS]]
    # The cut that leaves the likeliest skill, even a mistyped one, so that a difficulty is never dropped unread.
    return Parts(*max(readings, key=lambda each: max(closeness(each[0], trait) for trait in traits)), modifier)


def _short(typed: str) -> str:
    text = one_line(without_details(typed))
    if len(text) > limits.NOTE_LENGTH:
        raise Refusal(f"A check can have at most {limits.NOTE_LENGTH} characters, and that has {len(text):,}.")
    return text


def _without_modifiers(game: Game[Any], text: str, traits: Sequence[Trait]) -> tuple[str, int]:
    total = 0
    for found in reversed(list(_SIGNED.finditer(text))):
        before, after, is_plus = text[: found.start()], text[found.end() :], found[1] in "+＋"
        if any(trait.name.casefold().startswith(text[: found.end()].casefold()) for trait in traits):
            continue
        if not is_plus and found.start(1) == found.start():
            last_word = "".join(re.findall(r"([^\W\d_]+)[ (,:]*$", before))
            if len(last_word) > 2 and any(each.takes_number for each in matches(last_word, game.checks.difficulties())):
                continue
            if before[-1:].isalpha() and matches(text[: found.end()], traits):
                continue
            is_dash = before[-1:].isalpha() or found[0][1] == " "
            if is_dash and any(found[2] in level.keys for level in game.checks.difficulties()):
                choices = {f"Difficulty {found[2]}": "", f"Modifier −{found[2]}": "-"}
                raise Unclear(
                    f"Is {quoted(found[0])} a difficulty or a modifier?",
                    {label: f"{before} {sign}{found[2]}{after} {total:+}" for label, sign in choices.items()},
                )
        total += int(found[2]) * (1 if is_plus else -1)
        text = f"{before} {after}"
    return one_line(re.sub(r"\( +\)", "", text)).strip(", "), total


def _is_difficulty_word(game: Game[Any], word: str) -> bool:
    return any(key(word) in (*row.keys, *map(key, row.name.split())) for row in game.checks.difficulties())


def find_trait(typed: str, traits: Sequence[Trait]) -> Trait:
    return pick(typed, traits, "skill").as_typed(typed)


def read_parts(
    game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None, modifier: int
) -> tuple[Trait, list[str], int]:
    """The trait, each difficulty that was typed, and the sum of the modifiers."""
    if looks_like_dice(skill):
        raise Refusal("That is dice, not a skill.", Remedy.ROLL_DICE)
    with reading("skill"):
        parts = split(game, skill, traits)
    with reading("difficulty"):
        given, more = _without_modifiers(game, _short(difficulty or ""), ())
    total = within(modifier + parts.modifier + more, "A modifier", -limits.MODIFIER, limits.MODIFIER)
    try:
        with reading("skill", difficulty=given or None, modifier=total):
            trait = find_trait(parts.skill, traits)
    except Unclear as unclear:
        unclear.choices = {label: f"{name} {parts.difficulty or ''}" for label, name in unclear.choices.items()}
        raise
    return trait, [each for each in (parts.difficulty, given) if each], total


def read_check(
    game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None = None, modifier: int = 0
) -> Plan:
    trait, typed, modifier = read_parts(game, traits, skill, difficulty, modifier)
    with reading("difficulty", skill=trait.title, modifier=modifier):
        given = list(dict.fromkeys(game.checks.difficulty(each or None, trait) for each in typed or [""]))
        if len(given) > 1:
            raise Unclear("That names two difficulties. Which do you mean?", {str(each): str(each) for each in given})
    return Plan(trait, given[0], typed_modifier(modifier))
