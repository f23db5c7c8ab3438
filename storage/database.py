"""Connections and transactions, on SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, exc, make_url
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from storage.errors import Unavailable, Unusable

PATIENCE = 5.0
"""Seconds to wait for a lock or a connection, before telling the player that nothing was saved."""


def read_url(text: str) -> URL:
    """The address with our driver in it, so that the plain one that hosts hand out works."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise Unusable("That is not a database address. Try sqlite:///tablehand.db or postgres://…") from None
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+asyncpg")
    if backend == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite+aiosqlite", database=str(Path(str(url.database)).expanduser().absolute()))
    raise Unusable("The database must be a SQLite file (sqlite:///tablehand.db) or PostgreSQL (postgres://…).")


class Database:
    def __init__(self, address: str) -> None:
        self.url = read_url(address)
        self.file = Path(str(self.url.database)) if self.url.get_backend_name() == "sqlite" else None
        if self.file:
            self._writer, self._reader = _sqlite(self.url, writes=True), _sqlite(self.url, writes=False)
        else:
            self._writer = _postgres(self.url)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
        # SQLite takes one writer at a time. Queueing here is fair; its own retries are not.
        self._turn: AbstractAsyncContextManager[object] = asyncio.Lock() if self.file else nullcontext()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        async with _reporting_outages(), asyncio.timeout(2 * PATIENCE) as waiting, self._reader.connect() as connection:
            waiting.reschedule(None)
            yield connection

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction, which is durable once the block is left."""
        async with (
            _reporting_outages(),
            asyncio.timeout(2 * PATIENCE) as waiting,
            self._turn,
            self._writer.connect() as connection,
        ):
            waiting.reschedule(None)
            if not self.file:
                await connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE}s'")
            yield connection
            # A server may commit and then fail to tell us. A file cannot.
            async with _reporting_outages(may_have_saved=not self.file):
                await connection.commit()

    async def scrub(self) -> None:
        """Clears erased rows out of SQLite's write-ahead log. If it is busy, the next sweep does."""
        if self.file:
            with suppress(Unavailable):
                async with self._turn, self.read() as connection:
                    await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()


@asynccontextmanager
async def _reporting_outages(may_have_saved: bool = False) -> AsyncIterator[None]:
    try:
        yield
    except (exc.IntegrityError, exc.ProgrammingError, exc.DataError):
        raise
    except Exception as error:
        # While connecting, asyncpg's own errors come through unwrapped.
        from_driver = type(error).__module__.startswith("asyncpg")
        if not (from_driver or isinstance(error, exc.DBAPIError | exc.TimeoutError | OSError)):
            raise
        cause = getattr(error, "orig", error)
        raise Unavailable(str(cause).partition("\n")[0] or type(cause).__name__, may_have_saved) from error


def _sqlite(url: URL, writes: bool) -> AsyncEngine:
    engine = create_async_engine(
        url,
        hide_parameters=True,
        pool_size=1 if writes else 4,
        max_overflow=0,
        pool_timeout=PATIENCE,
        connect_args={"timeout": PATIENCE},
        **({} if writes else {"isolation_level": "AUTOCOMMIT", "skip_autocommit_rollback": True}),
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver's own transactions start too late, and lose updates
        cursor = connection.cursor()
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    if writes:

        @event.listens_for(engine.sync_engine, "begin")
        def begin(connection: Connection) -> None:
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _postgres(url: URL) -> AsyncEngine:
    # asyncpg reads sslmode and its kin from an address, but not from the keywords that SQLAlchemy would make of them.
    address = url.set(drivername="postgresql").difference_update_query(["channel_binding"])
    try:
        return create_async_engine(
            "postgresql+asyncpg://",
            hide_parameters=True,
            pool_size=10,
            max_overflow=0,
            pool_timeout=PATIENCE,
            pool_pre_ping=True,
            connect_args={
                "dsn": address.render_as_string(hide_password=False),
                "timeout": PATIENCE,
                "command_timeout": 6 * PATIENCE,
            },
        )
    except ModuleNotFoundError:
        raise Unusable('PostgreSQL needs one more package. Install it with: pip install ".[postgres]"') from None
