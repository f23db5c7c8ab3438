"""A game file's consequences and follow-ups, on checks, asks and attacks."""

import pytest

from cogs.ui.addresses import FOLLOW_UP, short_id
from cogs.ui.context import Context
from engine.journal.actions import Kind, changing
from storage.ids import new_id
from storage.store import Store
from tests.vigil import MISS, numbers, rolling, seat, teach, with_keys

PUSHED = (6, 1, 2, 2)


@pytest.fixture
async def table(table):
    return await seat(table)


async def check(table, faces=MISS, skill="wards", person=None, **options):
    return await rolling(table, faces, (person or table.alex).use("check", skill=skill, **options))


async def test_chances_are_exact_and_a_switch_has_its_consequence(table):
    cases = [("wards", 5, 60), ("wards effort", 6, 67), ("eye + wards", 4, 52), ("wards hard", 5, 20)]
    for skill, dice, chance in cases:
        assert f"{chance}% chance" in (await check(table, (6,) * dice, skill)).text
    assert await numbers(table, "Ida", "Strain", "XP") == (1, 0)
    await table.alex.use("track", name="strain", change=5)
    assert (await check(table, (), "wards effort")).refused("Effort can't be used now")


async def test_a_push_replaces_the_outcome_and_a_gm_can_undo_it(table):
    card = await check(table)
    assert card.text.splitlines() == [
        "Ida · Wards · Plain",
        "Failure",
        "A hard lesson. You have 1 XP.",
        "Rolled 1, 2, 3, 4, 5: 0 hits · 60% chance",
        "XP 0 → 1",
    ]
    assert card.labels == ["Push", "Pull rank (1 Renown)", "Details", "Undo (GM)", "Roll again"]
    assert (await table.sam.tap(card, "Push")).refused("not yours")
    await table.restart()
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    assert card.text.splitlines()[1:] == [
        "Success",
        "Push: Rolled 1, 6, 1, 2, 2: 1 hits",
        "Strain 0/6 → 2/6 · XP 1 → 0",
        "Before: Failure · Rolled 1, 2, 3, 4, 5: 0 hits · 60% chance",
        "XP 0 → 1",
    ]
    details = await table.sam.tap(card, "Details")
    assert (details.private, "Push: Hits 1\npool: 5d6 (1, 6, 1, 2, 2)" in details.text) == (True, True)
    assert (await table.alex.tap(card, "Undo")).refused("only a GM")
    undone = await table.gm.tap(card, "Undo")
    assert await numbers(table, "Ida", "XP", "Strain") == (1, 0)
    assert (card.text.splitlines()[1], "Push" in card.labels, "· Undone" in card.text) == ("Failure", False, True)
    await rolling(table, (), table.gm.tap(undone, "Redo"))
    assert (await numbers(table, "Ida", "XP", "Strain"), card.text.splitlines()[1]) == ((0, 2), "Success")


async def test_undoing_a_check_takes_its_follow_ups_and_leaves_the_roll(table):
    card = await check(table)
    assert (await table.alex.tap(card, "Undo")).refused("Dice were thrown")
    message, undo = card.find("Undo")
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    await table.gm.send_control(message, undo["custom_id"])
    assert await numbers(table, "Ida", "XP", "Strain") == (0, 0)
    assert ("The roll stands" in card.text, card.labels) == (True, ["Details", "Roll again"])


async def test_a_follow_up_with_no_dice_is_its_players_to_undo_and_is_offered_again(table):
    card = await check(table, skill="wards hard")
    message, button = card.find("Pull rank")
    await table.alex.tap(card, "Pull rank")
    assert (await table.alex.send_control(message, button["custom_id"])).refused("no longer")
    await table.alex.tap(card, "Pull rank")
    assert (await numbers(table, "Ida", "Renown", "XP"), card.labels) == ((0, 0), ["Details", "Undo", "Roll again"])
    undone = await table.alex.tap(card, "Undo")
    assert (await numbers(table, "Ida", "Renown", "XP"), "Pull rank (1 Renown)" in card.labels) == ((1, 1), True)
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    assert "Rolled 1, 6, 1, 2, 2: 2 hits" in card.text
    assert (await table.gm.tap(undone, "Redo")).refused("in another way")


