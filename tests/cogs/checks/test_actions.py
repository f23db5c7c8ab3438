"""/do, and a game's actions on a turn's card."""

import pytest

from tests.playing import text_of
from tests.samples import IDA, like
from tests.vigil import MISS, numbers, rolling, seat, teach, with_keys


@pytest.fixture
async def table(table):
    return await seat(table)


async def do(table, faces, action, person=None, **options):
    return await rolling(table, faces, (person or table.alex).use("do", action=action, **options))


async def test_costs_are_paid_until_one_cannot_be(table):
    await table.gm.use("damage", character="ren", amount=4)
    card = await do(table, (3,), "mend", target="ren")
    assert card.text.splitlines() == [
        "Ida · Mend → Ren",
        "Heals 6",
        "Healing: 1d4 (3) + 3 Soul = 6",
        "Oil 3/3 → 2/3",
        "Ren · Health 1/5 → 5/5",
    ]
    assert (await table.alex.tap(card, "Undo")).refused("only a GM")
    await do(table, (1, 2), "flare", target="ren")
    assert await numbers(table, "Ida", "Oil") == (0,)
    assert (await do(table, (), "mend", target="ren")).refused("Mend would cost 1 Oil, and Oil is at 0")
    assert (await do(table, (), "mend")).result.modal is None, "it is refused before it asks for a target"
    assert "Mend" not in "".join(await table.alex.suggestions("do", "action"))
    await do(table, (), "camp")
    assert await numbers(table, "Ida", "Oil") == (3,)


async def test_guard_soaks_a_hit_and_only_a_gm_undoes_it_after_that(table):
    card = await do(table, (), "brace")
    assert (card.text, card.labels) == ("Ida · Brace\nGuard 0/3 → 2/3", ["Undo"])
    again = await do(table, (), "brace")
    assert "Guard 2/3 → 3/3 · Guard can go no further" in again.text.replace("\n", " · ")
    await table.alex.tap(again, "Undo")
    hit = await table.gm.use("damage", character="ida", amount=3)
    assert await numbers(table, "Ida", "Guard", "Health") == (0, 4)
    assert (await table.alex.tap(card, "Undo")).refused("only a GM")
    await table.gm.tap(hit, "Undo")
    assert await numbers(table, "Ida", "Guard", "Health") == (2, 5)


async def test_a_save_is_asked_on_the_same_card_and_undone_with_it(table):
    await table.gm.use("npc add", name="Wight")
    assert (await do(table, (), "flare", target="wight")).refused("ight")
    await table.gm.use("check", skill="eye", character="wight")
    card = await do(table, (2, 2, 3), "flare", target="wight, ren")
    assert table.pinged() == [table.sam.id]
    assert "Ida · Flare → Wight and Ren\nDamage: 2d6 (2, 2) = 4\nOil 3/3 → 1/3\n\nRoll Eye · vs 1" in card.text
    await rolling(table, (6, 1), table.sam.tap(card, "Roll"))
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ren", "Health")) == ((5,), (3,))
    assert ("9" not in card.text, len(card.messages)) == (True, 1)
    assert (await table.alex.tap(card, "Undo")).refused("only a GM")
    await table.gm.tap(card, "Undo")
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ren", "Health")) == ((9,), (5,))
    assert (await numbers(table, "Ida", "Oil"), "is undone" in card.text) == ((3,), True)


async def test_what_is_missing_is_asked_for_before_any_die(table):
    form = await do(table, (), "hold fast", modifier=1)
    assert list(form.blanks) == ["Check what", "Amount", "Switch"]
    card = await rolling(table, (4, 1, 2, 3, 4), table.alex.submit(form, ["Soul"], "1d6"))
    assert card.text.startswith("Ida · Hold fast · Soul\nShaken\nRolled 1, 2, 3, 4: 0 hits · with +1 · 52% chance")
    assert await numbers(table, "Ida", "Strain", "XP") == (4, 0)
    await rolling(table, (6, 2, 2), table.alex.tap(card, "Push"))
    assert ("Resolve (+1, for 1 check)" in card.text, await numbers(table, "Ida", "Strain")) == (True, (1,))
    await rolling(table, MISS, table.gm.use("roll", skill="wards", character="ida"))
    assert "+1 Resolve" in (await rolling(table, (6,) * 6, table.alex.use("check", skill="wards"))).text
    await rolling(table, (6,) * 5, table.alex.use("check", skill="wards"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"action": "brace", "target": "ren"}, "has no target"),
        ({"action": "brace", "amount": "2"}, "no use for an amount"),
        ({"action": "brace", "modifier": 2}, "no use for a modifier"),
        ({"action": "brace", "skill": "eye"}, "checks no skill"),
        ({"action": "brace", "secret": True}, "Only this table's GMs"),
        ({"action": "brace", "character": "ren"}, "Ren"),
        ({"action": "rally"}, "only for someone who is down"),
        ({"action": "hold fast", "skill": "eye", "amount": "1d6"}, "checks Soul or Wards"),
        ({"action": "hold fast", "skill": "soul hard", "amount": "1d6"}, "no use for a difficulty"),
    ],
)
async def test_nothing_that_was_typed_is_dropped(table, options, words):
    assert (await rolling(table, (), table.alex.use("do", **options))).refused(words)


