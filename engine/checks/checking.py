"""From what was typed to a check, in any game."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.characters.character import Character
from engine.dice import looks_like_dice
from engine.dice.rolls import Dice, Veil
from engine.errors import Refusal, Unclear, reading
from engine.journal.actions import Rolled
from engine.rules.game import Game
from engine.rules.sheets import Trait
from engine.text.names import closeness, exact, key, matches, pick, without_details
from engine.text.wording import quoted

_MOST_DIFFICULTY_WORDS = 3


@dataclass(frozen=True)
class Wanted:
    trait: Trait
    difficulty: str


def split(game: Game[Any], typed: str, traits: Sequence[Trait]) -> tuple[str, str | None]:
    """A skill, and the difficulty beside it if there is one. Clients may send both in the first option."""
    text = re.sub(r"(?i)\bdifficulty:", " ", without_details(typed))
    if matches(text, traits):
        return text, None
    words = text.split()
    cuts = [(" ".join(words[:cut]).rstrip(","), " ".join(words[cut:])) for cut in range(1, len(words))]
    readings = [(text, None), *reversed(cuts[-_MOST_DIFFICULTY_WORDS:])]
    if cuts and _is_difficulty_word(game, first := cuts[0][0]):
        # Or the "very" of "very easy" would pass for a piece of Recovery.
        readings = [each for each in readings if each[0] != first or matches(first, traits)]
        readings += [(skill, difficulty) for difficulty, skill in cuts[:_MOST_DIFFICULTY_WORDS]]
    # The cut that leaves the likeliest skill, even a mistyped one, so that a difficulty is never dropped unread.
    return max(readings, key=lambda each: max(closeness(each[0], trait) for trait in traits))


def _is_difficulty_word(game: Game[Any], word: str) -> bool:
    return any(key(word) in (*row.keys, *map(key, row.name.split())) for row in game.checks.difficulties())


def find_trait(typed: str, traits: Sequence[Trait]) -> Trait:
    return pick(typed, traits, "skill", "Pick one from the list as you type, or see /sheet.")


def read_check(game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None) -> Wanted:
    if looks_like_dice(skill):
        raise Refusal("That is dice, not a skill. /dice rolls it.")
    name, beside = split(game, skill, traits)
    if beside and beside.startswith("+"):
        raise Refusal(f"To add {quoted(beside)}, put it in the modifier option.")
    with reading("skill", difficulty=difficulty or beside):
        trait = find_trait(name, traits)
    with reading("difficulty", skill=trait.name):
        given = list(dict.fromkeys(game.checks.difficulty(typed, trait) for typed in (beside, difficulty) if typed))
        if len(given) > 1:
            raise Unclear("That names two difficulties. Which do you mean?", {each: each for each in given})
    return Wanted(trait, given[0] if given else game.checks.difficulty(None, trait))


def traits_of(character: Character) -> Sequence[Trait]:
    return character.game.checks.traits(character.sheet)


def check(character: Character, skill: str, difficulty: str | None, modifier: int, dice: Dice) -> Rolled:
    return roll(character, read_check(character.game, traits_of(character), skill, difficulty), modifier, dice)


def roll(character: Character, wanted: Wanted, modifier: int, dice: Dice) -> Rolled:
    rolled = character.game.checks.check(character.sheet, wanted.trait, wanted.difficulty, modifier, dice)
    return Rolled.by(character, rolled)


def oppose(
    character: Character, trait: Trait, modifier: int, rival: Character, rival_trait: Trait, dice: Dice
) -> tuple[Rolled, Rolled]:
    if character.id == rival.id:
        raise Refusal("A character can't be checked against itself. Pick someone else.")
    # The rival's own version of the skill, if they have one by that name.
    rival_trait = exact(rival_trait.name, traits_of(rival)) or rival_trait
    ours, theirs = character.game.checks.oppose(character.sheet, trait, modifier, rival.sheet, rival_trait, dice)
    if character.owner_id != rival.owner_id:
        ours, theirs = ours.but(veil=Veil.CHANCE), theirs.but(veil=Veil.NUMBERS)
    return Rolled.by(character, ours), Rolled.by(rival, theirs)
