"""A session of the 2d6 starter."""

import pytest

from tests.starters.sessions import Session, card, follow_ups

IDA = {"class": "schemer", "attributes": {"nerve": 1, "force": 0, "wits": 2, "charm": -1}}
MOVES = [
    ("schemer", "Take a Risk", {"skill": "charm"}, -1, ["come through clean", "names a price", "danger finds you"]),
    ("schemer", "Fight", {"skill": "nerve", "target": "ren"}, 1, ["6/6 → 4/6", "4/6 → 2/6", "where they want you"]),
    ("schemer", "Size Up", {}, 2, ["two questions", "one question", "too late"]),
    ("schemer", "Sway", {"skill": "force"}, 0, ["go along", "want something", "turn against"]),
    ("schemer", "Lend a Hand", {"skill": "wits", "target": "ren"}, 2, ["Ren · Forward", "their danger", "in the way"]),
    ("schemer", "Slip Away", {"skill": "nerve"}, 1, ["without a trace", "leave something", "cornered"]),
    ("schemer", "Patch Up", {"target": "ren"}, 2, ["much better", "hold for now", "worse than it looked"]),
    ("bruiser", "Break Through", {}, 0, ["Forward (+1", "Health 6/6 → 5/6", "everyone heard"]),
    ("fixer", "Know Someone", {}, -1, ["glad to help", "you owe them", "all too well"]),
    ("schemer", "Think Ahead", {}, 2, ["just the thing", "close enough", "in your bag"]),
]


@pytest.fixture
async def session(table):
    return await Session.start(table, "2d6", IDA)


