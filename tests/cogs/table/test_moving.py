"""A campaign that changes channel keeps its story, and none is stranded."""

import pytest

from tests.cogs.table.test_importing_play import joined
from tests.cogs.table.test_setup import is_gm
from tests.cogs.table.test_transfer import exported, whole_log
from tests.samples import FIGHTER, MIKA, upload


async def recap(person):
    reply = await person.use("log", session="whole")
    return (await reply.file())[1].decode() if reply.messages[0].attachments else ""


async def play_a_session(table, gm, alex, private_channel):
    await alex.bring(MIKA)
    await gm.use("session start", name="The vault")
    await alex.use("note", text="we got in")
    await gm.use("note", text="a traitor", secret=True)
    await gm.use("note", text="shown later", secret=True)
    await gm.use("reveal", roll="shown later")
    await gm.at(private_channel).use("note", text="a side scene")
    await alex.use("dice", expression="1d8 only mine", private=True)
    await gm.use("session end")


def known(text):
    return [words for words in ("we got in", "shown later", "a traitor", "a side scene", "only mine") if words in text]


async def test_gms_get_the_recap_at_once_and_players_when_the_story_is_continued(table):
    await play_a_session(table, table.gm, table.alex, table.thread(private=True))
    host = table.elsewhere(table.admin)
    reply = await host.use("table import", file=upload(await exported(table.gm)))
    sam, public = joined(table.sam, host), ["we got in", "shown later"]
    assert (known(await recap(host)), await recap(sam), await whole_log(sam)) == (public, "", [])

    _, button = reply.find("Continue the story here")
    assert (await sam.send_control((await sam.use("help")).messages[0], button["custom_id"])).refused("GMs")
    await host.tap(reply, "Continue the story here")
    assert (known(await recap(sam)), known("".join(await whole_log(sam)))) == (public, public)
    assert await whole_log(sam.at(host.channel.guild.create_text_channel("lobby"))) == []
    await host.use("undo")
    assert await recap(sam) == ""

    await host.tap(await host.use("log", recap=True), "Continue the story here")
    begun = (await host.use("session start")).text
    assert all(words in begun for words in ("Session 2 begins", "Previously", "we got in"))


async def test_a_story_that_has_moved_once_moves_again_whole(table):
    await play_a_session(table, table.gm, table.alex, table.thread(private=True))
    gm = table.gm
    for words in ("second home", "third home"):
        host = table.elsewhere(table.admin)
        await host.tap(await host.use("table import", file=upload(await exported(gm))), "Continue the story here")
        await host.use("note", text=words)
        gm = host
    story = await recap(joined(table.sam, gm))
    assert (known(story), "second home" in story) == (["we got in", "shown later"], True)


@pytest.fixture
async def stranded(table):
    """The GM of a table in mid-fight, whose channels have been deleted."""
    channel, gm = await table.other_table()
    annex = table.guild.create_text_channel("annex")
    await gm.at(annex).use("setup", join=channel)
    await play_a_session(table, gm, table.alex.at(channel), annex)
    await table.sam.at(channel).bring(FIGHTER | {"name": "Ren"})
    await gm.use("npc add", name="Guard")
    await gm.tap(await gm.use("fight start", character="ren, guard"), "Next")
    await gm.use("character rename", character="guard", name="Duke")
    for gone in (channel, annex):
        table.env.backend.delete_channel(gone.id)
    await table.env.settle()
    return gm


async def test_a_table_whose_channel_is_deleted_is_brought_back_with_its_story_and_its_fight(table, stranded):
    new = table.guild.create_text_channel("new")
    admin, alex = table.admin.at(new), table.alex.at(new)
    offer = await admin.use("setup", here=True)
    assert [label for label in offer.labels if "Bring back" in label] == ["Bring back table 1"]
    assert (known(offer.all_text), "Duke" in offer.all_text) == ([], False)
    _, button = offer.find("Bring back")
    assert (await alex.send_control((await alex.use("help")).messages[0], button["custom_id"])).refused("Manage Server")

    await admin.tap(offer, "Bring back")
    assert [await is_gm(person) for person in (admin, stranded.at(new))] == [False, True]
    assert known(await recap(admin)) == ["we got in", "shown later"]
    assert "Touchy" in await alex.sheet()
    assert all(words in alex.newest().text for words in ("Round 1", "Guard"))
    assert "Duke" not in "".join(alex.sees())
    again = await admin.use("setup", here=True)
    assert f"the table of <#{new.id}>" in again.text
    assert "Touchy" in await alex.sheet()
    assert "Bring back" not in "".join(again.labels)


