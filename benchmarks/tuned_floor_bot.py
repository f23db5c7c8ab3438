"""The floor, with those of our speed-ups that any bot could have: uvloop, a calmer collector, and a plain reply."""

import gc
import os

import discord
import uvloop
from discord import app_commands

from cogs.ui.responder import send_plainly


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True))

    @app_commands.CommandTree(client).command(description="Check a skill")
    async def check(interaction: discord.Interaction, skill: str, difficulty: str) -> None:
        await send_plainly(interaction, {"content": "Rolled 75"}, private=False)

    gc.freeze()
    gc.set_threshold(20_000, 3, 3)
    uvloop.run(client.start(os.environ["DISCORD_TOKEN"]))
