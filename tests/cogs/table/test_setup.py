import pytest

from tests.samples import MIKA


async def is_gm(person):
    return "Only this table's GMs" not in (await person.use("npc list")).text


async def test_admins_are_gms_only_until_one_is_named_and_the_change_is_announced(bare_table):
    table = bare_table
    assert [await is_gm(person) for person in (table.admin, table.gm)] == [True, False]
    assert (await table.alex.use("setup", gm=table.alex)).refused("Manage Server")
    await table.name_gm(table.gm_role)
    assert [await is_gm(person) for person in (table.admin, table.gm)] == [False, True]
    assert f"<@&{table.gm_role.id}>" in table.sam.sees()[0]
    assert "You are not a GM here" in (await table.admin.use("setup")).text


async def test_rights_are_checked_again_on_every_click(table):
    await table.alex.bring(MIKA)
    card, secret = await table.gm.use("setup"), await table.gm.use("roll", skill="wit")
    await table.admin.pick(await table.admin.use("setup"), "Choose the GMs", table.sam.member, table.admin_role)
    assert f"<@&{table.admin_role.id}>, <@{table.sam.id}>" in table.alex.sees()[-1]
    assert (await table.gm.tap(secret, "Reveal")).refused("Only this table's GMs")
    assert (await table.gm.tap(card, "Keep free entry")).refused("Only this table's GMs")
    assert "Wit" not in (await table.gm.use("log")).text


async def test_the_tables_game_is_only_the_default(table):
    await table.gm.use("setup", game="chaos")
    assert "Chaos RPG" in (await table.alex.use("newchar", name="A", quick=True)).text
    assert "Anime RPG" in (await table.sam.use("newchar", name="B", game="anime", quick=True)).text


async def test_a_channel_can_be_its_own_table_join_another_and_come_back(table):
    await table.alex.bring(MIKA)
    channel, other_gm = await table.other_table()
    assert [await is_gm(person) for person in (other_gm, table.gm.at(channel), other_gm.at(table.channel))] == [
        True,
        False,
        False,
    ]
    assert (await table.alex.at(channel).use("sheet")).refused("/newchar")
    await other_gm.use("npc add", name="Keeper")

    annex = table.guild.create_text_channel("annex")
    assert (await table.gm.at(annex).use("setup", join=channel)).refused("Manage Server")
    await table.admin.at(annex).use("setup", join=channel)
    assert "Keeper" in (await other_gm.at(annex).use("npc list")).text

    await other_gm.use("setup", here=False)
    assert "Touchy" in await table.alex.at(channel).sheet()
    await table.admin.at(channel).tap(await table.admin.at(channel).use("setup", here=True), "Move it anyway")
    assert "Keeper" in (await other_gm.use("npc list")).text
    assert not await is_gm(table.admin.at(channel))


async def test_a_change_of_gms_in_a_private_place_still_shows_in_everyones_log(table):
    await table.alex.bring(MIKA)
    before = (await table.alex.use("log")).text
    await table.env.advance_time(60)
    await table.admin.at(table.thread()).use("setup", gm=table.admin)
    after = (await table.alex.use("log")).text
    assert "GMs last changed" in after
    assert after != before


async def test_a_gm_role_counts_before_the_server_is_cached(table):
    table.env.bot.get_guild(table.guild.id)._roles.clear()
    assert await is_gm(table.gm)


async def test_naming_the_first_gm_asks_first_if_the_caller_would_stop_being_one(bare_table):
    table, admin = bare_table, bare_table.admin
    await admin.tap(await admin.use("setup", gm=table.gm), "Change nothing")
    await admin.tap(await admin.pick(await admin.use("setup"), "Choose the GMs", table.gm.member), "Change nothing")
    assert [await is_gm(person) for person in (admin, table.gm)] == [True, False]
    await admin.tap(await admin.use("setup", gm=table.gm, game="chaos"), "Name me too")
    assert [await is_gm(person) for person in (admin, table.gm)] == [True, True]
    assert "Chaos RPG" in (await admin.use("setup")).text


async def test_naming_a_role_of_ones_own_as_the_first_gm_asks_nothing(bare_table):
    assert "Table set-up" in (await bare_table.admin.use("setup", gm=bare_table.admin_role)).text


async def test_moving_a_channel_in_mid_fight_asks_first_and_the_fight_waits(table):
    channel, gm = await table.other_table()
    await table.alex.at(channel).bring(MIKA)
    await gm.use("fight start", character="mika")
    await gm.tap(await gm.use("setup", here=False), "Change nothing")
    assert "Mika" in (await gm.use("fight show")).all_text
    await gm.tap(await gm.use("setup", join=table.channel), "Move it anyway")
    assert (await table.gm.at(channel).use("fight show")).refused("no fight")
    await gm.use("setup", here=True)
    assert "Mika" in (await gm.use("fight show")).all_text


@pytest.mark.parametrize("label", ["Next", "Join"])
async def test_a_paused_fights_card_is_kept_for_when_its_channel_comes_back(table, label):
    channel, gm = await table.other_table()
    await table.alex.at(channel).bring(MIKA)
    card = await gm.use("fight start", character="mika")
    before = card.text, card.labels
    await gm.tap(await gm.use("setup", join=table.channel), "Move it anyway")
    assert (await table.gm.at(channel).tap(card, label)).refused("when the channel comes back")
    assert (card.text, card.labels) == before
    await gm.use("setup", here=True)
    await gm.tap(card, "Next")
    assert "Round 1 · Mika" in gm.newest().text


async def test_a_change_of_power_scale_is_announced_once_and_so_is_its_undo(table):
    for _ in range(2):
        await table.gm.pick(await table.gm.use("setup"), "Change the power scale", "×0.5")
    assert str(table.alex.sees()).count("has set the power scale to ×0.5: multiplies HP.") == 1
    assert not (await table.gm.use("undo")).private