async def test_a_check_with_no_consequence_takes_no_lock_and_its_button_closes_at_the_next_roll(table, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "write", None)
        first = await check(table, (6,) * 5)
        second = await check(table, (6,) * 5)
    await table.gm.use("roll", skill="eye", character="ida")
    await table.alex.use("do", action="brace")
    assert "no longer offered" in (await table.alex.tap(first, "Pull rank")).all_text
    assert first.labels == ["Details", "Roll again"]
    await table.alex.use("character rename", name="Idris")
    await table.alex.tap(second, "Pull rank")
    assert ("6 hits" in second.text, await numbers(table, "Idris", "Renown")) == (True, (1,))


@pytest.mark.parametrize(("skill", "dice", "strain"), [("wards", 5, 0), ("wards effort", 6, 2)])
async def test_overlapping_checks_both_go_through_and_keep_their_dice(table, monkeypatch, skill, dice, strain):
    record = Context.record

    async def record_after_a_twin(ctx, action):
        monkeypatch.setattr(Context, "record", record)
        async with ctx.app.store.write(ctx.actor, ctx.dice, new_id()) as work:
            await work.record(action)
        return await record(ctx, action)

    monkeypatch.setattr(Context, "record", record_after_a_twin)
    await check(table, (2,) * dice, skill)
    assert await numbers(table, "Ida", "XP", "Strain") == (2, strain)
    assert "You have 2 XP" in "".join(table.alex.sees())


async def test_a_check_that_overlaps_a_change_to_its_help_keeps_its_dice(table, monkeypatch):
    await check(table, (6,) * 5, person=table.sam, helping="ida")
    record = Context.record

    async def record_after_the_help_has_gone(ctx, action):
        monkeypatch.setattr(Context, "record", record)
        async with ctx.app.store.write(ctx.actor, ctx.dice, new_id()) as work:
            ida = await work.characters.active()
            await work.record(changing(Kind.SET, ida, ida.with_parts(help={})))
        return await record(ctx, action)

    monkeypatch.setattr(Context, "record", record_after_the_help_has_gone)
    card = await check(table, (6, 2, 3, 4, 5, 6))
    assert card.text.splitlines()[2] == "Rolled 6, 2, 3, 4, 5: 1 hits · 60% chance"


@pytest.mark.parametrize(
    ("keys", "skill"),
    [
        ('outcomes = [{ name = "Done", change = { Renown = "hits" } }]', "wards"),
        ('outcomes = [{ name = "Done", change = { Renown = "count(pool = 6)" } }]', "wards"),
        ('change = { Renown = "hits" }', "wards"),
        ('target = { change = { Renown = "hits" } }', "wards"),
        ('change = { Renown = "1 + (hits > 0)" }\ntarget = { change = { Renown = 1 } }', "wards"),
        ("", "wards boast"),
        ('change = { Renown = "3 * success" }\ndifficulty = 2', "wards"),
    ],
)
async def test_consequences_that_use_the_roll_follow_it(table, keys, skill):
    rules = f"[after.Again]\nreroll = {{ pool = true }}\ntimes = 2\n[actions.Sing]\ncheck = true\n{keys}"
    await teach(table, *with_keys(rules), "[switches]", '[switches]\nBoast = { change = { Renown = "hits" } }')
    options = {"target": "ren"} if "target" in keys else {}
    card = await rolling(table, (6, 2, 2, 2, 2), table.alex.use("do", action="sing", skill=skill, **options))
    await rolling(table, (6, 6, 2, 2, 2), table.alex.tap(card, "Again"))
    before = await numbers(table, "Ida", "Renown")
    await rolling(table, (6, 6, 6, 2, 2), table.alex.tap(card, "Again"))
    assert await numbers(table, "Ida", "Renown") == (2 + 3,)
    await table.gm.tap(card, "Undo")
    assert await numbers(table, "Ida", "Renown") == before


