"""A renamed NPC keeps the name that players know, unless a GM types the new one in a public roll."""

import pytest

from tests.samples import upload

ATTRIBUTES = {"might": 1, "grace": 2, "mind": 3, "heart": 0}
WIZARD = {"game": "d20", "class": "wizard", "attributes": ATTRIBUTES, "counters": {"level": 7}}


@pytest.fixture
async def table(table):
    await table.gm.use("setup", game="d20")
    await table.alex.bring({**WIZARD, "name": "Ida"})
    await table.gm.use("npc add", name="Guard", like="Ogre")
    await table.gm.use("character import", file=upload({**WIZARD, "name": "Mage"}), npc=True)
    await table.gm.use("fight start", character="Everyone, Guard, Mage")
    await table.gm.use("character rename", character="Mage", name="Lich")
    await table.gm.use("character rename", character="Guard", name="Mimic")
    return table


async def new_names_known(table):
    seen = [*table.alex.sees(), *await table.alex.suggestions("attack", "target"), (await table.alex.use("log")).text]
    return [name for name in ("Lich", "Mimic") if name in "".join(seen)]


async def test_an_action_from_a_turns_card_names_neither_its_caster_nor_its_target(table):
    await table.gm.use("fight set", character="Lich", initiative=99)
    await table.gm.play("Next")
    form = await table.gm.pick(await table.gm.play("Actions"), "Lich", "Fireball")
    cast = await table.gm.submit(form, [await table.reference("Mimic")])
    assert ("Mage · Fireball → Guard" in cast.all_text, await new_names_known(table)) == (True, [])


async def test_a_reveal_names_no_target_who_saves(table):
    secret = await table.gm.use("do", action="Fireball", character="Lich", target="Ida, Mimic", secret=True)
    revealed = await table.gm.tap(secret, "Reveal")
    assert ("Guard" in revealed.all_text, await new_names_known(table)) == (True, [])


async def test_rolling_for_someone_absent_does_not_name_them(table):
    await table.gm.use("character rename", character="Mimic", name="Guard")
    await table.gm.use("damage", character="Guard", amount=99)
    ask = await table.gm.use("ask", skill="grace save", character="Ida, Guard", damage=2)
    await table.gm.use("character rename", character="Guard", name="Mimic")
    await table.gm.use("heal", character="Mimic", amount=99)
    await table.gm.pick(ask, "GM: roll", await table.reference("Mimic"))
    assert ("Yet to roll: Ida\n" in f"{ask.text}\n", await new_names_known(table)) == (True, [])


@pytest.mark.parametrize(
    ("command", "options", "known"),
    [
        ("check", {"skill": "stealth", "character": "Lich"}, ["Lich"]),
        ("check", {"skill": "stealth", "character": "Ida", "against": "Mimic"}, ["Mimic"]),
        ("ask", {"skill": "stealth", "character": "Mimic"}, ["Mimic"]),
        ("do", {"action": "Fireball", "character": "Lich", "target": "Mimic"}, ["Lich"]),
        ("roll", {"skill": "stealth", "character": "Lich"}, []),
    ],
)
async def test_a_name_that_is_typed_in_a_public_roll_becomes_known(table, command, options, known):
    await table.gm.use(command, **options)
    assert await new_names_known(table) == known


async def test_a_reveal_in_a_channel_that_has_not_met_them_gives_no_name(table):
    channel = table.guild.create_text_channel("side")
    gm = table.gm.at(channel)
    assert (await gm.tap(await gm.use("roll", skill="stealth", character="Lich"), "Reveal")).text.startswith("Someone")
    assert "Lich" not in "".join(await table.alex.at(channel).suggestions("attack", "target"))
    assert (await gm.use("check", skill="stealth", character="Lich")).text.startswith("Lich")


async def test_a_save_in_a_channel_that_has_not_met_them_gives_no_name(table):
    channel = table.guild.create_text_channel("side")
    gm, alex = table.gm.at(channel), table.alex.at(channel)
    await gm.tap(await gm.use("do", action="Fireball", character="Ida", target="Mimic", secret=True), "Reveal")
    seen = "".join([*alex.sees(), *await alex.suggestions("attack", "target"), (await alex.use("log")).text])
    assert ("Fireball → Someone" in seen, "Mimic" in seen) == (True, False)
