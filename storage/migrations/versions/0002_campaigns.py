"""Format 2: facts in place of English, and changes that hold only what changed."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from engine.files import format_1
from storage.migrations.rewriting import document, rewrite

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("servers", sa.Column("application_id", sa.BigInteger()))
    _asks()
    _lines()


def _asks() -> None:
    def request(row: Any) -> dict[str, Any]:
        read_as = format_1.difficulty(row.title.rpartition(" · ")[2])
        return {"title": document({"skill": row.skill, "typed_difficulty": row.difficulty, "difficulty": read_as})}

    rewrite("asks", ["skill", "difficulty", "title"], request)
    _rename("asks", "title", "request")
    _drop("asks", "skill", "difficulty")


def _lines() -> None:
    rewrite("lines", ["roll"], lambda row: row.roll and {"roll": document(format_1.roll(json.loads(row.roll)))})


def _rename(table: str, old: str, new: str) -> None:
    op.execute(f'ALTER TABLE {table} RENAME COLUMN "{old}" TO "{new}"')


def _drop(table: str, *columns: str) -> None:
    for column in columns:
        op.drop_column(table, column)
