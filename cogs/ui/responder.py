"""Sends every answer, and defers when the work runs long."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from cogs.ui import rendering
from cogs.ui.cards import Card
from cogs.ui.rendering import Message
from cogs.ui.secrecy import Secrecy
from engine.errors import Refusal
from engine.rules.screens import Form
from storage.post_commit import Subject

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5
"""Seconds. Discord allows three, and the trips there and back come out of those."""

DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)

_ALREADY_ANSWERED = 40060
_ASIDE = "Here it is."
_CALLBACK, _EPHEMERAL = "/interactions/{webhook_id}/{webhook_token}/callback", 64

Editor = Callable[..., Awaitable[object]]


class _State(Enum):
    UNANSWERED = auto()
    THINKING = auto()  # a deferred command, whose visibility is now fixed
    ANSWERED = auto()


class Sent(NamedTuple):
    """A message that this interaction sent or replaced."""

    message_id: int
    subject: Subject | None
    private: bool
    edit: Editor  # through the interaction's token, which needs no permission but lasts only 15 minutes


async def send_plainly(interaction: discord.Interaction[Any], message: Message, private: bool) -> None:
    """discord.py's own way asks for the message back and parses it, which is a sixth of what a check costs."""
    payload = {"type": 4, "data": {**message, "allowed_mentions": {"parse": []}, "flags": _EPHEMERAL * private}}
    route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
    await async_context.get().request(route, interaction._session, payload=payload)


class Responder:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self._interaction = interaction
        self._state = _State.UNANSWERED
        self._lock = asyncio.Lock()  # discord.py's is_done() turns true only once Discord has replied
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self._thinking_in_public = False
        self.expects_public = False
        self.secrecy = Secrecy.PUBLIC  # of the options, which Discord shows to whoever sees the first answer
        self.is_about_npc = False
        self.unannounced: set[int] = set()  # NPCs whom they name, and the channel does not know by that name
        self.saved = False
        self.shown: list[Sent] = []

    @property
    def hides_options(self) -> bool:
        return self.secrecy.must_hide(self.is_about_npc) or bool(self.unannounced)

    @property
    def can_update(self) -> bool:
        """Whether the tapped message is still this interaction's to replace."""
        return self._interaction.message is not None and not self.shown

    def stop(self) -> None:
        self._timer.cancel()

    async def private(self, card: Card) -> None:
        await self.send(card, private=True)

    async def public(self, card: Card) -> None:
        await self.send(card, private=False)

    async def send(self, card: Card, *, private: bool) -> None:
        async with self._lock:
            if self.hides_options and not private and self._state is _State.UNANSWERED:
                await self._send_first({"content": _ASIDE}, private=True)
            if self._state is _State.UNANSWERED and (plain := rendering.plain_message(card)):
                await self._answer(send_plainly(self._interaction, plain, private))
                self.shown.append(Sent(0, None, private, self._interaction.edit_original_response))
                return
            first, *more = rendering.messages(card)
            if card.file:  # a first answer must finish uploading within the three seconds
                await self._defer_now(in_public=not private)
            if sent := await self._send_first(first, private):
                self.shown.append(Sent(sent[0], card.subject, private, sent[1]))
            await self._run_on(more, private)

    async def update(self, card: Card) -> None:
        """Puts a card in place of the message whose control was used."""
        interaction = self._interaction
        first, *more = rendering.messages(card, bool(interaction.message and interaction.message.flags.components_v2))
        private = not interaction.message or interaction.message.flags.ephemeral
        async with self._lock:
            if self._state is _State.UNANSWERED:
                await self._answer(interaction.response.edit_message(**rendering.as_edit(first)))
            else:
                await interaction.edit_original_response(**rendering.as_edit(first))
            if interaction.message:
                self.shown.append(
                    Sent(interaction.message.id, card.subject, private, interaction.edit_original_response)
                )
            await self._run_on(more, private)

    async def remove_buttons(self) -> None:
        """From the message that was tapped, which is otherwise still true."""
        async with self._lock:
            if self._state is _State.UNANSWERED:
                await self._answer(self._interaction.response.edit_message(view=None))
            else:
                await self._interaction.edit_original_response(view=None)

    async def _run_on(self, more: Sequence[Message], private: bool) -> None:
        for message in more:
            await self._interaction.followup.send(**message, ephemeral=private)

    async def form(self, form: Form, address: str, typed: Sequence[str] = ()) -> None:
        async with self._lock:
            if self._state is not _State.UNANSWERED:
                raise Refusal("I was too slow to open that form. Tap it again.")
            await self._answer(self._interaction.response.send_modal(rendering.modal(form, address, typed)))

    async def _send_first(self, message: Message, private: bool) -> tuple[int, Editor] | None:
        interaction = self._interaction
        if self._state is _State.UNANSWERED:
            sent = await self._answer(interaction.response.send_message(**message, ephemeral=private))
            return (sent.message_id, interaction.edit_original_response) if sent and sent.message_id else None
        if self._state is _State.THINKING:
            # An edit can neither change who sees the message nor ping anyone.
            fits = private != self._thinking_in_public and "allowed_mentions" not in message
            neutral = {"content": "I have answered in private." if private else _ASIDE}
            edited = await interaction.edit_original_response(**rendering.as_edit(message if fits else neutral))
            self._state = _State.ANSWERED
            if fits:
                return edited.id, interaction.edit_original_response
        followup: discord.WebhookMessage = await interaction.followup.send(**message, ephemeral=private, wait=True)
        return followup.id, followup.edit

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
                await self._defer_now(self.expects_public and not self.hides_options)
            except DISCORD_FAILURES as error:
                log.warning("Could not defer an interaction: %s", error)

    async def _defer_now(self, in_public: bool) -> None:
        if self._state is not _State.UNANSWERED:
            return
        self._thinking_in_public = in_public
        await self._answer(self._interaction.response.defer(ephemeral=not in_public))
        if self._interaction.type is discord.InteractionType.application_command:
            self._state = _State.THINKING
