"""Evaluating a custom game's formulas, and writing down how each came out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.dice.display import faces_of, with_dice
from engine.dice.operations import Value
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, FormulaStep
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, Pool, Prefixed, children, has_dice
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

    def step(self, name: str, node: Node, holds: bool = False) -> FormulaStep:
        """Evaluate a formula as a named step to show. If it `holds`, later formulas can use it by that name."""
        value = self.value(node)
        step = FormulaStep(name=name, notation=self.notation(node), value=value.total)
        if holds:
            self.roller.held[name] = value
        return step

    def condition(self, when: Node, headline: str) -> str:
        """Write out an outcome's condition. One that compares the roll's total is written from its sign on."""
        if isinstance(when, Operation) and when.symbol in _COMPARISON_WORDS and when.left == Name(headline):
            return f"{when.symbol} {self.notation(when.right).removesuffix(f' {DIFFICULTY}')}"
        return self.notation(when)

    def notation(self, node: Node) -> str:
        """Write out an evaluated formula with its numbers and dice, or return "" once the card is full."""
        text = self._write(node) if self._room > 0 else ""
        self._room -= len(text)
        return text if self._room >= 0 else ""

    def _write(self, node: Node) -> str:
        return str(with_dice(node, self.roller, _FACES_SHOWN, self._substitute))

    def _substitute(self, node: Any) -> str | None:
        """Return the text to show in place of one part of a formula, or None to show it as usual."""
        numbers = self.roller.numbers
        match node:
            case Name() if node.name in numbers:
                return f"{number(numbers[node.name])} {self._labels.get(node.name, node.name)}".strip()
            case Name():
                return self.inlined_lines.get(node.name, node.name)
            case Operation(symbol="+" | "−", right=Name(name=name)) if name in numbers:
                amount = numbers[name] if node.symbol == "+" else -numbers[name]
                before = self._write(node.left)
                return f"{before} {plus(amount)} {self._labels.get(name, name)}".strip() if amount else before
            case Pool(count=Bracketed()) | Pool(sides=Bracketed()) if id(node) in self.roller.pools and not any(
                map(has_dice, children(node))
            ):
                sized, fallen = self.roller.pools[id(node)]
                plain = replace(sized.pool, count=sized.count, sides=sized.sides)
                return f"{plain} ({faces_of(sized, fallen, _FACES_SHOWN)})"
            case Call(function="if", arguments=(_, if_true, if_false)) if id(node) in self.roller.taken:
                taken = if_true if self.roller.taken[id(node)] else if_false
                return f"({self._write(taken)})" if isinstance(taken, Operation | Prefixed) else self._write(taken)
        return None


def in_words(steps: Iterable[FormulaStep]) -> list[str]:
    """Describe each step that has anything to show."""
    return [words for step in steps if (words := _describe_step(step))]


def _describe_step(step: FormulaStep) -> str:
    if step.value is None:
        return _describe_condition(step)
    value = number(step.value)
    has_arithmetic = any(sign in step.notation[1:] for sign in "+−×/(")
    if step.notation.partition(" ")[0] == value and not has_arithmetic:
        return f"{step.name}: {step.notation}"
    return f"{step.name}: {step.notation} = {value}" if step.notation else f"{step.name}: {value}"


def _describe_condition(step: FormulaStep) -> str:
    if not step.notation:
        return ""
    sign, _, rest = step.notation.partition(" ")
    words = f"{_COMPARISON_WORDS[sign]} {rest}" if sign in _COMPARISON_WORDS else step.notation
    return f"needed {words}" if step.is_needed else words
