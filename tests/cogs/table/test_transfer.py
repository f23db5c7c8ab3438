"""Table files, there and back."""

import gzip
import json
from types import SimpleNamespace

import pytest

from cogs.table import uploads
from cogs.ui import transfers
from engine.files import streams
from tests.cogs.characters.test_files import VETERAN
from tests.cogs.combat.conftest import brawl, duel  # noqa: F401
from tests.playing import Person
from tests.samples import MIKA, ORRIN, like, upload


async def exported(gm):
    return json.loads((await (await gm.use("table export")).file())[1])


async def erase(gm):
    await gm.tap(await gm.use("table erase"), "Erase everything")


async def whole_log(person):
    page = await person.use("log")
    lines = page.text.splitlines()
    while "Older" in page.labels and not page.find("Older")[1]["disabled"]:
        page = await person.tap(page, "Older")
        lines += page.text.splitlines()
    return [line for line in lines if "<t:" in line and "GMs" not in line]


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
    sent = json.loads(file[1])
    assert sent["log"][-1]["note"] == "hush"
    host = table.elsewhere(table.admin)
    reply = await host.use("table import", file=file)
    assert "3 characters, 2 NPCs" in reply.text
    assert "left out 1 GM role" in reply.text
    assert not reply.messages[1].ephemeral, "the new GMs are announced"
    again, own = await exported(host), {"id": None, "known-in": None}
    assert [character | own for character in again["characters"]] == [
        character | own for character in sent["characters"]
    ]
    assert not {character["id"] for character in again["characters"]} & {
        character["id"] for character in sent["characters"]
    }
    assert "hush" in (await host.use("log")).text
    assert again["settings"].pop("offered-stories") == {str(host.channel.id): [str(table.channel.id)]}
    assert again["settings"] == {**sent["settings"], "gm-roles": [], "gm-users": [str(host.id), str(table.sam.id)]}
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
    assert await host.suggestions("sheet", "character") == ["Spy 2 · [NPC]"]
    assert "Anime RPG" in (await host.use("setup")).text


@pytest.fixture
async def side(table):
    """A side scene at a table where a bit of everything has happened."""
    gm, alex, sam, side = table.gm, table.alex, table.sam, table.thread()
    await sam.bring(like(MIKA, name="Ghost"))
    await sam.use("check", skill="wit")
    await sam.tap(await sam.use("character delete"), "Delete")
    await sam.bring(like(MIKA, name="Rover"))
    await sam.use("check", skill="will")
    channel, other_gm = await table.other_table()
    await other_gm.tap(await sam.at(channel).use("character use", character="rover"), "Let them in")
    await other_gm.use("award", points=7, note="another table's business")
    await alex.bring(VETERAN)
    await sam.bring(like(MIKA, name="Ren"))
    await gm.use("npc add", name="Stranger")
    await gm.use("check", skill="prowl", character="stranger")
    await gm.use("character rename", character="stranger", name="Duke")
    await gm.at(side).use("check", skill="deceive", character="duke", note="aside")
    await gm.use("roll", skill="1d20", note="shown later")
    await gm.at(side).use("reveal")
    await gm.use("roll", skill="1d12", note="never shown")
    await alex.use("dice", expression="3 1d8 mine", private=True)
    await alex.use("check", skill="wit", against="ren")
    ask = await gm.use("ask", skill="awareness", blind=True, note="a twig")
    await alex.tap(ask, "Roll")
    await sam.tap(ask, "Roll")
    await gm.use("award", points=3, character="mika", note="the heist")
    return side


async def test_after_an_erase_everyone_reads_what_they_read_before(table, side):
    readers = [table.gm, table.alex, table.sam, table.sam.at(side), table.admin]
    before = [await whole_log(reader) for reader in readers]
    assert len(set(map(tuple, before))) == len(readers)
    assert all(words in "".join(before[0]) for words in ("Ghost · Wit", "Rover · Will", "never shown"))
    file = await (await table.gm.use("table export")).file()
    assert b"another table" not in file[1]
    await erase(table.gm)
    reply = await table.gm.use("table import", file=file)
    assert "has imported a log" in reply.all_text
    assert not reply.messages[-1].ephemeral
    after = [await whole_log(reader) for reader in readers]
    assert all("joined the table" in line for line in after[0][:3])
    after[0] = after[0][3:]
    assert all(" · from a file" in line for log in after for line in log)
    assert [[line.replace(" · from a file", "") for line in log] for log in after] == before
    assert "Stranger" in "".join(await table.alex.suggestions("attack", "target"))
    assert "Duke" not in "".join(await table.alex.suggestions("attack", "target"))


