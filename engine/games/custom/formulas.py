"""Reading a file's formulas, within limits on the work that they can ask for."""

from collections.abc import Collection

from engine.dice.grammar import is_reserved, read_formula
from engine.dice.rolling import Roller
from engine.dice.tree import Name, Node, Operation, Pool, children, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom.format import InvalidGameFile
from engine.text.names import Named, key

GIVEN = VALUE, SKILL, ATTRIBUTE, DIFFICULTY, MODIFIER = ("value", "skill", "attribute", "difficulty", "modifier")
"""The names that a check brings."""

MOST_STEPS = 5000


at = InvalidGameFile.at


def middle_face(sides: int) -> int:
    return (sides + 1) // 2


def steps_in(node: Node) -> int:
    return sum(1 for _ in walk(node))


class Formulas:
    """One space of names, and the formulas that are read in it."""

    def __init__(self) -> None:
        self.names = {name: name for name in GIVEN}
        self._homes = dict.fromkeys(GIVEN, "")
        self.steps = 0

    def declare(self, heading: str, named: Named) -> None:
        with at(heading, named.name):
            for name in (named.name, *named.aliases):
                if is_reserved(name.replace(" ", "_")) or key(name) in GIVEN:
                    raise Refusal(f"{name} already means something in formulas. Give it another name.")
                if (other := self.names.setdefault(key(name), named.name)) in self._homes:
                    raise Refusal(f"{other} is under [{self._homes[other]}] already. Give one of them another name.")
        self._homes[named.name] = heading

    def read(self, typed: str, usable: Collection[str], rule: str, dice: bool = True) -> Node:
        """`rule` says in words which names are usable here."""
        node = read_formula(typed, self.names)
        self.steps += steps_in(node)
        if self.steps > MOST_STEPS:
            raise Refusal(f"A game's formulas can have {MOST_STEPS:,} names, dice and operators in all.")
        for name in sorted(name for name in names_in(node) if name not in usable):
            raise Refusal(f"{name} can't be used here. This can use {rule}.")
        if not dice and has_dice(node):
            raise Refusal("This can't have dice, since it must come out the same each time.")
        if _is_constant(node):
            Roller(middle_face, {}).value(node)
        return node


def _is_constant(node: Node) -> bool:
    """Refuses a part that has no names or dice and fails, since it would at every roll."""
    parts = {id(each): _is_constant(each) for each in children(node)}
    if isinstance(node, Operation) and node.symbol == "/" and parts.get(id(node.right), True):
        Roller(middle_face, {}).value(Operation(1, "/", node.right))
    if isinstance(node, Pool) and all(parts.values()):
        Roller(middle_face, {}).sized(node)
    return all(parts.values()) and not isinstance(node, Name | Pool)
