"""An import and an erasure, each killed half-way."""

import asyncio

from benchmarks.big_table import BIG, GM, campaign, confirm
from benchmarks.process import running
from benchmarks.tables import StandInWithFiles, Table
from tests.process.conftest import count

LINES = 20_000


async def kill_when(bot, address, is_time):
    async with asyncio.timeout(60):
        while not is_time(await count(address, "lines")):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    bot.process.kill()
    await bot.exit_status()
    assert await count(address, "limbo") > 0, "it had finished already"


async def test_what_a_kill_leaves_half_done_is_never_seen(database_url, tmp_path):
    [file] = campaign(characters=50, lines=LINES)
    async with StandInWithFiles([BIG]) as discord:
        table = Table(discord, BIG, GM)

        async def is_empty():
            await table.use(GM, "log", "Nothing here yet")
            await table.use(GM, "sheet", "/newchar")

        async with running(discord, tmp_path, DATABASE_URL=database_url) as bot:
            await table.send(GM, "table import", file=file)
            await kill_when(bot, database_url, lambda lines: lines > 0)
        async with running(discord, tmp_path, DATABASE_URL=database_url) as bot:
            await is_empty()
            await table.use(GM, "table import", "20,000 entries", file=file)
            whole = await count(database_url, "lines")
            erasing = asyncio.create_task(confirm(table, "table erase"))
            await kill_when(bot, database_url, lambda lines: lines < whole)
            erasing.cancel()
        async with running(discord, tmp_path, DATABASE_URL=database_url):
            await is_empty()
