"""/character rolls: the rolls that a character has saved."""

from discord import app_commands
from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui import pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import at_table
from cogs.ui.options import Characters


class SavedRolls(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def rolls(self, interaction: Interaction, character: Characters | None = None) -> None:
        """List a character's saved rolls, to roll, add or remove one.

        Args:
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        await ctx.reply.private(await frame.draw(ctx, await pickers.look_up(ctx, character), frame.SAVED_ROLLS))
