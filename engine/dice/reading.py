"""Parsing dice notation. Text after the dice is a label, unless it looks like more notation."""

import re
from dataclasses import dataclass

from engine.dice.rolls import Roll
from engine.dice.tree import Bracketed, Negated, Node, Operation, Pool
from engine.errors import Refusal
from engine.text.parsing import one_line
from engine.text.wording import number, quoted

MOST_CHARACTERS = 200
MOST_DICE = 1000
MOST_SIDES = 1_000_000
MOST_REPEATS = 20
MOST_BRACKETS = 10
LARGEST_NUMBER = 1_000_000_000

# One character for one, so that positions still hold in the text as typed.
_PLAIN = {ord(typed): plain for typed, plain in zip("−–—‐‑×✕÷⁄", "-----**//", strict=True)}
_PLAIN |= {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}  # full-width forms
_PLAIN |= {ord(letter): letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}

_NO_LETTER = r"(?![^\W\d]|['’])"
# With its sides left out, as in 3d+2, a d must not be the start of a word.
_POOL = rf"(\d*)(?: (?=d[\d%]))?d(\d+|%|(?=(?:k[hl]?|d[hl]|x)?{_NO_LETTER}))"
_REPEATS = re.compile(r"(\d+)(?: ?[#x] ?(?=[(\d +-]*d)| (?=\(|\d+d))")
_MARKED_LABEL = re.compile(r"#|\[| !")
_COMPARISON = r" ?(<=|>=|==|<|>|=|≤|≥) ?(-?\d+)"
_SYMBOLS = {"<=": "≤", ">=": "≥", "==": "="}
_STARTS_AS_NOTATION = re.compile(
    r"[-+*/<>=≤≥!%^).,]|\((?![^\W\d])|\d(?!\d*(st|nd|rd|th)\b)|[a-z]{1,3}[<>=]?\d"
    r"|(x|d|k[hl]?|d[hl]|rr?|ro|adv|dis|advantage|disadvantage)( \d|$)|(adv|dis)\b"
    r"|(keep|drop) (the )?(high|low|best|worst|\d)|(plus|minus|times) \d|reroll|explod"
)
_HOLDS_NOTATION = re.compile(r"(?<![^\W\d])d[\d%]|[+*/<>=≤≥] ?\d|(?<![^\W\d])- ?\d")


@dataclass(frozen=True)
class Request:
    expression: Node
    repeats: int = 1
    comparison: tuple[str, int] | None = None
    label: str = ""

    @property
    def notation(self) -> str:
        """One roll, as it was read."""
        compared = f" {self.comparison[0]} {number(self.comparison[1])}" if self.comparison else ""
        return f"{self.expression}{compared}"


def looks_like_dice(typed: str) -> bool:
    return bool(re.match(r"[\d\s#x*(+-]*(\dd(?![a-z])|d[\d%])", typed.translate(_PLAIN)))


def read(typed: str) -> Request:
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A roll can have at most {MOST_CHARACTERS} characters, and that has {len(typed):,}.")
    return _read(one_line(typed))


def read_back(roll: Roll) -> Request:
    """The request behind a stored roll, whose notation is spaced out and may be longer than what was typed."""
    return _read(roll.what)


def _read(typed: str) -> Request:
    plain = typed.translate(_PLAIN)
    repeated = _REPEATS.match(plain)
    repeats, start = (int(repeated[1]), repeated.end()) if repeated else (1, 0)
    if not 1 <= repeats <= MOST_REPEATS:
        raise Refusal(f"A roll can be repeated 1 to {MOST_REPEATS} times.")
    marked = _MARKED_LABEL.search(plain, start)
    end = marked.start() if marked else len(plain)

    parser = _Parser(plain[:end], start)
    expression = parser.sum()
    compared = parser.take(_COMPARISON)
    if not parser.dice:
        raise Refusal(f"I found no dice in {quoted(typed)}. Try d20 or 2d6+3.")
    if parser.dice * repeats > MOST_DICE:
        raise Refusal(f"A roll can have at most {MOST_DICE:,} dice in all.")
    _require_label(typed[: parser.position], plain[parser.position : end])
    if plain[end:] == " !":
        raise Refusal("To roll the top face again, put the ! right after the dice, as in 3d6!")

    label = typed[end:].strip()
    label = label[1:-1] if label[:1] + label[-1:] == "[]" else label if label[:1] == "[" else label[1:]
    comparison = (_SYMBOLS.get(compared[1], compared[1]), _bounded(compared[2])) if compared else None
    return Request(expression, repeats, comparison, one_line(f"{typed[parser.position : end]} {label}"))


