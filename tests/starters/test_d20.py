"""A session of the d20 starter."""

import pytest

from tests.starters.sessions import Session, card

ATTRIBUTES = {"might": 1, "grace": 2, "mind": 3, "heart": 2}
WIZARD = {"class": "wizard", "attributes": ATTRIBUTES, "skills": {"stealth": 1}, "counters": {"level": 4}}
CLERIC = {"class": "cleric", "attributes": ATTRIBUTES}


@pytest.fixture
async def session(table):
    """Ida has 12 + 3 × 6 = 30 hit points and Defence 12. Ren has 12 hit points."""
    return await Session.start(table, "d20", WIZARD, CLERIC)


async def test_proficiency_is_added_to_a_trained_skill_and_grows_with_a_level(session):
    assert card(await session.check("stealth hard", 11)) == [
        "Ida · Stealth · Hard",
        "Success",
        "d20 (11) +4 = 15 · 50% chance",
    ]
    assert card(await session.check("archery hard", 11))[1:] == ["Failure", "d20 (11) +2 = 13 · 40% chance"]
    levelled = (await session.do("level up")).text
    for change in ("Level 4 → 5", "Hit Points 30/30 → 36/36", "High Slot 1/1 → 2/2"):
        assert change in levelled
    assert card(await session.check("stealth hard", 11))[2] == "d20 (11) +5 = 16 · 55% chance"


async def test_a_class_is_proficient_in_its_own_save(session):
    assert card(await session.check("mind save 13", 8))[1:] == ["Success", "d20 (8) +5 = 13 · 65% chance"]
    assert card(await session.check("heart save 13", 8))[1:] == ["Failure", "d20 (8) +2 = 10 · 50% chance"]


async def test_advantage_and_disadvantage_show_both_dice_and_cancel(session):
    assert card(await session.check("stealth hard adv", 4, 17))[2] == "d20 (4, 17) +4 = 21 · 75% chance"
    assert card(await session.check("stealth hard dis", 4, 17))[2] == "d20 (4, 17) +4 = 8 · 25% chance"
    assert card(await session.check("stealth hard adv dis", 4))[2] == "d20 (4) +4 = 8 · 50% chance"


async def test_a_20_hits_and_doubles_the_damage_dice(session):
    await session.meet("Ogre")
    attack = await session.use(session.ida, "attack", 20, 3, 6, target="ogre", weapon="sword")
    assert "Critical success · d20 (20) +1 = 21" in attack.text
    assert "Damage 2d8 (3, 6) + 1 Might = 10" in attack.text
    assert "Fumble" in (await session.use(session.ida, "attack", 1, target="ogre", modifier=15)).text


async def test_a_20_and_a_1_decide_no_other_check(session):
    assert card(await session.check("stealth 2", 1))[1:] == ["Success", "d20 (1) +4 = 5 · 100% chance"]
    assert card(await session.check("stealth 25", 20))[1:3] == ["Failure", "d20 (20) +4 = 24 · 0% chance"]


async def test_a_class_gives_its_own_weapon_and_counters(session):
    sheet = await session.ida.sheet()
    for words in ("Class: Wizard", "Fire Bolt (1d10 damage)", "Spell Slot 4/4"):
        assert words in sheet
    assert "Second Wind" not in sheet
    assert (await session.do("heal", target="ren")).refused("Heal is only for the class Cleric.")


async def test_a_rogue_adds_dice_with_advantage_and_a_fighter_gets_a_second_wind(table):
    session = await Session.start(table, "d20", WIZARD | {"class": "rogue"}, CLERIC | {"class": "fighter"})
    attack = await session.use(session.ida, "attack", 3, 18, 1, 2, 3, target="ren", switches="adv")
    assert card(attack)[3] == "Ida · against Defence 16"
    assert "Ren: Hit Points 4/12" in attack.text  # 1, and 2 for Grace, and 2 + 3
    assert "4/12 → 10/12" in (await session.use(session.ren, "do", 5, action="second wind")).text


async def test_a_heal_costs_a_spell_slot_until_there_are_none(session):
    await session.gm.use("damage", character="ida", amount=20)
    healed = await session.use(session.ren, "do", 5, action="heal", target="ida")
    assert card(healed)[-2:] == ["Spell Slot 2/2 → 1/2", "Ida · Hit Points 10/30 → 17/30"]
    await session.use(session.ren, "do", 1, action="heal", target="ida")
    assert (await session.use(session.ren, "do", action="heal", target="ida")).refused("Spell Slot is at 0")


