"""A GM's requests for a roll, and who has answered."""

from dataclasses import dataclass, replace

from sqlalchemy import insert, select, update

from engine.checks.groups import GroupCheck
from engine.errors import Refusal
from storage.actor import Queries
from storage.schema import answers, asks


@dataclass(frozen=True)
class Ask:
    check: GroupCheck
    note: str
    blind: bool
    closed: bool = False
    id: int = 0


class Asks(Queries):
    async def add(self, ask: Ask) -> Ask:
        row = {"table_id": self._table_id, "asker_id": self._actor.user_id, "request": ask.check.model_dump_json()}
        adding = insert(asks).values(**row, note=ask.note, blind=ask.blind, closed=ask.closed)
        return replace(ask, id=await self._new_id(adding))

    async def get(self, ask_id: int) -> Ask:
        row = (await self._execute(select(asks).where(asks.c.id == ask_id, asks.c.table_id == self._table_id))).first()
        if row is None:
            raise Refusal("That request is not one of this table's any more.")
        return Ask(GroupCheck.model_validate_json(row.request), row.note, row.blind, row.closed, row.id)

    async def answered(self, ask_id: int) -> set[int]:
        return set((await self._execute(select(answers.c.character_id).where(answers.c.ask_id == ask_id))).scalars())

    async def answer(self, ask_id: int, character_id: int) -> None:
        """Ties the actor's action, already recorded, to the request."""
        row = {"ask_id": ask_id, "character_id": character_id, "action_id": self._actor.interaction_id}
        await self._execute(insert(answers).values(row))

    async def close(self, ask_id: int) -> None:
        await self._execute(
            update(asks).where(asks.c.id == ask_id, asks.c.table_id == self._table_id).values(closed=True)
        )
