"""Which messages show each subject, so that they can be redrawn when it changes."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, select

from engine.actors import Actor
from storage.post_commit import Subject, SubjectKind
from storage.queries.base import Execute
from storage.schema import cards

_BY_MESSAGE = select(cards).where(cards.c.table_id == bindparam("table_id"), cards.c.id == bindparam("message_id"))
_BY_SUBJECT = (
    select(cards)
    .where(cards.c.table_id.in_(bindparam("table_ids", expanding=True)))
    .where(cards.c.subject_id.in_(bindparam("subject_ids", expanding=True)))
    .order_by(cards.c.id)
)


class Posted(NamedTuple):
    """One message, and the subject that it shows."""

    subject: Subject
    channel_id: int
    message_id: int
    private: bool
    parent_id: int = 0  # as `Actor.parent_channel_id`, since a thread's readers know what its parent has shown
    behind: bool = False  # Discord refused its last edit

    @classmethod
    def by(cls, actor: Actor, subject: Subject, message_id: int, private: bool = False) -> "Posted":
        """Return a message in the actor's channel."""
        return cls(subject, actor.channel_id, message_id, private, actor.parent_channel_id)

    def row(self, table_id: int) -> dict[str, object]:
        """Return the message's row for the `cards` table."""
        return {
            "id": self.message_id,
            "table_id": table_id,
            "channel_id": self.channel_id,
            "parent_id": self.parent_id,
            "kind": self.subject.kind.value,
            "subject_id": self.subject.id,
            "private": self.private,
            "behind": self.behind,
        }


class CardSearch(NamedTuple):
    """A request for the messages at one gaming table that show any of these subjects."""

    table_id: int
    subjects: Collection[Subject]


def _posted_from(row: Any) -> Posted:
    """Return the posted message that a row of the `cards` table describes."""
    subject = Subject(SubjectKind(row.kind), row.subject_id)
    return Posted(subject, row.channel_id, row.id, row.private, row.parent_id or 0, row.behind)


async def read_card(execute: Execute, table_id: int, message_id: int) -> Posted | None:
    """Return what one message shows, if it has a subject."""
    row = (await execute(_BY_MESSAGE, {"table_id": table_id, "message_id": message_id})).first()
    return _posted_from(row) if row else None


async def delete_cards(execute: Execute, table_id: int, message_ids: Collection[int]) -> None:
    """Delete the records of what these messages show, so that they are no longer redrawn."""
    await execute(delete(cards).where(cards.c.table_id == table_id, cards.c.id.in_(message_ids)))


async def find_cards(execute: Execute, searches: Sequence[CardSearch]) -> list[list[Posted]]:
    """Return, for each search, the messages that show its subjects, oldest first."""
    table_ids = {search.table_id for search in searches}
    subject_ids = {subject.id for search in searches for subject in search.subjects}
    by_table: dict[int, list[Posted]] = {table_id: [] for table_id in table_ids}
    for row in await execute(_BY_SUBJECT, {"table_ids": list(table_ids), "subject_ids": list(subject_ids)}):
        by_table[row.table_id].append(_posted_from(row))
    return [[card for card in by_table[search.table_id] if card.subject in search.subjects] for search in searches]
