import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.samples import FIGHTER, MIKA, ORRIN, like

HOUR = 3600


@pytest.fixture
async def table(table):
    await table.alex.bring(FIGHTER)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def recap(person, **options):
    return (await (await person.use("log", **{"recap": True} | options)).file())[1].decode()


async def test_an_evening_is_told_as_it_happened(table):
    gm, alex = table.gm, table.alex
    await gm.use("session start", name="The vault job")
    await gm.use("note", text="Rain on the *roof*.")
    await table.env.advance_time(65 * 60)
    table.dice.load(75)
    await table.sam.use("check", skill="touchy", note="the lock")
    await gm.use("npc add", name="Guard", strength="weak")
    table.dice.load(90, 10, 80, 2)
    await gm.tap(await gm.use("fight start", character="mika, guard"), "Next")
    await alex.play("Guard")
    await gm.use("fight end")
    await gm.use("bag add", item="200 gold", character="party")
    await gm.use("bag give", item="200 gold split", character="party", to="everyone")
    await gm.use("award", xp=15, character="ren", note="nerve")
    await gm.tap(await gm.use("bag add", item="crown", character="mika"), "Undo")
    card = await gm.use("session end")
    for words in (
        "With Ren and Mika, run by Gail",
        ":t> *Rain on the *roof*.*",
        "2 rounds · Guard fell",
        "Mika · gold ×100",
    ):
        assert words in card.text

    saved = await alex.tap(card, "Save recap")
    name, data = await saved.file()
    assert (name, data.decode().split("## The story\n\n")[1].strip().splitlines()) == (
        "the-vault-job.md",
        [
            "> `0:00` Rain on the \\*roof\\*. (Gail)",
            "",
            "- `1:05` **Ren · Touchy Stuff · Moderate** · Success · “the lock”",
            "  - Rolled 75 − 10 skill = 65, needed below 67 (Agility 67) · 76% chance",
            "",
            "### A fight",
            "",
            "- `1:05` **Mika attacks Guard** · Katana · answer: Parry · Hit · Guard is down",
            "- `1:05` **The fight is over** · 2 rounds · Guard fell",
            "",
            "### Afterwards",
            "",
            "- `1:05` **Party** · gains gold ×200",
            "- `1:05` **Party gives to Mika** · gold ×100",
            "- `1:05` **Party gives to Ren** · gold ×100",
            "- `1:05` **Ren** · awarded · XP 0 → 15 · “nerve”",
            "",
            "## Loot",
            "",
            "- Mika · gold ×100",
            "- Ren · gold ×100",
            "",
            "## Gains",
            "",
            "- Ren · XP 0 → 15 · nerve",
        ],
    )
    printed = PdfReader(BytesIO((await saved.file(1))[1])).pages[0].extract_text()
    assert all(words in printed for words in ("The vault job", "Rain on the *roof*.", "1:05", "Mika attacks Guard"))

    await table.env.advance_time(24 * HOUR)
    await alex.use("dice", expression="d6")
    assert "Session 2 begins\nPreviously · The vault job" in (await gm.use("session start")).text


async def test_six_quiet_hours_part_sessions_unless_a_gm_has_started_one(table):
    for text, command in (("one", None), ("two", "session start"), ("three", None), ("four", None)):
        await table.alex.use("note", text=text)
        if command:
            await table.gm.use(command, name="By post")
        await table.env.advance_time(7 * HOUR)
    choices = list((await table.sam.choices("log", "session")).values())
    told = [await recap(table.sam, session=choice) for choice in choices]
    assert [[word for word in ("one", "two", "three", "four") if f"` {word} " in text] for text in told] == [
        ["three", "four"],
        ["two"],
        ["one"],
        ["one", "two", "three", "four"],
    ]


async def test_it_takes_in_public_threads_and_nothing_that_was_secret(table):
    for name, channel in (
        ("open", table.thread()),
        ("closed", table.thread(private=True)),
        ("side", table.guild.create_text_channel("side")),
    ):
        await table.gm.at(channel).use("note", text=f"{name} scene")
        await table.gm.at(channel).use("check", skill="wit", character="ren", note=f"{name} roll")
    await table.gm.at(channel).use("session start", name="Side plot")
    await table.gm.use("roll", skill="wit", note="hidden")
    await table.alex.use("check", skill="wit", blind=True, note="blind")
    await table.gm.use("note", text="butler", secret=True)
    for person in (table.sam, table.gm):
        text = await recap(person, session="whole")
        found = [
            words
            for words in ("open scene", "open roll", "closed", "side", "Side", "hidden", "blind", "butler")
            if words in text
        ]
        assert found == ["open scene", "open roll"]
    assert "butler" not in (await table.sam.use("log")).text
    assert "butler" in (await table.gm.use("reveal", roll="butler")).all_text
    assert "butler" in await recap(table.sam)


