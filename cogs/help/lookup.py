"""Finding commands by their names, their descriptions, or the words that people use for them."""

import re
from typing import Any

from discord import app_commands

from cogs.ui.app import App
from cogs.ui.arguments import Command
from engine.text.names import Named, key, typo_of

# Words that people search for, and that a command's name and description lack.
_KEYWORDS = {
    "newchar": "create new generate",
    "check": "test advantage opposed contest",
    "sheet": "stats inventory home",
    "character about": "bio backstory picture avatar image",
    "character away": "absent afk",
    "character delete": "remove erase",
    "character equip": "gear equipment armor wield wear",
    "character give": "hand over handover transfer",
    "character rename": "npc disguise",
    "character rolls": "macro shortcut",
    "character set": "edit change fix stats",
    "character spend": "xp experience level up advance improve growth",
    "character use": "switch swap change",
    "bag add": "inventory item loot money gold",
    "bag drop": "inventory item money gold remove",
    "bag give": "inventory item loot money gold trade",
    "bag show": "inventory item money gold",
    "track": "ammo resource stress mana slots",
    "log": "history",
    "undo": "mistake oops revert redo cancel",
    "privacy forget": "delete data gdpr",
    "privacy export": "data gdpr",
    "setup": "config dm admin move another channel",
    "npc add": "monster enemy foe create",
    "fight start": "combat initiative encounter battle",
    "effect add": "condition status buff",
    "damage": "hp health wound",
    "heal": "hp health wound",
    "award": "experience level reward",
    "downtime": "rest sleep",
    "session end": "recap summary",
    "game remove": "delete",
    "house remove": "delete",
    "table erase": "delete reset",
    "table export": "backup move another server",
}
_FILLER_WORDS = {"a", "an", "the", "my", "i", "to", "how", "do", "can", "of"}
_WORD = re.compile(r"\w+")


def all_commands(app: App) -> list[Command]:
    """Return every slash command and subcommand, without the groups that hold them."""
    return [command for command in app.tree.walk_commands() if isinstance(command, app_commands.Command)]


def is_for_gms(command: Command) -> bool:
    return command.description.startswith("GM:")


def find_commands(app: App, typed: str) -> list[Command]:
    """Return the commands that fit every typed word, best first. If none does, allow for typos."""
    words = _normalized_words(typed)
    meaningful = [word for word in words if word not in _FILLER_WORDS] or words
    texts = {command: _searchable_words(command) for command in all_commands(app)}
    if found := _ranked(meaningful, texts):
        return found
    known = [Named(word) for tiers in texts.values() for tier in tiers for word in tier]
    return _ranked([(typo_of(word, known) or Named(word)).name for word in meaningful], texts)


def _normalized_words(text: str) -> list[str]:
    return [key(word) for word in _WORD.findall(text)]


def _searchable_words(command: Command) -> list[list[str]]:
    """Return the words of a command's name, keywords, description and options' names, in that order."""
    options = " ".join(parameter.display_name for parameter in command.parameters)
    name = command.qualified_name
    return [_normalized_words(text) for text in (name, _KEYWORDS.get(name, ""), command.description, options)]


def _ranked(words: list[str], texts: dict[Any, list[list[str]]]) -> list[Command]:
    """Return the commands whose texts hold every word, best first: a match in an earlier list of words counts more."""
    scores = {}
    for command, tiers in texts.items():
        ranks = [_first_tier_with(word, tiers) for word in words]
        if ranks and None not in ranks:
            scores[command] = sum(filter(None, ranks))
    return sorted(scores, key=lambda command: scores[command])


def _first_tier_with(word: str, tiers: list[list[str]]) -> int | None:
    """Return the index of the first list with a word that starts like this one, singular or plural."""
    stem = word.removesuffix("s") if len(word) > 3 else word
    return next((index for index, tier in enumerate(tiers) if any(known.startswith(stem) for known in tier)), None)
