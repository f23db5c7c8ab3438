"""A table: one group's game, GMs and settings."""

from typing import Any

from engine.frozen import Frozen
from engine.games import BUILT_IN, games_under
from engine.rules.game import Game, Games
from engine.rules.sheets import HouseRules


class GameMasters(Frozen):
    users: tuple[int, ...] = ()
    roles: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.users) + len(self.roles)

    def plus(self, other: "GameMasters") -> "GameMasters":
        return GameMasters(
            users=tuple(dict.fromkeys(self.users + other.users)), roles=tuple(dict.fromkeys(self.roles + other.roles))
        )

    def minus(self, other: "GameMasters") -> "GameMasters":
        return GameMasters(
            users=tuple(user for user in self.users if user not in other.users),
            roles=tuple(role for role in self.roles if role not in other.roles),
        )


class TableSettings(Frozen):
    game: str = next(iter(BUILT_IN))
    gms: GameMasters | None = None  # None until one is named; until then, whoever can manage the server
    gms_changed_at: int | None = None  # shown to all, since the announcement may have been in a private channel
    players_may_enter: bool = True  # free entry and import
    house: dict[str, dict[str, str]] = {}  # by game

    @property
    def games(self) -> Games:
        return games_under(self.house)

    @property
    def default_game(self) -> Game[Any]:
        return self.games[self.game]

    def house_rules(self, game: str) -> HouseRules:
        return self.house.get(game, {})

    def with_house_rule(self, game: str, key: str, choice: str) -> "TableSettings":
        return self.but(house={**self.house, game: {**self.house_rules(game), key: choice}})


class Table(Frozen):
    id: int
    guild_id: int
    home_channel_id: int | None  # None for the server's own table
    settings: TableSettings
