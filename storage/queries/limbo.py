"""Work too long for one transaction, which every reader must still see whole or not at all.

An import is written out of sight, and one short transaction shows it. An erasure goes the other way: one short
transaction hides it all, and it is deleted afterwards, a little at a time.
"""

from typing import Any

from sqlalchemy import Column, ColumnElement, FromClause, Table, case, insert, null, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.tables import TableSettings
from storage.actor import new_id
from storage.schema import actions, answers, asks, characters, limbo, lines, servers, tables, upsert

NO_SERVER = 0
# The condition lets PostgreSQL use an index. A write forbids scans, and one that it can't avoid spoils the whole plan.
_IDS = select(limbo.c.id).where(limbo.c.id > 0)


def has_arrived(rows: Table) -> ColumnElement[bool]:
    """Not part of an import that is unfinished."""
    return rows.c.import_id.is_(None) | rows.c.import_id.not_in(_IDS)


def at_a_table(rows: FromClause) -> ColumnElement[bool]:
    """Not in limbo. Only a query that looks beyond one server needs this."""
    return rows.c.table_id.is_(None) | rows.c.table_id.not_in(_IDS)


def _left_behind(rows: FromClause) -> ColumnElement[bool]:
    """A user's deleted characters can be too many to move at once, so they are hidden where they lie."""
    later = lines.alias()
    since = later.c.character_id == rows.c.id, later.c.id > limbo.c.last_line_id, later.c.delta.is_not(None)
    is_new = select(later.c.id).where(*since).correlate(rows, limbo).exists()
    return (rows.c.owner_id == limbo.c.user_id) & (rows.c.status == Status.DELETED) & ~is_new


def is_kept(rows: FromClause) -> ColumnElement[bool]:
    """Of characters: not in limbo, nor left behind by someone who is."""
    return at_a_table(rows) & ~_IDS.where(_left_behind(rows)).correlate(rows).exists()


LEFT_BEHIND = _left_behind(characters)


def _being_forgotten(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return _IDS.where(limbo.c.user_id.is_not(None), *conditions).correlate(lines, actions, characters).exists()


# These are of a line, joined to its action and its character.
_EARLIER = lines.c.id <= limbo.c.last_line_id
# A change holds its owners' ids and names, even if the character has since been given away.
_NAMES_THEM = lines.c.roll.is_(None) & limbo.c.user_id.in_([lines.c.owner_id, lines.c.former_owner_id])
_THEIR_DICE = lines.c.character_id.is_(None) & (actions.c.actor_id == limbo.c.user_id)
_THEIR_CHARACTER = (characters.c.table_id == limbo.c.id) | LEFT_BEHIND
LINE_FORGOTTEN = _being_forgotten(_THEIR_CHARACTER | (_EARLIER & (_THEIR_DICE | _NAMES_THEM)))
ACTOR_FORGOTTEN = _being_forgotten(_EARLIER | _THEIR_CHARACTER, actions.c.actor_id == limbo.c.user_id)
OWNER_FORGOTTEN = _being_forgotten(_EARLIER, lines.c.owner_id == limbo.c.user_id)
ASKER_FORGOTTEN = _being_forgotten(
    _EARLIER, answers.c.action_id == actions.c.id, answers.c.ask_id == asks.c.id, asks.c.asker_id == limbo.c.user_id
)
IN_SIGHT = has_arrived(actions) & ~LINE_FORGOTTEN

_VEILS: dict[Column[Any], tuple[ColumnElement[bool], object]] = {
    actions.c.actor_id: (ACTOR_FORGOTTEN, null()),
    actions.c.actor_name: (ACTOR_FORGOTTEN, ""),
    actions.c.note: (ACTOR_FORGOTTEN | ASKER_FORGOTTEN, ""),
    lines.c.owner_id: (OWNER_FORGOTTEN, null()),
    asks.c.asker_id: (asks.c.asker_id.in_(select(limbo.c.user_id)), null()),
}


def veiled(*columns: Column[Any]) -> list[ColumnElement[Any]]:
    """As they will read once those who are being forgotten have been."""
    return [case(_VEILS[each], else_=each).label(each.name) if each in _VEILS else each for each in columns]


async def enter(connection: AsyncConnection, table_id: int | None = None, kept_until: int = 0, **facts: Any) -> int:
    """Takes this table off its server, or else makes an empty one that is on none. Returns its id."""
    await connection.execute(upsert(connection, servers).values(id=NO_SERVER, has_bot=False).on_conflict_do_nothing())
    row = {"guild_id": NO_SERVER, "home_channel_id": new_id(), "settings": TableSettings().model_dump_json()}
    placing = update(tables).where(tables.c.id == table_id) if table_id else insert(tables)
    limbo_id: int = (await connection.execute(placing.values(row).returning(tables.c.id))).scalar_one()
    await connection.execute(insert(limbo).values(id=limbo_id, kept_until=kept_until, **facts))
    return limbo_id
