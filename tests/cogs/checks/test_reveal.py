"""/reveal publishes what was meant, or asks."""

import pytest

from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def test_a_gms_ask_is_theirs_and_is_revealed_whole(table):
    await table.gm.use("roll", skill="deceive")
    card = await table.gm.use("ask", skill="wit", blind=True)
    assert (await table.gm.use("reveal")).private, "the newest secret has no answers yet"
    for person in (table.alex, table.sam):
        await person.tap(card, "Roll")
    revealed = (await table.gm.use("reveal")).text
    assert [words in revealed for words in ("Mika", "Ren", "Wit", "Deceive")] == [True, True, True, False]
    assert "has rolled" not in card.text


@pytest.mark.parametrize("newer", ["a player's blind check", "a late answer"])
async def test_with_doubt_it_asks_and_shows_nothing(table, newer):
    card = await table.gm.use("ask", skill="wit", blind=True)
    await table.gm.use("roll", skill="deceive", character="mika")
    await (
        table.alex.tap(card, "Roll") if newer == "a late answer" else table.alex.use("check", skill="wit", blind=True)
    )
    asked = await table.gm.use("reveal")
    assert (asked.private, asked.labels) == (True, ["Reveal 1", "Reveal 2"])
    assert "Deceive" in (await table.gm.tap(asked, "Reveal 2")).text


async def test_reveal_on_a_reading_publishes_only_what_was_shown(table):
    card = await table.alex.tap(await table.gm.use("ask", skill="wit", blind=True), "Roll")
    read = await table.gm.tap(card, "Read")
    await table.sam.tap(card, "Roll")
    await table.gm.tap(read, "Reveal")
    assert "Ren" not in table.sam.sees()[-1]
    assert "Ren · has rolled" in card.text
    await table.gm.tap(read, "Reveal")
    assert table.sam.sees()[-1].startswith("Ren · Wit")
    assert read.labels == []


async def test_what_was_revealed_in_a_side_channel_can_be_shown_again_once(table):
    hidden = await table.gm.use("roll", skill="wit", character="mika")
    await table.gm.at(table.thread()).use("reveal")
    assert "Reveal" in hidden.labels
    assert not (await table.gm.use("reveal")).private
    assert hidden.labels == []
    assert (await table.gm.use("reveal")).refused("no secret roll")


async def test_a_secret_is_found_however_old_and_the_log_offers_it(table, monkeypatch):
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", 4)
    table.dice.load(75)
    await table.gm.use("roll", skill="wit", character="mika", note="the Traitor")
    for _ in range(3):
        await table.gm.use("roll", skill="will")
    assert (await table.gm.use("reveal", roll="trait")).labels == ["Reveal 1"]
    assert "Rolled 75" in (await table.gm.use("reveal", roll="traitor")).all_text
    assert "raitor" not in "".join(table.alex.sees())
    log = await table.gm.use("log")
    await table.gm.pick(log, "Reveal a secret", log.find("Reveal a secret")[1]["options"][0]["value"])
    assert table.alex.sees()[-1].startswith("Mika and Ren · Will")


async def test_a_blind_check_is_redrawn_once_it_is_revealed(table):
    card = await table.alex.use("check", skill="wit", blind=True)
    await table.gm.tap(await table.gm.tap(card, "Read"), "Reveal")
    assert ("Rolled" in card.text, card.labels) == (True, [])


async def test_undoing_the_reveal_of_a_note_withdraws_its_card(table):
    shown = await table.gm.tap(await table.gm.use("note", text="The butler did it", secret=True), "Reveal")
    assert "The butler did it" in shown.all_text
    await table.gm.use("undo")
    assert "This has been withdrawn." in table.alex.sees()
    assert "butler" not in "".join(table.alex.sees())


@pytest.mark.parametrize("lines_at_once", [1, 200])
async def test_a_secret_of_several_says_so_however_it_is_found(table, monkeypatch, lines_at_once):
    monkeypatch.setattr("storage.queries.history.LINES_AT_ONCE", lines_at_once)
    await table.gm.use("roll", skill="will")
    assert (await table.gm.suggestions("reveal", "roll", "ren"))[0].startswith("Ren and another: Will")
    card = await table.gm.use("ask", skill="wit", blind=True)
    for person in (table.alex, table.sam):
        await person.tap(card, "Roll")
    for typed in ("", "ren"):
        assert (await table.gm.suggestions("reveal", "roll", typed))[0].startswith("A blind ask, 2 answers")
    [answer] = [label for label in await table.gm.suggestions("reveal", "roll") if label.startswith("Ren: Wit")]
    assert await table.gm.suggestions("reveal", "roll", answer[-5:]) == [answer]
