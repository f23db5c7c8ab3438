"""Types for the ids in stored documents, and the new ids that they take when a table is imported.

Validating a document with a `Renumbering` as its context replaces every id that has one of these types.
"""

import hashlib
from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from pydantic import AfterValidator, ValidationInfo

from engine import limits

T = TypeVar("T")

SHORT_IDS = 2**51
"""A fight's id must be below this, since its cards are numbered by a multiple of it."""


class Renumbering:
    """Maps the ids in an imported file to new ones, by a secret key so that no file can aim at an existing row.

    Every new id is below any that Discord gives an interaction, so what is imported sorts before what is played.
    The channel `moved_to` takes the place of those in `moved`, of which the first is the export's.
    """

    def __init__(self, key: bytes, moved: Sequence[int] = (), moved_to: int = 0) -> None:
        self._key = key
        self.moved, self._moved_to = moved, moved_to

    def _scrambled(self, old: int, kind: bytes, bits: int) -> int:
        """Return a keyed hash of an old id, as a number from 2**bits up to twice that."""
        digest = hashlib.blake2b(str(old).encode(), digest_size=8, key=self._key, person=kind).digest()
        return (1 << bits) + int.from_bytes(digest) % (1 << bits)

    def character(self, old: int) -> int:
        """Return the new id of an imported character."""
        return self._scrambled(old, b"character", 48)

    def row(self, old: int) -> int:
        """Return an action's or an entity's new id. A short one stays short, and a long one long."""
        return self._scrambled(old, b"row", 50 if old < SHORT_IDS else 57)

    def channel(self, old: int) -> int:
        """Return the importing channel's id if it takes this channel's place, and otherwise the same id."""
        return self._moved_to if old in self.moved else old

    def channels(self, old: tuple[int, ...]) -> tuple[int, ...]:
        """Return where something is seen now. The export's channel stays listed, so that it follows that story."""
        others = [channel_id for channel_id in old if channel_id not in self.moved]
        if len(others) == len(old):
            return old
        return tuple(dict.fromkeys((self._moved_to, self.moved[0], *others)))[: limits.CHANNELS_SEEN_IN]


def _renumbered_by(renumber: Callable[[Renumbering, T], T]) -> AfterValidator:
    """Return a pydantic validator that gives an id its new value when the context is a `Renumbering`."""

    def validator(old: T, info: ValidationInfo) -> T:
        return renumber(info.context, old) if isinstance(info.context, Renumbering) else old

    return AfterValidator(validator)


def _character_key(old: str, info: ValidationInfo) -> str:
    """Give a character's id, held as text, its new value when the validation context is a `Renumbering`."""
    return str(info.context.character(int(old))) if isinstance(info.context, Renumbering) else old


CharacterId = Annotated[int, _renumbered_by(Renumbering.character)]

RowId = Annotated[int, _renumbered_by(Renumbering.row)]
"""An action's id or an entity's. An ask has the same one as the action that made it."""

ChannelId = Annotated[int, _renumbered_by(Renumbering.channel)]
"""A channel where something is in play. The export's channel becomes the import's, if the table lacks it."""

RENUMBERED_CHANNELS = _renumbered_by(Renumbering.channels)
ChannelIds = Annotated[tuple[int, ...], RENUMBERED_CHANNELS]
"""The channels where something is seen. The import's joins them, if it takes the place of one."""

CharacterKey = Annotated[str, AfterValidator(_character_key)]
"""A character's id, as text."""
