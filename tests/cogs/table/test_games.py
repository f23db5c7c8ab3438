"""A game from a file, at the table."""

import json

import pytest

from engine.actors import Actor
from engine.errors import Refusal
from engine.games import STARTERS
from storage.queries import games
from storage.store import TableLookup
from tests.playing import pdf_text
from tests.samples import HARBOUR, ODA, game_file, like, upload


async def teach(gm, *changes):
    reply = await gm.use("game import", file=game_file(HARBOUR, *changes))
    return await gm.tap(reply, "Replace") if reply.text.startswith("Replace") else reply


@pytest.fixture
async def table(table):
    await table.gm.tap(await teach(table.gm), "Make it")
    await table.alex.bring(ODA)
    return table


async def check(table, typed, *faces, **options):
    table.dice.load(*faces)
    return await table.alex.use("check", skill=typed, **options)


async def test_a_new_game_is_described_and_ready_at_once(bare_table):
    reply = await teach(bare_table.admin)
    assert reply.private
    assert "Odds for Small Boats 2 on Nerve 2\nEasy: 100%" in reply.text
    assert "joins the table" in (await bare_table.sam.use("newchar", name="Ivo", game="harbour", quick=True)).text
    assert "Anime" in (await bare_table.alex.use("newchar")).text
    assert (await teach(bare_table.sam)).refused("Only this table's GMs")


async def test_a_result_leads_with_the_outcome_and_shows_its_working(table):
    assert (await check(table, "brawl hard edge +1", 1, 4, 2)).text.splitlines() == [
        "Oda · Brawl · Hard, Edge",
        "At a cost",
        "The GM names a price.",
        "Rolled 8 · 3d6kh2 (4, 2; dropped 1) + 2 Muscle + 1 Brawl + 1 modifier − 2 Hard"
        " · needed at least 7 · 95% chance",
    ]
    assert (
        "Rolled 1 · 2d6 (1, 1) − 1 Wits · needed at least 7 · 42% chance" in (await check(table, "smarts", 1, 1)).text
    )


async def test_the_first_check_of_its_kind_has_the_chance_that_the_next_has(table):
    await teach(table.gm, "format = 1", "format = 1  # a file whose odds nobody has asked for")
    first, second = [(await check(table, "brawl hard edge +1", 1, 4, 2)).text for _ in range(2)]
    assert first.endswith("95% chance")
    assert second == first
    assert await table.rows("SELECT count(*) FROM lines WHERE roll LIKE '%\"chance\":0.9%'") == [(2,)]


async def test_a_player_is_down_at_0_health_and_no_sooner_even_if_its_top_falls_below_1(table):
    await teach(table.gm, "8 + muscle", "muscle - 9")
    assert "Rolled" in (await check(table, "brawl", 1, 1)).text
    await table.gm.use("damage", character="Oda", amount="1", direct=True)
    assert (await table.alex.use("check", skill="brawl")).refused("Oda is down")


@pytest.mark.parametrize(
    ("typed", "options", "title"),
    [
        ("edge hard brawl", {}, "Brawl · Hard, Edge"),
        ("brawl with edge", {"difficulty": "hard"}, "Brawl · Hard, Edge"),
        ("small boats", {"difficulty": "Hard, Edge"}, "Small Boats · Hard, Edge"),
        ("brawl edg", {}, "Brawl · Even, Edge"),
        ("brawl 3", {}, "Brawl · vs 3"),
        ("brawl vs -2", {}, "Brawl · vs −2"),
        ("brawl", {"difficulty": "-2"}, "Brawl · vs −2"),
        ("brawl difficulty:-2", {}, "Brawl · vs −2"),
        ("brawl hard at -2", {}, "Brawl · Hard"),
        ("brawl -2", {}, "Brawl · Even"),
    ],
)
async def test_a_check_as_people_type_it(table, typed, options, title):
    assert (await check(table, typed, **options)).text.splitlines()[0] == f"Oda · {title}"


async def test_a_question_carries_the_switches(table):
    asked = await check(table, "brwal hard edge")
    assert "Brawl · Hard, Edge" in (await table.alex.tap(asked, "Brawl")).text
    asked = await check(table, "brawl hard egde")
    assert "Brawl · Hard, Edge" in (await table.alex.tap(asked, "Hard, Edge")).text
    assert await table.alex.suggestions("check", "skill", "brawl hard edge") == ["Brawl Hard, Edge · [1 · 89%]"]


