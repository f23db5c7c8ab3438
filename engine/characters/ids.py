"""Ids in stored documents, and the new ones that they take when a table is imported."""

import hashlib
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo


class Renumbering:
    """The same new id each time for an old one. With a secret key, no file can aim one at a row that exists.

    All are below any id that Discord gives an interaction, so what is imported sorts before what is played.
    """

    def __init__(self, key: bytes) -> None:
        self._key = key
        self.fixed: dict[int, int] = {}  # new ids, each with the existing row's that is to stand in for it
        self._action_id = 2**55 + self._scrambled(0, b"start", 55)

    def _scrambled(self, old: int, kind: bytes, bits: int) -> int:
        digest = hashlib.blake2b(str(old).encode(), digest_size=8, key=self._key, person=kind).digest()
        return int.from_bytes(digest) % (1 << bits)

    def character(self, old: int) -> int:
        new = 2**48 + self._scrambled(old, b"character", 48)
        return self.fixed.get(new, new)

    def other(self, old: int) -> int:
        return 2**57 + self._scrambled(old, b"other", 57)

    def next_action(self) -> int:
        """In order, which is quick to store, by steps so uneven that a gap does not count the secrets in it."""
        bits, step = divmod(self._scrambled(self._action_id, b"step", 37), 2**32)
        self._action_id += 1 + (step >> bits)
        return self._action_id


def _character(old: int, info: ValidationInfo) -> int:
    return info.context.character(old) if isinstance(info.context, Renumbering) else old


def _other(old: int, info: ValidationInfo) -> int:
    return info.context.other(old) if isinstance(info.context, Renumbering) else old


CharacterId = Annotated[int, AfterValidator(_character)]
"""Any document that names a character with this type names the same one after an import."""

RowId = Annotated[int, AfterValidator(_other)]
"""The same, for anything else that a table file lists."""
