import pytest

from tests.samples import MIKA, ORRIN, like

FIGHTER = like(
    MIKA,
    skills={"hit points": 25, "damage": 9, "combat": 8, "blade": 12, "toughness": 5, "wit": 10, "acrobatics": 4},
    weapon="katana",
    armour="plastic half armour",
    shield="small shield",
)


async def test_a_whole_d100_fight(table):
    """An average NPC has 6 in every skill and 14 HP: +12 to strike or parry, +1 damage, and 1 Toughness."""
    alex, gm, dice = table.alex, table.gm, table.dice
    await alex.bring(FIGHTER)
    await gm.use("npc add", name="Bandit", count=2, weapon="spear")
    dice.load(70, 20, 40)
    card = await gm.use("fight start", character="bandit")
    await alex.tap(card, "Join")
    await gm.tap(card, "Next")
    assert card.text.startswith(
        "Fight · Round 1 · Bandit 1’s turn\n▶ Bandit 1 · unhurt\nMika · HP 25/25 · initiative 50\nBandit 2 · unhurt"
    )

    # 95 + 12 beats 30 + 20 + 20. (9 + 1) × 2 = 20: the shield holds 10, and Toughness takes 1 off the rest.
    attack = await gm.use("attack", target="mika")
    dice.load(95, 30)
    await alex.tap(attack, "Parry")
    assert attack.text.splitlines()[:7] == [
        "Bandit 1 attacks Mika · Spear",
        "Hit · Mika: HP 16/25",
        "Bandit 1 · Strike 107",
        "Mika · Parry 30 + 8 Combat + 12 Blade + 20 Shield = 70",
        "Bandit 1 · Damage 20",
        "Mika · Small shield takes 10 (destroyed)",
        "Mika · loses 9 HP (10 − 1 Toughness)",
    ]
    assert "Mika · HP 16/25" in card.text

    # The book's cut: (10 + 2) × 1.5 = 18, less 1, is more than the bandit's 14.
    assert (await gm.tap(card, "Next")).all_text.endswith(f"<@{alex.id}> It is Mika’s turn.")
    await table.restart()
    attack = await alex.use("attack", target="bandit 2")
    dice.load(80, 60)
    await gm.tap(attack, "Dodge")
    assert "Mika · Damage (10 Katana + 2) × 1.5 = 18" in attack.text
    assert "17" not in attack.text
    assert (
        "Bandit 2 · takes 17 (18 − 1 Toughness), and loses their last 14 HP" in (await gm.tap(attack, "Working")).text
    )
    assert "Bandit 2 · down" in card.text

    # The fallen bandit is passed over. 50 + 12 beats a dodge of 14, and the armour holds all 10.
    await alex.tap(card, "Next")
    assert card.text.startswith("Fight · Round 2 · Bandit 1’s turn")
    dice.load(50, 10)
    assert (
        "Plastic half armour takes 10 (10 HP left)"
        in (await alex.tap(await gm.use("attack", target="mika"), "Dodge")).text
    )

    # Mika's 20 + 20 beats the bandit's 15 + 12: 12 × 0.5 = 6, less 1.
    dice.load(15, 20)
    assert "Countered" in (await alex.tap(await gm.use("attack", target="mika"), "Counterstrike")).text
    assert "HP 9/14" in await gm.sheet(character="bandit 1")
    assert "Bandit 1 · hurt" in (await gm.use("fight end")).text
    assert card.text == "This fight is over."
    assert "HP 16/25 → 20/25" in (await gm.use("downtime", time="8 hours")).text


