"""/sheet, its first page, and the copy that can be shown to the channel."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.characters import about
from cogs.characters.sheet import frame, rolls
from cogs.ui import pickers, suggest
from cogs.ui.addresses import OPEN_NUMBERS, Address
from cogs.ui.app import Interaction, serves
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import LAYOUT_WIDTH, Block, Button, Card, Row, Style, phone_lines, section_lines
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control
from cogs.ui.introductions import provenance_of
from cogs.ui.options import Characters
from cogs.ui.text import bold, marked, when
from engine.characters import effects
from engine.characters.character import Character, Status
from engine.errors import Refusal
from engine.text.wording import signed

REFRESH_PUBLIC = Address[int]("sheet.refresh")

_sections, _lines = partial(section_lines, width=LAYOUT_WIDTH), partial(phone_lines, width=LAYOUT_WIDTH)


def _condition_lines(character: Character) -> list[str]:
    """Return the lines for health, counters, effects, help and being away."""
    parts = character.parts
    if parts.is_stand_in:
        health = [character.health(in_public=False), "They have no sheet."]
    else:
        health = _sections(character.game.display.sections(character.sheet)[:1])
        if character.is_down:
            health.append(bold("Dead" if character.status is Status.DEAD else "Down"))
    return [
        *health,
        *_lines(f"{name} {counter}" for name, counter in character.own_counters.items()),
        *(f"Effect: {effect}" for effect in effects.in_words(character, False)),
        *([f"Helped: {signed(sum(parts.help.values()))} on their next check"] if parts.help else []),
        *(["Away, until they next act"] if parts.away else []),
    ]


def _number_blocks(character: Character) -> list[Block]:
    """Return the attributes, and then each of the game's own sections apart from health and skills."""
    game, sheet = character.game, character.sheet
    attributes = [trait for trait in character.traits if trait.is_attribute]
    scores = (f"{attribute.name} {character.listed_number(attribute)}" for attribute in attributes)
    others = [Block(_sections([section])) for section in game.display.sections(sheet)[1:] if not section.is_traits]
    return [Block([bold("Attributes"), *_lines(scores)]), *others]


def _controls(character: Character) -> list[Row]:
    game, buttons = character.game, []
    if character.is_npc and game.editing and not character.parts.is_stand_in:
        buttons.append(Button("Numbers", OPEN_NUMBERS(0, character.id, 0)))
    if character.is_template:
        return [buttons]
    if game.points and game.points.pools(character.sheet):
        buttons.append(frame.link(character, frame.POINTS, Style.success))
    buttons += [frame.link(character, frame.COUNTERS), frame.link(character, frame.MORE)]
    return [*rolls.shortcuts(character), buttons]


async def _public_card(ctx: Context, character: Character) -> Card:
    """Return the sheet as the channel may see it: one dated page, with no bag or notes."""
    if character.is_npc:
        raise Refusal("An NPC's sheet stays secret. Leave out public to read it yourself.")
    async with ctx.read() as work:
        footer = await provenance_of(work, character)
    blocks = [
        Block(_condition_lines(character), about.portrait(character)),
        Block(_sections(character.game.display.sections(character.sheet)[1:])),
        Block(about.story_lines(character, ("description", "languages"))),
        Block([marked("*As of {}*", when(ctx.interaction.created_at, "f"))]),
    ]
    # It is not redrawn unasked, since that would show the channel changes that were made in private.
    return Card(character.name, rows=[[Button("Refresh", REFRESH_PUBLIC(character.id))]], footer=footer, blocks=blocks)


class Overview(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.sheets)
    async def sheet(self, interaction: Interaction, character: Characters | None = None, public: bool = False) -> None:
        """Open a character's sheet. From there you can roll, use the bag, track counters and more.

        Args:
            character: Whose; your active character's, unless you say
            public: Show it to the whole channel, without the bag and your notes
        """
        reply_to(interaction).expects_public = public
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            shown = await pickers.one(ctx, work, character, templates_too=True)
        card = await _public_card(ctx, shown) if public else await frame.draw(ctx, shown, frame.OVERVIEW)
        await ctx.reply.send(card, private=not public)

    @frame.draws_page(frame.OVERVIEW)
    async def draw_overview(self, ctx: Context, character: Character, page_number: int) -> Card:
        async with ctx.read() as work:
            footer = await provenance_of(work, character)
        blocks = [Block(_condition_lines(character), about.portrait(character))]
        if not character.parts.is_stand_in:
            blocks += _number_blocks(character)
        return frame.page_card(character, frame.OVERVIEW, blocks, _controls(character), footer)

    @serves("sheet overview")
    async def redraw_overview(self, ctx: Context, character_id: int) -> Card | None:
        """Return the first page afresh, for another package's form that was opened from it."""
        return await frame.redraw(ctx, character_id, frame.OVERVIEW)

    @control(frame.TURN_TO)
    async def turn_to(self, ctx: Context, character_id: int, page: str, page_number: int) -> None:
        await ctx.reply.update(await frame.draw(ctx, await ctx.permitted(character_id), page, page_number))

    @control(REFRESH_PUBLIC)
    async def refresh_public(self, ctx: Context, character_id: int) -> None:
        await ctx.reply.update(await _public_card(ctx, await ctx.permitted(character_id)))
