"""The Story page of a sheet, with /character about and away."""

from discord import app_commands
from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.public.report_card import Hint
from cogs.ui import changes, pickers, printing, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Block, Button, Card, File
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered, uploaded
from cogs.ui.files import fetch
from cogs.ui.options import Characters
from cogs.ui.queues import Requester
from cogs.ui.sheet_lines import story_lines
from cogs.ui.text import bold
from engine.characters import about, fields
from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, changing, visibility_for
from engine.views import reports
from engine.views.sheets import story_of

OPEN_ABOUT = Address[int]("about.form")
FILL_ABOUT = Address[int]("about.fill")
OPEN_FIELDS = Address[int, str]("fields.form")
DROP_PORTRAIT = Address[int]("about.faceless")


def portrait(character: Character) -> File | None:
    """Return the character's portrait as a file to attach, or None if they have none."""
    return File("portrait.jpg", about.picture(character)) if character.parts.portrait else None


def story_card(character: Character, problem: str = "") -> Card:
    """Return the Story page of a sheet, with the character's texts and portrait, and any `problem` in bold."""
    lines = story_lines(story_of(character, list(about.TEXTS)))
    if not lines:
        lines = ["Tap Edit to add a description, languages, notes and a portrait."]
    blocks = [Block(lines, portrait(character))]
    if problem:
        blocks.append(Block([bold(problem)]))
    buttons = [Button("Edit", OPEN_ABOUT(character.id))]
    if character.parts.portrait:
        buttons.append(Button("Remove portrait", DROP_PORTRAIT(character.id)))
    field_buttons = [Button(form.label, OPEN_FIELDS(character.id, form.key)) for form in fields.forms(character)]
    return frame.page_card(character, frame.STORY, blocks, [field_buttons, buttons])


async def _save(ctx: Context, character_id: int, parts: dict[str, object], problem: str = "") -> None:
    """Save changes to a character's story texts or portrait, and redraw the sheet's Story page."""
    async with ctx.write() as work:
        before = await work.characters.permitted(character_id)
        after = before.with_parts(**parts)
        visibility = visibility_for([before], announced=False)
        await work.record(Action(Kind.ABOUT, visibility, changes=[Change(before, after)]))
    await ctx.reply.update(story_card(after, problem))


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

    @frame.draws_page(frame.STORY)
    async def draw_story(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the Story page of a character's sheet."""
        return story_card(character)

    @control(OPEN_ABOUT)
    async def open_about(self, ctx: Context, character_id: int) -> None:
        """Open the form that edits a character's description, languages, notes and portrait."""
        chosen = await ctx.permitted(character_id)
        await ctx.reply.form(about.form(chosen), FILL_ABOUT(chosen.id))

    @control(FILL_ABOUT)
    async def fill_about(self, ctx: Context, character_id: int) -> None:
        """Save the form with a character's story and portrait. The story is saved even if the picture is refused."""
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
                problem = f"The text is saved, but not the portrait. {refusal}"
        await _save(ctx, character_id, parts, problem)

    @control(DROP_PORTRAIT)
    async def drop_portrait(self, ctx: Context, character_id: int) -> None:
        await _save(ctx, character_id, {"portrait": ()})

    @app_commands.command()
    @suggests(character=suggest.characters)
    async def away(self, interaction: Interaction, character: Characters | None = None, back: bool = False) -> None:
        """Sit out: commands for Everyone skip a character until they next act. Their turns still come.

        Args:
            character: Who; your active character, unless you say
            back: Bring them back now
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            if not chosen.active:
                raise Refusal(f"{chosen.name} is not in the party, so commands for Everyone skip them already.")
            action = await work.record(changing(Kind.AWAY, chosen, chosen.with_parts(away=not back), announced=True))
        hints: list[Hint] = [] if back else ["Commands for Everyone skip them until they next act."]
        await changes.announce(ctx, reports.of_changes(action), "Back" if back else "Away", hints)
