"""Notes and secrets that only some players may read."""

import discord
import pytest

from tests.playing import Person
from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def log_of(person):
    return (await person.use("log")).text


async def whisper(person, command="note", **options):
    """Return the sender's private card, and the channel's."""
    reply = await person.use(command, **options)
    assert reply.messages[0].ephemeral, "Discord would show the options to the channel"
    return reply, person.newest()


async def test_only_its_recipient_and_the_gms_read_a_whisper(table):
    _, card = await whisper(table.gm, text="You know this seal", to="mika")
    assert card.text == f"<@{table.alex.id}> Gail has something for Mika to read."
    for reader in (table.alex, table.gm):
        read = await reader.tap(card, "Read")
        assert read.private
        assert "You know this seal" in read.text
        assert "Gail whispers to Mika · “You know this seal”" in await log_of(reader)
    for other in (table.sam, table.admin):
        assert (await other.tap(card, "Read")).refused("for someone else")
        await other.use("log", character="mika")
        assert "seal" not in "".join(other.sees())


async def test_a_whisper_to_a_list_reaches_each_and_refuses_an_npc(table):
    await table.gm.use("npc add", name="Ogre")
    assert (await table.gm.use("note", text="Run", to="mika, ogre")).refused("no player")
    assert (await table.gm.use("note", text="Run", to="GM")).refused("secret:True")
    assert (await table.gm.use("note", text="Run", to="mika", secret=True)).refused("secret or to")
    _, card = await whisper(table.gm, text="Run", to="Everyone")
    assert table.pinged() == [table.alex.id, table.sam.id]
    assert "Run" in (await table.sam.tap(card, "Read")).text


async def test_a_player_whispers_only_to_the_gm(table):
    question = await table.alex.use("note", text="I pocket it", to="ren")
    assert question.refused("only to the GM")
    await table.alex.tap(question, "Send it")
    card = table.alex.newest()
    assert card.text == "Alex has something for the GM to read."
    assert "I pocket it" in (await table.gm.tap(card, "Read")).text
    assert (await table.sam.tap(card, "Read")).refused("for someone else")
    assert "Alex whispers to the GM · “I pocket it”" in await log_of(table.alex)
    await table.alex.use("undo")
    assert "withdrawn" in card.text


async def test_whispers_stay_out_of_the_story_and_the_recap(table):
    await table.gm.use("note", text="The vault opens")
    await table.gm.use("note", text="Zyzzyva", secret=True)
    await table.gm.use("reveal", roll="zyzzyva", to="mika")
    await table.gm.use("note", text="Zyzzyva", to="mika")
    await table.alex.use("note", text="Zyzzyva", to="gm")
    story = (await table.gm.use("session end")).text
    recap = (await (await table.alex.use("log", recap=True)).file())[1].decode()
    for text in (story, recap):
        assert ("vault" in text, "Zyzzyva" in text, "whisper" in text) == (True, False, False)


async def test_an_undo_withdraws_a_whisper_and_a_redo_sends_it_again(table):
    sent, card = await whisper(table.gm, text="A trap", to="mika")
    address = card.find("Read")[1]["custom_id"]
    undone = await table.gm.tap(sent, "Undo")
    assert undone.private
    assert sent.text == card.text
    assert (card.text, card.labels) == ("That whisper has been withdrawn.", [])
    assert (await table.alex.send_control(card.messages[0], address)).refused("withdrawn")
    assert "trap" not in await log_of(table.alex)
    await table.gm.tap(undone, "Redo")
    assert "A trap" in (await table.alex.tap(card, "Read")).text


