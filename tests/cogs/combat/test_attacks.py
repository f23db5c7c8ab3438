"""Attacks that are typed, and their answers."""

import pytest

from tests.samples import ORRIN, like


async def test_a_d100_blow_through_a_shield(duel):
    """An average NPC has 6 in every skill. 95 + 12 beats 30 + 20 + 20, and (9 + 1) × 2 is 20."""
    await duel.gm.use("npc add", name="Bandit", weapon="spear")
    attack = await duel.gm.use("attack", target="mika", character="bandit")
    assert duel.pinged() == [duel.alex.id]
    duel.dice.load(95, 30)
    await duel.alex.tap(attack, "Parry")
    assert attack.text.splitlines() == [
        "Bandit attacks Mika · Spear",
        "Hit · Mika: HP 16/25",
        "Bandit · Strike 107",
        "Mika · Parry 30 + 8 Combat + 12 Blade + 20 Shield = 70",
        "Bandit · Damage 20",
        "Mika · Small shield takes 10 (destroyed)",
        "Mika · loses 9 HP (10 − 1 Toughness)",
    ]
    assert (
        "Bandit attacks Mika · Spear · answer: Parry · Hit · Mika HP 25/25 → 16/25 · <t:"
        in (await duel.sam.use("log")).text.splitlines()[1]
    )


async def test_an_npc_defends_at_once_and_its_numbers_are_the_gms(duel):
    await duel.gm.use("npc add", name="Bandit")
    await duel.gm.use("fight start", character="bandit")
    duel.dice.load(80, 60)
    attack = await duel.alex.use("attack", target="bandit")
    assert "Bandit · Parry 72\nMika · Damage (10 Katana + 2) × 1.5 = 18" in attack.text
    assert "17" not in attack.text
    assert "takes 17 (18 − 1 Toughness), and loses their last 14 HP" in (await duel.gm.tap(attack, "Details")).text


async def test_a_gm_who_asks_to_choose_for_an_npc_is_pinged(brawl):
    await brawl.gm.use("defend", defence="ask me", character="all rat")
    await brawl.alex.play("Rat 1")
    assert brawl.pinged() == [brawl.gm.id]
    assert (await brawl.alex.play("Dodge")).refused("Only a GM can answer")
    await brawl.gm.play("Dodge")
    assert brawl.sam.newest().text.splitlines()[1].startswith("Round 1 · Rat")


async def test_a_standing_defence_answers_for_a_player_until_they_change_it(duel):
    await duel.sam.pick(await duel.alex.use("attack", target="ren"), "Or always", "Dodge")
    assert "Ren · Dodge" in (await duel.alex.use("attack", target="ren")).text
    await duel.sam.use("defend", defence="best")
    assert "Ren · Parry" in (await duel.alex.use("attack", target="ren")).text
    await duel.sam.use("defend", defence="ask me")
    assert "Parry" in (await duel.alex.use("attack", target="ren")).labels


async def test_d6_blows_a_counterstrike_and_injury(table):
    """A tough NPC has 5 dice in everything."""
    alex, gm, dice = table.alex, table.gm, table.dice
    await alex.bring(like(ORRIN, weapon="heavy melee weapon"))
    await gm.use("npc add", name="Troll", game="chaos", strength="tough", weapon="heavy melee")

    # Strike 7 meets Parry 15, which is more than double.
    attack = await gm.use("attack", target="orrin", character="troll")
    dice.load(1, 1, 1, 2, 2, 5, 5, 5)
    await alex.tap(attack, "Parry")
    assert "Orrin may counterstrike." in attack.text
    assert (await table.sam.tap(attack, "Counterstrike")).refused("own player")

    # Strike 14 beats an Evade of 3 dice, not 5. Damage 26 less Endurance 10 is Injury 16, which nobody can work out.
    dice.load(6, 4, 4, 3, 3, 3, 6, 5, 5, 5, 5, 2, 2, 2, 2, 2)
    counter = await alex.tap(attack, "Counterstrike")
    assert counter.text.endswith("Orrin · Strike 14 (6, 4, 4)\nTroll · Evade 9\nOrrin · Damage 26 (6, 5, 5, 5, 5)")
    assert "Counterstrike" not in attack.labels
    log = (await alex.use("log")).text
    assert "Endurance" not in log
    assert "Orrin strikes back at Troll" in log
    assert "Injury 16 · every pool loses 1 die" in await gm.sheet(character="troll")

    # The troll now strikes with 4 dice. 25 less 6 is Injury 19, and then 25 + 19 less two dice's 3 makes 60.
    for faces, defence, words in (
        ((5, 5, 5, 4, 1, 2, 3, 5, 5, 5, 5, 5, 1, 2, 3), "Evade", "takes 19 Injury (25 − 6)"),
        ((5, 5, 5, 4, 5, 5, 5, 5, 5, 1, 2), "Take it", "takes 41 Injury (25 + 19 Injury − 3)"),
    ):
        attack = await gm.use("attack", target="orrin", character="troll")
        dice.load(*faces)
        assert words in (await alex.tap(attack, defence)).text
    assert (await alex.use("attack", target="troll")).refused("is down")
    assert (await alex.use("check", skill="mind")).refused("is down")
    assert "Rolled" in (await gm.use("check", skill="mind", character="orrin")).text
    assert "Parry" not in (await gm.use("attack", target="orrin", character="troll")).all_text


