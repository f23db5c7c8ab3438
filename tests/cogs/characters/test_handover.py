"""Handing an NPC to a player, and making an NPC of a player's character."""

import json

import pytest

from tests.playing import pdf_text
from tests.samples import HARBOUR, MIKA, ORRIN, game_file, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.gm.use("npc add", name="Guide", weapon="katana")
    return table


async def write_secrets(gm):
    await gm.submit(await gm.use("character about", character="guide"), *["Zyzzyva"] * 3, [])
    await gm.use("award", points=3, character="guide", note="Zyzzyva")
    await gm.use("track", name="Zyzzyva", max=3, character="guide")


async def exported(person, name):
    return json.loads((await (await person.use("character export", character=name)).file())[1])


async def all_that_is_shown_to(person):
    sheet = await person.use("sheet")
    assert "Advancement" not in (await person.tap(sheet, "More")).labels
    await person.tap(sheet, "Story")
    await person.use("log")
    await person.use("log", character="guide")
    files = [
        (await (await person.use(command)).file())[1].decode() for command in ("character export", "privacy export")
    ]
    files.append((await (await person.use("log", recap=True)).file())[1].decode())
    files.append(pdf_text((await (await person.use("character print")).file())[1]))
    return "\n".join([*person.sees(), *files, *await person.suggestions("undo", "change")])


async def test_nothing_that_a_gm_wrote_goes_with_an_npc_even_after_an_undo_and_a_redo(table):
    gm = table.gm
    await write_secrets(gm)
    await gm.use("bag add", item="rope", character="guide")
    await gm.use("effect add", name="Limping", modifier=-5, character="guide")
    whole = await exported(gm, "guide")

    given = await gm.use("character give", character="guide", user=table.sam)
    assert "Guide · now played by Sam" in table.sam.newest().text
    received = await exported(table.sam, "guide")
    for field in ("attributes", "skills", "weapon", "bag", "effects", "points"):
        assert received[field] == whole[field]

    undone = await gm.tap(given, "Undo")
    assert "Guide · now an NPC" in undone.all_text
    assert await exported(gm, "guide") == whole
    assert (await table.sam.use("sheet")).refused("no character")

    await gm.tap(undone, "Redo")
    assert await exported(table.sam, "guide") == received
    assert "Guide · is handed to a player" in (await table.sam.use("log")).text
    assert "zyzzyva" not in (await all_that_is_shown_to(table.sam)).lower()


async def test_what_a_gm_writes_between_an_undo_and_a_redo_stays_behind(table):
    undone = await table.gm.tap(await table.gm.use("character give", character="guide", user=table.sam), "Undo")
    await write_secrets(table.gm)
    assert (await table.gm.tap(undone, "Redo")).refused("changed since the handover")
    await table.gm.use("character give", character="guide", user=table.sam)
    assert "Zyzzyva" not in await all_that_is_shown_to(table.sam)


async def test_a_channel_keeps_the_name_that_it_saw_and_cannot_link_it_to_the_new_one(table):
    aside = table.thread(private=True)
    await table.gm.use("check", skill="wit", character="guide")
    await table.gm.use("character rename", character="guide", name="Mayor")
    await table.gm.at(aside).use("character give", character="mayor", user=table.sam)
    await table.gm.at(aside).use("character rename", character="mayor", name="Aldric")
    log = (await table.alex.use("log")).text
    assert ("Guide · Wit" in log, "Mayor" in log, "Aldric" in log) == (True, False, False)
    assert "Guide" not in (await table.alex.use("log", character="aldric")).text


@pytest.mark.parametrize("game", ["anime", "chaos", "harbour"])
async def test_an_npc_of_any_game_keeps_its_numbers_and_wounds(table, game):
    await table.gm.use("game import", file=game_file(HARBOUR))
    await table.gm.use("npc add", name="Ogre", game=game, strength="boss")
    await table.gm.use("damage", character="ogre", amount=2)
    before = await exported(table.gm, "ogre")
    await table.gm.use("character give", character="ogre", user=table.alex)
    assert await exported(table.alex, "ogre") == before
    assert (await table.alex.sheet()).startswith("Mika")