async def test_consequences_whose_numbers_are_unchanged_keep_their_dice(table):
    outcomes = 'outcomes = [{ name = "Done", change = { XP = "1d6 + count(pool = 6)" } }]'
    await teach(table, *with_keys(f'[actions.Sing]\ncheck = "Wards"\nchange = {{ Renown = "1d4" }}\n{outcomes}'))
    card = await rolling(table, (6, 2, 2, 2, 2, 3, 4), table.alex.use("do", action="sing"))
    await rolling(table, (), table.alex.tap(card, "Pull rank"))
    assert await numbers(table, "Ida", "XP", "Renown") == (5, 4)


@pytest.mark.parametrize(("damage", "is_offered"), [("hits", False), ("2", True)])
async def test_a_roll_is_closed_once_targets_are_saving_against_its_lines(table, damage, is_offered):
    target = f'target = {{ save = "Eye", damage = "{damage}" }}'
    await teach(table, *with_keys(f'[actions.Sing]\ncheck = "Wards"\n{target}'))
    card = await rolling(table, (6,) * 5, table.alex.use("do", action="sing", target="ren"))
    assert ("Pull rank (1 Renown)" in card.labels) == is_offered


async def test_a_roll_keeps_its_numbers_and_is_closed_by_a_new_game_file(table):
    card = await check(table)
    await table.gm.use("character set", character="ida", trait="soul", value=1)
    await rolling(table, (2, 2, 2, 2), table.alex.tap(card, "Push"))
    assert await numbers(table, "Ida", "XP", "Strain") == (1, 1)
    await teach(table, "Hard = 2", "Hard = 3")
    assert "no longer offered" in (await table.alex.tap(card, "Pull rank")).all_text


async def test_a_roll_stands_while_what_its_outcome_gave_is_spent(table):
    card = await check(table)
    await table.alex.use("track", name="xp", change=-1)
    for label in ("Push", "Pull rank"):
        assert "take back the XP that it gave" in (await table.alex.tap(card, label)).all_text
    assert await numbers(table, "Ida", "XP", "Strain", "Renown") == (0, 0, 2)
    await table.alex.use("undo")
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    assert await numbers(table, "Ida", "XP", "Strain") == (0, 2)


async def test_a_secret_roll_waits_for_its_first_reveal(table):
    await teach(table, "change = { Strain = 1 }", "cost = { Oil = 1 }, change = { Strain = 1 }")
    blind = await check(table, (*MISS, 1), "wards effort", blind=True)
    assert (blind.labels, "Oil 3/3 → 2/3" in blind.text) == (["Read (GM)"], True)
    assert await numbers(table, "Ida", "Oil", "Strain", "XP") == (2, 0, 0)
    shown = await table.gm.tap(await table.gm.tap(blind, "Read"), "Reveal")
    assert ("Ida · Strain 0/6 → 1/6 · XP 0 → 1" in shown.text, shown.labels) == (True, [])
    undone = await table.gm.use("undo")
    assert await numbers(table, "Ida", "Oil", "Strain", "XP") == (2, 0, 0)
    await table.gm.tap(await table.gm.tap(blind, "Read"), "Reveal")
    assert (await table.gm.tap(undone, "Redo")).refused("revealed again")
    await table.gm.at(table.thread()).use("reveal", roll="wards")
    assert await numbers(table, "Ida", "Oil", "Strain", "XP") == (2, 1, 1)

    await rolling(table, (*MISS, 1), table.gm.use("roll", skill="wards effort", character="ren"))
    assert await numbers(table, "Ren", "Oil", "Strain", "XP") == (3, 0, 0)
    await table.gm.use("reveal")
    assert await numbers(table, "Ren", "Oil", "Strain", "XP") == (2, 1, 1)


async def test_a_blind_roll_does_not_list_as_waiting_a_cost_that_is_paid(table):
    await teach(table, "change = { Strain = 1 }", "cost = { Oil = 1 }, change = { Strain = 1 }")
    read = await table.gm.tap(await check(table, (*MISS, 1), "wards effort", blind=True), "Read")
    assert ("Reveal" in read.labels, "Oil −1" in read.text) == (True, False)


