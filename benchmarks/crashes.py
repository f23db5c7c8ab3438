"""kill -9 under load. Whatever anyone saw confirmed must be stored, and nothing may be half made.

Usage: python -m benchmarks.crashes [an empty database's address]
"""

import asyncio
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import invariants
from benchmarks.invariants import BAND, GOLD
from benchmarks.payloads import Json
from benchmarks.players import CHECK, GUILDS, PLAYERS
from benchmarks.process import IN_FLIGHT, ROOT, running
from benchmarks.seeding import seed
from benchmarks.stand_in import Exchange
from benchmarks.tables import StandInWithFiles, Table

_SERVERS, _FIGHTING = GUILDS[:10], GUILDS[:3]
# What only an answer that confirms each kind can hold. Some are refused, such as the end of an effect that nobody has.
_CONFIRMING = {
    "check": "Rolled",
    "damage": "Loses 1 HP",
    "gift": "gives",
    "effect": "undo:",
    "band attack": "attack.working",
    "turn": "Round",
}

Sent = list[tuple[str, Exchange]]


async def _prepare(table: Table) -> None:
    gm = table.gm
    await table.use(gm, "npc add", "Bandit", name="Bandit", count=BAND, like="Mika 1")
    await table.use(gm, "bag add", "gold", item=f"{GOLD} gold", character="Everyone")
    await table.use(gm, "defend", "Dodge", defence="Dodge", character="Everyone")
    if table.guild in _FIGHTING:
        await table.use(gm, "effect add", "Bleeding", name="Bleeding", character="Everyone", damage="1")
        await table.use(gm, "fight start", "fight.next", character="Everyone")


async def _send(table: Table, kind: str, luck: random.Random) -> Exchange:
    gm, (first, other) = table.gm, luck.sample(range(1, 6), 2)
    match kind:
        case "check":
            return await table.send(table.guild + first, "check", **CHECK)
        case "damage":
            return await table.send(gm, "damage", character="Everyone", amount="1", direct=True)
        case "gift":
            return await table.send(table.guild + first, "bag give", item=f"{other} gold", to=f"Mika {other}")
        case "effect":
            return await table.send(gm, luck.choice(("effect add", "effect remove")), name="Wet", character="Everyone")
    return await table.send(gm, "attack", character="All Bandit", target=f"Mika {first}")


async def _play(discord: StandInWithFiles, luck: random.Random, sent: Sent, under_way: asyncio.Event) -> None:
    while True:
        kind = luck.choice(("check", "check", "damage", "gift", "effect", "band attack"))
        table = Table(discord, luck.choice(_SERVERS[len(_FIGHTING) :] if kind == "band attack" else _SERVERS))
        sent.append((kind, exchange := await _send(table, kind, luck)))
        await exchange.answer()
        under_way.set()


async def _pass_turns(table: Table, card: Json, sent: Sent) -> None:
    while True:
        sent.append(("turn", await table.press(table.gm, card, "fight.next")))
        card = await table.card("fight.next", after=card)


async def _until_killed(discord: StandInWithFiles, luck: random.Random, sent: Sent) -> list[asyncio.Task[None]]:
    under_way, turns = asyncio.Event(), []
    for table in (Table(discord, guild) for guild in _FIGHTING):
        discord.latest[table.guild].clear()
        await table.use(table.gm, "fight show", "")
        turns.append(_pass_turns(table, await table.card("fight.next"), sent))
    players = (_play(discord, luck, sent, under_way) for _ in range(IN_FLIGHT - len(turns)))
    tasks = list(map(asyncio.create_task, (*turns, *players)))
    await under_way.wait()
    await asyncio.sleep(luck.uniform(0.2, 1.5))
    return tasks


async def crash(address: str, folder: Path, kills: int) -> tuple[Counter[str], int]:
    """Kill a busy bot again and again. Returns the confirmed actions by kind, and how many were cut off."""
    luck, sent = random.Random(0), Sent()
    await seed(address, [player for player in PLAYERS if player[0] in _SERVERS])
    async with StandInWithFiles(_SERVERS) as discord:
        async with running(discord, folder, DATABASE_URL=address):
            await asyncio.gather(*(_prepare(Table(discord, guild)) for guild in _SERVERS))
        for _ in range(kills):
            async with running(discord, folder, DATABASE_URL=address) as bot:
                tasks = await _until_killed(discord, luck, sent)
                bot.process.kill()
                for task in tasks:
                    task.cancel()
                await bot.exit_status()
            confirmed = [
                (kind, int(exchange.payload["id"])) for kind, exchange in sent if _CONFIRMING[kind] in exchange.text
            ]
            if faults := await invariants.broken(address, {action_id for _, action_id in confirmed}):
                raise AssertionError(Counter(faults))
    return Counter(kind for kind, _ in confirmed), sum(not exchange.messages for _, exchange in sent)


if __name__ == "__main__":
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as scratch:
        url = sys.argv[1] if sys.argv[1:] else f"sqlite:///{scratch}/tablehand.db"
        seen, cut_off = asyncio.run(crash(url, Path(scratch), kills=50))
    print(f"50 kills: {seen.total():,} confirmed actions are all stored whole: {dict(seen)}")
    print(f"{cut_off:,} were cut off, and none is half made")
