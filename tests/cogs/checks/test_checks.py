import pytest

from tests.playing import markup_of
from tests.samples import MIKA, ORRIN, like

RESULT = """\
Mika · Touchy Stuff · Very Difficult
Failure
Rolled 75 − 10 skill = 65, needed below 27 (Agility 67 − 40) · 36% chance"""


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    return table


@pytest.mark.parametrize(
    "options",
    [
        {"skill": "touchy-stuff very-difficult"},
        {"skill": "touchy-stuff", "difficulty": "very-difficult"},
        {"skill": "Touchy Stuff · 10 · 76%", "difficulty": "Very Difficult · 36%"},
    ],
)
async def test_a_check_is_public_and_in_the_journal(table, options):
    table.dice.load(75)
    await table.alex.use("check", **options)
    assert table.sam.sees()[-1] == RESULT
    await table.restart()
    assert "Mika · Touchy Stuff · Very Difficult · Failure" in (await table.sam.use("log")).text


async def test_the_d6_example(table):
    await table.sam.bring(ORRIN)
    table.dice.load(6, 5, 4, 2, 5, 4, 2, 1)
    reply = await table.sam.use("check", skill="stealth 4")
    assert (
        reply.text
        == "Orrin · Stealth · Above Average\nSuccess\nRolled 17 (6, 5, 4, 2) against 12 (5, 4, 2, 1) · 46% chance"
    )
    assert (await table.sam.use("check", skill="stealth very-difficult")).refused("Above Average")
    assert (await table.alex.use("check", skill="prowl 4")).refused("Somewhat Easy")


async def test_autocomplete_shows_my_value_and_chance(table):
    alex = table.alex
    assert (await alex.suggestions("check", "skill", "lock"))[0] == "Touchy Stuff · [10 · 76%]"
    assert await alex.suggestions("check", "skill", "blade", difficulty="insane", modifier=20) == ["Blade · [12 · 11%]"]
    assert await alex.choices("check", "skill", "touchy very d") == {
        "Touchy Stuff Very Difficult · [10 · 36%]": "Touchy Stuff Very Difficult"
    }
    assert "Very Difficult · [36%]" in await alex.suggestions("check", "difficulty", skill="touchy stuff")
    assert await alex.suggestions("check", "difficulty", "insane 70", skill="touchy stuff") == ["Insane −70 · [6%]"]
    assert len(await table.sam.suggestions("check", "skill")) == 25


async def test_an_unclear_check_rolls_nothing_until_one_tap_settles_it(table):
    asked = await table.alex.use("check", skill="tuchy stuff difficult", note="the vault")
    assert asked.refused("Did you mean")
    await table.restart()
    asked_again = await table.alex.tap(asked, "Touchy Stuff")
    assert (asked_again.labels, table.dice.thrown) == (["Somewhat Difficult", "Very Difficult"], 0)
    table.dice.load(75)
    result = await table.alex.tap(asked_again, "Very Difficult")
    assert not result.private
    assert result.text == RESULT.replace("\n", "\n*“the vault”*\n", 1)
    assert (await table.alex.tap(asked_again, "Very Difficult")).refused("has been made")


async def test_who_may_check_whom(table):
    assert (await table.sam.use("check", skill="prowl")).refused("/newchar")
    assert (await table.sam.use("check", skill="prowl", character="Mika")).refused("Mika is Alex’s character")
    assert (await table.admin.use("check", skill="prowl", character=await table.reference("Mika"))).refused(
        "Mika is Alex’s"
    )
    assert (await table.gm.use("check", skill="prowl", character="Mika")).text.startswith("Mika · Prowl")


