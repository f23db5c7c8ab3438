"""What players see when Discord fails a request, and the habits of its clients that the bot must allow for."""

import re

import pytest
from simcord import interactions

from cogs.ui import rendering
from cogs.ui.cards import Card
from engine.text.wording import units
from tests.cogs.characters.test_about import describe, photo
from tests.cogs.combat.conftest import brawl, duel  # noqa: F401
from tests.samples import MIKA

CALLBACK, FOLLOW_UP, POST = "/interactions/*/callback", "/webhooks/*", "/channels/*/messages"


@pytest.fixture
def fight(brawl):  # noqa: F811
    return brawl


def fail(table, path, times=1, status=404, code=0, method="POST"):
    table.env.inject_error(method, path, status=status, code=code, times=times)


def recover(table):
    table.env.backend.faults.clear()


def first_responses(table):
    return [request.json for request in table.env.http_requests if request.path.endswith("/callback")]


def live_turns(table):
    return [text for text in table.sam.sees() if "▶" in text]


async def test_a_public_result_whose_answer_fails_is_posted_in_the_channel(fight):
    fail(fight, CALLBACK, code=10062)
    await fight.gm.member.slash(fight.channel, "damage", character="ren", amount="5")
    hit = fight.sam.newest()
    assert "HP 25/25 → HP 21/25" in hit.text
    await fight.gm.use("undo")
    assert hit.labels == [], "it is kept up to date like any other card"


async def test_a_secret_result_never_goes_to_the_channel_and_its_owner_is_told_next_time(fight):
    before = fight.sam.sees()
    fail(fight, CALLBACK, times=None, code=10062)
    await fight.gm.member.slash(fight.channel, "roll", skill="wit", character="ren", note="zyzzyva")
    recover(fight)
    assert fight.sam.sees() == before
    assert "it was saved" not in (await fight.sam.use("log")).all_text
    log = await fight.gm.use("log")
    assert ("zyzzyva" in log.text, "it was saved" in log.all_text, log.private) == (True, True, True)
    assert "it was saved" not in (await fight.gm.use("log")).all_text


async def test_the_next_turn_goes_to_the_channel_if_its_follow_up_fails(fight):
    fail(fight, FOLLOW_UP)
    await fight.alex.play("End turn")
    assert ("Round 1 · Rat" in fight.gm.newest().text, fight.pinged()) == (True, [fight.gm.id])
    await fight.gm.play("Next")
    assert len(live_turns(fight)) == 1


@pytest.mark.parametrize("can_edit", [True, False])
async def test_an_attack_whose_tap_goes_unanswered_is_still_shown(fight, can_edit):
    message, button = fight.alex.newest().find("Rat 1")
    fail(fight, CALLBACK, times=None, code=10062)
    if not can_edit:
        fail(fight, "/*", times=None, method="PATCH")
    await fight.alex.member.click(message, custom_id=button["custom_id"])
    assert sum(text.startswith("Mika attacks Rat 1") for text in fight.sam.sees()) == 1
    assert any(text.partition("Round 1 · Rat")[1] for text in live_turns(fight))


@pytest.mark.parametrize("restart", [False, True])
async def test_a_fight_keeps_a_button_when_its_next_turn_cannot_be_posted(fight, restart):
    turn = fight.alex.newest()
    fail(fight, FOLLOW_UP, times=None)
    fail(fight, POST, times=None, status=403, code=50001)
    await fight.alex.tap(turn, "End turn")
    await fight.sam.tap(turn, "Continue")
    assert (live_turns(fight), turn.labels) == ([], ["Continue"])
    recover(fight)
    if restart:
        await fight.restart()
    await fight.sam.tap(turn, "Continue")
    assert (len(live_turns(fight)), turn.labels) == (1, [])
    assert "Round 1 · Rat" in fight.gm.newest().text


