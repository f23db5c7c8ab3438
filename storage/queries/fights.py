"""Fights: at most one in each channel or thread."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import reduce

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.combat.attacks import Stage
from engine.combat.order import Order
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action
from storage.actor import Queries
from storage.post_commit import SubjectKind
from storage.queries.characters import Characters
from storage.queries.games import with_games
from storage.rows import character_from, settings_from
from storage.schema import blows, characters, fights, tables

REVISIONS = 4096


@dataclass(frozen=True)
class Fight:
    id: int
    channel_id: int
    order: Order
    gm_id: int | None

    def card(self, revision: int | None = None) -> int:
        """Each turn's message is a subject of its own."""
        return self.id * REVISIONS + (self.order.revision if revision is None else revision) % REVISIONS


async def fights_at(connection: AsyncConnection, table_id: int) -> list[Fight]:
    rows = await connection.execute(select(fights).where(fights.c.table_id == table_id))
    return [Fight(row.id, row.channel_id, Order.model_validate_json(row.turn_order), row.gm_id) for row in rows]


async def _save(connection: AsyncConnection, fight: Fight, order: Order) -> None:
    await connection.execute(update(fights).where(fights.c.id == fight.id).values(turn_order=order.model_dump_json()))


async def order_without(
    connection: AsyncConnection, fight: Fight, ids: Collection[int], action_id: int | None
) -> Order:
    """A turn that one of them had passes to the next who is standing."""
    fighters = select(characters, tables.c.settings).join(tables).where(characters.c.id.in_(fight.order.ids))
    rows = (await connection.execute(fighters)).mappings()
    down = []
    for row in rows.all():
        settings = await with_games(connection, row["table_id"], settings_from(row["settings"]))
        down += [row["id"]] if character_from(row, settings).is_down else []
    return fight.order.without(ids, down, action_id)


async def withdraw(connection: AsyncConnection, fight: Fight, ids: Collection[int]) -> None:
    """For those who are being erased. A turn that waited only on them is open again."""
    order = await order_without(connection, fight, ids, None)
    waiting = select(blows.c.attack_id).where(blows.c.attack_id == order.waiting_on, blows.c.stage == Stage.WAITING)
    is_stuck = order.waiting_on and not await connection.scalar(waiting.limit(1))
    await _save(connection, fight, order.reposted() if is_stuck else order)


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
            raise Refusal(problem, Remedy.START_FIGHT)
        return fight

    async def start(self) -> Fight:
        if await self.in_channel():
            raise Refusal("This channel has a fight already.", Remedy.SHOW_FIGHT)
        row = {
            "table_id": self._table_id,
            "channel_id": self._actor.channel_id,
            "gm_id": self._actor.user_id,
            "turn_order": Order().model_dump_json(),
        }
        await self._add(insert(fights).values(row))
        return await self.get()

    async def save(self, fight: Fight, order: Order) -> Fight:
        """An NPC that joins is named to the channel."""
        characters = self._beside(Characters)
        if fight.channel_id == self._actor.channel_id and (joining := set(order.ids) - set(fight.order.ids)):
            for character in (await characters.by_ids(joining)).values():
                await characters.introduce(character)
        if order != fight.order:
            await _save(self._connection, fight, order)
            self._outdate(fight)
        if order.revision != fight.order.revision:
            self._aftermath.turns.add(fight.id)
        return replace(fight, order=order)

    def _outdate(self, fight: Fight) -> None:
        self._outdates(SubjectKind.FIGHT, fight.card())
        if fight.order.waiting_on:  # that attack's card shows the fight
            self._outdates(SubjectKind.ATTACK, fight.order.waiting_on)

    async def release(self, attack_id: int, has_landed: bool) -> None:
        """A turn whose attack has come to nothing is open again. If any of it has landed, the turn is spent."""
        for fight in await self.all():
            if fight.order.waiting_on == attack_id:
                spent = fight.order.but(waiting_on=None, is_spent=True)
                await self.save(fight, spent if has_landed else fight.order.reposted())
                self._aftermath.turns.add(fight.id)

    async def withdraw(self, fight: Fight, ids: Collection[int]) -> None:
        await self.save(fight, await order_without(self._connection, fight, ids, self._actor.interaction_id))

    async def follow(self, action: Action) -> None:
        """Takes out of their fights those whom the action took out of play, and puts back those whom it returned."""
        changed = {each.after.id for each in action.changes}
        given = {each.after.id for each in action.changes if each.before and each.before.is_npc and each.after.owner_id}
        for fight in await self.all() if changed else ():
            if not changed.isdisjoint(fight.order.ids):
                self._outdate(fight)
            if not given.isdisjoint(fight.order.ids):
                await self.save(fight, reduce(Order.apart, given, fight.order))
            elif not action.leaving.isdisjoint(fight.order.ids):
                await self.withdraw(fight, action.leaving)
            elif (order := reduce(Order.readmitting, action.undoes, fight.order)) != fight.order:
                await _save(self._connection, fight, order)
                self._outdate(fight)

    async def includes(self, table_id: int, character_id: int) -> bool:
        return any(character_id in fight.order.ids for fight in await fights_at(self._connection, table_id))

    async def end(self, fight: Fight) -> None:
        await self._execute(delete(fights).where(fights.c.id == fight.id))
        self._outdate(fight)