async def test_a_criticals_offer_is_a_button_on_its_result(table):
    await table.alex.bring(ORRIN)
    await table.gm.use("npc add", name="Troll", game="chaos")
    attack = await table.gm.use("attack", target="orrin", character="troll")
    table.dice.load(4, 4, 4, 6, 6, 6)
    assert len((await table.alex.tap(attack, "Parry")).messages) == 1
    assert "Strike 3 → 4" in (await table.gm.tap(attack, "Agree")).all_text
    assert ("Parried" in attack.text, attack.labels) == (True, ["Details (GM)"])


async def test_only_the_right_person_answers_and_only_once_and_an_undone_attack_stays_answered(duel):
    attack = await duel.alex.use("attack", target="ren")
    message, button = attack.find("No defence")
    for person in (duel.alex, duel.admin):
        assert (await person.tap(attack, "Parry")).refused("own player")
    assert (await duel.sam.tap(attack, "Call off")).refused("Mika’s own player")
    duel.dice.load(50)
    await duel.sam.tap(attack, "No defence")
    assert "HP 14/25" in await duel.sam.sheet()
    undone = await duel.gm.tap(attack, "Undo")
    assert (undone.private, undone.text) == (False, "Undone\nMika’s attack on Ren · taken back\nRen · HP 14/25 → 25/25")
    assert (await duel.sam.send_control(message, button["custom_id"])).refused("already")
    assert (attack.text.splitlines()[1:], attack.labels) == (["~~Hit~~ · Undone"], [])


@pytest.mark.parametrize("event", ["its attacker goes down", "the fight ends", "its target is deleted"])
async def test_an_attack_that_waits_is_called_off_when(duel, event):
    await duel.gm.use("fight start", character="everyone")
    attack, thrown = await duel.alex.use("attack", target="ren"), duel.dice.thrown
    message, button = attack.find("Parry")
    if event == "its target is deleted":
        await duel.gm.tap(await duel.gm.use("character delete", character="ren"), "Delete")
    else:
        await (
            duel.gm.use("fight end")
            if event == "the fight ends"
            else duel.gm.use("damage", character="mika", amount=99)
        )
    assert (attack.text.splitlines()[1:], attack.labels) == (["This attack was called off."], [])
    assert (await duel.gm.send_control(message, button["custom_id"])).refused("called off")
    assert duel.dice.thrown == thrown


async def test_a_player_cannot_slip_out_of_an_attack_or_wake_up_by_spending(duel):
    await duel.gm.use("award", points=9)
    await duel.sam.use("character rename", name="Renn")
    attack = await duel.alex.use("attack", target="ren")
    assert (await duel.sam.tap(await duel.sam.use("character delete"), "Delete")).refused("attack to answer")
    assert (await duel.sam.fill(await duel.sam.use("character spend"), "Extra", "Combat 9")).refused("attack to answer")
    assert (await duel.sam.use("undo", change="renamed")).refused("attack to answer")
    assert (await duel.sam.use("character equip", item="space alloy full")).refused("attack to answer")
    assert (await duel.sam.use("effect add", name="Lucky", modifier=99)).refused("attack to answer")
    await duel.alex.tap(attack, "Call off")
    await duel.gm.use("damage", character="ren", amount=99)
    await duel.sam.fill(await duel.sam.use("character spend"), "Extra", "Hit Points 9")
    assert "HP 0/34" in await duel.sam.sheet()


