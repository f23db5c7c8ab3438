"""Forms for a file's numbers, however many there are."""

from collections.abc import Mapping, Sequence
from math import ceil
from zlib import crc32

from engine import limits
from engine.errors import Refusal
from engine.games.custom.traits import Stat, one_of
from engine.rules.screens import Form, TextField
from engine.text.amounts import read_amounts
from engine.text.names import exact
from engine.text.parsing import read_number, within
from engine.text.wording import clipped, number

_BLANKS, _MOST_WITH_A_BLANK_EACH, _LINES = 5, 10, 60


def _pieces(stats: Sequence[Stat], most: int) -> list[Sequence[Stat]]:
    size = ceil(len(stats) / ceil(len(stats) / most)) if stats else 1
    return [stats[start : start + size] for start in range(0, len(stats), size)]


def list_form(key: str, title: str, stats: Sequence[Stat], numbers: Mapping[str, int]) -> Form:
    lists = ("\n".join(f"{each.name} {numbers[each.name]}" for each in piece) for piece in _pieces(stats, _LINES))
    hint = "Change the number after each name."
    return Form(key, title, title, tuple(TextField(title, each, hint, multiline=True) for each in lists))


def number_forms(kind: str, stats: Sequence[Stat], numbers: Mapping[str, int]) -> tuple[Form, ...]:
    title = kind.capitalize()
    if len(stats) > _MOST_WITH_A_BLANK_EACH:
        return (list_form(kind, title, stats, numbers),)
    return tuple(
        Form(
            f"{kind}.{place}.{crc32(repr([each.name for each in piece]).encode())}",  # so that a new version's differs
            "Type them in" if len(piece) == len(stats) else clipped(f"Edit {piece[0].name}…{piece[-1].name}", 45),
            title,
            tuple(TextField(each.name, str(numbers[each.name]), _hint(each)) for each in piece),
        )
        for place, piece in enumerate(_pieces(stats, _BLANKS))
    )


def _hint(stat: Stat) -> str:
    most = f"at most {number(stat.high)}" if stat.high < limits.LARGEST_NUMBER else ""
    span = f"{number(stat.low)} to {number(stat.high)}" if stat.trait.is_attribute else most
    return " · ".join(filter(None, (span, stat.trait.about)))


def read_numbers(key: str, stats: Sequence[Stat], values: Sequence[str]) -> dict[str, int]:
    if "." in key:
        pairs = zip(_pieces(stats, _BLANKS)[int(key.split(".")[1])], values, strict=True)
        return {each.name: read_number(typed, each.name, each.low, each.high) for each, typed in pairs if typed.strip()}
    traits, found = [each.trait for each in stats], {}
    for entry in read_amounts("\n".join(values), lambda name: bool(exact(name, traits))):
        if (name := one_of(entry.name, traits, "one of those listed")) in found:
            raise Refusal(f"{name} is in the list twice. Give it one line.")
        found[name] = entry.amount
    return found


def require_within(stat: Stat, value: int, start: int | None = None) -> int:
    return within(value, stat.name, stat.low if start is None else start, stat.high)
