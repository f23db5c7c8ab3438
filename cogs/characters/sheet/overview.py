"""/sheet, its first page, and the copy that can be shown to the channel."""

from collections.abc import Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.characters import about
from cogs.characters.sheet import frame, rolls
from cogs.public import sheet_card
from cogs.ui import pickers
from cogs.ui.addresses import OPEN_NUMBERS
from cogs.ui.app import Interaction, serves
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import LAYOUT_WIDTH, Block, Button, Card, PublicCard, Row, Style, phone_lines, section_lines
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control
from cogs.ui.introductions import provenance_of, sets_rolled
from cogs.ui.options import Characters
from cogs.ui.sheet_lines import condition_lines
from cogs.ui.text import bold
from engine.characters.character import Character, Status
from engine.characters.choosing import Listed, find_character, listing
from engine.errors import Refusal, reading
from engine.text.names import Named, search
from engine.views.sheets import condition_view, provenance, public_sheet_view
from storage.work import Work

_sections, _lines = partial(section_lines, width=LAYOUT_WIDTH), partial(phone_lines, width=LAYOUT_WIDTH)


def _number_blocks(character: Character) -> list[Block]:
    """Return the attributes, and then each of the game's own sections apart from health and skills."""
    game, sheet = character.game, character.sheet
    attributes = [trait for trait in character.traits if trait.is_attribute]
    scores = (f"{attribute.name} {character.listed_number(attribute)}" for attribute in attributes)
    others = [Block(_sections([section])) for section in game.display.sections(sheet)[1:] if not section.is_traits]
    return [Block([bold("Attributes"), *_lines(scores)]), *others]


def _controls(character: Character) -> list[Row]:
    """Return the rows of menus and buttons for the first page of a character's sheet."""
    game, buttons = character.game, []
    if character.is_npc and game.editing and not character.parts.is_stand_in:
        buttons.append(Button("Numbers", OPEN_NUMBERS(0, character.id, 0)))
    if character.is_template:
        return [buttons]
    if game.points and game.points.pools(character.sheet):
        buttons.append(frame.link(character, frame.POINTS, Style.success))
    buttons += [frame.link(character, frame.COUNTERS), frame.link(character, frame.MORE)]
    return [*rolls.shortcuts(character), buttons]


async def _public_sheet_card(ctx: Context, character: Character) -> PublicCard:
    async with ctx.read() as work:
        sets = await sets_rolled(work, character)
    return sheet_card.draw(public_sheet_view(character, sets), ctx.interaction.created_at)


async def _listed(ctx: Context, work: Work) -> list[Listed]:
    """Return the characters and templates whose sheets the user may open, including those in game files."""
    listed = listing(await work.characters.readable(templates_too=True), ctx.is_gm)
    return [*listed, *pickers.file_templates(ctx, listed)]


async def suggest_sheets(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters and templates whose sheets the user may open."""
    async with ctx.read() as work:
        return search(typed, await _listed(ctx, work))


async def _find(ctx: Context, work: Work, typed: str | None) -> Character:
    """Return the named or active character, or for a GM a template. One in a game's file has no id."""
    if typed and ctx.is_gm:
        with reading("character"):
            found = find_character(typed, await _listed(ctx, work))
        if not found.id:
            return pickers.about(ctx, [found.but(status=Status.TEMPLATE)])[0]
    return await pickers.one(ctx, work, typed, templates_too=True)


def _file_template_card(template: Character) -> Card:
    """Return a template from a game's file on one card with no controls, since only the file can change it."""
    lines = section_lines(template.game.display.sections(template.sheet))
    footer = f"{provenance(template, 0)} · /npc add makes NPCs of it, and the game’s file changes it."
    return Card(template.name, lines, footer=footer)


class Overview(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest_sheets)
    async def sheet(self, interaction: Interaction, character: Characters | None = None, public: bool = False) -> None:
        """Open a character's sheet. From there you can roll, use the bag, track counters and more.

        Args:
            character: Whose; your active character's, unless you say
            public: Show it to the whole channel, without the bag and your notes
        """
        reply_to(interaction).expects_public = public
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            shown = await _find(ctx, work, character)
        if public:
            await ctx.reply.public(await _public_sheet_card(ctx, shown))
        elif not shown.id:
            await ctx.reply.private(_file_template_card(shown))
        else:
            await ctx.reply.private(await frame.draw(ctx, shown, frame.OVERVIEW))

    @frame.draws_page(frame.OVERVIEW)
    async def draw_overview(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the first page of a character's sheet, with their condition, portrait and attributes."""
        async with ctx.read() as work:
            footer = await provenance_of(work, character)
        blocks = [Block(condition_lines(condition_view(character)), about.portrait(character))]
        if not character.parts.is_stand_in:
            blocks += _number_blocks(character)
        return frame.page_card(character, frame.OVERVIEW, blocks, _controls(character), footer)

    @serves("sheet overview")
    async def redraw_overview(self, ctx: Context, character_id: int) -> Card | None:
        """Return a sheet's first page afresh, or None if it can't be read, after a form that was opened from it."""
        return await frame.redraw(ctx, character_id, frame.OVERVIEW)

    @control(frame.TURN_TO)
    async def turn_to(self, ctx: Context, character_id: int, page: str, page_number: int) -> None:
        """Replace the tapped message with another page of the character's sheet."""
        await ctx.reply.update(await frame.draw(ctx, await ctx.permitted(character_id), page, page_number))

    @control(sheet_card.REFRESH)
    async def refresh_public(self, ctx: Context, character_id: int) -> None:
        """Redraw the copy of a sheet that was shown to the channel, when its Refresh button is tapped."""
        async with ctx.read() as work:
            character = work.state.in_play(character_id)
        if character and not character.is_npc and not ctx.actor.may_act_for(character):
            raise Refusal(f"{character.name} is not yours. Only their player or a GM can refresh this.")
        await ctx.reply.update(await _public_sheet_card(ctx, await ctx.permitted(character_id)))
