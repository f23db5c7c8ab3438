import pytest

from tests.samples import FIGHTER, MIKA, ORRIN, like


@pytest.fixture
async def table(table):
    await table.alex.bring(like(MIKA, skills={"hit points": 20}, points={"extra": 9}))
    return table


async def spend(person, lines):
    await person.fill(await person.use("character spend"), "Extra", lines)


async def test_undo_says_what_it_did_and_goes_further_back(table):
    alex, before = table.alex, await table.alex.sheet()
    await alex.use("character rename", name="Mi")
    await alex.use("character equip", item="bow")
    await spend(alex, "Guns 4")
    await alex.tap(await alex.use("character delete"), "Delete")
    undone = [await alex.use("undo") for _ in range(4)]
    for reply, words in zip(
        undone, ("back in play", "Guns 4 → 0", "Bow (10 damage) → Unarmed", "Mika · renamed from Mi"), strict=True
    ):
        assert words in reply.text
    assert [reply.private for reply in undone] == [True, True, False, False]
    assert await alex.sheet() == before


async def test_a_later_change_to_something_else_stands(table):
    hit = await table.gm.use("damage", character="mika", amount=5)
    await table.alex.use("character equip", item="bow")
    award = await table.gm.use("award", points=2)
    await table.gm.use("character set", character="mika", trait="wit", value=7)
    await table.gm.tap(hit, "Undo")
    await table.gm.use("undo", change="awarded")
    sheet = await table.alex.sheet()
    assert all(words in sheet for words in ("HP 20/20", "Bow", "Wit 7", "Extra points 9"))
    assert (hit.text, hit.labels) == ("Undone\n~~Mika · damaged · HP 20/20 → 15/20~~", [])
    assert award.text.startswith("Undone")


