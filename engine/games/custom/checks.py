"""Checks in a custom game, by its file's [roll] and [[outcomes]]."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.dice.display import describe_roll as describe_dice
from engine.dice.odds import Odds, odds_after
from engine.dice.rolls import (
    Dice,
    Difficulty,
    FormulaStep,
    Modifier,
    Outcome,
    Redaction,
    Roll,
    modifier_total,
    pass_or_fail,
)
from engine.dice.tree import Node, names_in
from engine.errors import Refusal, Unclear
from engine.games.custom.attempt import Attempt
from engine.games.custom.choices import Choice, total_cost
from engine.games.custom.evaluation import Evaluator, in_words
from engine.games.custom.formulas import AMOUNT, ATTACK, DIFFICULTY, MODIFIER, middle_face
from engine.games.custom.preparation import prepare
from engine.games.custom.roll_rules import RollRules
from engine.games.custom.rulebook import Rulebook, numbered
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.traits import listed_value, numbers_for_check, plain_value
from engine.rules.plans import Level, Plan
from engine.rules.sheets import Trait
from engine.text.names import Named, key, matches, search
from engine.text.wording import listed, number, quoted

BUDGET = 250_000
_MOST_REMEMBERED = 4096
_FACES_SHOWN = 30
_NUMBER = re.compile(r"(?i)(?:(?:vs|against|dc|tn|difficulty)\.?:? ?)?([+−-]? ?\d+)")

_Key = tuple[object, ...]
_odds_cache: dict[_Key, tuple[float, ...] | None] = {}
"""The chance of success and then of each outcome, by the file's digest and every number that they depend on."""


