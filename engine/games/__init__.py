"""The games that a table can have: the built-in ones, of which the first is the default, and those from files."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from engine.games import anime, chaos, custom
from engine.rules.game import Game
from engine.rules.house import NO_HOUSE, House
from engine.rules.sheets import HouseRules
from engine.text.names import matches, pick, search
from engine.text.wording import listed

BUILT_IN: dict[str, Callable[[HouseRules, House], Game[Any]]] = {anime.ID: anime.game, chaos.ID: chaos.game}
STARTERS = {
    "2d6": ("Apocalypse World", "Powered by the Apocalypse", "PbtA", "Dungeon World", "Monster of the Week"),
    "d20": ("D&D 5e", "D&D", "DnD 5e", "DnD", "5e", "Dungeons & Dragons", "Dungeons and Dragons"),
    "percentile": ("Call of Cthulhu", "Cthulhu", "CoC", "Basic Roleplaying", "BRP"),
    "ladder": ("Fate", "Fate Core", "Fate Accelerated", "Fudge"),
    "best-die": ("Blades in the Dark", "BitD", "Forged in the Dark", "FitD"),
    "successes": ("Shadowrun",),
    "push": ("Year Zero", "Year Zero Engine", "YZE", "Mutant: Year Zero", "Forbidden Lands"),
    "wild-die": ("Savage Worlds", "SWADE"),
    "hunger": ("Vampire 5e", "Vampire", "Vampire: The Masquerade", "Vampire the Masquerade", "VtM", "V5"),
}
"""Each starter's id, and the games that it plays like. As aliases in its file, they would clash with a GM's copy."""


class Games(dict[str, Game[Any]]):
    """The games that one table has, by id."""

    def __missing__(self, game_id: str) -> Game[Any]:
        return custom.missing_game(game_id)

    def with_starters(self) -> list[Game[Any]]:
        """Return the table's games, and each starter whose names none of them has taken."""
        taken = {name for game in self.values() for name in game.keys}
        return [*self.values(), *(game for game in starters() if taken.isdisjoint(game.keys))]

    def search(self, typed: str) -> list[Game[Any]]:
        """Return the games and starters that come close to what was typed, best first."""
        games = {game.id: game for game in self.with_starters()}
        return [games[found.id] for found in search(typed, _also_by_likeness(games.values()))]

    def find(self, typed: str, starters_too: bool = False) -> Game[Any]:
        """Return the game that was typed, or refuse by listing those that there are."""
        known = self.with_starters() if starters_too else list(self.values())
        hint = f"There are {listed(game.id for game in known)}. A GM can add others."
        found = pick(typed, known if matches(typed, list(self.values())) else _also_by_likeness(known), "game", hint)
        return next(game for game in known if game.id == found.id)


def _also_by_likeness(games: Iterable[Game[Any]]) -> list[Game[Any]]:
    """Return the games to look among, in which each starter also answers to the games that it plays like."""
    return [replace(game, aliases=(*game.aliases, *STARTERS.get(game.id, ()))) for game in games]


def is_id(typed: str) -> bool:
    """Return whether this text has the form of a game's id."""
    return bool(re.fullmatch(custom.file_schema.ID, typed))


def games_under(
    choices: Mapping[str, HouseRules], added: Mapping[str, House] | None = None, from_files: Iterable[Game[Any]] = ()
) -> Games:
    """Return a table's games: the built-in ones, under its choices and house rules, and those from its files."""
    games = []
    for game_id in BUILT_IN:
        house = (added or {}).get(game_id, NO_HOUSE)
        games.append(_built_in_game(game_id, tuple(choices.get(game_id, {}).items()), house))
    return Games({game.id: game for game in (*games, *from_files)})


@lru_cache(maxsize=256)  # keyed on content, so it is never stale
def _built_in_game(game_id: str, choices: tuple[tuple[str, str], ...], house: House) -> Game[Any]:
    return BUILT_IN[game_id](dict(choices), house)


@cache
def starter_texts() -> dict[str, str]:
    """Return the text of each starter's file, by its digest."""
    texts = (files(__name__).joinpath("starters", f"{starter}.toml").read_text("utf-8") for starter in STARTERS)
    return {custom.rulebook.digest_of(text): text for text in texts}


@cache
def starters() -> list[Game[Any]]:
    """Return the starters: the games from files that ship with the bot."""
    return list(map(custom.load_game, starter_texts().values()))
