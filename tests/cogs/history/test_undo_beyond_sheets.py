"""Undo and Redo of the story, of drafts and offers, and of moves between tables."""

import pytest

from tests.samples import HARBOUR, MIKA, ODA, ORRIN, game_file, like
from tests.snapshots import require_same, snapshot


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.gm.use("bag add", item="300 gold", character="Mika")
    return table


async def story(person):
    return (await (await person.use("log", recap=True)).file())[1].decode()


async def undo_and_redo(table, person, before):
    """Check that a bare /undo returns the server to a snapshot, and that Redo returns it from there.

    Returns the text of the undo's card.
    """
    after = await snapshot(table)
    assert after != before
    undone = await person.use("undo")
    text = undone.text
    require_same(before, await snapshot(table), text)
    await person.tap(undone, "Redo")
    require_same(after, await snapshot(table), "Redo left something undone")
    return text


@pytest.mark.parametrize("secret", ["roll", "note"])
async def test_undoing_a_reveal_withdraws_its_message_and_hides_the_line_again(table, secret):
    gm, alex = table.gm, table.alex
    if secret == "roll":
        await gm.use("roll", skill="languages", character="Mika")
    else:
        await gm.use("note", text="Languages are a lie", secret=True)
    await gm.use("reveal", roll="languages")
    assert "Languages" in "".join(alex.sees())
    undone = await gm.use("undo")
    assert "Languages" not in "".join([*alex.sees(), (await alex.use("log")).text])
    assert "gold ×300" in (await alex.use("bag show")).text
    await gm.tap(undone, "Redo")
    assert "Languages" in "".join(table.sam.sees())
    assert "Languages" in (await alex.use("log")).text


@pytest.mark.parametrize(
    ("command", "options"),
    [("note", {"text": "The vault"}), ("session start", {"name": "The vault"}), ("session end", {"name": "The vault"})],
)
async def test_a_note_or_a_session_mark_leaves_the_story_and_comes_back(table, command, options):
    await table.gm.use(command, **options)
    if command == "session start":
        await table.alex.use("check", skill="wit")
    undone = await table.gm.use("undo")
    assert "The vault" not in await story(table.alex)
    await table.gm.tap(undone, "Redo")
    assert "The vault" in await story(table.alex)


async def test_a_secret_note_belongs_to_the_session_that_heard_it(table):
    gm = table.gm
    await gm.use("note", text="The duke is dead", secret=True)
    await gm.use("session start")
    await gm.use("reveal", roll="duke")
    assert "The duke is dead" in (await gm.use("session end")).text
    assert "The duke is dead" in await story(table.alex)
    assert "The duke is dead" in (await gm.use("session start")).all_text


async def test_a_clock_that_is_hidden_as_it_moves_tells_the_same_story_whether_or_not_it_is_full(table):
    stories = []
    for name, change in (("Alarm", 1), ("Doom", 3)):
        await table.gm.use("session start", name="Night")
        await table.alex.use("note", text="In we go")
        await table.gm.use("clock", name=name, size=4, change=1, secret=False)
        await table.gm.use("clock", name=name, change=change, secret=True)
        ended = await table.gm.use("session end")
        told = [
            *ended.text.splitlines()[2:],
            *(line for line in (await story(table.alex)).split("\n") if name in line),
        ]
        stories.append([line.replace(name, "Alarm") for line in told])
    assert "In we go" in "".join(stories[0])
    assert stories[0] == stories[1]


async def test_a_discarded_draft_comes_back_with_its_dice(table):
    alex = table.alex
    draft = await alex.use("newchar", name="Ivo")
    before, shown = await snapshot(table), draft.text
    await alex.tap(await alex.tap(draft, "Start over"), "Discard")
    assert await undo_and_redo(table, alex, before) == "Undone\nA draft · restored"
    await alex.use("undo")
    assert (await alex.use("newchar")).text.splitlines()[:10] == shown.splitlines()[:10]


@pytest.mark.parametrize("answer", [0, 1])
async def test_a_gms_answer_to_an_offer_is_taken_back(table, answer):
    table.dice.load(1)
    await table.alex.use("check", skill="blade")
    offer, before = table.gm.newest(), await snapshot(table)
    await table.gm.tap(offer, offer.labels[answer])
    await undo_and_redo(table, table.gm, before)


async def test_a_character_who_moved_to_another_table_goes_back(table):
    channel, other_gm = await table.other_table()
    before = await snapshot(table)
    await other_gm.tap(await table.alex.at(channel).use("character use", character="Mika"), "Let them in")
    await undo_and_redo(table, other_gm, before)


