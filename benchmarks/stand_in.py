"""A fake Discord on loopback, which drives a real bot process and can fail its requests on purpose."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from aiohttp import web

from benchmarks import payloads
from benchmarks.gateway import Gateway
from benchmarks.payloads import Json

TOKEN = "stand-in-token"
DEADLINE = 3.0
_COMMAND, _COMPONENT, _AUTOCOMPLETE = 2, 3, 4
_MESSAGE, _THINKING, _WAITING, _UPDATE = 4, 5, 6, 7
_EPHEMERAL, _LOADING = 64, 128
_ENTRY_POINT = 4


@dataclass
class Exchange:
    """One interaction, and everything that the bot sent in answer."""

    payload: Json
    sent_at: float = field(default_factory=time.perf_counter)
    finished: asyncio.Event = field(default_factory=asyncio.Event)
    seconds: float = 0
    attempted: bool = False  # the bot has tried to answer
    acknowledged: bool = False
    deferred: bool = False
    private: bool = False  # the first response's visibility
    original_id: int | None = None  # the message that it made, or whose control was used
    uploaded: int = 0  # bytes
    token_expired: bool = False
    messages: list[Json] = field(default_factory=list)

    @property
    def text(self) -> str:
        return json.dumps(self.messages, ensure_ascii=False)

    def add(self, message: Json) -> None:
        self.messages.append(message)
        self.seconds = self.seconds or time.perf_counter() - self.sent_at
        self.finished.set()

    async def answer(self, patience: float = 90) -> Self:
        async with asyncio.timeout(patience):
            await self.finished.wait()
        return self


def _json(body: object, status: int = 200) -> web.Response:
    # discord.py reads JSON only if no charset follows the type, and takes a 429 with no Via for a ban.
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json", "Via": "1.1"}
    )


def _error(status: int, code: int, message: str) -> web.Response:
    return _json({"code": code, "message": message}, status)


class StandIn(Gateway):
    def __init__(self, guild_ids: list[int], deadline: float = DEADLINE) -> None:
        super().__init__(guild_ids)
        self.deadline = deadline
        self.exchanges: dict[str, Exchange] = {}
        self.messages: dict[int, Json] = {}  # as they read now, oldest first
        self.commands: list[Json] = []
        self.registrations = 0
        self.repeated_answers = 0
        self.channel_id: int | None = None  # where interactions come from, if not the server's one channel
        self.closed_channels: set[int] = set()  # where the bot lacks View Channel
        self.failures: deque[int] = deque()  # statuses for the next callbacks
        self.follow_up_failures: deque[int] = deque()  # and for the next follow-ups
        self.edit_failures: deque[int] = deque()  # and for the next edits, through a token or a channel
        self.retry_after = 0.2  # how many seconds a 429 asks the bot to wait
        self.clock_offset = 0.0  # how many seconds Discord's clock is ahead of the bot's
        self.delivery_delay = 0.0  # how old interactions are on arrival, as when the gateway replays them
        self.registration_error: tuple[int, int, str] | None = None  # a status, Discord's code and its words
        self.endpoint_url: str | None = None
        self.uplink = float("inf")  # bytes a second, for files
        self.uploading = asyncio.Event()
        self._requests = 0
        self._ids = self._new_ids()

    def _new_ids(self) -> Iterator[int]:
        """Yield rising ids that hold the time, as Discord's do."""
        latest = 0
        while True:
            latest = max(latest + 1, payloads.snowflake(time.time() + self.clock_offset))
            yield latest

    def expire_tokens(self) -> None:
        """Refuse every token given out so far, as if 15 minutes had passed."""
        for exchange in self.exchanges.values():
            exchange.token_expired = True

    async def quiet(self, seconds: float) -> None:
        """Wait until the bot has made no request for this long."""
        seen = -1
        while seen != self._requests:
            seen = self._requests
            await asyncio.sleep(seconds)

    async def _count_request(self, *_: object) -> None:
        self._requests += 1

    def _fail(self, statuses: deque[int]) -> web.Response:
        return _json({"message": "Failed on purpose", "retry_after": self.retry_after}, statuses.popleft())

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=10 * 2**20)
        app.on_response_prepare.append(self._count_request)
        app.router.add_post("/api/interactions/{id}/{token}/callback", self._callback)
        app.router.add_route("*", "/api/webhooks/{id}/{token}", self._follow_up)
        app.router.add_route("*", "/api/webhooks/{id}/{token}/messages/{message}", self._follow_up)
        app.router.add_route("*", "/api/channels/{channel}/messages", self._in_channel)
        app.router.add_route("*", "/api/channels/{channel}/messages/{message}", self._in_channel)
        app.router.add_route("*", "/api/applications/{id}/commands", self._commands)
        app.router.add_route("*", "/api/{path:.*}", self._rest)
        app.router.add_get("/gateway{slash:/?}", self._serve_gateway)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def send(
        self,
        command: str,
        options: Json,
        guild: int,
        user: int,
        *,
        admin: bool = False,
        focused: str | None = None,
        shard: int = 0,
    ) -> Exchange:
        kind, data = _AUTOCOMPLETE if focused else _COMMAND, payloads.command(command, options, focused)
        return await self._deliver(payloads.interaction(next(self._ids), kind, data, guild, user, admin), shard)

    async def tap(
        self, custom_id: str, guild: int, user: int, admin: bool = False, message: Json | None = None, shard: int = 0
    ) -> Exchange:
        """Tap a button. By default it is on the newest message that has it, or else on a blank one."""
        holders = (
            message
            for message in reversed(self.messages.values())
            if any(control["custom_id"] == custom_id for control in payloads.controls(message))
        )
        message = message or next(holders, None) or self._post(self.channel_id or guild, {})
        data = {"custom_id": custom_id, "component_type": 2}
        payload = payloads.interaction(next(self._ids), _COMPONENT, data, guild, user, admin)
        return await self._deliver({**payload, "message": message}, shard)

    async def _deliver(self, payload: Json, shard: int) -> Exchange:
        channel_id = self.channel_id or int(payload["guild_id"])
        payload["channel"] = payloads.channel(channel_id)
        payload["application_id"] = str(self.application_id)
        payload["app_permissions"] = payloads.app_permissions(can_view=channel_id not in self.closed_channels)
        payload["id"] = str(int(payload["id"]) - (int(self.delivery_delay * 1000) << 22))
        exchange = self.exchanges[payload["token"]] = Exchange(payload, time.perf_counter() - self.delivery_delay)
        await self.shards[shard].dispatch("INTERACTION_CREATE", payload)
        return exchange

    async def _body(self, request: web.Request, exchange: Exchange | None = None) -> Json:
        if request.content_type != "multipart/form-data":
            body: Json = json.loads(await request.read() or "{}")
            return body
        form = await request.post()
        size = sum(len(part.file.read()) for part in form.values() if isinstance(part, web.FileField))
        self.uploading.set()
        await asyncio.sleep(size / self.uplink)
        if request.transport is None:  # the sender gave up part way
            raise web.HTTPBadRequest
        if exchange:
            exchange.uploaded += size
        return dict(json.loads(str(form["payload_json"])))

    def _post(self, channel_id: int, sent: Json) -> Json:
        message_id = next(self._ids)
        self.messages[message_id] = payloads.message(message_id, channel_id, sent)
        return self.messages[message_id]

    def _edit(self, message_id: int, sent: Json) -> Json:
        message = self.messages[message_id]
        message |= {name: sent[name] or empty for name, empty in payloads.EDITABLE.items() if name in sent}
        message["flags"] &= ~_LOADING
        return message

    def _change(self, method: str, message_id: int, sent: Json) -> web.Response:
        if message_id not in self.messages:
            return _error(404, 10008, "Unknown Message")
        if method == "DELETE":
            del self.messages[message_id]
            return web.Response(status=204)
        return _json(self._edit(message_id, sent) if method == "PATCH" else self.messages[message_id])

    async def _callback(self, request: web.Request) -> web.Response:
        exchange = self.exchanges[request.match_info["token"]]
        exchange.attempted = True
        if self.failures:
            return self._fail(self.failures)
        body = await self._body(request, exchange)
        if exchange.acknowledged:
            self.repeated_answers += 1
            return _error(400, 40060, "Already acknowledged")
        if time.perf_counter() - exchange.sent_at > self.deadline:
            return _error(404, 10062, "Unknown interaction")
        kind, sent, payload = body["type"], body.get("data") or {}, exchange.payload
        only_resets_menu = kind == _UPDATE and "values" in payload["data"] and "embeds" not in sent
        exchange.acknowledged, exchange.deferred = True, kind in (_THINKING, _WAITING) or only_resets_menu
        exchange.private = bool(sent.get("flags", 0) & _EPHEMERAL)
        reply: Json = {"interaction": {"id": payload["id"], "type": payload["type"]}, "resource": {"type": kind}}
        if kind in (_MESSAGE, _THINKING):
            flags = sent.get("flags", 0) | (_LOADING if exchange.deferred else 0)
            exchange.original_id = int(self._post(payload["channel"]["id"], {**sent, "flags": flags})["id"])
        elif kind in (_WAITING, _UPDATE):
            exchange.original_id = int(payload["message"]["id"])
        if exchange.original_id:
            reply["interaction"] |= {
                "response_message_id": str(exchange.original_id),
                "response_message_loading": kind == _THINKING,
                "response_message_ephemeral": exchange.private,
            }
            if not exchange.deferred:
                reply["resource"]["message"] = self._edit(exchange.original_id, sent)
        if not exchange.deferred:
            exchange.add(sent)
        return _json(reply) if request.query.get("with_response") else web.Response(status=204)

    async def _follow_up(self, request: web.Request) -> web.Response:
        exchange = self.exchanges[request.match_info["token"]]
        if not exchange.acknowledged:
            return _error(404, 10015, "Unknown Webhook")
        if exchange.token_expired:
            return _error(401, 50027, "Invalid Webhook Token")
        if failures := self.edit_failures if request.method == "PATCH" else self.follow_up_failures:
            return self._fail(failures)
        sent, original_id = await self._body(request, exchange), exchange.original_id or 0
        if sent:
            exchange.add(sent)
        if named := request.match_info.get("message"):
            return self._change(request.method, original_id if named == "@original" else int(named), sent)
        if self.messages.get(original_id, {}).get("flags", 0) & _LOADING:  # the first follow-up takes its place
            return _json(self._edit(original_id, sent))
        return _json(self._post(exchange.payload["channel"]["id"], sent))

    async def _in_channel(self, request: web.Request) -> web.Response:
        channel_id, sent = int(request.match_info["channel"]), await self._body(request)
        if channel_id in self.closed_channels:
            return _error(403, 50001, "Missing Access")
        if request.method == "PATCH" and self.edit_failures:
            return self._fail(self.edit_failures)
        if named := request.match_info.get("message"):
            return self._change(request.method, int(named), sent)
        return _json(self._post(channel_id, sent))

    async def _commands(self, request: web.Request) -> web.Response:
        if request.method == "PUT":
            if self.registration_error:
                return _error(*self.registration_error)
            wanted = await request.json()
            removed_types = {command["type"] for command in self.commands} - {command["type"] for command in wanted}
            if _ENTRY_POINT in removed_types:
                return _error(400, 50240, "You cannot remove this app's Entry Point command in a bulk update")
            self.registrations += 1
            self.commands = [
                {"id": str(next(self._ids)), "application_id": str(self.application_id), **command}
                for command in wanted
            ]
        return _json(self.commands)

    async def _rest(self, request: web.Request) -> web.Response:
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401, 0, "401: Unauthorized")
        known = {
            "users/@me": payloads.user(self.application_id),
            "oauth2/applications/@me": payloads.application(self.application_id, self.endpoint_url),
            "gateway/bot": {"url": self.gateway_url, "shards": 1, "session_start_limit": {}},
        }
        path = request.match_info["path"]
        return _json(known[path]) if path in known else _error(404, 0, "404: Not Found")
