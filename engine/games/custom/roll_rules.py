"""How a roll is made and judged in a custom game: its lines of formulas, and the outcomes that they lead to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.dice.rolls import Outcome
from engine.dice.tree import Bracketed, Call, Count, Name, Node, Operation, Pool, has_dice, names_in, walk
from engine.games.custom import file_schema
from engine.games.custom.card_text import CardText, read_card_text
from engine.games.custom.consequences import ConsequenceRule, read_rule
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.follow_up_rules import FollowUpRule
from engine.games.custom.formulas import DIFFICULTY, GIVEN, Scope, at, middle_face
from engine.games.custom.mistakes import report
from engine.games.custom.sharing import shared
from engine.games.custom.stats import ON_THE_SHEET, Stats
from engine.games.custom.targets import TargetRule
from engine.text.names import key

IN_A_CHECK = f"{ON_THE_SHEET}, the switches, the lines of [roll] that are above it, and {', '.join(GIVEN)}"

Lines = Sequence[tuple[str, Node]]
"""Named formulas, in the order in which they are rolled. Each can use those before it."""


@dataclass(frozen=True, eq=False)
class OutcomeRule:
    """An outcome and its condition. The last outcome has no condition, and is whatever is left."""

    outcome: Outcome
    when: Node | None
    has_dice: bool
    text: CardText
    consequences: ConsequenceRule
    target: TargetRule | None = None

    @property
    def condition_in_words(self) -> str:
        return "otherwise" if self.when is None else f"if {self.when}"


@dataclass(frozen=True, eq=False)
class RollRules:
    """A roll's lines and outcomes, with what can be known of them before any die is rolled.

    Most of that is found on first use, since each of a file's actions has its own, and may share long lines.
    """

    lines: Lines
    outcome_rules: Sequence[OutcomeRule]
    uses: frozenset[str]  # every name in its formulas
    opposed: Node | None = None  # what the two sides of an opposed check compare
    show: CardText = field(default_factory=CardText)
    follow_ups: Sequence[FollowUpRule] = ()
    also_uses: frozenset[str] = frozenset()  # the names in the rest of its action

    @property
    def formulas(self) -> list[Node]:
        """The formulas of its lines, of its outcomes' conditions, and for opposed checks."""
        return formulas_of(self.lines, self.outcome_rules, self.opposed)

    @property
    def outcome_index(self) -> Node:
        """One formula that picks the outcome, for the odds."""
        return _first_that_holds([rule.when for rule in self.outcome_rules if rule.when is not None])

    @cached_property
    def weakest_success(self) -> OutcomeRule | None:
        """The last listed outcome that counts as a success, or None if none does."""
        return next((rule for rule in reversed(self.outcome_rules) if rule.outcome.success), None)

    @cached_property
    def targets(self) -> list[TargetRule]:
        """What its outcomes do to an action's targets, for each outcome that does anything."""
        return [rule.target for rule in self.outcome_rules if rule.target]

    @cached_property
    def inputs(self) -> list[str]:
        """The numbers that its odds depend on."""
        return sorted(self.uses.difference(name for name, _ in self.lines))

    @cached_property
    def line_uses(self) -> set[str]:
        """Every name in its lines."""
        return set().union(*self.names_in_lines.values())

    @cached_property
    def all_uses(self) -> frozenset[str]:
        """Every name in its formulas, its words and its consequences."""
        parts = [part for rule in self.outcome_rules for part in (rule.text, rule.consequences, rule.target) if part]
        return self.uses.union(self.also_uses, self.show.uses, *(part.uses for part in parts))

    @cached_property
    def uses_to_offer(self) -> tuple[str, ...]:
        """Every name that decides which of its follow-ups are offered."""
        return tuple({name for follow_up in self.follow_ups for name in follow_up.uses_to_offer})

    @cached_property
    def pools(self) -> dict[int, tuple[str, int]]:
        """By the id of each pool in it, the name of the pool's formula and the pool's index there."""
        conditions = [(f"when {index}", rule.when or 0) for index, rule in enumerate(self.outcome_rules)]
        return {
            id(pool): (name, index)
            for name, formula in (*self.lines, *conditions, ("when opposed", self.opposed or 0))
            for index, pool in enumerate(node for node in walk(formula) if isinstance(node, Pool))
        }

    @cached_property
    def names_in_lines(self) -> dict[str, set[str]]:
        """The names that each line uses."""
        return {name: names_in(formula) for name, formula in self.lines}

    @cached_property
    def lines_with_dice(self) -> set[str]:
        """The names of the lines whose own formulas have dice."""
        return {name for name, formula in self.lines if has_dice(formula)}

    @cached_property
    def random_lines(self) -> set[str]:
        """The lines that have dice, or that depend on one that has."""
        return self.with_dependents(self.lines_with_dice)

    @cached_property
    def lines_of_only_dice(self) -> set[str]:
        """The names of the lines that are a pool of dice with no arithmetic."""
        return {name for name, formula in self.lines if _is_only_dice(formula)}

    def with_dependents(self, names: set[str]) -> set[str]:
        """Return these names, and every line that depends on one of them."""
        names = set(names)
        for name, used in self.names_in_lines.items():
            if names & used:
                names.add(name)
        return names

    def lines_behind(self, line: str) -> set[str]:
        """Return the lines whose dice count as this line's: itself or, if it throws none, those that it uses."""
        lines = {line}
        if line in self.lines_with_dice:
            return lines
        for name, used in reversed(self.names_in_lines.items()):
            if name in lines and name not in self.lines_with_dice:
                lines |= used
        return lines

    @cached_property
    def inlined_in(self) -> dict[str, str]:
        """Each line of dice that is used only once, in a sum, with that sum's line. A card shows it there."""
        uses = Counter(node.name for formula in self.formulas for node in walk(formula) if isinstance(node, Name))
        inlined = {}
        for name, formula in self.lines:
            for _, term in _terms_of_sum(formula):
                if isinstance(term, Name) and term.name in self.lines_with_dice and uses[term.name] == 1:
                    inlined[term.name] = name
        return inlined

    @cached_property
    def fixed_notation(self) -> dict[str, str]:
        """The working of each line that reads the same in every roll, as `count(pool ≥ 5)` does."""
        names = {name for name, _ in self.lines}.difference(self.inlined_in)
        fixed = {}
        for name, formula in self.lines:
            has_branches = any(isinstance(node, Call) and node.function == "if" for node in walk(formula))
            if self.names_in_lines[name] <= names and not (has_dice(formula) or has_branches):
                fixed[name] = Evaluator({}, middle_face).notation(formula)
        return fixed

    @cached_property
    def total_line(self) -> str:
        """The line whose value a card gives as what was rolled: the last that success is judged by, if it has any."""
        formulas = dict(self.lines)
        if not formulas:
            return ""
        random_lines = self.random_lines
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

    @cached_property
    def total_name(self) -> str:
        """The total line's name, if "Rolled" would misdescribe it: a margin or, beside a `show`, a count of dice."""
        counts = {name for name, formula in self.lines if any(isinstance(node, Count) for node in walk(formula))}
        is_a_count = self.show and self.total_line in self.with_dependents(counts)
        return self.total_line if is_a_count or self._total_is_a_margin else ""

    @property
    def _total_is_a_margin(self) -> bool:
        """Whether the total line sets its dice against a number, as `4dF + value - difficulty` and `value - 3d6` do."""
        if key(self.total_line) in ("total", "roll", "result"):  # the difficulty is then only a penalty
            return False
        random_lines = self.random_lines
        targets = self.with_dependents({DIFFICULTY})
        dice_signs, has_target = set(), False
        for sign, term in _terms_of_sum(dict(self.lines)[self.total_line]):
            if has_dice(term) or names_in(term) & random_lines:
                dice_signs.add(sign)
            elif sign < 0 and names_in(term) & targets:
                has_target = True
        return has_target or dice_signs == {-1}


