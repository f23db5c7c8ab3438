"""Where each subject's cards are, so that they can be redrawn."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select

from storage.actor import Queries
from storage.post_commit import Subject, SubjectKind
from storage.schema import cards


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

    async def keep(self, posted: Collection[Posted]) -> None:
        await self._execute(delete(cards).where(cards.c.id.in_([each.message_id for each in posted])))
        await self._execute(insert(cards), [each.row(self._table_id) for each in posted])
