"""The HTTP requests that send and edit messages.

They take Discord's JSON and go through discord.py's HTTP clients, which handle rate limits and retries. Its
higher-level methods build and parse objects that nothing here needs, at a sixth of the cost of a check.
"""

import json
from enum import IntEnum
from io import BytesIO
from typing import Any, NamedTuple

import aiohttp
import discord
from discord.http import MultipartParameters, Route
from discord.webhook.async_ import async_context

from cogs.ui.rendering import Json, Message
from engine.text.wording import listed

_MISSING_ACCESS = 50001


class MissingPermission(Exception):
    """Discord refused a post in a channel. The text tells a user which permission the bot needs."""


DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError, MissingPermission)


class Callback(IntEnum):
    """The kinds of first response to an interaction."""

    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7
    FORM = 9


def is_invalid_request(error: BaseException) -> bool:
    """Return whether Discord rejected the request's contents, which is a bug in the bot rather than an outage."""
    return isinstance(error, discord.HTTPException) and error.status == 400


def _encode(message: Message) -> MultipartParameters:
    """Return a message as a request's parameters: plain JSON, or a multipart form if it has a file."""
    if message.file is None:
        return MultipartParameters(message.body, None, None)
    upload = discord.File(BytesIO(message.file.data), message.file.name)
    body = {**message.body, "attachments": [{"id": 0, "filename": upload.filename}]}
    form: list[Json] = [
        {"name": "payload_json", "value": json.dumps(body)},
        {
            "name": "files[0]",
            "value": upload.fp,
            "filename": upload.filename,
            "content_type": "application/octet-stream",
        },
    ]
    return MultipartParameters(None, form, [upload])


async def respond(
    interaction: discord.Interaction[Any], kind: Callback, data: Json | None = None, return_id: bool = False
) -> int:
    """Make an interaction's first response. Return the id of its message if `return_id` is set, and otherwise 0."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    payload = {"type": kind.value, "data": data} if data else {"type": kind.value}
    query = {"with_response": "1"} if return_id else None
    response = await async_context.get().request(route, interaction._session, payload=payload, params=query)
    return int(response["interaction"]["response_message_id"]) if return_id else 0


class Webhook(NamedTuple):
    """Sends and edits one interaction's messages. It needs no permission, but its token lasts only 15 minutes."""

    application_id: int
    token: str
    session: aiohttp.ClientSession

    @classmethod
    def of(cls, interaction: discord.Interaction[Any]) -> "Webhook":
        return cls(interaction.application_id, interaction.token, interaction._session)

    async def send(self, message: Message) -> int:
        """Send a follow-up, and return its id."""
        path = "/webhooks/{webhook_id}/{webhook_token}"
        route = Route("POST", path, webhook_id=self.application_id, webhook_token=self.token)
        return await self._request(route, message, {"wait": "1"})

    async def edit(self, message: Message, follow_up_id: int | None = None) -> int:
        """Replace a follow-up, or by default the first response, and return its id."""
        return await self._request(self._edit_route(follow_up_id), message.as_edit())

    async def remove_controls(self) -> None:
        """Take the buttons and menus off the first response."""
        await self._request(self._edit_route(None), Message({"components": []}))

    def _edit_route(self, follow_up_id: int | None) -> Route:
        """Return the API route that edits a follow-up or, for None, the first response."""
        # discord.py queues requests by webhook_id and token. With no webhook_id, a rate-limited edit
        # does not hold up this interaction's follow-ups.
        path = f"/webhooks/{self.application_id}/{{webhook_token}}/messages/{follow_up_id or '@original'}"
        return Route("PATCH", path, webhook_token=self.token)

    async def _request(self, route: Route, message: Message, query: Json | None = None) -> int:
        """Send a message to an API route, and return the id of the message in Discord's response."""
        payload, form, files = _encode(message)
        response = await async_context.get().request(
            route, self.session, payload=payload, multipart=form, files=files, params=query
        )
        return int(response["id"])


async def post_in_channel(client: discord.Client, channel_id: int, message: Message) -> int:
    """Post a message as the bot, and return its id."""
    try:
        response = await client.http.send_message(channel_id, params=_encode(message))
    except discord.Forbidden as error:
        missing = ["View Channel"] if error.code == _MISSING_ACCESS else _missing_permissions(client, channel_id)
        text = f"I can't post in <#{channel_id}>. A server admin must give me {listed(missing)} there."
        raise MissingPermission(text) from error
    return int(response["id"])


async def edit_in_channel(client: discord.Client, channel_id: int, message_id: int, message: Message) -> None:
    """Replace one of the bot's public messages, however old it is. This needs View Channel."""
    await client.http.edit_message(channel_id, message_id, params=_encode(message.as_edit()))


def _missing_permissions(client: discord.Client, channel_id: int) -> list[str]:
    """Name the permissions for posting that the bot lacks in a channel, or all of them if the cache can't tell."""
    channel = client.get_channel(channel_id)
    granted = discord.Permissions.none()
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        granted = channel.permissions_for(channel.guild.me)
    if isinstance(channel, discord.Thread):
        needed = {"Send Messages in Threads": granted.send_messages_in_threads}
    else:
        needed = {"Send Messages": granted.send_messages}
    needed["Embed Links"] = granted.embed_links
    return [name for name, is_granted in needed.items() if not is_granted] or list(needed)
