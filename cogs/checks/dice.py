"""/dice: any dice, with no character."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.checks import reveals
from cogs.ui import results
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Tone
from cogs.ui.context import at_table, caller_of, reply_to
from cogs.ui.controls import Address, control
from engine import dice as notation
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Rolled, Visibility
from storage.actor import Actor, Caller

AGAIN = Address[int]("dice.again")


async def roll_dice(
    interaction: Interaction,
    caller: Caller,
    request: notation.Request,
    visibility: Visibility,
    note: str = "",
    kind: Kind = Kind.DICE,
) -> None:
    app, reply = interaction.client, reply_to(interaction)
    rolls = notation.roll(request, app.dice)
    note = ", ".join(filter(None, (request.label, note)))
    await app.store.append(caller, Action(kind, visibility, [Rolled(None, roll) for roll in rolls], note=note))
    reply.saved = True

    card = results.result_card([results.Shown(caller.name, roll) for roll in rolls], note)
    if kind is Kind.REPEAT:
        card = replace(card, title=f"{card.title} · Repeat")
    buttons = [Button("Roll again", AGAIN(interaction.id))]
    if visibility is Visibility.HIDDEN:
        card = reveals.secret_card(card, interaction.id, *buttons)
    elif visibility is Visibility.PRIVATE and isinstance(caller, Actor):
        card = replace(
            card, rows=[[*buttons, Button("Reveal", reveals.REVEAL_TAPPED(interaction.id))]], tone=Tone.SECRET
        )
    else:
        card = replace(card, rows=[buttons])
    await reply.send(card, private=visibility is not Visibility.PUBLIC)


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

    @control(AGAIN)
    async def again(self, interaction: Interaction, action_id: int) -> None:
        caller = await caller_of(interaction)
        lines = await interaction.client.store.lines_of(caller, action_id)
        if not lines or not lines[0].roll:
            raise Refusal("I no longer have that roll. Type it again with /dice.")
        first = lines[0]
        if first.visibility is Visibility.HIDDEN:
            (await at_table(interaction)).require_gm("/dice is yours.")
        request = replace(notation.read_back(lines[0].roll), repeats=len(lines))
        await roll_dice(interaction, caller, request, first.visibility, first.note, Kind.REPEAT)
