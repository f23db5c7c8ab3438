"""A player's characters in the making: one for each game at a table."""

from sqlalchemy import ColumnElement, delete, insert, select, update

from engine.errors import Refusal, Remedy
from engine.rules.sheets import Draft
from storage.actor import Queries
from storage.schema import drafts


class Drafts(Queries):
    def _mine(self) -> ColumnElement[bool]:
        return (drafts.c.table_id == self._table_id) & (drafts.c.user_id == self._actor.user_id)

    async def open(self) -> dict[int, Draft]:
        """By id."""
        rows = await self._execute(select(drafts).where(self._mine()).order_by(drafts.c.game))
        return {row.id: Draft.model_validate_json(row.draft) for row in rows}

    async def by_players(self, game_id: str) -> int:
        """How many this table has. That a GM is making someone is a secret."""
        rows = await self._execute(select(drafts.c.draft).filter_by(table_id=self._table_id, game=game_id).limit(50))
        return sum(not Draft.model_validate_json(row.draft).by_gm for row in rows)

    async def get(self, draft_id: int) -> Draft:
        if draft := (await self.open()).get(draft_id):
            return draft
        raise Refusal("That character is finished, or its draft was discarded.", Remedy.NEW_CHARACTER)

    async def add(self, draft: Draft) -> int:
        row = {"table_id": self._table_id, "user_id": self._actor.user_id, "game": draft.game}
        return await self._add(insert(drafts).values(**row, draft=draft.model_dump_json()))

    async def save(self, draft_id: int, draft: Draft) -> Draft:
        draft = draft.but(revision=draft.revision + 1)
        await self._execute(update(drafts).where(drafts.c.id == draft_id).values(draft=draft.model_dump_json()))
        return draft

    async def remove(self, draft_id: int) -> None:
        await self._execute(delete(drafts).where(drafts.c.id == draft_id))
