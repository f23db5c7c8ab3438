"""Rights and caps that no ordinary evening of play would touch."""

import json

import pytest
from discord import AppCommandOptionType

from engine import limits
from tests.playing import text_of
from tests.samples import MIKA, ORRIN, like, upload


@pytest.fixture
async def table(table):
    await table.alex.bring(like(MIKA, points={"extra": 5}))
    await table.sam.bring(ORRIN)
    return table


async def tap_as(person, reply, label):
    """Taps a control from someone else's message, as if its address had got out."""
    carrier = (await person.use("help")).messages[0]
    return await person.send_control(carrier, reply.find(label)[1]["custom_id"])


async def test_every_gm_command_refuses_a_player_and_says_what_to_do_instead(table):
    for_gms = [command for command in table.commands if command.description.startswith("GM:")]
    fillers = {
        AppCommandOptionType.integer: 1,
        AppCommandOptionType.user: table.sam,
        AppCommandOptionType.attachment: upload({}),
    }
    assert len(for_gms) == 32
    for command in for_gms:
        options = {
            parameter.name: fillers.get(parameter.type, "mika")
            for parameter in command.parameters
            if parameter.required
        }
        options |= {name: text for name, text in (("amount", "1"), ("time", "1 day")) if name in options}
        reply = await table.alex.use(command.qualified_name, **options)
        assert reply.refused("Only this table's GMs can do that. ")


async def test_a_control_for_one_players_character_does_nothing_for_another(table):
    question, pools = await table.alex.use("character delete"), await table.alex.use("character spend")
    assert (await tap_as(table.sam, question, "Delete")).refused("not yours")
    assert (await tap_as(table.sam, pools, "Extra")).refused("not yours")
    assert (await tap_as(table.sam, await table.alex.use("check", skill="lock"), "Touchy")).refused("out of date")
    assert (await tap_as(table.sam, await table.alex.use("newchar"), "Suggest")).refused("/newchar")


async def test_another_tables_gm_cannot_use_this_tables_controls(table):
    _, other_gm = await table.other_table()
    table.dice.load(6, 6, 6, 6, 1, 2, 3)
    offer = await table.sam.use("check", skill="stealth")
    assert (await tap_as(other_gm, offer, "Decline")).refused("already decided")
    assert (await tap_as(other_gm, await table.gm.use("setup"), "Keep free")).refused("changed tables")
    assert "4 → 5" in (await table.gm.tap(offer, "Agree")).text


async def test_an_npc_that_has_not_appeared_cannot_be_reached_even_by_id(table):
    await table.gm.use("npc add", name="Spy")
    assert await table.alex.suggestions("attack", "target") == ["Orrin · [Sam]", "Mika · [Alex]"]
    assert (await table.alex.use("attack", target=await table.reference("Spy"))).refused(
        "no longer one that you can pick"
    )


async def test_a_player_cannot_roll_a_revealed_hidden_roll_again_in_secret(table):
    hidden = await table.gm.use("roll", skill="1d20")
    await table.gm.tap(hidden, "Reveal")
    assert (await tap_as(table.alex, hidden, "Roll again")).refused("Only this table's GMs")


async def test_undoing_something_from_a_side_scene_does_not_publish_it(table):
    await table.gm.at(table.thread()).use("award", points=3, character="mika")
    details, notice = (await table.gm.use("undo")).messages
    assert details.ephemeral
    assert "Gail has made a change to Mika. Your /log shows it." in text_of(notice)
    assert not any("points 3" in text or "Undone" in text for text in table.sam.sees())


async def test_a_table_import_leaves_active_characters_active(table):
    exported = json.loads((await (await table.gm.use("table export")).file())[1])
    for character in exported["characters"]:
        character["character"]["name"] += " II"
    await table.gm.use("table import", file=upload(exported))
    assert (await table.alex.sheet()).startswith("Mika\n")


async def test_npcs_take_no_room_from_players_so_no_refusal_counts_them(table, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS_PER_TABLE", 3)
    await table.gm.use("npc add", name="Rat", count=5)
    await table.admin.bring(MIKA)
    assert (await table.gm.use("character import", file=upload(MIKA), npc=False)).refused("room for 3")


async def test_passing_a_cap_adds_nobody(table, monkeypatch):
    monkeypatch.setattr(limits, "NPCS_PER_TABLE", 4)
    assert (await table.gm.use("npc add", name="Rat", count=5)).refused("room for 4")
    assert "no NPCs" in (await table.gm.use("npc list")).text
