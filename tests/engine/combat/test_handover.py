"""What is copied when an NPC is handed to a player."""

from engine.combat import handover
from engine.games.anime.sheet import AnimeSheet
from tests.engine.playing import Tabletop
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
