"""A player's unfinished character, as a table stores it."""

from engine.entities import Entity, EntityKind
from engine.rules.sheets import Draft


class SavedDraft(Entity):
    """A player's unfinished character, as it is stored. A player has at most one for each game at a table.

    Its steps have their own Back button and its dice are never unrolled, so only discarding it can be undone.
    """

    KIND = EntityKind.DRAFT
    UNJOURNALLED = ("draft",)

    user_id: int
    draft: Draft

    @property
    def owner_id(self) -> int | None:
        return self.user_id
