"""Cards that stay true. Each subject has one Cog that draws it, and is drawn again whenever a commit changes it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from discord.ext import commands

from cogs.ui import rendering
from cogs.ui.addresses import SHOW_WHOLE
from cogs.ui.app import serves
from cogs.ui.cards import Card
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.responder import DISCORD_FAILURES
from engine.errors import Refusal, Remedy
from engine.tables import TableSettings
from storage.actor import Actor
from storage.post_commit import Subject, SubjectKind
from storage.queries.cards import Posted
from storage.store import Work


def draws(kind: SubjectKind) -> Callable[[Callable[[Any, Work, int], Awaitable[Card]]], Any]:
    """Marks the method that draws a subject."""
    return serves(("drawing", kind))


async def draw(ctx: Context, subject: Subject, viewer: Actor | None = None) -> Card:
    """As anyone in this channel may see it, unless a viewer is given."""
    async with ctx.app.store.read(viewer or ctx.actor.onlooker()) as work:
        card: Card = await ctx.app.handlers["drawing", subject.kind](work, subject.id)
    return replace(card, subject=subject)


async def show(ctx: Context, kind: SubjectKind, subject_id: int, private: bool = False) -> None:
    await ctx.reply.send(await draw(ctx, Subject(kind, subject_id), ctx.actor if private else None), private=private)


async def show_in(ctx: Context, subject: Subject, channel_id: int) -> None:
    """Unless this interaction has shown it already. Another channel may be gone, or closed to the bot."""
    if any(shown.subject == subject for shown in ctx.reply.shown):
        return
    if channel_id == ctx.actor.channel_id:
        await show(ctx, *subject)
        return
    with suppress(*DISCORD_FAILURES):
        card = await draw(ctx, subject, ctx.actor.onlooker(channel_id))
        sent = await ctx.app.get_partial_messageable(channel_id).send(**rendering.messages(card)[0])
        async with ctx.app.store.write(ctx.actor) as work:
            await work.cards.keep([Posted(subject, channel_id, sent.id, private=False)])


async def refresh(
    ctx: Context, kind: SubjectKind, subject_id: int, private: bool = False, unless_known: bool = False
) -> None:
    """Draws the tapped card again, as this subject; or `unless_known`, as whatever it has come to show."""
    assert ctx.interaction.message is not None
    async with ctx.app.card_lock(ctx.interaction.message.id):
        subject = (unless_known and await tapped_subject(ctx)) or Subject(kind, subject_id)
        await ctx.reply.update(await draw(ctx, subject, ctx.actor if private else None))
        await remember(ctx)  # before a second tap can ask what it shows


async def _tapped(ctx: Context) -> Posted | None:
    async with ctx.read() as work:
        return await work.cards.get(ctx.interaction.message.id) if ctx.interaction.message else None


async def tapped_subject(ctx: Context) -> Subject | None:
    return posted.subject if (posted := await _tapped(ctx)) else None


async def catch_up(ctx: Context) -> None:
    """A card that could not be edited when it went stale is redrawn at its next tap."""
    if ctx.reply.can_update and (posted := await _tapped(ctx)) and posted.behind:
        await refresh(ctx, *posted.subject, private=posted.private)


async def remember(ctx: Context) -> None:
    """Notes where this interaction has put cards."""
    new = []
    if not any(each.subject for each in ctx.reply.shown):
        return
    sender = replace(ctx.actor, table=ctx.actor.table.but(settings=TableSettings()))  # which would keep games in memory
    for shown in {each.message_id: each for each in ctx.reply.shown}.values():
        earlier = ctx.app.recent_cards.get(shown.message_id)
        if shown.subject:
            ctx.app.recent_cards.put(shown.message_id, (shown, sender))
            if not earlier or earlier[0].subject != shown.subject:
                new.append(Posted(shown.subject, ctx.actor.channel_id, shown.message_id, shown.private))
    if new and not ctx.interaction.message:  # a tap may have put one in place of another
        await ctx.app.store.remember(ctx.actor, new)
    elif new:
        async with ctx.app.store.write(ctx.actor) as work:
            await work.cards.keep(new)


async def redraw_stale(ctx: Context) -> None:
    if not ctx.post_commit.stale:
        return
    async with ctx.read() as work:
        posted = await work.cards.showing(ctx.post_commit.stale)
    posted = [each for each in posted if all(each.message_id != shown.message_id for shown in ctx.reply.shown)]
    redrawn = await asyncio.gather(*(_redraw(ctx, each) for each in posted))
    if moved := [
        each._replace(behind=not done) for each, done in zip(posted, redrawn, strict=True) if each.behind == done
    ]:
        async with ctx.app.store.write(ctx.actor) as work:
            await work.cards.keep(moved)


async def _redraw(ctx: Context, posted: Posted) -> bool:
    """Whether Discord took it. A failure here never fails the action."""
    async with ctx.app.card_lock(posted.message_id):
        shown, sender = ctx.app.recent_cards.get(posted.message_id) or (None, ctx.actor)
        editors, sender = [shown.edit] if shown else [], replace(sender, table=ctx.actor.table)
        if not posted.private:
            editors.append(
                ctx.app.get_partial_messageable(posted.channel_id).get_partial_message(posted.message_id).edit
            )
        viewer = sender if posted.private else sender.onlooker(posted.channel_id)
        for edit in editors:
            card = await draw(ctx, (shown and shown.subject) or posted.subject, viewer)
            with suppress(*DISCORD_FAILURES):
                await edit(**rendering.as_edit(rendering.messages(card)[0]))
                return True
    return False


class Board(commands.Cog):
    @control(SHOW_WHOLE)
    async def show_whole(self, ctx: Context) -> None:
        if (posted := await _tapped(ctx)) is None:
            raise Refusal("That card is out of date.", Remedy.READ_LOG)
        card = await draw(ctx, posted.subject, ctx.actor if posted.private else None)
        await ctx.reply.private(replace(card, rows=(), ping=(), subject=None))
