"""/sheet: reading a character."""

from discord import app_commands
from discord.ext import commands

from cogs.characters import spending
from cogs.ui import pickers, suggest
from cogs.ui.addresses import OPEN_NUMBERS, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, section_lines
from cogs.ui.context import at_table, reply_to
from cogs.ui.controls import control
from cogs.ui.introductions import provenance_of
from engine.characters import effects
from engine.errors import Refusal

SHOW_GAINS = Address[int]("sheet.gains")


class Sheets(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def sheet(self, interaction: Interaction, character: str | None = None, public: bool = False) -> None:
        """Show a character's sheet, with everything worked out.

        Args:
            character: Whose; your active character's, unless you say
            public: Show it to the whole channel
        """
        reply_to(interaction).expects_public = public
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            shown = await pickers.one(ctx, work, character)
            footer = await provenance_of(work, shown)
        if public and shown.is_npc:
            raise Refusal("An NPC's sheet stays secret. Leave out public to read it yourself.")
        game, buttons = shown.game, []
        if game.points and game.points.pools(shown.sheet) and not public:
            buttons.append(Button("Spend points", spending.SHOW_POOLS(shown.id), Style.primary))
        if shown.is_npc and game.editing and not shown.parts.is_stand_in:
            buttons.append(Button("Numbers", OPEN_NUMBERS(0, shown.id, 0)))
        if game.display.gains(shown.sheet) and not public:
            buttons.append(Button("Gains", SHOW_GAINS(shown.id)))
        health, *others = game.display.sections(shown.sheet)
        lines = [
            *section_lines([health]),
            *(f"Effect: {each}" for each in effects.in_words(shown, False)),
            *section_lines(others),
        ]
        lines = [shown.health(in_public=False), "They have no sheet."] if shown.parts.is_stand_in else lines
        await ctx.reply.send(Card(shown.name, lines, [buttons], footer=footer), private=not public)

    @control(SHOW_GAINS)
    async def show_gains(self, interaction: Interaction, character_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            character = await work.characters.permitted(character_id)
        lines = section_lines(character.game.display.gains(character.sheet))
        await ctx.reply.private(Card(f"{character.name} · Gains", lines or ["None since creation."]))
