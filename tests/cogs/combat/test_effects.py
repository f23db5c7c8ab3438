import json


async def test_a_modifier_is_named_in_the_working_and_counted_in_the_chance(duel):
    alex, gm = duel.alex, duel.gm
    await gm.use("effect add", name="Dazed", character="Mika, Ren", modifier=-10)
    await alex.use("effect add", name="Tools", modifier=5, on="touchy")
    assert "Effect: Dazed (−10)\nEffect: Tools (+5 Touchy Stuff)" in await alex.sheet()
    assert (await alex.suggestions("check", "skill", "touchy"))[0].endswith("61%]")
    assert "61% Moderate" in (await alex.use("odds", skill="touchy")).text
    assert "(Agility 67 − 10 Dazed + 5 Tools) · 61% chance" in (await alex.use("check", skill="touchy")).text
    duel.dice.load(20, 90)
    attack = await duel.sam.tap(await alex.use("attack", target="ren"), "Dodge")
    assert attack.text.count("− 10 Dazed") == 2


async def test_a_player_removes_only_their_own(duel):
    await duel.gm.use("effect add", name="Cursed", character="Mika")
    await duel.alex.use("effect add", name="Hidden")
    for command in ("effect remove", "effect add"):
        assert (await duel.alex.use(command, name="cursed")).refused("only a GM")
    assert (await duel.alex.use("effect add", name="Dazed", character="Ren")).refused("Ren is Sam’s character")
    assert "Hidden ends" in (await duel.alex.use("effect remove", name="hidden")).text


async def test_it_ticks_once_a_turn_and_ends_and_back_puts_it_right(brawl):
    gm = brawl.gm
    await gm.use("effect add", name="Poison", character="Ren", damage="3", rounds=2)
    await gm.use("fight show")
    await gm.play("Next")
    message, button = gm.newest().find("Next")
    await gm.play("Next")
    await brawl.restart()
    await gm.send_control(message, button["custom_id"])
    assert "Ren · suffers Poison · HP 25/25 → 22/25" in gm.newest().text
    assert "▶ Ren · HP 22/25 · Poison (3 damage a turn, 1 turn left)" in gm.newest().text

    await gm.use("damage", character="ren", amount=5, direct=True)
    await gm.use("fight show")
    await gm.play("Back")
    assert "Ren · HP 20/25 · Poison (3 damage a turn, 2 turns left)" in gm.newest().text
    for _ in range(8):
        await gm.play("Next")
    assert gm.newest().text.splitlines()[1:] == [
        "Round 4 · Mika",
        "▶ Mika · HP 25/25",
        "Rat 1 · unhurt",
        "Rat 2 · unhurt",
        "Ren · HP 14/25",
        "Tap a foe to attack · Katana",
    ]


async def test_a_tick_that_was_undone_is_not_taken_back_twice(brawl):
    await brawl.gm.use("damage", character="ren", amount=5, direct=True)
    await brawl.gm.use("effect add", name="Poison", character="Ren", damage="3")
    await brawl.gm.use("fight show")
    for _ in range(2):
        await brawl.gm.play("Next")
    turn = brawl.gm.newest()
    await brawl.gm.use("undo")
    assert "suffers" not in turn.text
    await brawl.gm.play("Back")
    assert "HP 20/25" in await brawl.sam.sheet()


async def test_someone_whom_a_tick_puts_down_is_passed_over_and_an_npcs_shows_by_name_only(brawl):
    await brawl.gm.use("effect add", name="Burning", character="All Rat", damage="1d1+776", modifier=-33)
    assert "Rat 1 · unhurt · Burning\n" in brawl.alex.newest().text
    await brawl.alex.play("End turn")
    assert "Round 1 · Ren\nRat 1 · suffers Burning · is down" in brawl.alex.newest().text
    _, exported = await (await brawl.alex.use("privacy export")).file()
    seen = "".join([(await brawl.alex.use("log")).text, exported.decode(), *brawl.alex.sees()])
    assert not any(secret in seen for secret in ("+ 776", "Total 777", "−33"))


async def test_effects_travel_in_a_file(duel):
    await duel.gm.use("effect add", name="Poison", character="Mika", damage="1d4", rounds=2, modifier=-5, on="wit")
    await duel.admin.bring(json.loads((await (await duel.alex.use("character export")).file())[1]))
    assert "Poison (−5 Wit, 1d4 damage a turn, 2 turns left)" in await duel.admin.sheet()
