"""People at a table, who send commands and files, read the cards that come back, and tap them."""

import asyncio
import json
import re
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

from benchmarks import payloads
from benchmarks.payloads import Json
from benchmarks.stand_in import Exchange, StandIn

Upload = tuple[str, bytes]

_COMMAND, _COMPONENT, _AUTOCOMPLETE, _FORM = 2, 3, 4, 5
_USER, _ATTACHMENT = 6, 11
_IN_VIEW, _TO_FOLLOW = 10, 60


@dataclass(frozen=True)
class Member:
    id: int


class StandInWithFiles(StandIn):
    """A stand-in that also keeps the bot's files, serves attachments, and knows each channel's latest messages."""

    def __init__(self, guild_ids: list[int], shard_count: int = 1) -> None:
        super().__init__(guild_ids, deadline=float("inf"))  # late answers are timed, not rejected
        self.shard_count = shard_count
        self.received: list[Upload] = []
        self.latest: defaultdict[int, deque[Json]] = defaultdict(lambda: deque(maxlen=_IN_VIEW))
        self.changed: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)
        self._attached: dict[str, bytes] = {}

    async def _body(self, request: web.Request, *more: Any) -> Json:
        if request.content_type == "multipart/form-data":
            for part in (await request.post()).values():
                if isinstance(part, web.FileField):
                    self.received.append((part.filename, part.file.read()))
        return await super()._body(request, *more)

    async def _rest(self, request: web.Request) -> web.Response:
        attached = self._attached.pop(request.path, None)
        return await super()._rest(request) if attached is None else web.Response(body=attached)

    def _post(self, channel_id: int, sent: Json) -> Json:
        self.latest[int(channel_id)].appendleft(message := super()._post(channel_id, sent))
        self.changed[int(channel_id)].set()
        return message

    def _edit(self, message_id: int, sent: Json) -> Json:
        message = super()._edit(message_id, sent)
        self.changed[int(message["channel_id"])].set()
        return message

    def attach(self, file: Upload) -> Json:
        path = f"/api/attached/{next(self._ids)}"
        name, self._attached[path] = file
        url = f"http://127.0.0.1:{self.port}{path}"
        return {"id": "1", "filename": name, "size": len(file[1]), "url": url, "proxy_url": url}

    async def interact(self, kind: int, data: Json, guild: int, user: int, admin: bool, **more: Json) -> Exchange:
        return await self.repeat(payloads.interaction(0, kind, data, guild, user, admin) | more)

    async def repeat(self, payload: Json) -> Exchange:
        """Deliver a payload as a new interaction, on its server's shard."""
        number, shard = next(self._ids), (int(payload["guild_id"]) >> 22) % self.shard_count
        return await self._deliver(payload | {"id": str(number), "token": f"token{number}"}, shard)


@dataclass
class Table:
    """The people at one server's table. Every answer that they get must hold the words that they expect."""

    discord: StandInWithFiles
    guild: int
    gm: int = 1
    patience: float = 90
    played: list[tuple[str, Exchange]] = field(default_factory=list)

    @property
    def players(self) -> list[int]:
        return [self.guild + seat for seat in range(1, 6)]

    async def send(self, user: int, command: str, /, **options: object) -> Exchange:
        """Send a command, without waiting for the answer."""
        special = {name: value for name, value in options.items() if isinstance(value, tuple | Member)}
        data = payloads.command(command, options | dict.fromkeys(special, "1"))
        for option in data["options"][0]["options"] if " " in command else data["options"]:
            if isinstance(given := special.get(option["name"]), Member):
                option |= {"type": _USER, "value": str(given.id)}
                member: Json = {"roles": [], "joined_at": None, "flags": 0}
                data["resolved"] = {"users": {given.id: payloads.user(given.id)}, "members": {given.id: member}}
            elif given:
                option["type"], data["resolved"] = _ATTACHMENT, {"attachments": {"1": self.discord.attach(given)}}
        return await self.discord.interact(_COMMAND, data, self.guild, user, user == self.gm)

    async def _answered(self, name: str, exchange: Exchange, expected: str) -> Exchange:
        if expected not in (await exchange.answer(self.patience)).text and exchange.deferred:
            exchange.seconds = 0  # a slow answer is deferred in private, and a public one then follows
            exchange.finished.clear()
            with suppress(TimeoutError):
                await exchange.answer(_TO_FOLLOW)
        if expected not in exchange.text:
            raise RuntimeError(f"Expected {expected!r} of {name}, and got {exchange.text}")
        self.played.append((name, exchange))
        return exchange

    async def use(self, user: int, command: str, expected: str, /, **options: object) -> Exchange:
        return await self._answered(f"/{command}", await self.send(user, command, **options), expected)

    async def type(self, user: int, command: str, expected: str, /, **typed: str) -> Exchange:
        data = payloads.command(command, typed, focused=next(iter(typed)))
        exchange = await self.discord.interact(_AUTOCOMPLETE, data, self.guild, user, user == self.gm)
        return await self._answered("autocomplete", exchange, expected)

    async def press(self, user: int, message: Json, control: str) -> Exchange:
        """Tap a button, without waiting for the answer."""
        data = {"custom_id": address(message, control), "component_type": 2}
        return await self.discord.interact(_COMPONENT, data, self.guild, user, user == self.gm, message=message)

    async def tap(self, user: int, message: Json, control: str, expected: str) -> Exchange:
        return await self._answered(f"tap {control}", await self.press(user, message, control), expected)

    async def submit(self, user: int, form: Exchange, expected: str, file: Upload) -> Exchange:
        """Submit a form with a file, and with its text fields left empty."""
        files = {"attachments": {"1": self.discord.attach(file)}}
        data = {"custom_id": form.messages[0]["custom_id"], "components": [], "resolved": files}
        exchange = await self.discord.interact(_FORM, data, self.guild, user, user == self.gm)
        return await self._answered("form", exchange, expected)

    async def card(self, *controls: str, after: Json | None = None) -> Json:
        """Return the newest message with one of these controls, waiting for one that is newer than `after`."""
        changed, latest = self.discord.changed[self.guild], self.discord.latest[self.guild]
        try:
            async with asyncio.timeout(self.patience):
                while True:
                    for message in latest:
                        is_new = after is None or int(message["id"]) > int(after["id"])
                        if is_new and any(address(message, control) for control in controls):
                            return dict(message)
                    changed.clear()
                    await changed.wait()
        except TimeoutError:
            raise RuntimeError(f"No card has {controls}: {json.dumps(list(latest)[:2])}") from None

    async def files(self, total: int) -> None:
        """Wait until the bot has sent this many files."""
        async with asyncio.timeout(_TO_FOLLOW):
            while len(self.discord.received) < total:  # noqa: ASYNC110
                await asyncio.sleep(0.002)

    async def all_parts(self, after: int = 0) -> None:
        """Wait for the file that follows `after` others, and for as many more parts as its name says."""
        await self.files(after + 1)
        total = re.search(r"-of-(\d+)", self.discord.received[after][0])
        await self.files(after + int(total[1]) if total else 0)


def address(message: Json, control: str) -> str | None:
    """Return the custom id of this control on a message, if it has it."""
    ids = (component["custom_id"] for component in payloads.controls(message))
    return next((custom_id for custom_id in ids if custom_id.partition(":")[0] == control), None)
