"""Numbered NPCs, such as Bandit 1 to Bandit 3, which a GM can name all at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from engine.characters.character import Character, character_name
from engine.text.names import Named, key
from engine.text.wording import count as counted

_NUMBERED = re.compile(r"(.+) \d+")


@dataclass(frozen=True)
class Band(Named):
    members: tuple[Character, ...] = ()


def new_names(typed: str, how_many: int, existing: Sequence[Character]) -> list[str]:
    """The name itself for one, if it is free; otherwise the next free numbers."""
    name, taken = character_name(typed), {key(each.name) for each in existing if each.is_npc}
    if how_many == 1 and not taken & {key(name), key(f"{name} 1")}:
        return [name]
    numbered = (f"{name} {number}" for number in count(1))
    return [character_name(each) for each in islice((each for each in numbered if key(each) not in taken), how_many)]


def bands_among(characters: Sequence[Character]) -> list[Band]:
    by_name: dict[str, list[Character]] = {}
    for character in characters:
        if character.is_npc and (numbered := _NUMBERED.fullmatch(character.name)):
            by_name.setdefault(numbered[1], []).append(character)
    return [
        Band(f"All {name}", counted(len(members), "NPC"), (name, f"{name}s", f"All {name}s"), tuple(members))
        for name, members in by_name.items()
        if len(members) > 1
    ]