async def test_a_leavers_character_becomes_an_npc_that_outlasts_their_data(table):
    await table.alex.submit(await table.alex.use("character about"), "Tall", "", "My diary", [])
    assert (await table.gm.use("character give", character="mika")).refused("npc:True")
    assert (await table.gm.use("character give", character="guide", npc=True)).refused("NPC already")
    assert "Mika · now an NPC" in (await table.gm.use("character give", character="mika", npc=True)).all_text
    assert (await table.alex.use("sheet")).refused("no character")
    await table.gm.submit(await table.gm.use("character about", character="mika"), "Tall", "", "Zyzzyva", [])

    undone = await table.gm.tap(await table.gm.use("undo", change="handed over"), "Undo both")
    assert (await exported(table.alex, "mika"))["notes"] == "My diary"
    await table.gm.tap(undone, "Redo")
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    npc = await exported(table.gm, "mika")
    assert (npc["description"], npc["notes"], npc["attributes"]) == ("Tall", "Zyzzyva", MIKA["attributes"])
    assert "Zyzzyva" not in "".join(table.alex.sees())


async def test_a_fighter_who_changes_hands_neither_gains_nor_loses_a_turn(table):
    gm = table.gm
    await gm.use("fight start")
    await gm.use("fight add", character="guide", initiative=20)
    await gm.use("fight add", character="mika", initiative=10)
    await gm.tap(await gm.use("fight show"), "Next")
    await gm.use("character give", character="guide", user=table.sam)
    assert "Round 1 · Guide" in gm.newest().text
    await table.sam.play("End turn")
    await gm.use("character give", character="guide", npc=True)
    assert "Round 1 · Mika" in (await gm.use("fight show")).text
    await table.alex.play("End turn")
    assert "Round 2 · Guide" in gm.newest().text


@pytest.mark.parametrize(("command", "options"), [("award", {"xp": 5}), ("character equip", {"item": "katana"})])
async def test_an_npc_that_is_left_out_is_named_only_to_the_gm(table, command, options):
    await table.sam.bring(ORRIN)
    await table.gm.use("npc add", name="Zyzzyva", game="chaos")
    reply = await table.gm.use(command, character="mika, zyzzyva, orrin", **options)
    assert "Zyzzyva · left out" in reply.text
    assert "Orrin · left out" in table.alex.newest().text
    assert "Zyzzyva" not in "".join(table.alex.sees())


async def test_undoing_a_handover_takes_back_what_its_player_gave_away(table):
    await table.gm.use("npc add", name="Porter")
    await table.gm.use("bag add", item="30 silver", character="porter")
    handed_over = await table.gm.use("character give", character="porter", user=table.admin)
    await table.admin.use("bag give", item="30 silver", to="party")
    question = await table.gm.tap(handed_over, "Undo")
    assert "Porter: handed over, now a player’s · " in question.text
    await table.gm.tap(question, "Undo both")
    assert "silver ×30" in (await table.gm.use("bag show", character="porter")).text
    assert "silver" not in (await table.gm.use("bag show", character="party")).text


async def test_the_cards_of_an_undone_handover_tell_of_no_deletion(table):
    await table.gm.use("npc add", name="Squire")
    await table.gm.use("character give", character="squire", user=table.alex)
    await table.gm.use("undo")
    struck_out = [text for text in table.gm.sees() if "~~" in text]
    assert set(struck_out) == {"Undone\n~~Squire · is handed to a player~~"}


async def test_the_log_of_an_undone_handover_tells_of_no_deletion(table):
    await table.gm.use("npc add", name="Squire")
    await table.gm.use("character give", character="squire", user=table.alex)
    undone = await table.gm.use("undo")
    assert undone.text == "Undone\nSquire · now an NPC"
    assert "Squire · is handed to a player · undone" in (await table.alex.use("log")).text
    assert (await table.gm.tap(undone, "Redo")).text == "Redone\nSquire · now played by Alex"
    for person in (table.gm, table.alex):
        log = (await person.use("log")).text
        assert [words for words in ("deleted", "back in play", "undone") if words in log] == []
    assert (await table.gm.use("undo")).text == "Undone\nSquire · now an NPC"


LATER_CHANGES = [
    ("damage", {"amount": 3, "direct": True}),
    ("bag add", {"item": "crown"}),
    ("effect add", {"name": "Limping", "modifier": -5}),
    ("character rename", {"name": "Lich"}),
]


@pytest.fixture(params=["guide", "mika"])
def name(request):
    """The character who changes hands: an NPC, or a player's."""
    return request.param


async def hand_over(table, name):
    """Return the handover as a change for /undo."""
    to = {"user": table.sam} if name == "guide" else {"npc": True}
    await table.gm.use("character give", character=name, **to)
    return next(value for words, value in (await table.gm.choices("undo", "change")).items() if "handed" in words)


