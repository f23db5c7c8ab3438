"""A session of the push starter."""

import json
from unittest.mock import AsyncMock

import pytest

from storage.queries import clearing
from tests.starters.sessions import Session, card

IDA = {"attributes": {"strength": 4, "agility": 4, "wits": 3, "empathy": 2}, "skills": {"tinker": 2}}


@pytest.fixture
async def session(table):
    return await Session.start(table, "push", IDA)


async def test_a_push_keeps_sixes_and_ones_and_the_ones_do_harm(session):
    roll = await session.check("tinker hard gear", 1, 6, 3, 1, 4, 1, 5)
    assert card(roll)[1:] == ["Failure", "1 six · Base 1, 6, 3 · Skill 1, 4 · Gear 1, 5 · 33% chance"]
    pushed = await session.tap(roll, "Push", 1, 6, 1, 2)  # the base 3, both skill dice, and the gear 5
    assert card(pushed)[1:3] == ["Success", "Push: 2 sixes · Base 1, 6, 1 · Skill 6, 1 · Gear 1, 2"]
    for change in ("Health 6/6 → 4/6", "Grit 0/10 → 2/10", "Kit 2/3 → 1/3"):
        assert change in pushed.text
    assert "Push" not in pushed.labels
    assert "Ida · after a roll · Health 6/6 → 4/6" in (await session.use(session.ida, "log")).text
    assert "Grit 2/10 → 1/10" in (await session.check("empathy determined", 2, 2, 2, 2)).text
    assert "Kit 1/3 → 3/3" in (await session.do("repair", 6, 6, 2, 2, 2)).text
    assert card(await session.do("rest"))[-1] == "Health 4/6 → 6/6"


async def test_a_turn_offers_no_rest_or_repair(session):
    await session.gm.tap(await session.gm.use("fight start", character="everyone"), "Next")
    assert [label for label in session.ida.newest().labels if label in ("First Aid", "Rest", "Repair")] == ["First Aid"]


async def test_a_monster_has_its_own_weapon_and_its_attack_counts_sixes(session):
    await session.gm.use("npc add", name="Wolf")
    await session.use(session.gm, "attack", 6, 6, 2, 3, 4, character="wolf", target="ida")
    seen = session.ida.newest().text
    assert ("Wolf attacks Ida · Bite" in seen, "Sixes 2" in seen, "Health 4/6" in seen) == (True, True, True)


async def test_ones_do_no_harm_without_a_push(session):
    assert card(await session.check("empathy", 1, 1))[1:] == ["Failure", "0 sixes · Base 1, 1 · 31% chance"]


async def test_a_penalty_takes_skill_dice_first(session):
    assert "1 six · Base 2, 6 · with −3" in (await session.check("tinker -3", 2, 6)).text


async def test_a_pushed_success_counts_its_new_sixes(session):
    await session.gm.use("damage", character="ren", amount=5)
    aid = await session.do("first aid", 6, 2, target="ren")
    pushed = await session.tap(aid, "Push", 6)
    assert "Success · Heals 2" in pushed.text
    assert "Health 3/6" in await session.ren.sheet()
    await session.gm.tap(pushed, "Undo")
    assert "Health 2/6" in await session.ren.sheet()


async def test_a_recap_has_what_a_pushed_attack_cost_its_maker(table):
    attributes = {"strength": 2, "agility": 4, "wits": 4, "empathy": 3}
    session = await Session.start(table, "push", {"attributes": attributes})
    await session.meet("Raider")
    await session.tap(await session.use(session.ida, "attack", 2, 2, target="Raider"), "Push", 1, 1)
    assert "4/4 → 2/4" in await session.recap()


@pytest.mark.parametrize("second_faces", [(6, 1), (2, 2)])
async def test_forgetting_a_player_leaves_no_roll_of_theirs_in_a_pushed_attack(table, second_faces):
    attributes = {"strength": 2, "agility": 4, "wits": 4, "empathy": 3}
    session = await Session.start(table, "push", {"attributes": attributes})
    await session.meet("Raider")
    attack = await session.use(session.ida, "attack", 2, 2, target="Raider")
    table.dice.load(*second_faces)
    await session.ida.tap(attack, "Push")
    stored = "SELECT document FROM entities WHERE kind = 'attack' UNION SELECT delta FROM lines WHERE entity = 'attack'"
    assert sum("throws" in row.document for row in await table.rows(stored)) == 2
    await session.ida.tap(await session.ida.use("privacy forget"), "Erase")
    assert [row.document for row in await table.rows(stored) if "throws" in row.document] == []


async def test_initiative_does_not_take_away_a_push(session):
    failed = await session.ida.use("check", skill="endure desperate")
    await session.gm.use("fight start", character="ida")
    assert "Push: " in (await session.ida.tap(failed, "Push")).text


async def test_an_export_has_no_roll_of_a_player_whose_erasure_is_still_being_cleared(table, monkeypatch):
    attributes = {"strength": 2, "agility": 4, "wits": 4, "empathy": 3}
    session = await Session.start(table, "push", {"attributes": attributes})
    await session.meet("Raider")
    await session.tap(await session.use(session.ida, "attack", 2, 2, target="Raider"), "Push", 2, 2)
    monkeypatch.setattr(clearing, "clear", AsyncMock())
    await session.ida.tap(await session.ida.use("privacy forget"), "Erase")
    assert await table.rows("SELECT id FROM lines WHERE entity = 'attack' AND delta LIKE '%throws%'")
    log = json.loads((await (await session.gm.use("table export")).file())[1])["log"]
    changes = [json.dumps(line) for action in log for line in action["lines"] if "followed_up" in json.dumps(line)]
    assert changes
    assert [change for change in changes if "throws" in change] == []


async def test_the_rules_give_a_conditional_text_in_words(session):
    rules = (await session.gm.use("rules", topic="checks")).text
    assert "if not attack: Each spare 6" in rules
    assert "{when" not in rules


async def test_a_strength_in_place_of_a_template_is_pointed_out(session):
    assert "For the template Wolf" in (await session.gm.use("npc add", name="wolf", strength="tough")).text
    assert "template" not in (await session.gm.use("npc add", name="Bear", strength="tough")).text


async def test_a_number_that_only_passes_through_its_limit_is_not_said_to_be_at_it(session):
    await session.gm.use("character set", character="ida", trait="empathy", value=4)
    await session.gm.use("damage", character="ida", amount=5)
    pushed = await session.tap(await session.do("first aid", 6, 2, 2, 2, target="ida"), "Push", 1, 1, 6)
    assert "Health 2/6" in await session.ida.sheet()
    assert "no further" not in pushed.text
