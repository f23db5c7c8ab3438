"""The characters and patterns of dice notation, and quick tests of whether text is dice."""

import re

from engine.errors import Refusal

MAX_NUMBER = 1_000_000_000

# Each character maps to exactly one, so a position in normalised text is the same position in the typed text.
_NORMAL_FORMS = {ord(typed): normal for typed, normal in zip("−–—‐‑×✕÷⁄КД", "-----**//кд", strict=True)}
_NORMAL_FORMS |= {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}  # full-width forms
_NORMAL_FORMS |= {ord(letter): letter.lower() for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}

DIE_LETTER = "[dwкд]"  # English, German and Russian
LETTER = r"[^\W\d]"
NO_LETTER = rf"(?!{LETTER}|['’])"
COMPARISON = r"(<=|>=|==|!=|<|>|=|≤|≥|≠)"
DICE_FUNCTION = "(?:count|max|min|floor|ceil|round)"

_COMPARISON_SYMBOLS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_LEADING_NUMBERS = r"[\d\s#x*({+-]*"
_DICE = rf"(?:\d{DIE_LETTER}(?!{LETTER})|{DIE_LETTER}[\d%]|\ddf|df\b)"
_STARTS_WITH_DICE = re.compile(
    rf"{_LEADING_NUMBERS}(?:(?:count|max|min) ?\([\d\s(]*)?{_DICE}|\([^()]+\){DIE_LETTER}[\d%f]"
)
_DICE_AFTER_ARITHMETIC = re.compile(rf"(?:[\d\s#x*/.(){{+-]|{DICE_FUNCTION}(?= ?\())*{_DICE}")
_DICE_ANYWHERE = re.compile(rf"(?<!{LETTER}){_DICE}|\){DIE_LETTER}[f(]|\d{DIE_LETTER}k")
LEADING_LABEL = re.compile(rf"(?:\({LETTER}[^()]*\)|\[[^\[\]]+\])(?: (?=[\w({{])|(?=\d))")
"""A label in brackets before the dice, as in (Fire) 8d6."""


def normalise(typed: str) -> str:
    """Return the text in lower case and with ASCII operators, at the same length."""
    return typed.translate(_NORMAL_FORMS)


def comparison_symbol(typed: str) -> str:
    """Return the single character that the tree uses for a comparison, such as ≥ for >=."""
    return _COMPARISON_SYMBOLS.get(typed, typed)


def bounded(number: int) -> int:
    """Return the number, or refuse it if it is too large to write in a roll."""
    if abs(number) > MAX_NUMBER:
        raise Refusal(f"A number in a roll can be at most {MAX_NUMBER:,}.")
    return number


def starts_with_dice(text: str) -> bool:
    """Return whether the text opens with dice, which no name of a skill or a saved roll may do."""
    return bool(_STARTS_WITH_DICE.match(normalise(text)))


def looks_like_dice(typed: str) -> bool:
    """Return whether the text is a roll rather than a name. A label or arithmetic may come before its dice."""
    text = normalise(typed)
    if _STARTS_WITH_DICE.match(text):
        return True
    label = LEADING_LABEL.match(text)
    return bool(_DICE_AFTER_ARITHMETIC.match(text, label.end() if label else 0))


def contains_dice(text: str) -> bool:
    """Return whether dice are written anywhere in the text."""
    return bool(_DICE_ANYWHERE.search(normalise(text)))
