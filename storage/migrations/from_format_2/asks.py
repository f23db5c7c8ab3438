"""Converting asks and their answers."""

import json
from collections import defaultdict
from typing import Any

from alembic import op

from engine.files import format_2
from storage.migrations.from_format_2.rows import (
    add_lines,
    card_channels,
    entity_row,
    execute_for_each,
    insert,
    pages,
    select,
)

_ANSWERS = """
    SELECT answers.ask_id, answers.character_id, answers.action_id, actions.at, lines.id AS line_id, lines.roll
    FROM answers JOIN actions ON actions.id = answers.action_id
    LEFT JOIN lines ON lines.action_id = answers.action_id AND lines.roll IS NOT NULL
    WHERE answers.ask_id IN :ids ORDER BY answers.id
"""
_LINK_DAMAGE = """
    UPDATE actions SET ask_id = :ask_id WHERE id = (
        SELECT damage.id FROM actions AS damage JOIN lines ON lines.action_id = damage.id
        WHERE damage.table_id = :table_id AND damage.at = :at AND damage.kind = 'damage'
        AND lines.character_id + 0 = :character_id AND lines.id + 0 > :line_id ORDER BY lines.id + 0 LIMIT 1
    )
"""

# An ask had its interaction's id, which holds its time. Those that are smaller came from a file or from format 1.
_UNANSWERED_BLIND = f"""
    SELECT id, table_id, request FROM asks WHERE blind AND id > {2**58}
    AND NOT EXISTS (SELECT 1 FROM answers WHERE ask_id = asks.id)
    AND NOT EXISTS (SELECT 1 FROM actions WHERE actions.id = asks.id)
"""
_LAST_LINE_BY = """
    SELECT lines.id, channel_id FROM actions JOIN lines ON action_id = actions.id
    WHERE actions.table_id = :table_id AND at <= :at ORDER BY at DESC, lines.id DESC LIMIT 1
"""
_DISCORD_EPOCH = 1_420_070_400


def convert_asks() -> None:
    """Make an entity of each ask, and link its answers and their damage to it."""
    op.execute(
        "UPDATE actions SET ask_id = (SELECT min(ask_id) FROM answers WHERE action_id = actions.id) "
        "WHERE id IN (SELECT action_id FROM answers)"
    )
    for asks in pages("asks", "SELECT * FROM asks"):
        answers = defaultdict(list)
        for answer in select(_ANSWERS, ids=[ask.id for ask in asks]):
            answers[answer.ask_id].append(answer)
        insert("entities", [_entity(ask, answers[ask.id]) for ask in asks])
        harmful = [
            answer._asdict() | {"table_id": ask.table_id}
            for ask in asks
            for answer in answers[ask.id]
            if answer.roll and format_2.deals_damage(json.loads(ask.request), json.loads(answer.roll))
        ]
        execute_for_each(_LINK_DAMAGE, harmful)
    for asks in pages("blind asks", _UNANSWERED_BLIND):
        for ask in asks:
            _journal_blind_ask(ask)


def _journal_blind_ask(ask: Any) -> None:
    """Add the action that made an unanswered blind ask, or /reveal would take an older secret for the latest."""
    at = _DISCORD_EPOCH + (ask.id >> 22) // 1000
    for earlier in select(_LAST_LINE_BY, table_id=ask.table_id, at=at):
        channel_id, *_ = json.loads(ask.request).get("seen_in") or [earlier.channel_id]
        action = {"id": ask.id, "table_id": ask.table_id, "channel_id": channel_id, "at": at, "ask_id": ask.id}
        action |= {"kind": "ask", "visibility": "blind", "actor_name": "", "note": "", "by_gm": True, "undone": False}
        insert("actions", [action])
        delta = {"created": True, "edits": [{"path": ["removed"], "before": True, "after": False}]}
        line = {"action_id": ask.id, "table_id": ask.table_id, "entity": "ask", "entity_id": ask.id, "delta": delta}
        add_lines([line | {"after": earlier.id}])


def _entity(ask: Any, answers: list[Any]) -> format_2.Document:
    """Return the format 3 entity row for an ask and its answers."""
    old = ask._asdict() | {"request": json.loads(ask.request), "blind": bool(ask.blind), "closed": bool(ask.closed)}
    shown_in = card_channels(ask.table_id, "ask", ask.id)
    if not set(shown_in) <= set(old["request"].get("seen_in", ())):  # format 1 kept none, and an import kept the file's
        old["request"]["seen_in"] = shown_in
    fields = format_2.ask(old, {answer.character_id: answer.action_id for answer in answers})
    return entity_row(ask.table_id, "ask", fields, not ask.closed, ask.asker_id, ask.import_id)
