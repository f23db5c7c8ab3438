import pytest

from tests.samples import MIKA, ORRIN, like

FLUKE = (6, 6, 6, 6, 1, 2, 3)


@pytest.fixture
async def table(table):
    await table.alex.bring(ORRIN)
    return table


async def test_a_critical_offers_one_die_and_one_gm_tap_grants_it_once(table):
    table.dice.load(*FLUKE, 1, 1, 1, 1, 1, 2, 3)
    fluke, fumble = [await table.alex.use("check", skill="stealth") for _ in range(2)]
    assert "Success · Fluke" in fluke.text
    assert "Failure · Fumble" in fumble.text
    assert (await table.alex.tap(fluke, "Agree")).refused("Only this table's GMs")
    assert "Stealth 4" in await table.alex.sheet()
    await table.restart()
    message, twin = fumble.find("Agree")
    assert "Stealth 4 → 5" in (await table.gm.tap(fluke, "Agree")).text
    assert fumble.labels == ["Roll again"]
    assert (await table.gm.send_control(message, twin["custom_id"])).refused("already decided")
    assert "criticals +1" in (await table.alex.open_sheet("More", "Advancement")).text


async def test_an_offer_can_be_declined_and_attributes_earn_none(table):
    table.dice.load(*FLUKE, *FLUKE)
    assert (await table.alex.use("check", skill="mind")).labels == ["Roll again"]
    await table.gm.tap(await table.alex.use("check", skill="stealth"), "Decline")
    assert "Stealth 4" in await table.alex.sheet()


@pytest.mark.parametrize("how", ["hidden", "blind", "asked"])
async def test_a_secret_critical_makes_its_offer_only_when_revealed(table, how):
    table.dice.load(*FLUKE)
    if how == "hidden":
        secret = await table.gm.use("roll", skill="stealth", character="orrin")
    elif how == "blind":
        secret = await table.gm.tap(await table.alex.use("check", skill="stealth", blind=True), "Read")
    else:
        card = await table.alex.tap(await table.gm.use("ask", skill="stealth", blind=True), "Roll")
        secret = await table.gm.tap(card, "Read")
    assert "Fluke" not in "".join(table.alex.sees())
    assert "Agree (GM)" in (await table.gm.tap(secret, "Reveal")).labels


async def test_training_shows_on_the_card_the_sheet_and_under_gains(table):
    card = await table.gm.use("downtime", time="3 months", character="orrin", train="strength")
    assert "Strength 3 → 5 · Strike 3 → 4" in card.text
    assert "Strength training 3 months" in await table.alex.sheet()
    gains = (await table.alex.open_sheet("More", "Advancement")).text
    assert "training +2" in gains
    assert "Strength +1" in gains


async def test_downtime_asks_for_a_missing_unit_and_who_trains(table):
    await table.sam.bring(like(MIKA, skills={"hit points": 10}, wounds=5))
    assert "HP 5/10 → 6/10" in (await table.gm.tap(await table.gm.use("downtime", time="3"), "3 hours")).text
    assert (await table.gm.use("downtime", time="1 month", train="climb")).refused("Who trains?")
    assert (await table.gm.use("downtime", time="1 month", character="mika", train="climb")).refused("no training")


async def test_set_asks_whether_an_attribute_changed_or_was_mistyped(table):
    asked = await table.gm.use("character set", character="orrin", trait="strength", value=4)
    assert "Strike 3 → 4" in (await table.gm.tap(asked, "It was mistyped")).text
    asked = await table.gm.use("character set", character="orrin", trait="agility", value=4)
    assert (await table.gm.tap(asked, "It changed")).text == "Sheet changed\nOrrin · Agility 3 → 4"


async def test_an_invented_skill_can_be_checked_even_against_someone_who_lacks_it(table):
    assert "Mind, Dexterity" in await table.alex.suggestions("character skill", "attributes", "mind, de")
    await table.alex.use("character skill", name="Forgery", attributes="Mind, Dexterity")
    await table.sam.bring(like(ORRIN, {"mind": 1, "dexterity": 2}, name="Clerk"))
    table.dice.load(1, 2, 3, 4, 5, 6, 2)
    assert (
        "Rolled 15 (1, 2, 3, 4, 5) against 8" in (await table.alex.use("check", skill="forgery", against="clerk")).text
    )


async def test_those_who_cannot_train_still_rest(table):
    await table.sam.bring(like(MIKA, skills={"hit points": 10}, wounds=5))
    passed = (await table.gm.use("downtime", time="1 month", character="everyone", train="swim")).text
    assert "Swim 3 → 4" in passed
    assert "HP 5/10 → 10/10" in passed


async def test_an_npcs_critical_is_neither_shown_nor_offered(table):
    await table.gm.use("npc add", name="Troll", like="orrin")
    table.dice.load(*FLUKE)
    await table.gm.use("check", skill="stealth", character="troll")
    assert table.alex.sees()[-1] == "Troll · Stealth · Average\nSuccess\nRolled 24 against 6"


async def test_an_award_that_is_taken_back_says_how_much_there_was(table):
    await table.sam.bring(like(MIKA, xp=17))
    assert (await table.gm.use("award", xp=-100, character="mika")).text == "17 XP taken back\nMika · XP 17 → 0"


async def test_rest_ends_what_a_fight_left_and_says_so(table):
    await table.gm.use("fight start", character="orrin")
    await table.gm.use("effect add", name="Dazed", rounds=3, character="orrin")
    await table.gm.use("fight set", character="orrin", down=True)
    await table.gm.use("fight end")
    assert "\nDown\n" in await table.alex.sheet()
    assert "Dazed ends · back up" in (await table.gm.use("downtime", time="3 months")).text
    assert "Down" not in await table.alex.sheet()


async def test_a_saved_roll_follows_its_skill_and_is_never_replaced_unasked(table):
    alex = table.alex
    await alex.use("character skill", name="Forgery", attributes="Mind, Dexterity")
    await alex.use("dice", expression="d6+forgery", save="Fake")
    assert (await alex.use("character skill", name="forgery", remove=True)).refused("the saved roll Fake")
    assert "Fake as 1d6 + Penwork" in (await alex.use("character skill", name="forgery", rename="Penwork")).text
    assert (
        "saved Fake 2 as 1d8" in (await alex.tap(await alex.use("dice", expression="d8", save="fake"), "Save as")).text
    )
    assert "saved Fake as 1d4" in (await alex.tap(await alex.use("dice", expression="d4", save="fake"), "Replace")).text
