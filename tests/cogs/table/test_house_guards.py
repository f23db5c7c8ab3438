"""What a house rule must leave alone."""

from engine.rules import house


async def test_a_full_table_takes_no_new_rule_but_can_change_one(table, monkeypatch):
    monkeypatch.setitem(house.MOST, house.DIFFICULTY, 1)
    await table.gm.use("house difficulty", name="Tricky", value=-10)
    assert (await table.gm.use("house difficulty", name="Grim", value=-50)).refused("room for 1")
    assert "−15" in (await table.gm.use("house difficulty", name="Tricky", value=-15)).text


async def test_changing_a_shields_hp_keeps_its_parry(table):
    await table.gm.use("house armour", name="Buckler", hp=5, parry=15)
    assert "a shield of 8 HP, +15 Parry" in (await table.gm.use("house armour", name="Buckler", hp=8)).text


async def test_a_weapons_skill_cannot_be_given_an_attribute(table):
    await table.gm.use("house skill", name="Slings")
    await table.gm.use("house weapon", name="Sling", skill="slings", damage=4)
    assert (await table.gm.use("house skill", name="Slings", attribute="agility")).refused("Sling uses Slings")


async def test_a_table_import_keeps_the_house_rules_that_were_there(table):
    await table.gm.use("house skill", name="Sailing")
    away = table.elsewhere(table.alex)
    await away.use("house difficulty", name="Tricky", value=-10)
    await away.use("table import", file=await (await table.gm.use("table export")).file())
    listed = (await away.use("house list")).text
    assert ("Sailing" in listed, "Tricky" in listed) == (True, True)
