"""A campaign that changes channel keeps its story, and none is stranded."""

import pytest

from tests.cogs.characters.test_growth import FLUKE
from tests.cogs.table.test_importing_play import card as latest
from tests.cogs.table.test_importing_play import joined
from tests.cogs.table.test_setup import is_gm
from tests.cogs.table.test_transfer import exported, whole_log
from tests.playing import controls_of
from tests.samples import FIGHTER, MIKA, ORRIN, like, upload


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


async def choose_story(gm, label):
    return await gm.tap(await gm.tap(await gm.use("setup"), "Continue a story"), label)


async def delete(table, *channels):
    for channel in channels:
        table.env.backend.delete_channel(channel.id)
    await table.env.settle()


def known(text):
    return [words for words in ("we got in", "shown later", "a traitor", "a side scene", "only mine") if words in text]


async def test_gms_get_the_recap_at_once_and_players_when_the_story_is_continued(table):
    await play_a_session(table, table.gm, table.alex, table.thread(private=True))
    host = table.elsewhere(table.admin)
    reply = await host.use("table import", file=upload(await exported(table.gm)))
    sam, public = joined(table.sam, host), ["we got in", "shown later"]
    assert (known(await recap(host)), await recap(sam), await whole_log(sam)) == (public, "", [])

    _, button = reply.find("Continue story 1")
    assert (await sam.send_control((await sam.use("help")).messages[0], button["custom_id"])).refused("GMs")
    await host.tap(reply, "Continue story 1")
    assert (known(await recap(sam)), known("".join(await whole_log(sam)))) == (public, public)
    assert await whole_log(sam.at(host.channel.guild.create_text_channel("lobby"))) == []
    await host.use("undo")
    assert await recap(sam) == ""

    await host.tap(await host.use("log", recap=True), "Continue story 1")
    begun = (await host.use("session start")).text
    assert all(words in begun for words in ("Session 2 begins", "Previously", "we got in"))


async def test_a_story_that_has_moved_once_moves_again_whole(table):
    await play_a_session(table, table.gm, table.alex, table.thread(private=True))
    gm = table.gm
    for words in ("second home", "third home"):
        host = table.elsewhere(table.admin)
        await host.tap(await host.use("table import", file=upload(await exported(gm))), "Continue story 1")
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

    back = await admin.tap(offer, "Bring back")
    assert (back.labels, await recap(admin), "Guard" in "".join(alex.sees())) == ([], "", False)
    await choose_story(stranded.at(new), "Continue story 1")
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
        await choose_story(stranded.at(channel), "Continue story 1")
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
    assert set(onlooker.sees()) <= {*seen, "This fight has moved to another channel."}


async def test_an_ask_comes_back_from_a_deleted_channel(table, in_mid_fight):
    await table.alex.at(in_mid_fight.channel).use("note", text="we got in")
    await delete(table, in_mid_fight.channel)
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


async def prepare(gm):
    """Try out a fight and an ask, as in a channel that only the GM can see."""
    await gm.use("note", text="a traitor")
    await gm.use("npc add", name="Zyzzyva")
    await gm.use("check", skill="wit", character="zyzzyva")
    await gm.use("ask", skill="wit", note="Zyzzyva stirs")
    await gm.tap(await gm.use("fight start", character="zyzzyva"), "Next")


async def play(gm, alex):
    await alex.use("note", text="we got in")
    await gm.use("npc add", name="Guard")
    await gm.use("ask", skill="wit", note="The omen")
    await gm.tap(await gm.use("fight start", character="mika, guard"), "Next")


async def learnt_by(player):
    text = "".join([*player.sees(), *await whole_log(player), await recap(player), (await player.use("party")).text])
    return [words for words in ("a traitor", "Zyzzyva", "we got in", "Guard", "The omen") if words in text]


@pytest.fixture
async def two_channels(table):
    """The GM in the private channel that a table began in, and in the one that it is played in."""
    channel, gm = await table.other_table()
    in_play = gm.at(table.guild.create_text_channel("play"))
    await in_play.use("setup", join=channel)
    await table.alex.at(in_play.channel).bring(MIKA)
    await prepare(gm)
    await play(in_play, table.alex.at(in_play.channel))
    return gm, in_play