async def test_a_fireball_is_rolled_once_and_a_save_halves_it(session):
    await session.meet("Goblin")
    fireball = await session.do("fireball", 1, 2, 3, 4, 5, 1, 1, 10, target="goblin, ren")
    for words in ("7d6 (1, 2, 3, 4, 5, 1, 1) = 17", "High Slot 1/1 → 0/1", "Grace Save · vs 13", "Goblin · down"):
        assert words in fireball.text
    saved = await session.tap(fireball, "Roll", 11, person=session.ren)
    assert "Ren · damaged · Hit Points 12/12 → 4/12" in card(saved)


async def test_a_blessing_adds_to_an_allys_rolls(session):
    assert card(await session.use(session.ren, "do", 3, action="bless", target="ida")) == [
        "Ren · Bless → Ida",
        "Rolled 3",
        "Spell Slot 2/2 → 1/2",
        "Ida · Blessed (+3, 10 turns left)",
    ]
    assert card(await session.check("stealth hard", 8))[1:] == [
        "Success",
        "d20 (8) +7 = 15 · with +3 Blessed · 65% chance",
    ]


async def test_temporary_hit_points_go_first_and_do_not_add_up(session):
    assert card(await session.do("ward", 3))[1:] == ["1d4 (3) +4 = 7", "Temp HP 0 → 7 · Spell Slot 4/4 → 3/4"]
    assert "Temp HP" not in (await session.do("ward", 1)).text
    hurt = (await session.gm.use("damage", character="ida", amount=10)).text
    assert "Temp HP 7 → 0" in hurt
    assert "Hit Points 27/30" in hurt


@pytest.mark.parametrize(
    ("faces", "outcome", "change"),
    [
        ([10, 9, 19, 12], "Stable", "Death Saves Made 2/3 → 3/3"),
        ([9, 2, 5], "Dead", "Death Saves Failed 2/3 → 3/3"),
        ([9, 1], "Dead", "Death Saves Failed 1/3 → 3/3"),
        ([1, 20], "Back on your feet", "Hit Points 0/30 → 1/30\nDeath Saves Failed 2/3 → 0"),
    ],
)
async def test_death_saves_end_in_one_of_three_ways(session, faces, outcome, change):
    await session.gm.use("damage", character="ida", amount=40)
    for face in faces:
        save = await session.do("death save", face)
    assert (card(save)[1], f"Rolled {faces[-1]} · 55% chance" in card(save)) == (outcome, True)
    assert change in save.text
    assert (await session.do("death save")).refused("Death Save")


async def test_damage_fails_a_death_save_and_any_healing_clears_the_tally(session):
    await session.gm.use("damage", character="ida", amount=30)
    await session.do("death save", 15)
    assert "Death Saves Failed 0 → 1" in (await session.gm.use("damage", character="ida", amount=1)).text
    await session.gm.use("heal", character="ida", amount=2)
    assert "Death Saves" not in await session.ida.sheet()
    await session.gm.use("damage", character="ida", amount=2)
    assert "Death Saves Made 0/3\nDeath Saves Failed 0/3" in await session.ida.sheet()


@pytest.mark.parametrize(("faces", "hit_points"), [((1, 1), "0/30"), ((10, 10, 10), "6/30")])
async def test_downtime_heals_someone_who_is_stable_and_not_someone_who_is_dead(session, faces, hit_points):
    await session.gm.use("damage", character="ida", amount=30)
    for face in faces:
        await session.do("death save", face)
    await session.gm.use("downtime", time="2 days")
    assert f"Hit Points {hit_points}" in await session.ida.sheet()


@pytest.mark.parametrize(("action", "options"), [("long rest", {}), ("short rest", {"amount": 1}), ("level up", {})])
async def test_a_rest_or_a_level_leaves_out_the_dead(session, action, options):
    for amount in (30, 1, 1, 1):
        await session.gm.use("damage", character="ida", amount=amount)
    await session.gm.use("do", action=action, character="Everyone", **options)
    assert "Hit Points 0/30" in await session.ida.sheet()


@pytest.mark.parametrize(
    ("typed", "title"),
    [("dex save 13", "Grace Save"), ("wisdom save", "Heart Save"), ("dex hard", "Grace"), ("int", "Mind")],
)
async def test_the_usual_names_of_attributes_and_saves_are_understood(session, typed, title):
    assert card(await session.check(typed, 10))[0].split(" · ")[1] == title


async def test_going_down_to_a_spell_says_nothing_of_empty_tallies(session):
    fireball = await session.do("fireball", 2, 2, 2, 2, 2, 2, 2, target="ren")
    assert (
        card(await session.tap(fireball, "Roll", 2, person=session.ren))[-1]
        == "Ren · damaged · Hit Points 12/12 → 0/12"
    )


