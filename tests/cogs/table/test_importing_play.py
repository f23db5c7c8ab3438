"""What was in play when a table was exported goes on after its import, which can itself be undone."""

import pytest

from cogs.ui.addresses import UNDO
from tests.cogs.characters.test_growth import FLUKE
from tests.cogs.combat.conftest import brawl, duel  # noqa: F401
from tests.cogs.table.test_transfer import erase, exported, whole_log
from tests.playing import Person, Posted
from tests.samples import FIGHTER, HARBOUR, MIKA, ODA, ORRIN, game_file, like, upload


@pytest.fixture
def fight(request):
    return request.getfixturevalue("brawl")


async def restore(gm):
    """Export, erase and import."""
    document = await exported(gm)
    await erase(gm)
    return await gm.use("table import", file=upload(document))


def card(person, words):
    """The latest public message that holds these words."""
    messages = [message for message in person.channel.history(viewer=person.member) if not message.flags.ephemeral]
    cards = [Posted(person.channel, person.member, message.id) for message in messages]
    return next(posted for posted in reversed(cards) if words in posted.text)


def joined(person, host):
    return Person(host.channel.guild.add_member(person.member.user), host.channel)


async def test_a_fight_goes_on_from_the_same_turn_and_back_still_works(fight):
    await fight.alex.play("End turn")
    before = fight.gm.newest()
    text = before.text
    await restore(fight.gm)
    assert fight.gm.newest().messages[0].id != before.messages[0].id
    assert fight.gm.newest().text == text
    await fight.gm.play("Back")
    assert "▶ Mika" in fight.gm.newest().text
    await fight.alex.play("End turn")
    assert fight.gm.newest().text == text


async def test_on_another_server_a_waiting_attack_and_an_open_ask_are_answered_in_the_imports_channel(fight):
    await fight.alex.tap(await fight.gm.use("ask", skill="awareness", note="a twig"), "Roll")
    await fight.gm.use("clock", name="Alarm", change=1)
    await fight.alex.use("attack", target="ren")
    host = fight.elsewhere(fight.admin)
    await host.use("table import", file=upload(await exported(fight.gm)))
    alex, sam = joined(fight.alex, host), joined(fight.sam, host)

    assert (await alex.tap(card(alex, "a twig"), "Roll")).refused("already")
    await sam.tap(card(sam, "a twig"), "Roll")
    assert "Yet to roll" not in card(sam, "a twig").text
    fight.dice.load(90)
    await sam.tap(card(sam, "Mika attacks"), "No defence")
    assert "HP 8/25" in await sam.sheet()
    await alex.play("End turn")
    assert "▶ Rat" in sam.newest().text
    assert "Alarm" in (await sam.use("party")).all_text


async def test_a_fight_in_a_channel_that_does_not_come_along_waits_to_be_moved(duel):  # noqa: F811
    side = duel.thread(private=True)
    await duel.gm.at(side).use("fight start", character="mika")
    await duel.gm.at(side).use("fight set", character="mika", cover=20)
    assert "Cover" in await duel.alex.sheet()
    host = duel.elsewhere(duel.admin)
    assert "1 fight from another" in (await host.use("table import", file=upload(await exported(duel.gm)))).text
    sam = joined(duel.sam, host)
    assert not any("Mika" in text for text in sam.sees())
    await host.tap(await host.use("fight show"), "Move fight 1")
    assert "Mika · HP 25/25 · initiative" in sam.newest().text
    assert "Cover" in sam.newest().text


async def test_a_draft_and_an_offer_come_back(table):
    await table.alex.bring(ORRIN)
    table.dice.load(*FLUKE)
    await table.alex.use("check", skill="stealth")
    draft = (await table.sam.use("newchar", name="Half-made")).text.rpartition("\n")[0]
    await restore(table.gm)
    assert "Reward for a critical" in (await table.gm.tap(table.gm.newest(), "Agree")).all_text
    assert draft in (await table.sam.use("newchar")).text


async def test_spent_xp_a_reveal_and_an_undo_can_all_be_taken_back_afterwards(table):
    gm, alex = table.gm, table.alex
    await alex.bring(like(MIKA, xp=100))
    table.dice.load(99)
    await alex.tap(await alex.use("check", skill="wit"), "Spend")
    await gm.use("roll", skill="1d20", note="hush")
    await gm.use("reveal")
    await alex.use("bag add", item="30 gold")
    await alex.use("undo")
    await restore(gm)

    assert "Success" in "".join(await whole_log(alex))
    await gm.use("undo", change="xp")
    assert "Success · 6 XP spent · undone" in "".join(await whole_log(alex))
    assert "1d20" in "".join(await whole_log(alex))
    await gm.use("undo", change="reveal")
    assert "1d20" not in "".join(await whole_log(alex))
    [undo_id] = [action["id"] for action in (await exported(gm))["log"] if action["kind"] == "undo"][:1]
    await gm.send_control((await gm.use("help")).messages[0], UNDO(int(undo_id)))
    assert (await exported(gm))["characters"][0]["character"]["bag"] == {"gold": 30}


