"""Whether a table has room for more characters, and for their names."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from engine import limits
from engine.characters.character import Character
from engine.errors import Refusal
from engine.text.names import key


class Seated(NamedTuple):
    """What the limits need to know of a character that is already stored."""

    table_id: int
    owner_id: int | None
    name: str
    is_template: bool


class NameTaken(Refusal):
    """The refusal for a name that another character already has."""


def require_room(arrivals: Sequence[Character], others: Sequence[Seated], user_id: int) -> None:
    """Refuse new characters whose names are taken, or that would pass a limit.

    `others` are the characters at their table, and their players' characters elsewhere on its server.
    NPCs are counted apart from players' characters, so that no refusal gives their number away.
    """
    names: defaultdict[tuple[int | None, bool], dict[str, str]] = defaultdict(dict)
    for other in others:
        names[other.owner_id, other.is_template][key(other.name)] = other.name
    players = sum(other.table_id == arrivals[0].table_id and other.owner_id is not None for other in others)
    for arrival in arrivals:
        peers = names[arrival.owner_id, arrival.is_template]
        if taken := peers.get(key(arrival.name)):
            raise NameTaken(f"{_describe_holder(arrival, user_id)} called {taken} already.")
        peers[key(arrival.name)] = arrival.name
        if arrival.is_template and len(peers) > limits.TEMPLATES:
            raise Refusal(f"A table has room for {limits.TEMPLATES} templates. Remove some first.")
        if arrival.is_npc:
            if len(peers) > limits.NPCS_PER_TABLE:
                raise Refusal(f"A table has room for {limits.NPCS_PER_TABLE} NPCs. Remove some first.")
            continue
        players += 1
        if len(peers) > limits.CHARACTERS_PER_PLAYER:
            raise Refusal(f"A player has room for {limits.CHARACTERS_PER_PLAYER} characters on a server. Delete one.")
        if players > limits.CHARACTERS_PER_TABLE:
            raise Refusal(f"A table has room for {limits.CHARACTERS_PER_TABLE:,} players' characters.")


def _describe_holder(character: Character, user_id: int) -> str:
    """Return the start of the refusal for a name that is taken, such as "This table has an NPC"."""
    if character.is_npc:
        return f"This table has {'a template' if character.is_template else 'an NPC'}"
    holder = "You have" if character.owner_id == user_id else f"{character.owner_name} has"
    return f"{holder} a character on this server"
