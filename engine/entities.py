"""The base class for everything at a table, other than a character, that the journal can change and undo."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Self

from engine.frozen import FrozenModel

Path = tuple[str, ...]
"""The keys that lead to one value in an entity, such as ("parts", "bag", "gold")."""

Document = dict[str, Any]
"""An entity's fields, as JSON values."""


class EntityKind(StrEnum):
    """The kinds of thing that the journal can change."""

    CHARACTER = "character"
    PARTY = "party"
    TABLE = "table"
    CHANNEL = "channel"
    ENCOUNTER = "encounter"
    ATTACK = "attack"
    ASK = "ask"
    OFFER = "offer"
    DRAFT = "draft"
    GM_ROLL = "gm roll"
    RANDOM_TABLE = "random table"
    ROWS = "rows"
    DECK = "deck"


ENTITY_NAMES = {
    EntityKind.PARTY: "Party",
    EntityKind.TABLE: "The table",
    EntityKind.CHANNEL: "This channel",
    EntityKind.ENCOUNTER: "The fight",
    EntityKind.ATTACK: "An attack",
    EntityKind.ASK: "A request to roll",
    EntityKind.OFFER: "A lucky roll’s gain",
    EntityKind.DRAFT: "A draft",
    EntityKind.GM_ROLL: "A saved roll",
    EntityKind.RANDOM_TABLE: "A random table",
    EntityKind.ROWS: "A random table",
    EntityKind.DECK: "A deck",
}
"""What the log calls each kind."""

OF_RANDOM_TABLES = (EntityKind.RANDOM_TABLE, EntityKind.ROWS, EntityKind.DECK)
"""These are read only when they are needed, and never cached. An action's event says what it did to them."""


class EntityKey(NamedTuple):
    """Identifies one character or other entity."""

    kind: EntityKind
    id: int


class NestedFields(dict[str, Any]):
    """The fields of a nested model, which the journal compares one by one instead of as a whole."""


class Entity(FrozenModel):
    """A stored document with an id. `Character` is no subclass, but has the same methods for the journal."""

    KIND: ClassVar[EntityKind]
    UNJOURNALLED: ClassVar[Collection[str]] = ()
    """Fields that are saved with a change, but that an undo leaves as they are."""

    id: int = 0  # 0 until it is recorded
    removed: bool = False  # it stays stored, so that its removal can be undone

    @property
    def key(self) -> EntityKey:
        return EntityKey(self.KIND, self.id)

    @property
    def is_live(self) -> bool:
        """Whether it is loaded with its table and kept in memory. Any other is read only when it is needed."""
        return not self.removed

    @property
    def character_ids(self) -> Collection[int]:
        """The characters whose sheets its rules need."""
        return ()

    @property
    def owner_id(self) -> int | None:
        """The user whose data it holds, if any."""
        return None

    def before_creation(self) -> Self:
        """Return the entity marked as removed, which is how undoing its creation leaves it."""
        return self.but(removed=True)

    def journal_fields(self) -> dict[str, Any]:
        """Return the values that the journal compares to find what changed."""
        return {name: value for name, value in self.__dict__.items() if name not in self.UNJOURNALLED}

    def with_journal_fields(self, document: Document) -> Self:
        """Return a copy with these fields. Raises ValueError or Refusal if they make no valid entity."""
        unjournalled = {name: getattr(self, name) for name in self.UNJOURNALLED}
        return self.model_validate(document | unjournalled)

    def count_field(self, path: Path) -> str | None:
        """Say whether the value at this path is a count, which an undo moves by an amount.

        Returns "" for a plain count, the name of the count's field for a record that holds one, and otherwise None.
        """
        return None

    def current_path(self, path: Path) -> Path:
        """Return the path at which a value that was journalled at `path` is stored now."""
        return path
