"""Fights in which someone changes their mind, or two things meet."""

import asyncio
import re

import pytest

from tests.samples import FIGHTER, MIKA, ORRIN, like


async def turns(table, count):
    titles = []
    for _ in range(count):
        await table.gm.tap(await table.gm.use("fight show"), "Next")
        titles.append(table.gm.newest().text.splitlines()[1])
    return titles


@pytest.fixture
async def rats_up(brawl):
    await turns(brawl, 1)
    return brawl


async def test_putting_attackers_down_and_moving_them_at_once_leaves_a_live_turn(rats_up):
    await rats_up.gm.play("Ren")
    await rats_up.gm.use("fight set", character="all rat", down=True, initiative=3)
    assert await turns(rats_up, 2) == ["Round 1 · Ren", "Round 2 · Mika"]


async def test_a_double_tap_leaves_the_attacks_card(brawl):
    message, button = brawl.alex.newest().find("Rat 1")
    await asyncio.gather(*(brawl.alex.send_control(message, button["custom_id"]) for _ in range(2)))
    assert [text.splitlines()[0] for text in brawl.sam.sees() if "attacks" in text] == ["Mika attacks Rat 1 · Katana"]


@pytest.mark.parametrize(
    ("who", "initiative", "expected"),
    [
        ("mika", 1, ["1 · Rat 1 and 2", "1 · Ren", "2 · Rat 1 and 2", "2 · Ren", "2 · Mika"]),
        ("ren", 999, ["1 · Ren", "1 · Rat 1 and 2", "2 · Ren", "2 · Mika", "2 · Rat 1 and 2"]),
    ],
)
async def test_a_new_initiative_gives_nobody_more_or_less_than_one_turn_a_round(brawl, who, initiative, expected):
    await brawl.gm.use("fight set", character=who, initiative=initiative)
    assert await turns(brawl, 5) == [f"Round {turn}" for turn in expected]


async def test_an_effect_on_its_last_turn_ends_with_the_fight(brawl):
    await brawl.gm.use("effect add", name="Poison", character="ren", damage="3", rounds=1)
    await turns(brawl, 2)
    await brawl.gm.use("fight end")
    sheet = await brawl.sam.sheet()
    assert ("HP 22/25" in sheet, "Poison" in sheet) == (True, False)


@pytest.mark.parametrize(("command", "options"), [("fight end", {}), ("fight remove", {"character": "ren"})])
async def test_leaving_one_fight_leaves_another_alone(rats_up, command, options):
    aside = rats_up.gm.at(rats_up.thread())
    await aside.use("fight start", character="ren")
    await rats_up.gm.use("fight set", character="ren", cover=20)
    await rats_up.gm.tap(await rats_up.gm.use("fight show"), "Ren")
    await aside.use(command, **options)
    assert "+ 20 Cover" in (await rats_up.sam.play("Dodge")).text


async def test_a_turn_is_spent_once_a_blow_has_landed(rats_up):
    await rats_up.gm.play("Spread")
    await rats_up.sam.play("Dodge")
    await rats_up.gm.play("Call off")
    assert "Round 1 · Ren" in rats_up.gm.newest().text


async def test_back_revives_nobody_who_was_felled_since(brawl):
    await brawl.gm.use("effect add", name="Poison", character="ren", damage="5")
    await turns(brawl, 2)
    blow = await brawl.gm.use("damage", character="ren", amount=99)
    await brawl.gm.tap(await brawl.gm.use("fight show"), "Back")
    assert "HP 0/25" in await brawl.sam.sheet()
    await brawl.gm.tap(blow, "Undo")
    assert "HP 25/25" in await brawl.sam.sheet()


async def test_a_bare_undo_after_an_attack_takes_back_the_hit_and_not_the_tick_that_followed_it(rats_up):
    await rats_up.gm.use("effect add", name="Bless", character="ren", modifier=1, rounds=5)
    await rats_up.alex.use("defend", defence="No defence")
    rats_up.dice.load(50, 50)
    await rats_up.gm.tap(await rats_up.gm.use("fight show"), "Mika")
    assert "(12/20) → Plastic half armour (20/20)" in (await rats_up.gm.use("undo")).text