async def test_a_table_can_be_brought_back_twice(table, stranded):
    for name in ("second", "third"):
        channel = table.guild.create_text_channel(name)
        admin = table.admin.at(channel)
        await admin.tap(await admin.use("setup", here=True), "Bring back")
        await admin.use("note", text=f"in the {name}")
        story = await recap(admin)
        table.env.backend.delete_channel(channel.id)
        await table.env.settle()
    assert all(words in story for words in ("we got in", "in the second", "in the third"))


async def test_the_story_of_a_channel_that_still_exists_waits_for_a_gm(table):
    channel, gm = await table.other_table()
    await play_a_session(table, gm, table.alex.at(channel), table.channel)
    await gm.use("setup", here=False)
    admin = table.admin.at(table.guild.create_text_channel("new"))
    await admin.tap(await admin.use("setup", here=True), "Bring back")
    assert (await recap(admin), known(await recap(gm.at(admin.channel)))) == ("", ["we got in", "shown later"])


@pytest.fixture
async def in_mid_fight(table):
    """The GM of a channel's own table, at which a guard is up and Mika has been asked for a roll."""
    channel, gm = await table.other_table()
    await table.alex.at(channel).bring(MIKA)
    await gm.use("npc add", name="Guard")
    await gm.use("ask", skill="wit", note="The omen")
    await gm.use("fight start", character="mika")
    await gm.use("fight add", character="guard", initiative=500)
    await gm.tap(await gm.use("fight show"), "Next")
    return gm


async def brought_back(table, gm):
    """Return the GM in a new channel that their table is brought back to, and the card that says so."""
    gm = gm.at(table.guild.create_text_channel("new"))
    return gm, await gm.tap(await gm.use("setup", here=True), "Bring back")


async def test_a_fight_and_an_ask_come_along_when_a_gm_continues_the_story(table, in_mid_fight):
    await in_mid_fight.tap(await in_mid_fight.use("setup", here=False), "Move it anyway")
    gm, card = await brought_back(table, in_mid_fight)
    alex = table.alex.at(gm.channel)
    assert (await alex.use("fight show")).refused("no fight")
    assert [words for words in ("Guard", "omen") if words in "".join(alex.sees())] == []

    continued = await gm.tap(card, "Continue the story here")
    assert "Round 1 · Guard" in (await alex.use("fight show")).text
    await alex.tap(continued, "Roll")
    await gm.use("fight end")
    assert "Nothing." in (await alex.use("party")).text


async def test_an_attack_is_answered_in_the_new_channel_and_the_old_one_learns_nothing(table, in_mid_fight):
    await in_mid_fight.play("Mika")
    await in_mid_fight.tap(await in_mid_fight.use("setup", here=False), "Move it anyway")
    onlooker = table.sam.at(in_mid_fight.channel)
    seen = onlooker.sees()
    gm, card = await brought_back(table, in_mid_fight)
    continued = await gm.tap(card, "Continue the story here")
    await table.alex.at(gm.channel).tap(continued, "Dodge")
    assert "Dodge" not in "".join((await gm.use("fight show")).labels)
    assert set(onlooker.sees()) <= {*seen, "The fight goes on below."}


async def test_an_ask_comes_back_from_a_deleted_channel(table, in_mid_fight):
    table.env.backend.delete_channel(in_mid_fight.channel.id)
    await table.env.settle()
    gm, _ = await brought_back(table, in_mid_fight)
    assert "The omen" in "".join(table.alex.at(gm.channel).sees())


async def test_a_gm_ends_a_fight_that_was_left_behind_from_any_of_the_tables_channels(table, in_mid_fight):
    gm = in_mid_fight.at(table.guild.create_text_channel("annex"))
    await gm.use("setup", join=in_mid_fight.channel)
    await in_mid_fight.tap(await in_mid_fight.use("setup", here=False), "Move it anyway")
    alex = table.alex.at(gm.channel)
    seen = alex.sees()
    await gm.tap(await gm.use("fight end"), "End fight 1")
    assert alex.sees() == seen
    assert (await gm.use("fight end")).refused("no fight")
