from tests.samples import MIKA, ORRIN, like


async def bag(person, **options):
    return (await person.use("bag show", **options)).text.splitlines()[1:]


async def test_a_weapon_that_is_taken_up_leaves_the_bag(table):
    await table.alex.bring(like(MIKA, bag={"Bow": 2}))
    await table.alex.use("character equip", item="bow")
    assert await bag(table.alex) == ["Bow ×1"]


async def test_too_few_to_go_round_are_not_split(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(ORRIN)
    await table.alex.use("bag add", item="1 opal", character="party")
    split = await table.alex.use("bag give", item="1 opal split", to="everyone", character="party")
    assert split.refused("won't go round 2")
