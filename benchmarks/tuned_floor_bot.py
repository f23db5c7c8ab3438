"""The floor, with those of our speed-ups that any bot could have: uvloop, a calmer collector, and a plain reply."""

import gc
import os

import discord
import uvloop
from discord import app_commands

from cogs.ui.rendering import text_message
from cogs.ui.transport import Callback, respond


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True))

    @app_commands.CommandTree(client).command(description="Check a skill")
    async def check(interaction: discord.Interaction, skill: str, difficulty: str) -> None:
        await respond(interaction, Callback.MESSAGE, text_message("Rolled 75").body)

    gc.freeze()
    gc.set_threshold(20_000, 3, 3)
    uvloop.run(client.start(os.environ["DISCORD_TOKEN"]))
