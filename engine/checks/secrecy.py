"""Keeping a roll's consequences from copying an NPC's number to where players can read it."""

from collections.abc import Iterable

from engine.characters.character import Character
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.text.wording import listed


def without_leaks(roll: Roll, roller: Character, targets: Iterable[Character] = (), against_npc: bool = True) -> Roll:
    """Return a roll without the changes that would show players an NPC's number.

    An NPC's action, or its cost, is refused instead, since only a GM can choose one.
    `against_npc` is False if whatever is secret in the roll's difficulty belongs to a player.
    """
    consequences = roll.consequences
    if consequences is None or (copies := consequences.copies) is None:
        return roll
    left_out = copies.of_difficulty if against_npc else ()
    if roller.is_npc:
        left_out = copies.to_party
        refused = [*copies.in_cost, *(left_out if roll.action and not roll.follow_up else ())]
        refused += copies.to_targets if any(not target.is_npc for target in targets) else copies.to_party_by_targets
        if refused:
            raise Refusal(
                f"That would show players a number of {roller.name}’s, since {listed(dict.fromkeys(refused))} would "
                "come from its sheet with no dice. Put dice in the game file's formula, or make the change by hand."
            )
    own = tuple(amounts.without(left_out) for amounts in consequences.own)
    outcome = consequences.outcome.without(left_out)
    return roll.but(consequences=consequences.but(own=own, outcome=outcome, copies=None, left_out=left_out))
