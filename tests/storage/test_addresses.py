import os
from pathlib import PureWindowsPath

import pytest
from sqlalchemy import make_url

from storage.addresses import asyncpg_arguments, describe, read_url
from storage.database import Database
from storage.errors import Unavailable, Unusable


async def answer(address, query="SELECT 7"):
    database = Database(address)
    try:
        async with database.read() as connection:
            return (await connection.exec_driver_sql(query)).scalar()
    finally:
        await database.close()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_the_addresses_that_hosts_hand_out(scheme):
    assert read_url(f"{scheme}://user:pass@host/name?sslmode=require").drivername == "postgresql+asyncpg"


@pytest.mark.parametrize(
    "address",
    [
        "tablehand.db",
        "sqlite://",
        "sqlite:///:memory:",
        "sqlite://data/tablehand.db",
        "sqlite:///C:\tablehand.db",  # a tab, as double quotes in .env make of a backslash and a t
        "sqlite:///postgres://user:hunter2@host/name",
        "mysql://user:hunter2@host/name",
        "postgres://user:hunter2/name",
        "postgres://user:a@hunter2/b@host/name",
        "postgres://user:a@hunter2?b@host/name",
        "postgres://host/name;password=hunter2",
        "postgres://host/name password=hunter2",
    ],
)
def test_addresses_that_would_lose_data_or_cannot_work(address):
    with pytest.raises(Unusable) as raised:
        read_url(address)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "options",
    [
        "connect_timeout=10&application_name=tablehand",
        "keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000",
        "pgbouncer=true&connection_limit=1&pool_timeout=20&statement_cache_size=0&schema=public",
        "sslmode=prefer&channel_binding=prefer&gssencmode=disable&sslsni=1&sslcompression=0",
        "supa=base-pooler.x&workaround=supabase-pooler.vercel&pool_mode=transaction",
        "ssl=false&target_session_attrs=read-write",
    ],
)
async def test_the_options_that_hosts_hand_out(postgres_url, pooled_url, options):
    assert await answer(f"{postgres_url}?{options}") == await answer(f"{pooled_url}?{options}") == 7


@pytest.mark.parametrize("option", ["schema=games", "options=-c%20search_path%3Dgames"])
async def test_an_option_that_says_where_the_data_goes_is_obeyed(postgres_url, option):
    assert await answer(f"{postgres_url}?{option}", "SHOW search_path") == "games"


@pytest.mark.parametrize(
    "option",
    ["ssl=true", "sslrootcert=system", "sslaccept=strict", "channel_binding=require", "ssl=true&sslmode=prefer"],
)
async def test_an_option_that_asks_for_tls_never_goes_without(postgres_url, pooled_url, monkeypatch, option):
    monkeypatch.setenv("SSL_CERT_FILE", os.environ["TEST_PGBOUNCER_CERTIFICATE"])
    assert await answer(f"{pooled_url}?{option}") == 7
    with pytest.raises(Unavailable, match="SSL"):  # only PgBouncer has a certificate
        await answer(f"{postgres_url}?{option}")


async def test_the_systems_roots_refuse_a_certificate_that_they_do_not_vouch_for(pooled_url):
    with pytest.raises(Unavailable, match="certificate verify failed"):
        await answer(f"{pooled_url}?sslmode=verify-full&sslrootcert=system")


@pytest.mark.parametrize("password", ["p@ss", "@ss", "p@@ss@", "p:s@s", "p/ss", "p/s@s", "p?s#s", "p ss", "p=s@s&"])
@pytest.mark.parametrize("user", ["me", "me@server"])
def test_a_password_is_read_whole_without_escaping(user, password):
    url = read_url(f"postgres://{user}:{password}@host:5433/name?application_name=a@b")
    assert describe(url) == "postgresql://host:5433/name"
    sent = make_url(asyncpg_arguments(url)["dsn"])
    assert (sent.username, sent.password, sent.query) == (user, password, {"application_name": "a@b"})


def test_a_password_in_an_option_may_hold_an_at_sign():
    url = read_url("postgres://host:5433/name?password=p@ss")
    assert (describe(url), url.query) == ("postgresql://host:5433/name", {"password": "p@ss"})


@pytest.mark.parametrize("path", [r"C:\Users\Zoë Li\a@b\tablehand.db", "C:/data/tablehand.db", r"\\nas\games\t.db"])
def test_a_windows_path_is_read_whole(monkeypatch, path):
    class AbsoluteWindowsPath(PureWindowsPath):
        def absolute(self):
            return self

        expanduser = absolute

    monkeypatch.setattr("storage.addresses.Path", AbsoluteWindowsPath)
    assert read_url(f"sqlite:///{path}").database == str(PureWindowsPath(path))


@pytest.mark.parametrize(
    ("options", "environment", "mode"),
    [
        ("", {}, None),
        ("channel_binding=prefer", {}, None),
        ("channel_binding=require", {}, "require"),
        ("channel_binding=require&sslmode=prefer", {}, "require"),
        ("channel_binding=require&sslmode=verify-full", {}, "verify-full"),
        ("channel_binding=require", {"PGSSLMODE": "verify-full"}, "verify-full"),
        ("", {"PGCHANNELBINDING": "require"}, "require"),
        ("requiressl=1", {}, "require"),
        ("ssl=True&sslmode=disable", {}, "require"),
        ("ssl=verify-ca", {}, "verify-ca"),
        ("sslrootcert=ca.pem", {}, "require"),
        ("sslrootcert=ca.pem&sslaccept=strict", {}, "verify-full"),
        ("sslmode=disable", {"PGSSLMODE": "require"}, "disable"),
    ],
)
def test_the_strictest_demand_for_tls_wins(monkeypatch, options, environment, mode):
    monkeypatch.setattr(os, "environ", environment)
    dsn = asyncpg_arguments(read_url(f"postgres://host/name?{options}"))["dsn"]
    assert make_url(dsn).query.get("sslmode") == mode


@pytest.mark.parametrize("option", ["sslmode", "ssl", "channel_binding", "sslaccept"])
def test_a_misspelt_demand_for_tls_is_refused(option):
    with pytest.raises(Unusable, match=f"{option} must be one of"):
        asyncpg_arguments(read_url(f"postgres://host/name?{option}=required"))