async def test_what_no_formula_uses_is_refused(table):
    await teach(table.gm, " + modifier - difficulty", "", "if(edge, 3d6kh2, 2d6)", "2d6")
    for typed, words in (("+1", "modifier"), ("hard", "difficulty"), ("2", "difficulty"), ("edge", "No formula")):
        assert (await check(table, f"brawl {typed}")).refused(words)
    assert (await table.alex.use("effect add", name="Lucky", modifier=1)).refused("no use for a modifier")
    assert (await table.gm.use("ask", skill="brawl +1")).refused("no use for a modifier")
    assert (await check(table, "brawl")).text.startswith("Oda · Brawl\n")
    page = await table.alex.pick(await table.alex.tap(await table.alex.use("sheet"), "Skills"), "Roll", "Brawl")
    assert "Oda · Brawl\n" in (await table.alex.pick(page, "How hard", "·")).all_text


async def test_what_only_shows_at_a_roll_is_answered_plainly(table):
    await teach(
        table.gm, "dice + attribute", "dice + (modifier * 500)d6 + 6 / skill + attribute", "nerve / 2", "1 / gossip"
    )
    assert (await check(table, "wits")).refused("divides by zero")
    assert (await check(table, "brawl +3")).refused("at most 1,000 dice")
    assert "chance" not in (await check(table, "brawl +1")).text
    assert "Guard ?" in await table.alex.sheet()


async def test_guided_creation(table):
    draft = await table.sam.use("newchar", name="Ivo")
    assert "Nerve −1 · Muscle 2 · Wits 1" in draft.text, "the second character leads with the second attribute"
    assert "Health 7/7" in (await table.sam.pick(draft, "Swap", "Nerve", "Muscle")).text
    assert "Health 10/10" in (await table.sam.pick(draft, "Swap", "Nerve", "Muscle")).text
    draft = await table.sam.tap(draft, "Next")
    assert "from 0 to 2" in (await table.sam.fill(draft, "Type them in", 3, 0, 0)).text
    assert "1 point more than you have" in (await table.sam.fill(draft, "Type them in", 2, 2, 0)).text
    draft = await table.sam.tap(draft, "Drop that typing")
    draft = await table.sam.pick(draft, "Add a point", "Brawl", "Gossip")
    table.dice.load(4)
    await table.sam.tap(draft, "Finish")
    sheet = await table.sam.sheet()
    assert all(words in sheet for words in ("Favours 4", "Muscle 2", "Gossip 1", "Skill points to spend 1"))
    pools = await table.sam.use("character spend")
    assert (await table.sam.fill(pools, "Skills ", "Brawl 2\nGossip 2")).refused("2 points, and you have 1")
    assert "Brawl 1 → 2" in (await table.sam.fill(pools, "Skills ", "Brawl 2\nGossip 1")).text


async def test_odds_list_every_outcome(table):
    text = (await table.alex.use("odds", skill="brawl edge")).text
    assert "89% Hard, Edge (2)\nClean: 52.3% · At a cost: 37%\nTrouble: 10.6%" in text


async def test_asks_hidden_rolls_help_and_opposed_checks(table):
    await table.sam.bring(like(ODA, name="Ivo"))
    asked = await table.gm.use("ask", skill="brawl hard edge", damage="3")
    table.dice.load(1, 1, 1)
    assert "89% chance" in (await table.alex.tap(asked, "Roll")).text
    assert "Health 7/10" in await table.alex.sheet()
    hidden = await table.gm.use("roll", skill="gossip edge")
    assert (hidden.private, hidden.text.count("% chance")) == (True, 2)
    table.dice.load(6, 6)
    await table.sam.use("check", skill="brawl", helping="oda")
    assert "+ 1 help" in (await check(table, "brawl")).text
    tied = await check(table, "brawl edge", 3, 3, 1, 3, 3, against="ivo")
    assert "Failure\nRolled 9 against 9" in tied.text


async def test_counters_rolls_and_corrections(table):
    assert "Favours 3 → 1" in (await table.alex.use("track", name="favours", change=-2)).text
    assert (await table.alex.use("track", name="favours", change=-2)).refused("can't go down")
    assert (await table.alex.use("track", name="favours", remove=True)).refused("can't be removed")
    assert (await table.alex.use("track", name="health", change=-2)).refused("like other counters")
    await table.alex.use("track", name="Rope", max=3)
    table.dice.load(2, 3, 4)
    assert "Total 50" in (await table.alex.use("dice", expression="bribe")).text
    assert "Total 3" in (await table.alex.use("dice", expression="1d6+guard")).text
    assert (
        "Health 10/10 → 11/11" in (await table.gm.use("character set", character="oda", trait="muscle", value=3)).text
    )
    written = json.loads((await (await table.alex.use("character export")).file())[1])
    assert written["counters"] == {"Health": 11, "Favours": 1, "Rope": {"now": 3, "most": 3}}
    await table.sam.bring(written | {"name": "Twin"})
    assert "Rope 3/3" in await table.sam.sheet()
    assert (await table.sam.use("character import", file=upload(like(ODA, {"muscle": 9})))).refused("from −2 to 3")


