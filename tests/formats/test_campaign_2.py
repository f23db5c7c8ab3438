"""A campaign that release 2.0.0 stored in mid-fight, set against what that release showed of it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.formats.seating import lost, read, reopened

pytestmark = pytest.mark.slow

FILES = Path(__file__).parent / "2-campaign"
PLAYED = json.loads((FILES / "played.json").read_text("utf-8"))


@pytest.fixture
async def campaign(tmp_path, logged_errors):
    async with reopened(shutil.copy(FILES / "tablehand.db", tmp_path), PLAYED) as seated:
        yield seated


async def send(campaign, address, user="gm", channel="table"):
    person = campaign.person(user, channel)
    campaign.dice.reseed(0)
    return await person.send_control((await person.use("help")).messages[0], address)


async def press(campaign, button, user="gm", channel="table"):
    return await send(campaign, PLAYED["buttons"][button], user, channel)


async def undo(campaign, action, user="gm", channel="table"):
    return await send(campaign, f"undo:{PLAYED['actions'][action]}", user, channel)


def entries(log):
    return [line for line in log.splitlines() if " · <t:" in line]


def with_spent_xp_as_a_follow_up(old_entries):
    """Return an old log as it is worded now: a check stands as it fell, and spending XP has a line of its own."""
    check = "Mika · Touchy Stuff · Moderate"
    reworded = {
        "Mika · spent on a check · XP 90 → 85": ["Mika · after a roll · XP 90 → 85", f"{check} · Success · 5 XP spent"],
        f"{check} · Success · 5 XP spent · “the chest”": [f"{check} · Failure · “the chest”"],
        "Mika · spent on a check · XP 90 → 85 · undone": [
            "Mika · after a roll · XP 90 → 85 · undone",
            f"{check} · Success · 5 XP spent · undone",
        ],
    }
    parts = (entry.partition(" · <t:") for entry in old_entries)
    return [new + separator + time for old, separator, time in parts for new in reworded.get(old, [old])]


async def test_every_log_reads_as_it_did_for_each_person_in_each_channel(campaign):
    for channel, readers in PLAYED["logs"].items():
        for user, was in readers.items():
            now = await read(campaign.person(user, channel), "log", {})
            assert entries(now) == with_spent_xp_as_a_follow_up(entries(was)), (channel, user)


async def test_sheets_the_party_a_draft_and_the_recap_read_as_they_did(campaign):
    for user, command, options, was in PLAYED["readings"]:
        assert lost(was, await read(campaign.person(user, "table"), command, options)) == set(), (command, options)
    recap = (await (await campaign.person("alex", "table").use("log", recap=True)).file())[1].decode()
    assert lost(PLAYED["recap"], recap) == set()
    assert [secret for secret in ("butler", "Duke", "Pedlar", "Assassin", "Ritual") if secret in recap] == []


@pytest.mark.parametrize("button", PLAYED["taps"])
async def test_a_button_that_was_left_in_a_channel_does_what_it_did(campaign, button):
    user, channel, was = PLAYED["taps"][button]
    assert lost(was, (await press(campaign, button, user, channel)).text) == set()


@pytest.mark.parametrize("button", PLAYED["turns"])
async def test_back_and_next_go_through_the_same_turns_with_the_same_ticks(campaign, button):
    gm, (first, *later) = campaign.person("gm", "table"), PLAYED["turns"][button]
    await press(campaign, button)
    assert gm.newest().text == first
    for was in later:
        await gm.play(button.title())
        assert gm.newest().text == was


async def test_the_answer_to_the_waiting_attack_passes_the_turn(campaign):
    await press(campaign, "dodge", "alex")
    assert "Round 2 · Mika" in campaign.person("gm", "table").newest().text


async def test_undo_takes_the_latest_change_and_not_an_old_reveal_or_turn(campaign):
    gm = campaign.person("gm", "table")
    question = await gm.use("undo")  # it asks, since the last thing that the GM did was damage with no effect
    assert (await gm.tap(question, "Bring Hound back")).text == "Undone\nHound · back in play"


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("rename", "Renn"),
        ("deletion", "Spare"),
        ("handover", "now an NPC"),
        ("gift", "gold 100 → 0"),
        ("xp", "XP 85 → 90"),
        ("exchange", "HP 0/14 → 14/14"),
    ],
)
async def test_an_old_change_can_be_undone(campaign, action, words):
    reply = await undo(campaign, action)
    assert reply.text.startswith("Undone")
    assert words in reply.all_text


async def test_spent_xp_can_be_taken_off_its_check_and_put_back(campaign):
    async def spendings():
        log = entries(await read(campaign.person("alex", "table"), "log", {}))
        return ["undone" if "undone" in line else "stands" for line in log if "5 XP spent" in line]

    undone = await undo(campaign, "xp")
    assert await spendings() == ["undone", "undone"]
    assert "XP 90 → 85" in (await campaign.person("gm", "table").tap(undone, "Redo")).all_text
    assert await spendings() == ["stands", "undone"]


async def test_the_table_file_has_its_spent_xp_as_follow_ups_too(table):
    def about_xp(log):
        lines = (line.replace(" · from a file", "").partition(" · <t:")[0] for line in log)
        return [line for line in lines if "XP" in line or "Touchy Stuff" in line]

    await table.gm.use("table import", file=("table.json", (FILES / "table.json").read_bytes()))
    expected = with_spent_xp_as_a_follow_up(entries(PLAYED["logs"]["table"]["gm"]))
    assert about_xp(entries(await read(table.gm, "log", {}))) == about_xp(expected)


@pytest.mark.parametrize(
    ("channel", "known"), [("table", {"Stranger", "Guard 1"}), ("side", set()), ("unplayed", set())]
)
async def test_a_table_file_from_a_side_channel_introduces_nobody(table, channel, known):
    document = json.loads((FILES / "table.json").read_bytes())
    if channel == "side":
        [troll] = [entry for entry in document["characters"] if entry["character"]["name"] == "Troll"]
        [document["channel"]] = troll["known-in"]
        troll["known-as"] = "Troll"
    elif channel == "unplayed":
        document["log"] = [action for action in document["log"] if action.get("by-gm")]
    await table.gm.use("table import", file=("table.json", json.dumps(document).encode()))
    await table.alex.use("newchar", name="Newcomer", quick=True)
    rivals = " ".join(await table.alex.suggestions("check", "against"))
    assert {name for name in ("Stranger", "Guard 1", "Troll", "Pedlar") if name in rivals} == known


async def test_undoing_an_old_hit_marks_its_card(campaign):
    await undo(campaign, "exchange")
    assert "Undone" in (await press(campaign, "working")).text


async def test_undoing_a_fighters_deletion_returns_them_to_the_fight(campaign):
    await undo(campaign, "fighter's deletion")
    await press(campaign, "next")
    shown = campaign.person("gm", "table").newest().text
    assert "Round 2 · Hound" in shown
    assert "Guard 3" not in shown


async def test_an_old_move_can_be_undone(campaign):
    assert (await undo(campaign, "move", "ada", "other")).text.startswith("Undone")
    assert "Wanderer" in await campaign.person("gm", "table").sheet(character="wanderer")


async def test_an_old_creation_can_be_undone(campaign):
    gm = campaign.person("gm", "table")
    await gm.tap(await undo(campaign, "creation"), "Delete")
    assert "Oda" not in " ".join(await gm.suggestions("sheet", "character"))


async def test_switching_to_an_old_character_can_be_undone(campaign):
    alex = campaign.person("alex", "table")
    await press(campaign, "call off")
    await alex.use("character use", character="squire")
    await alex.use("undo")
    assert (await alex.sheet()).startswith("Mika")


async def test_reveal_does_not_reach_past_a_blind_ask_that_nobody_has_answered(tmp_path):
    file = shutil.copy(FILES / "tablehand.db", tmp_path)
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("PRAGMA foreign_keys = ON")
        old.execute("DELETE FROM reveals")
        old.execute("UPDATE actions SET visibility = 'private' WHERE visibility IN ('blind', 'hidden')")
        old.execute("UPDATE actions SET visibility = 'hidden' WHERE id = ?", [PLAYED["actions"]["hidden roll"]])
        old.execute("DELETE FROM actions WHERE id IN (SELECT action_id FROM answers)")
    async with reopened(file, PLAYED) as campaign:
        assert "Reveal which?" in (await campaign.person("gm", "table").use("reveal")).text


async def test_the_house_rules_are_still_in_force(campaign):
    assert "Sailing" in (await campaign.person("alex", "table").use("check", skill="sailing")).text
