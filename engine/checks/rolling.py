"""Rolling a planned check, alone or against rivals."""

from collections.abc import Sequence
from typing import Any

from engine.characters.character import Character, require_able, require_same_game
from engine.checks.reading import find_traits, read_parts
from engine.dice.replay import starting_with
from engine.dice.rolls import Dice, Difficulty, Redaction, typed_modifier
from engine.errors import Refusal, reading
from engine.journal.actions import Rolled
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import Trait, exact_trait


def roll(character: Character, plan: Plan, dice: Dice) -> Rolled:
    """Roll a planned check for a character, with their effects and any help added."""
    require_able(character, True, "make a check")
    return Rolled.by(character, character.game.checks.roll(character.sheet, character.planning(plan), dice))


def read_opposed(character: Character, skill: str, difficulty: str | None, modifier: int) -> Plan:
    """Parse a character's side of an opposed check into a plan, and refuse any difficulty."""
    game = character.game
    trait, difficulties, modifier, switches = read_parts(game, character.traits, skill, difficulty, modifier)
    if difficulties:
        raise Refusal("An opposed check has a rival in place of a difficulty. Leave that out; a modifier can tilt it.")
    return Plan(trait, game.checks.difficulty(None, trait), typed_modifier(modifier)).switching(switches)


def rival_trait(game: Game[Any], plan: Plan, typed: str | None, known: Sequence[Trait]) -> Trait:
    """Return the trait that opposes a check.

    `known` leaves out a sheet that the actor may not read, whose own skills it would give away.
    """
    with reading("against_skill"):
        return find_traits(game, typed, known) if typed else plan.trait


def rival_plan(rival: Character, trait: Trait) -> Plan:
    """Return the opponent's side of a check, with their own version of the trait if they have one."""
    trait = (exact_trait(trait.name, rival.traits, rival.game.pairs_traits) or trait).as_typed(trait.title)
    return Plan(trait, rival.game.checks.difficulty(None, trait))


def oppose(character: Character, plan: Plan, rival: Character, trait: Trait, dice: Dice) -> tuple[Rolled, Rolled]:
    """Roll an opposed check, and return the character's roll and the rival's, each marked with what is secret."""
    require_same_game(character, rival, "be checked against each other")
    if character.id == rival.id:
        raise Refusal("A character can't be checked against itself. Pick someone else.")
    require_able(rival.but(name=rival.public_name), True, "be checked against")
    theirs_planned = rival.unhelped.planning(rival_plan(rival, trait))
    both = character.game.checks.oppose(character.sheet, character.planning(plan), rival.sheet, theirs_planned, dice)
    own_roll, rival_roll = (roll.but(opposed=True, difficulty=None) for roll in both)
    if plan.difficulty.switches:
        own_roll = own_roll.but(difficulty=Difficulty(name="", switches=plan.difficulty.switches))
    rival_roll = rival_roll.but(is_rivals=True)
    if rival.is_npc and rival_roll.total_is_copied:
        own_roll = own_roll.but(rival_is_secret=True)
    if character.is_npc and own_roll.total_is_copied:
        rival_roll = rival_roll.but(rival_is_secret=True)
    if character.owner_id != rival.owner_id:
        own_roll, rival_roll = own_roll.but(veil=Redaction.CHANCE), rival_roll.but(veil=Redaction.NUMBERS)
    return Rolled.by(character, own_roll), Rolled.by(rival, rival_roll)


def oppose_each(
    character: Character, plan: Plan, rivals: Sequence[tuple[Character, Trait]], dice: Dice
) -> list[Rolled]:
    """Roll once against each opponent's roll, as in an ambush.

    The character's roll comes first in the result, as it fared against the best of them.
    """
    pairs = [oppose(character, plan, *rivals[0], dice)]
    for rival, trait in rivals[1:]:
        same = [face for throw in pairs[0][0].roll.throws for face in throw.faces]
        pairs.append(oppose(character, plan, rival, trait, starting_with(same, dice)))
    worst = max((own for own, _ in pairs), key=lambda own_side: (not own_side.roll.success, own_side.roll.rival or 0))
    first = worst if len(pairs) == 1 else Rolled(character, worst.roll.but(chance=None))
    return [first, *(rival_side for _, rival_side in pairs)]
