"""Checks in a custom game, by its file's [roll] and [[outcomes]]."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.dice.odds import Odds, odds_after
from engine.dice.rolls import Dice, Difficulty, Modifier, Outcome, Roll, Worked, pass_or_fail, sum_of
from engine.dice.tree import Name, Node, Operation
from engine.errors import Refusal, Unclear
from engine.games.custom.evaluation import Evaluator, in_words
from engine.games.custom.formulas import ATTRIBUTE, DIFFICULTY, MODIFIER, SKILL, VALUE
from engine.games.custom.rulebook import Rulebook, numbered
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.traits import listed_value, numbers_for_check, plain_value
from engine.rules.plans import Level, Plan
from engine.rules.sheets import Trait
from engine.text.names import Named, key, matches, search
from engine.text.wording import listed, number, quoted

BUDGET = 250_000
_MOST_REMEMBERED = 4096
_NUMBER = re.compile(r"(?i)(?:(?:vs|against|dc|tn|difficulty)\.?:? ?)?([+−-]? ?\d+)")

_Key = tuple[object, ...]
_odds_cache: dict[_Key, tuple[float, ...] | None] = {}
"""The chance of success and then of each outcome, by the file's digest and every number that they depend on."""


@dataclass(frozen=True)
class Checks:
    """Implements the `Checks` and `SlowOdds` protocols for a custom game."""

    book: Rulebook

    def traits(self, sheet: CustomSheet | None) -> Sequence[Trait]:
        return sheet.stats.traits if sheet and sheet.own_skills else self.book.traits

    def number(self, sheet: CustomSheet, trait: Trait) -> int:
        return plain_value(sheet, trait)

    def value(self, sheet: CustomSheet, trait: Trait) -> str:
        return listed_value(sheet, trait)

    def difficulties(self) -> Sequence[Level]:
        return self.book.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        book = self.book
        has_difficulty = DIFFICULTY in book.check.uses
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
        if modifiers and MODIFIER not in self.book.check.uses:
            remedy = f"Remove {modifiers[0].name} first" if modifiers[0].name else "Leave it out"
            raise Refusal(f"{self.book.file.name} has no use for a modifier. {remedy}.")

    def _inputs(self, sheet: CustomSheet, plan: Plan, also_used: Collection[str] = ()) -> dict[str, int]:
        """Return every number that the check's formulas, and any that use `also_used`, need before dice are rolled."""
        book, trait, switches = self.book, plan.trait, plan.difficulty.switches
        self.require_usable(plan.modifiers)
        for name in switches:
            if name not in book.check.uses and name not in also_used:
                raise Refusal(f"No formula in {book.file.name} uses {name}, so it would change nothing. Leave it out.")
        return numbers_for_check(sheet, trait, [*book.inputs, *also_used]) | {
            DIFFICULTY: plan.difficulty.value or 0,
            MODIFIER: sum_of(plan.modifiers),
            **{switch.name: int(switch.name in switches) for switch in book.switches},
        }

    def _key(self, *sides: Mapping[str, int]) -> _Key:
        return self.book.digest, *(tuple(map(numbers.get, self.book.inputs)) for numbers in sides)

    def odds_job(self, sides: Sequence[tuple[CustomSheet, Plan]]) -> Callable[[], None] | None:
        inputs = [self._inputs(sheet, plan) for sheet, plan in sides]
        cache_key = self._key(*inputs)

        def compute() -> None:
            _odds_cache[cache_key] = self._chances(*inputs)
            if len(_odds_cache) > _MOST_REMEMBERED:
                del _odds_cache[next(iter(_odds_cache))]

        return None if cache_key in _odds_cache else compute

    def _chances(self, inputs: dict[str, int], rival_inputs: dict[str, int] | None = None) -> tuple[float, ...] | None:
        """Compute the chance of success and, if unopposed, of each outcome. Return None if that is too much work."""
        check = self.book.check
        if rival_inputs is not None:
            own = self._odds(check.opposed or 0, inputs)
            rival = None if own is None else self._odds(check.opposed or 0, rival_inputs)
            return None if own is None or rival is None else (own.beating(rival),)
        odds = self._odds(check.outcome_index, inputs)
        if odds is None:
            return None
        successes = {index for index, rule in enumerate(check.outcome_rules) if rule.outcome.success}
        by_outcome = [odds.chance(index.__eq__) for index in range(len(check.outcome_rules))]
        return odds.chance(successes.__contains__), *by_outcome

    def _odds(self, formula: Node, inputs: dict[str, int]) -> Odds | None:
        try:
            return odds_after(formula, tuple(inputs.items()), BUDGET, self.book.check.lines)
        except KeyError:  # a number that this sheet can't work out
            return None

    def chance(self, sheet: CustomSheet, plan: Plan) -> float | None:
        chances = _odds_cache.get(self._key(self._inputs(sheet, plan)))
        return chances[0] if chances else None

    def outcomes(self, sheet: CustomSheet, plan: Plan) -> list[tuple[Outcome, float]]:
        found = _odds_cache.get(self._key(self._inputs(sheet, plan))) or ()
        return list(zip((rule.outcome for rule in self.book.check.outcome_rules), found[1:], strict=False))

    def roll_lines(
        self, sheet: CustomSheet, plan: Plan, dice: Dice, also_used: Collection[str] = (), apart: Collection[str] = ()
    ) -> tuple[Roll, Evaluator]:
        """Roll the lines of [roll], and return the roll, with no outcome yet, and the evaluator that holds them.

        `also_used` has the names in any formula that is to follow. `apart` has the lines that may be hidden from
        players, into which no other line is inlined.
        """
        check = self.book.check
        numbers = self._inputs(sheet, plan, also_used)
        evaluator = Evaluator(numbers, dice, _labels(plan, numbers))
        steps = []
        for name, formula in check.lines:
            step = evaluator.step(name, formula, holds=True)
            sum_line = check.inlined_in.get(name)
            if sum_line and sum_line not in apart and step.notation:
                evaluator.inlined_lines[name] = (
                    f"({step.notation})" if isinstance(formula, Operation) else step.notation
                )
            else:
                steps.append(step)
        roll = Roll(
            game=self.book.file.id,
            what=plan.trait.name,
            difficulty=plan.difficulty or None,
            modifiers=plan.modifiers,
            steps=tuple(steps),
            throws=tuple(evaluator.roller.throws),
            total=evaluator.roller.held[check.total_line].total,
        )
        return roll, evaluator

    def with_outcome(self, roll: Roll, evaluator: Evaluator) -> Roll:
        """Return the roll with the first outcome whose condition holds."""
        check = self.book.check
        tried = []
        for rule in check.outcome_rules:
            tried.append(rule)
            if rule.when is None or evaluator.value(rule.when).total:
                break
        reached = tried[-1]
        # A plain failure has no condition of its own, so show what a success needed.
        shown = reached if reached.when is not None or reached.outcome.success else check.weakest_success
        steps = list(roll.steps)
        for rule in tried:
            if rule.when is not None and (rule is shown or rule.has_dice):
                notation = evaluator.condition(rule.when, check.total_line)
                steps.append(Worked(name=rule.outcome.name, notation=notation, is_needed=rule.outcome.success))
        return roll.but(steps=tuple(steps), throws=tuple(evaluator.roller.throws), outcome=reached.outcome)

    def roll(self, sheet: CustomSheet, plan: Plan, dice: Dice) -> Roll:
        roll, evaluator = self.roll_lines(sheet, plan, dice)
        known = _odds_cache.get(self._key(evaluator.roller.numbers))
        return self.with_outcome(roll.but(chance=known[0]) if known else roll, evaluator)

    def oppose(
        self, sheet: CustomSheet, plan: Plan, rival: CustomSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        opposed = self.book.check.opposed
        if opposed is None:
            raise Refusal(f"{self.book.file.name} has no opposed checks. Its file can add opposed, under [check].")
        chances = _odds_cache.get(self._key(self._inputs(sheet, plan), self._inputs(rival, rival_plan)))
        roll = self._roll_one_side(sheet, plan, opposed, dice)
        rival_roll = self._roll_one_side(rival, rival_plan, opposed, dice)
        won = (roll.total or 0) > (rival_roll.total or 0)
        return (
            roll.but(rival=rival_roll.total, outcome=pass_or_fail(won), chance=chances[0] if chances else None),
            rival_roll.but(rival=roll.total, outcome=pass_or_fail(not won)),
        )

    def _roll_one_side(self, sheet: CustomSheet, plan: Plan, opposed: Node, dice: Dice) -> Roll:
        roll, evaluator = self.roll_lines(sheet, plan, dice)
        step = evaluator.step("opposed", opposed)
        is_already_shown = isinstance(opposed, Name) and opposed.name in self.book.file.roll
        steps = roll.steps if is_already_shown else (*roll.steps, step)
        return roll.but(steps=steps, throws=tuple(evaluator.roller.throws), total=step.value)

    @staticmethod
    def describe_roll(roll: Roll) -> str:
        parts = in_words(roll.steps)
        if roll.total is not None:
            if parts and roll.steps[0].value == roll.total:  # its name and value would only say the total again
                parts[0] = roll.steps[0].notation
            against = "" if roll.rival is None else f" against {number(roll.rival)}"
            parts.insert(0, f"Rolled {number(roll.total)}{against}")
        return " · ".join(filter(None, parts))


def _labels(plan: Plan, numbers: Mapping[str, int]) -> dict[str, str]:
    """Return what a card calls each of the names that a check provides, such as "Brawl" for `value`."""
    trait, difficulty = plan.trait, plan.difficulty
    skills = [part.name for part in trait.parts or (trait,) if not part.is_attribute]
    modifier_names = dict.fromkeys(modifier.name or MODIFIER for modifier in plan.modifiers)
    return {
        VALUE: " and ".join(trait.names),
        SKILL: " and ".join(skills) if numbers[SKILL] else SKILL,
        ATTRIBUTE: " and ".join(trait.basis) or ATTRIBUTE,
        DIFFICULTY: difficulty.name if difficulty.name and not difficulty.numbered else DIFFICULTY,
        MODIFIER: ", ".join(modifier_names) or MODIFIER,
    }