@pytest.mark.parametrize("play_channel_leaves", [False, True])
async def test_a_gm_chooses_between_the_stories_of_two_channels(table, two_channels, play_channel_leaves):
    in_private, in_play = two_channels
    if play_channel_leaves:
        await in_play.tap(await in_play.use("setup", here=False), "Move it anyway")
    await delete(table, in_private.channel, *([] if play_channel_leaves else [in_play.channel]))
    gm, card = await brought_back(table, in_private)
    alex = table.alex.at(gm.channel)
    assert await learnt_by(table.sam.at(gm.channel)) == []
    await table.restart()
    assert f"the table of <#{gm.channel.id}>" in (await gm.use("setup", here=True)).text
    first, second = card.text.splitlines()[-2:]
    assert (f"played by <@{alex.id}>" in first, "only GMs posted there" in second) == (True, True)

    await gm.tap(card, "Continue story 1")
    assert await learnt_by(alex) == ["we got in", "Guard", "The omen"]
    assert "Round 1" in (await alex.use("fight show")).text


async def test_a_story_that_only_gms_wrote_is_not_brought_back_unasked(table):
    channel, gm = await table.other_table()
    await prepare(gm)
    await delete(table, channel)
    gm, card = await brought_back(table, gm)
    assert ("only GMs posted there" in card.text, await learnt_by(table.alex.at(gm.channel))) == (True, [])


async def test_one_tap_brings_back_the_only_story_which_the_offer_describes(table):
    channel, gm = await table.other_table()
    await play_a_session(table, gm, table.alex.at(channel), table.channel)
    await delete(table, channel)
    gm = gm.at(table.guild.create_text_channel("new"))
    offer = await gm.use("setup", here=True)
    assert f"played by <@{table.alex.id}>" in offer.all_text
    await gm.tap(offer, "Bring back")
    assert known(await recap(table.sam.at(gm.channel))) == ["we got in", "shown later"]


async def test_an_export_from_a_private_channel_shows_the_imports_channel_nothing_of_it(table, two_channels):
    host = table.elsewhere(table.admin)
    card = await host.use("table import", file=upload(await exported(two_channels[0])))
    alex = joined(table.alex, host)
    assert await learnt_by(alex) == []
    await host.tap(card, "Continue story 1")
    assert await learnt_by(alex) == ["we got in", "Guard", "The omen"]
    assert all(words in "".join(alex.sees()) for words in ("Round 1", "The omen"))


async def test_an_export_from_before_anyone_played_shows_the_imports_channel_nothing(table):
    await prepare(table.gm)
    await table.gm.use("clock", name="Zyzzyva wakes")
    host = table.elsewhere(table.admin)
    card = await host.use("table import", file=upload(await exported(table.gm)))
    alex = joined(table.alex, host)
    assert (await learnt_by(alex), "only GMs posted there" in card.text) == ([], True)
    await host.tap(card, "Continue the story here")
    assert "Round 1 · Zyzzyva" in (await alex.use("fight show")).text


async def test_the_story_of_a_deleted_channel_of_the_servers_table_is_continued_from_party(table):
    old = table.guild.create_text_channel("old")
    await table.alex.bring(MIKA)
    await play(table.gm.at(old), table.alex.at(old))
    await delete(table, old)
    party = await table.gm.use("party")
    assert (party.text.count("in a deleted channel"), "discord.com" in party.all_text) == (2, False)
    assert "Nothing." in (await table.alex.use("party")).text

    offer = await table.gm.tap(party, "Continue a story")
    message, button = offer.find("Continue the story here")
    await table.gm.tap(offer, "Continue the story here")
    assert await learnt_by(table.alex) == ["we got in", "Guard", "The omen"]
    assert "deleted" not in (await table.gm.use("party")).text
    assert (await table.gm.send_control(message, button["custom_id"])).refused("not waiting")


async def test_a_channel_that_is_still_at_the_table_is_not_offered(table):
    await table.gm.at(table.guild.create_text_channel("prep")).use("note", text="a traitor")
    await table.gm.at(table.thread(private=True)).use("note", text="a side scene")
    assert (await table.gm.tap(await table.gm.use("setup"), "Continue a story")).refused("no story to continue")


