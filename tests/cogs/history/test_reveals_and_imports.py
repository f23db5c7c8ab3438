"""What the channel and its log show once a GM has revealed a secret, or has taken something back."""

import pytest

from tests.cogs.table.test_importing_play import restore
from tests.samples import MIKA, game_file


@pytest.fixture
async def close_calls(table):
    await table.gm.use("setup", game="2d6")
    await table.sam.use("newchar", name="Bo", quick=True)
    await table.gm.use("npc add", name="Shade")
    return table


async def strike_in_secret(table):
    table.dice.load(6, 6)
    await table.gm.use("do", action="Fight", skill="Force", character="Shade", target="Bo", secret=True)


async def test_the_log_names_the_npc_of_a_secret_action_once_it_is_revealed(close_calls):
    await strike_in_secret(close_calls)
    await close_calls.gm.use("reveal", to="Bo")
    assert "Shade" not in (await close_calls.sam.use("log")).text
    await close_calls.gm.use("reveal", roll="Fight")
    assert "Shade targets Bo" in (await close_calls.sam.use("log")).text


async def test_undoing_a_reveal_leaves_the_npcs_name_nowhere(close_calls):
    await strike_in_secret(close_calls)
    await close_calls.gm.use("reveal")
    undone = await close_calls.gm.use("undo")
    assert undone.text.count("secret is revealed") == 1
    await close_calls.sam.use("log")
    assert "Shade" not in "\n".join(close_calls.sam.sees())


async def test_the_turns_card_follows_the_undo_and_redo_of_a_game_import(close_calls):
    gm, sam = close_calls.gm, close_calls.sam
    await sam.tap(await gm.use("fight start"), "Join")
    await gm.play("Next")
    turn = sam.newest()
    assert "Health 9/9" in turn.text
    _, text = await (await gm.use("game export", game="2d6")).file()
    question = await gm.use("game import", file=game_file(text.decode(), "6 + force", "3 + force"))
    replaced = await gm.tap(question, "Replace")
    assert "Health 6/6" in turn.text
    undone = await gm.tap(replaced, "Undo")
    assert "Health 9/9" in turn.text
    await gm.tap(undone, "Redo")
    assert "Health 6/6" in turn.text


async def test_an_import_into_a_second_channel_says_how_to_get_past_a_taken_name(close_calls):
    file = await (await close_calls.gm.use("table export")).file()
    _, other_gm = await close_calls.other_table()
    refusal = await other_gm.use("table import", file=file)
    assert refusal.refused("Sam has a character on this server called Bo already. Rename that one")
    assert "/setup join" in refusal.text
    await close_calls.sam.use("character rename", name="Old Bo")
    assert "Table imported" in (await other_gm.use("table import", file=file)).text


async def test_undo_straight_after_an_import_asks_once(close_calls):
    file = await (await close_calls.gm.use("table export")).file()
    gm = close_calls.elsewhere(close_calls.gm)
    await gm.use("table import", file=file)
    question = await gm.use("undo")
    assert "takes back the whole import" in question.text
    assert "Undone" in (await gm.tap(question, "Undo the import")).all_text


async def test_a_table_import_is_listed_and_found_as_one(close_calls):
    await restore(close_calls.gm)
    await close_calls.alex.bring(MIKA)
    listed = (await close_calls.gm.use("undo", change="import")).text
    assert all(words in listed for words in ("A table import: Bo and another", "Mika: imported"))
    assert "Undo the import" in (await close_calls.gm.use("undo", change="table import")).labels


@pytest.mark.parametrize("words", ["twig", "wits"])
async def test_an_ask_is_listed_and_found_by_its_skill_and_its_note(close_calls, words):
    gm = close_calls.gm
    await gm.use("ask", skill="wits", note="a twig")
    for _ in range(3):
        await gm.use("ask", skill="force")
    [listed] = await gm.choices("undo", "change", words)
    assert listed.startswith("A request to roll Wits: made, “a twig”")
    assert "withdrawn" in (await gm.use("undo", change=words)).all_text


async def test_changes_that_go_together_are_named_as_in_the_list_of_changes(close_calls):
    gm = close_calls.gm
    close_calls.dice.load(6, 6)
    await gm.use("do", action="Fight", skill="Force", character="Shade", target="Bo")
    await gm.use("damage", character="Bo", amount="1")
    await gm.use("heal", character="Bo", amount="99")
    question = await gm.use("undo", change="from Fight")
    assert all(words in question.text for words in ("undone together", "from Fight"))


async def test_a_withdrawn_secret_note_is_called_a_note(table):
    await table.gm.use("note", text="a traitor", secret=True)
    await table.gm.use("reveal", roll="traitor")
    await table.gm.use("undo", change="traitor")
    for text in ("".join(table.sam.sees()), (await table.sam.use("log")).text):
        assert ("Gail · a note" in text, "traitor" in text) == (True, False), text
