"""What happens around every command and control: the gate before, and the error report and the aftermath after."""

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
from cogs.ui.cards import notice
from cogs.ui.context import Context, context_of, reply_to
from cogs.ui.remedies import refusal_card
from cogs.ui.responder import DISCORD_FAILURES, Responder
from engine.errors import Refusal
from engine.text.wording import count
from storage.errors import Unavailable

log = logging.getLogger(__name__)

_ANNOUNCED = ("turns", "offers", "changed_unseen")  # in this order, and before any edit, which may be slow


def announces(part: str) -> Callable[[Callable[[Any, Context], Awaitable[None]]], Any]:
    """Marks the method that tells the table of one part of the aftermath."""
    return serves(("announcing", part))


async def handle(interaction: Interaction, run: Callable[[], Awaitable[None]]) -> None:
    app, task = interaction.client, asyncio.current_task()
    if app.recent_interactions.get(interaction.id):
        return
    app.recent_interactions.put(interaction.id, True)
    assert task is not None
    reply = interaction.extras["responder"] = Responder(interaction)
    app.in_flight.add(task)
    try:
        try:
            _admit(interaction)
            await run()
        except Exception as error:
            await _report(interaction, error)
        if ctx := context_of(interaction):
            await _follow_up(ctx)
    except (Exception, asyncio.CancelledError) as error:
        await _report(interaction, error)
    finally:
        reply.stop()
        app.in_flight.discard(task)
        interaction.extras.clear()  # frees them all now, with no wait for the cycle collector


def _admit(interaction: Interaction) -> None:
    app = interaction.client
    if app.stopping:
        raise Refusal("I am restarting. Nothing was done, so try that again in a moment.")
    if wait := app.command_limit.wait(interaction.user.id, time.monotonic()):
        limit = app.command_limit.per_minute
        raise Refusal(f"Slow down: that is over {limit} in a minute. Try again in {count(ceil(wait), 'second')}.")


async def _follow_up(ctx: Context) -> None:
    for part in _ANNOUNCED:
        if getattr(ctx.post_commit, part):
            await ctx.app.handlers["announcing", part](ctx)
    if not (ctx.post_commit.stale or any(each.subject for each in ctx.reply.shown)):
        return
    with suppress(Refusal):  # the table has just been erased, and its cards with it
        await board.remember(ctx)
        await board.redraw_stale(ctx)


async def _report(interaction: Interaction, error: BaseException) -> None:
    reply, ctx = reply_to(interaction), context_of(interaction)
    if isinstance(error, Refusal) and ctx:
        with suppress(Refusal, Unavailable, *DISCORD_FAILURES):
            await board.catch_up(ctx)
    try:
        await reply.private(
            refusal_card(error) if isinstance(error, Refusal) else notice(_words_for(error, reply.saved))
        )
    except DISCORD_FAILURES as failure:
        log.warning("Could not tell a user of a failure: %s", failure)


def _words_for(error: BaseException, saved: bool) -> str:
    if isinstance(error, app_commands.TransformerError):
        return "I can't use the person, role or channel that you picked. Pick one on this server."
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "That command has changed. Reload Discord, and try again."
    outcome = (
        "That was saved; /log shows any roll or change." if saved else "Nothing was saved, so try again in a moment."
    )
    if isinstance(error, asyncio.CancelledError):
        return "I had to restart before I could finish. Try that again in a moment; /log shows whatever was saved."
    if isinstance(error, Unavailable):
        log.warning("The database is unavailable: %s", error)
        if error.may_have_saved:
            outcome = "I can't tell whether that was saved, so check /log before you try again."
        return f"I can't use my database just now. {outcome}"
    sent_nonsense = isinstance(error, discord.HTTPException) and error.status == 400
    if isinstance(error, DISCORD_FAILURES) and not sent_nonsense:
        log.warning("Discord did not take an answer: %s", error)
        return f"Discord did not take my answer. {outcome}"
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return f"Something went wrong on my side. {outcome} If it keeps up, give the bot's host this: {reference}."
