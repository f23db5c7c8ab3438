"""Character files and printed sheets."""

import io

import pytest
from pypdf import PdfReader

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
    assert "Imported, not rolled" in (await abroad.use("character import", file=(name, data), npc=False)).text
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
    assert [word for word in words if "".join(word.split()) not in text] == []
    assert name.removesuffix(".pdf").replace("-", "").isalnum()


async def test_the_table_is_told_of_made_up_weapons_in_an_import(table):
    armed = like(MIKA, made_weapons=[{"name": "Doom", "skill": "blade", "damage": 9999}])
    assert "Made-up weapons: Doom (damage 9999)" in (await table.alex.bring(armed)).text
