"""Character files, printed sheets and table files."""

import io
import json

import pytest
from pypdf import PdfReader

from cogs.ui import files
from tests.samples import MIKA, ORRIN, like, upload

VETERAN = like(
    MIKA,
    skills={"hit points": 20, "Cooking": 3},
    points={"extra": 4},
    wounds=6,
    weapon="katana",
    armour={"name": "light metal half armour", "hp": 7},
)


def body(sheet):
    return [line for line in sheet.splitlines() if not line.startswith("Played by")]


@pytest.mark.parametrize(
    "document", [VETERAN, like(ORRIN, injury=17, training={"mind": "40 days"})], ids=["d100", "d6"]
)
async def test_an_export_comes_back_whole_on_another_server(table, document):
    await table.alex.bring(document)
    exported = await table.alex.use("character export")
    name, data = await exported.file()
    assert (exported.private, name) == (True, f"{document['name'].lower()}.json")
    assert str(table.alex.id) not in data.decode()
    abroad = table.elsewhere(table.sam)
    assert "Imported, not rolled" in (await abroad.use("character import", file=(name, data))).text
    assert body(await abroad.sheet()) == body(await table.alex.sheet())


async def test_an_import_lists_write_ins_and_never_overwrites(table):
    assert "Cooking" in (await table.alex.bring(VETERAN)).text
    assert (await table.alex.use("character import", file=upload(MIKA))).refused("already")
    assert (await table.alex.use("character import", file=upload(like(MIKA, {"luck": None})))).refused(
        "attributes.luck"
    )
    assert "HP 14/20" in await table.alex.sheet()
    await table.alex.use("character import", file=upload(MIKA), name="Mika II")
    assert (await table.alex.sheet()).startswith("Mika II")


async def test_size_is_checked_before_the_download(table, monkeypatch):
    monkeypatch.delattr("discord.Attachment.read")
    assert (await table.alex.use("character import", file=("big.json", b" " * (2**20 + 1)))).refused("1 MB")


HOSTILE = '#panic("x") $a$ *b* @c <d> ../e \\'
CROWDED = like(MIKA, name="W" * 60, skills={f"{'W' * 38}{n:02}": 1_000_000 for n in range(20)}, shield="large shield")


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (VETERAN, ["Touchy Stuff", "14/20", "Very Difficult", "km/h", "Cooking"]),
        (ORRIN, ["Pick Lock", "46%", "Injury"]),
        (like(MIKA, name=HOSTILE, skills={HOSTILE: 1}), [HOSTILE]),
        (CROWDED, ["W19"]),
        (
            like(
                ORRIN,
                invented={f"Own {n}": ["mind", "agility"] for n in range(20)},
                training={f"Own {n}": "1 year" for n in range(20)},
            ),
            ["Own 19 training"],
        ),
    ],
    ids=["d100", "d6", "markup", "largest d100", "largest d6"],
)
async def test_a_printed_sheet_is_one_page(table, document, words):
    await table.alex.bring(document)
    assert len((await table.alex.use("sheet")).messages) == 1
    name, data = await (await table.alex.use("character print")).file()
    [page] = PdfReader(io.BytesIO(data)).pages
    text = "".join(page.extract_text().split())
    assert [each for each in words if "".join(each.split()) not in text] == []
    assert name.removesuffix(".pdf").replace("-", "").isalnum()


async def campaign(table):
    await table.alex.bring(VETERAN)
    await table.sam.bring(ORRIN)
    await table.sam.use("newchar", name="Spare", quick=True)
    await table.gm.use("setup", gm=table.sam, game="chaos")
    await table.gm.pick(await table.gm.use("setup"), "Change the power scale", "×2")
    await table.gm.use("npc add", name="Spy", count=2)
    await table.gm.use("check", skill="mind", character="spy 1")
    await table.gm.use("roll", skill="1d20", note="hush")
    return await (await table.gm.use("table export")).file()


async def test_a_table_moves_to_another_server_whole(table):
    file = await campaign(table)
    exported = json.loads(file[1])
    assert exported["log"][-1]["note"] == "hush"
    host = table.elsewhere(table.admin)
    reply = await host.use("table import", file=file)
    assert "3 characters, 2 NPCs" in reply.text
    assert "left out 1 GM role" in reply.text
    assert not reply.messages[1].ephemeral, "the new GMs are announced"
    again = json.loads((await (await host.use("table export")).file())[1])
    assert again["characters"] == exported["characters"]
    assert again["settings"] == {**exported["settings"], "gm-roles": [], "gm-users": [str(host.id), str(table.sam.id)]}
    assert "HP 34/40" in await host.sheet(character="mika")


async def test_a_table_import_is_all_or_nothing_and_for_gms(table):
    file = await campaign(table)
    assert (await table.admin.use("table import", file=file)).refused("Only this table's GMs")
    host = table.elsewhere(table.admin)
    await host.use("npc add", name="Spy 2")
    assert (await host.use("table import", file=file)).refused("Spy 2 already")
    broken = json.loads(file[1])
    broken["characters"][1]["character"]["injury"] = "lots"
    assert (await host.use("table import", file=upload(broken))).refused("characters[2].character.injury")
    assert await host.suggestions("sheet", "character") == ["Spy 2 · NPC"]
    assert "Anime RPG" in (await host.use("setup")).text


async def test_a_log_too_big_for_one_file_goes_in_several(table, monkeypatch):
    monkeypatch.setattr(files, "PART_BYTES", 1500)
    await table.alex.use("dice", expression="20 1d20")
    reply = await table.gm.use("table export")
    parts = [(await reply.file(place))[1] for place in range(1, len(reply.messages))]
    assert len(parts) > 1
    assert len([json.loads(line) for part in parts for line in part.splitlines()]) == 20


async def test_the_table_is_told_of_made_up_weapons_in_an_import(table):
    armed = like(MIKA, made_weapons=[{"name": "Doom", "skill": "blade", "damage": 9999}])
    assert "Made-up weapons: Doom (damage 9999)" in (await table.alex.bring(armed)).text