async def test_undoing_a_hit_or_an_effect_leaves_the_ticks_since(brawl):
    added = await brawl.gm.use("effect add", name="Poison", character="all rat", damage="1", rounds=5)
    brawl.dice.load(50, 1)
    await brawl.gm.tap(await brawl.alex.tap(await brawl.alex.use("fight show"), "Rat 1"), "Undo")
    await brawl.gm.tap(added, "Undo")
    for rat in ("rat 1", "rat 2"):
        sheet = await brawl.gm.sheet(character=rat)
        assert ("HP 13/14" in sheet, "Poison" in sheet) == (True, False)


@pytest.mark.parametrize("given", [1, 2])
async def test_an_npc_that_is_given_to_a_player_leaves_its_band(brawl, given):
    await brawl.gm.use("character give", character=f"rat {given}", user=brawl.sam)
    assert await turns(brawl, 3) == [f"Round 1 · Rat {given}", f"Round 1 · Rat {3 - given}", "Round 1 · Ren"]


async def test_not_even_a_gm_changes_what_an_attack_will_meet(rats_up):
    await rats_up.gm.play("Ren")
    assert (await rats_up.gm.use("character equip", character="ren", item="space alloy full")).refused(
        "attack to answer"
    )


async def test_someone_with_no_sheet_fits_either_game_and_has_none_to_change(table):
    await table.alex.bring(ORRIN)
    card = await table.gm.use("fight start")
    await table.gm.use("fight add", character="Door", initiative=-5, hit_points=15)
    await table.alex.tap(card, "Join")
    await table.gm.tap(card, "Next")
    assert "Hit · Door: hurt" in (await table.alex.play("Door")).text
    assert (await table.gm.use("character set", character="door", trait="hit points", value=40)).refused("no sheet")
    assert (await table.gm.use("character give", character="door", user=table.sam)).refused("no sheet")


async def test_a_copy_of_someone_who_has_dropped_their_weapon_has_it(rats_up):
    await rats_up.alex.use("defend", defence="No defence")
    rats_up.dice.load(5, 5)
    await rats_up.gm.tap(await rats_up.gm.use("fight show"), "Mika")
    assert "Weapon: Dagger" in (await rats_up.gm.use("npc add", name="Mouse", like="rat 1")).text


async def test_an_area_attacks_card_shows_what_was_undone(duel):
    card = await duel.gm.use("ask", skill="acrobatics", character="Mika", damage="9")
    duel.dice.load(99)
    await duel.alex.tap(card, "Roll")
    await duel.gm.tap(await duel.gm.use("undo"), "Undo 1")
    assert "Mika · damaged · HP 25/25 → 17/25 · undone" in card.text


async def test_a_turn_that_waited_on_someone_who_is_forgotten_is_open_again(rats_up):
    await rats_up.gm.play("Ren")
    await rats_up.sam.tap(await rats_up.sam.use("privacy forget"), "Erase")
    assert "Mika" in (await rats_up.gm.use("fight show")).labels


async def test_outside_a_fight_the_gm_who_asked_to_choose_a_defence_is_pinged(duel):
    await duel.gm.use("npc add", name="Ogre")
    await duel.gm.use("defend", defence="ask me", character="ogre")
    await duel.gm.use("check", skill="wit", character="ogre")
    await duel.alex.use("attack", target="ogre")
    assert list(map(int, duel.pinged())) == [duel.gm.id]


async def test_once_no_foe_stands_a_band_takes_one_line_and_a_gm_can_end_the_fight_with_a_tap(brawl):
    turn = brawl.alex.newest()
    await brawl.gm.use("damage", character="rat 1", amount=99)
    assert "End the fight (GM)" not in turn.labels
    await brawl.gm.use("damage", character="rat 2", amount=99)
    assert turn.text.splitlines()[-3:] == ["Rat 1 and 2 · down", "Ren · HP 25/25", "Only one side is left standing."]
    assert (await brawl.alex.tap(turn, "End the fight")).refused("Only this table's GMs")
    message, button = turn.find("End the fight")
    assert "The fight is over · 1 round" in (await brawl.gm.tap(turn, "End the fight")).text
    await brawl.gm.use("fight start", character="everyone")
    assert (await brawl.gm.send_control(message, button["custom_id"])).refused("That fight is over")


