"""Everything that one request for dice holds: its rolls, their repeats and their labels."""

import re
from dataclasses import dataclass

from engine.dice import fractions, labels
from engine.dice.notation import DICE_FUNCTION, DIE_LETTER, LEADING_LABEL, LETTER, contains_dice
from engine.dice.operations import MOST_DICE, TOO_MANY_DICE
from engine.dice.reader import ExpressionReader, Numbers
from engine.dice.tree import Node, Pool, has_dice, names_in, walk
from engine.errors import Refusal
from engine.text.names import key
from engine.text.parsing import one_line
from engine.text.wording import quoted

MOST_ROLLS = 20

_REPEATS = re.compile(
    r"(\d+)(?: ?# ?"
    rf"| ?x ?(?=[(\d +-]*{DIE_LETTER}[\d%f(]|\d+d)"
    rf"|(?: | ?x ?)(?=[{{]|{DICE_FUNCTION}\()"
    rf"| (?=\(|\d+{DIE_LETTER}))"
)
_SPACED_COUNT = re.compile(rf"(\d+) ({DIE_LETTER}(?:\d+|%))")
_SIGNED_DIE = re.compile(rf"([+-]){DIE_LETTER}(\d+|%)")
_END_OF_WORDS = re.compile(r"[#;]| !|$")


@dataclass(frozen=True)
class Request:
    """The rolls for one card, and their label. It prints as notation that reads back as itself."""

    expressions: tuple[Node, ...]
    label: str = ""

    def __str__(self) -> str:
        if len(self.expressions) > 1 and len(set(self.expressions)) == 1:
            dice = f"{len(self.expressions)}#{self.expressions[0]}"
        else:
            dice = "; ".join(map(str, self.expressions))
        return f"{dice} # {self.label}" if self.label else dice

    @property
    def names(self) -> set[str]:
        """The names from a sheet that the rolls use."""
        return set().union(*map(names_in, self.expressions))


