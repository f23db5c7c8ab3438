"""Deciding what someone wants the odds of: a roll of dice, or a check at one or more difficulties."""

from dataclasses import replace

from engine.characters import saved_rolls
from engine.characters.character import Character
from engine.checks.reading import read_check, read_parts
from engine.dice.notation import contains_dice, looks_like_dice
from engine.dice.reading import Request
from engine.dice.rolls import typed_modifier
from engine.dice.saved import UnclearSavedRoll
from engine.errors import Refusal, Unclear
from engine.rules.plans import Plan
from engine.text.wording import quoted


def read_roll_or_check(typed: str, character: Character | None) -> Request | list[Plan]:
    """Parse the text as a roll of dice, or as a check with a plan for each difficulty to show."""
    if character is None or looks_like_dice(typed):
        return saved_rolls.request_for(typed, character)
    saved_length = saved_rolls.leading_name_length(typed, saved_rolls.listed(character))
    trait_length = saved_rolls.leading_name_length(typed, character.traits)
    is_negated = typed.startswith(("-", "−"))
    if saved_length > trait_length or (saved_length and is_negated):
        return saved_rolls.request_for(typed, character)
    try:
        return _read_plans(typed, character)
    except Refusal as refusal:
        check_refusal = refusal
    try:
        return saved_rolls.request_for(typed, character)
    except Refusal as roll_refusal:
        if contains_dice(typed):
            raise
        if isinstance(roll_refusal, UnclearSavedRoll) and not trait_length:
            skills = check_refusal.choices if isinstance(check_refusal, Unclear) else {}
            raise Unclear(f"What does {quoted(typed)} mean?", {**roll_refusal.choices, **skills}) from None
    raise check_refusal


def _read_plans(typed: str, character: Character) -> list[Plan]:
    """Return the plan at the difficulty that is typed, or else one at each of the game's difficulties."""
    game = character.game
    try:
        trait, difficulties, modifier, switches = read_parts(game, character.traits, typed, None, 0)
        if difficulties:
            return [read_check(game, character.traits, typed)]
    except Unclear as unclear:
        raise _as_one_option(unclear) from None
    return [replace(plan, modifiers=typed_modifier(modifier)).switching(switches) for plan in game.plans(trait)]


def _as_one_option(unclear: Unclear) -> Unclear:
    """Return the question with each answer as a whole check, since odds are asked for in one option."""
    skill = unclear.others.get("skill") or ""
    modifier = f"{unclear.others['modifier']:+}" if unclear.others.get("modifier") else ""
    choices = {label: f"{skill} {answer} {modifier}".strip() for label, answer in unclear.choices.items()}
    return Unclear(str(unclear), choices)
