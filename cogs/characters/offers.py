"""A critical's offer of +1 die, which a GM settles with one tap."""

from collections.abc import Iterable

from discord.ext import commands

from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import Address, control
from cogs.ui.text import bold, joined
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.journal.differences import differences
from storage.queries.offers import Offer

SETTLE = Address[int, int]("offer")


async def announce(ctx: Context, offers: Iterable[Offer]) -> None:
    for offer in offers:
        text = f"{offer.character.name}’s {offer.critical} earns +1 die in {offer.skill}, if a GM agrees."
        agree = Button("Agree (GM)", SETTLE(offer.id, 1), Style.success)
        await ctx.reply.public(notice(text, agree, Button("Decline (GM)", SETTLE(offer.id, 0))))


class Offers(commands.Cog):
    @control(SETTLE)
    async def settle(self, interaction: Interaction, offer_id: int, agreed: int) -> None:
        ctx = await as_gm(interaction, "Ask one of them to tap it.")
        async with ctx.write() as work:
            character_id, skill = await work.offers.close(offer_id)
            character = await work.characters.permitted(character_id)
            training = character.game.need_training()
            if agreed and training.can_raise(character.sheet, skill):
                raised = character.but(sheet=training.raise_skill(character.sheet, skill))
                [made] = await work.journal.record(
                    Action(Kind.CRITICAL, Visibility.PUBLIC, changes=[Change(character, raised)])
                )
                card = Card("A critical pays off", [joined([bold(character.name), *differences(made)])], tone=Tone.GOOD)
            else:
                card = notice(f"{character.name}’s {skill} {'can go no higher' if agreed else 'stays as it is'}.")
        await ctx.reply.update(card)
