import pytest

from tests.samples import MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(ORRIN)
    await table.alex.use("bag add", item="200 gold, rope")
    return table


async def bag(person, **options):
    return (await person.use("bag show", **options)).text.splitlines()[1:]


async def test_things_go_in_and_out_in_public(table):
    assert table.sam.sees()[-1] == "Into the bag\nMika\ngold 0 → 200 · rope 0 → 1"
    await table.alex.tap(await table.alex.use("bag drop", item="rope, gold"), "One")
    assert await bag(table.alex) == ["gold ×199"]
    await table.alex.use("undo")
    assert sorted(await bag(table.alex)) == ["gold ×200", "rope ×1"]


async def test_a_gift_changes_both_bags_or_neither_and_its_giver_can_take_it_back(table):
    assert (await table.alex.use("bag give", item="20 gold, 2 rope", to="orrin")).refused("holds 1")
    gift = await table.alex.use("bag give", item="20 gold", to="orrin")
    assert "Mika gives gold ×20 to Orrin." in gift.text
    assert (await bag(table.sam), (await bag(table.alex))[0]) == (["gold ×20"], "gold ×180")
    assert (await table.sam.tap(gift, "Undo")).refused("Only a GM")
    await table.alex.tap(gift, "Undo")
    assert (await bag(table.sam), (await bag(table.alex))[0]) == (["It is empty."], "gold ×200")


async def test_a_gift_that_has_been_spent_is_not_the_givers_to_undo(table):
    gift = await table.alex.use("bag give", item="20 gold", to="orrin")
    await table.sam.use("bag drop", item="15 gold")
    assert (await table.alex.tap(gift, "Undo")).refused("Only a GM can undo both")


async def test_loot_is_shared_out_from_the_partys_bag(table):
    await table.alex.use("bag give", item="101 gold", to="Party")
    question = await table.sam.use("bag give", item="101 gold", to="Everyone", character="party")
    assert "gold ×50 each" in (await table.sam.tap(question, "Split")).text
    assert [await bag(table.sam), await bag(table.sam, character="party")] == [["gold ×50"], ["gold ×1"]]
    assert "Party gives to Orrin · gold ×50" in (await table.admin.use("log")).text
    assert (await table.admin.use("bag drop", item="gold", character="party")).refused("no character")
    assert (await table.sam.use("bag drop", item="rope", character="mika")).refused("Mika is Alex’s character")
    assert "Party" not in (await table.gm.use("npc list")).text + (await table.gm.use("character list")).text


async def test_an_npcs_bag_is_secret_whichever_way_a_gift_goes(table):
    await table.gm.use("npc add", name="Fence")
    await table.gm.use("bag add", item="7771 gold, ledger", character="fence")
    await table.gm.use("check", skill="wit", character="fence")
    paid = await table.alex.use("bag give", item="9 gold", to="fence")
    await table.gm.use("bag give", item="4 gold", to="mika", character="fence")
    seen = "".join([(await table.alex.use("log")).text, *table.alex.sees()])
    assert ("Fence gives gold ×4 to Mika" in seen, "7,7" in seen, "ledger" in seen) == (True, False, False)
    assert (await table.alex.tap(paid, "Undo")).refused("Only a GM")
    assert await table.alex.suggestions("bag drop", "item", character="fence") == []


async def test_a_weapon_that_is_put_away_can_be_handed_on_and_only_a_gm_conjures_one(table):
    await table.alex.use("character equip", item="bow")
    assert (await table.alex.use("bag give", item="bow", to="party")).refused("using that Bow")
    await table.alex.use("character equip", item="unarmed")
    await table.alex.use("bag give", item="bow", to="party")
    await table.gm.tap(await table.gm.use("setup"), "Keep free entry")
    assert (await table.alex.use("bag add", item="2 laser guns")).refused("only a GM")


async def test_a_full_bag_is_paged_on_the_sheet(table):
    await table.admin.bring(like(MIKA, bag={f"thing {n}": n for n in range(1, 101)}))
    page = await table.admin.tap(await table.admin.use("sheet"), "Bag")
    for _ in range(4):
        page = await table.admin.tap(page, "Next")
    assert (page.text.splitlines()[-1], "Next" in page.labels) == ("thing 100 ×100", False)


async def test_counters_are_made_moved_shown_and_removed(table):
    alex = table.alex
    assert "Arrows 20/20" in (await alex.use("track", name="Arrows", max=20)).text
    assert "Arrows 20/20 → 17/20" in (await alex.tap(await alex.use("track", name="arows", change=-3), "Arrows")).text
    assert "Stress 2/6" in (await alex.use("track", name="Stress", change=2, max=6)).text
    assert (await alex.use("track", name="HP", change=-1)).refused("/damage")
    await alex.use("track", name="arrows", remove=True)
    sheet = await alex.sheet()
    assert ("Stress 2/6" in sheet, "Arrows" in sheet) == (True, False)


