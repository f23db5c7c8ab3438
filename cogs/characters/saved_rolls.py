"""/character rolls: the rolls that a character has saved, and those of a GM with none."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui import pickers, suggest
from cogs.ui.addresses import ROLL_GM_SAVED, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Menu
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters
from cogs.ui.text import bold, joined
from engine.checks import gm_rolls
from engine.text.names import Named

REMOVE_GM_ROLL = Address[[]]("rolls.remove-gm")


def _gm_card(rolls: Sequence[Named], footer: str = "") -> Card:
    """Return the list of the rolls that a GM has saved with no character."""
    menus = [Menu("Roll one in secret…", ROLL_GM_SAVED(), rolls), Menu("Remove one…", REMOVE_GM_ROLL(), rolls)]
    lines = [joined([bold(roll.name), roll.about]) for roll in rolls]
    return Card("Your saved rolls", lines or ["None."], menus if rolls else [], footer=footer)


class SavedRolls(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def rolls(self, interaction: Interaction, character: Characters | None = None) -> None:
        """List a character's saved rolls, to roll, add or remove one.

        Args:
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        own_rolls = [] if character else await ctx.gm_rolls()
        if ctx.active or not own_rolls:
            await ctx.reply.private(await frame.draw(ctx, await pickers.look_up(ctx, character), frame.SAVED_ROLLS))
        if own_rolls:
            await ctx.reply.private(_gm_card(own_rolls))

    @control(REMOVE_GM_ROLL, not_for_players="/character rolls lists your character's.")
    async def remove_gm_roll(self, ctx: Context) -> None:
        """Remove the saved roll that a GM picked from their own list, and redraw the list."""
        name = entered(ctx.interaction)[0]
        async with ctx.write() as work:
            await work.record(gm_rolls.remove(work.scene, name))
            remaining = gm_rolls.listed(work.state, ctx.actor.user_id)
        await ctx.reply.update(_gm_card(remaining, f"{name} is removed. /undo brings it back."))
