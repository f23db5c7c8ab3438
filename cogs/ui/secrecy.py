"""Whether a command's options may be shown. Discord shows them to everyone who sees its first reply."""

from enum import IntEnum


class Secrecy(IntEnum):
    """How secret an option is, from least to most."""

    PUBLIC = 0
    SECRET_FOR_NPCS = 1
    SECRET = 2

    def must_hide(self, is_about_npc: bool) -> bool:
        """Return whether the channel must not see such an option."""
        return self is Secrecy.SECRET or (self is Secrecy.SECRET_FOR_NPCS and is_about_npc)
