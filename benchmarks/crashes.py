"""kill -9 under load. Whatever anyone saw confirmed must be stored, and nothing may be half made."""

import asyncio
import json
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from benchmarks.players import CHECK, GUILDS, PLAYERS
from benchmarks.process import IN_FLIGHT, ROOT, running
from benchmarks.seeding import seed
from benchmarks.stand_in import StandIn
from engine.journal.actions import Kind
from storage.database import Database
from storage.schema import actions, characters, lines

_SERVERS = GUILDS[:10]
_PARTY = 5


async def _play(discord: StandIn, luck: random.Random, under_way: asyncio.Event) -> None:
    while True:
        guild = luck.choice(_SERVERS)
        if luck.random() < 0.5:
            exchange = await discord.send("check", CHECK, guild, guild + 1)
        else:  # one action that changes five sheets
            exchange = await discord.send(
                "damage", {"character": "Everyone", "amount": "1", "direct": True}, guild, 1, admin=True
            )
        await exchange.answer()
        under_way.set()


async def _verify(address: str, confirmed: set[int]) -> None:
    database = Database(address)
    async with database.read() as connection:
        counted = select(actions.c.id, actions.c.kind, actions.c.table_id, func.count(lines.c.id)).outerjoin(lines)
        stored = (await connection.execute(counted.group_by(actions.c.id))).all()
        sheets = (await connection.execute(select(characters.c.table_id, characters.c.sheet))).all()
    await database.close()
    if lost := confirmed - {row.id for row in stored}:
        raise AssertionError(f"{len(lost)} confirmed actions were lost")
    if any(count != (1 if kind == Kind.CHECK else _PARTY) for _, kind, _, count in stored):
        raise AssertionError("an action has only some of its lines")
    blows = Counter(row.table_id for row in stored if row.kind == Kind.DAMAGE)
    if any(json.loads(sheet)["wounds"] != blows[table_id] for table_id, sheet in sheets):
        raise AssertionError("a sheet disagrees with the journal")


async def crash(address: str, folder: Path, kills: int) -> tuple[int, int]:
    """Returns how many actions were confirmed, and how many were cut off."""
    luck = random.Random(0)
    await seed(address, [player for player in PLAYERS if player[0] in _SERVERS])
    async with StandIn(_SERVERS) as discord:
        for _ in range(kills):
            async with running(discord, folder, DATABASE_URL=address) as bot:
                under_way = asyncio.Event()
                players = [asyncio.create_task(_play(discord, luck, under_way)) for _ in range(IN_FLIGHT)]
                await under_way.wait()
                await asyncio.sleep(luck.uniform(0.2, 0.9))
                bot.process.kill()
                for each in players:
                    each.cancel()
                await bot.exit_status()
            exchanges = list(discord.exchanges.values())
            confirmed = {
                int(each.payload["id"]) for each in exchanges if "Rolled" in each.text or "loses 1 HP" in each.text
            }
            await _verify(address, confirmed)
    return len(confirmed), len(exchanges) - len(confirmed)


if __name__ == "__main__":
    with TemporaryDirectory(dir=ROOT, prefix=".benchmark-") as scratch:
        url = sys.argv[1] if sys.argv[1:] else f"sqlite:///{scratch}/tablehand.db"
        seen, cut_off = asyncio.run(crash(url, Path(scratch), kills=50))
    print(f"50 kills: {seen:,} confirmed actions are all stored whole; {cut_off:,} were cut off, and none is half made")
