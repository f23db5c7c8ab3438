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
from engine.games.custom.toml import read_toml
from engine.rules.game import Game
from engine.text.names import key

_SHORT_KEYS = {"attributes": "about", "skills": "about", "derived": "formula", "counters": "max"}
"""Under each heading, the key that a bare value stands for."""

_MOST_COMPARED = 25
_MOST_EDITS_TRIED = 20
_SCALAR = r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[-+\w.]+)"""


class Rename(NamedTuple):
    heading: str
    old: str
    new: str


def _only_in(game: Game[Any], other: Game[Any]) -> list[Any]:
    """Return a game's attributes, skills, derived numbers and counters that the other knows by none of their names."""
    others_keys = {name for stat in other.blank.stats.listed for name in stat.trait.keys}
    return [stat for stat in game.blank.stats.listed if others_keys.isdisjoint(stat.trait.keys)]


def possible_renames(old: Game[Any], new: Game[Any]) -> list[Rename]:
    """Pair each name that has left the file with each that is new under the same heading, likeliest first."""
    gone, added = _only_in(old, new)[:_MOST_COMPARED], _only_in(new, old)[:_MOST_COMPARED]
    pairs = [(before, after) for before in gone for after in added if before.kind == after.kind]

    def likelihood(pair: tuple[Any, Any]) -> tuple[bool, float]:
        before, after = pair
        are_health = before is old.blank.stats.health and after is new.blank.stats.health
        return are_health, SequenceMatcher(None, key(before.name), key(after.name)).ratio()

    pairs.sort(key=likelihood, reverse=True)
    return [Rename(before.kind, before.name, after.name) for before, after in pairs]


def with_alias(text: str, rename: Rename) -> str:
    """Return a game file's text with the old name among the new one's aliases. The rest stays as it was typed."""
    document = read_toml(text)
    for edited in islice(_edits(text, rename), _MOST_EDITS_TRIED):
        with suppress(Refusal):
            changed = [key(name) for name, value in read_toml(edited).items() if value != document.get(name)]
            if changed == [rename.heading]:
                stat = load_game(edited).blank.stats.with_key(key(rename.old))
                if stat and stat.name == rename.new:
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
