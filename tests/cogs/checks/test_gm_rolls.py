"""Rolls that a GM with no character saves."""

import json

from tests.samples import MIKA, upload


async def saved(person):
    return await person.suggestions("dice", "expression")


async def test_a_gm_with_no_character_saves_a_roll_for_their_own_use(table):
    gm, other_gm = table.gm, table.person("Glen", table.gm_role)
    assert (await table.alex.use("dice", expression="3d6", save="Trap")).refused("no character")
    assert (await gm.use("dice", expression="3d6", save="Trap")).private
    await table.restart()
    table.dice.load(1, 2, 3)
    assert "Total 8" in (await gm.use("dice", expression="trap+2")).text
    assert (await gm.pick(await gm.use("character rolls"), "Roll one", "Trap")).private
    assert await saved(table.alex) == await saved(other_gm) == []

    await gm.bring(MIKA)
    await gm.use("dice", expression="1d8", save="Sword")
    assert await saved(gm) == ["Sword · [1d8]", "Trap · [3d6]"]
    assert len((await gm.use("character rolls")).messages) == 2


async def test_replacing_and_removing_can_be_undone_but_never_to_two_of_one_name(table):
    gm = table.gm
    await gm.use("dice", expression="3d6", save="Trap")
    replaced = await gm.tap(await gm.use("dice", expression="4d6", save="trap"), "Replace it")
    assert await saved(gm) == ["Trap · [4d6]"]
    undone = await gm.tap(replaced, "Undo")
    assert await saved(gm) == ["Trap · [3d6]"]

    await gm.pick(await gm.use("character rolls"), "Remove one", "Trap")
    assert await saved(gm) == []
    removal = next(iter((await gm.choices("undo", "change", "removed")).values()))
    await gm.use("dice", expression="5d6", save="Trap")
    assert (await gm.use("undo", change=removal)).refused("taken the place")
    assert (await gm.tap(undone, "Redo")).private
    assert await saved(gm) == ["Trap · [5d6]"]


async def test_a_gm_has_room_for_only_so_many(table, monkeypatch):
    monkeypatch.setattr("engine.limits.SAVED_ROLLS", 1)
    await table.gm.use("dice", expression="3d6", save="Trap")
    assert (await table.gm.use("dice", expression="1d6", save="Dart")).refused("room for 1")
    assert "Roll saved" in (await table.gm.use("dice", expression="1d6", save="Trap", overwrite=True)).text


async def test_they_travel_in_a_table_file_and_are_erased_with_their_gm(table):
    gm = table.gm
    await gm.use("dice", expression="3d6+77", save="Zyzzyva")
    name, data = await (await gm.use("table export")).file()
    await gm.tap(await gm.use("table erase"), "Erase")
    assert (await gm.use("table import", file=upload(json.loads(data.replace(b"3d6", b"1+" * 600))))).refused(
        "entities"
    )
    await gm.use("table import", file=(name, data))
    assert await saved(gm) == ["Zyzzyva · [3d6 + 77]"]

    assert b"3d6 + 77" in (await (await gm.use("privacy export")).file())[1]
    await gm.tap(await gm.use("privacy forget"), "Erase")
    assert await saved(gm) == []
    for rows in ("entities", "actions", "lines"):
        assert "Zyzzyva" not in str(await table.rows(f"SELECT * FROM {rows}"))
