"""A GM's requests for a roll, and who has answered."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import insert, select, update

from engine.characters.character import Character
from engine.checks.groups import GroupCheck
from engine.errors import Refusal
from storage.actor import Queries
from storage.post_commit import SubjectKind
from storage.queries.characters import Characters
from storage.schema import answers, asks


@dataclass(frozen=True)
class Ask:
    id: int
    asker_id: int | None
    check: GroupCheck
    note: str
    blind: bool
    closed: bool


def _ask_from(row: Any) -> Ask:
    return Ask(row.id, row.asker_id, GroupCheck.model_validate_json(row.request), row.note, row.blind, row.closed)


class Asks(Queries):
    async def add(self, check: GroupCheck, note: str, blind: bool) -> int:
        """Its id is the interaction's, so that it sorts among the actions."""
        row = {"id": self._actor.interaction_id, "table_id": self._table_id, "asker_id": self._actor.user_id}
        await self._execute(
            insert(asks).values(**row, request=check.model_dump_json(), note=note, blind=blind, closed=False)
        )
        return self._actor.interaction_id

    async def get(self, ask_id: int) -> Ask:
        row = (await self._execute(select(asks).where(asks.c.id == ask_id, asks.c.table_id == self._table_id))).first()
        if row is None:
            raise Refusal("That request is not one of this table's any more.")
        return _ask_from(row)

    async def latest_blind(self) -> Ask | None:
        blind = select(asks).where(asks.c.table_id == self._table_id, asks.c.blind)
        return next(map(_ask_from, await self._execute(blind.order_by(asks.c.id.desc()).limit(1))), None)

    async def latest_open(self, most: int) -> list[Ask]:
        still_open = select(asks).where(asks.c.table_id == self._table_id, ~asks.c.closed)
        return list(map(_ask_from, await self._execute(still_open.order_by(asks.c.id.desc()).limit(most))))

    async def yet_to_roll(self, asked: Ask) -> list[Character]:
        characters, members = self._beside(Characters), asked.check.members
        party = await characters.party()
        those = party if members is None else (await characters.by_ids(members)).values()
        answered = await characters.by_ids(await self.answered(asked.id), deleted_too=True)
        return [each.borrowing_from(party) for each in asked.check.yet_to_roll(list(those), list(answered.values()))]

    async def answered(self, ask_id: int) -> set[int]:
        return set((await self._execute(select(answers.c.character_id).where(answers.c.ask_id == ask_id))).scalars())

    async def answer(self, ask_id: int, character_id: int, action_id: int) -> None:
        row = {"ask_id": ask_id, "character_id": character_id, "action_id": action_id}
        await self._execute(insert(answers).values(row))
        self._outdates(SubjectKind.ASK, ask_id)

    async def close(self, ask_id: int) -> None:
        await self._execute(
            update(asks).where(asks.c.id == ask_id, asks.c.table_id == self._table_id).values(closed=True)
        )
        self._outdates(SubjectKind.ASK, ask_id)
