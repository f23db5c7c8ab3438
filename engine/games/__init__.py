"""The games that a table can have: the built-in ones, of which the first is the default, and those from files."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from engine.games import anime, chaos, custom
from engine.rules.game import Game
from engine.rules.house import NO_HOUSE, House
from engine.rules.sheets import HouseRules
from engine.text.names import pick
from engine.text.wording import listed

BUILT_IN: dict[str, Callable[[HouseRules, House], Game[Any]]] = {anime.ID: anime.game, chaos.ID: chaos.game}
STARTERS = ("2d6", "d20", "percentile", "ladder", "best-die", "successes")


class Games(dict[str, Game[Any]]):
    """The games that one table has, by id."""

    def __missing__(self, game_id: str) -> Game[Any]:
        return custom.missing_game(game_id)

    def with_starters(self) -> list[Game[Any]]:
        """Return the table's games, and each starter whose names none of them has taken."""
        taken = {name for game in self.values() for name in game.keys}
        return [*self.values(), *(game for game in starters() if taken.isdisjoint(game.keys))]

    def find(self, typed: str, starters_too: bool = False) -> Game[Any]:
        """Return the game that was typed, or refuse by listing those that there are."""
        known = self.with_starters() if starters_too else list(self.values())
        return pick(typed, known, "game", f"There are {listed(game.id for game in known)}. A GM can add others.")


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
