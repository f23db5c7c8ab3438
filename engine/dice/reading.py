"""Dice as players type them. What could be read in two ways is asked about, and nothing is left unread."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NoReturn

from engine.dice import labels
from engine.dice.grammar import COMPARISON, PLAIN, D, Parser, counting
from engine.dice.meaning import MOST_DICE, TOO_MANY_DICE, Sized
from engine.dice.rolling import Roller
from engine.dice.rolls import Roll
from engine.dice.tree import (
    Bracketed,
    Faces,
    Labelled,
    Name,
    Node,
    Operation,
    Pool,
    Tally,
    children,
    has_dice,
    names_in,
    walk,
)
from engine.errors import Refusal, Unclear
from engine.text.names import Named, key, matches, search
from engine.text.parsing import one_line
from engine.text.wording import quoted

MOST_CHARACTERS = 200
MOST_ROLLS = 20

Numbers = Mapping[str, int]
"""What each name on a sheet is worth."""

_REPEATS = re.compile(
    rf"(\d+)(?: ?# ?| ?x ?(?=[(\d +-]*{D}[\d%f(]|\d+d)|(?: | ?x ?)(?=[{{]|(?:count|max|min)\()| (?=\(|\d+{D}))"
)
_END_OF_LABEL = re.compile(r"[#;]| !|$")


@dataclass(frozen=True)
class Request:
    expressions: tuple[Node, ...]  # one for each roll on the card
    label: str = ""

    def __str__(self) -> str:
        is_repeat = len(self.expressions) > len(set(self.expressions)) == 1
        dice = f"{len(self.expressions)}#{self.expressions[0]}" if is_repeat else "; ".join(map(str, self.expressions))
        return f"{dice} # {self.label}" if self.label else dice

    @property
    def names(self) -> set[str]:
        return set().union(*map(names_in, self.expressions))


def looks_like_dice(typed: str) -> bool:
    start = (
        rf"[\d\s#x*({{+-]*(?:(?:count|max|min) ?\([\d\s(]*)?(?:\d{D}(?![^\W\d])|{D}[\d%]|\ddf|df\b)|\([^()]+\){D}[\d%f]"
    )
    return bool(re.match(start, typed.translate(PLAIN)))


def read(typed: str, numbers: Numbers | None = None) -> Request:
    """With no numbers, there is no sheet."""
    if len(typed) > MOST_CHARACTERS:
        raise Refusal(f"A roll can have at most {MOST_CHARACTERS} characters, and that has {len(typed):,}.")
    return read_stored(typed, numbers)


def read_stored(notation: str, numbers: Numbers | None) -> Request:
    """As it was printed, it is spaced out, and may be longer than what was typed."""
    return _Reader(one_line(notation), numbers).request()


def read_back(roll: Roll) -> Node:
    return read_stored(roll.what, roll.terms).expressions[0]


class _Reader(Parser):
    def __init__(self, typed: str, numbers: Numbers | None) -> None:
        super().__init__(typed, {key(name): name for name in numbers or ()})
        self._numbers = numbers
        self._pools: list[tuple[int, int, Node]] = []  # where each is written
        self._starts: list[int] = []  # of the atoms that are being read

    def request(self) -> Request:
        expressions, words = list[Node](), []
        while True:
            self.take(" ")
            repeated = self.take(_REPEATS)
            repeats = int(repeated[1]) if repeated else 1
            if not 1 <= repeats <= MOST_ROLLS - len(expressions):
                raise Refusal(f"A roll can be repeated 1 to {MOST_ROLLS} times, and one card holds {MOST_ROLLS} rolls.")
            expression, label = self._one_roll()
            expressions += [expression] * repeats
            words.append(label)
            if not self.take(r";(?! ?$| ?#)"):
                break
        pools = (each for expression in expressions for each in walk(expression) if isinstance(each, Pool))
        if sum(each.count for each in pools if isinstance(each.count, int)) > MOST_DICE:
            raise Refusal(TOO_MANY_DICE)
        if self.take(r" !(?![^\W\d])"):
            raise Refusal("To make dice burst, put the ! right after them, as in 3d6! or 3d6!>4")
        self.take(r";? ?[#!]?")
        return Request(tuple(expressions), one_line(f"{', '.join(filter(None, words))} {self.rest}"))

    def _ask(self, question: str, start: int, end: int, readings: Mapping[str, str]) -> NoReturn:
        """`readings` gives each way of spelling that part, with its meaning."""
        choices = {
            f"{text} · {meaning}": self.typed[:start] + text + self.typed[end:] for text, meaning in readings.items()
        }
        raise Unclear(question, choices)

    def _one_roll(self) -> tuple[Node, str]:
        start, self._pools = self.position, []
        if signed := re.compile(rf"([+-]){D}(\d+)").match(self.text, start):
            high = signed[1] == "+"
            twice = {f"2d{signed[2]}k{'h' if high else 'l'}1": "advantage" if high else "disadvantage"}
            question = f"{quoted(signed[0])} is a sign in some rollers, and rolls twice in others. Which do you mean?"
            self._ask(question, *signed.span(), twice | {f"{'' if high else '-'}1d{signed[2]}": "one die"})
        expression, end = self.comparison(), self.position
        if not has_dice(expression):
            raise Refusal(f"I found no dice in {quoted(self.typed[start:])}. Try d20 or 2d6+3.")
        stop = _END_OF_LABEL.search(self.text, end)
        self.position = stop.start() if stop else end
        words = self.typed[end : self.position]
        if found := labels.ADVANTAGE.search(self.text[end : self.position]):
            return self._with_advantage(start, end, found)
        labels.require_label(self.typed[start:end], words.strip(), is_apart=words[:1] in " [")
        in_brackets = re.fullmatch(r" ?\[([^]]*)\] ?", words)
        return expression, in_brackets[1] if in_brackets else words.strip()

    def _with_advantage(self, start: int, end: int, found: re.Match[str]) -> tuple[Node, str]:
        words, selector = self.typed[end : self.position], "kh" if found["high"] else "kl"
        label = one_line(f"{words[: found.start()]} {words[found.end() :]}").strip(", ")
        if labels.ADVANTAGE.search(label.translate(PLAIN)):
            raise Refusal(
                "That says advantage or disadvantage more than once. Say it once, or not at all if they cancel."
            )
        labels.require_label(self.typed[start:end], label, is_apart=True)
        at, until, pool = min(self._pools, key=lambda each: each[0])

        def spelt(dice: str) -> str:
            return self.typed[start:at] + dice + self.typed[until:end]

        readings = {spelt(f"{'max' if found['high'] else 'min'}({pool}, {pool})"): "roll them all twice"}
        if isinstance(pool, Pool) and isinstance(pool.count, int) and pool == Pool(pool.count, pool.sides):
            one_more = spelt(str(replace(pool, count=pool.count + 1, selector=selector, selected=pool.count)))
            if pool.count == 1 and labels.is_plainly_meant(found):
                return _Reader(one_more, self._numbers).comparison(), label
            readings = {one_more: "one more die"} | (readings if pool.count > 1 else {})
        choices = {f"{text} · {meaning}": f"{text} {label}" for text, meaning in readings.items()}
        plain = f"{self.typed[start:end]} # {words.strip()}"
        choices = {name: self.typed[:start] + text + self.rest for name, text in choices.items()}
        choices[f"{plain} · only a label"] = f"{self.typed[:start]}{self.typed[start:end]}{self.rest} # {words.strip()}"
        raise Unclear(f"How should {quoted(found[0].strip())} change that roll?", choices)

    def comparison(self) -> Node:
        """In different rollers, 3d6>=5 compares the total or counts the dice."""
        start = self.position + self.text[self.position :].startswith(" ")
        left, middle = self.sum(), self.position
        if not (symbol := self.comparing()):
            return left
        right = self.sum()
        pool = left.inner if isinstance(left, Labelled) else left
        if not isinstance(pool, Pool) or has_dice(right) or any(map(has_dice, children(pool))):
            return Operation(left, symbol, right)
        roller = Roller(lambda _: 1, self._numbers or {})
        sized, faces = roller.sized(pool), Faces(symbol, roller.value(right).total)
        kept, ends = sized.kept_of(sized.count), [sized.limited(sized.faces[place]) for place in (0, -1)]
        if (kept == 1 and isinstance(pool.count, int)) or not _can_go_either_way(faces, *ends):
            return Operation(left, symbol, right)
        open_ended = pool.burst == "!!" or (pool.burst and not pool.selector.startswith("k"))
        if isinstance(right, Operation) or _can_go_either_way(
            faces, kept * ends[0], 10**18 if open_ended else kept * ends[1]
        ):
            dice, rest = self.typed[start:middle], self.typed[middle : self.position].strip()
            readings = {
                f"({dice}){rest}": "the total",
                f"count({dice}{' ' * dice.endswith('!')}{rest})": "count the dice",
            }
            self._ask(
                "Do you mean to compare the total, or to count the dice that get there?", start, self.position, readings
            )
        counted = counting(pool, symbol, right)
        return replace(left, inner=counted) if isinstance(left, Labelled) else counted

    def atom(self) -> Node:
        self._starts.append(self.position)
        node, start = self._known_name() or super().atom(), self._starts.pop()
        if isinstance(node, Pool | Tally):
            self._pools.append((start, self.position, node))
        if label := self.take(r" ?\[([^\[\]]*)\]"):
            return Labelled(node, self.typed[label.start(1) : label.end(1)])
        return node

    def _known_name(self) -> Node | None:
        """The longest that is here. It may have spaces in it."""
        if self.names and self.rest[:1].isalpha():
            for end in range(min(len(self.typed), self.position + 80), self.position, -1):
                piece, after = self.typed[self.position : end], self.typed[end : end + 1]
                if (
                    key(piece) in self.names
                    and key(piece[-1])
                    and not (after.isalnum() or after == "(")
                    and not looks_like_dice(piece)
                ):
                    self.position = end
                    return Name(self.names[key(piece)])
        return None

    def name(self) -> Node:
        if not (word := self.take(r"[^\W\d]\w*")):
            self.refuse("dice or a number")
        typed, names = self.typed[word.start() : word.end()], list(map(Named, self.names.values()))
        if len(found := matches(typed, names)) == 1 and len(typed) > 2 and not self.take(r" [^\W\d]"):
            return Name(found[0].name)
        if close := (found or search(typed, names))[:5]:
            choices = {each.name: self.typed[: word.start()] + each.name + self.typed[word.end() :] for each in close}
            raise Unclear(f"Which number on the sheet is {quoted(typed)}?", choices)
        why = "there is no sheet here to take it from" if self._numbers is None else "it is not on the sheet"
        raise Refusal(f"I expected dice or a number at {quoted(typed)}, and {why}. Try 2d6+3, with any label last.")

    def suffix(self, pool: Pool) -> Pool | None:
        if not pool.reroll and (found := self.take(rf"r((?:{COMPARISON}-?)?\d+)")):
            readings = {f"{pool}ro{found[1]}": "reroll once", f"{pool}rr{found[1]}": "reroll until it is not"}
            question = f"Rollers differ on {quoted(found[0])}. Which do you mean?"
            self._ask(question, self._starts[-1], self.position, readings)
        return super().suffix(pool)

    def bursts_on(self, pool: Pool, word: str) -> Faces | None:
        """In 2d6!>=8 no face gets there, so it is the total that must."""
        start, faces = self.position, super().bursts_on(pool, word)
        if faces and not isinstance(pool.sides, Bracketed):
            sized = Sized(pool, 1, pool.sides)
            if not _can_go_either_way(faces, sized.faces[0], sized.faces[-1]):
                if faces.value >= sized.faces[-1] and not self.text[start].isdigit():
                    self.position = start
                    return None
                if sized.faces[0] not in faces:
                    raise Refusal(f"No face of {pool} is {faces.symbol} {faces.value}, so none would burst.")
        return faces


def _can_go_either_way(faces: Faces, least: int, most: int) -> bool:
    return len({each in faces for each in (least, most, min(most, max(least, faces.value)))}) == 2