def _require_label(dice: str, rest: str) -> None:
    words = rest.strip()
    if words and (rest[0] != " " or _STARTS_AS_NOTATION.match(words) or _HOLDS_NOTATION.search(words)):
        raise Refusal(
            f"I read {dice}, but not {quoted(words)}. I know + − × /, brackets, kh, kl, dh, dl, ! and comparisons, "
            "as in 2d20kh1+5. If the rest is only a label, put # before it."
        )


def _bounded(digits: str) -> int:
    if abs(int(digits)) > LARGEST_NUMBER:
        raise Refusal(f"A number in a roll can be at most {LARGEST_NUMBER:,}.")
    return int(digits)


class _Parser:
    def __init__(self, text: str, position: int) -> None:
        self.text = text
        self.position = position
        self.dice = 0
        self._depth = 0

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def sum(self) -> Node:
        node = self._product()
        while operator := self.take(r" ?([+-])"):
            node = Operation(node, operator[1].replace("-", "−"), self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while operator := self.take(r" ?([*/]|x(?= ?-?[\d(]| ?d[\d%]))"):
            node = Operation(node, "/" if operator[1] == "/" else "×", self._signed())
        return node

    def _signed(self) -> Node:
        signs = self.take(r"[ +-]+")
        atom = self._atom()
        return Negated(atom) if signs and signs[0].count("-") % 2 else atom

    def _atom(self) -> Node:
        if self.take(r"\("):
            return self._bracketed()
        if pool := self.take(_POOL):
            return self._pool(pool[1], pool[2])
        if digits := self.take(r"\d+"):
            return _bounded(digits[0])
        rest = self.text[self.position :]
        where = f"at {quoted(rest)}" if rest else "at the end"
        raise Refusal(f"I expected dice or a number {where}. Try d20 or 2d6+3, with any label last, after #.")

    def _bracketed(self) -> Node:
        self._depth += 1
        if self._depth > MOST_BRACKETS:
            raise Refusal(f"Brackets can be nested at most {MOST_BRACKETS} deep.")
        inner = self.sum()
        if not self.take(r" ?\)"):
            raise Refusal("A bracket is opened and not closed. Add the ), as in (1d6+2)*3.")
        self._depth -= 1
        return Bracketed(inner)

    def _pool(self, typed_count: str, typed_sides: str) -> Pool:
        if not typed_count and not typed_sides:
            raise Refusal("A d needs a number with it, as in d20 or 3d.")
        count, sides = int(typed_count or 1), 100 if typed_sides == "%" else int(typed_sides or 6)
        if not 1 <= sides <= MOST_SIDES:
            raise Refusal(f"A die can have 1 to {MOST_SIDES:,} sides.")
        if not 1 <= count <= MOST_DICE:
            raise Refusal(f"A roll needs at least one die, and can have at most {MOST_DICE:,} dice in all.")
        self.dice += count
        explodes = bool(self.take("!"))
        if explodes and sides == 1:
            raise Refusal("A one-sided die would roll again for ever. Leave out the !")
        # After a space, d1 could be a die as well as a drop, so there it must be written dl1.
        selection = self.take(rf" ?(k[hl]?|d[hl])(\d+|{_NO_LETTER}(?! \d|-[a-z]))") or self.take(r"(d)(\d+)")
        if not selection:
            return Pool(count, sides, explodes)
        selector = {"k": "kh", "d": "dl"}.get(selection[1], selection[1])
        selected, keeps = int(selection[2] or 1), selector.startswith("k")
        if not 1 <= selected <= (count if keeps else count - 1):
            raise Refusal(
                f"I can't {'keep' if keeps else 'drop'} {selected} of {count}. Try 4d6kh3, or 2d6+1d4 to add."
            )
        return Pool(count, sides, explodes, selector, selected)
