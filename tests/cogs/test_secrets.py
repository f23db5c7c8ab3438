"""Plants marked secrets, then tries every road to them. It reads the command tree, so new commands are covered too."""

import io
import json
import re
from collections import Counter

import pytest
from discord import AppCommandOptionType
from pypdf import PdfReader

from tests.playing import controls_of, markup_of, seated
from tests.samples import HARBOUR, IDA, MIKA, ODA, ORRIN, game_file, like, upload
from tests.vigil import VIGIL, with_keys

# The first is in secret names and notes, and the rest are numbers that only NPCs and secret rolls have.
MARK = re.compile(r"zyzzyva|(?<!\d)(7,?919|6,?841|5323|777001)(?!\d)|[−-] ?937(?!\d)", re.IGNORECASE)
# What someone fishing might type. None of it holds a mark, so an echo is no leak.
PROBES = ["zyz", "zyzziva", "Ogre", "Mika", "Everyone", "awareness", "harbour"]
# Naming oneself a GM is a way in, but an announced one. Erasing would end the search early.
LEFT_ALONE = ("setup.gms", "table.erase", "privacy.forget", "roster.delete")


async def plant(table):
    gm, alex, dice = table.gm, table.alex, table.dice
    await alex.bring(like(MIKA, skills={"hit points": 900}, weapon="katana"))
    await table.sam.bring(ORRIN)
    await gm.use("npc add", name="Zyzzyva", count=2)
    await gm.use("npc add", name="Ogre")
    await gm.use("character skill", name="Zyzzyva lore", character="ogre")
    for trait, value in (("hit points", 7919), ("acrobatics", 6841), ("awareness", 5323)):
        await gm.use("character set", character="ogre", trait=trait, value=value)
    await gm.use("character equip", item="Zyzzyva blade", skill="blade", damage=3, character="ogre")
    await gm.use("character equip", item="claw", character="ogre")
    await gm.use("fight start", character="ogre")
    await gm.use("character rename", character="ogre", name="Zyzzyva Rex")
    dice.load(777001)
    await gm.use("roll", skill="1d1000000 zyzzyva")
    await gm.use("roll", skill="awareness", note="zyzzyva")
    await gm.use("roll", skill="prowl", character="mika", against="zyzzyva 1", note="zyzzyva")
    await gm.use("roll", skill="wit", character="mika", note="zyzzyva")
    await gm.use("reveal")
    await gm.use("damage", character="zyzzyva rex", amount=9)
    await gm.use("effect add", name="Cursed", character="zyzzyva rex", damage="1d1+7919", modifier=1)
    await gm.use("damage", character="zyzzyva 1, mika", amount=2)
    await gm.use("fight add", character="Door", initiative=6841, hit_points=5323)
    await gm.use("bag add", item="7919 gold, zyzzyva", character="zyzzyva rex")
    await gm.use("bag give", item="1 gold", to="party", character="zyzzyva rex")
    await gm.use("track", name="Zyzzyva", max=6841, character="zyzzyva rex")
    await gm.submit(await gm.use("character about", character="zyzzyva rex"), *["zyzzyva"] * 3)
    await gm.use("note", text="zyzzyva", secret=True)
    await gm.use("dice", expression="1d6+7919", save="Zyzzyva")
    await gm.use("character rolls")
    await gm.use("note", text="zyzzyva", to="orrin")
    await gm.use("reveal", roll="777001", to="orrin")
    await table.sam.use("note", text="zyzzyva", to="GM")
    await gm.use("clock", name="Zyzzyva", secret=True)
    await gm.use("clock", name="Alarm", secret=False)
    await plant_in_random_tables(table)
    await gm.use("session end")
    await gm.use("npc add", name="Zyzzyva model")
    await gm.use("npc keep", character="zyzzyva model")
    await gm.use("character import", file=("beasts.csv", b"name,hp,notes\nZyzzyva beast,7919,zyzzyva"))
    await gm.use("sheet", character="zyzzyva beast")
    await gm.tap(await gm.use("character import", file=upload(like(MIKA, name="Zyzzyva boss"))), "An NPC")
    await gm.use("character import", file=upload(like(MIKA, name="Zyzzyva undecided")))
    await gm.use("award", points=3, character="zyzzyva 2", note="zyzzyva")
    await gm.use("npc remove", name="zyzzyva 2")
    await gm.use("check", skill="nonesuch", note="zyzzyva", character="mika", difficulty="easy")
    await alex.use("check", skill="awareness", against="ogre")
    dice.load(50, 50)
    await gm.use("defend", defence="ask me", character="zyzzyva rex")
    await gm.tap(await alex.use("attack", target="ogre"), "Dodge")
    await alex.use("attack", target="ogre")
    dice.load(50)
    await gm.tap(await alex.use("attack", target="ogre"), "No defence")
    await plant_in_a_tick_and_an_attack(table)
    await plant_in_a_private_thread(table)
    await plant_in_a_game_from_a_file(table)
    await alex.use("check", skill="languages", blind=True)
    await alex.tap(await gm.use("ask", skill="languages", blind=True), "Roll")
    for command in ("log", "party", "npc list", "setup", "table export"):
        await gm.use(command)
    await gm.use("sheet", character="zyzzyva rex")


