"""Offering and taking a custom game's follow-ups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine import limits
from engine.dice.consequences import Addition, Amounts, FallenDie, RollState
from engine.dice.replay import without
from engine.dice.rolls import Dice, Roll, pass_or_fail
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.custom.attempt import MOST_DICE_TO_FOLLOW_UP, Attempt
from engine.games.custom.choices import Choice, describe_cost, total_cost
from engine.games.custom.consequences import apply_amounts
from engine.games.custom.display import DAMAGE_TAKEN
from engine.games.custom.follow_up_rules import FollowUpRule
from engine.games.custom.formulas import ATTACK, DIFFICULTY, FACE, SUCCESS, middle_face
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import PARTY
from engine.games.custom.targets import TargetRule
from engine.rules.consequences import FollowUp, Move


@dataclass(frozen=True)
class FollowUps:
    """Implements the `ConsequenceRules` protocol for a custom game."""

    book: Rulebook

    def apply(self, sheet: CustomSheet, amounts: Amounts) -> tuple[CustomSheet, Sequence[Move]]:
        """Return the sheet with its numbers moved by these amounts as far as limits allow, and how each moved."""
        if DAMAGE_TAKEN in amounts.change and DAMAGE_TAKEN not in sheet.stats:  # damage is being taken back
            sheet = sheet.but(wounds=max(0, min(limits.LARGEST_NUMBER, sheet.wounds + amounts.change[DAMAGE_TAKEN])))
        applied = apply_amounts(amounts, sheet)
        return applied.sheet, applied.moves

    def replayed(self, roll: Roll, dice: Dice = middle_face) -> Attempt:
        """Return a roll that has a state, with its lines worked out again."""
        assert roll.state is not None
        attempt = Attempt(self.book, self.book.rules_of(roll.action), roll.state, dice)
        attempt.replay()
        return attempt

    def follow_ups(
        self, sheet: CustomSheet, roll: Roll, is_npc: bool, used_up: Mapping[str, int]
    ) -> Sequence[FollowUp]:
        """Return the follow-ups, such as rerolls, that this sheet is allowed and can pay for on a roll now."""
        state = roll.state
        if state is None or state.digest != self.book.digest:
            return ()
        try:
            attempt = self.replayed(roll)
        except Refusal:
            return ()
        attempt.see(sheet, attempt.rules.uses_to_offer, roll.success)
        offers = []
        for rule in attempt.rules.follow_ups:
            if state.numbers.get(rule.name, 0) + used_up.get(rule.name, 0) >= rule.times:
                continue
            try:
                cost = total_cost([rule.choice], sheet, attempt.evaluate, state.checked)
                only_rerolls = rule.reroll and not (rule.add or rule.name in attempt.rules.uses)
                if only_rerolls and not (_most_dice(rule, attempt) and any(self._matching_dice(rule, attempt))):
                    continue
            except Refusal:
                continue
            label = f"{rule.name} ({describe_cost(cost, sheet.stats)})" if cost else rule.name
            offers.append(FollowUp(rule.name, label, self._rests_on_a_secret(rule, state, is_npc)))
        return offers

    def _rests_on_a_secret(self, rule: FollowUpRule, state: RollState, is_npc: bool) -> bool:
        """Return whether offering a follow-up would reveal a secret difficulty or one of an NPC's numbers."""
        if state.secret and not rule.uses_to_offer.isdisjoint(state.secret):
            return True
        if not is_npc:
            return False
        party = (stat.name for stat in self.book.stats.of_kind(PARTY))
        public = {*party, *self.book.play.follow_ups, *self.book.play.switches, *self.book.play.new_words & {SUCCESS}}
        public |= self.book.play.check_words & {ATTACK}
        public |= {DIFFICULTY} if self.book.has_name(FACE) else {DIFFICULTY, FACE}
        return not public.issuperset((*rule.uses_to_offer, *rule.choice.cost))

    def _matching_dice(self, rule: FollowUpRule, attempt: Attempt) -> Iterator[FallenDie]:
        """Yield each die for which a follow-up's `reroll` holds."""
        for line, condition in rule.reroll.items():
            lines, holds_by_face = attempt.rules.lines_behind(line), {}
            for die in attempt.fallen:
                if die.formula not in lines:
                    continue
                if die.value not in holds_by_face:
                    holds_by_face[die.value] = self._holds_for(die.value, condition, attempt)
                if holds_by_face[die.value]:
                    yield die

    def _dice_to_reroll(self, rule: FollowUpRule, attempt: Attempt) -> list[FallenDie]:
        """Return the dice that a follow-up throws again, taking the lowest first if it has a limit."""
        dice = list(dict.fromkeys(self._matching_dice(rule, attempt)))
        if rule.most is None:
            return dice
        return sorted(_without_lost_bursts(dice), key=lambda die: die.value)[: _most_dice(rule, attempt)]

    def _holds_for(self, face: int, condition: Node, attempt: Attempt) -> bool:
        """Return whether a reroll's condition is true of a die that shows this face."""
        roller = attempt.evaluator.roller
        if not self.book.has_name(FACE):
            roller.numbers = {**roller.numbers, FACE: face}
        return bool(attempt.evaluator.value(condition).total)

    def follow_up(
        self, name: str, rolls: Sequence[Roll], sheet: CustomSheet, without_outcome: CustomSheet, dice: Dice
    ) -> Sequence[Roll]:
        """Take the named follow-up, such as a reroll, on the first roll, and return it and its rivals' rejudged."""
        old, *rivals = rolls
        rule, replayed = self.book.play.follow_ups[name], self.replayed(old, dice)
        state = replayed.state
        replayed.see(sheet, rule.uses_to_offer, old.success)
        cost = total_cost([rule.choice], sheet, replayed.evaluate, state.checked)
        rerolled = self._dice_to_reroll(rule, replayed)
        additions = [
            Addition(line=line, amount=replayed.evaluate(name, formula), follow_up=name)
            for line, formula in rule.add.items()
        ]
        numbers = state.numbers | {name: state.numbers.get(name, 0) + 1}
        changed = state.but(
            numbers=numbers, dice=without(state.dice, rerolled), additions=(*state.additions, *additions)
        )
        attempt, roll = self._worked_again(old, changed, dice)
        is_worse = (roll.total or 0) < (old.total or 0) if old.opposed else attempt.outcome_index > state.outcome_index
        discarded = None
        if rule.keep_better and is_worse:
            discarded = attempt.finish(roll, sheet).but(state=None)
            attempt, roll = self._worked_again(old, state, dice)
            attempt.state = state.but(numbers=numbers)
            attempt.evaluator.roller.numbers = numbers
        choices, target = self._following_the_roll(attempt, old.action)
        parts = [*attempt.outcome_parts, *(choice.consequences for choice in choices), target]
        earlier, lines = replayed.evaluator.roller.held, attempt.evaluator.roller.held
        changed_names = {name, *(line for line in lines if lines[line] != earlier[line])}
        if roll.success != old.success:
            changed_names.add(SUCCESS)
        has_new_numbers = any(part and part.uses & changed_names for part in parts)
        replaces_outcome = has_new_numbers or attempt.outcome_index != state.outcome_index
        if replaces_outcome:
            sheet = without_outcome
            consequences = attempt.consequences(sheet, roll, [rule.choice, *choices], target)
        else:
            consequences = attempt.consequences(sheet, roll, [rule.choice], with_outcome=False)
        roll = attempt.finish(roll, sheet, consequences.but(cost=cost, replaces_outcome=replaces_outcome))
        total = roll.total or 0
        rivals = [rival.but(rival=total, outcome=pass_or_fail((rival.total or 0) >= total)) for rival in rivals]
        return [roll.but(follow_up=name, discarded=discarded), *rivals]

    def _following_the_roll(self, attempt: Attempt, action_name: str) -> tuple[list[Choice], TargetRule | None]:
        """Return a roll's switches, its action and the action's `target`, less those that no follow-up changes."""
        play = self.book.play
        choices = [switch for name, switch in play.switches.items() if attempt.state.numbers.get(name)]
        target = None
        if action := play.actions.get(action_name):
            choices.append(action.choice)
            target = action.target if attempt.follows_roll(action.target) else None
        return [choice for choice in choices if attempt.follows_roll(choice.consequences)], target

    def _worked_again(self, old: Roll, state: RollState, dice: Dice) -> tuple[Attempt, Roll]:
        """Evaluate and judge an earlier roll again from this state, and return the attempt with the new roll."""
        attempt = Attempt(self.book, self.book.rules_of(old.action), state, dice)
        attempt.roll_lines({})
        roll = old.but(chance=None, shown="", public_text=None, discarded=None)
        if not old.opposed:
            return attempt, attempt.judge(roll)
        roll = attempt.oppose(roll)
        return attempt, roll.but(outcome=pass_or_fail((roll.total or 0) > (old.rival or 0)))


def _most_dice(rule: FollowUpRule, attempt: Attempt) -> int:
    """Return how many dice a follow-up may throw again."""
    return MOST_DICE_TO_FOLLOW_UP if rule.most is None else max(0, attempt.evaluate("most", rule.most))


def _without_lost_bursts(dice: Sequence[FallenDie]) -> list[FallenDie]:
    """Leave out each die that is lost anyway, since the die whose burst added it is among these."""
    first: dict[tuple[str, int], FallenDie] = {}
    for die in dice:
        first.setdefault((die.pool, die.position), die)
    return list(first.values())
