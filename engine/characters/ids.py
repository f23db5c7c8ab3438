"""Types for the ids in stored documents, and the new ids that they take when a table is imported.

Validating a document with a `Renumbering` as its context replaces every id that has one of these types.
"""

import hashlib
from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

SHORT_IDS = 2**51
"""A fight's id must be below this, since its cards are numbered by a multiple of it."""


class Renumbering:
    """Gives the same new id each time for an old one. Its key is secret, so no file can aim at a row that exists.

    Every new id is below any that Discord gives an interaction, so what is imported sorts before what is played.
    """

    def __init__(self, key: bytes, moved_channels: Mapping[int, int]) -> None:
        self._key = key
        self._moved_channels = moved_channels

    def _scrambled(self, old: int, kind: bytes, bits: int) -> int:
        digest = hashlib.blake2b(str(old).encode(), digest_size=8, key=self._key, person=kind).digest()
        return (1 << bits) + int.from_bytes(digest) % (1 << bits)

    def character(self, old: int) -> int:
        return self._scrambled(old, b"character", 48)

    def row(self, old: int) -> int:
        """Return an action's or an entity's new id. A short one stays short, and a long one long."""
        return self._scrambled(old, b"row", 50 if old < SHORT_IDS else 57)

    def channel(self, old: int) -> int:
        return self._moved_channels.get(old, old)


def _renumbered_by(renumber: Callable[[Renumbering, int], int]) -> AfterValidator:
    def validator(old: int, info: ValidationInfo) -> int:
        return renumber(info.context, old) if isinstance(info.context, Renumbering) else old

    return AfterValidator(validator)


def _character_key(old: str, info: ValidationInfo) -> str:
    return str(info.context.character(int(old))) if isinstance(info.context, Renumbering) else old


CharacterId = Annotated[int, _renumbered_by(Renumbering.character)]

RowId = Annotated[int, _renumbered_by(Renumbering.row)]
"""An action's id or an entity's. An ask has the same one as the action that made it."""

ChannelId = Annotated[int, _renumbered_by(Renumbering.channel)]
"""A channel where something is in play. The export's channel becomes the import's, if the table lacks it."""

CharacterKey = Annotated[str, AfterValidator(_character_key)]
"""A character's id, as text."""
