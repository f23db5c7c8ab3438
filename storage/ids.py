"""Ids for new rows."""

import secrets


def new_id() -> int:
    """Return a random id. Ids reach players in buttons, and a gap in a count would give away an NPC or a side scene."""
    return 2**48 + secrets.randbits(48)