async def test_a_secret_action_reaches_players_when_it_is_revealed(table):
    await teach(table, *with_keys("[actions.Drain]\ntarget = { damage = 2 }\nchange = { XP = 1, Renown = -1 }"))
    await table.gm.use("npc add", name="Wight")
    seen = table.alex.sees()
    secret = await do(table, (), "drain", table.gm, character="wight", target="ida", secret=True)
    assert secret.private
    assert (await numbers(table, "Wight", "XP", "Renown"), await numbers(table, "Ida", "Health")) == ((1, 2), (5,))
    assert table.alex.sees() == seen
    shown = await table.gm.use("reveal")
    assert ("Wight · Drain → Ida" in shown.text, "XP" in shown.text) == (True, False)
    assert (await numbers(table, "Wight", "XP", "Renown"), await numbers(table, "Ida", "Health")) == ((1, 1), (3,))
    await table.gm.tap(secret, "Undo")
    assert (await numbers(table, "Wight", "XP", "Renown"), await numbers(table, "Ida", "Health")) == ((0, 2), (5,))


async def test_a_secret_action_asks_for_its_saves_when_it_is_revealed(table):
    await table.gm.use("npc add", name="Wight")
    await table.gm.use("check", skill="eye", character="wight")
    seen = table.alex.sees()
    secret = await do(table, (2, 2), "flare", table.gm, character="ida", target="wight, ren", secret=True)
    assert (secret.private, "asked to roll when" in secret.text, table.alex.sees()) == (True, True, seen)
    await rolling(table, (3,), table.gm.use("reveal"))
    ask = table.sam.newest()
    await rolling(table, (1, 1), table.sam.tap(ask, "Roll"))
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ren", "Health")) == ((5,), (1,))
    await table.gm.tap(ask, "Undo")
    assert (await numbers(table, "Wight", "Health"), await numbers(table, "Ren", "Health")) == ((9,), (5,))
    assert await numbers(table, "Ida", "Oil") == (3,)


async def test_undoing_an_npcs_secret_action_takes_back_the_saves_that_its_reveal_asked_for(table):
    await teach(table, *with_keys('[actions.Howl]\nchange = { XP = 1 }\ntarget = { save = "Eye", damage = 2 }'))
    await table.gm.use("npc add", name="Wight")
    secret = await do(table, (), "howl", table.gm, character="wight", target="ida", secret=True)
    await table.gm.use("reveal")
    await rolling(table, (1, 1), table.alex.tap(table.alex.newest(), "Roll"))
    assert await numbers(table, "Ida", "Health") == (3,)
    await table.gm.tap(secret, "Undo")
    assert await numbers(table, "Ida", "Health") == (5,)


@pytest.mark.parametrize(("while_down", "next_up"), [("true", "Round 1 · Wight"), ('"players"', "Round 2 · Ida")])
async def test_an_npc_who_is_down_keeps_its_turn_unless_the_action_is_for_players(table, while_down, next_up):
    initiative = 'initiative = "1d6 + eye"\neach_round = true', 'initiative = "eye"'
    await teach(table, *initiative, "while_down = true", f"while_down = {while_down}")
    await table.gm.use("npc add", name="Wight")
    await table.gm.tap(await table.gm.use("fight start", character="ida, wight"), "Next")
    await table.gm.use("damage", character="wight", amount=9)
    await table.alex.play("End turn")
    turn = table.gm.newest()
    assert next_up in turn.text
    if while_down == "true":
        await rolling(table, (6,), table.gm.pick(await table.gm.tap(turn, "Actions"), "Wight", "Rally"))
        assert (await numbers(table, "Wight", "Health"), "Round 2 · Ida" in table.gm.newest().text) == ((1,), True)


