"""/ask, blind checks, /reveal, /dice, /log and /luck."""

import pytest

from tests.playing import Reply
from tests.samples import MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def test_results_gather_on_one_card_that_works_days_later(table):
    card = await table.gm.use("ask", skill="awareness", note="a twig snaps")
    assert "Yet to roll: Mika, Ren" in card.text
    table.dice.load(10, 90)
    await table.alex.tap(card, "Roll")
    assert (await table.alex.tap(card, "Roll")).refused("rolls once")
    assert "Yet to roll: Ren\nMika · Success\nRolled 10" in card.text
    await table.restart()
    await table.env.advance_time(5 * 24 * 3600)
    await table.sam.tap(card, "Roll")
    assert "Ren · Failure" in card.text
    assert "Yet to roll" not in card.text
    assert (await table.admin.tap(card, "Roll")).refused("/newchar")


async def test_a_gm_rolls_for_the_absent_and_closes_the_card(table):
    card = await table.gm.use("ask", skill="awareness")
    message, roll = card.find("Roll")
    assert (await table.alex.pick(card, "GM: roll for", await table.reference("Ren"))).refused("Only this table's GMs")
    assert (await table.alex.tap(card, "Close")).refused("Only this table's GMs")
    await table.gm.pick(card, "GM: roll for", await table.reference("Ren"))
    await table.gm.tap(card, "Close")
    assert "Did not roll: Mika\nRen · " in card.text
    assert (await table.alex.send_control(message, roll["custom_id"])).refused("closed")


async def test_an_ask_says_who_cannot_roll_it_and_refuses_what_nobody_can(table):
    await table.admin.bring(ORRIN)
    assert "Orrin is left out. There is no Prowl" in (await table.gm.use("ask", skill="prowl very easy")).text
    assert (await table.gm.use("ask", skill="xyzzy")).refused("no skill")


async def test_a_blind_ask_is_read_by_gms_alone_until_it_is_revealed(table):
    table.dice.load(10, 90)
    card = await table.gm.use("ask", skill="awareness", blind=True)
    for person in (table.alex, table.sam):
        await person.tap(card, "Roll")
    assert "Mika · has rolled\nRen · has rolled" in card.text
    assert (await table.alex.tap(card, "Read")).refused("Only this table's GMs")
    read = await table.gm.tap(card, "Read")
    assert read.private
    await table.gm.tap(read, "Reveal")
    assert "Mika · Success" in table.sam.sees()[-1]


async def test_a_blind_check(table):
    table.dice.load(75)
    card = await table.alex.use("check", skill="touchy stuff", blind=True)
    assert not card.private
    assert "75" not in card.text
    assert "Touchy Stuff · Moderate · blind" in (await table.alex.use("log")).text
    assert "Success\nRolled 75" in (await table.gm.tap(card, "Read")).text
    [label] = await table.gm.suggestions("reveal", "roll")
    revealed = await table.gm.use("reveal", roll=label)
    assert [message.ephemeral for message in revealed.messages] == [True, False], "onlookers can't read the label"
    assert "Success\nRolled 75" in table.sam.sees()[-1]
    assert "Moderate · Success" in (await table.alex.use("log")).text


async def test_reveal_publishes_the_stored_roll_less_the_note_and_npc_numbers(table):
    await table.gm.use("npc add", name="Spy")
    await table.gm.use("roll", skill="1d20", note="older")
    table.dice.load(20, 41)
    await table.gm.use(
        "roll", skill="awareness", character="mika", against="spy", against_skill="prowl", note="he is the traitor"
    )
    await table.restart()
    revealed = await table.gm.use("reveal")
    assert not revealed.private
    assert revealed.text.startswith(
        "Mika · Awareness · against Spy’s Prowl\nFailure\n"
        "Rolled 20 − 0 skill = 20, target 23 (Luck 23): margin 3 against 15\n"
        "*Revealed: a hidden roll, made on <t:"
    )
    assert (await table.gm.use("reveal")).labels == ["Reveal 1"], "an older one is only offered"
    log = (await table.alex.use("log")).text
    assert ("Spy" in log, "traitor" in log, "older" in log) == (True, False, False)


async def test_a_roll_revealed_in_a_thread_stays_there(table):
    await table.gm.use("roll", skill="awareness", character="mika")
    await table.gm.at(table.thread()).use("reveal")
    assert "Awareness" not in (await table.alex.use("log")).text


