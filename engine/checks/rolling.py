"""A check is planned, thrown, and then judged."""

from collections.abc import Sequence

from engine.characters.character import Character, require_able, require_same_game
from engine.checks.reading import find_trait, read_check, read_parts
from engine.dice.rolls import Dice, Veil, typed_modifier
from engine.errors import Refusal, reading
from engine.journal.actions import Rolled
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import exact


def check(character: Character, skill: str, difficulty: str | None, modifier: int, dice: Dice) -> Rolled:
    return roll(character, read_check(character.game, character.traits, skill, difficulty, modifier), dice)


def roll(character: Character, plan: Plan, dice: Dice) -> Rolled:
    require_able(character, True, "make a check")
    checks = character.game.checks
    return Rolled.by(character, checks.judge(checks.throw(character.sheet, character.planning(plan), dice)))


def read_opposed(character: Character, skill: str, difficulty: str | None, modifier: int) -> Plan:
    game = character.game
    trait, difficulties, modifier = read_parts(game, character.traits, skill, difficulty, modifier)
    if difficulties:
        raise Refusal("An opposed check has a rival in place of a difficulty. Leave that out; a modifier can tilt it.")
    return Plan(trait, game.checks.difficulty(None, trait), typed_modifier(modifier))


def rival_trait(plan: Plan, typed: str | None, known: Sequence[Trait]) -> Trait:
    """`known` leaves out a sheet that the actor may not read, whose own skills it would give away."""
    with reading("against_skill"):
        return find_trait(typed, known) if typed else plan.trait


def oppose(character: Character, plan: Plan, rival: Character, trait: Trait, dice: Dice) -> tuple[Rolled, Rolled]:
    require_same_game(character, rival, "be checked against each other")
    if character.id == rival.id:
        raise Refusal("A character can't be checked against itself. Pick someone else.")
    checks = character.game.checks
    trait = exact(trait.name, rival.traits) or trait  # the rival's own version, if they have one by that name
    require_able(rival, True, "be checked against")
    theirs_planned = rival.planning(Plan(trait, checks.difficulty(None, trait)))
    both = checks.oppose(character.sheet, character.planning(plan), rival.sheet, theirs_planned, dice)
    ours, theirs = (each.but(opposed=True, difficulty=None) for each in both)
    if character.owner_id != rival.owner_id:
        ours, theirs = ours.but(veil=Veil.CHANCE), theirs.but(veil=Veil.NUMBERS)
    return Rolled.by(character, ours), Rolled.by(rival, theirs)