async def test_a_follow_up_stays_open_when_its_ask_comes_along(table):
    channel, gm = await table.other_table()
    alex, sam = table.alex.at(channel), table.sam.at(channel)
    await gm.use("setup", game="2d6")
    for player, name in ((alex, "Ida"), (sam, "Ren")):
        await player.use("newchar", name=name, quick=True)
    ask = await gm.use("ask", skill="wits", damage=2)
    table.dice.load(1, 1)
    await alex.tap(ask, "Roll")
    await delete(table, channel)
    gm, card = await brought_back(table, gm)
    alex = table.alex.at(gm.channel)
    assert "Full success" in (await alex.tap(card, "Get Lucky")).all_text
    assert "Health 9/9" in await alex.sheet()


async def test_a_fights_recap_names_those_who_fell_before_it_moved(table):
    channel, gm = await table.other_table()
    await gm.use("setup", game="2d6")
    await table.alex.at(channel).use("newchar", name="Ida", quick=True)
    await gm.use("npc add", name="Thug")
    await gm.use("character set", character="thug", trait="health", value=1)
    await gm.use("fight start", character="Ida, Thug")
    table.dice.load(6, 6)
    await table.alex.at(channel).use("attack", target="thug")
    await delete(table, channel)
    gm, _ = await brought_back(table, gm)
    await gm.use("fight end")
    assert "Thug fell" in await recap(gm)


@pytest.fixture(params=["alone", "in a fight", "with no cards"])
async def waiting(table, request):
    """The GM in a channel where an offer, an ask that Ida has answered and an attack on Ren all wait."""
    old = table.guild.create_text_channel("old")
    gm, alex, sam = table.gm.at(old), table.alex.at(old), table.sam.at(old)
    await gm.use("setup", game="chaos")
    await alex.bring(like(ORRIN, name="Ida"))
    await sam.bring(like(ORRIN, name="Ren"))
    await gm.use("npc add", name="Rat")
    table.dice.load(*FLUKE)
    await alex.use("check", skill="stealth")
    table.dice.load(2, 3, 4)
    await alex.tap(await gm.use("ask", skill="stealth", blind=True, note="The omen"), "Roll")
    if request.param == "in a fight":
        await gm.tap(await gm.use("fight start", character="Everyone, Rat"), "Next")
    await gm.use("attack", character="Rat", target="Ren")
    if request.param == "with no cards":
        async with table.env.bot.store.database.write() as connection:
            await connection.exec_driver_sql("DELETE FROM cards")
        await table.restart()
    return gm


async def continued_in(table, name):
    gm = table.gm.at(table.guild.create_text_channel(name))
    await gm.tap(await gm.tap(await gm.use("setup"), "Continue a story"), "Continue the story")
    return gm


async def answer_everything(gm, sam):
    """Check that the attack, the ask and the offer wait in this channel, and answer each."""
    party = await gm.use("party")
    assert party.text.count("discord.com") == party.text.count(f"/{gm.channel.id}/") >= 3
    assert party.labels == ["Nudge"]
    nudged = await gm.tap(party, "Nudge")
    assert all(words in nudged.text for words in ("An attack to answer", "A roll"))
    await sam.tap(latest(sam, "How does Ren"), "Take it")
    assert "Rat attacks Ren" in "".join(await whole_log(sam))
    await sam.tap(latest(sam, "The omen"), "Roll")
    assert all(f"{name} · has rolled" in latest(sam, "The omen").text for name in ("Ida", "Ren"))
    assert "Reward for a critical" in (await gm.tap(latest(gm, "+1"), "Agree")).all_text


async def test_what_waits_comes_with_a_story_that_was_exported_from_a_side_channel(table, waiting):
    host = table.elsewhere(table.admin)
    offer = await host.use("table import", file=upload(await exported(table.gm)))
    sam = joined(table.sam, host)
    assert [words for words in ("Rat", "omen", "Ida") if words in "".join(sam.sees())] == []
    await host.tap(offer, "Continue")
    await answer_everything(host, sam)


async def test_what_waits_follows_a_story_that_is_undone_and_continued_elsewhere(table, waiting):
    await delete(table, waiting.channel)
    wrong = await continued_in(table, "wrong")
    attack, ask = latest(wrong, "How does Ren"), latest(wrong, "The omen")
    taps = [attack.find("Take it"), ask.find("Roll")]
    await wrong.use("undo")
    assert (attack.labels, ask.labels) == ([], [])
    assert (await wrong.use("party")).text.count("in a deleted channel") >= 3
    right = await continued_in(table, "right")
    for message, button in taps:
        assert (await table.sam.at(wrong.channel).send_control(message, button["custom_id"])).refused("no longer")
    await answer_everything(right, table.sam.at(right.channel))
    assert (attack.labels, ask.labels) == ([], [])


