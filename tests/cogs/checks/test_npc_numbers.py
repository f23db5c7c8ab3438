"""A game file's consequences can't copy an NPC's number to where players see it."""

import pytest

from tests.samples import game_file
from tests.vigil import MISS, VIGIL, numbers, rolling, seat, teach, with_keys


@pytest.fixture
async def table(table):
    return await seat(table)


async def meet_wight(table, *changes):
    """The Wight has Arm 3, Eye 1 and Blades 2."""
    await teach(table, *changes)
    await table.gm.use("npc add", name="Wight")
    await table.gm.use("character set", character="wight", trait="xp", value=4)
    await rolling(table, (6,), table.gm.use("check", skill="eye", character="wight"))


@pytest.mark.parametrize(
    "keys",
    [
        'target = { change = { Strain = "arm" } }',
        'target = { set = { Guard = "if(1d6 > 0, arm, 1d6)" } }',
        'target = { change = { Strain = "arm * (1d6 > 0)" } }',
        'target = { change = { Strain = "arm + 1d1" } }',
        'target = { change = { Strain = "if(arm = 3, 1, 2)" } }',
        'target = { heal = "arm" }',
        'target = { effect = { name = "Cursed", modifier = "-arm" } }',
        'target = { effect = { name = "Cursed", rounds = "arm" } }',
        'target = { save = "Eye", change = { Strain = "arm" } }',
        'roll = { copy = "arm" }\ntarget = { change = { Strain = "copy" } }',
        'check = "Blades"\ntarget = { change = { Strain = "value" } }',
        'difficulty = "arm"\ncheck = "Eye"\ntarget = { change = { Strain = "difficulty" } }',
        'outcomes = [{ name = "No", when = "arm" }, { name = "Yes", target = { heal = "arm" } }]',
        'change = { Renown = "arm" }\ntarget = { damage = 1 }',
        'cost = { Renown = "eye" }\ntarget = { damage = 1 }',
    ],
)
async def test_an_npcs_action_that_would_copy_its_number_is_refused(table, keys):
    await meet_wight(table, *with_keys(f"[actions.Hex]\n{keys}"))
    seen = table.alex.sees()
    reply = await table.gm.use("do", action="hex", character="wight", target="ida")
    assert reply.refused("would show players")
    assert (table.alex.sees(), await numbers(table, "Ida", "Strain", "Renown")) == (seen, (0, 2))
    assert not (await table.alex.use("do", action="hex", target="ren")).private


@pytest.mark.parametrize(
    ("keys", "faces", "name", "value"),
    [
        ('target = { damage = "arm" }', (), "Health", 2),
        ('target = { change = { Strain = "1d2 + arm" } }', (2,), "Strain", 5),
        ('check = "Eye"\ntarget = { change = { Strain = "hits" } }', (6,), "Strain", 1),
        ('target = { change = { Strain = "1 + renown" } }', (), "Strain", 3),
        ('change = { Guard = "arm" }\ntarget = { change = { Strain = 1 } }', (), "Strain", 1),
    ],
)
async def test_damage_dice_and_public_numbers_reach_a_player(table, keys, faces, name, value):
    await meet_wight(table, *with_keys(f"[actions.Hex]\n{keys}"))
    await rolling(table, faces, table.gm.use("do", action="hex", character="wight", target="ida"))
    assert await numbers(table, "Ida", name) == (value,)


async def test_an_npc_may_use_its_numbers_on_another_npc_and_not_in_secret_on_a_player(table):
    await meet_wight(table, *with_keys('[actions.Hex]\ntarget = { change = { Strain = "arm" } }'))
    assert (await table.gm.use("do", action="hex", character="wight", target="ida", secret=True)).refused("would show")
    await table.gm.use("npc add", name="Ghoul")
    await table.gm.use("do", action="hex", character="wight", target="ghoul")
    assert await numbers(table, "Ghoul", "Strain") == (3,)


async def test_an_npcs_check_leaves_a_party_counter_alone_and_tells_only_gms(table):
    await meet_wight(table, "change = { XP = 1 }\ntext", 'change = { XP = 1, Renown = "arm" }\ntext')
    reply = await rolling(table, (1,), table.gm.use("check", skill="eye", character="wight"))
    assert "Renown is left alone" in reply.all_text
    assert "Renown is" not in "".join(table.alex.sees())
    await rolling(table, MISS, table.gm.use("attack", character="wight", target="ida", weapon="grip"))
    assert await numbers(table, "Wight", "XP", "Renown") == (6, 2)
    await rolling(table, MISS, table.alex.use("check", skill="wards"))
    assert await numbers(table, "Ida", "Renown") == (3,)


