"""The exact odds of one pool of dice, found without listing every roll."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import comb
from typing import TypeVar

from engine.dice.operations import SizedPool, Value
from engine.dice.tree import evaluated

T = TypeVar("T")

Distribution = Mapping[Value, float]
"""The chance of each value."""

NEGLIGIBLE = 1e-11
"""Bursts are followed until less than this chance is left, which is too small to change any figure that is shown."""

_FaceChances = Mapping[int, float]
_Combine = Callable[[Value, Value], Value]
_GroupSizes = tuple[int, ...]
"""How many dice are in each group, such as the dice that burst and the dice that don't."""
_SelectionState = tuple[_GroupSizes, int, Value]
"""The dice that have no face yet, how many more can be kept, and the value of the ones kept so far."""


class BudgetExceeded(Exception):
    """Finding the odds would take more steps than were allowed."""


class Budget:
    """A limit on the work spent finding odds, in steps of about a microsecond."""

    def __init__(self, steps: int) -> None:
        self._steps_left = steps

    def spend(self, steps: int) -> None:
        """Use up some steps, and raise `BudgetExceeded` if there were not enough."""
        self._steps_left -= steps
        if self._steps_left < 0:
            raise BudgetExceeded


def sum_chances(pairs: Iterable[tuple[T, float]]) -> dict[T, float]:
    """Return the total chance of each outcome, from pairs in which an outcome may appear more than once."""
    chances: defaultdict[T, float] = defaultdict(float)
    for outcome, chance in pairs:
        chances[outcome] += chance
    return chances


def combine_independent(first: Distribution, second: Distribution, combine: _Combine) -> Distribution:
    """Return the distribution of `combine` applied to two independent values."""
    return sum_chances(
        (combine(left, right), left_chance * right_chance)
        for left, left_chance in first.items()
        for right, right_chance in second.items()
    )