@pytest.mark.parametrize(("felled", "told"), [("", ""), ("ren", " · Ren fell"), ("all rat", " · Rat 1 and Rat 2 fell")])
async def test_the_story_names_those_who_fell_to_a_gms_damage(brawl, felled, told):
    if felled:
        await brawl.gm.use("damage", character=felled, amount=99)
    await brawl.gm.use("fight end")
    assert f"The fight is over · 1 round{told}\n" in (await brawl.gm.use("session end")).text


async def test_the_story_names_those_who_got_up_or_left_but_not_a_fall_that_was_undone(brawl):
    gm = brawl.gm
    await gm.use("damage", character="ren", amount=99)
    await gm.use("heal", character="ren", amount=999)
    await gm.tap(await gm.use("damage", character="rat 2", amount=99), "Undo")
    await gm.tap(await gm.tap(await gm.use("damage", character="rat 1", amount=99), "Undo"), "Redo")
    await gm.use("character rename", character="rat 1", name="The Rat King")
    await gm.use("fight remove", character="The Rat King")
    await gm.use("fight end")
    assert "The fight is over · 1 round · Ren and Rat 1 fell\n" in (await gm.use("session end")).text


@pytest.mark.parametrize("felled", ["rat 1", "all rat"])
async def test_a_group_is_looted_whole_whoever_is_down(brawl, felled):
    gm = brawl.gm
    await gm.use("bag add", item="3 silver each", character="all rat")
    await gm.use("bag add", item="key", character="rat 1")
    await gm.use("damage", character=felled, amount=99)
    bags = ["Bags", "Rat 1 · silver ×3, key ×1", "Rat 2 · silver ×3"]
    assert (await gm.use("bag show", character="all rat")).text.splitlines() == bags
    assert (await gm.use("bag give", item="2 silver", character="all rat", to="party")).refused("only give everything")
    looted = await gm.use("bag give", item="everything", character="all rat", to="party")
    assert "Rat 1 and Rat 2 give silver ×6, key ×1 to Party." in looted.all_text
    assert (await gm.use("bag show", character="party")).text.splitlines()[1:] == ["silver ×6", "key ×1"]
    assert (await gm.use("bag give", item="everything", character="all rat", to="party")).refused("all empty")
    await gm.tap(looted, "Undo")
    assert "Rat 2 · silver ×3" in (await gm.use("bag show", character="all rat")).text
    assert "It is empty." in (await gm.use("bag show", character="party")).text


async def test_looting_a_group_gives_away_no_reinforcements(brawl):
    gm = brawl.gm
    await gm.use("npc add", name="Rat", count=3)
    await gm.use("bag add", item="1 silver each", character="all rat")
    asked = await gm.use("bag give", item="everything", character="all rat", to="party")
    assert asked.refused("have not met Rat 3, Rat 4 and Rat 5")
    await gm.tap(asked, "Leave them out")
    assert "Rat 1 and Rat 2 give silver ×2 to Party." in brawl.alex.newest().text
    await gm.use("bag give", item="everything", character="all rat", to="party")
    assert "Someone gives silver ×3 to Party." in brawl.alex.newest().text
    assert (await brawl.alex.use("log")).text.count("Someone") == 1


async def test_undoing_one_answer_names_only_that_blow(rats_up):
    attack = await rats_up.gm.use("attack", character="all rat", target="mika, ren")
    for player in (rats_up.alex, rats_up.sam):
        rats_up.dice.load(90)
        await player.tap(attack, "No defence")
    undone = await rats_up.gm.use("undo")
    assert "Rat 2’s attack on Ren · taken back" in undone.all_text
    assert "Mika" not in undone.text


async def test_healing_a_group_takes_in_its_fallen(brawl):
    await brawl.gm.use("damage", character="all rat", amount=99)
    healed = (await brawl.gm.use("heal", character="all rat", amount=999)).all_text
    assert ("Rat 1" in healed, "Rat 2" in healed) == (True, True)


async def test_a_player_heals_a_character_who_is_not_their_players_active_one(brawl):
    await brawl.gm.use("damage", character="ren", amount=3)
    await brawl.sam.bring(like(MIKA, name="Oda"))
    await brawl.sam.use("character use", character="oda")
    assert "Ren · [Sam]" in await brawl.alex.suggestions("heal", "character", "re")
    assert "Ren · HP" in (await brawl.alex.use("heal", character="ren", amount=2)).text


