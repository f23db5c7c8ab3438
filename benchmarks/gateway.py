"""The stand-in's gateway: the WebSockets over which it sends events."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Literal

from aiohttp import web

from benchmarks import payloads
from benchmarks.payloads import Json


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


class Gateway:
    def __init__(self, guild_ids: list[int]) -> None:
        self.guild_ids = guild_ids
        self.application_id = payloads.APPLICATION_ID
        self.shards: defaultdict[int, Shard] = defaultdict(Shard)
        self.mishaps: deque[Literal["unavailable", "no hello"]] = deque()  # for the next connections
        self.port = 0

    @property
    def gateway_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/gateway"

    async def _serve_gateway(self, request: web.Request) -> web.WebSocketResponse:
        mishap = self.mishaps.popleft() if self.mishaps else None
        if mishap == "unavailable":
            raise web.HTTPServiceUnavailable
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        if mishap == "no hello":
            await socket.close(code=4000)
            return socket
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
                for missed in [sent for sent in shard.recent if sent["s"] > event["d"]["seq"]]:
                    await socket.send_json(missed)
                shard.socket = socket
                await shard.dispatch("RESUMED", {})
        return socket

    async def _identify(self, socket: web.WebSocketResponse, shard_id: int, shard_count: int) -> None:
        shard = self.shards[shard_id]
        shard.socket = socket
        guild_ids = [guild_id for guild_id in self.guild_ids if (guild_id >> 22) % shard_count == shard_id]
        ready = {
            "user": payloads.user(self.application_id),
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids],
            "session_id": str(shard_id),
            "resume_gateway_url": self.gateway_url,
            "shard": [shard_id, shard_count],
        }
        await shard.dispatch("READY", ready)
        for guild_id in guild_ids:
            await shard.dispatch("GUILD_CREATE", payloads.guild(guild_id))
        shard.connected.set()
