"""What every group of queries is built on."""

from collections.abc import Awaitable, Mapping
from typing import Any, Protocol

from sqlalchemy import ColumnElement, CursorResult, Executable, FromClause, select

from engine.actors import Actor
from storage.schema import tables


class Execute(Protocol):
    """Runs one statement, and returns all of its rows."""

    def __call__(
        self, statement: Executable, parameters: Mapping[str, Any] | None = None, /
    ) -> Awaitable[CursorResult[Any]]: ...


class Queries:
    """Queries that are bound to one actor at one table."""

    def __init__(self, execute: Execute, actor: Actor) -> None:
        self._execute = execute
        self._actor = actor
        self._table_id = actor.table.id


def on_server(rows: FromClause, guild_id: int) -> ColumnElement[bool]:
    """Return the condition that a row belongs to any of this server's tables."""
    return rows.c.table_id.in_(select(tables.c.id).where(tables.c.guild_id == guild_id))
