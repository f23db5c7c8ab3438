"""Connections and transactions, on SQLite or PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, CursorResult, Executable, exc, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from storage import postgres, sqlite
from storage.addresses import read_url
from storage.errors import Damaged, Unavailable

TIMEOUT = 5.0
"""Seconds to wait for a lock or a connection, before telling the player that nothing was saved."""

_SCRUB_AGAIN_AFTER = 2.0
_POSTGRES_DAMAGE = ("XX001", "XX002")  # data_corrupted and index_corrupted
_NO_LIMITS = text(
    "SELECT set_config(name, '0', true) FROM pg_settings WHERE name ~ '^(lock|statement|.*transaction.*)_timeout$'"
)


class Database:
    """One database, with connections for reading and for writing. An outage is raised as Unavailable."""

    def __init__(self, address: str) -> None:
        self.url = read_url(address)
        self.file = Path(str(self.url.database)) if self.url.get_backend_name() == "sqlite" else None
        if self.file:
            self._writer = sqlite.engine(self.url, TIMEOUT, writes=True)
            self._reader = sqlite.engine(self.url, TIMEOUT, writes=False)
        else:
            self._writer = postgres.engine(self.url, TIMEOUT, command_timeout=6 * TIMEOUT)
            self._reader = self._writer.execution_options(isolation_level="AUTOCOMMIT")
        # SQLite takes one writer at a time. Queueing here is fair; its own retries are not.
        self._write_lock: AbstractAsyncContextManager[object] = asyncio.Lock() if self.file else nullcontext()
        self._scrubbing: asyncio.Task[None] | None = None

    def reserved(self) -> AbstractContextManager[None]:
        """Return a lock that keeps a second bot off a SQLite file. Backups are still let in."""
        return sqlite.process_lock(self.file) if self.file else nullcontext()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        """Yield a connection for queries, each of which sees what is committed at that moment."""
        async with _reporting_outages(), asyncio.timeout(2 * TIMEOUT) as waiting, self._reader.connect() as connection:
            waiting.reschedule(None)
            yield connection

    async def execute(self, statement: Executable, parameters: Mapping[str, Any] | None = None) -> CursorResult[Any]:
        """Run one query, on a connection that is held only for that."""
        async with self.read() as connection:
            return await connection.execute(statement, parameters)

    def write(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """Begin a transaction, which is durable once the block is left."""
        # A foreign key's check keeps the plan that it made for a small table, and would scan it as an import fills it.
        planning = func.set_config("enable_seqscan", "off", True), func.set_config("jit", "off", True)
        return self._transaction(self._writer, select(*self.transaction_limits(), *planning))

    def write_batch(self, is_one_statement: bool) -> AbstractAsyncContextManager[AsyncConnection]:
        """Begin a short transaction with no statement of its own. One that locks a row selects `transaction_limits`."""
        needs_no_begin = is_one_statement and not self.file
        return self._transaction(self._reader if needs_no_begin else self._writer, None)

    def transaction_limits(self) -> list[ColumnElement[Any]]:
        """Return expressions that limit the rest of a transaction, since a pooler keeps no connection's settings."""
        if self.file:
            return []
        return [
            func.set_config("lock_timeout", f"{TIMEOUT}s", True),
            # This frees the locks of a connection that has stopped answering.
            func.set_config("idle_in_transaction_session_timeout", f"{6 * TIMEOUT}s", True),
        ]

    @asynccontextmanager
    async def maintenance_transaction(self) -> AsyncIterator[AsyncConnection]:
        """Begin a transaction with no time limit, and no foreign keys on SQLite, where a rebuild would cascade."""
        if self.file:
            engine = sqlite.engine(self.url, TIMEOUT, writes=True, foreign_keys=False)
        else:
            engine = postgres.engine(self.url, TIMEOUT, command_timeout=None)
        try:
            async with self._transaction(engine, _NO_LIMITS) as connection:
                yield connection
        finally:
            await engine.dispose()

    @asynccontextmanager
    async def _transaction(
        self, engine: AsyncEngine, postgres_settings: Executable | None
    ) -> AsyncIterator[AsyncConnection]:
        """Yield a connection in a transaction that commits as the block ends, after running any PostgreSQL settings."""
        async with (
            _reporting_outages(),
            asyncio.timeout(2 * TIMEOUT) as waiting,
            self._write_lock,
            engine.connect() as connection,
        ):
            waiting.reschedule(None)
            if postgres_settings is not None and not self.file:
                await connection.execute(postgres_settings)
            yield connection
            # A server may commit and then fail to tell us. A file cannot.
            async with _reporting_outages(may_have_saved=not self.file):
                await connection.commit()

    async def scrub(self) -> None:
        """Clear erased rows out of SQLite's write-ahead log: now, or else soon after a long read such as a backup."""
        if not await self._try_to_scrub() and (self._scrubbing is None or self._scrubbing.done()):
            self._scrubbing = asyncio.create_task(self._keep_scrubbing())

    async def _try_to_scrub(self) -> bool:
        """Try once to empty SQLite's write-ahead log, and return whether it worked. On PostgreSQL, return True."""
        async with self._write_lock:
            return self.file is None or await asyncio.to_thread(sqlite.empty_log, self.file)

    async def _keep_scrubbing(self) -> None:
        """Try every few seconds to empty SQLite's write-ahead log, until that works."""
        while True:
            await asyncio.sleep(_SCRUB_AGAIN_AFTER)
            if await self._try_to_scrub():
                return

    async def close(self) -> None:
        if self._scrubbing:
            self._scrubbing.cancel()
        await self._reader.dispose()
        await self._writer.dispose()


@asynccontextmanager
async def _reporting_outages(may_have_saved: bool = False) -> AsyncIterator[None]:
    """Raise the block's connection and driver errors as Unavailable, or as Damaged if the database is corrupt."""
    try:
        yield
    except exc.IntegrityError:
        raise
    except Exception as error:
        if isinstance(error, exc.ProgrammingError | exc.DataError) and error.statement:
            raise  # our own mistake. With no statement, it is an option in the address
        # While connecting, asyncpg's own errors come through unwrapped.
        from_driver = type(error).__module__.startswith("asyncpg")
        if not (from_driver or isinstance(error, exc.DBAPIError | exc.TimeoutError | OSError)):
            raise
        cause = getattr(error, "orig", error)
        reason = str(cause).partition("\n")[0] or type(cause).__name__
        if sqlite.reports_damage(cause) or getattr(cause, "sqlstate", None) in _POSTGRES_DAMAGE:
            raise Damaged(reason) from error
        raise Unavailable(reason, may_have_saved) from error
