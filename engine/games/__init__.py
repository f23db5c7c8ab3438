"""The games on offer. The first is a new table's default."""

from typing import Any

from engine.games import anime, chaos
from engine.rules.game import Game
from engine.text.names import pick
from engine.text.wording import listed

GAMES: dict[str, Game[Any]] = {game.id: game for game in (anime.GAME, chaos.GAME)}


def find_game(typed: str) -> Game[Any]:
    return pick(typed, list(GAMES.values()), "game", f"I run {listed(GAMES)}.")
