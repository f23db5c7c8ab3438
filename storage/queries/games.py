"""The games that tables have been taught. A file is read once, and kept for as long as there is room."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import delete, func, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import limits
from engine.errors import Refusal
from engine.games.custom import load_game
from engine.rules.game import Game
from engine.tables import TableSettings
from storage.actor import Queries
from storage.schema import drafts, game_files
from storage.slow_work import SLOW_WORK


class GameCache:
    """It goes by the digest of a file's text, so nothing on it can be stale."""

    def __init__(self) -> None:
        self._latest: OrderedDict[str, Game[Any]] = OrderedDict()
        self._in_use: WeakValueDictionary[str, Game[Any]] = WeakValueDictionary()
        self.weight = 0

    def put(self, game: Game[Any]) -> Game[Any]:
        game = self._in_use.setdefault(game.digest, game)
        self.weight += 0 if game.digest in self._latest else game.weight
        self._latest[game.digest] = game
        self._latest.move_to_end(game.digest)
        while self.weight > limits.GAME_BYTES:
            self.weight -= self._latest.popitem(last=False)[1].weight
        return game

    def get(self, digest: str) -> Game[Any] | None:
        if digest in self._latest:
            self._latest.move_to_end(digest)
            return self._latest[digest]
        return self.put(game) if (game := self._in_use.get(digest)) else None


GAME_CACHE = GameCache()


async def text_of(connection: AsyncConnection, table_id: int, digest: str) -> str:
    if text := await connection.scalar(select(game_files.c.text).filter_by(table_id=table_id, digest=digest)):
        return str(text)
    raise Refusal("This table's games have just changed. Nothing was done, so try again.")


async def loaded(table_id: int, settings: TableSettings, text: Callable[[str], Awaitable[str]]) -> TableSettings:
    async def read(digest: str) -> Game[Any]:
        async with SLOW_WORK.turn(table_id):  # its other commands wait here, and then find it on the shelf
            return GAME_CACHE.get(digest) or GAME_CACHE.put(await SLOW_WORK.run(load_game, await text(digest)))

    games = [GAME_CACHE.get(digest) or await read(digest) for digest in settings.taught.values()]
    return settings.with_loaded_games(games) if games else settings


async def with_games(connection: AsyncConnection, table_id: int, settings: TableSettings) -> TableSettings:
    return await loaded(table_id, settings, partial(text_of, connection, table_id))


async def keep_files(
    connection: AsyncConnection, table_id: int, settings: TableSettings, new: Mapping[str, str]
) -> None:
    ours, wanted = game_files.c.table_id == table_id, set(settings.taught.values())
    await connection.execute(delete(game_files).where(ours, game_files.c.digest.not_in(wanted - new.keys())))
    for digest in wanted & new.keys():
        await connection.execute(insert(game_files).values(table_id=table_id, digest=digest, text=new[digest]))


class GameFiles(Queries):
    async def text(self, game: Game[Any]) -> str:
        return await text_of(self._connection, self._table_id, game.digest)

    async def drafts_in(self, game_id: str) -> int:
        found = select(func.count()).select_from(drafts).filter_by(table_id=self._table_id, game=game_id)
        return (await self._execute(found)).scalar_one()

    async def discard_drafts(self, game_id: str) -> None:
        await self._execute(delete(drafts).filter_by(table_id=self._table_id, game=game_id))
