"""Format 3: the journal changes everything at a table, and each line holds the names that its readers saw."""

import json
import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

from engine.files import format_2
from storage.migrations.from_format_2 import asks, attacks, fights, journal
from storage.migrations.from_format_2.rows import card_channels, entity_row, execute_for_each, insert, pages
from storage.migrations.rewriting import document

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_columns()
    _create_entities()
    _convert_servers_and_tables()
    journal.name_and_space_lines()
    journal.convert_changes()
    journal.convert_spent_xp()
    journal.convert_reveals()
    asks.convert_asks()
    fights.convert_fights()
    attacks.convert_attacks()
    journal.advance_line_counter()
    _convert_parties()
    _convert_offers()
    _convert_drafts()
    for table in ("answers", "asks", "blows", "drafts", "fights", "offers", "reveals"):
        op.drop_table(table)
    _create_indexes()


def _add_columns() -> None:
    op.add_column("servers", sa.Column("version", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("game_files", sa.Column("used_at", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("cards", sa.Column("parent_id", sa.BigInteger()))
    op.add_column("actions", sa.Column("cause_id", sa.BigInteger()))
    op.add_column("actions", sa.Column("ask_id", sa.BigInteger()))
    op.add_column("lines", sa.Column("public_name", sa.Text()))
    op.add_column("lines", sa.Column("other_public_name", sa.Text()))
    op.add_column("lines", sa.Column("entity", sa.Text()))
    op.add_column("lines", sa.Column("entity_id", sa.BigInteger()))
    op.add_column("lines", sa.Column("mode", sa.Text()))


def _create_entities() -> None:
    op.create_table(
        "entities",
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("owner_id", sa.BigInteger()),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("import_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_entities_table_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("table_id", "kind", "id", name="pk_entities"),
    )


def _convert_servers_and_tables() -> None:
    for servers in pages("servers", "SELECT id FROM servers"):
        versions = [{"id": server.id, "version": 2**48 + secrets.randbits(48)} for server in servers]
        execute_for_each("UPDATE servers SET version = :version WHERE id = :id", versions)
    for tables in pages("tables", "SELECT id, settings FROM tables"):
        rows = [{"id": row.id, "settings": document(format_2.settings(json.loads(row.settings)))} for row in tables]
        execute_for_each("UPDATE tables SET settings = :settings WHERE id = :id", rows)


def _convert_parties() -> None:
    def party(row: Any) -> format_2.Document:
        parts = json.loads(row.parts)
        fields = {"id": row.table_id, "bag": parts.get("bag", {}), "clocks": parts.get("clocks", {})}
        return entity_row(row.table_id, "party", fields)

    for rows in pages("parties", "SELECT id, table_id, parts FROM characters WHERE status = 'shared'"):
        insert("entities", [party(row) for row in rows])
    op.execute("DELETE FROM characters WHERE status = 'shared'")


def _convert_offers() -> None:
    def offer(row: Any) -> format_2.Document:
        fields = {"id": row.id, "character_id": row.character_id, "skill": row.skill, "action_id": row.action_id}
        fields["seen_in"] = card_channels(row.table_id, "offer", row.id) or list(filter(None, [row.channel_id]))
        return entity_row(row.table_id, "offer", fields)

    query = """
        SELECT offers.*, table_id, (SELECT channel_id FROM actions WHERE actions.id = offers.action_id) AS channel_id
        FROM offers JOIN characters ON characters.id = character_id
    """
    for rows in pages("offers", query):
        insert("entities", [offer(row) for row in rows])


def _convert_drafts() -> None:
    def draft(row: Any) -> format_2.Document:
        fields = {"id": row.id, "user_id": row.user_id, "draft": json.loads(row.draft)}
        return entity_row(row.table_id, "draft", fields, owner_id=row.user_id)

    for rows in pages("drafts", "SELECT * FROM drafts"):
        insert("entities", [draft(row) for row in rows])


def _create_indexes() -> None:
    _index("entities", "table_id", "live", "kind", "id")
    _index("entities", "owner_id", where="owner_id IS NOT NULL")
    _index("entities", "import_id", where="import_id IS NOT NULL")
    _index("actions", "cause_id", where="cause_id IS NOT NULL")
    _index("actions", "ask_id", where="ask_id IS NOT NULL")
    _index("lines", "entity_id", "id", where="entity_id IS NOT NULL")
    _index("lines", "other_id", where="other_id IS NOT NULL")


def _index(table: str, *columns: str, where: str = "") -> None:
    only = sa.text(where) if where else None
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns, sqlite_where=only, postgresql_where=only)