async def test_an_old_game_file_travels_so_that_replacing_it_can_be_undone(table):
    gm = table.gm
    await gm.use("game import", file=game_file(HARBOUR))
    await table.alex.bring(ODA)
    await gm.tap(await gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "20 + muscle")), "Replace")
    await restore(gm)
    await gm.use("undo", change="harbour replaced")
    assert b"8 + muscle" in (await (await gm.use("game export", game="harbour")).file())[1]


async def test_undo_takes_back_all_of_an_import_and_redo_brings_it_back(fight):
    gm = fight.gm
    await gm.use("bag add", item="30 gold", character="party")
    await gm.use("setup", game="chaos")
    await gm.use("note", text="the heist")
    document = await exported(gm)
    await erase(gm)

    async def seen():
        now = await exported(gm)
        return (
            [entry["character"]["name"] for entry in now["characters"] if entry["active"]],
            now.get("party"),
            now["settings"]["game"],
            "▶ Mika" in (await gm.use("fight show")).all_text,
            "".join(await whole_log(fight.sam)).count("the heist"),
        )

    async def undo_import():
        return await gm.tap(await gm.use("undo"), "Undo the import")

    imported = (["Mika", "Ren"], [{"bag": {"gold": 30}}], "chaos", True, 1)
    await gm.use("table import", file=upload(document))
    assert await seen() == imported
    undone = await undo_import()
    assert await seen() == ([], None, "anime", False, 0)
    redone = await gm.tap(undone, "Redo")
    assert await seen() == imported
    await gm.tap(redone, "Undo")
    assert await seen() == ([], None, "anime", False, 0)
    await gm.use("table import", file=upload(document))
    assert await seen() == imported


async def test_an_import_inside_an_imported_log_cannot_be_undone_by_halves(table):
    await table.alex.bring(FIGHTER)
    await restore(table.gm)
    await restore(table.gm)
    inner, _ = [action["id"] for action in (await exported(table.gm))["log"] if action["kind"] == "table import"]
    answer = await table.gm.send_control((await table.gm.use("help")).messages[0], UNDO(int(inner)))
    assert answer.refused("Undo the later import")


async def test_a_change_of_status_or_settings_from_the_file_is_undone_alone(table):
    await table.alex.bring(MIKA)
    await table.alex.use("character retire", character="mika")
    await table.gm.use("setup", game="chaos")
    await restore(table.gm)
    await table.gm.use("undo", change="retire")
    await table.gm.use("undo", change="now chaos")
    now = await exported(table.gm)
    assert (now["characters"][0]["retired"], now["characters"][0]["deleted"]) == (False, False)
    assert now["settings"]["game"] == "anime"


async def test_an_ask_that_everyone_has_answered_is_not_posted_again(fight):
    answered = await fight.gm.use("ask", skill="awareness", damage=1, note="a trap")
    await fight.alex.tap(answered, "Roll")
    await fight.sam.tap(answered, "Roll")
    await fight.gm.use("ask", skill="awareness", note="a twig")
    host = fight.elsewhere(fight.admin)
    await host.use("table import", file=upload(await exported(fight.gm)))
    posted = "".join(host.sees())
    assert ("a trap" in posted, "a twig" in posted) == (False, True)


async def test_a_counterstrike_that_an_npc_earned_in_another_channel_is_still_offered(table):
    await table.gm.use("setup", game="chaos")
    aside = table.gm.at(table.thread(private=True))
    await aside.use("npc add", name="Guard", count=2)
    await aside.use("fight start", character="All Guard")
    table.dice.load(1, 1, 1, 6, 6, 6)
    await aside.use("attack", character="Guard 1", target="Guard 2")
    await restore(table.gm)
    assert "Guard 2 counterstrikes" in (await aside.tap(card(aside, "Parried"), "Counterstrike")).text


async def test_undoing_an_imported_change_to_a_players_sheet_tells_the_channel(table):
    await table.alex.bring(FIGHTER)
    await table.gm.use("damage", character="mika", amount=5, direct=True)
    host = table.elsewhere(table.gm)
    alex = joined(table.alex, host)
    await host.use("table import", file=upload(await exported(table.gm)))
    await host.use("undo", change="damaged")
    assert "Mika" in alex.newest().text
