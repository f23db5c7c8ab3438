"""Finding and recording which subject each message shows, in memory and in the database."""

from collections.abc import Iterable

from cogs.ui.app import App
from cogs.ui.context import Context
from cogs.ui.tracking import Audience, TrackedCard
from engine.actors import Actor
from storage.queries.cards import Posted


def track(app: App, actor: Actor, posted: Posted) -> TrackedCard:
    """Note in memory what a message shows. If it is private, it is drawn for this actor."""
    viewer = actor if posted.private else actor.in_channel(posted.channel_id, posted.parent_id).onlooker()
    audience = Audience.of(viewer)
    card = recall(app, actor, posted.message_id) or TrackedCard(actor.table.id, posted, audience)
    card.posted, card.audience = posted, audience
    app.recent_cards.put(posted.message_id, card)
    return card


def recall(app: App, actor: Actor, message_id: int) -> TrackedCard | None:
    """Return a message's card if it is in memory, and at the actor's table."""
    card = app.recent_cards.get(message_id)
    return card if card and card.table_id == actor.table.id else None


def track_stored(app: App, actor: Actor, posted: Posted) -> TrackedCard:
    """Track a card that was read from the database, unless memory has it, which is never older."""
    card = recall(app, actor, posted.message_id)
    if card is None:
        card = track(app, actor, posted)
        card.stored = posted
    return card


async def tapped(ctx: Context) -> TrackedCard | None:
    """Return the tapped message's card, from memory or else from the database, if it has a subject."""
    message = ctx.interaction.message
    if message is None:
        return None
    if card := recall(ctx.app, ctx.actor, message.id):
        return card
    posted = await ctx.app.store.card_in(ctx.actor, message.id)
    return track_stored(ctx.app, ctx.actor, posted) if posted else recall(ctx.app, ctx.actor, message.id)


def shown(ctx: Context) -> list[TrackedCard]:
    """Track and return the cards with subjects that this interaction has sent or replaced."""
    cards = {}
    tapped_id = ctx.interaction.message and ctx.interaction.message.id
    for sent in ctx.reply.shown:
        card = recall(ctx.app, ctx.actor, sent.message_id)
        # A new message is in memory already if someone was quick to tap it, and may show something else by now.
        if sent.subject and (card is None or sent.message_id == tapped_id):
            card = track(ctx.app, ctx.actor, Posted.by(ctx.actor, sent.subject, sent.message_id, sent.private))
            card.edit = sent.edit
        if card:
            cards[sent.message_id] = card
    return list(cards.values())


async def save(app: App, actor: Actor, cards: Iterable[TrackedCard]) -> None:
    """Write the cards that differ from their rows in the database."""
    unsaved = [(card, card.posted) for card in cards if card.posted != card.stored]
    if unsaved:
        await app.store.remember(actor, [posted for _, posted in unsaved])
    for card, posted in unsaved:
        card.stored = posted
