"""Sends an interaction's answers. It defers when the work runs long, and uses the channel when an answer fails."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple, cast

import discord

from cogs.ui import rendering, transport
from cogs.ui.cards import Card, PublicCard
from cogs.ui.rendering import Json, Message
from cogs.ui.secrecy import Secrecy
from cogs.ui.transport import DISCORD_FAILURES as DISCORD_FAILURES
from cogs.ui.transport import Callback, Webhook
from engine.errors import Refusal
from engine.rules.screens import Form
from storage.post_commit import Subject

log = logging.getLogger(__name__)

DEFER_AFTER = 1.5
"""Seconds. Discord allows three, and the trips there and back come out of those."""

FORM_ID_SEPARATOR = "#"
"""Comes between a form's address and the number that makes each opening of it unique."""

_ALREADY_ANSWERED = 40060
_PUBLIC_PLACEHOLDER = "My answer is below."
_PRIVATE_PLACEHOLDER = "I have answered in private."

Editor = Callable[[Message], Awaitable[object]]


class _State(Enum):
    """How far an interaction has been answered: not at all, only by deferring, or with a response."""

    UNANSWERED = auto()
    THINKING = auto()  # a deferred command, whose visibility is now fixed
    ANSWERED = auto()


class Sent(NamedTuple):
    """A message that an interaction sent or replaced."""

    message_id: int  # may be 0 if there is no subject
    subject: Subject | None
    private: bool
    edit: Editor | None  # through the interaction's token, unless it was posted in the channel


