async def test_a_clock_clears_no_further_than_empty(table):
    await table.gm.use("clock", name="Alarm", change=1)
    assert (await table.gm.use("clock", name="Alarm", change=-3)).text == "Alarm\n○○○○ 0/4"


async def test_an_old_card_in_a_thread_shows_what_its_parent_channel_is_shown(table):
    card = await table.gm.at(table.thread()).use("clock", name="Alarm", change=2)
    await table.restart()
    await table.gm.use("clock", name="Alarm", secret=True)
    assert card.text == "This clock has been put away."
    await table.gm.use("clock", name="Alarm", secret=False)
    assert card.text == "Alarm\n●●○○ 2/4"
