import gzip
import json

import pytest

from engine.files import streams
from storage.errors import Unavailable
from storage.queries import clearing
from storage.schema import metadata
from tests.samples import MIKA, like


async def everything_stored(table):
    """Every row; and for SQLite every byte on the disk too."""
    rows = [await table.rows(f"SELECT * FROM {name}") for name in metadata.tables]
    file = table.env.bot.store.database.file
    return repr(rows) + "".join(path.read_text("latin-1") for path in (file.parent.iterdir() if file else ()))


@pytest.fixture
async def leaver(table):
    """Someone who has done a bit of everything. All that they wrote holds "Quux"."""
    leaver, gm = table.person("Quuxley"), table.gm
    await table.sam.bring(like(MIKA, name="Ren", skills={"hit points": 50}))
    await leaver.bring(like(MIKA, name="Heir"))
    await gm.use("character give", character="heir", user=table.alex)
    await leaver.bring(like(MIKA, name="Quuxa", weapon="bow"))
    await table.elsewhere(leaver).bring(like(MIKA, name="Quuxb"))
    await leaver.use("newchar", name="Quuxc")
    await leaver.use("dice", expression="d20 Quux label")
    await leaver.use("check", skill="wit", against="ren", note="Quux note")
    await leaver.use("check", skill="tuchy", note="Quux retry")
    await leaver.submit(await leaver.use("character about"), "Quux looks", "Quuxish", "Quux secrets")
    await leaver.use("bag add", item="Quux ring")
    await leaver.use("track", name="Quux charges", max=3)
    await leaver.use("note", text="Quux was here")
    await gm.use("setup", gm=leaver)
    await leaver.use("session start", name="Quux night")
    await table.sam.tap(await leaver.use("ask", skill="will", note="Quux ask"), "Roll")
    await gm.use("award", points=2)
    await gm.use("effect add", character="quuxa", name="Quux curse", damage="1")
    await leaver.tap(await leaver.use("ask", skill="luck", note="Quux closed ask"), "Close")
    await leaver.use("bag add", item="5 gold", character="party")
    await leaver.use("bag give", item="5 gold", character="party", to="ren")
    table.dice.load(90, 10, 10, 50)
    await gm.tap(await leaver.use("fight start", character="everyone"), "Next")
    await table.sam.tap(await leaver.use("attack", target="ren"), "No defence")
    return leaver


async def test_an_export_holds_my_data_from_every_server_and_nobody_elses_sheet(table, leaver):
    text = (await (await leaver.use("privacy export")).file())[1].decode()
    assert [character["character"]["name"] for character in json.loads(text)["characters"]] == ["Quuxa", "Quuxb"]
    assert all(words in text for words in ("Quuxc", "Quux label", "Quux note", "Quux retry", "Quux ask"))


async def test_forgetting_asks_first_then_leaves_no_trace_and_breaks_nobody_elses_game(table, leaver):
    await leaver.tap(await leaver.use("privacy forget"), "Keep it")
    assert "Quuxa" in await everything_stored(table)
    await leaver.tap(await leaver.use("privacy forget"), "Erase my data")
    stored = await everything_stored(table)
    assert "Quux" not in stored
    assert str(leaver.id) not in stored

    assert "HP 40/50" in await table.sam.sheet()
    assert "Played by Alex" in await table.alex.sheet()
    log = (await table.gm.use("log")).text
    assert all(
        words in log for words in ("Someone attacks Ren", "Ren · Wit · opposed", "Ren · Will", "Party gives to Ren")
    )
    await table.gm.play("Next")
    assert "Round 1 · Heir\nRen · HP 40/50\n▶ Heir" in table.gm.newest().text


@pytest.mark.parametrize(("rat_taps", "turn_after"), [("Ren", "Round 1 · Rat"), ("End turn", "Round 2 · Mika")])
async def test_a_fight_does_not_wait_for_the_answer_or_the_turn_of_a_forgotten_player(table, rat_taps, turn_after):
    await table.alex.bring(like(MIKA, weapon="katana"))
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("npc add", name="Rat")
    table.dice.load(90, 10, 50)
    await table.gm.tap(await table.gm.use("fight start", character="everyone, rat"), "Next")
    await table.alex.play("End turn")
    await table.gm.play(rat_taps)
    leaver = table.elsewhere(table.sam)
    await leaver.tap(await leaver.use("privacy forget"), "Erase my data")
    turn = table.gm.newest()
    assert turn_after in turn.text
    assert "Ren" not in turn.text
    assert "End turn" in turn.labels
    assert str(leaver.id) not in await everything_stored(table)


async def test_forgetting_leaves_no_trace_in_an_imported_table_or_in_the_cache(table, leaver):
    file = await (await table.gm.use("table export")).file()
    await table.gm.tap(await table.gm.use("table erase"), "Erase everything")
    await table.gm.use("table import", file=file)
    cache = table.env.bot.store.cache.server(table.guild.id)
    assert "Quuxa" in repr(cache.tables)
    await table.env.bot.store.forget(leaver.id)
    stored = repr(cache.tables) + await everything_stored(table)
    assert ("Quux" in stored, str(leaver.id) in stored) == (False, False)