class Responder:
    """Sends one interaction's answers, and remembers what has been sent and saved."""

    def __init__(self, interaction: discord.Interaction[Any], can_use_channel: bool) -> None:
        self._interaction = interaction
        self._can_use_channel = can_use_channel
        self._state = _State.UNANSWERED
        self._lock = asyncio.Lock()  # keeps the timer from deferring while a first response is on its way
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self._thinking_in_public = False
        self.started_at = time.perf_counter()
        self.expects_public = False
        self.secrecy = Secrecy.PUBLIC  # of the options, which Discord shows to whoever sees the first answer
        self.may_name_an_npc = False  # known before any lookup, which the timer may not wait for
        self.is_about_npc = False
        self.unannounced: set[int] = set()  # NPCs whom the options name, and the channel does not know by that name
        self.saved = False
        self.opened_form = False
        self.private_failure: Exception | None = None  # why a private answer was lost after the commit
        self.shown: list[Sent] = []
        # Draws the tapped message afresh. It is called just before the first answer, and so after any commit.
        self.redraw_tapped: Callable[[], Awaitable[Card | None]] | None = None

    @property
    def hides_options(self) -> bool:
        """Whether the command's options are secret, so that the first reply, which shows them, must be private."""
        return self.secrecy.must_hide(self.is_about_npc) or bool(self.unannounced)

    @property
    def can_update(self) -> bool:
        """Whether the tapped message is still this interaction's to replace."""
        return self._interaction.message is not None and not self.shown

    @property
    def is_menu_pick(self) -> bool:
        is_component = self._interaction.type is discord.InteractionType.component
        return is_component and "values" in cast("Json", self._interaction.data)

    @property
    def _webhook(self) -> Webhook:
        return Webhook.of(self._interaction)

    def stop(self) -> None:
        """Cancel the timer that would defer."""
        self._timer.cancel()

    async def private(self, card: Card) -> None:
        """Show a card to the user alone."""
        await self._send(card, private=True)

    async def public(self, card: PublicCard) -> None:
        """Show a card to the whole channel."""
        await self._send(card.card, private=False)

    async def _send(self, card: Card, *, private: bool) -> None:
        """Show a card in a new message, or in several if it is long."""
        redraw, self.redraw_tapped = self.redraw_tapped, None
        if redraw and self.can_update and (redrawn := await redraw()):
            await self.update(redrawn)
        first, *rest = rendering.messages(card)
        async with self._lock:
            await self._deliver(self._send_message, first, card.subject, private)
            for message in rest:
                await self._deliver(self._send_message, message, None, private)

    async def update(self, card: Card | PublicCard) -> None:
        """Put a card in place of the message whose control was used. Only a PublicCard can replace a public one."""
        tapped = self._interaction.message
        may_be_public = isinstance(card, PublicCard)
        card = card.card if isinstance(card, PublicCard) else card
        if tapped is None or not (may_be_public or tapped.flags.ephemeral):
            await self.private(card)
            return
        first, *rest = rendering.replacement(card, tapped.flags.components_v2)
        async with self._lock:
            await self._deliver(self._replace_tapped, first, card.subject, tapped.flags.ephemeral)
            for message in rest:
                await self._deliver(self._send_message, message, None, tapped.flags.ephemeral)

    async def update_without_edit(self, message: Message) -> tuple[bool, Editor | None]:
        """Replace the tapped message if the first response can do it, since an edit may be held by a rate limit.

        Return whether it was replaced, and the function that edits it if the interaction has been answered.
        """
        assert self._interaction.message is not None
        replaced = False
        async with self._lock:
            try:
                if message.file:
                    await self._defer(in_public=False)
                elif self._state is _State.UNANSWERED:
                    await self._respond(Callback.UPDATE, message.as_edit().body)
                    replaced = True
            except DISCORD_FAILURES as error:
                if transport.is_invalid_request(error):
                    raise
                log.warning("Discord did not take an answer: %s", error)
        edit = None if self._state is _State.UNANSWERED else self._webhook.edit
        self.shown.append(Sent(self._interaction.message.id, None, self._interaction.message.flags.ephemeral, edit))
        return replaced, edit

    async def remove_buttons(self) -> None:
        """Take the controls off the tapped message. A failure is only logged, since the real answer is yet to come."""
        async with self._lock:
            try:
                if self._state is _State.UNANSWERED:
                    await self._respond(Callback.UPDATE, {"components": []})
                else:
                    await self._webhook.remove_controls()
            except DISCORD_FAILURES as error:
                log.warning("Could not remove a message's buttons: %s", error)

    async def form(self, form: Form, address: str, typed: Sequence[str] = ()) -> None:
        """Open a form, whose submission goes to the control at this address."""
        # A phone may show a form's earlier values again if its id repeats.
        custom_id = f"{address}{FORM_ID_SEPARATOR}{self._interaction.id}"
        async with self._lock:
            if self._state is not _State.UNANSWERED:
                raise Refusal("I was too slow to open that form. Try it again.")
            await self._respond(Callback.FORM, rendering.modal(form, custom_id, typed))
            self.opened_form = True

    async def acknowledge(self) -> bool:
        """Defer in private, and return whether Discord accepted that as the interaction's first response."""
        self.stop()
        try:
            await transport.respond(self._interaction, *self._deferral(in_public=False))
        except DISCORD_FAILURES:
            return False
        self._state = _State.ANSWERED if self._interaction.message else _State.THINKING
        return True

    async def _deliver(
        self,
        send: Callable[[Message, Subject | None, bool], Awaitable[Sent]],
        message: Message,
        subject: Subject | None,
        private: bool,
    ) -> None:
        """Send a message through the interaction. If that fails, post it in the channel unless it is private."""
        try:
            self.shown.append(await send(message, subject, private))
        except DISCORD_FAILURES as error:
            if transport.is_invalid_request(error):
                raise
            if private and self.saved:  # the command may still have something public to say
                self.private_failure = error
                return
            channel_id = self._interaction.channel_id
            if private or not self._can_use_channel or channel_id is None:
                raise
            log.warning("Discord did not take an answer, so it goes to the channel: %s", error)
            message_id = await transport.post_in_channel(self._interaction.client, channel_id, message)
            self.shown.append(Sent(message_id, subject, private=False, edit=None))

    async def _send_message(self, message: Message, subject: Subject | None, private: bool) -> Sent:
        """Send one new message as the first response, an edit of the deferral or a follow-up, whichever fits."""
        if self._state is _State.UNANSWERED:
            if self.hides_options and not private:
                await self._respond(Callback.MESSAGE, rendering.text_message(_PUBLIC_PLACEHOLDER).ephemeral().body)
            elif message.file or self.is_menu_pick:  # a first response must finish uploading within three seconds
                await self._defer(in_public=not private)
            else:
                body = message.ephemeral().body if private else message.body
                message_id = await self._respond(Callback.MESSAGE, body, return_id=subject is not None)
                return Sent(message_id, subject if message_id else None, private, self._webhook.edit)
        webhook = self._webhook
        if self._state is _State.THINKING:
            # An edit can neither change who sees the message nor ping anyone.
            fits = private != self._thinking_in_public and not message.pings
            placeholder = rendering.text_message(_PRIVATE_PLACEHOLDER if private else _PUBLIC_PLACEHOLDER)
            message_id = await webhook.edit(message if fits else placeholder)
            self._state = _State.ANSWERED
            if fits:
                return Sent(message_id, subject, private, webhook.edit)
        message_id = await webhook.send(message.ephemeral() if private else message)
        return Sent(message_id, subject, private, partial(webhook.edit, follow_up_id=message_id))

    async def _replace_tapped(self, message: Message, subject: Subject | None, private: bool) -> Sent:
        """Put a message in place of the one whose control was used."""
        assert self._interaction.message is not None
        if message.file:
            await self._defer(in_public=False)
        if self._state is _State.UNANSWERED:
            await self._respond(Callback.UPDATE, message.as_edit().body)
        else:
            await self._webhook.edit(message)
        return Sent(self._interaction.message.id, subject, private, self._webhook.edit)

    async def _respond(self, kind: Callback, data: Json | None, return_id: bool = False) -> int:
        """Make the one first response that Discord allows. Return its message's id if that is wanted and known."""
        self.stop()
        message_id = 0
        try:
            message_id = await transport.respond(self._interaction, kind, data, return_id)
        except discord.HTTPException as error:
            # discord.py tries again after a server error, and the first try may have got through.
            if error.code != _ALREADY_ANSWERED:
                raise
        self._state = _State.ANSWERED
        return message_id

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer_slow_work())

    async def _defer_slow_work(self) -> None:
        """Defer an interaction that has run long, in public only if nothing secret could show. A failure is logged."""
        async with self._lock:
            try:
                await self._defer(self.expects_public and not (self.hides_options or self.may_name_an_npc))
            except DISCORD_FAILURES as error:
                log.warning("Could not defer an interaction: %s", error)

    async def _defer(self, in_public: bool) -> None:
        """Tell Discord that the answer will come later, unless the interaction has had its first response."""
        if self._state is not _State.UNANSWERED:
            return
        self._thinking_in_public = in_public
        await self._respond(*self._deferral(in_public))
        if self._interaction.message is None:
            self._state = _State.THINKING

    def _deferral(self, in_public: bool) -> tuple[Callback, Json | None]:
        """Return the first response that leaves the real answer for later."""
        tapped = self._interaction.message
        if tapped is None:
            return Callback.DEFERRED_MESSAGE, None if in_public else {"flags": rendering.EPHEMERAL_FLAG}
        if self.is_menu_pick:  # until its menu is drawn again, Discord ignores a second pick of the same entry
            components = [component.to_dict() for component in tapped.components]
            return Callback.UPDATE, {"components": components, "allowed_mentions": {"parse": []}}
        return Callback.DEFERRED_UPDATE, None
