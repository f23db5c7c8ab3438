"""Editing the named texts that a game file puts on a sheet, such as aspects or bonds."""

from discord.ext import commands

from cogs.characters import about
from cogs.ui.addresses import Address
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from engine.characters import fields
from engine.journal.actions import Action, Change, Kind, visibility_for

FILL_FIELDS = Address[int, str]("fields.fill")


class Fields(commands.Cog):
    @control(about.OPEN_FIELDS)
    async def open_fields(self, ctx: Context, character_id: int, form_key: str) -> None:
        """Open a form that edits the text fields which a game file puts on a sheet, such as aspects or bonds."""
        character = await ctx.permitted(character_id)
        await ctx.reply.form(fields.form_with(character, form_key), FILL_FIELDS(character.id, form_key))

    @control(FILL_FIELDS)
    async def fill_fields(self, ctx: Context, character_id: int, form_key: str) -> None:
        """Save the form with a sheet's game-defined text fields, and redraw the Story page."""
        async with ctx.write() as work:
            before = await work.characters.permitted(character_id)
            after = fields.filled_in(before, form_key, entered(ctx.interaction))
            visibility = visibility_for([before], announced=False)
            await work.record(Action(Kind.ABOUT, visibility, changes=[Change(before, after)]))
        await ctx.reply.update(about.story_card(after))
