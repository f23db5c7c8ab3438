"""A fight, played in taps."""

import pytest

from tests.samples import FIGHTER, like


def whose_turn(table):
    return next(line for line in table.sam.newest().text.splitlines() if line.startswith("Round"))


async def test_a_round_of_four_players_six_mooks_and_a_boss(table):
    players = [table.alex, table.sam, table.person("Kim"), table.person("Lee")]
    for player, name in zip(players, ("Mika", "Ren", "Aiko", "Jun"), strict=True):
        await player.bring(like(FIGHTER, name=name, weapon="dagger", skills={"hit points": 90}))
    await table.gm.use("npc add", name="Mook", count=6, weapon="staff")
    await table.gm.use("npc add", name="Boss", strength="boss", weapon="katana")
    table.dice.load(99, 98, 97, 96, 50, 1)
    await table.gm.tap(await table.gm.use("fight start", character="Everyone, All Mook, Boss"), "Next")
    before, requests = len(table.sam.sees()), len(table.env.http_requests)

    taps = [*((player, "Boss") for player in players), (table.gm, "Spread"), *((player, "Parry") for player in players)]
    for person, label in [*taps, (table.gm, "Mika"), (table.alex, "Dodge")]:
        assert all(name in person.newest().text for name in ("Mika · HP", "Jun · HP", "Mook 6 ·", "Boss ·"))
        await person.play(label)

    assert whose_turn(table) == "Round 2 · Mika"
    answers = [request for request in table.env.http_requests[requests:] if request.path.endswith("/callback")]
    assert (len(answers), len(table.sam.sees()) - before) == (11, 8)
    assert (await table.sam.use("log")).text.count(" attacks ") == 11


async def test_a_turn_shows_the_state_pings_whoever_is_up_and_shrinks_to_its_story(brawl):
    turn = brawl.alex.newest()
    assert turn.text.splitlines()[1:6] == [
        "Round 1 · Mika",
        "▶ Mika · HP 25/25",
        "Rat 1 · unhurt",
        "Rat 2 · unhurt",
        "Ren · HP 25/25",
    ]
    assert (turn.labels, brawl.pinged()) == (
        ["Rat 1", "Rat 2", "End turn", "More", "Join", "Back (GM)", "Next"],
        [brawl.alex.id],
    )
    assert (await brawl.sam.tap(turn, "Rat 1")).refused("whose turn it is")
    brawl.dice.load(80, 1)
    await brawl.alex.tap(turn, "Rat 1")
    assert turn.text.startswith("Mika attacks Rat 1 · Katana\nHit · Rat 1: down")
    assert (whose_turn(brawl), brawl.pinged()) == ("Round 1 · Rat 2", [brawl.gm.id])
    turn = brawl.gm.newest()
    await brawl.gm.tap(turn, "End turn")
    assert (turn.text, turn.labels) == ("Round 1 · Rat 2", [])
    assert "Rat 1" not in brawl.sam.newest().labels


async def test_a_band_sends_all_its_blows_at_one_and_the_next_turn_waits_for_the_answer(brawl):
    await brawl.alex.play("End turn")
    message, button = brawl.gm.newest().find("Ren")
    await brawl.gm.play("Ren")
    await brawl.gm.send_control(message, button["custom_id"])
    card = brawl.sam.newest()
    assert ("How does Ren answer Rat 1 and 2?" in card.text, brawl.pinged()) == (True, [brawl.sam.id])
    await brawl.restart()
    await brawl.env.advance_time(3 * 24 * 3600)
    await brawl.sam.tap(card, "Dodge")
    assert (card.text.count("→ Ren"), whose_turn(brawl)) == (2, "Round 1 · Ren")


@pytest.mark.parametrize("button", ["Call off", "Back"])
async def test_a_turn_whose_attack_is_called_off_is_open_again(brawl, button):
    await brawl.alex.play("End turn")
    await brawl.gm.play("Spread")
    await brawl.gm.play(button)
    assert (whose_turn(brawl), "Spread" in brawl.gm.newest().labels) == ("Round 1 · Rat 1 and 2", True)


async def test_more_takes_a_weapon_a_modifier_and_several_targets(brawl):
    turn = brawl.alex.newest()
    targets = [await brawl.reference(name) for name in ("Rat 1", "Rat 2")]
    await brawl.alex.fill(turn, "More", targets, ["Bow"], "-5")
    assert turn.text.startswith("Mika attacks Rat 1 and 2 · Bow · −5")


async def test_there_is_one_live_turn_message(brawl):
    first = brawl.alex.newest()
    message, button = first.find("End turn")
    await brawl.gm.play("Next")
    second = brawl.gm.newest()
    await brawl.gm.play("Back")
    third = brawl.gm.newest()
    await brawl.alex.use("fight show")
    await brawl.alex.send_control(message, button["custom_id"])
    assert [card.labels for card in (first, second, third)] == [[], [], []]
    assert (third.text, whose_turn(brawl)) == ("The fight goes on below.", "Round 1 · Mika")
    await brawl.gm.use("fight end")
    assert (await brawl.gm.send_control(message, button["custom_id"])).text == "This fight is over."