async def test_what_waits_comes_back_when_continuing_is_redone(table, waiting):
    await delete(table, waiting.channel)
    first = await continued_in(table, "first")
    undone = await first.use("undo")
    await (await continued_in(table, "second")).use("undo")
    await first.tap(undone, "Redo")
    await answer_everything(first, table.sam.at(first.channel))


@pytest.mark.parametrize("is_from_side_channel", [False, True])
async def test_what_waits_is_exported_from_where_its_story_is_now(table, waiting, is_from_side_channel):
    await delete(table, waiting.channel)
    await (await continued_in(table, "wrong")).use("undo")
    right = await continued_in(table, "right")
    host = table.elsewhere(table.admin)
    offer = await host.use("table import", file=upload(await exported(table.gm if is_from_side_channel else right)))
    await host.tap(offer, "Continue")
    await answer_everything(host, joined(table.sam, host))


async def imported_in_private(table, gm):
    """Return a GM on another server, in the private channel that they import this table in and in the main one."""
    host = table.elsewhere(table.admin)
    in_private = host.at(host.channel.guild.create_text_channel("prep"))
    await in_private.use("table import", file=upload(await exported(gm)))
    return in_private, host


async def test_what_waits_comes_with_a_story_that_was_imported_in_another_channel(table, waiting):
    _, host = await imported_in_private(table, waiting)
    await choose_story(host, "Continue")
    await answer_everything(host, joined(table.sam, host))


async def test_what_was_imported_in_a_channel_that_is_deleted_is_marked_so(table, waiting):
    in_private, host = await imported_in_private(table, waiting)
    await delete(table, in_private.channel)
    assert (await host.use("party")).text.count("in a deleted channel") >= 3


async def test_no_card_is_posted_twice_when_the_story_is_continued_where_it_was_imported(table, waiting):
    gm, _ = await imported_in_private(table, waiting)
    await choose_story(gm, "Continue")
    assert "".join(gm.sees()).count("The omen") == 1


@pytest.fixture
async def arrived(table):
    """The GM in the private channel that a fight and a clock were imported in, and in the main one."""
    await table.alex.bring(MIKA)
    await play(table.gm, table.alex)
    await table.gm.use("clock", name="Tide")
    return await imported_in_private(table, table.gm)


async def test_a_fight_and_a_clock_come_with_a_story_that_was_imported_in_another_channel(table, arrived):
    in_private, host = arrived
    alex = joined(table.alex, host)
    await in_private.use("clock", name="a traitor")
    await in_private.use("character rename", character="guard", name="Zyzzyva")
    await in_private.use("check", skill="wit", character="zyzzyva")
    await in_private.use("ask", skill="wit", note="Zyzzyva stirs")
    await choose_story(host, "Continue")
    assert "Guard" in (await alex.use("fight show")).text
    assert "Tide" in (await alex.use("party")).text
    assert "Guard" in "".join(await alex.suggestions("attack", "target"))
    assert await learnt_by(alex) == ["we got in", "Guard", "The omen"]

    await host.use("undo")
    assert (await alex.use("fight show")).refused("no fight")
    assert "Tide" not in (await alex.use("party")).text
    assert "Guard" not in "".join(await alex.suggestions("attack", "target"))
    assert "Round 1" in (await in_private.use("fight show")).text


async def test_no_name_comes_with_an_imported_fight_that_went_on_in_private(table, arrived):
    in_private, host = arrived
    alex = joined(table.alex, host)
    await in_private.use("character rename", character="guard", name="Zyzzyva")
    await in_private.use("npc add", name="a traitor")
    await in_private.use("fight add", character="a traitor")
    await in_private.use("attack", character="zyzzyva", target="mika")
    await choose_story(host, "Continue")
    assert "Round 1 · Guard" in (await alex.use("fight show")).text
    assert await learnt_by(alex) == ["we got in", "Guard", "The omen"]
    await host.use("undo")
    assert "Zyzzyva" not in "".join(alex.sees())
    assert "An attack to answer" in (await in_private.use("party")).text


async def test_no_name_comes_with_a_fight_whose_move_is_redone(table, arrived):
    in_private, host = arrived
    alex = joined(table.alex, host)
    await choose_story(host, "Continue")
    undone = await host.use("undo")
    await in_private.use("character rename", character="guard", name="Zyzzyva")
    await in_private.use("attack", character="zyzzyva", target="mika")
    assert "Redone" in (await host.tap(undone, "Redo")).all_text
    assert "An attack to answer" not in (await alex.use("party")).text
    assert "Zyzzyva" not in "".join(alex.sees())


