"""Gains from lucky rolls that wait for a GM. A skill has at most one open."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from engine import limits
from engine.errors import Refusal
from engine.journal.actions import Rolled
from storage.actor import Queries
from storage.aftermath import About, Offer
from storage.schema import characters, offers


class Waiting(NamedTuple):
    id: int
    character_id: int
    skill: str | None
    action_id: int | None


class Offers(Queries):
    async def make(self, rolls: Iterable[Rolled], action_id: int | None = None, announced: bool = True) -> None:
        """An offer for each of these public rolls that earns one: the open one, if there is one."""
        for rolled in rolls:
            if rolled.character and rolled.earns_offer:
                row = {"character_id": rolled.character.id, "skill": rolled.skill}
                offer_id = (await self._execute(select(offers.c.id).filter_by(**row))).scalar()
                offer_id = offer_id or await self._add(insert(offers).values(row))
                if announced:
                    self._aftermath.offers.append(Offer(offer_id, rolled.character, rolled.skill, rolled.roll.critical))
            elif rolled.character and (luck := rolled.earns_xp):
                offer_id = await self._offer_xp(rolled.character.id, action_id)
                if announced:
                    self._aftermath.offers.append(Offer(offer_id, rolled.character, None, luck))

    async def _offer_xp(self, character_id: int, action_id: int | None) -> int | None:
        waiting = select(func.count()).select_from(offers).filter_by(character_id=character_id, skill=None)
        if (await self._execute(waiting)).scalar_one() >= limits.XP_OFFERS:
            return None
        return await self._add(insert(offers).values(character_id=character_id, action_id=action_id))

    async def waiting(self) -> list[Waiting]:
        found = select(*offers.c[Waiting._fields]).join(characters).where(characters.c.table_id == self._table_id)
        return [Waiting(*row) for row in await self._execute(found)]

    async def close(self, offer_id: int) -> tuple[int, str | None]:
        """The character's id and the skill, which is none for XP."""
        here = offers.c.character_id.in_(select(characters.c.id).where(characters.c.table_id == self._table_id))
        closed = await self._execute(delete(offers).where(offers.c.id == offer_id, here).returning(offers))
        if row := closed.first():
            self._outdates(About.OFFER, offer_id)
            return row.character_id, row.skill
        raise Refusal("That offer has already been settled.")
