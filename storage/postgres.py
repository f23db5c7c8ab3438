"""Creating a PostgreSQL engine that copes with poolers, and with connections that stop answering."""

import asyncio
import time
from functools import partial
from typing import Any

from sqlalchemy import URL, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from storage.addresses import asyncpg_arguments
from storage.errors import Unusable

_PING_TIMEOUT = 1.0
_PING_AFTER_IDLE = 1.0  # seconds. A connection that has just answered is not asked again
_LIFETIME_SECONDS = 180  # some routers forget a connection that has been idle for four minutes
# The server may spend a second compiling a quick query, or hash a whole journal to find its last few lines.
_PLANNER_SETTINGS = "SET jit = off; SET enable_hashjoin = off"


def engine(url: URL, timeout: float, command_timeout: float | None) -> AsyncEngine:
    """Return an engine that waits `timeout` seconds for a connection or a lock."""
    try:
        new_engine = create_async_engine(
            "postgresql+asyncpg://",
            hide_parameters=True,
            pool_size=10,
            max_overflow=0,
            pool_timeout=timeout,
            pool_recycle=_LIFETIME_SECONDS,
            pool_use_lifo=True,
            connect_args={
                **asyncpg_arguments(url),
                "timeout": timeout,
                "command_timeout": command_timeout,
                # A pooler may give each transaction to another server, so no statement is left on one under a name.
                "statement_cache_size": 0,
                "prepared_statement_name_func": lambda: "",
            },
        )
    except ModuleNotFoundError:
        raise Unusable('PostgreSQL needs one more package. Install it with: pip install ".[postgres]"') from None
    new_engine.dialect.use_insertmanyvalues_wo_returning = True  # one statement inserts many rows
    settings = f"{_PLANNER_SETTINGS}; SET lock_timeout = '{timeout}s'"
    event.listen(new_engine.sync_engine, "checkout", partial(_prepare, settings))
    event.listen(new_engine.sync_engine, "checkin", _note_use)
    event.listen(new_engine.sync_engine, "close", _terminate)
    return new_engine


def _prepare(settings: str, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Apply the settings to a new connection, or ping one that has been idle.

    Unlike pool_pre_ping, this does not wait long for an answer. One failure renews every connection.
    """
    used_at = entry.info.get("used_at")
    if used_at is None:
        connection.run_async(lambda driver: driver.execute(settings))
    elif time.monotonic() - used_at > _PING_AFTER_IDLE:
        try:
            connection.run_async(lambda driver: asyncio.wait_for(driver.execute("SELECT 1"), _PING_TIMEOUT))
        except Exception as error:
            raise exc.InvalidatePoolError from error


def _note_use(connection: Any, entry: ConnectionPoolEntry) -> None:
    """Record when a connection went back to the pool, so that an idle one is pinged before its next use."""
    if connection is not None:
        entry.info["used_at"] = time.monotonic()


def _terminate(connection: Any, _: object) -> None:
    """Drop a connection at once. A polite close waits for an answer, which a dead connection never gives."""
    connection.driver_connection.terminate()
