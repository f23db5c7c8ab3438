"""The grammar, from loosest to tightest. `reading` adds what only players type: labels, repeats and questions.

formula    = all ("or" all)*             all     = negation ("and" negation)*
negation   = "not" negation | comparison comparison = sum (("<" | "<=" | ">" | ">=" | "=" | "!=") sum)?
sum        = product (("+" | "-") product)*        product = signed (("*" | "/") signed)*
signed     = ("+" | "-")* atom                     atom    = pool | number | name | call | "(" formula ")"
pool       = (number | "(" formula ")")? "d" (number | "%" | "F" | "(" formula ")") suffix*
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

from engine.dice.meaning import MOST_DICE, Sized
from engine.dice.tree import Bracketed, Call, Count, Die, Faces, Name, Node, Operation, Pool, Prefixed, Tally
from engine.errors import Refusal
from engine.text.names import Named, did_you_mean, key
from engine.text.parsing import one_line
from engine.text.wording import quoted

MOST_BRACKETS = 10
LARGEST_NUMBER = 1_000_000_000
MOST_IN_A_FORMULA = 300

# One character for one, so that positions still hold in the text as typed.
PLAIN = {ord(typed): plain for typed, plain in zip("−–—‐‑×✕÷⁄КД", "-----**//кд", strict=True)}
PLAIN |= {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}  # full-width forms
PLAIN |= {ord(letter): letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}

D = "[dwкд]"
NO_LETTER = r"(?![^\W\d]|['’])"
COMPARISON = r"(<=|>=|==|!=|<|>|=|≤|≥|≠)"
_SYMBOLS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_SIDES = rf"\d+|%|f(?=k[hl]?|d[hl]|r[or]|t[\d<>=≤≥]|m[ia]|{NO_LETTER})|(?=\()"
# With its sides left out, as in 3d+2, a d must not be the start of a word.
_POOL = re.compile(rf"(\d*)(?: (?={D}[\d%]))?{D}({_SIDES}|(?<=\d.)(?=(?:k[hl]?|d[hl]|x)?{NO_LETTER}))")
_ARITY = {"min": (1, 99), "max": (1, 99), "abs": (1, 1), "if": (3, 3), "highest": (1, 1), "lowest": (1, 1)}
RESERVED = frozenset({"and", "or", "not", "count", *_ARITY})


def is_reserved(name: str) -> bool:
    """Whether a formula could not tell this name from the language's own words."""
    plain = name.translate(PLAIN)
    return plain in RESERVED or bool((found := _POOL.match(plain)) and found[2])


def read_formula(typed: str, names: Mapping[str, str]) -> Node:
    """`names` has each name's proper spelling, by its key."""
    if len(typed) > MOST_IN_A_FORMULA:
        raise Refusal(f"A formula can have at most {MOST_IN_A_FORMULA} characters, and that has {len(typed):,}.")
    parser = Parser(one_line(typed), names)
    formula = parser.formula()
    if parser.rest:
        spaced = "".join([*re.findall(r"\w+$", parser.typed[: parser.position]), *re.findall(r"^ \w+", parser.rest)])
        if " " in spaced and key(spaced) in names:
            raise Refusal(f"In a formula, write {spaced} as {spaced.replace(' ', '_')}.")
        parser.refuse("an operator")
    return formula


