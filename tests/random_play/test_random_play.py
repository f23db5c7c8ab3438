"""Seeded random play. `__main__.py` runs it for longer, and `moves.py` is where a new feature adds its move."""

import pytest

from tests.random_play.runner import Runner, Scenario


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
async def test_random_play_keeps_every_invariant(sqlite_template, seed):
    runner = Runner(sqlite_template)
    if failure := await runner.run(Scenario.from_seed(seed, length=65)):
        pytest.fail(str(await runner.shrink(failure, most_runs=30)), pytrace=False)
    outcomes = runner.outcomes.values()
    assert sum(counts["done"] for counts in outcomes) > sum(counts["refused"] for counts in outcomes)
