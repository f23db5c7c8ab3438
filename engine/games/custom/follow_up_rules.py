"""Parsing a game file's follow-ups, the entries under [after]."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from engine.dice.tree import Node, names_in
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.choices import Choice, read_choice
from engine.games.custom.formulas import FACE, Scope, at, steps_in
from engine.games.custom.mistakes import checking, report
from engine.games.custom.sharing import shared
from engine.games.custom.stats import Stats, require_name
from engine.text.names import Named

_MOST_REROLL_STEPS = 30  # it is worked out for each die


@dataclass(frozen=True, eq=False)
class FollowUpRule:
    """A parsed follow-up. `reroll` and `add` are keyed by the names of lines."""

    choice: Choice
    reroll: Mapping[str, Node]
    most: Node | None
    add: Mapping[str, Node]
    keep_better: bool
    times: int

    @property
    def name(self) -> str:
        return self.choice.name

    @cached_property
    def uses_to_offer(self) -> frozenset[str]:
        """Every name that decides whether it is offered, or what it adds."""
        formulas = (*self.reroll.values(), self.most or 0, *self.add.values())
        return self.choice.uses_before_dice.union(*map(names_in, formulas))

    @cached_property
    def uses(self) -> frozenset[str]:
        """Every name in it, with the lines that it changes."""
        return self.uses_to_offer.union(self.choice.uses, self.reroll, self.add)


def read_follow_up(
    name: str, entry: file_schema.FollowUp, stats: Stats, scope: Scope, lines: list[Named]
) -> FollowUpRule:
    """Parse a follow-up, which can change any of these lines: those of [roll], and those of the actions."""
    with_face = replace(scope, usable={*scope.usable, *scope.formulas.new_words(FACE)}, rule=f"{FACE}, {scope.rule}")

    def parse_reroll(typed: str) -> Node:
        formula = with_face.read(typed, dice=False)
        if steps_in(formula) > _MOST_REROLL_STEPS:
            raise Refusal(f"This can have {_MOST_REROLL_STEPS} names and operators, since each die is tried by it.")
        return formula

    choice = read_choice(name, entry, stats, scope, scope, scope, has_check=True)
    with at("reroll"):
        reroll = _by_line(entry.reroll, lines, parse_reroll)
    with at("most"):
        if entry.most is not None and not entry.reroll:
            report("This limits a reroll, and there is none.")
        most = None if entry.most is None else scope.read(entry.most, dice=False)
    with at("add"):
        add = _by_line(entry.add, lines, scope.read)
    return shared(FollowUpRule(choice, reroll, most, add, entry.keep_better, entry.times))


def _by_line(entries: Mapping[str, str], lines: list[Named], parse: Callable[[str], Node]) -> dict[str, Node]:
    """Parse a follow-up's formulas, keyed by the proper name of the roll's line that each is for."""
    formulas = {}
    for typed, formula in entries.items():
        with checking(typed):
            line = require_name(typed, lines, "a line of a roll")
            if line in formulas:
                raise Refusal(f"{line} is given twice.")
            formulas[line] = parse(formula)
    return formulas