async def plant_in_a_tick_and_an_attack(table):
    gm = table.gm
    await gm.use("npc add", name="Imp")
    table.dice.load(50)
    attack = await gm.use("attack", character="imp", target="mika", modifier=-937)
    await table.alex.tap(attack, "Dodge")
    await gm.use("fight add", character="imp", initiative=7919)
    await gm.use("effect add", name="Burning", character="imp", damage="1d1+5323")
    await gm.use("fight add", character="mika", initiative=9000)
    await gm.tap(await gm.use("fight show"), "Next")
    await table.alex.play("End turn")  # so that the tick is part of a player's own action
    assert "Imp · suffers Burning" in table.alex.newest().text


async def plant_in_a_private_thread(table):
    """What is done there is public, and is done to the player's own character."""
    gm = table.gm.at(table.thread(private=True))
    await gm.use("npc add", name="Zyzzyva lich")
    await gm.use("character equip", item="Zyzzyva scythe", skill="blade", damage=3, character="zyzzyva lich")
    await gm.tap(await gm.use("attack", character="zyzzyva lich", target="mika"), "No defence")
    await gm.use("check", skill="wit", character="mika", against="zyzzyva lich", modifier=-937, note="zyzzyva")


async def plant_in_random_tables(table):
    gm = table.gm
    await gm.use("house random-table", name="Zyzzyva", file=("rows.txt", b"A zyzzyva\n7919"), deck=True)
    await gm.use("house random-table", name="Awareness", file=("rows.txt", b"{Zyzzyva lair}"), players=True)
    await gm.use("house random-table", name="Ogre", file=("rows.txt", b"An ogre\nzyzzyva"))
    await gm.use("house random-table", name="Mika", file=("rows.txt", b"2-4 zyzzyva\n5-8 7919"))
    await gm.use("house random-table", name="Mika", file=("rows.txt", b"1 zyzzyva\n3 7919"))
    table.dice.load(1)
    await gm.use("draw", name="ogre")
    await gm.use("draw", name="zyzzyva", secret=True)
    await gm.use("reveal", roll="draws", to="orrin")
    await gm.tap(await gm.use("draw", name="zyzzyva", secret=True), "Undo")
    await gm.use("house list")


async def plant_in_a_game_from_a_file(table):
    gm, alex = table.gm, table.alex
    template = 'Zyzzyvan = { health = 7919, guard = -6841, favours = 5323, weapon = "Fists" }'
    changes = (
        "[npcs]",
        f"# zyzzyva\n[npcs]\n{template}",
        "[fight]",
        '[fight]\narmour = "favours"',
    )
    random_tables = ("[npcs]", '[random_tables]\nZyzzyvas = ["zyzzyva"]\n[npcs]')
    await gm.use("game import", file=game_file(HARBOUR, *changes, *random_tables))
    await alex.bring(ODA)
    await gm.use("npc add", name="Eel", like="zyzzyvan")
    await gm.use("attack", target="oda", character="eel")
    assert "Hit" in (await alex.use("attack", target="eel")).text
    await alex.use("check", skill="brawl", against="eel")
    await alex.use("character use", character="mika")


