"""Plays the campaign in tests/formats/2, for as long as format 2 is unreleased: `python -m tests.formats.play_2`."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.playing import seated
from tests.samples import FIGHTER, HARBOUR, ODA, ORRIN, game_file, like

FILES = Path(__file__).parent / "2"
READINGS = [
    *(("gm", "sheet", {"character": name}) for name in ("Mika", "Ren", "Orrin", "Vex", "Guard 1", "Door", "Oda")),
    *(("gm", "bag show", {"character": name}) for name in ("Mika", "Party", "Guard 1")),
    *((who, command, {}) for who in ("gm", "alex") for command in ("party", "log")),
    ("alex", "character rolls", {}),
    ("sam", "newchar", {}),
]


async def read(person, command, options):
    """All that it shows, page after page."""
    reply = await person.use(command, **options)
    pages = [reply.all_text]
    for label in ("Skills", "Bag", "Story"):
        pages += [(await person.tap(reply, label)).text] if label in reply.labels else []
    while "Older" in reply.labels and not reply.find("Older")[1].get("disabled"):
        pages.append((reply := await person.tap(reply, "Older")).text)
    return "\n".join(pages)


async def make_characters(table):
    gm, alex, sam = table.gm, table.alex, table.sam
    await table.admin.use("setup", gm=table.gm_role)
    for person, sheet in (
        (sam, like(ORRIN, name="Vex")),
        (alex, FIGHTER),
        (sam, like(FIGHTER, name="Ren")),
        (table.admin, ORRIN),
    ):
        await person.bring(sheet)
    await sam.use("newchar", name="Unfinished")
    Image.new("RGB", (32, 32), "teal").save(portrait := BytesIO(), "PNG")
    await alex.submit(
        await alex.use("character about"), "Tall.\nQuiet.", "Elvish", "Owes Ren", ("me.png", portrait.getvalue())
    )
    await alex.use("dice", expression="1d8+blade", save="Slash")
    await alex.use("track", name="Arrows", max=20, change=-3)
    await gm.use("character retire", character="vex", dead=True)
    await gm.use("npc add", name="Wolf")
    await gm.use("npc keep", character="wolf")
    await gm.use("npc add", name="Guard", count=2, weapon="spear")
    await gm.use("bag add", item="9 keys", character="guard 1")
    await gm.use("house skill", name="Sailing", attribute="logic")
    await gm.use("house weapon", name="Harpoon", skill="polearms", damage=9)
    await gm.use("house armour", name="Silk", hp=5, cover="full")
    await gm.use("house difficulty", name="Tricky", value=-10)
    for item in ("harpoon", "silk"):
        await gm.use("character equip", item=item, character="mika")
    await gm.use("house remove", name="silk")
    await gm.use("game import", file=game_file(HARBOUR))
    await gm.bring(ODA)
    await gm.use("npc add", name="Smuggler", game="harbour")
    await gm.use("check", skill="brawl hard edge")
    await gm.use("attack", target="smuggler")
    await gm.use("character retire", character="oda")


async def play_an_evening(table, aside):
    """Returns the buttons that are left to tap, each with who taps it."""
    gm, alex, sam, dice = table.gm, table.alex, table.sam, table.dice
    await gm.use("session start", name="The vault job")
    await gm.at(aside).use("note", text="In a public thread")
    await gm.use("note", text="The butler did it", secret=True)
    await gm.use("clock", name="Ritual", size=6, change=2, secret=True)
    alarm = await gm.use("clock", name="Alarm", secret=False, change=1)
    await gm.use("award", xp=90, points=3, character="mika, ren", note="nerve")
    await gm.use("bag add", item="301 gold", character="party")
    await alex.use("bag give", item="all gold split", to="everyone", character="party")
    dice.load(75)
    await alex.tap(await alex.use("check", skill="touchy", note="the lock"), "Spend")
    dice.load(1)
    await sam.use("check", skill="wit", helping="mika")
    offer = gm.newest()
    await gm.use("roll", skill="prowl", character="guard 1", against="mika, ren")
    await table.admin.use("character away")
    await gm.use("effect add", name="Poison", character="ren", damage="1d4", rounds=3)
    await gm.use("fight start", character="all guard, ren")
    await gm.use("fight add", character="Door", initiative=-9, hit_points=500)
    await gm.use("fight set", character="all guard", initiative=500)
    await gm.tap(await gm.use("fight show"), "Next")
    await gm.play("Ren")
    await sam.play("Dodge")
    await sam.play("Door")
    await gm.play("Next")
    await gm.play("Ren")
    attack, ask = gm.newest(), await gm.use("ask", skill="wit", character="mika, ren")
    dice.load(99)
    await sam.tap(ask, "Roll")
    taps = (
        ("gm", alarm, "+"),
        ("gm", offer, "Agree"),
        ("sam", ask, "Spend"),
        ("alex", ask, "Roll"),
        ("sam", attack, "Parry"),
    )
    return [(who, card.find(label)[1]["custom_id"]) for who, card, label in taps]


async def main(folder):
    FILES.mkdir(exist_ok=True)
    async with seated(f"sqlite:///{folder}/tablehand.db") as table:
        aside, people = table.thread(), {"gm": table.gm, "ada": table.admin, "alex": table.alex, "sam": table.sam}
        await make_characters(table)
        taps = await play_an_evening(table, aside)
        for name, command, options in (
            ("mika.json", "character export", {"character": "mika"}),
            ("table.json", "table export", {}),
        ):
            sent, data = await (await table.gm.use(command, **options)).file()
            (FILES / (name + ".gz" * sent.endswith(".gz"))).write_bytes(data)
        with closing(sqlite3.connect(f"{folder}/tablehand.db")) as live:
            live.execute("VACUUM INTO ?", [f"{folder}/copy.db"])
        shutil.copy(f"{folder}/copy.db", FILES / "tablehand.db")
        roles, played = {"gm": ["gm"], "ada": ["admin"]}, {"server": table.guild.id}
        played["roles"] = {"gm": table.gm_role.id, "admin": table.admin_role.id}
        played["channels"] = {"table": table.channel.id, "thread": aside.id}
        played["users"] = {
            who: {"id": each.id, "name": each.member.user.name, "roles": roles.get(who, [])}
            for who, each in people.items()
        }
        played["readings"] = [(who, *asked, await read(people[who], *asked)) for who, *asked in READINGS]
        played["recap"] = (await (await table.alex.use("log", recap=True)).file())[1].decode()
        played["taps"] = []
        for who, address in taps:
            table.dice.reseed(0)
            reply = await people[who].send_control((await people[who].use("help")).messages[0], address)
            played["taps"].append((who, address, reply.text))
    (FILES / "played.json").write_text(json.dumps(played, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(scratch))
