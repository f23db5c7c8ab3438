"""/character spend: skill points that were kept or awarded."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui import pickers, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Block, Button, Card, Style, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters
from cogs.ui.remedies import in_words
from cogs.ui.report_lines import change_lines
from engine.characters.character import Character
from engine.errors import Refusal, Unclear
from engine.journal.actions import Kind, changing
from engine.rules.screens import Form
from engine.views.reports import change_view
from storage.queries.retries import Retry

OPEN_POOL = Address[int, str, int]("spend.form")
SETTLE = Address[int, str, int, int]("spend.settle")
FILL_POOL = Address[int, str]("spend.fill")


def _pools_card(character: Character, done: Sequence[str] = ()) -> Card:
    """Return the sheet's page with a button for each pool that has points. `done` says what was just spent."""
    pools = character.game.require_points().pools(character.sheet)
    lines = [*done, "Tap a button to spend those points." if pools else "No points are left to spend."]
    buttons = [Button(pool.label, OPEN_POOL(character.id, pool.key, 0), Style.success) for pool in pools]
    return frame.page_card(character, frame.POINTS, [Block(lines)], [buttons])


def _spending_form(character: Character, key: str) -> Form:
    """Return the form for spending one pool of skill points, or refuse if it has none left."""
    for form in character.game.require_points().pools(character.sheet):
        if form.key == key:
            return form
    raise Refusal("That pool has no points left.")


async def _spend(ctx: Context, character_id: int, key: str, values: Sequence[str]) -> None:
    """Spend points as a pool's form says. If that is refused, offer the form again with the typing kept."""
    try:
        async with ctx.write() as work:
            character = await work.characters.permitted(character_id)
            await pickers.require_not_under_attack(ctx, work, character)
            sheet = character.game.require_points().spend(character.sheet, key, values)
            [change] = (await work.record(changing(Kind.SPEND, character, character.but(sheet=sheet)))).changes
    except Refusal as refusal:
        await _offer_form_again(ctx, refusal, character_id, key, values)
    else:
        await ctx.reply.update(
            _pools_card(change.after, change_lines(filter(None, [change_view(change, in_public=False)])))
        )


async def _offer_form_again(ctx: Context, refusal: Refusal, character_id: int, key: str, values: Sequence[str]) -> None:
    """Store refused typing, and reply with buttons that answer the question or reopen the form."""
    answers = refusal.choices if isinstance(refusal, Unclear) else {}
    async with ctx.write() as work:
        await work.characters.permitted(character_id)
        retry_id = await work.retries.add(
            Retry(typed=tuple(values), choices=tuple({"text": answer} for answer in answers.values()))
        )
    buttons = [Button(label, SETTLE(character_id, key, retry_id, index)) for index, label in enumerate(answers)]
    again = Button("Put it right", OPEN_POOL(character_id, key, retry_id), Style.primary)
    await ctx.reply.private(notice(str(refusal) if answers else in_words(refusal), *buttons, again))


class Spending(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters)
    async def spend(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Spend unspent skill points.

        Args:
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        await ctx.reply.private(_pools_card(await pickers.look_up(ctx, character)))

    @frame.draws_page(frame.POINTS)
    async def draw_pools(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the sheet's page for spending skill points, with a button for each pool of them."""
        return _pools_card(character)

    @control(OPEN_POOL)
    async def open_pool(self, ctx: Context, character_id: int, key: str, retry_id: int) -> None:
        """Open the form that spends a pool of skill points, prefilled with refused typing unless `retry_id` is 0."""
        async with ctx.read() as work:
            character = await work.characters.permitted(character_id)
            typed = (await work.retries.get(retry_id)).typed if retry_id else ()
        await ctx.reply.form(_spending_form(character, key), FILL_POOL(character_id, key), typed)

    @control(FILL_POOL)
    async def fill_pool(self, ctx: Context, character_id: int, key: str) -> None:
        """Handle the form that spends skill points from one pool."""
        await _spend(ctx, character_id, key, entered(ctx.interaction))

    @control(SETTLE)
    async def settle(self, ctx: Context, character_id: int, key: str, retry_id: int, choice: int) -> None:
        """Spend skill points as the user has just chosen, in answer to a question about what they typed."""
        async with ctx.write() as work:
            retry = await work.retries.take(retry_id)
        await _spend(ctx, character_id, key, [str(retry.choices[choice]["text"])])
