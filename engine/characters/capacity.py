"""Whether a table has room for more characters, and for their names."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from engine import limits
from engine.characters.character import Character, Status
from engine.errors import Refusal
from engine.text.names import key


class Seated(NamedTuple):
    table_id: int
    owner_id: int | None
    name: str
    is_template: bool


class NameTaken(Refusal):
    pass


def require_room(arrivals: Sequence[Character], others: Sequence[Seated], user_id: int) -> None:
    """`others` are all at the arrivals' table, and their players' characters elsewhere on its server.

    NPCs are counted apart from players' characters, so that no refusal gives their number away.
    """
    names: defaultdict[tuple[int | None, bool], dict[str, str]] = defaultdict(dict)
    for other in others:
        names[other.owner_id, other.is_template][key(other.name)] = other.name
    players = sum(each.table_id == arrivals[0].table_id and each.owner_id is not None for each in others)
    for each in arrivals:
        peers = names[each.owner_id, each.status is Status.TEMPLATE]
        if taken := peers.get(key(each.name)):
            raise NameTaken(f"{_whose(each, user_id)} called {taken} already.")
        peers[key(each.name)] = each.name
        if each.status is Status.TEMPLATE and len(peers) > limits.TEMPLATES:
            raise Refusal(f"A table has room for {limits.TEMPLATES} templates. Remove some first.")
        if each.is_npc:
            if len(peers) > limits.NPCS_PER_TABLE:
                raise Refusal(f"A table has room for {limits.NPCS_PER_TABLE} NPCs. Remove some first.")
            continue
        players += 1
        if len(peers) > limits.CHARACTERS_PER_PLAYER:
            raise Refusal(f"A player has room for {limits.CHARACTERS_PER_PLAYER} characters on a server. Delete one.")
        if players > limits.CHARACTERS_PER_TABLE:
            raise Refusal(f"A table has room for {limits.CHARACTERS_PER_TABLE:,} players' characters.")


def _whose(character: Character, user_id: int) -> str:
    if character.is_npc:
        return f"This table has {'a template' if character.status is Status.TEMPLATE else 'an NPC'}"
    holder = "You have" if character.owner_id == user_id else f"{character.owner_name} has"
    return f"{holder} a character on this server"
