"""Replacing a game file in which something was renamed."""

import json

import pytest

from engine.errors import Refusal
from engine.games.custom import in_place_of, load_game, renames
from engine.games.custom.renames import Rename
from storage.queries.games import GameCache
from tests.samples import HARBOUR, ODA, game_file
from tests.snapshots import require_same, snapshot

RENAMED = "Gossip =", "Rumours =", "Health =", "Vigour ="
ALIASED = "Gossip = {", 'Rumours = { aliases = "Gossip",', "Health = {", 'Vigour = { aliases = "Health",'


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


async def replace(table, *changes):
    """Import a version of the game, and return the question that was answered with Replace."""
    question = await table.gm.use("game import", file=game_file(HARBOUR, *changes))
    text = question.all_text
    await table.gm.tap(question, "Replace")
    return text


async def undo_replacements(table, count):
    query = "SELECT action_id FROM lines JOIN actions ON actions.id = action_id WHERE kind = 'game' AND NOT undone"
    for row in await table.rows(f"{query} AND delta LIKE '%game_files%' ORDER BY lines.id DESC LIMIT {count}"):
        assert "earlier version" in (await table.gm.use("undo", change=str(row.action_id))).text


async def test_it_asks_whether_that_is_a_rename_and_lists_what_would_break(table):
    before = await values(table)
    question = await table.gm.use("game import", file=game_file(HARBOUR, *RENAMED))
    assert all(words in question.all_text for words in ("Is this a rename?", "the effect Tipsy", "the saved roll Chat"))
    for rename in ("Health is now Vigour", "Gossip is now Rumours"):
        label = "Replace, with no rename" if rename.startswith("Health") else "Replace, with no more renames"
        assert label in question.labels
        question = await table.gm.pick(question, "Yes, it is a rename", rename)
    assert not any(words in question.all_text for words in ("Is this a rename?", "would stop working"))
    await table.gm.tap(question, "Replace")
    after = await values(table)
    assert (after["Rumours"], after["Vigour"]) == (before["Gossip"], before["Health"])
    assert "Tipsy" in (await table.alex.use("check", skill="rumours")).text
    assert "Tipsy (−1 Rumours)" in await table.alex.sheet()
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


async def test_a_late_alias_brings_values_back_and_both_versions_are_undone(table):
    before = await values(table)
    await replace(table, *RENAMED)
    assert "Vigour 10/10 → 7/10" in await replace(table, *ALIASED)
    assert [(await values(table))[name] for name in ("Rumours", "Vigour")] == [2, 7]
    await undo_replacements(table, 2)
    assert await values(table) == before


async def test_a_late_alias_leaves_a_value_that_was_used_and_never_comes_again(table):
    await replace(table, *RENAMED)
    await table.gm.use("damage", character="oda", amount=1, direct=True)
    await replace(table, *ALIASED)
    before, file = await snapshot(table), await (await table.gm.use("table export")).file()
    await table.gm.tap(await table.gm.use("table erase"), "Erase everything")
    await table.gm.use("table import", file=file)
    require_same(before, await snapshot(table), "the import changed a value")
    assert "Vigour 9/10" in await table.alex.sheet()
    await table.gm.use("heal", character="oda", amount=1)
    await replace(table, *ALIASED, "Vigour =", "Grit =", 'aliases = "Health"', 'aliases = "Vigour"')
    assert "Grit 10/10" in await table.alex.sheet()


async def test_undoing_all_that_came_after_a_forgotten_alias_brings_back_the_old_value(table):
    await replace(table, *RENAMED)
    hit = await table.gm.use("damage", character="oda", amount=1, direct=True)
    await replace(table, *ALIASED)
    await table.gm.tap(hit, "Undo")
    await undo_replacements(table, 2)
    assert "Health 7/10" in await table.alex.sheet()


async def test_a_late_alias_for_what_a_maximum_rests_on_heals_nobody(table):
    text = HARBOUR.replace("Muscle", "Might").replace("muscle", "might").replace("8 + might", "4 + 3 * might")
    for version in (text, text.replace("Might = {", 'Might = { aliases = "Muscle",')):
        await table.gm.tap(await table.gm.use("game import", file=game_file(version)), "Replace")
    assert "Health 7/10" in await table.alex.sheet()


async def test_two_skills_are_merged_and_parted_with_no_loss(table):
    await table.gm.use("character set", character="oda", trait="brawl", value=0)
    await replace(table, 'Gossip = { attribute = "Wits", max = 2 }', "", "Brawl = {", 'Brawl = { aliases = "Gossip",')
    assert (await values(table))["Brawl"] == 2
    await undo_replacements(table, 1)
    assert (await values(table))["Gossip"] == 2