@pytest.mark.parametrize(
    ("keys", "faces", "line"),
    [
        ('roll = { die = "2d6" }', (3, 4), "Rolled 3, 4"),
        ('roll = { size = "soul - 1", dice = "(size)d6", total = "dice + eye" }', (3, 4), "Dice 3, 4 · Total 9"),
        ('check = "Eye"\nroll = { omen = "1d4" }', (6, 1, 3), "Rolled 6, 1: 1 hits · Omen 3 · 31% chance"),
    ],
)
async def test_an_actions_own_roll_shows_no_formula(table, keys, faces, line):
    await teach(table, *with_keys(f"[actions.Scry]\n{keys}"))
    assert (await do(table, faces, "scry")).text.splitlines()[-1] == line


async def test_a_gm_opens_the_sheet_of_a_game_files_template(table):
    assert any(name.startswith("Wight") for name in await table.gm.suggestions("sheet", "character"))
    sheet = await table.gm.use("sheet", character="wight")
    assert (sheet.private, sheet.labels) == (True, [])
    for words in ("9/9", "Arm 3", "Blades 2", "Grip", "/npc add"):
        assert words in sheet.text
    assert (await table.gm.use("sheet", character="wight", public=True)).refused("NPC")
    assert "9/9" not in (await table.alex.use("sheet", character="wight")).text
    assert not await table.alex.suggestions("sheet", "character", "wight")
    await table.gm.use("npc add", name="Wight")
    assert "Numbers" in (await table.gm.use("sheet", character="wight")).labels


async def test_a_save_against_an_npcs_number_does_not_show_it(table):
    await teach(
        table,
        *with_keys('[actions.Howl]\ntarget = { save = "Wards", difficulty = "arm + 74", change = { Strain = 2 } }'),
    )
    await table.gm.use("npc add", name="Wight")
    await do(table, (), "howl", table.gm, character="wight", target="ida")
    card = table.alex.newest()
    await rolling(table, MISS, table.alex.tap(card, "Roll"))
    assert await numbers(table, "Ida", "Strain") == (2,)
    assert "77" not in "".join(table.alex.sees()) + (await table.alex.use("log")).text


async def test_an_action_on_a_turn_ends_it_and_someone_down_keeps_their_turn(table):
    await teach(table, 'initiative = "1d6 + eye"\neach_round = true', 'initiative = "health"')
    await table.gm.use("damage", character="ren", amount=1)
    await table.gm.use("fight start")
    for person in (table.alex, table.sam):
        await person.play("Join")
    await table.gm.play("Next")
    turn = table.alex.newest()
    assert (await table.sam.tap(turn, "Brace")).refused("whose turn it is")
    message, button = turn.find("Brace")
    form = await table.alex.tap(turn, "Mend")
    await rolling(table, (1,), table.alex.submit(form, [await table.reference("Ren")]))
    assert "Round 1 · Ren" in table.alex.newest().text
    assert (await table.alex.send_control(message, button["custom_id"])).refused("That turn is over")
    turn = table.sam.newest()
    await table.gm.use("damage", character="ida", amount=9)
    await table.sam.tap(turn, "End turn")
    turn = table.alex.newest()
    assert ("Round 2 · Ida" in turn.text, turn.labels[:2]) == (True, ["Rally", "End turn"])
    assert (await do(table, (), "brace")).refused("is down")
    card = await rolling(table, (6,), table.alex.tap(turn, "Rally"))
    assert card.text == "Ida · Rally\nBack up\nRolled 6 · 17% chance\nHealth 0/5 → 1/5"
    assert "Round 2 · Ren" in table.alex.newest().text


async def test_an_npcs_actions_are_listed_only_for_a_gm(table):
    await table.gm.use("npc add", name="Wight")
    fight = await table.gm.use("fight start")
    await table.gm.use("fight add", character="wight")
    await table.gm.tap(fight, "Next")
    turn = table.gm.newest()
    assert ("Brace" in turn.labels, (await table.alex.tap(turn, "Actions")).refused("Only the player")) == (False, True)
    await table.gm.pick(await table.gm.tap(turn, "Actions"), "Wight", "Brace")
    assert (await numbers(table, "Wight", "Guard"), "Round 2" in table.gm.newest().text) == ((2,), True)
    assert "Guard" not in "".join(table.alex.sees()[-3:])


async def test_a_secret_action_with_no_outcome_is_not_listed_as_blind(table):
    await table.gm.use("do", action="brace", character="ida", secret=True)
    [listed] = await table.gm.suggestions("reveal", "roll")
    assert listed.startswith("Ida: Brace #")


