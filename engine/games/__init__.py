"""The games that a table can have: the built-in ones, of which the first is the default, and those from files."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from engine.games import anime, chaos, custom
from engine.games.custom import starters as starters
from engine.games.custom.starter_files import STARTERS as STARTERS
from engine.games.custom.starter_files import starter_texts as starter_texts
from engine.rules.game import Game
from engine.rules.house import NO_HOUSE, House
from engine.rules.sheets import HouseRules
from engine.text.names import matches, pick, search
from engine.text.wording import listed

BUILT_IN: dict[str, Callable[[HouseRules, House], Game[Any]]] = {anime.ID: anime.game, chaos.ID: chaos.game}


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
    """Build a built-in game under a table's settings and house rules, and cache it."""
    return BUILT_IN[game_id](dict(choices), house)