def formulas_of(lines: Lines, outcome_rules: Sequence[OutcomeRule], opposed: Node | None = None) -> list[Node]:
    """Return the formulas of these lines and of these outcomes' conditions, and the one for opposed checks."""
    conditions = [rule.when for rule in outcome_rules if rule.when is not None]
    return [*(formula for _, formula in lines), *conditions, opposed or 0]


def read_lines(entries: Mapping[str, str], scope: Scope) -> Lines:
    """Parse a roll's lines, each of which can use the scope's names and the lines above it."""
    usable = set(scope.usable)
    lines = []
    for name, typed in entries.items():
        with at("roll", name):
            lines.append((name, replace(scope, usable=usable).read(typed)))
        usable.add(name)
    return lines


def read_show(typed: str, scope: Scope) -> CardText:
    """Parse a game file's `text` or `show`: words for a roll's card, with formulas in curly brackets."""
    return read_card_text(typed, scope.formulas, scope.usable, scope.local)


def read_outcomes(
    entries: Sequence[file_schema.Outcome], stats: Stats, scope: Scope, after_dice: Scope
) -> list[OutcomeRule]:
    """Parse outcomes. Their conditions are in `scope`, and their words and consequences in `after_dice`."""
    rules = []
    for position, entry in enumerate(entries, 1):
        is_last = position == len(entries)
        with at("outcomes", position, "when"):
            if is_last and entry.when is not None:
                report("The last outcome is whatever is left, so it has no when.")
            if not is_last and entry.when is None:
                report("This is missing. Only the last outcome has none.")
            when = None if entry.when is None else scope.read(entry.when)
        outcome = Outcome(name=entry.name, success=entry.success, text=entry.text or entry.about)
        with at("outcomes", position):
            text, consequences = read_show(outcome.text, after_dice), read_rule(entry, stats, after_dice)
            if entry.tick is not None:
                with at("tick"):
                    consequences = replace(consequences, tick=after_dice.read(entry.tick, dice=False))
            rules.append(shared(OutcomeRule(outcome, when, has_dice(when or 0), text, consequences)))
    return rules


def _first_that_holds(conditions: Sequence[Node]) -> Node:
    """Build a formula for the index of the first true condition, or for their number if none is true."""
    formula: Node = len(conditions)
    for index in reversed(range(len(conditions))):
        formula = Call("if", (conditions[index], index, formula))
    return formula


def _terms_of_sum(node: Node) -> list[tuple[int, Node]]:
    """Return the terms of a sum, each with 1 if it is added or −1 if it is taken away."""
    if isinstance(node, Operation) and node.symbol in "+−":
        return [*_terms_of_sum(node.left), (1 if node.symbol == "+" else -1, node.right)]
    return [(1, node)]


def _is_only_dice(node: Node) -> bool:
    """Return whether a formula is a bare pool of dice, perhaps in brackets or in every branch of an `if`."""
    if isinstance(node, Call) and node.function == "if":
        return all(map(_is_only_dice, node.arguments[1:]))
    return _is_only_dice(node.inner) if isinstance(node, Bracketed) else isinstance(node, Pool)