async def test_a_checks_note_stays_in_its_channel_though_the_check_changes_a_sheet(table):
    gm = table.gm.at(table.thread(private=True))
    await rolling(table, MISS, gm.use("check", skill="wards", character="ida", note="The Lich watches"))
    log = (await table.alex.use("log")).text
    exported = (await (await table.alex.use("privacy export")).file())[1].decode()
    assert ("XP 0 → 1" in log, "Lich" in log, "Lich" in exported) == (True, False, False)


async def test_the_changes_to_undo_are_named_and_found_by_their_action(table, monkeypatch):
    await table.gm.use("damage", character="ren", amount=4)
    await do(table, (3,), "mend", target="ren")
    await do(table, (), "camp")
    assert (await table.gm.suggestions("undo", "change"))[1].startswith("Ida and another: from Mend, Oil 3/3 → 2/3")
    await table.gm.use("award", xp=1)
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", 1)
    assert (await table.gm.suggestions("undo", "change", "mend"))[0].startswith("Ida and another: from Mend")
    assert (await table.alex.suggestions("undo", "change", "camp"))[0].startswith("Ida: from Camp")


async def test_a_reveal_that_changes_its_roller_counts_them_once(table):
    await rolling(table, MISS, table.gm.use("roll", skill="wards", character="ida"))
    await table.gm.use("reveal")
    assert (await table.gm.suggestions("undo", "change"))[0].startswith("Ida: ")


async def test_the_party_rests_with_one_command_and_each_can_be_undone(table):
    await table.gm.use("damage", character="ida, ren", amount=2)
    await table.person("Kim").bring(like(IDA, name="Tam"))
    await table.gm.use("character retire", character="tam", dead=True)
    cards = await do(table, (), "camp", table.gm, character="ida, ren, tam")
    left_out, *rests = cards.messages
    assert left_out.ephemeral
    assert "Tam · left out" in text_of(left_out), cards.all_text
    assert list(map(text_of, rests)) == [f"{name} · Camp\nHealth 3/5 → 5/5" for name in ("Ida", "Ren")]
    await table.gm.use("undo")
    assert (await numbers(table, "Ida", "Health"), await numbers(table, "Ren", "Health")) == ((5,), (3,))
    assert (await do(table, (), "mend", table.gm, character="Everyone")).refused("one character at a time")
    assert (await do(table, (), "hold fast", table.gm, character="Everyone")).refused("needs a skill")
    assert (await do(table, (), "hold fast", table.gm, character="Everyone", skill="soul")).refused("needs an amount")
    assert (await do(table, (), "camp", character="Everyone")).refused("Only a GM")
    assert (await do(table, (), "camp", character="ida, ren")).refused("Sam’s character")


async def test_at_most_ten_characters_perform_one_action(table):
    await table.gm.use("npc add", name="Wight", count=10)
    assert (await do(table, (), "brace", table.gm, character="all wight, ida")).refused("At most 10 characters")
    assert await numbers(table, "Ida", "Guard") == (0,)
    await do(table, (), "brace", table.gm, character="all wight")
    assert await numbers(table, "Wight 10", "Guard") == (2,)


async def test_a_player_cannot_act_in_secret_with_several_characters(table):
    await table.alex.bring(like(IDA, name="Tam"))
    assert (await do(table, (), "brace", character="ida, tam", secret=True)).refused("Only this table's GMs")
    assert len((await do(table, (), "brace", character="ida, tam")).messages) == 2


async def test_a_secret_action_says_what_its_reveal_will_do_and_whose_counter_is_full(table):
    await teach(table, *with_keys("[actions.Boast]\ncost = { Oil = 1 }\nchange = { Renown = 99 }"))
    card = await do(table, (), "boast", table.gm, character="ida", secret=True)
    assert card.text.splitlines()[1] == "Once revealed: Oil −1, Renown +99"
    assert "The party’s Renown can go no further" in (await table.gm.tap(card, "Reveal")).all_text


async def test_an_npcs_secret_action_does_not_list_as_waiting_what_it_has_had_already(table):
    await table.gm.use("npc add", name="Wight")
    card = await do(table, (), "brace", table.gm, character="wight", secret=True)
    assert (await numbers(table, "Wight", "Guard"), "Once revealed" in card.text) == ((2,), False)


async def test_a_players_list_of_changes_leaves_out_an_action_that_play_has_gone_on_from(table):
    await do(table, (), "brace")
    assert "Brace" in "".join(await table.alex.suggestions("undo", "change"))
    await table.alex.use("check", skill="wards")
    assert "Brace" not in "".join(await table.alex.suggestions("undo", "change"))
