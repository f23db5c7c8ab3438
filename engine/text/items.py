"""Things and their counts, as people type them: `200 gold`, `rope`, `torch x3, 1,000 arrows`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from engine import limits
from engine.errors import Refusal, Unclear
from engine.text.names import without_details
from engine.text.parsing import one_line, read_name, within
from engine.text.wording import quoted

_NUMBER = r"(?P<count>\d{1,3}(?:[,，]\d{3}){1,4}|\d{1,15}|all\b)"
_LEADING = re.compile(
    rf"{_NUMBER}(?: ?[x×*] | ?× ?| (?:of )?(?:the |my )?|(?=(?:gp|sp|cp|pp|gold|silver)\b))(?P<name>.+)", re.I
)
_TRAILING = re.compile(rf"(?P<name>.+?)(?: x| ?×) ?{_NUMBER}", re.I)
_PIECE = re.compile(r"""(?:["“][^"“”]*["”]|(?<=\d)[,，](?=\d{3}(?!\d))|[^,，、;；])+""")
_QUOTED = re.compile(r"""["“](.+)["”]""")
_MEASURE = re.compile(r"(?:ft|foot|feet|m|met(?:re|er)s?|inch(?:es)?|yards?|lbs?|kg)\b\.? .", re.I)
_NO_COUNT = re.compile(r"[-−–] ?\d|\d+\.\d|\d+,(?!\d{3}\b)\d|\d*d\d+\b|\d+k\b|\d+ \d{3}\b|\d+$", re.I)


class Item(NamedTuple):
    name: str
    amount: int | None = None  # if one was given
    is_all: bool = False

    def __str__(self) -> str:
        return f'{"all" if self.is_all else self.amount or ""} "{self.name}"'.strip()


def read_items(typed: str, is_known: Callable[[str], bool]) -> list[Item]:
    """A whole name that is known wins, and one in quotes is taken as written."""
    text = one_line(without_details(typed))
    pieces = [text] if is_known(text) else [each.strip() for each in _PIECE.findall(text) if each.strip()]
    if not 0 < len(pieces) <= limits.ITEMS_AT_ONCE:
        raise Refusal(f"Name from 1 to {limits.ITEMS_AT_ONCE} things, such as 200 gold, rope.")
    items = []
    for place, piece in enumerate(pieces):
        try:
            items.append(Item(piece) if is_known(piece) else _read_item(piece))
        except Unclear as unclear:
            lists = {label: [*pieces[:place], each, *pieces[place + 1 :]] for label, each in unclear.choices.items()}
            raise Unclear(str(unclear), {label: ", ".join(each) for label, each in lists.items()}) from None
    return items


def _read_item(typed: str) -> Item:
    if _NO_COUNT.match(typed):
        raise Refusal(f"I can't read {quoted(typed)}. Give a whole number above 0 and a name, as in 200 gold.")
    found = None if _QUOTED.fullmatch(typed) else _TRAILING.fullmatch(typed) or _LEADING.fullmatch(typed)
    text = found["name"] if found else typed
    name = read_name(inner[1] if (inner := _QUOTED.fullmatch(text)) else text, "An item's name")
    if found is None or found["count"].lower() == "all":
        return Item(name, is_all=bool(found))
    count = within(int(re.sub("[,，]", "", found["count"])), "A count", 1, limits.LARGEST_COUNT)
    if found.re is _LEADING and _MEASURE.match(text):
        raise Unclear(
            f"Is {quoted(typed)} one thing, or {count:,}?",
            {f"One {typed}": str(Item(typed, 1)), f"{name} ×{count:,}": str(Item(name, count))},
        )
    return Item(name, count)
