"""Staged imports and pending deletions: work too long for one transaction, which readers see whole or not at all.

An import is written out of sight, and one short transaction shows it. An erasure goes the other way: one short
transaction hides it all, and it is deleted afterwards, a little at a time.
"""

from typing import Any

from sqlalchemy import Column, ColumnElement, FromClause, Table, case, insert, null, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Status
from engine.entities import EntityKind
from engine.journal.lines import ABOUT_AN_ACTION
from engine.tables import TableSettings
from storage.ids import new_id
from storage.schema import (
    actions,
    characters,
    entities,
    lines,
    pending_deletions,
    servers,
    staged_imports,
    tables,
    upsert,
)

NO_SERVER = 0

# The conditions let PostgreSQL use an index. A write forbids scans, and one that it can't avoid spoils the whole plan.
_STAGED_IMPORT_IDS = select(staged_imports.c.id).where(staged_imports.c.id > 0)
_PENDING_DELETION_IDS = select(pending_deletions.c.id).where(pending_deletions.c.id > 0)
_FORGOTTEN_USER = pending_deletions.c.user_id


def has_arrived(rows: Table) -> ColumnElement[bool]:
    """Return the condition that a row is not part of a staged import."""
    return rows.c.import_id.is_(None) | rows.c.import_id.not_in(_STAGED_IMPORT_IDS)


def import_stands(rows: Table) -> ColumnElement[bool]:
    """Return the condition that a row is not part of a staged import, or of one that has been undone."""
    link, importing = lines.alias("import_link"), actions.alias("importing")
    undone = select(link.c.id).join(importing, importing.c.id == link.c.action_id)
    undone = undone.where(link.c.entity_id == rows.c.import_id, link.c.entity == ABOUT_AN_ACTION, importing.c.undone)
    is_finished = rows.c.import_id.not_in(_STAGED_IMPORT_IDS)
    return rows.c.import_id.is_(None) | (is_finished & ~undone.correlate(rows).exists())


def at_a_table(rows: FromClause) -> ColumnElement[bool]:
    """Return the condition that a row's table is not pending deletion. Only a query beyond one server needs it."""
    return rows.c.table_id.is_(None) | rows.c.table_id.not_in(_PENDING_DELETION_IDS)


def _is_left_behind(rows: FromClause) -> ColumnElement[bool]:
    """Return the condition that a character was deleted before its owner was forgotten.

    There can be too many of those to move at once, so they are hidden where they are.
    """
    later = lines.alias()
    since = later.c.character_id == rows.c.id, later.c.id > pending_deletions.c.last_line_id, later.c.delta.is_not(None)
    is_new = select(later.c.id).where(*since).correlate(rows, pending_deletions).exists()
    return (rows.c.owner_id == _FORGOTTEN_USER) & (rows.c.status == Status.DELETED) & ~is_new


def is_kept(rows: FromClause) -> ColumnElement[bool]:
    """Return the condition that a character is not pending deletion, with its table or with its owner."""
    return at_a_table(rows) & ~_PENDING_DELETION_IDS.where(_is_left_behind(rows)).correlate(rows).exists()


LEFT_BEHIND = _is_left_behind(characters)


def _for_a_forgotten_user(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Return the condition that some user who is pending deletion meets these conditions."""
    deletions = _PENDING_DELETION_IDS.where(_FORGOTTEN_USER.is_not(None), *conditions)
    return deletions.correlate(lines, actions, characters).exists()


# The conditions below are on a line, joined to its action and its character.
IS_FREE_ROLL_OR_NOTE = lines.c.character_id.is_(None) & lines.c.other_id.is_(None) & lines.c.entity.is_(None)
_IS_EARLIER = lines.c.id <= pending_deletions.c.last_line_id
_IS_THEIR_ACTION = actions.c.actor_id == _FORGOTTEN_USER
_IS_THEIR_CHARACTER = (characters.c.table_id == pending_deletions.c.id) | LEFT_BEHIND
# A change holds its owners' ids and names, even if the character has since been given away.
_NAMES_THEM = lines.c.roll.is_(None) & _FORGOTTEN_USER.in_([lines.c.owner_id, lines.c.former_owner_id])

LINE_FORGOTTEN = _for_a_forgotten_user(
    _IS_THEIR_CHARACTER | (_IS_EARLIER & ((IS_FREE_ROLL_OR_NOTE & _IS_THEIR_ACTION) | _NAMES_THEM))
)
ACTOR_FORGOTTEN = _for_a_forgotten_user(_IS_EARLIER | _IS_THEIR_CHARACTER, _IS_THEIR_ACTION)
OWNER_FORGOTTEN = _for_a_forgotten_user(_IS_EARLIER, lines.c.owner_id == _FORGOTTEN_USER)
_ASKER_FORGOTTEN = _for_a_forgotten_user(
    entities.c.table_id == actions.c.table_id,
    entities.c.kind == EntityKind.ASK,
    entities.c.id == actions.c.ask_id,
    entities.c.owner_id == _FORGOTTEN_USER,
)

IN_SIGHT = import_stands(actions) & ~LINE_FORGOTTEN

_REDACTIONS: dict[Column[Any], tuple[ColumnElement[bool], object]] = {
    actions.c.actor_id: (ACTOR_FORGOTTEN, null()),
    actions.c.actor_name: (ACTOR_FORGOTTEN, ""),
    actions.c.note: (ACTOR_FORGOTTEN | _ASKER_FORGOTTEN, ""),
    lines.c.owner_id: (OWNER_FORGOTTEN, null()),
}


def redacted(*columns: Column[Any]) -> list[ColumnElement[Any]]:
    """Return these columns as they will read once every pending deletion of a user has been carried out."""
    return [
        case(_REDACTIONS[column], else_=column).label(column.name) if column in _REDACTIONS else column
        for column in columns
    ]


async def stage_import(connection: AsyncConnection, kept_until: int) -> int:
    """Begin an import that is out of sight, and return its id."""
    import_id = await _detached_table(connection)
    await connection.execute(insert(staged_imports).values(id=import_id, kept_until=kept_until))
    return import_id


async def begin_deletion(connection: AsyncConnection, table_id: int | None = None, **user: int) -> int:
    """Hide a table, or else the user that these columns describe, until it is deleted. Returns the deletion's id."""
    deletion_id = await _detached_table(connection, table_id)
    await connection.execute(insert(pending_deletions).values(id=deletion_id, kept_until=0, **user))
    return deletion_id


async def _detached_table(connection: AsyncConnection, table_id: int | None = None) -> int:
    """Take this table off its server, or else make an empty one that is on none. Returns its id."""
    await connection.execute(upsert(connection, servers).values(id=NO_SERVER, has_bot=False).on_conflict_do_nothing())
    row = {"guild_id": NO_SERVER, "home_channel_id": new_id(), "settings": TableSettings().model_dump_json()}
    detaching = update(tables).where(tables.c.id == table_id) if table_id else insert(tables)
    detached_id: int = (await connection.execute(detaching.values(row).returning(tables.c.id))).scalar_one()
    return detached_id