@pytest.mark.parametrize("is_moved", [False, True])
async def test_what_was_made_under_a_new_name_works_after_the_rename_is_undone(table, is_moved):
    gm = table.gm
    await replace(table, *ALIASED)
    await gm.use("effect add", character="oda", name="Nosy", modifier=3, on="rumours")
    await table.alex.use("dice", expression="1d6 + rumours + vigour", save="Pry")
    await gm.use("character equip", character="oda", item="Slander", skill="Rumours", damage="1d4")
    await gm.use("npc add", name="Smuggler", game="harbour")
    await gm.use("ask", skill="rumours")
    ask = gm.newest()
    await undo_replacements(table, 1)
    assert "Oda · Gossip" in (await table.alex.tap(ask, "Roll")).all_text + ask.all_text
    if is_moved:
        file = await (await gm.use("table export")).file()
        await gm.tap(await gm.use("table erase"), "Erase everything")
        await gm.use("table import", file=file)
    await table.restart()
    assert "Nosy" in (await table.alex.use("check", skill="gossip")).text
    assert "Vigour (7)" in (await table.alex.use("dice", expression="Pry")).text
    assert "Oda · Gossip" in (await gm.use("attack", character="oda", target="smuggler")).text


async def test_a_rename_outlasts_its_alias_until_the_file_uses_the_old_name(table):
    await replace(table, *ALIASED)
    assert "would stop working" not in await replace(table, *RENAMED)
    assert "Tipsy" in (await table.alex.use("check", skill="rumours")).text
    await replace(table, "Gossip = {", "Rumours = { max = 2 }\nGossip = {")
    assert "Tipsy" not in (await table.alex.use("check", skill="rumours")).text
    assert "Rumours 2 goes out of sight" in await replace(table)


@pytest.mark.parametrize(
    "changes",
    [
        ("Gossip =", "Rumours =", '"Small Boats" = {', 'Gossip = { aliases = "Small Boats",'),
        ("Gossip =", "Rumours =", '"Small Boats" = {', '"Small Boats" = { aliases = "Gossip",'),
        ("Gossip = {", "# {", '"Small Boats" = {', 'Gossip = { aliases = "Small Boats",'),
    ],
)
async def test_a_former_name_cannot_pass_to_an_entry_that_the_table_has(table, changes):
    await replace(table, *ALIASED)
    reply = await table.gm.use("game import", file=game_file(HARBOUR, *changes))
    assert "Gossip has been a name of Rumours" in reply.text
    assert "Nothing was saved" in reply.text


async def test_a_former_name_cannot_pass_between_party_counters(table):
    await replace(table, "[fight]", "[party]\nDoom = 9\n[fight]")
    await replace(table, "[fight]", '[party]\nDread = { max = 9, aliases = "Doom" }\n[fight]')
    reply = await table.gm.use(
        "game import", file=game_file(HARBOUR, "[fight]", "[party]\nDread = 9\nDoom = 3\n[fight]")
    )
    assert "Pick another name" in reply.text
    assert "Nothing was saved" in reply.text


async def test_it_lists_what_a_new_entry_would_take_with_a_former_name(table):
    await table.gm.use("character equip", character="oda", item="Slander", skill="Gossip", damage="1d4")
    await table.gm.use("ask", skill="gossip")
    assert "something else" not in await replace(table, *ALIASED) + await replace(table) + await replace(
        table, *ALIASED
    )
    text = await replace(table, *RENAMED, "[skills]", "[skills]\nGossip = { max = 2 }")
    assert "Gossip has been a name of Rumours. Whatever still uses it will mean the new Gossip" in text
    assert "the effect Tipsy, the saved roll Chat, the weapon Slander and the open ask for Gossip" in text


@pytest.mark.parametrize("is_alias_dropped", [False, True])
@pytest.mark.parametrize("is_renamed_again", [False, True])
async def test_giving_a_former_name_to_a_new_entry_is_undone_and_redone_exactly(
    table, is_alias_dropped, is_renamed_again
):
    async def shown():
        document = json.loads((await (await table.alex.use("character export")).file())[1])
        tipsy = [name for name in document["skills"] if "Tipsy" in (await table.alex.use("check", skill=name)).text]
        return document["skills"], document["counters"], document.get("fields"), tipsy

    async def bring_in(*changes):
        states.append(await shown())
        question = await table.gm.use("game import", file=game_file(HARBOUR, *changes))
        cards.append(await table.gm.tap(question, "Replace"))

    states, cards = [], []
    await table.gm.use("heal", character="oda", amount=3)
    await replace(table, "[fight]", "[fields]\nPast = {}\n[fight]")
    await bring_in(*ALIASED, "[fight]", '[fields]\nHistory = { aliases = "Past" }\n[fight]')
    if is_alias_dropped:
        await bring_in(*RENAMED, "[fight]", "[fields]\nHistory = {}\n[fight]")
    await bring_in(
        *RENAMED,
        *(("Rumours = {", 'Tales = { aliases = "Rumours",') if is_renamed_again else ()),
        *("[skills]", '[skills]\nGossip = { max = 2, start = "1" }'),
        *("[counters]", "[counters]\nHealth = { start = 4 }"),
        *("[fight]", "[fields]\nHistory = {}\nPast = {}\n[fight]"),
    )
    await table.gm.use("track", character="oda", name="Health", change="+1")
    story = await table.alex.tap(await table.alex.use("sheet"), "Story")
    await table.alex.fill(story, "Edit History", "", "A sailor")
    states.append(await shown())
    assert (states[-1][1]["Health"], states[-1][2]) == (5, {"Past": "A sailor"})
    undone = []
    for card, state in zip(cards[::-1], states[-2::-1], strict=True):
        undone.append(await table.gm.tap(card, "Undo"))
        assert await shown() == state
    file = await (await table.gm.use("table export")).file()
    for card, state in zip(undone[::-1], states[1:], strict=True):
        await table.gm.tap(card, "Redo")
        assert await shown() == state
    await table.gm.tap(await table.gm.use("table erase"), "Erase everything")
    await table.gm.use("table import", file=file)
    assert await shown() == states[0]