async def test_a_bare_reveal_asks_before_a_secret_note_and_undo_takes_its_words_back(table):
    await table.gm.use("roll", skill="wit")
    await table.gm.use("note", text="The duke is a vampire", secret=True)
    question = await table.gm.use("reveal")
    assert (question.private, question.labels[:2]) == (True, ["Reveal 1", "Reveal 2"])
    assert "vampire" not in "".join(table.sam.sees())
    await table.gm.tap(question, "Reveal 1")
    assert "vampire" in table.sam.sees()[-1]
    await table.gm.use("undo")
    await table.sam.use("log")
    assert "vampire" not in "".join(table.sam.sees())
    assert "vampire" in (await table.gm.use("log")).text


async def test_notes_and_sessions_can_be_undone_by_whoever_made_them(table):
    assert (await table.alex.use("note", text="x", secret=True)).refused("Only this table's GMs")
    note = await table.alex.use("note", text="A slip")
    assert "slip" not in (await table.sam.use("undo")).text
    await table.alex.use("undo")
    assert (note.text.startswith("Undone"), "slip" in await recap(table.sam)) == (True, False)
    await table.gm.use("session end")
    assert (await table.gm.use("session end")).refused("No session")
    await table.gm.use("undo")
    assert "The story" in (await table.gm.use("session end")).text
    await table.gm.tap(await table.gm.use("note", text="second thought", secret=True), "Undo")
    assert (await table.gm.use("reveal", roll="second thought")).refused("no secret")
    assert "second thought" not in "".join(table.alex.sees())


async def test_a_posted_story_loses_what_is_undone_and_loot_is_net(table):
    await table.alex.use("bag add", item="50 gold")
    await table.gm.use("session start")
    await table.alex.use("bag drop", item="50 gold")
    await table.alex.use("bag add", item="20 Gold")
    await table.alex.use("note", text="We met Bob")
    cards = [await table.gm.use("session end"), await table.gm.use("session start")]
    assert [("Bob" in card.text, "Loot" in card.text) for card in cards] == [(True, False)] * 2
    await table.gm.use("undo", change="met Bob")
    assert ["Bob" in card.text for card in cards] == [False, False]


async def test_a_long_recap_is_printed_in_volumes(table, monkeypatch):
    monkeypatch.setattr("cogs.ui.recap._VOLUME", 250)
    await table.gm.use("session start", name="Long")
    for text in ("one", "two", "three"):
        await table.alex.use("note", text=text)
    saved = await table.alex.use("log", recap=True)
    volumes = {
        name: PdfReader(BytesIO(data)).pages[0].extract_text() for name, data in [await saved.file(n) for n in (1, 2)]
    }
    assert {
        name: [word for word in ("one", "two", "three") if f"{word} (" in text] for name, text in volumes.items()
    } == {
        "long-1-of-2.pdf": ["one", "two"],
        "long-2-of-2.pdf": ["three"],
    }


async def test_a_secret_does_not_bridge_the_gap_between_two_evenings(table):
    for text in ("one", "two"):
        await table.alex.use("note", text=text)
        await table.env.advance_time(4 * HOUR)
        await table.gm.use("note", text="hush", secret=True)
        await table.env.advance_time(4 * HOUR)
    assert len(await table.sam.choices("log", "session")) == 2 + 1
    assert "` one " not in await recap(table.sam)


@pytest.mark.parametrize("since", ["clock", "note"])
async def test_a_bare_reveal_asks_once_there_has_been_any_newer_secret(table, since):
    await table.gm.use("roll", skill="wit")
    if since == "clock":
        await table.gm.use("clock", name="Ritual", secret=True)
    else:
        await table.gm.tap(await table.gm.use("note", text="hush", secret=True), "Undo")
    assert (await table.gm.use("reveal")).text.startswith("Reveal which?")


async def test_a_new_clock_is_not_posted_unasked_while_another_is_secret(table):
    await table.gm.use("clock", name="Vampire awakens", secret=True)
    question = await table.gm.use("clock", name="The vampire awakens", change=1)
    assert question.labels == ["Show a new one", "Keep a new one secret", "I mean Vampire awakens"]
    assert "●○○○" in (await table.gm.tap(question, "I mean")).text
    assert "ampire" not in "".join(table.sam.sees())
    await table.gm.tap(await table.gm.use("clock", name="Alarm", size=6, change=2), "Show a new one")
    assert "Alarm\n●●○○○○ 2/6" in table.sam.sees()[-1]


async def test_an_ask_says_so_when_its_difficulty_is_removed(table):
    await table.gm.use("house difficulty", name="Nasty", value=-30)
    await table.gm.use("ask", skill="agility", difficulty="Nasty")
    card = table.sam.newest()
    await table.gm.use("house remove", name="Nasty")
    assert ("Yet to roll" in card.text, "“Nasty” is not a difficulty" in card.text) == (False, True)


