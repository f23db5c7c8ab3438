"""A game file's classes, fields, pairs of traits and NPCs' attacks, at the table."""

import json

import pytest

from tests.playing import pdf_text
from tests.samples import IDA, WATCH, game_file, like


async def teach(gm, *changes):
    reply = await gm.use("game import", file=game_file(WATCH, *changes))
    return await gm.tap(reply, "Replace") if "Replace" in " ".join(reply.labels) else reply


@pytest.fixture
async def table(table):
    await table.gm.tap(await teach(table.gm), "Make it")
    await table.alex.bring(IDA)
    await table.gm.use("npc add", name="Wight")
    return table


async def write_oath(player, text):
    story = await player.tap(await player.use("sheet"), "Story")
    return await player.fill(story, "Edit Oath", text)


async def test_a_class_is_picked_first_or_by_quick(table):
    first = await table.sam.use("newchar", name="Ren")
    assert "Class (1 of 3)" in first.text
    picked = await table.sam.pick(first, "Pick a class", "Lampwright")
    assert "works with flame" in picked.text
    await table.sam.tap(await table.sam.tap(picked, "Suggest"), "Finish")
    assert "Class: Lampwright" in await table.sam.sheet()
    assert "Class" in (await table.sam.use("newchar", name="Ivo", quick=True)).text


async def test_a_field_is_edited_by_its_player_printed_exported_and_undone(table):
    assert "Oath\nKeep @everyone *safe*" in (await write_oath(table.alex, "Keep @everyone *safe*")).text.replace(
        "\u200b", ""
    )
    assert "Keep @everyone *safe*" in pdf_text((await (await table.alex.use("character print")).file())[1])
    exported = json.loads((await (await table.alex.use("character export")).file())[1])
    assert (exported["class"], exported["fields"]) == ("Lampwright", {"Oath": "Keep @everyone *safe*"})
    await write_oath(table.alex, "Run")
    await table.alex.use("undo")
    assert "safe" in (await table.alex.tap(await table.alex.use("sheet"), "Story")).text


async def test_the_longest_fields_can_all_be_read(table):
    names = [f"Bond {letter}" for letter in "ABCDEFGHIJKLMNOPQRS"]
    await teach(table.gm, "[fields]", "[fields]\n" + "\n".join(f'"{name}" = ""' for name in names))
    await table.sam.bring(like(IDA, name="Ren", fields={name: f"{'word ' * 58}end {name[-1]}" for name in names}))
    story = await table.sam.tap(await table.sam.use("sheet"), "Story")
    assert all(f"end {name[-1]}" in story.all_text for name in names)
    form = await table.sam.tap(story, "Edit Bond P")
    assert form.blanks["Bond S"].endswith("end S")


async def test_replacing_the_game_is_undone_with_class_and_fields(table):
    await write_oath(table.alex, "Keep the light")
    renames = ("Lampwright = {", 'Mage = { aliases = "Lampwright",', "Oath = {", 'Vow = { aliases = "Oath",')
    replaced = await teach(table.gm, *renames)
    assert "Class: Mage" in await table.alex.sheet()
    await table.gm.tap(replaced, "Undo")
    assert "Class: Lampwright" in await table.alex.sheet()
    assert "Oath\nKeep the light" in (await table.alex.tap(await table.alex.use("sheet"), "Story")).text


@pytest.mark.parametrize(("old", "new"), [("Oath", "Vow"), ("Warden", "Guardian"), ("Renown", "Fame")])
async def test_a_rename_is_offered(table, old, new):
    offer = await table.gm.use("game import", file=game_file(WATCH, f"{old} = {{", f"{new} = {{"))
    assert f"no longer has {old}, and now has {new}" in offer.text
    await table.gm.tap(await table.gm.pick(offer, "Yes", f"{old} is now {new}"), "Replace")
    assert f'aliases = ["{old}"]' in (await (await table.gm.use("game export", game="watch")).file())[1].decode()


async def test_a_pair_is_suggested_checked_and_asked_for(table):
    assert await table.alex.suggestions("check", "skill", "eye + war") == ["Eye + Wards · [4 · 52%]"]
    assert (await table.alex.suggestions("check", "skill", "war"))[0] == "Wards · [5 · 60%]"
    assert "Ida · Eye + Wards · Hard" in (await table.alex.use("check", skill="eye + wards hard")).text
    await table.gm.use("ask", skill="eye + wards", damage=2)
    table.dice.load(1, 2, 3, 4)
    await table.alex.play("Roll")
    assert "3/5" in await table.alex.sheet()


