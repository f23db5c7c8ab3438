"""Everything held about one user, on every server; and erasing it."""

import asyncio
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.characters.character import Character
from engine.journal.actions import Line, Visibility
from engine.rules.sheets import Draft
from engine.tables import GameMasters, Table, TableSettings
from storage.queries.fights import fights_at, withdraw
from storage.queries.reader import Reader
from storage.queries.retries import Retry
from storage.queries.tables import lock_server
from storage.rows import character_from, table_from
from storage.schema import actions, answers, asks, characters, drafts, lines, retries, tables


@dataclass(frozen=True)
class Holdings:
    characters: list[tuple[Table, Character]]
    drafts: list[Draft]
    gm_of: list[Table]
    lines: list[Line]
    request_notes: list[str]
    retries: list[Retry]


async def _tables_run_by(connection: AsyncConnection, user_id: int) -> list[Table]:
    rows = await connection.execute(select(tables).where(tables.c.settings.contains(str(user_id))))
    return [table for table in map(table_from, rows) if table.settings.gms and user_id in table.settings.gms.users]


async def holdings(connection: AsyncConnection, user_id: int) -> Holdings:
    execute = connection.execute
    theirs = select(characters).where(characters.c.owner_id == user_id)
    seats = await execute(select(tables).where(tables.c.id.in_(theirs.with_only_columns(characters.c.table_id))))
    at = {row.id: table_from(row) for row in seats}
    rows = (await execute(theirs.order_by(characters.c.table_id, characters.c.place))).mappings()
    open_drafts = (await execute(select(drafts.c.draft).where(drafts.c.user_id == user_id))).scalars()
    notes = (await execute(select(asks.c.note).where(asks.c.asker_id == user_id, asks.c.note != ""))).scalars()
    refused = (await execute(select(retries.c.retry).where(retries.c.user_id == user_id))).scalars()
    return Holdings(
        characters=[(at[row["table_id"]], character_from(row, at[row["table_id"]].settings)) for row in rows],
        drafts=list(map(Draft.model_validate_json, open_drafts)),
        gm_of=await _tables_run_by(connection, user_id),
        lines=await own_lines(connection, user_id),
        request_notes=list(notes),
        retries=list(map(Retry.model_validate_json, refused)),
    )


async def forget(connection: AsyncConnection, user_id: int) -> None:
    execute = connection.execute
    their_characters = select(characters.c.id, characters.c.table_id).where(characters.c.owner_id == user_id)
    seated = tables.c.id.in_(their_characters.with_only_columns(characters.c.table_id))
    guilds = select(tables.c.guild_id).where(seated | tables.c.settings.contains(str(user_id)))
    for guild_id in sorted(set((await execute(guilds)).scalars())):
        await lock_server(connection, guild_id)

    for character_id, table_id in await execute(their_characters):
        for fight in await fights_at(connection, table_id):
            await withdraw(connection, fight, [character_id])
    for table in await _tables_run_by(connection, user_id):
        # An empty list stays a list: falling back to the admins would show them the secrets unannounced.
        gms = (table.settings.gms or GameMasters()).minus(GameMasters(users=(user_id,)))
        settings = table.settings.but(gms=gms).model_dump_json()
        await execute(update(tables).where(tables.c.id == table.id).values(settings=settings))

    await _forget_journal(connection, user_id)
    await execute(delete(characters).where(characters.c.owner_id == user_id))
    await execute(delete(drafts).where(drafts.c.user_id == user_id))
    await execute(delete(retries).where(retries.c.user_id == user_id))
    answering = select(answers.c.action_id).join(asks).where(asks.c.asker_id == user_id)
    await execute(update(actions).where(actions.c.id.in_(answering)).values(note=""))
    await execute(update(asks).where(asks.c.asker_id == user_id).values(asker_id=None, note=""))


async def _forget_journal(connection: AsyncConnection, user_id: int) -> None:
    """Removes the user's part of each action. Other people's parts stay, with no word of who acted."""
    execute = connection.execute
    acted = select(actions.c.id).where(actions.c.actor_id == user_id)
    # Their ids and names are also in the snapshots of characters that have since been given away.
    in_snapshot = lines.c.roll.is_(None) & ((lines.c.owner_id == user_id) | (lines.c.former_owner_id == user_id))
    their_lines = (
        lines.c.character_id.in_(select(characters.c.id).where(characters.c.owner_id == user_id))
        | (lines.c.character_id.is_(None) & lines.c.action_id.in_(acted))
        | in_snapshot
    )
    touched = select(lines.c.action_id).where(their_lines)
    others = select(lines.c.action_id).where(lines.c.action_id == actions.c.id, their_lines.is_not(True))
    await execute(delete(actions).where(actions.c.id.in_(touched), ~others.exists()))
    await execute(delete(lines).where(their_lines))
    await execute(update(lines).where(lines.c.owner_id == user_id).values(owner_id=None))
    await execute(update(actions).where(actions.c.actor_id == user_id).values(actor_id=None, actor_name="", note=""))


async def own_lines(connection: AsyncConnection, user_id: int) -> list[Line]:
    """A user's own lines at every table, read as a player, since their rights there are not known here."""
    reader = Reader(user_id, None)
    theirs = lines.c.action_id.in_(select(actions.c.id).where(actions.c.actor_id == user_id))
    their_sheets = lines.c.character_id.in_(select(characters.c.id).where(characters.c.owner_id == user_id))
    rolled_for_them = (lines.c.owner_id == user_id) & (actions.c.visibility == Visibility.PUBLIC) & ~actions.c.sealed
    rows = await connection.execute(
        reader.select().where(theirs | their_sheets, reader.may_read() | rolled_for_them).order_by(lines.c.id)
    )
    return await asyncio.to_thread(lambda: [reader.line(row, TableSettings().games) for row in rows])
