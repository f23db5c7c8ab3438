"""The real bot in a local browser, on a simulated Discord and a throwaway database.

SimCord shows one channel of one bot in each process, so the second channel is served by a child process.
"""

import asyncio
import json
import multiprocessing
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import discord
import simcord
from simcord.preview import Preview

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

_IDA = {
    "game": "push",
    "name": "Ida",
    "attributes": {"strength": 3, "agility": 4, "wits": 4, "empathy": 2},
    "skills": {"scout": 3, "sneak": 2, "shoot": 3, "tend": 2},
}

_BRAM = {
    "game": "push",
    "name": "Bram",
    "attributes": {"strength": 4, "agility": 2, "wits": 4, "empathy": 3},
    "skills": {"fight": 3, "endure": 3, "tinker": 3, "persuade": 1},
}

_TRAIL = """\
1-2 The tracks of {2d4} wolves, still fresh
3 A sledge on its side, with {1d4+1} tins of food
4 Smoke from a cabin that should be empty
5 A frozen river that groans underfoot
6 A stranger who knows your names
"""

_BESTIARY = """\
name,Strength,Agility,Fight,Shoot,Health,weapon,notes
Scavenger,2,4,2,,3,Knife,Runs when hurt
Woodcutter,5,2,3,,7,Axe,Only wants your food
Poacher,2,3,1,2,4,Rifle,Will trade for fuel
"""

_WELCOME = """\
Tablehand's demo has two channels. #table plays the built-in games:

  {table_url}

Type / in the message box and pick a command from the list. Try /check, /newchar or /help.
Alex and Sam play the d100 game, and Kim the d6 one. A fight is ready: switch the viewer to GM, and tap Next.

#long-winter plays a starter game, which is one text file:

  {winter_url}

Tap Push under Ida's roll, or try /sheet. The GM has a random table in /draw, and a bestiary in /npc list.

Nothing is kept, and nothing leaves this machine. Ctrl-C stops it."""

MakeBot = Callable[[str], Tablehand]


class People(NamedTuple):
    """The demo's viewers. The page opens as the first."""

    alex: simcord.MemberActor
    sam: simcord.MemberActor
    kim: simcord.MemberActor
    gm: simcord.MemberActor


Prepare = Callable[[simcord.ChannelHandle, People], Awaitable[None]]


async def play(make_bot: MakeBot, port: int | None) -> None:
    """Serve the demo until it is stopped. `make_bot` builds a bot from a database address."""
    processes = multiprocessing.get_context("spawn")
    pipe, child_pipe = processes.Pipe()
    child = processes.Process(target=_run_winter, args=(make_bot, child_pipe))
    child.start()
    child_pipe.close()
    try:
        async with _serve(make_bot, "table", _prepare_table, port) as page:
            page_closed = asyncio.ensure_future(page.wait_closed())
            on_stop_signal(page_closed.cancel)
            winter_url = await asyncio.to_thread(pipe.recv)
            print(_WELCOME.format(table_url=page.url, winter_url=winter_url), flush=True)
            await asyncio.wait([page_closed])
    finally:
        pipe.close()
        child.join()


def _run_winter(make_bot: MakeBot, pipe: Connection) -> None:
    """Serve the demo's second channel, send its URL down the pipe, and stop when the parent process closes the pipe."""

    async def serve() -> None:
        on_stop_signal(lambda: None)  # Ctrl-C reaches the parent too, which then closes the pipe
        async with _serve(make_bot, "long-winter", _prepare_winter, None) as page:
            with suppress(EOFError, ConnectionError):
                pipe.send(page.url)
                await asyncio.to_thread(pipe.recv)

    asyncio.run(serve())


@asynccontextmanager
async def _serve(make_bot: MakeBot, channel_name: str, prepare: Prepare, port: int | None) -> AsyncIterator[Preview]:
    """Start a bot on a server with a GM and three players, prepare its channel, and serve that as a page."""
    with TemporaryDirectory(prefix="tablehand-demo-") as folder:
        bot = make_bot(f"sqlite:///{Path(folder) / 'demo.db'}")
        try:
            async with simcord.run(bot, settle_timeout=30) as env:
                bot.command_ids.clear()  # the page would show a command's mention as its raw text
                env.backend.bot_user.name = "Tablehand"
                guild = env.create_guild("Tablehand demo")
                channel = guild.create_text_channel(channel_name)
                role = guild.create_role("Game Master", permissions=discord.Permissions(manage_guild=True))
                gm = guild.add_member(env.create_user("GM"), roles=[role])
                alex, sam, kim = (guild.add_member(env.create_user(name)) for name in ("Alex", "Sam", "Kim"))
                people = People(alex, sam, kim, gm)
                await prepare(channel, people)
                async with env.preview(channel, viewers=people, layout="channel", port=port) as page:
                    yield page
        finally:
            await bot.store.database.close()


async def _prepare_table(channel: simcord.ChannelHandle, people: People) -> None:
    """Fill the demo's first channel with characters of the built-in games, and start a fight there."""
    alex, sam, kim, gm = people
    await alex.slash(channel, "character import", file=("mika.json", json.dumps(_MIKA).encode()))
    await sam.slash(channel, "newchar", name="Ren", quick=True)
    await kim.slash(channel, "newchar", name="Orrin", game="chaos", quick=True)
    await gm.slash(channel, "npc add", name="Bandit", count=3, strength="weak", weapon="dagger")
    await gm.slash(channel, "npc add", name="Troll", game="chaos", weapon="medium melee")
    await gm.slash(channel, "fight start", character="Mika, Ren, All Bandit")


async def _prepare_winter(channel: simcord.ChannelHandle, people: People) -> None:
    """Fill the demo's second channel with a starter game, its characters, and a few sample rolls and draws."""
    alex, sam, kim, gm = people
    await gm.slash(channel, "setup", game="push")
    await alex.slash(channel, "character import", file=("ida.json", json.dumps(_IDA).encode()))
    await sam.slash(channel, "character import", file=("bram.json", json.dumps(_BRAM).encode()))
    await kim.slash(channel, "newchar", name="Suvi", quick=True)
    await gm.slash(channel, "house random-table", name="Trail", file=("trail.txt", _TRAIL.encode()), players=True)
    await gm.slash(channel, "character import", file=("bestiary.csv", _BESTIARY.encode()))
    await sam.slash(channel, "check", skill="endure hard gear")
    await sam.click(channel.history()[-1], label="Push")
    await alex.slash(channel, "draw", name="Trail")
    await alex.slash(channel, "check", skill="scout hard gear")
