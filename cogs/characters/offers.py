"""What the table is told after a commit: a critical's offer, which a GM settles, and a change made unseen."""

from dataclasses import replace

from discord.ext import commands

from cogs.ui import board, changes
from cogs.ui.addresses import SETTLE_OFFER
from cogs.ui.board import draws
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.handling import announces
from engine import limits
from engine.checks import offers
from engine.checks.offers import Offer
from engine.errors import Refusal
from engine.text.wording import listed
from storage.post_commit import Subject, SubjectKind
from storage.work import Work


def _offer_card(text: str, offer_id: int) -> Card:
    agree = Button("Agree (GM)", SETTLE_OFFER(offer_id, 1), Style.success)
    return notice(text, agree, Button("Decline (GM)", SETTLE_OFFER(offer_id, 0)))


class Offers(commands.Cog):
    @announces("offers")
    async def announce_offers(self, ctx: Context) -> None:
        for rolled, offer_id in ctx.post_commit.offers:
            character = rolled.character
            assert character is not None
            if rolled.earns_offer:
                luck, gain = rolled.roll.critical, f"+1 die in {rolled.skill}"
            else:
                luck, gain = rolled.earns_xp, f"{character.game.require_experience().EARNED} XP"
            text = f"{character.name}’s {luck} earns {gain}, if a GM agrees."
            if offer_id is None:
                full = f"They have {limits.XP_OFFERS} rewards waiting already, so a GM gives this one with /award."
                await ctx.reply.public(notice(f"{text} {full}"))
            else:
                await ctx.reply.public(
                    replace(_offer_card(text, offer_id), subject=Subject(SubjectKind.OFFER, offer_id))
                )

    @announces("changed_unseen")
    async def tell_owners(self, ctx: Context) -> None:
        changed = ctx.post_commit.changed_unseen
        names = listed(character.name for character in changed)
        text = f"{ctx.actor.name} has made a change to {names}. Your /log shows it."
        await ctx.reply.public(Card("", [text], ping=ctx.may_ping(character.owner_id for character in changed)))

    @draws(SubjectKind.OFFER)
    async def draw(self, work: Work, offer_id: int) -> Card:
        offer = await work.load(Offer, offer_id)
        character = offer and offer.is_live and work.state.in_play(offer.character_id)
        if not (offer and character) or character.is_npc:
            return notice("A GM has decided on that reward.")
        gain = f"+1 die in {offer.skill}" if offer.skill else f"{character.game.require_experience().EARNED} XP"
        return _offer_card(f"{character.name}’s lucky roll earns {gain}, if a GM agrees.", offer_id)

    @control(SETTLE_OFFER, not_for_players="Ask one of them to tap it.")
    async def settle(self, ctx: Context, offer_id: int, agreed: int) -> None:
        async with ctx.write() as work:
            offer = await work.load(Offer, offer_id)
            if offer is None or not offer.is_live:
                raise Refusal("A GM has already decided on that reward.")
            character = await work.characters.permitted(offer.character_id)
            action = await work.record(offers.settle(offer, character, bool(agreed)))
        if action.character_changes:
            card = changes.card("Reward for a critical", action, changes.lines_of(action, True), tone=Tone.GOOD)
        else:
            outcome = "can go no higher" if agreed else "stays as it is"
            card = changes.card("", action, [f"{character.public_name}’s {offer.skill or 'XP'} {outcome}."])
        if (tapped := await board.tapped_subject(ctx)) and tapped.kind is not SubjectKind.OFFER:  # it was on a result
            await board.refresh(ctx, *tapped)
            await ctx.reply.public(card)
        else:
            await ctx.reply.update(replace(card, subject=Subject(SubjectKind.OFFER, offer_id)))
