"""/house random-table, and its tables in /house list, /house remove, /undo and a table's file."""

import json

import pytest

from engine import limits
from tests.samples import HARBOUR, game_file, upload

ROAD = "d20 Encounter\n1–8 A pedlar\n9–17 {2d4} wolves\n18–20 A shrine, in {Weather}"


async def make(gm, name, text, **options):
    return await gm.use("house random-table", name=name, file=("rows.txt", text.encode()), **options)


async def drawn(table, name, *faces):
    table.dice.load(*faces)
    return (await table.gm.use("draw", name=name)).text.splitlines()[1]


async def test_a_pasted_table_is_saved_in_private_and_says_how_it_was_read(table):
    saved = await table.gm.submit(await table.gm.use("house random-table", name="Road"), "Road", ROAD)
    assert saved.private
    assert saved.text.splitlines() == [
        "Road is saved",
        "3 rows · rolled with 1d20 · only GMs can draw",
        "First: A pedlar",
        "Last: A shrine, in {Weather}",
        "Left out as a heading: “d20 Encounter”.",
        "Before you draw, make 1 table that its rows name: Weather.",
    ]
    assert (await table.gm.tap(saved, "Draw")).refused("A row of Road draws from Weather, and there is no such table")
    await table.gm.use("house random-table", name="Weather", file=("w.csv", b'\xef\xbb\xbf1;"fog; thick"\r\n2;rain'))
    assert await drawn(table, "road", 18, 1) == "A shrine, in fog; thick"


async def test_a_mistake_keeps_the_text_and_the_options_for_another_try(table):
    form = await table.gm.use("house random-table", name="Omens", deck=True, players=True)
    refused = await table.gm.submit(form, "Omens", "1. Key\n3. Well")
    assert refused.refused("Row 2 leaves a gap")
    form = await table.gm.tap(refused, "Edit the rows")
    assert form.blanks == {"Name": "Omens", "Rows": "1. Key\n3. Well"}
    assert "A deck of 2 cards · players can draw" in (await table.gm.submit(form, "Omens", "1. Key\n2. Well")).text


async def test_a_paste_that_fills_the_form_is_refused(table):
    form = await table.gm.use("house random-table", name="Road")
    assert (await table.gm.submit(form, "Road", "A pedlar.\n" * 400)).refused("may have cut that short")


async def test_dice_that_are_unclear_are_settled_with_a_tap(table):
    question = await make(table.gm, "Mood", "2-4 Calm\n5-8 Cross")
    assert question.labels == ["2d4", "1d7+1", "Edit the rows"]
    assert "rolled with 2d4" in (await table.gm.tap(question, "2d4")).text
    assert await drawn(table, "mood", 2, 3) == "Cross"


@pytest.mark.parametrize(
    "text", [ROAD, "Rain\nFog", "1. 10 gold\n2. 50 gold", "d12+d8\n2-9 a\n10+ b", "11-36 a\n41-66 b"]
)
async def test_the_form_opens_with_the_rows_and_saves_them_unchanged(table, text):
    await make(table.gm, "Road", text)
    form = await table.gm.use("house random-table", name="road")
    assert "Road is saved" in (await table.gm.submit(form, *form.blanks.values())).text
    old, new = (
        json.loads(row.document)["rows"] for row in await table.rows("SELECT * FROM entities WHERE kind='rows'")
    )
    assert old == new


async def test_rows_too_long_for_a_form_come_as_a_file_that_reads_back(table):
    await make(table.gm, "Names", "\n".join(f"Villager number {number}" for number in range(1000)))
    reply = await table.gm.use("house random-table", name="Names")
    assert reply.private
    saved = await table.gm.use("house random-table", name="Names", file=await reply.file())
    assert "1,000 rows" in saved.text
    assert "Last: Villager number 999" in saved.text


async def test_replacing_and_removing_are_undone_and_redone(table):
    gm = table.gm
    await make(gm, "Road", "Old")
    undone = await gm.tap(await make(gm, "ROAD", "New"), "Undo")
    assert undone.private
    assert "The random table Road · replaced" in undone.text
    assert await drawn(table, "road", 1) == "Old"
    await gm.tap(undone, "Redo")
    assert await gm.suggestions("house remove", "name") == ["Road · [1 row]"]
    removed = await gm.use("house remove", name="road")
    assert removed.private
    assert (await gm.use("draw", name="road")).refused("no random table")
    await gm.tap(removed, "Undo")
    assert await drawn(table, "road", 1) == "New"


async def test_an_undo_cannot_bring_back_a_name_that_is_taken(table):
    await make(table.gm, "Road", "Old")
    removed = await table.gm.use("house remove", name="road")
    await make(table.gm, "Road", "New")
    assert (await table.gm.tap(removed, "Undo")).refused("a random table called Road already")


async def test_a_house_rule_and_a_table_of_one_name_are_told_apart(table):
    await table.gm.use("house skill", name="Sailing")
    await make(table.gm, "Sailing", "Calm")
    question = await table.gm.use("house remove", name="sailing")
    assert question.labels == ["Sailing (anime skill)", "Sailing (random table)"]
    assert "Sailing is removed" in (await table.gm.tap(question, "Sailing (random")).text


async def test_only_the_latest_old_rows_are_kept(table):
    await make(table.gm, "Road", "Kept in use")
    await make(table.gm, "Inn", "First")
    removed = await table.gm.use("house remove", name="inn")
    for number in range(limits.OLD_RANDOM_TABLES + 5):
        await make(table.gm, "Sky", f"Version {number}")
    assert len(await table.rows("SELECT id FROM entities WHERE kind = 'rows'")) == limits.OLD_RANDOM_TABLES + 3
    assert (await table.gm.tap(removed, "Undo")).refused("no longer have those rows of Inn")
    assert await drawn(table, "road", 1) == "Kept in use"