async def test_a_tap_on_an_old_turn_posts_a_missing_one_once(fight):
    message, button = fight.alex.newest().find("End turn")
    fail(fight, "/*", times=None)
    fail(fight, "/*", times=None, method="PATCH")
    await fight.alex.member.click(message, custom_id=button["custom_id"])
    recover(fight)
    for _ in range(2):
        await fight.alex.send_control(message, button["custom_id"])
    [turn] = live_turns(fight)
    assert "Round 1 · Rat" in turn


@pytest.mark.parametrize(("code", "permission"), [(50001, "View Channel"), (50013, "Send Messages")])
async def test_a_gm_is_told_which_permission_the_fights_channel_needs(fight, code, permission):
    fail(fight, POST, status=403, code=code)
    reply = await fight.gm.at(fight.guild.create_text_channel("prep")).use("fight remove", character="mika")
    assert f"I can't post in <#{fight.channel.id}>. A server admin must give me {permission}" in reply.all_text
    assert reply.private


async def test_anyone_can_roll_again_where_one_user_has_installed_the_bot(table, monkeypatch):
    owner, other, payload = table.alex, table.sam, interactions.base_payload

    def installed_by_one_user(*args, **options):
        record, made = payload(*args, **options)
        return record, {**made, "guild_id": "77", "authorizing_integration_owners": {"1": str(owner.id)}}

    monkeypatch.setattr(interactions, "base_payload", installed_by_one_user)
    assert "Total" in (await other.tap(await owner.use("dice", expression="d6"), "Roll again")).text
    assert await table.rows("SELECT id FROM tables WHERE guild_id = 77") == []


async def test_a_pick_that_is_answered_in_a_new_message_redraws_its_menu(table):
    await table.alex.bring(MIKA)
    await table.alex.use("dice", expression="1d8+3", save="Sword")
    rolls = await table.alex.use("character rolls")
    menus = first_responses(table)[-1]["data"]["components"]
    for _ in range(2):
        rolled = await table.alex.pick(rolls, "Roll one", "Sword")
        assert ("Total" in rolled.text, rolled.private) == (True, False)
        first = first_responses(table)[-1]
        assert (first["type"], len(first["data"]["components"])) == (7, len(menus))


async def test_a_refused_pick_redraws_a_shared_card_as_it_is_now(fight):
    card = await fight.gm.use("ask", skill="wit")
    message, menu = card.find("GM: roll for")
    await fight.gm.tap(card, "Close")
    await fight.gm.send_control(message, menu["custom_id"], [await fight.reference("Ren")])
    assert (first_responses(fight)[-1]["type"], card.labels) == (7, [])


async def test_each_opening_of_a_form_has_its_own_id(table):
    await table.alex.bring(MIKA)
    forms = [await table.alex.use("character about") for _ in range(2)]
    assert forms[0].result.modal["custom_id"] != forms[1].result.modal["custom_id"]
    assert "Tall" in (await table.alex.submit(forms[0], "Tall", "", "")).text


async def test_no_file_goes_in_a_first_response(table):
    await table.alex.bring(MIKA)
    replies = [await describe(table.alex, "", "", "", photo((64, 64), "PNG")), await table.alex.use("sheet")]
    replies.append(await table.alex.tap(await table.alex.tap(replies[1], "Skills"), "Overview"))
    assert [(await reply.file())[0] for reply in replies] == ["portrait.jpg"] * 3
    assert not any(response.get("data", {}).get("attachments") for response in first_responses(table))
    assert [response["type"] for response in first_responses(table)[-4:]] == [5, 5, 7, 6]


@pytest.mark.parametrize("card", [Card("Roll", ["Go"]), Card("", ["x" * 1700])])
def test_everyone_is_pinged_however_many_they_are(card):
    user_ids = [2**63 + number for number in range(200)]
    bodies = [message.body for message in rendering.messages(Card(card.title, card.lines, ping=user_ids))]
    assert [user_id for body in bodies for user_id in body["allowed_mentions"]["users"]] == user_ids
    assert [int(found) for body in bodies for found in re.findall(r"<@(\d+)>", body["content"])] == user_ids
    assert all(units(body["content"]) <= 2000 and len(body["allowed_mentions"]["users"]) <= 100 for body in bodies)