async def test_a_whole_d6_fight(table):
    """A tough NPC has 5 dice in everything."""
    alex, gm, dice = table.alex, table.gm, table.dice
    await alex.bring(like(ORRIN, weapon="heavy melee weapon"))
    await gm.use("npc add", name="Troll", game="chaos", strength="tough", weapon="heavy melee")
    dice.load(2, 2, 2, 2, 2, 5, 3, 2)
    card = await gm.use("fight start", character="troll")
    await alex.tap(card, "Join")
    await gm.tap(card, "Next")
    assert "▶ Troll" in card.text.splitlines()[1], "10 each, and the higher REACC goes first"

    # Strike 7 meets Parry 15, which is more than double.
    attack = await gm.use("attack", target="orrin")
    dice.load(1, 1, 1, 2, 2, 5, 5, 5)
    await alex.tap(attack, "Parry")
    assert (await table.sam.tap(attack, "Counterstrike")).refused("own player")
    counter = await alex.tap(attack, "Counterstrike")
    assert "Counterstrike" not in attack.labels
    assert counter.labels == ["Evade", "Call off"]

    # Strike 14 beats an Evade of 3 dice, not 5. Damage 26 less Endurance 10 is Injury 16.
    dice.load(6, 4, 4, 3, 3, 3, 6, 5, 5, 5, 5, 2, 2, 2, 2, 2)
    await gm.tap(counter, "Evade")
    assert (
        "Orrin · Strike 14 (6, 4, 4)\nTroll · Evade 9\nOrrin · Damage 26 (6, 5, 5, 5, 5)\nTroll · Endurance 10"
        in counter.text
    )
    assert "Injury 16 · every pool loses 1 die" in await gm.sheet(character="troll")

    # The troll now strikes with 4 dice. 25 less 6 is Injury 19, and then 25 + 19 less two dice's 3 makes 60.
    dice.load(5, 5, 5, 4, 1, 2, 3, 5, 5, 5, 5, 5, 1, 2, 3)
    assert "takes 19 Injury (25 − 6)" in (await alex.tap(await gm.use("attack", target="orrin"), "Evade")).text
    dice.load(5, 5, 5, 4, 5, 5, 5, 5, 5, 1, 2)
    assert (
        "takes 41 Injury (25 + 19 Injury − 3)"
        in (await alex.tap(await gm.use("attack", target="orrin"), "Take it")).text
    )
    assert "Orrin · Injury 60 (−3 dice), down" in card.text
    assert (await alex.use("attack", target="troll")).refused("is down")
    await gm.use("heal", character="orrin", amount=50)
    assert "Orrin · Injury 10 ·" in card.text


@pytest.fixture
async def duel(table):
    await table.alex.bring(FIGHTER)
    await table.sam.bring(like(FIGHTER, name="Ren", armour=None))
    return table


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
    assert (undone.private, undone.text) == (False, "Undone\nRen · HP 14/25 → 25/25")
    assert (await duel.sam.send_control(message, button["custom_id"])).refused("already")
    assert (attack.text.splitlines()[1:], attack.labels) == (["~~Hit~~ · Undone"], [])


async def test_a_target_that_is_deleted_or_knocked_out_mid_attack(duel):
    first, second = [await duel.alex.use("attack", target="ren") for _ in range(2)]
    await duel.gm.use("damage", character="ren", amount=99)
    assert (await duel.sam.tap(first, "Parry")).labels == ["No defence", "Call off"]
    await duel.gm.tap(await duel.gm.use("character delete", character="ren"), "Delete")
    assert (second.text.splitlines()[1:], second.labels) == (["This attack was called off."], [])
    assert duel.dice.thrown == 0


async def test_next_belongs_to_whoever_has_the_turn_and_a_stale_tap_only_redraws(duel):
    duel.dice.load(90, 10)
    card = await duel.gm.use("fight start", character="everyone")
    assert (await duel.alex.tap(card, "Join")).refused("already")
    await duel.gm.tap(card, "Next")
    assert (await duel.sam.tap(card, "Next")).refused("whose turn it is")
    assert (await duel.alex.tap(card, "Back")).refused("Only this table's GMs")
    message, button = card.find("Next")
    await duel.alex.tap(card, "Next")
    assert len((await duel.gm.send_control(message, button["custom_id"])).messages) == 1
    assert card.text.startswith("Fight · Round 1 · Ren’s turn")
    await duel.gm.tap(card, "Back")
    assert card.text.startswith("Fight · Round 1 · Mika’s turn")
    pings = [
        each.json["allowed_mentions"]
        for each in duel.env.http_requests
        if each.method == "POST" and "’s turn" in (each.json.get("content") or "")
    ]
    assert [each["users"] for each in pings] == [[duel.alex.id], [duel.sam.id], [duel.alex.id]]


