"""/character export and print."""

from discord import app_commands
from discord.ext import commands

from cogs.ui import introductions, pickers, printing, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, File
from cogs.ui.context import at_table
from cogs.ui.files import file_name, json_file
from cogs.ui.options import Characters
from cogs.ui.queues import Requester
from engine.files import character_file


class Files(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.sheets)
    async def export(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Save a character as a file that any Tablehand can import.

        Args:
            character: Which; your active character, unless you say
        """
        ctx = await at_table(interaction)
        chosen = await pickers.look_up(ctx, character, templates_too=True)
        file = json_file(chosen.name, character_file.write(chosen))
        await ctx.reply.private(
            Card("", [f"Here is {chosen.name}. /character import reads it on any server."], file=file)
        )

    @app_commands.command(name="print")
    @suggests(character=suggest.characters)
    async def print_sheet(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Get a printable PDF of a sheet, with the bag and the story.

        Args:
            character: Which; your active character, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            chosen = await pickers.one(ctx, work, character)
            footer = await introductions.provenance_of(work, chosen)
        printed = await printing.sheet_pdf(Requester.of(interaction), chosen, footer)
        lines = [f"Here is {chosen.name}, ready to print.", *printed.gaps]
        await ctx.reply.private(Card("", lines, file=File(file_name(chosen.name, "pdf"), printed.data)))
