"""Finding the characters that someone names: one, a band, Everyone, or a list of those."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine import limits
from engine.characters.character import EVERYONE, Character, Status
from engine.characters.npc_groups import groups_among
from engine.errors import Refusal, Remedy, Unclear, reading
from engine.text.names import Named, exact, key, matches, pick

_COMMA = re.compile(r"([,，、;；])")
_MOST_COMMAS_IN_A_NAME = limits.NAME_LENGTH


@dataclass(frozen=True, kw_only=True)
class Listed(Named):
    """A character as one person's lists show it."""

    character: Character

    @property
    def value(self) -> str:
        return self.character.reference if self.character.id else self.name


def listing(characters: Sequence[Character], for_gm: bool) -> list[Listed]:
    """Characters under the names that this person knows, with the owner added where a name is shared."""
    names = [character.name if for_gm else character.public_name for character in characters]
    uses = Counter(map(key, names))
    listed = []
    for name, character in zip(names, characters, strict=True):
        owner = "NPC" if character.is_npc else character.owner_name or "shared by all"
        about = owner + (f", {character.status}" if character.status in (Status.RETIRED, Status.DEAD) else "")
        shown = f"{name} ({owner})" if uses[key(name)] > 1 else name
        listed.append(Listed(shown, about, (name,), character=character))
    return listed


def is_everyone(typed: str) -> bool:
    return key(typed).lstrip("@") == key(EVERYONE)


def find_character(typed: str, listed: Sequence[Listed]) -> Character:
    by_id = (each for each in listed if each.value == typed.strip())
    if found := next(by_id, None):
        return found.character
    if typed.startswith("id:") and not matches(typed, listed):
        raise Refusal("That character is no longer one that you can pick.")
    return pick(typed, listed, "character").character


def choices(characters: Sequence[Character], fallen_too: bool = False) -> list[Named]:
    """For a GM."""
    return [
        *(band for band in groups_among(characters, fallen_too) if len(band.members) > 1),
        *listing(characters, for_gm=True),
    ]


def find_many(
    typed: str, characters: Sequence[Character], for_gm: bool = True, fallen_too: bool = False, own_only: bool = False
) -> list[Character]:
    """A whole name wins, so that `Bob, the Bold` is one character.

    `own_only` says that these are just the asker's own characters, so Everyone can't be found among them.
    """
    listed, pieces = listing(characters, for_gm), _COMMA.split(typed)
    if len(pieces) > 2 * limits.PARTY:
        raise Refusal(f"A list can name at most {limits.PARTY} characters.")
    names = {name for each in listed for name in each.keys}
    found: dict[int, Character] = {}
    start = 0
    while start < len(pieces):
        ends = range(start + 1, min(len(pieces), start + _MOST_COMMAS_IN_A_NAME) + 1, 2)
        end = next((end for end in reversed(ends) if key("".join(pieces[start:end])) in names), start + 1)
        name = "".join(pieces[start:end]).strip()
        if own_only and is_everyone(name):
            raise Refusal(f"Only a GM can do that for {EVERYONE}. Name your own character, or ask a GM.")
        try:
            found |= {each.id: each for each in (_find_group(name, listed, fallen_too) if name else ())}
        except Unclear as unclear:
            before, after = "".join(pieces[:start]), "".join(pieces[end:])
            unclear.choices = {label: before + value + after for label, value in unclear.choices.items()}
            raise
        start = end + 1
    if not found:
        raise Refusal("That names nobody. Pick someone from the list as you type.")
    if len(found) > limits.NPCS_PER_TABLE:
        raise Refusal(f"That names {len(found)} characters, and I can act on {limits.NPCS_PER_TABLE} at once.")
    return list(found.values())


def _find_group(name: str, listed: Sequence[Listed], fallen_too: bool) -> Sequence[Character]:
    characters = [each.character for each in listed]
    if is_everyone(name):
        party = [each for each in characters if each.is_present]
        if not party and any(each.active for each in characters):
            raise Refusal("The whole party is away. Name those whom you mean.")
        if not party:
            raise Refusal("Nobody at this table has an active character yet.", Remedy.PLAYERS_NEED_CHARACTERS)
        if len(party) > limits.PARTY:
            raise Refusal(
                f"{EVERYONE} can mean at most {limits.PARTY} characters. Name some, or retire those who have left."
            )
        return party
    as_known = [each.character.but(name=each.aliases[0]) for each in listed]
    if not exact(name, listed) and (band := exact(name, groups_among(as_known, fallen_too))):
        if not band.members:
            raise Refusal(f"Every {band.aliases[0]} is down. Name them one by one.")
        return [each for each in characters if any(each.id == member.id for member in band.members)]
    return [find_character(name, listed)]


def require_one_game(characters: Sequence[Character], number: str) -> None:
    """A number means something else in each game, so it goes to the characters of one."""
    by_game: dict[str, list[str]] = {}
    for each in listing([each for each in characters if not each.parts.is_stand_in], for_gm=True):
        by_game.setdefault(each.character.game.name, []).append(each.value)
    if len(by_game) > 1:
        with reading("character"):
            raise Unclear(
                f"{number} means something else in each of their games. Whose characters is it for?",
                {game: ", ".join(members) for game, members in by_game.items()},
            )