async def test_a_hidden_roll_leaves_no_trace(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    seen, log = table.alex.sees(), (await table.alex.use("log")).text
    table.dice.load(10, 90, 75)
    everyone = await table.gm.use("roll", skill="awareness")
    single = await table.gm.use("roll", skill="touchy-stuff very-difficult", character="mika")
    assert "Mika · Success" in everyone.text
    assert "Ren · Failure" in everyone.text
    assert single.text.startswith(RESULT)
    assert table.alex.sees() == [*seen, log]
    assert (await table.alex.use("log")).text == log


async def test_only_gms_roll_in_secret(table):
    for person in (table.alex, table.admin):
        assert (await person.use("roll", skill="awareness")).refused("/check")
    assert table.dice.thrown == 0


async def test_a_hidden_roll_for_a_mixed_party_says_who_was_left_out(table):
    await table.sam.bring(ORRIN)
    assert "Orrin · Awareness · Average" in (await table.gm.use("roll", skill="awareness")).text
    assert "Mika · left out" in (await table.gm.use("roll", skill="stealth")).text


async def test_an_opposed_check_shows_only_the_rivals_total(table):
    await table.sam.bring(like(MIKA, {"luck": 77}, name="Ren", skills={"awareness": 6}))
    table.dice.load(30, 49)
    reply = await table.alex.use("check", skill="prowl", against="ren", against_skill="awareness")
    assert (
        reply.all_text == "Mika · Prowl · against Ren’s Awareness\nSuccess\n"
        "Rolled 30 − 0 skill = 30, target 67 (Agility 67): margin 37 against 34"
    )
    assert (await table.alex.tap(reply, "Details")).refused("Only this table's GMs")
    working = await table.gm.tap(reply, "Details")
    assert working.private
    assert "Ren: Rolled 49 − 6 skill = 43, target 77 (Luck 77)" in working.text
    assert "% chance" in working.text


async def test_an_opposed_check_in_the_d6_game(table):
    await table.sam.bring(ORRIN)
    await table.gm.use("npc add", name="Guard", game="chaos")
    table.dice.load(2, 2, 2, 3, 3, 3, 3)
    reply = await table.gm.use("check", skill="stealth", character="orrin", against="guard", against_skill="awareness")
    public, private = reply.messages
    assert (public.ephemeral, private.ephemeral) == (False, True)
    assert reply.text.endswith("Failure\nRolled 9 (2, 2, 2, 3) against 9")
    assert "Guard: Rolled 9 (3, 3, 3)" in reply.all_text


async def test_opposed_checks_that_are_refused(table):
    await table.sam.bring(ORRIN)
    await table.admin.bring(like(MIKA, name="Ren"))
    assert (await table.alex.use("check", skill="awareness", against="orrin")).refused("different games")
    assert (await table.alex.use("check", skill="awareness", against="mika")).refused("itself")
    assert (await table.alex.use("check", skill="awareness insane", against="ren")).refused("in place of a difficulty")
    assert table.dice.thrown == 0


async def test_odds(table):
    await table.sam.bring(ORRIN)
    d100, d6 = await table.alex.use("odds", skill="touchy"), await table.sam.use("odds", skill="stealth")
    assert d100.private
    assert "`████░░░░░░` 36% Very Difficult" in d100.text
    assert "46% Above Average" in d6.text
    assert len(d6.text.splitlines()) == 11


async def test_a_thread_plays_at_its_parents_table_and_keeps_its_own_story(table):
    channel, gm = await table.other_table()
    table.channel = channel
    thread = table.thread()
    await table.sam.at(channel).bring(like(MIKA, name="Ren"))
    await table.sam.at(thread).use("check", skill="prowl", note="side scene")
    for person, reads in (
        (table.alex.at(thread), True),
        (table.alex.at(channel), False),
        (table.sam.at(channel), True),
        (gm, True),
    ):
        assert ("side scene" in (await person.use("log")).text) == reads


@pytest.mark.parametrize(
    "typed",
    [
        "@everyone",
        "**bold",
        "`tick",
        "||spoiler||",
        "[x](https://y.z)",
        "# big",
        "a\nb",
        "<@123456789012345678>",
        "_a_ ~~b~~",
        "> quote",
        "\\",
    ],
)
async def test_users_text_stays_text_and_pings_nobody(table, typed):
    await table.alex.use("character rename", name=typed)
    reply = await table.alex.use("check", skill="prowl", note=typed)
    plain = typed.replace("\n", " ").replace("@e", "@\u200be")
    assert reply.text.startswith(f"{plain} · Prowl · Moderate\n*“{plain}”*")
    assert (typed in markup_of(reply.messages[0]).replace(f"\\{typed}", "").replace("\\\\", "")) is False
    sent = [request.json["data"] for request in table.env.http_requests if request.path.endswith("/callback")]
    assert all(message["allowed_mentions"] == {"parse": []} for message in sent)
