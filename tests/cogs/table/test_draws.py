"""/draw: its card, its secrets, and dealing each card of a deck only once."""

import asyncio

import pytest

from engine.actors import Actor
from storage.database import Database
from storage.errors import StaleState
from storage.random_tables import RandomTables
from storage.store import Store, TableLookup
from tests.cogs.table.test_random_tables import ROAD, make
from tests.samples import MIKA


@pytest.fixture
async def table(table):
    await make(table.gm, "Omens", "Key\nWell\nCrow", deck=True, players=True)
    return table


async def deal(table, person=None, **options):
    """Draw the first card that is left."""
    table.dice.load(*[1] * options.get("count", 1))
    return await (person or table.gm).use("draw", name="omens", **options)


def shown(card):
    return card.text.splitlines()[1:]


async def test_a_draw_shows_its_rows_and_dice_and_is_in_the_log_and_the_recap(table):
    await make(table.gm, "Weather", "fog")
    await make(table.gm, "Road", ROAD, players=True)
    table.dice.load(9, 3, 4, 20, 1, 1, 8)
    card = await table.alex.use("draw", name="road", count=2)
    assert not card.private
    assert shown(card) == ["7 wolves", "*1d20 → 9 · 2d4 → 7*", "A shrine, in fog", "*1d20 → 20*", "Drawn by Alex"]
    assert shown(await table.sam.tap(card, "Draw again"))[::2] == ["A pedlar", "A pedlar", "Drawn by Sam"]
    assert "Alex draws from Road · 7 wolves; A shrine, in fog" in (await table.sam.use("log")).text
    assert "Weather" not in (await table.sam.use("log")).text
    recap = (await (await table.sam.use("log", recap=True)).file())[1].decode()
    assert "**Alex draws from Road** · 7 wolves · A shrine, in fog" in recap


async def test_the_playing_cards_are_all_dealt_once_across_a_restart(table):
    cards = shown(await table.alex.use("draw", name="playing", count=20))[:-1]
    await table.restart()
    for times in (20, 12):
        *dealt, footer = shown(await table.alex.use("draw", name="playing", count=times))
        cards += dealt
    assert len(set(cards)) == 52
    assert footer == "Drawn by Alex · 0 cards left"
    assert (await table.alex.use("draw", name="playing")).refused("A GM can shuffle it")
    shuffled = await table.gm.tap(await table.gm.use("draw", name="playing"), "Shuffle")
    assert not shuffled.private
    assert "51 cards left" in (await table.alex.tap(shuffled, "Draw")).text


async def test_only_a_gm_shuffles_undoes_or_draws_in_secret(table):
    card = await deal(table, table.alex)
    assert (await table.alex.tap(card, "Shuffle")).refused("Only this table's GMs")
    assert (await table.alex.use("undo")).refused("no change to undo")
    assert (await table.alex.use("draw", name="omens", secret=True)).refused("Only this table's GMs")
    undone = await table.gm.use("undo", change="key")
    assert undone.text == "Undone\n~~Alex draws from Omens · Key~~"
    assert card.text == undone.text
    assert shown(await deal(table)) == ["Key", "Drawn by Gail · 2 cards left"]


async def test_a_secret_draw_is_left_out_of_the_count_until_it_is_revealed(table):
    secret = await deal(table, secret=True)
    assert secret.private
    assert shown(secret) == ["Key", "Drawn by Gail · 2 cards left · Secret: only GMs can read this"]
    assert "Key" not in (await table.alex.use("log")).text
    card = await deal(table, table.alex)
    assert shown(card) == ["Well", "Drawn by Alex · 2 cards left"]
    revealed = await table.gm.use("reveal")
    assert not revealed.private
    assert shown(revealed) == ["Key", "Drawn by Gail · Revealed"]
    assert shown(await deal(table, table.alex)) == ["Crow", "Drawn by Alex · 0 cards left"]
    assert "Key · revealed later" in (await (await table.sam.use("log", recap=True)).file())[1].decode()


async def test_a_reveal_in_a_private_thread_leaves_the_channels_count_alone(table):
    await deal(table, secret=True)
    aside = table.gm.at(table.thread(private=True))
    [secret] = (await aside.choices("reveal", "roll")).values()
    assert shown(await aside.use("reveal", roll=secret)) == ["Key", "Drawn by Gail · Revealed"]
    assert shown(await deal(table, table.alex)) == ["Well", "Drawn by Alex · 2 cards left"]


async def test_undoing_a_reveal_withdraws_it_and_undoing_a_revealed_draw_puts_the_card_back(table):
    secret = await deal(table, secret=True)
    revealed = await table.gm.tap(secret, "Reveal")
    undone = await table.gm.use("undo")
    assert "Key" not in revealed.text + undone.text + (await table.alex.use("log")).text
    await table.gm.tap(undone, "Redo")
    await table.gm.use("undo", change="key")
    assert shown(await deal(table)) == ["Key", "Drawn by Gail · 2 cards left"]


