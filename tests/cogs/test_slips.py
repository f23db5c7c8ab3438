"""Secrets that a GM's slip, or a later change of mind, could spoil."""

import pytest

from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    """Players have met the Stranger."""
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Stranger")
    await table.gm.use("check", skill="wit", character="stranger")
    return table


async def seen_by(person):
    await person.use("log")
    return "".join(person.sees())


async def test_revealing_a_roll_does_not_publish_a_new_name(table):
    rolled = await table.gm.use("roll", skill="prowl", character="stranger")
    await table.gm.use("character rename", character="stranger", name="Aldric")
    assert (await table.gm.tap(rolled, "Reveal")).text.startswith("Stranger · Prowl")
    assert "Aldric" not in await seen_by(table.alex)


@pytest.mark.parametrize("is_met", [False, True])
@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("effect remove", {"name": "Poison"}),
        ("effect add", {"name": "Blessed"}),
        ("track", {"name": "Sanity", "change": 1}),
        ("bag add", {"item": "rope"}),
    ],
)
async def test_options_that_hold_an_unknown_name_never_ride_on_a_public_reply(table, command, options, is_met):
    gm = table.gm
    await (
        gm.use("character rename", character="stranger", name="Lurker") if is_met else gm.use("npc add", name="Lurker")
    )
    await gm.use("effect add", name="Poison", character="mika")
    await gm.use("effect add", name="Blessed", character="lurker")
    await gm.use("track", name="Sanity", max=5, character="mika, lurker")
    await gm.use("track", name="Sanity", change=-1, character="mika")
    first, second = (await gm.use(command, character="mika, lurker", **options)).messages
    assert (first.flags.ephemeral, second.flags.ephemeral) == (True, False)
    assert "Lurker" not in await seen_by(table.alex)


async def test_a_checks_options_are_public_only_if_its_card_says_as_much(table):
    await table.gm.use("character rename", character="stranger", name="Aldric")
    table.dice.load(100)
    assert (await table.gm.use("check", skill="wit", character="mika", helping="aldric")).messages[0].ephemeral
    assert "Aldric" not in await seen_by(table.alex)
    assert not (await table.gm.use("check", skill="wit", character="aldric")).messages[0].ephemeral
    assert (await table.gm.use("check", skill="wit +30", character="aldric")).messages[0].ephemeral


async def test_a_refusal_calls_someone_with_no_sheet_by_their_public_name(table):
    await table.gm.use("fight start")
    await table.gm.use("fight add", character="Cloak", initiative=5)
    await table.gm.use("character rename", character="cloak", name="Aldric")
    assert (await table.alex.use("check", skill="wit", against="cloak")).refused("Cloak has no sheet")


async def test_a_change_to_an_npc_is_undone_only_with_its_handover(table):
    added = await table.gm.use("bag add", item="poison", character="stranger")
    await table.gm.use("bag drop", item="poison", character="stranger")
    dropped = await table.gm.use("bag add", item="orders", character="stranger")
    await table.gm.use("character give", character="stranger", user=table.sam)
    assert (await table.gm.tap(dropped, "Undo")).labels == ["Undo both", "Keep"]
    await table.gm.tap(await table.gm.tap(added, "Undo"), "Undo all")
    assert (await table.sam.use("sheet")).refused("no character")
    assert "poison" not in await seen_by(table.sam)


async def test_a_former_player_cannot_undo_anything_on_an_npc(table):
    await table.gm.use("character give", character="stranger", user=table.sam)
    [handover] = (await table.gm.choices("undo", "change", "handed")).values()
    added = await table.sam.use("bag add", item="rope")
    await table.gm.tap(await table.gm.use("undo", change=handover), "Undo both")
    await table.gm.use("character rename", character="stranger", name="Aldric")
    await table.sam.use("undo")
    assert "Aldric" not in await seen_by(table.sam)
    assert "rope 0 → 1" in added.text


async def test_one_npc_who_is_known_by_two_names_stays_two_people(table):
    aside = table.guild.create_text_channel("aside")
    await table.alex.use("bag add", item="coin")
    await table.alex.use("bag give", item="coin", to="stranger")
    await table.gm.use("character rename", character="stranger", name="Mayor")
    await table.gm.at(aside).use("check", skill="wit", character="mayor")
    assert "Mika gives to Stranger" in (await table.alex.at(aside).use("log")).text
    await table.gm.at(aside).use("character give", character="mayor", user=table.sam)
    assert "Stranger" not in (await table.alex.use("log", character="mayor")).text


async def test_an_effect_follows_its_skill_to_a_new_name(table):
    await table.sam.bring(like(MIKA, name="Ren", **{"write-ins": {"Juggling": 10}}))
    await table.gm.use("effect add", name="Shaky", character="ren", modifier=-20, on="juggling")
    await table.sam.use("character skill", name="juggling", rename=" Tossing ")
    assert "− 20 Shaky) · 29% chance" in (await table.sam.use("check", skill="tossing")).text
