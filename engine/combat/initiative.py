"""Joining a fight, and changing a fighter's initiative."""

from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character, require_in_play, require_same_game
from engine.combat.encounter import Encounter, Fighter
from engine.combat.order import Order
from engine.dice.rolls import Dice
from engine.errors import Refusal, Remedy
from engine.journal.actions import Rolled
from engine.text.wording import group_name_of

_REMEMBERED_ROUNDS = 3


def enlist(
    order: Order, joining: Sequence[Character], dice: Dice, given: int | None = None
) -> tuple[Encounter, list[Rolled]]:
    """Add characters to a fight, with the given initiative or a rolled one.

    Initiative is rolled once a fight and once for a group, so someone who comes back keeps theirs.
    """
    if len(order.characters) + len(joining) > limits.FIGHTERS:
        raise Refusal(f"A fight has room for {limits.FIGHTERS}.", Remedy.REMOVE_FIGHTERS)
    if len(order.encounter.fighters) + len(joining) > limits.FIGHTERS_IN_ALL:
        raise Refusal(f"{limits.FIGHTERS_IN_ALL:,} have been in this fight, which is the most. Start a new one.")
    with_sheets = [fighter for fighter in (*order.characters.values(), *joining) if not fighter.parts.is_stand_in]
    rolls: list[Rolled] = []
    for character in joining:
        require_in_play(character)
        require_same_game(next(iter(with_sheets), character), character, "be in one fight")
        fighter = _fighter_for(order, character, given, dice, rolls)
        order = _with_joiner(order, character, fighter)
    return order.encounter, rolls


def _fighter_for(order: Order, character: Character, given: int | None, dice: Dice, rolls: list[Rolled]) -> Fighter:
    """Return a joining character's entry in a fight, with a given, earlier, shared or newly rolled initiative."""
    fighters = order.encounter.fighters
    group = (group_name_of(character.name) or "") if character.is_npc else ""
    if group and given is not None:
        group += f" {given}"
    last_joined = max((fighter.joined for fighter in fighters.values()), default=-1)
    fighter = Fighter(initiative=given or 0, group=group, joined=last_joined + 1)
    if given is None and character.id in fighters:
        return fighters[character.id].but(has_left=False)
    for member in order.characters if group else ():
        if order.group_of(member) == group:
            return fighter.but(initiative=fighters[member].initiative, tiebreak=fighters[member].tiebreak)
    if given is None:
        initiative, tiebreak = _roll(character, dice, rolls)
        return fighter.but(initiative=initiative, tiebreak=tiebreak)
    return fighter


def _with_joiner(order: Order, character: Character, fighter: Fighter) -> Order:
    """Return the order with a fighter added. One whose place has been passed waits for the next round."""
    characters = {**order.characters, character.id: character}
    joined = Order(order.encounter.with_fighters({character.id: fighter}), characters)
    current = joined.place_of(order.turn.character_id)
    is_too_late = bool(current) and joined.places.index(joined.place_of(character.id)) < joined.places.index(current)
    fighter = fighter.but(first_round=order.turn.round + 1 if is_too_late else 0)
    return Order(order.encounter.with_fighters({character.id: fighter}), characters)


def _roll(character: Character, dice: Dice, rolls: list[Rolled]) -> tuple[int, int]:
    """Roll initiative, add the roll to `rolls`, and return the total and the tiebreak."""
    if character.parts.is_stand_in:
        raise Refusal(f"{character.name} has no sheet to roll from. Give them an initiative.")
    fights = character.game.require_fights()
    roll, tiebreak = fights.initiative(character.sheet, dice, lambda _, traits: character.modifiers(traits))
    rolls.append(Rolled.by(character, roll, is_telling=True))
    return roll.total or 0, tiebreak


def reset(order: Order, chosen: Sequence[Character], given: int | None, dice: Dice) -> tuple[Encounter, list[Rolled]]:
    """Set these fighters' initiative, or roll it again. Part of a group becomes a group of its own."""
    chosen_ids = {character.id for character in chosen}
    rolls: list[Rolled] = []
    changed: dict[int, Fighter] = {}
    for place in order.places:
        members = order.present(place)
        moving = [member for member in members if member.id in chosen_ids]
        if not moving:
            continue
        first = order.encounter.fighters[moving[0].id]
        initiative, tiebreak = _roll(moving[0], dice, rolls) if given is None else (given, first.tiebreak)
        group = first.group if len(moving) == len(members) else f"{first.group} {initiative}"
        for member in moving:
            fighter = order.encounter.fighters[member.id]
            changed[member.id] = fighter.but(initiative=initiative, tiebreak=tiebreak, group=group)
    return order.encounter.with_fighters(changed), rolls


def for_new_round(order: Order, round_number: int, dice: Dice) -> tuple[Encounter, list[Rolled]]:
    """Return the fight with initiative rolled again, for each place whose game does that every round.

    A round that was begun before, and gone back from, keeps the dice that it had.
    """
    encounter, rolls = order.encounter, list[Rolled]()
    rolled = dict(encounter.initiative_rolls.get(round_number, {}))
    changed: dict[int, Fighter] = {}
    for members in map(order.present, order.places):
        roller = next((member for member in members if not member.parts.is_stand_in), None)
        if roller is None or not roller.game.rerolls_initiative:
            continue
        try:
            initiative, tiebreak = rolled.get(roller.id) or _roll(roller, dice, rolls)
        except Refusal:  # a formula that fails, as by dividing by zero, must not stop the fight
            continue
        for member in members:
            rolled[member.id] = initiative, tiebreak
            changed[member.id] = encounter.fighters[member.id].but(initiative=initiative, tiebreak=tiebreak)
    if not changed:
        return encounter, rolls
    kept = sorted((encounter.initiative_rolls | {round_number: rolled}).items())
    kept = [(number, results) for number, results in kept if abs(number - round_number) < _REMEMBERED_ROUNDS]
    return encounter.with_fighters(changed).but(initiative_rolls=dict(kept)), rolls


def surprise(encounter: Encounter, chosen: Sequence[Character], surprised: bool) -> Encounter:
    """Make these fighters miss round 1, or take that back."""
    if surprised and encounter.turn.round > 1:
        raise Refusal("Those who are surprised miss round 1, and that is over.")
    fighters = {character.id: encounter.fighters[character.id].but(surprised=surprised) for character in chosen}
    return encounter.with_fighters(fighters)
