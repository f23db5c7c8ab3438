"""What the whole party shares: a bag, and the GM's clocks."""

from typing import ClassVar, Self

from engine import limits
from engine.characters.bag import Bag, checked
from engine.characters.parts import Clock
from engine.entities import Document, Entity, EntityKind, Path
from engine.errors import Refusal


class Party(Entity):
    """A table has exactly one, with the table's own id."""

    KIND = EntityKind.PARTY
    name: ClassVar[str] = "Party"
    reference: ClassVar[str] = "id:party"  # text that picks it, and no character of that name

    bag: dict[str, int] = {}
    clocks: dict[str, Clock] = {}

    def with_bag(self, bag: Bag) -> Self:
        return self.but(bag=bag)

    def count_field(self, path: Path) -> str | None:
        return {"bag": "", "clocks": "filled"}.get(path[0])

    def with_journal_fields(self, document: Document) -> Self:
        party = super().with_journal_fields(document)
        for name, clock in party.clocks.items():
            if not 0 <= clock.filled <= clock.size:
                raise Refusal(f"That would leave the clock {name} at {clock.filled} of {clock.size}.")
        if len(party.clocks) > limits.CLOCKS:
            raise Refusal(f"A table has room for {limits.CLOCKS} clocks.")
        return party.with_bag(checked(party.bag))