async def test_dice_and_a_repeat_that_says_so(table):
    table.dice.load(3, 4, 6, 6)
    first = await table.admin.use("dice", expression="2d6 + 3>=11 fire")
    assert (
        first.text == "Ada · 2d6 + 3 ≥ 11\n*“fire”*\nTotal 10 · Failure\n2d6 (3, 4) + 3 ≥ 11 · 42% chance\n"
        "*Read as: compare the total*"
    )
    again = await table.sam.tap(first, "Roll again")
    assert again.text.startswith("Sam · 2d6 + 3 ≥ 11 · Repeat\n*“fire”*\nTotal 15 · Success")
    assert "a repeat" in (await table.alex.use("log")).text


@pytest.mark.parametrize("typed", ["500d100", "20 50d1000000dl25", "20 " + "+".join(["1d9"] * 49), "400d2!"])
async def test_the_largest_rolls_fit(table, typed):
    assert "Total" in (await table.alex.tap(await table.alex.use("dice", expression=typed), "Roll again")).text


async def test_private_and_hidden_dice_stay_so_when_rolled_again(table):
    seen = table.sam.sees()
    own = await table.alex.tap(await table.alex.use("dice", expression="d20", private=True), "Roll again")
    await table.gm.tap(await table.gm.use("roll", skill="2d6+1"), "Roll again")
    assert table.sam.sees() == seen
    await table.alex.tap(own, "Reveal")
    assert "a private repeat roll" in table.sam.sees()[-1]


async def test_a_player_who_types_roll_from_habit_is_offered_it_in_public(table):
    offer = await table.alex.use("roll", skill="1d20")
    assert (offer.private, table.dice.thrown) == (True, 0)
    table.dice.load(17)
    await table.alex.tap(offer, "Roll 1d20")
    assert "Total 17" in table.sam.sees()[-1]


async def test_dice_work_in_a_direct_message_where_table_commands_are_not_offered(table):
    user = table.alex.member.user
    await user.send_dm("hello")
    assert set(user.available_commands()) == {"dice", "odds", "privacy export", "privacy forget"}
    reply = Reply(await user.slash("dice", expression="d1+4"))
    assert "Total 5" in Reply(await user.click(reply.messages[0], label="Roll again")).text


async def test_the_log_pages_filters_and_marks_secrets(table):
    for number in range(14):
        await table.alex.use("check", skill="wit", note=f"try {number}.")
    await table.gm.use("roll", skill="wit", character="ren", note="hush")
    log = await table.gm.use("log")
    assert log.text.splitlines()[1].startswith("🔒 Secret · Ren · Wit")
    assert log.text.splitlines()[2].startswith("Rolled ")
    assert "try 13." in log.text.splitlines()[3]
    assert "try 0." not in log.text
    assert "try 0." in (await table.gm.tap(log, "Older")).text
    assert "Mika" not in (await table.gm.use("log", character="ren")).text


async def test_a_recap_has_no_secrets_even_for_a_gm(table):
    await table.alex.use("check", skill="wit", note="a riddle")
    await table.alex.use("check", skill="charm", blind=True)
    await table.gm.use("roll", skill="prowl")
    await table.gm.use("npc add", name="Spy")
    name, data = await (await table.gm.tap(await table.gm.use("log"), "Save recap")).file()
    assert (name, "Mika · Wit · Moderate" in data.decode()) == ("1-january-2026.md", True)
    assert not any(word in data.decode() for word in ("Charm", "Prowl", "Spy"))


async def test_luck_is_honest_about_small_samples_and_counts_only_what_i_may_read(table):
    assert (await table.alex.use("luck")).refused("no rolls")
    table.dice.load(5, 95, 5, 5, 5)
    for _ in range(2):
        await table.alex.use("check", skill="touchy stuff")
    await table.sam.use("check", skill="touchy stuff")
    await table.alex.use("check", skill="touchy stuff", blind=True)
    await table.gm.use("roll", skill="touchy stuff", character="mika")
    own = await table.alex.use("luck")
    assert "1 of 2 passed, and their chances add up to 1.5\nToo few to tell" in own.text
    assert "1–10: 1 (0.2)" in own.text
    assert (await own.file())[1].startswith(b"\x89PNG")
    assert "2 of 3 passed" in (await table.alex.use("luck", table=True)).text
    assert "4 of 5 passed" in (await table.gm.use("luck", table=True)).text


