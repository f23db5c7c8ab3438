"""How a roll is made and judged in a custom game: its lines of formulas, and the outcomes that they lead to."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.dice.rolls import Outcome
from engine.dice.tree import Call, Name, Node, Operation, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.formulas import DIFFICULTY, GIVEN, Formulas, at
from engine.games.custom.stats import ON_THE_SHEET
from engine.text.names import Named

IN_A_CHECK = f"{ON_THE_SHEET}, the switches, the lines of [roll] that are above it, and {', '.join(GIVEN)}"

Lines = Sequence[tuple[str, Node]]
"""Named formulas, in the order in which they are rolled. Each can use those before it."""


@dataclass(frozen=True, eq=False)
class OutcomeRule:
    """An outcome and its condition. The last outcome has no condition, and is whatever is left."""

    outcome: Outcome
    when: Node | None
    has_dice: bool

    @property
    def condition_in_words(self) -> str:
        return "otherwise" if self.when is None else f"if {self.when}"


class RollRules:
    """A roll's lines and outcomes, with what can be known of them before any die is rolled."""

    def __init__(self, lines: Lines, outcome_rules: Sequence[OutcomeRule], opposed: Node | None = None) -> None:
        self.lines = lines
        self.outcome_rules = outcome_rules
        self.opposed = opposed  # what the two sides of an opposed check compare
        conditions = [rule.when for rule in outcome_rules if rule.when is not None]
        self.formulas = [*(formula for _, formula in lines), *conditions, opposed or 0]
        self.uses: set[str] = set().union(*map(names_in, self.formulas))  # every name in them
        self.outcome_index = _first_that_holds(conditions)  # one formula that picks the outcome, for the odds
        self.weakest_success = next((rule for rule in reversed(outcome_rules) if rule.outcome.success), None)
        self._lines_with_dice = {name for name, formula in lines if has_dice(formula)}
        self.inlined_in = self._find_inlined_lines()
        self.total_line = self._find_total_line()

    def with_dependents(self, names: set[str]) -> set[str]:
        """Return these names, and every line that depends on one of them."""
        names = set(names)
        for name, formula in self.lines:
            if names & names_in(formula):
                names.add(name)
        return names

    def _find_inlined_lines(self) -> dict[str, str]:
        """Map each line of dice that is used only once, in a sum, to that sum's line. A card shows it there."""
        uses = Counter(node.name for formula in self.formulas for node in walk(formula) if isinstance(node, Name))
        inlined = {}
        for name, formula in self.lines:
            for term in _terms_of_sum(formula):
                if isinstance(term, Name) and term.name in self._lines_with_dice and uses[term.name] == 1:
                    inlined[term.name] = name
        return inlined

    def _find_total_line(self) -> str:
        """Return the line whose value a card gives as what was rolled: the last that success is judged by."""
        formulas = dict(self.lines)
        random_lines = self.with_dependents(self._lines_with_dice)
        condition = self.weakest_success.when if self.weakest_success else None
        judged = names_in(condition or self.outcome_index) & random_lines
        line = [name for name in formulas if name in (judged or random_lines or formulas)][-1]

        # A margin, such as `total - difficulty`, is not what was rolled.
        formula = formulas[line]
        if isinstance(formula, Operation) and formula.symbol == "−":
            targets = self.with_dependents({DIFFICULTY})
            for rolled, target in ((formula.left, formula.right), (formula.right, formula.left)):
                if isinstance(rolled, Name) and rolled.name in random_lines and names_in(target) & targets:
                    return rolled.name
        return line


def read_lines(entries: Mapping[str, file_schema.FormulaEntry], formulas: Formulas, inputs: Collection[str]) -> Lines:
    """Declare and parse the lines of [roll], each of which can use these inputs and the lines above it."""
    for name, entry in entries.items():
        formulas.declare("roll", Named(name, entry.about, entry.aliases))
    usable = set(inputs)
    lines = []
    for name, entry in entries.items():
        with at("roll", name):
            lines.append((name, formulas.read(entry.formula, usable, IN_A_CHECK)))
        usable.add(name)
    return lines


def read_outcomes(
    entries: Sequence[file_schema.Outcome], formulas: Formulas, usable: Collection[str]
) -> list[OutcomeRule]:
    """Parse [[outcomes]], whose conditions can use these names."""
    rules = []
    for position, entry in enumerate(entries, 1):
        is_last = position == len(entries)
        with at("outcomes", position, "when"):
            if is_last and entry.when is not None:
                raise Refusal("The last outcome is whatever is left, so it has no when.")
            if not is_last and entry.when is None:
                raise Refusal("This is missing. Only the last outcome has none.")
            when = None if entry.when is None else formulas.read(entry.when, usable, IN_A_CHECK)
        outcome = Outcome(name=entry.name, success=entry.success, text=entry.text or entry.about)
        rules.append(OutcomeRule(outcome, when, has_dice(when or 0)))
    return rules


def _first_that_holds(conditions: Sequence[Node]) -> Node:
    """Build a formula for the index of the first true condition, or for their number if none is true."""
    formula: Node = len(conditions)
    for index in reversed(range(len(conditions))):
        formula = Call("if", (conditions[index], index, formula))
    return formula


def _terms_of_sum(node: Node) -> list[Node]:
    if isinstance(node, Operation) and node.symbol in "+−":
        return [*_terms_of_sum(node.left), node.right]
    return [node]
