"""A way round SQLAlchemy and aiosqlite, where they would cost more than the query."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Table

from storage.schema import cards
from storage.sqlite import PRAGMAS

_ROWS_AT_ONCE = 10  # each number of rows is a statement that SQLite keeps


class Shortcut:
    """A plain connection, for the two things that every check does.

    It gives up if it would have to wait, or fails. The usual way then waits, or says why.
    """

    def __init__(self, file: Path) -> None:
        self._file, self._connection = file, cast("sqlite3.Connection | None", None)

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            address = f"{self._file.as_uri()}?mode=rw"
            self._connection = sqlite3.connect(
                address, timeout=0, isolation_level=None, check_same_thread=False, uri=True
            )
            self._connection.row_factory = sqlite3.Row
            for pragma in (*PRAGMAS, "foreign_keys=ON"):
                self._connection.execute(f"PRAGMA {pragma}")
        return self._connection

    def insert(self, rows: Mapping[Table, Sequence[Mapping[str, object]]]) -> bool:
        """In one transaction. It waits for the disk, so it is for a thread."""
        try:
            (connection := self._open()).execute("BEGIN IMMEDIATE")
            for table, its in rows.items():
                verb = "REPLACE" if table is cards else "INSERT"  # a message may come to show another subject
                for start in range(0, len(its), _ROWS_AT_ONCE):
                    those = its[start : start + _ROWS_AT_ONCE]
                    marks = ", ".join([f"({', '.join('?' * len(those[0]))})"] * len(those))
                    values = [row[name] for row in those for name in those[0]]
                    connection.execute(f"{verb} INTO {table.name} ({', '.join(those[0])}) VALUES {marks}", values)
            connection.execute("COMMIT")
        except sqlite3.Error:
            self.close()
            return False
        return True

    def rows(self, sql: str, parameters: Mapping[str, object]) -> list[Any] | None:
        """One small indexed read, for the event loop itself. With a write-ahead log, no writer can hold it up."""
        try:
            return self._open().execute(sql, parameters).fetchall()
        except sqlite3.Error:
            self.close()
            return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