@pytest.mark.parametrize("command", ["ask", "roll"])
async def test_a_group_check_never_means_different_skills_for_different_people(table, command):
    await table.admin.bring(ORRIN)
    asked = await table.gm.use(command, skill="da")
    assert (asked.labels, table.dice.thrown) == (["Damage", "Dancing"], 0)
    assert "Dancing · Average" in (await table.gm.tap(asked, "Dancing")).text


async def test_a_blind_checks_note_stays_in_its_own_channel(table):
    await table.gm.at(table.thread()).use("check", skill="wit", character="mika", blind=True, note="poison")
    revealed = (await table.gm.use("reveal")).text
    assert ("Mika · Wit" in revealed, "poison" in revealed) == (True, False)


async def test_the_card_keeps_up_when_an_npc_who_was_left_out_gets_up(table):
    await table.gm.use("npc add", name="Rat")
    await table.gm.use("check", skill="wit", character="Rat")
    await table.gm.use("damage", character="Rat", amount=99)
    card = await table.gm.use("ask", skill="wit", character="Mika, Rat")
    assert "Rat is left out. They are down." in card.text
    await table.gm.use("heal", character="Rat", amount=1)
    assert "Yet to roll: Mika, Rat" in card.text


async def test_a_finished_ask_waits_on_no_newcomer_though_one_may_still_roll(table):
    card = await table.gm.use("ask", skill="awareness")
    for player in (table.alex, table.sam):
        await player.tap(card, "Roll")
    lee = table.person("Lee")
    await lee.use("newchar", name="Taro", quick=True)
    assert "A roll" not in (await lee.use("party")).text
    assert "Taro" not in card.text
    await lee.tap(card, "Roll")
    assert "Taro" in card.text


async def test_taking_a_character_who_has_answered_leaves_a_player_their_own_roll(table):
    card = await table.gm.use("ask", skill="awareness")
    await table.sam.tap(card, "Roll")
    await table.gm.use("character give", character="Ren", user=table.alex)
    assert "Yet to roll: Mika" in card.text
    await table.alex.tap(card, "Roll")
    assert "Mika · " in card.text
    await table.alex.use("character use", character="Ren")
    assert (await table.alex.tap(card, "Roll")).refused("rolls once")


async def test_a_character_who_has_answered_does_not_again_after_a_spell_as_an_npc(table):
    card = await table.gm.use("ask", skill="awareness")
    await table.sam.tap(card, "Roll")
    await table.gm.use("character give", character="Ren", npc=True)
    await table.gm.use("character give", character="Ren", user=table.sam)
    assert "Yet to roll: Mika\n" in card.text
    assert (await table.sam.tap(card, "Roll")).refused("rolls once")


async def test_an_ask_is_refused_while_the_whole_party_is_away(table):
    for player in (table.alex, table.sam):
        await player.use("character away")
    assert (await table.gm.use("ask", skill="awareness")).refused("whole party is away")


@pytest.mark.parametrize("asked", ["Everyone", "Mika, Ren", "Mika"])
async def test_someone_who_was_left_out_is_not_waited_on_once_healed(table, asked):
    await table.gm.use("damage", character="Mika", amount=99)
    card = await table.gm.use("ask", skill="awareness", damage=1, character=asked)
    await table.sam.tap(card, "Roll")
    await table.gm.use("heal", character="Mika", amount=99)
    assert "A roll" not in (await table.alex.use("party")).text


@pytest.mark.parametrize(("typed", "skill"), [("hide", "Prowl"), ("haggle", "Bargain"), ("notice", "Awareness")])
async def test_an_everyday_verb_finds_its_skill(table, typed, skill):
    assert (await table.alex.suggestions("check", "skill", typed))[0].startswith(skill)


@pytest.mark.parametrize(
    ("skill", "faces", "ending"),
    [("prowl", (5, 99), "Moderate, 1 of 2 passed"), ("prowl", (98, 99), "Moderate, Failure")],
)
async def test_a_groups_secret_roll_is_not_listed_under_its_first_outcome(table, skill, faces, ending):
    table.dice.load(*faces)
    await table.gm.use("roll", skill=skill, character="Everyone")
    [listed] = await table.gm.suggestions("reveal", "roll")
    assert listed.partition(" #")[0].endswith(ending)
