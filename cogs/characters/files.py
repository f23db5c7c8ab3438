"""/character export, import and print."""

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui import introductions, pickers, printing, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, File
from cogs.ui.context import at_table
from cogs.ui.files import download, file_name, json_file
from cogs.ui.options import CharacterName, Characters
from cogs.ui.queues import Requester
from engine.characters.capacity import NameTaken
from engine.characters.character import Character, Origin
from engine.errors import Refusal
from engine.files import character_file
from engine.journal.actions import Action, Change, Kind, Visibility


class Files(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def export(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Save a character as a file that any Tablehand can import.

        Args:
            character: Which; your active character, unless you say
        """
        ctx = await at_table(interaction)
        chosen = await pickers.look_up(ctx, character)
        file = json_file(chosen.name, character_file.write(chosen))
        await ctx.reply.private(
            Card("", [f"Here is {chosen.name}. /character import reads it on any server."], file=file)
        )

    @app_commands.command(name="import")
    async def import_character(
        self, interaction: Interaction, file: discord.Attachment, name: CharacterName | None = None
    ) -> None:
        """Make a character from a file. It never replaces one.

        Args:
            file: A JSON character file, of at most 1 MB
            name: Another name than the one in the file
        """
        ctx = await at_table(interaction)
        ctx.require_may_enter()
        imported = character_file.read(await download(file, character_file.MOST_BYTES), ctx.games)
        character = Character(
            table_id=ctx.actor.table.id,
            owner_id=ctx.actor.user_id,
            owner_name=ctx.actor.name,
            name=name or imported.name,
            game=imported.game,
            sheet=imported.sheet.with_starting_values(ctx.dice),
            parts=imported.parts,
            origin=Origin.IMPORTED,
            active=True,
        )
        try:
            await ctx.record(Action(Kind.IMPORT, Visibility.PUBLIC, changes=[Change(None, character)]))
        except NameTaken as taken:
            raise Refusal(f"{taken} Give this one another in the name option.") from None
        await ctx.reply.public(introductions.introduction(character, more=character.remarks))

    @app_commands.command(name="print")
    @suggests(character=suggest.characters)
    async def print_sheet(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Get a PDF of a sheet, with room for pencil. The bag and the story follow it.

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
