"""The words after a roll's dice. They are its label, unless they might be meant to change the roll."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NoReturn

from engine.dice.notation import DIE_LETTER, LETTER, normalise
from engine.dice.tree import Die, Node, Pool, SuccessCount
from engine.errors import Refusal, Unclear
from engine.text.parsing import one_line
from engine.text.wording import quoted

_NUMBER = r"(\d|(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)\b)"
_STARTS_AS_NOTATION = re.compile(
    rf"[-+*/<>=≤≥≠!%^).,{{}}\]]|\[[^]]*$|\((?!{LETTER})|\d(?!\d*(st|nd|rd|th)\b)|[a-z]{{1,3}}[<>=]{{0,2}}\d"
    r"|(x|c|d|k[hl]?|d[hls]|rr?|ro|ir|i?e|t|f|min?|max?)( \d|$)"
)
_CONTAINS_NOTATION = re.compile(
    rf"(?<!{LETTER}){DIE_LETTER}[\d%]|\ddf\b|[+*/<>=≤≥≠] ?\d|(?<!{LETTER})- ?\d|\bx ?\d"
    rf"|\b(plus|minus|times|add|subtract|divided by|multiplied by|best|worst|top|highest|lowest|keep|drop) {_NUMBER}"
    r"|\b(keep|drop|take) (the )?(high|low|best|worst)|\b(re-?roll|explod)|\b(8|9|10)[- ]?again\b"
    r"|\b(twice|doubled?|halved|half|squared|maximi[sz]ed)$|^(best|worst|highest|lowest)$|\bround(ed)? up\b$"
)
_ADVANTAGE = re.compile(
    r"(?:\b(?:with|at|w/) ?)?\(?\b(?:(?P<high>adv|advantage)|dis|disadv|disadvantage)\b(?![-'’])\.?\)?"
)
_NEGATION_OR_ARTICLE = re.compile(r"\b(no|not|without|the|an?|takes?|taking|my|his|her|their|its) $")
_TARGET = re.compile(
    r"(?:\b(?:at|vs\.?|against) )?"
    r"\b(?:target(?: number)?|dif|diff|difficulty|tn|dc|threshold"
    r"|(?:success(?:es)?|hits?) on|(?:vs|against)(?=\W*\d+$))"
    r"[ .:=]*(?P<number>\d{1,7})\b\+?"
)
_FATE = re.compile(r"\b(fudge|fate)( dice)?\b")
# This is matched against the text as typed, so that Room F1 stays a label.
_STRAY_SUFFIX = re.compile(r"(?<!\S)(?:t|f|ds|i?e|ir|r[or]?|k[hl]?|d[hl])\d+(?!\S)")


@dataclass(frozen=True)
class RollText:
    """One roll as it was typed, cut into the pieces from which a question's answers are put together."""

    before: str  # earlier rolls, a leading label or a repeat count
    dice: str
    words: str
    after: str  # later rolls, or a label marked with #
    first_pool: Pool | SuccessCount
    first_pool_span: tuple[int, int]  # within `dice`

    def with_first_pool(self, notation: str) -> str:
        """Return the dice with their first pool replaced."""
        start, end = self.first_pool_span
        return self.dice[:start] + notation + self.dice[end:]

    def words_without(self, match: re.Match[str]) -> str:
        """Return the words with a matched phrase taken out."""
        return one_line(f"{self.words[: match.start()]} {self.words[match.end() :]}").strip(", ")

    def ask(self, question: str, readings: Mapping[str, str], label: str) -> NoReturn:
        """Ask whether the words are only a label, or mean one of `readings`, which maps dice to a description."""
        choices = {
            f"{dice} · {description}": f"{self.before}{dice} {label}{self.after}"
            for dice, description in readings.items()
        }
        words = self.words.strip()
        choices[f"{self.dice} # {words} · only a label"] = f"{self.before}{self.dice}{self.after} # {words}"
        raise Unclear(question, choices)


def is_label(words: str) -> bool:
    """Return whether the words have nothing in them that could be meant to change a roll."""
    text = normalise(words)
    return not (_STARTS_AS_NOTATION.match(text) or _CONTAINS_NOTATION.search(text))


def starts_as_notation(words: str) -> bool:
    """Return whether the words open with something like an operator or a suffix."""
    return bool(_STARTS_AS_NOTATION.match(normalise(words)))


def require_leading_label(words: str) -> None:
    """Refuse words in brackets before the dice, unless they are plainly a label."""
    text = normalise(words)
    if not is_label(words) or _ADVANTAGE.search(text) or _TARGET.search(text):
        raise Refusal(f"{quoted(words)} might change the roll. Put it after the dice, with # if it is only a label.")


