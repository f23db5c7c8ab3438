"""Secret results: a GM reading them, and /reveal publishing them."""

from collections.abc import Sequence
from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.characters import offers
from cogs.ui import results
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Tone
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import Address, control
from cogs.ui.entries import entries, find_action, is_label
from cogs.ui.text import marked, when
from engine.errors import Refusal, reading
from engine.journal.actions import REVEALABLE, Kind, Line, Rolled, Visibility
from engine.text.names import Named, search
from storage.queries.offers import Offer
from storage.store import Work

READ = Address[int]("secret.read")
REVEAL_TAPPED = Address[int]("secret.reveal")

_RECENT = 200
_WAIT = "A GM can reveal it when the time comes."


def secret_card(card: Card, action_id: int, *buttons: Button) -> Card:
    rows = [[*buttons, Button("Reveal", REVEAL_TAPPED(action_id))]]
    return replace(card, rows=rows, tone=Tone.SECRET, footer="Secret: only GMs can read this. It is kept in /log.")


async def suggest_secrets(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        return search(typed, entries(await work.history.unrevealed(_RECENT)))


async def _reveal(ctx: Context, action_id: int) -> None:
    async with ctx.write() as work:
        lines = [line for line in await work.history.of_actions([action_id]) if line.kind in REVEALABLE]
        is_own = any(line.visibility is Visibility.PRIVATE and line.actor_id == ctx.actor.user_id for line in lines)
        if not is_own:
            ctx.require_gm(_WAIT)
        if any(line.revealed for line in lines):
            raise Refusal("That roll has been revealed already. To reveal another, pick it in /reveal.")
        if not (is_own or any(line.is_secret for line in lines)):
            raise Refusal("That is not a secret roll of this table's. Pick one from the list in /reveal.")
        card, made = await publish(work, lines)
    await ctx.reply.public(card)
    await offers.announce(ctx, made)


async def publish(work: Work, lines: Sequence[Line]) -> tuple[Card, list[Offer]]:
    """Makes secret rolls public in this channel. Any criticals among them make their offers now."""
    action_ids = [line.action_id for line in lines]
    await work.journal.mark_revealed(action_ids)
    ids = [line.character_id for line in lines if line.character_id]
    for character in (await work.characters.by_ids(ids, deleted_too=True)).values():
        await work.characters.introduce(character)
    present = await work.characters.by_ids(ids)
    made = await work.offers.make(Rolled(present.get(line.character_id or 0), line.roll) for line in lines if line.roll)

    shown = await work.public_history.of_actions(action_ids)
    first = shown[0]
    card = results.result_card(results.from_journal(shown), first.note)
    noun = "repeat roll" if first.kind is Kind.REPEAT else "roll"
    origin = marked("*Revealed: a {} {}, made on {}*", first.visibility, noun, when(first.at, "f"))
    return replace(card, lines=[*card.lines, origin]), made


class Reveals(commands.Cog):
    @control(READ)
    async def read(self, interaction: Interaction, action_id: int) -> None:
        ctx = await as_gm(interaction, _WAIT)
        async with ctx.read() as work:
            lines = await work.history.of_actions([action_id])
        if not lines:
            raise Refusal("That roll is not in this table's log.")
        card = results.result_card(results.from_journal(lines), lines[0].note, both_sides=True)
        await ctx.reply.private(secret_card(card, action_id) if lines[0].is_secret else card)

    @app_commands.command()
    @suggests(roll=suggest_secrets)
    async def reveal(self, interaction: Interaction, roll: str | None = None) -> None:
        """GM: show the channel a secret roll, just as it fell.

        Args:
            roll: A hidden or blind roll; your latest, unless you say
        """
        ctx = await as_gm(interaction, _WAIT)
        async with ctx.read() as work:
            if roll is not None:
                with reading("roll"):
                    action_id = find_action(roll, await work.history.unrevealed(_RECENT), "secret roll")
            elif latest := await work.history.my_latest_secret():
                action_id = latest.action_id
            else:
                raise Refusal("You have made no secret roll here. To reveal a player's, pick it in the roll option.")
        ctx.reply.options_are_secret = is_label(roll)
        await _reveal(ctx, action_id)

    @control(REVEAL_TAPPED)
    async def reveal_tapped(self, interaction: Interaction, action_id: int) -> None:
        await _reveal(await at_table(interaction), action_id)