async def test_a_whispered_roll_is_read_as_if_revealed_and_can_still_be_revealed(table):
    aside = table.gm.at(table.thread(private=True))
    await table.gm.use("npc add", name="Zyzzyva")
    await aside.use("check", skill="will", character="zyzzyva")
    table.dice.load(10, 90)
    await aside.use("roll", skill="wit", character="ren", against="zyzzyva", note="Zyzzyva lies")
    sent, card = await whisper(table.gm, "reveal", to="mika")

    read = (await table.alex.tap(card, "Read")).text
    assert ("Ren" in read, "Someone" in read) == (True, True)
    log = await table.alex.use("log")
    assert "Whispered · Ren · Wit" in log.text
    [option] = log.find("Read a whisper")[1]["options"]
    assert (await table.alex.pick(log, "Read a whisper", option["value"])).text == read
    assert "Zyzzyva" not in "".join(table.alex.sees())
    assert "Wit" not in await log_of(table.sam), "it was rolled for Sam's character, but whispered to Alex"

    await table.gm.tap(sent, "Undo")
    assert "Wit" not in await log_of(table.alex)
    assert not (await table.gm.use("reveal")).private


async def test_a_blind_result_is_whispered_to_one_and_stays_blind_for_the_rest(table):
    table.dice.load(2)
    await table.alex.use("check", skill="wit", blind=True)
    question = await table.gm.use("reveal", to="mika")
    await table.gm.tap(question, "Mika")
    assert "Success" in (await table.alex.play("Read")).text
    assert "Success" in await log_of(table.alex)
    assert "Success" not in await log_of(table.sam) + "".join(table.sam.sees())


async def test_undoing_a_secret_note_takes_it_from_those_it_was_whispered_to(table):
    note = await table.gm.use("note", text="A traitor", secret=True)
    _, card = await whisper(table.gm, "reveal", roll="traitor", to="mika")
    assert "A traitor" in (await table.alex.tap(card, "Read")).text
    await table.gm.tap(note, "Undo")
    assert (await table.alex.tap(card, "Read")).refused("withdrawn")
    assert "traitor" not in await log_of(table.alex)


async def test_a_whisper_stays_with_its_player_when_the_character_is_handed_over(table):
    _, card = await whisper(table.gm, text="A trap", to="mika")
    await table.gm.use("character give", character="mika", user=table.sam)
    assert "A trap" in (await table.alex.tap(card, "Read")).text
    assert (await table.sam.tap(card, "Read")).refused("for someone else")
    assert b"trap" not in (await (await table.sam.use("privacy export")).file())[1]


async def test_a_whisper_in_a_private_thread_pings_only_those_who_are_in_it(table):
    thread = table.thread(private=True)
    table.env.backend.add_thread_member(thread.id, table.sam.id)
    reply = await table.gm.at(thread).use("note", text="Hush", to="mika, ren")
    assert table.pinged() == [table.sam.id]
    assert "Mika’s player may not see this channel" in reply.all_text
    assert "Hush" in await log_of(table.alex)


async def test_a_gm_is_told_whose_player_cannot_view_the_channel(table):
    hidden = {table.alex.member: discord.PermissionOverwrite(view_channel=False)}
    gm = table.gm.at(table.guild.create_text_channel("prep", overwrites=hidden))
    reply, card = await whisper(gm, text="Hush", to="mika, ren")
    assert "Mika’s player may not see this channel, and will find it in /log." in reply.all_text
    assert ("Ren’s player" in reply.all_text, "may not see" in card.text) == (False, False)
    assert "may not see" not in (await table.gm.use("note", text="Hush", to="mika")).all_text


async def test_a_roll_whispered_from_a_private_channel_has_no_name_that_only_that_channel_knows(table):
    hidden = {table.alex.member: discord.PermissionOverwrite(view_channel=False)}
    gm = table.gm.at(table.guild.create_text_channel("prep", overwrites=hidden))
    await gm.use("npc add", name="Vampire")
    await gm.use("check", skill="wit", character="Vampire")
    assert (
        "In this channel players still see" in (await gm.use("character rename", character="Vampire", name="Tom")).text
    )
    await gm.use("roll", skill="wit", character="Tom")
    await gm.use("reveal", to="mika")
    log = await log_of(table.alex)
    assert ("Someone · Wit" in log, "Vampire" in log) == (True, False)


