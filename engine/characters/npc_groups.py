"""Numbered NPCs, such as Bandit 1 to Bandit 3, which a GM can name all at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from engine.characters.character import Character, character_name
from engine.text.names import Named, key
from engine.text.wording import count as counted
from engine.text.wording import group_name_of


@dataclass(frozen=True)
class NpcGroup(Named):
    """Numbered NPCs of one name, such as Bandit 1 to 3, which can be picked together."""

    members: tuple[Character, ...] = ()


def new_names(typed: str, how_many: int, existing: Sequence[Character]) -> list[str]:
    """Return names for new NPCs: the name itself for one, if it is free, and otherwise the next free numbers.

    A name that ends in a number, such as Ghoul 1, counts on from it. A name by which players still know a renamed
    NPC is not free.
    """
    name, npcs = character_name(typed), (character for character in existing if character.is_npc)
    taken = {key(used) for npc in npcs for used in (npc.name, *npc.known_in.values())}
    if how_many == 1 and not taken & {key(name), key(f"{name} 1")}:
        return [name]
    stem, first = name.rsplit(" ", 1) if group_name_of(name) else (name, "1")
    numbered = (f"{stem} {number:0{len(first)}}" for number in count(int(first)))
    taken |= {key(character.name) for character in existing}  # as of one that was handed to a player
    free = (candidate for candidate in numbered if key(candidate) not in taken)
    return [character_name(free_name) for free_name in islice(free, how_many)]


def groups_among(characters: Sequence[Character], fallen_too: bool = False) -> list[NpcGroup]:
    """Return the groups of numbered NPCs. Members who are down are left out, unless `fallen_too`."""
    by_name: dict[str, list[Character]] = {}
    for character in characters:
        if character.is_npc and not character.is_template and (name := group_name_of(character.name)):
            by_name.setdefault(name, []).append(character)
    standing = {name: [npc for npc in members if fallen_too or not npc.is_down] for name, members in by_name.items()}
    return [
        NpcGroup(f"All {name}", counted(len(members), "NPC"), (name, f"{name}s", f"All {name}s"), tuple(members))
        for name, members in standing.items()
    ]