class PoolOdds:
    """Finds the distribution of one pool's value."""

    def __init__(
        self,
        sized: SizedPool,
        score: Callable[[int], int],
        summarise: Callable[[tuple[int, ...]], tuple[int, ...]] | None,
        budget: Budget,
    ) -> None:
        """Prepare the chance of each face once rerolls are done.

        Args:
            sized: The pool.
            score: Gives what a kept die adds to the total.
            summarise: Reduces the kept dice to what the formula needs to know of them. None if it needs only the total.
            budget: The work that is allowed.
        """
        self._sized = sized
        self._score = score
        self._summarise = summarise
        self._budget = budget
        budget.spend(3 * len(sized.faces))
        chances = _chances_after_rerolls(sized)
        self._bursting = {face: chance for face, chance in chances.items() if sized.bursts(face)}
        self._non_bursting = {face: chance for face, chance in chances.items() if not sized.bursts(face)}

    def distribution(self) -> Distribution:
        """Return the chance of each value of the pool."""
        pool = self._sized.pool
        if pool.burst == "!!":
            # Bursts add into the same die, so this is a die with more faces that never bursts.
            sums = self._burst_chain(_as_values(self._bursting), _as_values(self._non_bursting), _add_totals)
            non_bursting = self._clamped({value.total: chance for value, chance in sums.items()})
            bursting: _FaceChances = {}
        else:
            non_bursting = self._clamped(self._non_bursting)
            bursting = self._clamped(self._bursting)

        if pool.burst == "!o":
            return self._bursting_once(non_bursting, bursting)
        if pool.selector:
            group_sizes = list(self._group_sizes(sum(bursting.values())))
            return self._select((non_bursting, bursting), group_sizes)
        return self._sum_of_dice(self._burst_chain(self._scored(bursting), self._scored(non_bursting), self._add))

    def _bursting_once(self, non_bursting: _FaceChances, bursting: _FaceChances) -> Distribution:
        """Return the distribution of a pool with !o, where an added die may show any face and never bursts."""
        added = sum_chances([*non_bursting.items(), *bursting.items()])
        if self._sized.pool.selector:
            group_sizes = self._group_sizes_bursting_once(sum(non_bursting.values()), sum(bursting.values()))
            return self._select((non_bursting, bursting, added), group_sizes)
        with_added = self._combine(self._scored(bursting), self._scored(added), self._add)
        return self._sum_of_dice(sum_chances([*self._scored(non_bursting).items(), *with_added.items()]))

    def _clamped(self, faces: _FaceChances) -> _FaceChances:
        """Return the chance of each face once the pool's minimum and maximum are applied."""
        return sum_chances((self._sized.clamp(face), chance) for face, chance in faces.items())

    def _value_of(self, face: int, count: int) -> Value:
        """Return the value of `count` kept dice that all show this face."""
        dice = self._summarise((face,) * count) if self._summarise else ()
        return Value(self._score(face) * count, dice)

    def _scored(self, faces: _FaceChances) -> Distribution:
        """Return the distribution of one kept die's value, given the chance of each face."""
        return sum_chances((self._value_of(face, 1), chance) for face, chance in faces.items())

    def _add(self, first: Value, second: Value) -> Value:
        """Return the sum of two values, with a summary of their dice if the formula needs one."""
        if self._summarise is None:
            return Value(first.total + second.total)
        self._budget.spend(1 + len(first.dice) // 4)
        return Value(first.total + second.total, self._summarise(first.dice + second.dice))

    def _combine(self, first: Distribution, second: Distribution, combine: _Combine) -> Distribution:
        """Return the distribution of `combine` applied to two independent values, and charge the budget for it."""
        self._budget.spend(1 + len(first) * len(second))
        return combine_independent(first, second, combine)

    def _sum_of_dice(self, one_die: Distribution) -> Distribution:
        """Return the distribution of the whole pool when every die is kept."""
        total: Distribution = {Value(0): 1.0}
        for _ in range(self._sized.count):
            total = self._combine(total, one_die, self._add)
        return total

    def _burst_chain(self, bursting: Distribution, non_bursting: Distribution, add: _Combine) -> Distribution:
        """Return the distribution of one die together with all that its bursts add."""
        finished = list(non_bursting.items())
        still_bursting = bursting
        while sum(still_bursting.values()) > NEGLIGIBLE:
            finished += self._combine(still_bursting, non_bursting, add).items()
            still_bursting = self._combine(still_bursting, bursting, add)
        return sum_chances(finished)

    def _group_sizes(self, burst_chance: float) -> Iterator[tuple[_GroupSizes, float]]:
        """Yield how many dice don't burst and how many do, with the chance of that: a negative binomial."""
        count = self._sized.count
        selected = evaluated(self._sized.pool.selected)
        bursts = 0
        chance = (1 - burst_chance) ** count
        chance_left = 1.0
        while chance and (chance_left > NEGLIGIBLE or bursts <= selected):
            self._budget.spend(1)
            yield (count, bursts), chance
            chance_left -= chance
            bursts += 1
            chance *= burst_chance * (count + bursts - 1) / bursts
        if chance_left > 1000 * NEGLIGIBLE:  # the first chance was too small for a float
            raise BudgetExceeded

    def _group_sizes_bursting_once(
        self, stop_chance: float, burst_chance: float
    ) -> Iterator[tuple[_GroupSizes, float]]:
        """Yield how many dice don't burst, do burst and are added under !o, with the chance of that: a binomial."""
        count = self._sized.count
        for bursts in range(count + 1):
            self._budget.spend(1 + count // 100)
            chance = comb(count, bursts) * burst_chance**bursts * stop_chance ** (count - bursts)
            if chance:
                yield (count - bursts, bursts, bursts), chance

    def _select(self, groups: Sequence[_FaceChances], group_sizes: Iterable[tuple[_GroupSizes, float]]) -> Distribution:
        """Return the distribution of a pool that keeps or drops dice.

        It goes through the faces from best to worst, and considers how many of the remaining dice show each one.
        """
        keeps_highest = self._sized.keeps_highest
        states = {(sizes, self._sized.kept_count(sum(sizes)), Value(0)): chance for sizes, chance in group_sizes}
        for face in sorted(set().union(*groups), reverse=keeps_highest):
            for group, chances in enumerate(groups):
                if face not in chances:
                    continue
                self._budget.spend(len(chances) // 8)
                this_or_worse = sum(
                    chance for other, chance in chances.items() if other == face or (other < face) == keeps_highest
                )
                states = sum_chances(self._assign_face(states, group, face, chances[face] / this_or_worse))
        return sum_chances((kept, chance) for (_, _, kept), chance in states.items())

    def _assign_face(
        self, states: Mapping[_SelectionState, float], group: int, face: int, face_chance: float
    ) -> Iterator[tuple[_SelectionState, float]]:
        """Yield the states that follow when each remaining die of one group shows this face with `face_chance`."""
        for (sizes, slots, kept), state_chance in states.items():
            remaining = sizes[group]
            self._budget.spend(3 * (1 + remaining) * (1 + remaining // 100))
            for showing in range(remaining + 1):
                chance = comb(remaining, showing) * face_chance**showing * (1 - face_chance) ** (remaining - showing)
                if not chance:
                    continue
                taken = min(slots, showing)
                if taken == slots:  # the other dice no longer matter, so these states can merge
                    sizes_after = (0,) * len(sizes)
                else:
                    sizes_after = (*sizes[:group], remaining - showing, *sizes[group + 1 :])
                kept_after = self._add(kept, self._value_of(face, taken))
                yield (sizes_after, slots - taken, kept_after), state_chance * chance


def _chances_after_rerolls(sized: SizedPool) -> _FaceChances:
    """Return the chance of each face of one die, once the pool's rerolls are done."""
    sides = len(sized.faces)
    reroll_chance = sum(map(sized.rerolls, sized.faces)) / sides
    if sized.pool.keeps_rerolling:
        return {face: 1 / sides / (1 - reroll_chance) for face in sized.faces if not sized.rerolls(face)}
    return {face: (reroll_chance if sized.rerolls(face) else reroll_chance + 1) / sides for face in sized.faces}


def _as_values(faces: _FaceChances) -> Distribution:
    """Return the chances of faces as a distribution of values, each with the face as its total."""
    return {Value(face): chance for face, chance in faces.items()}


def _add_totals(first: Value, second: Value) -> Value:
    return Value(first.total + second.total)
