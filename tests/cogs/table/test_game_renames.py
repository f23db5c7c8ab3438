"""Replacing a game file in which something was renamed."""

import json

import pytest

from engine.errors import Refusal
from engine.games.custom import load_game, renames
from engine.games.custom.renames import Rename
from tests.samples import HARBOUR, ODA, game_file

RENAMED = "Gossip =", "Rumours =", "Health =", "Vigour ="


@pytest.fixture
async def table(table):
    await table.gm.use("game import", file=game_file(HARBOUR))
    await table.alex.bring(ODA | {"skills": {"gossip": 2}})
    await table.gm.use("damage", character="oda", amount="3")
    await table.gm.use("effect add", character="oda", name="Tipsy", modifier=-1, on="gossip")
    await table.alex.use("dice", expression="1d6 + gossip", save="Chat")
    return table


async def values(table):
    text = (await (await table.alex.use("character export")).file())[1]
    document = json.loads(text)
    return document["skills"] | document["counters"]


async def test_it_asks_whether_that_is_a_rename_and_lists_what_would_break(table):
    before = await values(table)
    question = await table.gm.use("game import", file=game_file(HARBOUR, *RENAMED))
    assert all(words in question.all_text for words in ("Is this a rename?", "the effect Tipsy", "the saved roll Chat"))
    for rename in ("Health is now Vigour", "Gossip is now Rumours"):
        question = await table.gm.pick(question, "Yes, it is a rename", rename)
    assert not any(words in question.all_text for words in ("Is this a rename?", "would stop working"))
    await table.gm.tap(question, "Replace")
    after = await values(table)
    assert (after["Rumours"], after["Vigour"]) == (before["Gossip"], before["Health"])
    assert "Tipsy" in (await table.alex.use("check", skill="rumours")).text
    assert not (await table.alex.use("dice", expression="Chat")).private

    await table.gm.use("undo", change="harbour replaced")
    assert await values(table) == before


@pytest.mark.parametrize(
    "entry",
    [
        '[skills]\nRumours = "idle talk"  # Rumours = 1\n',
        "[skills]\nrumours = {}\n",
        '[skills]\n"Rumours" = { attribute = "Wits" }\n',
        '[skills]\nRumours = { aliases = ["Talk"] }\n',
        '[skills]\nRumours = { max = 2, alias = "Talk" }\n',
        "[skills.Rumours]\nmax = 2\n[skills]\n",
        '[skills.Rumours]\nmax = 2\naliases = ["Talk"]\n[skills]\n',
    ],
)
def test_an_alias_is_added_however_the_entry_is_written(entry):
    old = game_file(HARBOUR)[1].decode()
    text = old.replace('Gossip = { attribute = "Wits", max = 2 }\n', "").replace("[skills]\n", entry)
    [rename] = renames.possible_renames(load_game(old), load_game(text))
    edited = renames.with_alias(text, rename)
    assert renames.possible_renames(load_game(old), load_game(edited)) == []
    assert ("Talk" in edited, len(set(text.splitlines()) - set(edited.splitlines())) <= 1) == ("Talk" in text, True)


def test_an_alias_that_cannot_be_added_is_refused_with_the_way_to_do_it():
    with pytest.raises(Refusal, match="Put Brawl in the aliases of Gossip"):
        renames.with_alias(game_file(HARBOUR)[1].decode(), Rename("skills", "Brawl", "Gossip"))


async def test_it_names_an_open_ask_whose_trait_would_be_gone(table):
    await table.gm.use("ask", skill="gossip")
    question = await table.gm.use("game import", file=game_file(HARBOUR, *RENAMED))
    assert "the open ask for Gossip" in question.all_text
    question = await table.gm.pick(question, "Yes, it is a rename", "Gossip is now Rumours")
    assert "open ask" not in question.all_text


async def test_it_says_who_would_fall_or_get_up(table):
    question = await table.gm.use("game import", file=game_file(HARBOUR, "[fight]", '[fight]\ndown = "Health > 0"'))
    assert ("goes down" in question.all_text, "No number changes" in question.all_text) == (True, False)
    await table.gm.tap(question, "Replace")
    assert "is no longer down" in (await table.gm.use("game import", file=game_file(HARBOUR))).all_text


@pytest.mark.parametrize("is_hurt_first", [False, True])
async def test_damage_is_undone_and_redone_under_a_lowered_maximum(table, is_hurt_first):
    gm = table.gm
    await gm.use("heal", character="oda", amount=3)
    hit = await gm.use("damage", character="oda", amount=8, direct=True) if is_hurt_first else None
    await gm.tap(await gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "4")), "Replace")
    hit = hit or await gm.use("damage", character="oda", amount=2, direct=True)
    undone = await gm.tap(hit, "Undo")
    assert "Health 4/4" in await table.alex.sheet()
    await gm.tap(undone, "Redo")
    assert "Health 2/4" in await table.alex.sheet()


@pytest.mark.parametrize("entry", ['Spot = { aliases = ["Perception"], max = 2 }', "Perception = { max = 2 }"])
def test_an_alias_that_both_versions_have_does_not_hide_a_rename(entry):
    text = game_file(HARBOUR)[1].decode()
    old = load_game(text.replace("[skills]\n", '[skills]\nNotice = { aliases = ["Perception"], max = 2 }\n'))
    new = text.replace("[skills]\n", f"[skills]\n{entry}\n")
    [rename] = renames.possible_renames(old, load_game(new))
    assert rename == Rename("skills", "Notice", entry.split()[0])
    assert renames.possible_renames(old, load_game(renames.with_alias(new, rename))) == []