async def test_a_blind_roll_cannot_be_pushed(table):
    blind = await check(table, blind=True)
    [row] = await table.rows("SELECT id FROM actions WHERE visibility = 'blind'")
    push = FOLLOW_UP(row.id, 0, 0, short_id("Push"))
    assert (await table.alex.send_control(blind.messages[0], push)).refused("no longer offered")


async def test_an_npcs_consequences_apply_at_once_and_stay_secret(table):
    await teach(table, "cost = { Renown = 1 }", "cost = { XP = 1 }")
    await table.gm.use("npc add", name="Wight")
    await rolling(table, MISS, table.gm.use("roll", skill="blades", character="wight"))
    assert await numbers(table, "Wight", "XP") == (1,)
    reply = await check(table, MISS, "blades", table.gm, character="wight")
    public = table.alex.newest()
    assert public.text.splitlines() == ["Wight · Blades · Plain", "Failure", "A hard lesson.", "Hits 0"]
    assert (public.labels, "Pull rank (1 XP)" in reply.labels) == (["Push (GM)", "Details (GM)"], True)
    assert (await table.alex.tap(public, "Push")).refused("Only a GM")
    _, button = reply.find("Pull rank")
    assert (await table.alex.send_control(public.messages[0], button["custom_id"])).refused("Only a GM")
    await table.gm.tap(reply, "Pull rank")
    assert ("Pull rank: Hits 1" in public.text, await numbers(table, "Wight", "XP")) == (True, (0,))
    assert "XP" not in "".join(table.alex.sees()[-1:]) + (await table.alex.use("log")).text


async def test_a_pushed_save_gives_back_its_damage_and_goes_with_its_ask(table):
    card = await table.gm.use("ask", skill="wards", damage=4, half=True)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    assert await numbers(table, "Ida", "Health", "XP") == (1, 1)
    await rolling(table, PUSHED, table.alex.tap(card, "Push (Ida)"))
    assert await numbers(table, "Ida", "Health", "XP", "Strain") == (3, 0, 2)
    assert "Ida · Success\nPush: Rolled 1, 6, 1, 2, 2: 1 hits\nBefore: Failure" in card.text
    assert "Push makes it 2 damage, in place of 4" in card.text
    assert "Ida: Push on Wards" in (await table.gm.suggestions("undo", "change"))[0]
    await table.gm.tap(card, "Undo")
    assert await numbers(table, "Ida", "Health", "XP", "Strain") == (5, 1, 0)


async def test_an_undone_ask_offers_no_follow_ups_until_it_is_redone(table):
    card = await table.gm.use("ask", skill="wards", damage=4, half=True)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    undone = await table.gm.tap(card, "Undo")
    assert "Push (Ida)" not in card.labels
    await table.gm.tap(undone, "Redo")
    assert "Push (Ida)" in card.labels


async def test_a_saves_damage_is_not_redone_once_the_save_has_been_pushed(table):
    card = await table.gm.use("ask", skill="wards", damage=4, half=True)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    await table.gm.use("undo", change="damaged")
    await rolling(table, PUSHED, table.alex.tap(card, "Push (Ida)"))
    health = (3,)
    assert await numbers(table, "Ida", "Health") == health
    assert (await table.gm.play("Redo")).refused("has changed since, so this")
    assert await numbers(table, "Ida", "Health") == health


async def test_a_push_is_not_redone_on_top_of_damage_that_it_did_not_allow_for(table):
    card = await table.gm.use("ask", skill="wards", damage=4, half=True)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    await table.gm.use("undo", change="damaged")
    damage_undone = table.gm.newest()
    await rolling(table, PUSHED, table.alex.tap(card, "Push (Ida)"))
    await table.gm.use("undo", change="push")
    push_undone = table.gm.newest()
    await table.gm.tap(damage_undone, "Redo")
    assert (await table.gm.tap(push_undone, "Redo")).refused("has changed since, so this")
    assert await numbers(table, "Ida", "Health") == (1,)


