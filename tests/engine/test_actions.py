"""Performing a game file's actions."""

import pytest

from engine.characters.character import Status
from engine.errors import Refusal
from engine.play import actions
from tests.engine.combat.test_custom_fights import table_with
from tests.vigil import with_keys


def test_a_target_who_has_died_is_refused_by_the_name_that_the_channel_knows():
    table = table_with(*with_keys("[actions.Mend]\ntarget = { heal = 1 }"))
    ida = table["Ida"]
    plan = actions.plan_action(ida, actions.find_action(ida, "mend", by_gm=False), actions.ActionOptions(), table.dice)
    target = table["Wight"].but(name="The King", known_as="Wight", status=Status.DEAD)
    with pytest.raises(Refusal, match="Wight is dead"):
        actions.perform(table.scene, ida, plan, [target], is_secret=False)
