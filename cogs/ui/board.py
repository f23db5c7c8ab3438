"""Keeps cards up to date. One Cog draws each kind of subject, and a commit that changes one has its cards redrawn."""

import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord.ext import commands

from cogs.ui import posted_cards, rendering, transport
from cogs.ui.addresses import SHOW_WHOLE, Address
from cogs.ui.app import App, serves
from cogs.ui.cards import Button, Card, PublicCard, Style, notice
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.rendering import Message
from cogs.ui.text import Markup
from cogs.ui.tracking import TrackedCard
from cogs.ui.transport import DISCORD_FAILURES, MissingPermission
from engine.actors import Actor
from engine.errors import Refusal, Remedy
from storage.errors import Unavailable
from storage.post_commit import Subject, SubjectKind, latest_asks
from storage.queries.cards import Posted
from storage.work import Work

log = logging.getLogger(__name__)

CONTINUE = Address[[]]("card.continue")


def draws(kind: SubjectKind) -> Callable[[Callable[[Any, Work, int], Awaitable[PublicCard]]], Any]:
    """Mark the method that draws this kind of subject for the channel, given its id."""
    return serves(("drawing", kind))


def draws_in_private(kind: SubjectKind) -> Callable[[Callable[[Any, Work, int], Awaitable[Card]]], Any]:
    """Mark the method that draws this kind of subject for one person, if they may see more than the channel."""
    return serves(("drawing in private", kind))


async def _draw_public(app: App, subject: Subject, onlooker: Actor) -> PublicCard:
    async with app.store.read(onlooker) as work:
        card: PublicCard = await app.handlers["drawing", subject.kind](work, subject.id)
    return card.showing(subject)


async def _draw(app: App, subject: Subject, viewer: Actor) -> Card:
    """Draw a subject for one person or, if the viewer is an onlooker, for the channel."""
    drawer = app.handlers.get(("drawing in private", subject.kind)) if viewer.user_id else None
    if drawer is None:
        return (await _draw_public(app, subject, viewer.onlooker() if viewer.user_id else viewer)).card
    async with app.store.read(viewer) as work:
        card: Card = await drawer(work, subject.id)
    return replace(card, subject=subject)


async def draw(ctx: Context, subject: Subject) -> PublicCard:
    """Draw a subject for anyone in this channel."""
    return await _draw_public(ctx.app, subject, ctx.actor.onlooker())


async def draw_for_actor(ctx: Context, subject: Subject) -> Card:
    """Draw a subject with all that the actor may see."""
    return await _draw(ctx.app, subject, ctx.actor)


async def show(ctx: Context, kind: SubjectKind, subject_id: int, private: bool = False) -> None:
    """Answer with a subject's card, in a new message."""
    if private:
        await ctx.reply.private(await draw_for_actor(ctx, Subject(kind, subject_id)))
    else:
        await ctx.reply.public(await draw(ctx, Subject(kind, subject_id)))


async def show_in(ctx: Context, subject: Subject, channel_id: int) -> None:
    """Post a subject's card in one of the table's channels, unless this interaction has shown it already."""
    if any(card.posted.subject == subject for card in posted_cards.shown(ctx)):
        return
    if channel_id == ctx.actor.channel_id:
        await show(ctx, *subject)
        return
    viewer = ctx.actor.in_channel(channel_id).onlooker()
    try:
        card = await _post(ctx.app, viewer, subject, rendering.messages(await _draw(ctx.app, subject, viewer)))
    except discord.NotFound:
        return  # the channel has been deleted
    except MissingPermission as error:
        await ctx.reply.private(notice(Markup(error)))
        return
    await posted_cards.save(ctx.app, ctx.actor, [card])


async def _post(app: App, viewer: Actor, subject: Subject, messages: list[Message]) -> TrackedCard:
    """Post a card in the viewer's channel without an interaction, and track it."""
    message_id = await transport.post_in_channel(app, viewer.channel_id, messages[0])
    card = posted_cards.track(app, viewer, Posted.by(viewer, subject, message_id))
    for message in messages[1:]:
        await transport.post_in_channel(app, viewer.channel_id, message)
    return card


async def refresh(
    ctx: Context, kind: SubjectKind, subject_id: int, private: bool = False, unless_known: bool = False
) -> None:
    """Redraw the tapped message as this subject. With `unless_known`, it keeps any subject that it has."""
    tapped = ctx.interaction.message
    assert tapped is not None
    known = await posted_cards.tapped(ctx) if unless_known else None
    subject = known.posted.subject if known else Subject(kind, subject_id)
    card = posted_cards.track(ctx.app, ctx.actor, Posted.by(ctx.actor, subject, tapped.id, private))
    card.is_layout, card.offers_continue = tapped.flags.components_v2, False
    with ctx.app.redraws.writing(tapped.id, partial(_redraw, ctx.app, ctx.actor, card)):
        replaced, edit = await ctx.reply.update_without_edit(await _render(ctx.app, ctx.actor, card))
        card.edit = edit or card.edit
        if not replaced:
            card.unseen_by = ctx.actor.user_id if ctx.post_commit.stale else card.unseen_by
            request_redraw(ctx.app, ctx.actor, card)


async def tapped_subject(ctx: Context) -> Subject | None:
    """Return the subject that the tapped message shows, if it has one."""
    card = await posted_cards.tapped(ctx)
    return card.posted.subject if card else None


