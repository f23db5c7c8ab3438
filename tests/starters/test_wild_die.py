"""A session of the wild-die starter."""

import pytest

from tests.starters.sessions import Session, card, follow_ups

IDA = {"attributes": {"agility": 3, "smarts": 2, "spirit": 2, "strength": 2, "vigour": 2}, "skills": {"fighting": 3}}


@pytest.fixture
async def session(table):
    """Ida has Agility d8, Fighting d8 and Toughness 5."""
    return await Session.start(table, "wild-die", IDA)


@pytest.mark.parametrize(
    ("typed", "faces", "outcome", "line"),
    [
        ("agility", [2, 4], "Success", "Total 4 · Trait die 2 · Wild die 4 · 81% chance"),
        ("agility", [2, 6, 2], "Raise", "Total 8 · Trait die 2 · Wild die 6, 2 · 81% chance"),
        ("agility", [8, 4, 1], "Two raises", "Total 12 · Trait die 8, 4 · Wild die 1 · 81% chance"),
        ("agility", [1, 1], "Critical failure", "Total 1 · Trait die 1 · Wild die 1 · 81% chance"),
        ("repair", [3, 5], "Failure", "Total 3 · Trait die 3 · Wild die 5 · Penalty −2 · 32% chance"),
    ],
)
async def test_the_higher_die_counts_and_each_four_over_is_a_raise(session, typed, faces, outcome, line):
    assert card(await session.check(typed, *faces))[1:] == [outcome, line]


async def test_a_reroll_keeps_the_better(session):
    better = await session.tap(await session.check("agility", 2, 3), "Reroll (1 Luck)", 5, 2)
    assert card(better)[1:4] == ["Success", "Reroll: Total 5 · Trait die 5 · Wild die 2", "Luck 3 → 2"]
    worse = await session.tap(better, "Reroll (1 Luck)", 3, 2)
    assert card(worse)[1] == "Success"
    assert "The earlier roll was better, and stands." in card(worse)
    assert card(await session.do("new session"))[-1] == "Luck 1 → 3"
    assert follow_ups(await session.check("agility", 1, 1)) == []


@pytest.mark.parametrize(
    ("hits", "shaken", "wounds"), [([4], 0, 0), ([8], 1, 0), ([5, 4], 1, 0), ([5, 5], 1, 1), ([13], 1, 2)]
)
async def test_damage_shakes_and_then_wounds(session, hits, shaken, wounds):
    for amount in hits:
        await session.gm.use("damage", character="ida", amount=amount)
    assert f"Shaken {shaken}/1 · Wounds {wounds}/4" in await session.ida.sheet()


async def test_wounds_hinder_and_are_soaked_and_being_shaken_is_shaken_off(session):
    await session.gm.use("damage", character="ida", amount=13)
    soaked = await session.do("soak", 6, 1, 2)
    assert card(soaked)[1:3] == ["Soaked", "Total 5 · Trait die 6, 1 · Wild die 2 · Penalty −2 · 31% chance"]
    assert "Wounds 2/4 → 1/4" in soaked.text
    assert card(await session.do("shake it off", 4, 2))[1] == "Still Shaken"
    assert card(await session.do("shake it off", 5, 2))[-1] == "Shaken 1/1 → 0/1"


@pytest.mark.parametrize(("first", "second"), [((6, 1, 2), (6, 5, 2)), ((6, 5, 2), (6, 1, 2))])
async def test_a_rerolled_soak_counts_the_better_roll(session, first, second):
    await session.gm.use("damage", character="ida", amount=13)
    await session.tap(await session.do("soak", *first), "Reroll", *second)
    assert "Shaken 0/1 · Wounds 0/4" in await session.ida.sheet()


async def test_a_raise_adds_a_die_of_damage_and_one_wound_fells_an_extra(session):
    await session.meet("Thug")
    attack = await session.use(session.ida, "attack", 8, 1, 2, 2, 3, 4, target="thug")  # 9 against Parry 5
    assert "Thug: down" in attack.text  # 9 against Toughness 5


async def test_initiative_is_drawn_again_each_round(session):
    await session.use(session.gm, "fight start", 40, 7, character="ida, ren")
    await session.gm.play("Next")
    await session.ida.play("End turn")
    await session.tap(session.ren.newest(), "End turn", 3, 50, person=session.ren)
    turn = session.gm.newest().text
    assert "Round 2" in turn
    assert turn.index("Ren") < turn.index("Ida")


async def test_the_sheet_gives_traits_and_damage_as_dice(session):
    sheet = await session.ida.sheet()
    assert "Agility 3 (d8)" in sheet
    assert "Sabre (1d6! + 1d6! damage)" in sheet


async def test_the_hit_that_puts_someone_down_is_soaked(session):
    await session.gm.use("damage", character="ida", amount=21)
    assert any(name.startswith("Soak") for name in await session.ida.choices("do", "action"))
    assert (await session.do("shake it off")).refused("is down")
    soaked = await session.tap(await session.do("soak", 2, 3), "Reroll", 6, 1, 2)
    assert "Wounds 4/4 → 3/4" in soaked.text
    assert card(await session.check("agility", 7, 2))[1] == "Success"


