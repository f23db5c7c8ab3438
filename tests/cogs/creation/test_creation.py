import pytest

from engine.games import BUILT_IN
from storage.rows import settings_from, table_of
from tests import coin_game
from tests.samples import MIKA, upload

SCORES = (41, 67, 50, 88, 1, 100, 23, 58)


async def test_by_suggestion_it_takes_two_taps_with_no_set_up(bare_table):
    alex = bare_table.alex
    bare_table.dice.load(*SCORES, 30)
    screen = await alex.use("newchar", name="Mika")
    assert screen.private
    assert "Agility 67 · 33 points" in screen.text
    for _ in range(2):
        assert {"Back", "Suggest"} <= set(screen.labels)
        assert all(words in screen.text for words in ("points left", "HP ", "Damage +", "km/h"))
        screen = await alex.tap(screen, "Suggest")
    assert bare_table.sam.sees() == []
    await alex.tap(screen, "Finish")
    [card] = bare_table.sam.sees()
    assert "Mika joins the table" in card
    assert "rolled 1 set of attributes at this table" in card
    assert "Left to spend" not in await alex.sheet()


async def test_by_hand_a_form_is_prefilled_and_leftover_points_can_be_spent_later(table):
    alex = table.alex
    table.dice.load(*SCORES, 30)
    screen = await alex.tap(await alex.use("newchar", name="Mika"), "Next")
    assert "Only 1 HP" in screen.text
    screen = await alex.fill(screen, "Agility", 3, "", 0, 10)
    assert list((await alex.tap(screen, "Agility")).blanks.values()) == ["3", "0", "0", "10"]
    await alex.tap(screen, "Finish")
    await alex.tap(await alex.fill(await alex.use("character spend"), "Extra", "Growl 27"), "Keep")
    sheet = await alex.sheet()
    assert all(words in sheet for words in ("Touchy Stuff 10", "Growl 27", "Agility points 20", "Extra points 3"))


async def test_a_refused_form_keeps_the_typing(table):
    alex = table.alex
    table.dice.load(*SCORES, 30)
    screen = await alex.fill(await alex.tap(await alex.use("newchar", name="Mika"), "Next"), "Agility", 30, 2, 2, 0)
    assert "Take off 1" in screen.text
    assert "33 points left" in screen.text
    assert list((await alex.tap(screen, "Agility")).blanks.values()) == ["30", "2", "2", "0"]


async def test_the_tables_method_lets_scores_be_swapped(table):
    await table.gm.pick(await table.gm.use("setup"), "Change the rolling method", "Assign")
    table.dice.load(*SCORES, 30)
    screen = await table.alex.use("newchar", name="Mika")
    assert "Strength 100" in (await table.alex.pick(screen, "Swap two", "Strength", "Charisma")).text


async def test_a_draft_survives_a_timeout_and_a_restart_with_its_dice_and_buttons(table):
    alex = table.alex
    screen = await alex.tap(await alex.use("newchar", name="Mika"), "Next")
    form, thrown, before = await alex.tap(screen, "Extra"), table.dice.thrown, screen.text
    await table.restart()
    await table.env.advance_time(3 * 24 * 3600)
    assert before.partition("⚠")[0] in (await alex.use("newchar")).text
    screen = await alex.submit(form, "Cooking 1")
    await alex.tap(await alex.tap(await alex.tap(screen, "Back"), "Next"), "Finish")
    assert "Cooking 1" in await alex.sheet()
    assert table.dice.thrown == thrown


async def test_five_people_create_at_once(table):
    people = [table.person(f"player{n}") for n in range(5)]
    screens = []
    for n, person in enumerate(people):
        table.dice.load(*[10 + n] * 9)
        screens.append(await person.use("newchar", name="Kit"))
    forms = [
        await person.tap(await person.tap(screen, "Next"), "Extra")
        for person, screen in zip(people, screens, strict=True)
    ]
    for n in (3, 0, 4, 1, 2):
        await people[n].tap(await people[n].submit(forms[n], f"Guns {n + 1}"), "Finish")
    for n, person in enumerate(people):
        assert f"Strength {10 + n}\n" in await person.sheet()
        assert f"Guns {n + 1}" in await person.sheet()


