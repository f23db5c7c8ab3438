from tests.samples import MIKA


async def test_nobody_helps_themselves(table):
    await table.alex.bring(MIKA)
    assert (await table.alex.use("check", skill="wit", helping="mika")).refused("another player's character")
