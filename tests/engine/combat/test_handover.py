"""What is copied when an NPC is handed to a player."""

from dataclasses import replace

import pytest

from engine.combat import handover
from engine.games.anime.sheet import AnimeSheet
from tests.engine.combat.test_custom_fights import table_with
from tests.engine.playing import CHANNEL, Tabletop
from tests.samples import MIKA


class SheetWithAPlot(AnimeSheet):
    plot: str = ""


def test_a_field_that_nobody_has_listed_is_left_behind():
    table = Tabletop()
    table.add(MIKA)
    npc = table["Mika"]
    npc = npc.but(sheet=SheetWithAPlot(**dict(npc.sheet), plot="A traitor"))
    given = handover.to_player(table.scene, npc, 7, "Sam").changes[0].after
    assert given.sheet.attributes == npc.sheet.attributes
    assert "traitor" not in given.sheet.model_dump_json()


def test_an_npcs_own_attack_does_not_go_with_it_as_its_weapon():
    table = table_with()
    wight = table["Wight"].but(sheet=table["Wight"].sheet.but(weapon="Grip"))
    given = handover.to_player(table.scene, wight, 7, "Sam").changes[0].after
    assert (given.sheet.attacks_of, given.sheet.weapon) == ("", "")


@pytest.mark.parametrize(("name", "fighters"), [("Mika", ["Mika"]), ("The King", [])])
def test_it_stays_in_another_channels_fight_only_under_the_name_that_is_known_there(name, fighters):
    table = Tabletop()
    table.add(MIKA)
    table.fight(Mika=10)
    table.change("Mika", lambda npc: npc.but(name=name))
    given = handover.to_player(table.scene.in_channel(CHANNEL + 1), table[name], 7, "Sam")
    table.record(replace(given, channel_id=CHANNEL + 1))
    assert [fighter.public_name for fighter in table.order.listed] == fighters