async def test_a_spend_that_has_absorbed_a_blow_stands(duel):
    await duel.gm.use("award", points=40, character="ren")
    await duel.sam.fill(await duel.sam.use("character spend"), "Extra", "Toughness 40")
    assert "as before" in (await duel.gm.use("damage", character="ren", amount=9)).text
    assert (await duel.sam.use("undo")).refused("gone on")


async def test_where_free_entry_is_for_gms_so_is_handing_out_gear(duel):
    await duel.gm.tap(await duel.gm.use("setup"), "Keep free entry")
    assert (await duel.alex.use("character equip", item="laser gun")).refused("only a GM hands out")
    assert (await duel.alex.use("attack", target="ren", weapon="laser gun")).refused("only a GM hands out")
    await duel.gm.use("character equip", item="bow", character="mika, ren")
    for item in ("katana", "unarmed", "bow"):
        assert not (await duel.alex.use("character equip", item=item)).private


async def test_one_attack_on_several_is_one_card_that_each_answers(duel):
    await duel.gm.use("npc add", name="Dragon", weapon="claw")
    attack = await duel.gm.use("attack", target="Mika, Ren", character="dragon", modifier=5)
    assert attack.messages[0].ephemeral, "an NPC's modifier does not ride on the public reply"
    assert duel.pinged() == [duel.alex.id, duel.sam.id]
    await duel.sam.play("Dodge")
    assert ("Dragon → Ren" in duel.sam.newest().text, "How does Mika" in duel.sam.newest().text) == (True, True)
    assert (await duel.sam.play("Dodge")).refused("Mika’s own player")


async def test_the_retired_do_not_fight(duel):
    await duel.gm.use("character retire", character="ren")
    assert (await duel.sam.use("attack", target="mika", character="ren")).refused("is retired")
    assert (await duel.gm.use("fight start", character="ren")).refused("is retired")


async def test_two_games_cannot_meet_in_a_fight(duel):
    await duel.admin.bring(ORRIN)
    card = await duel.gm.use("fight start", character="mika")
    assert (await duel.admin.tap(card, "Join")).refused("different games")
    assert (await duel.admin.use("attack", target="mika")).refused("different games")


async def test_an_attack_whose_card_is_lost_can_be_undone(duel):
    duel.env.inject_error("POST", "/interactions/*/callback", status=503)
    duel.env.inject_error("POST", "/channels/*/messages", status=503)
    assert (await duel.alex.use("attack", target="ren")).refused("That was saved")
    await duel.alex.use("undo")
    assert "is deleted" in (await duel.sam.tap(await duel.sam.use("character delete"), "Delete")).text


async def test_a_gms_undo_takes_back_an_npcs_hit_and_never_deletes_npcs_in_play(duel):
    await duel.gm.use("npc add", name="Orc", count=2, weapon="spear")
    duel.dice.load(50)
    await duel.sam.tap(await duel.gm.use("attack", target="ren", character="orc 2"), "No defence")
    assert "HP 16/25 → 25/25" in (await duel.gm.use("undo")).text
    assert (await duel.gm.use("undo")).labels[0] == "Delete 2 characters"


@pytest.mark.parametrize("moving_on", ["attack", "fight end"])
async def test_a_counterstrike_lapses_when_the_defender_attacks_or_the_fight_ends(table, moving_on):
    alex, gm = table.alex, table.gm
    await alex.bring(like(ORRIN, weapon="heavy melee weapon"))
    await gm.use("npc add", name="Troll", game="chaos", strength="tough", weapon="heavy melee")
    await gm.use("fight start", character="everyone")
    await gm.use("character set", character="troll", trait="endurance", value=10, meaning="correction")
    parried = [await gm.use("attack", target="orrin", character="troll") for _ in range(3)]
    for attack in parried:
        table.dice.load(1, 1, 1, 1, 1, 6, 6, 6)
        await alex.tap(attack, "Parry")
    for attack in parried[:2]:
        assert "Orrin counterstrikes" in (await alex.tap(attack, "Counterstrike")).text
    await (alex.use("attack", target="troll") if moving_on == "attack" else gm.use("fight end"))
    assert "Counterstrike" not in parried[2].labels
    assert "Orrin · Parry" in (await gm.tap(parried[2], "Details")).text
