import asyncio

import pytest

from cogs.ui.queues import FairQueue, Requester
from engine.errors import Refusal
from storage.slow_work import SlowWork


def requester(name):
    """From three digits: the server, the table on it, and the user at that table."""
    return Requester(int(name[0]), int(name[:2]), int(name))


async def outcomes(names, capacity=20, per_user=3):
    """Queue a job for each name at once, and return the names in the order run, and the refusals."""
    queue, ran, refused = FairQueue(capacity, per_user, "busy", "yours"), [], []

    async def job(name):
        try:
            async with queue.turn(requester(name)):
                ran.append(name)
                await asyncio.sleep(0.001)
        except Refusal as refusal:
            refused.append(f"{name} {refusal}")

    await asyncio.gather(*map(job, names.split()))
    return " ".join(ran), refused


@pytest.mark.parametrize(
    ("asked", "ran"),
    [
        ("111 111 111 211 211", "111 211 111 211 111"),
        ("111 112 113 121 122", "111 121 112 122 113"),
        ("111 121 131 211 212", "111 211 121 212 131"),
        ("111 111 111 112", "111 112 111 111"),
    ],
)
async def test_servers_tables_and_users_take_turns(asked, ran):
    assert await outcomes(asked) == (ran, [])


async def test_one_user_cannot_fill_the_queue():
    assert await outcomes("111 111 111 112", capacity=3, per_user=2) == ("111 112 111", ["111 yours"])


async def test_a_full_queue_still_takes_one_job_from_each_other_server_up_to_a_limit():
    ran, refused = await outcomes("111 121 131 211 212 311 411", capacity=2)
    assert (ran, refused) == ("111 211 311 121", ["131 busy", "212 busy", "411 busy"])


async def test_a_job_that_gives_up_or_fails_leaves_the_queue_free():
    queue = FairQueue(2, 1, "busy", "yours")

    async def fail(name, longest_wait=None):
        async with queue.turn(requester(name), longest_wait):
            raise ZeroDivisionError

    async with queue.turn(requester("111")):
        with pytest.raises(Refusal, match="busy"):
            await fail("211", longest_wait=0)
        cancelled = asyncio.create_task(fail("211"))
        await asyncio.sleep(0)
        cancelled.cancel()
        await asyncio.wait([cancelled])
    for name in ("211", "211", "111"):
        with pytest.raises(ZeroDivisionError):
            await fail(name, longest_wait=5)


async def test_tables_take_turns_at_slow_work():
    work, ran = SlowWork(), []

    async def job(table_id):
        async with work.turn(table_id):
            await work.run(ran.append, table_id)

    await asyncio.gather(*map(job, [1, 1, 1, 2]))
    assert ran == [1, 2, 1, 1]