async def test_the_fight_goes_on_as_people_leave_and_nobody_rolls_initiative_twice(duel):
    duel.dice.load(90, 10)
    card = await duel.gm.use("fight start", character="everyone")
    await duel.gm.tap(card, "Next")
    assert "It is Ren’s turn" in (await duel.gm.use("fight remove", character="mika")).all_text
    await duel.sam.tap(await duel.sam.use("character delete"), "Delete")
    assert "Ren" not in card.text
    assert (await duel.gm.tap(card, "Next")).refused("Nobody is in this fight")
    assert "Mika · HP 25/25 · initiative 100" in (await duel.alex.tap(card, "Join")).text


async def test_each_channel_has_one_fight_and_show_moves_its_card(duel):
    old = await duel.gm.use("fight start")
    message, join = old.find("Join")
    assert (await duel.gm.use("fight start")).refused("already")
    await duel.gm.at(duel.thread()).use("fight start")
    new = await duel.alex.use("fight show")
    await duel.gm.use("fight add", character="ren")
    assert old.text == new.text
    assert "Ren" in new.text
    await duel.gm.use("fight end")
    await duel.gm.use("fight start")
    assert (await duel.alex.send_control(message, join["custom_id"])).refused("That fight is over")


async def test_a_card_that_cannot_be_edited_never_fails_the_action(duel):
    await duel.gm.use("fight start", character="ren")
    duel.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001)
    assert "HP 25/25 → HP 20/25" in (await duel.gm.use("damage", character="ren", amount=6)).text
    assert "HP 20/25" in await duel.sam.sheet()


async def test_the_largest_fight_can_be_read_whole(duel):
    await duel.gm.use("npc add", name="*" * 56, count=40)
    await duel.gm.use("npc add", name="_x" * 28, count=9)
    card = await duel.gm.use("fight start", character="*" * 56)
    await duel.gm.use("fight add", character="_x" * 28)
    await duel.alex.tap(card, "Join")
    assert (await duel.sam.tap(card, "Join")).refused("room for 50")
    assert (await duel.sam.tap(card, "Show all")).all_text.count("unhurt") == 49
    assert len(await duel.alex.suggestions("attack", "target")) == 25


async def test_two_games_cannot_meet_in_a_fight(duel):
    await duel.admin.bring(ORRIN)
    card = await duel.gm.use("fight start", character="mika")
    assert (await duel.admin.tap(card, "Join")).refused("different games")
    assert (await duel.admin.use("attack", target="mika")).refused("different games")


async def test_damage_goes_through_toughness_or_endurance_unless_direct(duel):
    await duel.admin.bring(ORRIN)
    assert "HP 25/25 → HP 21/25" in (await duel.gm.use("damage", character="mika", amount=5)).text
    assert "HP 21/25 → HP 16/25" in (await duel.gm.use("damage", character="mika", amount=5, direct=True)).text
    assert "HP 25/25" in (await duel.gm.use("heal", character="mika", amount=99)).text
    duel.dice.load(1, 2, 3)
    assert "Injury 0 → Injury 4" in (await duel.gm.use("damage", character="orrin", amount=10)).text
    assert "Injury 4 → Injury 14" in (await duel.gm.use("damage", character="orrin", amount=10, direct=True)).text


async def test_npcs_are_numbered_copied_whole_and_removed_together(duel):
    gm = duel.gm
    await gm.use("damage", character="mika", amount=5)
    await gm.use("npc add", name="Clone", count=2, like="mika")
    assert "Clone 3" in (await gm.use("npc add", name="Clone", strength="boss")).text
    sheet = await gm.sheet(character="clone 2")
    assert all(each in sheet for each in ("HP 25/25", "Blade 12", "Katana", "unknown to players"))
    assert (await gm.use("sheet", character="clone 2", public=True)).refused("stays secret")
    await gm.use("npc remove", name="All Clone · 3 NPCs")
    assert "no NPCs" in (await gm.use("npc list")).text
    await gm.use("undo")
    assert "Clone 3 · HP 60/60" in (await gm.use("npc list")).text