@pytest.mark.parametrize(("command", "options"), LATER_CHANGES)
async def test_a_handover_is_not_redone_over_a_later_change(table, name, command, options):
    gm = table.gm
    undone = await gm.use("undo", change=await hand_over(table, name))
    await gm.use(command, character=name, **options)
    assert (await gm.tap(undone, "Redo")).refused("changed since the handover")
    await gm.use("undo")
    assert "Redone" in (await gm.tap(undone, "Redo")).all_text


@pytest.mark.parametrize(("command", "options"), LATER_CHANGES)
async def test_a_later_change_is_undone_and_redone_with_a_handover(table, name, command, options):
    gm, later_name = table.gm, "lich" if command == "character rename" else name
    before = await exported(gm, name)
    given = await hand_over(table, name)
    await gm.use(command, character=name, **options)
    after = await exported(gm, later_name)
    undone = await gm.tap(await gm.use("undo", change=given), "Undo both")
    assert ("changes nothing" in undone.all_text, await exported(gm, name)) == (False, before)
    await gm.tap(undone, "Redo")
    assert await exported(gm, later_name) == after


async def test_a_handover_is_not_redone_once_an_earlier_change_is_undone(table, name):
    gm = table.gm
    await gm.use("bag add", item="crown", character=name)
    undone = await gm.use("undo", change=await hand_over(table, name))
    taken_back = await gm.use("undo", change="crown")
    assert (await gm.tap(undone, "Redo")).refused("changed since the handover")
    await gm.tap(taken_back, "Redo")
    assert "Redone" in (await gm.tap(undone, "Redo")).all_text


async def test_a_handover_is_redone_though_the_choice_of_an_active_character_was_undone(table):
    await table.alex.bring(like(MIKA, name="Ren"))
    await table.alex.use("character use", character="ren")
    await table.alex.use("character use", character="mika")
    undone = await table.gm.use("undo", change=await hand_over(table, "mika"))
    assert "Undone" in (await table.alex.use("undo")).all_text
    assert "Redone" in (await table.gm.tap(undone, "Redo")).all_text


async def test_a_change_is_not_redone_to_one_who_has_been_swapped_out(table, name):
    gm = table.gm
    given = await hand_over(table, name)
    await gm.use("bag add", item="crown", character=name)
    of_the_copy = await gm.use("undo")
    undone = await gm.use("undo", change=given)
    assert (await gm.tap(of_the_copy, "Redo")).refused("changed hands since")
    await gm.use("bag add", item="orb", character=name)
    of_the_original = await gm.use("undo")
    await gm.tap(undone, "Redo")
    assert (await gm.tap(of_the_original, "Redo")).refused("changed hands since")


@pytest.fixture
async def gm(table):
    """The GM, on Mika's turn in a fight whose order is Mika, Guide, Rat."""
    await table.gm.use("npc add", name="Rat")
    await table.gm.use("fight start")
    for fighter, initiative in (("mika", 30), ("guide", 20), ("rat", 10)):
        await table.gm.use("fight add", character=fighter, initiative=initiative)
    await table.gm.tap(await table.gm.use("fight show"), "Next")
    return table.gm


async def turns(gm, *taps):
    """Return whose turn it is now, and after each of these taps."""
    titles = [(await gm.use("fight show")).text.splitlines()[0]]
    for label in taps:
        await gm.tap(await gm.use("fight show"), label)
        titles += await turns(gm)
    return [title.removeprefix("Round ") for title in titles]


@pytest.mark.parametrize("passed", [0, 1, 2])
@pytest.mark.parametrize("switches", [1, 2, 3])
@pytest.mark.slow
async def test_undoing_or_redoing_a_handover_moves_no_turn(table, gm, passed, switches):
    card = await gm.use("character give", character="guide", user=table.sam)
    await turns(gm, *["Next"] * passed)
    for label in ("Undo", "Redo", "Undo")[:switches]:
        card = await gm.tap(card, label)
    order = ["1 · Mika", "1 · Guide", "1 · Rat", "2 · Mika", "2 · Guide"]
    assert await turns(gm, "Next", "Next") == order[passed : passed + 3]


async def test_a_turn_that_a_redone_handover_takes_over_can_be_gone_back_from(table, gm):
    undone = await gm.use("undo", change=await hand_over(table, "guide"))
    await turns(gm, "Next")
    await gm.tap(undone, "Redo")
    assert await turns(gm, "Next", "Back", "Back") == ["1 · Guide", "1 · Rat", "1 · Guide", "1 · Mika"]