@dataclass(frozen=True)
class Checks:
    """Implements the `Checks` and `SlowOdds` protocols for a custom game."""

    book: Rulebook

    def traits(self, sheet: CustomSheet | None) -> Sequence[Trait]:
        """Return what this sheet can check, with the player's own skills, or with no sheet what any can."""
        return sheet.stats.traits if sheet and sheet.own_skills else self.book.traits

    def number(self, sheet: CustomSheet, trait: Trait) -> int:
        """Return a trait's own number on this sheet, or 0 if its formula fails."""
        return plain_value(sheet, trait)

    def value(self, sheet: CustomSheet, trait: Trait) -> str:
        """Write a trait's number as the game's file lists it, such as "+3" or "d8"."""
        return listed_value(sheet, trait)

    def difficulties(self) -> Sequence[Level]:
        return self.book.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        """Parse a difficulty typed as a name or a number, or return the file's default if none was typed."""
        return self.read_difficulty(typed, DIFFICULTY in self.book.check.uses)

    def read_difficulty(self, typed: str | None, has_difficulty: bool) -> Difficulty:
        """Parse a difficulty for a roll, which may be one that has no use for it."""
        book = self.book
        if not typed:
            return book.default if has_difficulty else Difficulty(name="", value=0)
        as_number = _NUMBER.fullmatch(typed)
        # Names ignore hyphens, but −3 is not 3.
        is_only_a_number = as_number and all(level.name != typed for level in book.levels)
        levels = [] if is_only_a_number else matches(typed, book.levels)
        if has_difficulty and len(levels) == 1:
            return Difficulty(name=levels[0].name, value=book.difficulty_values[levels[0].name])
        if has_difficulty and as_number:
            return numbered(as_number[1])
        if not has_difficulty and (as_number or levels or not book.switches):
            raise Refusal(f"{book.file.name} has no use for a difficulty, so leave out {quoted(typed)}.")
        raise self._ask_which_difficulty(typed, levels)

    def _ask_which_difficulty(self, typed: str, matching: Sequence[Named]) -> Unclear:
        book = self.book
        if book.switches and not matching:
            for level in book.levels:
                if key(typed).startswith(level.keys):
                    choices = {
                        f"{level.name}, {switch.name}": f"{level.name} {switch.name}" for switch in book.switches[:9]
                    }
                    choices[level.name] = level.name
                    return Unclear(f"I can read only part of {quoted(typed)}. Which is it?", choices)
        has_difficulty = DIFFICULTY in book.check.uses
        known = [*book.levels, *book.switches] if has_difficulty else list(book.switches)
        names = [named.name for named in matching or search(typed, known) or known][:10]
        advice = listed([*names, "any number"] if has_difficulty else names, "or")
        message = f"I can't tell what {quoted(typed)} is in {book.file.name}. Try {advice}."
        return Unclear(message, {name: name for name in names})

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        """Refuse any modifier if no formula of the game's check uses one."""
        if modifiers and MODIFIER not in self.book.check.uses:
            remedy = f"Remove {modifiers[0].name} first" if modifiers[0].name else "Leave it out"
            raise Refusal(f"{self.book.file.name} has no use for a modifier. {remedy}.")

    def allows_switch(self, sheet: CustomSheet, name: str) -> bool:
        """Return whether a switch's `when` holds on this sheet."""
        return sheet.holds(self.book.play.switches[name].when)

    def _require_usable_switch(self, name: str, rules: RollRules, plan: Plan, also_used: Collection[str]) -> None:
        """Refuse a switch, such as advantage, that would change nothing in the planned roll."""
        switch = self.book.play.switches[name]
        in_follow_ups = any(name in follow_up.uses for follow_up in rules.follow_ups)
        is_used = name in rules.all_uses or name in also_used or in_follow_ups
        if plan.trait.name:
            is_usable = is_used or bool(switch.cost or switch.consequences)
        else:
            is_usable = is_used and switch.uses.isdisjoint(self.book.play.line_names.difference(dict(rules.lines)))
        if not is_usable:
            place = plan.action or self.book.file.name
            raise Refusal(f"No formula in {place} uses {name}, so it would change nothing. Leave it out.")

    def _inputs(self, sheet: CustomSheet, plan: Plan, also_used: Collection[str] = ()) -> dict[str, int]:
        """Return every number that the roll's formulas, and any that use `also_used`, need before dice are rolled."""
        book, rules, switches = self.book, self.book.rules_of(plan.action), plan.difficulty.switches
        if not plan.action:  # an action that has no use for effects' modifiers is made without them
            self.require_usable(plan.modifiers)
        for name in switches:
            self._require_usable_switch(name, rules, plan, also_used)
        numbers = numbers_for_check(sheet, plan.trait, [*rules.inputs, *also_used]) | {
            DIFFICULTY: plan.difficulty.value or 0,
            MODIFIER: modifier_total(plan.modifiers),
            **{name: int(name in switches) for name in book.play.switches},
            **dict.fromkeys(book.play.follow_ups, 0),
        }
        for word in book.play.check_words if also_used else book.play.check_words_in_use:
            numbers[word] = int(plan.is_attack if word == ATTACK else sheet.has_tick(plan.trait.names))
        if plan.amount is not None:
            numbers[AMOUNT] = plan.amount_total
        return numbers

    def _odds_cache_key(self, action: str, *sides: Mapping[str, int]) -> _Key:
        inputs = self.book.rules_of(action).inputs
        return self.book.digest, action, *[tuple(map(numbers.get, inputs)) for numbers in sides]

    def odds_job(self, sides: Sequence[tuple[CustomSheet, Plan]]) -> Callable[[], None] | None:
        """Return a function that computes and caches a roll's odds, or None if they are cached or it has none."""
        action = sides[0][1].action
        rules = self.book.rules_of(action)
        inputs = [self._inputs(sheet, plan) for sheet, plan in sides]
        cache_key = self._odds_cache_key(action, *inputs)

        def compute() -> None:
            _odds_cache[cache_key] = _chances(rules, *inputs)
            if len(_odds_cache) > _MOST_REMEMBERED:
                del _odds_cache[next(iter(_odds_cache))]

        has_chance = not action or (rules.weakest_success and len(rules.outcome_rules) > 1 and rules.pools)
        return compute if has_chance and cache_key not in _odds_cache else None

    def chance(self, sheet: CustomSheet, plan: Plan) -> float | None:
        """Return the planned roll's cached chance of success, or None if it has not been computed or cannot be."""
        chances = _odds_cache.get(self._odds_cache_key(plan.action, self._inputs(sheet, plan)))
        return chances[0] if chances else None

    def outcomes(self, sheet: CustomSheet, plan: Plan) -> list[tuple[Outcome, float]]:
        """Return each outcome of the planned roll with its cached chance, or nothing if there are no odds yet."""
        found = _odds_cache.get(self._odds_cache_key(plan.action, self._inputs(sheet, plan))) or ()
        chances = zip(self.book.rules_of(plan.action).outcome_rules, found[1:], strict=False)
        # An outcome that only an attack can have is none of this check's.
        for_attacks = self.book.play.check_words & {ATTACK}
        possible = [(rule, chance) for rule, chance in chances if chance or not for_attacks & names_in(rule.when or 0)]
        return [(rule.outcome, chance) for rule, chance in possible]

    def attempt(
        self,
        sheet: CustomSheet,
        plan: Plan,
        dice: Dice,
        also_used: Collection[str] = (),
        secret: Collection[str] = (),
        is_opposed: bool = False,
    ) -> tuple[Roll, Attempt]:
        """Make a roll, unless the sheet can't pay for it. Return it, and the attempt that still holds its lines.

        `also_used` has the names in any formula that is to follow, and `secret` those that players must not learn.
        """
        book, rules = self.book, self.book.rules_of(plan.action)
        action = book.play.actions.get(plan.action)
        choices = [switch for name in plan.difficulty.switches if (switch := book.play.switches[name])]
        choices += [action.choice] if action else []
        roll, state, known_lines = prepare(book, sheet, plan, self._inputs(sheet, plan, also_used), secret)
        attempt = Attempt(book, rules, state, dice)
        cost = self._cost(attempt, sheet, choices) if choices else {}
        attempt.roll_lines(known_lines)
        roll = attempt.oppose(roll) if is_opposed else attempt.judge(roll)
        consequences = attempt.consequences(sheet, roll, choices, action.target if action else None)
        return attempt.finish(roll, sheet, consequences.but(cost=cost) if cost else consequences), attempt

    @staticmethod
    def _cost(attempt: Attempt, sheet: CustomSheet, choices: Sequence[Choice]) -> dict[str, int]:
        """Return what a roll's switches and action cost, or refuse if one is not allowed or can't be paid for."""
        for choice in choices:
            if not choice.uses_before_dice.isdisjoint(attempt.state.secret):
                raise Refusal(f"{choice.name} can't be used here, since its cost would show a secret difficulty.")
        names = [name for choice in choices for name in choice.uses_before_dice]
        evaluator = Evaluator(sheet.numbers(names) | attempt.state.numbers, middle_face)
        return total_cost(choices, sheet, lambda _, formula: evaluator.value(formula).total, attempt.state.checked)

    def roll(self, sheet: CustomSheet, plan: Plan, dice: Dice) -> Roll:
        """Roll a check or an action by the file's formulas, adding any cached odds and hiding a secret difficulty."""
        rules = self.book.rules_of(plan.action)
        secret = rules.with_dependents({DIFFICULTY}) if plan.is_secret else ()
        roll, attempt = self.attempt(sheet, plan, dice, secret=secret)
        if known := _odds_cache.get(self._odds_cache_key(plan.action, attempt.state.numbers)):
            roll = roll.but(chance=known[0])
        if isinstance(plan.amount, Roll):
            step = FormulaStep(name=AMOUNT, notation=describe_dice(plan.amount, _FACES_SHOWN), value=plan.amount_total)
            roll = roll.but(steps=(*roll.steps[:99], step), throws=(*plan.amount.throws, *roll.throws)[:100])
        if plan.is_secret:
            difficulty = Difficulty(name="", switches=plan.difficulty.switches) or None
            roll = roll.but(difficulty=difficulty, veil=Redaction.NUMBERS)
        return roll

    def oppose(
        self, sheet: CustomSheet, plan: Plan, rival: CustomSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        """Roll both sides of an opposed check, where the rival wins a tie, or refuse if the game has none."""
        if self.book.check.opposed is None:
            raise Refusal(f"{self.book.file.name} has no opposed checks. Its file can add opposed, under [check].")
        chances = _odds_cache.get(self._odds_cache_key("", self._inputs(sheet, plan), self._inputs(rival, rival_plan)))
        roll, _ = self.attempt(sheet, plan, dice, is_opposed=True)
        rival_roll, _ = self.attempt(rival, rival_plan, dice, is_opposed=True)
        won = (roll.total or 0) > (rival_roll.total or 0)
        return (
            roll.but(rival=rival_roll.total, outcome=pass_or_fail(won), chance=chances[0] if chances else None),
            rival_roll.but(rival=roll.total, outcome=pass_or_fail(not won), state=None),
        )

    @staticmethod
    def describe_roll(roll: Roll) -> str:
        parts = in_words(roll.steps)
        if roll.total is not None:
            # If the first line is the total, its name and value would only say that again.
            if parts and [step for step in roll.steps if step.value == roll.total] == [roll.steps[0]]:
                parts[0] = roll.steps[0].notation
            against = "" if roll.rival is None else f" against {number(roll.rival)}"
            total_name = roll.total_name[:1].upper() + roll.total_name[1:]
            parts.insert(0, f"{total_name or 'Rolled'} {number(roll.total)}{against}")
        return " · ".join(filter(None, parts))


def _chances(
    rules: RollRules, inputs: dict[str, int], rival_inputs: dict[str, int] | None = None
) -> tuple[float, ...] | None:
    """Compute the chance of success and, if unopposed, of each outcome. Return None if that is too much work."""
    if rival_inputs is not None:
        own = _odds(rules, rules.opposed or 0, inputs)
        rival = None if own is None else _odds(rules, rules.opposed or 0, rival_inputs)
        return None if own is None or rival is None else (own.beating(rival),)
    odds = _odds(rules, rules.outcome_index, inputs)
    if odds is None:
        return None
    successes = {index for index, rule in enumerate(rules.outcome_rules) if rule.outcome.success}
    by_outcome = [odds.chance(index.__eq__) for index in range(len(rules.outcome_rules))]
    return odds.chance(successes.__contains__), *by_outcome


def _odds(rules: RollRules, formula: Node, inputs: dict[str, int]) -> Odds | None:
    """Return the distribution of a formula over a roll's lines, or None if it is too costly or lacks a number."""
    try:
        return odds_after(formula, tuple(inputs.items()), BUDGET, rules.lines)
    except KeyError:  # a number that this sheet can't work out
        return None