async def test_a_fight_begun_in_the_imports_channel_stays_there(table, arrived):
    in_private, host = arrived
    await in_private.use("fight end")
    await prepare(in_private)
    await choose_story(host, "Continue")
    assert (await host.use("fight show")).refused("no fight")
    assert await learnt_by(joined(table.alex, host)) == ["we got in", "Guard", "The omen"]


async def test_an_ask_that_is_opened_again_after_its_story_has_moved_gets_a_card(table, waiting):
    await waiting.tap(latest(waiting, "The omen"), "Close")
    await delete(table, waiting.channel)
    gm = await continued_in(table, "new")
    await gm.use("undo", change=next(iter((await gm.choices("undo", "change", "closed")).values())))
    await answer_everything(gm, table.sam.at(gm.channel))


async def test_an_attack_whose_card_could_not_be_posted_gets_one_from_party(table):
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Rat")
    for path in ("/interactions/*/callback", "/channels/*/messages"):
        table.env.inject_error("POST", path, status=404, code=10062, times=None)
    await table.gm.member.slash(table.channel, "attack", character="Rat", target="Mika")
    table.env.backend.faults.clear()
    assert "Post missing cards" not in (await table.alex.at(table.thread()).use("party")).labels
    party = await table.alex.use("party")
    assert "Rat attacks Mika" in (await table.alex.tap(party, "Post missing cards")).text
    assert (await table.alex.tap(party, "Post missing cards")).refused("Nothing")


async def test_an_undo_of_what_a_continued_story_saw_is_announced(table):
    old = table.guild.create_text_channel("old")
    await table.alex.at(old).bring(MIKA)
    await table.gm.at(old).use("bag add", item="rope", character="mika")
    await delete(table, old)
    await choose_story(table.gm, "Continue")
    await table.gm.use("undo", change="rope")
    assert "rope 1 → 0" in table.alex.sees()[-1]


async def test_a_table_that_its_first_channel_has_left_is_renamed_and_not_rejoined_unasked(bare_table):
    old, gm = await bare_table.other_table("old")
    new = bare_table.guild.create_text_channel("new")
    await gm.at(new).use("setup", join=old)
    await gm.use("setup", here=False)
    assert f"the table of <#{new.id}>" in (await gm.at(new).use("setup")).text
    asked = await bare_table.admin.at(old).use("setup", here=True)
    assert asked.refused(f"now plays in <#{new.id}>")
    assert "the server’s own table" in (await gm.use("setup")).text
    assert f"the table of <#{new.id}>" in (await bare_table.admin.at(old).tap(asked, "Move it anyway")).all_text


async def test_an_attack_is_not_said_to_be_off_in_a_channel_that_has_left_its_table(table):
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Wolf")
    attack = await table.gm.use("attack", character="wolf", target="mika")
    await table.admin.use("setup", here=True)
    assert (await table.alex.tap(attack, "Dodge")).refused("the attack waits there")


async def test_a_table_keeps_its_name_when_one_of_its_other_channels_leaves(bare_table):
    older = bare_table.guild.create_text_channel("older")
    home, gm = await bare_table.other_table("home")
    leaving = bare_table.guild.create_text_channel("leaving")
    for channel in (older, leaving):
        await gm.at(channel).use("setup", join=home)
    assert "the server’s own table" in (await gm.at(leaving).use("setup", here=False)).text
    assert f"the table of <#{home.id}>" in (await gm.at(older).use("setup")).text


async def test_a_gm_moves_a_fight_with_the_names_that_players_knew_and_can_undo_that(table):
    cellar = table.guild.create_text_channel("cellar")
    gm, alex = table.gm.at(cellar), table.alex.at(cellar)
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Pedlar")
    await table.gm.use("fight start", character="mika, pedlar")
    await table.gm.use("character rename", character="pedlar", name="Fiend")
    await table.gm.use("fight set", character="fiend", initiative=999)
    await table.gm.play("Next")
    await table.gm.play("Mika")
    assert (await alex.use("fight show")).refused("no fight in this channel")
    offer = await gm.use("fight show")
    moved = await gm.tap(offer, "Move fight 1")
    assert "How does Mika answer Pedlar?" in alex.newest().text
    assert ("Dodge" in table.alex.newest().labels, "Fiend" in "".join(alex.sees())) == (False, False)
    assert (await gm.tap(offer, "Move fight 1")).refused("has a fight already")
    await gm.tap(moved, "Undo")
    assert "Dodge" in table.alex.newest().labels
    assert not any("How does Mika" in text for text in alex.sees())


