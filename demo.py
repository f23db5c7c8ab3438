"""The real bot in a local browser, on a simulated Discord and a throwaway database."""

import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from cogs.hosting.client import Tablehand
from cogs.hosting.signals import on_stop_signal

_MIKA = {
    "game": "anime",
    "name": "Mika",
    "attributes": {
        "strength": 41, "agility": 67, "stamina": 50, "logic": 88,
        "knowledge": 1, "charisma": 100, "luck": 23, "build": 58,
    },
    "skills": {
        "climb": 8, "damage": 12, "prowl": 7, "combat": 8, "acrobatics": 8, "touchy-stuff": 10, "run": 14,
        "endurance": 11, "wit": 24, "decipher": 20, "charm": 25, "deceive": 25, "awareness": 11,
        "hit-points": 21, "toughness": 4, "recovery": 4, "blade": 12,
    },
    "weapon": "katana",
}  # fmt: skip

_WELCOME = """\
Tablehand's demo is at

  {url}

Type / in the message box and pick a command from the list. Try /check, /newchar or /help.
Alex and Sam play the d100 game, and Kim the d6 one. A fight is ready: switch the viewer to GM, and tap Next.
Nothing is kept, and nothing leaves this machine. Ctrl-C stops it."""


async def play(make_bot: Callable[[str], Tablehand], port: int | None) -> None:
    """Serve the demo until it is stopped. `make_bot` builds the bot from a database address."""
    with TemporaryDirectory(prefix="tablehand-demo-") as folder:
        bot = make_bot(f"sqlite:///{Path(folder) / 'demo.db'}")
        try:
            async with simcord.run(bot, settle_timeout=30) as env:
                bot.command_ids.clear()  # the page would show a command's mention as its raw text
                await _show_table(env, port)
        finally:
            await bot.store.database.close()


async def _show_table(env: simcord.Env, port: int | None) -> None:
    """Set up a server with a GM, three players and a fight, and show it in the browser."""
    env.backend.bot_user.name = "Tablehand"
    guild = env.create_guild("Tablehand demo")
    channel = guild.create_text_channel("table")
    role = guild.create_role("Game Master", permissions=discord.Permissions(manage_guild=True))
    gm = guild.add_member(env.create_user("GM"), roles=[role])
    alex, sam, kim = (guild.add_member(env.create_user(name)) for name in ("Alex", "Sam", "Kim"))
    await alex.slash(channel, "character import", file=("mika.json", json.dumps(_MIKA).encode()))
    await sam.slash(channel, "newchar", name="Ren", quick=True)
    await kim.slash(channel, "newchar", name="Orrin", game="chaos", quick=True)
    await gm.slash(channel, "npc add", name="Bandit", count=3, strength="weak", weapon="dagger")
    await gm.slash(channel, "npc add", name="Troll", game="chaos", weapon="medium melee")
    await gm.slash(channel, "fight start", character="Mika, Ren, All Bandit")

    async with env.preview(channel, viewers=[alex, sam, kim, gm], layout="channel", port=port) as page:
        page_closed = asyncio.ensure_future(page.wait_closed())
        on_stop_signal(page_closed.cancel)
        print(_WELCOME.format(url=page.url), flush=True)
        await asyncio.wait([page_closed])
