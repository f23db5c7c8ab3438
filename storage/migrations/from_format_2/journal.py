"""Converting the journal's lines, and adding those that link one action to another."""

import json
from itertools import groupby
from typing import Any

from alembic import op

from engine.files import format_2
from engine.files.format_2 import Document
from storage.migrations.from_format_2.rows import (
    action_id,
    add_lines,
    add_lines_before,
    execute_for_each,
    insert,
    log,
    pages,
    select,
)
from storage.migrations.rewriting import document

_SPACING = 16
_LINES_AT_ONCE = 50_000


def _name_of(column: str) -> str:
    """Return the SQL for `format_2.public_name`. A character who has moved away keeps the name that they left with."""
    return f"""CASE WHEN lines.{column} IS NOT NULL THEN coalesce(
        (SELECT name FROM departed_names WHERE character_id = lines.{column} AND table_id = lines.table_id),
        (SELECT name FROM characters WHERE id = lines.{column} AND owner_id IS NOT NULL),
        (SELECT npc_names.name FROM actions, npc_names
            WHERE actions.id = lines.action_id AND npc_names.character_id = lines.{column}
            AND npc_names.channel_id IN (actions.channel_id, actions.parent_id)
            ORDER BY npc_names.channel_id = actions.channel_id DESC LIMIT 1)
    ) END"""