async def test_a_moved_fight_leaves_behind_an_attack_that_would_unmask_an_npc(table):
    gm = table.gm.at(table.thread(private=True))
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Pedlar")
    await table.gm.use("check", skill="wit", character="pedlar")
    await gm.use("character rename", character="pedlar", name="Fiend")
    await gm.use("fight start", character="mika, fiend")
    await gm.use("attack", character="fiend", target="mika")
    await table.gm.tap(await table.gm.use("fight show"), "Move fight 1")
    assert ("Pedlar" in table.alex.newest().text, "Fiend" in "".join(table.alex.sees())) == (True, False)
    assert "An attack to answer" not in (await table.alex.use("party")).text


@pytest.mark.parametrize("begins_in_private", [True, False])
async def test_a_fight_pings_as_it_did_once_its_move_is_undone(table, begins_in_private):
    await table.alex.bring(MIKA)
    in_thread = table.gm.at(table.thread(private=True))
    first, second = (in_thread, table.gm) if begins_in_private else (table.gm, in_thread)

    async def is_next_turn_pinged(gm):
        await gm.play("Next")
        return f"<@{table.alex.id}>" in gm.newest().text

    await first.use("fight start", character="Everyone")
    moved = await second.tap(await second.use("fight show"), "Move fight 1")
    assert await is_next_turn_pinged(second) == begins_in_private
    await second.tap(moved, "Undo")
    assert await is_next_turn_pinged(first) != begins_in_private


async def test_a_fight_moved_to_a_thread_keeps_its_names_when_a_turn_is_passed_from_outside(table):
    gm = table.gm.at(table.thread())
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Wolf")
    await table.gm.use("fight start", character="mika, wolf")
    await gm.tap(await gm.use("fight show"), "Move fight 1")
    await gm.play("Next")
    await table.gm.use("undo")
    assert "Wolf · unhurt" in gm.newest().text
    recap = (await (await table.gm.use("log", recap=True)).file())[1].decode()
    assert recap.count("### A fight") == 1


async def test_a_moved_fights_recap_tells_no_fall_from_the_private_thread_that_it_left(table):
    gm = table.gm.at(table.thread(private=True))
    await table.alex.bring(MIKA)
    await gm.use("fight start", character="mika")
    await gm.use("damage", character="mika", amount=99)
    await gm.use("heal", character="mika", amount=99)
    await table.gm.tap(await table.gm.use("fight show"), "Move fight 1")
    await table.gm.use("fight end")
    recap = (await (await table.sam.use("log", recap=True)).file())[1].decode()
    assert ("The fight is over" in recap, "fell" in recap) == (True, False)


async def test_an_open_counterstrike_is_posted_where_its_fight_moves_to(table):
    gm = table.gm.at(table.thread())
    await table.alex.bring(ORRIN)
    await table.gm.use("npc add", name="Raider", game="chaos")
    await table.gm.use("fight start", character="orrin, raider")
    attack = await table.gm.use("attack", character="raider", target="orrin")
    table.dice.load(1, 1, 2, 6, 6, 5)
    await table.alex.tap(attack, "Parry")
    await gm.tap(await gm.use("fight show"), "Move fight 1")
    labels = [control.get("label") for message in gm.channel.history() for control in controls_of(message)]
    assert labels.count("Counterstrike") == labels.count("Next") == 1


async def test_a_recap_closes_a_fight_that_has_moved_away_unless_that_is_undone(table):
    gm = table.gm.at(table.guild.create_text_channel("mill"))
    await table.alex.bring(MIKA)
    await table.gm.use("fight start", character="mika")
    moved = await gm.tap(await gm.use("fight show"), "Move fight 1")
    await table.alex.use("check", skill="wit")
    for has_moved in (True, False):
        recap = (await (await table.alex.use("log", recap=True)).file())[1].decode()
        assert ("The fight moves to another channel" in recap, "### Afterwards" in recap) == (has_moved, has_moved)
        if has_moved:
            await gm.tap(moved, "Undo")