@pytest.mark.parametrize("switches", [1, 2])
async def test_a_new_initiative_outlasts_the_undo_of_a_handover(table, gm, switches):
    card = await gm.use("character give", character="guide", user=table.sam)
    await gm.use("fight set", character="guide", initiative=5)
    for label in ("Undo", "Redo")[:switches]:
        card = await gm.tap(card, label)
    assert await turns(gm, "Next", "Next") == ["1 · Mika", "1 · Rat", "1 · Guide"]


async def test_a_fight_that_began_after_a_handover_keeps_its_fighter(table):
    given = await hand_over(table, "guide")
    await table.gm.use("fight start", character="guide")
    await table.gm.use("undo", change=given)
    assert (await turns(table.gm, "Next"))[1] == "1 · Guide"


async def test_two_handovers_that_are_undone_together_leave_the_turn_where_it_is(table, gm):
    first = await hand_over(table, "guide")
    await gm.use("character give", character="guide", npc=True)
    await turns(gm, "Next")
    await gm.tap(await gm.use("undo", change=first), "Undo both")
    assert await turns(gm, "Next") == ["1 · Guide", "1 · Rat"]


async def test_the_card_tells_of_a_handover_that_is_undone_with_an_earlier_rename(table):
    await table.gm.use("character rename", character="guide", name="Duke")
    await table.gm.use("character give", character="duke", user=table.alex)
    question = await table.gm.use("undo", change="Guide")
    undone = await table.gm.tap(question, "Undo both")
    assert ("Guide · now an NPC" in undone.all_text, "changes nothing" in undone.all_text) == (True, False)
    assert "Guide" not in "".join(table.sam.sees())
    assert "Duke · now played by" in (await table.gm.tap(undone, "Redo")).all_text


async def test_a_handover_that_was_undone_with_its_npcs_making_is_redone_with_it(table):
    gm = table.gm
    await gm.use("npc add", name="Ogre")
    [made] = [value for words, value in (await gm.choices("undo", "change")).items() if "Ogre" in words]
    await gm.use("character give", character="ogre", user=table.sam)
    undone = await gm.tap(await gm.use("undo", change=made), "Undo both")
    assert "Redone" in (await gm.tap(undone, "Redo")).all_text
    assert "Ogre" in await table.sam.sheet(character="ogre")


@pytest.mark.parametrize("switches", [0, 1, 2])
async def test_a_handover_on_a_fighters_own_turn_does_not_begin_the_turn_again(table, gm, switches):
    await gm.use("effect add", name="Poison", character="Guide", damage=2, rounds=3)
    await turns(gm, "Next")
    card = await gm.use("character give", character="Guide", user=table.sam)
    for label in ("Undo", "Redo")[:switches]:
        card = await gm.tap(card, label)
    assert await turns(gm, "Next") == ["1 · Guide", "1 · Rat"]
    sheet = await gm.sheet(character="Guide")
    assert "HP 12/14" in sheet
    assert "2 turns left" in sheet


@pytest.mark.parametrize("way", ["character give", "fight set"])
async def test_someone_who_leaves_a_group_during_its_turn_suffers_their_effects_once(table, way):
    gm = table.gm
    await gm.use("npc add", name="Rat", count=2)
    await gm.use("effect add", name="Poison", character="All Rat", damage=2)
    await gm.tap(await gm.use("fight start", character="All Rat"), "Next")
    await gm.use(way, character="Rat 2", **{"user": table.sam} if way == "character give" else {"initiative": -50})
    while (await turns(gm))[0] != "1 · Rat 2":
        assert (await turns(gm, "Next"))[1].startswith("1 · ")
    assert "HP 12/14" in await gm.sheet(character="Rat 2")


async def test_back_does_not_pass_a_handover_that_would_keep_what_the_turn_did(table, gm):
    await gm.use("effect add", name="Poison", character="Guide", damage=2)
    await turns(gm, "Next")
    await gm.use("character give", character="Guide", user=table.sam)
    assert (await gm.tap(await gm.use("fight show"), "Back")).refused("Undo that first")


async def test_going_back_costs_no_turn_to_someone_who_has_changed_hands_since_theirs(table, gm):
    await turns(gm, "Next", "Next")
    await gm.use("character give", character="Guide", user=table.sam)
    assert await turns(gm, "Back", "Next") == ["1 · Rat", "1 · Guide", "1 · Rat"]