class RequestReader(ExpressionReader):
    """Parses a whole request, and leaves none of its text unread."""

    def __init__(self, typed: str, numbers: Numbers | None, is_stored: bool = False, can_repeat: bool = True) -> None:
        """Start parsing. Without `can_repeat`, 2 d6 is read as 2d6 with no question."""
        super().__init__(typed, numbers, is_stored)
        self._can_repeat = can_repeat and not is_stored
        self.labels: list[str] = []

    def request(self) -> Request:
        """Parse all of the text."""
        expressions: list[Node] = []
        while True:
            self.take(" ")
            self._leading_label()
            repeats = self.repeats()
            _require_room(len(expressions), repeats)
            rolls = self.rolls()
            _require_room(len(expressions), repeats * len(rolls))
            expressions += rolls * repeats
            if not self.take(r";(?! ?$| ?#)"):
                break
        pools = [node for expression in expressions for node in walk(expression) if isinstance(node, Pool)]
        if sum(pool.count for pool in pools if isinstance(pool.count, int)) > MOST_DICE:
            raise Refusal(TOO_MANY_DICE)
        marked_label = self.marked_label()
        return Request(tuple(expressions), one_line(f"{', '.join(filter(None, self.labels))} {marked_label}"))

    def _leading_label(self) -> None:
        """Parse a label before the dice, as in (Fire) 8d6."""
        match = self.peek(LEADING_LABEL)
        if not match or self.peek(r"\([^()]*\) (x(?![a-z]{2})|and\b|or\b)"):
            return
        words = self.typed[match.start() : match.end()].strip()[1:-1]
        if contains_dice(words):
            return
        die = re.match(rf"{DIE_LETTER}(\d+|%|f\b)", self.text[match.end() :])
        if die and key(words) in self.names:
            readings = {f"({words}){die[0]}": "that many dice", f"({words}) 1{die[0]}": "one die, with a label"}
            question = f"Is {quoted(words)} the number of dice, or a label?"
            self.ask(question, match.start(), match.end() + die.end(), readings)
        labels.require_leading_label(words)
        self.labels.append(words)
        self.position = match.end()

    def repeats(self) -> int:
        """Parse how many times the next roll is made."""
        spaced = self.peek(_SPACED_COUNT)
        if spaced and self._can_repeat and 1 < int(spaced[1]) <= MOST_ROLLS:
            count, die = spaced.groups()
            readings = {f"{count}{die}": "one roll", f"{count}#{die}": f"{count} separate rolls"}
            self.ask(f"Is {quoted(spaced[0])} one roll, or {count}?", *spaced.span(), readings)
        match = self.take(_REPEATS)
        return int(match[1]) if match else 1

    def rolls(self) -> tuple[Node, ...]:
        """Parse the next roll and the words after it. Only a saved roll can stand for more than one."""
        self._ask_about_signed_die()
        start = self.position
        self.pools.clear()
        expression = self.comparison()
        if not has_dice(expression):
            raise Refusal(f"I found no dice in {quoted(self.typed[start:])}. Try d20 or 2d6+3.")
        if "." in self.text:
            fractions.require_no_decimals(expression)
        roll_text = self._take_words(start)
        if not roll_text.words.strip():
            return (expression,)
        changed, label = labels.read_words(roll_text, self._parse_again)
        self.labels.append(label)
        return (changed or expression,)

    def _take_words(self, start: int) -> labels.RollText:
        """Move past the words that follow the dice, which began at `start`, and return the roll's text."""
        end = self.position
        stop = _END_OF_WORDS.search(self.text, end)
        self.position = stop.start() if stop else end
        pool_start, pool_end, pool = min(self.pools, key=lambda entry: entry[0])
        return labels.RollText(
            before=self.typed[:start],
            dice=self.typed[start:end],
            words=self.typed[end : self.position],
            after=self.rest,
            first_pool=pool,
            first_pool_span=(pool_start - start, pool_end - start),
        )

    def _parse_again(self, notation: str) -> Node:
        """Parse dice that were rewritten to take in the words after them."""
        reader = ExpressionReader(notation, self.numbers, is_stored=self.stored_until >= 0)
        expression = reader.comparison()
        if reader.rest:
            reader.refuse("an operator")
        return expression

    def _ask_about_signed_die(self) -> None:
        """Ask about +d20 and -d20, which mean advantage and disadvantage in some rollers."""
        match = self.peek(_SIGNED_DIE)
        if not match:
            return
        is_plus, sides = match[1] == "+", match[2]
        if sides == "%":
            # Percentile games differ on whether high or low is better.
            readings = {"2d%kl1": "the lower of two", "2d%kh1": "the higher of two"}
        elif is_plus:
            readings = {f"2d{sides}kh1": "advantage"}
        else:
            readings = {f"2d{sides}kl1": "disadvantage"}
        readings[f"1d{sides}" if is_plus else f"-1d{sides}"] = "one die"
        question = f"{quoted(match[0])} is a sign in some rollers, and rolls twice in others. Which do you mean?"
        self.ask(question, *match.span(), readings)

    def marked_label(self) -> str:
        """Return the text after a final # or !, which never changes the roll."""
        if self.take(rf" !(?!{LETTER})") and (not self.peek(f" {LETTER}") or labels.starts_as_notation(self.rest[1:])):
            raise Refusal("To make dice burst, put the ! right after them, as in 3d6! or 3d6!>4")
        self.take(r";? ?[#!]?")
        return self.rest


def _require_room(used: int, wanted: int) -> None:
    """Refuse unless `wanted` is at least 1, and that many more rolls fit on a card that has `used` already."""
    if not 1 <= wanted <= MOST_ROLLS - used:
        raise Refusal(f"A roll can be repeated 1 to {MOST_ROLLS} times, and one card holds {MOST_ROLLS} rolls.")
