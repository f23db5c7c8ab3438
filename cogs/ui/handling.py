"""What happens around every command and control: checks before it, and error reports and post-commit tasks after."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import ceil
from typing import Any

import discord
from discord import app_commands

from cogs.ui import board
from cogs.ui.app import Interaction, serves
from cogs.ui.cards import Card, notice
from cogs.ui.context import Context, context_of, has_table, reply_to, retrying_if_stale
from cogs.ui.live_card import restore_live_card
from cogs.ui.remedies import refusal_card
from cogs.ui.responder import Responder
from cogs.ui.text import Markup, joined
from cogs.ui.transport import DISCORD_FAILURES, MissingPermission, is_invalid_request
from engine.errors import Refusal
from engine.text.wording import count
from storage.errors import Damaged, Unavailable

log = logging.getLogger(__name__)

_LATE_AFTER = 1.0  # seconds. An older interaction might expire before the responder's timer defers it
# Fields of PostCommitTasks, in the order they are announced.
_ANNOUNCEMENTS = ("new_gms", "missing_cards", "turns", "offers", "changed_unseen")
_LOST_ANSWER = (
    "Discord did not take my answer to something that you did earlier, but it was saved. "
    "/log shows it, and /undo takes back a change that you have now made twice."
)


def announces(part: str) -> Callable[[Callable[[Any, Context], Awaitable[None]]], Any]:
    """Mark the method that tells the table about one field of `PostCommitTasks`."""
    return serves(("announcing", part))


async def handle(interaction: Interaction, run: Callable[[], Awaitable[None]]) -> None:
    """Run a command or a control, unless the interaction is a repeat or can no longer be answered."""
    app, task = interaction.client, asyncio.current_task()
    if app.recent_interactions.get(interaction.id):
        return
    app.recent_interactions.put(interaction.id, True)
    assert task is not None
    reply = interaction.extras["responder"] = Responder(interaction, can_use_channel=has_table(interaction))
    app.in_flight[task] = interaction
    try:
        if await _can_be_answered(interaction):
            await _run_to_the_end(interaction, run)
    except (Exception, asyncio.CancelledError) as error:
        await _report(interaction, error)
    finally:
        reply.stop()
        del app.in_flight[task]
        interaction.extras.clear()  # frees them all now, with no wait for the cycle collector


async def _can_be_answered(interaction: Interaction) -> bool:
    """Return False for an interaction that has expired, such as one that the gateway replays after a reconnect.

    The host's clock may be wrong, so Discord decides: one that looks late is deferred before anything is done.
    """
    clock, now = interaction.client.clock, discord.utils.utcnow().timestamp()
    age = clock.age(interaction.id, now)
    if age <= _LATE_AFTER:
        return True
    if await reply_to(interaction).acknowledge():
        clock.treat_as_fresh(interaction.id, now)
        return True
    log.warning("Ignored an interaction that arrived %.1f seconds late", age)
    return False


async def _run_to_the_end(interaction: Interaction, run: Callable[[], Awaitable[None]]) -> None:
    reply, failed = reply_to(interaction), False
    try:
        _admit(interaction)
        await retrying_if_stale(interaction, run)
    except Exception as error:
        failed = True
        await _report(interaction, error)
    if ctx := context_of(interaction):
        await run_post_commit_tasks(ctx, failed)
    if reply.private_failure:
        await _report(interaction, reply.private_failure)
    elif not reply.opened_form and interaction.client.lost_answers.pop(_channel_and_user_ids(interaction)):
        await _tell(interaction, notice(_LOST_ANSWER), about_saved_work=True)


def _channel_and_user_ids(interaction: Interaction) -> tuple[int, int]:
    return interaction.channel_id or 0, interaction.user.id


def _admit(interaction: Interaction) -> None:
    """Refuse the interaction if the bot is stopping, or its user is over the rate limit."""
    app = interaction.client
    if app.stopping:
        raise Refusal("I am restarting. Nothing was done, so try that again in a moment.")
    if wait := app.command_limit.wait(interaction.user.id, time.monotonic()):
        limit = app.command_limit.per_minute
        raise Refusal(f"Slow down: that is over {limit} in a minute. Try again in {count(ceil(wait), 'second')}.")


async def run_post_commit_tasks(ctx: Context, failed: bool = False) -> None:
    """Make the announcements that the commit calls for, and then bring the table's cards up to date."""
    for part in _ANNOUNCEMENTS:
        if getattr(ctx.post_commit, part):
            try:
                await ctx.app.handlers["announcing", part](ctx)
            except Exception as error:
                failed = True
                await _report(ctx.interaction, error)
    tapped = ctx.interaction.message
    has_stale_cards = ctx.post_commit.stale or ctx.post_commit.other_tables
    if not (tapped or has_stale_cards or any(sent.subject for sent in ctx.reply.shown)):
        return
    with suppress(Refusal):  # the table has just been erased, and its cards with it
        await board.remember(ctx)
        await board.redraw_stale(ctx)
        if tapped and not tapped.flags.ephemeral:
            was_redrawn = any(sent.message_id == tapped.id for sent in ctx.reply.shown)
            if failed or (was_redrawn and not ctx.post_commit.stale):
                await restore_live_card(ctx)


async def _report(interaction: Interaction, error: BaseException) -> None:
    """Tell the user what went wrong."""
    reply, ctx = reply_to(interaction), context_of(interaction)
    if isinstance(error, Refusal) and ctx:
        with suppress(Refusal, Unavailable, *DISCORD_FAILURES):
            await board.catch_up(ctx)
    card = refusal_card(error) if isinstance(error, Refusal) else notice(_describe_error(error, reply.saved))
    await _tell(interaction, card, about_saved_work=reply.saved)


async def _tell(interaction: Interaction, card: Card, about_saved_work: bool) -> None:
    """Send a private notice. If one about saved work is lost, the user hears of it at their next interaction."""
    reply = reply_to(interaction)
    reply.private_failure = None
    try:
        await reply.private(card)
    except DISCORD_FAILURES as error:
        reply.private_failure = error
    failure, reply.private_failure = reply.private_failure, None
    if failure:
        log.warning("Could not tell a user of a failure: %s", failure)
    if failure and about_saved_work:
        interaction.client.lost_answers.put(_channel_and_user_ids(interaction), True)


def _describe_error(error: BaseException, saved: bool) -> str:
    """Log an error that is not a refusal, and return what to tell the user."""
    if isinstance(error, app_commands.TransformerError):
        return "I can't use the person, role or channel that you picked. Pick one on this server."
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "That command has changed. Reload Discord, and try again."
    if isinstance(error, asyncio.CancelledError):
        return "I had to restart before I could finish. Try that again in a moment; /log shows whatever was saved."
    outcome = (
        "That was saved; /log shows any roll or change." if saved else "Nothing was saved, so try again in a moment."
    )
    if isinstance(error, Damaged):
        log.error("The database can't be used: %s", error)
        return "My database is damaged. Please tell the bot's host, who can restore a backup."
    if isinstance(error, Unavailable):
        log.warning("The database is unavailable: %s", error)
        if error.may_have_saved:
            outcome = "I can't tell whether that was saved, so check /log before you try again."
        return f"I can't use my database just now. {outcome}"
    if isinstance(error, MissingPermission):
        return joined([Markup(error), outcome], " ")
    if isinstance(error, DISCORD_FAILURES) and not is_invalid_request(error):
        log.warning("Discord did not take an answer: %s", error)
        return f"Discord did not take my answer. {outcome}"
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return f"Something went wrong on my side. {outcome} If it keeps up, give the bot's host this: {reference}."
