"""Choosing which of the follow-ups that a game allows on a roll are worth offering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.characters.character import Character
from engine.dice.consequences import paying
from engine.dice.replay import WatchedDice
from engine.dice.rolls import Roll
from engine.errors import Refusal
from engine.rules.consequences import ConsequenceRules, FollowUp
from engine.rules.sheets import Sheet

_MOST_COMBINED = 12  # trials of one follow-up after another, for one roll. What they don't rule out is offered


def offered(character: Character, roll: Roll, used_up: Mapping[str, int]) -> Sequence[FollowUp]:
    """Return the follow-ups that a roll offers. `used_up` counts those that were undone but threw dice.

    An opposed check is only won or lost, and a game's formulas can't see the rival's total. So it offers no better
    total once it is won, nor one that can't win it.
    """
    rules = character.game.consequences
    if rules is None:
        return ()
    allowed = rules.follow_ups(character.sheet, roll, character.is_npc, used_up)
    if not roll.opposed:
        return allowed
    trials = _Trials(rules, used_up)
    return [offer for offer in allowed if trials.is_worth_offering(offer.name, roll, character.sheet)]


@dataclass
class _Trials:
    """Tries follow-ups on an opposed check, with no real dice."""

    rules: ConsequenceRules[Sheet]
    used_up: Mapping[str, int]
    combined: int = 0

    def is_worth_offering(self, name: str, roll: Roll, sheet: Sheet) -> bool:
        """Return whether a follow-up could win a lost opposed check, or does something besides raising its total."""
        try:
            tried = self._try(name, roll, sheet)
            if tried and (tried.total or 0) <= (roll.total or 0):
                return True  # it is there for something other than the total
            # A total with no dice in it may be an NPC's secret, which a missing button would hint at.
            return not roll.success and (roll.total_is_copied or self._can_win(tried, sheet))
        except Refusal:
            return True

    def _try(self, name: str, roll: Roll, sheet: Sheet) -> Roll | None:
        """Return the roll as a follow-up would leave it, or None if that depends on dice."""
        dice = WatchedDice(lambda _: 1)
        [low] = self.rules.follow_up(name, [roll], sheet, sheet, dice)
        if not dice.were_thrown:
            return low
        # Dice that only its consequences throw leave the roll's own state the same.
        [high] = self.rules.follow_up(name, [roll], sheet, sheet, lambda sides: min(3, sides))
        return low if low.state and low.state == high.state and not (low.discarded or high.discarded) else None

    def _can_win(self, tried: Roll | None, sheet: Sheet) -> bool:
        """Return whether a tried roll wins, or may after more follow-ups. `sheet` has yet to pay for it."""
        if tried is None or tried.success:
            return True
        if tried.consequences:
            for amounts in (paying(tried.consequences.cost), *tried.consequences.own):
                sheet, _ = self.rules.apply(sheet, amounts)
        further = self.rules.follow_ups(sheet, tried, False, self.used_up)
        for offer in further:
            self.combined += 1
            if self.combined > _MOST_COMBINED or self._can_win(self._try(offer.name, tried, sheet), sheet):
                return True
        return False