async def test_a_gm_who_names_no_bag_is_asked_which_of_those_that_hold_anything(table):
    await table.gm.use("npc add", name="Fence")
    into = await table.gm.use("bag add", item="20 gold")
    assert (into.text, into.labels) == ("Into whose bag?", ["Party", "Mika", "Orrin", "Fence"])
    await table.gm.tap(into, "Party")
    out_of = await table.gm.use("bag give", item="10 gold", to="Orrin")
    assert (out_of.text, out_of.labels) == ("Out of whose bag? For new loot, use /bag add.", ["Party", "Mika"])
    assert "Party gives gold ×10 to Orrin" in (await table.gm.tap(out_of, "Party")).text


async def test_a_gift_from_or_to_someone_unmet_stays_unnamed_once_they_are_met(table):
    await table.gm.use("npc add", name="Ashby")
    await table.gm.use("bag add", item="wine", character="ashby")
    await table.gm.use("bag give", item="wine", to="mika", character="ashby")
    await table.gm.use("bag give", item="rope", to="ashby", character="mika")
    await table.gm.use("check", skill="wit", character="ashby")
    log = (await table.alex.use("log")).text
    assert ("Someone gives to Mika" in log, "Mika gives to Someone" in log, log.count("Ashby")) == (True, True, 1)
    players_log = (await table.alex.use("log", character="ashby")).text
    recap = (await (await table.alex.use("log", character="ashby", recap=True)).file())[1].decode()
    assert ("wine" in players_log + recap, "rope" in players_log + recap) == (False, False)
    assert "Ashby · a gift · wine 1 → 0" in (await table.gm.use("log")).text


async def test_the_partys_bag_can_be_tapped_before_it_has_ever_been_used(bare_table):
    gm = bare_table.admin
    assert "gold 0 → 20" in (await gm.tap(await gm.use("bag add", item="20 gold"), "Party")).text
    await bare_table.alex.bring(MIKA)
    await bare_table.sam.bring(ORRIN)
    await gm.use("bag add", item="rope", character="party")
    await gm.use("bag give", item="everything", to="Everyone", character="party")
    assert [await bag(bare_table.sam), await bag(gm, character="party")] == [["gold ×10"], ["rope ×1"]]


async def test_rolled_loot_is_shown_logged_and_split_with_the_remainder_going_to_the_party(table):
    table.dice.load(3, 4)
    card = await table.gm.use("bag add", item="2d6 ryo split", character="Everyone")
    assert card.text.splitlines()[1:] == [
        "Total 7 · 2d6 (3, 4)",
        "Mika · ryo 0 → 3",
        "Orrin · ryo 0 → 3",
        "Party · ryo 0 → 1",
        "Party gets what did not split evenly.",
    ]
    assert "2d6 · Total 7" in (await table.sam.use("log")).text
    await table.gm.tap(card, "Undo")
    assert await bag(table.sam) == await bag(table.sam, character="party") == ["It is empty."]
    table.dice.load(1)
    assert "nothing was added" in (await table.sam.use("bag add", item="1d4-1 ryo")).text


async def test_a_second_pile_is_asked_about(table):
    question = await table.alex.use("bag add", item="5 gold coins")
    assert "gold 200 → 205" in (await table.alex.tap(question, "Add to gold")).text


async def test_a_player_cannot_act_for_everyone(table):
    for command, options in [
        ("bag add", {"item": "30 gold"}),
        ("bag drop", {"item": "30 gold"}),
        ("bag give", {"item": "30 gold", "to": "Party"}),
        ("bag show", {}),
        ("track", {"name": "Stress", "change": 1}),
        ("effect add", {"name": "Blessed"}),
        ("effect remove", {"name": "Blessed"}),
        ("character equip", {"item": "bow"}),
    ]:
        for named in ("Everyone", "Mika, everyone"):
            assert (await table.alex.use(command, character=named, **options)).refused("Only a GM can do that for")
    assert (await table.alex.use("track", name="XP", change=5)).refused("/award")


async def test_a_gift_for_each_to_everyone_leaves_out_its_giver(table):
    kim, lee = table.person("Kim"), table.person("Lee")
    await kim.bring(like(MIKA, name="Purse", bag={"florin": 50}))
    await lee.bring(like(MIKA, name="Pauper"))
    assert (await kim.use("bag give", item="8 florin split", to="Everyone")).refused("both give and receive")
    assert "Pauper · florin 0 → 2" in (await kim.use("bag give", item="2 florin each", to="Everyone")).text
