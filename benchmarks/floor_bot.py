"""The floor: discord.py replying with a constant. No bot can be faster."""

import os

import discord
from discord import app_commands


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True))

    @app_commands.CommandTree(client).command(description="Check a skill")
    async def check(interaction: discord.Interaction, skill: str, difficulty: str) -> None:
        await interaction.response.send_message("Rolled 75")

    client.run(os.environ["DISCORD_TOKEN"])
