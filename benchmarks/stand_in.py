"""Just enough of Discord, on loopback, to drive a real bot process and to fail it on purpose."""

import asyncio
import itertools
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Self

from aiohttp import web

from benchmarks import payloads
from benchmarks.payloads import Json

TOKEN = "stand-in-token"
DEADLINE = 3.0
_COMMAND, _COMPONENT, _AUTOCOMPLETE = 2, 3, 4
_DEFERRALS = (5, 6)
_EPHEMERAL = 64


@dataclass
class Exchange:
    """One interaction, and all that came back."""

    payload: Json
    sent_at: float = field(default_factory=time.perf_counter)
    finished: asyncio.Event = field(default_factory=asyncio.Event)
    seconds: float = 0
    acknowledged: bool = False
    deferred: bool = False
    private: bool = False  # the first response's visibility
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


@dataclass
class Shard:
    socket: web.WebSocketResponse | None = None
    connected: asyncio.Event = field(default_factory=asyncio.Event)
    sequence: int = 0
    recent: deque[Json] = field(default_factory=lambda: deque(maxlen=200))  # replayed on a resume

    async def dispatch(self, event: str, data: Json) -> None:
        self.sequence += 1
        self.recent.append({"op": 0, "t": event, "s": self.sequence, "d": data})
        if self.socket is not None and not self.socket.closed:
            await self.socket.send_json(self.recent[-1])


def _json(body: object, status: int = 200) -> web.Response:
    # discord.py reads JSON only if no charset follows the type, and takes a 429 with no Via for a ban.
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json", "Via": "1.1"}
    )


class StandIn:
    def __init__(self, guild_ids: list[int], deadline: float = DEADLINE) -> None:
        self.deadline = deadline
        self.guild_ids = guild_ids
        self.shards: defaultdict[int, Shard] = defaultdict(Shard)
        self.exchanges: dict[str, Exchange] = {}
        self.failures: deque[int] = deque()  # statuses for the next callbacks
        self.registrations = 0
        self.repeated_answers = 0
        self.port = 0
        self.channel_id: int | None = None  # where interactions come from, if not the server's one channel
        self._ids = itertools.count(time.time_ns())

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=10 * 2**20)
        app.router.add_post("/api/interactions/{id}/{token}/callback", self._callback)
        app.router.add_route("*", "/api/webhooks/{id}/{token}{rest:.*}", self._follow_up)
        app.router.add_route("*", "/api/{path:.*}", self._rest)
        app.router.add_get("/gateway{slash:/?}", self._gateway)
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

    async def tap(self, custom_id: str, guild: int, user: int, admin: bool = False) -> Exchange:
        data = {"custom_id": custom_id, "component_type": 2}
        payload = payloads.interaction(next(self._ids), _COMPONENT, data, guild, user, admin)
        return await self._deliver({**payload, "message": payloads.message(1, guild, {})}, 0)

    async def _deliver(self, payload: Json, shard: int) -> Exchange:
        if self.channel_id:
            payload["channel"] = payloads.channel(self.channel_id)
        exchange = self.exchanges[payload["token"]] = Exchange(payload)
        await self.shards[shard].dispatch("INTERACTION_CREATE", payload)
        return exchange

    async def _body(self, request: web.Request) -> Json:
        multipart = request.content_type == "multipart/form-data"
        body: Json = json.loads(str((await request.post())["payload_json"]) if multipart else await request.read())
        return body

    async def _callback(self, request: web.Request) -> web.Response:
        if self.failures:
            return _json({"message": "Failed on purpose", "retry_after": 0.2}, self.failures.popleft())
        exchange, body = self.exchanges[request.match_info["token"]], await self._body(request)
        if exchange.acknowledged:
            self.repeated_answers += 1
            return _json({"code": 40060, "message": "Already acknowledged"}, 400)
        if time.perf_counter() - exchange.sent_at > self.deadline:
            return _json({"code": 10062, "message": "Unknown interaction"}, 404)
        sent = body.get("data") or {}
        exchange.acknowledged, exchange.deferred = True, body["type"] in _DEFERRALS
        exchange.private = bool(sent.get("flags", 0) & _EPHEMERAL)
        reply: Json = {"interaction": {"id": exchange.payload["id"], "type": exchange.payload["type"]}}
        if not exchange.deferred:
            exchange.add(sent)
        if body["type"] == 4:
            reply["resource"] = {"type": 4, "message": payloads.message(1, exchange.payload["guild_id"], sent)}
        return _json(reply)

    async def _follow_up(self, request: web.Request) -> web.Response:
        exchange, sent = self.exchanges[request.match_info["token"]], await self._body(request)
        exchange.add(sent)
        return _json(payloads.message(1, exchange.payload["guild_id"], sent))

    async def _rest(self, request: web.Request) -> web.Response:
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        if request.method == "PUT":
            self.registrations += 1
            return _json([])
        gateway = {"url": f"ws://127.0.0.1:{self.port}/gateway", "shards": 1, "session_start_limit": {}}
        known = {
            "users/@me": payloads.user(payloads.APPLICATION_ID),
            "oauth2/applications/@me": payloads.application(),
            "gateway/bot": gateway,
        }
        path = request.match_info["path"]
        return _json(known[path]) if path in known else _json({"code": 0, "message": "404: Not Found"}, 404)

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            event = frame.json()
            if event["op"] == 1:
                await asyncio.sleep(0.1)  # discord.py misreads an ack that beats its own bookkeeping
                await socket.send_json({"op": 11})
            elif event["op"] == 2:
                await self._identify(socket, *event["d"].get("shard", (0, 1)))
            elif event["op"] == 6:
                shard = self.shards[int(event["d"]["session_id"])]
                for missed in [each for each in shard.recent if each["s"] > event["d"]["seq"]]:
                    await socket.send_json(missed)
                shard.socket = socket
                await shard.dispatch("RESUMED", {})
        return socket

    async def _identify(self, socket: web.WebSocketResponse, shard_id: int, shard_count: int) -> None:
        shard = self.shards[shard_id]
        shard.socket = socket
        guild_ids = [each for each in self.guild_ids if (each >> 22) % shard_count == shard_id]
        ready = {
            "user": payloads.user(payloads.APPLICATION_ID),
            "guilds": [{"id": str(each), "unavailable": True} for each in guild_ids],
            "session_id": str(shard_id),
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
            "shard": [shard_id, shard_count],
        }
        await shard.dispatch("READY", ready)
        for each in guild_ids:
            await shard.dispatch("GUILD_CREATE", payloads.guild(each))
        shard.connected.set()
