"""/draw, with its Draw again and Shuffle buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.ui import board
from cogs.ui.addresses import DRAW_AGAIN, SHUFFLE
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Style, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.options import PublicText
from engine import limits
from engine.draws import decks
from engine.draws.catalog import Listing, name_hash
from engine.draws.decks import EmptyDeck
from engine.errors import Refusal
from engine.journal.actions import Visibility
from engine.text.names import Named, pick, search
from engine.text.parsing import within
from storage.post_commit import SubjectKind
from storage.random_tables import RandomTables


async def suggest_tables(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the random tables and decks that the user may draw from."""
    async with ctx.read() as work:
        return search(typed, (await RandomTables(work).catalog()).open_to(ctx.actor))


def by_token(token: str, listings: Sequence[Listing]) -> Listing:
    """Return the random table whose name hashes to `token`, or refuse without saying if it is gone or just closed."""
    for listing in listings:
        if name_hash(listing.name) == token:
            return listing
    raise Refusal("That table has been removed, or only a GM can draw from it. /draw lists those that you can.")


async def _draw(ctx: Context, choose: Callable[[Sequence[Listing]], Listing], times: int, secret: bool) -> None:
    """Draw from the random table or deck that `choose` picks and show the result, or offer to shuffle an empty deck."""
    if secret:
        ctx.require_gm("Leave out secret to draw in the open.")
    try:
        async with ctx.write() as work:
            tables = RandomTables(work)
            catalog = await tables.catalog()
            action = await tables.draw(catalog, choose(catalog.open_to(ctx.actor)), times, secret)
    except EmptyDeck as empty:
        # A row may have led to a deck that players have never heard of.
        shuffle = SHUFFLE(name_hash(empty.listing.name), int(secret or empty.is_nested))
        await ctx.reply.private(notice(f"{empty} Nothing was drawn.", Button("Shuffle", shuffle, Style.primary)))
        return
    await board.show(ctx, SubjectKind.ACTION, action.id, private=secret)


class Draws(commands.Cog):
    @app_commands.command()
    @suggests(name=suggest_tables)
    async def draw(
        self,
        interaction: Interaction,
        name: PublicText,
        count: app_commands.Range[int, 1, limits.DRAWS_AT_ONCE] = 1,
        secret: bool = False,
    ) -> None:
        """Draw from a random table or a deck of cards.

        Args:
            name: Which. Playing cards is always there
            count: How many rows or cards; one, unless you say
            secret: GM: keep it from the players until you reveal it
        """
        ctx = await at_table(interaction)
        await _draw(ctx, partial(pick, name, what="random table", option="name"), count, secret)

    @control(DRAW_AGAIN)
    async def draw_again(self, ctx: Context, token: str, times: int, secret: int) -> None:
        """Draw from a random table or a deck, from a button. `token` is the hash of its name."""
        await _draw(ctx, partial(by_token, token), within(times, "A count", 1, limits.DRAWS_AT_ONCE), bool(secret))

    @control(SHUFFLE, not_for_players="Ask one to shuffle it.")
    async def shuffle(self, ctx: Context, token: str, secret: int) -> None:
        """Put every drawn card back in a deck, and say so. `token` is the hash of its name."""
        async with ctx.write() as work:
            tables = RandomTables(work)
            listing = by_token(token, (await tables.catalog()).open_to(ctx.actor))
            if not listing.is_deck:
                raise Refusal(f"{listing.name} is no longer a deck, so there is nothing to shuffle.")
            action = await work.record(decks.shuffling(ctx.actor, listing, await tables.decks(listing), bool(secret)))
        deck = Named(listing.name)
        if action.visibility is Visibility.HIDDEN:
            await ctx.reply.private(notices.shuffle_card(deck, token, ctx.actor, action.id, is_secret=True))
        else:
            await ctx.reply.public(notices.shuffled(deck, token, ctx.actor, action.id))