async def test_a_fights_story_effects_and_templates_return(brawl):  # noqa: F811
    gm = brawl.gm
    brawl.dice.load(80, 1)
    await brawl.alex.play("Rat 1")
    await gm.use("effect add", character="ren", name="Poison", damage="1d4")
    await gm.use("npc keep", character="rat 2")
    await gm.use("fight end")
    before, sent = await whole_log(brawl.sam), await exported(gm)
    assert "Mika attacks Rat 1" in "".join(before)
    await erase(gm)
    assert "2 characters, 1 NPC," in (await gm.use("table import", file=upload(sent))).text
    assert [line.replace(" · from a file", "") for line in await whole_log(brawl.sam)] == before
    assert "Poison" in await brawl.sam.sheet()
    assert [character["template"] for character in (await exported(gm))["characters"]] == [False] * 3 + [True]


async def test_taking_an_npc_out_of_the_file_does_not_publish_its_wounds(brawl):  # noqa: F811
    await brawl.gm.use("damage", character="Mika, Rat 1", amount="2")
    document = await exported(brawl.gm)
    document["characters"] = [character for character in document["characters"] if character["owner"]]
    await erase(brawl.gm)
    await brawl.gm.use("table import", file=upload(document))
    seen = [["".join(await whole_log(reader)).count("Gail · damaged")] for reader in (brawl.gm, brawl.sam)]
    assert seen == [[1], [0]]


async def test_bags_clocks_notes_and_sessions_return_and_join_what_the_party_has(table):
    gm, alex = table.gm, table.alex
    await alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await gm.use("session start")
    await alex.use("bag add", item="30 gold")
    await alex.use("bag give", item="20 gold", to="Party")
    await alex.use("check", skill="wit", helping="ren")
    await table.sam.use("check", skill="wit")
    await alex.tap(await gm.use("ask", skill="1d6"), "Roll")
    await gm.use("clock", name="Alarm", change=1)
    await gm.use("clock", name="Betrayal", secret=True)
    await gm.use("note", text="hush", secret=True)
    await alex.at(table.thread()).use("note", text="in a thread")
    before, sent = await whole_log(alex), await exported(gm)
    await erase(gm)
    assert "Table imported" in (await gm.use("table import", file=upload(sent))).text
    assert [line.replace(" · from a file", "") for line in await whole_log(alex)] == before
    party = (await alex.use("party")).all_text
    assert ("Alarm" in party, "Betrayal" in party) == (True, False)
    assert "in a thread" in (await (await alex.use("log", recap=True)).file())[1].decode()
    assert "hush" in (await gm.use("reveal", roll="hush")).all_text

    sent |= {"characters": [], "log": []}
    assert (await gm.use("table import", file=upload(sent))).refused("a clock called Alarm already")
    del sent["party"][0]["clocks"]
    await gm.use("table import", file=upload(sent))
    assert (await exported(gm))["party"][0]["bag"] == {"gold": 40}


async def test_an_imported_change_can_be_undone_and_a_blind_ask_revealed_whole(table, side):
    file = await (await table.gm.use("table export")).file()
    await erase(table.gm)
    await table.gm.use("table import", file=file)
    assert "Extra points 7 → 4" in (await table.gm.use("undo", change="heist")).all_text
    assert "Reveal which?" in (await table.gm.use("reveal")).text
    shown = (await table.gm.use("reveal", roll="twig")).all_text
    assert all(words in shown for words in ("Mika", "Ren", "Awareness", "from a file"))


