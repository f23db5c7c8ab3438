"""Converting every row of a table, in bounded memory."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 200  # a format 1 line can hold two whole sheets
_SECONDS_BETWEEN_REPORTS = 5


def rows_of(name: str, columns: Sequence[str], where: str) -> Iterator[Sequence[Any]]:
    """Yield a table's rows a few at a time, in the order of their ids."""
    connection, table = op.get_bind(), sa.table(name, sa.column("id", sa.BigInteger), *map(sa.column, columns))
    total, done, last, reported = (
        connection.scalar(sa.select(sa.func.count()).select_from(table).where(sa.text(where))),
        0,
        0,
        0.0,
    )
    while rows := connection.execute(
        sa.select(table).where(table.c.id > last, sa.text(where)).order_by(table.c.id).limit(_ROWS_AT_ONCE)
    ).all():
        yield rows
        done, last = done + len(rows), rows[-1].id
        if done == total or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            log.info("Converting %s: %s of %s", name, f"{done:,}", f"{total:,}")


def rewrite(
    name: str, columns: Sequence[str], convert: Callable[[Any], dict[str, Any] | None], where: str = "true"
) -> None:
    """Rewrite a table's rows. `convert` takes a row with these columns, and returns new values or None."""
    for rows in rows_of(name, columns, where):
        if converted := [{"row_id": row.id, **values} for row in rows if (values := convert(row))]:
            table = sa.table(name, sa.column("id", sa.BigInteger), *map(sa.column, converted[0].keys() - {"row_id"}))
            op.get_bind().execute(sa.update(table).where(table.c.id == sa.bindparam("row_id")), converted)


def document(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