class Parser:
    def __init__(self, typed: str, names: Mapping[str, str]) -> None:
        self.typed, self.text, self.names = typed, typed.translate(PLAIN), names
        self.position = self.depth = 0

    @property
    def rest(self) -> str:
        return self.typed[self.position :]

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def refuse(self, expected: str) -> NoReturn:
        raise Refusal(
            f"I expected {expected} {f'at {quoted(self.rest.strip())}' if self.rest.strip() else 'at the end'}."
        )

    def formula(self) -> Node:
        node = self._all()
        while self.take(r" ?\bor\b"):
            node = Operation(node, "or", self._all())
        return node

    def _all(self) -> Node:
        node = self._negation()
        while self.take(r" ?\band\b"):
            node = Operation(node, "and", self._negation())
        return node

    def _negation(self) -> Node:
        return Prefixed("not", self._negation()) if self.take(r" ?not\b") else self.comparison()

    def comparison(self) -> Node:
        left = self.sum()
        return Operation(left, symbol, self.sum()) if (symbol := self.comparing()) else left

    def comparing(self) -> str | None:
        found = self.take(f" ?{COMPARISON}")
        return _SYMBOLS.get(found[1], found[1]) if found else None

    def sum(self) -> Node:
        node = self._product()
        while operator := self.take(r" ?([+-])"):
            node = Operation(node, operator[1].replace("-", "−"), self._product())
        return node

    def _product(self) -> Node:
        node = self._signed()
        while operator := self.take(rf" ?([*/]|x(?= ?-?[\d(]| ?{D}[\d%]))"):
            node = Operation(node, "/" if operator[1] == "/" else "×", self._signed())
        return node

    def _signed(self) -> Node:
        signs = self.take(r"[ +-]+")
        atom = self.atom()
        return Prefixed("−", atom) if signs and signs[0].count("-") % 2 else atom

    def atom(self) -> Node:
        if self.take(r"\("):
            bracket = Bracketed(self._within_brackets(1, 1)[0])
            sides = self.take(rf"{D}({_SIDES})")
            return self._pool(bracket, sides[1]) if sides else bracket
        if self.take(r"\{"):
            return self._better_of()
        if self.take(r"count ?\("):
            return self._count()
        if call := self.take(rf"({'|'.join(_ARITY)}) ?\("):
            return Call(call[1], self._within_brackets(*_ARITY[call[1]]))
        if pool := self.take(_POOL):
            if not 1 <= (count := int(pool[1] or 1)) <= MOST_DICE:
                raise Refusal(f"A roll needs at least one die, and can have at most {MOST_DICE:,} dice in all.")
            return self._pool(count, pool[2])
        if digits := self.take(r"\d+"):
            return _bounded(digits[0])
        return self.name()

    def name(self) -> Node:
        word = self.take(r"[^\W\d][^\s()<>=≤≥≠!+*/,{}\[\]-]*")
        if word is None:
            self.refuse("dice, a number or a name")
        typed = self.typed[word.start() : word.end()]
        if key(typed) not in self.names:
            hint = did_you_mean(typed, [Named(name.replace(" ", "_")) for name in self.names.values()])
            raise Refusal(f"I don't know {quoted(typed)}.{hint}")
        return Name(self.names[key(typed)], typed)

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_BRACKETS:
            raise Refusal(f"Brackets can be nested at most {MOST_BRACKETS} deep.")

    def _close(self, closing: str) -> None:
        if not self.take(rf" ?\{closing}"):
            if self.rest:
                self.refuse(closing)
            raise Refusal(f"A bracket is opened and not closed. Add the {closing}, as in (1d6+2)*3.")
        self.depth -= 1

    def _within_brackets(self, least: int, most: int, closing: str = ")") -> tuple[Node, ...]:
        self._descend()
        parts = [self.formula()]
        while len(parts) < most and self.take(r" ?,"):
            parts.append(self.formula())
        if len(parts) < least:
            self.refuse("a comma and another part")
        self._close(closing)
        return tuple(parts)

    def _better_of(self) -> Node:
        parts = self._within_brackets(2, 99, "}")
        if not (kept := self.take(r"k([hl]?)1?(?![\dhl])")):
            self.refuse("kh1 or kl1, to keep one of them,")
        return Call("min" if kept[1] == "l" else "max", parts)

    def _count(self) -> Node:
        self._descend()
        inner = self.sum()
        if not (symbol := self.comparing()):
            self.refuse("a comparison, as in count(6d10>=7),")
        value = self.sum()
        self._close(")")
        return counting(inner, symbol, value)

    def _pool(self, count: int | Bracketed, typed: str) -> Node:
        if not typed and self.take(r"\("):
            pool = Pool(count, Bracketed(self._within_brackets(1, 1)[0]))
        else:
            pool = Pool(count, Die(typed.upper()) if typed in ("f", "66") else 100 if typed == "%" else int(typed or 6))
            pool = replace(pool, sides=Bracketed(66)) if pool.sides == 66 else pool  # written as 066
        while (longer := self.suffix(pool)) is not None:
            pool = longer
        if not isinstance(pool.sides, Bracketed):
            Sized(pool, 1, pool.sides)
        if isinstance(count, int) and pool.selector and pool.burst != "!":
            keeps = pool.selector.startswith("k")
            if pool.selected > (count if keeps else count - 1):
                raise Refusal(
                    f"I can't {'keep' if keeps else 'drop'} {pool.selected} of {count}. Try 4d6kh3, or 2d6+1d4 to add."
                )
        if not (hit := self.faces("t", "≥")):
            return pool
        return Tally(pool, hit, self.faces("f", "≤"))

    def faces(self, word: str, bare: str) -> Faces | None:
        found = self.take(rf"(?:{word})(?:(?!!=){COMPARISON}(-?\d+)|(\d+))")
        return found and Faces(_SYMBOLS.get(found[1], found[1]) or bare, _bounded(found[2] or found[3]))

    def suffix(self, pool: Pool) -> Pool | None:
        """The pool with the next suffix in it. Each kind may come once, in any order."""
        if not pool.reroll:
            for word, bare in (("ro", "="), ("rr", "="), ("ir", "≤")):
                if faces := self.faces(word, bare):
                    return replace(pool, reroll=faces, keeps_rerolling=word != "ro")
        if not pool.burst and (burst := self.take(r"!!(?!=)|!(?!=)|ie")):
            return replace(pool, burst=burst[0].replace("ie", "!"), bursts_on=self.bursts_on(pool, burst[0]))
        if pool.least is None and (limit := self.take(r"min?(\d+)")):
            return replace(pool, least=_bounded(limit[1]))
        if pool.most is None and (limit := self.take(r"max?(\d+)")):
            return replace(pool, most=_bounded(limit[1]))
        # After a space, d1 could be a die as well as a drop, so there it must be written dl1.
        keeping = rf" ?(k[hl]?|d[hl])(\d+|(?=t\d)|{NO_LETTER}(?! \d|-[a-z]))"
        if not pool.selector and (found := self.take(keeping) or self.take(r"(d)(\d+)")):
            if not (selected := _bounded(found[2] or "1")):
                raise Refusal(f"I can't keep or drop 0 dice. Leave out {found[0].strip()}.")
            return replace(pool, selector={"k": "kh", "d": "dl"}.get(found[1], found[1]), selected=selected)
        return None

    def bursts_on(self, pool: Pool, word: str) -> Faces | None:
        return self.faces("", "≥" if word == "ie" else "=")


def counting(inner: Node, symbol: str, value: Node) -> Node:
    if isinstance(inner, Pool) and isinstance(value, int):
        return Tally(inner, Faces(symbol, value))
    return Count(inner, symbol, value)


def _bounded(digits: str) -> int:
    if abs(int(digits)) > LARGEST_NUMBER:
        raise Refusal(f"A number in a roll can be at most {LARGEST_NUMBER:,}.")
    return int(digits)
