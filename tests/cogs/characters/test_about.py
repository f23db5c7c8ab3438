import json
from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfReader

from tests.samples import MIKA, ORRIN, like, upload


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(ORRIN)
    return table


def photo(size=(1200, 800), kind="JPEG"):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"  # on its side
    Image.effect_noise(size, 90).convert("RGB").save(data := BytesIO(), kind, exif=exif)
    return f"me.{kind.lower()}", data.getvalue()


async def describe(person, *values):
    return await person.submit(await person.use("character about"), *values)


async def test_a_story_and_a_portrait_are_kept_shown_printed_and_exported(table):
    alex = table.alex
    page = await describe(alex, "Tall.\r\n\r\n*Quiet*", "Elvish", "Owes Orrin", photo())
    assert "Description\nTall.\n*Quiet*\nLanguages\nElvish\nNotes\nOwes Orrin" in page.text.replace("\n\n", "\n")
    _, data = await page.file()
    assert (Image.open(BytesIO(data)).size, b"home" in data, len(data) <= 18_000) == ((171, 256), False, True)
    assert (await alex.use("character about")).blanks["Description"] == "Tall.\n\n*Quiet*"
    public = (await alex.use("sheet", public=True)).text
    assert ("Elvish" in public, "Owes" in public, "Owes" in (await table.sam.use("log")).text) == (True, False, False)

    await alex.use("bag add", item="200 gold")
    await alex.use("track", name="Arrows", max=20)
    pages = PdfReader(BytesIO((await (await alex.use("character print")).file())[1])).pages
    assert (len(pages[0].images), "20/20" in pages[0].extract_text()) == (1, True)
    assert all(words in pages[1].extract_text() for words in ("gold ×200", "*Quiet*", "Owes Orrin"))

    exported = json.loads((await (await alex.use("character export")).file())[1])
    await table.admin.bring(exported)
    assert json.loads((await (await table.admin.use("character export")).file())[1]) == exported


async def test_a_portrait_stays_until_it_is_removed_and_that_can_be_undone(table):
    await describe(table.alex, "", "", "", photo((64, 64), "PNG"))
    page = await describe(table.alex, "Short", "", "")
    assert "Remove portrait" not in (await table.alex.tap(page, "Remove portrait")).labels
    await table.alex.use("undo")
    assert (await (await table.alex.use("sheet")).file())[0] == "portrait.jpg"


def huge():
    Image.new("1", (6000, 6000)).save(data := BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [(lambda: b"<svg/>", "can't read"), (lambda: photo()[1][:3000], "can't read"), (huge, "too many pixels")],
)
async def test_a_picture_that_will_not_do_costs_no_words(table, make, words):
    text = (await describe(table.alex, "Tall", "", "", ("me.png", make()))).text
    assert ("Tall" in text, words in text) == (True, True)


async def test_a_file_cannot_bring_a_portrait_that_is_none(table):
    assert (await table.admin.use("character import", file=upload(like(MIKA, portrait=["AAAA"])))).refused("portrait")


async def test_someone_away_is_out_of_everyone_until_they_act(table):
    await table.alex.use("character away")
    await table.gm.use("roll", skill="awareness", character="mika")
    assert "Mika" not in (await table.gm.use("roll", skill="awareness")).text
    card = await table.gm.use("ask", skill="awareness")
    assert (table.pinged(), "Mika" in card.text) == ([table.sam.id], False)
    await table.alex.tap(card, "Roll")
    assert "Mika" in (await table.gm.use("roll", skill="awareness")).text
    assert "changes nothing" in (await table.alex.use("undo", change="away")).text


async def test_the_dead_do_not_heal_and_only_a_gm_brings_them_back(table):
    await table.gm.use("damage", character="mika", amount=99)
    assert "Mika · dead" in (await table.gm.use("character retire", character="mika", dead=True)).text
    for person, command, options in (
        (table.gm, "heal", {"amount": 5}),
        (table.gm, "downtime", {"time": "1 year"}),
        (table.gm, "character retire", {}),
        (table.gm, "character give", {"user": table.sam}),
        (table.alex, "character use", {}),
        (table.alex, "check", {"skill": "wit"}),
    ):
        assert (await person.use(command, character="mika", **options)).refused("Mika is dead")
    await table.gm.use("character retire", character="mika", dead=False)
    assert "HP 0/" in await table.alex.sheet()


async def test_a_check_is_rolled_from_the_sheet_with_no_typing(table):
    alex = table.alex
    page = await alex.pick(await alex.tap(await alex.use("sheet"), "Skills"), "Roll Intuition", "Touchy Stuff")
    options = {option["label"]: option["value"] for option in page.find("How hard")[1]["options"]}
    table.dice.load(75)
    await alex.pick(page, "How hard", options["Very Difficult · 36%"])
    assert table.sam.sees()[-1].startswith("Mika · Touchy Stuff · Very Difficult\nFailure")


async def test_an_npc_rolls_from_its_sheet_in_secret(table):
    await table.gm.use("npc add", name="Spy", game="chaos")
    page = await table.gm.pick(
        await table.gm.tap(await table.gm.use("sheet", character="spy"), "Skills"), "Roll", "Aim"
    )
    assert "Spy · Aim · Average" in (await table.gm.pick(page, "How hard", "Average")).all_text
    assert "Spy" not in "".join(table.alex.sees())
