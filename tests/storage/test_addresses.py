import os

import pytest

from storage.database import Database, read_url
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
    "address", ["tablehand.db", "sqlite://", "sqlite:///:memory:", "mysql://user:hunter2@host/name"]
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
        "sslmode=prefer&channel_binding=require&gssencmode=disable&sslsni=1&sslcompression=0",
        "supa=base-pooler.x&workaround=supabase-pooler.vercel&pool_mode=transaction",
        "ssl=false&target_session_attrs=read-write",
    ],
)
async def test_the_options_that_hosts_hand_out(postgres_url, pooled_url, options):
    assert await answer(f"{postgres_url}?{options}") == await answer(f"{pooled_url}?{options}") == 7


@pytest.mark.parametrize("option", ["schema=games", "options=-c%20search_path%3Dgames"])
async def test_an_option_that_says_where_the_data_goes_is_obeyed(postgres_url, option):
    assert await answer(f"{postgres_url}?{option}", "SHOW search_path") == "games"


@pytest.mark.parametrize("option", ["ssl=true", "sslrootcert=system", "sslaccept=strict"])
async def test_an_option_that_asks_for_tls_never_goes_without(postgres_url, pooled_url, monkeypatch, option):
    monkeypatch.setenv("SSL_CERT_FILE", os.environ["TEST_PGBOUNCER_CERTIFICATE"])
    assert await answer(f"{pooled_url}?{option}") == 7
    with pytest.raises(Unavailable, match="SSL"):  # only PgBouncer has a certificate
        await answer(f"{postgres_url}?{option}")


async def test_the_systems_roots_refuse_a_certificate_that_they_do_not_vouch_for(pooled_url):
    with pytest.raises(Unavailable, match="certificate verify failed"):
        await answer(f"{pooled_url}?sslmode=verify-full&sslrootcert=system")
