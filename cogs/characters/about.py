"""/character about and away."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.characters import pages
from cogs.ui import changes, pickers, printing, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Block
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered, uploaded
from cogs.ui.files import fetch
from cogs.ui.options import Characters
from cogs.ui.queues import Requester
from cogs.ui.text import bold
from engine.characters import about
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, changing, visibility_for

FILL_ABOUT = Address[int]("about.fill")


async def _save(ctx: Context, character_id: int, parts: dict[str, object], problem: str = "") -> None:
    async with ctx.write() as work:
        was = await work.characters.permitted(character_id)
        now = was.with_parts(**parts)
        await work.record(Action(Kind.ABOUT, visibility_for([was], announced=False), changes=[Change(was, now)]))
    card = pages.page(now, pages.STORY)
    card = replace(card, blocks=[*card.blocks, Block([bold(problem)])]) if problem else card
    await (ctx.reply.update if ctx.reply.can_update else ctx.reply.private)(card)


class About(commands.Cog):
    @app_commands.command(name="about")
    @suggests(character=suggest.characters)
    async def describe(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Write a description, languages and notes, and add a portrait.

        Args:
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        chosen = await pickers.look_up(ctx, character)
        await ctx.reply.form(about.form(chosen), FILL_ABOUT(chosen.id))

    @control(pages.OPEN_ABOUT)
    async def open_about(self, ctx: Context, character_id: int) -> None:
        chosen = await ctx.permitted(character_id)
        await ctx.reply.form(about.form(chosen), FILL_ABOUT(chosen.id))

    @control(FILL_ABOUT)
    async def fill_about(self, ctx: Context, character_id: int) -> None:
        """A picture that won't do costs nobody what they typed."""
        problem = ""
        parts: dict[str, object] = {
            name: about.read_text(name, typed)
            for name, typed in zip(about.TEXTS, entered(ctx.interaction), strict=False)
        }
        if file := uploaded(ctx.interaction):
            try:
                picture = await fetch(file, about.MOST_UPLOADED)
                parts["portrait"] = await printing.QUEUE.run(
                    Requester.of(ctx.interaction), about.portrait_from, picture
                )
            except Refusal as refusal:
                problem = f"The words are saved, but not the portrait. {refusal}"
        await _save(ctx, character_id, parts, problem)

    @control(pages.DROP_PORTRAIT)
    async def drop_portrait(self, ctx: Context, character_id: int) -> None:
        await _save(ctx, character_id, {"portrait": ()})

    @app_commands.command()
    @suggests(character=suggest.characters)
    async def away(self, interaction: Interaction, character: Characters | None = None, back: bool = False) -> None:
        """Leave a character out of Everyone until they next act.

        Args:
            character: Who; your active character, unless you say
            back: Bring them back now
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            if not chosen.active:
                raise Refusal(f"{chosen.name} is not in the party, so Everyone leaves them out already.")
            made = await work.record(changing(Kind.AWAY, chosen, chosen.with_parts(away=not back), announced=True))
        more = [] if back else ["Everyone leaves them out until they next act."]
        await changes.report(ctx, "Back" if back else "Away", made, more)
