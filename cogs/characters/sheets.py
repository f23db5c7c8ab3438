"""/sheet and /odds: reading a character."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.characters import spending
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, Tone, section_lines
from cogs.ui.context import at_table, reply_to
from cogs.ui.controls import Address, control
from cogs.ui.text import bar, joined, marked
from engine.characters.character import Character, Origin, Status
from engine.checks.reading import read_parts
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal
from engine.rules.plans import Plan
from engine.text.wording import count, percent
from storage.store import Work

SHOW_GAINS = Address[int]("sheet.gains")


def provenance(character: Character, sets: int) -> str:
    """Whose it is, and where its numbers came from. `sets` is how many its owner has rolled at this table."""
    if character.is_npc:
        seen = f"known here as {character.known_as}" if character.known_as else "unknown to players here"
        return f"NPC, {seen} · {character.game.name}"
    if character.origin is not Origin.ROLLED:
        origin = f"{character.origin.capitalize()}, not rolled"
    elif sets >= character.set_number:
        origin = f"{count(sets, 'set')} rolled at this table"
    else:
        origin = f"Came from elsewhere, after {count(character.set_number, 'set')} rolled"
    retired = " · Retired" if character.status is Status.RETIRED else ""
    return f"Played by {character.owner_name} · {character.game.name} · {origin}{retired}"


async def provenance_of(work: Work, character: Character) -> str:
    return provenance(character, await work.history.sets_rolled(character.owner_id) if character.owner_id else 0)


def introduction(character: Character, sets: int = 0, more: Sequence[str] = ()) -> Card:
    """A new character's public card."""
    lines = section_lines(character.game.display.introduction(character.sheet))
    return Card(
        f"{character.name} joins the table", [*lines, *more], tone=Tone.GOOD, footer=provenance(character, sets)
    )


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
            shown = await ctx.choose(work, character)
            footer = await provenance_of(work, shown)
        if public and shown.is_npc:
            raise Refusal("An NPC's sheet stays secret. Leave out public to read it yourself.")
        game, buttons = shown.game, []
        if game.points and game.points.pools(shown.sheet) and not public:
            buttons.append(Button("Spend points", spending.SHOW_POOLS(shown.id), Style.primary))
        if game.display.gains(shown.sheet):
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
        who = await ctx.look_up(character)
        checks = who.game.checks
        trait, _, modifier = read_parts(who.game, who.traits, skill, None, 0)
        lines = []
        for row in checks.difficulties():
            chance = checks.chance(who.sheet, Plan(trait, checks.difficulty(row.name, trait), typed_modifier(modifier)))
            lines.append(
                joined([bar(chance), marked("**{}**", percent(chance)), row.name, row.about and f"({row.about})"], " ")
            )
        await ctx.reply.private(Card(f"{who.name} · {trait.name} {checks.value(who.sheet, trait)} · Odds", lines))