async def test_a_players_private_notes_do_not_go_to_the_next_player(table):
    alex, sam = table.alex, table.sam
    await alex.submit(await alex.use("character about"), "Tall", "", "Zyzzyva", [])
    given = await table.gm.use("character give", character="mika", user=sam)
    assert "private notes were not handed over" in given.text
    assert (await table.gm.suggestions("undo", "change"))[0].startswith("Mika: handed over, now played by Sam")
    undone = await table.gm.tap(given, "Undo")
    assert "Zyzzyva" in (await alex.open_sheet("Story")).text
    await table.gm.tap(undone, "Redo")
    story = (await sam.open_sheet("Story")).text
    exported = (await (await sam.use("privacy export")).file())[1].decode()
    assert "Tall" in story
    assert "Zyzzyva" not in "".join([story, exported, (await sam.use("log")).all_text, *sam.sees()])


async def test_a_character_given_to_its_own_player_keeps_its_private_notes(table):
    alex = table.alex
    await alex.submit(await alex.use("character about"), "Tall", "", "Zyzzyva", [])
    await table.gm.use("character retire", character="mika")
    given = await table.gm.use("character give", character="mika", user=alex)
    assert ("Handed over" in given.all_text, "private notes" in given.all_text) == (True, False)
    assert "Zyzzyva" in (await alex.open_sheet("Story")).text


async def test_a_player_is_told_when_a_handover_is_undone_in_private(table):
    given = await table.gm.use("character give", character="guide", user=table.sam)
    await table.sam.submit(await table.sam.use("character about"), "Tall", "", "", [])
    await table.gm.tap(await table.gm.tap(given, "Undo"), "Undo both")
    assert "has made a change to Guide" in table.sam.newest().text


async def test_a_new_npc_does_not_take_the_number_of_one_that_was_handed_over(table):
    await table.gm.use("npc add", name="Wolf", count=2)
    await table.gm.use("character give", character="wolf 1", user=table.sam)
    assert "Wolf 3, Wolf 4" in (await table.gm.use("npc add", name="Wolf", count=2)).text


async def test_both_players_are_told_when_a_character_goes_back_in_private(table):
    await table.alex.submit(await table.alex.use("character about"), "", "", "Mine", [])
    given = await table.gm.use("character give", character="mika", user=table.sam)
    await table.sam.submit(await table.sam.use("character about"), "", "", "Mine now", [])
    await table.gm.tap(await table.gm.tap(given, "Undo"), "Undo both")
    assert set(map(int, table.pinged())) == {table.alex.id, table.sam.id}


@pytest.mark.parametrize(("command", "options"), [("bag add", {}), ("bag drop", {}), ("bag give", {"to": "party"})])
async def test_a_former_player_cannot_undo_what_they_did_with_the_bag(table, command, options):
    await table.gm.use("bag add", item="9 gold", character="mika")
    card = await table.alex.use(command, item="5 gold", **options)
    await table.gm.use("character give", character="mika", user=table.sam)
    assert (await table.alex.tap(card, "Undo")).refused("not yours at this table")
    assert await table.alex.suggestions("undo", "change") == []


async def test_the_card_the_party_and_the_button_agree_on_who_is_asked_after_a_handover_and_back(table):
    ask = await table.gm.use("ask", skill="wit")
    await table.sam.bring(MIKA | {"name": "Ren"})
    await table.alex.tap(ask, "Roll")
    await table.gm.use("character give", character="mika", npc=True)
    await table.gm.use("character give", character="mika", user=table.alex)
    assert "A roll" not in (await table.alex.use("party")).text
    assert "Yet to roll: Ren\n" in ask.text
    assert (await table.alex.tap(ask, "Roll")).refused("rolls once")


async def test_a_rolled_character_that_is_handed_over_is_not_said_to_come_from_elsewhere(table):
    await table.sam.use("newchar", name="Ren", quick=True)
    await table.gm.use("character give", character="ren", user=table.alex)
    assert "handed over. Its maker had rolled 1 set" in await table.alex.sheet(character="ren")


async def test_an_undone_handover_tells_a_player_who_is_left_with_no_active_character(table):
    given = await table.gm.use("character give", character="guide", user=table.alex)
    await table.alex.use("character use", character="guide")
    assert "no active character picks one with" in (await table.gm.tap(given, "Undo")).all_text