async def test_a_short_rest_spends_hit_dice_and_a_long_rest_restores_everything(session):
    await session.gm.use("damage", character="ida", amount=20)
    await session.do("ward", 1)
    assert card(await session.do("short rest", 3, 5, amount=2))[1:] == [
        "Rolled 3, 5 · Might +2",
        "Hit Points 10/30 → 20/30",
        "Hit Dice 4/4 → 2/4",
    ]
    rested = (await session.do("long rest")).text
    for change in ("Hit Points 20/30 → 30/30", "Hit Dice 2/4 → 4/4", "Spell Slot 3/4 → 4/4", "Temp HP 5 → 0"):
        assert change in rested


async def test_a_monster_makes_both_of_its_attacks_at_once(session):
    await session.gm.use("npc add", name="Cave Bear")
    attack = await session.use(session.gm, "attack", 6, 5, 15, 2, 3, character="cave bear", target="ida")
    assert card(attack)[0] == "Cave Bear attacks Ida · Bite · Claws"
    assert "Hit Points 12/30" in await session.ida.sheet()  # less 5 + 4, and 2 + 3 + 4


async def test_an_opposed_check_has_one_details_button_which_shows_only_a_gm_both_sides(session):
    opposed = await session.use(session.ida, "check", 11, 7, skill="stealth", against="ren")
    assert opposed.labels == ["Details"]
    for_player, for_gm = await session.ida.tap(opposed, "Details"), await session.gm.tap(opposed, "Details")
    assert (for_player.private, "(11)" in for_player.text, "(7)" in for_player.text) == (True, True, False)
    assert (for_gm.private, "Ren: d20 (7) +2 = 9" in for_gm.text) == (True, True)
    working = (await session.gm.tap(for_gm, "Details")).text
    assert ("(7)" in working, working == for_gm.text) == (True, False)


async def test_each_undo_goes_one_action_further_back(session):
    await session.do("level up")
    await session.do("level up")
    assert "Level 6 → 5" in (await session.ida.use("undo")).text
    assert "Level 5 → 4" in (await session.ida.use("undo")).text


async def test_death_saves_that_healing_cleared_do_not_come_back(session):
    await session.gm.use("damage", character="ida", amount=40)
    await session.do("death save", 1)
    healed = await session.gm.use("heal", character="ida", amount=3)
    await session.gm.tap(healed, "Undo")
    assert "Death Saves Failed 2/3" in await session.ida.sheet()
    await session.gm.use("heal", character="ida", amount=3)
    await session.gm.use("character set", character="ida", trait="hp", value=0)
    assert card(await session.do("death save", 9))[-1] == "Death Saves Failed 0/3 → 1/3"


async def test_a_level_gives_its_hit_points_to_the_wounded_too(session):
    await session.gm.use("damage", character="ida", amount=1)
    assert "Hit Points 29/30 → 35/36" in (await session.do("level up")).text


async def test_a_level_that_a_gm_sets_keeps_full_counters_full(session):
    await session.gm.use("character set", character="ida", trait="level", value=5)
    assert "Hit Points 36/36" in await session.ida.sheet()


async def test_a_hit_that_used_up_temporary_hit_points_is_undone_only_with_the_hit_after_it(session):
    await session.ren.use("track", name="temp hp", change=6)
    first = await session.gm.use("damage", character="ren", amount=6)
    await session.gm.use("damage", character="ren", amount=12)
    question = await session.gm.tap(first, "Undo")
    assert "They can only be undone together" in question.text
    await session.gm.tap(question, "Undo both")
    sheet = await session.ren.sheet()
    assert ("Hit Points 12/12" in sheet, "Temp HP 6" in sheet) == (True, True)


async def test_one_of_two_hits_to_hit_points_is_undone_alone(session):
    first = await session.gm.use("damage", character="ren", amount=3)
    await session.gm.use("damage", character="ren", amount=4)
    await session.gm.tap(first, "Undo")
    assert "Hit Points 8/12" in await session.ren.sheet()


async def test_spread_shares_out_every_attack_of_a_group(session):
    await session.table.person("Kit").bring({"game": "d20", "name": "Cal", **CLERIC})
    await session.gm.use("npc add", name="Cave Bear", count=2)
    await session.gm.use("fight start", character="Everyone, All Cave Bear")
    await session.gm.use("fight set", character="Cave Bear 1, Cave Bear 2", initiative=99)
    await session.gm.play("Next")
    await session.gm.play("Spread")
    log = (await session.gm.use("log")).text
    assert (log.count(" attacks "), [f"attacks {name}" in log for name in ("Ida", "Ren", "Cal")]) == (4, [True] * 3)