async def test_a_blind_ask_is_offered_with_all_its_answers_however_far_apart(table, monkeypatch):
    monkeypatch.setattr("cogs.ui.entries.MOST_OPTIONS", 2)
    asked = await table.gm.use("ask", skill="wit", blind=True)
    await table.alex.tap(asked, "Roll")
    for _ in range(6):
        await table.gm.use("roll", skill="1d6")
    await table.sam.tap(asked, "Roll")
    assert (await table.gm.suggestions("reveal", "roll"))[0].startswith("A blind ask, 2 answers")


async def test_a_renamed_character_is_counted_once_among_the_players(table):
    await table.sam.use("check", skill="wit")
    await table.sam.use("character rename", name="Renata")
    await table.sam.use("check", skill="wit")
    assert "With Mika and Renata\n" in await recap(table.sam)


async def test_a_players_log_has_a_gift_and_a_hit_from_another_channel_with_no_name(table):
    await table.person("Kit").bring(like(FIGHTER, name="Tess"))
    await table.gm.use("character give", character="Tess", user=table.sam)
    gm = table.gm.at(table.guild.create_text_channel("prep"))
    await gm.use("npc add", name="Zyzzyva", weapon="bow")
    await gm.use("bag add", item="apple", character="Zyzzyva")
    await gm.use("bag give", item="apple", character="Zyzzyva", to="Tess")
    table.dice.load(50)
    await gm.tap(await gm.use("attack", character="Zyzzyva", target="Tess"), "No defence")
    log = (await table.sam.use("log")).text
    assert ["apple 0 → 1" in log, "Tess · in an attack · " in log, "Zyzzyva" in log] == [True, True, False]
    assert "apple 0 → 1" not in (await table.alex.use("log")).text


async def test_a_check_against_several_rivals_is_told_with_how_many_it_beat(table):
    await table.gm.use("npc add", name="Guard", count=2)
    table.dice.load(30, 99, 2)
    await table.gm.use("roll", skill="touchy", character="ren", against="all guard")
    assert "Beats 1 of 2" in (await table.gm.suggestions("reveal", "roll"))[0]
    await table.gm.use("reveal")
    assert "Beats 1 of 2" in await recap(table.alex)


async def test_a_fight_that_outlasts_another_is_not_told_as_afterwards(table):
    await table.gm.use("fight start", character="mika, ren")
    aside = table.gm.at(table.thread())
    await aside.use("fight start")
    await aside.use("fight end")
    await table.gm.use("damage", character="ren", amount=1)
    assert "Afterwards" not in await recap(table.alex)
    await table.gm.use("fight end")
    await table.gm.use("note", text="Dawn")
    told = await recap(table.alex)
    assert re.findall(r"### (.*)", told) == ["2 fights at once", "Afterwards"]
    assert re.findall(r"\*\*(.* is over)", told) == ["One of the fights is over", "The fight is over"]


async def test_a_player_who_only_joined_a_fight_is_in_the_cast(table):
    await table.sam.tap(await table.gm.use("fight start", character="mika"), "Join")
    await table.gm.use("fight end")
    await table.gm.use("fight start", character="mika")
    told = await recap(table.alex)
    assert ("With Mika and Ren" in told, "Afterwards" in told) == (True, False)


async def test_training_is_among_the_gains_and_healing_is_not(table):
    await table.alex.bring(like(ORRIN, injury=5))
    await table.gm.use("downtime", time="3 months", character="Orrin", train="Stealth")
    recap = (await (await table.gm.use("log", recap=True)).file())[1].decode()
    assert re.fullmatch(r"- Orrin · Stealth \d → \d", recap.partition("## Gains")[2].strip())


async def test_a_secret_that_a_channel_and_its_thread_were_both_shown_is_told_once(table):
    await table.alex.bring(ORRIN)
    await table.gm.use("roll", skill="stealth", character="orrin")
    for gm in (table.gm, table.gm.at(table.thread())):
        await gm.use("reveal")
    recap = (await (await table.gm.use("log", recap=True)).file())[1].decode()
    assert recap.count("Stealth") == 1


@pytest.mark.parametrize("command", ["session start", "session end"])
async def test_a_threads_session_leaves_its_channels_alone(table, command):
    aside = table.gm.at(table.thread())
    await table.gm.use("session start", name="The mill")
    await aside.use("note", text="Rats below")
    await aside.use(command, name="Cellar")
    ended = (await table.gm.use("session end")).text
    assert ("The mill" in ended, "Rats below" in ended) == (True, True)
    assert any("Cellar" in name for name in await aside.suggestions("log", "session"))


async def test_a_handover_is_told_without_the_notes_that_stayed_behind(table):
    await table.sam.bring(like(MIKA, name="Ivo", notes="I stole the bell"))
    await table.gm.use("character give", character="Ivo", user=table.alex)
    told = await recap(table.alex)
    assert ("now played by Alex" in told, "notes" in told) == (True, False)


async def test_someone_who_was_down_before_a_fight_did_not_fall_in_it(table):
    await table.gm.use("damage", character="Ren", amount=99)
    await table.gm.use("fight start", character="Everyone")
    await table.gm.use("fight end")
    assert "**The fight is over** · Ren is down\n" in await recap(table.alex)
