"""Work on many characters, which a game file can make long, leaves the event loop free for other tables."""

import asyncio
import threading
from collections import Counter

import pytest

from tests.vigil import seat, teach, with_keys

ACTIONS = """
[actions.Blast]
target = { damage = 1 }

[actions.Dazzle]
target = { save = "Eye", damage = 1 }
"""


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("do", {"action": "blast", "character": "ida", "target": "all wight"}),
        ("do", {"action": "dazzle", "character": "ida", "target": "all wight"}),
        ("damage", {"character": "all wight", "amount": 1}),
        ("attack", {"character": "all wight", "target": "ida", "weapon": "chill"}),
    ],
)
async def test_the_loop_is_never_held_for_more_than_one_targets_dice(table, monkeypatch, command, options):
    await teach(await seat(table), *with_keys(ACTIONS), "hit = { change = { ", 'hit = { change = { XP = "1d2", ')
    await table.gm.use("npc add", name="Wight", count=12)
    loop, dice_by_pass, passes = asyncio.get_running_loop(), Counter(), 0

    def count_passes():
        nonlocal passes, counting
        passes += 1
        counting = loop.call_soon(count_passes)

    def throw(sides):
        dice_by_pass[passes if threading.current_thread() is threading.main_thread() else None] += 1
        return 1

    counting = loop.call_soon(count_passes)
    monkeypatch.setattr(table.env.bot, "dice", throw)
    await table.gm.use(command, **options)
    counting.cancel()
    assert dice_by_pass.total() >= 12
    assert max((thrown for loop_pass, thrown in dice_by_pass.items() if loop_pass), default=0) <= 2
