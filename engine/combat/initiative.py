"""Who goes when: joining a fight, and a GM's changes to the order."""

from collections.abc import Sequence

from engine.characters.character import Character, require_in_play, require_same_game
from engine.characters.npc_groups import group_name_of
from engine.combat.order import Fighter, Order
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Rolled, Visibility


def _rolled(character: Character, dice: Dice, rolls: list[Rolled]) -> tuple[int, int]:
    if character.parts.is_stand_in:
        raise Refusal(f"{character.name} has no sheet to roll from. Give them an initiative.")
    roll, tiebreak = character.game.need_fights().initiative(
        character.sheet, dice, lambda _, traits: character.modifiers(traits)
    )
    rolls.append(Rolled.by(character, roll, is_telling=True))
    return roll.total or 0, tiebreak


def enlist(
    order: Order, present: Sequence[Character], joining: Sequence[Character], dice: Dice, given: int | None = None
) -> tuple[Order, Action]:
    """Initiative is rolled once a fight, and once for a band. Someone who comes back keeps theirs."""
    rolls: list[Rolled] = []
    for character in joining:
        require_in_play(character)
        first = next((each for each in (*present, *joining) if not each.parts.is_stand_in), character)
        require_same_game(first, character, "be in one fight")
        band = (group_name_of(character.name) or "") if character.is_npc else ""
        band += f" {given}" if band and given is not None else ""
        fighter = Fighter(character_id=character.id, initiative=given or 0, tiebreak=0, band=band)
        if given is None and (earlier := order.earlier(character.id)):
            fighter = earlier
        elif given is None and not any(map(fighter.shares_place_with, order.fighters)):
            initiative, tiebreak = _rolled(character, dice, rolls)
            fighter = fighter.but(initiative=initiative, tiebreak=tiebreak)
        order = order.with_fighter(fighter)
    return order, Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls)


def reset(order: Order, chosen: Sequence[Character], given: int | None, dice: Dice) -> tuple[Order, Action]:
    """To the number that is given, or else rolled again. Part of a band becomes a band of its own."""
    rolls, by_id = list[Rolled](), {each.id: each for each in chosen}
    places: dict[object, tuple[int, int]] = {}
    fighters = []
    for fighter in order.fighters:
        if character := by_id.get(fighter.character_id):
            place = fighter.band or character.id
            if place not in places:
                places[place] = _rolled(character, dice, rolls) if given is None else (given, fighter.tiebreak)
            initiative, tiebreak = places[place]
            is_whole = set(order.place_of(character.id)) <= by_id.keys()
            band = fighter.band if is_whole else f"{fighter.band} {initiative}"
            fighter = fighter.but(initiative=initiative, tiebreak=tiebreak, band=band)
        fighters.append(fighter)
    return order.with_fighters(fighters), Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls)


def surprising(order: Order, chosen: Sequence[Character], surprised: bool) -> Order:
    if surprised and order.round > 1:
        raise Refusal("Those who are surprised miss round 1, and that is over.")
    ids = {each.id for each in chosen}
    return order.with_fighters(
        [each.but(surprised=surprised) if each.character_id in ids else each for each in order.fighters]
    )
