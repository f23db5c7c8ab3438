"""Parsing a game file's formulas, and limiting how much work they can ask for."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from engine.dice.grammar import MAX_FORMULA_LENGTH, is_reserved, read_formula
from engine.dice.rolling import Roller
from engine.dice.tree import Name, Node, Operation, Pool, children, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom.mistakes import StopReading, checking, report
from engine.games.custom.mistakes import at as at
from engine.games.custom.sharing import shared
from engine.text.names import Named, key

GIVEN = VALUE, SKILL, ATTRIBUTE, DIFFICULTY, MODIFIER = ("value", "skill", "attribute", "difficulty", "modifier")
"""The names that every check provides to its formulas."""

AMOUNT, FACE, SUCCESS = "amount", "face", "success"
ATTACK, TICKED = "attack", "ticked"
NEW_WORDS = ("damage", AMOUNT, FACE, SUCCESS, ATTACK, TICKED)
"""Names that only some formulas have. A file may use them as names of its own, which then win."""

MOST_STEPS = 5000
_MOST_LETTERS_IN_BRACES = 25_000
_NAME_OF_A_MAX = re.compile(r"(?i)\bmax[_.](\w+)|\b(\w+)[_.]max\b")


def middle_face(sides: int) -> int:
    """Return a die's middle face. This stands in for random dice where a typical result is wanted."""
    return (sides + 1) // 2


def steps_in(node: Node) -> int:
    """Return the number of names, dice and operators in a formula."""
    return sum(1 for _ in walk(node))


class Formulas:
    """The names that a game file declares, and the parser for formulas that use them."""

    def __init__(self) -> None:
        self.names = {name: name for name in GIVEN}
        self._headings = dict.fromkeys(GIVEN, "")
        self.steps = 0
        self._letters_in_braces = 0

    def declare(self, heading: str, named: Named) -> None:
        """Add a name and its aliases from under a heading of the file. Report one that is reserved or in use."""
        for name in (named.name, *named.aliases):
            with checking(heading, named.name):
                _require_unreserved(name)
                if (other := self.names.setdefault(key(name), named.name)) in self._headings:
                    raise self._clash(name, other, is_alias=name != named.name)
        self._headings.setdefault(named.name, heading)

    def require_free(self, name: str) -> None:
        """Refuse a name that only some formulas are to have, if it is reserved or in use."""
        _require_unreserved(name)
        if other := self.names.get(key(name)):
            raise self._clash(name, other)

    def _clash(self, name: str, other: str, is_alias: bool = False) -> Refusal:
        """Return the refusal for a name or an alias that another entry has as either."""
        place = f"under [{self._headings[other]}] already"
        if key(name) != key(other):
            return Refusal(f"{name} is an alias of {other}, which is {place}. Remove that alias, or use another name.")
        if is_alias:
            return Refusal(f"its alias {name} is the name of an entry {place}. Remove that alias, or rename the entry.")
        return Refusal(f"{other} is {place}. Give one of them another name.")

    def new_words(self, *words: str) -> set[str]:
        """Return those of these words, such as `damage`, that the file has not taken as names of its own."""
        return {word for word in words if word not in self.names}

    def _parse(self, typed: str, usable: Collection[str], local: Mapping[str, str] | None) -> Node:
        """Parse a formula with the file's names, any `local` ones, and the built-in words that are `usable`."""
        return read_formula(
            typed, {word: word for word in NEW_WORDS if word in usable} | self.names | dict(local or {})
        )

    def read_in_text(self, typed: str, usable: Collection[str], local: Mapping[str, str]) -> Node | None:
        """Parse what a text has in curly brackets, or return None if that is no usable formula without dice."""
        self._letters_in_braces += len(typed) + 2
        if self._letters_in_braces > _MOST_LETTERS_IN_BRACES:
            raise Refusal(f"A game's texts can have {_MOST_LETTERS_IN_BRACES:,} characters in curly brackets in all.")
        try:
            node = self._parse(typed.strip(), usable, local)
            _is_constant(node)
        except Refusal:
            return None
        return None if has_dice(node) or any(name not in usable for name in names_in(node)) else node

    def read(
        self, typed: str, usable: Collection[str], rule: str, dice: bool = True, local: Mapping[str, str] | None = None
    ) -> Node:
        """Parse a formula that may use only the `usable` names, which `rule` describes.

        `local` has, by key, any names that only this part of the file has. A formula with a mistake is reported, and
        read as 1 so that the rest of the file can be checked.
        """
        node: Node = 1
        with checking():
            self._refuse_name_of_a_max(typed, local or {})
            node = self._checked(self._parse(typed, usable, local), usable, rule, dice)
        if self.steps > MOST_STEPS:
            report(f"A game's formulas can have {MOST_STEPS:,} names, dice and operators in all.")
            raise StopReading
        return shared(node)

    def _refuse_name_of_a_max(self, typed: str, local: Mapping[str, str]) -> None:
        """Refuse a name such as `hp_max`, for which the nearest name, `hp`, would be the wrong advice."""
        for match in _NAME_OF_A_MAX.finditer(typed[:MAX_FORMULA_LENGTH]):
            name = self.names.get(key(match[1] or match[2]), "")
            is_declared = key(match[0]) in self.names or key(match[0]) in local
            if self._headings.get(name) in ("counters", "party") and not is_declared:
                raise Refusal(f"A formula can't read the max of {name}. Use refill, or name that max under [derived].")

    def _checked(self, node: Node, usable: Collection[str], rule: str, dice: bool) -> Node:
        """Count a formula toward the file's size limit and return it, or refuse names or dice that it may not use."""
        self.steps += steps_in(node)
        if unusable := [name for name in names_in(node) if name not in usable]:
            raise Refusal(f"{min(unusable)} can't be used here. This can use {rule}.")
        if not dice and has_dice(node):
            raise Refusal("This can't have dice, since it must come out the same each time.")
        if _is_constant(node):
            Roller(middle_face, {}).value(node)
        return node


@dataclass(frozen=True)
class Scope:
    """The names that the formulas in one place of a file can use. See `Formulas.read`."""

    formulas: Formulas
    usable: Collection[str]
    rule: str
    local: Mapping[str, str] = field(default_factory=dict)

    def read(self, typed: str, dice: bool = True) -> Node:
        """Parse a formula that may use only this scope's names, and dice only if `dice` is true."""
        return self.formulas.read(typed, self.usable, self.rule, dice, self.local)


def _require_unreserved(name: str) -> None:
    """Refuse a name that already has a built-in meaning in formulas."""
    if is_reserved(name.replace(" ", "_")) or key(name) in GIVEN:
        raise Refusal(f"{name} already means something in formulas. Give it another name.")


def _is_constant(node: Node) -> bool:
    """Return whether a formula has no names or dice. Refuse any constant part that would fail at every roll."""
    constant_children = {id(child): _is_constant(child) for child in children(node)}
    if isinstance(node, Operation) and node.symbol == "/" and constant_children.get(id(node.right), True):
        Roller(middle_face, {}).value(Operation(1, "/", node.right))
    if isinstance(node, Pool) and all(constant_children.values()):
        Roller(middle_face, {}).sized(node)
    return all(constant_children.values()) and not isinstance(node, Name | Pool)
