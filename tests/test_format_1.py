"""What the first release stored opens whole. The files were made by the bot itself, and must never be remade."""

import json
import shutil
from pathlib import Path

import pytest

from benchmarks.process import running
from benchmarks.stand_in import StandIn

FILES = Path(__file__).parent / "formats" / "1"
IDS = json.loads((FILES / "ids.json").read_text())
SHEETS = {
    "Mika": [
        "HP 34/42",
        "Moonblade (14 damage)",
        "half armour (40/40 HP)",
        "Small shield (destroyed)",
        "Agility 67",
        "Touchy Stuff 10",
        "Cooking 4",
        "Extra points 19",
        "Agility points 12",
    ],
    "Orrin": [
        "Injury 17",
        "Heavy melee weapon",
        "Strength 5",
        "Mind 5",
        "Strike 5",
        "Stealth 6",
        "Forgery 4",
        "Strength training 3 months 10 days",
    ],
}


def copy_of_database(folder):
    return f"sqlite:///{shutil.copy(FILES / 'tablehand.db', folder)}"


def assert_shows(text, *expected):
    assert [words for words in expected if words not in text] == []


def holds(new, old):
    """A later format may add to a file, but may lose nothing."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items() if name != "format")
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


@pytest.mark.parametrize("name", SHEETS)
async def test_character_files(table, name):
    await table.gm.pick(await table.gm.use("setup"), "Change the power scale", "×2")
    data = (FILES / f"{name.lower()}.json").read_bytes()
    await table.alex.use("character import", file=("old.json", data))
    assert_shows(await table.alex.sheet(), *SHEETS[name])
    assert holds(json.loads((await (await table.alex.use("character export")).file())[1]), json.loads(data))


async def test_the_table_file(table):
    data = (FILES / "table.json").read_bytes()
    await table.gm.use("table import", file=("old.json", data))
    for name, expected in SHEETS.items():
        assert_shows(await table.gm.sheet(character=name), *expected)
    exported = json.loads((await (await table.gm.use("table export")).file())[1])
    assert holds(exported["characters"], json.loads(data)["characters"])


@pytest.mark.parametrize("folder", ["1", "1-campaign"])
async def test_a_table_files_log_returns_for_gms_alone_with_no_change_to_undo(table, folder):
    data = (FILES.parent / folder / "table.json").read_bytes()
    old = json.loads(data)["log"]
    assert "for GMs alone" in (await table.gm.use("table import", file=("old.json", data))).text
    log = json.loads((await (await table.gm.use("table export")).file())[1])["log"]
    *new, _ = [action for action in log if action["kind"] not in ("setup", "reveal")]
    for was, now in zip(old, new, strict=True):
        assert_shows(now.get("note", ""), was.get("note", ""), *was.get("change", ()))
        assert (now["actor-name"], now["kind"], now["visibility"]) == (was["who"], was["kind"], was["visibility"])
        assert now["lines"][0].get("roll", {}).get("throws") == was.get("roll", {}).get("throws")
    page, read = await table.gm.use("log"), ""
    while not page.find("Older")[1]["disabled"]:
        page = await table.gm.tap(page, "Older")
        read += page.all_text
    assert_shows(read, "Mika", "Extra points")
    assert "Nothing here yet" in (await table.alex.use("log")).text
    offered = await table.gm.suggestions("undo", "change")
    changes = [label for label in offered if "is revealed" not in label and "GMs changed" not in label]
    assert len(changes) == 1, "only the import itself"
    assert "d100" in (await table.gm.use("luck", table=True)).text


async def test_revealing_an_npcs_roll_from_a_table_file_keeps_its_numbers_secret(table):
    await table.gm.use("table import", file=("old.json", (FILES / "table.json").read_bytes()))
    shown = (await table.gm.use("reveal", roll="follows them")).all_text
    assert ("Spy · Prowl" in shown, "Agility" in shown, "chance" in shown) == (True, False, False)


async def test_the_database_and_the_buttons_that_point_into_it(tmp_path):
    async with StandIn([IDS["server"]]) as discord, running(discord, tmp_path, DATABASE_URL=copy_of_database(tmp_path)):

        async def use(person, command, channel="channel", **options):
            discord.channel_id = IDS[channel]
            return (await (await discord.send(command, options, IDS["server"], IDS[person])).answer()).text

        async def tap(person, button):
            return (await (await discord.tap(IDS["buttons"][button], IDS["server"], IDS[person])).answer()).text

        assert_shows(await use("other gm", "npc list", "other channel"), "Keeper")
        assert_shows(await use("alex", "sheet", public=True), "rolled 1 set of attributes", *SHEETS["Mika"])
        assert_shows(await use("sam", "sheet", public=True), *SHEETS["Orrin"])
        assert_shows(await use("gm", "log"), "follows them", "4d6kh3", "the vault", "HP 42/42 → 33/42")
        assert "follows them" not in await use("alex", "log")
        assert_shows(await use("gm", "reveal"), "Spy · Prowl")
        assert_shows(await use("gm", "undo", change="mika downtime"), "Undone", "HP 34/42 → 33/42")
        assert_shows(await tap("gm", "offer"), "Dancing 4 → 5")
        await tap("gm", "next")
        assert_shows(await use("gm", "fight show"), "Round 1 · Mika", "▶ Mika")
        assert_shows(await tap("gm", "working"), "Strike 95 + 6 Combat")
        assert_shows(await tap("gm", "answer"), "Mika attacks Bandit 1 · Moonblade")
        assert_shows(await tap("gm", "read"), "Rolled 10", "a twig snaps")
        assert_shows(await tap("sam", "ask"), "Orrin** · has rolled")
        assert_shows(await tap("ada", "finish"), "Unfinished is ready")
        assert_shows(await use("ada", "sheet", public=True), "Guns 1")
