"""Gains from lucky rolls that wait for a GM. A skill has at most one open."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select

from engine import limits
from engine.errors import Refusal
from engine.journal.actions import Rolled
from storage.actor import Queries, new_id
from storage.post_commit import Offer, SubjectKind
from storage.schema import characters, offers

_XP_WAITING = select(func.count()).where(offers.c.character_id == bindparam("id"), offers.c.skill.is_(None))


class Waiting(NamedTuple):
    id: int
    character_id: int
    skill: str | None
    action_id: int | None


class Offers(Queries):
    async def make(self, rolls: Sequence[Rolled], action_id: int | None = None, announced: bool = True) -> None:
        """An offer for each of these public rolls that earns one: the open one, if there is one."""
        for rolled in rolls:
            if rolled.character and rolled.earns_offer:
                row = {"character_id": rolled.character.id, "skill": rolled.skill}
                offer_id = (await self._execute(select(offers.c.id).filter_by(**row))).scalar()
                offer_id = offer_id or await self._add(insert(offers).values(row))
                if announced:
                    self._aftermath.offers.append(Offer(offer_id, rolled.character, rolled.skill, rolled.roll.critical))
        if rows := await self.of_xp(rolls, action_id, announced):
            await self._execute(insert(offers), rows)

    async def of_xp(
        self, rolls: Sequence[Rolled], action_id: int | None, announced: bool = True
    ) -> list[dict[str, object]]:
        """Rows that are yet to be stored."""
        rows: list[dict[str, object]] = []
        for who, luck in ((each.character, each.earns_xp) for each in rolls if each.character and each.earns_xp):
            waiting = (await self._execute(_XP_WAITING, {"id": who.id})).scalar_one()
            offer_id = new_id() if waiting < limits.XP_OFFERS else None
            rows += [{"id": offer_id, "character_id": who.id, "action_id": action_id}] if offer_id else []
            self._aftermath.offers += [Offer(offer_id, who, None, luck)] if announced else []
        return rows

    async def waiting(self) -> list[Waiting]:
        found = select(*offers.c[Waiting._fields]).join(characters).where(characters.c.table_id == self._table_id)
        return [Waiting(*row) for row in await self._execute(found)]

    async def close(self, offer_id: int) -> tuple[int, str | None]:
        """The character's id and the skill, which is none for XP."""
        here = offers.c.character_id.in_(select(characters.c.id).where(characters.c.table_id == self._table_id))
        closed = await self._execute(delete(offers).where(offers.c.id == offer_id, here).returning(offers))
        if row := closed.first():
            self._outdates(SubjectKind.OFFER, offer_id)
            return row.character_id, row.skill
        raise Refusal("That offer has already been settled.")
