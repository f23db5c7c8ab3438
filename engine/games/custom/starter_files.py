"""The files of the starters: the games from files that ship with the bot."""

from functools import cache
from importlib.resources import files

from engine.games.custom.rulebook import digest_of

STARTERS = {
    "2d6": ("Apocalypse World", "Powered by the Apocalypse", "PbtA", "Dungeon World", "Monster of the Week"),
    "d20": ("D&D 5e", "D&D", "DnD 5e", "DnD", "5e", "Dungeons & Dragons", "Dungeons and Dragons"),
    "percentile": ("Call of Cthulhu", "Cthulhu", "CoC", "Basic Roleplaying", "BRP"),
    "ladder": ("Fate", "Fate Core", "Fate Accelerated", "Fudge"),
    "best-die": ("Blades in the Dark", "BitD", "Forged in the Dark", "FitD"),
    "successes": ("Shadowrun",),
    "push": ("Year Zero", "Year Zero games", "Year Zero Engine", "YZE", "Mutant: Year Zero", "Forbidden Lands"),
    "wild-die": ("Savage Worlds", "SWADE"),
    "hunger": ("Vampire 5e", "Vampire", "Vampire: The Masquerade", "Vampire the Masquerade", "VtM", "V5"),
}
"""Each starter's id, and the games that it plays like. As aliases in its file, they would clash with a GM's copy."""


@cache
def starter_texts() -> dict[str, str]:
    """Return the text of each starter's file, by its digest."""
    texts = (files("engine.games").joinpath("starters", f"{starter}.toml").read_text("utf-8") for starter in STARTERS)
    return {digest_of(text): text for text in texts}
