"""Consequences: the keys `change`, `set`, `refill` and `effect`, wherever a game file has them.

`read_consequences` parses them, `ConsequenceRule.work_out` turns their formulas into amounts, and `apply_amounts`
moves a sheet's numbers by those. `apply_consequences` does the last two for one sheet.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine import limits
from engine.dice.rolls import Dice
from engine.dice.tree import Node, names_in
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.editing import refill_full_counters
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import ATTRIBUTE, SKILL, Formulas, at
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import CLASSES, DERIVED, Stats, require_name
from engine.rules.consequences import Amounts, Move, NewEffect
from engine.text.names import key

Parse = Callable[[str], Node]
Evaluate = Callable[[Node], int]


@dataclass(frozen=True)
class EffectRule:
    """An effect, with its numbers still as formulas."""

    name: str
    on: str
    damage: str  # rolled on each turn, so it stays as dice
    numbers: Mapping[str, Node]  # modifier, rounds and checks, if given

    def work_out(self, evaluate: Evaluate) -> NewEffect:
        numbers = {}
        for name, formula in self.numbers.items():
            low = -limits.LARGEST_NUMBER if name == "modifier" else 1
            numbers[name] = max(low, min(limits.LARGEST_NUMBER, evaluate(formula)))
        return NewEffect(name=self.name, on=self.on, damage=self.damage, **numbers)


@dataclass(frozen=True)
class ConsequenceRule:
    """Parsed consequences. `change` and `set` are keyed by a stat's name, or by `skill` or `attribute`."""

    change: Mapping[str, Node] = field(default_factory=dict)
    set: Mapping[str, Node] = field(default_factory=dict)
    refill: tuple[str, ...] = ()
    effect: EffectRule | None = None

    def __bool__(self) -> bool:
        return bool(self.change or self.set or self.refill or self.effect)

    @property
    def formulas(self) -> list[Node]:
        return [*self.change.values(), *self.set.values(), *(self.effect.numbers.values() if self.effect else ())]

    @property
    def uses(self) -> frozenset[str]:
        """Every name in its formulas."""
        return frozenset(name for formula in self.formulas for name in names_in(formula))

    def work_out(self, evaluate: Evaluate, checked: Mapping[str, Collection[str]] | None = None) -> Amounts:
        """Evaluate every formula once. `checked` has the stats that `skill` and `attribute` stand for."""

        def by_stat(formulas: Mapping[str, Node]) -> dict[str, int]:
            amounts: dict[str, int] = {}
            for name, formula in formulas.items():
                stats = (checked or {}).get(name, ()) if name in (SKILL, ATTRIBUTE) else (name,)
                amounts |= dict.fromkeys(stats, evaluate(formula))
            return amounts

        change, values = by_stat(self.change), by_stat(self.set)
        effect = self.effect.work_out(evaluate) if self.effect else None
        return Amounts(change=change, set=values, refill=self.refill, effect=effect)


class Applied(NamedTuple):
    """A sheet after some consequences. An effect is on the character and not the sheet, so the caller adds it."""

    sheet: CustomSheet
    moves: tuple[Move, ...]
    effect: NewEffect | None


def read_consequences(
    entry: file_schema.Changes, formulas: Formulas, stats: Stats, usable: Collection[str], rule: str
) -> ConsequenceRule:
    """Parse an entry's consequences. Their formulas can use the `usable` names, which `rule` describes."""

    def parse(typed: str) -> Node:
        return formulas.read(typed, usable, rule)

    has_check = SKILL in usable
    with at("change"):
        change = read_amounts(entry.change, stats, parse, has_check)
    with at("set"):
        values = read_amounts(entry.set, stats, parse, has_check)
        if both := change.keys() & values.keys():
            raise Refusal(f"{min(both)} is under change as well. Keep one of the two.")
    with at("refill"):
        with_maximum = [stat.trait for stat in stats.listed if stat.top is not None]
        typed_names = entry.refill if isinstance(entry, file_schema.Consequences) else ()
        refill = tuple(require_name(typed, with_maximum, "a counter that has a max") for typed in typed_names)
    with at("effect"):
        effect = _read_effect(entry.effect, formulas, stats, parse) if entry.effect else None
    return ConsequenceRule(change, values, refill, effect)


def read_amounts(entries: Mapping[str, str], stats: Stats, parse: Parse, has_check: bool) -> dict[str, Node]:
    """Parse a table such as `{ Oil = 1 }`, and return it keyed by the proper names of stored numbers."""
    amounts = {}
    for typed, formula in entries.items():
        with at(typed):
            is_checked = has_check and key(typed) in (SKILL, ATTRIBUTE)
            name = key(typed) if is_checked else _stored_name(typed, stats)
            if name in amounts:
                raise Refusal(f"{name} is given twice.")
            amounts[name] = parse(formula)
    return amounts


def _stored_name(typed: str, stats: Stats) -> str:
    name = require_name(typed, [stat.trait for stat in stats.listed], "an attribute, a skill or a counter")
    if stats[name].kind == DERIVED:
        raise Refusal(f"{name} comes from its formula, so it can't be changed. An effect can be on it.")
    if stats[name].kind == CLASSES:
        raise Refusal(f"{name} is a class, which only a GM can change.")
    return name


def _read_effect(entry: file_schema.Effect, formulas: Formulas, stats: Stats, parse: Parse) -> EffectRule:
    numbers = {}
    for name in ("modifier", "rounds", "checks"):
        if (typed := getattr(entry, name)) is not None:
            with at(name):
                numbers[name] = parse(typed)
    with at("on"):
        options = [stat.trait for stat in stats.listed if stat.can_check or stat.kind == DERIVED]
        on = require_name(entry.on, options, "a skill, an attribute or a derived number") if entry.on else ""
    with at("damage"):
        damage = str(formulas.read(entry.damage, (), "only numbers and dice")) if entry.damage else ""
    return EffectRule(entry.name, on, damage, numbers)


def apply_amounts(amounts: Amounts, sheet: CustomSheet) -> Applied:
    """Move a sheet's numbers, each as far as its limits allow. A maximum follows the numbers that it rests on."""
    names = {*amounts.change, *amounts.set, *amounts.refill}
    needed = sheet.stats.needed_for(names)
    before, _ = sheet.evaluate(needed)
    moves = []
    for stat in needed:
        if stat.name not in names or stat.kind == DERIVED:
            continue
        _, tops = sheet.evaluate(sheet.stats.needed_for([stat.name]))
        high = tops.get(stat.name, stat.high)
        wanted = amounts.set.get(stat.name, before[stat.name] + amounts.change.get(stat.name, 0))
        if stat.name in amounts.refill:
            wanted = high
        value = max(stat.low, min(high, wanted))
        if value != before[stat.name] or value != wanted:
            moves.append(Move(name=stat.name, before=before[stat.name], after=value, stopped=value != wanted))
        if value != sheet.numbers([stat.name])[stat.name]:
            sheet = refill_full_counters(sheet, sheet.with_values({stat.name: value}))
    return Applied(sheet, tuple(moves), amounts.effect)


def apply_consequences(
    rule: ConsequenceRule, sheet: CustomSheet, dice: Dice, extra: Mapping[str, int] | None = None
) -> Applied:
    """Work out consequences on a sheet as it is now, with any `extra` names such as `damage`, and apply them."""
    evaluator = Evaluator({**sheet.numbers(rule.uses), **(extra or {})}, dice)
    return apply_amounts(rule.work_out(lambda formula: evaluator.value(formula).total), sheet)