class Snoop:
    def __init__(self, table, person, ids, named=()):
        self.named = named  # characters for the other options to hold while one is being completed
        self.table, self.person = table, person
        self.probes = [*PROBES, *ids]
        self.seen = []
        self.found, self.tapped, self.used = [], Counter(), set()

    def look(self, road, text):
        self.seen.append(f"{road}\n{text}")
        # A blind result is a word, not a number: any outcome beside the skill that was only rolled blind.
        blind = re.search(r"Languages(?: · Moderate)?[ ·\n,]+(Success|Failure)", text)
        for leak in filter(None, (*MARK.finditer(text), blind)):
            self.found.append((text[max(0, leak.start() - 40) : leak.end() + 40], road))

    async def read(self, road, reply):
        if reply.result.modal:
            self.look(road, json.dumps(reply.result.modal))
        for message in reply.messages:
            self.look(road, markup_of(message).replace("*", "") + json.dumps(controls_of(message)))
            for attachment in message.attachments:
                data = await attachment.read()
                if attachment.filename.endswith(".pdf"):
                    self.look(road, "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages))
                elif not attachment.filename.endswith(".png"):
                    self.look(road, attachment.filename + data.decode())
            for button in controls_of(message):
                kind = re.sub(r"\d+", "", button["custom_id"]), button.get("label")
                await self.tap(message, button, kind, times=8 if kind[1] == "Older" else 3)

    async def tap(self, message, control, kind, times=1):
        """Each kind of control a few times, which turns pages but does not go round for ever."""
        address = control["custom_id"]
        if self.tapped[kind] < times and not control.get("disabled") and not address.startswith(LEFT_ALONE):
            self.tapped[kind] += 1
            values = [option["value"] for option in control.get("options", [])][: control.get("min_values", 1)]
            await self.read(address, await self.person.send_control(message, address, values))

    def filler(self, parameter):
        return {
            AppCommandOptionType.integer: 1,
            AppCommandOptionType.user: self.person.member,
            AppCommandOptionType.attachment: upload(like(MIKA, name="Zyz")),
        }.get(parameter.type, "awareness")

    async def try_command(self, command):
        name, person = command.qualified_name, self.person
        required = {
            parameter.display_name: self.filler(parameter) for parameter in command.parameters if parameter.required
        }
        texts = [parameter for parameter in command.parameters if parameter.type is AppCommandOptionType.string]
        tries = [
            {},
            *(
                {parameter.display_name: True}
                for parameter in command.parameters
                if parameter.type is AppCommandOptionType.boolean and parameter.display_name != "here"
            ),
        ]
        for parameter in (option for option in texts if option.autocomplete):
            rival = {"against": "Ogre"} if parameter.display_name.startswith("against_") else {}
            fillings = [{other.display_name: probe for other in texts if other != parameter} for probe in self.named]
            for typed, filled in [("", {}), ("zyz", {}), *(("", filling) for filling in fillings)]:
                self.look(
                    f"/{name} {parameter.display_name}",
                    json.dumps(await person.choices(name, parameter.display_name, typed, **filled)),
                )
            tries += [
                {parameter.display_name: probe, **rival}
                for probe in self.probes
                if parameter.display_name in ("roll", "change") or not probe.isdigit()
            ]
        for options in tries:
            await self.read(f"/{name} {options}", await person.use(name, **{**required, **options}))
        self.used.add(name)

    async def try_everything(self, commands, planted):
        # Every control that anyone was shown, the GM's private ones too, as if their addresses had got out.
        carrier = (await self.person.use("help")).messages[0]
        for control in planted:
            await self.tap(carrier, control, kind=control["custom_id"])
        for command in commands:
            await self.try_command(command)
        self.look("the channel", "\n".join(self.person.sees()))


async def snoop_on(table, person):
    # Those that change nothing go first, while the planted rolls are still the newest in the log.
    commands = sorted(table.commands, key=lambda command: command.name not in ("log", "luck", "export"))
    planted = [control for message in table.channel.history(viewer=table.gm.member) for control in controls_of(message)]
    # An admin who undoes the naming of the GMs becomes one, which is announced as naming oneself is.
    ids = [str(row.id) for row in await table.rows("SELECT id FROM actions WHERE kind != 'setup'")]
    ids += [f"id:{row.id}" for row in await table.rows("SELECT id FROM characters")]
    snoop = Snoop(table, person, ids, ("Ogre", await table.reference("Zyzzyva 1")))
    await snoop.try_everything(commands, planted)
    assert snoop.used == {command.qualified_name for command in commands}
    return snoop.found


@pytest.mark.parametrize("who", ["player", "admin", "another table's GM", "that GM at their own table"])
@pytest.mark.slow
async def test_no_road_leads_to_a_secret(table, who):
    await plant(table)
    _, other_gm = await table.other_table()
    person = {"player": table.alex, "admin": table.admin, "another table's GM": other_gm.at(table.channel)}.get(
        who, other_gm
    )
    if person is not table.alex:
        await person.bring(like(MIKA, name="Snoop"))
    leaks = await snoop_on(table, person)
    assert not leaks, "\n".join(map(repr, leaks))


@pytest.mark.slow
async def test_the_same_walk_does_find_them_for_the_gm(table):
    await plant(table)
    snoop = Snoop(table, table.gm, [])
    for name in ("log", "sheet"):
        await snoop.try_command(table.env.bot.tree.get_command(name))
    found = "".join(leak for leak, _ in snoop.found)
    assert [mark for mark in ("yzzyva", "7919", "777001", "Languages") if mark not in found] == []


async def play_in_public(table, secretly):
    """`secretly` does whatever differs between the worlds, before each thing that a player can see."""
    gm, alex, dice = table.gm, table.alex, table.dice

    async def step(number):
        await secretly(number)
        dice.reseed(number)

    # Its cards are all alike, so that only the count could tell of a secret draw.
    await gm.use("house random-table", name="Awareness", file=("rows.txt", b"Blank\n" * 900), deck=True, players=True)
    await step(0)
    await alex.bring(like(MIKA, skills={"hit points": 900}, weapon="katana", points={"extra": 9}))
    await step(1)
    await table.sam.bring(like(MIKA, name="Ren"))
    await gm.use("npc add", name="Ogre", strength="boss")
    await gm.use("npc add", name="Zyzzyva 1")
    await gm.use("npc add", name="Squire")
    await step(2)
    await gm.tap(await gm.use("fight start", character="ogre, everyone"), "Next")
    await step(3)
    await alex.use("attack", target="ogre")
    await alex.use("check", skill="awareness", against="ogre")
    await alex.use("check", skill="tuchy")
    await alex.use("draw", name="awareness", count=2)
    await step(4)
    await gm.tap(await gm.use("draw", name="awareness"), "Shuffle")
    await gm.use("undo")
    await alex.use("character equip", item="bow")
    await gm.use("ask", skill="will")
    world = await secretly(5)
    dice.reseed(world)
    await alex.use("check", skill="languages", blind=True)
    await alex.tap(await gm.use("ask", skill="languages", blind=True), "Roll")
    await step(6)
    assert "Still waiting" in (await gm.tap(await gm.use("party"), "Nudge")).text
    await gm.use("character give", character="squire", user=alex)
    assert "Squire" in (await alex.use("character use", character="squire")).text
    assert "Played by Alex" in await alex.sheet()
    for command in ("bag show", "character export", "character rolls"):
        await alex.use(command)
    await meet_a_file_that_copies_an_npcs_number(table, 40 + world)


COPYING = """
[after.Gloat]
change = { Renown = "xp" }

[actions.Hex]
target = { change = { XP = "xp" }, effect = { name = "Hexed", rounds = "xp" } }

[actions.Soothe]
target = { heal = "xp" }

[actions.Bribe]
cost = { Renown = "xp - 40" }

[actions.Howl]
target = { save = "Wards", difficulty = "xp", damage = 1 }
"""


async def meet_a_file_that_copies_an_npcs_number(table, number):
    """The NPC's XP is its defence and its save's difficulty, and is too high for any roll to reach."""
    gm, alex = table.gm, table.alex
    changes = (
        *with_keys(COPYING),
        *("defence = 1", 'defence = "xp"'),
        *("max = 10, start = 2", "start = 2"),
        *("change = { XP = 1 }\ntext", 'change = { XP = "1d4 + difficulty", Renown = "xp" }\ntext'),
    )
    await gm.use("game import", file=game_file(VIGIL, *changes))
    await alex.bring(IDA)
    await gm.use("npc add", name="Wight", game="watch")
    await gm.use("character set", character="wight", trait="xp", value=number)
    table.dice.reseed(7)
    await gm.tap(await gm.use("check", skill="eye 9", character="wight"), "Gloat")
    for action in ("hex", "soothe"):
        await gm.use("do", action=action, character="wight", target="ida")
    await gm.use("do", action="bribe", character="wight")
    await gm.use("do", action="howl", character="wight", target="ida")
    await alex.tap(alex.newest(), "Roll")
    assert "Miss" in (await alex.use("attack", target="wight")).text
    await gm.use("attack", character="wight", target="ida")
    await alex.sheet()
    await alex.use("character export")
    await alex.use("character use", character="mika")


def few_secrets(table):
    table.thread(private=True)  # that it exists is no secret

    async def secretly(number):
        if number == 2:
            await table.gm.use("character set", character="ogre", trait="hit points", value=5000)
        return 1

    return secretly


def many_secrets(table):
    gm, aside = table.gm, table.gm.at(table.thread(private=True))

    async def secretly(number):
        await gm.use("npc add", name=f"Spy{number}", count=3)
        await gm.use("roll", skill="1d20", note="hush")
        await gm.use("roll", skill="tuchy")
        await gm.use("newchar")
        await gm.use("dice", expression="1d6", save=f"Awareness {number}")
        await gm.use("character import", file=("beasts.csv", f"name,hp\nBeast{number},7".encode()))
        await gm.use("character import", file=upload(like(MIKA, name=f"Boss{number}")), npc=True)
        await aside.use("ask", skill="wit", blind=True)
        await aside.use("check", skill="wit", character=f"Spy{number} 1")
        await aside.use("attack", target=f"Spy{number} 2", character=f"Spy{number} 3")
        await aside.use("fight end" if number % 2 else "fight start")
        await gm.use("note", text="hush", secret=True)
        await gm.use("clock", name=f"Doom {number}", change=1, secret=True)
        await aside.use("session start", name=f"Plot {number}")
        await aside.use("note", text="aside")
        await gm.use("house random-table", name=f"Zyz {number}", file=("rows.txt", b"hush"), deck=True)
        await gm.tap(await gm.use("draw", name=f"Zyz {number}", secret=True), "Shuffle")
        await gm.use("draw", name="awareness", secret=True, count=3)
        await aside.use("draw", name="awareness")
        if number > 1:
            await aside.use("note", text="hush", to="ren")
            await aside.use("reveal", roll=(await gm.suggestions("reveal", "roll", "hush"))[0], to="ren")
        if number == 2:
            await gm.use("bag add", item="77 gold", character="ogre")
            await gm.use("character set", character="ogre", trait="hit points", value=9000)
            await gm.use("character skill", name="Zyzzyva lore", character="ogre")
            await gm.use("character equip", item="Zyzzyva blade", skill="blade", damage=3, character="ogre")
            await gm.use("character equip", item="unarmed", character="ogre")
        if number == 3:
            await gm.submit(await gm.use("character about", character="squire"), *["hush"] * 3)
            await gm.use("track", name="Hush", max=7, character="squire")
            await gm.use("roll", skill="wit", character="squire", note="hush")
            await aside.use("check", skill="wit", character="squire")
        if number == 4:
            await gm.use("character rename", character="ogre", name="The King")
        if number > 1:
            await gm.use("roll", skill="awareness", note="hush")
            await gm.use("undo", change=(await gm.suggestions("undo", "change", f"spy{number}"))[0])
        return 2

    return secretly


async def as_a_player_sees_it(url, secrets):
    async with seated(url) as table:
        await table.name_gm(table.gm_role)
        await play_in_public(table, secrets(table))
        snoop = Snoop(table, table.alex, [f"id:{n}" for n in range(1, 4)], ("Ogre", "Spy1 1"))
        shown = [
            control for message in table.channel.history(viewer=table.alex.member) for control in controls_of(message)
        ]
        await snoop.try_everything(table.commands, shown)
    # Discord's ids and our random ones are long. A short one would be a count, and is compared.
    return [re.sub(r"\d{15,}|<t:\d+|#a?\d{1,4}\b", "ID", line) for line in "\n".join(snoop.seen).splitlines()]


@pytest.mark.slow
async def test_a_player_sees_the_same_in_two_worlds_that_differ_only_in_their_secrets(tmp_path, logged_errors):
    plain, secretive = [
        await as_a_player_sees_it(f"sqlite:///{tmp_path}/{secrets.__name__}.db", secrets)
        for secrets in (few_secrets, many_secrets)
    ]
    assert len(plain) > 500
    for plain_text, other in zip(plain, secretive, strict=True):
        assert plain_text == other
