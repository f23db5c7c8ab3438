"""The slowest rolls that the limits allow: reading, rolling and wording each."""

import random
import timeit

from engine.dice.display import describe_roll
from engine.dice.reading import read
from engine.dice.rolling import Roller

_NUMBERS = {f"A skill with a long name {n}": n for n in range(70)}
_LARGEST = [
    "1000d1000000",
    "20 50d1000000dl25",
    "20#" + "+".join(["d9"] * 50),
    "400d6ro1!!min2kh200t4f1",
    "d6+" + "+".join(["a skill with a long name 69"] * 7),
    "(" * 10 + "+".join(["12d6k9"] * 25) + ")" * 10,
    ";".join(["50d6t5"] * 20),
]


def roll(typed: str) -> None:
    roller = Roller(lambda sides: random.randint(1, sides), _NUMBERS)
    for result in [roller.roll(expression) for expression in read(typed, _NUMBERS).expressions]:
        describe_roll(result, 100)


if __name__ == "__main__":
    for typed in _LARGEST:
        print(f"{1000 * min(timeit.repeat(lambda: roll(typed), number=1, repeat=9)):5.1f} ms  {typed[:60]}")  # noqa: B023