async def test_a_fight_keeps_an_npcs_numbers_from_players(table):
    await teach(table.gm, '"guard"', '"guard + 71 - 70"\narmour = "nerve"')
    await table.gm.use("npc add", name="Smuggler")
    await table.alex.use("character equip", item="boathook")
    table.dice.load(6, 1)
    await table.gm.tap(await table.gm.use("fight start", character="oda, smuggler"), "Next")
    table.dice.load(4, 4, 3)
    hit = await table.alex.play("Smuggler")
    assert hit.text.splitlines()[1:] == [
        "Hit · Smuggler: hurt",
        "Oda · Brawl · Clean · dice: 2d6 (4, 4) = 8",
        "Oda · Damage 1d6 (3) + 2 Muscle = 5",
    ]
    working = (await table.gm.tap(hit, "Details")).text
    assert all(
        words in working for words in ("71 − 70 = 1", "− 1 defence = 10", "takes 4 (5 − 1 armour)", "Health 5/9")
    )
    table.dice.load(6, 6, 6)
    back = (await table.gm.play("Oda")).text
    assert "Hit · Oda: Health 3/10" in back
    assert not any(words in back for words in ("Muscle", "Brawl 1", "Rolled", "(6"))
    assert "Oda attacks Smuggler · Boathook · Clean · Hit" in (await table.sam.use("log")).text
    own = (await (await table.alex.use("privacy export")).file())[1].decode()
    assert "defence" not in own
    assert "Smuggler" not in await table.alex.suggestions("rules", "topic", "npc")
    assert (await table.alex.use("rules", topic="NPCs")).refused("no skill or rule")
    assert "Smuggler: nerve 1" in (await table.gm.use("rules", topic="NPCs")).text
    assert (await table.alex.use("game export", game="harbour")).refused("Only this table's GMs")


async def test_an_attack_takes_switches_and_cover(table):
    await table.gm.use("npc add", name="Rat", like="smuggler")
    table.dice.load(6, 1)
    await table.gm.tap(await table.gm.use("fight start", character="oda, rat"), "Next")
    await table.gm.use("fight set", character="rat", cover=2)
    table.dice.load(1, 2, 3)
    missed = await table.alex.use("attack", target="rat", switches="edge")
    assert ("Fists · Edge\nMiss" in missed.text, "Cover" in missed.text) == (True, False)
    table.dice.load(6, 6, 6, 1)
    form = await table.alex.tap(await table.alex.use("fight show"), "More")
    hit = await table.alex.submit(form, [await table.reference("Rat")], ["Fists"], ["Edge"], "0")
    assert "3d6kh2" in hit.text
    assert (await table.alex.use("defend", defence="best")).refused("nothing to choose")


async def test_replacing_asks_first_and_loses_no_value(table):
    await check(table, "brawl", 6, 6)
    before = (await table.alex.use("log")).text
    gone = ("Brawl = {", "Boxing = {", '"Brawl"', '"Boxing"', '"Brawl"', '"Boxing"', "brawl = 1", "boxing = 1")
    changes = (*gone, '"force", min = -2, max = 3', '"force", min = -2, max = 1', '"Clean"', '"Great"')
    asked = await table.gm.use("game import", file=game_file(HARBOUR, *changes))
    assert "Oda · Health 10/10 → 9/9, Muscle 2 → 1, Brawl 1 goes out of sight, gains Boxing" in asked.text
    assert "Brawl 1" in await table.alex.sheet()
    await table.gm.tap(asked, "Replace")
    assert "Brawl" not in await table.alex.sheet()
    assert (await table.alex.use("log")).text.splitlines()[2:] == before.splitlines()[1:]
    await table.sam.bring(json.loads((await (await table.alex.use("character export")).file())[1]) | {"name": "Twin"})
    await teach(table.gm)
    for player in (table.alex, table.sam):
        sheet = await player.sheet()
        assert all(words in sheet for words in ("Brawl 1", "Muscle 2", "Health 10/10"))


async def test_an_old_replace_button_overwrites_nothing_newer(table):
    stale = await table.gm.use("game import", file=game_file(HARBOUR, "Hard = 2", "Hard = 3"))
    await teach(table.gm, "Hard = 2", "Hard = 4")
    assert (await table.gm.tap(stale, "Replace")).refused("out of date")


