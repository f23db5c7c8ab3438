"""What is peculiar to PostgreSQL: poolers, and connections that fall silent."""

import asyncio
from typing import Any

from sqlalchemy import URL, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from storage.addresses import asyncpg_arguments
from storage.errors import Unusable

_PING_SECONDS = 1.0
_LIFETIME_SECONDS = 180  # some routers forget a connection that has been idle for four minutes
# The server may spend a second compiling a quick query, or hash a whole journal to find its last few lines.
_PLANNING = "SET jit = off; SET enable_hashjoin = off"


def engine(url: URL, patience: float, command_timeout: float | None) -> AsyncEngine:
    try:
        made = create_async_engine(
            "postgresql+asyncpg://",
            hide_parameters=True,
            pool_size=10,
            max_overflow=0,
            pool_timeout=patience,
            pool_recycle=_LIFETIME_SECONDS,
            connect_args={
                **asyncpg_arguments(url),
                "timeout": patience,
                "command_timeout": command_timeout,
                # A pooler may give each transaction to another server, so no statement is left on one under a name.
                "statement_cache_size": 0,
                "prepared_statement_name_func": lambda: "",
            },
        )
    except ModuleNotFoundError:
        raise Unusable('PostgreSQL needs one more package. Install it with: pip install ".[postgres]"') from None
    event.listen(made.sync_engine, "checkout", _ping)
    event.listen(made.sync_engine, "close", _hang_up)
    return made


def _ping(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """Unlike pool_pre_ping, this does not wait long on a silent connection. One failure renews them all."""
    if not entry.info.get("used"):
        connection.run_async(lambda driver: driver.execute(_PLANNING))
    else:
        try:
            connection.run_async(lambda driver: asyncio.wait_for(driver.execute("SELECT 1"), _PING_SECONDS))
        except Exception as error:
            raise exc.InvalidatePoolError from error
    entry.info["used"] = True


def _hang_up(connection: Any, _: object) -> None:
    """A polite close waits for an answer, which a silent connection never gives."""
    connection.driver_connection.terminate()
