"""Rolling a file's formulas, and writing down how each came out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.dice.meaning import Value
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Worked
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, Pool, Prefixed, children, has_dice
from engine.dice.working import faces_of, with_dice
from engine.games.custom.formulas import DIFFICULTY
from engine.games.custom.sheet import cannot_work_out
from engine.text.wording import number, plus

_FACES_SHOWN, _ROOM = 30, 3000
_NEEDED = {"≥": "at least", "≤": "at most", ">": "over", "<": "under", "=": "exactly"}


class Working:
    def __init__(self, numbers: Mapping[str, int], dice: Dice, labels: Mapping[str, str] | None = None) -> None:
        """`labels` has what to call the names that a check brings."""
        self.roller, self._labels, self._room = Roller(dice, numbers), labels or {}, _ROOM
        self.spelt_out: dict[str, str] = {}  # lines to show where they are used

    def value(self, node: Node) -> Value:
        try:
            return self.roller.value(node)
        except KeyError as missing:
            raise cannot_work_out(missing.args[0]) from None

    def step(self, name: str, node: Node, holds: bool = False) -> Worked:
        """If it `holds`, later formulas can use it by that name."""
        value = self.value(node)
        step = Worked(name=name, notation=self.notation(node), value=value.total)
        if holds:
            self.roller.held[name] = value
        return step

    def test(self, when: Node, headline: str) -> str:
        """One on the number that the card leads with is written from its sign on."""
        if isinstance(when, Operation) and when.symbol in _NEEDED and when.left == Name(headline):
            return f"{when.symbol} {self.notation(when.right).removesuffix(f' {DIFFICULTY}')}"
        return self.notation(when)

    def notation(self, node: Node) -> str:
        """Nothing, once a card's room is used up."""
        text = self._spelt(node) if self._room > 0 else ""
        self._room -= len(text)
        return text if self._room >= 0 else ""

    def _spelt(self, node: Node) -> str:
        return str(with_dice(node, self.roller, _FACES_SHOWN, self._instead))

    def _instead(self, node: Any) -> str | None:
        numbers = self.roller.numbers
        match node:
            case Name() if node.name in numbers:
                return f"{number(numbers[node.name])} {self._labels.get(node.name, node.name)}".strip()
            case Name():
                return self.spelt_out.get(node.name, node.name)
            case Operation(symbol="+" | "−", right=Name(name=name)) if name in numbers:
                amount, before = numbers[name] * (1 if node.symbol == "+" else -1), self._spelt(node.left)
                return f"{before} {plus(amount)} {self._labels.get(name, name)}".strip() if amount else before
            case Pool(count=Bracketed()) | Pool(sides=Bracketed()) if id(node) in self.roller.pools and not any(
                map(has_dice, children(node))
            ):
                sized, fallen = self.roller.pools[id(node)]
                plain = replace(sized.pool, count=sized.count, sides=sized.sides)
                return f"{plain} ({faces_of(sized, fallen, _FACES_SHOWN)})"
            case Call(function="if", arguments=(_, yes, no)) if id(node) in self.roller.taken:
                taken = yes if self.roller.taken[id(node)] else no
                return f"({self._spelt(taken)})" if isinstance(taken, Operation | Prefixed) else self._spelt(taken)
        return None


def in_words(steps: Iterable[Worked]) -> list[str]:
    return [words for step in steps if (words := _in_words(step))]


def _in_words(step: Worked) -> str:
    if step.value is None:
        sign, _, rest = step.notation.partition(" ")
        if sign in _NEEDED:
            return f"{'needed ' * step.is_needed}{_NEEDED[sign]} {rest}"
        return step.notation and "needed " * step.is_needed + step.notation
    is_plain = step.notation.partition(" ")[0] == number(step.value) and not set("+−×/(") & set(step.notation[1:])
    value = step.notation if is_plain else " = ".join(filter(None, (step.notation, number(step.value))))
    return f"{step.name}: {value}"
