import asyncio

import pytest

from cogs.ui.gate import InteractionClock
from cogs.ui.redraws import RedrawQueue


class Edits:
    """Redraws that finish only once they are released."""

    def __init__(self):
        self.landed, self.released = [], asyncio.Event()

    def of(self, name):
        async def redraw():
            await self.released.wait()
            self.landed.append(name)

        return redraw


async def test_redraws_of_one_message_are_coalesced_and_the_newest_lands_last():
    queue, edits = RedrawQueue(), Edits()
    for name in ("first", "second", "third"):
        assert queue.request(1, edits.of(name))
    edits.released.set()
    await queue.close(5)
    assert edits.landed == ["first", "third"]


async def test_a_tap_does_not_wait_for_a_held_edit_and_the_card_is_drawn_again_after_it():
    queue, edits = RedrawQueue(), Edits()
    queue.request(1, edits.of("held"))
    with queue.writing(1, edits.of("correction")):
        edits.landed.append("tap")
    with queue.writing(2, edits.of("needless")):
        pass
    edits.released.set()
    await queue.close(5)
    assert edits.landed == ["tap", "held", "correction"]


async def test_a_full_or_closed_queue_refuses_and_closing_cancels_what_is_held():
    queue, edits = RedrawQueue(capacity=2), Edits()
    assert [queue.request(message_id, edits.of(message_id)) for message_id in (1, 2, 3, 1)] == [True, True, False, True]
    await queue.close(0.01)
    await asyncio.wait(queue.tasks)
    assert (queue.request(4, edits.of(4)), queue.tasks, edits.landed) == (False, set(), [])


def made_at(seconds):
    return (seconds * 1000 - 1_420_070_400_000) << 22


@pytest.mark.parametrize("host_ahead_by", [-3600, 0, 3600])
def test_an_interactions_age_allows_for_the_hosts_clock(host_ahead_by):
    clock, now = InteractionClock(), 1_800_000_000
    if clock.age(made_at(now), now + host_ahead_by) > 1:
        clock.treat_as_fresh(made_at(now), now + host_ahead_by)
    assert [clock.age(made_at(now + 60 - age), now + 60 + host_ahead_by) for age in (20, 0)] == [20, 0]
