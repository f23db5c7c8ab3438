"""Finding the characters that someone names: one, a group of NPCs, Everyone, or a list of those."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from engine import limits
from engine.characters.character import EVERYONE, Character, Status
from engine.characters.npc_groups import groups_among
from engine.errors import Refusal, Remedy, Unclear, reading
from engine.text.names import Named, exact, key, matches, pick, unquoted
from engine.text.wording import quoted

_COMMA = re.compile(r"([,，、;；])")
_MOST_COMMAS_IN_A_NAME = limits.NAME_LENGTH


@dataclass(frozen=True, kw_only=True)
class Listed(Named):
    """A character as an entry in a pick list, under the name that the list's reader knows it by."""

    character: Character

    @property
    def value(self) -> str:
        """The text that picks this character: its id or, if it is not stored yet, its name."""
        return self.character.reference if self.character.id else self.name


class ListItem(NamedTuple):
    """One name in a typed list, with the text on either side of it."""

    before: str
    name: str
    after: str

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Make the answers to any question about this name carry the rest of the list."""
        try:
            yield
        except Unclear as unclear:
            unclear.choices = {label: self.before + text + self.after for label, text in unclear.choices.items()}
            raise


def listing(characters: Sequence[Character], for_gm: bool) -> list[Listed]:
    """Return characters under the names that this person knows, with the owner added where a name is shared."""
    names = [character.name if for_gm else character.public_name for character in characters]
    uses = Counter(map(key, names))
    listed = []
    for name, character in zip(names, characters, strict=True):
        owner = "NPC" if character.is_npc else character.owner_name or "shared by all"
        owner = "template" if character.is_template else owner
        about = owner + (f", {character.status}" if character.status in (Status.RETIRED, Status.DEAD) else "")
        shown = f"{name} ({owner})" if uses[key(name)] > 1 else name
        listed.append(Listed(shown, about, (name,), character=character))
    return listed


def is_everyone(typed: str) -> bool:
    """Return whether the typed text is the word Everyone, which stands for the whole party."""
    return key(typed).lstrip("@") == key(EVERYONE)


def identify(typed: str, listed: Sequence[Listed]) -> Listed | None:
    """Return the entry with this id or this whole name, if there is one."""
    return next((entry for entry in listed if entry.value == typed), None) or exact(typed, listed)


def find_character(typed: str, listed: Sequence[Listed]) -> Character:
    """Return the character with this id, name or start of a name. Ask if several fit."""
    for entry in listed:
        if entry.value == typed:
            return entry.character
    if typed.startswith("id:") and not matches(typed, listed):
        raise Refusal("That character is no longer one that you can pick.")
    if not exact(typed, listed) and _names_several(typed, listed):
        raise Refusal("That takes one character at a time, so name just one.")
    _require_no_disguise(typed, listed)
    hint = "The list that appears as you type has everyone whom this can be for."
    return pick(typed, listed, "character", hint).character


def _require_no_disguise(typed: str, listed: Sequence[Listed]) -> None:
    """Refuse a GM who types the name that players know a renamed NPC by, and say its real one."""
    for entry in listed:
        known_as = entry.character.known_as
        # A player's list has that very name, so it matches for them.
        if known_as and key(typed) == key(known_as) and not matches(typed, listed):
            raise Refusal(
                f"{known_as} is now {entry.name}, so type that name. In a public check, "
                "ask or attack it tells players the new name, which a tap on a fight's card does not."
            )


def _names_several(typed: str, listed: Sequence[Listed]) -> bool:
    """Return whether the text is Everyone, or a list of several known characters."""
    names = [name.strip() for name in typed.split(",")]
    return is_everyone(typed) or (len(names) > 1 and all(identify(name, listed) for name in names))


def choices(characters: Sequence[Character], fallen_too: bool = False) -> list[Named]:
    """Return what a GM can pick from: each group of NPCs, and then each character."""
    groups = [group for group in groups_among(characters, fallen_too) if len(group.members) > 1]
    return [*groups, *listing(characters, for_gm=True)]


def split_list(typed: str, listed: Sequence[Listed]) -> list[ListItem]:
    """Split a list at its commas, except those inside quotes or a known name, as in `Bob, the Bold`."""
    pieces = _COMMA.split(typed)  # names and commas, by turns
    if len(pieces) > 2 * limits.PARTY:
        raise Refusal(f"A list can name at most {limits.PARTY} characters.")
    known = {name for entry in listed for name in entry.keys}
    items = []
    start = 0
    while start < len(pieces):
        end = _end_of_name(pieces, start, known)
        if name := "".join(pieces[start:end]).strip():
            items.append(ListItem("".join(pieces[:start]), name, "".join(pieces[end:])))
        start = end + 1
    if not items:
        raise Refusal("That names nobody. Pick someone from the list as you type.")
    return items


def _end_of_name(pieces: Sequence[str], start: int, known: set[str]) -> int:
    """Return the end of the longest run of pieces that is a known or quoted name, or else of the first piece."""
    last = min(len(pieces), start + _MOST_COMMAS_IN_A_NAME)
    for end in reversed(range(start + 1, last + 1, 2)):
        name = "".join(pieces[start:end]).strip()
        if key(name) in known or unquoted(name):
            return end
    return start + 1


def find_many(
    typed: str, characters: Sequence[Character], for_gm: bool = True, fallen_too: bool = False, own_only: bool = False
) -> list[Character]:
    """Return the characters that a list names. Groups may overlap, but no entry may be repeated.

    Args:
        typed: Names, groups, ids or Everyone, with commas between.
        characters: Those who may be named.
        for_gm: Whether NPCs go by their real names.
        fallen_too: Whether a group includes its members who are down.
        own_only: Whether these are just the asker's own characters, so that Everyone can't be found among them.
    """
    listed = listing(characters, for_gm)
    found: dict[int, Character] = {}
    earlier_ids = []
    for item in split_list(typed, listed):
        if own_only and is_everyone(item.name):
            raise Refusal(f"Only a GM can do that for {EVERYONE}. Name your own character, or ask a GM.")
        with item.asking():
            members = {member.id: member for member in _find_members(item.name, listed, fallen_too)}
        if members.keys() in earlier_ids:
            entry = identify(item.name, listed)
            raise Refusal(
                f"That list has {quoted(entry.name if entry else item.name)} twice. "
                "Name each once, and send the command again to do it a second time."
            )
        if not is_everyone(item.name):
            earlier_ids.append(members.keys())
        found |= members
    if len(found) > limits.NPCS_PER_TABLE:
        raise Refusal(f"That names {len(found)} characters, and I can act on {limits.NPCS_PER_TABLE} at once.")
    return list(found.values())


def _find_members(name: str, listed: Sequence[Listed], fallen_too: bool) -> Sequence[Character]:
    """Return the characters that one entry of a list stands for."""
    characters = [entry.character for entry in listed]
    if is_everyone(name):
        return _present_party(characters)
    as_known = [entry.character.but(name=entry.aliases[0]) for entry in listed]
    entry, group = exact(name, listed), exact(name, groups_among(as_known, fallen_too))
    if group and entry and entry.character.is_template:
        raise Unclear(f"Which {entry.name} do you mean?", {"The template": entry.value, group.name: group.name})
    if group and not entry:
        if not group.members:
            raise Refusal(f"Every {group.aliases[0]} is down. Name them one by one.")
        member_ids = {member.id for member in group.members}
        return [character for character in characters if character.id in member_ids]
    return [find_character(name, listed)]


def require_someone_present(characters: Sequence[Character]) -> None:
    """Refuse if any of these characters is active, and all who are active are away."""
    party = [character for character in characters if character.active]
    if party and not any(character.is_present for character in party):
        raise Refusal("The whole party is away. Name the characters that you mean.")


def _present_party(characters: Sequence[Character]) -> list[Character]:
    """Return the active characters who are not away, and refuse if there are none or too many."""
    require_someone_present(characters)
    party = [character for character in characters if character.is_present]
    if not party:
        raise Refusal("Nobody at this table has an active character yet.", Remedy.PLAYERS_NEED_CHARACTERS)
    if len(party) > limits.PARTY:
        raise Refusal(
            f"{EVERYONE} can mean at most {limits.PARTY} characters. Name some, or retire those who have left."
        )
    return party


def require_own(names: Sequence[str], own: Sequence[Listed], in_sight: Sequence[Character]) -> None:
    """Refuse a player who names someone else's character, and say whose it is.

    Args:
        names: What they typed, less the whole names and ids of their own characters.
        own: The characters that they may name.
        in_sight: All that they know of. An NPC is matched only by its public name.
    """
    own_ids = {entry.character.id for entry in own}
    others = listing([character for character in in_sight if character.id not in own_ids], for_gm=False)
    for name in names:
        entry = identify(name, others)
        if entry is None and not matches(name, own):
            entry = next(iter(matches(name, others)), None)
        if entry and entry.character.is_npc:
            raise Refusal(f"{entry.name} is an NPC, so only a GM can do that.")
        if entry:
            raise Refusal(f"{entry.name} is {entry.character.owner_name}’s character. Name one of your own.")


def named_outside(
    typed: str, allowed: Sequence[Character], known: Sequence[Character], for_gm: bool
) -> list[Character]:
    """Return the known characters whom a list names in full, or by their group, in entries that fit none allowed."""
    allowed_ids = {character.id for character in allowed}
    if all(character.id in allowed_ids for character in known):
        return []
    allowed_entries, known_entries = listing(allowed, for_gm), listing(known, for_gm)
    groups = groups_among(known, fallen_too=True) if for_gm else []
    outside: list[Character] = []
    for item in split_list(typed, known_entries):
        if identify(item.name, allowed_entries) or matches(item.name, allowed_entries):
            continue
        if entry := identify(item.name, known_entries):
            outside.append(entry.character)
        elif (group := exact(item.name, groups)) and allowed_ids.isdisjoint(member.id for member in group.members):
            outside += group.members
    return outside


def require_one_game(characters: Sequence[Character], number: str) -> None:
    """Ask which game's characters a number is for, if they are of several: it means something else in each."""
    with_sheets = [character for character in characters if not character.parts.is_stand_in]
    by_game: dict[str, list[str]] = {}
    for entry in listing(with_sheets, for_gm=True):
        by_game.setdefault(entry.character.game.name, []).append(entry.value)
    if len(by_game) > 1:
        with reading("character"):
            raise Unclear(
                f"{number} means something else in each of their games. Whose characters is it for?",
                {game: ", ".join(members) for game, members in by_game.items()},
            )
