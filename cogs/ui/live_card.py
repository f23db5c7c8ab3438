"""Posting again the card that play can't go on without, such as a fight's turn, when no message shows it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from cogs.ui import board, posted_cards
from cogs.ui.app import serves
from cogs.ui.context import Context, context_of
from cogs.ui.transport import DISCORD_FAILURES
from storage.post_commit import Subject, SubjectKind
from storage.work import Work

log = logging.getLogger(__name__)

_WAIT_FOR_OTHERS = 10.0  # seconds


def finds_live_card(method: Callable[[Any, Work], Awaitable[Subject | None]]) -> Any:
    """Mark the method that returns the subject whose card play in the actor's channel can't go on without."""
    return serves("live card")(method)


async def restore_live_card(ctx: Context) -> None:
    """After a tap on a public card, post the channel's live card if no message shows it.

    If that fails too, the tapped card gets a Continue button, so that there is always something to tap.
    """
    tapped = await posted_cards.tapped(ctx)
    if tapped is None or tapped.posted.private:
        return
    if not ctx.post_commit.stale:
        await _wait_for_other_changes(ctx)
    async with ctx.app.store.read(ctx.actor.onlooker()) as work:
        subject = await ctx.app.handlers["live card"](work)
    if subject in (None, tapped.posted.subject) or subject in ctx.app.being_restored:
        return
    ctx.app.being_restored.add(subject)
    try:
        # A turn's card that is newer than the live one was posted after the backup that has since been restored,
        # and by then the live one had been rewritten.
        after = tapped.posted.message_id if tapped.posted.subject.kind is SubjectKind.FIGHT else 0
        showing = await ctx.app.store.cards_showing(ctx.actor, [subject])
        if any(not posted.private and posted.message_id > after for posted in showing):
            return
        await board.show(ctx, *subject)
        await board.remember(ctx)
    except DISCORD_FAILURES as error:
        log.warning("Could not post a missing card: %s", error)
        tapped.offers_continue = True
        board.request_redraw(ctx.app, ctx.actor, tapped)
    finally:
        ctx.app.being_restored.discard(subject)


async def _wait_for_other_changes(ctx: Context) -> None:
    """Wait for this table's interactions that have changed something, since one may be about to post the card."""
    tasks = []
    for task, interaction in ctx.app.in_flight.items():
        other = context_of(interaction)
        if other and other.actor.table.id == ctx.actor.table.id and other.post_commit.stale:
            tasks.append(task)
    if tasks:
        await asyncio.wait(tasks, timeout=_WAIT_FOR_OTHERS)
