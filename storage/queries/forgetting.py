"""Forgetting a user: the one short transaction that hides all of their data, and rewriting what they shared."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import Row, delete, func, select, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine import limits
from engine.characters.character import Status
from engine.checks.asks import Ask
from engine.entities import EntityKind
from engine.erasure import Erasure
from engine.tables import GameMasters, Table
from storage.queries import staging
from storage.queries.tables import advance_version
from storage.rows import entity_from, entity_row, table_from
from storage.schema import actions, characters, entities, lines, pending_deletions, retries, staged_imports, tables

DELETED_AT_ONCE = (EntityKind.DRAFT, EntityKind.GM_ROLL)
"""The entities that are one user's alone. Any that is found later was made since they were forgotten."""


class InterruptedTable(NamedTuple):
    """A table where a forgotten user played, with the fights and attacks that their characters were in."""

    guild_id: int
    table_id: int
    encounter_ids: list[int]
    attack_ids: list[int]


class Forgotten(NamedTuple):
    """What forgetting a user has changed, and what is left to do."""

    deletion_id: int  # of the rows that are hidden and have yet to be deleted
    guild_ids: list[int]
    interrupted: list[InterruptedTable]


async def tables_run_by(connection: AsyncConnection, user_id: int) -> list[Table]:
    """Return the tables that name this user as a GM."""
    rows = await connection.execute(select(tables).where(tables.c.settings.contains(str(user_id))))
    return [table for table in map(table_from, rows) if table.settings.gms and user_id in table.settings.gms.users]


async def forget(connection: AsyncConnection, user_id: int) -> Forgotten:
    """Erase a user's data that is small or in play, and hide the rest until it can be deleted."""
    execute, is_theirs = connection.execute, characters.c.owner_id == user_id
    their_tables = union(
        select(characters.c.table_id).where(is_theirs),
        select(entities.c.table_id).where(entities.c.owner_id == user_id),
    )
    table_ids = (await execute(their_tables)).scalars().all()
    is_affected = tables.c.id.in_(table_ids) | tables.c.settings.contains(str(user_id))
    guild_ids = await lock_servers(connection, is_affected)

    await _give_up_imports(connection, user_id)
    await _remove_as_gm(connection, user_id)
    await execute(delete(retries).where(retries.c.user_id == user_id))
    await execute(delete(entities).where(entities.c.owner_id == user_id, entities.c.kind.in_(DELETED_AT_ONCE)))
    last_line_id = await connection.scalar(select(func.max(lines.c.id))) or 0
    deletion_id = await staging.begin_deletion(connection, user_id=user_id, last_line_id=last_line_id)
    await execute(
        update(characters).where(is_theirs, characters.c.status != Status.DELETED).values(table_id=deletion_id)
    )

    erasure = Erasure(
        frozenset([user_id]), frozenset((await execute(select(characters.c.id).where(is_theirs))).scalars())
    )
    interrupted = []
    for table_id in table_ids:
        guild_id = await connection.scalar(select(tables.c.guild_id).where(tables.c.id == table_id))
        live = select(entities).where(entities.c.table_id == table_id, entities.c.live)
        in_combat = await execute(live.where(entities.c.kind.in_((EntityKind.ENCOUNTER, EntityKind.ATTACK))))
        theirs = [row for row in in_combat if not erasure.character_ids.isdisjoint(entity_from(row).character_ids)]
        latest_asks = live.where(entities.c.kind == EntityKind.ASK).order_by(entities.c.id.desc())
        for query in (live.where(entities.c.kind != EntityKind.ASK), latest_asks.limit(limits.OPEN_ASKS)):
            await erase_from_entities(connection, erasure, (await execute(query)).all())
        if guild_id in guild_ids:
            encounter_ids = [row.id for row in theirs if row.kind == EntityKind.ENCOUNTER]
            attack_ids = [row.id for row in theirs if row.kind == EntityKind.ATTACK]
            interrupted.append(InterruptedTable(guild_id, table_id, encounter_ids, attack_ids))
    return Forgotten(deletion_id, guild_ids, interrupted)


async def lock_servers(connection: AsyncConnection, which_tables: Any) -> list[int]:
    """Lock the servers of these tables, make every process read them afresh, and return their ids."""
    found = await connection.execute(select(tables.c.guild_id).where(which_tables))
    guild_ids = sorted(set(found.scalars()) - {staging.NO_SERVER})
    for guild_id in guild_ids:
        await advance_version(connection, guild_id)
    return guild_ids


async def _give_up_imports(connection: AsyncConnection, user_id: int) -> None:
    """Stop each unfinished import that holds the user, since it would arrive with half of their part gone."""
    holders = union(
        select(characters.c.import_id).where(characters.c.owner_id == user_id),
        select(entities.c.import_id).where(entities.c.owner_id == user_id),
    )
    acted = select(actions.c.id).where(actions.c.import_id == staged_imports.c.id, actions.c.actor_id == user_id)
    holds_them = staged_imports.c.id.in_(holders) | acted.exists()
    giving_up = update(staged_imports).where(staged_imports.c.kept_until > 0, holds_them).values(kept_until=0)
    await connection.execute(giving_up)


async def _remove_as_gm(connection: AsyncConnection, user_id: int) -> None:
    """Take a user off the list of GMs at every table that names them."""
    for table in await tables_run_by(connection, user_id):
        # An empty list stays a list: falling back to the admins would show them the secrets unannounced.
        gms = (table.settings.gms or GameMasters()).minus(GameMasters(users=(user_id,)))
        settings = table.settings.but(gms=gms).model_dump_json()
        await connection.execute(update(tables).where(tables.c.id == table.id).values(settings=settings))


async def pending_erasure(connection: AsyncConnection) -> Erasure | None:
    """Return the users who are being forgotten and their characters, or None if all have been deleted."""
    users = select(pending_deletions.c.user_id).where(pending_deletions.c.user_id.is_not(None))
    user_ids = frozenset((await connection.execute(users)).scalars())
    if not user_ids:
        return None
    owned = select(characters.c.id).where(characters.c.owner_id.in_(user_ids), ~staging.is_kept(characters))
    return Erasure(user_ids, frozenset((await connection.execute(owned)).scalars()))


async def erase_from_entities(connection: AsyncConnection, erasure: Erasure, rows: Iterable[Row[Any]]) -> None:
    """Rewrite or delete those of these entities that hold anything of the users'. Their servers must be locked."""
    for row in rows:
        before = entity_from(row)
        after = erasure.entity(before)
        key = {"table_id": row.table_id, "kind": row.kind, "id": row.id}
        if after is None:
            await connection.execute(delete(entities).filter_by(**key))
        elif after != before:
            values = entity_row(row.table_id, after) | {"live": row.live and after.is_live}
            await connection.execute(update(entities).filter_by(**key).values(values))
            if isinstance(before, Ask) and before.note:  # each answer has a copy
                answers = actions.c.ask_id == row.id, actions.c.table_id + 0 == row.table_id
                await connection.execute(update(actions).where(*answers).values(note=""))