@pytest.mark.parametrize(
    "doubt", ["the lookup fails", "too many to look up", "the bot is no member", "channels are hidden by default"]
)
async def test_a_whisper_keeps_a_channels_names_from_a_player_who_is_not_known_to_see_it(table, doubt, monkeypatch):
    overwrites = {table.alex.member: discord.PermissionOverwrite(view_channel=False)}
    if doubt == "channels are hidden by default":
        overwrites = {table.gm.member: discord.PermissionOverwrite(view_channel=True)}
    gm = table.gm.at(table.guild.create_text_channel("prep", overwrites=overwrites))
    await gm.use("npc add", name="Vampire")
    await gm.use("check", skill="wit", character="Vampire")
    await gm.use("roll", skill="wit", character="Vampire")
    if doubt == "the lookup fails":
        table.env.inject_error("GET", "/guilds/*/members/*", status=403, code=50001, times=None)
    elif doubt == "too many to look up":
        monkeypatch.setattr("cogs.ui.pings._MOST_LOOKUPS", 0)
    elif doubt == "the bot is no member":
        monkeypatch.setattr(table.env.bot, "get_guild", lambda _: None)
    else:
        backend, everyone = table.env.backend, table.guild.default_role
        permissions = backend.get_role(table.guild.id, everyone.id).permissions & ~discord.Permissions.view_channel.flag
        backend.edit_role(table.guild.id, everyone.id, {"permissions": permissions})
        await table.env.settle()
    await gm.use("reveal", to="mika")
    visible = {table.alex.member: discord.PermissionOverwrite(view_channel=True)}
    log = await log_of(table.alex.at(table.guild.create_text_channel("play", overwrites=visible)))
    assert ("Someone · Wit" in log, "Vampire" in log) == (True, False)


async def test_whispers_travel_in_a_table_file(table):
    await table.gm.use("roll", skill="wit", character="ren")
    await table.gm.use("reveal", to="mika")
    await table.gm.use("note", text="A trap", to="mika")
    await table.sam.use("note", text="I pocket it", to="gm")
    file = await (await table.gm.use("table export")).file()
    await table.gm.tap(await table.gm.use("table erase"), "Erase")
    await table.gm.use("table import", file=file)
    logs = [await log_of(person) for person in (table.alex, table.sam, table.gm)]
    seen = [[words in log for words in ("Ren · Wit", "A trap", "I pocket it")] for log in logs]
    assert seen == [[True, True, False], [False, False, True], [True, True, True]]


async def test_a_whisper_that_is_imported_on_another_server_is_for_its_gms_alone(table):
    await table.gm.use("roll", skill="wit", character="ren")
    await table.gm.use("reveal", to="mika")
    gm = table.elsewhere(table.gm)
    alex = Person(gm.channel.guild.add_member(table.alex.member.user), gm.channel)
    await gm.use("table import", file=await (await table.gm.use("table export")).file())
    assert (await alex.sheet()).startswith("Mika")
    assert ["Ren · Wit" in await log_of(reader) for reader in (gm, alex)] == [True, False]


@pytest.mark.parametrize("forgotten", ["gm", "alex"])
async def test_a_whisper_is_in_a_users_own_export_and_is_erased_with_them(table, forgotten):
    person = getattr(table, forgotten)
    _, card = await whisper(table.gm, text="A trap", to="mika")
    assert b"A trap" in (await (await person.use("privacy export")).file())[1]
    await person.tap(await person.use("privacy forget"), "Erase")
    assert "A trap" not in str(await table.rows("SELECT * FROM actions"))
    assert (await table.alex.tap(card, "Read")).refused("withdrawn")


async def test_a_whispered_draw_that_is_undone_leaves_its_readers_log(table):
    await table.gm.use("house random-table", name="Clues", file=("clues.txt", b"A letter\nA letter"), deck=True)
    drawn = await table.gm.use("draw", name="Clues", secret=True)
    assert "A letter" in (await table.gm.use("reveal", to="Mika")).text
    assert "A letter" in (await table.alex.use("log")).text
    await table.gm.tap(drawn, "Undo")
    assert "A letter" not in (await table.alex.use("log")).text
    assert b"A letter" not in (await (await table.alex.use("privacy export")).file())[1]
