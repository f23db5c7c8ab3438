"""What the table is told after a commit: a critical's offer, which a GM settles, and a change made unseen."""

from discord.ext import commands

from cogs.ui import board, changes
from cogs.ui.addresses import SETTLE_OFFER
from cogs.ui.board import draws
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.handling import announces
from engine import limits
from engine.characters.character import Character
from engine.journal.actions import Kind, changing
from engine.text.wording import listed
from storage.post_commit import Subject, SubjectKind
from storage.store import Work


def _gaining(character: Character, skill: str | None) -> Character | None:
    game, sheet = character.game, character.sheet
    if skill is None:
        return character.but(sheet=game.need_experience().add(sheet, game.need_experience().EARNED))
    can_raise = game.need_training().can_raise(sheet, skill)
    return character.but(sheet=game.need_training().raise_skill(sheet, skill)) if can_raise else None


class Offers(commands.Cog):
    @announces("offers")
    async def announce_offers(self, ctx: Context) -> None:
        for offer in ctx.post_commit.offers:
            who = offer.character
            gain = f"+1 die in {offer.skill}" if offer.skill else f"{who.game.need_experience().EARNED} XP"
            text = f"{who.name}’s {offer.critical} earns {gain}, if a GM agrees."
            if offer.id is None:
                full = f"{limits.XP_OFFERS} offers of theirs are waiting already, so a GM gives this one with /award."
                await ctx.reply.public(notice(f"{text} {full}"))
                continue
            buttons = [
                Button("Agree (GM)", SETTLE_OFFER(offer.id, 1), Style.success),
                Button("Decline (GM)", SETTLE_OFFER(offer.id, 0)),
            ]
            await ctx.reply.public(Card("", [text], [buttons], subject=Subject(SubjectKind.OFFER, offer.id)))

    @announces("changed_unseen")
    async def tell_owners(self, ctx: Context) -> None:
        changed = ctx.post_commit.changed_unseen
        text = f"{ctx.actor.name} has made a change to {listed(each.name for each in changed)}. Your /log shows it."
        await ctx.reply.public(Card("", [text], ping=ctx.may_ping(each.owner_id for each in changed)))

    @draws(SubjectKind.OFFER)
    async def draw(self, work: Work, offer_id: int) -> Card:
        return notice("That offer has been settled.")

    @control(SETTLE_OFFER, not_for_players="Ask one of them to tap it.")
    async def settle(self, ctx: Context, offer_id: int, agreed: int) -> None:
        async with ctx.write() as work:
            character_id, skill = await work.offers.close(offer_id)
            character = await work.characters.permitted(character_id)
            if agreed and (raised := _gaining(character, skill)):
                action = await work.record(changing(Kind.CRITICAL, character, raised, announced=True))
                card = changes.card("A critical pays off", action, changes.lines_of(action, True), tone=Tone.GOOD)
            else:
                card = notice(
                    f"{character.name}’s {skill or 'XP'} {'can go no higher' if agreed else 'stays as it is'}."
                )
        if (tapped := await board.tapped_subject(ctx)) and tapped.kind is not SubjectKind.OFFER:  # it was on a result
            await board.refresh(ctx, *tapped)
            await ctx.reply.public(card)
        else:
            await ctx.reply.update(card)
