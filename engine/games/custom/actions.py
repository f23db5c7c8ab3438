"""Listing and planning a custom game's actions. `Checks.roll` then performs them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine import limits
from engine.dice.rolls import Difficulty, Modifier, Roll
from engine.dice.tree import names_in
from engine.errors import Refusal
from engine.games.custom.checks import Checks
from engine.games.custom.choices import describe_cost, total_cost
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import AMOUNT, DIFFICULTY, MODIFIER, middle_face
from engine.games.custom.play_rules import ActionRule
from engine.games.custom.sheet import CustomSheet
from engine.rules.consequences import GameAction
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.wording import quoted

_NO_TRAIT = Trait("")


@dataclass(frozen=True)
class Actions:
    """Implements the `ActionRules` protocol for a custom game."""

    checks: Checks

    @cached_property
    def listed(self) -> Sequence[GameAction]:
        """Every action in the game's file."""
        return [action.listed for action in self.checks.book.play.actions.values()]

    def available(self, sheet: CustomSheet, is_down: bool) -> Sequence[GameAction]:
        """Return the actions that this sheet is allowed and can pay for now, each described with any fixed cost."""
        actions = [
            action
            for action in self.checks.book.play.actions.values()
            if (action.listed.while_down if is_down else action.listed.while_up)
        ]
        numbers = sheet.numbers() if actions else {}
        found = []
        for action in actions:
            try:
                cost = _least_cost(action, sheet, numbers)
            except Refusal:
                continue
            is_fixed = not (action.listed.takes_amount and AMOUNT in action.choice.uses_before_dice)
            details = filter(None, (describe_cost(cost, sheet.stats) if is_fixed else "", action.listed.about))
            found.append(replace(action.listed, about=" · ".join(details)))
        return found

    def require_allowed(self, sheet: CustomSheet, name: str) -> None:
        """Refuse the named action if this sheet is not allowed it, or can't pay its least cost."""
        action = self.checks.book.play.actions[name]
        _least_cost(action, sheet, sheet.numbers())

    def plan(
        self,
        sheet: CustomSheet,
        name: str,
        trait: Trait | None,
        difficulty: str | None,
        modifiers: tuple[Modifier, ...],
        amount: Roll | int | None,
    ) -> Plan:
        """Return an action ready to roll, or refuse a difficulty or a modifier that it has no use for."""
        action = self.checks.book.play.actions[name]
        if modifiers and MODIFIER not in action.rules.all_uses:
            raise Refusal(f"{name} has no use for a modifier. Leave it out.")
        plan = Plan(trait or _NO_TRAIT, Difficulty(name="", value=0), modifiers, action=name, amount=amount)
        has_difficulty = DIFFICULTY in action.rules.all_uses
        if difficulty and not action.listed.takes_difficulty:
            reason = "has its own difficulty" if has_difficulty else "has no use for a difficulty"
            raise Refusal(f"{name} {reason}, so leave out {quoted(difficulty)}.")
        if not has_difficulty:
            return plan
        if action.difficulty is None or isinstance(action.difficulty, str):
            return replace(plan, difficulty=self.checks.read_difficulty(action.difficulty or difficulty, True))
        names = names_in(action.difficulty)
        numbers = {AMOUNT: plan.amount_total} | sheet.numbers(names)
        value = Evaluator(numbers, middle_face).value(action.difficulty).total
        value = max(-limits.LARGEST_NUMBER, min(limits.LARGEST_NUMBER, value))
        rests_on_sheet = not names.isdisjoint(sheet.stats)
        return replace(plan, difficulty=Difficulty(name="vs", value=value, numbered=True), is_secret=rests_on_sheet)


def _least_cost(action: ActionRule, sheet: CustomSheet, numbers: dict[str, int]) -> dict[str, int]:
    """Return what an action costs with an amount of 0, or refuse it. `numbers` are the sheet's."""
    evaluator = Evaluator({AMOUNT: 0} | numbers, middle_face)
    choice = action.choice
    if action.listed.takes_amount and AMOUNT in choice.uses_before_dice:
        choice = replace(choice, cost={})
    return total_cost([choice], sheet, lambda _, formula: evaluator.value(formula).total, {}, numbers)
