"""The built-in games. The first is a new table's default."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from engine.games import anime, chaos
from engine.rules.game import Game, Games
from engine.rules.sheets import HouseRules

BUILT_IN: dict[str, Callable[[HouseRules], Game[Any]]] = {anime.ID: anime.game, chaos.ID: chaos.game}


def games_under(house: Mapping[str, HouseRules]) -> Games:
    """Each game with a table's house rules in it."""
    return Games({game_id: _compiled(game_id, tuple(house.get(game_id, {}).items())) for game_id in BUILT_IN})


@lru_cache(maxsize=256)  # keyed on content, so it is never stale
def _compiled(game_id: str, house: tuple[tuple[str, str], ...]) -> Game[Any]:
    return BUILT_IN[game_id](dict(house))
