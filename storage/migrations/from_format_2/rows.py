"""Reading old rows in bounded memory, and adding new ones."""

import hashlib
import logging
import time
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

from engine.files.format_2 import Document
from storage.migrations.rewriting import document

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 200  # a change can hold two portraits
_SECONDS_BETWEEN_REPORTS = 5

_LINE_COLUMNS = (
    *("action_id", "table_id", "character_id", "owner_id", "public_name"),
    *("roll", "delta", "event", "entity", "entity_id"),
)
_FIRST_FREE_ID = """
    SELECT taken.id + 1 FROM lines AS taken
    WHERE taken.id >= :after AND NOT EXISTS (SELECT 1 FROM lines AS later WHERE later.id = taken.id + 1)
    ORDER BY taken.id LIMIT 1
"""
_ADD_LINE = f"""
    INSERT INTO lines (id, {", ".join(_LINE_COLUMNS)})
    VALUES (coalesce(({_FIRST_FREE_ID}), 1), {", ".join(f":{name}" for name in _LINE_COLUMNS)})
"""


def select(query: str, **parameters: object) -> Sequence[Any]:
    """Return a query's rows. A parameter that is a list is expanded for IN."""
    names_of_lists = [name for name, value in parameters.items() if isinstance(value, list)]
    statement = sa.text(query).bindparams(*(sa.bindparam(name, expanding=True) for name in names_of_lists))
    return op.get_bind().execute(statement, parameters).all()


def execute_for_each(statement: str, rows: Sequence[Document]) -> None:
    if rows:
        op.get_bind().execute(sa.text(statement), rows)


def pages(label: str, query: str) -> Iterator[Sequence[Any]]:
    """Yield a query's rows a few at a time, in the order of its `id` column, and log the progress.

    Of several rows with one id, some may be left out.
    """
    [(total,)] = select(f"SELECT count(*) FROM ({query}) AS found")
    next_page = f"SELECT * FROM ({query}) AS found WHERE id > :last ORDER BY id LIMIT {_ROWS_AT_ONCE}"
    done, last_id, reported_at = 0, 0, 0.0
    while rows := select(next_page, last=last_id):
        yield rows
        done, last_id = done + len(rows), rows[-1].id
        if done == total or time.monotonic() - reported_at > _SECONDS_BETWEEN_REPORTS:
            reported_at = time.monotonic()
            log.info("Converting %s: %s of %s", label, f"{done:,}", f"{total:,}")


def insert(table: str, rows: Sequence[Document]) -> None:
    """Insert rows that all have the same columns."""
    if rows:
        columns = list(rows[0])
        values = ", ".join(f":{name}" for name in columns)
        execute_for_each(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values})", rows)


def add_lines(lines: Sequence[Document]) -> None:
    """Insert each line at the first free id after the line that its "after" names."""
    execute_for_each(_ADD_LINE, [_line_row(line) for line in lines])


def add_lines_before(first_line: Any, lines: Sequence[Document]) -> None:
    """Put lines at the start of an action. Its first line must still have a gap after it."""
    place = {"action_id": first_line.action_id, "table_id": first_line.table_id}
    execute_for_each(
        "UPDATE lines SET id = :new WHERE id = :old", [{"old": first_line.id, "new": first_line.id + len(lines)}]
    )
    insert("lines", [_line_row(line | place) | {"id": line_id} for line_id, line in enumerate(lines, first_line.id)])


def _line_row(line: Document) -> Document:
    """Return a journal line with every column, and its documents as JSON."""
    documents = {name: document(line[name]) for name in ("roll", "delta", "event") if name in line}
    return dict.fromkeys(_LINE_COLUMNS) | line | documents


def card_channels(table_id: int, kind: str, subject_id: int) -> list[int]:
    """Return the channel of a subject's first public card, if it has one."""
    query = """
        SELECT channel_id FROM cards WHERE table_id = :table_id AND kind = :kind AND subject_id = :id AND NOT private
        ORDER BY id LIMIT 1
    """
    return [row.channel_id for row in select(query, table_id=table_id, kind=kind, id=subject_id)]


def entity_row(
    table_id: int,
    kind: str,
    fields: Document,
    live: bool = True,
    owner_id: int | None = None,
    import_id: int | None = None,
) -> Document:
    row = {"table_id": table_id, "kind": kind, "id": fields["id"], "document": document(fields)}
    return row | {"live": live, "owner_id": owner_id, "import_id": import_id}


def action_id(*source: object) -> int:
    """Return the id for an action that format 2 did not record. No other action has one in this range."""
    digest = hashlib.blake2b(repr(source).encode(), digest_size=8).digest()
    return 2**54 + int.from_bytes(digest) % 2**54
