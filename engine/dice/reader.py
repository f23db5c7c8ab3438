"""The parser for the dice in a roll as players type it. Where that has two readings, it asks."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

from engine.dice.grammar import Parser, count_node
from engine.dice.notation import COMPARISON, LETTER, starts_with_dice
from engine.dice.operations import SizedPool
from engine.dice.pool_parser import PoolDraft
from engine.dice.rolling import Roller
from engine.dice.tree import (
    Bracketed,
    Faces,
    Labelled,
    Name,
    Node,
    Operation,
    Pool,
    SuccessCount,
    children,
    evaluated,
    has_dice,
)
from engine.errors import Refusal, Unclear
from engine.text.names import Named, key, matches, search
from engine.text.wording import quoted

Numbers = Mapping[str, int]
"""The value of each name on a sheet."""

MAX_CHOICES = 5
_MAX_NAME_LENGTH = 80
_UNLIMITED = 10**18
_CONDITION = rf"(?:{COMPARISON}-?)?\d+"
_SPACE_BEFORE_SUFFIX = rf" (?=(?:t|f|ds|ie|ir|r[or]|min?|max?){_CONDITION}|t\(|ie(?:$| ?[+;#]| [a-z]{{1,2}}\d))"
_NUMERATOR = re.compile(r"(?<![\w.])(\d+) ?/ ?$")
_BARE_REROLL = rf" ?r({_CONDITION})"
# After a space, an e with no number could start a label.
_BARE_BURST = rf" ?e({_CONDITION})|e(?!{LETTER})| e(?=$| ?[+;#]| [a-z]{{1,2}}\d)"


class ExpressionReader(Parser):
    """Parses one expression, with names from a sheet, labels on its parts, and questions."""

    def __init__(self, typed: str, numbers: Numbers | None, is_stored: bool = False) -> None:
        """Start parsing. `numbers` is None if there is no sheet, and `is_stored` means the text was printed."""
        super().__init__(typed, {key(name): name for name in numbers or ()})
        self.numbers = numbers
        self.stored_until = len(typed) if is_stored else -1  # the end of the text that was printed from a tree
        self.pools: list[tuple[int, int, Pool | SuccessCount]] = []  # with the start and end of each
        self._atom_starts: list[int] = []  # of the atoms that are being read

    @property
    def in_stored_text(self) -> bool:
        """Whether what was just read was printed from a tree, so that its meaning is settled."""
        return self.position <= self.stored_until

    def ask(self, question: str, start: int, end: int, readings: Mapping[str, str]) -> NoReturn:
        """Ask about the text from `start` to `end`. `readings` maps each replacement for it to a description."""
        choices = {
            f"{text} · {description}": self.typed[:start] + text + self.typed[end:]
            for text, description in readings.items()
        }
        raise Unclear(question, choices)

    def _evaluator(self) -> Roller:
        """Return a roller for the parts of a roll that have no dice."""
        return Roller(lambda _: 1, self.numbers or {})

    def comparison(self) -> Node:
        """Parse a comparison. After a bare pool, as in 3d6>=5, it may compare the total or count the dice."""
        start = self.position + 1 if self.peek(" ") else self.position
        left = self.sum()
        middle = self.position
        symbol = self.comparison_operator()
        if not symbol:
            return left
        right = self.sum()
        pool = left.inner if isinstance(left, Labelled) else left
        if not isinstance(pool, Pool) or has_dice(right) or any(map(has_dice, children(pool))):
            return Operation(left, symbol, right)

        sized = self._evaluator().sized(pool)
        condition = Faces(symbol, self._evaluator().value(right).total)
        kept = sized.kept_count(sized.count)
        lowest, highest = sized.clamp(sized.faces[0]), sized.clamp(sized.faces[-1])
        can_exceed_faces = pool.burst == "!!" and not self.in_stored_text
        highest_die = sized.clamp(_UNLIMITED) if can_exceed_faces else highest
        is_single_die = kept == 1 and isinstance(pool.count, int)
        if is_single_die or not _can_pass_and_fail(condition, lowest, highest_die):
            return Operation(left, symbol, right)

        most_dice = sized.kept_count(2 * sized.count) if pool.burst == "!o" else kept
        highest_total = _UNLIMITED if pool.is_open_ended else most_dice * highest
        if isinstance(right, Operation) or _can_pass_and_fail(condition, kept * lowest, highest_total):
            self._ask_total_or_count(start, middle)
        count = count_node(pool, symbol, right)
        return replace(left, inner=count) if isinstance(left, Labelled) else count

    def _ask_total_or_count(self, start: int, middle: int) -> NoReturn:
        """Raise the question of whether the comparison just read tests the total, or counts the dice."""
        dice = self.typed[start:middle]
        comparison = self.typed[middle : self.position].strip()
        gap = " " if dice.endswith("!") else ""
        readings = {f"({dice}){comparison}": "the total", f"count({dice}{gap}{comparison})": "count the dice"}
        question = "Do you mean to compare the total, or to count the dice that get there?"
        self.ask(question, start, self.position, readings)

    def atom(self) -> Node:
        """Parse an operand, and any label in square brackets after it."""
        node = self.operand()
        if label := self.take(r" ?\[([^\[\]]*)\]"):
            return Labelled(node, self.typed[label.start(1) : label.end(1)])
        return node

    def operand(self) -> Node:
        """Parse an operand, trying names from the sheet first, and record where each pool is written."""
        start = self.position
        if end := self.end_of_sheet_name():
            self.position = end
            return Name(self.names[key(self.typed[start:end])])
        self._atom_starts.append(start)
        node = super().operand()
        self._atom_starts.pop()
        if isinstance(node, Pool | SuccessCount):
            self.pools.append((start, self.position, node))
            self._ask_if_a_fraction(start)
        return node

    def _ask_if_a_fraction(self, pool_start: int) -> None:
        """Ask about the pool that was just read if it ends a fraction, as in 1/2d6. As a division, that is 0."""
        dividend = _NUMERATOR.search(self.typed, 0, pool_start)
        pool = dividend and re.fullmatch(r"(\d+) ?(.+)", self.typed[pool_start : self.position])
        if not (dividend and pool) or self.in_stored_text:
            return
        numerator, denominator, die = int(dividend[1]), int(pool[1]), pool[2]
        if not 0 < numerator < denominator:
            return
        fraction = f"{numerator}/{denominator}"
        scaling = f"/{denominator}" if numerator == 1 else f"*{fraction}"
        readings = {
            f"ceil(1{die}{scaling})": f"{fraction} of a die, rounded up",
            f"1{die}{scaling}": f"{fraction} of a die, rounded down",
            f"{denominator}{die}{scaling}": f"{fraction} of {denominator} dice",
            f"{numerator}/({denominator}{die})": f"{numerator} divided by the dice",
        }
        question = f"{fraction} could be a fraction, or {denominator} the number of dice. Which do you mean?"
        self.ask(question, dividend.start(), self.position, readings)

    def end_of_sheet_name(self) -> int | None:
        """Return the end of the longest name from the sheet that starts here. It may have spaces in it."""
        if not self.names or not self.rest[:1].isalpha():
            return None
        for end in range(min(len(self.typed), self.position + _MAX_NAME_LENGTH), self.position, -1):
            name = self.typed[self.position : end]
            following = self.typed[end : end + 1]
            is_whole_word = key(name[-1]) and not following.isalnum() and following != "("
            if is_whole_word and key(name) in self.names and not starts_with_dice(name):
                return end
        return None

    def name(self) -> Node:
        """Parse the start of a name from the sheet, or ask which one a word means."""
        word = self.take(rf"{LETTER}\w*")
        if not word:
            self.refuse("dice or a number")
        typed = self.typed[word.start() : word.end()]
        options = [Named(name) for name in self.names.values()]
        found = matches(typed, options)
        if len(found) == 1 and len(typed) > 2 and not self.peek(f" {LETTER}"):
            return Name(found[0].name)
        if candidates := (found or search(typed, options))[:MAX_CHOICES]:
            choices = {option.name: self.typed[: word.start()] + option.name + self.rest for option in candidates}
            raise Unclear(f"Which number on the sheet is {quoted(typed)}?", choices)
        cause = "no sheet’s numbers can be used here" if self.numbers is None else "the sheet’s game has no such number"
        raise Refusal(f"I expected dice or a number at {quoted(typed)}, and {cause}. Try 2d6+3, with any label last.")

    def suffix(self, draft: PoolDraft) -> bool:
        """Parse a suffix, which may have a space before it. Ask about r and e, on which rollers disagree."""
        if not self.peek(r" ?[a-z!]"):
            return False
        start = self.position
        if not draft.pool.reroll and (match := self.take(_BARE_REROLL)):
            self._ask_about_suffix(start, {f"ro{match[1]}": "reroll once", f"rr{match[1]}": "reroll until it is not"})
        if not draft.pool.burst and (match := self.take(_BARE_BURST)):
            self._ask_about_suffix(start, _burst_readings(draft.pool, match[1] or ""))
        if super().suffix(draft):
            return True
        if self.take(_SPACE_BEFORE_SUFFIX) and super().suffix(draft):
            self._require_reachable_target(draft, start)
            return True
        self.position = start
        return False

    def _ask_about_suffix(self, start: int, readings: Mapping[str, str]) -> NoReturn:
        """Raise the question of which of these readings the ambiguous dice suffix just read has."""
        pool_start = self._atom_starts[-1]
        dice = self.typed[pool_start:start]
        question = f"Rollers differ on {quoted(self.typed[start : self.position].strip())}. Which do you mean?"
        self.ask(question, pool_start, self.position, {dice + suffix: text for suffix, text in readings.items()})

    def _require_reachable_target(self, draft: PoolDraft, start: int) -> None:
        """Refuse 1d20 T1000, which is far more likely to be a label than a count that is always 0."""
        pool, hit = draft.pool, draft.hit
        if not hit or not isinstance(hit.value, int) or not isinstance(pool.sides, int):
            return
        if hit.value > pool.sides and hit.symbol in "≥>=" and pool.burst != "!!":
            words = quoted(self.typed[start : self.position].strip())
            raise Refusal(f"No face of {pool} gets to {hit.value}. If {words} is only a label, put # before it.")

    def burst_faces(self, pool: Pool, default_symbol: str) -> Faces | None:
        """Parse the faces that burst. In 2d6!>=8 no face gets there, so the comparison is left for the total."""
        start = self.position
        is_comparison = bool(self.peek(COMPARISON))
        faces = super().burst_faces(pool, default_symbol)
        if not faces or isinstance(pool.sides, Bracketed):
            return faces
        is_formula = isinstance(faces.value, Bracketed)
        if is_formula and self.in_stored_text:
            return faces
        value = self._evaluator().value(faces.value).total
        condition = Faces(faces.symbol, value)
        die_faces = SizedPool(Pool(1, pool.sides), 1, pool.sides).faces
        if _can_pass_and_fail(condition, die_faces[0], die_faces[-1]):
            return faces
        if is_comparison and (is_formula or value >= die_faces[-1]):
            self.position = start
            return None
        if die_faces[0] not in condition:
            raise Refusal(f"No face of {pool} is {faces.symbol} {faces.value}, so none would burst.")
        return faces


def _burst_readings(pool: Pool, condition: str) -> dict[str, str]:
    """Return the suffixes that an e with this condition, as in 3d6e5, stands for in different rollers."""
    if condition.isdecimal() and int(condition) != pool.sides:
        return {
            f"!o>={condition}": f"{condition} or more bursts once",
            f"!>={condition}": f"{condition} or more bursts without end",
            f"!{condition}": f"only {condition} bursts, without end",
        }
    return {f"!o{condition}": "burst once", f"!{condition}": "burst without end"}


def _can_pass_and_fail(condition: Faces, lowest: int, highest: int) -> bool:
    """Return whether some numbers from `lowest` to `highest` meet the condition, and others don't."""
    nearest = min(highest, max(lowest, evaluated(condition.value)))
    return len({number in condition for number in (lowest, highest, nearest)}) == 2
