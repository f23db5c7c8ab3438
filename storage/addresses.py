"""Parsing database addresses. No error from here quotes the address, since it may hold a password."""

import os
import re
import ssl
from pathlib import Path
from urllib.parse import quote, quote_plus

from sqlalchemy import URL, exc, make_url

from storage.errors import Unusable

# Options whose values may hold a raw @, as in ?user=me@server.
_FREE_TEXT_OPTION = re.compile(
    r"[?&](user|password|sslpassword|application_name|options|host|passfile|sslcert|sslkey|sslrootcert)=[^&]*"
)
# These tune other drivers. asyncpg would send them to the server as settings, and be turned away.
_IGNORED_OPTIONS = {
    *("connect_timeout", "socket_timeout", "tcp_user_timeout", "load_balance_hosts", "fallback_application_name"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("sslsni", "sslcompression", "uselibpqcompat"),
    *("pgbouncer", "pool_mode", "pool_timeout", "connection_limit", "supa", "workaround"),
    *("statement_cache_size", "prepared_statement_cache_size", "prepareThreshold"),
}
_IGNORED_VALUES = {("gssencmode", "disable"), ("gssencmode", "prefer"), ("schema", "public")}

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")  # weakest first
_MODE_BY_NAME: dict[str, str | None] = {mode: mode for mode in _SSL_MODES}
# For each option about TLS, the sslmode that each of its values asks for, if any.
_TLS_OPTIONS: dict[str, dict[str, str | None]] = {
    "sslmode": _MODE_BY_NAME,
    "ssl": {"true": "require", "1": "require", "false": "disable", "0": "disable", **_MODE_BY_NAME},
    "requiressl": {"1": "require", "0": None},
    "channel_binding": {"require": "require", "prefer": None, "disable": None},  # asyncpg has no channel binding
    "sslaccept": {"strict": "verify-full", "accept_invalid_certs": None},
}
_TLS_VARIABLES = {
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "requiressl": "PGREQUIRESSL",
    "channel_binding": "PGCHANNELBINDING",
}


def read_url(address: str) -> URL:
    """Parse an address as hosting providers write it, and return it with our driver's name in it."""
    address = address.strip()
    if re.search(r"[\x00-\x1f]", address):
        raise Unusable(
            "The database address holds a tab or a line break. Inside double quotes a backslash can make one, "
            "so write a Windows path with no quotes, or with forward slashes."
        )
    if address.startswith("postgres"):
        address = _escape_at_signs(address)
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        raise Unusable("That is not a database address. One starts with postgres:// or sqlite:///") from None
    if "://" in (url.database or ""):
        raise Unusable("The database address holds a second address. Give only one.")

    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        if "=" in f"{url.host}{url.database}":
            raise Unusable("Options in the database address go after a ?, with & between them.")
        return url.set(drivername="postgresql+asyncpg")
    if backend == "sqlite" and url.database and url.database != ":memory:" and not (url.host or url.username):
        file = Path(url.database).expanduser().absolute()
        return url.set(drivername="sqlite+aiosqlite", database=str(file))
    raise Unusable("The database must be a SQLite file (sqlite:///tablehand.db) or PostgreSQL (postgres://…).")


def _escape_at_signs(address: str) -> str:
    """Percent-encode every @ but the one before the host, or part of a password would be read as the host."""
    address = _FREE_TEXT_OPTION.sub(lambda option: option[0].replace("@", "%40"), address)
    credentials, at_sign, location = address.rpartition("@")
    if re.search(r":[^/].*@.*[/?]", credentials):
        raise Unusable(
            "I can't tell where the password ends in the database address. "
            "Inside a password or a name, write @ as %40, / as %2F and ? as %3F."
        )
    return credentials.replace("@", "%40") + at_sign + location


def describe(url: URL) -> str:
    """Return the database's location for the log, with no user, password or option."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return URL.create("postgresql", host=url.host, port=url.port, database=url.database).render_as_string()


def passwords_in(url: URL) -> set[str]:
    """Return the address's passwords, both plain and in each form that a library might print."""
    options = url.normalized_query
    passwords = [url.password, *options.get("password", ()), *options.get("sslpassword", ())]
    forms = set()
    for password in filter(None, passwords):
        forms |= {password, quote(password, safe=" +"), quote_plus(password), repr(password)[1:-1]}
    return forms


def asyncpg_arguments(url: URL) -> dict[str, object]:
    """Return the `dsn` and `ssl` arguments for asyncpg.connect, which reads most TLS options only from a DSN."""
    options = {}
    for name, values in url.normalized_query.items():
        if name not in _IGNORED_OPTIONS and (name, values[-1]) not in _IGNORED_VALUES:
            options[name] = values[-1]
    if "schema" in options:
        options["search_path"] = options.pop("schema")
    for name, variable in _TLS_VARIABLES.items():
        if os.environ.get(variable):
            options.setdefault(name, os.environ[variable])
    if options.get("sslaccept", "").lower() == "strict":
        options.setdefault("sslrootcert", "system")

    ssl_mode = _strictest_ssl_mode(options)
    options = {name: value for name, value in options.items() if name not in _TLS_OPTIONS}
    if ssl_mode:
        options["sslmode"] = ssl_mode
    dsn = url.set(drivername="postgresql", query=options).render_as_string(hide_password=False)
    return {"dsn": dsn, "ssl": _system_tls_context(options) if options.get("sslrootcert") == "system" else None}


def _strictest_ssl_mode(options: dict[str, str]) -> str | None:
    """Return the strictest sslmode that any option asks for, so that no option can weaken another."""
    modes = []
    for name, mode_by_value in _TLS_OPTIONS.items():
        if name not in options:
            continue
        value = options[name].lower()
        if value not in mode_by_value:
            raise Unusable(f"The database address's {name} must be one of: {', '.join(mode_by_value)}.")
        if mode := mode_by_value[value]:
            modes.append(mode)
    if not modes and "sslrootcert" in options:
        return "require"  # by default asyncpg would ignore the certificate
    return max(modes, key=_SSL_MODES.index, default=None)


def _system_tls_context(options: dict[str, str]) -> ssl.SSLContext:
    """Return a TLS context that checks the server against the system's certificates."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if "sslcert" in options:
        try:
            context.load_cert_chain(options["sslcert"], options.get("sslkey"), options.get("sslpassword", ""))
        except OSError as error:
            raise Unusable(f"I can't load the database address's sslcert and sslkey: {error}") from None
    return context