async def test_players_learn_an_npcs_name_only_when_it_appears(duel):
    await duel.gm.use("npc add", name="Stranger")
    assert (await duel.alex.use("attack", target="Stranger")).refused("no character")
    card = await duel.gm.use("fight start", character="stranger")
    await duel.gm.use("character rename", character="stranger", name="The King")
    await duel.alex.tap(card, "Join")
    assert "Stranger · NPC" in await duel.alex.suggestions("attack", "target")
    assert "King" not in "".join([(await duel.alex.use("log")).text, *duel.alex.sees()])
    assert "The King attacks" in (await duel.gm.use("attack", target="mika", character="the king")).text


async def test_a_turn_can_be_ended_from_its_own_message_once(duel):
    duel.dice.load(90, 10)
    card = await duel.gm.use("fight start", character="everyone")
    turn = await duel.gm.tap(card, "Next")
    message, button = turn.find("End turn")
    assert (await duel.sam.tap(turn, "End turn")).refused("whose turn it is")
    assert "It is Ren’s turn" in (await duel.alex.tap(turn, "End turn")).all_text
    await duel.gm.send_control(message, button["custom_id"])
    assert card.text.startswith("Fight · Round 1 · Ren’s turn")


async def test_a_gms_undo_takes_back_an_npcs_hit_and_never_deletes_npcs_in_play(duel):
    await duel.gm.use("npc add", name="Orc", count=2, weapon="spear")
    duel.dice.load(50)
    await duel.sam.tap(await duel.gm.use("attack", target="ren", character="orc 2"), "No defence")
    assert "HP 16/25 → 25/25" in (await duel.gm.use("undo")).text
    assert (await duel.gm.use("undo")).labels[0] == "Delete 2 characters"


async def test_a_player_cannot_slip_out_of_an_attack_or_wake_up_by_spending(duel):
    await duel.gm.use("award", points=9)
    await duel.sam.use("character rename", name="Renn")
    attack = await duel.alex.use("attack", target="ren")
    assert (await duel.sam.tap(await duel.sam.use("character delete"), "Delete")).refused("attack to answer")
    assert (await duel.sam.fill(await duel.sam.use("character spend"), "Extra", "Combat 9")).refused("attack to answer")
    assert (await duel.sam.use("undo")).refused("attack to answer")
    await duel.alex.tap(attack, "Call off")
    await duel.gm.use("damage", character="ren", amount=99)
    await duel.sam.fill(await duel.sam.use("character spend"), "Extra", "Hit Points 9")
    assert "HP 0/34" in await duel.sam.sheet()


async def test_the_retired_do_not_fight(duel):
    await duel.gm.use("character retire", character="ren")
    assert (await duel.sam.use("attack", target="mika", character="ren")).refused("is retired")
    assert (await duel.gm.use("fight start", character="ren")).refused("is retired")


async def test_a_band_can_be_rolled_for_and_hurt_at_once(duel):
    await duel.gm.use("npc add", name="Rat", count=3)
    assert (await duel.gm.use("roll", skill="awareness", character="all rats")).text.startswith("3 NPCs · Awareness")
    hurt = await duel.gm.use("damage", character="All Rat", amount=5)
    assert (hurt.private, hurt.text.count("HP 10/14")) == (True, 3)


async def test_an_npc_named_in_a_side_scene_stays_there(duel):
    thread = duel.thread()
    for name in ("Assassin", "Stranger"):
        await duel.gm.use("npc add", name=name)
    card = await duel.gm.use("fight start", character="stranger")
    assert "Stranger · NPC" in await duel.alex.at(thread).suggestions("attack", "target")
    await duel.gm.use("character rename", character="stranger", name="The King")
    await duel.gm.at(thread).use("check", skill="wit", character="assassin", against="the king")
    await duel.gm.at(thread).use("damage", character="the king", amount=5)
    assert "Stranger · hurt" in card.text
    for person, knows in ((duel.sam, False), (duel.alex.at(thread), True)):
        seen = str([await person.suggestions("attack", "target"), (await person.use("log")).text])
        assert ("Assassin" in seen, "King" in seen) == (knows, knows)


async def test_a_public_commands_suggestions_hold_no_npc_numbers(duel):
    await duel.gm.use("npc add", name="Ogre")
    assert "%" not in str(await duel.gm.suggestions("check", "skill", "wit", character="ogre"))
    assert "Wit · 6 · 55%" in await duel.gm.suggestions("roll", "skill", "wit", character="ogre")


