"""What is peculiar to PostgreSQL: the addresses that hosts hand out, poolers, and connections that fall silent."""

import asyncio
import ssl
from typing import Any

from sqlalchemy import URL, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from storage.errors import Unusable

_PING_SECONDS = 1.0
_LIFETIME_SECONDS = 180  # some routers forget a connection that has been idle for four minutes
# The server may spend a second compiling a quick query, or hash a whole journal to find its last few lines.
_PLANNING = "SET jit = off; SET enable_hashjoin = off"

# These tune other drivers. asyncpg would send them to the server as settings, and be turned away.
_NOT_FOR_US = {
    *("connect_timeout", "socket_timeout", "tcp_user_timeout", "load_balance_hosts", "fallback_application_name"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("channel_binding", "sslsni", "sslcompression", "uselibpqcompat"),
    *("pgbouncer", "pool_mode", "pool_timeout", "connection_limit", "supa", "workaround"),
    *("statement_cache_size", "prepared_statement_cache_size", "prepareThreshold"),
}
_IN_OTHER_WORDS: dict[tuple[str, str], dict[str, str]] = {
    ("ssl", "true"): {"sslmode": "require"},
    ("ssl", "require"): {"sslmode": "require"},
    ("ssl", "false"): {"sslmode": "disable"},
    ("sslaccept", "strict"): {"sslrootcert": "system"},
    ("sslaccept", "accept_invalid_certs"): {},
    ("gssencmode", "disable"): {},
    ("gssencmode", "prefer"): {},
    ("schema", "public"): {},
}


def _address_arguments(url: URL) -> dict[str, object]:
    """asyncpg reads sslmode and its kin from an address, but not from the keywords that SQLAlchemy would make."""
    options = {name: values[-1] for name, values in url.normalized_query.items() if name not in _NOT_FOR_US}
    for name, value in _IN_OTHER_WORDS.keys() & options.items():
        del options[name]
        options = _IN_OTHER_WORDS[name, value] | options
    if "schema" in options:
        options["search_path"] = options.pop("schema")
    tls = None
    if options.get("sslrootcert") == "system":
        tls = ssl.create_default_context()
        tls.set_alpn_protocols(["postgresql"])
        if "sslcert" in options:
            try:
                tls.load_cert_chain(options["sslcert"], options.get("sslkey"), options.get("sslpassword", ""))
            except OSError as error:
                raise Unusable(f"I can't load the database address's sslcert and sslkey: {error}") from None
    return {"dsn": url.set(drivername="postgresql", query=options).render_as_string(hide_password=False), "ssl": tls}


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
                **_address_arguments(url),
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
