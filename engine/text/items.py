"""Things and their counts, as people type them: `200 gold`, `rope`, `torch x3, 1,000 arrows`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine import limits
from engine.errors import Refusal, Unclear
from engine.text.parsing import one_line, read_name, within
from engine.text.wording import quoted

_NUMBER = r"(?P<count>\d{1,3}(?:[,，]\d{3}){1,4}|\d{1,15}|all\b)"
_LEADING = re.compile(rf"{_NUMBER}(?: ?[x×*] | ?× ?| (?:of )?(?:the |my )?|(?=(?:[gscp]p|gold)\b))(?P<name>.+)", re.I)
_TRAILING = re.compile(rf"(?P<name>.+?)(?: x| ?×) ?{_NUMBER}", re.I)
_PIECE = re.compile(r"""(?:(?<![^\s,])["“][^"“”]*["”]|(?<=\d)[,，](?=\d{3}(?!\d))|[^,，、;；·])+""")
_QUOTED = re.compile(r"""["“](.+)["”]""")
_NO_COUNT = re.compile(r"[-−–] ?\d|\d+\.\d|\d+,(?!\d{3}\b)\d|\d*d\d+\b|\d+k\b|\d+ \d{3}\b|\d+$", re.I)
# Each of these may be a count or a list, and may be part of one thing's name.
_DOUBTFUL = (
    re.compile(
        r"(?P<count>\d{1,9}) (?P<name>(?:ft|foot|feet|m|met(?:re|er)s?|inch(?:es)?|yards?|lbs?|kg)\b\.? .+)", re.I
    ),
    re.compile(r"\+(?P<count>\d{1,9}) (?P<name>.+)"),
    re.compile(r"(?P<count>\d{1,9})(?!st|nd|rd|th|[gscp]p\b|gold\b|x )(?P<name>[^\W\d]+)", re.I),
    re.compile(r"(?P<name>\D+?)(?::? [-−+(]?|:)(?P<count>\d{1,9})\)?"),
)
_JOIN = re.compile(r" (?:and|&|\+) |(?<=[^\W\d_x]) (?=\d+ \D)", re.I)


class Item(NamedTuple):
    name: str
    amount: int | None = None  # if one was given
    is_all: bool = False

    def __str__(self) -> str:
        return f'{"all" if self.is_all else self.amount or ""} "{self.name}"'.strip()


def read_items(typed: str, is_known: Callable[[str], bool]) -> list[Item]:
    """A whole name that is known wins, and one in quotes is taken as written."""
    text = one_line(typed)
    pieces = [text] if is_known(text) else [each.strip() for each in _PIECE.findall(text) if each.strip()]
    if not 0 < len(pieces) <= limits.ITEMS_AT_ONCE:
        raise Refusal(f"Name from 1 to {limits.ITEMS_AT_ONCE} things, such as 200 gold, rope.")
    items = []
    for place, piece in enumerate(pieces):
        try:
            items.append(Item(piece) if is_known(piece) else _read_item(piece, is_known))
        except Unclear as unclear:
            lists = {label: [*pieces[:place], each, *pieces[place + 1 :]] for label, each in unclear.choices.items()}
            raise Unclear(str(unclear), {label: ", ".join(each) for label, each in lists.items()}) from None
    return items


def _read_item(typed: str, is_known: Callable[[str], bool]) -> Item:
    if _NO_COUNT.match(typed):
        raise Refusal(f"I can't read {quoted(typed)}. Give a whole number above 0 and a name, as in 200 gold.")
    found = None if _QUOTED.fullmatch(typed) else _TRAILING.fullmatch(typed) or _LEADING.fullmatch(typed)
    text = found["name"] if found else re.sub(r"(?i)^an? ", "", typed)
    as_written = _QUOTED.fullmatch(text)
    item = Item(read_name(as_written[1] if as_written else text, "An item's name"), 1 if text != typed else None)
    if found and found["count"].lower() == "all":
        item = Item(item.name, is_all=True)
    elif found:
        item = Item(item.name, within(int(re.sub("[,，]", "", found["count"])), "A count", 1, limits.LARGEST_COUNT))
    if as_written or is_known(item.name):
        return item
    if _JOIN.search(text):
        raise Unclear(
            f"Is {quoted(typed)} one thing, or several?", {"Several": _JOIN.sub(", ", typed), "One": str(item)}
        )
    for other in filter(None, (each.fullmatch(typed) for each in _DOUBTFUL if not _TRAILING.fullmatch(typed))):
        counted = Item(other["name"], max(1, int(other["count"])))
        choices = {f"{counted.name} ×{counted.amount:,}": str(counted), f"One {typed}": str(Item(typed, 1))}
        raise Unclear(f"Is the number in {quoted(typed)} a count, or part of its name?", choices)
    return item
