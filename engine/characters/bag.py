"""What a character carries. Money is an item like any other."""

from collections.abc import Mapping

from engine import limits
from engine.errors import Refusal
from engine.text.names import key

Bag = Mapping[str, int]


def is_same(item: str, other: str) -> bool:
    """One arrow goes with the arrows."""
    shorter, longer = sorted((key(item), key(other)), key=len)
    return longer in (shorter, f"{shorter}s") or (shorter.endswith(("s", "x", "ch", "sh")) and longer == f"{shorter}es")


def name_in(bag: Bag, item: str) -> str:
    return item if item in bag else next((name for name in bag if is_same(name, item)), item)


def count(bag: Bag, item: str) -> int:
    return bag.get(name_in(bag, item), 0)


def changed(bag: Bag, item: str, by: int) -> dict[str, int]:
    name, had = name_in(bag, item), count(bag, item)
    if had + by < 0:
        raise Refusal(f"That takes {-by:,} {name}, and the bag holds {had:,}.")
    if had + by > limits.LARGEST_COUNT:
        raise Refusal(f"A bag holds at most {limits.LARGEST_COUNT:,} of one thing.")
    if not had and len(bag) >= limits.BAG_ITEMS:
        raise Refusal(f"A bag has room for {limits.BAG_ITEMS} kinds of thing, and this one has no room for {name}.")
    return {other: each for other, each in {**bag, name: had + by}.items() if each}


def in_words(bag: Bag) -> list[str]:
    return [f"{name} ×{amount:,}" for name, amount in bag.items()]