async def test_clearing_the_fallen_spares_their_loot(brawl):
    await brawl.gm.use("bag add", item="15 silver, rusty key", character="rat 1")
    await brawl.gm.use("damage", character="all rat", amount=99)
    ended = await brawl.gm.use("fight end")
    cleared = await brawl.gm.tap(ended, "Clear")
    assert (cleared.private, "Rat 1 stays, with silver ×15, rusty key ×1." in cleared.text) == (True, True)
    await brawl.gm.use("bag give", item="everything", to="Party", character="rat 1")
    assert (await brawl.alex.use("bag show", character="party")).text.splitlines()[1:] == ["silver ×15", "rusty key ×1"]
    assert "Rat 1 · deleted" in (await brawl.gm.tap(ended, "Clear")).all_text
    assert "no NPCs" in (await brawl.gm.use("npc list")).text


async def test_a_bands_card_leads_with_who_must_answer_and_then_with_who_was_hit(rats_up):
    await rats_up.gm.play("Spread")
    card = rats_up.gm.newest()
    rats_up.dice.load(50)
    await rats_up.sam.tap(card, "No defence")
    lines = card.text.splitlines()
    asking = next(place for place, line in enumerate(lines) if line.startswith("How does Mika answer"))
    assert (asking, lines[asking + 1][:8]) == (2, "Ren: HP ")
    assert "costs your next turn" in lines[-1]


async def test_clearing_the_fallen_leaves_those_who_were_not_in_that_fight(brawl):
    await brawl.gm.use("npc add", name="Captive")
    await brawl.gm.use("check", skill="wit", character="captive")
    await brawl.gm.use("damage", character="captive, rat 1", amount=99)
    await brawl.gm.tap(await brawl.gm.use("fight end"), "Clear")
    left = (await brawl.gm.use("npc list")).text.splitlines()[1:]
    assert [line.partition(" ·")[0] for line in left] == ["Rat 2", "Captive"]


async def test_a_bare_undo_takes_back_the_end_of_a_fight(brawl):
    await brawl.gm.use("damage", character="all rat", amount=99)
    await brawl.gm.use("fight end")
    await brawl.gm.use("undo")
    assert "Round 1 · Mika" in brawl.gm.newest().text


async def test_a_renamed_npc_keeps_its_old_name_until_a_gm_types_the_new_one(rats_up):
    gm = rats_up.gm
    await gm.use("character rename", character="rat 1", name="King Aldric")
    await gm.use("fight set", character="King Aldric", reroll=True)
    await gm.use("attack", target="Ren")
    await gm.tap(await gm.use("fight show"), "Mika")
    await rats_up.sam.use("log")
    assert "Aldric" not in "".join(rats_up.sam.sees())
    assert "King Aldric attacks Ren" in (await gm.use("attack", character="King Aldric", target="Ren")).text


async def test_a_players_attack_never_introduces_an_npcs_new_name(brawl):
    await brawl.gm.use("character rename", character="rat 1", name="Wererat")
    assert "Mika attacks Rat 1" in (await brawl.alex.use("attack", target="rat 1")).text
    assert "Wererat" not in "".join(brawl.sam.sees())


async def test_the_turn_stays_marked_on_an_npc_who_falls_beside_a_fallen_groupmate(brawl):
    await brawl.gm.use("damage", character="rat 1", amount=50)
    assert await turns(brawl, 1) == ["Round 1 · Rat 2"]
    turn = brawl.gm.newest()
    assert "· Rat 2\n" in (await brawl.gm.use("party")).text.split("A turn")[1]
    await brawl.gm.use("damage", character="rat 2", amount=50)
    assert turn.text.splitlines()[1] == "Round 1 · Rat 2"
    assert "Rat 1 · down\n▶ Rat 2 · down" in turn.text


