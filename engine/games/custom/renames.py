"""Finding what a new version of a game file may have renamed, and adding the alias that keeps its values."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, NamedTuple

from engine.errors import Refusal
from engine.games.custom import load_game
from engine.games.custom.former_names import Reuse, reuses
from engine.games.custom.toml import read_toml
from engine.rules.game import Game
from engine.text.names import Named, exact, key

_SHORT_KEYS = {
    "attributes": "about",
    "skills": "about",
    "derived": "formula",
    "counters": "max",
    "party": "max",
    "classes": "about",
    "fields": "about",
}
"""Under each heading, the key that a bare value stands for."""

_FIELDS = "fields"
_MOST_COMPARED = 25
_MOST_EDITS_TRIED = 20
_SCALAR = r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[-+\w.]+)"""


class Rename(NamedTuple):
    """A name in a game file that a new version seems to have replaced with another."""

    heading: str
    old: str
    new: str


class _Entry(NamedTuple):
    """Something in a game file for which a value is stored."""

    heading: str
    named: Named
    is_health: bool = False

    @property
    def names(self) -> list[tuple[bool, str]]:
        """Its own key and then its aliases', each with whether it is a field's, since fields have names apart."""
        return [(self.heading == _FIELDS, name) for name in self.named.keys]


def _entries(game: Game[Any]) -> list[_Entry]:
    """Return every stat and text field in a custom game, since those are what values are stored for."""
    stats = game.blank.stats
    numbers = [_Entry(stat.kind, stat.trait, stat is stats.health) for stat in stats.listed]
    return [*numbers, *(_Entry(_FIELDS, field) for field in game.blank.rules.fields)]


def possible_renames(old: Game[Any], new: Game[Any]) -> list[Rename]:
    """Pair each name that has left the file with each that is new under the same heading, likeliest first."""
    old_entries, new_entries = _entries(old), _entries(new)
    new_names = {name for entry in new_entries for name in entry.names}
    old_names = {entry.names[0] for entry in old_entries}
    # A value is stored under its entry's own name, so an alias that both versions have does not keep it.
    gone = [entry for entry in old_entries if entry.names[0] not in new_names][:_MOST_COMPARED]
    added = [entry for entry in new_entries if old_names.isdisjoint(entry.names)][:_MOST_COMPARED]
    pairs = [(before, after) for before in gone for after in added if before.heading == after.heading]

    def likelihood(pair: tuple[_Entry, _Entry]) -> tuple[bool, float]:
        before, after = pair
        are_health = before.is_health and after.is_health
        return are_health, SequenceMatcher(None, key(before.named.name), key(after.named.name)).ratio()

    pairs.sort(key=likelihood, reverse=True)
    return [Rename(before.heading, before.named.name, after.named.name) for before, after in pairs]


def reused_names(old: Game[Any], new: Game[Any]) -> list[Reuse]:
    """Return the former names that a new version gives to new entries. Refuse one that would mix up two values."""
    found = list(reuses(old.former_names, old.blank.rules.file, new.blank.rules.file))
    for reuse in found:
        if not reuse.is_possible:
            raise Refusal(
                f"{reuse.name} has been a name of {reuse.former_owner} at this table, and giving it to another entry "
                "would mix up the two. Pick another name."
            )
    return found


def with_alias(text: str, rename: Rename) -> str:
    """Return a game file's text with the old name among the new one's aliases. The rest stays as it was typed."""
    document = read_toml(text)
    for edited in islice(_edits(text, rename), _MOST_EDITS_TRIED):
        with suppress(Refusal):
            changed = [key(name) for name, value in read_toml(edited).items() if value != document.get(name)]
            if changed == [rename.heading]:
                names = [entry.named for entry in _entries(load_game(edited)) if entry.heading == rename.heading]
                if (found := exact(rename.old, names)) and found.name == rename.new:
                    return edited
    raise Refusal(
        f"I could not add that to the file. Put {rename.old} in the aliases of {rename.new}, and send it again."
    )


def _edits(text: str, rename: Rename) -> Iterator[str]:
    """Yield the text with the alias added in each place that could be right, for each way of writing an entry."""
    name = rf"""(?<!\w)["']?{re.escape(rename.new)}["']?[ \t]*"""
    alias = json.dumps(rename.old, ensure_ascii=False)
    aliases = f"aliases = [{alias}]"
    its_aliases = rf"{name}[]=.](?:(?!\n[ \t]*\[)[\s\S])*?alias(?:es)?[ \t]*=[ \t]*"
    replacements = {  # in each, the first group is kept, and {} stands for the second
        rf"({name}\][^\n]*\n)()": f"{aliases}\n",
        rf"({name}=[ \t]*\{{)(?![ \t]*\}})()": f" {aliases},",
        rf"({name}=[ \t]*\{{)()(?=[ \t]*\}})": f" {aliases} ",
        rf"({name}=[ \t]*){_SCALAR}": f"{{ {_SHORT_KEYS[rename.heading]} = {{}}, {aliases} }}",
        rf"({its_aliases}\[)()": f"{alias}, ",
        rf"({its_aliases}){_SCALAR}": f"[{{}}, {alias}]",
    }
    for pattern, replacement in replacements.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            yield text[: found.end(1)] + replacement.replace("{}", found[2], 1) + text[found.end() :]