async def catch_up(ctx: Context) -> None:
    """Redraw the tapped card after a refusal, if an edit of it has failed or its menu must be reset."""
    card = await posted_cards.tapped(ctx) if ctx.reply.can_update else None
    if card and (card.posted.behind or ctx.reply.is_menu_pick):
        await refresh(ctx, *card.posted.subject, private=card.posted.private)


async def remember(ctx: Context) -> None:
    """Store where this interaction has put cards. Redraw any whose subject changed before it could be found."""
    moved = [card for card in posted_cards.shown(ctx) if card.posted != card.stored]
    await posted_cards.save(ctx.app, ctx.actor, moved)
    for card in moved:
        if ctx.app.recent_changes.made_by_another(card.posted.subject, ctx.interaction.id, ctx.reply.started_at):
            request_redraw(ctx.app, ctx.actor, card)


async def redraw_stale(ctx: Context) -> None:
    """Start redrawing the other cards of the subjects that this interaction changed."""
    await _redraw_subjects(ctx, ctx.actor, ctx.post_commit.stale)
    for table_id in ctx.post_commit.other_tables:
        state = await ctx.app.store.state_of(ctx.actor.table.guild_id, table_id)
        await _redraw_subjects(ctx, replace(ctx.actor.onlooker(), table=state.table), latest_asks(state))


async def _redraw_subjects(ctx: Context, actor: Actor, subjects: Collection[Subject]) -> None:
    """Start redrawing the cards of these subjects at the actor's table, but for those that this interaction drew."""
    if not subjects:
        return
    app = ctx.app
    app.recent_changes.note(subjects, ctx.interaction.id)
    stale = await app.store.cards_showing(actor, subjects)
    up_to_date = {sent.message_id for sent in ctx.reply.shown}
    cards = [posted_cards.track_stored(app, actor, posted) for posted in stale if posted.message_id not in up_to_date]
    await posted_cards.save(app, actor, [card for card in cards if not request_redraw(app, actor, card)])


def request_redraw(app: App, actor: Actor, card: TrackedCard) -> bool:
    """Queue a redraw. If the queue has no room, mark the card as behind and return False."""
    queued = app.redraws.request(card.posted.message_id, partial(_redraw, app, actor, card))
    if not queued:
        card.posted = card.posted._replace(behind=True)
    return queued


async def _render(app: App, actor: Actor, card: TrackedCard) -> Message:
    drawing = await _draw(app, card.posted.subject, card.audience.at_table_of(actor))
    if card.offers_continue:
        drawing = replace(drawing, rows=[*drawing.rows[:4], [Button("Continue", CONTINUE(), Style.primary)]])
    return rendering.replacement(drawing, card.is_layout)[0]


async def _redraw(app: App, actor: Actor, card: TrackedCard) -> None:
    """Bring a card up to date. If that fails or is cancelled, mark it to be redrawn at its next tap."""
    unseen_by, card.unseen_by = card.unseen_by, None
    edited = False
    with suppress(Refusal, Unavailable):  # its table has been erased, or the database is down
        try:
            edited = await _edit(app, actor, card)
            if unseen_by and not edited and not await _post_copy(app, actor, card):
                app.lost_answers.put((card.posted.channel_id, unseen_by), True)
        finally:
            card.posted = card.posted._replace(behind=not edited)
            await posted_cards.save(app, actor, [card])


async def _edit(app: App, actor: Actor, card: TrackedCard) -> bool:
    """Edit a card through an interaction's token, or else through its channel. Return whether either worked."""
    editors = [card.edit] if card.edit else []
    if not card.posted.private:
        editors.append(partial(transport.edit_in_channel, app, card.posted.channel_id, card.posted.message_id))
    for edit in editors:
        try:
            await edit(await _render(app, actor, card))
        except DISCORD_FAILURES as error:
            if transport.is_invalid_request(error):
                log.warning("Discord refused a card: %s", error)
        else:
            return True
    return False


async def _post_copy(app: App, actor: Actor, card: TrackedCard) -> bool:
    """Post a public card again, because its message can't be edited. Return whether that worked."""
    if card.posted.private:
        return False
    viewer, subject = card.audience.at_table_of(actor), card.posted.subject
    try:
        copy = await _post(app, viewer, subject, rendering.messages(await _draw(app, subject, viewer)))
    except DISCORD_FAILURES:
        return False
    await posted_cards.save(app, actor, [copy])
    return True


class Board(commands.Cog):
    @control(SHOW_WHOLE)
    async def show_whole(self, ctx: Context) -> None:
        """Show the user, in private, the whole of a tapped card that was too long for one message."""
        posted = await _require_tapped(ctx)
        card = await _draw(ctx.app, posted.subject, ctx.actor if posted.private else ctx.actor.onlooker())
        await ctx.reply.private(replace(card, rows=(), ping=(), subject=None))

    @control(CONTINUE)
    async def continue_play(self, ctx: Context) -> None:
        """Redraw the tapped card without its Continue button. The fight's missing card is then posted after the tap."""
        await refresh(ctx, *(await _require_tapped(ctx)).subject)


async def _require_tapped(ctx: Context) -> Posted:
    """Return the record of what the tapped message shows, or refuse if there is none."""
    card = await posted_cards.tapped(ctx)
    if card is None:
        raise Refusal("That card is out of date.", Remedy.READ_LOG)
    return card.posted
