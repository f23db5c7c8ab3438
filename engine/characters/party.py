"""What the whole party shares: a bag, its game's counters, and the GM's clocks."""

from typing import ClassVar, Self

from engine import limits
from engine.characters.bag import Bag, checked
from engine.characters.parts import Clock, Counter
from engine.entities import Document, Entity, EntityKind, Path
from engine.errors import Refusal
from engine.text.names import Named, key


class PartyCounter(Counter):
    """A counter that the table shares, with the name and the maximum that it had when it was last moved."""

    name: str


def as_shown(before: PartyCounter, after: PartyCounter) -> tuple[PartyCounter, PartyCounter]:
    """Return both sides of a change to a counter as players saw them, which is within the lower of their maximums."""
    most = min((counter.most for counter in (before, after) if counter.most is not None), default=None)
    if most is None:
        return before, after
    return before.but(now=min(before.now, most), most=most), after.but(now=min(after.now, most), most=most)


class Party(Entity):
    """The bag, counters and progress clocks that a table's players share. It has the table's own id."""

    KIND = EntityKind.PARTY
    name: ClassVar[str] = "Party"
    reference: ClassVar[str] = "id:party"  # text that picks it, and no character of that name

    bag: dict[str, int] = {}
    clocks: dict[str, Clock] = {}
    counters: dict[str, PartyCounter] = {}  # by the key of each one's first name. One that has never moved is left out

    @property
    def counter_values(self) -> dict[str, int]:
        """Each stored counter's value, under the keys of its first name and of its latest."""
        first = {first_key: counter.now for first_key, counter in self.counters.items()}
        return {key(counter.name): counter.now for counter in self.counters.values()} | first

    def key_of(self, named: Named) -> str:
        """Return the key under which the counter with this name or these aliases is stored, or would be."""
        stored_keys = {key(counter.name): first_key for first_key, counter in self.counters.items()}
        stored_keys |= {first_key: first_key for first_key in self.counters}
        return next((stored_keys[name] for name in named.keys if name in stored_keys), named.keys[0])

    def with_counter(self, named: Named, counter: PartyCounter) -> Self:
        """Return the party with this shared counter added or replaced, and refuse if there are too many."""
        counters = self.counters | {self.key_of(named): counter}
        if len(counters) > limits.PARTY_COUNTERS:
            raise Refusal(f"A table has room for {limits.PARTY_COUNTERS:,} party counters, over all of its games.")
        return self.but(counters=counters)

    def with_bag(self, bag: Bag) -> Self:
        return self.but(bag=bag)

    def count_field(self, path: Path) -> str | None:
        """Return "" if the value at a path is a count, the count's field if it is a record with one, or else None."""
        return {"bag": "", "clocks": "filled", "counters": "now"}.get(path[0])

    def with_journal_fields(self, document: Document) -> Self:
        """Return a copy with these fields, and refuse any clock, counter or item count that is out of range."""
        party = super().with_journal_fields(document)
        for name, clock in party.clocks.items():
            if not 0 <= clock.filled <= clock.size:
                raise Refusal(f"That would leave the clock {name} at {clock.filled} of {clock.size}.")
        for first_key, counter in party.counters.items():
            is_moved = counter != self.counters.get(first_key)
            if is_moved and not 0 <= counter.now <= (limits.LARGEST_NUMBER if counter.most is None else counter.most):
                raise Refusal(f"That would leave {counter.name} at {counter}.")
        if len(party.clocks) > limits.CLOCKS:
            raise Refusal(f"A table has room for {limits.CLOCKS} clocks.")
        return party.with_bag(checked(party.bag))
