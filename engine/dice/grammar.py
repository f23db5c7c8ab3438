"""The parser for formulas. `reader` extends it with what only players type: labels, repeats and questions.

From loosest to tightest:

    formula     = conjunction ("or" conjunction)*
    conjunction = negation ("and" negation)*
    negation    = "not" negation | comparison
    comparison  = sum (("<" | "<=" | ">" | ">=" | "=" | "!=") sum)?
    sum         = product (("+" | "-") product)*
    product     = signed (("*" | "/") signed)*
    signed      = ("+" | "-")* atom
    atom        = pool | number | name | call | "(" formula ")"
    pool        = (number | "(" formula ")")? "d" (number | "%" | "F" | "(" formula ")") suffix*
"""

import re
from collections.abc import Mapping

from engine.dice import fractions
from engine.dice.notation import COMPARISON, DIE_LETTER, LETTER, NO_LETTER, bounded, comparison_symbol, normalise
from engine.dice.operations import MOST_DICE
from engine.dice.pool_parser import PoolParser
from engine.dice.tree import (
    ROUNDING_FUNCTIONS,
    Bracketed,
    Call,
    Count,
    Faces,
    Name,
    Node,
    Operation,
    Pool,
    Prefixed,
    SuccessCount,
)
from engine.errors import Refusal
from engine.text.names import Named, did_you_mean, key
from engine.text.parsing import one_line
from engine.text.wording import quoted

MAX_BRACKET_DEPTH = 10
MAX_FORMULA_LENGTH = 300

_SIDES = rf"\d+|%|f(?=k[hl]?|d[hl]|r[or]|t[\d<>=≤≥(]|m[ia]|{NO_LETTER})|(?<=[\d)].)f(?=s)|(?=\()"
# With its sides left out, as in 3d+2, a d must not be the start of a word.
_OMITTED_SIDES = rf"(?<=\d.)(?=(?:k[hl]?|d[hl]|x)?{NO_LETTER})"
_POOL = re.compile(rf"(\d*)(?: (?={DIE_LETTER}[\d%]))?{DIE_LETTER}({_SIDES}|{_OMITTED_SIDES})")
_PRODUCT_OPERATOR = re.compile(rf" ?([*/]|x(?= ?-?\.?[\d(]| ?{DIE_LETTER}[\d%]))")

# The fewest and the most arguments of each function.
_ARITY = {"min": (1, 99), "max": (1, 99), "abs": (1, 1), "if": (3, 3), "highest": (1, 1), "lowest": (1, 1)}
# The rounding functions are not reserved, since Floor and Round are likely names in a game.
_RESERVED = frozenset({"and", "or", "not", "count", *_ARITY})
_ARITY |= dict.fromkeys(ROUNDING_FUNCTIONS, (1, 1))
_CALL = re.compile(rf"({'|'.join(_ARITY)}) ?\(")


def is_reserved(name: str) -> bool:
    """Return whether a formula would read this name as a keyword or as dice."""
    text = normalise(name)
    pool = _POOL.match(text)
    return text in _RESERVED or bool(pool and pool[2])


def read_formula(typed: str, names: Mapping[str, str]) -> Node:
    """Parse a formula from a game file. `names` maps the key of each usable name to its proper spelling."""
    if len(typed) > MAX_FORMULA_LENGTH:
        raise Refusal(f"A formula can have at most {MAX_FORMULA_LENGTH} characters, and that has {len(typed):,}.")
    parser = Parser(one_line(typed), names)
    formula = parser.formula()
    if parser.rest:
        last_word = re.findall(r"\w+$", parser.typed[: parser.position])
        next_word = re.findall(r"^ \w+", parser.rest)
        spaced_name = "".join(last_word + next_word)
        if " " in spaced_name and key(spaced_name) in names:
            raise Refusal(f"In a formula, write {spaced_name} as {spaced_name.replace(' ', '_')}.")
        if parser.rest.lstrip().startswith(("&", "|")):
            raise Refusal("Join conditions with “and” or “or”, as in total > 6 and total < 10.")
        if parser.comparison_operator():
            raise Refusal("Compare two things at a time, as in total > 6 and total < 10.")
        parser.refuse("an operator")
    fractions.require_no_decimals(formula)
    return formula