async def test_on_another_server_the_log_is_for_gms_alone(table, side):
    before = await whole_log(table.gm)
    host = table.elsewhere(table.admin)
    assert "for GMs alone" in (await host.use("table import", file=upload(await exported(table.gm)))).text
    assert len(await whole_log(host)) == len(before) + 3 + 1  # the cast, and the table's settings
    alex = Person(host.channel.guild.add_member(table.alex.member.user), host.channel)
    assert await whole_log(alex) == []
    assert "Stranger" in "".join(await alex.suggestions("attack", "target"))


async def test_an_export_from_a_side_channel_introduces_nobody_at_the_table(table):
    aside = table.guild.create_text_channel("aside")
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Spy")
    await table.gm.at(aside).use("check", skill="wit", character="spy")
    document = await exported(table.gm.at(aside))
    await erase(table.gm)
    await table.gm.use("table import", file=upload(document))
    assert "Spy" not in "".join(await table.alex.suggestions("attack", "target"))
    assert "Spy" in "".join(await table.alex.at(aside).suggestions("attack", "target"))


async def test_an_export_from_a_private_thread_introduces_nobody_on_another_server(table):
    in_thread = table.gm.at(table.thread(private=True))
    await table.gm.use("npc add", name="Spy")
    await in_thread.use("check", skill="wit", character="spy")
    host = table.elsewhere(table.admin)
    await host.use("table import", file=upload(await exported(in_thread)))
    assert "unknown to players here" in await host.sheet(character="spy")


async def test_a_big_table_is_compressed(table, side, monkeypatch):
    monkeypatch.setattr(streams, "PART_BYTES", 8000)
    name, data = await (await table.gm.use("table export")).file()
    assert (name, json.loads(gzip.decompress(data))["format"]) == ("table.json.gz", 3)
    assert "2 characters" in (await table.elsewhere(table.admin).use("table import", file=(name, data))).text


async def test_parts_are_sent_in_any_order_and_nothing_arrives_until_the_last(table, side, monkeypatch):
    monkeypatch.setattr(streams, "PART_TEXT", 3000)
    reply, stray = await table.gm.use("table export"), await (await table.gm.use("table export")).file(1)
    first, second, *others = [await reply.file(place) for place in range(len(reply.messages))]
    assert first[0] == f"table-1-of-{len(others) + 2}.json.gz"
    host = table.elsewhere(table.admin)
    await host.use("npc add", name="Duke")
    for part in [stray, *reversed(others), first, first]:
        answer = await host.use("table import", file=part)
    assert answer.refused("Send part 2 with")
    assert (await host.use("table import", file=second)).refused("Duke already")
    assert len(await whole_log(host)) == 1
    await host.use("character rename", character="duke", name="Earl")
    assert "2 characters, 1 NPC" in (await host.use("table import", file=first)).text
    assert len(await whole_log(host)) == 2 + 3 + 1 + len(await whole_log(table.gm))


async def test_one_tables_uploads_never_push_out_the_parts_that_another_is_waiting_with(table, side, monkeypatch):
    whole = await (await table.gm.use("table export")).file()
    monkeypatch.setattr(streams, "PART_TEXT", 3000)
    reply = await table.gm.use("table export")
    last, *others = [await reply.file(place) for place in range(len(reply.messages))]
    monkeypatch.setattr(uploads, "MOST_KEPT", len(others))
    early, late = table.elsewhere(table.admin), table.elsewhere(table.admin)
    for part in others:
        await early.use("table import", file=part)
    assert (await late.use("table import", file=last)).refused("Send this part again")
    assert "Table imported" in (await late.use("table import", file=whole)).text
    assert "Table imported" in (await early.use("table import", file=last)).text


async def test_a_rush_of_transfers_is_turned_away_plainly(table, monkeypatch):
    monkeypatch.setattr(transfers._QUEUE, "_capacity", 1)
    async with transfers.turn(SimpleNamespace(extras={}, guild_id=table.guild.id, user=table.gm)):
        assert (await table.gm.use("table export")).refused("still under way")
        assert (await table.alex.use("privacy export")).refused("busy with other")
    assert (await (await table.alex.use("privacy export")).file())[0] == "my-data.json"
