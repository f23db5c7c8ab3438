"""Parsing lists of items and their counts, as people type them: `200 gold, rope`, `torch x3`, `$20`, `2d6 ryo each`."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine import limits
from engine.errors import Refusal, Unclear
from engine.text import number_words
from engine.text.parsing import one_line, read_name, within
from engine.text.wording import quoted

IsKnown = Callable[[str], bool]
"""Returns whether a bag already holds an item of that name."""


class Sharing(StrEnum):
    """What a count means when it is for several characters."""

    EACH = "each"
    SPLIT = "split"


class Pile(StrEnum):
    """The answer to whether an item joins one with a similar name, as `gold coins` may join `gold`."""

    SAME = "(same pile)"
    NEW = "(new pile)"


class Item(NamedTuple):
    """One entry of a typed list. Its `str` parses back to the same entry."""

    name: str
    amount: int | None = None  # None if no number was given
    is_all: bool = False
    dice: str = ""  # notation to roll for the amount
    pile: Pile | None = None
    sharing: Sharing | None = None

    def __str__(self) -> str:
        count = "all" if self.is_all else self.dice or self.amount
        return " ".join(str(part) for part in (count, f'"{self.name}"', self.pile, self.sharing) if part)


_DIGITS = r"(?:\d{1,3}(?:[,，]\d{3}){1,4}|\d{1,15})"
_COUNT = rf"(?P<count>{_DIGITS}|all\b)"
_CURRENCY_SIGN = "[$¢£¥₠-₿＄￠￡￥￦]"
_SYMBOL = rf"(?:(?-i:[A-Z]{{1,2}})\$|{_CURRENCY_SIGN})"
_COIN = rf"(?:[gscep]p(?![^\W\d])|{_SYMBOL})"
_MONEY = re.compile(rf"{_SYMBOL} ?{_DIGITS}(?!\d)|{_DIGITS} ?{_COIN}", re.I)
_MEASURE = r"(?:ft|foot|feet|m|met(?:re|er)s?|inch(?:es)?|yards?|lbs?|kg|league|handed|headed|sided)\b"
_DICE_TERM = r"\d{0,4}d\d{1,4}(?:k[hl]?\d{1,3}|!)?"
_DICE = rf"\(?{_DICE_TERM}(?: ?[-+x×*] ?(?:{_DICE_TERM}|{_DIGITS})|\)){{0,8}}"

_QUOTED = re.compile(r"""["“](.+)["”]""")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_ENTRY = re.compile(
    rf"""(?:(?<![^\s,])["“][^"“”]*["”]|{_BRACKETED.pattern}|(?<=\d)[,，](?=\d{{3}}(?!\d))|[^,，、;；·])+"""
)
_SHARING = re.compile(
    r"(?:^| )\(?(?:(?:for |to )?each|apiece|per (?:person|player|character)"
    r"|(?P<split>split|shared|divided)(?: evenly| equally)?(?: (?:between|among) (?:them|us|everyone))?)\)?\.?$",
    re.I,
)
_COUNT_FIRST = re.compile(rf"{_COUNT}(?: ?[x×*] | ?× ?| (?:of )?(?:the |my )?|(?={_COIN}|gold\b))(?P<name>.+)", re.I)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x| ?×) ?{_COUNT}", re.I)
_SYMBOL_FIRST = re.compile(rf"(?P<name>{_SYMBOL}) ?{_COUNT}", re.I)
_WORDS_FIRST = re.compile(rf"(?P<words>{number_words.PATTERN}) (?:of )?(?:the |my )?(?P<name>.+)", re.I)
_DICE_FIRST = re.compile(rf"(?P<dice>{_DICE})(?: |(?={_COIN}))(?P<name>(?![-+×*/\d]|x\b).+)", re.I)
_DICE_LAST = re.compile(rf"(?P<name>{_SYMBOL}|.+?(?: x| ?×)) ?(?P<dice>{_DICE})", re.I)
_UNUSABLE_COUNT = re.compile(
    rf"[-−–] ?{_SYMBOL}? ?\d|{_SYMBOL}? ?(?:\d+\.\d|\d+,(?!\d{{3}}\b)\d|\d+k\b|\d+ \d{{3}}\b)|\d*d\d+\b|\d+$"
    rf"|{_SYMBOL} ?\d+ ?(?:thousand|grand|[mb]illion|m|bn)\b",
    re.I,
)
# In each of these the number may be a count, or part of the item's name.
_AMBIGUOUS_COUNTS = (
    re.compile(rf"(?P<count>\d{{1,9}}) (?P<name>{_MEASURE}\.? .+)", re.I),
    re.compile(r"\+(?P<count>\d{1,9}) (?P<name>.+)"),
    re.compile(rf"\+(?P<count>\d{{1,9}})(?P<name>{_COIN})", re.I),
    re.compile(rf"\+(?P<name>{_SYMBOL})(?P<count>\d{{1,9}})"),
    re.compile(rf"(?P<name>{_SYMBOL})(?P<count>\d{{1,9}}) (?:in )?(?:cash|dollars|bucks)", re.I),
    re.compile(rf"(?P<count>\d{{1,9}})(?!st|nd|rd|th|{_COIN}|gold\b|x )(?P<name>[^\W\d]+)", re.I),
    re.compile(r"(?P<name>\D+?)(?::? [-−+(]?|:)(?P<count>\d{1,9})\)?"),
)
# What may separate two items where there is no comma. Brackets are matched so that their insides are skipped.
_SEPARATOR = re.compile(
    rf"{_BRACKETED.pattern}|(?P<separator> (?:and|&|\+) "
    rf"|(?:(?<=[^\W\d_x])|(?<={_CURRENCY_SIGN})) (?=\d+ \D|{_SYMBOL}\d|\d+(?:{_COIN}|[gsc]\b)))",
    re.I,
)
_COUNTABLE = re.compile(rf".*s\b.*|{_COIN}|gold|silver|copper|platinum|yen|ryo", re.I)


