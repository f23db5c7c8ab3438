"""Races between two processes on one PostgreSQL.

Discord sends a server to one shard. Here both get the same server's interactions, as they might while shards are moved.
"""

import asyncio
import re
from contextlib import AsyncExitStack

import pytest

from benchmarks.process import running
from tests.process.conftest import GUILD, PLAYERS, ask, count, newest_with, seat_players, tap, until

GM, SHARDS = 1, (0, 1)


@pytest.fixture
async def bots(discord, tmp_path, postgres_url):
    """Two bots that started at the same moment on an empty database."""
    settings = {"DATABASE_URL": postgres_url, "SHARD_COUNT": "2"}
    async with AsyncExitStack() as stack:
        starts = [running(discord, tmp_path, shard, SHARD_IDS=str(shard), **settings) for shard in SHARDS]
        started = await asyncio.gather(*map(stack.enter_async_context, starts))
        await seat_players(postgres_url)
        yield started
    assert not any("ERROR" in bot.log for bot in started)


async def tap_through_both(discord, label, users):
    """Have each user tap the newest such button twice at once, with one tap going to each process."""
    await until(lambda: newest_with(discord, label)[1])
    message, button = newest_with(discord, label)
    taps = [
        await discord.tap(button["custom_id"], GUILD, user, user == GM, message, shard)
        for user in users
        for shard in SHARDS
    ]
    await asyncio.gather(*(exchange.answer() for exchange in taps))


async def test_one_migrates_and_no_hit_gold_or_card_is_lost_or_doubled(discord, bots):
    assert sum(bot.log.count("Migrated") for bot in bots) == discord.registrations == 1

    hit = {"character": "Mika 1", "amount": "1", "direct": True}
    await asyncio.gather(*(ask(discord, "damage", GM, shard=shard, **hit) for shard in SHARDS * 20))
    for shard in SHARDS:
        assert "HP 999960/" in (await ask(discord, "sheet", shard=shard)).text

    await ask(discord, "bag add", GM, item="100 gold", character="party")
    gift = {"item": "7 gold", "to": "Mika 1", "character": "party"}
    gifts = await asyncio.gather(*(ask(discord, "bag give", shard=shard, **gift) for shard in SHARDS * 10))
    assert sum("Handed over" in exchange.text for exchange in gifts) == 14
    assert "gold ×98" in (await ask(discord, "bag show")).text
    assert "gold ×2" in (await ask(discord, "bag show", shard=1, character="party")).text

    draws = await asyncio.gather(*(ask(discord, "draw", shard=shard, name="Playing cards") for shard in SHARDS * 20))
    assert len({re.search(r"\*\*(.+?)\*\*", exchange.text)[1] for exchange in draws}) == 40


async def test_a_tap_that_reaches_both_counts_once(discord, bots, postgres_url):
    await ask(discord, "ask", GM, skill="wit")
    await tap_through_both(discord, "Roll", PLAYERS)
    assert await count(postgres_url, "actions WHERE kind = 'check'") == len(PLAYERS)

    await ask(discord, "fight start", GM, character="Everyone")
    await tap(discord, "Next", GM)
    for turns in range(2, 7):
        await until(lambda: newest_with(discord, "End turn")[0])
        earlier_card, _ = newest_with(discord, "End turn")
        await tap_through_both(discord, "End turn", [GM])
        await until(lambda card=earlier_card: newest_with(discord, "End turn")[0] not in (None, card))
        assert await count(postgres_url, "actions WHERE kind = 'turn'") == turns
