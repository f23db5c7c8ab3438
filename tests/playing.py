"""People at a simulated table. Every interaction is checked for what SimCord itself lets pass."""

import re
from contextlib import asynccontextmanager
from functools import partial
from io import BytesIO

import discord
import simcord
from pypdf import PdfReader
from simcord.actors import InteractionType, _component_interaction, _dispatch_actor_interaction, serializers
from simcord.builders import ChannelHandle
from simcord.components import walk_components

from bot import make_bot
from settings import Settings
from tests.samples import Dice, upload


class Simulation(simcord.Env):
    """SimCord's environment, checking more often whether the bot has finished its work."""

    def __init__(self, bot):
        super().__init__(bot, settle_timeout=60)

    async def _settle_internal(self, **options):
        # SimCord polls every 50 ms, which is far longer than most commands take, and has no setting for it.
        await super()._settle_internal(**options | {"idle": 0.002})


def new_bot(database_url, dice, per_minute=0):
    settings = Settings(
        _env_file=None, database_url=database_url, shard_count=1, shard_ids=None, commands_per_minute=per_minute
    )
    return make_bot(settings, dice)


def markup_of(message):
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
    parts += [component.get("content") for component in _components_of(message)]
    return "\n".join(filter(None, parts))


def text_of(message):
    """As it reads on screen: without our bold and small print, or the escapes in users' text."""
    return re.sub(r"\\(.)|\*\*|^-# |^### ", lambda found: found[1] or "", markup_of(message), flags=re.MULTILINE)


def _components_of(message):
    return walk_components([row if isinstance(row, dict) else row.to_dict() for row in message.components])


def controls_of(message):
    return [component for component in _components_of(message) if component.get("custom_id")]


class Reply:
    """What came back from one interaction. It follows later edits to those messages."""

    def __init__(self, result, picked_from=None):
        assert result.acknowledged, "the interaction went unanswered"
        self.result = result
        # A pick always redraws its message. If that reads as it did, the answer is in the follow-ups.
        self._only_reset_a_menu = (
            picked_from is not None and result.followups and markup_of(result.response) == picked_from
        )

    @property
    def messages(self):
        first = None if self._only_reset_a_menu else self.result.response
        return [message for message in (first, *self.result.followups) if message]

    @property
    def text(self):
        return text_of(self.messages[0])

    @property
    def all_text(self):
        return "\n".join(map(text_of, self.messages))

    @property
    def private(self):
        return all(message.ephemeral for message in self.messages)

    @property
    def labels(self):
        return [control["label"] for message in self.messages for control in controls_of(message) if "label" in control]

    @property
    def blanks(self):
        """A form's labels and prefilled values."""
        return {
            component["label"]: component["component"].get("value", "") for component in self.result.modal["components"]
        }

    async def file(self, place=0):
        attachment = [attachment for message in self.messages for attachment in message.attachments][place]
        assert attachment.size <= 10 * 1024 * 1024
        return attachment.filename, await attachment.read()

    def find(self, start):
        found = [
            (message, control)
            for message in self.messages
            for control in controls_of(message)
            if (control.get("label") or control.get("placeholder")).startswith(start)
        ]
        assert found, f"no control starts with {start!r} on {self.all_text!r}"
        return min(found, key=lambda pair: len(pair[1].get("label", "")))

    def refused(self, words):
        """True, or else it fails: a private line with these words, and none that people search for."""
        assert self.private, self.all_text
        assert words in self.all_text, self.all_text
        assert not re.search(r"Success|Failure|Rolled \d|\d% chance", self.all_text)
        return True


class Posted(Reply):
    """One message in a channel, as it reads now."""

    def __init__(self, channel, viewer, message_id):
        self._history, self._id = partial(channel.history, viewer=viewer), message_id

    @property
    def messages(self):
        return [message for message in self._history() if message.id == self._id]


