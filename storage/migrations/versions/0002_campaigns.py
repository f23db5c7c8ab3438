"""Format 2: facts in place of English, and changes that hold only what changed."""

import json
import re
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from alembic import op

from engine.files import format_1
from storage.migrations import attacks_1, sheets_1
from storage.migrations.rewriting import document, rewrite, rows_of

revision = "0002"
down_revision = "0001"

_MINUTES = {"year": 518_400, "month": 43_200, "day": 1440, "hour": 60, "minute": 1}


def upgrade() -> None:
    op.add_column("servers", sa.Column("application_id", sa.BigInteger()))
    _characters()
    _actions()
    _asks()
    _lines()
    _fights()
    _attacks()
    _retries()
    _offers()
    _limbo()
    _indexes()
    _game_files()


def _asks() -> None:
    def request(row: Any) -> dict[str, Any]:
        read_as = format_1.difficulty(row.title.rpartition(" · ")[2])
        return {"title": document({"skill": row.skill, "typed_difficulty": row.difficulty, "difficulty": read_as})}

    rewrite("asks", ["skill", "difficulty", "title"], request)
    _rename("asks", "title", "request")
    _drop("asks", "skill", "difficulty")


def _characters() -> None:
    op.add_column("characters", sa.Column("parts", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("characters", sa.Column("place", sa.BigInteger(), nullable=False, server_default="0"))
    rewrite("characters", ["sheet"], lambda row: {"place": row.id, "sheet": document(sheets_1.sheet(row.sheet))})


def _actions() -> None:
    def time_passed(row: Any) -> dict[str, Any]:
        parts = re.findall(r"(\d+) ([a-z]+?)s?\b", row.note.replace(",", ""))
        return {"note": "", "amount": sum(int(amount) * _MINUTES[unit] for amount, unit in parts) or None}

    op.add_column("actions", sa.Column("amount", sa.BigInteger()))
    op.add_column("actions", sa.Column("parent_id", sa.BigInteger()))
    op.add_column("actions", sa.Column("sealed", sa.Boolean(), nullable=False, server_default=sa.false()))
    rewrite("actions", ["note"], time_passed, where="kind = 'downtime'")
    op.create_table(
        "reveals",
        sa.Column("action_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["action_id"], ["actions.id"], name="fk_reveals_action_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("action_id", "channel_id", name="pk_reveals"),
    )
    op.execute("INSERT INTO reveals SELECT id, revealed_in FROM actions WHERE revealed_in IS NOT NULL")
    _drop("actions", "revealed_in")


def _lines() -> None:
    @lru_cache(maxsize=1000)
    def scale(table_id: int) -> float:
        settings = op.get_bind().scalar(sa.text("SELECT settings FROM tables WHERE id = :id"), {"id": table_id})
        return float(json.loads(settings or "{}").get("house", {}).get("anime", {}).get("scale", 1))

    def convert(row: Any) -> dict[str, Any]:
        if row.roll:
            return {"roll": document(format_1.roll(json.loads(row.roll))), "left_as": None, "delta": None}
        before, after = row.left_as and json.loads(row.left_as), json.loads(row.delta)
        moved = before and before["table_id"] != after["table_id"]
        return {
            "roll": None,
            "left_as": document(before | {"sheet": document(sheets_1.sheet(before["sheet"]))}) if moved else None,
            "delta": document(sheets_1.delta(before, after, scale(row.table_id))),
        }

    op.add_column("lines", sa.Column("event", sa.Text()))
    op.add_column("lines", sa.Column("other_id", sa.BigInteger()))
    _rename("lines", "before", "left_as")
    _rename("lines", "after", "delta")
    # Undoing a character's arrival deleted it. As a deletion, that can be undone in its turn.
    deleting = """SELECT action_id FROM lines WHERE delta LIKE '%"status": "deleted"%'
        AND left_as NOT LIKE '%"status": "deleted"%'"""
    op.execute(f"UPDATE actions SET kind = 'delete' WHERE kind = 'undo' AND id IN ({deleting})")
    rewrite("lines", ["table_id", "roll", "left_as", "delta"], convert)


def _fights() -> None:
    def order(row: Any) -> dict[str, Any]:
        return {
            "turn_order": document(
                {name: each for name, each in json.loads(row.turn_order).items() if name != "moved_by"}
            )
        }

    def card(row: Any) -> dict[str, Any]:
        shows = {"kind": "fight", "subject_id": row.id * 4096 + json.loads(row.turn_order)["revision"] % 4096}
        return {
            "id": row.message_id,
            "table_id": row.table_id,
            "channel_id": row.channel_id,
            **shows,
            "private": False,
            "behind": False,
        }

    rewrite("fights", ["turn_order"], order)
    cards = op.create_table(
        "cards",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject_id", sa.BigInteger(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("behind", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_cards_table_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_cards"),
    )
    op.create_index("ix_cards_table_id_subject_id", "cards", ["table_id", "subject_id"])
    for rows in rows_of("fights", ["message_id", "table_id", "channel_id", "turn_order"], "message_id IS NOT NULL"):
        op.bulk_insert(cards, list(map(card, rows)))
    op.add_column("fights", sa.Column("gm_id", sa.BigInteger()))
    _drop("fights", "message_id")


def _attacks() -> None:
    blows = op.create_table(
        "blows",
        sa.Column("attack_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("place", sa.Integer(), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("table_id", "attacker_id", "target_id")),
        sa.Column("strike", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("result", sa.Text()),
        sa.Column("action_id", sa.BigInteger()),
        *(
            sa.ForeignKeyConstraint([name], [target], name=f"fk_blows_{name}", ondelete="CASCADE")
            for name, target in {
                "table_id": "tables.id",
                "attacker_id": "characters.id",
                "target_id": "characters.id",
            }.items()
        ),
        sa.PrimaryKeyConstraint("attack_id", "place", name="pk_blows"),
    )
    for columns in (["attacker_id"], ["action_id"], ["target_id", "stage"], ["table_id", "stage"]):
        op.create_index(f"ix_blows_{'_'.join(columns)}", "blows", columns)

    def blow(row: Any) -> dict[str, Any]:
        return {
            **{"attack_id": row.id, "place": 0, "table_id": row.table_id},
            **{"attacker_id": row.attacker_id, "target_id": row.target_id},
            "strike": document(attacks_1.strike(json.loads(row.attack))),
            "stage": "called off" if row.stage == "over" and not row.result else row.stage,
            "result": row.result and document(attacks_1.result(json.loads(row.result))),
        }

    for rows in rows_of("attacks", ["table_id", "attacker_id", "target_id", "attack", "stage", "result"], "true"):
        op.bulk_insert(blows, list(map(blow, rows)))
    op.drop_table("attacks")
    deleted = "(SELECT id FROM characters WHERE status = 'deleted')"
    op.execute(
        f"UPDATE blows SET stage = 'called off' WHERE stage = 'waiting' "
        f"AND (attacker_id IN {deleted} OR target_id IN {deleted})"
    )


def _retries() -> None:
    with op.batch_alter_table("retries", table_kwargs={"sqlite_autoincrement": True}) as retries:
        retries.alter_column("table_id", nullable=True)
    op.create_index("ix_retries_user_id", "retries", ["user_id"])


def _offers() -> None:
    with op.batch_alter_table("offers", table_kwargs={"sqlite_autoincrement": True}) as offers:
        offers.alter_column("skill", nullable=True)
        offers.add_column(sa.Column("action_id", sa.BigInteger()))


def _rename(table: str, old: str, new: str) -> None:
    op.execute(f'ALTER TABLE {table} RENAME COLUMN "{old}" TO "{new}"')


def _drop(table: str, *columns: str) -> None:
    for column in columns:
        op.drop_column(table, column)


def _limbo() -> None:
    op.create_table(
        "limbo",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("kept_until", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("last_line_id", sa.BigInteger()),
        sa.ForeignKeyConstraint(["id"], ["tables.id"], name="fk_limbo_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_limbo"),
    )
    for table in ("characters", "actions", "asks"):
        op.add_column(table, sa.Column("import_id", sa.BigInteger()))
        _index(table, "import_id", where="import_id IS NOT NULL")
    _index("lines", "table_id", where="left_as IS NOT NULL")


def _index(table: str, *columns: str, where: str = "", name: str = "") -> None:
    only = sa.text(where) if where else None
    op.create_index(f"ix_{table}_{name or '_'.join(columns)}", table, columns, sqlite_where=only, postgresql_where=only)


def _indexes() -> None:
    for replaced in ("ix_actions_table_id", "ix_asks_table_id", "ix_characters_owner_id"):
        op.drop_index(replaced)
    _index("actions", "table_id", "at")
    _index("actions", "table_id", "at", where="visibility IN ('blind', 'hidden')", name="secret")
    _index("actions", "table_id", "at", where="kind IN ('attributes', 'create', 'defence', 'session')", name="rare")
    _index("lines", "table_id", "id", where="roll IS NULL", name="no_roll")
    _index("asks", "table_id", "closed", "id")
    _index("asks", "table_id", "blind", "id")
    _index("characters", "owner_id", "status")


def _game_files() -> None:
    op.create_table(
        "game_files",
        sa.Column("table_id", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["table_id"], ["tables.id"], name="fk_game_files_table_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("table_id", "digest", name="pk_game_files"),
    )