def read_items(typed: str, is_known: IsKnown) -> list[Item]:
    """Parse a list of items. A name that is known, or in quotes, is taken whole even if it holds a number or a comma.

    `each` or `split` after an item also applies to the items before it that have neither.
    """
    text = one_line(typed)
    entries = [text] if is_known(text) else _split_entries(text, is_known)
    if not 0 < len(entries) <= limits.ITEMS_AT_ONCE:
        raise Refusal(f"Name from 1 to {limits.ITEMS_AT_ONCE} things, such as 200 gold, rope.")
    items = []
    for index, entry in enumerate(entries):
        try:
            items.append(_read_entry(entry, is_known))
        except Unclear as unclear:
            raise question_about(entries, index, str(unclear), unclear.choices) from None
    for index in reversed(range(len(items) - 1)):
        items[index] = items[index]._replace(sharing=items[index].sharing or items[index + 1].sharing)
    return items


def question_about(
    entries: Sequence[Item | str], index: int, question: str, answers: Mapping[str, Item | str]
) -> Unclear:
    """Return a question about one entry of a list. Each choice is the whole list, with that entry replaced."""
    choices = {
        label: ", ".join(map(str, [*entries[:index], answer, *entries[index + 1 :]]))
        for label, answer in answers.items()
    }
    return Unclear(question, choices)


def _split_entries(text: str, is_known: IsKnown) -> list[str]:
    """Split a list at its commas, and between sums of money such as `10gp 5sp`."""
    entries: list[str] = []
    for entry in filter(None, map(str.strip, _ENTRY.findall(text))):
        if is_known(entry):
            entries.append(entry)
            continue
        body, sharing = _split_sharing(entry)
        if not body and entries:
            entries[-1] += f" {entry}"
        elif body and not _MONEY.sub("", body).strip():
            entries += [f"{money} {sharing or ''}".strip() for money in _MONEY.findall(body)]
        else:
            entries.append(entry)
    return entries


def _split_sharing(entry: str) -> tuple[str, Sharing | None]:
    """Split a trailing "each" or "split" off a typed item, and return the rest with what it meant."""
    if found := _SHARING.search(entry):
        return entry[: found.start()], Sharing.SPLIT if found["split"] else Sharing.EACH
    return entry, None


