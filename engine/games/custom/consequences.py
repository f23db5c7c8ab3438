"""Consequences: the keys `change`, `set`, `refill` and `effect`, wherever a game file has them.

`read_consequences` parses them, `ConsequenceRule.work_out` turns their formulas into amounts, and `apply_amounts`
moves a sheet's numbers by those. `apply_consequences` does the last two for one sheet.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from engine import limits
from engine.dice.amounts import read_amount
from engine.dice.consequences import NO_AMOUNTS, Amounts, NewEffect
from engine.dice.rolls import Dice
from engine.dice.tree import Node, names_in
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.editing import with_new_maximums
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import ATTRIBUTE, SKILL, Formulas, Scope, at
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.games.custom.sharing import shared
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import CLASSES, DERIVED, Stats, require_name
from engine.rules.consequences import Move
from engine.text.names import key

N = TypeVar("N", bound=int)

Parse = Callable[[str], Node]
Evaluate = Callable[[str, Node], int]
"""Returns the total of a formula, given what a card would call it."""

Checked = Mapping[str, Collection[str]]
"""The stats that the keys `skill` and `attribute` stand for."""


@dataclass(frozen=True)
class EffectRule:
    """An effect, with its numbers still as formulas."""

    name: str
    on: str
    damage: str  # rolled on each turn, so it stays as dice
    numbers: Mapping[str, Node]  # modifier, rounds and checks, if given

    def work_out(self, evaluate: Evaluate) -> NewEffect:
        """Evaluate the effect's formulas, and return the effect with each number clamped to its limits."""
        numbers = {}
        for name, formula in self.numbers.items():
            low, high = (-limits.MODIFIER, limits.MODIFIER) if name == "modifier" else (1, limits.LARGEST_NUMBER)
            numbers[name] = max(low, min(high, evaluate(f"{self.name} {name}", formula)))
        return NewEffect(name=self.name, on=self.on, damage=self.damage, **numbers)


@dataclass(frozen=True)
class ConsequenceRule:
    """Parsed consequences. `change` and `set` are keyed by a stat's name, or by `skill` or `attribute`."""

    change: Mapping[str, Node] = field(default_factory=dict)
    set: Mapping[str, Node] = field(default_factory=dict)
    refill: tuple[str, ...] = ()
    effect: EffectRule | None = None
    tick: Node | None = None  # an outcome's: whether the skill that was checked is then ticked

    def __bool__(self) -> bool:
        return bool(self.change or self.set or self.refill or self.effect or self.tick is not None)

    @cached_property
    def named_formulas(self) -> list[tuple[str, Node]]:
        """Each formula, with the name of the number or the effect that it is for."""
        in_effect = [(self.effect.name, formula) for formula in self.effect.numbers.values()] if self.effect else []
        return [*self.change.items(), *self.set.items(), *in_effect]

    @cached_property
    def uses(self) -> frozenset[str]:
        """Every name in its formulas."""
        formulas = [self.tick or 0, *(formula for _, formula in self.named_formulas)]
        return frozenset(name for formula in formulas for name in names_in(formula))

    def work_out(self, evaluate: Evaluate, checked: Checked | None = None) -> Amounts:
        """Evaluate every formula once."""
        if not (self.named_formulas or self.refill or self.effect):
            return NO_AMOUNTS
        change = work_out_amounts(self.change, evaluate, checked or {})
        values = work_out_amounts(self.set, evaluate, checked or {})
        effect = self.effect.work_out(evaluate) if self.effect else None
        return NO_AMOUNTS.but(change=change, set=values, refill=self.refill, effect=effect)


NO_CONSEQUENCE_RULE = ConsequenceRule()


def work_out_amounts(formulas: Mapping[str, Node], evaluate: Evaluate, checked: Checked) -> dict[str, int]:
    """Return each formula's total, by the name of each stat that it is for."""
    amounts: dict[str, int] = {}
    for name, formula in formulas.items():
        if stats := checked.get(name, ()) if name in (SKILL, ATTRIBUTE) else (name,):
            amounts |= dict.fromkeys(stats, evaluate(" and ".join(stats), formula))
    return amounts


class Applied(NamedTuple):
    """The result of applying consequences: the sheet, how its numbers moved, and any effect for the caller to add."""

    sheet: CustomSheet
    moves: tuple[Move, ...]
    effect: NewEffect | None


def read_consequences(
    entry: file_schema.Changes, formulas: Formulas, stats: Stats, usable: Collection[str], rule: str
) -> ConsequenceRule:
    """Parse an entry's consequences. Their formulas can use the `usable` names, which `rule` describes."""
    return read_rule(entry, stats, Scope(formulas, usable, rule))


def read_rule(entry: file_schema.Changes, stats: Stats, scope: Scope) -> ConsequenceRule:
    """Parse an entry's consequences in this scope."""
    formulas, parse, has_check = scope.formulas, scope.read, SKILL in scope.usable
    with at("change"):
        change = read_amounts(entry.change, stats, parse, has_check)
    with at("set"):
        values = read_amounts(entry.set, stats, parse, has_check)
        for name in sorted(change.keys() & values.keys()):
            report(f"{name} is under change as well. Keep one of the two.", name)
    with at("refill"):
        refill = _read_refill(entry.refill, stats) if isinstance(entry, file_schema.Consequences) else ()
    with at("effect"):
        effect = _read_effect(entry.effect, formulas, stats, parse) if entry.effect else None
    return shared(ConsequenceRule(change, values, refill, effect) or NO_CONSEQUENCE_RULE)