@pytest.mark.parametrize(("playbook", "move", "options", "stat", "results"), MOVES)
async def test_each_move_has_its_own_three_results(table, playbook, move, options, stat, results):
    session = await Session.start(table, "2d6", IDA | {"class": playbook})
    forward = 0
    for total, outcome, words in zip((10, 7, 6), ("Full success", "Mixed success", "Miss"), results, strict=True):
        dice = total - stat - forward
        reply = await session.do(move, dice // 2, dice - dice // 2, **options)
        assert card(reply)[1].startswith(outcome)
        assert f" = {total} · " in reply.text
        assert words in reply.text
        assert ("XP 0 → 1" in reply.text) == (outcome == "Miss")
        forward = card(reply)[-1].startswith("Forward (+1")


async def test_a_move_takes_only_its_own_stats(session):
    assert card(await session.do("sway", 4, 4, skill="charm")) == [
        "Ida · Sway · Charm",
        "Mixed success",
        "They want something first.",
        "2d6 (4, 4) −1 = 7 · 42% chance",
    ]
    assert (await session.do("sway", skill="wits")).refused("Sway checks Charm or Force")


async def test_forward_lasts_for_one_roll(session):
    await session.do("size up", 4, 4)
    assert card(await session.check("force", 3, 3))[-1] == "2d6 (3, 3) +1 = 7 · with +1 Forward · 72% chance"
    assert card(await session.check("force", 3, 4))[-1] == "2d6 (3, 4) +0 = 7 · 58% chance"


async def test_luck_turns_a_miss_and_takes_back_its_xp(session):
    miss = await session.check("force", 1, 2)
    assert card(miss)[-1] == "XP 0 → 1"
    lucky = await session.tap(miss, "Get Lucky (1 Luck)")
    assert card(lucky)[1:4] == ["Full success", "Get Lucky: 2d6 (1, 2) +7 = 10", "Luck 3/3 → 2/3 · XP 1 → 0"]


async def test_five_xp_buy_an_advance(session):
    await session.gm.use("award", xp=6, character="ida")
    assert card(await session.do("advance wits"))[1:] == ["XP 6 → 1 · Wits 2 → 3"]
    await session.gm.use("award", xp=6, character="ida")
    assert (await session.do("advance wits")).refused("Advance Wits can't be used now")


async def test_a_playbook_raises_a_stat_and_keeps_its_move_to_itself(session):
    assert (await session.do("break through")).refused("Break Through is only for the class Bruiser.")
    draft = await session.ren.pick(await session.ren.use("newchar", name="Ivo"), "Pick a class", "Bruiser")
    await session.ren.tap(await session.ren.tap(draft, "Suggest"), "Finish")
    stats = await session.ren.suggestions("check", "skill", character="ivo")
    values = [int(stat.split("[")[1].split()[0].replace("−", "-")) for stat in stats]
    values[1] -= 1
    assert sorted(values) == [-1, 0, 1, 2]


async def test_an_npcs_attack_leaves_out_words_that_are_meant_for_a_player(session):
    await session.gm.use("npc add", name="Heavy")
    attack = await session.use(session.gm, "attack", 4, 4, character="heavy", target="ida")
    assert card(attack)[2] == "Heavy · Force · Mixed success · Rolled 9"


@pytest.mark.parametrize(
    ("faces", "offers"), [((3, 3, 1, 1), []), ((1, 1, 6, 6), []), ((1, 1, 3, 3), ["Get Lucky (1 Luck)"])]
)
async def test_luck_is_offered_on_an_opposed_check_only_if_it_wins_it(session, faces, offers):
    assert follow_ups(await session.use(session.ida, "check", *faces, skill="wits", against="ren")) == offers


async def test_an_attacks_card_tells_that_luck_took_back_the_xp_for_missing(session):
    missed = await session.use(session.ida, "attack", 1, 1, target="ren")
    assert "XP 1 → 0" in (await session.tap(missed, "Get Lucky")).text


async def test_rules_finds_a_move_or_a_follow_up_and_gives_its_purpose_first(session):
    move = await session.ida.use("rules", topic="size up")
    assert card(move)[0] == "Size Up"
    assert move.text.index("When you study") < move.text.index("checks Wits")
    assert "costs 1 Luck" in (await session.ida.use("rules", topic="get lucky")).text
    assert (
        "Size Up: When you study a place or a person; checks Wits"
        in (await session.ida.use("rules", topic="actions")).all_text
    )
    assert "Size Up" not in str(move.find("Look up")[1]["options"])


async def test_a_move_that_takes_the_last_of_their_health_says_that_they_are_down(session):
    await session.gm.use("character set", character="ida", trait="health", value=1)
    fought = await session.do("fight", 3, 4, skill="force", target="ren")
    assert "Health 1/6 → 0/6 · Down" in card(fought)
    assert "Ida · Down" in (await session.ren.use("log")).text
    assert "Down" not in (await session.gm.tap(fought, "Undo")).all_text


async def test_a_follow_up_does_not_give_again_a_forward_that_has_been_used(session):
    helped = await session.use(session.ren, "do", 3, 3, action="lend a hand", skill="wits", target="ida")
    assert "Forward" in (await session.check("wits", 3, 3)).text
    assert "Full success" in (await session.tap(helped, "Get Lucky", person=session.ren)).text
    assert "Forward" not in (await session.check("wits", 3, 3)).text


async def test_a_follow_up_keeps_a_forward_that_has_not_been_used(session):
    helped = await session.use(session.ren, "do", 3, 3, action="lend a hand", skill="wits", target="ida")
    await session.tap(helped, "Get Lucky", person=session.ren)
    assert "Forward" in (await session.check("wits", 3, 3)).text


async def test_a_recap_has_the_xp_that_a_missed_attack_marks(session):
    await session.meet("Heavy")
    await session.use(session.ida, "attack", 1, 1, target="Heavy")
    recap = await session.recap()
    assert ("XP 0 → 1" in recap, "Miss · Miss" in recap) == (True, False)


@pytest.mark.parametrize("had_fallen_before", [False, True])
async def test_the_recap_tells_only_the_outcome_that_stands(session, had_fallen_before):
    await session.meet("Heavy")
    await session.gm.use("fight start", character="ida, heavy")
    if had_fallen_before:
        await session.gm.use("damage", character="ida", amount=9)
        await session.gm.use("heal", character="ida", amount=1)
    else:
        await session.gm.use("damage", character="ida", amount=5)
    move = await session.do("fight", 3, 3, target="heavy", skill="nerve")
    assert "Down" in move.text
    await session.tap(move, "Get Lucky")
    await session.gm.use("fight end")
    recap = await session.recap()
    assert (recap.count("targets Heavy"), "· Down" in recap, "Ida fell" in recap) == (1, False, had_fallen_before)


async def test_a_follow_up_that_only_helps_someone_is_its_players_to_undo(session):
    helping = await session.use(session.ida, "check", 1, 1, skill="nerve", helping="ren")
    await session.tap(helping, "Get Lucky")
    assert "Undo" in helping.labels
    assert "Ren · help ends" in (await session.tap(helping, "Undo")).all_text


async def test_a_sessions_card_tells_that_a_follow_up_made_a_miss_hit_and_uses_latest_names(session):
    await session.gm.use("award", xp=1, character="ida")
    await session.gm.use("bag add", item="rope", character="ida")
    session.table.dice.load(1, 1)
    await session.ida.tap(await session.ida.use("attack", target="ren"), "Get Lucky")
    await session.ida.use("character rename", name="Vex")
    story = (await session.gm.use("session end")).text
    assert "Ida attacks Ren · Get Lucky" in story
    assert story.partition("Loot")[2].count("Vex · ") == 2


async def test_a_move_cannot_be_followed_up_once_its_target_has_gone(session):
    await session.meet("Heavy")
    move = await session.do("fight", 1, 1, target="heavy", skill="force")
    await session.gm.use("character give", character="heavy", user=session.ren)
    assert (await session.tap(move, "Get Lucky")).refused("when a target has gone")