async def test_sets_that_were_rolled_for_another_game_are_not_counted(table):
    await table.alex.use("newchar", name="First", quick=True)
    assert (
        "rolled 1 set of attributes" in (await table.alex.use("newchar", name="Second", game="chaos", quick=True)).text
    )
    assert ["rolled 1 set of attributes" in await table.alex.sheet(character=name) for name in ("First", "Second")] == [
        True,
        True,
    ]


async def test_starting_over_is_counted_and_so_are_deleted_characters(table):
    alex = table.alex
    await alex.use("newchar", name="First", quick=True)
    await alex.tap(await alex.use("character delete"), "Delete")
    screen = await alex.use("newchar", name="Second")
    before = screen.text
    screen = await alex.tap(await alex.tap(screen, "Start over"), "Keep these")
    assert screen.text == before
    screen = await alex.tap(await alex.tap(screen, "Start over"), "Roll a new set")
    assert screen.text != before
    assert "rolled 3 sets of attributes at this table" in (await alex.use("newchar", quick=True)).text
    assert "rolled 3 sets of attributes at this table" in await alex.sheet()


async def test_a_double_tap_counts_once(table):
    alex = table.alex
    screen = await alex.tap(await alex.use("newchar", name="Mika"), "Start over")
    message, button = screen.find("Roll a new set")
    await alex.send_control(message, button["custom_id"])
    thrown = table.dice.thrown
    assert "out of date" in (await alex.send_control(message, button["custom_id"])).text
    assert table.dice.thrown == thrown
    message, button = (await alex.tap(screen, "Suggest")).find("Finish")
    await alex.send_control(message, button["custom_id"])
    assert (await alex.send_control(message, button["custom_id"])).refused("is finished")


async def test_without_a_name_finish_asks_for_one(table):
    form = await table.alex.tap(await table.alex.use("newchar", quick=True), "Finish")
    assert "Mika joins the table" in (await table.alex.submit(form, " Mika ")).all_text


async def test_a_bad_name_rolls_nothing(table):
    await table.alex.bring(MIKA)
    assert (await table.alex.use("newchar", name="mika")).refused("already")
    assert (await table.alex.use("newchar", name="word " * 400)).refused("at most 60")
    assert table.dice.thrown == 0


async def test_an_unfinished_draft_cannot_be_finished(table):
    table.dice.load(3, 3, 3, 3, 2, 2, 4)
    screen = await table.alex.use("newchar", name="Orrin", game="chaos")
    assert (await table.alex.tap(screen, "Finish")).refused("14 dice left")


async def test_switching_method_and_back_keeps_the_dice_and_the_answers(table):
    alex = table.alex
    screen = await alex.fill(await alex.use("newchar", name="Orrin", game="chaos"), "Set Awareness", 2, 1, 1)
    before = screen.text
    screen = await alex.pick(await alex.pick(screen, "Make it another", "Rolled"), "Make it another", "Pool")
    assert screen.text == before
    assert "2 sets" in (await alex.use("newchar", method="rolled", quick=True)).text


async def test_free_entry_says_so(table):
    screen = await table.alex.use("newchar", name="Paper", game="chaos", method="free")
    assert "Entered, not rolled" in (await table.alex.tap(screen, "Finish")).all_text
    assert "Entered, not rolled" in await table.alex.sheet()


async def test_a_gm_can_keep_free_entry_and_import_to_gms(table):
    begun = await table.alex.use("newchar", name="Paper", game="chaos", method="free")
    await table.gm.tap(await table.gm.use("setup"), "Keep free entry")
    assert (await table.alex.tap(begun, "Finish")).refused("only GMs")
    assert (await table.sam.use("newchar", method="free")).refused("only GMs")
    assert (await table.sam.use("character import", file=upload(MIKA))).refused("only GMs")
    assert "Entered" in (await table.gm.use("newchar", name="Paper", method="free", quick=True)).text


async def test_a_third_game_plays_with_no_change_to_any_cog(table, monkeypatch, request):
    monkeypatch.setitem(BUILT_IN, "coins", lambda *house: coin_game.GAME)
    for memo in (settings_from, table_of):
        memo.cache_clear()
        request.addfinalizer(memo.cache_clear)
    table.env.bot.store.cache.server(table.guild.id).forget()
    alex = table.alex
    table.dice.load(4, 1)
    await alex.tap(await alex.fill(await alex.use("newchar", name="Pip", game="coins"), "Split", 3), "Finish")
    assert "Brawn 3 · Brains 2" in await alex.sheet()
    table.dice.load(2, 1, 2)
    assert (
        await alex.use("check", skill="brawn tricky")
    ).text == "Pip · Brawn · Tricky\nSuccess\nRolled 2 heads against 2 · 50% chance"
    assert (await alex.use("character equip", item="sword")).refused("Coins has no weapons")


