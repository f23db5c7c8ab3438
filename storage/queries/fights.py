"""Fights: at most one in each channel or thread."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.combat.order import Order
from engine.errors import Refusal
from storage.actor import Queries
from storage.rows import character_from, settings_from
from storage.schema import characters, fights, tables


@dataclass(frozen=True)
class Fight:
    id: int
    channel_id: int
    message_id: int | None
    order: Order


async def fights_at(connection: AsyncConnection, table_id: int) -> list[Fight]:
    rows = await connection.execute(select(fights).where(fights.c.table_id == table_id))
    return [Fight(row.id, row.channel_id, row.message_id, Order.model_validate_json(row.turn_order)) for row in rows]


async def _save(connection: AsyncConnection, fight: Fight, order: Order, action_id: int | None) -> None:
    if order == fight.order:
        return
    if order.revision != fight.order.revision:
        order = order.but(moved_by=action_id)
    await connection.execute(update(fights).where(fights.c.id == fight.id).values(turn_order=order.model_dump_json()))


async def withdraw(connection: AsyncConnection, fight: Fight, ids: Collection[int], action_id: int | None) -> None:
    """Takes characters out of a fight. A turn that one of them had passes to the next who is standing."""
    if set(ids).isdisjoint(fight.order.ids):
        return
    fighters = select(characters, tables.c.settings).join(tables).where(characters.c.id.in_(fight.order.ids))
    rows = (await connection.execute(fighters)).mappings()
    down = [row["id"] for row in rows if character_from(row, settings_from(row["settings"])).is_down]
    await _save(connection, fight, fight.order.without(ids, down, action_id), action_id)


class Fights(Queries):
    async def all(self) -> list[Fight]:
        return await fights_at(self._connection, self._table_id)

    async def in_channel(self) -> Fight | None:
        return next((fight for fight in await self.all() if fight.channel_id == self._actor.channel_id), None)

    async def get(self, fight_id: int | None = None) -> Fight:
        """This channel's fight. With an id, only if it is still that one."""
        fight = await self.in_channel()
        if fight is None or fight_id not in (None, fight.id):
            problem = "That fight is over." if fight_id else "There is no fight in this channel."
            raise Refusal(f"{problem} A GM starts one with /fight start.")
        return fight

    async def start(self) -> Fight:
        if await self.in_channel():
            raise Refusal("This channel has a fight already. /fight show brings its card back, and /fight end ends it.")
        row = {
            "table_id": self._table_id,
            "channel_id": self._actor.channel_id,
            "turn_order": Order().model_dump_json(),
        }
        await self._execute(insert(fights).values(row))
        return await self.get()

    async def save(self, fight: Fight, order: Order) -> None:
        await _save(self._connection, fight, order, self._actor.interaction_id)

    async def shown_in(self, fight_id: int, message_id: int) -> None:
        await self._execute(update(fights).where(fights.c.id == fight_id).values(message_id=message_id))

    async def withdraw(self, fight: Fight, ids: Collection[int]) -> None:
        await withdraw(self._connection, fight, ids, self._actor.interaction_id)

    async def readmit(self, action_id: int) -> None:
        """Puts those that the action took out of a fight back in their places."""
        for fight in await self.all():
            await self.save(fight, fight.order.readmitting(action_id))

    async def includes(self, table_id: int, character_id: int) -> bool:
        return any(character_id in fight.order.ids for fight in await fights_at(self._connection, table_id))

    async def end(self, fight: Fight) -> None:
        await self._execute(delete(fights).where(fights.c.id == fight.id))
