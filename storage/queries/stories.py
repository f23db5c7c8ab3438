"""Summing up what was posted in each of a table's channels."""

from typing import Any

from sqlalchemy import func, select

from engine.entities import EntityKind
from engine.files.old_log import NOWHERE
from engine.journal.actions import Kind, Visibility
from engine.journal.stories import Story, whole_stories
from engine.tables import Table
from storage.queries.base import Execute
from storage.queries.staging import import_stands
from storage.schema import actions, lines, pending_deletions

_PLACE = func.coalesce(actions.c.parent_id, actions.c.channel_id)
_FORGOTTEN_USERS = select(pending_deletions.c.user_id).where(pending_deletions.c.user_id.is_not(None))
_POSTED = (
    select(_PLACE, actions.c.by_gm, actions.c.actor_id, func.count(), func.min(actions.c.at), func.max(actions.c.at))
    .where(actions.c.visibility.in_((Visibility.PUBLIC, Visibility.BLIND)), import_stands(actions))
    .where(actions.c.kind != Kind.SETUP, actions.c.channel_id != NOWHERE)
    .group_by(_PLACE, actions.c.by_gm, actions.c.actor_id)
    .order_by(func.count().desc(), actions.c.actor_id)
)


async def stories_at(execute: Execute, table: Table) -> list[Story]:
    """Return a table's stories, the most played first. The journal can't tell a private thread from a channel."""
    forgotten = {None, *(await execute(_FORGOTTEN_USERS)).scalars()}
    rows: Any = await execute(_POSTED.where(actions.c.table_id == table.id))
    parts = [
        Story(place, count, 0 if by_gm else count, () if by_gm or user_id in forgotten else (user_id,), first, last)
        for place, by_gm, user_id, count, first, last in rows
    ]
    return whole_stories(parts, table.settings.earlier_channels)


async def channels_ever_at(execute: Execute, table: Table) -> set[int]:
    """Return the channels that have belonged to a table other than the server's own, or whose story it imported."""
    joined = select(lines.c.entity_id).where(lines.c.table_id == table.id, lines.c.entity == EntityKind.CHANNEL)
    imported = select(_PLACE).where(actions.c.table_id == table.id, actions.c.import_id.is_not(None))
    return {table.home_channel_id or 0, *(await execute(joined.union(imported))).scalars()}