async def test_another_games_draft_is_left_alone(table):
    await table.alex.use("newchar", name="Orrin", game="chaos")
    assert "Anime RPG" in (await table.alex.use("newchar", name="Aiko", quick=True)).text
    assert (await table.alex.use("newchar")).text.startswith("Orrin · Attributes")


@pytest.mark.parametrize(("answer", "sets"), [("Rename Mika", "1 set"), ("Discard Mika", "2 sets")])
async def test_a_draft_with_another_name_is_never_taken_over_unasked(table, answer, sets):
    await table.alex.use("newchar", name="Mika")
    asked = await table.alex.use("newchar", name="Aiko", quick=True)
    assert table.sam.sees()[1:] == []
    card = (await table.alex.tap(asked, answer)).text
    assert ("Aiko joins" in card, sets in card) == (True, True)


async def test_a_draft_can_be_discarded(table):
    screen = await table.alex.use("newchar", name="Orrin", game="chaos", method="free")
    await table.alex.tap(await table.alex.tap(screen, "Start over"), "Discard")
    assert (await table.alex.use("newchar")).text.startswith("New character")


async def test_a_name_that_is_refused_at_finish_is_kept_and_the_clash_names_the_other(table):
    await table.alex.bring(MIKA)
    screen = await table.alex.submit(
        await table.alex.tap(await table.alex.use("newchar", quick=True), "Finish"), "mi ka"
    )
    assert "called Mika already" in screen.text
    assert (await table.alex.tap(screen, "Finish")).blanks == {"Name": "mi ka"}
    assert (await table.alex.use("character import", file=upload(MIKA))).refused("name option")


@pytest.mark.parametrize("attempt", ["Suggest", "Finish", "Suggest from the first step", "another method", "quick"])
async def test_typing_that_is_being_asked_about_is_asked_about_again(table, attempt):
    alex = table.alex
    table.dice.load(*SCORES, 30)
    screen = await alex.fill(
        await alex.tap(await alex.use("newchar", name="Mika"), "Next"), "Extra", "Cooking 1\nRunning 1"
    )
    if attempt == "quick":
        screen = await alex.use("newchar", quick=True)
    elif attempt == "another method":
        screen = await alex.pick(await alex.tap(screen, "Back"), "Make it another", "Free entry")
    elif attempt == "Suggest from the first step":
        screen = await alex.tap(await alex.tap(screen, "Back"), "Suggest")
    else:
        screen = await alex.tap(screen, attempt)
    assert "Settle this first" in screen.text
    await alex.tap(await alex.tap(screen, "Keep “Running”"), "Finish")
    assert "Cooking 1 · Running 1" in await alex.sheet()


async def test_refused_typing_can_be_dropped(table):
    alex = table.alex
    screen = await alex.fill(await alex.tap(await alex.use("newchar", name="Mika"), "Next"), "Extra", "Cooking 999")
    await alex.tap(await alex.tap(screen, "Drop that typing"), "Finish")
    assert "Cooking" not in await alex.sheet()


async def test_an_unknown_draft_option_is_refused_with_or_without_a_draft(table):
    assert (await table.alex.use("newchar", draft="banana")).refused("Rename or Discard")
    await table.alex.use("newchar", name="Mika")
    assert (await table.alex.use("newchar", draft="banana")).refused("Rename or Discard")


async def test_a_discarded_draft_is_not_said_to_be_under_way(table):
    await table.alex.use("newchar", name="Bo", method="free")
    assert "You had one under way, so here it is.\n" in (await table.alex.use("newchar")).text
    assert "under way" not in (await table.alex.use("newchar", draft="Discard")).text


async def test_a_draft_from_before_the_tables_game_changed_says_so(table):
    await table.alex.use("newchar")
    await table.gm.use("setup", game="chaos")
    assert "send /newchar game:Chaos RPG" in (await table.alex.use("newchar")).text
