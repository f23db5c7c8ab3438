"""Records which messages show each subject, so that they can be redrawn."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from storage.post_commit import Subject, SubjectKind
from storage.queries.base import Queries
from storage.schema import cards


class Posted(NamedTuple):
    """A message that shows a subject."""

    subject: Subject
    channel_id: int
    message_id: int
    private: bool
    behind: bool = False  # its last edit failed, so it is redrawn at its next tap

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
        """Return what a message at this table shows, if it is known."""
        found = await self._where(cards.c.id == message_id)
        return found[0] if found else None

    async def showing(self, subjects: Collection[Subject]) -> list[Posted]:
        """Return the messages that show any of these subjects, oldest first."""
        found = await self._where(cards.c.subject_id.in_([subject.id for subject in subjects]))
        return [posted for posted in found if posted.subject in subjects]
