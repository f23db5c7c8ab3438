"""Small pieces of English and arithmetic, as cards show them."""

import re
from collections.abc import Iterable, Sequence

_CHANCE_DIGITS = 12  # a sum of floats that should be 0.99 can be a hair over


def count(amount: int, noun: str, plural: str = "") -> str:
    """Write an amount with its noun in the singular or the plural, such as "1 turn" or "3 turns"."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def dice_count(amount: int) -> str:
    """Write a number of dice, such as "1 die" or "3 dice"."""
    return count(amount, "die", "dice")


def number(value: int) -> str:
    """Write a number with a true minus sign if it is negative."""
    return str(value).replace("-", "−")


def grouped(value: int) -> str:
    """Write a number with commas between its thousands, such as "−1,200"."""
    return f"{value:,}".replace("-", "−")


def signed(value: int) -> str:
    """Write a number with its sign, such as "+2" or "−3"."""
    return f"{value:+}".replace("-", "−")


def plus(value: int) -> str:
    """Format a term in a sum, as `+ 5` or `− 40`."""
    return f"{'−' if value < 0 else '+'} {abs(value)}"


def percent(chance: float) -> str:
    """Format a chance as a whole percent. 0% and 100% are kept for certainties."""
    rounded = round(chance, _CHANCE_DIGITS)
    if chance > 0 and rounded < 0.01:
        return "<1%"
    if chance < 1 and rounded > 0.99:
        return ">99%"
    return f"{rounded:.0%}"


def fine_percent(chance: float) -> str:
    """Return a chance as a percent, to one decimal place."""
    rounded = round(chance, _CHANCE_DIGITS)
    if chance > 0 and rounded < 0.001:
        return "<0.1%"
    if chance < 1 and rounded > 0.999:
        return ">99.9%"
    return f"{rounded:.1%}".replace(".0%", "%")


def labelled(label: str, value: str) -> str:
    """Join a label to its value, as in `Blade 12` or `Weapon: Katana`."""
    return f"{label}: {value}" if value[:1].isalpha() else f"{label} {value}"


def listed(names: Iterable[str], last: str = "and") -> str:
    """Join one or more names as English does, such as "A, B and C"."""
    *others, final = names
    return f"{', '.join(others)} {last} {final}" if others else final


def quoted(typed: str) -> str:
    """Put what someone typed in quotes, cut to a length that a message can repeat."""
    return f"“{clipped(typed, 60)}”"


def units(text: str) -> int:
    """Return a text's length in UTF-16 code units, which is the most that Discord may count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def head(text: str, length: int) -> str:
    """Return as much of the start of a text as fits in this many UTF-16 code units."""
    return text[:length].encode("utf-16-le", "surrogatepass")[: 2 * length].decode("utf-16-le", "ignore")


def clipped(text: str, length: int) -> str:
    """Return the text, cut to this length with an ellipsis if it is longer."""
    return text if units(text[: length + 1]) <= length else head(text, length - 1) + "…"


def group_name_of(name: str) -> str | None:
    """Return a numbered name without its number: Bandit for Bandit 2, and None for Ogre."""
    numbered = re.fullmatch(r"(.+) \d+", name)
    return numbered[1] if numbered else None


def together(names: Sequence[str]) -> str:
    """Return `Bandit 1, 2 and 3` for the names of one group, and otherwise the names in full."""
    groups = {group_name_of(name) for name in names}
    if len(names) < 2 or len(groups) > 1 or None in groups:
        return listed(names)
    return listed([names[0], *(name.rpartition(" ")[2] for name in names[1:])])
