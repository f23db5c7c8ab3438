async def test_a_clock_clears_no_further_than_empty(table):
    await table.gm.use("clock", name="Alarm", change=1)
    assert (await table.gm.use("clock", name="Alarm", change=-3)).text == "Alarm\n○○○○ 0/4"
