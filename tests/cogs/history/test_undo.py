import pytest

from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(like(MIKA, skills={"hit points": 20}, points={"extra": 9}))
    return table


async def spend(person, lines):
    await person.fill(await person.use("character spend"), "Extra", lines)


async def test_undo_says_what_it_did_and_goes_further_back(table):
    alex, before = table.alex, await table.alex.sheet()
    await alex.use("character rename", name="Mi")
    await alex.use("character equip", item="bow")
    await spend(alex, "Guns 4")
    await alex.tap(await alex.use("character delete"), "Delete")
    undone = [await alex.use("undo") for _ in range(4)]
    for reply, words in zip(
        undone, ("back in play", "Guns 4 → 0", "Bow (10 damage) → Unarmed", "Mika · renamed from Mi"), strict=True
    ):
        assert words in reply.text
    assert [reply.private for reply in undone] == [True, True, False, True]
    assert await alex.sheet() == before


async def test_it_refuses_when_the_sheet_has_changed_since(table):
    await table.alex.use("character equip", item="bow")
    await table.gm.use("damage", character="mika", amount=5)
    assert (await table.alex.use("undo")).refused("has changed since")
    assert "HP 15/20" in await table.alex.sheet()


async def test_an_action_on_many_sheets_is_undone_whole_or_not_at_all(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("award", points=3)
    await spend(table.sam, "Guns 1")
    assert (await table.gm.use("undo")).refused("Ren's sheet has changed")
    assert "Extra points 12" in await table.alex.sheet()
    await table.gm.use("undo", change=(await table.gm.suggestions("undo", "change", "ren"))[0])
    await table.gm.use("undo")
    assert "Extra points 9" in await table.alex.sheet()
    assert "Extra points" not in await table.sam.sheet()


async def test_a_player_cannot_undo_damage_or_what_a_gm_did(table):
    await table.sam.bring(like(MIKA, name="Ren", weapon="dagger"))
    table.dice.load(50)
    hit = await table.alex.tap(await table.sam.use("attack", target="mika"), "No defence")
    assert (await table.alex.use("undo")).refused("only a GM can undo damage")
    assert (await table.sam.tap(hit, "Undo")).refused("Only a GM")
    ruling = await table.gm.use("damage", character="mika", amount=1)
    assert (await table.alex.tap(ruling, "Undo")).refused("Only a GM")
    await table.gm.use("character rename", character="mika", name="Mi")
    await table.admin.pick(await table.admin.use("setup"), "Choose the GMs", table.admin.member)
    assert (await table.gm.use("undo")).refused("made as a GM")
    assert "HP 16/20" in await table.alex.sheet()


async def test_spent_points_stand_once_the_character_has_rolled_but_a_hidden_roll_gives_nothing_away(table):
    await spend(table.alex, "Guns 4")
    await table.gm.use("roll", skill="guns", character="mika")
    assert "Guns 4 → 0" in (await table.alex.use("undo")).text
    await spend(table.alex, "Guns 4")
    await table.alex.use("check", skill="guns")
    assert (await table.alex.use("undo")).refused("since spending")


async def test_it_never_erases_a_roll_or_a_drafts_dice(table):
    await table.sam.use("newchar", name="Ren")
    await table.sam.use("dice", expression="d20")
    assert (await table.sam.use("undo")).refused("Rolls always stand")
    await table.sam.use("newchar", quick=True)
    assert (await table.sam.use("undo")).refused("/character delete")


async def test_a_deleted_character_cannot_come_back_under_a_name_that_is_now_taken(table):
    deleted = await table.alex.tap(await table.alex.use("character delete"), "Delete")
    await table.alex.bring(MIKA)
    assert (await table.alex.tap(deleted, "Undo")).refused("already")


async def test_undoing_a_gift_returns_it_to_its_player(table):
    await table.gm.use("character give", character="mika", user=table.sam)
    await table.gm.use("undo")
    assert "Played by Alex" in await table.alex.sheet()
    assert (await table.sam.use("sheet")).refused("/newchar")
