"""The tests of fairness behind /luck."""

import pytest

from engine.dice import luck
from engine.dice.rolls import Roll, Throw, pass_or_fail, throw
from tests.samples import Dice


def d6_counts(*counts):
    """Return the histogram of a d6 whose faces came up this many times each."""
    faces = tuple(face for face, times in enumerate(counts, 1) for _ in range(times))
    return luck.faces([Roll(what="", throws=(Throw(sides=6, faces=faces),))])[0]


def test_a_small_sample_gets_no_verdict_however_odd():
    assert luck.verdict(d6_counts(0, 0, 0, 0, 0, 29).likelihood).startswith("Too few")


def test_the_likelihood_is_close_to_the_exact_chi_squared():
    # The statistic is 13.4 on 5 degrees of freedom, whose exact tail is 0.0199.
    assert d6_counts(5, 8, 9, 8, 10, 20).likelihood == pytest.approx(0.0199, abs=0.001)


def test_loaded_dice_are_called_out():
    assert luck.verdict(d6_counts(10, 10, 10, 10, 10, 60).likelihood).startswith("Very unusual")


def test_fair_dice_seem_unusual_about_one_time_in_twenty():
    dice = Dice(seed=1)
    samples = [luck.faces([Roll(what="", throws=(throw(dice, 100, 100),))])[0] for _ in range(600)]
    assert 18 <= sum(sample.likelihood < 0.05 for sample in samples) <= 42


def test_uneven_bands_expect_their_share():
    [faces] = luck.faces([Roll(what="", throws=(Throw(sides=15, faces=tuple(range(1, 16))),))])
    assert all(bar.seen == bar.expected for bar in faces.bars)


def test_successes_are_set_against_the_sum_of_their_chances():
    die = (Throw(sides=100, faces=(1,)),)
    rolls = [Roll(what="", throws=die, outcome=pass_or_fail(n < 10), chance=0.5) for n in range(40)]
    outcomes = luck.outcomes([*rolls, Roll(what="needs no die", outcome=pass_or_fail(True), chance=1)])
    assert (outcomes.checks, outcomes.passed, outcomes.expected) == (40, 10, 20)
    assert outcomes.likelihood == pytest.approx(0.0022, abs=0.001)  # the exact binomial tail
    assert luck.outcomes(rolls[:10]).likelihood is None
