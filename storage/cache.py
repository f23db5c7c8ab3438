"""The state of the tables that were used lately, kept in memory up to a size."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from engine import limits
from engine.characters.character import Character, Status
from engine.checks.asks import Ask
from engine.entities import OF_RANDOM_TABLES
from engine.journal.state import TableState
from engine.rules.game import Game

MOST_BYTES = 32 * 2**20
MOST_GAME_BYTES = 56 * 2**20  # for those tables' games from files

_MOST_FINISHED = 6  # entities that are kept a little longer, since their cards are about to be drawn


@dataclass(eq=False)
class CachedServer:
    """One server's tables, as they were at `version`. Nothing in it is used until that has been checked."""

    guild_id: int
    version: int | None = None  # None if nothing is loaded
    own_table_id: int = 0
    channels: dict[int, int] = field(default_factory=dict)  # the channels that belong to another table
    tables: dict[int, TableState] = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # held to load, and from deciding a change to its commit

    def table_id_of(self, channel_id: int) -> int:
        """Return the id of the gaming table that a channel belongs to, by default the server's own."""
        return self.channels.get(channel_id, self.own_table_id)

    def forget(self) -> None:
        """Drop the server's cached tables and version, so that they are read afresh."""
        self.version = None
        self.tables.clear()


class _Entry(NamedTuple):
    """What the cache tracks for one table: its server, its estimated size in bytes, and its games from files."""

    server: CachedServer
    size: int
    games: tuple[Game[Any], ...]


class StateCache:
    """A cache of gaming tables' state, bounded by size, that drops the table which was used longest ago."""

    def __init__(self) -> None:
        self._servers: WeakValueDictionary[int, CachedServer] = WeakValueDictionary()
        self._recent: OrderedDict[int, _Entry] = OrderedDict()  # by table id
        self._tables_by_game: dict[object, int] = {}  # how many have each, by its identity
        self.size = self.games_size = 0

    def server(self, guild_id: int) -> CachedServer:
        """Return a Discord server's cache entry, making an empty one if it has none."""
        server = self._servers.get(guild_id)
        if server is None:
            server = self._servers[guild_id] = CachedServer(guild_id)
        return server

    def get(self, server: CachedServer, table_id: int) -> TableState | None:
        state = server.tables.get(table_id)
        if state:
            self._recent.move_to_end(table_id)
        return state

    def put(self, server: CachedServer, state: TableState) -> None:
        """Cache a table's state, and drop the tables that were used longest ago until the cache fits its bounds."""
        table_id, entry = state.table.id, _Entry(server, _estimated_size(state), state.table.settings.from_files)
        server.tables[table_id] = state
        if earlier := self._recent.pop(table_id, None):
            self._count(earlier, -1)
        self._recent[table_id] = entry
        self._count(entry, 1)
        while (self.size > MOST_BYTES or self.games_size > MOST_GAME_BYTES) and len(self._recent) > 1:
            oldest_id, oldest = self._recent.popitem(last=False)
            oldest.server.tables.pop(oldest_id, None)
            self._count(oldest, -1)

    def _count(self, entry: _Entry, sign: int) -> None:
        """Add a table to the sizes or, with −1, take it off. A game counts once, however many tables have it."""
        self.size += sign * entry.size
        for game in entry.games:
            tables_before = self._tables_by_game.pop(game.identity, 0)
            if tables_after := tables_before + sign:
                self._tables_by_game[game.identity] = tables_after
            if not (tables_before and tables_after):
                self.games_size += sign * game.weight


def trimmed(state: TableState) -> TableState:
    """Return a table's state fit for caching, without the deleted characters and old entities that a command loaded."""
    characters = {
        character.id: character
        for character in state.characters.values()
        if character.status is not Status.DELETED and character.table_id == state.table.id
    }
    finished = [key for key, entity in state.entities.items() if not entity.is_live]
    open_asks = sorted(ask.key for ask in state.live(Ask))
    dropped = {*finished[:-_MOST_FINISHED], *open_asks[: -limits.OPEN_ASKS]}
    dropped.update(key for key in state.entities if key.kind in OF_RANDOM_TABLES)
    entities = {key: entity for key, entity in state.entities.items() if key not in dropped}
    return TableState(state.table, characters, entities)


def _estimated_size(state: TableState) -> int:
    """Return about how many bytes the state holds, apart from its games."""
    return 4000 + 5000 * len(state.entities) + sum(map(_character_size, state.characters.values()))


def _character_size(character: Character) -> int:
    """Return about how many bytes a character takes in memory."""
    parts = character.parts
    if not character.has_sheet_loaded:
        return 600
    return 5000 + 2100 * len(parts.portrait) + 120 * len(parts.bag) + 300 * len(parts.notes + parts.description)