async def test_a_blow_at_someone_else_still_waits_once_one_target_is_forgotten(table):
    await table.alex.bring(like(MIKA, name="Quuxa"))
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("npc add", name="Ogre")
    attack = await table.gm.use("attack", character="ogre", target="quuxa, ren")
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase my data")
    await table.sam.tap(attack, "No defence")
    assert "Ogre attacks Ren" in (await table.sam.use("log")).text
    assert "Quux" not in await everything_stored(table)


async def test_a_gm_is_told_that_their_own_export_lacks_the_secrets_that_will_be_erased(table):
    await table.alex.use("dice", expression="1d6")
    await table.gm.use("note", text="a traitor", secret=True)
    assert b"a traitor" not in (await (await table.gm.use("privacy export")).file())[1]
    question = (await table.gm.use("privacy forget")).text
    assert all(words in question for words in ("secret notes", "/table export"))
    assert "/table export" not in (await table.alex.use("privacy forget")).text


async def test_forgetting_the_last_gm_does_not_hand_the_secrets_to_admins(bare_table):
    table = bare_table
    await table.name_gm(table.gm)
    await table.gm.tap(await table.gm.use("privacy forget"), "Erase my data")
    assert (await table.admin.use("npc list")).refused("Only this table's GMs")


async def test_erasing_keeps_the_gms_and_channels_so_that_a_named_gm_can_import_again(table):
    channel, organiser = await table.other_table()
    await organiser.use("setup", gm=table.sam, game="chaos")
    gm = table.sam.at(channel)
    await gm.use("npc add", name="Spy")
    file = await (await gm.use("table export")).file()
    question = await gm.use("table erase")
    message, button = question.find("Erase everything")
    await gm.tap(question, "Erase everything")
    assert "Anime RPG" in (await gm.use("setup")).text
    assert (await table.gm.at(channel).use("npc list")).refused("Only this table's GMs")
    assert "1 NPC" in (await gm.use("table import", file=file)).text
    assert (await gm.send_control(message, button["custom_id"])).refused("Nothing was erased")
    assert "Spy" in (await gm.use("npc list")).text


