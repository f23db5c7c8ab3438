"""Gains from criticals that wait for a GM. A skill has at most one open."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Rolled
from storage.actor import Queries
from storage.schema import characters, offers


@dataclass(frozen=True)
class Offer:
    id: int
    character: Character
    skill: str
    critical: str


class Offers(Queries):
    async def make(self, rolls: Iterable[Rolled]) -> list[Offer]:
        """An offer for each of these public rolls that earns one: the open one, if there is one."""
        made = []
        for rolled in rolls:
            if rolled.character and rolled.earns_offer:
                row = {"character_id": rolled.character.id, "skill": rolled.roll.what}
                offer_id = (await self._execute(select(offers.c.id).filter_by(**row))).scalar()
                offer_id = offer_id or await self._new_id(insert(offers).values(row))
                made.append(Offer(offer_id, rolled.character, rolled.roll.what, rolled.roll.critical))
        return made

    async def close(self, offer_id: int) -> tuple[int, str]:
        """The character's id and the skill."""
        here = offers.c.character_id.in_(select(characters.c.id).where(characters.c.table_id == self._table_id))
        closed = await self._execute(delete(offers).where(offers.c.id == offer_id, here).returning(offers))
        if row := closed.first():
            return row.character_id, row.skill
        raise Refusal("That offer has already been settled.")
