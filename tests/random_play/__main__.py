"""Play random scenarios for a while, going on after a failure and printing each.

python -m tests.random_play --minutes 60 --seed 1000    one scenario for each seed from 1000 on
python -m tests.random_play --seed 1234                 that one scenario again
"""

import argparse
import asyncio
import gc
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.conftest import memory_folder, migrate
from tests.random_play.play import MOVES
from tests.random_play.runner import STEPS, Runner, Scenario


async def play(template, arguments):
    """Return whether every scenario passed."""
    await migrate(f"sqlite:///{template}")
    gc.freeze()
    runner, failures = Runner(template), Counter()
    deadline = time.monotonic() + 60 * arguments.minutes
    for seed in count(arguments.seed):
        if failure := await runner.run(Scenario.from_seed(seed, arguments.steps, arguments.only)):
            failures[failure.kind] += 1
            if failures[failure.kind] <= 3:  # one fault must not use up the run
                failure = await runner.shrink(failure, arguments.shrink)
            else:
                failure.transcript = []
            print(failure, end="\n\n", flush=True)
        else:
            print(f"passed seed {seed}", flush=True)
        if time.monotonic() > deadline:
            break
    if arguments.minutes:
        print(runner.report())
    print(f"{seed - arguments.seed + 1} scenarios, {failures.total()} failed")
    return not failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="the first scenario's seed")
    parser.add_argument("--minutes", type=float, default=0, help="how long to go on starting scenarios")
    parser.add_argument("--steps", type=int, default=STEPS, help="the length of each scenario")
    parser.add_argument("--shrink", type=int, default=80, help="the most runs to spend on shrinking a failure")
    parser.add_argument("--only", nargs="+", default=(), choices=MOVES, metavar="MOVE", help="play only these moves")
    arguments = parser.parse_args()
    with TemporaryDirectory(prefix="tablehand-play-", dir=memory_folder()) as folder:
        sys.exit(0 if asyncio.run(play(Path(folder) / "tablehand.db", arguments)) else 1)


main()