async def test_only_a_pick_reveals_the_roll_of_an_unmet_npc_who_was_renamed_since(duel):
    gm = duel.gm
    await gm.use("npc add", name="Stranger")
    card = await gm.use("roll", skill="prowl", character="stranger")
    await gm.use("character rename", character="stranger", name="Duke Vane")
    for reply in (await gm.tap(card, "Reveal"), await gm.use("reveal"), await gm.use("reveal", roll="prowl")):
        assert reply.refused("Stranger is now Duke Vane")
    assert "Duke" not in "".join(duel.alex.sees())
    [picked] = (await gm.choices("reveal", "roll")).values()
    await gm.use("reveal", roll=picked)
    assert "Duke Vane · Prowl" in duel.alex.newest().text


async def test_an_unmet_npc_who_is_renamed_back_is_revealed_by_a_tap(duel):
    await duel.gm.use("npc add", name="Stranger")
    card = await duel.gm.use("roll", skill="prowl", character="stranger")
    await duel.gm.use("character rename", character="stranger", name="Duke Vane")
    await duel.gm.use("undo")
    await duel.gm.tap(card, "Reveal")
    assert "Stranger · Prowl" in duel.alex.newest().text


async def test_a_met_npc_who_was_renamed_since_is_revealed_by_a_tap_under_the_known_name(duel):
    await duel.gm.use("npc add", name="Stranger")
    await duel.gm.use("check", skill="touchy", character="stranger")
    card = await duel.gm.use("roll", skill="prowl", character="stranger")
    await duel.gm.use("character rename", character="stranger", name="Duke Vane")
    await duel.gm.tap(card, "Reveal")
    assert "Stranger · Prowl" in duel.alex.newest().text
    assert "Duke" not in "".join(duel.alex.sees())


async def test_undoing_an_npcs_joining_does_not_tie_its_new_name_to_its_disguise(brawl):
    gm = brawl.gm
    await gm.use("npc add", name="Hooded Man")
    await gm.use("check", skill="prowl", character="hooded man")
    await gm.use("character rename", character="hooded man", name="King Aldric")
    await gm.use("fight add", character="king aldric")
    undone = await gm.use("undo")
    assert "King Aldric leaves" in undone.all_text
    assert "King Aldric joins" in (await gm.tap(undone, "Redo")).all_text


async def test_a_character_given_on_its_turn_pings_its_new_player(brawl):
    await brawl.gm.use("character give", character="mika", user=brawl.sam)
    assert "▶ Mika" in brawl.sam.newest().text
    assert list(map(int, brawl.pinged())) == [brawl.sam.id]


async def test_a_gm_who_types_a_disguise_is_told_in_private_whose_it_is(brawl):
    await brawl.gm.use("character rename", character="rat 2", name="Prince")
    assert (await brawl.gm.use("damage", character="Rat 2", amount=1)).refused("Rat 2 is now Prince")
    for command, option in (("heal", "character"), ("sheet", "character"), ("log", "character")):
        extra = {"amount": 1} if command == "heal" else {}
        assert "Prince" not in (await brawl.alex.use(command, **{option: "Rat 2"}, **extra)).all_text


async def test_a_fallen_npc_that_is_renamed_and_handed_over_fell_once(brawl):
    await brawl.gm.use("damage", character="rat 1", amount=99)
    await brawl.gm.use("character rename", character="rat 1", name="Dracula")
    await brawl.gm.use("character give", character="dracula", user=brawl.sam)
    await brawl.gm.use("fight end")
    assert "1 round · Dracula fell\n" in (await brawl.gm.use("session end")).text


async def test_a_newcomer_is_not_taken_for_the_replacement_of_someone_who_died(brawl):
    gm = brawl.gm
    await gm.use("fight remove", character="ren")
    await gm.use("fight add", character="ren", initiative=1)
    await gm.use("npc add", name="Ogre")
    await gm.use("fight add", character="ogre")
    await gm.use("damage", character="ren", amount=99)
    await gm.use("character retire", character="ren", dead=True)
    await gm.use("fight end")
    assert "1 round · Ren fell\n" in (await gm.use("session end")).text


