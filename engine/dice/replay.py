"""Rolling formulas so that they can be worked out again with the same dice, or with some of those thrown again."""

from collections.abc import Iterable, Mapping, Sequence

from engine.dice.consequences import FallenDie, RecordedDice
from engine.dice.operations import SizedPool
from engine.dice.rolling import RolledDie, Roller
from engine.dice.rolls import Dice
from engine.dice.tree import Pool


class RecordingRoller(Roller):
    """A roller that uses recorded dice as far as they go, and records any more that it throws."""

    def __init__(
        self, dice: Dice, numbers: Mapping[str, int], pools: Mapping[int, tuple[str, int]], recorded: RecordedDice
    ) -> None:
        """`pools` has, by the id of each pool that is to be recorded, its formula's name and its index there."""
        super().__init__(dice, numbers)
        self.recorded = dict(recorded)
        self.fallen: list[FallenDie] = []
        self._pool_places = pools

    def _roll_dice(self, pool: Pool, sized: SizedPool, raw_faces: list[int]) -> list[RolledDie]:
        """Roll a pool's dice, reusing any faces that were recorded for it, and record how they fell."""
        place = self._pool_places.get(id(pool))
        if place is None:
            return super()._roll_dice(pool, sized, raw_faces)
        formula, index = place
        pool_key = f"{formula}:{index}:{sized.sides}"
        earlier, fresh_dice = self.recorded.get(pool_key, ()), self._dice
        dice, recorded = [], []
        for position in range(sized.count):
            start, offset = len(raw_faces), 0
            if earlier:
                self._dice = starting_with(earlier[position], fresh_dice) if position < len(earlier) else fresh_dice
            with_bursts = self._roll_with_bursts(sized, raw_faces)
            for die in with_bursts:
                self.fallen.append(FallenDie(die.value, formula, pool_key, position, offset))
                if pool.burst:
                    offset += sized.numbers_per_throw * sum(map(len, die.throws))
            dice += with_bursts
            recorded.append(tuple(raw_faces[start:]))
        self._dice = fresh_dice
        self.recorded[pool_key] = (*recorded, *earlier[sized.count :])
        return dice


class WatchedDice:
    """Dice that remember whether any was thrown."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.were_thrown = False

    def __call__(self, sides: int) -> int:
        self.were_thrown = True
        return self._dice(sides)


def starting_with(faces: Sequence[int], dice: Dice) -> Dice:
    """Return dice that show these faces first."""
    waiting = list(reversed(faces))

    def throw(sides: int) -> int:
        face = waiting.pop() if waiting else 0
        return face if 1 <= face <= sides else dice(sides)

    return throw


def without(recorded: RecordedDice, dice: Iterable[FallenDie]) -> RecordedDice:
    """Return the record without these dice and their bursts, so that they are thrown again."""
    pools = {pool_key: list(numbers) for pool_key, numbers in recorded.items()}
    for die in dice:
        pools[die.pool][die.position] = pools[die.pool][die.position][: die.offset]
    return {pool_key: tuple(numbers) for pool_key, numbers in pools.items()}