async def test_an_npcs_follow_up_leaves_a_party_counter_alone(table):
    await meet_wight(table, *with_keys('[after.Gloat]\nchange = { Renown = "arm", Guard = "arm" }'))
    await table.gm.tap(await rolling(table, (1,), table.gm.use("check", skill="eye", character="wight")), "Gloat")
    assert await numbers(table, "Wight", "Guard", "Renown") == (3, 2)


ON_A_MISS = "change = { XP = 1 }\ntext", 'change = { XP = "difficulty - hits", Strain = 1 }\ntext'


async def test_a_players_attack_does_not_copy_an_npcs_defence(table):
    await meet_wight(table, *ON_A_MISS, "defence = 1", 'defence = "arm + 70"')
    card = await rolling(table, (1,), table.alex.use("attack", target="wight"))
    assert (await numbers(table, "Ida", "XP", "Strain"), "73" in card.all_text) == ((0, 1), False)
    assert "XP is left alone" in card.all_text
    await rolling(table, (1,), table.alex.use("attack", target="ren"))
    assert await numbers(table, "Ida", "XP") == (71,)


async def test_a_switch_whose_cost_is_an_npcs_defence_is_refused_whatever_that_is(table):
    switch = 'when = "strain < 6", change = { Strain = 1 }', 'cost = { Oil = "difficulty" }'
    await meet_wight(table, *switch, "defence = 1", 'defence = "arm + 70"')
    reply = await table.alex.use("attack", target="wight", switches="effort")
    assert (reply.refused("Effort"), "73" in reply.all_text) == (True, False)


async def test_a_players_save_does_not_copy_an_npcs_difficulty(table):
    howl = with_keys('[actions.Howl]\ntarget = { save = "Wards", difficulty = "arm + 70", damage = 1 }')
    await meet_wight(table, *ON_A_MISS, *howl)
    await table.gm.use("do", action="howl", character="wight", target="ida")
    await rolling(table, MISS, table.alex.tap(table.alex.newest(), "Roll"))
    assert await numbers(table, "Ida", "XP", "Strain") == (0, 1)


async def test_an_npcs_total_with_no_dice_in_it_is_not_shown(table):
    diceless = 'hits = "count(pool = 6)"', 'hits = "value + 70"', "traits = 2", 'traits = 2\nopposed = "hits"'
    await meet_wight(table, *diceless)
    await table.gm.use("check", skill="arm", character="wight")
    await table.gm.use("check", skill="arm", character="wight", against="ida")
    await table.alex.use("check", skill="eye", against="wight", against_skill="arm")
    await table.gm.use("attack", character="wight", target="ida", weapon="grip")
    seen = "".join(table.alex.sees()) + (await table.alex.use("log")).text
    assert ("73" in seen, "72" in seen) == (False, True)


@pytest.mark.parametrize("formula", ["arm", "damage"])
async def test_a_hit_that_copies_to_a_party_counter_is_refused_at_import(table, formula):
    file = game_file(VIGIL, "hit = { change = { ", f'hit = {{ change = {{ Renown = "{formula}", ')
    assert (await table.gm.use("game import", file=file)).refused("would show players")


async def test_an_npc_cannot_copy_its_number_to_a_party_counter_by_way_of_another_npc(table):
    await meet_wight(table, *with_keys('[actions.Hex]\ntarget = { change = { Renown = "arm" } }'))
    await table.gm.use("npc add", name="Ghoul")
    assert (await table.gm.use("do", action="hex", character="wight", target="ghoul")).refused("would show players")
    assert await numbers(table, "Ida", "Renown") == (2,)


async def test_an_attack_that_is_pushed_into_a_hit_still_hides_damage_that_rests_on_an_npcs_defence(table):
    await meet_wight(table, '"1 + hits"', '"70 + difficulty"', "health = 9", "health = 99")
    card = await rolling(table, (3,), table.alex.use("attack", target="wight", weapon="sword"))
    await rolling(table, (6,), table.alex.tap(card, "Push"))
    assert ("Hit" in card.text, "71" in card.text) == (True, False)
    assert await numbers(table, "Wight", "Health") == (28,)


async def test_an_actions_options_do_not_show_its_targets_new_name(table):
    await meet_wight(table, *with_keys("[actions.Hex]\ntarget = { damage = 1 }"))
    await table.gm.use("character rename", character="wight", name="Aldric")
    reply = await table.gm.use("do", action="hex", character="ida", target="aldric")
    assert reply.messages[0].ephemeral
    assert table.alex.newest().text.startswith("Ida · Hex → Wight")
