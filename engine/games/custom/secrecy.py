"""Telling which of a game file's formulas would give away the numbers on a sheet, if players saw their results."""

from collections.abc import Collection, Iterable
from enum import IntEnum

from engine.dice.tree import Call, Name, Node, Operation, Pool, Prefixed, children, is_comparison
from engine.games.custom.formulas import ATTRIBUTE, MODIFIER, SKILL, VALUE
from engine.games.custom.stats import PARTY, Stats


class Source(IntEnum):
    """Where a formula's result comes from. A sum has the highest source of its parts."""

    PUBLIC = 0  # only from what players know
    SHEET = 1  # from the sheet's numbers, with no dice
    DICE = 2


class Sources:
    """Finds the source of any formula in one roll. `secret` has any other names that players must not learn."""

    def __init__(self, stats: Stats, lines: Iterable[tuple[str, Node]] = (), secret: Collection[str] = ()) -> None:
        self._stats = stats
        self._by_name = dict.fromkeys((VALUE, SKILL, ATTRIBUTE, MODIFIER, *secret), Source.SHEET)
        for name, formula in lines:
            self._by_name[name] = self._source(formula)

    def is_party(self, name: str) -> bool:
        """Return whether this is the name of one of the party's shared counters."""
        return name in self._stats and self._stats[name].kind == PARTY

    def copies_sheet(self, formula: Node) -> bool:
        """Return whether a formula rests on the sheet's numbers with no dice to hide them."""
        return self._source(formula) is Source.SHEET

    def line_copies_sheet(self, name: str) -> bool:
        """Return whether the named line of the roll rests on the sheet's numbers with no dice to hide them."""
        return self._by_name.get(name) is Source.SHEET

    def copied_to_party(self, formulas: Iterable[tuple[str, Node]]) -> list[str]:
        """Return the party counters among these names whose formulas copy the sheet."""
        return [name for name, formula in formulas if self.is_party(name) and self.copies_sheet(formula)]

    def _source(self, node: Node) -> Source:
        """Return whether a formula's result comes from public numbers, from the sheet's, or from dice."""
        if isinstance(node, Name):
            is_on_sheet = node.name in self._stats and not self.is_party(node.name)
            return self._by_name.get(node.name, Source.SHEET if is_on_sheet else Source.PUBLIC)
        if isinstance(node, Pool) and node.sides != 1:
            return Source.DICE
        if isinstance(node, Call) and node.function == "if":
            condition, *branches = map(self._source, node.arguments)
            if Source.SHEET in branches or (condition is Source.SHEET and Source.PUBLIC in branches):
                return Source.SHEET
            return min(branches)
        source = max(map(self._source, children(node)), default=Source.PUBLIC)
        # Dice that only decide yes or no hide nothing, as in `arm * (1d6 > 3)`.
        return Source.PUBLIC if source is Source.DICE and _is_boolean_expression(node) else source


def _is_boolean_expression(node: Node) -> bool:
    return is_comparison(node) or (isinstance(node, Operation | Prefixed) and node.symbol in ("and", "or", "not"))