async def test_a_counterstrike_costs_the_next_turn_and_a_dropped_weapon_must_be_taken_up(brawl):
    alex = brawl.alex
    await brawl.sam.use("defend", defence="counterstrike")
    brawl.dice.load(5, 1)
    await brawl.gm.use("effect add", name="Blind", character="ren", modifier=-50)
    await alex.use("attack", target="ren")
    assert (await alex.use("attack", target="ren", weapon="katana")).refused("take it up again")
    await alex.use("fight show")
    assert all(effect in alex.newest().text for effect in ("Dropped Katana", "Action spent"))
    await alex.play("Pick up Katana")
    assert "Weapon: Katana" in await alex.sheet()
    for _ in range(2):
        await brawl.gm.play("Next")
    assert "Round 2 · Mika\nRen · has spent their action, and is passed over" in alex.newest().text
    assert "Action spent" not in alex.newest().text


async def test_surprise_initiative_cover_and_down(duel):
    gm = duel.gm
    await gm.use("npc add", name="Rat", count=2)
    duel.dice.load(50, 40, 99)
    await gm.use("fight start", character="everyone, all rat")
    await gm.use("fight set", character="All NPCs", surprised=True)
    assert (await gm.use("fight set", character="ren", initiative=77, cover=20)).private
    await gm.play("Next")
    assert gm.newest().text.splitlines()[2:6] == [
        "Rat 1 · unhurt · surprised",
        "Rat 2 · unhurt · surprised",
        "▶ Ren · HP 25/25 · Cover (+20 to defend)",
        "Mika · HP 25/25",
    ]
    await gm.use("fight set", character="mika", down=True)
    await gm.play("Next")
    assert whose_turn(duel) == "Round 2 · Rat 1 and 2"
    await gm.play("Ren")
    assert "+ 20 Cover" in (await duel.sam.play("Dodge")).text
    await gm.use("damage", character="mika", amount=99)
    await gm.use("fight set", character="mika", down=False)
    await gm.use("fight end")
    assert ("HP 1/25" in await duel.alex.sheet(), "Cover" in await duel.sam.sheet()) == (True, False)


async def test_someone_with_no_sheet_fights_and_goes_with_the_fight(brawl):
    added = await brawl.gm.use("fight add", character="Door", initiative=777, hit_points=15)
    assert added.messages[0].ephemeral
    await brawl.gm.use("fight show")
    brawl.dice.load(50)
    assert "Hit · Door: hurt" in (await brawl.alex.play("Door")).text
    assert "HP 3/15" in await brawl.gm.sheet(character="door")
    assert not any("initiative 777" in text or "/15" in text for text in brawl.alex.sees())
    await brawl.gm.use("fight end")
    assert "Door" not in (await brawl.gm.use("npc list")).text


async def test_with_many_foes_there_is_a_menu_and_the_largest_fight_can_be_read_whole(duel):
    await duel.gm.use("npc add", name="*" * 56, count=40)
    await duel.gm.use("npc add", name="_x" * 28, count=9)
    card = await duel.gm.use("fight start", character=f"{'*' * 56}, {'_x' * 28}")
    await duel.alex.tap(card, "Join")
    assert (await duel.sam.tap(card, "Join")).refused("room for 50")
    assert (await duel.sam.tap(card, "Show all")).all_text.count("unhurt") == 49
    await duel.gm.use("fight set", character="mika", initiative=999)
    await duel.gm.tap(card, "Next")
    turn = duel.alex.newest()
    assert (
        "Mika attacks"
        in (await duel.alex.pick(turn, "Attack someone", turn.find("Attack someone")[1]["options"][0]["value"])).text
    )


async def test_play_never_waits_on_an_edit(brawl):
    await brawl.restart()
    brawl.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=None)
    requests = len(brawl.env.http_requests)
    await brawl.gm.use("fight remove", character="mika")
    assert [request.method for request in brawl.env.http_requests[requests:]] == ["POST", "POST", "PATCH"]
    assert whose_turn(brawl) == "Round 1 · Rat 1 and 2"


async def delete_mika(gm):
    await gm.tap(await gm.use("character delete", character="mika"), "Delete")


async def retire_mika(gm):
    await gm.use("character retire", character="mika")


async def remove_mika(gm):
    await gm.use("fight remove", character="mika")


@pytest.mark.parametrize("elsewhere", [False, True])
@pytest.mark.parametrize("take_out", [delete_mika, retire_mika, remove_mika])
async def test_however_a_fighter_leaves_the_next_one_standing_gets_the_turn_and_its_tick(brawl, take_out, elsewhere):
    await brawl.gm.use("damage", character="all rat", amount=99)
    await brawl.gm.use("effect add", name="Poison", character="ren", damage="1")
    await take_out(brawl.gm.at(brawl.thread()) if elsewhere else brawl.gm)
    await brawl.gm.use("character rename", character="ren", name="Renn")
    [turn] = [text for text in brawl.sam.sees() if "▶" in text]
    assert turn.startswith(f"<@{brawl.sam.id}>\nRound 1 · Renn\nRen")
    assert "HP 24/25" in turn


