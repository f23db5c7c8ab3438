"""Words after the dice. They are a label, unless they would change the roll."""

import re

from engine.dice.grammar import PLAIN, D
from engine.errors import Refusal
from engine.text.wording import quoted

_A_NUMBER = r"(\d|(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)\b)"
_STARTS_AS_NOTATION = re.compile(
    r"[-+*/<>=≤≥≠!%^).,{}\]]|\[[^]]*$|\((?![^\W\d])|\d(?!\d*(st|nd|rd|th)\b)|[a-z]{1,3}[<>=]{0,2}\d"
    r"|(x|d|k[hl]?|d[hl]|rr?|ro|ir|i?e|t|f|min?|max?)( \d|$)"
)
_HOLDS_NOTATION = re.compile(
    rf"(?<![^\W\d]){D}[\d%]|\ddf\b|[+*/<>=≤≥≠] ?\d|(?<![^\W\d])- ?\d|\bx ?\d"
    rf"|\b(plus|minus|times|add|subtract|divided by|multiplied by|best|worst|top|highest|lowest|keep|drop) {_A_NUMBER}"
    r"|\b(keep|drop|take) (the )?(high|low|best|worst)|\b(re-?roll|explod)"
    r"|\b(twice|doubled?|halved|half|squared|maximi[sz]ed)$|^(best|worst|highest|lowest)$"
)
ADVANTAGE = re.compile(
    r"(?:\b(?:with|at|w/) ?)?\(?\b(?:(?P<high>adv|advantage)|dis|disadv|disadvantage)\b(?![-'’])\.?\)?"
)
_NOT_MEANT = re.compile(r"\b(no|not|without|the|an?|takes?|taking|my|his|her|their|its) $")


def require_label(dice: str, words: str, is_apart: bool) -> None:
    plain = words.translate(PLAIN)
    if words and (not is_apart or _STARTS_AS_NOTATION.match(plain) or _HOLDS_NOTATION.search(plain)):
        raise Refusal(f"I read {dice}, but not {quoted(words)}. If that is only a label, put # before it.")


def is_plainly_meant(found: re.Match[str]) -> bool:
    """Whether a word for advantage stands where it can't be part of a label."""
    before, after = found.string[: found.start()], found.string[found.end() :].strip()
    return not _NOT_MEANT.search(before) and not (after and (before.strip() or after.startswith("of ")))
