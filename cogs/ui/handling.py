"""What happens around every command and control: the gate before, and the error report after."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from math import ceil

import discord
from discord import app_commands

from cogs.ui.app import Interaction
from cogs.ui.cards import notice
from cogs.ui.responder import DISCORD_FAILURES, Responder
from engine.errors import Refusal, explain
from engine.text.wording import count
from storage.errors import Unavailable

log = logging.getLogger(__name__)


async def handle(interaction: Interaction, run: Callable[[], Awaitable[None]]) -> None:
    app = interaction.client
    if not app.recent_interactions.is_new(interaction.id):
        return
    reply = interaction.extras["responder"] = Responder(interaction)
    task = asyncio.current_task()
    assert task is not None
    app.in_flight.add(task)
    try:
        if app.stopping:
            raise Refusal("I am restarting. Nothing was done, so try that again in a moment.")
        if wait := app.command_limit.wait(interaction.user.id, time.monotonic()):
            limit = app.command_limit.per_minute
            raise Refusal(f"Slow down: that is over {limit} in a minute. Try again in {count(ceil(wait), 'second')}.")
        await run()
    except (Exception, asyncio.CancelledError) as error:
        try:
            await reply.private(notice(_words_for(error, reply.saved)))
        except DISCORD_FAILURES as failure:
            log.warning("Could not tell a user of a failure: %s", failure)
    finally:
        reply.stop()
        app.in_flight.discard(task)
        del interaction.extras["responder"]  # frees both now, with no wait for the cycle collector


def _words_for(error: BaseException, saved: bool) -> str:
    if isinstance(error, Refusal):
        return explain(error)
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
