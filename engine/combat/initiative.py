"""Joining a fight."""

from collections.abc import Sequence

from engine.characters.character import Character, require_in_play, require_same_game
from engine.combat.order import Fighter, Order
from engine.dice.rolls import Dice, Veil
from engine.journal.actions import Action, Kind, Rolled, Visibility


def enlist(
    order: Order, present: Sequence[Character], joining: Sequence[Character], dice: Dice
) -> tuple[Order, Action]:
    """Initiative is rolled once a fight, so someone who comes back keeps theirs."""
    rolls = []
    for character in joining:
        require_in_play(character)
        require_same_game([*present, *joining][0], character, "be in one fight")
        if (fighter := order.earlier(character.id)) is None:
            roll, tiebreak = character.game.need_fights().initiative(character.sheet, dice)
            fighter = Fighter(character_id=character.id, initiative=roll.total or 0, tiebreak=tiebreak)
            rolls.append(Rolled(character, roll.but(veil=Veil.RESULT) if character.is_npc else roll))
        order = order.with_fighter(fighter)
    return order, Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls)