async def test_changes_that_rest_on_one_are_named_and_undone_together_or_not_at_all(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("award", points=3)
    await spend(table.sam, "Guns 1")
    question = await table.gm.use("undo", change="awarded")
    assert "Guns 0 → 1" in question.text
    assert "Extra points 12" in await table.alex.sheet()
    await spend(table.sam, "Guns 2")
    question = await table.gm.tap(question, "Undo both")
    assert "Extra points 12" in await table.alex.sheet(), "a third has come since, so it asks again"
    await table.gm.tap(question, "Undo all 3")
    assert "Extra points 9" in await table.alex.sheet()
    assert ("Guns 0" in await table.sam.sheet(), "Extra points" in await table.sam.sheet()) == (True, False)


async def test_one_hit_of_several_is_undone_alone(table):
    first = await table.gm.use("damage", character="mika", amount=5)
    await table.gm.use("damage", character="mika", amount=3)
    assert (await table.gm.tap(first, "Undo")).labels == ["Redo"]
    assert "HP 17/20" in await table.alex.sheet()


async def test_a_player_cannot_redo_their_own_change_once_a_gm_has_undone_it(table):
    await table.alex.use("character equip", item="bow")
    _, redo = (await table.gm.use("undo", change="bow")).find("Redo")
    assert (await table.alex.send_control(table.alex.newest().messages[0], redo["custom_id"])).refused("Only a GM")


async def test_an_undo_does_not_tell_this_channel_what_was_done_in_another(table):
    thread = table.thread(private=True)
    table.env.backend.add_thread_member(thread.id, table.alex.id)
    assert not (await table.alex.at(thread).use("character equip", item="bow")).private
    undone = await table.alex.use("undo", change="bow")
    assert (undone.private, "Bow" in undone.text) == (True, True)
    assert "Bow" not in "".join([(await table.sam.use("log")).text, *table.sam.sees()])


async def test_a_player_cannot_undo_damage_by_undoing_what_lies_under_it(table):
    await table.alex.use("character equip", item="plastic full armour")
    await table.sam.bring(like(MIKA, name="Ren", weapon="dagger"))
    table.dice.load(50)
    await table.alex.tap(await table.sam.use("attack", target="mika"), "No defence")
    assert (await table.alex.use("undo", change="plastic")).refused("Only a GM can undo both")


async def test_a_change_that_a_later_one_rests_on_is_refused(table):
    await table.alex.use("character skill", name="Slings")
    await table.gm.use("character equip", character="mika", item="Sling", skill="slings", damage=2)
    assert (await table.gm.use("undo", change="own skill")).refused("rests on that one")


async def test_with_a_newer_change_at_the_table_it_shows_the_candidates(table):
    await table.sam.bring(like(MIKA, name="Ren", weapon="dagger"))
    await table.gm.use("award", points=3)
    table.dice.load(50)
    await table.alex.tap(await table.sam.use("attack", target="mika"), "No defence")
    asked = await table.gm.use("undo")
    assert asked.private
    assert [("attacked" in asked.text.splitlines()[2]), "Extra points 12" in await table.alex.sheet()] == [True, True]
    await table.gm.tap(asked, "Undo 1")
    assert "HP 20/20" in await table.alex.sheet()


async def test_undoing_an_arrival_asks_first_and_can_itself_be_undone(table):
    question = await table.alex.tap(await table.alex.use("undo"), "Delete Mika")
    assert "HP 20/20" in await table.alex.sheet()
    deleted = await table.alex.tap(question, "Delete")
    assert (await table.alex.use("sheet")).refused("/newchar")
    await table.alex.tap(deleted, "Redo")
    assert "HP 20/20" in await table.alex.sheet()


async def test_after_making_another_it_offers_to_bring_the_deleted_one_back(table):
    await table.alex.tap(await table.alex.use("character delete"), "Delete")
    await table.alex.use("newchar", name="Aiko", quick=True)
    await table.alex.tap(await table.alex.use("undo"), "Bring Mika back")
    assert (await table.alex.use("character list")).text.count("\n") == 2
    assert (await table.alex.sheet()).startswith("Aiko")


async def test_the_owner_hears_of_a_gms_private_change_and_the_table_of_a_rename(table):
    await spend(table.alex, "Guns 4")
    await table.gm.use("undo", change="spent")
    assert table.alex.sees()[-1] == f"<@{table.alex.id}> Gail has made a change to Mika. Your /log shows it."
    await table.alex.use("character rename", name="Mi")
    assert "Mi · renamed from Mika" in table.sam.sees()[-1]


async def test_a_change_is_found_however_old(table, monkeypatch):
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", 3)
    await table.gm.use("award", points=1, note="Über die Brücke")
    for value in range(1, 6):
        await table.gm.use("character set", character="mika", trait="wit", value=value)
    [label] = await table.gm.suggestions("undo", "change", "über")
    assert "Extra points 10 → 9" in (await table.gm.use("undo", change=label)).all_text


async def test_a_card_that_could_not_be_edited_is_redrawn_at_its_next_tap(table):
    hit = await table.gm.use("damage", character="mika", amount=5)
    await table.restart()
    table.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001)
    await table.gm.use("undo")
    assert hit.labels == ["Undo (GM)"]
    assert "undone already" in (await table.gm.tap(hit, "Undo")).all_text
    assert hit.labels == []


async def test_a_line_grows_with_the_change_and_not_with_the_sheet(table):
    await table.sam.bring(like(MIKA, name="Ren", awards=[{"points": n, "note": "x" * 300} for n in range(1, 201)]))
    await table.gm.use("award", points=1, character="ren")
    assert max(len(row.delta or "") for row in await table.rows("SELECT delta FROM lines")) < 1000
    await table.gm.use("undo")
    assert (await table.sam.open_sheet("More", "Advancement")).all_text.count("x" * 300) == 200


async def test_a_player_cannot_undo_damage_or_what_a_gm_did(table):
    await table.sam.bring(like(MIKA, name="Ren", weapon="dagger"))
    table.dice.load(50)
    hit = await table.alex.tap(await table.sam.use("attack", target="mika"), "No defence")
    assert (await table.alex.use("undo")).labels == ["Delete Mika"]
    assert (await table.sam.tap(hit, "Undo")).refused("Only a GM")
    ruling = await table.gm.use("damage", character="mika", amount=1)
    assert (await table.alex.tap(ruling, "Undo")).refused("Only a GM")
    await table.gm.use("character rename", character="mika", name="Mi")
    await table.admin.pick(await table.admin.use("setup"), "Choose the GMs", table.admin.member)
    assert (await table.gm.use("undo")).refused("no change to undo")
    assert "HP 16/20" in await table.alex.sheet()


