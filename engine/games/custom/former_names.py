"""The names that have meant the same thing in the versions of a game file that one table has had.

Sheets, effects, saved rolls, asks and secret rolls all store names. So a table's copy of a game takes each entry's
former names as aliases, and none of those needs rewriting when a version comes or goes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from engine import limits
from engine.games.custom.file_schema import GameFile
from engine.rules.game import FormerNames
from engine.text.names import N, Named, key

SHEET, FIELDS, DIFFICULTIES, WEAPONS, NPCS = "sheet", "fields", "difficulties", "weapons", "npcs"
NPC_KEYS = ("weapon", "class", "attacks", "about", "aliases")


def npc_aliases(given: dict[str, Any]) -> tuple[str, ...]:
    """Return the aliases of an entry under [npcs]."""
    aliases = {key(typed): value for typed, value in given.items()}.get("aliases", [])
    return tuple(map(str, aliases if isinstance(aliases, list) else [aliases]))


def _named(*headings: dict[str, Any]) -> list[Named]:
    """Return the name and aliases of every entry under these headings of a game file."""
    return [Named(name, aliases=entry.aliases) for entries in headings for name, entry in entries.items()]


def _entries(file: GameFile) -> dict[str, list[Named]]:
    """Return the entries whose names a table stores, by the part of the file in which those names are unique."""
    return {
        SHEET: _named(file.attributes, file.skills, file.derived, file.counters, file.party, file.classes),
        FIELDS: _named(file.fields),
        DIFFICULTIES: _named(file.difficulties),
        WEAPONS: _named(file.weapons),
        NPCS: [Named(name, aliases=npc_aliases(given)) for name, given in file.npcs.items()],
    }


class FormerAliases:
    """The former names that each entry of a file answers to. A name that the file itself uses is never one."""

    def __init__(self, file: GameFile, former_names: FormerNames) -> None:
        self._aliases: dict[tuple[str, str], list[str]] = {}
        if not former_names:
            return
        entries = _entries(file)
        # A check or an entry under [npcs] can have any of these side by side.
        together = [*entries[SHEET], *entries[FIELDS], *_named(file.difficulties, file.switches), *map(Named, NPC_KEYS)]
        taken = {
            part: {name for entry in (listed if part in (WEAPONS, NPCS) else together) for name in entry.keys}
            for part, listed in entries.items()
        }
        for part, name, *others in (group for group in former_names if group[0] in taken):
            free = (other for other in others if key(other) not in taken[part])
            self._aliases.setdefault((part, key(name)), []).extend(free)

    def added_to(self, named: N, part: str) -> N:
        """Return an entry from this part of the file with its former names among its aliases."""
        aliases = self._aliases.get((part, key(named.name)))
        return replace(named, aliases=(*named.aliases, *aliases)) if aliases else named


class Reuse(NamedTuple):
    """A name of one entry that a new version of a file gives to another."""

    part: str
    name: str
    former_owner: str
    new_owner: str
    is_possible: bool  # False where the two entries' stored values could not be told apart


def reuses(former_names: FormerNames, old: GameFile, new: GameFile) -> Iterator[Reuse]:
    """Yield each former name that a new version of a file takes from the entry that answers to it."""
    old_entries = _entries(old)
    for part, entries in _entries(new).items():
        owners, old_owners = _owners(entries), _owners(old_entries[part])
        groups = _groups(_known(former_names, part), old_entries[part], entries)[: len(old_entries[part])]
        heirs = [_heir(names, owners) for names in groups]
        for entry, names, heir in zip(old_entries[part], groups, heirs, strict=True):
            for name in _distinct(names)[1:]:
                owner = owners.get(key(name))
                if not (owner and heir) or entry.keys[0] in owner.keys or old_owners.get(key(name), entry) != entry:
                    continue
                is_renamed_back = owner is heir
                is_another_entry = heirs.count(owner) > is_renamed_back
                # The party stores a counter under its first name for good.
                are_party_counters = part == SHEET and owner.name in new.party and heir.name in new.party
                if is_another_entry or not is_renamed_back:
                    yield Reuse(part, name, entry.name, owner.name, not (is_another_entry or are_party_counters))


def after_replacing(
    former_names: FormerNames, old: GameFile, new: GameFile, old_digest: str, new_digest: str, is_undo: bool
) -> FormerNames:
    """Return what a table is to remember when one version of a file takes another's place.

    A name that goes to another entry is also noted under the old version's digest, so that an undo gives it back.
    """
    old_entries, groups = _entries(old), list[tuple[str, ...]]()
    for part, entries in _entries(new).items():
        earlier = _groups(_known(former_names, part), old_entries[part], entries)
        given_back = _known(former_names, _in_version(part, new_digest)) if is_undo else []
        groups += [(part, *names) for names in _regrouped([*earlier, *given_back], entries)]
    for reuse in reuses(former_names, old, new):
        groups.append((_in_version(reuse.part, old_digest), reuse.former_owner, reuse.name))
    outdated = {*old_entries, *(_in_version(part, one) for part in old_entries for one in (old_digest, new_digest))}
    groups += [group for group in former_names if group[0] not in outdated]
    groups.sort(key=lambda group: len(group) == 2)  # past the limit, names that merely left are forgotten first
    return tuple(groups[: limits.FORMER_NAMES])


def _in_version(part: str, digest: str) -> str:
    """Return the label under which names are remembered for one part of one version of a game file."""
    return f"{part} {digest[:16]}"


def _known(former_names: FormerNames, part: str) -> list[tuple[str, ...]]:
    """Return the groups of names that are remembered for one part of a game file."""
    return [group[1:] for group in former_names if group[0] == part]


def _owners(entries: list[Named]) -> dict[str, Named]:
    """Map the key of every name and alias to the entry that has it."""
    return {name: entry for entry in entries for name in entry.keys}


def _heir(names: tuple[str, ...], owners: dict[str, Named]) -> Named | None:
    """Return the new entry that carries on from the one with these names."""
    return next((owners[key(name)] for name in names if key(name) in owners), None)


def _groups(known: list[tuple[str, ...]], old: list[Named], new: list[Named]) -> list[tuple[str, ...]]:
    """Return the names of each old entry, and then those of whatever had left the file before."""
    new_names = {entry.keys[0] for entry in new}
    earlier = {key(names[0]): names for names in known}
    groups = []
    for entry in old:
        promoted = [alias for alias in entry.aliases if key(alias) in new_names]
        groups.append((entry.name, *promoted, *earlier.pop(entry.keys[0], ())))
    return [*groups, *earlier.values()]


def _regrouped(groups: list[tuple[str, ...]], new: list[Named]) -> list[tuple[str, ...]]:
    """Return the names of each new entry that has had others, and then those of whatever has left the file."""
    owners = _owners(new)
    present, gone = {entry: [entry.name] for entry in new}, []
    for names in groups:
        if heir := _heir(names, owners):
            for name in names:
                present[owners.get(key(name), heir)].append(name)
        else:
            gone.append(_distinct(names))
    return [*(names for names in map(_distinct, present.values()) if len(names) > 1), *gone]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Return the first spelling of each name, up to the most that one entry may remember."""
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(key(name), name)
    return tuple(by_key.values())[: limits.NAMES_OF_AN_ENTRY]