def _read_entry(entry: str, is_known: IsKnown) -> Item:
    """Parse one item, with the words about sharing and piles that may follow it."""
    if is_known(entry):
        return Item(entry)
    body, sharing = _split_sharing(entry)
    counted = _COUNT_FIRST.fullmatch(entry)
    if not body or (counted and is_known(counted["name"])):
        body, sharing = entry, None
    pile = next((pile for pile in Pile if body.endswith(f" {pile}")), None)
    body = body.removesuffix(f" {pile}") if pile else body
    try:
        item = Item(body) if is_known(body) else _read_item(body, is_known)
    except Unclear as unclear:
        suffix = entry.removeprefix(body)
        raise Unclear(str(unclear), {label: answer + suffix for label, answer in unclear.choices.items()}) from None
    return item._replace(pile=pile, sharing=sharing)


def _read_item(typed: str, is_known: IsKnown) -> Item:
    """Parse a name and its count, and ask if there is another way to read them."""
    counted = _split_count(typed)
    in_quotes = _QUOTED.fullmatch(counted.name)
    item = counted._replace(name=read_name(in_quotes[1] if in_quotes else counted.name, "An item's name"))
    if in_quotes or is_known(item.name):
        return item

    with_commas = _SEPARATOR.sub(lambda found: ", " if found["separator"] else found[0], typed)
    if any(found["separator"] for found in _SEPARATOR.finditer(counted.name)):
        raise Unclear(f"Is {quoted(typed)} one thing, or several?", {"Several": with_commas, "One": str(item)})
    if with_count := _ambiguous_count(typed, item):
        choices = {f"{with_count.name} ×{with_count.amount:,}": str(with_count), f"One {typed}": str(Item(typed, 1))}
        raise Unclear(f"Is the number in {quoted(typed)} a count, or part of its name?", choices)
    return item


def _split_count(typed: str) -> Item:
    """Separate the count from the name, which is left as it was typed."""
    if _QUOTED.fullmatch(typed):
        return Item(typed)
    if found := _DICE_FIRST.fullmatch(typed) or _DICE_LAST.fullmatch(typed):
        name = re.sub(r"(?i)(?: x| ?×)$", "", found["name"])
        return Item(name, dice=re.sub("[xX×]", "*", re.sub("[,，]", "", found["dice"])))
    if _UNUSABLE_COUNT.match(typed):
        raise Refusal(f"I can't read {quoted(typed)}. Give a whole number above 0 and a name, as in 200 gold.")
    if not _COUNT_LAST.fullmatch(typed) and (found := _WORDS_FIRST.fullmatch(typed)):
        return Item(found["name"], _checked_count(number_words.parse(found["words"])))
    if found := _COUNT_LAST.fullmatch(typed) or _COUNT_FIRST.fullmatch(typed) or _SYMBOL_FIRST.fullmatch(typed):
        if found["count"].lower() == "all":
            return Item(found["name"], is_all=True)
        return Item(found["name"], _checked_count(int(re.sub("[,，]", "", found["count"]))))
    if found := re.fullmatch(r"(?i)an? (.+)", typed):
        return Item(found[1], 1)
    return Item(typed)


def _checked_count(count: int) -> int:
    """Return an item's count, or refuse it if it is below 1 or too large."""
    return within(count, "A count", 1, limits.LARGEST_COUNT)


def _ambiguous_count(typed: str, item: Item) -> Item | None:
    """Return the item with its number read as a count, if that number may instead be part of the name."""
    if item.dice or _COUNT_LAST.fullmatch(typed) or _SYMBOL_FIRST.fullmatch(typed):
        return None
    if _WORDS_FIRST.fullmatch(typed):
        # One Ring, two handed swords and six shooter are all names.
        is_title = item.name[0].isupper()
        is_singular = item.amount != 1 and not _COUNTABLE.fullmatch(item.name)
        return item if is_title or is_singular or re.match(_MEASURE, item.name) else None
    for pattern in _AMBIGUOUS_COUNTS:
        if found := pattern.fullmatch(typed):
            return Item(found["name"], max(1, int(found["count"])))
    return None