def name_and_space_lines() -> None:
    """Give every line its public names, and leave gaps between the lines' ids.

    Ids are the order of the journal, so a line that this migration adds must go where it happened.
    Otherwise /undo would take an old reveal for the latest change.
    """
    _list_names()
    [(first_id, last_id)] = select("SELECT coalesce(min(id), 1), coalesce(max(id), 0) FROM lines")
    # Adding last_id keeps every new id clear of the old ones.
    update = f"""
        UPDATE lines SET id = (id + {last_id}) * {_SPACING},
            public_name = {_name_of("character_id")}, other_public_name = {_name_of("other_id")}
        WHERE id BETWEEN :first AND :last
    """
    for start in range(first_id, last_id + 1, _LINES_AT_ONCE):
        end = min(start + _LINES_AT_ONCE - 1, last_id)
        execute_for_each(update, [{"first": start, "last": end}])
        log.info("Naming lines: %s%%", 100 * (end - first_id + 1) // (last_id - first_id + 1))
    op.execute(f"UPDATE limbo SET last_line_id = {last_id} WHERE last_line_id > {last_id}")
    op.execute(f"UPDATE limbo SET last_line_id = (last_line_id + {last_id} + 1) * {_SPACING} - 1")
    op.drop_table("npc_names")
    op.drop_table("departed_names")
    if op.get_bind().dialect.name == "postgresql":  # its plans rest on the range of the ids
        op.execute("ANALYZE lines")


def advance_line_counter() -> None:
    """Make later lines come after all the renumbered ones."""
    [(last_line_id,)] = select("SELECT coalesce(max(id), 0) FROM lines")
    [(last_in_limbo,)] = select("SELECT coalesce(max(last_line_id), 0) FROM limbo")
    last_id = max(last_line_id, last_in_limbo)
    if last_id and op.get_bind().dialect.name == "sqlite":
        op.execute(f"UPDATE sqlite_sequence SET seq = max(seq, {last_id}) WHERE name = 'lines'")
    elif last_id:
        op.execute(f"SELECT setval('lines_id_seq', greatest(last_value, {last_id})) FROM lines_id_seq")


def _list_names() -> None:
    """Make temporary tables of the names by which NPCs and departed characters were known."""
    for table, place in (("npc_names", "channel_id"), ("departed_names", "table_id")):
        columns = f"character_id BIGINT, {place} BIGINT, name TEXT, PRIMARY KEY (character_id, {place})"
        op.execute(f"CREATE TABLE {table} ({columns})")
    for npcs in pages("NPCs", "SELECT id, known_in FROM characters WHERE owner_id IS NULL AND known_in IS NOT NULL"):
        names = [
            {"character_id": npc.id, "channel_id": int(channel_id), "name": name}
            for npc in npcs
            for channel_id, name in json.loads(npc.known_in).items()
        ]
        insert("npc_names", names)
    all_moves = """
        SELECT lines.id, character_id, left_as, characters.table_id
        FROM lines JOIN characters ON characters.id = character_id WHERE left_as IS NOT NULL
    """
    save_name = """
        INSERT INTO departed_names VALUES (:character_id, :table_id, :name)
        ON CONFLICT (character_id, table_id) DO UPDATE SET name = excluded.name
    """
    for moves in pages("moves", all_moves):
        for move in moves:
            left_as = json.loads(move.left_as)
            if left_as["table_id"] != move.table_id:
                execute_for_each(save_name, [left_as | {"character_id": move.character_id}])


def convert_changes() -> None:
    """Convert every change and gift, and give the party's lines to its entity."""
    changes = """
        SELECT lines.id, lines.table_id, character_id, other_id, delta, event, actions.kind, characters.active,
            CASE WHEN characters.status = 'shared' THEN character_id
                ELSE (SELECT id FROM characters AS others WHERE id = other_id AND status = 'shared') END AS party_id
        FROM lines JOIN actions ON actions.id = action_id LEFT JOIN characters ON characters.id = character_id
        WHERE delta IS NOT NULL OR event LIKE '%"gave"%'
    """
    save = """
        UPDATE lines SET delta = :delta, event = :event, entity = :entity, entity_id = :entity_id, mode = :mode
        WHERE id = :id
    """
    for rows in pages("changes", changes):
        execute_for_each(save, [_converted(row) for row in rows])
    for column in ("character_id", "other_id"):
        parties = "SELECT id FROM characters WHERE status = 'shared'"
        op.execute(f"UPDATE lines SET {column} = NULL WHERE {column} IN ({parties})")


def _converted(row: Any) -> Document:
    """Return the format 3 columns for one line of a format 2 journal."""
    old = {"id": row.id, "character_id": row.character_id, "other_id": row.other_id}
    old |= {"delta": row.delta and json.loads(row.delta), "event": row.event and json.loads(row.event)}
    first_status = _imported_status(row) if row.kind == "table import" else "in play"
    new = format_2.line(old, row.kind, row.party_id, row.table_id, bool(row.active), first_status)
    return new | {name: document(new[name]) for name in ("delta", "event") if new[name] is not None}


def _imported_status(row: Any) -> str:
    """Return the status with which a table file brought in this line's character."""
    status_changes = """
        SELECT delta FROM lines WHERE character_id = :character_id AND id > :id AND delta LIKE '%["status"]%'
        ORDER BY id
    """
    for (delta,) in select(status_changes, character_id=row.character_id, id=row.id):
        for edit in json.loads(delta)["edits"]:
            if edit["path"] == ["status"]:
                return str(edit["before"])
    found = select("SELECT status FROM characters WHERE id = :id AND status != 'deleted'", id=row.character_id)
    return str(found[0].status) if found else "in play"


def convert_reveals() -> None:
    """Make an action of each reveal."""
    secret_lines = """
        SELECT action_id, lines.id, character_id, lines.owner_id, public_name,
            characters.owner_id IS NULL AS is_npc, characters.known_in
        FROM lines LEFT JOIN characters ON characters.id = character_id
        WHERE action_id IN :ids ORDER BY action_id, lines.id
    """
    reveals = """
        SELECT actions.id, table_id, at, import_id, reveals.channel_id
        FROM reveals JOIN actions ON actions.id = action_id WHERE action_id IN :ids ORDER BY 1, 5
    """
    for secrets in pages("reveals", "SELECT action_id AS id FROM reveals"):
        ids = [secret.id for secret in secrets]
        grouped = groupby(select(secret_lines, ids=ids), lambda line: line.action_id)
        lines_by_action = {secret_id: list(lines) for secret_id, lines in grouped}
        found = [reveal for reveal in select(reveals, ids=ids) if reveal.id in lines_by_action]
        insert("actions", [_reveal_action(reveal) for reveal in found])
        add_lines([line for reveal in found for line in _reveal_lines(reveal, lines_by_action[reveal.id])])


def _reveal_action(reveal: Any) -> Document:
    """Return the action that records a format 2 reveal, which had none."""
    new_id = action_id("reveal", reveal.id, reveal.channel_id)
    action = format_2.reveal_action({"at": reveal.at}, reveal.channel_id)
    return action | {"id": new_id, "table_id": reveal.table_id, "import_id": reveal.import_id}


def _reveal_lines(reveal: Any, secret_lines: list[Any]) -> list[Document]:
    """Return the lines that link a reveal to its secret, with the names that its channel knew."""
    new_id = action_id("reveal", reveal.id, reveal.channel_id)
    names = {
        line.character_id: format_2.public_name(
            line.public_name, line.is_npc, json.loads(line.known_in or "{}"), [reveal.channel_id]
        )
        for line in secret_lines
    }
    place = {"action_id": new_id, "table_id": reveal.table_id, "after": secret_lines[-1].id}
    links = format_2.reveal_lines(reveal.id, [line._asdict() for line in secret_lines])
    return [link | place | {"public_name": names[link["character_id"]]} for link in links]


def convert_spent_xp() -> None:
    """Make a follow-up of each spending of XP. This must come before any other line is added."""
    spendings = """
        SELECT lines.id, action_id, lines.table_id, character_id, amount
        FROM actions JOIN lines ON lines.id = (SELECT min(id + 0) FROM lines AS own WHERE own.action_id = actions.id)
        WHERE kind = 'xp'
    """
    op.execute(f"CREATE TABLE spendings AS {spendings}")
    op.create_index("ix_spendings_id", "spendings", ["id"])
    save = "UPDATE actions SET kind = :kind, amount = :amount, ask_id = :ask_id WHERE id = :id"
    for first_lines in pages("spent XP", "SELECT * FROM spendings"):
        for line in first_lines:
            columns, added = format_2.spent_xp(line.amount, *_check_before(line))
            execute_for_each(save, [columns | {"id": line.action_id}])
            add_lines_before(line, added)
    op.drop_table("spendings")
    op.execute("UPDATE actions SET amount = NULL WHERE kind = 'check' AND amount IS NOT NULL")


def _check_before(spending: Any) -> tuple[Document | None, list[Document]]:
    """Return the check on which this line's XP was spent, with its rolls. It was the character's latest in public."""
    latest_check = """
        SELECT actions.id, kind, visibility, (SELECT min(ask_id) FROM answers WHERE action_id = actions.id) AS ask_id
        FROM lines JOIN actions ON actions.id = lines.action_id
        WHERE character_id = :character_id AND lines.id < :id AND kind || '' = 'check' AND visibility = 'public'
        AND lines.id + 0 = (SELECT min(id + 0) FROM lines AS own WHERE own.action_id = actions.id)
        ORDER BY lines.id DESC LIMIT 1
    """
    rolls = "SELECT * FROM lines WHERE action_id = :id AND roll IS NOT NULL ORDER BY id + 0"
    for check in select(latest_check, character_id=spending.character_id, id=spending.id):
        lines = [line._asdict() | {"roll": json.loads(line.roll)} for line in select(rolls, id=check.id)]
        if format_2.offers_xp(check._asdict(), lines):
            return check._asdict(), lines
    return None, []
