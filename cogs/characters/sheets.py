"""/sheet and /odds: reading a character."""

from discord import app_commands
from discord.ext import commands

from cogs.characters import spending
from cogs.ui import pickers, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, section_lines
from cogs.ui.context import at_table, reply_to
from cogs.ui.controls import control
from cogs.ui.introductions import provenance_of
from cogs.ui.text import bar, joined, marked
from engine.checks.reading import read_parts
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal
from engine.rules.plans import Plan
from engine.text.wording import percent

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
        if game.display.gains(shown.sheet) and not public:
            buttons.append(Button("Gains", SHOW_GAINS(shown.id)))
        lines = section_lines(game.display.sections(shown.sheet))
        await ctx.reply.send(Card(shown.name, lines, [buttons], footer=footer), private=not public)

    @control(SHOW_GAINS)
    async def show_gains(self, interaction: Interaction, character_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            character = await work.characters.permitted(character_id)
        lines = section_lines(character.game.display.gains(character.sheet))
        await ctx.reply.private(Card(f"{character.name} · Gains", lines or ["None since creation."]))

    @app_commands.command()
    @suggests(skill=suggest.traits, character=suggest.characters)
    async def odds(self, interaction: Interaction, skill: str, character: str | None = None) -> None:
        """See your exact chance at every difficulty, in private.

        Args:
            skill: A skill or an attribute
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        who = await pickers.look_up(ctx, character)
        checks = who.game.checks
        trait, _, modifier = read_parts(who.game, who.traits, skill, None, 0)
        lines = []
        for row in checks.difficulties():
            chance = checks.chance(who.sheet, Plan(trait, checks.difficulty(row.name, trait), typed_modifier(modifier)))
            lines.append(
                joined([bar(chance), marked("**{}**", percent(chance)), row.name, row.about and f"({row.about})"], " ")
            )
        await ctx.reply.private(Card(f"{who.name} · {trait.name} {checks.value(who.sheet, trait)} · Odds", lines))
