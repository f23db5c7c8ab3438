"""Where each subject's cards are, so that they can be redrawn."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.actor import Queries
from storage.post_commit import Subject, SubjectKind
from storage.schema import cards, upsert


class Posted(NamedTuple):
    subject: Subject
    channel_id: int
    message_id: int
    private: bool
    behind: bool = False  # Discord would not take its last drawing

    def row(self, table_id: int) -> dict[str, object]:
        where = {"id": self.message_id, "table_id": table_id, "channel_id": self.channel_id}
        kind, subject_id = self.subject
        return where | {"kind": kind.value, "subject_id": subject_id, "private": self.private, "behind": self.behind}


def upsert_cards(connection: AsyncConnection) -> Insert:
    """Return a statement that stores `Posted.row`s, in place of whatever their messages showed before."""
    statement = upsert(connection, cards)
    new_values = {column.name: column for column in statement.excluded if column.name != "id"}
    return statement.on_conflict_do_update(index_elements=[cards.c.id], set_=new_values)


class Cards(Queries):
    async def _where(self, condition: ColumnElement[bool]) -> list[Posted]:
        rows = await self._execute(
            select(cards).where(cards.c.table_id == self._table_id, condition).order_by(cards.c.id)
        )
        return [
            Posted(Subject(SubjectKind(row.kind), row.subject_id), row.channel_id, row.id, row.private, row.behind)
            for row in rows
        ]

    async def get(self, message_id: int) -> Posted | None:
        return next(iter(await self._where(cards.c.id == message_id)), None)

    async def showing(self, subjects: Collection[Subject]) -> list[Posted]:
        found = await self._where(cards.c.subject_id.in_([each.id for each in subjects]))
        return [each for each in found if each.subject in subjects]
