"""/sheet: a character's sheet, and the buttons and menus on its pages."""

from discord import app_commands
from discord.ext import commands

from cogs.characters import pages
from cogs.ui import pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, section_lines
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control, entered
from cogs.ui.introductions import provenance_of
from cogs.ui.options import Characters
from engine.checks.reading import find_trait
from engine.errors import Refusal


class Sheets(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.sheets)
    async def sheet(self, interaction: Interaction, character: Characters | None = None, public: bool = False) -> None:
        """Show a character's sheet, bag and story. Pick a skill there to roll it.

        Args:
            character: Whose; your active character's, unless you say
            public: Show it to the whole channel, less the bag and your notes
        """
        reply_to(interaction).expects_public = public
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            shown = await pickers.one(ctx, work, character, templates_too=True)
            footer = await provenance_of(work, shown)
        if public and shown.is_npc:
            raise Refusal("An NPC's sheet stays secret. Leave out public to read it yourself.")
        card = pages.in_public(shown, footer) if public else pages.page(shown, pages.OVERVIEW, footer)
        await ctx.reply.send(card, private=not public)

    @control(pages.TURN_TO)
    async def turn_to(self, ctx: Context, character_id: int, name: str, part: int) -> None:
        """Show the page of a sheet whose button was tapped."""
        async with ctx.read() as work:
            character = await work.characters.permitted_to_check(character_id)
            footer = await provenance_of(work, character) if name == pages.OVERVIEW else ""
        await ctx.reply.update(pages.page(character, name, footer, part))

    @control(pages.PICK_SKILL)
    async def pick_skill(self, ctx: Context, character_id: int, menu: int) -> None:
        """Ask how hard the check is, for a skill that was picked on the sheet."""
        character = await ctx.permitted_to_check(character_id)
        await ctx.reply.update(
            await pages.difficulties(ctx, character, find_trait(entered(ctx.interaction)[0], character.traits))
        )

    @control(pages.SHOW_GAINS)
    async def show_gains(self, ctx: Context, character_id: int) -> None:
        character = await ctx.permitted(character_id)
        lines = section_lines(character.game.display.gains(character.sheet))
        await ctx.reply.private(Card(f"{character.name} · Gains", lines or ["None since creation."]))
