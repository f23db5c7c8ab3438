"""A bag: item names and their counts. Money is an item like any other."""

import re
from collections.abc import Mapping

from engine import limits
from engine.errors import Refusal
from engine.text.names import Named, key, typo_of

Bag = Mapping[str, int]

_FILLER_WORDS = {"coin", "piece", "of", "the"}
_SYNONYMS = {
    "gp": "gold",
    "sp": "silver",
    "cp": "copper",
    "ep": "electrum",
    "pp": "platinum",
    "dollar": "$",
    "euro": "€",
    "yen": "¥",
    "teeth": "tooth",
    "feet": "foot",
    "mice": "mouse",
    "geese": "goose",
    "dice": "die",
}


def is_same(item: str, other: str) -> bool:
    """Return whether two names differ only by case, spacing or a regular plural, as arrow and Arrows do."""
    shorter, longer = sorted((key(item), key(other)), key=len)
    if longer in (shorter, f"{shorter}s"):
        return True
    return shorter.endswith(("s", "x", "ch", "sh")) and longer == f"{shorter}es"


def name_in(bag: Bag, item: str) -> str:
    """Return the bag's own spelling of an item, or the name unchanged if the bag has none."""
    if item in bag:
        return item
    return next((name for name in bag if is_same(name, item)), item)


def similar_name(bag: Bag, item: str) -> str | None:
    """Return a name in the bag that may mean an item that it lacks: gold for gold coins, or ruby for rubies."""
    if count(bag, item):
        return None
    stems = _stems(item)
    if synonym := next((name for name in bag if _stems(name) == stems), None):
        return synonym
    # Names that differ by a digit, such as Sword +1 and Sword +2, are not misspellings of each other.
    misspelled = typo_of(item, [Named(name) for name in bag if not re.search(r"\d", name + item)])
    return misspelled.name if misspelled else None


def _stems(name: str) -> list[str]:
    """Return the words that identify an item, sorted and without their plural endings."""
    stems = []
    for word in map(key, name.split()):
        singular = word.removesuffix("s")
        if singular not in _FILLER_WORDS:
            stem = re.sub("ve$|ff$|fe$", "f", _SYNONYMS.get(singular, singular))
            stems.append(re.sub("ie$", "y", stem).removesuffix("e"))
    return sorted(stems) or [key(name)]


def count(bag: Bag, item: str) -> int:
    """Return how many of an item the bag holds."""
    return bag.get(name_in(bag, item), 0)


def changed(bag: Bag, item: str, by: int) -> dict[str, int]:
    """Return the bag with an item's count changed by an amount. An item whose count reaches 0 is removed."""
    name, held = name_in(bag, item), count(bag, item)
    if held + by < 0:
        raise Refusal(f"That takes {-by:,} {name}, and the bag holds {held:,}.")
    if held + by > limits.LARGEST_COUNT:
        raise Refusal(f"A bag holds at most {limits.LARGEST_COUNT:,} of one item.")
    if by and not held and len(bag) >= limits.BAG_ITEMS:
        raise Refusal(f"A bag has room for {limits.BAG_ITEMS} different items, and this one has no room for {name}.")
    contents = {**bag, name: held + by}
    return {name: amount for name, amount in contents.items() if amount}


def in_words(bag: Bag) -> list[str]:
    """Return a line for each item, such as `gold ×200`."""
    return [f"{name} ×{amount:,}" for name, amount in bag.items()]


def checked(bag: Bag) -> dict[str, int]:
    """Return the bag without its empty piles. Refuses a pile below 0, and a bag past its limits."""
    for name, amount in bag.items():
        if not 0 <= amount <= limits.LARGEST_COUNT:
            raise Refusal(f"That would leave {amount:,} {name} in a bag.")
    piles = {name: amount for name, amount in bag.items() if amount}
    if len(piles) > limits.BAG_ITEMS:
        raise Refusal(f"A bag has room for {limits.BAG_ITEMS} different items.")
    return piles
