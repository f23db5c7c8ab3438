"""What the table is told after a commit: a critical's offer, which a GM settles, and a change made unseen."""

from discord.ext import commands

from cogs.public import notices, report_card
from cogs.ui import board
from cogs.ui.addresses import SETTLE_OFFER
from cogs.ui.board import draws
from cogs.ui.cards import PublicCard, Tone
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.handling import announces
from engine.checks import offers
from engine.checks.offers import Offer
from engine.errors import Refusal
from engine.views import reports
from engine.views.table import offer_view
from storage.post_commit import Subject, SubjectKind
from storage.work import Work


class Offers(commands.Cog):
    @announces("offers")
    async def announce_offers(self, ctx: Context) -> None:
        """Post a card for each reward that a roll has just earned, for a GM to agree or decline."""
        for rolled, offer_id in ctx.post_commit.offers:
            character = rolled.character
            assert character is not None
            if rolled.earns_offer:
                offer = offer_view(offer_id or 0, character, rolled.skill, rolled.roll.critical)
            else:
                offer = offer_view(offer_id or 0, character, "", rolled.earns_xp)
            card = notices.reward_offered(offer)
            await ctx.reply.public(card.showing(Subject(SubjectKind.OFFER, offer_id)) if offer_id else card)

    @announces("changed_unseen")
    async def tell_owners(self, ctx: Context) -> None:
        """Tell the channel which characters were just changed in private, and ping their players."""
        changed = ctx.post_commit.changed_unseen
        names = list(dict.fromkeys(character.public_name for character in changed))
        card = notices.changed_in_private(ctx.actor, names)
        await ctx.reply.public(card.pinging(ctx.may_ping(character.owner_id for character in changed)))

    @draws(SubjectKind.OFFER)
    async def draw(self, work: Work, offer_id: int) -> PublicCard:
        """Return the public card of a reward that waits for a GM to agree, or a notice that it has been decided."""
        offer = await work.load(Offer, offer_id)
        character = offer and offer.is_live and work.state.in_play(offer.character_id)
        if not (offer and character) or character.is_npc:
            return notices.fixed("A GM has decided on that reward.")
        return notices.reward_offered(offer_view(offer_id, character, offer.skill))

    @control(SETTLE_OFFER, not_for_players="Ask one of them to tap it.")
    async def settle(self, ctx: Context, offer_id: int, agreed: int) -> None:
        """Handle a GM's tap that agrees or declines the reward for a roll, and show the outcome."""
        async with ctx.write() as work:
            offer = await work.load(Offer, offer_id)
            if offer is None or not offer.is_live:
                raise Refusal("A GM has already decided on that reward.")
            character = await work.characters.permitted(offer.character_id)
            action = await work.record(offers.settle(offer, character, bool(agreed)))
        if action.character_changes:
            card = report_card.draw(reports.of_changes(action).public, "Reward for a critical", tone=Tone.GOOD)
        else:
            card = notices.reward_not_given(offer_view(offer_id, character, offer.skill), bool(agreed), action.id)
        if (tapped := await board.tapped_subject(ctx)) and tapped.kind is not SubjectKind.OFFER:  # it was on a result
            await board.refresh(ctx, *tapped)
            await ctx.reply.public(card)
        else:
            await ctx.reply.update(card.showing(Subject(SubjectKind.OFFER, offer_id)))
