"""How random tables are stored. None of these is cached with its table, so only a draw pays for reading them."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo

from engine import limits
from engine.characters.ids import Renumbering, RowId
from engine.entities import Entity, EntityKind
from engine.frozen import FrozenModel
from engine.random_tables.rows import Rows

Name = Annotated[str, Field(min_length=1, max_length=2 * limits.NAME_LENGTH)]

EVERYONE = 0


def _renumbered(audience: int, info: ValidationInfo) -> int:
    """Give the thread or secret draw that saw a card its new id, when a table file is being imported."""
    if not isinstance(info.context, Renumbering) or audience == EVERYONE:
        return audience
    return info.context.channel(audience) if audience > 0 else -info.context.row(-audience)


Audience = Annotated[int, AfterValidator(_renumbered)]
"""Who saw a card drawn: EVERYONE, a private thread's id, or for a secret draw its action's id, negated.

It is one number so that shuffling 1,000 cards fits in one line of the journal.
"""


class StoredRows(Entity):
    """One version of a random table's rows. It never changes, and the journal holds only its id."""

    KIND = EntityKind.ROWS

    rows: Rows

    @property
    def is_live(self) -> bool:
        """False, since rows can be large and so are never kept in memory with the table."""
        return False


class Version(FrozenModel):
    """A summary of one version of a random table's rows, which saves reading them."""

    rows_id: RowId
    size: int = Field(ge=1, le=limits.RANDOM_ROWS)
    is_deck: bool
    references: tuple[Name, ...] = Field((), max_length=limits.RANDOM_TABLES)
    most_references: int = Field(0, ge=0, le=limits.BRACKETS_IN_A_ROW)  # in one row


class RandomTable(Entity):
    """A random table that a GM made. With no version, it only says who may draw from a game's table of this name."""

    KIND = EntityKind.RANDOM_TABLE

    name: Name
    version: Version | None = None
    players_may_draw: bool = False

    def before_creation(self) -> Self:
        """Return the random table removed and with no rows, which is how undoing its creation leaves it."""
        return self.but(removed=True, version=None)


class Deck(Entity):
    """The cards that are out of the deck of this name.

    A card's key comes from its text, so it stays out when the deck's rows are replaced. Each has its own path in the
    journal, so an undo or a redo that would deal it twice conflicts with the other draw.
    """

    KIND = EntityKind.DECK

    name_hash: Name
    out: dict[Annotated[str, Field(max_length=12)], Audience] = {}