async def test_a_band_keeps_the_turn_when_its_first_member_leaves(brawl):
    await brawl.alex.play("End turn")
    await brawl.gm.use("npc remove", name="rat 1")
    assert whose_turn(brawl) == "Round 1 · Rat 2"


async def test_the_fight_goes_on_when_the_player_who_is_up_is_forgotten(brawl):
    await brawl.alex.tap(await brawl.alex.use("privacy forget"), "Erase")
    assert "Round 1 · Rat 1 and 2" in (await brawl.gm.use("fight show")).text


@pytest.mark.parametrize("take_out", [delete_mika, retire_mika])
async def test_undo_puts_a_fighter_back_in_their_place_with_their_turn(brawl, take_out):
    await take_out(brawl.gm)
    await brawl.gm.use("undo")
    assert (await brawl.gm.use("fight show")).text.splitlines()[1:3] == ["▶ Mika · HP 25/25", "Rat 1 · unhurt"]


async def test_each_channel_has_one_fight_and_nobody_rolls_initiative_twice(brawl):
    assert (await brawl.gm.use("fight start")).refused("already")
    assert "Getting ready" in (await brawl.gm.at(brawl.thread()).use("fight start")).text
    await remove_mika(brawl.gm)
    thrown = brawl.dice.thrown
    assert "Mika · HP 25/25\n▶ Rat 1" in (await brawl.alex.play("Join")).text
    assert brawl.dice.thrown == thrown


async def test_the_recap_has_a_line_for_each_exchange_and_leaves_out_what_was_undone(brawl):
    brawl.dice.load(80, 1)
    await brawl.alex.play("Rat 1")
    await brawl.gm.play("Ren")
    brawl.dice.load(50)
    await brawl.gm.tap(await brawl.sam.play("No defence"), "Undo")
    recap = (await (await brawl.sam.use("log", recap=True)).file())[1].decode()
    assert "Mika attacks Rat 1** · Katana · answer: Parry · Hit · Rat 1 is down" in recap
    assert ("attacks Ren" in recap, "Strike" in recap) == (False, False)


async def test_a_tap_on_a_turn_from_after_a_restored_backup_posts_the_present_turn(brawl):
    backed_up, (_, button) = brawl.gm.newest(), brawl.gm.newest().find("Next")
    later = await brawl.gm.use("dice", expression="1d6")  # stands for a message that the database has no record of
    address, revision = button["custom_id"].rsplit(":", 1)
    tapped = await brawl.gm.send_control(later.messages[0], f"{address}:{int(revision) + 2}")
    assert "The fight goes on below." in tapped.all_text
    assert brawl.gm.newest().messages[0].id != backed_up.messages[0].id
    assert (whose_turn(brawl), "Next" in brawl.gm.newest().labels) == ("Round 1 · Mika", True)


@pytest.mark.parametrize("is_redone", [False, True])
async def test_an_npc_who_is_handed_over_after_its_blow_does_not_act_again_that_round(brawl, is_redone):
    gm, kim = brawl.gm, brawl.person("Kim")
    await brawl.alex.play("End turn")
    if is_redone:
        await gm.use("character give", character="Rat 1", user=kim)
        undone = await gm.use("undo")
        await gm.use("fight show")
    await gm.play("Spread")
    card = gm.newest()
    brawl.dice.load(1, 100)
    await brawl.alex.tap(card, "Dodge")
    assert "Rat 1 → Mika" in card.text
    await (gm.tap(undone, "Redo") if is_redone else gm.use("character give", character="Rat 1", user=kim))
    await brawl.sam.tap(card, "Dodge")
    assert "Rat 1" in (await kim.sheet())
    assert whose_turn(brawl) == "Round 1 · Ren"


@pytest.mark.parametrize("how", ["given away", "made an NPC", "removed", "retired"])
async def test_a_turns_card_keeps_the_name_of_a_fighter_who_goes_during_it(duel, how):
    gm, name = duel.gm, "Monk" if how in ("given away", "removed") else "Mika"
    await gm.use("npc add", name="Monk")
    await gm.use("fight start", character="Everyone, Monk")
    await gm.use("fight set", character=name, initiative=999)
    await gm.play("Next")
    card = gm.newest()
    match how:
        case "given away":
            await gm.use("character give", character=name, user=duel.person("Kit"))
        case "made an NPC":
            await gm.use("character give", character=name, npc=True)
        case "removed":
            await gm.use("character rename", character=name, name="Vampire")
            await gm.use("fight remove", character="Vampire")
        case "retired":
            await gm.use("character retire", character=name)
    is_same_turn = how in ("given away", "made an NPC")
    assert (card.text, card.labels) == ("The fight goes on below." if is_same_turn else f"Round 1 · {name}", [])
    assert (f"Round 1 · {name}" in gm.newest().text) == is_same_turn
