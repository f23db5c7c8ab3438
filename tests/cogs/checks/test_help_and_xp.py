import pytest

from tests.samples import MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(like(MIKA, xp=25))
    await table.sam.bring(like(MIKA, name="Ren", xp=3))
    return table


async def roll(table, person, face, skill="touchy very difficult", **options):
    table.dice.load(*face if isinstance(face, tuple) else (face,))
    return await person.use("check", skill=skill, **options)


async def test_xp_turns_a_failure_at_its_exact_cost_once(table):
    card = await roll(table, table.alex, 75)
    message, button = card.find("Spend 20 XP")
    assert (await table.sam.tap(card, "Spend")).refused("not yours")
    await table.restart()
    await table.alex.tap(card, "Spend")
    assert "Success · 20 XP spent\nRolled 75 − 10 skill − 40 for 20 XP = 25, needed below 27" in card.text
    assert (await table.alex.send_control(message, button["custom_id"])).refused("no longer")
    assert ("XP 5" in await table.alex.sheet(), card.labels) == (True, ["Undo", "Roll again"])
    assert "Very Difficult · Success · 20 XP spent" in (await table.sam.use("log")).text
    await table.alex.use("undo")
    assert ("Failure" in card.text, card.labels) == (True, ["Spend 20 XP", "Roll again"])


async def test_a_sessions_story_tells_how_a_check_ended(table):
    card = await roll(table, table.alex, 75, note="the vault")
    spent = await table.alex.tap(card, "Spend")
    story = await table.gm.use("session end")
    assert "Very Difficult · Failure → Success · 20 XP spent · “the vault”" in story.text
    assert "all of it: 1 roll." in story.text
    await table.alex.tap(spent, "Undo")
    assert "Very Difficult · Failure · “the vault”" in story.text


async def test_the_offer_lasts_until_the_next_roll_and_while_it_can_be_paid(table):
    assert (await roll(table, table.sam, 75)).labels == ["Roll again"]
    first = await roll(table, table.alex, 37)
    await table.gm.use("roll", skill="wit", character="mika")
    assert first.labels == ["Spend 1 XP", "Roll again"]
    second = await roll(table, table.alex, 75)
    assert first.labels == ["Roll again"]
    assert "XP 25 → 0" in (await table.gm.use("award", xp=-99, character="mika")).text
    assert second.labels == ["Roll again"]
    assert (await roll(table, table.sam, 37, blind=True)).labels == ["Read (GM)"]


async def test_xp_turns_both_sides_of_an_opposed_check(table):
    await table.alex.tap(card := await roll(table, table.alex, (60, 50), "wit", against="ren"), "Spend 6 XP")
    log = (await table.gm.use("log")).text
    assert ("Mika · Wit · opposed · Success" in log, "Ren · Wit · opposed · Failure" in log) == (True, True)
    assert "− 12 for 6 XP" in card.text


async def test_xp_is_offered_on_an_ask_and_moves_its_tally(table):
    card = await table.gm.use("ask", skill="touchy very difficult")
    assert sorted(table.pinged()) == sorted([table.alex.id, table.sam.id])
    for person, face in ((table.alex, 75), (table.sam, 5)):
        table.dice.load(face)
        await person.tap(card, "Roll")
    assert "1 of 2 passed" in card.text
    await table.alex.tap(card, "Spend 20 XP (Mika)")
    assert "2 of 2 passed" in card.text


async def test_each_natural_1_on_a_skill_and_100_in_a_fight_earns_xp_once_a_gm_agrees(table):
    offers = []
    for _ in range(2):
        await roll(table, table.sam, 1)
        offers.append(table.gm.newest())
    await roll(table, table.sam, 1, "agility")
    assert "earns" not in table.gm.newest().text
    for offer in offers:
        await table.gm.tap(offer, "Agree")
    table.dice.load(100, 50)
    await table.gm.tap(
        await table.alex.tap(await table.sam.use("attack", target="mika"), "Dodge"), "Agree (GM): 10 XP for Ren"
    )
    assert "XP 33" in await table.sam.sheet()


async def test_a_negative_award_takes_back_only_unspent_points(table):
    await table.gm.use("award", points=5, character="ren")
    assert "Extra points 5 → 0" in (await table.gm.use("award", points=-9, character="ren")).text
    assert (await table.gm.use("award", points=-1, character="ren")).refused("no extra points")


async def test_a_helpers_success_adds_10_to_the_next_check_alone(table):
    assert len((await roll(table, table.sam, 99, helping="mika")).messages) == 1
    assert "Ren helps Mika\n+10" in (await roll(table, table.sam, 5, helping="mika")).all_text
    assert (await table.sam.use("check", skill="wit", helping="mika")).refused("already helping")
    assert "help" not in (await table.gm.use("roll", skill="wit", character="mika")).text
    await table.sam.use("check", skill="wit", against="mika")
    assert (await table.alex.suggestions("check", "skill", "touchy"))[0].endswith("86%]")
    assert "needed below 37 (Agility 67 − 40 + 10 help) · 46% chance" in (await roll(table, table.alex, 40)).text
    assert "help" not in (await roll(table, table.alex, 40)).text