def _read_refill(typed_names: Sequence[str], stats: Stats) -> tuple[str, ...]:
    """Return the proper names of the counters under a `refill` key, reporting any name that has no maximum."""
    names = []
    for position, typed in enumerate(typed_names, 1):
        if (stat := stats.with_key(key(typed))) and has_mistakes((stat.kind, stat.name)):
            continue
        with checking(position):
            if stat and stat.top is None:
                raise Refusal(f"{stat.name} is not a counter that has a max, so it can't be refilled. Use set.")
            refillable = [stat.trait for stat in stats.listed if stat.top is not None]
            names.append(require_name(typed, refillable, "a counter that has a max"))
    return tuple(names)


def read_amounts(entries: Mapping[str, str], stats: Stats, parse: Parse, has_check: bool) -> dict[str, Node]:
    """Parse a table such as `{ Oil = 1 }`, and return it keyed by the proper names of stored numbers."""
    amounts = {}
    for typed, formula in entries.items():
        with checking(typed):
            is_checked = has_check and key(typed) in (SKILL, ATTRIBUTE)
            name = key(typed) if is_checked else _stored_name(typed, stats)
            if name in amounts:
                raise Refusal(f"{name} is given twice.")
            amounts[name] = parse(formula)
    return amounts


def _stored_name(typed: str, stats: Stats) -> str:
    """Return the proper name of a stat that a consequence may change, or refuse a derived number or a class."""
    name = require_name(typed, [stat.trait for stat in stats.listed], "an attribute, a skill or a counter")
    if stats[name].kind == DERIVED:
        raise Refusal(f"{name} comes from its formula, so it can't be changed. An effect can be on it.")
    if stats[name].kind == CLASSES:
        raise Refusal(f"{name} is a class, which only a GM can change.")
    return name


def _read_effect(entry: file_schema.Effect, formulas: Formulas, stats: Stats, parse: Parse) -> EffectRule:
    """Parse a game file's `effect`: its formulas, the stat that it is on, and its damage dice."""
    numbers = {}
    for name in ("modifier", "rounds", "checks"):
        if (typed := getattr(entry, name)) is not None:
            with at(name):
                numbers[name] = parse(typed)
    on = damage = ""
    with checking("on"):
        options = [stat.trait for stat in stats.listed if stat.can_check or stat.kind == DERIVED]
        on = require_name(entry.on, options, "a skill, an attribute or a derived number") if entry.on else ""
    with checking("damage"):
        damage = str(read_amount(str(formulas.read(entry.damage, (), "only numbers and dice")))) if entry.damage else ""
    return EffectRule(entry.name, on, damage, numbers)


def apply_amounts(amounts: Amounts, sheet: CustomSheet) -> Applied:
    """Move a sheet's numbers, each as far as its limits allow. A maximum follows the numbers that it rests on.

    A name that the sheet lacks is passed over, since the amounts may be from an earlier version of the game.
    """
    change, values = _by_present_name(amounts.change, sheet), _by_present_name(amounts.set, sheet)
    refilled = _by_present_name(dict.fromkeys(amounts.refill, 0), sheet)
    names = list(change | values | refilled)
    needed = sheet.stats.needed_for(names)
    before, tops = sheet.evaluate(needed)
    wanted = {name: values.get(name, before[name] + change.get(name, 0)) for name in names}

    def limited(maximums: Mapping[str, int]) -> dict[str, int]:
        for name in refilled:
            wanted[name] = maximums.get(name, before[name])
        return {name: sheet.stats[name].clamp(min(wanted[name], maximums.get(name, wanted[name]))) for name in names}

    numbers = limited(tops)
    after = _with_changed_values(sheet, before, numbers)
    if sheet.stats.any_depend_on(names):  # a maximum may have moved, and a second pass goes by the new one
        after = with_new_maximums(sheet, after)
        numbers, tops = after.evaluate(needed)
        after = _with_changed_values(after, numbers, limited(tops))
        numbers, _ = after.evaluate(needed)
    moves = (Move(name, before[name], numbers[name], numbers[name] != wanted[name]) for name in names)
    after = after.with_ticks(_by_present_name(amounts.ticks, sheet)) if amounts.ticks else after
    return Applied(after, tuple(move for move in moves if move.stopped or move.before != move.after), amounts.effect)


def _with_changed_values(sheet: CustomSheet, old: Mapping[str, int], new: Mapping[str, int]) -> CustomSheet:
    return sheet.with_values({name: value for name, value in new.items() if value != old[name]})


def _by_present_name(amounts: Mapping[str, N], sheet: CustomSheet) -> dict[str, N]:
    """Return the amounts keyed by their stats' current names, less those that the game no longer stores."""
    if not amounts:
        return {}
    return {current: amount for name, amount in amounts.items() if (current := sheet.current_name(name))}


def apply_consequences(
    rule: ConsequenceRule, sheet: CustomSheet, dice: Dice, extra: Mapping[str, int] | None = None
) -> Applied:
    """Work out consequences on a sheet as it is now, with any `extra` names such as `damage`, and apply them."""
    evaluator = Evaluator({**sheet.numbers(rule.uses), **(extra or {})}, dice)
    return apply_amounts(rule.work_out(lambda _, formula: evaluator.value(formula).total), sheet)
