"""The floor for a whole evening: discord.py answering any command, tap or autocomplete with a constant."""

import os

import discord
from discord import app_commands


def main() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True))

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([app_commands.Choice(name="Rolled 75", value="75")])
        elif interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(content="Rolled 75")
        else:
            await interaction.response.send_message("Rolled 75")

    client.run(os.environ["DISCORD_TOKEN"])
