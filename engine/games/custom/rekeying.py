"""Moving a sheet's stored values to the names that another version of its game file gives them."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from engine import limits
from engine.dice.tree import has_dice
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.stats import Stat
from engine.text.names import Named

if TYPE_CHECKING:
    from engine.games.custom.sheet import CustomSheet

V = TypeVar("V")


def rekeyed_parts(sheet: "CustomSheet", other: "CustomSheet", merges: bool) -> dict[str, object]:
    """Return the sheet's fields that hold values by name, keyed for `other`'s version of the game."""
    # An entry that took another's former name has its value set aside while an undo gives the name back.
    own, others = ([stat.trait for stat in version.stats.listed] for version in (sheet, other))
    leaving = set() if merges else _absorbed(own, others)
    parts = {part: _set_aside(getattr(sheet, part), leaving) for part in ("values", "tops", "fixed", "ticks")}
    texts = _set_aside(sheet.texts, set() if merges else _absorbed(sheet.rules.fields, other.rules.fields))

    shown = {stat.trait.keys[0]: stat for stat in sheet.stats.listed if stat.trait.keys[0] not in leaving}
    for keys in (trait.keys for trait in others if trait.aliases):
        _move_to_first_key(sheet, parts, keys, shown, merges)

    arriving = _absorbed(others, own)
    rekeyed: dict[str, object] = {part: _brought_back(values, arriving) for part, values in parts.items()}
    return rekeyed | {"texts": _brought_back(texts, _absorbed(other.rules.fields, sheet.rules.fields))}


def _move_to_first_key(
    sheet: "CustomSheet", parts: dict[str, dict[str, int]], keys: Sequence[str], shown: Mapping[str, Stat], merges: bool
) -> None:
    """Put one entry's values under its own name. `shown` has the stats that the sheet shows now, by key."""
    old_key = next((name for name in keys if name in shown), None)
    if old_key is None:
        return
    # A rename with no alias left a value out of sight. It returns unless its successor has been used.
    names = (name for name in keys if name == keys[0] or name not in shown[old_key].trait.keys)
    hidden = [name for name in names if name in parts["values"] and (merges or name not in shown)]
    returning = next((name for name in hidden if name != old_key), None)
    if returning and not _is_as_it_started(sheet, shown[old_key]):
        returning = None
    for values in parts.values():
        if returning is None:
            _swap(values, old_key, keys[0])
            continue
        values.pop(old_key, None)
        if returning in values:
            values[keys[0]] = values[returning] if returning in shown else values.pop(returning)


def _is_as_it_started(sheet: "CustomSheet", stat: Stat) -> bool:
    """Return whether a stat has its starting value. One that starts at a roll is taken to."""
    fresh = sheet.but(values={name: value for name, value in sheet.values.items() if name not in stat.trait.keys})
    with suppress(Refusal):
        fresh = fresh.with_starting_values(middle_face)
    return has_dice(stat.formula) or fresh.numbers([stat.name]) == sheet.numbers([stat.name])


def _absorbed(entries: Sequence[Named], others: Sequence[Named]) -> set[str]:
    """Return the keys of the entries whose names another version of the file has as aliases of a different one."""
    owners = {name: entry.keys[0] for entry in entries for name in entry.keys}
    meant = {alias: owners.get(other.keys[0], alias) for other in others for alias in other.keys[1:]}
    return {name for name in owners.values() if meant.get(name, name) != name}


def _set_aside(values: Mapping[str, V], keys: Collection[str]) -> dict[str, V]:
    """Return the values with those under `keys` moved to hidden keys that no entry answers to."""
    moved = {_set_aside_key(name): values[name] for name in keys if name in values}
    return {name: value for name, value in values.items() if name not in keys} | moved


def _brought_back(values: Mapping[str, V], keys: Collection[str]) -> dict[str, V]:
    """Return the values with any that was set aside, when another entry took its name, back under that name if free."""
    names = {_set_aside_key(name): name for name in keys if name not in values}
    return {names.get(name, name): value for name, value in values.items()}


def _set_aside_key(name: str) -> str:
    """Return the key under which a value is hidden while another entry has its name."""
    return f"~{name}"[: limits.NAME_LENGTH]


def _swap(values: dict[str, int], old_key: str, new_key: str) -> None:
    """Move a value to a new key. One that was there takes the old key, so that moving it back loses nothing."""
    if old_key in values:
        moved = values.pop(old_key)
        if new_key in values:
            values[old_key] = values[new_key]
        values[new_key] = moved
