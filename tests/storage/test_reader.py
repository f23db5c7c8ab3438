"""What the journal keeps from a player, whether or not any card would show it."""

from engine.actors import Actor
from engine.entities import EntityKind
from storage.store import TableLookup
from tests.samples import MIKA, like


async def lines_read_by(table, person, action_id):
    store = table.env.bot.store
    state = await store.find_table(TableLookup(table.guild.id, table.channel.id))
    reader = Actor(1, person.id, "Reader", table.channel.id, 0, state.table, is_gm=person is table.gm)
    return await store.lines_of(reader, action_id)


async def test_a_player_reads_that_a_fight_changed_but_not_an_npcs_initiative(table):
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("fight start")
    await table.gm.use("fight add", character="ogre", initiative=6841)
    [row] = await table.rows("SELECT action_id FROM lines WHERE entity = 'encounter' AND delta LIKE '%initiative%'")
    for person, is_shown in ((table.gm, True), (table.alex, False)):
        lines = await lines_read_by(table, person, row.action_id)
        [change] = (line for line in lines if line.entity and line.entity.kind is EntityKind.ENCOUNTER)
        assert ("6841" in change.delta.model_dump_json()) == is_shown


async def test_a_player_reads_nothing_of_a_whisper_to_another_about_their_character(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    await table.gm.use("roll", skill="wit", character="ren")
    await table.gm.use("reveal", to="mika")
    [whisper] = await table.rows("SELECT id FROM actions WHERE kind = 'whisper'")
    assert [line.name for line in await lines_read_by(table, table.alex, whisper.id)] == ["Mika"]
    assert await lines_read_by(table, table.sam, whisper.id) == []