async def test_a_pushed_save_is_redone_with_its_ask(table):
    card = await table.gm.use("ask", skill="wards", damage=4, half=True)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    await rolling(table, PUSHED, table.alex.tap(card, "Push (Ida)"))
    await table.gm.tap(card, "Undo")
    await table.gm.play("Redo")
    assert await numbers(table, "Ida", "Health", "Strain") == (3, 2)


@pytest.mark.parametrize("healing", [0, 2])
async def test_a_pushed_save_refunds_its_own_damage_and_no_later_hit(table, healing):
    card = await table.gm.use("ask", skill="wards", damage=2)
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    if healing:
        await table.gm.use("heal", character="ida", amount=healing)
    await table.gm.use("damage", character="ida", amount=1)
    pushed = await rolling(table, () if healing else PUSHED, table.alex.tap(card, "Push (Ida)"))
    assert ("The roll stands" in pushed.all_text, await numbers(table, "Ida", "Health")) == (bool(healing), (4,))


@pytest.mark.parametrize(
    ("healing", "later_hit", "new_damage", "health"),
    [(0, 1, 0, 4), (2, 1, 0, 4), (1, 3, 0, 2), (2, 3, 1, 2), (2, 1, 3, 3)],
)
async def test_a_push_refunds_an_npc_its_damage_and_no_later_hit(table, healing, later_hit, new_damage, health):
    outcomes = f"""outcomes = [
      {{ name = "Struck", when = "hits >= 1", success = true, target = {{ damage = {new_damage} }} }},
      {{ name = "Stung", target = {{ damage = 2 }} }},
    ]"""
    await teach(table, *with_keys(f'[actions.Sing]\ncheck = "Wards"\n{outcomes}'))
    await table.gm.use("character give", character="ren", npc=True)
    card = await rolling(table, MISS, table.alex.use("do", action="sing", target="ren"))
    if healing:
        await table.gm.use("heal", character="ren", amount=healing)
    await table.gm.use("damage", character="ren", amount=later_hit)
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    assert f"Health {health}/5" in await table.gm.sheet(character="ren")
    assert "Ren · hurt" in card.text


async def test_undoing_a_change_to_a_party_counter_does_not_move_what_was_set_since(table):
    await teach(table, *with_keys("[actions.Boast]\nset = { Renown = 4 }"))
    gained = await table.gm.use("track", name="renown", change=1, character="party")
    await table.alex.use("do", action="boast")
    assert "Undo both" in (await table.gm.tap(gained, "Undo")).labels
    assert await numbers(table, "Ida", "Renown") == (4,)


async def test_someone_who_is_down_cannot_push_an_attack(table):
    card = await rolling(table, (3,), table.alex.use("attack", target="ren"))
    assert "Push" in card.labels
    await table.gm.use("damage", character="ida", amount=5)
    assert "no longer offered" in (await table.alex.tap(card, "Push")).all_text


async def test_an_attack_that_missed_can_be_pushed_into_a_hit(table):
    await table.gm.use("npc add", name="Wight")
    await check(table, (6,) * 5, "blades", table.gm, character="wight")
    card = await rolling(table, (3, 1), table.alex.use("attack", target="wight", switches="effort"))
    assert ("Miss" in card.text, "Push" in card.labels) == (True, True)
    assert await numbers(table, "Ida", "Strain", "XP") == (1, 1)
    await rolling(table, (6,), table.alex.tap(card, "Push"))
    assert ("Hit · Wight: hurt" in card.text, "Push" in card.labels) == (True, False)
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ida", "Strain", "XP")) == ((7,), (2, 0))
    assert (await table.alex.tap(card, "Undo")).refused("only a GM")
    await table.gm.tap(card, "Undo")
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ida", "Strain", "XP")) == ((9,), (1, 1))
    assert ("Miss" in card.text, "Push" in card.labels) == (True, False)


