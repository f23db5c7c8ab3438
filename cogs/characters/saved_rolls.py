"""/character rolls: the rolls that a character has saved."""

from discord import app_commands
from discord.ext import commands

from cogs.ui import pickers, suggest
from cogs.ui.addresses import ROLL_SAVED, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Menu
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters
from cogs.ui.text import bold, joined
from engine.characters import saved_rolls
from engine.characters.character import Character
from engine.journal.actions import Kind, changing

REMOVE = Address[int]("rolls.remove")


def _card(character: Character, footer: str = "") -> Card:
    """Return the list of saved rolls. Those that the game supplies can be rolled, but not removed."""
    rolls, title = saved_rolls.listed(character), f"{character.name} · Saved rolls"
    if not rolls:
        return Card(title, ["None yet. To keep one: /dice expression:1d8+3 save:Longsword"], footer=footer)
    menus = [Menu("Roll one…", ROLL_SAVED(character.id), rolls)]
    if own_rolls := [roll for roll in rolls if roll.name in character.parts.rolls]:
        menus.append(Menu("Remove one…", REMOVE(character.id), own_rolls))
    return Card(title, [joined([bold(roll.name), roll.about]) for roll in rolls], menus, footer=footer)


class SavedRolls(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def rolls(self, interaction: Interaction, character: Characters | None = None) -> None:
        """List a character's saved rolls, to roll or remove one.

        Args:
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        await ctx.reply.private(_card(await pickers.look_up(ctx, character)))

    @control(REMOVE)
    async def remove_roll(self, ctx: Context, character_id: int) -> None:
        name = entered(ctx.interaction)[0]
        async with ctx.write() as work:
            character = await work.characters.permitted(character_id)
            after = saved_rolls.remove_roll(character, name)
            await work.record(changing(Kind.SAVE, character, after))
        await ctx.reply.update(_card(after, f"{name} is removed. /undo brings it back."))