async def test_a_channel_that_joined_another_table_goes_back(table):
    channel, other_gm = await table.other_table()
    third = table.guild.create_text_channel("third")
    before = await snapshot(table)
    await other_gm.at(third).use("setup", join=channel)
    await undo_and_redo(table, other_gm.at(third), before)


async def test_a_channel_that_left_its_table_goes_back(table):
    await table.admin.use("setup", here=True)
    undone = await table.admin.use("undo")
    assert "gold ×300" in (await table.alex.use("bag show")).text
    await table.admin.tap(undone, "Redo")
    assert "gold" not in (await table.alex.use("bag show")).text


async def test_a_players_join_is_undone_by_a_gm(table):
    card = await table.gm.use("fight start")
    await table.alex.tap(card, "Join")
    undone = await table.gm.tap(await table.gm.use("undo"), "Undo 1")
    assert (undone.text, "Mika" in card.text) == ("Undone\nThe fight · Mika leaves", False)
    await table.gm.tap(undone, "Redo")
    assert "Mika" in card.text


async def test_undoing_a_replacement_brings_back_the_old_file(table):
    await table.gm.use("game import", file=game_file(HARBOUR))
    await table.gm.tap(await table.gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "4")), "Replace")
    await table.restart()
    await table.gm.use("undo")
    assert (await (await table.gm.use("game export", game="harbour")).file())[1].decode() == HARBOUR


async def test_a_change_to_a_skill_is_undone_after_the_game_file_has_renamed_it(table):
    gm = table.gm
    await gm.use("game import", file=game_file(HARBOUR))
    await table.sam.bring(ODA)
    await gm.use("character set", character="Oda", trait="Gossip", value=2)
    renamed = game_file(HARBOUR, "Gossip = {", 'Rumour = { aliases = ["Gossip"],')
    await gm.tap(await gm.use("game import", file=renamed), "Replace")
    assert "Oda · Rumour 2 → 0" in (await gm.use("undo", change="gossip")).text


async def test_a_gift_with_one_side_erased_is_not_taken_back(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    gift = await table.alex.use("bag give", item="60 gold", to="Ren")
    undo_address = gift.find("Undo")[1]["custom_id"]
    await table.sam.use("bag give", item="60 gold", to="Party")
    await table.sam.tap(await table.sam.use("privacy forget"), "Erase")
    assert (await table.gm.send_control(gift.messages[0], undo_address)).refused("has been erased")
    assert "gold ×240" in (await table.alex.use("bag show")).text
    assert "gold ×60" in (await table.alex.use("bag show", character="Party")).text


async def test_a_player_is_told_why_they_cannot_undo_healing_a_teammate(table):
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("damage", character="Ren", amount=5, direct=True)
    await table.alex.use("heal", character="Ren", amount=3)
    assert (await table.alex.use("undo")).refused("a character who is not yours")


async def test_a_bare_undo_asks_after_damage_that_had_no_effect(table):
    await table.sam.bring(ORRIN)
    await table.gm.use("bag add", item="9 gold", character="Orrin")
    table.dice.load(6, 6, 6)
    await table.gm.use("damage", character="Orrin", amount=1)
    assert (await table.gm.use("undo")).text.startswith("Undo which?")


async def test_a_rename_that_is_redone_carries_the_value_for_good(table):
    gm = table.gm
    await gm.use("game import", file=game_file(HARBOUR))
    await table.sam.bring(like(ODA, skills={"gossip": 2}))
    for new_entry in ('Rumour = { aliases = ["Gossip"],', "Rumour = {"):
        await gm.tap(await gm.use("game import", file=game_file(HARBOUR, "Gossip = {", new_entry)), "Replace")
        undone = await gm.use("undo")
        await gm.tap(undone, "Redo")
    assert "Rumour 2" in await table.sam.sheet()


async def test_undo_and_redo_of_a_replacement_keep_a_value_that_it_put_out_of_sight(table):
    gm = table.gm
    await gm.use("game import", file=game_file(HARBOUR, "Gossip = {", 'Rumour = { aliases = ["Gossip"],'))
    await table.sam.bring(like(ODA, skills={"rumour": 2}))
    await gm.tap(await gm.use("game import", file=game_file(HARBOUR)), "Replace")
    before, undone = await snapshot(table), await gm.use("undo")
    assert "Rumour 2" in await table.sam.sheet()
    await gm.tap(undone, "Redo")
    require_same(before, await snapshot(table), "Redo changed a value")
