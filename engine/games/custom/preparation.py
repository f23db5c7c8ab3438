"""Working out all of a roll that is known before its dice, once for each set of numbers, as its odds are."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from engine.dice.consequences import RollState
from engine.dice.rolls import FormulaStep, Roll
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import ATTRIBUTE, DIFFICULTY, MODIFIER, SKILL, VALUE
from engine.games.custom.roll_rules import RollRules
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import SKILLS
from engine.rules.plans import Plan
from engine.rules.sheets import Trait

_MOST_REMEMBERED = 512


class PreparedRoll(NamedTuple):
    """A roll before its dice. Many rolls share one, so nothing in it may be changed."""

    roll: Roll  # with no result
    state: RollState
    known_lines: Mapping[str, FormulaStep]  # those that no die affects


_prepared: dict[tuple[object, ...], PreparedRoll] = {}


def prepare(
    book: Rulebook, sheet: CustomSheet, plan: Plan, numbers: dict[str, int], secret: Collection[str]
) -> PreparedRoll:
    """Return the planned roll before its dice, given the numbers that it uses and the names that are secret."""
    attempted = plan.action, plan.trait, plan.difficulty, plan.modifiers
    cache_key = book.digest, attempted, tuple(numbers), tuple(numbers.values()), frozenset(secret)
    if prepared := _prepared.get(cache_key):
        return prepared
    rules = book.rules_of(plan.action)
    roll = Roll(
        game=book.file.id,
        what=plan.trait.name,
        action=plan.action,
        difficulty=plan.difficulty or None,
        modifiers=plan.modifiers if MODIFIER in rules.all_uses else (),
    )
    state = RollState(
        digest=book.digest,
        numbers=numbers,
        labels=_labels(plan, numbers),
        checked=_checked(sheet, plan.trait),
        secret=tuple(sorted(secret)),
    )
    if len(_prepared) >= _MOST_REMEMBERED:
        _prepared.clear()
    prepared = _prepared[cache_key] = PreparedRoll(roll, state, _known_lines(rules, state))
    return prepared


class _DieThrown(Exception):
    """Raised when a formula that is being evaluated without dice turns out to need one."""


def _raise_die_thrown(sides: int) -> int:
    raise _DieThrown


def _known_lines(rules: RollRules, state: RollState) -> dict[str, FormulaStep]:
    """Work out each line that no die affects. With these numbers, that may be true of a pool, as of 0d6."""
    evaluator = Evaluator(state.numbers, _raise_die_thrown, state.labels)
    steps: dict[str, FormulaStep] = {}
    unknown: set[str] = set()
    for name, formula in rules.lines:
        if name not in rules.inlined_in and unknown.isdisjoint(rules.names_in_lines[name]):
            with suppress(_DieThrown):
                value = evaluator.roller.held[name] = evaluator.value(formula)
                steps[name] = FormulaStep(name, evaluator.notation(formula), value.total)
        if name not in steps:
            unknown.add(name)
    return steps


def _checked(sheet: CustomSheet, trait: Trait) -> dict[str, tuple[str, ...]]:
    """Return the stats that the keys `skill` and `attribute` stand for in a check of this trait."""
    stats = sheet.stats
    skills = tuple(name for name in trait.names if name in stats and stats[name].kind == SKILLS)
    return {SKILL: skills, ATTRIBUTE: trait.basis}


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
