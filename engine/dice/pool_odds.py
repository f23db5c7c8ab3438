"""The exact odds of one pool, without listing every roll."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import comb
from typing import TypeVar

from engine.dice.meaning import SizedPool, Value
from engine.dice.tree import evaluated

T = TypeVar("T")
Distribution = Mapping[Value, float]
"""The chance of each value."""

NEGLIGIBLE = 1e-11
"""Bursts are followed until less than this is left, which no figure that is shown could feel."""


class BudgetExceeded(Exception):
    pass


class Budget:
    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise BudgetExceeded


def sum_chances(pairs: Iterable[tuple[T, float]]) -> dict[T, float]:
    found: defaultdict[T, float] = defaultdict(float)
    for value, chance in pairs:
        found[value] += chance
    return found


class PoolOdds:
    def __init__(
        self,
        sized: SizedPool,
        score: Callable[[int], int],
        remember: Callable[[tuple[int, ...]], tuple[int, ...]] | None,
        budget: Budget,
    ) -> None:
        """A die adds its `score` to the total. `remember` cuts dice down to what will be asked of them, if anything."""
        self._sized, self._score, self._remember, self._budget = sized, score, remember, budget
        budget.spend(3 * len(sized.faces))
        faces, sides = sized.faces, len(sized.faces)
        again = sum(map(sized.rerolls, faces)) / sides
        if sized.pool.keeps_rerolling:
            landing = {face: 1 / sides / (1 - again) for face in faces if not sized.rerolls(face)}
        else:
            landing = {face: (again + (not sized.rerolls(face))) / sides for face in faces}
        self._bursting = {face: chance for face, chance in landing.items() if sized.bursts(face)}
        self._resting = {face: chance for face, chance in landing.items() if not sized.bursts(face)}

    def spread(self) -> Distribution:
        sized = self._sized
        if sized.pool.burst == "!!":
            sums = self._chain(
                _plain(self._bursting), _plain(self._resting), lambda one, other: Value(one.total + other.total)
            )
            self._resting, self._bursting = {value.total: chance for value, chance in sums.items()}, {}
        resting, bursting = (
            sum_chances((sized.clamp(face), p) for face, p in each.items()) for each in (self._resting, self._bursting)
        )
        if sized.pool.burst == "!o":
            any_face = sum_chances([*resting.items(), *bursting.items()])
            if sized.pool.selector:
                return self._selected((resting, bursting, any_face), self._single_bursts(resting, bursting))
            with_extra = self._paired(self._scored(bursting), self._scored(any_face), self._joined)
            each_die: Distribution = sum_chances([*self._scored(resting).items(), *with_extra.items()])
        elif sized.pool.selector:
            counts = {(sized.count, added): chance for added, chance in self._added_dice(sum(bursting.values()))}
            return self._selected((resting, bursting), counts.items())
        else:
            each_die = self._chain(self._scored(bursting), self._scored(resting), self._joined)
        whole: Distribution = {Value(0): 1.0}
        for _ in range(sized.count):
            whole = self._paired(whole, each_die, self._joined)
        return whole

    def _dice(self, face: int, times: int) -> Value:
        return Value(self._score(face) * times, self._remember((face,) * times) if self._remember else ())

    def _scored(self, faces: Mapping[int, float]) -> Distribution:
        return sum_chances((self._dice(face, 1), chance) for face, chance in faces.items())

    def _joined(self, one: Value, other: Value) -> Value:
        if self._remember is None:
            return Value(one.total + other.total)
        self._budget.spend(1 + len(one.dice) // 4)
        return Value(one.total + other.total, self._remember(one.dice + other.dice))

    def _paired(self, first: Distribution, second: Distribution, join: Callable[[Value, Value], Value]) -> Distribution:
        self._budget.spend(1 + len(first) * len(second))
        return sum_chances((join(one, other), p * q) for one, p in first.items() for other, q in second.items())

    def _chain(
        self, bursting: Distribution, resting: Distribution, join: Callable[[Value, Value], Value]
    ) -> Distribution:
        """One die, with all that its bursts add."""
        found, so_far = list(resting.items()), bursting
        while sum(so_far.values()) > NEGLIGIBLE:
            found += self._paired(so_far, resting, join).items()
            so_far = self._paired(so_far, bursting, join)
        return sum_chances(found)

    def _added_dice(self, burst: float) -> Iterable[tuple[int, float]]:
        """The chance of each number of dice that bursts add."""
        count, added, left = self._sized.count, 0, 1.0
        chance = (1 - burst) ** count
        while chance and (left > NEGLIGIBLE or added <= evaluated(self._sized.pool.selected)):
            self._budget.spend(1)
            yield added, chance
            left, added = left - chance, added + 1
            chance *= burst * (count + added - 1) / added
        if left > 1000 * NEGLIGIBLE:  # too small for a float from the start
            raise BudgetExceeded

    def _single_bursts(
        self, resting: Mapping[int, float], bursting: Mapping[int, float]
    ) -> Iterable[tuple[tuple[int, ...], float]]:
        """Yield how many dice rest, burst and are added under !o, with the chance of that."""
        count = self._sized.count
        for bursts in range(count + 1):
            self._budget.spend(1 + count // 100)
            chance = comb(count, bursts) * sum(bursting.values()) ** bursts * sum(resting.values()) ** (count - bursts)
            if chance:
                yield (count - bursts, bursts, bursts), chance

    def _selected(
        self, kinds: Sequence[Mapping[int, float]], counts: Iterable[tuple[tuple[int, ...], float]]
    ) -> Distribution:
        """Deals out the faces, best first. A state is the dice left of each kind, the room, and what is kept."""
        sized = self._sized
        states = {(dice, sized.kept_count(sum(dice)), Value(0)): chance for dice, chance in counts}
        for face in sorted(set().union(*kinds), reverse=sized.keeps_highest):
            for kind, faces in enumerate(kinds):
                if face in faces:
                    self._budget.spend(len(faces) // 8)
                    to_come = sum(
                        p for other, p in faces.items() if other == face or (other < face) == sized.keeps_highest
                    )
                    states = sum_chances(self._dealt(states, kind, face, faces[face] / to_come))
        return sum_chances((kept, chance) for (_, _, kept), chance in states.items())

    def _dealt(
        self, states: Mapping["_State", float], kind: int, face: int, share: float
    ) -> Iterable[tuple["_State", float]]:
        for (left, room, kept), chance in states.items():
            self._budget.spend(3 * (1 + left[kind]) * (1 + left[kind] // 100))
            for showing in range(left[kind] + 1):
                if likely := comb(left[kind], showing) * share**showing * (1 - share) ** (left[kind] - showing):
                    taken = min(room, showing)
                    rest = (*left[:kind], left[kind] - showing, *left[kind + 1 :])
                    if taken == room:
                        rest = (0,) * len(left)
                    yield (rest, room - taken, self._joined(kept, self._dice(face, taken))), chance * likely


_State = tuple[tuple[int, ...], int, Value]


def _plain(faces: Mapping[int, float]) -> Distribution:
    return {Value(face): chance for face, chance in faces.items()}