async def test_spent_points_stand_once_the_character_has_rolled_but_a_hidden_roll_gives_nothing_away(table):
    await spend(table.alex, "Guns 4")
    await table.gm.use("roll", skill="guns", character="mika")
    assert "Guns 4 → 0" in (await table.alex.use("undo")).text
    await spend(table.alex, "Guns 4")
    await table.alex.use("check", skill="guns")
    assert "Guns" not in (await table.alex.use("undo")).text
    assert (await table.alex.use("undo", change="guns")).refused("Play has gone on since Mika")


async def test_it_never_erases_a_roll_or_a_drafts_dice(table):
    await table.sam.use("newchar", name="Ren")
    await table.sam.use("dice", expression="d20")
    assert (await table.sam.use("undo")).refused("Rolls always stand")
    await table.sam.use("newchar", quick=True)
    assert (await table.sam.use("undo")).labels == ["Delete Ren"]


async def test_a_deleted_character_cannot_come_back_under_a_name_that_is_now_taken(table):
    deleted = await table.alex.tap(await table.alex.use("character delete"), "Delete")
    await table.alex.bring(MIKA)
    assert (await table.alex.tap(deleted, "Undo")).refused("already")


async def test_undoing_a_gift_returns_it_to_its_player(table):
    await table.gm.use("character give", character="mika", user=table.sam)
    await table.gm.use("undo")
    assert "Played by Alex" in await table.alex.sheet()
    assert (await table.sam.use("sheet")).refused("/newchar")


async def test_a_players_suggestions_reach_past_what_only_a_gm_could_undo(table, monkeypatch):
    monkeypatch.setattr("cogs.ui.entries.MOST_OPTIONS", 2)
    await table.alex.use("bag add", item="rope")
    await table.gm.use("npc add", name="Rat", strength="weak")
    for _ in range(3):
        await table.gm.use("heal", character="Mika", amount="1000")
        await table.gm.use("attack", character="Rat", target="Mika")
        table.dice.load(50)
        await table.alex.play("No defence")
    assert "rope" in (await table.alex.suggestions("undo", "change"))[0]


async def test_a_suggestion_counts_all_whom_its_change_was_to(table, monkeypatch):
    monkeypatch.setattr("cogs.ui.entries.MOST_OPTIONS", 2)
    for name, count in (("Rat", 1), ("Bandit", 9), ("Wolf", 1)):
        await table.gm.use("npc add", name=name, count=count)
    found = await table.gm.suggestions("undo", "change")
    assert [label.partition(":")[0] for label in found] == ["Wolf", "Bandit 1 and 8 others"]


async def test_an_undone_rename_is_struck_out_as_it_was_read(table):
    renamed = await table.alex.use("character rename", name="Ghost")
    await table.alex.use("undo")
    assert renamed.text == "Undone\n~~Ghost · renamed from Mika~~"


async def test_the_log_calls_a_game_from_a_file_by_its_name(table):
    await table.gm.use("setup", game="lamplight")
    assert "its game is now Lamplight, the game Lamplight is added" in (await table.gm.use("log")).text


async def test_a_sessions_start_and_end_are_told_apart_among_the_changes_to_undo(table):
    await table.gm.use("session start")
    await table.gm.use("session end")
    changes = [change.partition(" #")[0] for change in await table.gm.suggestions("undo", "change")]
    assert changes[:2] == ["The session ends", "A session starts"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("damage", {"character": "everyone", "amount": 6}),
        ("award", {"xp": 10}),
        ("bag add", {"character": "everyone", "item": "10 gold each"}),
        ("bag give", {"character": "mika", "to": "ren", "item": "rope"}),
    ],
)
@pytest.mark.parametrize("lines_at_once", [1, 200])
async def test_a_change_to_several_says_so_however_it_is_found(table, monkeypatch, command, options, lines_at_once):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.alex.use("bag add", item="rope")
    await table.gm.use(command, **options)
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", lines_at_once)
    assert (await table.gm.suggestions("undo", "change", "ren"))[0].startswith("Ren and another: ")
    assert (await table.gm.suggestions("undo", "change"))[0].startswith("Mika and another: ")