async def test_someone_can_fall_after_a_fallen_fighter_has_left_and_been_set_aside(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("fight start", character="Everyone")
    await table.gm.use("damage", character="Ren", amount=400, direct=True)
    await table.gm.use("fight remove", character="Ren")
    await table.sam.bring(like(MIKA, name="Tam"))
    await table.restart()
    assert "down" in (await table.gm.use("damage", character="Tam", amount=400, direct=True)).text


async def test_a_thread_points_to_its_channels_fight(table):
    await table.gm.use("fight start")
    assert (await table.alex.at(table.thread()).use("fight show")).refused("its channel has one")


async def test_a_ruling_on_someone_outside_the_fight_says_so(table):
    await table.gm.use("npc add", name="Mimic")
    await table.gm.use("fight start")
    assert (await table.gm.use("fight set", character="mimic", surprised=True)).refused("Mimic is not in this fight")
    await table.gm.use("npc add", name="Guard", count=2)
    assert (await table.gm.use("fight set", character="All Guard", surprised=True)).refused("is not in this fight")
    await table.alex.bring(MIKA)
    assert (await table.gm.use("fight set", character="Everyone", surprised=True)).refused("None of the party is in")


async def test_undo_puts_back_in_a_fight_someone_who_has_been_set_aside(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("fight start", character="Ren")
    await table.gm.use("fight remove", character="Ren")
    await table.sam.bring(like(MIKA, name="Tam"))
    await table.restart()
    await table.gm.tap(await table.gm.use("undo"), "Undo 2")
    assert "Ren · HP" in (await table.gm.use("fight show")).text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("bag give", {"item": "rope", "to": "Ren"}),
        ("heal", {"character": "Mika, Ren", "amount": 1}),
        ("attack", {"target": "ren"}),
        ("check", {"skill": "wit", "against": "Ren"}),
    ],
)
async def test_someone_who_is_dead_is_said_to_be_dead_and_not_unknown(table, command, options):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("character retire", character="Ren", dead=True)
    assert (await table.alex.use(command, **options)).refused("Ren is dead")


async def test_each_answer_to_one_attack_is_listed_under_its_own_target(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("npc add", name="Rat", count=2)
    attack = await table.gm.use("attack", character="All Rat", target="Mika, Ren")
    for player in (table.alex, table.sam):
        table.dice.load(2, 99)
        await player.tap(attack, "Dodge")
    listed = [name.partition(":")[0] for name in await table.gm.suggestions("undo", "change")]
    assert listed[:2] == ["Rat 2’s attack on Ren", "Rat 1’s attack on Mika"]


@pytest.mark.parametrize(("in_hand", "in_bag"), [(1, 0), (0, 1), (1, 1), (0, 2), (0, 0)])
@pytest.mark.parametrize("picks_up", [True, False])
async def test_dropping_a_weapon_neither_makes_nor_loses_one(table, in_hand, in_bag, picks_up):
    alex = table.alex
    await alex.bring(like(FIGHTER, weapon="dagger" if in_hand else "katana"))
    await table.sam.bring(like(MIKA, name="Ren"))
    if in_bag:
        await alex.use("bag add", item=f"{in_bag} Dagger")
    attack = await alex.use("attack", target="Ren", weapon="dagger")
    table.dice.load(5, 1)
    assert "Botch" in (await table.sam.tap(attack, "Dodge")).all_text
    if picks_up and (in_hand or in_bag):
        await alex.use("character equip", item="dagger")
    await table.gm.use("downtime", time="1 minute")
    await alex.use("character equip", item="staff")
    carried = re.findall(r"Dagger ×(\d)", (await alex.use("bag show")).text)
    assert sum(map(int, carried)) == in_hand + in_bag


async def test_a_fighter_with_no_sheet_outlasts_the_fight_until_it_is_looted(table):
    gm = table.gm
    await gm.use("fight start")
    await gm.use("fight add", character="Gate", initiative=0, hit_points=60)
    await gm.use("bag add", item="iron key", character="Gate")
    await gm.use("fight end")
    looted = await gm.use("bag give", item="everything", character="Gate", to="Party")
    assert "iron key" in (await gm.use("party")).text
    assert "Gate" not in (await gm.use("npc list")).text
    await gm.tap(looted, "Undo")
    assert "iron key" in (await gm.use("bag show", character="Gate")).text
    elsewhere = table.elsewhere(gm)
    await elsewhere.use("table import", file=await (await gm.use("table export")).file())
    assert "iron key" in (await elsewhere.use("bag show", character="Gate")).text