async def test_a_draft_outlives_a_new_version_unless_creation_has_changed(table):
    await table.sam.use("newchar", name="Ivo")
    await teach(table.gm, "Hard = 2", "Hard = 3")
    assert "under way" in (await table.sam.use("newchar")).text
    asked = await table.gm.use("game import", file=game_file(HARBOUR, "array = [2, 1, -1]", 'roll = "1d3"'))
    assert "1 unfinished character will start again" in asked.text
    await table.gm.tap(asked, "Replace")
    assert "Roll 1d3" in (await table.sam.use("newchar")).text


async def test_a_game_belongs_to_its_table(table):
    channel, gm = await table.other_table()
    assert "Harbour" not in (await gm.use("game list")).text
    await teach(gm, "Hard = 2", "Hard = 9")
    assert "− 2 Hard" in (await check(table, "brawl hard")).text
    away = table.elsewhere(table.alex)
    assert (await away.use("character import", file=upload(ODA))).refused("no game called “harbour”")
    for changes, words in ((('"harbour"', '"anime"'), "built-in"), (('"harbour"', '"port"'), "too similar")):
        assert (await teach(table.gm, *changes)).refused(words)
    await gm.use("setup", game="anime")
    await gm.use("game remove", game="harbour")
    asking = await table.alex.at(channel).use("character use", character="oda")
    assert (await gm.tap(asking, "Let them in")).refused("which this table would lack")


async def test_removing_is_refused_while_in_use_and_loses_nothing(table):
    await check(table, "brawl", 6, 6)
    assert (await table.gm.use("game remove", game="harbour")).refused("in use, by Oda")
    deleted = await table.alex.tap(await table.alex.use("character delete"), "Delete")
    assert (await table.gm.use("game remove", game="harbour")).refused("this table’s game")
    await table.gm.use("setup", game="anime")
    assert await (await table.gm.use("game remove", game="harbour")).file() == ("harbour.toml", HARBOUR.encode())
    assert "Oda · Brawl · Even · Clean" in (await table.alex.use("log")).text
    assert (await table.alex.tap(deleted, "Undo")).refused("which this table would lack")
    exported = await (await table.gm.use("table export")).file()
    await table.gm.tap(await table.gm.use("table erase"), "Erase")
    await table.gm.use("table import", file=exported)
    await teach(table.gm)
    await table.gm.use("undo", change="oda deleted")
    assert "Muscle 2" in await table.gm.sheet(character="oda")


async def test_a_tables_games_travel_and_outlive_the_cache(table, monkeypatch):
    await check(table, "brawl hard", 6, 6)
    away = table.elsewhere(table.alex)
    await away.use("table import", file=await (await table.gm.use("table export")).file())
    await table.gm.tap(await table.gm.use("table erase"), "Erase")
    monkeypatch.setattr(games, "GAME_CACHE", games.GameCache())
    assert "72% chance" in (await away.use("check", skill="brawl hard")).text
    assert await (await away.use("game export", game="harbour")).file() == ("harbour.toml", HARBOUR.encode())
    assert len(await table.rows("SELECT * FROM game_files")) == 1


async def test_a_files_words_stay_words(table):
    words = "@everyone <@1> #panic(1) *x* $y$"
    await teach(table.gm, "The GM names a price.", words, '"At a cost"', '"#panic(2) @here"', "Gossip", '"#panic(3)"')
    reply = await check(table, "brawl", 3, 3)
    assert words.replace("@e", "@\u200be") in reply.text
    text = pdf_text((await (await table.alex.use("character print")).file())[1])
    assert all(words in text for words in ("#panic(2)", "#panic(3)", "Muscle"))


@pytest.mark.parametrize("starter", STARTERS)
@pytest.mark.slow
async def test_a_starter_is_picked_in_setup_and_is_the_tables_to_change(bare_table, starter):
    gm, player = bare_table.admin, bare_table.alex
    await gm.use("setup", game=starter)
    draft = await player.tap(await player.use("newchar", name="Ivo"), "Suggest")
    await player.tap(draft, "Finish")
    [skill, *_] = (await player.choices("check", "skill")).values()
    assert "% chance" in (await player.use("check", skill=skill)).text
    await gm.use("npc add", name="Foe", count=2)
    await gm.use("fight start", character="ivo, all foe")
    assert (await player.use("attack", target="foe 1")).text.splitlines()[1].startswith(("Hit", "Miss"))
    name, data = await (await gm.use("game export", game=starter)).file()
    assert "already just like that" in (await gm.use("game import", file=(name, data))).text
    assert "Replace" in (await gm.use("game import", file=(name, data + b"# mine"))).labels


