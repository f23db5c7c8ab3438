"""What play is waiting for, and posting the cards of it that a channel lacks."""

from collections.abc import Sequence
from typing import NamedTuple

from cogs.public import notices
from cogs.ui import board
from cogs.ui.context import Context, is_deleted
from engine.characters.character import Character
from engine.checks.asks import Ask
from engine.checks.offers import Offer
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter
from engine.combat.order import Order
from engine.journal.state import Scene
from engine.play.waiting import Waiting, channels_of
from storage.post_commit import Subject, SubjectKind
from storage.queries.cards import Posted

_MOST_POSTED_OF_A_KIND = 10


class Wait(NamedTuple):
    """Something that play is waiting for."""

    entity: Waiting | Encounter
    subject: Subject
    what: notices.Wait  # in words that give nothing of its scene away
    characters: Sequence[Character]  # with none, it waits on a GM
    channel_ids: Sequence[int]  # where it can be answered
    card: Posted | None = None  # in one of those
    is_stranded: bool = False  # its channel has been deleted
    earned_by: Sequence[Character] = ()  # whose lucky roll it is

    def is_in(self, channel_id: int) -> bool:
        """Return whether its card is in this channel or, if it has no card, whether it can be answered there."""
        return self.card.channel_id == channel_id if self.card else channel_id in self.channel_ids

    def lacks_card_in(self, channel_id: int) -> bool:
        """Return whether it can be answered in this channel, but no message shows it."""
        return self.card is None and channel_id in self.channel_ids


def waits_in(scene: Scene) -> list[Wait]:
    """Return all that a table is waiting for: turns, attacks, requested checks (newest first) and rewards to agree."""
    state, waits = scene.state, []

    def add(entity: Waiting | Encounter, subject: Subject, what: notices.Wait, characters: Sequence[Character]) -> None:
        waits.append(Wait(entity, subject, what, characters, channels_of(state, entity)))

    for fight in state.live(Encounter):
        if not awaited_attack(state, fight):
            up = Order.of(scene, fight).named_for(fight.turn)
            add(fight, Subject(SubjectKind.FIGHT, fight.card_id()), "A turn" if up else "A fight, to begin", up)
    for attack in state.live(Attack):
        targets = list(scene.characters(blow.target.id for blow in attack.waiting.values()).values())
        add(attack, Subject(SubjectKind.ATTACK, attack.id), "An attack to answer", targets)
    for ask in sorted(state.live(Ask), key=lambda ask: -ask.id):
        if waiting := ask.waiting_on(scene):
            add(ask, Subject(SubjectKind.ASK, ask.id), "A roll", waiting)
    for offer in state.live(Offer):
        if earner := state.characters.get(offer.character_id):
            add(offer, Subject(SubjectKind.OFFER, offer.id), "A lucky roll’s gain, to agree", [])
            waits[-1] = waits[-1]._replace(earned_by=[earner])
    return waits


async def with_cards(ctx: Context, waits: Sequence[Wait]) -> list[Wait]:
    """Return the waits, each with its latest public card if it has one, and marked if its channels are all deleted."""
    posted = await ctx.app.store.cards_showing(ctx.actor, [wait.subject for wait in waits])
    elsewhere = {channel_id for wait in waits for channel_id in wait.channel_ids} - {ctx.actor.channel_id}
    deleted = {channel_id for channel_id in elsewhere if await is_deleted(ctx.interaction, channel_id)}
    found = []
    for wait in waits:
        remaining = set(wait.channel_ids) - deleted
        cards = [card for card in posted if card.subject == wait.subject and card.channel_id in remaining]
        card = next((card for card in reversed(cards) if not card.private), None)
        found.append(wait._replace(card=card, is_stranded=bool(wait.channel_ids) and not remaining))
    return found


async def post_missing_cards(ctx: Context, waits: Sequence[Wait], channel_id: int) -> None:
    """Post in a channel the cards of the latest waits that can be answered there and have none. A turn comes last."""
    here = [wait for wait in waits if channel_id in wait.channel_ids]
    missing = [wait.subject for wait in await with_cards(ctx, here) if wait.card is None]
    for kind in (SubjectKind.OFFER, SubjectKind.ASK, SubjectKind.ATTACK, SubjectKind.FIGHT):
        subjects = [subject for subject in missing if subject.kind is kind]
        for subject in (sorted(subjects) if kind is SubjectKind.ASK else subjects)[-_MOST_POSTED_OF_A_KIND:]:
            await board.show_in(ctx, subject, channel_id)