async def test_a_secret_draw_can_be_whispered(table):
    await table.alex.bring(MIKA)
    await deal(table, secret=True)
    await table.gm.use("reveal", to="mika")
    assert shown(await table.alex.play("Read"))[0] == "Key"
    assert (await table.sam.play("Read")).refused("for someone else")


async def test_a_shuffle_is_secret_only_if_it_changes_no_count_that_players_have(table):
    assert (await table.gm.tap(await deal(table, secret=True), "Shuffle")).private
    await deal(table)
    assert not (await table.gm.tap(await deal(table, secret=True), "Shuffle")).private


async def test_a_redo_or_an_undone_shuffle_cannot_deal_a_card_twice(table):
    await deal(table)
    undone = await table.gm.use("undo")
    card = await deal(table)
    assert (await table.gm.tap(undone, "Redo")).refused("can't be redone")
    shuffled = await table.gm.tap(card, "Shuffle")
    await deal(table)
    question = await table.gm.tap(shuffled, "Undo")
    assert "Gail shuffles Omens" in question.text
    await table.gm.tap(question, "Undo both")
    assert shown(await deal(table, count=2)) == ["Well", "Crow", "Drawn by Gail · 0 cards left"]


async def test_cards_stay_out_when_the_deck_is_replaced_or_brought_back(table):
    await deal(table)
    await make(table.gm, "Omens", "Moon\nKey\nKey\nWell")
    assert shown(await deal(table, count=2)) == ["Moon", "Key", "Drawn by Gail · 1 card left"]
    await table.gm.tap(await table.gm.use("house remove", name="omens"), "Undo")
    await table.gm.use("undo", change="replaced")
    assert shown(await deal(table, count=2)) == ["Well", "Crow", "Drawn by Gail · 0 cards left"]


async def test_a_row_deals_from_a_deck_and_takes_nothing_if_that_runs_out(table):
    await make(table.gm, "Vision", "{Omens} and {Omens}")
    table.dice.load(1, 1, 1, 1, 1)
    assert shown(await table.gm.use("draw", name="vision"))[0] == "Key and Well"
    assert (await table.gm.use("draw", name="vision")).refused("Omens has too few cards left")
    assert shown(await deal(table))[0] == "Crow"


async def test_a_forgotten_players_draws_go_and_their_cards_stay_out(table):
    await deal(table, table.alex)
    assert "Key" in (await (await table.alex.use("privacy export")).file())[1].decode()
    await table.alex.tap(await table.alex.use("privacy forget"), "Erase")
    assert not [row for row in await table.rows("SELECT * FROM actions") if row.actor_name == "Alex"]
    assert "Key" not in (await table.gm.use("log")).text
    assert shown(await deal(table))[0] == "Well"
    assert await table.gm.suggestions("undo", "change")
    file = await (await table.gm.use("table export")).file()
    assert "Table imported" in (await table.elsewhere(table.gm).use("table import", file=file)).text


async def test_two_processes_that_deal_the_same_card_cannot_both_commit(table):
    stores = [Store(Database(table.database_url)) for _ in range(2)]
    both_have_drawn = asyncio.Barrier(2)

    async def draw(store, action_id, barrier=None):
        state = await store.find_table(TableLookup(table.guild.id, table.channel.id))
        actor = Actor(action_id, table.gm.id, "Gail", table.channel.id, 0, state.table, True)
        async with store.write(actor, lambda sides: 1, action_id) as work:
            tables = RandomTables(work)
            catalog = await tables.catalog()
            action = await tables.draw(catalog, catalog.get("Omens"), 1, secret=False)
            if barrier:
                await barrier.wait()
        return action.events[0].event.rows[0].text

    try:
        racing = (draw(store, number, both_have_drawn) for number, store in enumerate(stores, 1))
        results = await asyncio.gather(*racing, return_exceptions=True)
        [loser] = (store for store, result in zip(stores, results, strict=True) if isinstance(result, StaleState))
        assert "Key" in results
        assert await draw(loser, 3) == "Well"
    finally:
        for store in stores:
            await store.database.close()
    assert shown(await deal(table))[0] == "Crow"


async def test_a_draw_from_a_table_that_players_cannot_use_marks_its_button_for_gms(table):
    await make(table.gm, "Villains", "Duke")
    assert (await table.gm.use("draw", name="villains")).labels == ["Draw again (GM)"]
    await table.gm.tap(await table.gm.use("draw", name="villains", secret=True), "Reveal")
    assert table.alex.newest().labels == ["Draw again (GM)"]
    assert (await deal(table)).labels == ["Draw again", "Shuffle (GM)"]


async def test_a_revealed_draw_is_on_the_card_that_ends_a_session(table):
    await table.gm.use("note", text="They set out")
    await table.gm.tap(await deal(table, secret=True), "Reveal")
    await deal(table, secret=True)
    story = (await table.gm.use("session end")).text
    assert "Gail draws from Omens · Key · revealed later" in story
    assert "Well" not in story
