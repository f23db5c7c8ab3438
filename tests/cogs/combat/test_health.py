from tests.samples import ORRIN, like


async def test_damage_goes_through_toughness_or_endurance_unless_direct(duel):
    await duel.admin.bring(ORRIN)
    assert "HP 25/25 → HP 21/25" in (await duel.gm.use("damage", character="mika", amount=5)).text
    assert "HP 21/25 → HP 16/25" in (await duel.gm.use("damage", character="mika", amount=5, direct=True)).text
    assert "HP 25/25" in (await duel.gm.use("heal", character="mika", amount=99)).text
    duel.dice.load(1, 2, 3)
    assert "Injury 0 → Injury 4" in (await duel.gm.use("damage", character="orrin", amount=10)).text
    assert "Injury 4 → Injury 14" in (await duel.gm.use("damage", character="orrin", amount=10, direct=True)).text


async def test_dice_are_rolled_once_for_all(duel):
    duel.dice.load(3, 4, 2)
    hurt = await duel.gm.use("damage", character="Mika, Ren", amount="2d6+1")
    assert (hurt.text.splitlines()[:2], hurt.text.count("→ HP 18/25")) == (["8 damage", "2d6 (3, 4) + 1"], 2)
    assert "HP 18/25 → HP 20/25" in (await duel.gm.use("heal", character="Mika", amount="1d4")).text
    for amount in ("2d6>7", "lots", "-3", "1d6 and 3"):
        assert (await duel.gm.use("damage", character="Mika", amount=amount)).private


async def test_a_player_heals_a_party_member_and_a_gm_can_undo_it(duel):
    await duel.gm.use("npc add", name="Spy")
    await duel.gm.use("damage", character="Ren", amount=99)
    assert (await duel.sam.use("heal", character="ren", amount=5)).refused("is down")
    assert (await duel.alex.use("heal", character="spy", amount=5)).refused("no character")
    healed = await duel.alex.use("heal", character="ren", amount=5)
    assert duel.sam.sees()[-1] == "5 healing · from Alex\nRen · HP 0/25, down → HP 5/25"
    await duel.gm.tap(healed, "Undo")
    assert "HP 0/25" in await duel.sam.sheet()


async def test_an_area_attack_is_one_ask(duel):
    await duel.gm.use("npc add", name="Rat")
    duel.dice.load(6, 6, 99)
    card = await duel.gm.use("ask", skill="acrobatics", character="Everyone, Rat", damage="2d6", half=True)
    for person, face in ((duel.alex, 1), (duel.sam, 99)):
        duel.dice.load(face)
        await person.tap(card, "Roll")
    for reply in (
        "12 damage to those who fail",
        "Mika · damaged · HP 25/25 → 20/25",
        "Ren · damaged · HP 25/25 → 14/25",
        "1 of 3 passed",
    ):
        assert reply in card.text
    assert "HP 3/14" in await duel.gm.sheet(character="rat")
    assert (await duel.gm.use("ask", skill="wit", damage="3", blind=True)).refused("blind")


async def test_a_day_of_rest_heals_one_injury(table):
    await table.alex.bring(like(ORRIN, injury=5))
    assert "Injury 5 → 4" in (await table.gm.use("downtime", time="36 hours")).text
    assert "Injury 4 → 3" in (await table.gm.use("downtime", time="12 hours")).text


async def test_nobody_heals_their_way_out_of_an_attack_and_no_amount_is_cut(duel):
    await duel.gm.use("damage", character="mika", amount=9)
    await duel.sam.use("attack", target="mika")
    assert (await duel.alex.use("heal", character="mika", amount=9)).refused("an attack to answer")
    assert (await duel.gm.use("damage", character="mika", amount="2d10*100000")).refused("0 to 100,000")


async def test_damage_gives_each_their_health_and_then_one_line_of_working(brawl):
    assert (await brawl.gm.use("damage", character="all rat", amount=99, direct=True)).text.splitlines() == [
        "99 damage",
        "Rat 1 · HP 14/14 → HP 0/14, down",
        "Takes 99, and loses their last 14 HP",
        "Rat 2 · HP 14/14 → HP 0/14, down",
        "Takes 99, and loses their last 14 HP",
    ]


async def test_a_player_who_heals_an_npc_in_sight_is_told_that_only_a_gm_can(duel):
    await duel.gm.use("npc add", name="Spy")
    await duel.gm.use("check", skill="wit", character="spy")
    await duel.gm.use("character rename", character="spy", name="Traitor")
    for typed in ("spy", "Ren, Spy"):
        assert (await duel.alex.use("heal", character=typed, amount=5)).refused("Spy is an NPC, so only a GM can")
    assert (await duel.alex.use("heal", character="traitor", amount=5)).refused("no character")
