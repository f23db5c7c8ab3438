"""The part of the parser that reads a pool of dice and its suffixes, such as 4d6ro1kh3."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import NoReturn

from engine.dice.notation import COMPARISON, LETTER, NO_LETTER, bounded, comparison_symbol, normalise
from engine.dice.operations import SizedPool
from engine.dice.tree import (
    Bracketed,
    Die,
    Faces,
    Name,
    Node,
    Parameter,
    Pool,
    SuccessCount,
    formula_parameters,
    has_dice,
)
from engine.errors import Refusal
from engine.text.wording import quoted

_NUMBER_OR_BRACKET = r"(?=[\d(])"
# After a space, d1 could be a die as well as a drop, so there it must be written dl1.
_SELECTOR = re.compile(rf" ?(k[hl]?|d[hl])(?:(?=[\d(]|t\d)|{NO_LETTER}(?! \d|-[a-z]))|(d)(?=\d)")
_FULL_SELECTORS = {"k": "kh", "d": "dl"}
_BURST = re.compile(r"!!(?!=)|!o(?!r\b)|!(?!=)|ie")
_SORT = re.compile(r"s(?:[ad](?![hls\d]))?")


@dataclass
class PoolDraft:
    """A pool whose suffixes are still being read."""

    pool: Pool
    hit: Faces | None = None
    miss: Faces | None = None
    double: Faces | None = None


class PoolParser(ABC):
    """A position in some text, with the methods that parse a pool from there."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = normalise(typed)
        self.position = 0
        self.depth = 0  # of brackets
        # In 3d10!>=8 the comparison usually says which faces burst. These let the parser go back on that.
        self.burst_comparisons: list[tuple[int, int]] = []  # the position and depth of each that was read so
        self.not_burst_comparisons: set[int] = set()  # positions

    @abstractmethod
    def operand(self) -> Node:
        """Parse a pool, a number, a name, a function call or a bracket."""

    @abstractmethod
    def bracket(self) -> Bracketed:
        """Parse a formula and its closing bracket. The opening one has been taken."""

    @property
    def rest(self) -> str:
        """The text that has not been read yet, as it was typed."""
        return self.typed[self.position :]

    def peek(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Match the pattern at the current position, without moving."""
        return re.compile(pattern).match(self.text, self.position)

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Match the pattern at the current position, and move past it if it matches."""
        match = re.compile(pattern).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def refuse(self, expected: str) -> NoReturn:
        """Raise a refusal that says what was expected at the current position."""
        rest = self.rest.strip()
        place = quoted(rest) if rest else "the end"
        raise Refusal(f"I expected {expected} at {place}.")

    def pool(self, count: int | Bracketed, sides: str) -> Pool | SuccessCount:
        """Parse the rest of a pool, given its count and the text that was matched for its sides."""
        draft = PoolDraft(Pool(count, self._sides(sides)))
        while self.suffix(draft):
            pass
        _validate(draft.pool)
        if draft.hit:
            return SuccessCount(draft.pool, draft.hit, draft.miss, draft.double)
        if draft.miss or draft.double:
            raise Refusal("f and ds need a t to say which dice count, as in 6d10t7f1. Put # before a label.")
        return draft.pool

    def _sides(self, text: str) -> int | Bracketed | Die:
        """Return the sides that the text after a d means. With no text, parse a formula in brackets or assume 6."""
        if not text:
            return self.bracket() if self.take(r"\(") else 6
        if text in ("f", "66"):
            return Die(text.upper())
        if text == "%":
            return 100
        # 066 is one die of 66 sides, and without brackets it would print as d66.
        return Bracketed(66) if int(text) == 66 else int(text)

    def suffix(self, draft: PoolDraft) -> bool:
        """Add the next suffix to the draft, and return whether there was one. Each may come once, in any order."""
        if not self.peek(r" ?[a-z!]"):
            return False
        if pool := self._pool_suffix(draft.pool):
            draft.pool = pool
        elif not draft.hit and (hit := self.faces("t", "≥")):
            draft.hit = hit
        elif not draft.miss and (miss := self.faces("f", "≤")):
            draft.miss = miss
        elif not draft.double and (double := self.faces("ds", "≥")):
            draft.double = double
        else:
            return False
        return True

    def _pool_suffix(self, pool: Pool) -> Pool | None:
        """Parse one reroll, burst, limit, keep, drop or sort suffix, and return the pool with it, or else None."""
        if not pool.reroll:
            for word, default_symbol in (("ro", "="), ("rr", "="), ("ir", "≤")):
                if faces := self.faces(word, default_symbol):
                    return replace(pool, reroll=faces, keeps_rerolling=word != "ro")
        if not pool.burst and (burst := self.take(_BURST)):
            faces = self.burst_faces(pool, "≥" if burst[0] == "ie" else "=")
            return replace(pool, burst="!" if burst[0] == "ie" else burst[0], bursts_on=faces)
        if pool.minimum is None and self.take(f"min?{_NUMBER_OR_BRACKET}"):
            return replace(pool, minimum=self._parameter())
        if pool.maximum is None and self.take(f"max?{_NUMBER_OR_BRACKET}"):
            return replace(pool, maximum=self._parameter())
        if not pool.selector and (match := self.take(_SELECTOR)):
            word = match[1] or match[2]
            selected = self._parameter() if self.peek(_NUMBER_OR_BRACKET) else 1
            if selected == 0:
                raise Refusal(f"I can't keep or drop 0 dice. Leave out {word}0.")
            return replace(pool, selector=_FULL_SELECTORS.get(word, word), selected=selected)
        if not pool.sort and (sort := self.take(_SORT)):
            return replace(pool, sort="sd" if sort[0] == "sd" else "s")
        return None

    def _parameter(self) -> Parameter:
        """Parse a number, a formula in brackets, or a name."""
        if digits := self.take(r"-?\d+"):
            return bounded(int(digits[0]))
        if self.take(r"\("):
            return self.bracket()
        start = self.position
        name = self.operand()
        if not isinstance(name, Name):
            self.position = start
            self.refuse("a number, a name or a formula in brackets")
        return Bracketed(name)

    def faces(self, word: str, default_symbol: str) -> Faces | None:
        """Parse a suffix that names faces, such as t7 or ro<3. With no comparison, `default_symbol` applies."""
        match = self.take(rf"{word}(?:(?!!=){COMPARISON}(?=-?\d|\(|{LETTER})|{_NUMBER_OR_BRACKET})")
        if not match:
            return None
        return Faces(comparison_symbol(match[1] or default_symbol), self._parameter())

    def burst_faces(self, pool: Pool, default_symbol: str) -> Faces | None:
        """Parse the faces that burst, if they are given. A comparison with dice is left to compare the total."""
        start = self.position
        if start in self.not_burst_comparisons:
            return None
        if self.peek(COMPARISON):
            self.burst_comparisons.append((start, self.depth))
        if comparison := self.take(rf"(?!!=){COMPARISON}(?=\(|{LETTER})"):
            value = self.operand()
            if isinstance(value, Name):
                value = Bracketed(value)
            if isinstance(value, Bracketed) and not has_dice(value):
                return Faces(comparison_symbol(comparison[1]), value)
            self.not_burst_comparisons.add(start)
            self.position = start
            return None
        faces = self.faces("", default_symbol)
        if faces and has_dice(faces.value):
            raise Refusal("The faces that burst can't depend on dice. Use a number or a name, as in 3d10!>=8.")
        return faces


def _validate(pool: Pool) -> None:
    """Refuse a pool that could never be rolled, as far as that can be told without evaluating any formula."""
    if not isinstance(pool.sides, Bracketed):
        known = Pool(pool.count, pool.sides) if formula_parameters(pool) else pool
        SizedPool(known, 1, pool.sides)
    adds_dice = pool.burst in ("!", "!o")
    if pool.selector and not adds_dice and isinstance(pool.count, int) and isinstance(pool.selected, int):
        keeps = pool.selector.startswith("k")
        if pool.selected > (pool.count if keeps else pool.count - 1):
            verb = "keep" if keeps else "drop"
            raise Refusal(f"I can't {verb} {pool.selected} of {pool.count}. Try 4d6kh3, or 2d6+1d4 to add.")
