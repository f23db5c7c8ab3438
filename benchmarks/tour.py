"""Every command once, at a table that has characters called Elder and a long log."""

import asyncio
import random
from io import BytesIO

from PIL import Image

from benchmarks import scenes
from benchmarks.players import largest_parts
from benchmarks.tables import Member, Table

_SKILL = "Touchy Stuff"
_SUBCOMMAND = 1


async def characters(table: Table) -> None:
    gm, (mika, ren, *_), use = table.gm, table.players, table.use
    await scenes.seat_from_files(table, largest_parts(random.Random(0)))
    await use(99, "newchar", "Newcomer", name="Newcomer", quick=True)
    await use(mika, "character away", "Away")
    await use(mika, "character equip", "Katana", item="Katana")
    await use(mika, "character export", "Here is")
    await use(ren, "character import", "Copy", name="Copy", file=table.discord.received[-1])
    await use(ren, "character rename", "Spare", name="Spare")
    await use(ren, "character use", "Ren", character="Ren")
    await use(ren, "character delete", "roster.delete", character="Spare")
    await table.tap(ren, await table.card("roster.delete"), "roster.delete", "Spare")
    await use(gm, "character list", "Elder")
    await use(mika, "dice", "Zap", expression="3d6", save="Zap")
    await use(mika, "character rolls", "Zap")
    await use(gm, "character set", "60", character="Mika", trait="Strength", value=60)
    await use(mika, "character skill", "Juggling", name="Juggling")
    await use(gm, "award", "Mika", points=2, character="Mika")
    await use(mika, "character spend", "spend.")
    await use(mika, "track", "Arrows", name="Arrows", max=20)
    await use(gm, "character give", "Elder 500", character="Elder 500", user=Member(98))
    await use(gm, "character retire", "Elder 501", character="Elder 501")
    await use(gm, "sheet", "Elder 502", character="Elder 502")


async def portraits(table: Table) -> None:
    """Upload a portrait in each format, with the most pixels that the format may have."""
    for kind, mode, side in (("PNG", "RGBA", 3000), ("WEBP", "RGBA", 2236), ("JPEG", "RGB", 3605)):
        picture, saved = (
            Image.radial_gradient("L").convert(mode).resize((side, side), Image.Resampling.NEAREST),
            BytesIO(),
        )
        await asyncio.to_thread(picture.save, saved, kind, progressive=True, subsampling=0)
        form = await table.use(table.players[0], "character about", "about.fill")
        answer = await table.submit(table.players[0], form, "portrait", (f"face.{kind}", saved.getvalue()))
        if "not the portrait" in answer.text:
            raise RuntimeError(answer.text)


async def an_evening(table: Table) -> None:
    await scenes.TABLE_KINDS[0].evening(table, acts=1)


async def the_rest(table: Table) -> None:
    gm, mika, use = table.gm, table.players[0], table.use
    await use(gm, "reveal", "Revealed")
    await use(mika, "odds", "%", skill=_SKILL)
    await use(mika, "help", "help")
    await use(mika, "rules", _SKILL, topic=_SKILL)
    await use(gm, "setup", "setup.gms")
    await use(gm, "party", "Mika")
    await use(gm, "clock", "Alarm", name="Alarm")
    await use(gm, "npc add", "Guard", name="Guard")
    await use(gm, "npc list", "Guard")
    await use(gm, "fight start", "Mika", character="Mika")
    await use(gm, "fight add", "Guard", character="Guard")
    await use(gm, "fight set", "Guard", character="Guard", initiative=5)
    await use(gm, "fight show", "Guard")
    await use(mika, "defend", "Dodge", defence="Dodge")
    await use(gm, "attack", "Mika", character="All Bandit", target="Mika")
    await use(gm, "fight remove", "Guard", character="Guard")
    await use(gm, "fight end", "over")
    await use(gm, "npc keep", "Guard", character="Guard")
    await use(gm, "npc remove", "Bandit", name="All Bandit")
    await use(gm, "damage", "Loses", character="Everyone", amount="5", direct=True)
    await use(gm, "downtime", "Mika", time="3 days")
    await use(gm, "undo", "Undone")


async def rules_of_their_own(table: Table) -> None:
    gm, use = table.gm, table.use
    await use(gm, "house skill", "Sailing", name="Sailing", attribute="Logic")
    await use(gm, "house weapon", "Harpoon", name="Harpoon", skill="Blade", damage="4")
    await use(gm, "house armour", "Oilskin", name="Oilskin", hp=10, cover="half")
    await use(gm, "house difficulty", "Stormy", name="Stormy", value=-30)
    await use(gm, "draw", "51 cards left", name="Playing cards")
    await use(gm, "house random-table", "only GMs", name="Playing cards", players=False)
    await use(gm, "house list", "Harpoon")
    await use(gm, "house remove", "Sailing", name="Sailing")
    await use(gm, "game export", "toml", game="d20")
    await use(gm, "game import", "Torch and Twenty", file=table.discord.received[-1])
    await use(gm, "game list", "Torch and Twenty")
    await use(gm, "npc add", "Cave Bear", name="Cave Bear", like="Cave Bear")
    await use(gm, "do", "Long Rest", action="Long Rest", character="Cave Bear")
    await use(gm, "npc remove", "Cave Bear", name="Cave Bear")
    await use(gm, "game remove", "Torch and Twenty", game="d20")


async def typing_at_once(table: Table) -> None:
    """Send an autocomplete for each keystroke without waiting, as Discord does. A late one may be empty."""
    name = "Elder 777"
    asked = []
    for length in range(1, len(name) + 1):
        asked.append(asyncio.create_task(table.type(table.gm, "sheet", "choices", character=name[:length])))
        await asyncio.sleep(0.15)
    await asyncio.gather(*asked)
    await table.type(table.gm, "sheet", name, character=name)


async def history(table: Table) -> None:
    gm, use = table.gm, table.use
    await use(gm, "luck", "passed", table=True)
    await use(gm, "undo", "no change like", change="zeppelin")
    await use(gm, "log", "Elder 7", character="Elder 7")
    await use(gm, "log", "Pick one session", session="whole")
    for options in ({"session": "13 May 2014"}, {"session": "whole", "character": "Elder 7"}):
        table.discord.received.clear()
        await use(gm, "log", "Here is", **options)
        await table.all_parts(after=1)


PARTS = (characters, portraits, an_evening, the_rest, rules_of_their_own, typing_at_once, history)


def left_out(table: Table) -> set[str]:
    """Return the commands that the bot registered and that were not used."""
    names = set()
    for command in table.discord.commands:
        subcommands = [option["name"] for option in command.get("options", ()) if option["type"] == _SUBCOMMAND]
        names |= {f"/{command['name']} {subcommand}" for subcommand in subcommands} or {f"/{command['name']}"}
    return names - {name for name, _ in table.played}