def read_words(roll: RollText, parse: Callable[[str], Node]) -> tuple[Node | None, str]:
    """Return the roll as its words change it, or None if they don't, and its label.

    Words that may or may not change it raise a question or a refusal. `parse` turns notation into a tree.
    """
    if advantage := _ADVANTAGE.search(normalise(roll.words)):
        return _with_advantage(roll, advantage, parse)
    if roll.words[0] not in " [":
        _refuse_words_after_dice(roll.dice, roll.words)
    if isinstance(roll.first_pool, Pool):
        _ask_about_target(roll, roll.first_pool)
        _ask_about_fate_dice(roll, roll.first_pool)
    _ask_about_stray_suffixes(roll, parse)
    if not is_label(roll.words.strip()):
        _refuse_words_after_dice(roll.dice, roll.words)
    in_brackets = re.fullmatch(r" ?\[([^]]*)\] ?", roll.words)
    return None, in_brackets[1] if in_brackets else roll.words.strip()


def _refuse_words_after_dice(dice: str, words: str) -> NoReturn:
    raise Refusal(f"I read {dice}, but not {quoted(words.strip())}. If that is only a label, put # before it.")


def _with_advantage(roll: RollText, match: re.Match[str], parse: Callable[[str], Node]) -> tuple[Node, str]:
    """Roll a single die twice, or ask what advantage means for this roll."""
    label = roll.words_without(match)
    if _ADVANTAGE.search(normalise(label)):
        raise Refusal("That says advantage or disadvantage more than once. Say it once, or not at all if they cancel.")
    if not is_label(label):
        _refuse_words_after_dice(roll.dice, label)
    pool = roll.first_pool
    selector, function = ("kh", "max") if match["high"] else ("kl", "min")
    readings = {}
    is_single_die = False
    if isinstance(pool, Pool) and isinstance(pool.count, int) and pool == Pool(pool.count, pool.sides, sort=pool.sort):
        larger_pool = replace(pool, count=pool.count + 1, selector=selector, selected=pool.count)
        with_extra_die = roll.with_first_pool(str(larger_pool))
        is_single_die = pool.count == 1
        if is_single_die and _is_instruction(match):
            return parse(with_extra_die), label
        readings[with_extra_die] = "one more die"
    if not is_single_die:
        readings[roll.with_first_pool(f"{function}({pool}, {pool})")] = "roll them all twice"
    roll.ask(f"How should {quoted(match[0].strip())} change that roll?", readings, label)


def _is_instruction(advantage: re.Match[str]) -> bool:
    """Return whether a word for advantage stands where it can't be part of a label."""
    before = advantage.string[: advantage.start()]
    after = advantage.string[advantage.end() :].strip()
    is_mid_sentence = bool(before.strip() and after)
    return not (_NEGATION_OR_ARTICLE.search(before) or is_mid_sentence or after.startswith("of "))


def _ask_about_target(roll: RollText, pool: Pool) -> None:
    """Ask about 5d10 target 8, where each die could be meant to reach the number."""
    match = _TARGET.search(normalise(roll.words).rstrip())
    keeps_one = pool.count == 1 or (pool.selector.startswith("k") and pool.selected == 1)
    if not match or keeps_one or isinstance(pool.sides, Die):
        return
    target = int(match["number"])
    if isinstance(pool.sides, int) and target > pool.sides and pool.burst != "!!":
        return
    readings = {
        roll.with_first_pool(f"{pool}t{target}"): "count the dice",
        f"({roll.dice})>={target}": "the total",
    }
    question = f"Does {quoted(match[0])} count the dice that get there, or compare the total?"
    roll.ask(question, readings, roll.words_without(match))


def _ask_about_fate_dice(roll: RollText, pool: Pool) -> None:
    """Ask about 3d3 fudge and 4d6 fate, which are how some rollers write Fate dice."""
    match = _FATE.search(normalise(roll.words))
    if not match or pool.sides not in (3, 6):
        return
    if match[1] == "fudge" or pool.sides == 3 or pool.count == 4:
        readings = {roll.with_first_pool(f"{pool.count}dF"): "Fate dice"}
        roll.ask(f"Does {quoted(match[0])} mean Fate dice?", readings, roll.words_without(match))


def _ask_about_stray_suffixes(roll: RollText, parse: Callable[[str], Node]) -> None:
    """Ask about 4d10 c f1 t8, where other words separate suffixes from their dice."""
    suffixes = " ".join(_STRAY_SUFFIX.findall(roll.words))
    label = one_line(_STRAY_SUFFIX.sub("", roll.words))
    if not suffixes:
        return
    if not label:
        _refuse_words_after_dice(roll.dice, roll.words)
    start, end = roll.first_pool_span
    dice = roll.with_first_pool(f"{roll.dice[start:end]} {suffixes}")
    try:
        parse(dice)
    except Refusal:
        _refuse_words_after_dice(roll.dice, roll.words)
    question = f"I can read {quoted(suffixes)} as part of the roll, but {quoted(label)} only as a label. Which is it?"
    roll.ask(question, {dice: "change the roll"}, label if is_label(label) else f"[{label}]")