async def test_someone_who_could_soak_still_loses_their_turn_while_down(session):
    fight = await session.use(session.gm, "fight start", 40, 7, character="ida, ren")
    await session.gm.use("damage", character="ida", amount=21)
    await session.gm.tap(fight, "Next")
    assert "Round 1 · Ren" in session.gm.newest().text


async def test_an_asks_card_tells_damage_before_the_reroll_that_took_it_back(session):
    ask = await session.gm.use("ask", skill="athletics", damage="9", half=True)
    await session.tap(ask, "Roll", 2, 3)
    await session.tap(ask, "Reroll", 3, 5)
    text = session.ida.newest().text
    assert text.count("Wounds 0/4 → 1/4") == 1
    assert text.index("Wounds 0/4 → 1/4") < text.index("Wounds 1/4 → 0/4")


async def test_a_recap_gives_a_players_wounds_and_not_an_npcs(session):
    await session.meet("Captain")
    for target in ("ren", "captain"):
        await session.use(session.ida, "attack", 7, 2, 5, 5, target=target)
    recap = (await (await session.gm.use("log", recap=True)).file())[1].decode()
    assert "Ren Shaken 0/1 → 1/1, Wounds 0/4 → 1/4" in recap
    assert recap.count("Wounds") == 1


async def test_a_refusal_names_the_counter_that_is_at_nothing(session):
    assert (await session.do("soak")).refused("Soak can't be used now, since Wounds is 0.")


async def test_details_has_the_dice_of_a_reroll_that_was_worse(session):
    worse = await session.tap(await session.check("agility", 5, 4), "Reroll", 1, 2)
    first, reroll = (await session.tap(worse, "Details")).text.split("Reroll: ")
    assert ("trait: 1d" in first, "(5) = 5" in first) == (True, True)
    assert ("(1) = 1" in reroll, "(5)" in reroll, reroll.endswith("was better, and stands.")) == (True, False, True)


async def test_an_attack_names_its_attackers_modifiers_and_never_an_npcs(session):
    gm = session.gm
    await gm.use("npc add", name="Gob")
    await gm.use("fight start", character="Ida, Gob")
    await gm.use("effect add", name="Poison", character="Ida, Gob", modifier=-2)
    assert "with −2 Poison" in (await session.ida.use("attack", target="Gob")).text
    assert "with −2" not in (await gm.use("attack", character="Gob", target="Ida")).text
    await gm.use("fight set", character="Gob", cover=3)
    session.table.dice.load(1, 2)
    assert "with " not in (await session.ida.use("attack", target="Gob")).text


async def test_the_hit_that_shook_someone_is_undone_only_with_the_wound_that_followed(session):
    first = await session.gm.use("damage", character="ida", amount=5)
    await session.gm.use("damage", character="ida", amount=5)
    assert "They can only be undone together" in (await session.gm.tap(first, "Undo")).text


async def test_the_log_and_the_recap_tell_a_worse_reroll_with_its_own_dice(session):
    await session.tap(await session.check("spirit", 3, 5), "Reroll", 1, 2)
    recap = await session.recap()
    assert "Success → Reroll · worse, so the earlier roll stands" in recap
    assert (recap.count("Trait die 3 · Wild die 5"), recap.count("Trait die 1 · Wild die 2")) == (1, 1)
    assert "Reroll · worse, so the earlier roll stands" in (await session.ren.use("log")).text


async def test_a_forgotten_players_reroll_leaves_no_empty_line_in_the_recap(session):
    ask = await session.gm.use("ask", skill="spirit", damage="11", half=True)
    await session.tap(ask, "Roll", 1, 2)
    await session.tap(ask, "Reroll", 5, 5)
    await session.gm.use("note", text="Quiet")
    await session.ida.tap(await session.ida.use("privacy forget"), "Erase")
    assert "Someone" not in await session.recap()


async def test_a_player_is_not_offered_an_undo_that_only_a_gm_can_make(session):
    await session.ida.use("bag add", item="rope")
    await session.tap(await session.check("spirit", 1, 2), "Reroll", 3, 5)
    offered = " ".join(await session.ida.suggestions("undo", "change"))
    assert ("rope" in offered, "Reroll" in offered) == (True, False)
    assert (await session.ida.use("undo", change="reroll")).refused("only a GM can undo it")


async def test_setting_a_templates_fixed_number_is_told(session):
    await session.gm.use("npc add", name="Thug")
    assert (
        "Wild Card 0 → 1" in (await session.gm.use("character set", character="thug", trait="wild card", value=1)).text
    )


async def test_the_rules_say_what_damage_does_and_how_toughness_is_worked_out(session):
    assert "Wounds changes by" in (await session.gm.use("rules", topic="fights")).text
    assert "3 + vigour" in (await session.gm.use("rules", topic="toughness")).text.lower()