async def test_a_skill_of_ones_own(table):
    asked = await table.alex.use("character skill", name="Lockpicks")
    assert "Lockpicks: 0" in (await table.alex.tap(asked, "Eye")).text
    assert "31% chance" in (await table.alex.use("check", skill="lock")).text
    await table.alex.use("undo")


async def test_one_tap_makes_all_of_an_npcs_attacks(table):
    table.dice.load(1, 6)
    await table.gm.use("fight start", character="Ida, Wight")
    await table.gm.play("Next")
    table.dice.load(6, 1, 1, 1, 1, 1)
    await table.gm.play("Ida")
    seen = "\n".join(table.alex.sees())
    assert "Wight → Ida · Grip · Hit" in seen
    assert "Wight → Ida · Chill · Hit" in seen
    assert "Ida: Health 2/5" in seen
    assert "1d2" not in seen


async def test_an_npcs_fields_stay_behind_but_a_leavers_go_with_it(table):
    await write_oath(table.alex, "Keep the gate")
    await table.gm.use("character give", character="Ida", npc=True)
    assert "Keep the gate" in (await table.gm.tap(await table.gm.use("sheet", character="Ida"), "Story")).text
    await table.gm.use("character give", character="Ida", user=table.sam)
    assert "Keep the gate" not in (await table.sam.tap(await table.sam.use("sheet"), "Story")).text


async def test_no_road_gives_a_player_an_npcs_attacks(table):
    await table.sam.bring(like(IDA, name="Ren", **{"attacks-of": "wight", "weapon": "Grip"}))
    await table.gm.use("character give", character="Wight", user=table.alex)
    replies = [
        await table.sam.use("character equip", item="Chil"),
        await table.sam.use("attack", target="Ida", weapon="Chil"),
        await table.sam.use("rules", topic="Fights"),
        await table.sam.use("rules", topic="NPCs"),
        await table.alex.use("log"),
    ]
    seen = [reply.all_text + " ".join(reply.labels) for reply in replies]
    for player, name in ((table.sam, "Ren"), (table.alex, "Wight")):
        seen.append(await player.sheet(character=name))
        seen += await player.suggestions("character equip", "item", character=name)
        seen.append((await (await player.use("character export", character=name)).file())[1].decode())
    assert "Sword" in " ".join(seen)
    assert not any(secret in text for text in seen for secret in ("Grip", "Chill", "1d2"))
    assert "Wight’s Chill: 1d2 damage" in (await table.gm.use("rules", topic="NPCs")).text


async def test_mistakes_that_do_not_fit_in_a_message_come_as_a_file(bare_table):
    derived = "".join(f'Spare{index} = "sole"\n' for index in range(60))
    reply = await teach(bare_table.admin, "[counters]", f"[derived]\n{derived}[counters]")
    assert reply.refused("lists 60 mistakes")
    assert (await reply.file())[1].decode().splitlines()[-1].startswith("Line 81, derived, Spare59: I don't know")


async def test_the_table_file_carries_fields_attacks_and_a_rerolled_round(table):
    await write_oath(table.alex, "Keep the light")
    await table.alex.use("character skill", name="Lockpicks", attributes="eye")
    await table.gm.use("fight start", character="Ida, Wight")
    for _ in range(3):
        await table.gm.play("Next")
    await table.gm.use("damage", character="Ida", amount=1)
    gm = table.elsewhere(table.gm)
    reply = await gm.use("table import", file=await (await table.gm.use("table export")).file())
    if "Import" in " ".join(reply.labels):
        await gm.tap(reply, "Import")
    ida = json.loads((await (await gm.use("character export", character="Ida")).file())[1])
    assert (ida["class"], ida["fields"], ida["skills"]["Lockpicks"]) == ("Lampwright", {"Oath": "Keep the light"}, 0)
    assert "Chill" in await gm.sheet(character="Wight")


async def test_a_forgotten_players_fields_are_gone(table):
    await write_oath(table.alex, "Keep the light")
    stored = "SELECT sheet FROM characters UNION ALL SELECT delta FROM lines"
    assert "Keep the light" in str(await table.rows(stored))
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    assert "Keep the light" not in str(await table.rows(stored))
