"""The games that tables have from files. A file is read once, and kept for as long as there is room."""

from collections import OrderedDict
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import limits
from engine.errors import Refusal
from engine.games.custom import in_place_of, load_game
from engine.rules.game import FormerNames, Game
from engine.tables import Table, TableSettings
from storage.queries.base import Execute
from storage.schema import game_files, upsert
from storage.slow_work import SLOW_WORK

MOST_BYTES = 4 * 2**20


class GameCache:
    """Finds any game that is in memory, such as a cached table's, and keeps the latest few there itself.

    It is keyed by a file's digest and the game's former names, so nothing in it is stale.
    """

    def __init__(self) -> None:
        self._latest: OrderedDict[object, Game[Any]] = OrderedDict()
        self._in_use: WeakValueDictionary[object, Game[Any]] = WeakValueDictionary()
        self.weight = 0

    def put(self, game: Game[Any]) -> Game[Any]:
        """Keep a game as the latest used, and return it, or the same game's copy if one is in memory already."""
        game = self._in_use.setdefault(game.identity, game)
        self.weight += 0 if game.identity in self._latest else game.weight
        self._latest[game.identity] = game
        self._latest.move_to_end(game.identity)
        while self.weight > MOST_BYTES and len(self._latest) > 1:
            self.weight -= self._latest.popitem(last=False)[1].weight
        return game

    def get(self, digest: str, former_names: FormerNames = ()) -> Game[Any] | None:
        game = self._in_use.get((digest, former_names))
        return self.put(game) if game else None


GAME_CACHE = GameCache()


async def text_of(execute: Execute, table_id: int, digest: str) -> str:
    """Return the text of a game file that the table has, or had lately."""
    query = select(game_files.c.text).filter_by(table_id=table_id, digest=digest)
    if text := (await execute(query)).scalar():
        return str(text)
    raise Refusal("This table no longer has that version of the game's file. Nothing was done.")


async def with_games(execute: Execute, table_id: int, settings: TableSettings) -> TableSettings:
    """Return the settings with the games that they name loaded."""
    games = []
    for game_id, digest in settings.game_files.items():
        names = settings.former_names.get(game_id, ())
        games.append(GAME_CACHE.get(digest, names) or await _load(execute, table_id, digest, names))
    return settings.with_loaded_games(games) if games else settings


async def _load(execute: Execute, table_id: int, digest: str, names: FormerNames) -> Game[Any]:
    """Read and parse one of a table's game files in the worker thread, and cache the game."""
    text = await text_of(execute, table_id, digest)
    async with SLOW_WORK.turn(table_id):
        return GAME_CACHE.get(digest, names) or GAME_CACHE.put(await SLOW_WORK.run(load_game, text, names))


async def with_names_kept(table: Table, settings: TableSettings) -> TableSettings:
    """Return the settings that an undo brings, with each game that changes version keeping the present one's names."""
    for game in settings.from_files:
        if table.settings.game_files.get(game.id, game.digest) != game.digest:
            async with SLOW_WORK.turn(table.id):
                successor = await SLOW_WORK.run(in_place_of, table.settings.games[game.id], game, True)
            settings = settings.with_game(GAME_CACHE.put(successor))
    return settings


async def add_files(connection: AsyncConnection, table: Table, texts: Mapping[str, str]) -> None:
    """Store those of these texts, by digest, that the table's settings name."""
    for digest in texts.keys() & table.settings.game_files.values():
        row = {"table_id": table.id, "digest": digest, "text": texts[digest]}
        await connection.execute(upsert(connection, game_files).values(row).on_conflict_do_nothing())


async def prune_files(connection: AsyncConnection, table: Table, before: TableSettings, now: int) -> None:
    """Delete the files that left use longest ago, beyond the few that an undo may want."""
    in_use = set(table.settings.game_files.values())
    at_table = game_files.c.table_id == table.id
    just_used = game_files.c.digest.in_({*in_use, *before.game_files.values()})
    await connection.execute(update(game_files).where(at_table, just_used).values(used_at=now))
    unused = select(game_files.c.digest).where(at_table, game_files.c.digest.not_in(in_use))
    oldest = unused.order_by(game_files.c.used_at.desc()).offset(limits.OLD_GAME_FILES)
    await connection.execute(delete(game_files).where(at_table, game_files.c.digest.in_(oldest)))