async def test_a_gm_finds_a_hit_by_its_attacker(table, monkeypatch):
    await table.gm.use("npc add", name="Ogre")
    await table.alex.tap(await table.gm.use("attack", character="ogre", target="mika"), "No defence")
    await table.gm.use("character rename", character="ogre", name="Vampire")
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", 2)
    for value in (1, 2):
        await table.gm.use("character set", character="mika", trait="wit", value=value)
    assert (await table.gm.suggestions("undo", "change", "vampire"))[1].startswith("Mika: attacked by Vampire, HP")
    assert await table.alex.suggestions("undo", "change", "vampire") == []


async def test_a_whisper_to_several_says_so_among_the_changes(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("note", text="Run", to="everyone")
    assert (await table.gm.suggestions("undo", "change", "ren"))[0].startswith("Gail whispers to Mika and another")


@pytest.mark.parametrize(
    ("character", "healing", "left"),
    [(FIGHTER, 20, "HP 13/25"), (FIGHTER, 4, "HP 13/25"), (ORRIN, 10, "Injury 12")],
    ids=["in full", "in part", "d6"],
)
async def test_undoing_a_hit_that_was_healed_cancels_no_later_hit(table, character, healing, left):
    await table.sam.bring(like(character, name="Tess"))
    first = await table.gm.use("damage", character="tess", amount=10, direct=True)
    await table.gm.use("heal", character="tess", amount=healing)
    await table.gm.use("damage", character="tess", amount=12, direct=True)
    await table.gm.tap(await table.gm.tap(first, "Undo"), "Undo both")
    assert left in await table.sam.sheet()


async def test_a_hit_is_undone_alone_if_the_healing_since_was_needed_anyway(table):
    await table.sam.bring(like(FIGHTER, name="Tess"))
    await table.gm.use("damage", character="tess", amount=6, direct=True)
    second = await table.gm.use("damage", character="tess", amount=10, direct=True)
    await table.gm.use("heal", character="tess", amount=6)
    await table.gm.use("damage", character="tess", amount=12, direct=True)
    await table.gm.tap(second, "Undo")
    assert "HP 13/25" in await table.sam.sheet()


async def test_a_gm_is_told_in_which_other_channel_each_change_was_made(table):
    thread = table.thread()
    for gm in (table.gm, table.gm.at(thread)):
        await gm.use("fight start")
    elsewhere, here = (await table.gm.use("undo", change="fight")).text.splitlines()[2:]
    assert (f"<#{thread.id}>" in elsewhere, "<#" in here) == (True, False)


async def test_a_bare_undo_after_rolling_for_someone_absent_takes_back_only_their_damage(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    ask = await table.gm.use("ask", skill="wit", damage=5)
    table.dice.load(99, 99)
    await table.alex.tap(ask, "Roll")
    await table.gm.pick(ask, "GM: roll", await table.reference("Ren"))
    undone = (await table.gm.use("undo")).text
    assert ("Ren · HP" in undone, "Mika" in undone) == (True, False)


async def test_a_player_whose_latest_change_needs_a_gm_is_offered_the_earlier_ones(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("damage", character="ren", amount=5)
    await table.alex.use("bag add", item="cat")
    await table.alex.use("heal", character="ren", amount=1)
    offered = await table.alex.use("undo")
    assert offered.refused("only a GM can undo that")
    assert "cat 1 → 0" in (await table.alex.tap(offered, "Undo 1")).text


async def test_a_players_list_calls_a_character_by_its_present_name(table):
    await table.alex.use("character rename", name="Mi")
    await table.sam.use("note", text="Day 2")
    assert "Delete Mi" in (await table.alex.use("undo")).labels


async def test_a_player_is_told_when_a_change_to_their_sheet_is_undone_from_another_channel(table):
    await table.gm.at(table.guild.create_text_channel("mill")).use("award", xp=20)
    await table.gm.use("undo", change="awarded")
    assert "Gail has made a change to Mika" in table.alex.newest().text
