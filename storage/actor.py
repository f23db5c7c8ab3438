"""Who is acting, and where. Every query is bound to one."""

from dataclasses import dataclass

from sqlalchemy import Insert
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.tables import Table


@dataclass(frozen=True, slots=True)
class Caller:
    interaction_id: int
    user_id: int
    name: str
    channel_id: int
    at: int  # seconds since 1970


@dataclass(frozen=True, slots=True)
class Actor(Caller):
    """A caller at a table."""

    table: Table
    is_gm: bool
    parent_channel_id: int = 0  # a thread's parent, or else the channel itself

    def may_act_for(self, character: Character) -> bool:
        return self.is_gm or character.owner_id == self.user_id


class Queries:
    def __init__(self, connection: AsyncConnection, actor: Actor) -> None:
        self._execute = connection.execute
        self._connection = connection
        self._actor = actor
        self._table_id = actor.table.id

    async def _new_id(self, adding: Insert) -> int:
        return int((await self._execute(adding.returning(adding.table.c.id))).scalar_one())