async def test_an_attack_whose_card_is_lost_is_called_off(duel):
    duel.env.inject_error("POST", "/interactions/*/callback", status=503)
    assert (await duel.alex.use("attack", target="ren")).refused("Nothing was saved")
    assert "is deleted" in (await duel.sam.tap(await duel.sam.use("character delete"), "Delete")).text


@pytest.fixture
async def brawl(duel):
    """Mika has the turn. Then come a rat that is down, and Ren."""
    await duel.gm.use("npc add", name="Rat")
    duel.dice.load(90, 10, 50)
    duel.card = await duel.gm.use("fight start", character="everyone")
    await duel.gm.use("fight add", character="rat")
    await duel.gm.use("damage", character="rat", amount=99)
    await duel.gm.tap(duel.card, "Next")
    return duel


def turn_calls(table):
    sent = [each.json for each in table.env.http_requests if each.method == "POST" and each.json]
    return [each["content"] for each in sent if "’s turn" in (each.get("content") or "")]


async def delete_mika(gm):
    await gm.tap(await gm.use("character delete", character="mika"), "Delete")


async def retire_mika(gm):
    await gm.use("character retire", character="mika")


async def remove_mika(gm):
    await gm.use("fight remove", character="mika")


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("take_out", [delete_mika, retire_mika, remove_mika])
async def test_however_a_fighter_leaves_the_next_one_standing_is_pinged_once(brawl, take_out, elsewhere):
    await take_out(brawl.gm.at(brawl.thread()) if elsewhere else brawl.gm)
    await brawl.gm.use("damage", character="ren", amount=5)
    await brawl.gm.use("character rename", character="ren", name="Renn")
    assert brawl.card.text.startswith("Fight · Round 1 · Renn’s turn")
    assert turn_calls(brawl)[1:] == [f"<@{brawl.sam.id}> It is Ren’s turn."]
    assert any("It is Ren’s turn" in each for each in brawl.sam.sees())


async def test_nobody_is_pinged_when_someone_leaves_out_of_turn(brawl):
    await brawl.gm.use("npc remove", name="rat")
    assert len(turn_calls(brawl)) == 1


async def test_the_turn_passes_over_the_down_when_its_player_is_forgotten(brawl):
    await brawl.alex.tap(await brawl.alex.use("privacy forget"), "Erase")
    assert (await brawl.gm.use("fight show")).text.startswith("Fight · Round 1 · Ren’s turn")


@pytest.mark.parametrize("take_out", [delete_mika, retire_mika])
async def test_undo_puts_a_fighter_back_in_their_place(brawl, take_out):
    await take_out(brawl.gm)
    await brawl.restart()
    await brawl.gm.use("undo")
    assert brawl.card.text.splitlines()[1:4] == [
        "Mika · HP 25/25 · initiative 100",
        "Rat · down",
        "▶ Ren · HP 25/25 · initiative 20",
    ]


async def test_undo_does_not_bring_back_a_fighter_who_had_left_before(brawl):
    await remove_mika(brawl.gm)
    await delete_mika(brawl.gm)
    await brawl.gm.use("undo")
    assert "Mika" not in brawl.card.text


@pytest.mark.parametrize("moving_on", ["attack", "fight end"])
async def test_a_counterstrike_lapses_when_the_defender_attacks_or_the_fight_ends(table, moving_on):
    alex, gm = table.alex, table.gm
    await alex.bring(like(ORRIN, weapon="heavy melee weapon"))
    await gm.use("npc add", name="Troll", game="chaos", strength="tough", weapon="heavy melee")
    await gm.use("fight start", character="everyone")
    parried = [await gm.use("attack", target="orrin", character="troll") for _ in range(3)]
    for attack in parried:
        table.dice.load(1, 1, 1, 1, 1, 6, 6, 6)
        await alex.tap(attack, "Parry")
    for attack in parried[:2]:
        assert "Orrin counterstrikes" in (await alex.tap(attack, "Counterstrike")).text
    await (alex.use("attack", target="troll") if moving_on == "attack" else gm.use("fight end"))
    assert "Counterstrike" not in parried[2].labels
    assert "Orrin · Parry" in (await gm.tap(parried[2], "Working")).text