async def test_an_erasure_that_is_cut_short_reads_as_if_it_had_finished(table, leaver, monkeypatch):
    async def seen():
        exported = json.loads((await (await table.gm.use("table export")).file())[1]) | {"export": None}
        for entity in exported["entities"]:
            entity["document"].pop("revision", None)  # showing the fight moves it on
        own = json.loads((await (await leaver.use("privacy export")).file())[1])
        return exported, own, (await table.gm.use("log")).all_text, (await table.gm.use("fight show")).all_text

    async def outage(*_):
        raise Unavailable("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(clearing, "clear", outage)
        assert "It is erased" in (await leaver.tap(await leaver.use("privacy forget"), "Erase my data")).text
    at_once = await seen()
    assert "Quux" in await everything_stored(table)
    assert "Quux" not in repr(at_once)
    assert str(leaver.id) not in repr(at_once[0])
    await clearing.clear_leftovers(table.env.bot.store.database)
    assert "Quux" not in await everything_stored(table)
    assert await seen() == at_once


async def test_a_big_export_of_my_data_is_compressed(table, monkeypatch):
    monkeypatch.setattr(streams, "PART_BYTES", 1500)
    await table.alex.use("dice", expression="20 1d20")
    name, data = await (await table.alex.use("privacy export")).file()
    assert (name, len(json.loads(gzip.decompress(data))["log"])) == ("my-data.json.gz", 20)


async def test_erasing_a_table_asks_first_and_spares_the_others(table, leaver):
    channel, _ = await table.other_table()
    await table.alex.at(channel).bring(like(MIKA, name="Safe"))
    assert (await table.alex.use("table erase")).refused("Manage Server")
    question = await table.admin.use("table erase")
    message, button = question.find("Erase everything")
    await table.admin.tap(question, "Erase everything")
    stored = await everything_stored(table)
    assert [name in stored for name in ("Quuxa", "Quux note", "Heir", "Quuxb", "Safe")] == [
        False,
        False,
        False,
        True,
        True,
    ]
    await table.sam.bring(MIKA)
    assert (await table.admin.send_control(message, button["custom_id"])).refused("Nothing was erased")


async def test_erasing_a_table_keeps_a_moved_characters_story_at_its_old_one(table):
    await table.alex.bring(MIKA)
    await table.alex.use("check", skill="wit")
    channel, other_gm = await table.other_table()
    await other_gm.tap(await table.alex.at(channel).use("character use", character="mika"), "Let them in")
    await table.alex.at(channel).use("character rename", name="Quux")
    await other_gm.tap(await other_gm.use("table erase"), "Erase everything")
    assert "Mika · Wit" in (await table.gm.use("log")).text
    assert "Quux" not in await everything_stored(table)


async def test_an_export_holds_public_rolls_that_others_made_for_my_character(table):
    await table.alex.bring(MIKA)
    await table.gm.use("check", skill="wit", character="mika", note="the GM's words")
    text = (await (await table.alex.use("privacy export")).file())[1].decode()
    assert ("Wit" in text, "GM's words" in text) == (True, False)


async def my_log(person):
    return json.loads((await (await person.use("privacy export")).file())[1])["log"]


async def test_an_export_has_only_my_sheets_changes_from_a_channel_that_i_may_not_have_seen(table):
    await table.alex.bring(MIKA)
    gm = table.gm.at(table.thread(private=True))
    await gm.use("npc add", name="Lich", weapon="bow")
    table.dice.load(50)
    await gm.tap(await gm.use("attack", character="lich", target="mika"), "No defence")
    await gm.use("check", skill="wit", character="mika", against="lich")
    await gm.use("check", skill="wit", character="lich", helping="mika", note="Lich lore")
    await gm.use("bag add", item="rope", character="mika")
    await gm.use("note", text="A seal", to="mika")
    log = await my_log(table.alex)
    assert [line["kind"] for line in log] == ["import", "exchange", "bag", "whisper"]
    assert "Lich" not in str(log)


async def test_an_export_has_what_was_done_to_my_character_in_a_channel_until_i_last_acted_there(table):
    await table.alex.bring(MIKA)
    await table.gm.use("check", skill="wit", character="mika")
    await table.alex.use("dice", expression="d6")
    await table.gm.use("check", skill="will", character="mika")
    log = str(await my_log(table.elsewhere(table.alex)))
    assert ("Wit" in log, "Will" in log) == (True, False)


async def test_an_export_leaves_out_a_story_of_the_gms_that_was_continued_after_an_import(table):
    await table.alex.bring(MIKA)
    prep = table.gm.at(table.guild.create_text_channel("prep"))
    await prep.use("npc add", name="Lich")
    await prep.tap(await prep.use("attack", character="lich", target="mika"), "No defence")
    gm = table.elsewhere(table.admin)
    stories = await gm.use("table import", file=await (await table.gm.use("table export")).file())
    await gm.tap(stories, "Continue story 2")
    assert "Lich" not in str(await my_log(table.alex))


async def test_an_export_leaves_out_my_rolls_in_a_log_that_was_imported_for_gms_alone(table):
    await table.alex.bring(MIKA)
    await table.alex.use("check", skill="wit", note="on the stairs")
    file = await (await table.gm.use("table export")).file()
    assert "for GMs alone" in (await table.elsewhere(table.admin).use("table import", file=file)).text
    _, data = await (await table.alex.use("privacy export")).file()
    assert sum("Wit" in str(line) for line in json.loads(data)["log"]) == 1


async def test_an_export_has_my_imported_lines_at_each_table_that_has_continued_their_story(table):
    await table.alex.bring(MIKA)
    await table.alex.use("note", text="on the stairs")
    await table.alex.use("check", skill="wit", blind=True)
    file = await (await table.gm.use("table export")).file()
    await table.elsewhere(table.admin).use("table import", file=file)
    gm = table.elsewhere(table.admin)
    await gm.tap(await gm.use("table import", file=file), "Continue the story")
    _, data = await (await table.alex.use("privacy export")).file()
    log = [str(line) for line in json.loads(data)["log"]]
    assert sum("on the stairs" in line for line in log) == 2
    assert [line for line in log if "Success" in line or "Failure" in line] == []


async def test_forgetting_one_user_keeps_other_users_drafts_and_saved_rolls(table):
    await table.sam.use("newchar", name="Unfinished")
    await table.gm.use("dice", expression="3d6", save="Trap")
    before = await table.rows("SELECT * FROM entities ORDER BY id")
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase my data")
    assert len(before) == 2
    assert await table.rows("SELECT * FROM entities ORDER BY id") == before


async def test_cards_stop_waiting_for_a_forgotten_players_character(table):
    await table.alex.bring(like(MIKA, name="Quuxa"))
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("attack", character="ogre", target="quuxa")
    attack = table.gm.newest()
    await table.gm.use("ask", skill="wit")
    ask = table.gm.newest()
    assert ("Quuxa" in attack.text, "Dodge" in attack.labels, "Quuxa" in ask.text) == (True, True, True)
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase my data")
    assert ("Quuxa" in attack.text, attack.labels) == (False, [])
    assert "Yet to roll: Ren\n" in ask.text + "\n"


async def test_a_gift_from_a_forgotten_player_stays_in_its_takers_log(table):
    await table.alex.bring(like(MIKA, bag={"gold": 50}))
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.alex.use("bag give", item="50 gold", to="ren")
    assert "gold 0 → 50" not in (await table.sam.use("log")).text
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    log = (await table.sam.use("log", character="ren")).text
    assert ("gold 0 → 50" in log, "Mika" in log) == (True, False)


async def test_a_handover_is_undone_only_if_its_original_has_not_been_erased(table):
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("character give", character="mika", npc=True)
    await table.gm.use("character give", character="ogre", user=table.alex)
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    assert "Ogre · back in play" in (await table.gm.use("undo")).text
    assert (await table.gm.use("undo")).refused("Someone in that handover has been erased")
    npcs = (await table.gm.use("npc list")).text
    assert ("Mika" in npcs, "Ogre" in npcs) == (True, True)