async def test_cycles_runaway_draws_and_too_many_tables_are_refused(table, monkeypatch):
    gm = table.gm
    await make(gm, "A", "{B}" * 15)
    assert (await make(gm, "B", "x\n{a}")).refused("B draws from itself, by way of A")
    await make(gm, "C", "x" * 900)
    assert (await make(gm, "B", "{C}" * 15)).refused("One row of A could lead to over 200 draws")
    await make(gm, "B", "{C}")
    assert (await gm.use("draw", name="A")).refused("over 2,000 characters")
    assert (await gm.use("draw", name="C", count=20)).refused("Draw fewer")
    monkeypatch.setattr(limits, "RANDOM_TABLES", 3)
    assert (await make(gm, "D", "x")).refused("room for 3 random tables")
    assert "is saved" in (await make(gm, "C", "y")).text


async def test_players_know_only_of_the_tables_that_are_open_to_them(table):
    gm, alex = table.gm, table.alex
    saved = await make(gm, "Road", "A pedlar")
    unknown = (await alex.use("draw", name="Roam")).text
    assert (await alex.use("draw", name="Road")).text == unknown.replace("Roam", "Road")
    assert (await alex.tap(await gm.use("draw", name="road"), "Draw again")).refused("only a GM can draw")
    assert "Road" not in (await alex.use("house list")).text
    assert "Road: 1 row · only GMs can draw" in (await gm.use("house list")).text
    await gm.tap(saved, "Let players draw")
    await gm.use("house random-table", name="playing cards", players=False)
    assert await alex.suggestions("draw", "name") == ["Road · [1 row]"]
    await make(gm, "Road", "{Lair}")
    assert (await alex.use("draw", name="Road")).text == "I can't draw from Road just now. A GM who tries is told why."
    assert (await gm.use("house remove", name="playing cards")).refused("is always there")


async def test_a_games_tables_are_drawn_from_and_can_be_overridden(table):
    gm = table.gm
    tables = '[random_tables]\nRoad = ["In {Sky}"]\nSky = ["fog"]\n[npcs]'
    await gm.use("game import", file=game_file(HARBOUR, "[npcs]", tables))
    other = ('id = "harbour"', 'id = "moor"', 'name = "', 'name = "Moor ', "[npcs]", tables.replace("fog", "hail"))
    await gm.use("game import", file=game_file(HARBOUR, *other))
    assert await drawn(table, "road", 1, 1) == "In fog"
    assert await drawn(table, "road (moor", 1, 1) == "In hail"
    assert (await gm.use("house remove", name="sky")).refused("edit that game's file")
    await make(gm, "Sky", "sun")
    assert await drawn(table, "road", 1, 1) == "In sun"


async def test_tables_and_dealt_cards_travel_in_a_table_file(table):
    gm = table.gm
    await make(gm, "Omens", "Old")
    await make(gm, "Omens", "Key\nWell\nCrow", deck=True, players=True)
    table.dice.load(1, 1)
    await gm.use("draw", name="omens")
    await gm.use("draw", name="omens", secret=True)
    file = await (await gm.use("table export")).file()
    assert (await gm.use("table import", file=file)).refused("a random table called Omens already")
    abroad = table.elsewhere(gm)
    await abroad.use("table import", file=file)
    assert (await abroad.use("draw", name="omens")).text.splitlines()[1:] == ["Crow", "Drawn by Gail · 1 card left"]
    await abroad.use("reveal", roll="well")
    await abroad.use("undo", change=(await abroad.suggestions("undo", "change", "key"))[0])
    assert (await abroad.use("draw", name="omens")).text.splitlines()[1:] == ["Key", "Drawn by Gail · 0 cards left"]


@pytest.mark.parametrize("forgery", [{"texts": []}, {"texts": ["{"]}, {"roll": "1d6"}, {"roll": "1d6", "highs": [3]}])
async def test_rows_that_could_not_be_drawn_from_are_refused_in_a_table_file(table, forgery):
    await make(table.gm, "Road", "A pedlar")
    exported = json.loads((await (await table.gm.use("table export")).file())[1])
    exported["entities"][0]["document"]["rows"] |= forgery
    assert (await table.elsewhere(table.gm).use("table import", file=upload(exported))).refused("entities[1]")


async def test_the_largest_deck_stays_out_of_the_cache_and_the_journal_and_still_travels(table):
    gm = table.gm
    await make(gm, "Big", "\n".join(f"Card {number} {'x' * 230}" for number in range(1000)), deck=True)
    await gm.use("draw", name="big")
    assert max(len(row.delta or row.event) for row in await table.rows("SELECT * FROM lines")) < 400
    [state] = table.env.bot.store.cache.server(table.guild.id).tables.values()
    assert not state.entities
    for _ in range(49):
        card = await gm.use("draw", name="big", count=20, secret=True)
    await gm.tap(card, "Shuffle")
    file = await (await gm.use("table export")).file()
    assert "Table imported" in (await table.elsewhere(gm).use("table import", file=file)).text


async def test_a_deck_that_is_saved_under_another_name_is_still_a_deck(table):
    await table.gm.submit(await table.gm.use("house random-table", name="Omens", deck=True), "Omens", "Crow\nKey")
    saved = await table.gm.submit(await table.gm.use("house random-table", name="Omens"), "Portents", "Crow\nKey")
    assert "deck" in saved.text.casefold()


async def test_a_range_among_unnumbered_cards_is_refused_as_ambiguous(table):
    rows = ("omens.txt", b"1-3 Blank\nBlood moon\nThe troll wakes")
    assert "For copies, repeat" in (await table.gm.use("house random-table", name="Omens", file=rows, deck=True)).text