async def test_a_secret_spell_does_nothing_if_its_slot_has_been_spent_by_the_reveal(session):
    await session.gm.use("damage", character="ida", amount=9)
    await session.use(session.gm, "do", 4, action="heal", character="ren", target="ida", secret=True)
    await session.ren.use("track", name="spell slot", change=-2)
    assert "Spell Slot is now too low to pay for it" in (await session.gm.use("reveal")).text
    assert "Hit Points 21/30" in await session.ida.sheet()


async def test_a_reveal_that_asked_for_saves_is_not_redone_once_it_has_been_revealed_again(session):
    await session.gm.use("npc add", name="Witch", like="Ida")
    await session.gm.use("do", action="fireball", character="witch", target="ren", secret=True)
    await session.gm.use("reveal")
    undone = await session.gm.use("undo")
    await session.gm.use("reveal")
    assert (await session.gm.tap(undone, "Redo")).refused("revealed again since")


async def test_a_hit_on_temporary_hit_points_is_undone_only_with_a_later_ward(session):
    await session.do("ward", 3)
    hit = await session.gm.use("damage", character="ida", amount=5)
    await session.do("ward", 2)
    await session.gm.tap(await session.gm.tap(hit, "Undo"), "Undo both")
    assert "Temp HP 7" in await session.ida.sheet()


async def test_a_slot_that_a_rest_gave_back_is_not_given_back_again_by_an_undo(session):
    spent = await session.ida.use("track", name="spell slot", change=-1)
    await session.do("long rest")
    await session.do("ward", 2)
    assert "Undo both" in (await session.gm.tap(spent, "Undo")).labels
    assert "Spell Slot 3/4" in await session.ida.sheet()


async def test_the_slot_of_a_spell_is_given_back_alone_after_a_ward(session):
    spent = await session.ida.use("track", name="spell slot", change=-1)
    await session.do("ward", 2)
    await session.gm.tap(spent, "Undo")
    sheet = await session.ida.sheet()
    assert ("Spell Slot 3/4" in sheet, "Temp HP 6" in sheet) == (True, True)


async def test_a_recap_tells_whom_an_action_hit_and_who_fell_to_it(session):
    await session.gm.use("npc add", name="Goblin")
    await session.gm.use("fight start", character="ida, goblin")
    await session.do("fireball", *[6] * 7, 1, target="goblin")
    await session.gm.use("fight end")
    recap = await session.recap()
    assert "**Ida · Fireball** · on Goblin" in recap
    assert "**The fight is over** · Goblin fell" in recap


async def test_an_undone_fireball_takes_its_saves_out_of_the_recap(session):
    await session.check("stealth", 11)
    await session.tap(await session.do("fireball", *[1] * 7, target="ren"), "Roll", 3, person=session.ren)
    assert "Grace Save" in await session.recap()
    await session.gm.use("undo", change="fireball")
    assert "Grace Save" not in await session.recap()


async def test_one_who_cannot_pay_is_left_out_of_a_rest_and_temporary_hit_points_show(session):
    await session.use(session.gm, "do", 1, action="short rest", character="ren", amount=1)
    rests = await session.use(session.gm, "do", 1, action="short rest", character="Everyone", amount=1)
    assert card(rests) == ["Left out", "Ren · left out: Short Rest would cost 1 Hit Dice, and Hit Dice is at 0."]
    assert "Ida · Short Rest" in rests.all_text
    assert "No Hit Dice spent" in (await session.do("short rest", amount=0)).text
    await session.do("ward", 1)
    assert "Ida · Hit Points 30/30, Temp HP 5" in (await session.gm.use("fight start", character="ida")).text


async def test_replacing_the_game_warns_of_a_save_that_it_would_break(session):
    await session.do("fireball", *[1] * 7, target="ren")
    text = (await (await session.gm.use("game export", game="d20")).file())[1].decode()
    question = await session.gm.use("game import", file=("d20.toml", text.replace("Grace Save", "Reflex").encode()))
    assert "the open ask for Grace Save" in question.all_text


async def test_rules_look_up_a_counter_by_its_name_or_alias(session):
    assert card(await session.ida.use("rules", topic="hp"))[:2] == ["Hit Points", "A counter"]
    assert "Armour: at most 8; starts at 1; what you wear" in (await session.ida.use("rules", topic="armour")).text


async def test_an_opposed_check_names_its_switch(session):
    opposed = await session.ida.use("check", skill="stealth adv", against="ren")
    assert card(opposed)[0] == "Ida · Stealth · Advantage · against Ren’s Stealth"


async def test_a_counter_named_after_a_derived_number_is_asked_about(session):
    assert "a counter would not change it" in (await session.ida.use("track", name="AC", change=2)).text
