"""Making a sequence of steps from a seed, playing it, and shrinking one that fails."""

import logging
import random
import re
import shutil
import traceback
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

from cogs.ui import handling, questions
from storage import ids
from tests import discord_schema
from tests.playing import seated
from tests.random_play import invariants, moves, sequences  # noqa: F401  (importing them registers the moves)
from tests.random_play.play import GAMES, MOVES, NothingToPick, Play
from tests.snapshots import read_tables

STEPS = 100


@dataclass(frozen=True)
class Step:
    """A move with a seed of its own for choices and dice, so that it does much the same when others are left out."""

    move: str
    seed: int


@dataclass(frozen=True)
class Scenario:
    seed: int
    game: str
    in_two_worlds: bool
    steps: list

    @classmethod
    def from_seed(cls, seed, length=STEPS, only=()):
        """The seed decides the game and, one time in four, that it is played in two worlds. `only` limits its moves."""
        source, in_two_worlds = random.Random(seed), seed % 4 == 3
        names = sorted(name for name, move in MOVES.items() if not (in_two_worlds and move.reads_secrets))
        names = [name for name in names if name in only] or names
        # Each scenario favours some moves, so that rare ones meet each other.
        weights = [MOVES[name].weight * source.choice([0.3, 1, 1, 3]) for name in names]
        steps = [Step(source.choices(names, weights)[0], source.getrandbits(32)) for _ in range(length)]
        if steps[0].seed % 10 < 7:  # the same at any length, so that a short scenario is the start of a long one
            steps[0] = Step("start_a_fight", steps[0].seed)
        return cls(seed, list(GAMES)[seed % len(GAMES)], in_two_worlds, steps)

    def with_steps(self, steps):
        return Scenario(self.seed, self.game, self.in_two_worlds, steps)


@dataclass
class Failure:
    scenario: Scenario  # up to the step that failed
    problem: str
    transcript: list

    @property
    def kind(self):
        """Its first line less numbers, by which a shrunk failure is known to be the same one."""
        return re.sub(r"\d+", "N", self.problem.splitlines()[0])

    def __str__(self):
        scenario = self.scenario
        head = f"FAILED seed {scenario.seed} ({scenario.game}, {len(scenario.steps)} steps): {self.problem}"
        return "\n".join([head, *self.transcript])


@dataclass
class Runner:
    template: Path  # a migrated SQLite file with no rows
    outcomes: dict = field(default_factory=lambda: defaultdict(Counter))  # by move: done, refused or skipped

    async def run(self, scenario):
        """Play a scenario, and return its `Failure` or None."""
        failure, seen = await self._play(scenario, with_secrets=True)
        if failure or not scenario.in_two_worlds:
            return failure
        failure, seen_without_secrets = await self._play(scenario, with_secrets=False)
        if failure:
            return failure
        for line, other_line in zip_longest(seen.lines, seen_without_secrets.lines):
            if line != other_line:
                problem = f"a player can tell two worlds apart\n  with secrets: {line}\n  without: {other_line}"
                return Failure(scenario, problem, seen.transcript)
        return None

    async def shrink(self, failure, most_runs=80):
        """Return the same failure with as many steps left out as this many runs can find."""
        runner, size = Runner(self.template), len(failure.scenario.steps)
        while size > 1:
            size = (size + 1) // 2
            end = len(failure.scenario.steps)
            while end > 0 and most_runs:
                steps, start = failure.scenario.steps, max(0, end - size)
                shorter = await runner.run(failure.scenario.with_steps(steps[:start] + steps[end:]))
                if shorter and shorter.kind == failure.kind:
                    failure = shorter
                end, most_runs = min(start, len(failure.scenario.steps)), most_runs - 1
        return failure

    def report(self):
        """Return a table of how often each move was done, refused or skipped."""
        lines = [f"{'move':32}{'done':>8}{'refused':>8}{'skipped':>8}"]
        for name in sorted(MOVES):
            counts = self.outcomes[name]
            lines.append(f"{name:32}{counts['done']:8}{counts['refused']:8}{counts['skipped']:8}")
        return "\n".join(lines)

    async def _play(self, scenario, with_secrets):
        played = []
        async with self._new_play(scenario.game) as (play, errors, id_source):
            try:
                await play.set_up()
                await _finish_step(play, is_secret=False)
                for step in scenario.steps:
                    played.append(step)
                    if with_secrets or not MOVES[step.move].is_secret:
                        id_source.seed(f"ids {step.seed}")
                        lines_before = len(play.transcript)
                        self.outcomes[step.move][await _take_step(play, step)] += 1
                        assert not errors, errors[0]
                        if len(play.transcript) > lines_before:
                            await _finish_step(play, MOVES[step.move].is_secret)
                faults = discord_schema.faults(play.table.env.http_requests)
                assert not faults, f"Discord would refuse a request\n  {faults[0]}"
                lines = invariants.seen_by_a_player(play)
            except Exception as error:
                problem = errors[0] if errors else _describe(error)
                return Failure(scenario.with_steps(played), problem, play.transcript), None
        return None, SimpleNamespace(lines=lines, transcript=play.transcript)

    @asynccontextmanager
    async def _new_play(self, game):
        """Yield a play at a new table, a list of the errors that the bot logs, and the source of its random ids."""
        errors, id_source = [], random.Random(0)
        handler = logging.Handler(logging.ERROR)
        handler.emit = lambda record: errors.append(
            _describe(record.exc_info[1]) if record.exc_info else record.getMessage()
        )
        logging.getLogger().addHandler(handler)
        try:
            with (
                TemporaryDirectory(dir=self.template.parent) as folder,
                patch.object(ids, "secrets", SimpleNamespace(randbits=id_source.getrandbits)),
                patch.object(handling, "refusal_card", wraps=handling.refusal_card) as refusal_card,
                patch.object(questions, "ask_about", wraps=questions.ask_about) as ask_about,
            ):
                async with seated(f"sqlite:///{shutil.copy(self.template, folder)}") as table:
                    yield Play(table, game, [refusal_card, ask_about]), errors, id_source
        finally:
            logging.getLogger().removeHandler(handler)


def _describe(error):
    if isinstance(error, AssertionError) and str(error):
        return str(error)
    return "".join([f"unexpected error: {error!r}\n", *traceback.format_exception(error, limit=-6)])


async def _take_step(play, step):
    """Make a move, and return whether it was done, refused or skipped."""
    play.random.seed(step.seed)
    play.table.dice.reseed(step.seed)
    play.channel = play.thread if play.chance(0.1) else play.table.channel
    play.was_refused, first_line = False, len(play.transcript)
    play.is_secret = MOVES[step.move].is_secret
    try:
        await MOVES[step.move].function(play)
    except NothingToPick:
        return "skipped"
    finally:
        play.transcript[first_line:] = [f"  {step.move} | {line}" for line in play.transcript[first_line:]]
    return "refused" if play.was_refused else "done"


async def _finish_step(play, is_secret):
    """Check the invariants, and note what the next step may choose from."""
    states = await read_tables(play.table)
    await invariants.check_step(play, states)
    play.state = states[0]
    stored = {row.id for row in await play.table.rows("SELECT id FROM actions")}
    new_ids = [row.id for row in await play.new_actions()]
    play.action_ids = [action_id for action_id in play.action_ids if action_id in stored]
    if is_secret:
        play.secret_ids.update(new_ids)
    else:
        play.action_ids += new_ids
