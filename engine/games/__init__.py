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
        return custom.lost(game_id)

    def with_starters(self) -> list[Game[Any]]:
        taken = {name for each in self.values() for name in each.keys}
        return [*self.values(), *(each for each in starters() if taken.isdisjoint(each.keys))]

    def find(self, typed: str, starters_too: bool = False) -> Game[Any]:
        known = self.with_starters() if starters_too else list(self.values())
        return pick(typed, known, "game", f"There are {listed(each.id for each in known)}. A GM can add others.")


def is_id(typed: str) -> bool:
    return bool(re.fullmatch(custom.format.ID, typed))


def games_under(
    choices: Mapping[str, HouseRules], added: Mapping[str, House] | None = None, from_files: Iterable[Game[Any]] = ()
) -> Games:
    """Each game with a table's house rules in it."""
    built_in = (_compiled(id, tuple(choices.get(id, {}).items()), (added or {}).get(id, NO_HOUSE)) for id in BUILT_IN)
    return Games({each.id: each for each in (*built_in, *from_files)})


@lru_cache(maxsize=256)  # keyed on content, so it is never stale
def _compiled(game_id: str, choices: tuple[tuple[str, str], ...], house: House) -> Game[Any]:
    return BUILT_IN[game_id](dict(choices), house)


@cache
def starter_texts() -> dict[str, str]:
    """By digest."""
    texts = (files(__name__).joinpath("starters", f"{each}.toml").read_text("utf-8") for each in STARTERS)
    return {custom.rulebook.digest_of(text): text for text in texts}


@cache
def starters() -> list[Game[Any]]:
    return list(map(custom.load_game, starter_texts().values()))