async def test_two_helpers_are_the_most_and_xp_can_make_one(table):
    for name in ("Aiko", "Jun"):
        await (person := table.person(name)).bring(like(MIKA, name=name))
    await table.sam.tap(await roll(table, table.sam, 38, helping="mika"), "Spend 1 XP")
    await roll(table, person, 5, helping="mika")
    assert (await table.gm.use("check", skill="wit", character="aiko", helping="mika")).refused("2 helpers")
    assert "Helped: +20" in await table.alex.sheet()


async def test_an_area_attack_uses_help_up(table):
    await roll(table, table.sam, 5, helping="mika")
    card = await table.gm.use("ask", skill="wit", damage="4", half=True)
    assert "+ 10 help" in (await table.alex.tap(card, "Roll")).text
    assert "Helped" not in await table.alex.sheet()


async def test_a_d6_helper_lends_their_dice(table):
    for person, name, dice in ((table.alex, "Orrin", 4), (table.sam, "Vex", 3)):
        await person.bring(like(ORRIN, name=name, skills={"climb": dice}))
    assert (await table.sam.use("check", skill="climb 5", helping="orrin")).refused("rolls nothing")
    assert (
        "Vex helps Orrin\n+3 on their next check" in (await table.sam.use("check", skill="climb", helping="orrin")).text
    )
    assert "4 dice + 3 help · 86% chance" in (await table.alex.use("check", skill="climb 5")).text
    assert "22% chance" in (await table.alex.use("check", skill="climb 5")).text


async def test_xp_against_several_beats_them_all(table):
    await table.admin.bring(like(MIKA, name="Kai"))
    card = await roll(table, table.alex, (50, 20, 90), "touchy", against="Ren, Kai")
    await table.alex.tap(card, "Spend 16 XP")
    assert ("Beats 2 of 2" in card.text, "Kai · Touchy Stuff · Failure\nMargin −13 against 59" in card.text) == (
        True,
        True,
    )


async def test_help_can_be_undone_until_it_is_used(table):
    card = await roll(table, table.sam, 5, helping="mika")
    await table.sam.use("undo")
    assert ("Undone" in card.all_text, "Helped" in await table.alex.sheet()) == (True, False)
    await table.alex.tap(await roll(table, table.alex, 75, helping="ren"), "Spend")
    assert "XP 5 → 25" in (await table.alex.use("undo")).text
    await roll(table, table.sam, 5, helping="mika")
    [picked] = [value for label, value in (await table.sam.choices("undo", "change")).items() if "next check" in label]
    await roll(table, table.alex, 5)
    assert picked not in (await table.sam.choices("undo", "change")).values()
    assert (await table.sam.use("undo", change=picked)).refused("A roll has used that")


async def test_the_dead_spend_nothing(table):
    card = await roll(table, table.alex, 75)
    await table.gm.use("character retire", character="mika", dead=True)
    assert card.labels == ["Roll again"]


async def test_an_open_ask_keeps_up_with_who_is_there(table):
    card = await table.gm.use("ask", skill="wit")
    await table.alex.use("character rename", name="Zed")
    await table.sam.use("character away")
    assert "Yet to roll: Zed" in card.text.splitlines()


async def test_an_offer_past_the_cap_closes_none_that_wait(table, monkeypatch):
    monkeypatch.setattr("engine.limits.XP_OFFERS", 1)
    await roll(table, table.sam, 1)
    first = table.gm.newest()
    await roll(table, table.sam, 1)
    assert "gives this one with /award" in table.gm.newest().text
    assert "XP 3 → 13" in (await table.gm.tap(first, "Agree")).text


async def test_a_spend_button_from_an_earlier_release_still_works(table):
    card = await roll(table, table.alex, 75)
    message, button = card.find("Spend 20 XP")
    check_id = button["custom_id"].split(":")[1]
    assert (await table.alex.send_control(message, f"check.xp:{check_id}:19")).refused("no longer")
    await table.alex.send_control(message, f"check.xp:{check_id}:20")
    assert ("20 XP spent" in card.text, "XP 5" in await table.alex.sheet()) == (True, True)


async def test_a_waiting_reward_follows_its_skills_rename(table):
    kit = table.person("Kit")
    await kit.bring({**ORRIN, "name": "Cato"})
    await kit.use("character skill", name="Brawling", attributes="Strength, Endurance")
    table.dice.load(6, 6, 6, 1, 1, 1)
    fluke = await kit.use("check", skill="brawling")
    await kit.use("character skill", name="Brawling", rename="Boxing")
    await table.gm.tap(fluke, "Agree")
    assert "Boxing 4" in await kit.sheet()
