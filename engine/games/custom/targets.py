"""A game file's `target`: what an action, or one of its outcomes, does to each of its targets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine import limits
from engine.dice.consequences import Save, TargetAmounts
from engine.dice.tree import Node, names_in
from engine.games.custom import file_schema
from engine.games.custom.consequences import Checked, ConsequenceRule, Evaluate, read_rule
from engine.games.custom.formulas import Scope, at
from engine.games.custom.mistakes import checking, report
from engine.games.custom.sharing import shared
from engine.games.custom.stats import Stats, require_trait

_DAMAGE, _HEALING, _DIFFICULTY = "Damage", "Healing", "Difficulty"

ReadDifficulty = Callable[[str, Scope], str | Node]
"""Parses a difficulty, and returns the name of one under [difficulties] or else a formula."""


@dataclass(frozen=True)
class TargetRule:
    """A game file's parsed `target`: the damage, healing, save and consequences for each target of an action."""

    formulas: Mapping[str, Node]  # its damage, its healing and its save's difficulty, if it has them
    consequences: ConsequenceRule
    save: Save | None

    @cached_property
    def uses(self) -> frozenset[str]:
        """Every name in its formulas and its consequences."""
        return self.consequences.uses.union(*map(names_in, self.formulas.values()))

    @property
    def named_formulas(self) -> list[tuple[str, Node]]:
        """Its formulas with what each is for, but for its damage, which is never secret, and its save's difficulty."""
        healing = [(name, formula) for name, formula in self.formulas.items() if name == _HEALING]
        return [*healing, *self.consequences.named_formulas]

    def work_out(self, evaluate: Evaluate, checked: Checked) -> TargetAmounts:
        """Evaluate every formula once, for all the targets."""
        values = {name: evaluate(name, formula) for name, formula in self.formulas.items()}
        save = self.save
        if save and _DIFFICULTY in values:
            difficulty = max(-limits.LARGEST_NUMBER, min(limits.LARGEST_NUMBER, values.pop(_DIFFICULTY)))
            save = save.but(difficulty=f"vs {difficulty}")
        values = {name: max(0, min(limits.LARGEST_AMOUNT, value)) for name, value in values.items()}
        amounts = self.consequences.work_out(evaluate, checked)
        return TargetAmounts(damage=values.get(_DAMAGE), heal=values.get(_HEALING), amounts=amounts, save=save)


def read_target(
    entry: file_schema.Target, stats: Stats, scope: Scope, in_pairs: bool, read_difficulty: ReadDifficulty
) -> TargetRule:
    """Parse a `target`. Its formulas are on the sheet of whoever acts."""
    formulas = {}
    for file_key, name, typed in (("damage", _DAMAGE, entry.damage), ("heal", _HEALING, entry.heal)):
        if typed is not None:
            with at(file_key):
                formulas[name] = scope.read(typed)
    consequences = read_rule(entry, stats, scope)
    if entry.half and entry.damage is None:
        report("half needs a damage to halve.", "half")
    if entry.save is None:
        if entry.difficulty is not None or entry.half:
            report('difficulty and half are for a save. Name what the targets roll, as in save = "Wits".')
        return shared(TargetRule(formulas, consequences, None))
    save = Save(trait="", half=entry.half)
    with checking("save"):
        save = save.but(trait=require_trait(entry.save, stats, in_pairs).name)
    if entry.difficulty is not None:
        with at("difficulty"):
            difficulty = read_difficulty(entry.difficulty, scope)
        if isinstance(difficulty, str):
            save = save.but(difficulty=difficulty)
        else:
            formulas[_DIFFICULTY] = difficulty
            save = save.but(rests_on_sheet=bool(names_in(difficulty)))
    return shared(TargetRule(formulas, consequences, save))
