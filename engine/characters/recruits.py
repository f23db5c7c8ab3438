"""Reading a list of fighters to add, in which a new name is someone with no sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.characters.character import EVERYONE, Character
from engine.characters.choosing import ListItem, find_many, is_everyone, listing, split_list
from engine.characters.npc_groups import groups_among
from engine.errors import Unclear
from engine.text.names import Named, exact, key, search, unquoted
from engine.text.wording import group_name_of, listed, quoted

_MOST_OFFERED = 5


class Recruits(NamedTuple):
    """Those to add to a fight: characters that exist, and names for new fighters with no sheet."""

    existing: list[Character]
    new_names: list[str]


def find_recruits(typed: str, characters: Sequence[Character]) -> Recruits:
    """Sort a GM's list into characters and new names. Ask unless a new one is quoted, or alone and distinct."""
    entries = listing(characters, for_gm=True)
    known = [Named(EVERYONE), *entries, *groups_among(characters, fallen_too=True)]
    items = split_list(typed, entries)
    existing = [
        item for item in items if is_everyone(item.name) or item.name.startswith("id:") or exact(item.name, known)
    ]
    new = [item for item in items if item not in existing]
    unconfirmed = [item for item in new if not unquoted(item.name)]
    for item in unconfirmed:
        with item.asking():
            _require_unlike_others(item.name, known)
    if unconfirmed and len(items) > 1:
        raise _one_or_several(typed, items, unconfirmed)
    found = find_many(", ".join(item.name for item in existing), characters) if existing else []
    return Recruits(found, [unquoted(item.name) or item.name for item in new])


def _require_unlike_others(name: str, known: Sequence[Named]) -> None:
    """Ask if a new name may be part of a known one, or a mistyping of it. Wolf 2 is neither of Wolf 1."""
    group = key(group_name_of(name) or "")
    by_name = {
        Named(entry.name): entry
        for entry in known
        if not group or key(group_name_of(entry.name) or entry.name.removeprefix("All ")) != group
    }
    if similar := search(name, list(by_name))[:_MOST_OFFERED]:
        choices = {entry.name: by_name[entry].value for entry in similar}
        question = f"Is {quoted(name)} someone who is at this table already, or a new fighter with no sheet?"
        raise Unclear(question, {**choices, f"A new fighter, {name}": f'"{name}"'})


def _one_or_several(typed: str, items: Sequence[ListItem], unconfirmed: Sequence[ListItem]) -> Unclear:
    """Return the question of whether unknown names in a list are several new fighters, or one with commas."""
    separately = ", ".join(f'"{item.name}"' if item in unconfirmed else item.name for item in items)
    choices = {"Add each of them": separately}
    if not any(unquoted(item.name) or item.name.startswith("id:") for item in items):
        choices[f"One fighter, {typed}"] = f'"{typed}"'
    names = listed((quoted(item.name) for item in unconfirmed), "or")
    return Unclear(f"Nobody here is called {names}. Who should be added, with no sheet?", choices)
