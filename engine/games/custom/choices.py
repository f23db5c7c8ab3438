"""What a switch, a follow-up and an action share: a player chooses it, so it has a `when` and a `cost`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine import limits
from engine.dice.rolling import Roller
from engine.dice.tree import Name, Node, Operation, has_dice, names_in
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.consequences import (
    Checked,
    ConsequenceRule,
    Evaluate,
    read_amounts,
    read_rule,
    work_out_amounts,
)
from engine.games.custom.formulas import Scope, at, middle_face
from engine.games.custom.sharing import shared
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import CLASSES, Stats
from engine.text.wording import listed, number


@dataclass(frozen=True, eq=False)
class Choice:
    """When something may be chosen, what it costs, and what follows from it."""

    name: str
    when: Node | None
    cost: Mapping[str, Node]
    consequences: ConsequenceRule

    def __bool__(self) -> bool:
        return bool(self.when is not None or self.cost or self.consequences)

    @cached_property
    def conditions(self) -> list[Node]:
        """The parts of its `when` that must all hold, so that trying them can stop at the first that fails."""
        return [] if self.when is None else _split_on_and(self.when)

    @cached_property
    def why_not_allowed(self) -> str:
        """The message for when its `when` condition fails, which quotes that formula."""
        return f"{self.name} can't be used now. It needs: {self.when}."

    @cached_property
    def uses_before_dice(self) -> frozenset[str]:
        """Every name in its `when` and its `cost`."""
        return frozenset(name for formula in (self.when or 0, *self.cost.values()) for name in names_in(formula))

    @cached_property
    def uses(self) -> frozenset[str]:
        """Every name in its condition, its cost and its consequences."""
        return self.uses_before_dice | self.consequences.uses


def _split_on_and(formula: Node) -> list[Node]:
    if isinstance(formula, Operation) and formula.symbol == "and":
        return [*_split_on_and(formula.left), *_split_on_and(formula.right)]
    return [formula]


def read_choice(
    name: str, entry: file_schema.Choice, stats: Stats, when: Scope, cost: Scope, after_dice: Scope, has_check: bool
) -> Choice:
    """Parse an entry's `when`, `cost` and consequences, each in its own scope."""

    def parse_cost(typed: str) -> Node:
        formula = cost.read(typed)
        if has_dice(formula):
            raise Refusal("A cost is paid before any die is rolled, so it can't have dice. Put this under change.")
        if not names_in(formula) and Roller(middle_face, {}).value(formula).total < 0:
            raise Refusal("A cost is taken away, so write it with no minus. To gain something, use change.")
        return formula

    with at("when"):
        condition = None if entry.when is None else when.read(entry.when, dice=False)
    with at("cost"):
        costs = read_amounts(entry.cost, stats, parse_cost, has_check)
    return shared(Choice(name, condition, costs, read_rule(entry, stats, after_dice)))


def total_cost(
    choices: Collection[Choice],
    sheet: CustomSheet,
    evaluate: Evaluate,
    checked: Checked,
    held: Mapping[str, int] | None = None,
) -> dict[str, int]:
    """Return what these cost together. Refuse if one is not allowed, or if the sheet can't pay.

    `held` has all of the sheet's numbers, if they have been worked out already.
    """
    cost: dict[str, int] = {}
    for choice in choices:
        for condition in choice.conditions:
            if not evaluate("when", condition):
                raise Refusal(_why_not_allowed(choice, sheet.stats))
        for name, amount in work_out_amounts(choice.cost, evaluate, checked).items():
            if amount > 0:
                cost[name] = min(cost.get(name, 0) + amount, 2 * limits.LARGEST_NUMBER + 1)
    if not cost:
        return cost
    held = held or sheet.numbers(cost)
    for name, amount in cost.items():
        if held[name] - amount < max(0, sheet.stats[name].low):
            paid_for = listed(choice.name for choice in choices if choice.cost)
            price = describe_cost({name: amount}, sheet.stats)
            raise Refusal(f"{paid_for} would cost {price}, and {name} is at {number(held[name])}.")
    return cost


def _why_not_allowed(choice: Choice, stats: Stats) -> str:
    """Say why a choice's `when` fails: in words if it is one name on the sheet, and otherwise with its formula."""
    if not (isinstance(choice.when, Name) and choice.when.name in stats):
        return choice.why_not_allowed
    name = choice.when.name
    if stats[name].kind == CLASSES:
        return f"{choice.name} is only for the class {name}."
    return f"{choice.name} can't be used now, since {name} is 0."


def describe_cost(cost: Mapping[str, object], stats: Stats | None = None) -> str:
    """Write a cost, such as "1 Oil, 2 Luck". One of a plural takes its singular, if that is among its aliases."""
    phrases = []
    for name, amount in cost.items():
        has_singular = amount == 1 and stats and name.removesuffix("s") in stats[name].trait.aliases
        phrases.append(f"{amount} {name.removesuffix('s') if has_singular else name}")
    return ", ".join(phrases)
