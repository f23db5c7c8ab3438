"""Evaluating a custom game's formulas, and writing down how each came out."""

from collections.abc import Iterable, Mapping

from engine.dice.display import faces_of, with_dice
from engine.dice.operations import Value
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, FormulaStep
from engine.dice.tree import Call, Die, Name, Node, Operation, Pool, Prefixed
from engine.games.custom.formulas import DIFFICULTY
from engine.games.custom.sheet import cannot_work_out
from engine.text.wording import number, plus

_FACES_SHOWN, _ROOM = 30, 3000
_COMPARISON_WORDS = {"≥": "at least", "≤": "at most", ">": "over", "<": "under", "=": "exactly"}


class Evaluator:
    """Evaluates formulas with one sheet's numbers, and keeps the dice that they threw."""

    def __init__(
        self,
        numbers: Mapping[str, int],
        dice: Dice,
        labels: Mapping[str, str] | None = None,
        roller: Roller | None = None,
    ) -> None:
        self.roller = roller or Roller(dice, numbers)
        self.inlined_lines: dict[str, str] = {}  # the text of lines that are shown where they are used
        self._labels = labels or {}  # what to call the names that a check provides
        self._room = _ROOM  # characters that the card still has room for

    def value(self, node: Node) -> Value:
        """Evaluate a formula, or refuse if it needs a number that this sheet cannot work out."""
        try:
            return self.roller.value(node)
        except KeyError as missing:
            raise cannot_work_out(missing.args[0]) from None

    def step(self, name: str, node: Node) -> FormulaStep:
        """Evaluate a formula as a named step to show."""
        value = self.value(node)
        return FormulaStep(name=name, notation=self.notation(node), value=value.total)

    def condition(self, when: Node, headline: str) -> str:
        """Write out an outcome's condition. One that compares the roll's total is written from its sign on."""
        if not (isinstance(when, Operation) and when.symbol in _COMPARISON_WORDS):
            return self.notation(when)
        if isinstance(when.left, Name) and when.left.name == headline:
            return f"{when.symbol} {self.notation(when.right).removesuffix(f' {DIFFICULTY}')}"
        return self.notation(when)

    def notation(self, node: Node, known: str | None = None) -> str:
        """Write out an evaluated formula with its numbers and dice, unless that text is `known` already.

        Return "" once the card is full.
        """
        text = (known or self._write(node)) if self._room > 0 else ""
        self._room -= len(text)
        return text if self._room >= 0 else ""

    def _write(self, node: Node | Die) -> str:
        """Write one part of a formula, with numbers in place of the sheet's names, and only the branches taken."""
        roller, numbers = self.roller, self.roller.numbers
        if type(node) is Name:
            if node.name in numbers:
                return f"{number(numbers[node.name])} {self._labels.get(node.name, node.name)}".strip()
            return self.inlined_lines.get(node.name, node.name)
        if type(node) is int:
            return str(node)
        if type(node) is Operation:
            if node.symbol in "+−" and type(node.right) is Name and (name := node.right.name) in numbers:
                amount = numbers[name] if node.symbol == "+" else -numbers[name]
                before = self._write(node.left)
                return f"{before} {plus(amount)} {self._labels.get(name, name)}".strip() if amount else before
            return node.notation(self._write)
        if type(node) is Call and id(node) in roller.taken:
            taken = node.arguments[1 if roller.taken[id(node)] else 2]
            return f"({self._write(taken)})" if isinstance(taken, (Operation, Prefixed)) else self._write(taken)
        if type(node) is Pool and id(node) in roller.pools and node.is_sized_by_numbers:
            sized, fallen = roller.pools[id(node)]
            return f"{sized} ({faces_of(sized, fallen, _FACES_SHOWN)})"
        return with_dice(node, roller, _FACES_SHOWN, self._write)


def in_words(steps: Iterable[FormulaStep]) -> list[str]:
    """Describe each step of a roll's working that has anything to show."""
    return [words for step in steps if (words := _describe_step(step))]


def _describe_step(step: FormulaStep) -> str:
    """Write one step of a roll's working, such as "total: 4 + 2 = 6"."""
    if step.value is None:
        return _describe_condition(step)
    value = number(step.value)
    has_arithmetic = any(sign in step.notation[1:] for sign in "+−×/(")
    if step.notation.partition(" ")[0] == value and not has_arithmetic:
        return f"{step.name}: {step.notation}"
    return f"{step.name}: {step.notation} = {value}" if step.notation else f"{step.name}: {value}"


def _describe_condition(step: FormulaStep) -> str:
    """Write an outcome's condition for a roll's working, such as "needed at least 10"."""
    if not step.notation:
        return ""
    sign, _, rest = step.notation.partition(" ")
    words = f"{_COMPARISON_WORDS[sign]} {rest}" if sign in _COMPARISON_WORDS else step.notation
    if step.is_needed:
        return f"needed {words} for {step.name}" if step.is_better else f"needed {words}"
    return f"{step.name}: {words}"