class Person:
    def __init__(self, member, channel):
        self.member = member
        self.channel = channel
        self.id = member.id

    def at(self, channel):
        return Person(self.member, channel)

    async def use(self, command, /, **options):
        options = {name: value.member if isinstance(value, Person) else value for name, value in options.items()}
        takes_dice = ("change",) if command == "track" else ("amount", "damage")
        options |= {name: str(options[name]) for name in takes_dice if name in options}
        return Reply(await self.member.slash(self.channel, command, **options))

    async def tap(self, reply, label):
        message, button = reply.find(label)
        return Reply(await self.member.click(message, custom_id=button["custom_id"]))

    async def pick(self, reply, prompt, *values):
        message, menu = reply.find(prompt)
        before = markup_of(message)
        return Reply(await self.member.select(message, list(values), custom_id=menu["custom_id"]), before)

    async def submit(self, form, *values):
        reply = Reply(
            await self.member.submit_modal(
                form.result,
                {str(n): value if isinstance(value, list | tuple) else str(value) for n, value in enumerate(values)},
            )
        )
        assert reply.result.modal is None, "a form can't answer a form"
        return reply

    async def fill(self, reply, label, *values):
        return await self.submit(await self.tap(reply, label), *values)

    async def send_control(self, message, custom_id, values=None):
        """A tap from an outdated screen, or on a control that the person was never shown."""
        env = self.member._env
        data = {"custom_id": custom_id, "component_type": 3 if values else 2, **({"values": values} if values else {})}
        stored = env.backend.get_message(self.channel.id, message.id)
        before = markup_of(message) if values else None
        return Reply(await _component_interaction(self.member, stored, data), before)

    async def send_form(self, message, custom_id, values):
        """A form that was opened before the test began."""
        blanks = [
            {"type": 18, "component": {"type": 4, "custom_id": str(n), "value": value}}
            for n, value in enumerate(values)
        ]
        stored = self.member._env.backend.get_message(self.channel.id, message.id)
        extra = {"message": dict(serializers.message_payload(self.member._env.backend, stored))}
        data = {"custom_id": custom_id, "components": blanks}
        return Reply(
            await _dispatch_actor_interaction(
                self.member, InteractionType.MODAL_SUBMIT, self.channel, data, extra=extra, source_message_id=stored.id
            )
        )

    async def choices(self, command, option, typed="", /, **filled):
        choices = await self.member.autocomplete(self.channel, command, option, typed, **filled)
        assert len(choices) <= 25
        assert all(1 <= len(choice["name"]) <= 100 and 1 <= len(choice["value"]) <= 100 for choice in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def suggestions(self, command, option, typed="", /, **filled):
        return list(await self.choices(command, option, typed, **filled))

    async def bring(self, document):
        reply = await self.use("character import", file=upload(document), npc=False)
        assert "joins the table" in reply.text, reply.text
        return reply

    async def sheet(self, **options):
        """Its overview and its skills."""
        card = await self.use("sheet", **options)
        overview = card.text
        if "Skills" not in card.labels:
            return overview
        page = await self.tap(card, "Skills")
        menus = [control.get("options", ()) for control in controls_of(page.messages[0])]
        values = [f"{option['label']} {option['description'].split(' · ')[0]}" for menu in menus for option in menu]
        return "\n".join([overview, page.text, *values])

    async def open_sheet(self, *labels, **options):
        """Send /sheet, tap these buttons in turn, and return the last reply."""
        reply = await self.use("sheet", **options)
        for label in labels:
            reply = await self.tap(reply, label)
        return reply

    def newest(self):
        """The last message that everyone in the channel can see."""
        public = [message for message in self.channel.history(viewer=self.member) if not message.flags.ephemeral]
        return Posted(self.channel, self.member, public[-1].id)

    async def play(self, label):
        return await self.tap(self.newest(), label)

    def sees(self):
        return [text_of(message) for message in self.channel.history(viewer=self.member)]


class Table:
    """A server with a GM, an admin who is no GM, and two players."""

    def __init__(self, env, database_url, dice):
        self.env, self.database_url, self.dice = env, database_url, dice
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm_role = self.guild.create_role("GM")
        self.admin_role = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.gm, self.admin = self.person("Gail", self.gm_role), self.person("Ada", self.admin_role)
        self.alex, self.sam = self.person("Alex"), self.person("Sam")

    @property
    def commands(self):
        return [
            command
            for command in self.env.bot.tree.walk_commands()
            if isinstance(command, discord.app_commands.Command)
        ]

    def person(self, name, *roles):
        return Person(self.guild.add_member(self.env.create_user(name), roles=roles), self.channel)

    def thread(self, name="aside", private=False):
        thread = self.env.backend.create_thread(self.channel.id, name, self.gm.id, type=12 if private else 11)
        return ChannelHandle(self.env, self.guild, thread)

    async def name_gm(self, gm):
        """Name the first GM, so that the admin is no longer one."""
        await self.admin.tap(await self.admin.use("setup", gm=gm), "Name only them")

    async def other_table(self, name="other"):
        """A channel that is a table of its own, and its GM."""
        channel = self.guild.create_text_channel(name)
        gm = self.person(f"{name}-gm", self.admin_role).at(channel)
        await gm.use("setup", here=True)
        return channel, gm

    def elsewhere(self, person):
        """The same user, as an admin of another server."""
        guild = self.env.create_guild("Elsewhere")
        role = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        return Person(guild.add_member(person.member.user, roles=[role]), guild.create_text_channel("general"))

    async def restart(self, per_minute=0):
        old = self.env.bot
        await self.env.restart_bot(new_bot(self.database_url, self.dice, per_minute))
        await old.store.database.close()

    def pinged(self):
        """Whom the latest new message that pinged anyone was allowed to ping."""
        sent = (
            request.json.get("data", request.json)
            for request in self.env.http_requests
            if request.method == "POST" and request.json and request.json.get("type") != 7
        )
        return [users for body in sent if (users := body.get("allowed_mentions", {}).get("users"))][-1]

    async def reference(self, name):
        """The value that autocomplete gives for this character."""
        return next(f"id:{row.id}" for row in await self.rows("SELECT id, name FROM characters") if row.name == name)

    async def rows(self, sql):
        async with self.env.bot.store.database.read() as connection:
            return (await connection.exec_driver_sql(sql)).all()


@asynccontextmanager
async def seated(database_url):
    dice = Dice()
    env = Simulation(new_bot(database_url, dice))
    await env.start()
    try:
        yield Table(env, database_url, dice)
    finally:
        await env.shutdown()
        await env.bot.store.database.close()
    env.raise_errors()


def pdf_text(data):
    return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(data)).pages)