class Parser(PoolParser):
    """A recursive-descent parser, with one method for each rule of the grammar."""

    def __init__(self, typed: str, names: Mapping[str, str]) -> None:
        super().__init__(typed)
        self.names = names
        self.rewrites_fractions = True

    def formula(self) -> Node:
        """Parse a whole formula, stopping at the first text that can't continue it."""
        node = self._conjunction()
        while self.take(r" ?\bor\b"):
            node = Operation(node, "or", self._conjunction())
        return node

    def _conjunction(self) -> Node:
        """Parse conditions that are joined by `and`."""
        node = self._negation()
        while self.take(r" ?\band\b"):
            node = Operation(node, "and", self._negation())
        return node

    def _negation(self) -> Node:
        """Parse a comparison, with any `not` before it."""
        if self.take(r" ?not\b"):
            return Prefixed("not", self._negation())
        return self.comparison()

    def comparison(self) -> Node:
        """Parse a sum, or two sums that are compared."""
        left = self.sum()
        if symbol := self.comparison_operator():
            return Operation(left, symbol, self.sum())
        return left

    def comparison_operator(self) -> str | None:
        """Take a comparison operator, if one is next, and return its symbol."""
        match = self.take(f" ?{COMPARISON}")
        return comparison_symbol(match[1]) if match else None

    def sum(self) -> Node:
        """Parse products that are added or subtracted."""
        node = self._product()
        while operator := self.take(r" ?([+-])"):
            node = Operation(node, operator[1].replace("-", "−"), self._product())
        return node

    def _product(self) -> Node:
        """Parse factors that are multiplied or divided."""
        factors = [("×", self.signed())]
        while operator := self.take(_PRODUCT_OPERATOR):
            factors.append(("/" if operator[1] == "/" else "×", self.signed()))
        if len(factors) > 1 and self.rewrites_fractions:
            return fractions.build_product(fractions.divide_last(factors))
        return fractions.build_product(factors)

    def signed(self) -> Node:
        """Parse an atom, with any signs before it."""
        signs = self.take(r"[ +-]+")
        is_negative = signs is not None and signs[0].count("-") % 2 == 1
        atom = self.atom()
        return Prefixed("−", atom) if is_negative else atom

    def atom(self) -> Node:
        """Parse an operand. What players type may also have a label after it."""
        return self.operand()

    def operand(self) -> Node:
        """Parse a pool, a number, a name, a function call or a bracket."""
        if self.take(r"\("):
            parts = self._arguments(1, 99)
            if len(parts) > 1:
                return self._keep_one(parts)
            sides = self.take(rf"{DIE_LETTER}({_SIDES})")
            return self.pool(Bracketed(parts[0]), sides[1]) if sides else Bracketed(parts[0])
        if self.take(r"\{"):
            return self._keep_one(self._arguments(2, 99, "}"))
        if pool := self.take(_POOL):
            count = int(pool[1] or 1)
            if not 1 <= count <= MOST_DICE:
                raise Refusal(f"A roll needs at least one die, and can have at most {MOST_DICE:,} dice in all.")
            return self.pool(count, pool[2])
        if digits := self.take(r"\d*\.\d+|\d+"):
            return fractions.decimal_literal(digits[0]) if "." in digits[0] else bounded(int(digits[0]))
        if self.take(r"count ?\("):
            return self._count()
        if function := self.take(_CALL):
            call = Call(function[1], self._arguments(*_ARITY[function[1]]))
            if call.function in ROUNDING_FUNCTIONS:
                fractions.require_direct_division(call)
            return call
        return self.name()

    def name(self) -> Node:
        """Parse one of the known names."""
        word = self.take(LETTER + r"[^\s()<>=≤≥≠!+*/,{}\[\]-]*")
        if word is None:
            self.refuse("dice, a number or a name")
        typed = self.typed[word.start() : word.end()]
        if key(typed) not in self.names:
            names = [name.replace(" ", "_") for name in self.names.values()]
            is_call = self.typed[word.end() :].lstrip().startswith("(")
            hint = did_you_mean(typed, [Named(name) for name in (sorted(_RESERVED) if is_call else names)])
            raise Refusal(f"I don't know {quoted(typed)}.{hint}")
        return Name(self.names[key(typed)], typed)

    def bracket(self) -> Bracketed:
        """Parse a formula and its closing bracket. The opening one has been taken."""
        return Bracketed(self._arguments(1, 1)[0])

    def _open_bracket(self) -> None:
        """Count one more level of brackets, and refuse if they are nested too deeply."""
        self.depth += 1
        if self.depth > MAX_BRACKET_DEPTH:
            raise Refusal(f"Brackets can be nested at most {MAX_BRACKET_DEPTH} deep.")

    def _close_bracket(self, closing: str) -> None:
        """Take the closing bracket and leave its level, or refuse if it is missing."""
        if not self.take(rf" ?\{closing}"):
            if self.rest:
                self.refuse(closing)
            raise Refusal(f"A bracket is opened and not closed. Add the {closing}, as in (1d6+2)*3.")
        self.depth -= 1

    def _arguments(self, fewest: int, most: int, closing: str = ")") -> tuple[Node, ...]:
        """Parse formulas with commas between them, and the closing bracket."""
        self._open_bracket()
        arguments = [self.formula()]
        while len(arguments) < most and self.take(r" ?,"):
            arguments.append(self.formula())
        if len(arguments) < fewest:
            self.refuse("a comma and another part")
        self._close_bracket(closing)
        return tuple(arguments)

    def _keep_one(self, parts: tuple[Node, ...]) -> Node:
        """Parse the kh1 or kl1 after a group such as {1d8, 1d6}."""
        keep = self.take(r"k([hl]?)1?(?![\dhl])")
        if not keep:
            self.refuse("kh1 or kl1, to keep one of them,")
        return Call("min" if keep[1] == "l" else "max", parts)

    def _count(self) -> Node:
        """Parse the rest of a call such as count(6d10>=7), after its opening bracket."""
        self._open_bracket()
        start = self.position
        dice = self.sum()
        symbol = self.comparison_operator()
        if not symbol:
            # In count(3d10!>=8) the only comparison is the count's, so parse it again as that.
            positions = [at for at, depth in self.burst_comparisons if at > start and depth == self.depth]
            self.not_burst_comparisons.update(positions[-1:])
            if positions:
                self.position = start
                dice = self.sum()
                symbol = self.comparison_operator()
        if not symbol:
            self.refuse("a comparison, as in count(6d10>=7),")
        threshold = self.sum()
        self._close_bracket(")")
        return count_node(dice, symbol, threshold)


def count_node(dice: Node, symbol: str, threshold: Node) -> Node:
    """Return the node that counts the dice that compare with the threshold."""
    if isinstance(dice, Pool) and isinstance(threshold, int):
        return SuccessCount(dice, Faces(symbol, threshold))
    return Count(dice, symbol, threshold)