async def test_an_undo_says_when_it_leaves_a_player_with_no_active_character(table):
    await table.alex.bring(like(MIKA, name="Ivo"))
    await table.sam.bring(like(MIKA, name="Tam"))
    await table.gm.use("character give", character="ivo", user=table.sam)
    await table.sam.use("character use", character="ivo")
    assert "/character use" in (await table.gm.use("undo", change="handed")).all_text
    await table.gm.use("character retire", character="tam", dead=True)
    assert "Tam · back in play" in (await table.gm.use("undo", change="retire")).all_text


async def test_notes_that_were_left_behind_are_in_their_writers_export_alone(table):
    await table.alex.bring(like(MIKA, name="Ivo", notes="I stole the bell"))
    await table.gm.use("character give", character="ivo", user=table.sam)
    exports = [(await (await person.use("privacy export")).file())[1] for person in (table.alex, table.sam)]
    assert [b"I stole the bell" in export for export in exports] == [True, False]


async def test_the_log_of_an_npc_who_was_a_players_character_goes_back_to_then(table):
    await table.alex.bring(like(MIKA, name="Ivo"))
    await table.alex.use("check", skill="wit", character="ivo")
    await table.gm.use("character give", character="ivo", npc=True)
    assert "Ivo · Wit" in (await table.sam.use("log", character="ivo")).text
    assert b"Wit" in (await (await table.gm.use("log", character="ivo", recap=True)).file())[1]
    await table.gm.use("roll", skill="acrobatics", character="ivo")
    await table.gm.use("character give", character="ivo", user=table.sam)
    assert "Acrobatics" not in (await table.sam.use("log", character="ivo")).text


async def test_a_character_who_was_made_an_npc_and_handed_back_is_restored_by_undoing_both(table):
    await table.alex.bring(like(MIKA, name="Ash", description="In charcoal"))
    await table.alex.use("bag add", item="rope", character="ash")
    await table.gm.use("character give", character="ash", npc=True)
    assert "Ash" not in (await table.alex.use("undo")).all_text
    await table.gm.use("character give", character="ash", user=table.alex)
    question = await table.gm.use("undo", change="ash now an npc")
    assert all(f"Ash: handed over, now {role}" in question.text for role in ("an NPC", "a player’s"))
    await table.gm.tap(question, "Undo both")
    assert "In charcoal" in (await table.alex.open_sheet("Story", character="ash")).text


async def notes_read_by(person):
    return (await person.open_sheet("Story", character="ivo")).text


async def test_no_undo_or_redo_gives_a_players_notes_to_another(table):
    gm, alex, sam = table.gm, table.alex, table.sam
    await alex.bring(like(MIKA, name="Ivo"))
    await gm.use("character give", character="ivo", user=sam)
    await sam.submit(await sam.use("character about", character="ivo"), "", "", "Sam's plan")
    await gm.tap(await gm.use("undo", change="ivo handed"), "Undo both")
    assert "plan" not in await notes_read_by(alex)
    exports = [(await (await person.use("privacy export")).file())[1] for person in (alex, sam)]
    assert [b"Sam's plan" in export for export in exports] == [False, True]

    await alex.submit(await alex.use("character about", character="ivo"), "", "", "Alex's plan")
    await alex.submit(await alex.use("character about", character="ivo"), "", "", "")
    [cleared, _] = [value for label, value in (await gm.choices("undo", "change")).items() if "notes" in label]
    await gm.use("character give", character="ivo", user=sam)
    assert (await gm.use("undo", change=cleared)).refused("another player's")
    assert "plan" not in await notes_read_by(sam)


async def test_a_handover_is_not_redone_over_notes_that_its_last_player_has_written_since(table):
    await table.alex.bring(like(MIKA, name="Ivo"))
    await table.gm.use("character give", character="ivo", user=table.sam)
    undone = await table.gm.use("undo")
    await table.alex.submit(await table.alex.use("character about", character="ivo"), "", "", "Alex's plan")
    assert (await table.gm.tap(undone, "Redo")).refused("can't be redone")
    await table.gm.use("character give", character="ivo", user=table.sam)
    assert "notes" not in table.sam.newest().text


async def test_a_player_whose_only_character_is_inactive_is_not_told_that_they_have_none(table):
    kit = table.person("Kit")
    await kit.bring(like(MIKA, name="Ivo"))
    await kit.bring(like(MIKA, name="Tam"))
    await kit.use("character use", character="ivo")
    ask = await table.gm.use("ask", skill="wit")
    await table.gm.use("character give", character="ivo", npc=True)
    assert (await kit.tap(ask, "Roll")).refused("no active character")
