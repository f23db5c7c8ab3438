"""The Roll again button on a check's card."""

import pytest

from tests.samples import MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, {"agility": 50}, name="Ren"))
    return table


async def test_it_keeps_the_typed_options_and_takes_effects_as_they_are_now(table):
    await table.gm.use("effect add", name="Blessed", modifier=5, character="Mika")
    card = await table.alex.use("check", skill="touchy very difficult +10", note="the vault")
    assert "needed below 42" in card.text
    await table.gm.use("effect remove", name="Blessed", character="Mika")
    await table.alex.bring(like(MIKA, name="Twin"))
    again = await table.alex.tap(card, "Roll again")
    assert again.text.startswith("Mika · Touchy Stuff · Very Difficult")
    assert all(words in again.text for words in ("needed below 37", "the vault"))


async def test_another_player_rolls_it_for_their_own_character_without_the_note(table):
    card = await table.alex.use("check", skill="touchy very difficult", note="the vault")
    again = await table.sam.tap(card, "Roll again")
    assert again.text.startswith("Ren · Touchy Stuff · Very Difficult")
    assert ("needed below 10" in again.text, "the vault" in again.text) == (True, False)
    assert (await table.admin.tap(card, "Roll again")).refused("no character")
    await table.admin.bring(ORRIN)
    assert (await table.admin.tap(card, "Roll again")).refused("another game")


async def test_only_a_plain_public_check_has_it(table):
    await table.gm.use("npc add", name="Spy")
    for options in ({"against": "Ren"}, {"helping": "Ren"}, {"blind": True}):
        assert "Roll again" not in (await table.alex.use("check", skill="wit", **options)).labels
    assert "Roll again" not in (await table.gm.use("check", skill="wit", character="Spy")).labels


async def test_it_cannot_be_aimed_at_a_hidden_check(table):
    hidden = await table.gm.use("roll", skill="wit", character="Mika")
    action_id = hidden.find("Reveal")[1]["custom_id"].partition(":")[2]
    carrier = (await table.alex.use("help")).messages[0]
    assert (await table.alex.send_control(carrier, f"check.again:{action_id}")).refused("no longer have")
