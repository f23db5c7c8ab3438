"""Who is acting, and where. Every query is bound to one."""

import secrets
from dataclasses import dataclass, replace
from typing import TypeVar

from sqlalchemy import ColumnElement, FromClause, Insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.tables import Table
from storage.post_commit import PostCommitTasks, Subject, SubjectKind
from storage.schema import tables

Q = TypeVar("Q", bound="Queries")


@dataclass(frozen=True, slots=True)
class Caller:
    interaction_id: int
    user_id: int
    name: str
    channel_id: int
    at: int  # seconds since 1970


@dataclass(frozen=True, slots=True)
class Actor(Caller):
    """A caller at a table."""

    table: Table
    is_gm: bool
    parent_channel_id: int = 0  # a thread's parent, or else the channel itself
    in_private_thread: bool = False

    @property
    def here(self) -> tuple[int, int]:
        """What has been shown in either of these, a reader here can read."""
        return self.channel_id, self.parent_channel_id

    @property
    def open_to(self) -> int | None:
        """In a public thread, the channel whose readers can read it too."""
        is_a_thread = self.parent_channel_id not in (0, self.channel_id)
        return self.parent_channel_id if is_a_thread and not self.in_private_thread else None

    def onlooker(self, channel_id: int | None = None) -> "Actor":
        """Someone with no rights and nothing of their own, here or in another of the table's channels."""
        parent = self.parent_channel_id if channel_id in (None, self.channel_id) else 0
        return replace(self, user_id=0, is_gm=False, channel_id=channel_id or self.channel_id, parent_channel_id=parent)

    def following_up_in(self, channel_id: int) -> "Actor":
        """For what an interaction sets off after its own commit, which has taken its id."""
        return replace(self.onlooker(channel_id), interaction_id=new_id(), user_id=self.user_id, is_gm=self.is_gm)

    def may_act_for(self, character: Character) -> bool:
        return self.is_gm or character.owner_id == self.user_id


def new_id() -> int:
    """Random, since ids reach players in buttons, and a gap in a count would give away an NPC or a side scene."""
    return 2**48 + secrets.randbits(48)


class Queries:
    def __init__(self, connection: AsyncConnection, actor: Actor, post_commit: PostCommitTasks) -> None:
        self._execute = connection.execute
        self._connection = connection
        self._actor = actor
        self._table_id = actor.table.id
        self._aftermath = post_commit

    def _on_server(self, rows: FromClause) -> ColumnElement[bool]:
        """At any of this server's tables."""
        return rows.c.table_id.in_(select(tables.c.id).where(tables.c.guild_id == self._actor.table.guild_id))

    def _beside(self, kind: type[Q]) -> Q:
        """Other queries in the same unit of work."""
        return kind(self._connection, self._actor, self._aftermath)

    def _outdates(self, kind: SubjectKind, subject_id: int) -> None:
        self._aftermath.stale.add(Subject(kind, subject_id))

    async def _add(self, adding: Insert) -> int:
        await self._execute(adding.values(id=(row_id := new_id())))
        return row_id
