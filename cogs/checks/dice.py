"""/dice: any dice, with no character."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.ui import board, results
from cogs.ui.addresses import ROLL_AGAIN
from cogs.ui.app import Interaction
from cogs.ui.cards import Button
from cogs.ui.context import at_table, caller_of, context_of, reply_to, saving
from cogs.ui.controls import control
from engine import dice as notation
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Rolled, Visibility
from storage.actor import Caller
from storage.aftermath import About


async def roll_dice(
    interaction: Interaction,
    caller: Caller,
    request: notation.Request,
    visibility: Visibility,
    note: str = "",
    kind: Kind = Kind.DICE,
) -> None:
    rolls = notation.roll(request, interaction.client.dice)
    note = ", ".join(filter(None, (request.label, note)))
    async with saving(interaction) as store:
        await store.append(caller, Action(kind, visibility, [Rolled(None, roll) for roll in rolls], note=note))
    if visibility is not Visibility.PUBLIC and (ctx := context_of(interaction)):
        await board.show(ctx, About.ACTION, interaction.id, private=True)
        return
    card = results.result_card([results.Shown(caller.name, roll) for roll in rolls], note)
    title = f"{card.title} · Repeat" if kind is Kind.REPEAT else card.title
    card = replace(card, title=title, rows=[[Button("Roll again", ROLL_AGAIN(interaction.id))]])
    await reply_to(interaction).send(card, private=visibility is not Visibility.PUBLIC)


class FreeDice(commands.Cog):
    @app_commands.command()
    @app_commands.allowed_contexts(guilds=True, dms=True)
    async def dice(self, interaction: Interaction, expression: str, private: bool = False) -> None:
        """Roll any dice.

        Args:
            expression: Such as d20, 2d6+3, 4d6kh3, 3d6!, 6 4d6 or 1d100<45. A label can follow
            private: Keep it out of the channel. GMs can still find it in the log
        """
        reply_to(interaction).expects_public = not private
        request = notation.read(expression)
        await roll_dice(
            interaction, await caller_of(interaction), request, Visibility.PRIVATE if private else Visibility.PUBLIC
        )

    @control(ROLL_AGAIN)
    async def again(self, interaction: Interaction, action_id: int) -> None:
        caller = await caller_of(interaction)
        lines = await interaction.client.store.lines_of(caller, action_id)
        if not lines or not lines[0].roll:
            raise Refusal("I no longer have that roll. Type it again with /dice.")
        first = lines[0]
        if first.visibility is Visibility.HIDDEN:
            (await at_table(interaction)).require_gm("/dice rolls your own.")
        request = replace(notation.read_back(lines[0].roll), repeats=len(lines))
        await roll_dice(interaction, caller, request, first.visibility, first.note, Kind.REPEAT)