async def test_a_write_that_began_under_other_rules_is_refused(table):
    store = table.env.bot.store
    before = (await store.find_table(TableLookup(table.guild.id, table.channel.id))).table
    await teach(table.gm, "Hard = 2", "Hard = 3")
    actor = Actor(1, table.alex.id, "Alex", table.channel.id, 0, before, is_gm=False)
    with pytest.raises(Refusal, match="rules have just changed"):
        await store.write(actor, table.dice, 1).__aenter__()


async def test_damage_that_rests_on_an_npcs_defence_is_not_shown(table):
    await teach(table.gm, '"1d3"', '"total - 7"')
    await table.gm.use("npc add", name="Smuggler")
    await table.gm.use("fight start", character="smuggler")
    table.dice.load(5, 5)
    hit = await table.alex.use("attack", target="smuggler")
    assert ("Hit" in hit.text, "Damage" in hit.text) == (True, False)
    assert "damage: total − 7 = 6" in (await table.gm.tap(hit, "Details")).text


async def test_an_alias_carries_a_value_to_its_new_name_for_good(table):
    renamed = ("Gossip = {", 'Talk = { aliases = ["Gossip"],')
    await table.gm.use("character set", character="oda", trait="gossip", value=1)
    asked = await table.gm.use("game import", file=game_file(HARBOUR, *renamed))
    assert "Oda · Gossip 1 becomes Talk 1\n" in asked.text
    await table.gm.tap(asked, "Replace")
    await teach(table.gm, "Gossip", "Talk")
    assert "Talk 1 → 2" in (await table.gm.use("character set", character="oda", trait="talk", value=2)).text
    await teach(table.gm, "Gossip = {", 'Gossip = { aliases = ["Talk"],')
    assert "Gossip 2" in await table.alex.sheet()


async def test_a_new_version_meets_what_was_there_before_it(table):
    await table.alex.use("track", name="Rope", max=3)
    form = await table.sam.tap(await table.sam.tap(await table.sam.use("newchar"), "Next"), "Type them in")
    await teach(
        table.gm, "Gossip", "Aim", "[counters]", '[counters]\nRope = { max = "2d6" }', "wits = 0", "wits = 0, rope = 12"
    )
    assert "out of date" in (await table.sam.submit(form, 0, 0, 2)).text
    assert "Rope 2 2/3" in (await table.alex.use("track", name="rope 2", change=-1)).text
    assert "Rope 12/12" in (await table.gm.use("npc add", name="Smuggler")).text


async def test_an_award_moves_a_games_own_xp(table):
    await teach(table.gm, "[counters]", "[counters]\nXP = {}")
    assert "XP 0 → 50" in (await table.gm.use("award", xp=50)).text


async def test_dice_that_are_worked_out_show_as_they_came_to(table):
    await teach(table.gm, '"if(edge, 3d6kh2, 2d6)"', '"max(1d(muscle * 4)!, 1d6!)"')
    assert "max(1d8! (7), 1d6! (4)) + 2 Muscle" in (await check(table, "brawl", 7, 4)).text


async def test_a_sheet_gives_a_weapons_usual_damage_in_numbers(table):
    await teach(table.gm, '"1d3"', '"if(total > 12, 2d4, 1d4) + wits"')
    assert "Fists (1d4 − 1 damage)" in await table.alex.sheet()


async def test_an_alias_brings_back_a_value_and_an_effect_even_if_it_comes_late(table):
    await table.gm.use("effect add", name="Fury", character="oda", modifier=2, on="brawl")
    renamed = ("Brawl = {", "Scrap = {", "brawl = 1", "scrap = 1", *('skill = "Brawl"', 'skill = "Scrap"') * 2)
    await teach(table.gm, *renamed)
    assert "1 Scrap" not in (await check(table, "scrap", 1, 1)).text
    preview = await table.gm.use(
        "game import", file=game_file(HARBOUR, *renamed, "Scrap = {", 'Scrap = { aliases = "Brawl",')
    )
    assert "Scrap 0 → 1" in preview.text
    await table.gm.tap(preview, "Replace")
    assert "+ 1 Scrap + 2 Fury" in (await check(table, "scrap", 1, 1)).text
    await table.gm.use("character set", character="oda", trait="scrap", value=0)
    await teach(table.gm, *renamed, "Scrap = {", 'Scrap = { about = "fists", aliases = "Brawl",')
    assert "1 Scrap" not in (await check(table, "scrap", 1, 1)).text