async def test_a_follow_up_that_rests_on_an_npcs_defence_is_for_gms(table):
    await teach(table, *with_keys('[after.Close]\nwhen = "hits + 1 = difficulty"\nadd = { hits = 1 }'))
    await table.gm.use("npc add", name="Wight")
    await check(table, (6,) * 5, "blades", table.gm, character="wight")
    card = await rolling(table, (3,), table.alex.use("attack", target="wight"))
    assert "Close" not in card.labels
    details = await table.gm.tap(card, "Details (GM)")
    _, button = details.find("Close")
    assert (await table.alex.send_control(card.messages[0], button["custom_id"])).refused("no longer offered")
    await table.gm.tap(details, "Close")
    assert "Hit" in card.text


async def test_a_push_can_make_a_helper_and_turn_an_opposed_check(table):
    await teach(table, "traits = 2", 'traits = 2\nopposed = "hits"')
    await rolling(table, PUSHED, table.sam.tap(await check(table, person=table.sam, helping="ida"), "Push"))
    assert "with +1 help" in (await check(table, (6,) * 6)).text
    card = await check(table, (*MISS, *MISS), against="ren")
    await rolling(table, PUSHED, table.alex.tap(card, "Push"))
    assert "Success\nPush: Rolled 1, 6, 1, 2, 2: 1 hits · Hits 1 against 0" in card.text


async def test_a_table_file_carries_a_pushed_roll_and_its_undo(table):
    await rolling(table, PUSHED, table.alex.tap(await check(table), "Push"))
    await table.alex.use("do", action="mend", target="ren")
    await table.alex.use("do", action="flare", target="ren")
    await table.alex.use("do", action="brace")
    await table.sam.tap(await rolling(table, (3,), table.sam.use("attack", target="ida")), "Pull rank")
    exported = await (await table.gm.use("table export")).file()
    gm = table.elsewhere(table.gm)
    reply = await gm.use("table import", file=exported)
    assert "2 characters" in reply.text, reply.all_text
    log = await gm.use("log")
    assert "Ida · Wards · Plain · Push · Success" in log.text + (await gm.tap(log, "Older")).text
    await gm.use("undo", change=next(iter((await gm.choices("undo", "change", "strain")).values())))
    assert "Strain 0/6" in await gm.sheet(character="ida")


async def test_details_brings_the_button_for_a_follow_up_that_can_now_be_paid_for(table):
    await table.alex.use("track", name="renown", change=-2)
    card = await check(table)
    await table.gm.use("track", name="renown", change=1, character="Party")
    assert "Pull rank (1 Renown)" not in card.labels
    assert "Hits" in (await table.alex.tap(card, "Details")).all_text
    await table.alex.tap(card, "Pull rank")
    assert card.text.splitlines()[1] == "Success"


async def test_a_gm_is_told_what_an_npcs_follow_up_cost_it(table):
    await table.gm.use("npc add", name="Wolf", like="Ida")
    card = await check(table, person=table.gm, character="wolf")
    public = table.gm.newest()
    assert "Push (GM)" in public.labels, card.all_text
    pushed = await rolling(table, PUSHED, table.gm.tap(public, "Push"))
    assert "Changes to NPCs\nWolf\nStrain 0/6 → 2/6" in pushed.all_text
    assert "Strain" not in table.alex.sees()[-1]


async def test_a_gm_sees_what_the_saves_of_a_pushed_action_did_to_npcs(table):
    hit = '{ name = "Hit", when = "hits >= 1", success = true, target = { save = "Eye", damage = 4, half = true } }'
    await teach(table, *with_keys(f'[actions.Sing]\ncheck = "Wards"\noutcomes = [{hit}, {{ name = "Miss" }}]'))
    await table.gm.use("npc add", name="Wight")
    card = await rolling(table, MISS, table.gm.use("do", action="sing", character="ida", target="wight"))
    assert "Changes to NPCs\nWight" in (await table.gm.tap(card, "Pull rank")).all_text


async def test_an_attacks_card_that_was_never_noted_stays_an_attacks_when_it_is_pushed(table):
    card = await rolling(table, (3,), table.alex.use("attack", target="ren"))
    async with table.env.bot.store.database.write() as connection:  # as if the bot had died just after posting it
        await connection.exec_driver_sql("DELETE FROM cards")
    await table.restart()
    await rolling(table, (6,), table.alex.tap(card, "Push"))
    assert card.text.startswith("Ida attacks Ren")
