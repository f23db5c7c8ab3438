"""Every command and form, with hostile but legal text, at the largest legal table.

It reads the command tree and follows every button, so new commands are covered too.
"""

import re
import unicodedata
from collections import Counter

import pytest
from discord import AppCommandOptionType
from sqlalchemy import event

from engine import limits
from engine.actors import Actor
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.text.wording import units
from storage.store import TableLookup
from tests.playing import controls_of, markup_of, text_of
from tests.samples import MIKA, character, like, upload

TEXTS = {
    "marks": "e" + "\u0301\u0316" * 2999,
    "surrogates": "\ud83d x\udc00\x00²",
    "markup": "*_~`|[x](y)<@1>@everyone\\\n# ",
    "scripts": "🎲" * 50 + "한국 עברית ก็",
    "longest name": "*" * limits.NAME_LENGTH,
    "longest note": "_🎲" * (limits.NOTE_LENGTH // 2),
    "longest": "9," * 3000,
    "punctuation": " - ",
}
PLAYERS = 41
# Each would end the walk early.
LEFT_ALONE = ("table.erase", "privacy.forget", "setup.", "roster.delete", "undo.made")
MOST_QUERIES, MOST_MESSAGES, MOST_NORMALISED = 1000, 40, limits.TYPED_LENGTH


def awkward(number, length):
    return f"{number:03}".rjust(length, "*").replace("**", "*🎲", 4)


class Walk:
    def __init__(self, table, person, text):
        self.table, self.person, self.text = table, person, text
        self.tapped, self.queries = Counter(), 0
        database = table.env.bot.store.database
        for engine in {database._reader.sync_engine, database._writer.sync_engine}:
            event.listen(engine, "before_cursor_execute", self.count_query)

    def count_query(self, *_):
        self.queries += 1

    async def check(self, road, doing):
        self.queries = 0
        reply = await doing
        assert self.queries <= MOST_QUERIES, road
        assert len(reply.messages) <= MOST_MESSAGES, road
        for message in reply.messages:
            assert_fits(message, road)
        if reply.result.modal:
            boxes = [component["component"] for component in reply.result.modal["components"]]
            typed = [
                [box["options"][0]["value"]]
                if "options" in box
                else self.text[: box["max_length"]]
                if "max_length" in box
                else ("x.png", b"x")
                for box in boxes
            ]
            await self.check(f"{road} > form", self.person.submit(reply, *typed))
        for message in reply.messages:
            for control in controls_of(message):
                address = control["custom_id"]
                self.tapped[kind := re.sub(r"\d+", "", address)] += 1
                if self.tapped[kind] <= 2 and not control.get("disabled") and not address.startswith(LEFT_ALONE):
                    values = [option["value"] for option in control.get("options", [])][: control.get("min_values", 1)]
                    await self.check(f"{road} > {kind}", self.person.send_control(message, address, values))

    async def command(self, command):
        sensible = {
            "skill": "wit",
            "character": "mika",
            "trait": "wit",
            "time": "1 day",
            "item": "bow",
            "target": "All",
        }
        others = {
            AppCommandOptionType.integer: 1,
            AppCommandOptionType.user: self.person.member,
            AppCommandOptionType.attachment: upload(like(MIKA, name=self.text)),
        }
        usual = {
            parameter.display_name: others.get(parameter.type, sensible.get(parameter.display_name, "1"))
            for parameter in command.parameters
            if parameter.required
        }
        name = command.qualified_name
        await self.check(name, self.person.use(name, **usual))
        for option in (parameter for parameter in command.parameters if parameter.type is AppCommandOptionType.string):
            await self.check(f"{name} {option.name}", self.person.use(name, **usual | {option.display_name: self.text}))
            if option.autocomplete:
                await self.person.choices(name, option.display_name, self.text)


def assert_fits(message, road):
    assert "went wrong" not in markup_of(message), road
    assert units(message.content) <= 2000, road
    for embed in message.embeds:
        title, description, footer = (part or "" for part in (embed.title, embed.description, embed.footer.text))
        assert (units(title) <= 256, units(description) <= 4096, units(footer) <= 2048) == (True,) * 3, road
        assert units(title + description + footer) <= 6000, road
        assert not title.endswith("…") or title[:-2] in description, road
    assert units(markup_of(message)) <= 4000 or not message.flags.components_v2, road
    # Only a refusal's echo of what was typed may be cut short.
    body = "\n".join([message.content, *(embed.description or "" for embed in message.embeds)])
    assert not re.search("…(?!”)", body), road
    for control in controls_of(message):
        assert (units(control.get("label", "")) <= 80, len(control["custom_id"]) <= 100) == (True, True), road


@pytest.fixture
async def table(table, monkeypatch):
    """Every name is as long as can be, and every cap that shows on a card is reached."""
    normalize = unicodedata.normalize

    def bounded(form, text):
        assert len(text) <= MOST_NORMALISED, "this takes time by the square of its length"
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", bounded)
    own = {awkward(n, limits.SKILL_NAME_LENGTH): limits.LARGEST_NUMBER for n in range(limits.OWN_SKILLS - 1)}
    full = like(MIKA, write_ins=own, points={"extra": 99}, awards=[{"points": 1, "note": "*" * 300}] * 200)
    await table.alex.bring(full)

    store = table.env.bot.store
    here = (await store.find_table(TableLookup(table.guild.id, table.channel.id))).table
    model = character(MIKA, table_id=here.id)
    cast = [
        model.but(name=awkward(n, limits.NAME_LENGTH), owner_id=n, owner_name="_" * 32, active=True)
        for n in range(1, PLAYERS)
    ]
    cast += [model.but(name=f"{'_' * 56} {n}", owner_id=None) for n in range(limits.NPCS_PER_TABLE - 1)]
    async with store.write(Actor(1, table.gm.id, "Gail", table.channel.id, 0, here, is_gm=True), table.dice, 1) as work:
        await work.record(Action(Kind.TABLE, Visibility.HIDDEN, changes=[Change(None, member) for member in cast]))
    table.party = [member.name for member in cast if member.active]
    await table.gm.use("fight start", character=", ".join(["Everyone", *(member.name for member in cast[-9:])]))
    return table


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.slow
async def test_no_text_breaks_any_command_or_form(table, kind):
    # Players have fewer commands, so they take every other text.
    for person in (table.alex, table.gm)[list(TEXTS).index(kind) % 2 :]:
        walk = Walk(table, person, TEXTS[kind])
        for command in table.commands:
            await walk.command(command)
        assert len(walk.tapped) > 15


async def whole(person, reply):
    more = await person.tap(reply, "Show all") if "Show all" in reply.labels else reply
    return "".join(map(text_of, more.messages)).replace("\n", "")


async def test_nobody_falls_off_a_card(table):
    gm, note = table.gm, TEXTS["longest note"]
    ask = await gm.use("ask", skill="wit", note=note)
    for _ in range(15):
        await gm.pick(ask, "GM: roll for", ask.find("GM: roll for")[1]["options"][0]["value"])
    uses = [
        lambda: gm.use("fight show"),
        lambda: gm.use("roll", skill="wit", note=note),
        lambda: gm.use("reveal"),
        lambda: gm.use("award", points=1, note=note),
        lambda: gm.use("undo"),
        lambda: gm.use("damage", character="Everyone", amount=1),
        lambda: gm.use("fight end"),
    ]
    for use in (None, *uses):
        reply = await use() if use else ask
        text = await whole(gm, reply)
        assert [name for name in table.party if name not in text] == [], reply.text[:40]
    await gm.use("roll", skill="wit", note=note)
    log = await gm.tap(await gm.use("log"), "Older")
    assert (await whole(gm, log)).count(note) == 12
