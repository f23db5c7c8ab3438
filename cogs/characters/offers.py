"""A critical's offer of +1 die, which a GM settles with one tap."""

from collections.abc import Iterable

from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.controls import control
from cogs.ui.seat import Seat, sit_as_gm
from cogs.ui.text import bold, joined
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.journal.differences import differences
from storage.queries.offers import Offer


async def announce(seat: Seat, offers: Iterable[Offer]) -> None:
    for offer in offers:
        text = f"{offer.character.name}’s {offer.critical} earns +1 die in {offer.skill}, if a GM agrees."
        agree = Button("Agree (GM)", settle.at(offer.id, 1), Style.success)
        await seat.reply.public(notice(text, agree, Button("Decline (GM)", settle.at(offer.id, 0))))


@control("offer")
async def settle(interaction: Interaction, offer_id: int, agreed: int) -> None:
    seat = await sit_as_gm(interaction, "Ask one of them to tap it.")
    async with seat.write() as work:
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
    await seat.reply.update(card)
