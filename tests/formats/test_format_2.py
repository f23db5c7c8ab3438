"""A campaign in format 2, set against what was shown of it when it was stored."""

import json
import shutil
from pathlib import Path

import pytest

from tests.formats.seating import lost, read, reopened

FILES = Path(__file__).parent / "2"
PLAYED = json.loads((FILES / "played.json").read_text("utf-8"))


@pytest.fixture
async def campaign(tmp_path, logged_errors):
    async with reopened(shutil.copy(FILES / "tablehand.db", tmp_path), PLAYED) as seated:
        yield seated


@pytest.mark.slow
async def test_the_database_reads_as_it_did_and_its_buttons_work(campaign):
    for name, command, options, was in PLAYED["readings"]:
        now = await read(campaign.person(name, "table"), command, options)
        assert (lost(was, now), "butler" in now) == (set(), "butler" in was), (name, command, options)
    recap = await campaign.person("alex", "table").use("log", recap=True)
    assert lost(PLAYED["recap"], (await recap.file())[1].decode()) == set()
    for name, address, was in PLAYED["taps"]:
        person = campaign.person(name, "table")
        public_message = (await campaign.person("gm", "table").use("dice", expression="1d1")).messages[0]
        campaign.dice.reseed(0)
        was = was.replace("HP 5/25", "HP 8/25")  # a card now has the health that the blow left, before the next tick
        assert lost(was, (await person.send_control(public_message, address)).text) == set()


async def test_the_table_file_comes_back_whole(table):
    [file] = FILES.glob("table.json*")
    await table.gm.use("table import", file=(file.name, file.read_bytes()))
    for person, command, options, was in PLAYED["readings"]:
        if person == "gm" and command != "party":
            now = await read(table.gm, command, options)
            assert lost(was, now) <= {"known", "here", "as"}, (command, options)


async def test_the_character_file_comes_back_whole(table):
    was = json.loads((FILES / "mika.json").read_text("utf-8"))
    await table.alex.bring(was)
    now = json.loads((await (await table.alex.use("character export")).file())[1])
    assert {name: now[name] for name in was if name != "format"} == {
        name: was[name] for name in was if name != "format"
    }
