"""Sends every answer, and defers when the work runs long."""

import asyncio
import logging
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import aiohttp
import discord

from cogs.ui import cards
from cogs.ui.cards import Card
from engine.errors import Refusal
from engine.rules.screens import Form

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5
"""Seconds. Discord allows three, and the trips there and back come out of those."""

DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)

_ALREADY_ANSWERED = 40060
_ASIDE = "Here it is."


class _State(Enum):
    UNANSWERED = auto()
    THINKING = auto()  # a deferred command, whose visibility is now fixed
    ANSWERED = auto()


class Responder:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self._interaction = interaction
        self._state = _State.UNANSWERED
        self._lock = asyncio.Lock()  # discord.py's is_done() turns true only once Discord has replied
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self._thinking_in_public = False
        self.expects_public = False
        self.options_are_secret = False  # Discord shows them to whoever sees the first answer
        self.saved = False

    def stop(self) -> None:
        self._timer.cancel()

    async def private(self, card: Card) -> None:
        await self.send(card, private=True)

    async def public(self, card: Card) -> int | None:
        return await self.send(card, private=False)

    async def send(self, card: Card, *, private: bool) -> int | None:
        """Sends a new message, and returns its id."""
        first, *more = cards.messages(card)
        async with self._lock:
            if self.options_are_secret and not private and self._state is _State.UNANSWERED:
                await self._send_first({"content": _ASIDE}, private=True)
            if card.file:  # a first answer must finish uploading within the three seconds
                await self._defer_now(in_public=not private)
            message_id = await self._send_first(first, private)
            for message in more:
                await self._interaction.followup.send(**message, ephemeral=private)
        return message_id

    async def update(self, card: Card) -> None:
        """Puts a card in place of the message whose control was used."""
        async with self._lock:
            if self._state is _State.UNANSWERED:
                await self._answer(self._interaction.response.edit_message(**cards.replacement(card)))
            else:
                await self._interaction.edit_original_response(**cards.replacement(card))

    async def form(self, form: Form, address: str, typed: Sequence[str] = ()) -> None:
        async with self._lock:
            if self._state is not _State.UNANSWERED:
                raise Refusal("I was too slow to open that form. Tap it again.")
            await self._answer(self._interaction.response.send_modal(cards.modal(form, address, typed)))

    async def _send_first(self, message: dict[str, Any], private: bool) -> int | None:
        interaction = self._interaction
        if self._state is _State.UNANSWERED:
            sent = await self._answer(interaction.response.send_message(**message, ephemeral=private))
            return sent.message_id if sent else None
        if self._state is _State.THINKING:
            # An edit can neither change who sees the message nor ping anyone.
            fits = private != self._thinking_in_public and "allowed_mentions" not in message
            neutral = {"content": "I have answered in private." if private else _ASIDE}
            edited = await interaction.edit_original_response(**cards.as_edit(message if fits else neutral))
            self._state = _State.ANSWERED
            if fits:
                return edited.id
        followup: discord.WebhookMessage = await interaction.followup.send(**message, ephemeral=private, wait=True)
        return followup.id

    async def _answer(self, call: Any) -> discord.InteractionCallbackResponse[Any] | None:
        """Makes the one first response that Discord allows."""
        self.stop()
        sent = None
        try:
            sent = await call
        except discord.HTTPException as error:
            # discord.py tries again after a server error, and the first try may have got through.
            if error.code != _ALREADY_ANSWERED:
                raise
        self._state = _State.ANSWERED
        return sent

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        async with self._lock:
            try:
                await self._defer_now(self.expects_public)
            except DISCORD_FAILURES as error:
                log.warning("Could not defer an interaction: %s", error)

    async def _defer_now(self, in_public: bool) -> None:
        if self._state is not _State.UNANSWERED:
            return
        self._thinking_in_public = in_public
        await self._answer(self._interaction.response.defer(ephemeral=not in_public))
        if self._interaction.type is discord.InteractionType.application_command:
            self._state = _State.THINKING