async def test_a_weapon_stays_in_hand_when_its_rename_is_undone(table):
    await table.gm.use("character equip", character="oda", item="Boathook")
    await replace(table, "Boathook = {", 'Gaff = { aliases = "Boathook",')
    await undo_replacements(table, 1)
    assert "Weapon: Boathook" in await table.alex.sheet()


def test_tables_with_one_file_share_no_former_names():
    plain, renamed = (load_game(game_file(HARBOUR, *changes)[1].decode()) for changes in ((), ALIASED))
    cache, remembering = GameCache(), in_place_of(renamed, plain)
    assert (cache.put(remembering), cache.put(plain), cache.get(plain.digest)) == (remembering, plain, plain)
    assert cache.get(plain.digest, remembering.former_names) is remembering
    assert [bool(game.blank.stats.with_key("rumours")) for game in (remembering, plain)] == [True, False]


CURSE = (
    "[party]\nDoom = { max = 9, start = 0 }\n[actions.Curse]\nchange = { Doom = 1 }\n"
    "target = { change = { Favours = -1 } }\n[fight]"
)


@pytest.mark.parametrize("roller", ["Oda", "Smuggler"])
@pytest.mark.parametrize("has_aliases", [True, False])
async def test_a_secret_roll_follows_a_rename_that_is_undone_or_says_what_has_gone(table, roller, has_aliases):
    renamed = CURSE.replace("Doom", "Dread").replace("Favours", "Debts")
    changes = ["[fight]", renamed, "Favours = {", "Debts = {"]
    if has_aliases:
        changes += ["Debts = {", 'Debts = { aliases = "Favours",', "Dread = {", 'Dread = { aliases = "Doom",']
    await replace(table, "[fight]", CURSE)
    await replace(table, *changes)
    await table.gm.use("npc add", name="Smuggler", game="harbour")
    await table.gm.use("do", action="curse", character=roller, target="oda", secret=True)
    await undo_replacements(table, 1)
    text = (await table.gm.use("reveal")).all_text
    gone = [f"{name} is left out, as it is no longer in the game" for name in ("Dread", "Debts")]
    assert all(words in text for words in (["Doom 0/9 → 1/9", "Favours 3 → 2"] if has_aliases else gone)), text


async def test_it_names_a_made_up_weapon_whose_skill_would_be_gone(table):
    await table.gm.use("character equip", character="oda", item="Slander", skill="Gossip", damage="1d4")
    assert "the weapon Slander" in await replace(table, *RENAMED)


async def test_a_party_counter_is_listed_once_and_an_empty_tally_not_at_all(table):
    await replace(table, "[fight]", "[party]\nDoom = { max = 9 }\n[fight]")
    assert (await replace(table, "[fight]", "[party]\nDoom = { max = 3 }\n[fight]")).count("Doom 9") == 1
    assert "Damage taken" not in await replace(table, ", health = true", "") + await replace(table)


async def test_a_redo_returns_health_that_is_above_a_maximum_lowered_since(table):
    await table.gm.use("damage", character="oda", amount=40)
    await table.gm.use("heal", character="oda", amount=40)
    await table.gm.use("damage", character="oda", amount=1)
    await table.gm.tap(await table.gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "4")), "Replace")
    before = await snapshot(table)
    assert "Redone" in (await table.gm.tap(await table.gm.use("undo", change="healed"), "Redo")).text
    require_same(before, await snapshot(table), "Undo then Redo changed something")


async def test_a_hit_from_above_a_lowered_maximum_is_undone_only_with_the_hits_since(table):
    await table.gm.tap(await table.gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "6")), "Replace")
    first = await table.gm.use("damage", character="oda", amount=1)
    await table.gm.use("heal", character="oda", amount=5)
    await table.gm.use("damage", character="oda", amount=1)
    await table.gm.tap(await table.gm.tap(first, "Undo"), "Undo all")
    assert "Health 6/6" in await table.alex.sheet()


async def test_undoing_a_hit_down_to_a_lowered_maximum_does_not_cancel_a_later_hit(table):
    first = await table.gm.use("damage", character="oda", amount=1)
    await table.gm.tap(await table.gm.use("game import", file=game_file(HARBOUR, "8 + muscle", "6")), "Replace")
    await table.gm.use("damage", character="oda", amount=1)
    asked = await table.gm.tap(first, "Undo")
    assert "Health 5/6" in await table.alex.sheet()
    await table.gm.tap(asked, "Undo both")
    assert "Health 6/6" in await table.alex.sheet()
