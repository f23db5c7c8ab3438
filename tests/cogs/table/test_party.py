import pytest

from tests.samples import MIKA, like


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


async def party(person):
    return (await person.use("party")).text


async def test_it_shows_how_everyone_is_and_links_to_what_waits_on_me(table):
    await table.gm.use("npc add", name="Spy")
    await table.gm.use("effect add", name="Dazed", character="ren")
    await table.sam.tap(ask := await table.gm.use("ask", skill="wit"), "Roll")
    await table.alex.use("attack", target="ren")
    alex, sam, gm = [await party(person) for person in (table.alex, table.sam, table.gm)]
    assert (
        f"[A roll](https://discord.com/channels/{table.guild.id}/{table.channel.id}/{ask.messages[0].id}) · Mika"
        in alex
    )
    assert [
        ("A roll" in person, "An attack" in person, "Spy" in person, "Dazed" in person) for person in (alex, sam, gm)
    ] == [
        (True, False, False, True),
        (False, True, False, True),
        (True, True, True, True),
    ]


async def test_a_character_who_is_brought_back_is_listed_before_those_made_since(table):
    names = [f"Guard {letter}" for letter in "ABCDEF"]
    removals = []
    for name in names:
        await table.gm.use("npc add", name=name)
        removals.append(await table.gm.use("npc remove", name=name))
    for removal in removals:
        await table.gm.tap(removal, "Undo")
    assert sorted(names, key=(await party(table.gm)).index) == names


async def test_a_private_threads_ask_and_clock_reach_nobody_outside_it(table):
    aside = table.gm.at(table.thread(private=True))
    assert "<@" not in (await aside.use("ask", skill="wit")).text
    await aside.use("clock", name="Betrayal")
    seen = await party(table.sam)
    assert ("A roll" in seen, "Betrayal" in seen) == (False, False)
    assert (await table.gm.use("clock", name="betrayal", change=1)).private


async def test_a_clock_fills_by_taps_and_every_card_of_it_keeps_up(table):
    card = await table.gm.use("clock", name="Alarm", size=3)
    assert (await table.alex.tap(card, "+")).refused("Only this table's GMs")
    await table.gm.tap(card, "+")
    again = await table.gm.tap(await table.gm.use("clock", name="alram", change=9), "Alarm")
    assert card.text == again.text == "Alarm\n●●● 3/3\nFull"
    await table.gm.use("undo")
    assert (card.text, "Alarm · ●○○ 1/3" in await party(table.alex)) == ("Alarm\n●○○ 1/3", True)
    await table.gm.tap(card, "Remove")
    assert (again.text, again.labels) == ("This clock has been put away.", [])


async def test_a_secret_clock_leaves_no_trace_until_it_is_shown_nor_once_it_is_hidden(table):
    async def seen():
        return "".join([await party(table.alex), (await table.alex.use("log")).text, *table.alex.sees()])

    await table.gm.tap(await table.gm.use("clock", name="Ritual", size=7, change=2, secret=True), "+")
    assert "Ritual" not in await seen()
    shown = await table.gm.use("clock", name="ritual", change=1, secret=False)
    assert ("4/7" in shown.text, shown.private, "3/7" in await seen()) == (True, False, False)
    await table.gm.tap(await table.gm.use("clock", name="ritual", change=1, secret=True), "+")
    text = await seen()
    assert (shown.text, "5/7" in text, "6/7" in text) == ("This clock has been put away.", False, False)


async def test_a_long_bag_says_how_many_items_are_left_out(table):
    for start in range(0, 40, 10):
        items = ", ".join(f'"gem {letter}{start}"' for letter in "abcdefghij")
        await table.gm.use("bag add", item=items, character="party")
    text = (await table.gm.use("party")).text
    assert (text.count("gem "), "and 10 more, which /bag show character:Party shows" in text) == (30, True)


async def test_two_characters_of_one_name_are_told_apart_by_their_players(table):
    await table.sam.use("character rename", name="Mika")
    shown = await party(table.gm)
    assert "Mika (Alex) · " in shown
    assert "Mika (Sam) · " in shown
