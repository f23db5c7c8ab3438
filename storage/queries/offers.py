"""Gains from criticals that wait for a GM. A skill has at most one open."""

from collections.abc import Collection, Iterable

from sqlalchemy import delete, insert, select

from engine.errors import Refusal
from engine.journal.actions import Rolled
from storage.actor import Queries
from storage.aftermath import About, Offer
from storage.schema import characters, offers


class Offers(Queries):
    async def open_for(self, character_ids: Collection[int]) -> dict[tuple[int, str], int]:
        """Their ids, by character and skill."""
        rows = await self._execute(select(offers).where(offers.c.character_id.in_(character_ids)))
        return {(row.character_id, row.skill): row.id for row in rows}

    async def make(self, rolls: Iterable[Rolled], announced: bool = True) -> None:
        """An offer for each of these public rolls that earns one: the open one, if there is one."""
        for rolled in rolls:
            if rolled.character and rolled.earns_offer:
                row = {"character_id": rolled.character.id, "skill": rolled.skill}
                offer_id = (await self._execute(select(offers.c.id).filter_by(**row))).scalar()
                offer_id = offer_id or await self._add(insert(offers).values(row))
                if announced:
                    self._aftermath.offers.append(Offer(offer_id, rolled.character, rolled.skill, rolled.roll.critical))

    async def close(self, offer_id: int) -> tuple[int, str]:
        """The character's id and the skill."""
        here = offers.c.character_id.in_(select(characters.c.id).where(characters.c.table_id == self._table_id))
        closed = await self._execute(delete(offers).where(offers.c.id == offer_id, here).returning(offers))
        if row := closed.first():
            self._outdates(About.OFFER, offer_id)
            return row.character_id, row.skill
        raise Refusal("That offer has already been settled.")
